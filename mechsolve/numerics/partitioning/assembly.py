"""Closes loops from rough guesses, where there may be more equations than unknowns, or fewer."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mechsolve.numerics.partitioning.system import Array

Equations = Callable[[Array], tuple[Array, Array]]  # residuals and Jacobian, in pure numbers
CLOSED = 1e-11
_LONGEST_STEP = 0.4
_NEAR = 0.5  # an assembly this close to the guesses is the one that they mean
_RESTARTS = 24


class Fit(NamedTuple):
    point: Array
    residuals: Array

    @property
    def error(self) -> float:
        return float(np.linalg.norm(self.residuals))


def descend(equations: Equations, start: Array) -> Fit:
    """Levenberg and Marquardt's method, damped by the residual so that rank does not matter."""
    residuals, jacobian = equations(start)
    best, caution = Fit(start, residuals), 0.01
    for _ in range(200):
        if best.error < 1e-16 or not start.size:
            break
        left, sizes, right = np.linalg.svd(jacobian, full_matrices=False)
        damping = caution * best.error**2 + 1e-20
        step = right.T @ (sizes / (sizes**2 + damping) * (left.T @ best.residuals))
        if (longest := abs(step).max()) < 1e-15:
            break
        point = best.point - step * min(1, _LONGEST_STEP / longest)
        residuals, slopes = equations(point)
        if np.linalg.norm(residuals) < best.error:
            best, jacobian, caution = Fit(point, residuals), slopes, max(caution / 4, 0.01)
        elif best.error < CLOSED:
            break
        else:
            caution *= 8
    return best


def assemble(equations: Equations, guess: Array, angles: list[bool]) -> Fit:
    """The solution nearest to the guess; or else the best fit, whose error is above CLOSED."""

    def distance(fit: Fit) -> float:
        return float(np.linalg.norm(fit.point - guess))

    fits = [descend(equations, guess)]
    if not guess.size or (fits[0].error < CLOSED and abs(fits[0].point - guess).max() < _NEAR):
        return fits[0]
    random = np.random.default_rng(0)
    for spread in np.linspace(0.2, 1.5, _RESTARTS):
        fits.append(descend(equations, guess + random.normal(0, spread, len(guess))))
    for fit in [fit for fit in fits if fit.error < CLOSED]:
        turns = np.round((fit.point - guess) / math.tau) * angles
        if turns.any():
            fits.append(descend(equations, fit.point - math.tau * turns))
    closed = [fit for fit in fits if fit.error < CLOSED]
    if not closed:
        return min(fits, key=lambda fit: fit.error)
    return min(closed, key=lambda fit: round(distance(fit), 6))
