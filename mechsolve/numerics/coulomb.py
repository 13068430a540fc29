"""Sticking and sliding at one instant, where the normal forces depend on the accelerations."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Modes = tuple[int, ...]  # for each rough slider: 0 stuck, or the sign of its speed
# Speeds and margins below this share of their scale are rounding, not motion.
SLIGHT = 1e-11
# Up to this many sliders every case is tried, which also shows that the solution is unique.
EXHAUSTIVE = 3
_MOST_SHARINGS = 40


class Paradox(ArithmeticError):
    """The friction law has no solution, or several (Painlevé)."""

    def __init__(self, several: bool) -> None:
        super().__init__("several" if several else "none")


def _scales(rows: Array, size: int) -> tuple[Array, Array]:
    """A unit for each unknown and a weight for each row, from the inertias and the loads."""
    count = (len(rows) - size) // 2
    inertias = abs(rows.diagonal()[:size])
    roots = np.sqrt(np.where(inertias > 0, inertias, inertias.max(initial=0) or 1))
    # For each slider, 1/sqrt of the mass that its friction moves. A driven one may move none.
    ease = np.linalg.norm(rows[:size, size:-1] / roots[:, None], axis=0)
    normal, gain = (abs(rests).max(initial=0) for rests in np.split(rows[size:, -1], [count]))
    usual = ease.max(initial=0) or (np.sqrt(gain / normal) if gain and normal else 1)
    ease = np.where(ease > 1e-8 * usual, ease, usual)
    weights = np.concatenate([1 / roots, ease, 1 / ease])
    load = abs(rows[:, -1] * weights).max() or 1
    return load / np.append(roots, ease), weights / load


class Friction:
    """The unknowns are the accelerations and then the friction forces.

    Each row is [coefficients, rest]: first the equations of motion, then each slider's normal
    force, then each slider's acceleration. The rows are solved as pure numbers near 1, so that
    the size of the system does not matter.
    """

    def __init__(self, rows: Array, mu_kinetic: Array, mu_static: Array | None = None) -> None:
        self.mu_kinetic, self.size = mu_kinetic, len(rows) - 2 * len(mu_kinetic)
        self.mu_static = mu_kinetic if mu_static is None else mu_static
        self.units, weights = _scales(rows, self.size)
        scaled = rows * weights[:, None] * np.append(self.units, 1)
        self._normals = rows[self.size : self.size + len(mu_kinetic)]
        self.motion, self.normals, self.gains = np.split(
            scaled, [self.size, self.size + len(mu_kinetic)]
        )

    def solve(self, modes: Modes) -> Array:
        return self._only(self._solutions(modes))

    def margins(self, unknowns: Array) -> Array:
        """How much more friction each slider could supply, relative to the forces at play."""
        limits, forces = self.limits(unknowns), abs(unknowns[self.size :])
        return (limits - forces) / np.maximum(limits + forces, 1e-300)

    def modes(self, speeds: Sequence[float]) -> Modes:
        """A slider at rest sticks if it can; otherwise it must start the way that it slides."""
        moving = tuple(int(np.sign(speed)) if abs(speed) >= SLIGHT else 0 for speed in speeds)
        if moving.count(0) > EXHAUSTIVE:
            return self._released(moving)
        choices = product(*((mode,) if mode else (0, 1, -1) for mode in moving))
        found = [
            (modes, unknowns)
            for modes in sorted(choices, key=lambda modes: -modes.count(0))
            for unknowns in self._solutions(modes)
            if next(self._misfits(moving, modes, unknowns), None) is None
        ]
        # Between its two limits a slider could stick or slide, and from rest it sticks.
        firm = [k for k, mu in enumerate(self.mu_static) if mu > self.mu_kinetic[k]]
        stuck = [k for k in firm if found and not found[0][0][k]]
        self._only([unknowns for modes, unknowns in found if not any(modes[k] for k in stuck)])
        return found[0][0]

    def _released(self, moving: Modes) -> Modes:
        """From all stuck, change the first slider that breaks its law, until none does."""
        modes = moving
        for _ in range(20 * len(modes)):
            unknowns = self.solve(modes)
            k = next(self._misfits(moving, modes, unknowns), None)
            if k is None:
                return modes
            changed = 0 if modes[k] else int(np.sign(unknowns[self.size + k]))
            modes = (*modes[:k], changed, *modes[k + 1 :])
        raise Paradox(several=False)

    def _misfits(self, moving: Modes, modes: Modes, unknowns: Array) -> Iterator[int]:
        margins, gains = self.margins(unknowns), self.gains @ np.append(unknowns / self.units, 1)
        slack = SLIGHT * (1 + abs(unknowns / self.units)[: self.size].max(initial=0))
        for k, mode in enumerate(modes):
            if (not moving[k] and gains[k] * mode <= -slack) if mode else margins[k] < -SLIGHT:
                yield k

    def limits(self, unknowns: Array) -> Array:
        """The most friction that each slider can supply at rest."""
        return self.mu_static * abs(self._normals @ np.append(unknowns, 1))

    def free_forces(self, modes: Modes) -> Array:
        """In its columns, the changes of the stuck contacts' friction that no equation notices."""
        stuck = [self.size + k for k, mode in enumerate(modes) if not mode]
        columns = self.motion[:, stuck]
        _, sizes, ways = np.linalg.svd(np.vstack([columns, np.zeros((len(stuck), len(stuck)))]))
        found = np.zeros((len(self.units), int((sizes < 1e-7).sum())))
        found[stuck] = ways[sizes < 1e-7].T
        found = (found * self.units[:, None])[self.size :]
        return found / np.linalg.norm(found, axis=0)

    def _solutions(self, modes: Modes) -> list[Array]:
        """|N| makes the equations piecewise linear, so each sign of each N is tried."""
        sliding = np.abs(modes)
        if sliding.sum() <= EXHAUSTIVE:
            cases = map(np.array, product(*((1, -1) if mode else (0,) for mode in modes)))
            tried = (self._with_signs(modes, signs) for signs in cases)
            return [case[0] for case in tried if case and not case[1].any()]
        signs = sliding
        for _ in range(4 * len(modes)):
            if (case := self._with_signs(modes, signs)) is None:
                break
            if not case[1].any():
                return [case[0]]
            signs = np.where(case[1], -signs, signs)
        return []

    def _with_signs(self, modes: Modes, signs: NDArray[np.integer]) -> tuple[Array, Array] | None:
        """The unknowns, and which normal forces belie their signs."""
        own = np.eye(self.size + len(modes) + 1)[self.size : -1]
        slipping = own - (signs * modes * self.mu_kinetic)[:, None] * self.normals
        laws = np.where(np.array(modes)[:, None], slipping, self.gains)
        unknowns = self._least_friction(np.vstack([self.motion, laws]))
        if unknowns is None:
            return None
        normals = self.normals @ np.append(unknowns, 1)
        return unknowns * self.units, normals * signs < -SLIGHT * (1 + abs(normals).max())

    def _least_friction(self, system: Array) -> Array | None:
        """Where stuck sliders hold one freedom together, each uses the same share of its limit."""
        matrix, rest = system[:, :-1], -system[:, -1]
        unknowns, _, rank, _ = np.linalg.lstsq(matrix, rest, rcond=1e-13)
        # The limits may depend on the shares. In these units every slider has the lever 1.
        for _ in range(_MOST_SHARINGS if rank < len(rest) else 0):
            limits = self.limits(unknowns * self.units) / self.units[self.size :]
            scale = np.append(np.ones(self.size), np.sqrt(limits / max(limits.max(), 1e-300)))
            before, unknowns = (
                unknowns,
                scale * np.linalg.lstsq(matrix * scale, rest, rcond=1e-13)[0],
            )
            if abs(unknowns - before).max() <= 1e-13 * abs(unknowns).max():
                break
        consistent = abs(matrix @ unknowns - rest).max() <= 1e-8 * (1 + abs(rest).max())
        return unknowns if consistent else None

    def _only(self, solutions: list[Array]) -> Array:
        motions = [(unknowns / self.units)[: self.size] for unknowns in solutions]
        scale = 1e-6 * (1 + max((abs(motion).max(initial=0) for motion in motions), default=0))
        if motions and all(np.allclose(motion, motions[0], atol=scale) for motion in motions[1:]):
            # A drive may force one motion on a wedged slider too, with its normal force reversed.
            # The solution with less friction is the one that grows out of the smooth case.
            return min(solutions, key=lambda unknowns: abs(unknowns[self.size :]).sum())
        raise Paradox(several=bool(motions))
