"""Linear equations of mixed units, which may repeat each other or leave some unknowns open."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
_RANK = 1e-10


class Solved(NamedTuple):
    values: Array
    is_open: NDArray[np.bool_]  # for each unknown
    is_consistent: bool


def balanced_solution(matrix: Array, load: Array) -> Solved:
    """The rows and columns are scaled first, so that a small mass is not taken for none."""
    if not matrix.size:
        count = matrix.shape[1]
        return Solved(np.zeros(count), np.ones(count, bool), not load.any())
    matrix = np.where(abs(matrix) < 1e-15 * abs(matrix).max(), 0, matrix)
    rows, columns = np.ones(len(matrix)), np.ones(matrix.shape[1])
    for _ in range(8):
        scaled = abs(matrix * rows[:, None] * columns)
        rows /= np.sqrt(np.where(scaled.any(1), scaled.max(1), 1))
        columns /= np.sqrt(np.where(scaled.any(0), scaled.max(0), 1))
    scaled, right = matrix * rows[:, None] * columns, load * rows
    found, _, rank, _ = np.linalg.lstsq(scaled, right, rcond=_RANK)
    unfixed = np.linalg.svd(scaled)[2][rank:]
    error = abs(scaled @ found - right).max()
    return Solved(
        found * columns,
        abs(unfixed).max(0, initial=0) > 1e-7,
        bool(error <= 1e-7 * abs(right).max() + 1e-12),
    )
