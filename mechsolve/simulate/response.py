"""The steady response of the linear equations to a harmonic forcing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum, exact
from mechsolve.derive.harmonic import SWEEP, Excitation, Phasor, Wave
from mechsolve.derive.linearization import LinearModel
from mechsolve.numerics.eigen import Array
from mechsolve.simulate.equilibrium import Equilibrium, Statics
from mechsolve.simulate.isolator import Isolator, Transmission
from mechsolve.simulate.modes import Complexes, Vibration

SMALL = 1e-3  # the share of the driving with which its forces are linearised


class Regime(StrEnum):
    LINEAR = auto()
    STUCK = auto()  # dry friction holds the system still
    NONLINEAR = auto()  # the periodic motion of the full equations


def cycle(wave: Wave, values: dict[Symbol, float], time: float, ratio: float = 1) -> complex:
    """The unit phasor whose real part is the reference wave."""
    quarter = np.pi / 2 / evaluate(wave.frequency, values) / ratio
    swept, known = Sum.of(wave.atom).subs(wave.scaling), values | {SWEEP: ratio}
    return complex(*(evaluate(swept, known | {TIME: t}) for t in (time, time - quarter)))


class SampledForcing:
    """The forcing of equations that have no formulae, read from them at several times."""

    def __init__(self, statics: Statics, about: Equilibrium, wave: Wave) -> None:
        self.statics, self.about, self.wave = statics, about, wave
        self.load = self._load(1)
        self.given = self._fitted(self.load, 1)

    def _load(self, ratio: float) -> Callable[[float], Array]:
        changes = {name: own.subs({SWEEP: exact(ratio)}) for name, own in self.wave.scaling.items()}
        # A crank that turns cannot be made to turn a little.
        share, other = (1.0, 0.0) if self.about.nominal.stopped else (SMALL, -SMALL)
        ahead, behind = (self.statics.driven(self.about, own, changes) for own in (share, other))
        still = np.zeros(len(self.about.free))
        return lambda t: (behind(t, still, still)[1] - ahead(t, still, still)[1]) / (share - other)

    def _fitted(self, load: Callable[[float], Array], ratio: float) -> Complexes | None:
        """None unless it is one sine wave."""
        values = self.about.vibration.values
        times = np.arange(7) * 2.3 / abs(evaluate(self.wave.frequency, values)) / ratio
        turns = np.array([cycle(self.wave, values, time, ratio) for time in times])
        basis = np.column_stack([turns.real, -turns.imag, np.ones(len(times))])
        loads = np.array([load(time) for time in times.tolist()]) * self.statics.scales
        fit = np.linalg.lstsq(basis, loads, rcond=None)[0]
        size = abs(fit[:2]).max()
        if not size or abs(basis @ fit - loads).max() > 1e-5 * size:
            return None
        fit = np.where(abs(fit) > 1e-8 * size, fit, 0.0)
        return (fit[0] + 1j * fit[1]) / self.statics.scales

    @cached_property
    def polynomial(self) -> Complexes | None:
        """Its coefficients in the frequency ratio, if it is a cubic at most, as m e ω² is."""
        ratios = np.array([0.5, 0.75, 1.25, 1.5, 2])
        found = [self._fitted(self._load(ratio), ratio) for ratio in ratios.tolist()]
        if any(own is None for own in found):
            return None
        basis, forces = np.vander(ratios, 4), np.array(found)
        fit, size = np.linalg.lstsq(basis, forces, rcond=None)[0], abs(forces).max(axis=0)
        exact_fit = (abs(basis @ fit - forces) <= 1e-5 * size).all()
        return np.where(abs(fit) > 1e-5 * size, fit, 0) if exact_fit else None


@dataclass(frozen=True)
class Response:
    """`ratio` is the forcing frequency over its given value."""

    about: Equilibrium
    wave: Wave
    forcing: Excitation | SampledForcing
    motions: Mapping[Symbol, Phasor]  # of the prescribed coordinates
    isolator: Isolator | None = None
    regime: Regime = Regime.LINEAR
    steady: Complexes | None = None  # the amplitudes and phases, unless the regime is linear

    @property
    def vibration(self) -> Vibration:
        return self.about.vibration

    @property
    def model(self) -> LinearModel:
        assert self.about.model
        return self.about.model

    @cached_property
    def frequency(self) -> float:
        return evaluate(self.wave.frequency, self.vibration.values)

    @cached_property
    def _tuned(self) -> bool:
        """Whether the system itself changes with the frequency, as one that spins at it does."""
        if not (model := self.about.model):
            return any(value.has(self.wave.scaling) for value in self.about.nominal.held.values())
        rows = (*model.mass, *model.damping, *model.stiffness, model.statics)
        return any(entry.has(self.wave.scaling) for row in rows for entry in row)

    @property
    def sweeps(self) -> bool:
        """Whether the response is known at other frequencies too."""
        if self.regime is not Regime.LINEAR or self.resonant or self.still:
            return False
        if isinstance(self.forcing, SampledForcing):
            return not self._tuned and self.forcing.polynomial is not None
        named = {name for value in self.model.point.values() for name in value.symbols}
        return not self._tuned or named <= self.model.solved.keys()

    def _values(self, ratio: float) -> dict[Symbol, float]:
        """With an equilibrium that follows the frequency."""
        values = self.vibration.values | {SWEEP: ratio}
        if ratio == 1 or not self._tuned:
            return values
        solved = self.model.solved.items()
        return values | {s: evaluate(own.subs(self.wave.scaling), values) for s, own in solved}

    def _complex(self, phasor: Phasor, ratio: float) -> complex:
        return complex(*(evaluate(part, self._values(ratio)) for part in phasor))

    def forces(self, ratio: float = 1) -> Complexes:
        if isinstance(self.forcing, Excitation):
            return np.array([self._complex(phasor, ratio) for phasor in self.forcing.forcing])
        found = self.forcing.given if ratio == 1 else self.forcing.polynomial
        assert found is not None
        return found if ratio == 1 else ratio ** np.arange(3.0, -1, -1) @ found

    def _swept(self, value: Sum, ratio: float) -> float:
        return evaluate(value.subs(self.wave.scaling), self._values(ratio))

    def impedance(self, ratio: float = 1) -> Complexes:
        s, found = 1j * self.frequency * ratio, self.vibration
        mass, damping, stiffness = found.mass, found.damping, found.stiffness
        if ratio != 1 and self._tuned:
            mass, damping, stiffness = (
                np.array([[self._swept(entry, ratio) for entry in row] for row in matrix])
                for matrix in (self.model.mass, self.model.damping, self.model.stiffness)
            )
        return mass * s**2 + damping * s + stiffness

    @property
    def resonant(self) -> bool:
        """Whether the forcing meets an undamped mode, so that no steady motion exists."""
        gaps = abs(self.vibration.roots - 1j * abs(self.frequency))
        near = max(1e-8, 10 * self.vibration.precision) * abs(self.frequency)
        return self.regime is Regime.LINEAR and bool(gaps.min() < near)

    @property
    def still(self) -> bool:
        """Whether the forcing has no amplitude with the given values."""
        return not self.forces().any()

    def phasors(self, ratio: float = 1) -> Complexes:
        if ratio == 1:
            return self._refined if self.steady is None else self.steady
        return np.linalg.solve(self.impedance(ratio), self.forces(ratio))

    @cached_property
    def _refined(self) -> Complexes:
        """Corrected for what rounding takes from a soft spring beside a stiff one."""
        found, s, forces = self.vibration, 1j * self.frequency, self.forces()
        phasors = np.linalg.solve(self.impedance(), forces)
        if found.probe and np.linalg.cond(self.impedance()) > 1e5:
            for _ in range(4):
                springs = found.probe(np.column_stack([phasors.real, phasors.imag]))[0] @ [1, 1j]
                left = forces - springs - (found.mass * s**2 + found.damping * s) @ phasors
                phasors = phasors + np.linalg.solve(self.impedance(), left)
        return phasors

    def lags(self, ratio: float = 1) -> list[float]:
        """Behind the reference wave, from −π/2 up to 3π/2, so that antiphase is π."""
        angles = np.angle(self.phasors(ratio) + 0.0)  # or −0 would be in antiphase
        return ((np.pi / 2 - angles) % (2 * np.pi) - np.pi / 2).tolist()

    @cached_property
    def shakes(self) -> dict[Symbol, Phasor]:
        return {q: phasor for q, phasor in self.motions.items() if self._complex(phasor, 1)}

    @cached_property
    def transmission(self) -> Transmission | None:
        if self.isolator is None or self.regime is not Regime.LINEAR:
            return None
        pushed = [q for q, force in zip(self.about.free, self.forces(), strict=True) if force]
        return self.isolator.transmission(self.about, list(self.shakes), pushed)

    @cached_property
    def _slopes(self) -> list[tuple[Sum, Sum]]:
        """Of the transmitted quantity, with respect to each coordinate and its rate."""
        assert self.transmission
        value, there = self.transmission.quantity, self.about.state
        return [
            (value.diff(q).subs(there), value.diff(dot(q)).subs(there))
            for q in (*self.about.free, *self.shakes)
        ]

    def transmissibility(self, ratio: float = 1) -> float:
        shakes = [self._complex(phasor, ratio) for phasor in self.shakes.values()]
        s = 1j * self.frequency * ratio
        phasors = zip([*self.phasors(ratio), *shakes], self._slopes, strict=True)
        passed = sum(
            phasor * (self._swept(own, ratio) + self._swept(rate, ratio) * s)
            for phasor, (own, rate) in phasors
        )
        return float(abs(passed) / np.linalg.norm(shakes or self.forces(ratio)))
