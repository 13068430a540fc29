"""What a quantity has accrued along a motion: its change, its integral or its mean."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.analyses.questions.basis import Basis
from mechsolve.model.asked.base import components
from mechsolve.model.asked.over_time import TOTALS, Accrual, OverTime
from mechsolve.model.faults import Fault
from mechsolve.numerics.steppers import Array
from mechsolve.simulate.stages import Stage
from mechsolve.simulate.trajectory import Segment, Trajectory

_FEWEST_STEPS = 16  # in a segment, so that no brief reversal is stepped over


class Totals:
    """From the time `since` up to any time before `until`."""

    def __init__(
        self, basis: Basis, quantity: OverTime, run: Trajectory, since: float, until: float
    ) -> None:
        self.basis, self.run, self.since, self.until = basis.whole, run, since, until
        self.accrual, self.accruing = quantity.accrual, quantity.accruing()
        if self.accrual is not Accrual.CHANGE and self.accruing.is_impulsive(basis.mechanism):
            self._require_no_impact()

    def _require_no_impact(self) -> None:
        for stage in self.run.stages:
            record = stage.record if self.since < stage.time < self.until else None
            if record and any(record.values[own.name] for own in record.bodies.impulses):
                hint = "ask for the change of `momentum`, or for the `impulse` `during` the event"
                raise Fault(f"an impact comes at t = {stage.time:.4g} s, within this span", hint)

    def at(self, time: float) -> dict[Symbol, float]:
        time = max(time, self.since)
        total: np.ndarray
        if self.accrual is Accrual.CHANGE:
            total = self._value(time) - self._value(self.since)
        elif self.accrual is Accrual.INTEGRAL:
            total = self._integral(time)
        elif time > self.since:
            total = self._integral(time) / (time - self.since)
        else:
            total = self._value(time)
        return dict(zip(TOTALS, total.tolist(), strict=False))

    @cached_property
    def _read(self) -> Callable[[Any], Array]:
        def reader(stage: Stage) -> Callable[[Any], Array]:
            basis, run = self.basis.of_stage(stage), self.run.parts[stage]
            signals = [basis.signal(run, own) for own in components(basis.formula(self.accruing))]
            return lambda instant: np.array([signal(instant) for signal in signals])

        return self.run.by_stage(reader)

    def _value(self, time: float) -> Array:
        return self._read(self.run.at(time))

    @cached_property
    def _spans(self) -> list[tuple[Segment, float, float]]:
        cut = ((s, max(s.start, self.since), min(s.end, self.until)) for s in self.run.segments)
        return [(segment, start, end) for segment, start, end in cut if start < end]

    def _inside(self, segment: Segment, time: float) -> Any:
        """Never the next segment's instant, though this one ends there."""
        return self.run.at(min(segment.within(time), np.nextafter(segment.end, 0)))

    @cached_property
    def _integrals(self) -> list[Callable[[float], Array]]:
        from scipy.integrate import solve_ivp

        found, total = [], 0 * self._value(self.since)
        for segment, start, end in self._spans:

            def rate(time: float, _: Array | None = None, segment: Segment = segment) -> Array:
                return self._read(self._inside(segment, time))

            usual = max(abs(rate(time)).max() for time in np.linspace(start, end, 5)) or 1.0
            limits = {"rtol": 1e-11, "atol": 1e-12 * usual * (end - start)}
            limits["max_step"] = (end - start) / _FEWEST_STEPS
            solved = solve_ivp(rate, (start, end), total, "DOP853", dense_output=True, **limits)
            found.append(solved.sol)
            total = solved.y[:, -1]
        return found

    def _integral(self, time: float) -> Array:
        if not self._spans:
            return 0 * self._value(self.since)
        index = bisect_left(self._spans, time, key=lambda span: span[2])
        return self._integrals[min(index, len(self._spans) - 1)](time)

    def second_opinion(self) -> float | complex:
        """At `until`: from the quantity's own second opinion, and by another quadrature."""
        from scipy.integrate import quad_vec

        def seen(instant: Any) -> Any:
            basis = self.basis.of_stage(self.run.stage_of(instant))
            return basis.second_opinion(self.accruing, basis.observed(instant))

        last = seen(self.run.at(self.until))
        if self.accrual is Accrual.CHANGE:
            return last - seen(self.run.at(self.since))
        total = 0 * last
        for segment, start, end in self._spans:
            total += quad_vec(
                lambda time, segment=segment: seen(self._inside(segment, time)),
                start,
                end,
                epsabs=1e-13,
                epsrel=1e-7,
                limit=400,
                points=np.linspace(start, end, 6)[1:-1],
            )[0]
        if self.accrual is Accrual.INTEGRAL:
            return total
        return total / (self.until - self.since) if self._spans else last
