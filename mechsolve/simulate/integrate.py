"""The event loop: it steps through one mode after another, on every route."""

import gc
import math
import signal
import threading
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from mechsolve.model.faults import Fault
from mechsolve.model.questions import Simulation
from mechsolve.numerics.roots import dips, first_below_zero, lowest
from mechsolve.numerics.steppers import Array, Rates
from mechsolve.simulate.endings import Ending, TooLong, Uncontrolled, raise_if_ours
from mechsolve.simulate.formulation import (
    Attempt,
    Formulation,
    Guard,
    Start,
)
from mechsolve.simulate.scales import finer_scales
from mechsolve.simulate.stages import Stage
from mechsolve.simulate.trajectory import Segment, Trajectory

MAX_EVALUATIONS = 400_000
_PER_SEGMENT = 20  # evaluations, that a new segment is taken to cost
MAX_STAGES = 40
MAX_BOUNCES = 1000
INSIDE = 1e-13  # of the duration: how far within a segment an input is read at its ends
_PATIENCE = 20_000  # evaluations, after which too slow a progress is put down to stiffness
_LONGEST_PHASE = 0.5  # radians of a wave between two looks at a guard
_BREAKDOWNS = (ArithmeticError, ValueError)
_DynamicsT = TypeVar("_DynamicsT", bound=Formulation)


def follow(
    dynamics: _DynamicsT, settings: Simulation, second: bool = False
) -> Trajectory[Any, _DynamicsT]:
    """The motion as far as it goes. Raises a Fault only if it cannot begin."""
    run = _followed(dynamics.first_stage(second), settings, MAX_EVALUATIONS)
    for scale in finer_scales(run):
        with suppress(Fault):
            first = dynamics.scaled(scale).first_stage(second)
            finer = _followed(first, settings, 10 * run.evaluations + _PATIENCE)
            if (finer.ending and finer.ending.cause) == (run.ending and run.ending.cause):
                return finer
    return run


def _followed(first: Stage, settings: Simulation, most: int) -> Trajectory:
    loop = _Loop(first, settings, min(most, MAX_EVALUATIONS))
    # A step that fails is tried again or reported, so SciPy need not warn of it.
    with (
        warnings.catch_warnings(action="ignore"),
        _without_collection(),
        _noting_ctrl_c(loop.interrupted),
    ):
        ending = loop.run()
    duration = settings.duration
    if ending:
        duration = min(ending.time, loop.time)
        if not loop.segments or duration <= 0:
            raise ending.fault
    return Trajectory(
        first.dynamics,
        settings,
        loop.segments,
        duration,
        ending,
        loop.evaluations,
        loop.stiff_from,
        loop.stages,
    )


def integrate(dynamics: _DynamicsT, settings: Simulation) -> Trajectory[Any, _DynamicsT]:
    """The whole motion, or up to an impact or the like; or else a Fault that says why it ends."""
    trajectory = follow(dynamics, settings)
    if trajectory.ending and not trajectory.ending.contact:
        raise trajectory.ending.fault
    return trajectory


def second_run(trajectory: Trajectory) -> Trajectory:
    """The same motion by the formulation's second opinion."""
    dynamics, settings = trajectory.dynamics.second_opinion(trajectory.settings)
    return follow(dynamics, settings, second=True)


def opening(dynamics: Formulation, second: bool = False) -> list[Stage] | Ending:
    """The stages at t = 0, of which the last is the one that holds; or why none does."""
    stages = [dynamics.first_stage(second)]
    while due := stages[-1].at_once():
        stages.append(due)
    last = stages[-1].dynamics
    after = stages[-1].following(0.0, last.settle(0.0, last.start()), Simulation(1.0, 1e-10))
    if isinstance(after, Ending):
        return after
    return [*stages, after] if after else stages


class _Crossing(NamedTuple):
    time: float
    guard: Guard
    margin: int


class _Watch:
    """Looks at one guard along a segment, often enough to see a margin that dips and recovers."""

    def __init__(self, guard: Guard, segment: Segment, state: Array) -> None:
        self.guard, self.segment = guard, segment
        self.times = [segment.start]
        self.margins = [guard.margins(segment.inside[0], state)]
        self.phases = np.array(guard.phases(segment.inside[0], state)) if guard.phases else None

    def _at(self, time: float) -> Sequence[float] | Array:
        return self.guard.margins(self.segment.within(time), self.segment.values(time)[:-2])

    def _looks(self, end: float, is_last: bool) -> list[float]:
        start, count = self.times[-1], 1
        if self.guard.phases:
            before = self.phases
            self.phases = np.array(self.guard.phases(end, self.segment.values(end)[:-2]))
            count = math.ceil(min(abs(self.phases - before).max() / _LONGEST_PHASE, 1e5)) or 1
        width = (end - start) / count
        looks = {start + k * width for k in range(1, count)} | {end}
        # A dip shows only between two higher samples, so each end of the segment needs one more.
        if start == self.segment.start:
            looks.add(start + width / 1000)
        if is_last:
            looks.add(end - width / 1000)
        return sorted(time for time in looks if time > start)

    def crossing(self, end: float, is_last: bool) -> _Crossing | None:
        """The first since the last look, up to `end`."""
        if end <= self.times[-1]:
            return None
        for time in self._looks(end, is_last):
            self.times = [*self.times[-2:], time]
            self.margins = [*self.margins[-2:], self._at(time)]
            if found := self._crossed():
                return min(found, key=lambda crossing: crossing.time)
        return None

    def _crossed(self) -> list[_Crossing]:
        found = []
        for index, own in enumerate(zip(*self.margins, strict=True)):

            def margin(time: float, index: int = index) -> float:
                return self._at(time)[index]

            if own[-1] < 0:
                start, end = self.times[-2:]
            elif own[0] > own[1] <= own[-1] and dips(np.array(self.times), np.array(own)).any():
                start = self.times[0]
                end, least = lowest(margin, start, self.times[-1])
                if least >= 0:
                    continue
            else:
                continue
            found.append(_Crossing(first_below_zero(margin, start, end), self.guard, index))
        return found

    def rewind(self, time: float) -> None:
        """Forgets the looks from this time on, as the segment will end there."""
        kept = max(bisect_left(self.times, time), 1)
        del self.times[kept:], self.margins[kept:]


class _Loop:
    def __init__(self, stage: Stage, settings: Simulation, most: int) -> None:
        self.stages, dynamics = [stage], stage.dynamics
        self.dynamics, self.settings, self.duration = dynamics, settings, settings.duration
        self.breaks = dynamics.breaks(self.duration)
        self.segments: list[Segment] = []
        self.interrupted = threading.Event()
        self.time, self.start = 0.0, dynamics.start()
        self.works: Array = np.zeros(2)
        self.evaluations, self.most, self.budget = 0, most, most
        self.stiff_from: float | None = None
        self.first_step: float | None = None
        self.retake = math.inf  # where a step that passed a corner or a pulse should have ended
        self.at_switch = False
        self.failure: tuple[Exception, float] | None = None  # of an evaluation, and its time

    def run(self) -> Ending | None:
        """An event is sought in the motion that there would be without it, which is then cut."""
        while True:
            while due := self.stages[-1].at_once():
                self._enter(due)
            first, evaluations = len(self.stages) - 1, self.evaluations
            ending = self._steps()
            if not (self.stages[-1].awaits_event and self.segments):
                return ending
            stages, duration = list(self.stages), self.time if ending else self.duration
            run: Trajectory = Trajectory(
                stages[0].dynamics, self.settings, self.segments, duration, ending, 0, None, stages
            )
            for index, stage in enumerate(stages[first:], first):
                if stage in run.parts and (after := stage.interrupted(run.parts[stage])):
                    self._rewind(index, after.time)
                    self._enter(after)
                    self.budget += self.evaluations - evaluations
                    break
            else:
                return ending

    def _rewind(self, stage: int, time: float) -> None:
        del self.stages[stage + 1 :]
        self.segments = [
            own for own in self.segments if own.mode.stage <= stage and own.start < time
        ]
        self.time, self.retake, self.first_step = time, math.inf, None
        if self.segments:
            self.segments[-1].cut(time)
        self.works = self.segments[-1].values(time)[-2:] if self.segments else np.zeros(2)
        if self.stiff_from is not None and self.stiff_from >= time:
            self.stiff_from = None

    def _steps(self) -> Ending | None:
        try:
            for _ in range(self.most // _PER_SEGMENT + len(self.breaks)):
                if self.time >= self.duration * (1 - 10 * INSIDE):
                    return None
                if ending := self._segment():
                    return ending
            raise TooLong(self.evaluations)
        except _BREAKDOWNS as error:
            raise_if_ours(error)
            ending = self.dynamics.ending(error, self.time, self.start)
            # The last instants before a breakdown have no digits left.
            self.time *= 1 - 1e-6
            return ending

    def _segment(self) -> Ending | None:
        margin = INSIDE * self.duration
        ahead = bisect_right(self.breaks, self.time + 10 * margin)
        on_break = ahead > 0 and self.breaks[ahead - 1] >= self.time - 10 * margin
        stop = min([*self.breaks[ahead : ahead + 1], self.duration])
        inside = self.time + margin if self.time or on_break else 0.0, stop - margin
        if self.time + 10 * margin < self.retake < stop:
            stop = self.retake
        self.start = self.dynamics.settle(inside[0], self.start)
        while after := self.stages[-1].following(inside[0], self.start, self.settings):
            if isinstance(after, Ending):
                return after
            self._enter(after)
            self.start = self.dynamics.settle(inside[0], self.start)
            if not after.record:  # after a landing, another contact may let go
                break
        segment = Segment(self.time, self.time, self.start.mode, inside, self.at_switch or on_break)
        try:
            crossing = self._advance(segment, stop)
        finally:
            self._keep(segment)
        if crossing is None:
            return None
        self.at_switch |= crossing.guard.typed
        if crossing.guard.then:
            outcome = crossing.guard.then(crossing.margin, self.time, self.start.state)
            if isinstance(outcome, Ending):
                return outcome
            self.start = outcome
        return None

    def _enter(self, stage: Stage) -> None:
        jumps = sum(bool(own.record) for own in self.stages)
        if len(self.stages) - jumps >= MAX_STAGES or jumps >= MAX_BOUNCES:
            raise TooLong(self.evaluations)
        if stage.transition and stage.record:
            gain, self.breaks = stage.transition.energy, stage.dynamics.breaks(self.duration)
            self.works = self.works + np.array([max(gain, 0), min(gain, 0)])
        self.dynamics, (mode, state) = stage.dynamics, stage.dynamics.start()
        self.start, self.at_switch = Start(replace(mode, stage=len(self.stages)), state), True
        self.stages.append(stage)

    def _keep(self, segment: Segment) -> None:
        if segment.steps:
            self.segments.append(segment)
            values = segment.values(segment.end)
            self.time, self.at_switch = segment.end, False
            self.start, self.works = Start(segment.mode, values[:-2]), values[-2:]

    def _advance(self, segment: Segment, stop: float) -> _Crossing | None:
        """Steps until the stop, a guard, or a need for another stepper."""
        dynamics, (mode, state) = self.dynamics, self.start
        guards = dynamics.guards(segment.inside[0], self.start, self.duration)
        guards += self.stages[-1].guards(self.start, self.settings)
        watches = [_Watch(guard, segment, state) for guard in guards]
        first = self.first_step and min(self.first_step, stop - self.time)
        attempt = Attempt(self.settings, self.stiff_from is not None, first)
        self.first_step = self.failure = None
        values, last = np.append(state, self.works), stop - INSIDE * self.duration
        stepper = dynamics.stepper(self._rates(segment), mode, (self.time, stop), values, attempt)
        while segment.end < last:
            step = stepper.step()
            if self.interrupted.is_set():
                raise KeyboardInterrupt
            if self.failure or step is None or stepper.time == segment.end:
                self._retreat(segment.end, stepper.time)
                break
            segment.end = stepper.time
            segment.ends.append(stepper.time)
            segment.steps.append(step)
            if watches and (crossing := self._first_crossing(watches, segment.end, last)):
                return self._cut(segment, crossing)
            if self._turns_stiff(segment.end):
                break
            if dynamics.is_outworn(mode, segment.inside[1], self.duration):
                break
        return None

    def _rates(self, segment: Segment) -> Rates:
        rates, (first, last) = self.dynamics.rates(segment.mode, self.settings), segment.inside

        def guarded(time: float, values: Array) -> Sequence[float] | Array:
            self.evaluations += 1
            # An exception must not pass through a solver's compiled code.
            if self.failure is None:
                try:
                    return rates(first if time < first else min(float(time), last), values)
                except Exception as error:
                    self.failure = error, float(time)
            return [0.0] * len(values)

        return guarded

    @staticmethod
    def _first_crossing(watches: list[_Watch], end: float, last: float) -> _Crossing | None:
        found = [c for watch in watches if (c := watch.crossing(end, end >= last))]
        if not found:
            return None
        first = min(found, key=lambda crossing: crossing.time)
        # Another margin may be negative just there, as at the peak of a short pulse.
        for watch in watches:
            watch.rewind(first.time)
        found = [c for watch in watches if (c := watch.crossing(first.time, True))]
        return min([first, *found], key=lambda crossing: crossing.time)

    def _cut(self, segment: Segment, crossing: _Crossing) -> _Crossing | None:
        """Ends the segment at the crossing, or before the step that must be taken again."""
        index = bisect_left(segment.ends, crossing.time)
        start, end = segment.ends[index - 1] if index else segment.start, segment.ends[index]
        clearance = min(crossing.time - start, end - crossing.time)
        if crossing.guard.smooth or clearance < 1e-6 * (end - start) + 1e-11 * self.duration:
            segment.cut(crossing.time)
            return crossing
        segment.cut(start)
        self.retake = crossing.time + 1e-8 * (crossing.time - start)
        return None

    def _retreat(self, time: float, reached: float) -> None:
        """A trial step went too far. Only a failure that short steps cannot avoid is real."""
        error, when = self.failure or (Uncontrolled(), time)
        raise_if_ours(error)
        tried = max(when, reached) - time
        if not isinstance(error, _BREAKDOWNS) or tried < 1e-10 * self.duration:
            raise error
        self.first_step = tried / 8

    def _turns_stiff(self, time: float) -> bool:
        if self.evaluations > self.budget:
            raise TooLong(self.most)
        allowed = _PATIENCE + 0.5 * self.most * time / self.duration
        if self.stiff_from is not None or self.evaluations < allowed:
            return False
        self.stiff_from, self.budget = time, self.evaluations + self.most
        return True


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
