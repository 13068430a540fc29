"""A linkage at one instant: its rates from the loops, and its forces from the free bodies."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import compile_sums, evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.derive.loops.derivation import Analysis
from mechsolve.derive.measures import contact_force
from mechsolve.model.faults import Fault
from mechsolve.simulate.loops.rows import Array, Fit, Rows, Values, least_squares

AT_REST = 1e-10  # of the greatest speed
MOST_CORRECTIONS = 8


class Rough(NamedTuple):
    body: str
    friction: Symbol
    normal: Symbol | None
    coefficient: Sum
    coordinate: Symbol


@dataclass(frozen=True)
class Instant:
    values: Values  # of every symbol
    slack: list[Values]  # changes of the forces that the equations cannot rule out
    modes: tuple[int, ...] = ()  # for each rough slider: 0 stuck, or the way that it slides
    conditioning: float = 1.0

    @property
    def time(self) -> float:
        return self.values[TIME]

    def value(self, quantity: Sum) -> float | None:
        """None where it is statically indeterminate."""
        number = evaluate(quantity, self.values)
        for change in self.slack:
            step = max(1.0, *(abs(self.values[name]) for name in change))
            step /= max(map(abs, change.values()))
            moved = {name: self.values[name] + step * by for name, by in change.items()}
            greatest = max(map(abs, moved.values()))
            if abs(evaluate(quantity, self.values | moved) - number) > 1e-6 * greatest:
                return None
        return float(number)


class Solver:
    """Solves the printed equations, in floating point."""

    def __init__(self, analysis: Analysis, redundancy: int = 0) -> None:
        self.analysis, self.redundancy = analysis, redundancy
        linkage, tree = analysis.linkage, analysis.tree
        velocities = analysis.residuals("velocity")
        self.rates = Rows(velocities, [dot(q) for q in linkage.dependent])
        self._gaps = Rows(analysis.residuals("position"), [])
        self.accelerations = Rows(
            analysis.residuals("acceleration"), [ddot(q) for q in linkage.dependent]
        )
        self._extra_rates = Rows(velocities, [dot(q) for q in linkage.loop_coordinates])
        self.unknowns = [
            *(ddot(q) for q in linkage.coordinates if q not in linkage.motion),
            *analysis.forces,
        ]
        self._rows = Rows([*analysis.balances, *analysis.residuals("acceleration")], self.unknowns)
        self.rough = [
            Rough(
                name,
                friction,
                contact_force(tree, name, "N"),
                linkage.bodies[name].joint.friction,  # type: ignore[attr-defined]
                linkage.bodies[name].joint.freedoms()[0].coordinate,
            )
            for name, friction in tree.names.frictions.items()
        ]
        movement, spans = tree.newton_euler.movement, []
        for closure in linkage.loop_coordinates.values():
            start, end = closure.ends
            gap = movement.position(end) - movement.position(start)
            spans += [gap.x, gap.y, movement.angle(start.body)]
        self._given = [*linkage.parameters, *linkage.owners]
        self._spans = compile_sums(spans, self._given, {}, {})

    def posed(self, state: Mapping[Symbol, float]) -> Values:
        """With the distance along each slot, and the angle of each link."""
        values = dict(state)
        spans = self._spans(*(values[name] for name in self._given))
        for k, (q, closure) in enumerate(self.analysis.linkage.loop_coordinates.items()):
            x, y, frame = spans[3 * k : 3 * k + 3]
            values[q] = closure.measured(complex(x, y), frame, values)
        return values

    def instant(self, state: Mapping[Symbol, float], own_rates: bool = False) -> Instant:
        """From an assembled state. With `own_rates`, only the inputs' rates are taken from it."""
        values = self.posed(state)
        values |= (self.rates if own_rates else self._extra_rates).solved(values)
        if possible := list(self._possible(values)):
            # Strong friction may also allow a second, wedged solution, with the normal force
            # reversed and greater. The lighter one is what grows out of the smooth case.
            alike = (own for own in possible if own.modes == possible[0].modes)
            return min(alike, key=self._pressure)
        path = (*self.analysis.linkage.bodies[self.rough[0].body].path, "joint", "friction")
        raise Fault(
            f"at t = {values[TIME]:.4g} s friction jams the linkage: no forces give this motion",
            "lower the coefficient, or keep the links further from square to the guide",
            path,
        )

    def _possible(self, values: Values) -> Iterator[Instant]:
        for modes, fit in self._with_friction(self._rows.at(values), values):
            found = dict(zip(self.unknowns, fit.unknowns.tolist(), strict=True))
            if self._obeys_coulomb(modes, values | found, bool(len(fit.slack))):
                slack = [dict(zip(self.unknowns, row.tolist(), strict=True)) for row in fit.slack]
                ways = tuple(mode for mode, _ in modes)
                yield Instant(values | found, slack, ways, fit.conditioning)

    def _pressure(self, instant: Instant) -> float:
        return sum(abs(instant.values[own.normal]) for own in self.rough if own.normal is not None)

    def virtual(self, state: Mapping[Symbol, float], q: Symbol) -> Values:
        """The state with one input moving at unit rate, and the others at rest."""
        inputs = self.analysis.linkage.inputs_of_motion
        values = dict(state) | {dot(p): float(p == q) for p in inputs}
        return values | self.rates.solved(values)

    def stepped(self, start: Values, q: Symbol, step: float) -> tuple[Values, float] | None:
        """`closed`, after a step of one input."""
        coordinates, ratios = self.analysis.linkage.coordinates, self.virtual(start, q)
        return self.closed(start | {p: start[p] + step * ratios[dot(p)] for p in coordinates})

    def closed(self, guess: Values) -> tuple[Values, float] | None:
        """The nearby pose in which the loops close, with its conditioning; if there is one."""
        linkage, values = self.analysis.linkage, dict(guess)
        for _ in range(MOST_CORRECTIONS):
            rows = self.rates.at(values)
            rows[:, -1:] = self._gaps.at(values)
            fit = least_squares(rows)
            for p, change in zip(linkage.dependent, fit.unknowns.tolist(), strict=True):
                values[p] += change
            if abs(fit.unknowns).max(initial=0) < 1e-9:
                return values, fit.conditioning
        return None

    def swept(self, values: Values, q: Symbol, step: float, count: int) -> Iterator[Values]:
        """Poses along the branch as one input moves, until its loops come near a singular pose."""
        for _ in range(count):
            values, conditioning = self.stepped(values, q, step) or (values, 0.0)
            if conditioning < 0.08:
                return
            yield values

    def _is_resting(self, rough: Rough, values: Values) -> bool:
        fastest = max(abs(values[rate]) for rate in self.analysis.linkage.rates)
        return abs(values[dot(rough.coordinate)]) <= AT_REST * max(fastest, 1.0)

    def _with_friction(
        self, rows: Array, values: Values
    ) -> Iterator[tuple[tuple[tuple[int, int], ...], Fit]]:
        """|N| makes the equations piecewise linear: try each way of sliding, and each sign of N."""
        choices = []
        for rough in self.rough:
            way = int(np.sign(values[dot(rough.coordinate)]))
            ways = (1, -1) if self._is_resting(rough, values) else (way,)
            choices.append([(0, 0)] * (len(ways) - 1) + list(product(ways, (1, -1))))
        for modes in product(*choices):
            laws = [self._law(r, *mode, values) for r, mode in zip(self.rough, modes, strict=True)]
            fit = least_squares(np.vstack([rows, *laws]), self.redundancy)
            if fit.consistent or not modes:
                yield modes, fit

    def _law(self, rough: Rough, way: int, pressing: int, values: Values) -> Array:
        row, place = np.zeros(len(self.unknowns) + 1), self.unknowns.index
        acceleration = ddot(rough.coordinate)
        if way:
            row[place(rough.friction)] = 1
            if rough.normal is not None:
                row[place(rough.normal)] = -way * pressing * evaluate(rough.coefficient, values)
        elif acceleration in self.unknowns:
            row[place(acceleration)] = 1
        else:
            row[-1] = values[acceleration]
        return row

    def _obeys_coulomb(
        self, modes: tuple[tuple[int, int], ...], values: Values, indeterminate: bool
    ) -> bool:
        noise = 1e-9 * (1 + max(abs(values[name]) for name in self.unknowns))
        for rough, (way, pressing) in zip(self.rough, modes, strict=True):
            normal = values[rough.normal] if rough.normal is not None else 0.0
            if not way:
                limit = evaluate(rough.coefficient, values) * abs(normal) + noise
                if abs(values[rough.friction]) > limit and not indeterminate:
                    return False
            elif normal * pressing < -noise or (
                self._is_resting(rough, values) and values[ddot(rough.coordinate)] * way < -noise
            ):
                return False
        return True
