"""The rates of the independent coordinates, and the choice of others when they no longer serve."""

from bisect import bisect_right
from copy import copy

import numpy as np

from mechsolve.numerics.coulomb import Modes
from mechsolve.numerics.partitioning import dynamics
from mechsolve.numerics.partitioning.kinematics import SINGULAR, Kinematics, Locked, Pose
from mechsolve.numerics.partitioning.pivoting import Partition, eliminate
from mechsolve.numerics.partitioning.system import Array, Multibody
from mechsolve.numerics.partitioning.unrolled import Mark, Unrolled

GROWTH = 2.5  # of the largest influence coefficient, at which to partition again
_LANDMARK_SPACING, _LANDMARK_STEPS = 0.05, 16
_WEAK = 0.05  # a least pivot, below which a driven loop may be about to lock


def tolerances(system: Multibody, duration: float, tolerance: float) -> tuple[float, Array, float]:
    """The relative error of a step; the absolute one of each coordinate; and a typical rate."""
    return max(tolerance / 100, 1e-14), tolerance / 100 / system.weights, 10 / duration


class Chart:
    """One partition along a stretch of the motion, with landmarks that fix the assembly there."""

    def __init__(self, kinematics: Kinematics, start: Pose) -> None:
        self.kinematics, self.system = kinematics, kinematics.system
        self._set_limits(abs(kinematics.influence(start)).max(initial=1), start.pivot)
        self.moved = 0.0  # since the last landmark
        self._begin(start)

    def _begin(self, start: Pose) -> None:
        self.landmarks: list[Pose | Mark] = [start]
        self.stepped: Pose | Mark = start  # at the last step
        self.evaluated: Pose | Mark = start  # at the last evaluation, from which the next starts
        self.mark: Mark | None = None
        self.steps = 0
        self.strained = False  # whether another partition is to be tried next
        self._found = start

    def as_pose(self, place: Pose | Mark) -> Pose:
        if isinstance(place, Pose):
            return place
        pose = self.kinematics.solve(place.time, np.array(place.values[:-2]), np.array(place.q))
        assert pose, "a mark is never near a singular pose"
        return pose

    def pose(self, time: float, state: Array) -> Pose:
        if time != self._found.time or not np.array_equal(state, self._found.state):
            index = max(bisect_right(self.landmarks, time, key=lambda place: place.time) - 1, 0)
            near = self.landmarks[index] = self.as_pose(self.landmarks[index])
            self._found = self.kinematics.follow(near, time, state)
        return self._found

    def continued(self, pose: Pose) -> "Chart":
        """For the stretch that begins at this pose."""
        if self.strained and (better := self._repartitioned(pose)):
            return better
        chart = copy(self)
        chart._begin(pose)
        return chart

    def _repartitioned(self, pose: Pose) -> "Chart | None":
        if pose.nodes or (partition := self._best_partition(pose)) == self.kinematics.partition:
            return None
        after = Kinematics(self.system, partition, pose.time, pose.q)
        moved = after.solve(pose.time, after.state_of(pose.q, pose.speeds), pose.q.copy())
        return Chart(after, moved) if moved else None

    def review(self, last: float, pace: float) -> bool:
        """Keeps the records of a step, and says whether another partition would be better.

        Raises Locked if the loops open, or will before the time `last`. `pace` is a slow rate.
        """
        mark, redundant = self.mark, self.kinematics.redundant
        assert mark
        self.stepped, self.steps, self.moved = (
            self.evaluated,
            self.steps + 1,
            self.moved + mark.move,
        )
        if self.moved > _LANDMARK_SPACING or self.steps % _LANDMARK_STEPS == 0:
            gap = redundant and abs(self.system.table(mark.time, np.array(mark.q))[:, -1]).max()
            if gap > 1e-7 * self.system.length:
                raise Locked(self.as_pose(self.landmarks[-1]))
            if mark.pivot < _WEAK and not self.kinematics.freedoms:
                self._look_ahead(last, pace)
            self.landmarks.append(self.stepped)
            self.moved = 0.0
        # Of redundant constraints, the ones that were kept may cease to be the right ones.
        weakened = redundant and SINGULAR < mark.pivot < self.least_pivot
        if mark.influence > self.most_influence or weakened:
            self._set_limits(mark.influence, mark.pivot)
            best = self._best_partition(self.as_pose(self.stepped))
            self.strained = best != self.kinematics.partition
        return self.strained

    def _look_ahead(self, last: float, pace: float) -> None:
        """Raises Locked. Toward a lock the power grows without bound, and the steps would crawl."""
        pose = self.stepped = self.as_pose(self.stepped)
        pace = abs(pose.speeds * self.system.turning).max() + _WEAK * pace
        self.kinematics.follow(pose, min(pose.time + pose.room / pace, last), pose.state)

    def _set_limits(self, influence: float, pivot: float) -> None:
        self.most_influence, self.least_pivot = GROWTH * influence, pivot / GROWTH

    def _best_partition(self, pose: Pose) -> Partition:
        jacobian = self.system.scaled_jacobian(pose.time, pose.q)
        return eliminate(jacobian).partition(self.kinematics.rank)


class Equations:
    """The rates of v, v' and the two works. Each evaluation starts from the one before."""

    def __init__(
        self, chart: Chart, modes: Modes, quick: Unrolled | None, precision: float
    ) -> None:
        self.chart, self.modes, self.quick, self.precision = chart, modes, quick, precision

    def rates(self, time: float, values: Array) -> list[float]:
        chart, numbers = self.chart, values.tolist()
        try:
            if self.quick and chart.mark and chart.mark.pivot > 4 * SINGULAR:
                found = self.quick.rates(chart.mark, time, numbers, self.precision)
                if found:
                    chart.evaluated = chart.mark = found[1]
                    return found[0]
            return self._with_care(time, numbers)
        except Exception:
            chart.strained = True
            raise

    def _with_care(self, time: float, values: list[float]) -> list[float]:
        chart, kinematics = self.chart, self.chart.kinematics
        near = chart.as_pose(chart.evaluated)
        pose = kinematics.follow(near, time, np.array(values[:-2]), self.precision)
        response = dynamics.respond(kinematics, pose, self.modes)
        motion = [*pose.speeds.tolist(), *response.accelerations.tolist()]
        influence = 0.0 if pose.nodes else abs(kinematics.influence(pose)).max(initial=1)
        chart.evaluated = pose
        chart.mark = Mark(time, values, pose.q.tolist(), motion, pose.pivot, influence, np.inf)
        rates = values[kinematics.freedoms : -2]
        return [*rates, *response.gains.tolist(), response.supplied, response.lost]
