"""What the symbols of M q'' = b stand for. Newton and Euler's are printed; these are Lagrange's."""

from collections.abc import Sequence

import numpy as np

from mechsolve.algebra.rates import dot
from mechsolve.derive.derivation import Derivation
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Meaning, Name
from mechsolve.verify.reading import Point, Reading, meant, read


class ByLagrange:
    """Its rows and columns are the independent coordinates, counted from 0."""

    def __init__(self, derivation: Derivation) -> None:
        coordinates = derivation.mechanism.independent
        rows = [derivation.lagrange.rows[q] for q in coordinates]
        self.residuals = [row.momentum_rate - row.gradient - row.force for row in rows]
        self.mass = [[row.momentum.diff(dot(q)) for q in coordinates] for row in rows]
        self.load = [-own.at_zero(derivation.accelerations) for own in self.residuals]

    def determinant(self, members: Sequence[int]) -> Meaning:
        formula = m.Call("det", Name("M", means=self._block(members)))
        return lambda point: read(formula, point)

    def acceleration(self, index: int, members: Sequence[int]) -> Meaning:
        """Solved for in numbers, with the `members` to which the mass matrix couples it."""

        def meaning(point: Point) -> Reading:
            mass = np.atleast_2d(meant(self._block(members), point).value)
            loads, sizes = zip(*(meant(self.load[i], point) for i in members), strict=True)
            inverse = np.linalg.inv(mass)
            solved, place = inverse @ loads, members.index(index)
            size = abs(inverse) @ (sizes + abs(mass) @ abs(solved))
            return Reading(float(solved[place]), float(size[place]))

        return meaning

    def _block(self, members: Sequence[int]) -> Meaning:
        return [[self.mass[i][j] for j in members] for i in members]
