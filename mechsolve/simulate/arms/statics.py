"""The statics of an arm that has no formulae, by inverse dynamics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.derive.arms.numbers import state_of
from mechsolve.derive.governing import Governing
from mechsolve.derive.linearization import rate_not_steady
from mechsolve.derive.nominal import Dependence, constant_part, nominal_motion, scaled_in_time
from mechsolve.model.questions import Linearization
from mechsolve.numerics.trees.lagrange import STEP
from mechsolve.numerics.trees.recursion import recurse
from mechsolve.numerics.trees.tree import Array
from mechsolve.simulate.arms.dynamics import ArmDynamics
from mechsolve.simulate.equilibrium import Driven, Equilibrium, without_rounding
from mechsolve.simulate.modes import Vibration
from mechsolve.simulate.precise import PreciseMatrix, Shifts, shifted

PRECISION = 1e-12  # of the entries of M, C and K
STARTS, MOST_SEARCHED = 12, 2  # further equilibria are sought with up to so many freedoms
Values = dict[Symbol, float]


@dataclass(frozen=True)
class _Trial:
    statics: "ArmStatics"
    position: Array
    force: Array

    @cached_property
    def stiffness(self) -> Array:
        return self.statics.slopes(self.statics.values(self.position), 0)

    @cached_property
    def _general(self) -> float:
        """The efforts in a general state give a scale to forces that are nothing but rounding."""
        state = state_of(self.statics.system, self.statics.values(self.position))
        return float(abs(self.statics.needed(np.array(state) + 0.37)).max())

    @property
    def size(self) -> float:
        return max(self._general, abs(self.stiffness).max())

    @property
    def balanced(self) -> bool:
        return bool(abs(self.force).max() <= 1e-12 * abs(self.stiffness).max() + 1e-14 * self.size)

    @cached_property
    def precise(self) -> PreciseMatrix:
        """The stiffness: that of the arm's own weight and spin, and that of the given efforts."""
        statics, values = self.statics, self.statics.values(self.position)
        own = statics.own_slopes(values, 0)
        given = [[effort.diff(q) for q in statics.free] for effort in statics.efforts]
        size = 10 * max(self._general, abs(own).max())

        def stiffness(shifts: Shifts) -> Any:
            errors = size * np.reshape(abs(shifts(own.size)), own.shape)
            return own + errors - shifted(given, values, shifts)

        return PreciseMatrix.sampled(stiffness)

    def probe(self, shapes: Array) -> tuple[Array, Array]:
        return self.precise.probe(shapes)


class ArmStatics:
    """The efforts that the free joints lack, near a state of steady motion."""

    precision = PRECISION
    equations: Governing | None = None

    def __init__(self, dynamics: ArmDynamics, request: Linearization) -> None:
        self.dynamics, arm, drive, about = dynamics, dynamics.arm, dynamics.drive, request.about
        self.system, self.free = arm, drive.free(arm)
        self.guess: Array = np.array(
            [evaluate(about[q].value, dynamics.values) if q in about else 0.0 for q in self.free]
        )
        self.scales: Array = np.ones(len(self.free))
        self.starts = STARTS if len(self.free) <= MOST_SEARCHED else 0
        self._given = [drive.net_effort(arm, q) for q in self.free]
        self.efforts = list(map(constant_part, self._given))
        self.timed = [effort for effort in self._given if effort.has([TIME])]
        motion = partial(nominal_motion, arm, drive.time_functions(arm), self.free, request)
        self.nominal = motion(lambda q, path: Dependence.NONE)
        self.nominal = motion(self._dependence)
        resting = [not self.nominal.held[dot(q)] for q in self.free]
        self._static_limits = np.array(dynamics.rig.coulomb)[dynamics.free] * resting
        self.rough = bool(self._static_limits.any())

    def _dependence(self, q: Symbol, path: Sum) -> Dependence:
        values = self.values(self.guess + 0.37)
        growing = [q, dot(q)] if path.diff(TIME).has([TIME]) else [q]
        felt = any(self._changes_with(name, values) for name in growing)
        return Dependence.OTHER if felt else Dependence.NONE

    def _changes_with(self, name: Symbol, values: Values) -> bool:
        scale = abs(self.slopes(values, 0)).max() + 1e-5
        change = self.residual(values | {name: values[name] + 1}) - self.residual(values)
        return bool(abs(change).max() > 1e-9 * scale)

    def values(self, position: Array) -> Values:
        known = self.dynamics.values
        held = {name: evaluate(value, known) for name, value in self.nominal.held.items()}
        return {**known, **held, **dict(zip(self.free, position.tolist(), strict=True))}

    def needed(self, state: Array) -> Array:
        rig = self.dynamics.rig
        q, rates, accelerations = map(rig.tree.tied, state, range(3))
        efforts = recurse(rig.tree, q, rates, accelerations, range(len(q))).efforts
        dry = rig.coulomb * np.sign(rates.real)
        return (efforts + rig.viscous * rates + dry)[self.dynamics.free]

    def residual(self, values: Values, efforts: Sequence[Sum] = ()) -> Array:
        applied = [evaluate(effort, values) for effort in efforts or self.efforts]
        return self.needed(np.array(state_of(self.system, values))) - applied

    def slopes(self, values: Values, order: int) -> Array:
        """Against the coordinates, their rates or their accelerations: K, C or M."""
        names = (self.free, list(map(dot, self.free)), list(map(ddot, self.free)))[order]
        given = [[evaluate(effort.diff(name), values) for name in names] for effort in self.efforts]
        return self.own_slopes(values, order) - given

    def own_slopes(self, values: Values, order: int) -> Array:
        """Without those of the given efforts."""
        columns = []
        for joint in self.dynamics.free:
            state = np.array(state_of(self.system, values), dtype=complex)
            state[order, joint] += 1j * STEP
            columns.append(self.needed(state).imag / STEP)
        return np.array(columns).T

    def at(self, position: Array, near: object) -> _Trial | None:
        try:
            return _Trial(self, position, self.residual(self.values(position)))
        except UNDEFINED:
            return None

    def linearized(self, trial: Any) -> Equilibrium:
        position = dict(zip(self.free, map(without_rounding, trial.position.tolist()), strict=True))
        values = self.values(trial.position) | position
        for q in self.free:
            if values[dot(q)] and self._changes_with(q, values):
                raise rate_not_steady(q)
        self.dynamics.require_inertia_at(values)
        stiffness, damping, mass = trial.precise.numbers, *(self.slopes(values, k) for k in (1, 2))
        # Rounding alone would make a neutral joint stable or unstable.
        for matrix, floor in ((damping, abs(mass).max()), (mass, 0)):
            matrix[abs(matrix) <= PRECISION * max(abs(matrix).max(), floor)] = 0
        known = dict(self.dynamics.values)
        numbers = Vibration(known, mass, damping, stiffness, PRECISION, trial.probe)
        return Equilibrium(self.free, position, self.nominal, numbers)

    def driven(self, about: Equilibrium, share: float, changes: Mapping[Symbol, Sum]) -> Driven:
        steady = self.values(np.array([about.position[q] for q in self.free]))
        signals = about.nominal.signals(self.system, share, changes)
        efforts = [scaled_in_time(effort, share, changes) for effort in self._given]
        names = [*self.free, *map(dot, self.free)]

        def equations(time: float, shift: Array, rates: Array) -> tuple[Array, Array]:
            values = steady | {TIME: time}
            values |= {name: evaluate(law, values) for name, law in signals.items()}
            values |= {n: values[n] + h for n, h in zip(names, [*shift, *rates], strict=True)}
            resting = self._static_limits * np.sign(rates)
            return self.slopes(values, 2), self.residual(values, efforts) - resting

        return equations

    def sticks(self, about: Equilibrium, times: Array) -> bool:
        equations, still = self.driven(about, 1, {}), np.zeros(len(self.free))
        needs = (abs(equations(time, still, still)[1]) for time in times.tolist())
        return bool(self._static_limits.all()) and all(
            (need <= self._static_limits).all() for need in needs
        )
