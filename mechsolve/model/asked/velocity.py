"""The velocity of a point."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, OfPoint
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.dimensions import Dimension

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Velocity(OfPoint):
    kind = "velocity"
    is_kinematic = True

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.SPEED

    def formula(self, system: Mechanics) -> Vec:
        return system.velocity(self.subject)

    def second_opinion(self, seen: Observed) -> complex:
        return seen.velocity(self.subject)

    def letter(self, marks: Marks) -> Letter:
        return Letter("v", marks.of_point(self.subject))
