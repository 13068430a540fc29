"""The angular acceleration of a body."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Turning
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.dimensions import Dimension

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class AngularAcceleration(Turning):
    kind = "angular_acceleration"
    is_kinematic = True

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.RATE**2

    def formula(self, system: Mechanics) -> Sum:
        return system.alpha(self.subject)

    def second_opinion(self, seen: Observed) -> float:
        return seen.alpha(self.subject)

    def letter(self, marks: Marks) -> Letter:
        return Letter("alpha", marks.of_body(self.subject))
