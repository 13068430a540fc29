"""A second opinion on each measure of a vibration: from the matrices, with no closed form."""

import cmath
import math
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import count, islice

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.model.asked import vibration as kinds
from mechsolve.model.asked.vibration import MOST_PEAKS, Form, Load, Motion
from mechsolve.model.fields import Place
from mechsolve.model.mechanism import Mechanism
from mechsolve.simulate.response import Response, cycle
from mechsolve.verify.vibration.motions import history
from mechsolve.verify.vibration.solution import SmallMotions

# How far a point or a coordinate moves for a unit of the free coordinate, from two nearby poses.
Shift = Callable[[Symbol | Place], complex]


class Measured:
    def __init__(
        self,
        small: SmallMotions,
        quantity: kinds.OfVibration,
        start: Mapping[Symbol, float],
        shift: Shift,
        time: float,
    ) -> None:
        assert isinstance(small.system, Mechanism)
        self.small, self.mechanism, self.quantity = small, small.system, quantity
        self.about, self.found, self.start = small.about, small.about.vibration, start
        self.shift, self.time, self.moving = shift, time, quantity.moving(small.system)

    def number(self) -> float:
        return float(getattr(self, self.quantity.kind)(self.quantity))

    @cached_property
    def lever(self) -> float:
        if self.moving in self.about.free:
            return 1.0
        shift = self.shift(self.moving)
        return abs(shift) if isinstance(self.moving, Place) else shift.real

    # From the roots of the characteristic equation.

    @cached_property
    def _omega(self) -> float:
        n, found = len(self.about.free), self.found
        turning = (found.damping - found.damping.T) / 2
        lower = -np.linalg.solve(found.mass, np.hstack([found.stiffness, turning]))
        rates = np.sort(np.linalg.eigvals(np.vstack([np.eye(n, 2 * n, n), lower])).imag)
        mode = self.quantity.subject if isinstance(self.quantity.subject, int) else 1
        return rates[-len(found.frequencies) :][mode - 1]

    @cached_property
    def _roots(self) -> tuple[complex, complex]:
        """The mode's two, whose product is its ω²; the slow one first."""
        roots = sorted(self.found.roots.astype(complex).tolist(), key=abs)
        pairs = [(a, b) for k, a in enumerate(roots) for b in roots[k + 1 :]]
        return min(pairs, key=lambda pair: abs(pair[0] * pair[1] - self._omega**2))

    def natural_frequency(self, quantity: kinds.Frequency) -> float:
        return self._omega / (math.tau if quantity.in_cycles else 1)

    def damped_frequency(self, quantity: kinds.Frequency) -> float:
        return abs(self._roots[0].imag) / (math.tau if quantity.in_cycles else 1)

    def natural_period(self, _: object) -> float:
        return math.tau / self._omega

    def period(self, _: object) -> float:
        return math.tau / abs(self._roots[0].imag)

    def damping_ratio(self, _: object) -> float:
        return -sum(self._roots).real / 2 / self._omega

    def time_constant(self, _: object) -> float:
        return -1 / self._roots[0].real

    def logarithmic_decrement(self, _: object) -> float:
        return -self._roots[0].real * self.period(None)

    def peak_ratio(self, quantity: kinds.PeakRatio) -> float:
        time = evaluate(quantity.cycles, self.start) * self.period(None)
        return 1 / abs(cmath.exp(self._roots[0] * time))

    def equivalent_mass(self, _: object) -> float:
        return self.found.mass.item() / self.lever**2

    def equivalent_stiffness(self, _: object) -> float:
        return self.found.stiffness.item() / self.lever**2

    def equivalent_damping(self, _: object) -> float:
        return self.found.damping.item() / self.lever**2

    def critical_damping(self, _: object) -> float:
        """At which the discriminant vanishes."""
        return math.sqrt(4 * self.equivalent_mass(None) * self.equivalent_stiffness(None))

    def static_deflection(self, quantity: kinds.StaticDeflection) -> float:
        if quantity.under is Load.FORCING:
            load = abs(self._response.forces().item())
        else:
            load = sum(
                evaluate(body.shape.mass * self.mechanism.gravity, self.start)
                * self.shift(body.com).imag
                for body in self.mechanism.bodies.values()
            )
        return abs(load * self.lever) / self.found.stiffness.item()

    # From the phasors, and from the motion as the exponential of the equation gives it.

    @property
    def _response(self) -> Response:
        assert self.small.response
        return self.small.response

    @property
    def _index(self) -> int:
        return self.about.free.index(self.moving) if self.moving in self.about.free else 0

    def _steady(self, time: float, order: int) -> float:
        if not self.small.is_driven:
            return 0.0
        own = self._response
        turn = cycle(own.wave, self.found.values, time) * (1j * own.frequency) ** order
        return (own.phasors().item() * turn).real

    def _free(self, time: float, order: int = 0) -> float:
        """A derivative of a free motion is a free motion too."""
        (q,), found = self.about.free, self.found
        shift = self.start[q] - self.about.position[q] - self._steady(0, 0)
        rate = self.start[dot(q)] - self._steady(0, 1)
        for _ in range(order):
            force = found.stiffness.item() * shift + found.damping.item() * rate
            shift, rate = rate, -force / found.mass.item()
        return history(self.about, {q: self.about.position[q] + shift, dot(q): rate}, time)

    def _is_steady(self, quantity: kinds.OfWave) -> bool:
        return self.small.is_driven and quantity.motion is not Motion.FREE

    @property
    def _phasor(self) -> complex:
        """C e^(iφ) of C cos(ωt + φ), from the start and a quarter of a period later."""
        quarter = self.period(None) / 4
        later = self._free(quarter) / math.exp(self._roots[0].real * quarter)
        return complex(self._free(0), -later)

    def amplitude(self, quantity: kinds.OfWave) -> float:
        is_steady = self._is_steady(quantity)
        return abs(
            self.lever * (self._response.phasors()[self._index] if is_steady else self._phasor)
        )

    def phase(self, quantity: kinds.Phase) -> float:
        if self._is_steady(quantity):
            return self._response.lags()[self._index]
        form = quantity.form or Form.SINE_LEAD
        return form.sign * cmath.phase(self._phasor * (1j if form.is_sine else 1))

    def _rate(self, quantity: kinds.OfWave) -> float:
        return abs(self._response.frequency) if self._is_steady(quantity) else self._omega

    def greatest_speed(self, quantity: kinds.OfWave) -> float:
        return self._rate(quantity) * self.amplitude(quantity)

    def greatest_acceleration(self, quantity: kinds.OfWave) -> float:
        return self._rate(quantity) * self.greatest_speed(quantity)

    def frequency_ratio(self, _: object) -> float:
        return self._response.frequency / self._omega

    def magnification(self, _: object) -> float:
        return self.found.stiffness.item() / abs(self._response.impedance().item())

    def transmissibility(self, _: object) -> float:
        return self._response.transmissibility()

    def transmitted_force(self, _: object) -> float:
        return self._response.transmissibility() * abs(self._response.forces().item())

    def _turning_times(self) -> Iterator[float]:
        """With the start, if that is at rest."""
        from scipy.optimize import brentq

        slow = self._roots[0]
        step = (
            min(self.period(None) / 5, 1 / abs(slow.real or 1e-99)) if slow.imag else 1 / abs(slow)
        )
        before = self._free(0, 1)
        if not before:
            yield 0.0
        for k in islice(count(), 50 * MOST_PEAKS):
            after = self._free((k + 1) * step, 1)
            if before and np.sign(before) != np.sign(after):
                yield brentq(self._free, k * step, (k + 1) * step, (1,), xtol=1e-13 * step)
            before = after

    def peak_time(self, quantity: kinds.OfPeak) -> float:
        times = self._turning_times()
        if quantity.within:
            size = abs(self._free(0) or self._free(next(self._turning_times())))
            most = evaluate(quantity.within, self.start) * size * (1 + 1e-9)
            return next((time for time in times if abs(self._free(time)) <= most), math.nan)
        if quantity.cycles:
            skipped = 2 * evaluate(quantity.cycles, self.start)
        else:
            times = filter(None, times)
            skipped = evaluate(quantity.number, self.start) - 1 if quantity.number else 0
        return next(islice(times, round(skipped), None), math.nan)

    def peak(self, quantity: kinds.OfPeak) -> float:
        return self.lever * self._free(self.peak_time(quantity))

    def small_motion(self, quantity: kinds.SmallMotion) -> float:
        order = quantity.order(self.mechanism)
        return self.lever * (self._free(self.time, order) + self._steady(self.time, order))
