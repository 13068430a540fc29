"""Gaussian elimination with full pivoting, which finds the rank and the dependent coordinates."""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dgetc2

from mechsolve.numerics.partitioning.system import Array

NEGLIGIBLE = 1e-7  # a pivot this small, beside the first, is zero


class Partition(NamedTuple):
    rows: tuple[int, ...]  # the constraints that are not redundant
    dependent: tuple[int, ...]
    independent: tuple[int, ...]


class Elimination(NamedTuple):
    rows: list[int]  # in the order of their pivots
    columns: list[int]
    pivots: Array

    @property
    def rank(self) -> int:
        return int((self.pivots > NEGLIGIBLE * self.pivots.max(initial=0)).sum())

    def partition(self, rank: int) -> Partition:
        parts = self.rows[:rank], self.columns[:rank], self.columns[rank:]
        return Partition(*(tuple(sorted(part)) for part in parts))


def eliminate(matrix: Array) -> Elimination:
    """LAPACK pivots fully only in square matrices, so this one is padded with zeros."""
    height, width = matrix.shape
    size = max(height, width)
    square = np.zeros((size, size), order="F")
    square[:height, :width] = matrix
    factors, row_swaps, column_swaps, _ = dgetc2(square, overwrite_a=True)
    pivots = abs(np.diag(factors)[: min(height, width)])
    return Elimination(_order(row_swaps, height), _order(column_swaps, width), pivots)


def _order(swaps: Array, count: int) -> list[int]:
    order = list(range(len(swaps)))
    for here, there in enumerate(map(int, swaps)):
        order[here], order[there] = order[there], order[here]
    return [index for index in order if index < count]
