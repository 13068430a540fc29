"""Parameters that are to be found, and the conditions that fix them."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import TYPE_CHECKING, NamedTuple

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import KeyPath
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import Question, Reaches, Setting

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Finding(NamedTuple):
    """What a search has made of an unknown. Numbers are in the unit that the file gives it."""

    number: float | None = None
    formula: Sum | None = None  # in a problem in symbols
    others: tuple[float, ...] = ()  # which meet the conditions too
    is_limit: bool = False  # a little to one side, a condition's moment never comes
    dimension: Dimension | None = None  # of a symbol that cancels, whose number is made up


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

    def turned(self, mechanism: "Mechanism") -> "Equals":
        """If it says that a body is at rest when it is there: that it is there when it stops.

        The first has its moment only to one side of its root, and the second to either.
        """
        quantity, when = self.question.quantity, self.question.when
        if not when or when.falling or when.variable == TIME or len(self.target) != 1:
            return self
        is_speed = quantity.dimension(mechanism) in (dim.SPEED, dim.RATE) and not quantity.over_time
        if self.target[0].value or not is_speed or when.setting.value.has(mechanism.variables):
            return self
        stop = Reaches(quantity, self.target[0])
        question = replace(self.question, quantity=when.quantity, when=stop, units={}, radians=1.0)
        return Equals(question, (when.setting,))


@dataclass(frozen=True, eq=False)
class Steady:
    """No free coordinate has an acceleration at t = 0."""

    path: KeyPath
    at_rest: bool  # nor a rate: it is an equilibrium
    moment: Question  # only its `replaced` counts

    @property
    def questions(self) -> tuple[Question, ...]:
        return (self.moment,)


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
