"""Stuck contacts that hold one freedom together, so that statics leaves their shares open.

The bodies stay at rest for as long as any sharing keeps every contact within its limits.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mechsolve.numerics.coulomb import SLIGHT, Array, Friction, Modes


class SharedFriction(Friction):
    """`holding` has a row [coefficients, rest] for each force that must not be negative."""

    def __init__(self, rows: Array, mu_kinetic: Array, mu_static: Array, holding: Array) -> None:
        super().__init__(rows, mu_kinetic, mu_static)
        self.holding = holding

    def _with_signs(self, modes: Modes, signs: NDArray[np.integer]) -> tuple[Array, Array] | None:
        case = super()._with_signs(modes, signs)
        if case is None or 0 not in modes:
            return case
        unknowns = self._roomiest(modes, case[0])
        normals = self.normals @ np.append(unknowns / self.units, 1)
        return unknowns, normals * signs < -SLIGHT * (1 + abs(normals).max())

    def ways(self, modes: Modes, unknowns: Array) -> Array:
        """In its columns, the changes of the unknowns that no equation notices."""
        signs = np.sign(self._normals @ np.append(unknowns, 1))
        own = np.eye(len(self.units) + 1)[self.size : -1]
        slipping = own - (signs * modes * self.mu_kinetic)[:, None] * self.normals
        laws = np.where(np.array(modes)[:, None], slipping, self.gains)
        _, sizes, ways = np.linalg.svd(np.vstack([self.motion, laws])[:, :-1])
        found = ways[sizes < 1e-10 * max(sizes.max(), 1)].T * self.units[:, None]
        return found / np.linalg.norm(found, axis=0)

    def _reserves(self, modes: Modes, unknowns: Array) -> Array:
        """A row for what each stuck contact has to spare, either way."""
        stuck = np.array(modes) == 0
        signs = np.where(self._normals @ np.append(unknowns, 1) < 0, -1, 1)
        limits = ((self.mu_static * signs)[:, None] * self._normals)[stuck]
        own = np.eye(len(self.units) + 1)[self.size : -1][stuck]
        return np.vstack([limits - own, limits + own])

    def _roomiest(self, modes: Modes, unknowns: Array) -> Array:
        """Where the usual sharing breaks a limit: that which leaves the most to spare."""
        reserves, point = self._reserves(modes, unknowns), np.append(unknowns, 1)
        every = np.vstack([reserves, self.holding])
        if (every @ point).min() > 0 or not (ways := self.ways(modes, unknowns)).size:
            return unknowns
        for rows in (every, reserves):
            slopes, spare = rows[:, :-1] @ ways, rows @ point
            scale, felt = abs(spare).max(), abs(slopes).max(axis=1) > 1e-9
            if not (scale and felt.any()):
                continue
            # The unknowns are the change, and the least reserve.
            slopes = np.column_stack([slopes, -np.ones(len(slopes))])[felt]
            best = _least(-np.eye(slopes.shape[1])[-1], slopes, spare[felt] / scale)
            if best is not None and best[-1] >= 0:
                return unknowns + ways @ best[:-1] * scale
        return unknowns

    def extremes(self, modes: Modes, unknowns: Array) -> list[Array]:
        """The sharings that differ most, of those that keep within every limit."""
        if 0 not in modes or not (ways := self.ways(modes, unknowns)).size:
            return []
        rows = np.vstack([self._reserves(modes, unknowns), self.holding])
        slopes, spare = rows[:, :-1] @ ways, np.maximum(rows @ np.append(unknowns, 1), 0)
        scale, goals = spare.max() or 1, np.eye(ways.shape[1])
        changes = (_least(goal, slopes, spare / scale) for goal in (*goals, *-goals))
        return [unknowns + ways @ change * scale for change in changes if change is not None]


def _least(cost: Array, slopes: Array, spare: Array) -> Array | None:
    """The cheapest change that overdraws nothing. Bodies at rest ask this again and again."""
    return _programme(tuple(cost), tuple(map(tuple, slopes.round(13))), tuple(spare.round(13)))


@lru_cache(256)
def _programme(cost: tuple, slopes: tuple, spare: tuple) -> Array | None:
    from scipy.optimize import linprog

    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    return linprog(cost, A_ub=-np.array(slopes), b_ub=spare, bounds=(-100, 100), options=tight).x
