"""The steady response of the linear equations to a harmonic forcing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.harmonic import SWEEP, Excitation, Phasor
from mechsolve.derive.linearization import LinearModel
from mechsolve.model import dimensions as dim
from mechsolve.model.faces import resultant
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import Damper, Spring
from mechsolve.simulate.modes import Complexes, Vibration


@dataclass(frozen=True)
class Response:
    """`ratio` is the forcing frequency over its given value."""

    derivation: Derivation
    model: LinearModel
    vibration: Vibration
    excitation: Excitation

    @cached_property
    def frequency(self) -> float:
        return evaluate(self.excitation.frequency, self.vibration.values)

    def _complex(self, phasor: Phasor, ratio: float) -> complex:
        return complex(*(evaluate(part, self.vibration.values | {SWEEP: ratio}) for part in phasor))

    def forces(self, ratio: float = 1) -> Complexes:
        return np.array([self._complex(phasor, ratio) for phasor in self.excitation.forcing])

    def impedance(self, ratio: float = 1) -> Complexes:
        s, found = 1j * self.frequency * ratio, self.vibration
        return found.mass * s**2 + found.damping * s + found.stiffness

    @property
    def resonant(self) -> bool:
        """Whether the forcing meets an undamped mode, so that no steady motion exists."""
        gaps = abs(self.vibration.roots - 1j * abs(self.frequency))
        return bool(gaps.min() < 1e-8 * abs(self.frequency))

    @property
    def still(self) -> bool:
        """Whether the forcing has no amplitude with the given values."""
        return not self.forces().any()

    def phasors(self, ratio: float = 1) -> Complexes:
        if ratio == 1:
            return self._refined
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
    def _shakes(self) -> dict[Symbol, Phasor]:
        return {q: p for q, p in self.excitation.motions.items() if self._complex(p, 1)}

    @cached_property
    def transmission(self) -> tuple[str, Sum] | None:
        """What an isolator passes on: ("motion", the last body's displacement along the support's
        line), or ("force", the force on the ground along the line of the one applied force)."""
        mechanism, movement = self.derivation.mechanism, self.derivation.newton_euler.movement
        shaken = [q for q in self._shakes if mechanism.coordinates[q] == dim.LENGTH]
        pushed = [q for q, f in zip(mechanism.independent, self.forces(), strict=True) if f]
        if len(shaken) == 1:
            last = mechanism.owners[mechanism.independent[-1]]
            return "motion", movement.position(last.com).dot(self._line(shaken[0]))
        if not self._shakes and [mechanism.coordinates[q] for q in pushed] == [dim.LENGTH]:
            mounts = [force for force in mechanism.forces if isinstance(force, Spring | Damper)]
            loads = [load for f in mounts for load in f.loads(movement) if load.body == GROUND]
            return ("force", resultant(loads).dot(self._line(pushed[0]))) if loads else None
        return None

    def _line(self, q: Symbol) -> Vec:
        velocity = self.derivation.newton_euler.movement.travels[
            self.derivation.mechanism.owners[q].name
        ].velocity
        return velocity.map(lambda size: size.diff(dot(q))).subs(self.model.held | self.model.point)

    @cached_property
    def _slopes(self) -> dict[Symbol, tuple[float, float]]:
        """Of the transmitted quantity, with respect to each coordinate and its rate."""
        assert self.transmission is not None
        value = self.transmission[1].subs(self.derivation.newton_euler.relations)
        there = self.model.held | self.model.point
        slopes = {}
        for q in (*self.derivation.mechanism.independent, *self._shakes):
            own, rate = (
                evaluate(value.diff(s).subs(there), self.vibration.values) for s in (q, dot(q))
            )
            slopes[q] = own, rate
        return slopes

    def transmissibility(self, ratio: float = 1) -> float:
        shakes = [self._complex(phasor, ratio) for phasor in self._shakes.values()]
        s = 1j * self.frequency * ratio
        phasors = zip([*self.phasors(ratio), *shakes], self._slopes.values(), strict=True)
        passed = sum(phasor * (own + rate * s) for phasor, (own, rate) in phasors)
        return float(abs(passed) / np.linalg.norm(shakes or self.forces(ratio)))
