"""Finds the moment that a question is about."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.questions.at_events import index_of
from mechsolve.analyses.questions.basis import Absent, Basis
from mechsolve.analyses.questions.extremes import run_past_events, run_past_extreme
from mechsolve.analyses.questions.totals import Totals
from mechsolve.model.asked.base import components, size
from mechsolve.model.asked.over_time import OverTime
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Extreme, Question
from mechsolve.simulate.endings import Cause
from mechsolve.simulate.events import Signal, first_zero, greatest
from mechsolve.simulate.stages import Stage
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check
from mechsolve.verify.moments import check_extreme, check_moment

MOST_STEPS = 400  # with made-up values, a run of more has swung often enough to give up


class Search:
    """For where `sought` is zero; or greatest, if the question is for an extreme."""

    def __init__(self, basis: Basis, question: Question) -> None:
        self.basis, self.question = basis, question
        self.when, self.extreme = question.when, question.extreme
        self.is_timed = bool(self.when and self.when.variable == TIME)
        self.over_time = (self.when or question).quantity.over_time
        self._totals: dict[Trajectory, Totals] = {}

    @cached_property
    def sought(self) -> Sum:
        if self.when:
            self.basis.require(self.when.setting.value)
            return size(self.basis.formula(self.when.quantity)) - self.when.setting.value
        asked = compared(self.basis.formula(self.question.quantity), self.extreme)
        return -asked if self.extreme is Extreme.MIN else asked

    def _episodes(self, run: Trajectory) -> list[Trajectory]:
        """Those on the right side of the question's event, in which what is sought has a value."""
        side, found = self.question.side, []
        index = index_of(run.stages, side.event) if side else None
        for episode in run.episodes:
            first = episode.segments[0].mode.stage
            if not side or (index is not None and first >= index) == side.is_after:
                with suppress(Absent):
                    self._signal(episode)(episode.at(episode.since))
                    found.append(episode)
        return found

    def locate(self) -> tuple[Trajectory, float]:
        """The motion up to the end of the stage in which the moment comes; for an extreme, all."""
        basis = self.basis
        if not basis.mechanism.events:
            self._require_answer()
        if self.extreme and not (basis.motion or basis.mechanism.simulation):
            if basis.mechanism.events:
                run = run_past_events(basis, self.question, self._sought_in)
                if (time := self.time_in(run)) is None:
                    raise _never_comes(run)
                return run, time
            run = run_past_extreme(basis, self.question, self.sought)
            return run, greatest(run, self._signal(run))
        for whole in basis.runs(self._given_time()):
            for run in self._lengthening(whole):
                time = self.time_in(run)
                if time is not None and not _is_past(whole, run, time):
                    return run, time
            if whole.ending or not (
                basis.has_numbers or self.is_timed or whole.steps <= MOST_STEPS
            ):
                break
        if not basis.has_numbers:
            hint = "check the value and its sign: a symbol stands for a positive quantity"
            raise Fault("that moment does not come, for any values that were tried", hint)
        raise _never_comes(whole)

    def _sought_in(self, basis: Basis) -> Sum:
        return Search(basis, self.question).sought

    def _require_answer(self) -> None:
        """Before any integration."""
        formulae = [*components(self.basis.formula(self.question.quantity)), self.sought]
        if refusal := self.basis.refusal(self.question, formulae):
            raise refusal

    def _given_time(self) -> float | None:
        if not self.is_timed:
            return None
        return -evaluate(self.sought, {**self.basis.values(self.basis.start), TIME: 0.0})

    def totals(self, quantity: OverTime, run: Trajectory, until: float | None = None) -> Totals:
        """Up to the moment; or without one, along the whole run."""
        since: float | None = 0.0
        if (side := self.question.side) and side.is_after:
            index = index_of(run.stages, side.event)
            since = None if index is None else run.stages[index].time
        if quantity.since:
            earlier = replace(self.question, when=quantity.since, extreme=None)
            since = Search(self.basis.whole, earlier).time_in(run)
        if until is None:
            until, since = run.duration, run.duration if since is None else since
        if since is None or since > until:
            raise Fault("the moment of `since` does not come before this one", "check them both")
        return Totals(self.basis, quantity, run, since, until)

    def _lengthening(self, whole: Trajectory) -> list[Trajectory]:
        """By one stage at a time. Made-up values serve only while every contact holds."""
        counts = [count for count, own in enumerate(whole.stages, 1) if own in whole.parts]
        if not self.basis.has_numbers:
            counts = [count for count in counts if count == 1 or whole.stages[count - 1].record]
        return [whole.up_to(count) for count in (counts[-1:] if self.extreme else counts)]

    def _signal(self, run: Trajectory) -> Signal:
        def reader(stage: Stage) -> Signal:
            basis = self.basis.whole.of_stage(stage)
            sought = Search(basis, self.question).sought
            if not self.over_time:
                return basis.signal(run.parts[stage], sought)
            if run not in self._totals:
                self._totals[run] = self.totals(self.over_time, run)
            totals = self._totals[run]
            return lambda now: evaluate(sought, {**basis.values(now), **totals.at(now.time)})

        return run.by_stage(reader)

    def _lets_go(self, run: Trajectory) -> float | None:
        """When a stage begins without the force that is awaited."""
        for stage in run.stages if self.when and self.when.falling else ():
            if self.when and self.basis.whole.of_stage(stage).released(self.when.quantity):
                return stage.time
        return None

    def time_in(self, run: Trajectory) -> float | None:
        if (time := self._lets_go(run)) is not None:
            return time
        if not (episodes := self._episodes(run)):
            return None
        signal = self._signal(run)
        if not self.when:
            if run.ending and (not self.question.side or self.question.side.is_after):
                raise run.ending.fault
            peaks = [(own, greatest(own, signal)) for own in episodes]
            heights = [signal(own.at(time)) for own, time in peaks]
            least = max(heights) - 1e-8 * max(map(abs, heights))
            own, time = next(peak for peak, h in zip(peaks, heights, strict=True) if h >= least)
            # At its very end the next episode would be read.
            return min(time, own.duration * (1 - 1e-12)) if own.duration < run.duration else time
        if self.is_timed:
            target = evaluate(self.when.setting.value, self.basis.values(self.basis.start))
            return target if any(own.since <= target <= own.duration for own in episodes) else None
        times = self._occurrences(run, signal)
        return times[-1][1] if len(times) == self.when.occurrence else None

    def _occurrences(
        self, run: Trajectory, signal: Signal
    ) -> list[tuple[Trajectory, float, float]]:
        """Each with its episode, and with the time from which it was sought."""
        assert self.when
        times: list[tuple[Trajectory, float, float]] = []
        for episode in self._episodes(run):
            since = 0.0
            while len(times) < self.when.occurrence:
                if (time := first_zero(episode, signal, self.when.falling, since)) is None:
                    break
                times.append((episode, time, since))
                since = time
        return times

    def instant(self, run: Trajectory, time: float) -> Any:
        arrives = self.when and not self.when.falling and not self.is_timed
        return run.arriving(time) if arrives else run.at(time)

    def checks(self, label: str, run: Trajectory, time: float) -> list[Check]:
        if self._lets_go(run) is not None:
            return []  # the stage's own gate checks where it begins
        signal, episodes = self._signal(run), self._episodes(run)
        own = [episode for episode in episodes if episode.since <= time][-1]
        if not self.when:
            return [check_extreme(label, own, signal, time)]
        found = self._occurrences(run, signal) if self.when.occurrence > 1 else [(own, time, 0.0)]
        return [check_moment(label, own, signal, b, self.when.falling, a) for own, b, a in found]


def compared(formula: Sum | Vec, extreme: Extreme | None) -> Sum:
    """What an extreme is sought of."""
    if extreme is Extreme.SIZE and isinstance(formula, Sum):
        return Sum.of(Magnitude(formula.expr))
    return size(formula)


def _is_past(whole: Trajectory, run: Trajectory, time: float) -> bool:
    """Whether it is the moment of a jump that ends `run`, and so belongs to what follows."""
    following = [stage.transition for stage in whole.stages[len(run.stages) :]]
    is_sudden = following and following[0] and following[0].is_sudden
    return bool(is_sudden) and time >= run.duration * (1 - 1e-8)


def _never_comes(run: Trajectory) -> Fault:
    if run.ending and run.ending.cause is Cause.LOCK:
        message = f"the linkage locks after {run.ending.time:.3g} s, before that moment"
        return Fault(message, "ask about a pose that it does reach")
    if run.ending:
        message = f"that moment does not come before the motion ends: {run.ending.fault.message}"
        hint = "check the value and its sign, or ask about an earlier moment"
        return Fault(message, run.ending.fault.hint if run.ending.contact else hint)
    hint = "check the value and its sign, or give [simulation] a longer `duration`"
    return Fault(f"that moment does not come in the first {run.duration:g} s", hint)
