"""What moves an arm, and from which state."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.spatial import Matrix, Vector
from mechsolve.algebra.sums import Sum, total
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.questions import Linearization, Setting, Simulation
from mechsolve.model.system import System


class FreeBase(NamedTuple):
    """At t = 0 its frame is the ground's. The velocity is that of its centre of mass."""

    mass: Sum
    com: Vector
    inertia: Matrix
    velocity: Vector
    angular_velocity: Vector


@dataclass(frozen=True, eq=False)
class Drive:
    """A joint follows a prescribed motion, or has a given effort, or has none."""

    motion: Mapping[Symbol, Sum] = field(default_factory=dict)
    efforts: Mapping[Symbol, Sum] = field(default_factory=dict)
    initial: Mapping[Symbol, Setting] | None = None
    simulation: Simulation | None = None
    linearization: Linearization | None = None
    free_base: FreeBase | None = None
    times: tuple[float, ...] = ()  # at which the simulation's state and efforts are wanted

    def free(self, arm: Manipulator) -> list[Symbol]:
        return [q for q in arm.freedoms if q not in self.motion]

    def net_effort(self, arm: Manipulator, q: Symbol) -> Sum:
        """By virtual work, an effort at a follower counts at its leader, times the multiplier."""
        shares = (
            effort * arm.mimics.get(name, Sum.of(name)).diff(q)
            for name, effort in self.efforts.items()
        )
        return total(shares).subs(arm.mimics)

    def time_functions(self, system: System) -> dict[Symbol, Sum]:
        return system.functions_of_time(self.motion)
