"""What a mounting passes on: a support's motion to a body, or a force to the ground."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.newton_euler.movement import RelativeKinematics
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import Damper, NumericForce, Spring
from mechsolve.model.interfaces import resultant
from mechsolve.model.mechanism import Mechanism
from mechsolve.simulate.equilibrium import Equilibrium


class Transmitted(StrEnum):
    MOTION = auto()  # the last body's displacement along the support's line
    FORCE = auto()  # the force on the ground along the line of the one applied force


class Transmission(NamedTuple):
    kind: Transmitted
    quantity: Sum  # in the free and the prescribed coordinates, near the equilibrium


@dataclass(frozen=True)
class Isolator:
    mechanism: Mechanism
    # The dependent coordinates and their rates, at least to first order about an equilibrium.
    relations: Callable[[Equilibrium], Mapping[Symbol, Sum]]

    @cached_property
    def _movement(self) -> RelativeKinematics:
        return RelativeKinematics(self.mechanism)

    def transmission(
        self, about: Equilibrium, shaking: Sequence[Symbol], pushed: Sequence[Symbol]
    ) -> Transmission | None:
        """`shaking` are prescribed coordinates, and `pushed` the free ones that are forced."""
        mechanism = self.mechanism
        supports = [q for q in shaking if mechanism.coordinates[q] == dim.LENGTH]
        if len(supports) == 1:
            kind, (q,) = Transmitted.MOTION, supports
            passed = self._movement.position(mechanism.owners[about.free[-1]].com)
        elif not shaking and [mechanism.coordinates[q] for q in pushed] == [dim.LENGTH]:
            kind, (q,) = Transmitted.FORCE, pushed
            if (force := self._on_ground()) is None:
                return None
            passed = force
        else:
            return None
        velocity = self._movement.travels[mechanism.owners[q].name].velocity
        line = velocity.map(lambda size: size.diff(dot(q))).subs(about.state)
        return Transmission(kind, passed.dot(line).subs(self.relations(about)))

    def _on_ground(self) -> Vec | None:
        """None unless springs and dampers are the mounts: loops and wheels pass force too."""
        forces = self.mechanism.forces
        if self.mechanism.has_loops or any(isinstance(force, NumericForce) for force in forces):
            return None
        mounts = (force for force in forces if isinstance(force, Spring | Damper))
        loads = [load for f in mounts for load in f.loads(self._movement) if load.body == GROUND]
        return resultant(loads) if loads else None
