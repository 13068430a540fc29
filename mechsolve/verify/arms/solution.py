"""An arm whose kinematics and dynamics have passed the gate."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.spatial import Vector
from mechsolve.derive.arms import numbers, propagation
from mechsolve.derive.arms.chain import Chain, chain_at
from mechsolve.derive.arms.poses import jacobian_by_axes, tool_pose
from mechsolve.derive.arms.propagation import Wrench
from mechsolve.derive.arms.symbolic import Equations, Symbolic
from mechsolve.model.manipulator import Manipulator
from mechsolve.numerics.trees.tree import Array
from mechsolve.verify.arms import gate
from mechsolve.verify.checks import Check

MOST_JOINTS = 7  # beyond this an arm is worked in numbers alone
# Beyond either of these, the dynamics are printed as numbers.
MOST_JOINTS_PRINTED, MOST_TERMS_PRINTED = 4, 400


@dataclass(frozen=True, eq=False)
class ArmSolution:
    arm: Manipulator
    symbolic: Symbolic | None = None  # if its kinematics were compared exactly
    exact_dynamics: bool = False

    @cached_property
    def equations(self) -> Equations | None:
        """In closed form, unless the arm is too large for that to be read."""
        if not self.symbolic or not self.exact_dynamics:
            return None
        terms = sum(map(len, self.symbolic.energies.efforts))
        if len(self.arm.links) > MOST_JOINTS_PRINTED or terms > 10 * MOST_TERMS_PRINTED:
            return None
        found = self.symbolic.equations
        return found if sum(map(len, found.torques)) <= MOST_TERMS_PRINTED else None

    @property
    def efforts(self) -> list[Symbol]:
        return self.arm.efforts

    def terms_at(self, values: Mapping[Symbol, float]) -> numbers.Terms:
        return numbers.terms_at(self.arm, values)

    # At the file's state.

    @cached_property
    def now(self) -> Chain:
        assert self.arm.instant is not None
        return chain_at(self.arm, self.arm.instant)

    @cached_property
    def terms(self) -> numbers.Terms:
        assert self.arm.instant is not None
        return self.terms_at(self.arm.instant)

    @cached_property
    def jacobians(self) -> dict[str, Array]:
        base, tool = jacobian_by_axes(self.now), propagation.jacobian_by_velocities(self.now)
        return {"base": np.array(base), "tool": np.array(tool)}


def tool_load(chain: Chain) -> Wrench:
    """What the tool exerts, in its own frame."""
    tool = chain.arm.tool
    given: list[Vector] = [part.map(chain.convert) for part in (tool.force, tool.moment)]
    return Wrench(*(given if tool.frame == "tool" else map(tool_pose(chain).rotation.T, given)))


def static_torques(chain: Chain) -> list[Any]:
    return propagation.static_efforts(chain, tool_load(chain))


def solve(arm: Manipulator) -> tuple[ArmSolution, list[Check]]:
    if not arm.links:
        return ArmSolution(arm), []
    symbolic = Symbolic(arm) if arm.convention and len(arm.links) <= MOST_JOINTS else None
    exact = gate.exact_checks(symbolic) if symbolic else []
    solution = ArmSolution(arm, symbolic if exact else None, len(exact) > 1)
    return solution, [*exact, *gate.numeric_checks(arm)]
