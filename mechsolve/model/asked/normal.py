"""The normal force at a body's joint, or of the terrain on a wheel."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, OnFreeBody, Words, contact_force
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.asked.of_contact import OfContact
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.forces import Contact

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Normal(OfContact, OnFreeBody):
    kind = "normal"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.FORCE

    def formula(self, system: Mechanics) -> Sum:
        if (index := self._index(system.mechanism)) is not None:
            return system.constraint_force(index)[0]
        return contact_force(system, self.subject, "N")

    def _index(self, mechanism: Mechanism) -> int | None:
        if (element := self.element(mechanism)) is None:
            return None
        if element.kind != "contact":
            hint = "ask for its `friction`, a band's `tension` or a pin's `reaction`"
            raise Fault(f'"{self.subject}" has no one normal force', hint)
        return mechanism.constraints.index(element)

    def second_opinion(self, seen: Observed) -> float:
        if (index := self._index(seen.mechanism)) is not None:
            return seen.constraint_force(index)[0]
        return seen.contact_force(self.subject).normal

    def letter(self, marks: Marks) -> Letter:
        return Letter("N", marks.of_joint(self.subject))

    def words(self, page: Wording, at_extreme: bool) -> Words:
        contacts = (force for force in page.mechanism.forces if isinstance(force, Contact))
        if any(self.subject in contact.wheels for contact in contacts):
            return Words("asked.wheel_load", {"body": page.noun(self.subject)})
        return super().words(page, at_extreme)
