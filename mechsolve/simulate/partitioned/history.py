"""What is read from a motion by the partitioned engine: partitions, gaps and singular poses."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mechsolve.numerics.roots import lowest

if TYPE_CHECKING:
    from mechsolve.numerics.partitioning.system import Array
    from mechsolve.simulate.partitioned.formulation import PartitionedTrajectory

_DIP = 0.1  # a least pivot below this may hide a singular pose between two samples


class Repartition(NamedTuple):
    time: float
    gone: list[int]  # the coordinates that cease to be independent
    come: list[int]


def repartitions(run: PartitionedTrajectory) -> list[Repartition]:
    found = []
    for before, after in pairwise(run.segments):
        old, new = (set(s.mode.chart.kinematics.partition.independent) for s in (before, after))
        if old != new and before.mode.stage == after.mode.stage:
            found.append(Repartition(after.start, sorted(old - new), sorted(new - old)))
    return found


@lru_cache(maxsize=2)
def violations(run: PartitionedTrajectory) -> Array:
    """Over `times`: the largest error in a constraint, and in its rate."""
    return np.array([snapshot.violation for snapshot in run.instants]).T


def constraint_error(run: PartitionedTrajectory) -> float:
    return float(violations(run)[0].max())


@lru_cache(maxsize=2)
def singular_times(run: PartitionedTrajectory) -> list[float]:
    """When the Jacobian lost rank: at a change point, where two assemblies meet."""

    def weakness(time: float) -> float:
        segment = run.segment_at(time)
        chart = segment.mode.chart
        pose = chart.pose(segment.within(time), segment.values(time)[:-2])
        sizes = np.linalg.svd(chart.system.scaled_jacobian(time, pose.q), compute_uv=False)
        return float(sizes[chart.kinematics.rank - 1] ** 2)

    pivots = np.pad([s.pose.pivot for s in run.instants], 1, constant_values=np.inf)
    steep = np.maximum(pivots[:-2], pivots[2:]) > 1.5 * pivots[1:-1]
    dips = steep & (pivots[1:-1] <= pivots[:-2]) & (pivots[1:-1] < pivots[2:])
    found = []
    for index in np.flatnonzero(dips & (pivots[1:-1] < _DIP)).tolist():
        bounds = run.times[max(index - 1, 0)], run.times[min(index + 1, len(run.times) - 1)]
        time, least = lowest(weakness, *bounds)
        if least < 1e-12:
            found.append(time)
    return found
