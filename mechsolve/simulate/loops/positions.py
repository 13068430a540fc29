"""The position analysis in numbers: both roots of a dyad's equation, or Newton's iterates."""

import math
from typing import NamedTuple

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.derive.loops.stages import Eliminant, Stage
from mechsolve.model.linkage import Linkage
from mechsolve.simulate.loops.rows import Values

MOST_ITERATIONS = 8


class Roots(NamedTuple):
    """Of A cos u + B sin u = C for an angle, or A u² + B u = C for a length."""

    coefficients: tuple[float, float, float]
    chosen: float
    other: float


def roots_of(eliminant: Eliminant, linkage: Linkage, values: Values) -> Roots | None:
    """None unless the equation has that form and two roots, one of them the assembled value."""
    u, is_angle = eliminant.kept, not linkage.coordinates[eliminant.kept].length
    unit = 1.0 if is_angle else max(abs(values[u]), 1e-3)
    trials = np.array([-2.0, -0.7, 0.4, 1.1, 2.3]) * unit
    residuals = [evaluate(eliminant.equation.residual, values | {u: x}) for x in trials]
    shapes = [np.cos(trials), np.sin(trials)] if is_angle else [trials**2 / unit**2, trials / unit]
    basis = np.column_stack([*shapes, -np.ones(len(trials))])
    fitted = np.linalg.lstsq(basis, residuals)[0]
    noise = 1e-10 * abs(fitted).max()
    if abs(basis @ fitted - residuals).max() > noise:
        return None
    fitted = np.where(abs(fitted) > noise, fitted, 0.0)
    a, b, c = (fitted * np.sign(fitted[0] or fitted[1])).tolist()
    if is_angle and abs(c) < math.hypot(a, b):
        both = [math.atan2(b, a) + side * math.acos(c / math.hypot(a, b)) for side in (1, -1)]
        gaps = [abs(math.remainder(root - values[u], math.tau)) for root in both]
        both = [math.remainder(root, math.tau) for root in both]
    elif not is_angle and a and b**2 + 4 * a * c > 0:
        both = [(-b + side * math.sqrt(b**2 + 4 * a * c)) / (2 * a) * unit for side in (1, -1)]
        gaps = [abs(root - values[u]) / unit for root in both]
        a, b = a / unit**2, b / unit
    else:
        return None
    if min(gaps) >= 1e-6 or max(gaps) < 1e-4:
        return None
    return Roots((a, b, c), values[u], both[gaps[0] < gaps[1]])


def newton_iterates(stage: Stage, values: Values, guesses: Values) -> list[tuple[Values, float]]:
    """Each iterate with its gap. Empty unless plain Newton steps reach the assembled pose."""
    residuals = [e.residual for c in stage.conditions for e in c.equations("position")]
    slopes = [[residual.diff(q) for q in stage.unknowns] for residual in residuals]
    now, found = {q: guesses[q] for q in stage.unknowns}, []
    for _ in range(MOST_ITERATIONS):
        there = values | now
        gaps = np.array([evaluate(residual, there) for residual in residuals])
        found.append((now, float(np.linalg.norm(gaps))))
        if all(abs(now[q] - values[q]) < 1e-7 for q in now):
            return found
        jacobian = [[evaluate(slope, there) for slope in row] for row in slopes]
        step = np.linalg.lstsq(jacobian, -gaps)[0]
        now = {q: now[q] + change for q, change in zip(now, step.tolist(), strict=True)}
    return []
