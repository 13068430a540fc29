"""The rates or the accelerations that the constraints allow, narrowed by one value at a time."""

from collections.abc import Mapping, Sequence

import numpy as np
from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.simulate.loops.rows import Array, Rows, Values

SMALL = 1e-7


class Allowed:
    """One solution of the linear equations, and the ways in which it may still change."""

    def __init__(self, equations: Sequence[Sum], sizes: Mapping[Symbol, float], at: Values) -> None:
        self.names, self.sizes = list(sizes), sizes
        self.point: Array = np.zeros(len(sizes))
        self.ways: Array = np.eye(len(sizes))
        if equations:
            rows = Rows(equations, self.names).at(at) * [*sizes.values(), 1]
            rows /= abs(rows[:, :-1]).max() or 1
            self.point = np.linalg.lstsq(rows[:, :-1], -rows[:, -1], rcond=SMALL)[0]
            _, singular, ways = np.linalg.svd(rows[:, :-1])
            self.ways = ways[int((singular > SMALL * singular[0]).sum()) :]

    def is_free(self, name: Symbol) -> bool:
        return bool(np.linalg.norm(self.ways[:, self.names.index(name)]) > SMALL)

    def value(self, name: Symbol) -> float:
        own = float(self.point[self.names.index(name)])
        return 0.0 if abs(own) < 1e-11 * abs(self.point).max() else own * self.sizes[name]

    def agrees(self, name: Symbol, value: float) -> bool:
        gap = abs(value - self.value(name)) / self.sizes[name]
        return bool(gap <= SMALL * abs(self.point).max())

    def fix(self, name: Symbol, value: float) -> None:
        """Of one that is free."""
        index = self.names.index(name)
        shares = self.ways[:, index]
        way = shares @ self.ways / (shares @ shares)
        self.point = self.point + way * (value / self.sizes[name] - self.point[index])
        self.ways = self.ways - np.outer(shares, way)

    def fix_rest(self, wishes: Sequence[Symbol]) -> list[Symbol]:
        """Sets the first of these to 0 that together leave nothing free, and returns them."""
        fixed = []
        for name in wishes:
            if self.is_free(name):
                self.fix(name, 0.0)
                fixed.append(name)
        return fixed
