"""Equations that are linear in their unknowns, and their solution even where it is not unique."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sympy import Symbol

from mechsolve.algebra.numeric import compile_sums
from mechsolve.algebra.sums import Sum

Array = NDArray[np.floating]
Values = dict[Symbol, float]
ROUNDING = 1e-13


class Rows:
    """Each row is [coefficients, rest], of residual = coefficients · unknowns + rest."""

    def __init__(self, residuals: Sequence[Sum], unknowns: Sequence[Symbol]) -> None:
        self.unknowns = list(unknowns)
        entries = [
            entry
            for residual in residuals
            for entry in (*map(residual.diff, unknowns), residual.at_zero(unknowns))
        ]
        self._arguments = sorted(frozenset().union(*(e.symbols for e in entries)), key=str)
        self._function = compile_sums(entries, self._arguments, {}, {})

    def at(self, values: Mapping[Symbol, float]) -> Array:
        entries = self._function(*(values[name] for name in self._arguments))
        return np.array(entries).reshape(-1, len(self.unknowns) + 1)

    def solved(self, values: Mapping[Symbol, float]) -> Values:
        found = least_squares(self.at(values)).unknowns
        return dict(zip(self.unknowns, found.tolist(), strict=True))


class Fit(NamedTuple):
    unknowns: Array
    slack: Array  # rows: the changes of the unknowns that no equation notices
    consistent: bool
    conditioning: float  # the least singular value that counts, over the greatest


def least_squares(rows: Array, nullity: int = 0) -> Fit:
    """`nullity` is how many freedoms the solution is known to have, whatever rounding suggests."""
    matrix, rest = rows[:, :-1], -rows[:, -1]
    if not matrix.size:
        return Fit(np.zeros(matrix.shape[1]), np.eye(matrix.shape[1]), not rest.any(), 1.0)
    # Forces, torques and accelerations differ in unit, so rows and columns are brought to one size.
    columns = _sizes(matrix, axis=0)
    lines = _sizes(matrix / columns, axis=1)
    scaled, rest = matrix / columns / lines[:, None], rest / lines
    left, singular, right = np.linalg.svd(scaled)
    rank = min(int((singular > ROUNDING * singular[0]).sum()), len(columns) - nullity)
    inverse = right[:rank].T @ (left[:, :rank] / singular[:rank]).T
    found = inverse @ rest
    # A second pass clears the small unknowns of the large ones' rounding.
    found += inverse @ (rest - scaled @ found)
    consistent = abs(scaled @ found - rest).max() <= 1e-7 * abs(rest).max() + 1e-12
    conditioning = float(singular[rank - 1] / singular[0]) if rank else 0.0
    return Fit(found / columns, right[rank:] / columns, bool(consistent), conditioning)


def _sizes(matrix: Array, axis: int) -> Array:
    """With a floor, so that a line of mere rounding is not blown up into an equation."""
    sizes = abs(matrix).max(axis=axis)
    return np.maximum(sizes, 1e-6 * sizes.max() or 1.0)
