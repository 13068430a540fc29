"""Integrates the independent coordinates, and chooses others when they no longer serve."""

import gc
import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from scipy.optimize import brentq

from mechsolve.numerics.coulomb import SLIGHT, Modes
from mechsolve.numerics.partitioning import dynamics
from mechsolve.numerics.partitioning.history import History, Stage, as_pose
from mechsolve.numerics.partitioning.kinematics import EXACT, SINGULAR, Kinematics, Locked, Pose
from mechsolve.numerics.partitioning.pivoting import Partition, eliminate
from mechsolve.numerics.partitioning.steppers import Adams, Control, Stepper, Stiff
from mechsolve.numerics.partitioning.system import Array, Multibody
from mechsolve.numerics.partitioning.unrolled import Mark, Unrolled

GROWTH = 2.5  # of the largest influence coefficient, at which to partition again
MAX_EVALUATIONS = 400_000
MAX_STAGES = 20_000
_PATIENCE = 20_000  # evaluations, after which too slow a progress is put down to stiffness
_LANDMARK_SPACING, _LANDMARK_STEPS = 0.05, 16
_WEAK = 0.05  # a least pivot, below which a driven loop may be about to lock
_BREAKDOWNS = (ArithmeticError, ValueError)


class TooLong(Exception):
    pass


class Breakdown(Exception):
    """The motion cannot go on from this pose."""

    def __init__(self, cause: Exception, pose: Pose) -> None:
        super().__init__(str(cause))
        self.cause, self.pose = cause, cause.pose if isinstance(cause, Locked) else pose


def modes_at(kinematics: Kinematics, pose: Pose) -> Modes:
    if not kinematics.system.sliders:
        return ()
    speeds = dynamics.sliding_speeds(kinematics, pose)
    return dynamics.friction(kinematics, pose).modes(speeds.tolist())


def tolerances(system: Multibody, duration: float, tolerance: float) -> tuple[float, Array, float]:
    """The relative error of a step; the absolute one of each coordinate; and a typical rate."""
    return max(tolerance / 100, 1e-14), tolerance / 100 / system.weights, 10 / duration


def integrate(kinematics: Kinematics, start: Pose, duration: float, tolerance: float) -> History:
    """Raises Breakdown, or TooLong."""
    integrator = _Integrator(kinematics, start, duration, tolerance)
    try:
        # A step that fails is tried again or reported, so SciPy need not warn of it.
        with (
            warnings.catch_warnings(action="ignore"),
            _without_collection(),
            _noting_ctrl_c(integrator.interrupted),
        ):
            return integrator.run()
    except _BREAKDOWNS as error:
        raise Breakdown(error, as_pose(integrator.kinematics, integrator.place)) from None


@contextmanager
def _without_collection() -> Iterator[None]:
    """All that a run allocates stays in use, so the garbage collector would search in vain."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@contextmanager
def _noting_ctrl_c(pressed: threading.Event) -> Iterator[None]:
    """Raised inside VODE, KeyboardInterrupt can turn into another error, so it waits."""
    raises = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not raises or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if pressed.is_set():
            raise KeyboardInterrupt from None


class _Equations:
    """The rates of v, v' and the two works. Each evaluation starts from the one before."""

    def __init__(self, stage: Stage, quick: Unrolled | None, precision: float) -> None:
        self.stage, self.quick, self.precision = stage, quick, precision
        self.place = stage.landmarks[0]
        self.mark: Mark | None = None
        self.failure: Exception | None = None
        self.count = 0

    def __call__(self, time: float, values: Array) -> list[float]:
        self.count += 1
        time, numbers, near = self.stage.inside(time), values.tolist(), self.mark
        # An exception must not pass through the solver's compiled code.
        try:
            if self.failure is None:
                if self.quick and near and near.pivot > 4 * SINGULAR:
                    found = self.quick.rates(near, time, numbers, self.precision)
                    if found:
                        self.place = self.mark = found[1]
                        return found[0]
                return self._with_care(time, numbers)
        except Exception as error:
            self.failure = error
        return [0.0] * len(numbers)

    def _with_care(self, time: float, values: list[float]) -> list[float]:
        kinematics = self.stage.kinematics
        near = as_pose(kinematics, self.place)
        pose = kinematics.follow(near, time, np.array(values[:-2]), self.precision)
        response = dynamics.respond(kinematics, pose, self.stage.modes)
        motion = [*pose.speeds.tolist(), *response.accelerations.tolist()]
        influence = 0.0 if pose.nodes else abs(kinematics.influence(pose)).max(initial=1)
        self.place = pose
        self.mark = Mark(time, values, pose.q.tolist(), motion, pose.pivot, influence, np.inf)
        rates = values[kinematics.freedoms : -2]
        return [*rates, *response.gains.tolist(), response.supplied, response.lost]


class _Integrator:
    def __init__(
        self, kinematics: Kinematics, start: Pose, duration: float, tolerance: float
    ) -> None:
        self.system, self.kinematics = kinematics.system, kinematics
        self.duration, self.tolerance = duration, tolerance
        self.history = History()
        self.interrupted = threading.Event()
        self.time = 0.0
        self.works: Array = np.zeros(2)
        self.place: Pose | Mark = start  # at the last step
        self.modes: Modes = ()
        self.first_step: float | None = None  # set after a step that went too far
        self.moved = 0.0  # since the last landmark
        self._unrolled: dict[Partition, Unrolled] = {}
        self._set_limits(abs(kinematics.influence(start)).max(initial=1), start.pivot)

    @property
    def pose(self) -> Pose:
        self.place = as_pose(self.kinematics, self.place)
        return self.place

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
        span = (self.time + margin * bool(self.time), stop - margin)
        state = self.pose.state
        if self.modes:
            state = dynamics.halted(self.kinematics, self.pose, self.modes)
        self.place = self.kinematics.follow(self.pose, span[0], state)
        self.modes = modes_at(self.kinematics, self.pose)
        return Stage(self.kinematics, self.modes, self.time, span, [self.place])

    def _advance(self, stage: Stage, stop: float) -> None:
        """Steps until the stage ends, and leaves the time, pose and works of that moment."""
        equations = _Equations(stage, self._quick(), max(EXACT, min(self.tolerance, 1e-7) / 100))
        stepper, strained = self._stepper(equations, stop), False
        while self.time < stop - 1e-13 * self.duration and not strained:
            step = stepper.step()
            if self.interrupted.is_set():
                raise KeyboardInterrupt
            if equations.failure or step is None or stepper.time == self.time:
                self._retreat(equations.failure, stepper.time - self.time)
                break
            stage.ends.append(stepper.time)
            stage.steps.append(step)
            switch = self._switch(stage, stepper.time) if self.modes else None
            self.time, self.place = stepper.time if switch is None else switch, equations.place
            if switch is not None or self._is_slow(self.history.evaluations + equations.count):
                break
            strained = self._review(stage, equations)
        self.history.evaluations += equations.count
        if stage.steps:
            self.history.stages.append(stage)
            self.place, self.works = stage.pose(self.time), stage.values(self.time)[-2:]
        if strained or self.first_step:
            self._repartition()

    def _quick(self) -> Unrolled | None:
        partition = self.kinematics.partition
        if partition not in self._unrolled and Unrolled.suits(self.kinematics):
            self._unrolled[partition] = Unrolled(self.kinematics)
        return self._unrolled.get(partition)

    def _stepper(self, equations: _Equations, stop: float) -> Stepper:
        relative, absolute, pace = tolerances(self.system, self.duration, self.tolerance)
        energy = self.system.masses @ (absolute / self.system.weights) * pace**2 or self.tolerance
        own = absolute[self.kinematics.independent]
        first, self.first_step = self.first_step and min(self.first_step, stop - self.time), None
        limits = Control(
            relative, np.r_[own, own * pace, energy, energy], self.duration / 100, first
        )
        kind = Adams if self.history.stiff_from is None else Stiff
        return kind(equations.__call__, self.time, np.r_[self.pose.state, self.works], stop, limits)

    def _retreat(self, failure: Exception | None, tried: float) -> None:
        """A trial step went too far. Only a failure that short steps cannot avoid is real."""
        if failure and not isinstance(failure, _BREAKDOWNS):
            raise failure
        if tried < 1e-10 * self.duration:
            raise failure or OverflowError("the error cannot be controlled")
        self.first_step = tried / 8

    def _is_slow(self, evaluations: int) -> bool:
        if evaluations > MAX_EVALUATIONS:
            raise TooLong
        if evaluations < _PATIENCE + 0.5 * MAX_EVALUATIONS * self.time / self.duration:
            return False
        changing = self.history.stiff_from is None
        self.history.stiff_from = self.time if changing else self.history.stiff_from
        return changing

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

    def _review(self, stage: Stage, equations: _Equations) -> bool:
        """Keeps the records of a step, and says whether another partition would be better."""
        mark, redundant = equations.mark, self.kinematics.redundant
        assert mark
        self.moved += mark.move
        if self.moved > _LANDMARK_SPACING or len(stage.steps) % _LANDMARK_STEPS == 0:
            gap = redundant and abs(self.system.table(mark.time, np.array(mark.q))[:, -1]).max()
            if gap > 1e-7 * self.system.length:
                raise Locked(as_pose(self.kinematics, stage.landmarks[-1]))
            if mark.pivot < _WEAK and not self.kinematics.freedoms:
                self._look_ahead(stage)
            stage.landmarks.append(self.place)
            self.moved = 0.0
        # Of redundant constraints, the ones that were kept may cease to be the right ones.
        weakened = redundant and SINGULAR < mark.pivot < self.least_pivot
        if mark.influence <= self.most_influence and not weakened:
            return False
        self._set_limits(mark.influence, mark.pivot)
        return self._best_partition() != self.kinematics.partition

    def _look_ahead(self, stage: Stage) -> None:
        """Raises Locked. Toward a lock the power grows without bound, and the steps would crawl."""
        pose = self.pose
        pace = abs(pose.speeds * self.system.turning).max() + _WEAK / self.duration
        self.kinematics.follow(pose, stage.inside(pose.time + pose.room / pace), pose.state)

    def _set_limits(self, influence: float, pivot: float) -> None:
        self.most_influence, self.least_pivot = GROWTH * influence, pivot / GROWTH

    def _best_partition(self) -> Partition:
        jacobian = self.system.scaled_jacobian(self.pose.time, self.pose.q)
        return eliminate(jacobian).partition(self.kinematics.rank)

    def _repartition(self) -> None:
        pose, before = self.pose, self.kinematics.partition
        if pose.nodes or (partition := self._best_partition()) == before:
            return
        after = Kinematics(self.system, partition, pose.time, pose.q)
        if moved := after.solve(pose.time, after.state_of(pose.q, pose.speeds), pose.q.copy()):
            self.kinematics, self.place = after, moved
            self._set_limits(abs(after.influence(moved)).max(initial=1), moved.pivot)
            if partition.independent != before.independent:
                self.history.repartitions.append(self.time)
