"""What every kind of quantity has."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from mechsolve.algebra.functions import Magnitude, Sign
from mechsolve.algebra.sums import Sum, root, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, Element, Place, Point, Reader, worked_out
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.asked.over_time import OverTime
    from mechsolve.model.mechanism import Mechanism

PURE_NUMBER = Unit("", 1)


class Words(NamedTuple):
    """A macro of `templates/words/en`, as in "asked.normal", with its arguments."""

    key: str
    arguments: dict[str, Any] = {}  # noqa: RUF012


class Letter(NamedTuple):
    stem: str
    mark: str = ""
    prefix: str = ""  # the Delta of a change

    def marked(self, mark: str) -> Letter:
        return self._replace(mark=",".join(filter(None, (self.mark, mark))))


class Quantity(Element):
    """`kind` is its key in a question, and holds the subject. Other fields are further keys.

    Every quantity takes the keys `since` and `mean`, and every vector `component`, unasked.
    """

    kind: ClassVar[str]
    is_kinematic: ClassVar[bool] = False  # a prescribed motion gives it with no force
    subject: Any = worked_out(None)

    @classmethod
    def read_subject(cls, reader: Reader, raw: object) -> Any:
        return reader.reference(raw)

    @abstractmethod
    def dimension(self, mechanism: Mechanism) -> Dimension | None: ...

    @abstractmethod
    def formula(self, system: Mechanics) -> Sum | Vec:
        """What it means. Raises a Fault if the subject has no such quantity."""

    @abstractmethod
    def second_opinion(self, seen: Observed) -> float | complex:
        """The same in numbers, written apart from `formula`."""

    @property
    def over_time(self) -> OverTime | None:
        """The total in it, if it belongs to a span of time."""
        return None

    def is_impulsive(self, mechanism: Mechanism) -> bool:
        """Whether it may be unbounded in an impact, which an integral over time would miss."""
        return False

    def fitted(self, system: Mechanics, vanishes: Callable[[Sum], bool]) -> Self:
        """For a moment at which its usual formula would divide by zero."""
        return self

    # On the page.

    @property
    def places(self) -> tuple[Place, ...]:
        """The points that it speaks of, which need letters."""
        return (self.subject,) if isinstance(self.subject, Place) else ()

    @abstractmethod
    def letter(self, marks: Marks) -> Letter | None:
        """None if it goes by its formula. A force that has a letter already keeps that."""

    def words(self, page: Wording, at_extreme: bool) -> Words:
        """As in "find the ...", without the article."""
        return Words(f"asked.{self.kind}")

    def meaning_of_sign(self, mechanism: Mechanism, sign: int, drawn: bool) -> Words | None:
        """A sentence after the answer. `drawn` says whether free bodies are."""
        return None

    def unit(self, mechanism: Mechanism) -> Unit | None:
        """Where its dimension does not settle that."""
        return None


class OfPoint(Quantity):
    subject: Place = worked_out(None)

    @classmethod
    def read_subject(cls, reader: Reader, raw: object) -> Place:
        return reader.place(raw)

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return Words(f"asked.{self.kind}", {"point": page.moving(self.subject)})


class Relative(OfPoint):
    """Of a point's motion, which may be taken from another point's, along axes that do not turn."""

    is_kinematic = True
    relative_to: Point | None = None

    @property
    def places(self) -> tuple[Place, ...]:
        return (self.subject, self.relative_to) if self.relative_to else (self.subject,)

    def as_a(self, kind: type[Relative]) -> Relative:
        return kind(subject=self.subject).model_copy(update={"relative_to": self.relative_to})

    def relative(self, vector: Callable[[Place], Vec]) -> Vec:
        return vector(self.subject) - (vector(self.relative_to) if self.relative_to else Vec())

    def seen(self, vector: Callable[[Place], complex]) -> complex:
        own, *other = map(vector, self.places)
        return own - sum(other)

    def mark(self, marks: Marks) -> str:
        return "/".join(map(marks.of_point, self.places))

    def words(self, page: Wording, at_extreme: bool) -> Words:
        own = super().words(page, at_extreme)
        if not self.relative_to:
            return own
        return Words("asked.relative", {"of": own, "other": page.moving(self.relative_to)})


class Wrapper(Quantity):
    """Made from another quantity by an option of the question."""

    of: Quantity = worked_out(None)

    @classmethod
    def around(cls, quantity: Quantity, **fields: Any) -> Self:
        # A formula as its subject would pass for the whole quantity.
        subject = None if isinstance(quantity.subject, Sum) else quantity.subject
        return cls.model_construct(of=quantity, subject=subject, **fields)

    @property
    def is_kinematic(self) -> bool:  # type: ignore[override]
        return self.of.is_kinematic

    def is_impulsive(self, mechanism: Mechanism) -> bool:
        return self.of.is_impulsive(mechanism)

    @property
    def places(self) -> tuple[Place, ...]:
        return self.of.places

    def letter_of_whole(self, marks: Marks) -> Letter:
        lone = self.of.subject.lone_symbol if isinstance(self.of.subject, Sum) else None
        return self.of.letter(marks) or Letter("q" if lone is None else lone.name)


class OfBody(Quantity):
    subject: str = worked_out(None)

    @classmethod
    def read_subject(cls, reader: Reader, raw: object) -> str:
        if (name := reader.body(raw)) == GROUND:
            raise Fault("the ground does not move and has no joint", "ask about a body")
        return name

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return Words(f"asked.{self.kind}", {"body": page.noun(self.subject)})


class Turning(OfBody):
    """It is positive counter-clockwise."""

    def meaning_of_sign(self, mechanism: Mechanism, sign: int, drawn: bool) -> Words | None:
        return Words("questions.sense", {"counter_clockwise": sign > 0})


class OnFreeBody(Quantity):
    """A force that is positive along its arrow."""

    def meaning_of_sign(self, mechanism: Mechanism, sign: int, drawn: bool) -> Words | None:
        return Words("questions.against_arrow") if sign < 0 and drawn else None


def contact_force(system: Mechanics, body: str, stem: str) -> Sum:
    if (force := system.contact_force(body, stem)) is None:
        word = "normal" if stem == "N" else "friction"
        hint = f'ask for the whole force with reaction = "{body}"'
        raise Fault(f'the joint of "{body}" has no {word} force', hint)
    return force


def components(formula: Sum | Vec) -> tuple[Sum, ...]:
    """The scalar, or the vector's x and y."""
    return (tidy(formula.x), formula.y) if isinstance(formula, Vec) else (formula,)


def size(formula: Sum | Vec) -> Sum:
    """The scalar, or the vector's length."""
    if isinstance(formula, Vec) and len(formula.parts) == 1:
        return Sum.of(Magnitude(formula.parts[0][0].expr))
    if isinstance(formula, Vec):
        return root(tidy(total(part**2 for part in components(formula))))
    return formula


def unit_vector(vector: Vec) -> Vec:
    if not vector:
        raise Fault("there is no direction to take this component along", 'ask for "x" or "y"')
    (first, angle), *others = vector
    if others:
        return vector * size(vector) ** -1
    return Vec.unit(angle) * Sum.of(Sign(first.expr))
