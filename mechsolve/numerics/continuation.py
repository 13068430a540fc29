"""Curves of solutions of G(x) = 0, which has one equation fewer than it has unknowns.

A system maps points, one in each row, to their residuals and their Jacobians.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

System = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]

SOLVED = 1e-12
# A located bifurcation is good to about 1e-8, so smaller singular values than this are zeros.
SINGULAR = 1e-5
SAME_DIRECTION = 0.02


def correct(system: System, points: np.ndarray, rounds: int) -> tuple[np.ndarray, np.ndarray]:
    """The nearest solutions by least-norm Newton steps, and whether each was reached.

    The damping fades with the residual, so convergence is quadratic even on a surface of solutions.
    """
    points, errors = points.copy(), np.zeros(len(points))
    busy = np.arange(len(points))
    for done in range(rounds + 1 if len(points) else 0):
        residuals, jacobians = system(points[busy])
        errors[busy] = sizes = np.sqrt((residuals * residuals).sum(axis=1))
        more = sizes > SOLVED
        if done == rounds or not more.any():
            break
        busy, damping = busy[more], 0.1 * sizes[more] ** 2 + 1e-15
        points[busy] -= least_norm(jacobians[more], residuals[more], damping)
    return points, errors <= SOLVED


def least_norm(jacobians: np.ndarray, residuals: np.ndarray, damping: np.ndarray) -> np.ndarray:
    turned = jacobians.transpose(0, 2, 1)
    normal = jacobians @ turned
    floor = 1e-15 * normal.trace(axis1=1, axis2=2)
    normal += (damping + floor)[:, None, None] * np.eye(residuals.shape[1])
    return (turned @ np.linalg.solve(normal, residuals[..., None]))[..., 0]


def null_space(jacobian: np.ndarray, tolerance: float) -> np.ndarray:
    """Its rows; there is one where the curve is regular."""
    _, sizes, rows = np.linalg.svd(jacobian)
    return rows[np.count_nonzero(sizes > tolerance) :]


class Station(NamedTuple):
    """A point of a curve, its unit tangent, and the Jacobian there."""

    point: np.ndarray
    tangent: np.ndarray
    jacobian: np.ndarray


def between(
    first: Station, second: Station, share: float | np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The point and the tangent on Hermite's cubic, which no branch nearby can lead astray."""
    chord = second.point - first.point
    length = np.linalg.norm(chord)
    start, end = first.tangent * length, second.tangent * length
    square, cube = 3 * chord - 2 * start - end, start + end - 2 * chord
    tangent = start + share * (2 * square + 3 * share * cube)
    point = first.point + share * (start + share * (square + share * cube))
    return point, tangent / np.linalg.norm(tangent, axis=-1, keepdims=True)


def crossing(first: Station, second: Station) -> float | None:
    """The share of the step at which the Jacobian first loses rank, if it does.

    Bordered by the tangent, the Jacobian is a square A. Between A₀ and A₁ it is singular once for
    each negative eigenvalue of A₀⁻¹A₁. The sign of det A would miss an even number of them.
    """
    before, after = (np.vstack([s.jacobian, s.tangent]) for s in (first, second))
    ratios = np.linalg.eigvals(np.linalg.lstsq(before, after, rcond=1e-14)[0]).real
    return float(1 / (1 - ratios.min())) if ratios.min() < 0 else None


def locate(system: System, first: Station, second: Station, share: float) -> float:
    """A closer estimate of `crossing`, from ever narrower brackets."""
    for half in (0.05, 1e-3):
        points, tangents = zip(
            *(between(first, second, share + h) for h in (-half, half)), strict=True
        )
        jacobians = system(np.array(points))[1]
        inner = crossing(*map(Station, points, tangents, jacobians))
        if inner is None:
            break
        share += half * (2 * inner - 1)
    return share


class Branching(NamedTuple):
    """At a bifurcation, t = α @ basis is a tangent if α @ form @ α = 0 for every form."""

    basis: np.ndarray
    forms: np.ndarray
    tangents: np.ndarray  # one of each pair ±t


def branches(system: System, point: np.ndarray) -> Branching:
    """The tangents along which the second-order terms of G stay in the range of its Jacobian."""
    left, sizes, right = np.linalg.svd(system(point[None])[1][0])
    rank = np.count_nonzero(sizes > SINGULAR)
    basis, step = right[rank:], 1e-4
    if len(basis) == 1:
        return Branching(basis, np.zeros((0, 1, 1)), basis)
    ahead, behind = np.split(system(np.vstack([point + step * basis, point - step * basis]))[1], 2)
    forms = np.einsum("ek,aeu,bu->kab", left[:, rank:], (ahead - behind) / (2 * step), basis)
    forms = (forms + forms.transpose(0, 2, 1)) / 2
    return Branching(basis, forms, _roots(forms) @ basis)


def _roots(forms: np.ndarray) -> np.ndarray:
    """The unit vectors on which all the forms vanish. Of k forms there are at most 2^k pairs."""
    count = len(forms)
    if count == 1:
        (low, high), axes = np.linalg.eigh(forms[0])
        if low * high < 0:
            pair = np.sqrt([high, -low]) * [[1, 1], [1, -1]] @ axes.T
            return distinct(pair / np.sqrt(high - low))
        return axes.T[[int(abs(high) < abs(low))]]

    def system(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        slopes = np.concatenate([np.einsum("kab,pb->pka", unit, points), points[:, None]], axis=1)
        return np.einsum("pka,pa->pk", slopes, points) - np.eye(count + 1)[-1], 2 * slopes

    unit = forms / max(abs(forms).max(), 1e-12)
    starts = np.random.default_rng(0).normal(size=(12 * 2 ** min(count, 5), count + 1))
    points, _ = correct(system, starts / np.linalg.norm(starts, axis=1, keepdims=True), 25)
    near = abs(system(points)[0]).max(axis=1) < 1e-6
    return distinct(points[near])[: 2**count]


def distinct(directions: np.ndarray) -> np.ndarray:
    """Without those that repeat an earlier one, or its opposite."""
    alike = abs(directions @ directions.T) > 1 - SAME_DIRECTION**2 / 2
    return directions[~np.tril(alike, -1).any(axis=1)]
