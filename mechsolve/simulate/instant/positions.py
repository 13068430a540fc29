"""Finds the positions that an instant leaves to its loops, cords and gears."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, compile_sums
from mechsolve.algebra.sums import Sum
from mechsolve.numerics.partitioning.assembly import CLOSED, Equations, Fit, assemble, descend
from mechsolve.numerics.partitioning.system import Array

Values = dict[Symbol, float]
FLAT = 1e-4  # a slope below which the equations may not fix a position
NUDGE = 0.03
STARTS = 16


class Closing:
    """`sizes` makes a pure number of each position that may be sought. `length` does for gaps."""

    def __init__(
        self,
        gaps: Sequence[Sum],
        constants: Mapping[Symbol, float],
        sizes: Mapping[Symbol, float],
        angles: Sequence[Symbol],
        length: float,
    ) -> None:
        self.names, self.sizes, self.angles, self.length = list(sizes), sizes, angles, length
        entries = [own for gap in gaps for own in (gap, *map(gap.diff, self.names))]
        self._table, self.count = compile_sums(entries, self.names, constants, {}), len(gaps)

    def closed(self, guess: Values, sought: Sequence[Symbol], far: bool = True) -> Values | None:
        """The solution that is nearest to the guess. Unless it may be `far`, only a close one."""
        equations, start = self._equations(guess, sought), self._point(guess, sought)
        if not (self.count and sought):
            fit = Fit(start, equations(start)[0])
        elif far:
            fit = assemble(equations, start, [q in self.angles for q in sought])
        else:
            fit = descend(equations, start)
        return self._values(guess, sought, fit.point) if fit.error < CLOSED else None

    def can_move(self, pose: Values, sought: Sequence[Symbol], q: Symbol) -> bool:
        """A lack of slope does not show it, since a double root has none."""
        if abs(self._slack(pose, sought)[:, sought.index(q)]).max(initial=0) < FLAT:
            return False
        others = [p for p in sought if p != q]
        moved = (pose | {q: pose[q] + way * NUDGE * self.sizes[q]} for way in (1, -1))
        return any(self.closed(own, others, far=False) for own in moved)

    def sharpened(self, pose: Values, sought: Sequence[Symbol]) -> Values:
        """A double root comes with half its figures. The rest follow from its lack of slope."""
        slack = self._slack(pose, sought)
        if len(slack) != 1:
            return pose
        equations, count = self._equations(pose, sought), len(sought)

        def gaps(point: Array) -> Array:
            (residuals, slopes), way = equations(point[:count]), point[count:]
            return np.concatenate([residuals, slopes @ way, [slack[0] @ way - 1]])

        def widened(point: Array) -> tuple[Array, Array]:
            steps = 1e-6 * np.eye(2 * count)
            return gaps(point), np.array(
                [gaps(point + h) - gaps(point - h) for h in steps]
            ).T / 2e-6

        fit = descend(widened, np.concatenate([self._point(pose, sought), slack[0]]))
        return self._values(pose, sought, fit.point[:count]) if fit.error < CLOSED else pose

    def rival(
        self, pose: Values, sought: Sequence[Symbol], kept: Sequence[Symbol]
    ) -> Values | None:
        """Another assembly, which agrees with this one in the positions that are `kept`."""
        random = np.random.default_rng(0)
        for _ in range(STARTS if self.count and sought else 0):
            point = self._point(pose, sought) + random.uniform(-math.pi, math.pi, len(sought))
            other = self.closed(self._values(pose, sought, point), sought, far=False)
            if other and (apart := self.differing(pose, other)) and not set(apart) & set(kept):
                return other
        return None

    def differing(self, pose: Values, other: Values) -> list[Symbol]:
        def gap(q: Symbol) -> float:
            change = (other[q] - pose[q]) / self.sizes[q]
            return abs(math.remainder(change, math.tau) if q in self.angles else change)

        return [q for q in self.names if gap(q) > 10 * FLAT]

    def _slack(self, pose: Values, sought: Sequence[Symbol]) -> Array:
        """Rows: the changes that open no gap, to first order."""
        if not (self.count and sought):
            return np.eye(len(sought))
        _, sizes, ways = np.linalg.svd(self._equations(pose, sought)(self._point(pose, sought))[1])
        return ways[int((sizes > FLAT).sum()) :]

    def _point(self, pose: Values, sought: Sequence[Symbol]) -> Array:
        return np.array([pose[q] / self.sizes[q] for q in sought])

    def _values(self, pose: Values, sought: Sequence[Symbol], point: Array) -> Values:
        return pose | {q: x * self.sizes[q] for q, x in zip(sought, point.tolist(), strict=True)}

    def _equations(self, pose: Values, sought: Sequence[Symbol]) -> Equations:
        columns = [1 + self.names.index(q) for q in sought]
        sizes, shape = np.array([self.sizes[q] for q in sought]), (self.count, 1 + len(self.names))

        def equations(point: Array) -> tuple[Array, Array]:
            values, table = self._values(pose, sought, point), np.full(shape, 1e30)
            with suppress(*UNDEFINED):
                table = np.reshape(self._table(*(values[q] for q in self.names)), shape)
            return table[:, 0] / self.length, table[:, columns] * sizes / self.length

        return equations
