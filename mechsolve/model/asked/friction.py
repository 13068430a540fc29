"""The friction force at a body's joint."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, OfBody, OnFreeBody, contact_force
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.dimensions import Dimension

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Friction(OfBody, OnFreeBody):
    kind = "friction"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.FORCE

    def formula(self, system: Mechanics) -> Sum:
        return contact_force(system, self.subject, "f")

    def second_opinion(self, seen: Observed) -> float:
        return seen.contact_force(self.subject).friction

    def letter(self, marks: Marks) -> Letter:
        return Letter("f", marks.of_joint(self.subject))
