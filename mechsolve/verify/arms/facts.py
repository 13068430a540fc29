"""A result as a formula, as a number at the file's state, or as both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.syntax import to_syntax
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import KeyPath
from mechsolve.model.manipulator import Manipulator
from mechsolve.verify.arms.terms import in_authors_names
from mechsolve.verify.checks import Check
from mechsolve.verify.results import Result, Scalar, Value

ROUNDING = 1e-12  # of the largest entry; what is smaller is a zero


@dataclass(frozen=True, eq=False)
class Fact:
    """One value, a column or a matrix. Its three parts are nested alike."""

    dimensions: Any
    formula: Any = None
    numbers: Any = None

    def rows(self, places: Sequence[int]) -> "Fact":
        parts = (self.dimensions, self.formula, self.numbers)
        return Fact(*(None if part is None else [part[k] for k in places] for part in parts))

    def __getitem__(self, place: int) -> "Fact":
        parts = (self.dimensions, self.formula, self.numbers)
        return Fact(*(None if part is None else part[place] for part in parts))

    def value(self, arm: Manipulator) -> Value:
        if isinstance(self.dimensions, list):
            return [self[place].value(arm) for place in range(len(self.dimensions))]
        return Scalar(self.dimensions, self.numbers, self.formula, values=arm.instant or {})


def fact(dimensions: Any, formula: Any = None, numbers: Any = None) -> Fact:
    """With the numbers as plain lists, and cleared of rounding."""
    if numbers is not None:
        array = np.array(numbers, dtype=float)
        numbers = np.where(abs(array) > ROUNDING * abs(array).max(initial=0.01), array, 0).tolist()
    return Fact(dimensions, formula, numbers)


def evaluated(dimensions: Any, formula: Any, arm: Manipulator) -> Fact:
    """With the formula's own value, where it has one."""

    def value(entry: Any) -> Any:
        return evaluate(entry, known) if isinstance(entry, Sum) else [value(e) for e in entry]

    known = arm.instant or arm.values
    try:
        return fact(dimensions, formula, value(formula))
    except (*UNDEFINED, KeyError):
        return fact(dimensions, formula)


def table(rows: Sequence[Dimension], columns: Sequence[Dimension]) -> list[list[Dimension]]:
    """The dimensions of a matrix that takes the second kind of column to the first."""
    return [[row / column for column in columns] for row in rows]


def texts(arm: Manipulator, formula: Any) -> Any:
    if isinstance(formula, Sum):
        return to_syntax(in_authors_names(arm, formula))
    return [texts(arm, entry) for entry in formula]


def results_of(
    arm: Manipulator, facts: Mapping[str, Fact], check: Check, within: KeyPath = ()
) -> list[Result]:
    """The numbers by their names, and the formulae under `symbolic`."""
    return [
        Result((*within, name), own.value(arm), check, (*within, "symbolic", name))
        for name, own in facts.items()
    ]
