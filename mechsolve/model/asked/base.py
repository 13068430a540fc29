"""What every kind of quantity has."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from mechsolve.algebra.sums import Sum, root, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, Element, Place, Reader, worked_out
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism

PURE_NUMBER = Unit("", 1)


class Words(NamedTuple):
    """A macro of `templates/words/en`, as in "asked.normal", with its arguments."""

    key: str
    arguments: dict[str, Any] = {}  # noqa: RUF012


class Letter(NamedTuple):
    stem: str
    mark: str = ""


class Quantity(Element):
    """`kind` is its key in a question, and holds the subject. Other fields are further keys."""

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

    # On the page.

    @abstractmethod
    def letter(self, marks: Marks) -> Letter | None:
        """None if it goes by its formula. A force that has a letter already keeps that."""

    def words(self, page: Wording, at_extreme: bool) -> Words:
        """As in "find the ...", without the article."""
        return Words(f"asked.{self.kind}")

    def source(self, mechanism: Mechanism, formula: Sum | Vec) -> Words:
        """What leads to its formula."""
        return Words("questions.in_general")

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

    def source(self, mechanism: Mechanism, formula: Sum | Vec) -> Words:
        return Words("questions.counting_counter_clockwise")

    def meaning_of_sign(self, mechanism: Mechanism, sign: int, drawn: bool) -> Words | None:
        return Words("questions.sense", {"counter_clockwise": sign > 0})


class OnFreeBody(Quantity):
    """A force that is positive along its arrow."""

    def source(self, mechanism: Mechanism, formula: Sum | Vec) -> Words:
        return Words("questions.by_free_bodies")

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
    if isinstance(formula, Vec):
        return root(tidy(total(part**2 for part in components(formula))))
    return formula
