"""What a problem says of its first instant and of later ones, as far as a figure shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.document.steps import Step


@dataclass(frozen=True)
class Later:
    """A position that a coordinate's value states."""

    number: int | None  # as in the working, where the first is 1
    coordinate: Symbol
    values: dict[Symbol, float]  # of the coordinates


@dataclass(frozen=True)
class GivenRate:
    formula: Sum
    value: float
    size: Step  # without its sign: a letter, or the number as it was typed


@dataclass(frozen=True)
class Datum:
    """The level from which heights count: a body's pivot, or else where its centre starts."""

    body: str
    at_pivot: bool


@dataclass(frozen=True)
class Stated:
    start: dict[Symbol, float]  # a coordinate that is absent is drawn in a general position
    rates: Mapping[Symbol, GivenRate]  # by their coordinates
    later: Sequence[Later]
    named: frozenset[Symbol]  # the coordinates that the problem speaks of
    datum: Datum | None = None
