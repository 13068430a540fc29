"""A matrix of formulae in high precision, where a soft spring is not lost beside a stiff one."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import mpmath
import numpy as np
from numpy.typing import NDArray
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.zero import DIGITS
from mechsolve.derive.linearization import Matrix
from mechsolve.numerics.eigen import Array

ROUNDING = 1e-13  # of a parameter's value, with room for the arithmetic that gave it
Shifts = Callable[[int], Array]  # gives so many relative errors


class PreciseMatrix(NamedTuple):
    """With two samples of what rounded data do to it. An entry that they could explain is 0."""

    entries: NDArray[Any]
    errors: NDArray[Any]

    @staticmethod
    def of(matrix: Matrix, values: Mapping[Symbol, float]) -> "PreciseMatrix":
        return PreciseMatrix.sampled(lambda shifts: shifted(matrix, values, shifts))

    @staticmethod
    def sampled(at: Callable[[Shifts], NDArray[Any]]) -> "PreciseMatrix":
        random = np.random.default_rng(0)
        with mpmath.workdps(DIGITS):
            entries = at(np.zeros)
            others = [at(lambda count: ROUNDING * random.normal(size=count)) for _ in range(2)]
            errors = np.array(others) - entries
            firm = abs(entries) > abs(errors).sum(axis=0)
            return PreciseMatrix(np.where(firm, entries, 0), errors)

    @property
    def numbers(self) -> Array:
        return self.entries.astype(float)

    def probe(self, shapes: Array) -> tuple[Array, Array]:
        with mpmath.workdps(DIGITS):
            doubts = sum(abs((shapes * (error @ shapes)).sum(axis=0)) for error in self.errors)
            return (self.entries @ shapes).astype(float), np.array(doubts, float)


def shifted(matrix: Matrix, values: Mapping[Symbol, float], shifts: Shifts) -> NDArray[Any]:
    """Its entries, with an error in each value."""
    pairs = zip(sorted(values, key=str), shifts(len(values)).tolist(), strict=True)
    point = {name: values[name] * (1 + mpmath.mpf(shift)) for name, shift in pairs}
    return np.array([[evaluate(entry, point, mpmath) for entry in row] for row in matrix], object)
