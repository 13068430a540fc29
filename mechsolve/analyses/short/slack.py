"""Whether some laws leave a letter free: it is moved, and the other unknowns try to follow."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.analyses.short.laws import Law

# In each letter's own size. The others stay near, since a mass of 0 would satisfy any balance.
MOVE, REACH = 0.02, 0.7
MENDED = 1e-5  # of the error that the move has made


def is_slack(
    letter: Symbol,
    laws: Sequence[Law],
    unknown: Collection[Symbol],
    values: Mapping[Symbol, float],
    sizes: Mapping[Symbol, float],
) -> bool:
    residuals = [law.residual for law in laws]
    held = {name for own in residuals for name in own.symbols if name in unknown}
    names = [letter, *sorted(held - {letter}, key=str)]
    if not names[1:]:
        return False

    def errors(moves: Sequence[float] | NDArray[np.float64]) -> NDArray[np.float64]:
        moved = {own: values[own] + by * sizes[own] for own, by in zip(names, moves, strict=True)}
        return np.array([evaluate(own, {**values, **moved}) for own in residuals])

    def follow(move: float) -> bool:
        start, still = np.linspace(0.05, 0.1, len(names)), errors(np.zeros(len(names)))
        probes = [errors(own) - still for own in (start, *np.diag(start))]
        scales = np.maximum(np.abs(probes).max(axis=0), 1e-300)
        made = np.linalg.norm((errors([move, *np.zeros(len(names) - 1)]) - still) / scales)
        best = least_squares(
            lambda others: (errors([move, *others]) - still) / scales,
            start[1:],
            bounds=(-REACH, REACH),
            gtol=1e-14,
            max_nfev=40,
        )
        return bool(np.linalg.norm(best.fun) <= MENDED * made)

    for move in (MOVE, -MOVE):
        try:
            if follow(move):
                return True
        except UNDEFINED:
            continue  # as a root is, on the other side of 0
    return False
