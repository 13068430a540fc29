"""Integrates the independent coordinates, and chooses others when they no longer serve."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.integrate import LSODA
from scipy.optimize import brentq

from mechsolve.numerics.coulomb import SLIGHT, Modes
from mechsolve.numerics.partitioning import dynamics
from mechsolve.numerics.partitioning.dynamics import Response, respond
from mechsolve.numerics.partitioning.kinematics import EXACT, Kinematics, Locked, Pose
from mechsolve.numerics.partitioning.pivoting import Partition, eliminate
from mechsolve.numerics.partitioning.system import Array, Multibody

GROWTH = 2.5  # of the largest influence coefficient, at which to partition again
MAX_EVALUATIONS = 400_000
MAX_STAGES = 20_000
_LANDMARK_SPACING, _LANDMARK_STEPS = 0.05, 16
_BREAKDOWNS = (ArithmeticError, ValueError)


class TooLong(Exception):
    pass


class Breakdown(Exception):
    """The motion cannot go on from this pose."""

    def __init__(self, cause: Exception, pose: Pose) -> None:
        super().__init__(str(cause))
        self.cause, self.pose = cause, cause.pose if isinstance(cause, Locked) else pose


@dataclass
class Stage:
    """A stretch of the motion with one partition and one state of friction."""

    kinematics: Kinematics
    modes: Modes
    span: tuple[float, float]  # an input that jumps at either end is read from the inside
    landmarks: list[Pose]  # from which any pose is found again
    ends: list[float] = field(default_factory=list)
    steps: list[Any] = field(default_factory=list)  # SciPy's dense outputs

    def inside(self, time: float) -> float:
        return min(max(float(time), self.span[0]), self.span[1])

    def values(self, time: float) -> Array:
        """v, v', the work of inputs and drives, and that of dampers and friction."""
        return self.steps[min(bisect_right(self.ends, time), len(self.steps) - 1)](time)

    def pose(self, time: float) -> Pose:
        index = bisect_right(self.landmarks, time, key=lambda pose: pose.time)
        near = self.landmarks[max(index - 1, 0)]
        return self.kinematics.follow(near, self.inside(time), self.values(time)[:-2])


@dataclass
class History:
    starts: list[float] = field(default_factory=list)
    stages: list[Stage] = field(default_factory=list)
    repartitions: list[float] = field(default_factory=list)
    evaluations: int = 0
    stiff: bool = False  # backward differences took over from Adams's formulae somewhere

    def stage(self, time: float) -> Stage:
        return self.stages[max(bisect_right(self.starts, time) - 1, 0)]

    def at(self, time: float) -> Response:
        stage = self.stage(time)
        return respond(stage.kinematics, stage.pose(time), stage.modes)


def partitioned(system: Multibody, time: float, q: Array, rank: int) -> Partition:
    return eliminate(system.scaled_jacobian(time, q)).partition(rank)


def modes_at(kinematics: Kinematics, pose: Pose) -> Modes:
    if not kinematics.system.sliders:
        return ()
    speeds = dynamics.sliding_speeds(kinematics, pose)
    return dynamics.friction(kinematics, pose).modes(speeds.tolist())


def integrate(kinematics: Kinematics, start: Pose, duration: float, tolerance: float) -> History:
    """Raises Breakdown, or TooLong."""
    integrator = _Integrator(kinematics, start, duration, tolerance)
    try:
        return integrator.run()
    except _BREAKDOWNS as error:
        raise Breakdown(error, integrator.pose) from None


class _Integrator:
    def __init__(
        self, kinematics: Kinematics, start: Pose, duration: float, tolerance: float
    ) -> None:
        self.system, self.kinematics = kinematics.system, kinematics
        self.duration, self.tolerance = duration, tolerance
        self.precision = max(EXACT, min(tolerance, 1e-7) / 10)
        self.history = History()
        self.time = 0.0
        self.works: Array = np.zeros(2)
        self.pose = self.latest = start  # at the last step, and at the last evaluation
        self.modes: Modes = ()
        self.failure: Exception | None = None
        self.first_step: float | None = None
        self._set_limits(start)

    def run(self) -> History:
        stops = [*(t for t in self.system.jumps if 0 < t < self.duration), self.duration]
        for _ in range(MAX_STAGES):
            stop = next((s for s in stops if s > self.time + 1e-12 * self.duration), None)
            if stop is None:
                return self.history
            self._advance(self._begin(stop), stop)
        raise TooLong

    def _begin(self, stop: float) -> Stage:
        margin = 1e-13 * self.duration
        span = (self.time + margin * bool(self.time), stop - margin * (stop < self.duration))
        state = self.pose.state
        if self.modes:
            state = dynamics.halted(self.kinematics, self.pose, self.modes)
        self.pose = self.latest = self.kinematics.follow(self.pose, span[0], state)
        self.modes = modes_at(self.kinematics, self.pose)
        return Stage(self.kinematics, self.modes, span, [self.pose])

    def _advance(self, stage: Stage, stop: float) -> None:
        """Steps until the stage ends, and leaves the time, pose and works of that moment."""
        solver, begun = self._solver(stage, stop), self.time
        while solver.status == "running":
            solver.step()
            if self.failure or solver.status == "failed" or solver.t == self.time:
                self._retreat(stage, solver.t - self.time)
                break
            stage.ends.append(solver.t)
            stage.steps.append(solver.dense_output())
            switch = self._switch(stage, solver.t) if self.modes else None
            self.time, self.pose = solver.t if switch is None else switch, self.latest
            if switch is not None or self._review(stage):
                break
        self.history.stiff |= bool(solver.njev)
        if stage.steps:
            self.history.starts.append(begun)
            self.history.stages.append(stage)
            self.pose, self.works = stage.pose(self.time), stage.values(self.time)[-2:]
        self._repartition()

    def _solver(self, stage: Stage, stop: float) -> Any:
        kinematics, k, history = stage.kinematics, stage.kinematics.freedoms, self.history

        def rates(time: float, values: Array) -> Array:
            history.evaluations += 1
            found = np.zeros(2 * k + 2)
            if self.failure:
                return found
            # An exception must not pass through the solver's compiled code.
            try:
                state = values[:-2].copy()
                pose = kinematics.follow(self.latest, stage.inside(time), state, self.precision)
                _, gains, _, _, found[-2], found[-1] = respond(kinematics, pose, stage.modes)
                found[:k], found[k:-2], self.latest = state[k:], gains, pose
            except _BREAKDOWNS as error:
                self.failure = error
            return found

        sizes = 1 / self.system.weights[kinematics.independent]
        pace = 10 / self.duration
        energy = (self.system.masses / self.system.weights**2).sum() * pace**2 or 1.0
        first_step, self.first_step = self.first_step, None
        return LSODA(
            rates,
            self.time,
            np.append(self.pose.state, self.works),
            stop,
            first_step=first_step and min(first_step, stop - self.time),
            max_step=self.duration / 100,
            rtol=max(self.tolerance / 10, 3e-14),
            atol=self.tolerance / 100 * np.concatenate([sizes, sizes * pace, [energy] * 2]),
        )

    def _retreat(self, stage: Stage, tried: float) -> None:
        """A trial step went too far. Only a failure that short steps cannot avoid is real."""
        failure, self.failure = self.failure or OverflowError("unbounded"), None
        if tried < 1e-10 * self.duration:
            raise failure
        self.first_step = tried / 8

    def _switch(self, stage: Stage, end: float) -> float | None:
        """When in the last step a sliding body stopped, or a stuck one broke away."""
        kinematics, modes = stage.kinematics, np.array(stage.modes)

        def least_margin(time: float) -> float:
            pose = kinematics.follow(self.pose, stage.inside(time), stage.steps[-1](time)[:-2])
            # The offsets start each margin above zero.
            margins = modes * dynamics.sliding_speeds(kinematics, pose) + 2 * SLIGHT
            if not modes.all():
                law = dynamics.friction(kinematics, pose)
                grip = law.margins(law.solve(stage.modes)) + 100 * SLIGHT
                margins = np.where(modes, margins, grip)
            return float(margins.min())

        if least_margin(end) >= 0:
            return None
        if least_margin(self.time) <= 0:
            return end
        return float(brentq(least_margin, self.time, end, xtol=1e-15 * self.duration))

    def _review(self, stage: Stage) -> bool:
        """Keeps the records of a step, and says whether another partition would be better."""
        pose, system, kinematics = self.pose, self.system, stage.kinematics
        if self.history.evaluations > MAX_EVALUATIONS:
            raise TooLong
        move = abs((pose.q - stage.landmarks[-1].q) * system.turning).max()
        if move > _LANDMARK_SPACING or len(stage.steps) % _LANDMARK_STEPS == 0:
            stage.landmarks.append(pose)
        if kinematics.redundant and system.violation(pose.time, pose.q, pose.speeds)[0] > (
            1e-7 * system.length
        ):
            raise Locked(stage.landmarks[0])
        if not self._strained(pose):
            return False
        if partitioned(system, pose.time, pose.q, kinematics.rank) != kinematics.partition:
            return True
        self._set_limits(pose)
        return False

    def _strained(self, pose: Pose) -> bool:
        grown = abs(self.kinematics.influence(pose)).max(initial=0) > self.most_influence
        # Of redundant constraints, the ones that were kept may cease to be the right ones.
        weakened = self.kinematics.redundant and pose.pivot < self.least_pivot
        return (grown or weakened) and not pose.nodes

    def _set_limits(self, pose: Pose) -> None:
        self.most_influence = GROWTH * abs(self.kinematics.influence(pose)).max(initial=1)
        self.least_pivot = pose.pivot / GROWTH

    def _repartition(self) -> None:
        pose, before = self.pose, self.kinematics
        if pose.nodes or not (self.first_step or self._strained(pose)):
            return
        partition = partitioned(self.system, pose.time, pose.q, before.rank)
        if partition == before.partition:
            return
        after = Kinematics(self.system, partition, pose.time, pose.q)
        if moved := after.solve(pose.time, after.state_of(pose.q, pose.speeds), pose.q.copy()):
            self.kinematics, self.pose = after, moved
            self._set_limits(moved)
            if partition.independent != before.partition.independent:
                self.history.repartitions.append(self.time)
