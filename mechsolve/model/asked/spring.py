"""How far a spring is stretched, and how long it is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Quantity, Words
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.fields import Place
from mechsolve.model.forces import Spring, TorsionSpring

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class OfSpring(Quantity):
    is_kinematic = True

    def spring(self, mechanism: Mechanism) -> Spring | TorsionSpring:
        springs = (own for own in mechanism.forces if isinstance(own, Spring | TorsionSpring))
        known = {own.name: own for own in springs if own.name}
        if self.subject not in known:
            hint = suggestion(self.subject, known, "give the spring a `name`")
            raise Fault(f'no spring is named "{self.subject}"', hint)
        return known[self.subject]

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.LENGTH if isinstance(self.spring(mechanism), Spring) else dim.ANGLE

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return Words(f"asked.{self.kind}", {"name": self.subject.replace("_", " ")})


class Extension(OfSpring):
    """Of a torsion spring, its twist."""

    kind = "extension"

    def formula(self, system: Mechanics) -> Sum:
        return self.spring(system.mechanism).extension(system.kinematics)

    def second_opinion(self, seen: Observed) -> float:
        return seen.extension(self.spring(seen.mechanism))

    def letter(self, marks: Marks) -> Letter:
        return Letter("s")

    def meaning_of_sign(self, mechanism: Mechanism, sign: int, drawn: bool) -> Words | None:
        pressed = sign < 0 and isinstance(self.spring(mechanism), Spring)
        return Words("questions.compression") if pressed else None


class Compression(OfSpring):
    kind = "compression"

    def formula(self, system: Mechanics) -> Sum:
        return -self.spring(system.mechanism).extension(system.kinematics)

    def second_opinion(self, seen: Observed) -> float:
        return -seen.extension(self.spring(seen.mechanism))

    def letter(self, marks: Marks) -> Letter:
        return Letter("delta")


class Length(OfSpring):
    kind = "length"

    def spring(self, mechanism: Mechanism) -> Spring:
        spring = super().spring(mechanism)
        if not isinstance(spring, Spring) or spring.along is not None:
            hint = "ask for its `extension`; or let it run from point to point, without `along`"
            raise Fault(f'the file does not say how long "{self.subject}" is', hint)
        return spring

    def formula(self, system: Mechanics) -> Sum:
        return self.spring(system.mechanism).span(system.kinematics)

    def second_opinion(self, seen: Observed) -> float:
        first, second = (seen.position(Place(*end)) for end in self.spring(seen.mechanism).between)
        return abs(second - first)

    def letter(self, marks: Marks) -> Letter:
        return Letter("l")


class NaturalLength(Length):
    kind = "natural_length"

    def formula(self, system: Mechanics) -> Sum:
        length = self.spring(system.mechanism).length
        assert length is not None
        return length

    def second_opinion(self, seen: Observed) -> float:
        return super().second_opinion(seen) - seen.extension(self.spring(seen.mechanism))

    def letter(self, marks: Marks) -> Letter:
        return Letter("l", "0")
