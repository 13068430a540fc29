"""A simulated motion, which can be read at any time up to its end.

Each instant is its own stage's. What is written in one mechanism's terms, such as a point's
velocity or a joint's force, must be read `by_stage`.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import accumulate, compress, groupby, pairwise
from typing import Any, Generic, TypeVar

import numpy as np

from mechsolve.algebra.sums import Sum
from mechsolve.model.questions import Simulation
from mechsolve.numerics.steppers import Array, Step
from mechsolve.simulate.endings import Ending, at_event, released
from mechsolve.simulate.formulation import USUAL_SIZE, DynamicsT, InstantT, Mode
from mechsolve.simulate.stages import Stage

T = TypeVar("T")
BESIDE = 1e-9  # of the duration: how far from a jump its two sides are read
_NEAR = 3  # samples on either side of a switch, within which more are taken


@dataclass
class Segment:
    """A span of time in one mode, in which nothing jumps."""

    start: float
    end: float
    mode: Mode
    inside: tuple[float, float]  # an input that jumps at either end is read between these times
    at_switch: bool  # whether it begins at a jump, corner or pulse of the file's expressions
    ends: list[float] = field(default_factory=list)  # of the steps
    steps: list[Step] = field(default_factory=list)

    def step_at(self, time: float) -> Step:
        return self.steps[min(bisect_left(self.ends, time), len(self.steps) - 1)]

    def values(self, time: float) -> Array:
        """The state, and then the two works."""
        return self.step_at(time)(time)

    def within(self, time: float) -> float:
        first, last = self.inside
        return first if time < first else last if time > last else float(time)

    def cut(self, time: float) -> None:
        kept = bisect_left(self.ends, time) + 1 if time > self.start else 0
        del self.ends[kept:], self.steps[kept:]
        self.end = time


@dataclass(frozen=True, eq=False)
class Trajectory(Generic[InstantT, DynamicsT]):
    dynamics: DynamicsT  # of its first stage
    settings: Simulation
    segments: list[Segment]
    duration: float  # less than was asked for, if there is an ending
    ending: Ending | None
    evaluations: int
    stiff_from: float | None  # when the integrator changed to one for stiff equations
    stages: list[Stage]  # the first lasts no time, if a contact lets go at once

    @property
    def since(self) -> float:
        """0, unless it is a part of a motion."""
        return self.segments[0].start

    @property
    def tolerance(self) -> float:
        return self.settings.tolerance

    @cached_property
    def steps(self) -> int:
        return sum(len(segment.steps) for segment in self.segments)

    @cached_property
    def excursion(self) -> float:
        """The most that a coordinate or a rate changes in one segment, up to the usual size."""
        found = 0.0
        for segment in self.segments:
            first = segment.values(segment.start)
            for end, step in zip(segment.ends, segment.steps, strict=True):
                found = abs(step(min(end, segment.end)) - first)[:-2].max(initial=found)
                if found >= USUAL_SIZE or len(first) == 2:
                    return min(float(found), USUAL_SIZE)
        return float(found)

    # Its stages.

    def stage_at(self, time: float) -> Stage:
        return self.stages[self.segment_at(time).mode.stage]

    def stage_of(self, instant: Any) -> Stage:
        return self.stages[instant.mode.stage if self.stages[1:] else 0]

    def by_stage(self, reader: Callable[[Stage], Callable[[Any], T]]) -> Callable[[InstantT], T]:
        """Reads any instant, with the reader of its stage."""
        if not self.stages[1:]:
            return reader(self.stages[0])
        own = cache(reader)
        return lambda instant: own(self.stage_of(instant))(instant)

    @cached_property
    def parts(self) -> dict[Stage, "Trajectory"]:
        """Each stage that lasts, as a motion of its own with that stage's `dynamics`."""
        if not self.stages[1:]:
            return {self.stages[0]: self}
        found = {}
        for index, group in groupby(self.segments, lambda segment: segment.mode.stage):
            own, stage = list(group), self.stages[index]
            is_last = own[-1] is self.segments[-1]
            found[stage] = replace(
                self,
                dynamics=stage.dynamics,
                segments=own,
                duration=self.duration if is_last else own[-1].end,
                ending=self.ending if is_last else None,
            )
        return found

    def up_to(self, count: int) -> "Trajectory":
        """Its first stages alone; the next one's start counts as the ending. One must last."""
        if count >= len(self.stages):
            return self
        if count not in self._shortened:
            stage = self.stages[count]
            assert stage.transition
            contacts = *stage.transition.let_go, *stage.transition.taken_up
            ending = at_event(stage.time) if stage.record else released(contacts[0], stage.time)
            segments = [own for own in self.segments if own.mode.stage < count]
            if not segments:
                raise ending.fault
            self._shortened[count] = replace(
                self,
                segments=segments,
                duration=segments[-1].end,
                ending=ending,
                stages=self.stages[:count],
            )
        return self._shortened[count]

    @cached_property
    def episodes(self) -> list["Trajectory"]:
        """The motion between one event or landing and the next. In each, no velocity jumps."""
        if not any(stage.record for stage in self.stages):
            return [self]
        counts = list(accumulate(bool(stage.record) for stage in self.stages))
        groups = [list(own) for _, own in groupby(self.segments, lambda s: counts[s.mode.stage])]
        return [
            replace(
                self,
                segments=own,
                duration=self.duration if own is groups[-1] else own[-1].end,
                ending=self.ending if own is groups[-1] else None,
            )
            for own in groups
        ]

    @cached_property
    def _shortened(self) -> dict[int, "Trajectory"]:
        return {}

    def observer(self, outputs: Sequence[Sum]) -> Callable[[InstantT], list[float]]:
        """Of time, inputs and coordinates. One is NaN in a stage that lacks its coordinates."""
        if all(self.stages[own.mode.stage].dynamics is self.dynamics for own in self.segments):
            return self.dynamics.observer(outputs)

        def reader(stage: Any) -> Callable[[Any], list[float]]:
            known = {*stage.mechanism.variables, *stage.mechanism.parameters}
            has = [output.symbols <= known for output in outputs]
            observe = stage.dynamics.observer(list(compress(outputs, has)))

            def read(instant: Any) -> list[float]:
                found = iter(observe(instant))
                return [next(found) if own else math.nan for own in has]

            return read

        return self.by_stage(reader)

    # One moment.

    def segment_at(self, time: float) -> Segment:
        return self.segments[max(bisect_right(self.segments, time, key=lambda s: s.start) - 1, 0)]

    def at(self, time: float) -> InstantT:
        segment = self.segment_at(time)
        return self._solved(segment, float(time), segment.values(time))

    def arriving(self, time: float) -> InstantT:
        """As the motion gets there: a body that friction is just stopping still slides."""
        segment = self.segment_at(time * (1 - 1e-7))
        return self._solved(segment, time, segment.values(time))

    def _solved(self, segment: Segment, time: float, values: Array) -> InstantT:
        dynamics = self.stages[segment.mode.stage].dynamics
        if dynamics.sampling.ends_inside:
            time = min(time, segment.inside[1])
        return dynamics.solve(time, values[:-2], segment.mode)

    # The samples that are plotted.

    @cached_property
    def spacing(self) -> float:
        per_step, fewest, most, _ = self.dynamics.sampling
        return (self.duration - self.since) / int(np.clip(per_step * self.steps, fewest, most))

    @cached_property
    def times(self) -> Array:
        """Evenly spaced, with more around each switch, so that no jump or pulse falls between."""
        count = round((self.duration - self.since) / self.spacing)
        even = np.linspace(self.since, self.duration, count + 1)
        switches = np.array([segment.start for segment in self.segments if segment.at_switch])
        if not switches.size:
            return even
        knots = self._knots
        following = np.searchsorted(switches, knots - _NEAR * self.spacing)
        near = np.append(switches, np.inf)[following] < knots + _NEAR * self.spacing
        close = np.append(knots[near], (knots[:-1] + np.diff(knots) / 2)[near[:-1] & near[1:]])
        stride = 1 + len(close) // self.dynamics.sampling.most
        return self._merged(even, self._both_sides(switches), close[::stride])

    @cached_property
    def _samples(self) -> list[tuple[InstantT, Array]]:
        return self._sampled(self.times)

    @cached_property
    def instants(self) -> list[InstantT]:
        return [instant for instant, _ in self._samples]

    def history(self, outputs: Sequence[Sum]) -> Array:
        """One row for each output, over `times`."""
        return np.array(list(map(self.observer(outputs), self.instants))).T

    def mean(self, history: Array) -> float:
        """Over time, of values at `times`."""
        return float((history[1:] + history[:-1]) @ np.diff(self.times) / (2 * np.ptp(self.times)))

    @cached_property
    def energies(self) -> Array:
        """T, U, the work of inputs and drives, and the work of dampers and friction."""
        works = np.array([works for _, works in self._samples]).T
        return np.vstack([self.stored_energies(self.instants), works])

    def stored_energies(self, instants: Sequence[InstantT]) -> Array:
        """A row of T, and a row of U from the first stage's datum."""
        groups = groupby(instants, self.stage_of)
        stored = [
            stage.dynamics.stored_energies(list(own)) + np.array([[0], [stage.datum]])
            for stage, own in groups
        ]
        return np.hstack(stored)

    @property
    def energy_exchanged(self) -> float:
        """The greatest of T, the works, and the change in U."""
        return float(abs(self.energies - [[0], [self.energies[1, 0]], [0], [0]]).max())

    @cached_property
    def energy_errors(self) -> Array:
        """The change in T + U − W, which is none in exact arithmetic."""
        balance = np.array([1, 1, -1, -1]) @ self.energies
        return balance - balance[0]

    @property
    def drift(self) -> float:
        return float(abs(self.energy_errors).max())

    # The samples that are searched.

    @cached_property
    def changes(self) -> list[float]:
        """The times at which the mode changes or an expression switches."""
        pairs = pairwise(self.segments)
        return [new.start for old, new in pairs if new.at_switch or new.mode != old.mode]

    def scan(self, signal: Callable[[InstantT], float]) -> tuple[Array, Array]:
        """Times and values: those plotted, each change, and wherever the steps were shorter."""
        times, instants = self._scanned
        return times, np.array([signal(instant) for instant in instants], float)

    @cached_property
    def _scanned(self) -> tuple[Array, list[InstantT]]:
        knots = self._knots[:: int(np.ceil(3 / self.dynamics.sampling.per_step))]
        quick = knots[1:][np.diff(knots) < self.spacing / 2]
        edges = np.array([self.since + self.spacing / 100, self.duration - self.spacing / 100])
        more = self._merged(quick, edges, self._both_sides(np.array(self.changes)))
        more = np.setdiff1d(more, self.times)
        times = np.append(self.times, more)
        instants = [*self.instants, *(instant for instant, _ in self._sampled(more))]
        order = np.argsort(times)
        return times[order], [instants[index] for index in order]

    @cached_property
    def _knots(self) -> Array:
        """The ends of the steps."""
        return np.array([self.since, *(min(end, s.end) for s in self.segments for end in s.ends)])

    def _both_sides(self, times: Array) -> Array:
        return np.append(times - BESIDE * self.duration, times + BESIDE * self.duration)

    def _merged(self, *times: Array) -> Array:
        merged = np.unique(np.concatenate(times))
        return merged[(merged >= self.since) & (merged <= self.duration)]

    def _sampled(self, times: Array) -> list[tuple[InstantT, Array]]:
        """Each instant with its two works. A step's polynomial is evaluated once for all."""
        found = []
        for _, group in groupby(times.tolist(), lambda t: id(self.segment_at(t).step_at(t))):
            own = list(group)
            segment = self.segment_at(own[0])
            rows = np.ascontiguousarray(segment.step_at(own[0])(np.array(own)).T)
            for time, values in zip(own, rows, strict=True):
                found.append((self._solved(segment, time, values), values[-2:]))
        return found
