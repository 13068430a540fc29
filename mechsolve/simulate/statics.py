"""The statics of any system whose equations of motion are formulae: a tree, or an arm."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, compile_sums, evaluate, term_values
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.zero import exactly_zero
from mechsolve.derive.governing import Governing
from mechsolve.derive.linearization import linear_model, nominal_of, static_residuals
from mechsolve.derive.nominal import scaled_in_time
from mechsolve.derive.stability import stability_in_symbols
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.questions import Linearization
from mechsolve.model.trials import trial_values
from mechsolve.numerics.eigen import Array
from mechsolve.simulate.equilibrium import (
    FEW_STARTS,
    Driven,
    Equilibrium,
    equilibria,
    without_rounding,
)
from mechsolve.simulate.modes import vibration
from mechsolve.simulate.precise import ROUNDING, PreciseMatrix

STARTS = 24
NEAR = 0.5  # radians between a guess and an equilibrium that it can be taken to mean
MOST_TRIALS = 60


@dataclass(frozen=True)
class _Trial:
    statics: "FormulaStatics"
    position: Array
    force: Array
    stiffness: Array

    @cached_property
    def point(self) -> dict[Symbol, float]:
        own = zip(self.statics.free, self.position.tolist(), strict=True)
        return self.statics.values | dict(own)

    def probe(self, shapes: Array) -> tuple[Array, Array]:
        return PreciseMatrix.of(self.statics.slopes, self.point).probe(shapes)

    @cached_property
    def _terms(self) -> Array:
        return np.array([sum(map(abs, term_values(r, self.point))) for r in self.statics.rows])

    @property
    def size(self) -> float:
        scales = self.statics.scales
        return max(
            (self._terms * scales).max(), abs(self.stiffness * scales * scales[:, None]).max()
        )

    @property
    def balanced(self) -> bool:
        statics = self.statics
        noise = 1e-12 * abs(self.stiffness * statics.scales).max()
        held = {name: evaluate(value, self.point) for name, value in statics.nominal.held.items()}
        state = {TIME: 0.0} | held | self.point
        lengths = (length for length in statics.governing.positive if length.has(statics.free))
        return bool((abs(self.force) <= 1e-10 * self._terms + noise).all()) and all(
            evaluate(length, state) > 0 for length in lengths
        )


class FormulaStatics:
    precision = ROUNDING

    def __init__(
        self,
        equations: Governing,
        request: Linearization,
        relations: Mapping[Symbol, Sum] | None = None,
    ) -> None:
        """`relations` gives the dependent coordinates."""
        self.system, self.free, self.request = equations.system, equations.free, request
        self.governing, self.relations = equations, relations or {}
        self.equations: Governing | None = equations
        self.nominal = nominal_of(equations, request)
        self.rows = static_residuals(equations, self.nominal)
        self.slopes = [[row.diff(q) for q in self.free] for row in self.rows]
        self.timed = [row for row in equations.residuals.values() if row.has([TIME])]
        self.rough, self.starts = bool(equations.frictions), STARTS
        if self.system.has_numbers:
            self._use(self.system.values)
        else:
            self._make_up_values()

    def _use(self, values: dict[Symbol, float]) -> None:
        system, about, self.values = self.system, self.request.about, values
        self._function = compile_sums([*self.rows, *chain(*self.slopes)], self.free, values, {})
        self.guess = np.array(
            [evaluate(about[q].value, values) if q in about else 0.0 for q in self.free]
        )
        turns = np.array([system.coordinates[q] == dim.ANGLE for q in self.free])
        lengths = [v for s, v in values.items() if system.dimension_of(s) == dim.LENGTH and v]
        length = max(map(abs, [*lengths, *self.guess[~turns]]), default=0) or 1.0
        self.scales = np.where(turns, 1.0, length)

    def _make_up_values(self) -> None:
        """For which the equilibrium that the guess means exists, and can vibrate.

        A guess that is an equilibrium for all values means itself. Any other means the most general
        one near it: a bead on a spinning hoop rides up, though it does so only if the spin is fast.
        """
        system, free, about = self.system, self.free, self.request.about
        guess = {q: about[q].value if q in about else ZERO for q in free}
        angles = [q for q in free if q in about and system.coordinates[q] == dim.ANGLE]
        alone = all(exactly_zero(system.expanded(row.subs(guess))) for row in self.rows)
        alone = alone or not any(slope.has(free) for slope in chain(*self.slopes))
        self.starts = 0 if alone else FEW_STARTS
        tried: list[tuple[tuple[int, ...], dict[Symbol, float]]] = []
        faults = []
        for values in trial_values(system, MOST_TRIALS):
            self._use(values)
            try:
                found = self.linearized(equilibria(self)[0])
            except Fault as fault:
                faults.append(fault)
                continue
            model, small = found.model, found.vibration
            assert model
            far = any(abs(found.position[q] - evaluate(guess[q], values)) > NEAR for q in angles)
            plain = sum(not value.symbols for value in model.point.values())
            rank = (far and not alone, 0 if alone else plain, not small.stable)
            tried.append(((*rank, -len(small.frequencies)), values))
            settled = stability_in_symbols(model.damping, model.stiffness, system.signs).stable
            if not any(rank[:2]) and (small.stable or (settled is False and len(free) == 1)):
                break
        if not tried:
            raise faults[0]
        self._use(min(tried, key=lambda pair: pair[0])[1])

    def at(self, position: Array, near: object) -> _Trial | None:
        try:
            found = np.array(self._function(*position.tolist()))
        except UNDEFINED:
            return None
        n = len(position)
        return _Trial(self, position, found[:n], found[n:].reshape(n, n))

    def linearized(self, trial: Any) -> Equilibrium:
        position = {q: without_rounding(trial.point[q]) for q in self.free}
        model = linear_model(self.governing, self.nominal, position)
        named = {model.point[q].expr: position[q] for q in position if model.point[q].symbols}
        numbers, there = vibration(model, self.values | named), model.held | model.point
        position |= {q: evaluate(r.subs(there), numbers.values) for q, r in self.relations.items()}
        return Equilibrium(self.free, position, self.nominal, numbers, model)

    def driven(self, about: Equilibrium, share: float, changes: Mapping[Symbol, Sum]) -> Driven:
        rows = list(self.governing.residuals.values())
        known = self.nominal.held
        if share:
            rows = [scaled_in_time(row, share, changes) for row in rows]
            known = known | about.nominal.signals(self.system, share, changes)
        else:
            rows = list(map(self.nominal.steady, rows))
        masses = [row.diff(ddot(q)) for row in rows for q in self.free]
        arguments = [TIME, *self.free, *map(dot, self.free)]
        function = compile_sums([*rows, *masses], arguments, self.values, known)
        place = np.array([about.position[q] for q in self.free])
        speed = np.array([evaluate(known[dot(q)], self.values) for q in self.free])
        n = len(rows)

        def equations(time: float, shift: Array, rates: Array) -> tuple[Array, Array]:
            found = np.array(function(time, *(place + shift).tolist(), *(speed + rates).tolist()))
            return found[n:].reshape(n, n), found[:n]

        return equations

    def sticks(self, about: Equilibrium, times: Array) -> bool:
        limits, rows = self.governing.frictions, self.governing.residuals.values()
        known = self.nominal.held | about.nominal.signals(self.system, 1, {})
        levers = [row.diff(friction) for row in rows for friction in limits]
        outputs = [*rows, *limits.values(), *levers]
        function = compile_sums(outputs, [TIME, *limits], self.values | about.position, known)
        n, count = len(rows), len(limits)
        for time in times.tolist():
            found = np.array(function(time, *[0.0] * count))
            slopes = found[n + count :].reshape(n, count)
            if np.linalg.matrix_rank(slopes) < n:
                return False
            needed = np.linalg.lstsq(slopes, -found[:n], rcond=None)[0]
            if (abs(needed) > np.array(function(time, *needed.tolist()))[n : n + count]).any():
                return False
        return True
