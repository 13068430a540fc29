"""What a problem asks: sections, questions, and the author's own answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import KeyPath
from mechsolve.model.fields import Place
from mechsolve.model.quantities import Unit, Written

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
    """The first moment at which a coordinate, a rate or time has a value."""

    variable: Symbol
    setting: Setting


@dataclass(frozen=True)
class LetsGo:
    """The first moment at which a normal force or a tension falls to zero."""

    quantity: str
    subject: str


@dataclass(frozen=True, eq=False)
class Question:
    """A quantity of a subject: at t = 0, `when` something happens, or at its `extreme`."""

    quantity: str
    subject: Place | Sum | str
    path: KeyPath
    name: str | None = None
    units: dict[Dimension | None, Unit] = field(default_factory=dict)  # readings of the key `unit`
    when: Reaches | LetsGo | None = None
    extreme: str | None = None
    dimension: Dimension | None = None  # of an expression that is the subject
    radians: float = 1.0  # in one of its value: 2π if it counts cycles, as omega/(2*pi) does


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
