"""Linear equations whose coefficients vary with time, and Floquet's test of their stability."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

import numpy as np

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import inside
from mechsolve.derive.harmonic import waves_in
from mechsolve.derive.nominal import never_steady
from mechsolve.derive.stability import Basis, Floquet, Stability, Verdict
from mechsolve.model.faults import Fault
from mechsolve.numerics.eigen import Array
from mechsolve.simulate.equilibrium import Driven, Equilibrium, Statics

NUDGE = 1e-5  # of a coordinate, in pure numbers, for a derivative
NOISE = 1e-6  # the share of a coefficient below which it is taken to be constant
MARGIN = 1e-4  # by which a multiplier must exceed 1; rounding splits a double one by less
LATE = 50.0  # seconds, by which a passing disturbance is taken to be over
MOST_TURNS = 300  # radians of the fastest mode in one period
_SPREAD = np.arange(1, 12) * 0.6180339887 % 1


class Driving:
    """What the true laws of the inputs do to the coefficients of the linear equations."""

    def __init__(self, statics: Statics, about: Equilibrium) -> None:
        self.statics, self.about, self.count = statics, about, len(about.free)
        self.rate = float(abs(about.vibration.roots).max()) or 1.0
        self._still = np.zeros(self.count)
        self.forced = False  # known once the depth is

    @cached_property
    def equations(self) -> Driven:
        return self.statics.driven(self.about, 1, {})

    def _slope(self, equations: Driven, time: float, shift: Array, rates: Array) -> Array:
        ahead, behind = (equations(time, h * shift, h * rates)[1] for h in (NUDGE, -NUDGE))
        return (ahead - behind) / (2 * NUDGE)

    def _sample(self, equations: Driven, time: float) -> Array:
        """The forcing, and the forces of inertia, damping and stiffness in one general motion."""
        scales, still = self.statics.scales, self._still
        way = np.random.default_rng(0).uniform(0.5, 1, self.count) * scales
        mass, force = equations(time, still, still)
        damping = self._slope(equations, time, still, way * self.rate)
        stiffness = self._slope(equations, time, way, still)
        return np.array([force, mass @ way * self.rate**2, damping, stiffness]) * scales

    @cached_property
    def _steady(self) -> Array:
        return self._sample(self.statics.driven(self.about, 0, {}), 0.0)

    def _share(self, change: Array) -> float:
        return float(abs(change).max() / abs(self._steady[1:]).max())

    @cached_property
    def period(self) -> float | None:
        """Of the coefficients, if they have one."""
        values = self.about.vibration.values
        laws = [*self.about.nominal.laws.values(), *self.statics.timed]
        rates = [inside(wave).diff(TIME) for wave in waves_in(laws)]
        nominal = self.about.nominal
        rates += [nominal.paths[q].diff(TIME) for q in nominal.averaged]
        if any(rate.has(self.statics.system.variables) for rate in rates):
            return None
        if not (speeds := [speed for rate in rates if (speed := abs(evaluate(rate, values)))]):
            return None
        ratios = (Fraction(speed / min(speeds)).limit_denominator(12) for speed in speeds)
        period = math.tau / min(speeds) * math.lcm(*(ratio.denominator for ratio in ratios))
        changes = (
            self._sample(self.equations, (share + 3) * period)
            - self._sample(self.equations, share * period)
            for share in _SPREAD[:3]
        )
        return period if all(self._share(change[1:]) < NOISE for change in changes) else None

    @cached_property
    def depth(self) -> float:
        """By what share the coefficients vary."""
        nominal = self.about.nominal
        if not (nominal.departs or self.statics.timed):
            return 0.0
        try:
            depth = self._depth()
        except (*UNDEFINED, Fault):
            depth = math.inf  # the driving takes the system to where it cannot be assembled
        if depth and nominal.stopped:
            raise never_steady(nominal.stopped[0])
        return depth

    def _depth(self) -> float:
        nominal = self.about.nominal
        times = (self.period * _SPREAD if self.period else LATE * (1 + _SPREAD)).tolist()
        changes = np.array([self._sample(self.equations, t) for t in times]) - self._steady
        depth = self._share(changes[:, 1:])
        self.forced = self._share(changes[:, 0]) > NOISE
        if depth <= NOISE:
            return 0.0
        if nominal.averaged or nominal.stopped:
            return depth
        # Where the driving forces the system in proportion to its size, a change of the
        # coefficients with its square is one of the small terms that linearising leaves out.
        reverse = self.statics.driven(self.about, -1, {})
        odd = changes + self._steady - np.array([self._sample(reverse, t) for t in times])
        return 0.0 if self._share(odd[:, 1:]) <= NOISE < self._share(odd[:, 0]) else depth

    def first_order(self, time: float) -> Array:
        """A in x' = A x, where x holds the departures and their rates."""
        n, still, scales = self.count, self._still, self.statics.scales
        steps = np.diag(scales)
        slopes = [self._slope(self.equations, time, step, still) for step in steps]
        slopes += [self._slope(self.equations, time, still, step) for step in steps]
        mass, _ = self.equations(time, still, still)
        lower = -np.linalg.solve(mass, np.transpose(slopes) / np.tile(scales, 2))
        return np.vstack([np.eye(n, 2 * n, n), lower])

    @cached_property
    def monodromy(self) -> Array | None:
        """What one period makes of a small state; None where Floquet's test does not apply."""
        if not (self.statics.system.has_numbers and self.depth < math.inf and self.period):
            return None
        # Forced by a crank that turns, the system need not stay near this state at all.
        if (self.forced and self.about.nominal.averaged) or self.rate * self.period > MOST_TURNS:
            return None
        return _monodromy(self.first_order, self.period, self.rate)

    def stability(self) -> Stability:
        if self.monodromy is None or not self.period:
            return Stability(Verdict.OPEN, Basis.VARYING)
        multiplier = float(abs(np.linalg.eigvals(self.monodromy)).max())
        verdict = Verdict.UNSTABLE if multiplier > 1 + MARGIN else Verdict.STABLE
        return Stability(verdict, Basis.VARYING, floquet=Floquet(self.period, multiplier))


def _monodromy(system: Callable[[float], Array], period: float, rate: float) -> Array:
    """A product of exact steps with frozen coefficients, which keeps an undamped system so."""
    from scipy.linalg import expm
    from scipy.signal import resample

    samples = np.array([system(period * k / 32) for k in range(32)])
    spectrum = abs(np.fft.rfft(samples, axis=0))
    if spectrum[12:].max() < NOISE * spectrum.max():
        steps = resample(samples, 1024 + 64 * int(rate * period))
    else:  # a square wave, or another with jumps
        steps = np.array([system(period * (k + 0.5) / 2048) for k in range(2048)])
        steps = np.concatenate([steps[-1:], steps[:-1]]) / 2 + steps / 2
    # Each sample stands for the time around it, so the first is split between the two ends.
    weights = np.r_[0.5, np.ones(len(steps) - 1), 0.5] * period / len(steps)
    factors = expm(np.concatenate([steps, steps[:1]]) * weights[:, None, None])
    found = factors[0]
    for factor in factors[1:]:
        found = factor @ found
    return found
