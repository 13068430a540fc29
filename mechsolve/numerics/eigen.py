"""Eigenvalues of vibration, with a slow mode as accurate as a fast one, and a zero one exact."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
# For shapes u in columns: the forces K u, and by how much each u'K u may be wrong.
Probe = Callable[[Array], tuple[Array, Array]]
SLOW = 1e-3  # an ω² below this share of the largest is worked out again, on its own scale


def entrywise(stiffness: Array, precision: float) -> Probe:
    """For a matrix of which nothing is known but its entries."""

    def probe(shapes: Array) -> tuple[Array, Array]:
        sizes = (abs(shapes) * (abs(stiffness) @ abs(shapes))).sum(axis=0)
        return stiffness @ shapes, precision * sizes

    return probe


def normal_modes(
    mass: Array, damping: Array, stiffness: Array, probe: Probe, precision: float
) -> tuple[Array, Array]:
    """Each ω² of a symmetric K, ascending, and shapes of unit modal mass in columns."""
    basis = np.linalg.inv(np.linalg.cholesky(mass)).T
    squares, turn = _symmetric(basis.T @ stiffness @ basis)
    shapes, largest = basis @ turn, abs(squares).max()
    slow = abs(squares) < SLOW * largest
    while slow.any():
        forces, doubts = probe(shapes[:, slow])
        modal, fast = shapes.T @ forces, ~slow & (squares != 0)
        # Rounding has left a trace of the fast modes in these shapes; condense it out.
        traces = modal[fast] / squares[fast, None]
        found, turn = _symmetric(modal[slow] - modal[fast].T @ traces)
        shapes[:, slow] = (shapes[:, slow] - shapes[:, fast] @ traces) @ turn
        doubts = probe(shapes[:, slow])[1] if len(found) > 1 else doubts
        squares[slow] = np.where(abs(found) > doubts + precision**2 * largest / 100, found, 0)
        if not squares[slow].any():
            break
        slow &= abs(squares) < SLOW * abs(squares[slow]).max()
    order = np.argsort(squares)
    return squares[order], _untangled(squares[order], shapes[:, order], mass, damping, precision)


def _symmetric(matrix: Array) -> tuple[Array, Array]:
    return np.linalg.eigh((matrix + matrix.T) / 2)


def _untangled(
    squares: Array, shapes: Array, mass: Array, damping: Array, precision: float
) -> Array:
    """Any mix of modes of one frequency is a mode. Take those that the damping does not couple,
    or else those that move the fewest coordinates."""
    apart = np.diff(squares) > 10 * precision * abs(squares[1:])
    ranks = np.diag(np.arange(len(mass)) * mass.diagonal())
    groups = np.split(shapes, np.flatnonzero(apart) + 1, axis=1)
    for group in (group for group in groups if group.shape[1] > 1):
        group[:] = group @ _symmetric(group.T @ ranks @ group)[1]
        modal = group.T @ (damping + damping.T) @ group
        if abs(np.triu(modal, 1)).max() > 10 * precision * abs(modal).max():
            group[:] = group @ _symmetric(modal)[1]
    return np.hstack(groups)


def characteristic_roots(system: Array, precision: float) -> NDArray[Any]:
    """The eigenvalues by size. A part is zero if errors in the entries move the root as far."""
    roots = np.linalg.eigvals(system)
    noise = np.full(len(roots), 1e-14 * abs(roots).max())
    for errors in np.random.default_rng(0).normal(size=(2, *system.shape)):
        others = np.linalg.eigvals(system * (1 + precision * errors))
        noise += 2 * abs(roots[:, None] - others).min(axis=1)
    real, imaginary = (np.where(abs(part) > noise, part, 0.0) for part in (roots.real, roots.imag))
    cleaned = real + 1j * imaginary
    sizes = np.array([float(f"{size:.9g}") for size in abs(cleaned)])
    return cleaned[np.lexsort((-imaginary, -real, sizes))]
