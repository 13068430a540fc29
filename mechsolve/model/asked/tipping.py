"""Where the normal force acts under a block, and how far the block is from tipping."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, OfBody, OnFreeBody, Words, contact_force
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Footing(NamedTuple):
    half_width: Sum  # of the base
    moment: Sum  # the normal force times its distance from the base's middle, along the axis


def footing(system: Mechanics, body: str) -> Footing:
    if not hasattr(system, "footing"):
        raise Fault("tipping is worked out only where there are free-body equations", "")
    return system.footing(body)


class NormalPosition(OfBody, OnFreeBody):
    """From the middle of the base, along the slider's axis."""

    kind = "normal_position"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.LENGTH

    def formula(self, system: Mechanics) -> Sum:
        return footing(system, self.subject).moment / contact_force(system, self.subject, "N")

    def second_opinion(self, seen: Observed) -> float:
        moment = seen.number(footing(seen.forces, self.subject).moment)
        return moment / seen.contact_force(self.subject).normal

    def letter(self, marks: Marks) -> Letter:
        return Letter("d", marks.of_joint(self.subject))

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return Words("rubbing.normal_position", {"body": page.noun(self.subject)})

    def meaning_of_sign(self, mechanism: Mechanism, sign: int, drawn: bool) -> Words | None:
        return Words("rubbing.side_of_base", {"ahead": sign > 0})


class SpareMoment(OfBody):
    """How much more moment the floor could supply, with its normal force at one end of the base."""

    kind = "spare_moment"
    sense: int

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.TORQUE

    def formula(self, system: Mechanics) -> Sum:
        half_width, moment = footing(system, self.subject)
        return contact_force(system, self.subject, "N") * half_width - moment * self.sense

    def second_opinion(self, seen: Observed) -> float:
        half_width, moment = map(seen.number, footing(seen.forces, self.subject))
        return seen.contact_force(self.subject).normal * half_width - moment * self.sense

    def letter(self, marks: Marks) -> Letter | None:
        return None
