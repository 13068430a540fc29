"""The one record of a result. results.json, the marking of [answers] and the API come from it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from sympy import Symbol

from mechsolve.algebra.sums import Sum, root, total
from mechsolve.model.assumptions import Condition
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import KeyPath
from mechsolve.verify.checks import Check


@dataclass(frozen=True)
class Scalar:
    """A number for the given values; and a formula, if one holds for any values.

    `state` fixes the variables in a formula. Where it is None, the formula holds in every state.
    """

    dimension: Dimension | None
    number: float | None = None
    formula: Sum | None = None
    state: Mapping[Symbol, Sum] | None = None
    values: Mapping[Symbol, float] = field(default_factory=dict)
    up_to_turns: bool = False
    radians: float = 1.0  # in one of its value: 2π if it counts cycles, as a frequency does
    # In place of `formula`: says where a claimed formula is wrong, if it is.
    refute: Callable[[Sum], str | None] | None = None
    # In place of `values` and `number`: all the states in which a claimed formula must hold.
    samples: Sequence[tuple[Mapping[Symbol, float], float]] = ()
    simulated: frozenset[Symbol] = frozenset()  # what `state` gives only for the given values
    accuracy: float = 1e-6  # of `number`, as a share of it
    noise: float = 1e-9  # what is smaller may be a zero
    assumed: Sequence[Condition] = ()  # the formula need hold only where these do
    signed: Sum | None = None  # as right as `formula`, which is its size
    reported: Sum | None = None  # the formula that results.json gives, if not `formula`


@dataclass(frozen=True)
class Vector:
    """Answered by its components or by its length."""

    components: list[Scalar]
    own_length: Callable[[], Scalar] | None = None  # where the components' formulae do not give it

    @property
    def length(self) -> Scalar:
        if self.own_length:
            return self.own_length()
        numbers = [part.number for part in self.components if part.number is not None]
        formulae = [part.formula for part in self.components if part.formula is not None]
        whole = len(formulae) == len(self.components)
        return replace(
            self.components[0],
            number=abs(complex(*numbers)) if numbers else None,
            formula=root(total(formula**2 for formula in formulae)) if whole else None,
        )


@dataclass(frozen=True)
class Indeterminate:
    """A force that rigid bodies can share in many ways. It is stored as null."""


@dataclass(frozen=True)
class Each:
    """Answered by any number of entries, each of which must be right."""

    scalar: Scalar


@dataclass(frozen=True)
class Unsettled:
    """A verdict that is not the same for all values of the symbols."""


class Unordered(list["Value"]):
    """Entries whose order depends on the values of the symbols."""


Value: TypeAlias = Scalar | Vector | Each | Unsettled | Indeterminate | bool | list["Value"]
Text: TypeAlias = Callable[[Sum], str]  # a formula in the syntax of problem files


@dataclass(frozen=True)
class Data:
    """What is stored as it is, and cannot be keyed: names, counts, curves and the like."""

    content: Any


class Unchecked(Exception):
    """A check has failed, so what rests on it is not worked out."""


@dataclass(frozen=True)
class Result:
    """Of two with one key, the later is the one that is marked."""

    path: KeyPath  # of its numbers in results.json; joined by dots, its key in [answers]
    value: Value | Data
    check: Check  # that vouches for it
    formula_path: KeyPath | None = None  # of its formulae in results.json, if they are given
    stored: bool = True  # whether its numbers are
    name: str | None = None  # its key in place of the path; empty if it has none

    def __post_init__(self) -> None:
        if not self.check.passed:
            raise Unchecked(self.check.name)

    @property
    def key(self) -> str:
        return ".".join(map(str, self.path)) if self.name is None else self.name


def keyed(results: Iterable[Result]) -> dict[str, Value]:
    """The right answer to each key of [answers]."""
    return {own.key: own.value for own in results if own.key and not isinstance(own.value, Data)}


def as_stored(results: Iterable[Result], text: Text) -> dict[str, Any]:
    """As results.json holds them. Numbers are SI. What lacks a number or a formula is left out."""

    def number(scalar: Scalar) -> float:
        if scalar.number is None:
            raise _Absent
        return scalar.number if isinstance(scalar.number, int) else float(scalar.number) + 0.0

    def formula(scalar: Scalar) -> str:
        own = scalar.formula if scalar.reported is None else scalar.reported
        if own is None:
            raise _Absent
        return text(own)

    stored: dict[str, Any] = {}
    for result in results:
        if result.formula_path:
            with suppress(_Absent):
                _put(stored, result.formula_path, _plain(result.value, formula))
        if result.stored:
            with suppress(_Absent):
                _put(stored, result.path, _plain(result.value, number))
    return stored


class _Absent(Exception):
    pass


def _plain(value: Value | Data, part: Callable[[Scalar], Any]) -> Any:
    match value:
        case Scalar():
            return part(value)
        case Vector(entries) | (list() as entries):
            return [_plain(entry, part) for entry in entries]
        case Data(content):
            return deepcopy(content)
        case Indeterminate():
            return None
        case bool():
            return value
    raise _Absent


def _put(table: Any, path: KeyPath, content: Any) -> None:
    """A number in the path is a place in a list that has been stored already."""
    for key in path[:-1]:
        table = table[key] if isinstance(key, int) else table.setdefault(key, {})
    table[path[-1]] = content
