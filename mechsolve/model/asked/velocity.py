"""The velocity of a point."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Relative
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.dimensions import Dimension

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Velocity(Relative):
    kind = "velocity"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.SPEED

    def formula(self, system: Mechanics) -> Vec:
        return self.relative(system.velocity)

    def second_opinion(self, seen: Observed) -> complex:
        return self.seen(seen.velocity)

    def letter(self, marks: Marks) -> Letter:
        return Letter("v", self.mark(marks))
