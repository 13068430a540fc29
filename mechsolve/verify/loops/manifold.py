"""Seeded states, in high precision, at which the loops are closed and stay closed."""

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import mpmath
import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.zero import DIGITS, NEGLIGIBLE, SAMPLES
from mechsolve.simulate.loops.instants import Solver
from mechsolve.simulate.loops.rows import Values, least_squares
from mechsolve.verify.meshing import always_mesh
from mechsolve.verify.sampling import SamplePoint

MOST_STEPS = 6


class NearbyPoint(SamplePoint):
    """Parameters and inputs stay near their given values, so that the assembly keeps its branch.

    An identity between analytic functions that holds near a pose holds on its whole branch.
    """

    manifold: "Manifold"

    def _choose(self, name: Symbol) -> Any:
        linkage, start = self.manifold.analysis.linkage, self.manifold.start
        parameter = linkage.parameters.get(name)
        defined = name in self.definitions or (parameter and parameter.definition is not None)
        if defined or not (parameter or name in linkage.coordinates or name == TIME):
            return super()._choose(name)
        stray = random.Random(f"{self.seed} {name}").uniform(-1, 1) * self.manifold.reach
        if name == TIME:
            speeds = (abs(start[dot(q)]) / self.manifold.unit(q) for q in linkage.motion)
            return mpmath.mpf(abs(stray) / max([1.0, *speeds]))
        if not parameter:
            return mpmath.mpf(start[name] + stray * self.manifold.unit(name))
        fixed = self.as_given or parameter.made_up
        return mpmath.mpf(f"{start[name] * (1 + stray * (not fixed)):.15g}")


class Manifold:
    """The loops are closed by the relative-motion equations; Lagrange's must then hold too."""

    def __init__(self, solver: Solver, start: Values) -> None:
        analysis = self.analysis = solver.analysis
        self.start, self._solver = start, solver
        self._dependent = analysis.linkage.dependent
        self._given = [*analysis.linkage.parameters, *analysis.linkage.inputs_of_motion]
        self._gaps = analysis.residuals("position")
        fit = least_squares(np.pad(self._jacobian(start), ((0, 0), (0, 1))))
        self.conditioning = 0.0 if len(fit.slack) else fit.conditioning
        self.reach = 0.05 * self.conditioning**2
        lengths = [abs(x) for gap in self._gaps for x in (evaluate(term, start) for term in gap)]
        self.length = max(lengths, default=1.0) or 1.0
        self._points: list[NearbyPoint] = []

    def _jacobian(self, point: Mapping[Symbol, Any]) -> np.ndarray:
        """In floats, which steer the corrections but do not limit their precision."""
        linkage = self.analysis.linkage
        pose = {name: float(point[name]) for name in (*linkage.parameters, *linkage.coordinates)}
        return self._solver.rates.at(dict.fromkeys(linkage.rates, 0.0) | pose)[:, :-1]

    def unit(self, q: Symbol) -> float:
        return self.length if self.analysis.linkage.coordinates[q].length else 1.0

    def __call__(self) -> Iterator[NearbyPoint]:
        """The inputs, their rates and the forces are all arbitrary."""
        if not self._points:
            with mpmath.workdps(DIGITS):
                self._points = list(islice(self.closed(self.analysis.unaccelerated), SAMPLES + 3))
                for point in self._points:
                    self.solve(point, self.analysis.residuals("acceleration"), self._accelerations)
        return iter(self._points)

    @property
    def _accelerations(self) -> list[Symbol]:
        return [ddot(q) for q in self._dependent]

    def closed(self, definitions: Mapping[Symbol, Sum]) -> Iterator[NearbyPoint]:
        """With positions and rates. Lengths vary, unless only the given ones close the loops."""
        linkage, movement = self.analysis.linkage, self.analysis.tree.newton_euler.movement
        positive, as_given = movement.assumed_positive, not always_mesh(movement)
        for seed in range(3 * SAMPLES):
            point = NearbyPoint(linkage, definitions, seed, as_given)
            point.manifold = self
            try:
                if not self._close(point):
                    as_given = True
                    continue
                self.solve(
                    point, self.analysis.residuals("velocity"), list(map(dot, self._dependent))
                )
                if all(evaluate(length, point, mpmath) > 0 for length in positive):
                    yield point
            except (*UNDEFINED, TypeError):
                continue

    def _close(self, point: NearbyPoint) -> bool:
        given = {name: float(point[name]) for name in self._given}
        if (rough := self._solver.closed(self.start | given)) is None:
            return False
        point.update({q: mpmath.mpf(rough[0][q]) for q in self._dependent})
        for _ in range(MOST_STEPS):
            gaps = [evaluate(gap, point, mpmath) for gap in self._gaps]
            if max(map(abs, gaps)) < 1e4 * mpmath.mp.eps * self.length:
                return True
            steps = _corrected(self._jacobian(point), gaps)
            for q, step in zip(self._dependent, steps, strict=True):
                point[q] += step
        return False

    def solve(
        self, point: NearbyPoint, residuals: Sequence[Sum], unknowns: Sequence[Symbol]
    ) -> None:
        """For the dependent rates or accelerations. Each pass gains the digits of a float."""
        point.update(dict.fromkeys(unknowns, mpmath.mpf(0)))
        matrix = self._jacobian(point)
        for _ in range(1 + mpmath.mp.dps // 15):
            gaps = [evaluate(residual, point, mpmath) for residual in residuals]
            for name, step in zip(unknowns, _corrected(matrix, gaps), strict=True):
                point[name] += step

    def at_rest(self) -> list[Symbol]:
        """The coordinates that no motion of the linkage changes."""
        points = list(self())
        with mpmath.workdps(DIGITS):
            return [q for q in self._dependent if all(abs(p[dot(q)]) < NEGLIGIBLE for p in points)]

    def followers(self) -> dict[Symbol, Sum]:
        """Angles that stay fixed, or turn with or against an input, a whole right angle apart."""
        linkage, points = self.analysis.linkage, list(self())
        angles = [q for q, dimension in linkage.coordinates.items() if not dimension.length]
        leads = [
            Sum(),
            *(Sum.of(p) * k for p in linkage.inputs_of_motion if p in angles for k in (1, -1)),
        ]
        found = {}
        with mpmath.workdps(DIGITS):
            for q in (q for q in linkage.dependent if q in angles):
                for lead in leads:
                    apart = evaluate(Sum.of(q) - lead, self.start)
                    value = lead + QUARTER * round(apart / (np.pi / 2))
                    if all(abs(evaluate(value - q, p, mpmath)) < NEGLIGIBLE for p in points):
                        found[q] = value
        return found


def _corrected(matrix: np.ndarray, gaps: Sequence[Any]) -> list[Any]:
    """The change that removes the gaps. They may be far below the range of a float's precision."""
    size = max(map(abs, gaps)) or 1
    rows = np.column_stack([matrix, [float(gap / size) for gap in gaps]])
    return [size * step for step in least_squares(rows).unknowns.tolist()]
