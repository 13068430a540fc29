"""A formula as it is laid out, with what each of its letters and numbers stands for.

A writer reads the layout. The gate reads the same tree as a student would, and so checks what is
really printed (`verify/reading.py`). There is no equals sign here: only a `Step` has one.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from mechsolve.document.words import Phrase, Prose

# A number, a Sum, a Vec, nested sequences of them (a flat one is a column), or a function from
# the symbols' values to any of these.
Meaning: TypeAlias = Any


class Math:
    """The operators lay formulae out, with brackets where they are needed. They never simplify."""

    @property
    def children(self) -> tuple[Math, ...]:
        return ()

    def walk(self) -> Iterator[Math]:
        yield self
        for child in self.children:
            yield from child.walk()

    def __add__(self, other: Math | int) -> Math:
        return add(self, other)

    def __sub__(self, other: Math | int) -> Math:
        return add(self, -of(other))

    def __neg__(self) -> Math:
        return Terms((Term("-", _as_term(self)),))

    def __mul__(self, other: Math | int) -> Math:
        return times(self, other)

    def __truediv__(self, other: Math | int) -> Math:
        return Quotient(self, of(other))

    def __pow__(self, exponent: Math | int) -> Math:
        plain = isinstance(self, Name | Fence | Matrix | Segment) or is_plain_number(self)
        return Power(self if plain else Fence(self), of(exponent))

    def __radd__(self, other: int) -> Math:
        return add(other, self)

    def __rsub__(self, other: int) -> Math:
        return add(other, -self)

    def __rmul__(self, other: int) -> Math:
        return times(other, self)

    def __rtruediv__(self, other: int) -> Math:
        return Quotient(of(other), self)


class Font(Enum):
    ITALIC = auto()
    UPRIGHT = auto()
    BOLD = auto()
    SANS = auto()
    SCRIPT = auto()
    BOLD_SCRIPT = auto()


class Accent(Enum):
    DOT = auto()
    DDOT = auto()
    DDDOT = auto()
    HAT = auto()
    BAR = auto()
    TILDE = auto()


# Letters, digits, Greek letters by name and the signs + - , / * and '; or formulae; or several.
Script: TypeAlias = "str | Math | tuple[str | Math, ...]"


@dataclass(frozen=True)
class Name(Math):
    """A letter with its marks. `letter` is Latin, or a Greek letter's name."""

    letter: str
    sub: Script = ""
    sup: Script = ""
    font: Font = Font.ITALIC
    accent: Accent | None = None
    frame: Script = ""  # the leading superscript
    from_frame: Script = ""  # the leading subscript
    prefix: str = ""  # the δ of δx, or the Δ of ΔT
    argument: str = ""  # the t of F(t)
    tilde: bool = False  # under the accent, for the small part of a coordinate
    means: Meaning = field(default=None, compare=False)

    @staticmethod
    def of(name: str, means: Meaning = None) -> Name:
        """From a symbol's name: theta_1_dot is θ' with the subscript 1, and so is theta1_dot."""
        ending = next((ending for ending in _ENDINGS if name.endswith(ending)), "")
        stem, _, subscript = name.removesuffix(ending).partition("_")
        marks = subscript.split("_")
        if digits := re.fullmatch(r"([A-Za-z]+)(\d+)", stem):
            stem, marks = digits[1], [digits[2], *marks]
        return Name(stem, ",".join(filter(None, marks)), accent=_ENDINGS.get(ending), means=means)

    def meaning(self, means: Meaning) -> Name:
        return replace(self, means=means)


_ENDINGS = {"_ddot": Accent.DDOT, "_dot": Accent.DOT}


@dataclass(frozen=True)
class Number(Math):
    """`digits` × 10^`exponent` `unit`. It is `value`, in SI, rounded to so many `figures`.

    `scale` is the size in SI of its unit, which a number put into a formula does not show.
    """

    digits: str
    value: float = field(compare=False)
    exponent: int | None = None
    unit: str = ""
    scale: float = field(default=1.0, compare=False)
    figures: int = field(default=12, compare=False)

    @property
    def negative(self) -> bool:
        return self.digits.startswith("-")

    def __neg__(self) -> Number:
        digits = self.digits[1:] if self.negative or self.digits == "0" else f"-{self.digits}"
        return replace(self, digits=digits or "0", value=-self.value)


class Term(NamedTuple):
    sign: str  # +, -, ± or ∓
    size: Math


@dataclass(frozen=True)
class Terms(Math):
    terms: tuple[Term, ...]

    @property
    def children(self) -> tuple[Math, ...]:
        return tuple(term.size for term in self.terms)

    def __neg__(self) -> Math:
        if len(self.terms) > 1:
            return super().__neg__()
        ((sign, size),) = self.terms
        return signed([Term({"+": "-", "-": "+", "±": "∓", "∓": "±"}[sign], size)])


class Join(Enum):
    """What stands between factors."""

    NOTHING = auto()
    SPACE = auto()
    TIMES = auto()  # × between numbers, and the cross product of vectors
    DOT = auto()  # · between numbers, and the scalar product of vectors


@dataclass(frozen=True)
class Product(Math):
    factors: tuple[Math, ...]
    join: Join = Join.NOTHING

    @property
    def children(self) -> tuple[Math, ...]:
        return self.factors


class Bar(Enum):
    BUILT = auto()
    SMALL = auto()  # the ½ of ½mv²
    SLASH = auto()


@dataclass(frozen=True)
class Quotient(Math):
    top: Math
    bottom: Math
    bar: Bar = Bar.BUILT

    @property
    def children(self) -> tuple[Math, ...]:
        return self.top, self.bottom


@dataclass(frozen=True)
class Power(Math):
    base: Math
    exponent: Math

    @property
    def children(self) -> tuple[Math, ...]:
        return self.base, self.exponent


@dataclass(frozen=True)
class Around(Math):
    """A node with one formula inside it."""

    content: Math

    @property
    def children(self) -> tuple[Math, ...]:
        return (self.content,)


@dataclass(frozen=True)
class Root(Around):
    pass


@dataclass(frozen=True)
class Transposed(Around):
    pass


@dataclass(frozen=True)
class Skew(Around):
    """[p×], the matrix that crosses a vector with whatever it multiplies."""


@dataclass(frozen=True)
class Noted(Around):
    """With a few words under a brace."""

    note: Phrase | Prose


@dataclass(frozen=True)
class Marked(Around):
    """Picked out on the page, as a pivot is."""


@dataclass(frozen=True)
class InUnits(Around):
    """A matrix of numbers × 10^`exponent` `unit`, where that unit is `scale` in SI.

    Entries of unlike units have each its own scale, and `unit` then names the system: "(SI)".
    """

    exponent: int = 0
    unit: str = ""
    scale: float = field(default=1.0, compare=False)


class Height(IntEnum):
    TEXT = 0
    RAISED = 1
    TALL = 2


@dataclass(frozen=True)
class Fence(Around):
    """Round brackets, or square ones around others, as tall as what they hold."""

    @cached_property
    def square(self) -> bool:
        inner = [node for node in self.content.walk() if isinstance(node, Fence)]
        shapes = {node.square for node in inner if not isinstance(node, Absolute)}
        return shapes == {False}

    @cached_property
    def height(self) -> Height:
        inner = (_height_needed(node) for node in self.content.walk())
        return max(*inner, Height.RAISED if self.square else Height.TEXT)


@dataclass(frozen=True)
class Absolute(Fence):
    """The size of a number, or the length of a vector."""


def _height_needed(node: Math) -> Height:
    if isinstance(node, Quotient):
        return {Bar.BUILT: Height.TALL, Bar.SMALL: Height.RAISED, Bar.SLASH: Height.TEXT}[node.bar]
    if isinstance(node, Derivative | Integral | Matrix):
        return Height.TALL
    raised = (
        isinstance(node, Power | Root | Transposed)
        or (isinstance(node, Name) and bool(node.sup or node.frame))
        or (isinstance(node, Number) and (node.exponent is not None or node.unit == "deg"))
        or (isinstance(node, Call) and node.power != 1)
    )
    return Height.RAISED if raised else Height.TEXT


@dataclass(frozen=True)
class Call(Math):
    """sin θ, sin²(a + b), det K or max(a, b). Any brackets are the argument's own."""

    function: str  # as problem files name it; or det, rank, trace, diag, sinh or cosh
    argument: Math
    power: int = 1

    @property
    def children(self) -> tuple[Math, ...]:
        return (self.argument,)


@dataclass(frozen=True)
class Listed(Math):
    """With commas between: a function's arguments, or a point's coordinates. It is a column."""

    entries: tuple[Math, ...]

    @property
    def children(self) -> tuple[Math, ...]:
        return self.entries


@dataclass(frozen=True)
class Matrix(Math):
    """An entry may itself stand for a block."""

    rows: tuple[tuple[Math, ...], ...]

    @property
    def children(self) -> tuple[Math, ...]:
        return tuple(entry for row in self.rows for entry in row)


@dataclass(frozen=True)
class Derivative(Math):
    """∂L/∂q, ∂²f/∂a∂b or dv/dt; `outside` puts what is differentiated after the fraction."""

    of: Math
    by: tuple[Name, ...]
    means: Meaning = field(compare=False)
    partial: bool = True
    outside: bool = False
    bar: Bar = Bar.BUILT


@dataclass(frozen=True)
class Integral(Math):
    """The gate integrates it numerically, so `variable` must mean a symbol."""

    integrand: Math
    variable: Name
    lower: Math
    upper: Math

    @property
    def children(self) -> tuple[Math, ...]:
        return (self.integrand,)


@dataclass(frozen=True)
class OverMass(Math):
    """∫ term dm, over a whole body."""

    term: Math
    means: Meaning = field(compare=False)


@dataclass(frozen=True)
class Summation(Math):
    """Σ before a general term, as in ΣF or Σ kᵢeᵢ²."""

    term: Math
    means: Meaning = field(compare=False)
    index: Script = ""


@dataclass(frozen=True)
class Segment(Math):
    """The distance between two points, with a line over their names."""

    ends: tuple[Name, Name]
    means: Meaning = field(compare=False)


def of(value: Math | int) -> Math:
    return value if isinstance(value, Math) else Number(str(value), value)


def is_plain_number(node: Math) -> bool:
    return isinstance(node, Number) and not (node.negative or node.unit or node.exponent)


def signed(terms: Iterable[Term]) -> Math:
    """A sum of terms, each with its sign."""
    found = tuple(terms)
    if len(found) == 1 and found[0].sign == "+":
        return found[0].size
    return Terms(found) if found else of(0)


def terms_of(value: Math) -> tuple[Term, ...]:
    if isinstance(value, Number) and value.negative:
        return (Term("-", -value),)
    return value.terms if isinstance(value, Terms) else (Term("+", value),)


def add(*parts: Math | int) -> Math:
    return signed(term for part in parts for term in terms_of(of(part)))


def _as_term(value: Math) -> Math:
    return Fence(value) if terms_of(value) != (Term("+", value),) else value


def times(*factors: Math | int, join: Join = Join.NOTHING) -> Math:
    """A sum, or a number that would run into the factor before it, gets brackets."""
    found: list[Math] = []
    for factor in map(of, factors):
        merges = isinstance(factor, Product) and factor.join == join and join != Join.TIMES
        for part in factor.children if merges else (factor,):
            runs_in = found and isinstance(part, Number) and join in (Join.NOTHING, Join.SPACE)
            crossed = found and isinstance(part, Product) and part.join == join == Join.TIMES
            found.append(Fence(part) if runs_in or crossed else _as_term(part))
    if len(found) > 1:
        return Product(tuple(found), join)
    return of(factors[0]) if factors else of(1)


def cross(first: Math, second: Math) -> Math:
    return times(first, second, join=Join.TIMES)


def slash(top: Math | int, bottom: Math | int) -> Math:
    """a/b on one line."""
    below = of(bottom)
    several = isinstance(below, Product | Quotient)
    return Quotient(_as_term(of(top)), Fence(below) if several else _as_term(below), Bar.SLASH)


def call(function: str, *arguments: Math, power: int = 1) -> Call:
    """With its arguments in brackets."""
    return Call(function, Fence(Listed(arguments) if arguments[1:] else arguments[0]), power)


def matrix(rows: Iterable[Iterable[Math]]) -> Matrix:
    return Matrix(tuple(map(tuple, rows)))


def column(entries: Iterable[Math]) -> Matrix:
    return matrix([entry] for entry in entries)


HALF = Quotient(of(1), of(2), Bar.SMALL)
PI = Name("pi", means=3.141592653589793)
EULER = Name("e", font=Font.UPRIGHT, means=2.718281828459045)
IMAGINARY = Name("i", means=1j)
