"""Finds the moment that a question is about."""

from typing import Any

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.questions.basis import Basis
from mechsolve.model.asked.base import size
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Extreme, Question
from mechsolve.simulate.endings import Cause
from mechsolve.simulate.events import first_zero, greatest
from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check
from mechsolve.verify.moments import check_extreme, check_moment

MOST_STEPS = 400  # with made-up values, a run of more has swung often enough to give up


class Search:
    """For where `sought` is zero; or greatest, if the question is for an extreme."""

    def __init__(self, basis: Basis, question: Question) -> None:
        self.basis, self.when, self.extreme = basis, question.when, question.extreme
        self.is_timed = bool(self.when and self.when.variable == TIME)
        if self.when:
            watched = size(self.when.quantity.formula(basis.system))
            self.sought: Sum = watched - self.when.setting.value
        else:
            asked = size(question.quantity.formula(basis.system))
            self.sought = asked if self.extreme is Extreme.MAX else -asked

    def locate(self) -> tuple[Trajectory, float]:
        basis = self.basis
        if self.extreme and not (basis.motion or basis.mechanism.simulation):
            raise Fault("an extreme needs a span of time", "add [simulation] with a `duration`")
        for run in basis.runs():
            if (time := self.time_in(run)) is not None:
                return run, time
            if run.ending or not (basis.has_numbers or self.is_timed or run.steps <= MOST_STEPS):
                break
        if not basis.has_numbers:
            hint = "check the value and its sign: a symbol stands for a positive quantity"
            raise Fault("that moment does not come, for any values that were tried", hint)
        raise _never_comes(run)

    def time_in(self, run: Trajectory) -> float | None:
        signal = self.basis.signal(run, self.sought)
        if not self.when:
            if run.ending:
                raise run.ending.fault
            return greatest(run, signal)
        if self.is_timed:
            target = -signal(run.at(0.0))
            return target if 0 <= target <= run.duration else None
        return first_zero(run, signal, falling=self.when.falling)

    def instant(self, run: Trajectory, time: float) -> Any:
        arrives = self.when and not self.when.falling and not self.is_timed
        return run.arriving(time) if arrives else run.at(time)

    def check(self, label: str, run: Trajectory, time: float) -> Check:
        signal = self.basis.signal(run, self.sought)
        if self.when:
            return check_moment(label, run, signal, time, self.when.falling)
        return check_extreme(label, run, signal, time)


def _never_comes(run: Trajectory) -> Fault:
    if run.ending and run.ending.cause is Cause.LOCK:
        message = f"the linkage locks after {run.ending.time:.3g} s, before that moment"
        return Fault(message, "ask about a pose that it does reach")
    if run.ending:
        message = f"that moment does not come before the motion ends: {run.ending.fault.message}"
        return Fault(message, "check the value and its sign, or ask about an earlier moment")
    hint = "check the value and its sign, or give [simulation] a longer `duration`"
    return Fault(f"that moment does not come in the first {run.duration:g} s", hint)
