"""The force or torque that a prescribed coordinate takes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.sums import Sum, symbol
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, OnFreeBody, Words
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Drive(OnFreeBody):
    kind = "drive"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.ENERGY / mechanism.coordinates[symbol(self.subject)]

    def formula(self, system: Mechanics) -> Sum:
        if symbol(self.subject) not in system.mechanism.driven:
            hint = "a drive is what [motion] takes"
            raise Fault(f'"{self.subject}" is not a prescribed coordinate', hint)
        return system.drive(symbol(self.subject))

    def second_opinion(self, seen: Observed) -> float:
        return seen.drive(symbol(self.subject))

    def letter(self, marks: Marks) -> Letter:
        return Letter("Q", self.subject.replace("_", " "))

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return Words("asked.drive", {"is_force": self.dimension(page.mechanism) == dim.FORCE})
