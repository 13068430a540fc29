"""The friction force at a body's joint."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, OnFreeBody, contact_force
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.asked.of_contact import OfContact
from mechsolve.model.dimensions import Dimension

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Friction(OfContact, OnFreeBody):
    kind = "friction"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        element = self.element(mechanism)
        return element.friction_dimension if element else dim.FORCE

    def formula(self, system: Mechanics) -> Sum:
        if element := self.element(system.mechanism):
            return system.contact_force(element.key, "f") or ZERO
        return contact_force(system, self.subject, "f")

    def second_opinion(self, seen: Observed) -> float:
        if element := self.element(seen.mechanism):
            return seen.contact_force(element.key).friction
        return seen.contact_force(self.subject).friction

    def letter(self, marks: Marks) -> Letter:
        return Letter("f", marks.of_joint(self.subject))
