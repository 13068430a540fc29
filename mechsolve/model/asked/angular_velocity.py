"""The angular velocity of a body."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Turning
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.dimensions import Dimension

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class AngularVelocity(Turning):
    kind = "angular_velocity"
    is_kinematic = True

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.RATE

    def formula(self, system: Mechanics) -> Sum:
        return system.omega(self.subject)

    def second_opinion(self, seen: Observed) -> float:
        return seen.omega(self.subject)

    def letter(self, marks: Marks) -> Letter:
        return Letter("omega", marks.of_body(self.subject))
