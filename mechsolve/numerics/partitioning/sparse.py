"""Sparse linear equations solved once on a tape, so that no work is spent on zeros."""

from collections.abc import Mapping
from typing import NamedTuple

from mechsolve.numerics.tape import Node, Scalar, call

Sparse = dict[int, Scalar]
_FIRM = 0.1  # a constant pivot must be at least this share of its column's typical size


class _Mix(NamedTuple):
    """Rows i and j become a·i + b·j and c·i + d·j."""

    i: int
    j: int
    a: Scalar
    b: Scalar
    c: Scalar
    d: Scalar


class Factors:
    """A square matrix made triangular in an order that is fixed once and for all.

    Constant pivots eliminate. Any other entry may pass through zero while the matrix stays
    regular, so those columns are cleared by Givens rotations, which need no pivoting.
    With `sizes` None the matrix is positive definite, and its diagonal serves.
    """

    def __init__(self, rows: Mapping[int, Sparse], sizes: Mapping[int, float] | None) -> None:
        self._rows = {i: dict(row) for i, row in rows.items()}
        self._sizes = sizes
        self._mixes: list[_Mix] = []
        self._triangle: list[tuple[int, int, Sparse]] = []
        self.pivots: Sparse = {}  # by column
        while self._rows:
            self._clear(*self._choose())

    def _choose(self) -> tuple[int, int, list[int]]:
        """The pivot that fills in least (Markowitz), and the other rows of its column."""
        holders: dict[int, list[int]] = {}
        for i, row in self._rows.items():
            for column in row:
                holders.setdefault(column, []).append(i)
        *_, i, column = min(
            (not self._is_safe(i, column), (len(holders[column]) - 1) * len(row), -i, column)
            for i, row in self._rows.items()
            for column in row
        )
        return -i, column, [j for j in holders[column] if j != -i]

    def _is_safe(self, i: int, column: int) -> bool:
        if self._sizes is None:
            return i == column
        entry = self._rows[i][column]
        return not isinstance(entry, Node) and abs(entry) > _FIRM * self._sizes[column]

    def _clear(self, i: int, column: int, others: list[int]) -> None:
        safe = self._is_safe(i, column)
        for j in others:
            upper, lower = self._rows[i], self._rows[j]
            pivot, entry = upper.pop(column), lower.pop(column)
            if safe:
                mix = _Mix(i, j, 1.0, 0.0, -entry / pivot, 1.0)
            else:
                length = call("hypot", pivot + 1e-300, entry)
                cosine, sine = (pivot + 1e-300) / length, entry / length
                mix, pivot = _Mix(i, j, cosine, sine, -sine, cosine), length
            self._rows[i] = _combined(mix.a, upper, mix.b, lower) | {column: pivot}
            self._rows[j] = _combined(mix.c, upper, mix.d, lower)
            self._mixes.append(mix)
        row = self._rows.pop(i)
        self.pivots[column] = row.pop(column)
        self._triangle.append((i, column, row))

    def solve(self, right: Sparse) -> Sparse:
        right, found = dict(right), Sparse()
        for i, j, a, b, c, d in self._mixes:
            if right.get(i) or right.get(j):
                upper, lower = right.get(i, 0.0), right.get(j, 0.0)
                right[i], right[j] = a * upper + b * lower, c * upper + d * lower
        for i, column, row in reversed(self._triangle):
            if rest := right.get(i, 0.0) - dot(row, found):
                found[column] = rest / self.pivots[column]
        return found


def _combined(a: Scalar, first: Sparse, b: Scalar, second: Sparse) -> Sparse:
    if not b:
        return first
    mixed = {k: a * first.get(k, 0.0) + b * second.get(k, 0.0) for k in first | second}
    return {k: entry for k, entry in mixed.items() if entry}


def dot(first: Sparse, second: Sparse) -> Scalar:
    return sum((entry * second[k] for k, entry in first.items() if k in second), 0.0)
