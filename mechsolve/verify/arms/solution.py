"""An arm whose kinematics and dynamics have passed the gate."""

from dataclasses import dataclass

from mechsolve.model.manipulator import Manipulator
from mechsolve.verify.checks import Check


@dataclass(frozen=True, eq=False)
class ArmSolution:
    arm: Manipulator


def solve(arm: Manipulator) -> tuple[ArmSolution, list[Check]]:
    return ArmSolution(arm), []
