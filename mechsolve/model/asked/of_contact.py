"""What the quantities share whose subject is a body's joint, or the name of a contact."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mechsolve.model.asked.base import OfBody, Words
from mechsolve.model.asked.interfaces import Wording
from mechsolve.model.fields import Reader
from mechsolve.model.rubbing import rubbing_in

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class OfContact(OfBody):
    @classmethod
    def read_subject(cls, reader: Reader, raw: object) -> str:
        if str(raw) in getattr(reader, "rubbing", ()):
            return reader.reference(raw)
        return super().read_subject(reader, raw)

    def element(self, mechanism: Mechanism) -> Any:
        """The contact, band or rough pin. None where the subject is a body."""
        if self.subject in mechanism.bodies:
            return None
        return next(
            (own for own in rubbing_in(mechanism) if self.subject in (own.name, own.key)), None
        )

    def words(self, page: Wording, at_extreme: bool) -> Words:
        if self.subject in page.mechanism.bodies:
            return super().words(page, at_extreme)
        return Words(f"rubbing.{self.kind}", {"name": self.subject.replace("_", " ")})
