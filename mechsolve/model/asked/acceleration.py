"""The acceleration of a point."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Relative
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.dimensions import Dimension

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Acceleration(Relative):
    kind = "acceleration"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.ACCELERATION

    def formula(self, system: Mechanics) -> Vec:
        return self.relative(system.acceleration)

    def second_opinion(self, seen: Observed) -> complex:
        return self.seen(seen.acceleration)

    def letter(self, marks: Marks) -> Letter:
        return Letter("a", self.mark(marks))
