"""Second opinions on the constraints' Jacobian and on its pivots, which a solution prints."""

import math

import numpy as np

from mechsolve.numerics.partitioning.system import Array
from mechsolve.simulate.partitioned.snapshot import Snapshot

NUDGE = 1e-6  # in radians, or of the typical length
AGREEMENT = 1e-5  # a difference across a join in a wire's curvature errs in proportion to the nudge


def by_differences(snapshot: Snapshot, unit: float) -> Array:
    """Φ_q from the values of Φ alone, with angles in radians and lengths in this `unit`."""
    system, model = snapshot.kinematics.system, snapshot.model
    on_angles = np.array([row.is_angle for row in model.rows])

    def gaps(q: Array) -> Array:
        found = system.table(snapshot.time, q)[:, -1]
        return np.where(on_angles, found / system.length, found / unit)

    columns = []
    for way, coordinate in zip(np.eye(system.size), model.frames.coordinates, strict=True):
        step = NUDGE if coordinate.is_angle else NUDGE * system.length
        change = gaps(snapshot.pose.q + step * way) - gaps(snapshot.pose.q - step * way)
        columns.append(change / (2 * step if coordinate.is_angle else 2 * step / unit))
    return np.transpose(columns)


def pivot_ratio(matrix: Array, cells: list[tuple[int, int]]) -> float:
    """The least pivot over the greatest; NaN unless each was the largest entry that was left."""
    left, pivots = matrix.copy(), []
    for row, column in cells:
        pivots.append(abs(left[row, column]))
        if pivots[-1] < abs(left).max() * (1 - 1e-6):
            return math.nan
        left -= np.outer(left[:, column], left[row] / left[row, column])
    return min(pivots) / max(pivots)
