"""Parameters that are to be found, and the conditions that fix them."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from mechsolve.algebra.sums import Sum
from mechsolve.model.faults import KeyPath
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import Question, Reaches, Setting


class Finding(NamedTuple):
    """What a search has made of an unknown. Numbers are in the unit that the file gives it."""

    number: float | None = None
    formula: Sum | None = None  # in a problem in symbols
    others: tuple[float, ...] = ()  # which meet the conditions too
    is_limit: bool = False  # a little to one side, a condition's moment never comes


class Unknown(NamedTuple):
    path: KeyPath
    unit: Unit
    guess: float | None  # in that unit
    finding: Finding = Finding()


@dataclass(frozen=True, eq=False)
class Equals:
    """A question whose answer is given: a value, or `factor` times another question's answer."""

    question: Question
    target: tuple[Setting, ...] = ()  # one value, or a vector's x and y
    other: Question | None = None
    factor: Sum | None = None

    @property
    def path(self) -> KeyPath:
        return self.question.path

    @property
    def questions(self) -> tuple[Question, ...]:
        return (self.question, self.other) if self.other else (self.question,)


@dataclass(frozen=True, eq=False)
class Steady:
    """No free coordinate has an acceleration at t = 0."""

    path: KeyPath
    at_rest: bool  # nor a rate: it is an equilibrium
    questions: tuple[Question, ...] = ()


class Giving(StrEnum):
    """A way in which a contact gives."""

    SLIP = auto()
    TIP = auto()
    LIFT_OFF = auto()
    SLACK = auto()


@dataclass(frozen=True, eq=False)
class Impending:
    """One of these contacts is about to give in one of these ways, and none has yet."""

    path: KeyPath
    ways: tuple[Giving, ...]
    contacts: tuple[str, ...]  # bodies, cords and the like; if none is named, all count
    direction: Sum | None  # of the slip
    moment: Question  # only its `when` and `replaced` count
    awaited: tuple[Reaches, ...]  # the forces that this makes one-sided

    @property
    def questions(self) -> tuple[Question, ...]:
        waiting = (Question(self.moment.quantity, self.path, when=own) for own in self.awaited)
        return (self.moment, *waiting)


Requirement = Equals | Steady | Impending  # an entry of [[conditions]]
