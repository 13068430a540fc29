"""Finds the moment that a question is about."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.questions.basis import Basis
from mechsolve.analyses.questions.totals import Totals
from mechsolve.model.asked.base import size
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
        if self.when:
            basis.require(self.when.setting.value)
            self.sought: Sum = size(basis.formula(self.when.quantity)) - self.when.setting.value
        else:
            asked = compared(basis.formula(question.quantity), self.extreme)
            self.sought = -asked if self.extreme is Extreme.MIN else asked
        self.over_time = (self.when or question).quantity.over_time
        self._totals: dict[Trajectory, Totals] = {}

    def locate(self) -> tuple[Trajectory, float]:
        """The motion up to the end of the stage in which the moment comes; for an extreme, all."""
        basis = self.basis
        if self.extreme and not (basis.motion or basis.mechanism.simulation):
            raise Fault("an extreme needs a span of time", "add [simulation] with a `duration`")
        for whole in basis.runs(self._given_time()):
            for run in self._lengthening(whole):
                time = self.time_in(run)
                if time is not None and not _is_past(whole, run, time):
                    return run, time
            if run.ending or not (basis.has_numbers or self.is_timed or run.steps <= MOST_STEPS):
                break
        if not basis.has_numbers:
            hint = "check the value and its sign: a symbol stands for a positive quantity"
            raise Fault("that moment does not come, for any values that were tried", hint)
        raise _never_comes(run)

    def _given_time(self) -> float | None:
        if not self.is_timed:
            return None
        return -evaluate(self.sought, {**self.basis.values(self.basis.start), TIME: 0.0})

    def totals(self, quantity: OverTime, run: Trajectory, until: float | None = None) -> Totals:
        """Up to the moment; or without one, along the whole run."""
        since: float | None = 0.0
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
            counts = [1]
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
        signal = self._signal(run)
        if not self.when:
            if run.ending:
                raise run.ending.fault
            return greatest(run, signal)
        if self.is_timed:
            target = -signal(run.at(0.0))
            return target if 0 <= target <= run.duration else None
        times = self._occurrences(run, signal)
        return times[-1] if len(times) == self.when.occurrence else None

    def _occurrences(self, run: Trajectory, signal: Signal) -> list[float]:
        assert self.when
        times: list[float] = []
        while len(times) < self.when.occurrence:
            if (time := first_zero(run, signal, self.when.falling, max(times, default=0))) is None:
                break
            times.append(time)
        return times

    def instant(self, run: Trajectory, time: float) -> Any:
        arrives = self.when and not self.when.falling and not self.is_timed
        return run.arriving(time) if arrives else run.at(time)

    def checks(self, label: str, run: Trajectory, time: float) -> list[Check]:
        if self._lets_go(run) is not None:
            return []  # the stage's own gate checks where it begins
        if self.when:
            signal, times = self._signal(run), [0.0, time]
            if self.when.occurrence > 1:
                times[1:1] = self._occurrences(run, signal)[:-1]
            falling = self.when.falling
            return [check_moment(label, run, signal, b, falling, a) for a, b in pairwise(times)]
        return [check_extreme(label, run, self._signal(run), time)]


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
