"""What the sections of an arm's solution share."""

from collections.abc import Sequence
from typing import NamedTuple

from mechsolve.render.sheet import Sheet
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.checks import Check


class Part(NamedTuple):
    """One section."""

    tex: str
    key: str = ""  # its final answers alone, citing no equation


class ArmPage(Sheet):
    def __init__(
        self, solution: ArmSolution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        self.solution, self.arm = solution, solution.arm
        super().__init__(solution.arm, checks, number, sections)
