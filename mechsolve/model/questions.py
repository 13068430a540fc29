"""What a problem asks: sections, questions, and the author's own answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any, NamedTuple

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import KeyPath
from mechsolve.model.methods import Method
from mechsolve.model.quantities import Unit, Written

if TYPE_CHECKING:
    from mechsolve.model.asked.base import Quantity

SECTIONS = (
    "kinematics",
    "newton-euler",
    "equations",
    "lagrange",
    "reactions",
    "linearization",
    "modes",
    "harmonic",
    "conserved",
    "simulation",
)
MOST_PARTS = len(ascii_lowercase)
SMALL_MOTIONS = frozenset({"linearization", "modes", "harmonic"})
LOOP_SECTIONS = (
    "mobility",
    "position",
    "velocity",
    "instant-centres",
    "acceleration",
    "virtual-work",
    "cycle",
    "partitioning",
)


@dataclass(frozen=True)
class Setting:
    """The value that a coordinate, a rate or an input is given."""

    value: Sum
    written: Written | None = None
    implied: bool = False  # by a law of [motion], or by a speed and a direction


class Replaced(NamedTuple):
    """What stands in for some parameters, and for those that are derived from them."""

    formulae: tuple[tuple[Symbol, Sum], ...]
    typed: tuple[Symbol, ...]  # those that the file names


@dataclass(frozen=True)
class Simulation:
    duration: float
    tolerance: float


@dataclass(frozen=True)
class Linearization:
    about: dict[Symbol, Setting]  # guesses; a rate here is held steady
    hold: dict[Symbol, Setting]  # inputs, prescribed coordinates and their rates; the rest are 0


@dataclass(frozen=True)
class Reaches:
    """The first moment at which a quantity has a value. Of a vector, its length counts."""

    quantity: "Quantity"
    setting: Setting
    falling: bool = False  # it is a force that lets go, and may have done so at the start
    occurrence: int = 1

    @property
    def variable(self) -> Symbol | None:
        """The coordinate, the rate or time, if the quantity is just that."""
        subject = self.quantity.subject
        return subject.lone_symbol if isinstance(subject, Sum) else None


class Side(NamedTuple):
    """Of an event: just before or after it; or where the search for a moment ends or begins."""

    event: str
    is_after: bool


class Extreme(StrEnum):
    MAX = auto()
    MIN = auto()
    SIZE = auto()  # the greatest, whatever its sign


@dataclass(frozen=True)
class Part:
    """(a), (b) or (c) of a problem. Each of its questions has it as `part`."""

    index: int
    text: str
    points: float | None

    @property
    def letter(self) -> str:
        return ascii_lowercase[self.index]


@dataclass(frozen=True, eq=False)
class Question:
    """A quantity: at t = 0, `when` something happens, or at its `extreme`."""

    quantity: "Quantity"
    path: KeyPath
    name: str | None = None
    units: dict[Dimension | None, Unit] = field(default_factory=dict)  # readings of the key `unit`
    when: Reaches | None = None
    extreme: Extreme | None = None
    side: Side | None = None
    radians: float = 1.0  # in one of its value: 2π if it counts cycles, as omega/(2*pi) does
    replaced: Replaced | None = None
    part: Part | None = None
    method: Method | None = None  # its part's, its file's or its chapter's
    method_path: KeyPath = ()  # of that key; empty where the method is the chapter's
    figures: int = 3  # significant, of its answer

    @property
    def kind(self) -> str:
        return self.quantity.kind

    @property
    def subject(self) -> Any:
        return self.quantity.subject


class Number(NamedTuple):
    """A number as it was typed. Its unit has a reading for each meaning; `lb` has two."""

    value: float
    error: float  # that its digits allow; 0 if it is exact
    units: Mapping[Dimension | None, Unit]  # under None for a bare number


@dataclass(frozen=True)
class Claim:
    """One of the author's answers: a formula, a number, or true or false."""

    text: str
    formula: Sum | None = None
    number: Number | None = None
    truth: bool | None = None


Answer = Claim | list["Answer"]


def has_symbols(answer: Answer) -> bool:
    if isinstance(answer, list):
        return any(map(has_symbols, answer))
    return answer.formula is not None and bool(answer.formula.symbols)


class Keyed(NamedTuple):
    key: str  # in one spelling, such as "theta_ddot" or "amplitude.x"
    answer: Answer
