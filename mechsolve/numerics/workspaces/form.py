"""The second-order form, which tells to which sides of a singular curve the tool can go.

Over the motions δv that Φ_v annuls, the tool rises along ξ by half of δvᵀ (ξ·Φ)_vv δv. A held joint
adds a square whose sign is that of its pull, counted inward. The free joints add δqᵀ (ξ·F)_qq δq on
the motions with J δq = 0. A held joint with no pull joins those, but can only move inward.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from mechsolve.numerics.workspaces.criterion import Criterion

FLAT = 1e-7  # a pull or an eigenvalue that counts as zero
SIDES = np.array([1, -1])


class Form(NamedTuple):
    """A row for each point."""

    pulls: np.ndarray  # the rise for a unit motion of each held joint off its stop
    bends: np.ndarray  # the eigenvalues for the free joints, among zeros
    modes: np.ndarray  # their eigenvectors, as rows
    escapes: np.ndarray  # a motion that raises the tool, and one that lowers it; 0 where none does

    @property
    def ways(self) -> np.ndarray:
        return np.asarray(self.escapes.any(axis=2))

    @property
    def blocked(self) -> np.ndarray:
        """1 where the tool cannot move along ξ, -1 where not against it, else 0."""
        return -(self.ways @ SIDES)

    @property
    def crossable(self) -> np.ndarray:
        return self.ways[:, 0] & self.ways[:, 1]

    @property
    def margins(self) -> np.ndarray:
        """The least term that is not zero. The form holds within about this distance."""
        sizes = abs(np.hstack([self.pulls, self.bends]))
        return np.where(sizes > 0, sizes, 1).min(axis=1)


def form_at(criterion: Criterion, x: np.ndarray) -> Form:
    _, rates, hessian = criterion.expansion(x)
    stops = criterion.stops(x)
    pulls = -stops * (x[:, None, criterion.joints :] @ rates)[:, 0]
    pulls *= (abs(pulls) > FLAT) & ~(trapped := _trapped(rates, stops))
    weak = (stops != 0) & (pulls == 0) & ~trapped
    escapes = np.zeros((len(x), 2, criterion.joints))
    bends, modes = np.zeros_like(pulls), np.zeros_like(hessian)
    # On a cone, a quadratic form is extreme along an eigenvector of one of the cone's faces.
    for size in range(weak.sum(axis=1).max() + 1):
        for chosen in map(list, combinations(np.flatnonzero(weak.any(axis=0)), size)):
            rows = np.flatnonzero(weak[:, chosen].all(axis=1))
            moving = stops[rows] == 0
            moving[:, chosen] = True
            bends[rows], motions = _bends(rates[rows], hessian[rows], moving)
            motions *= np.where((motions @ stops[rows, :, None]) > 0, -1, 1)
            modes[rows] = motions
            inward = (motions * stops[rows, None]).max(axis=2) < FLAT
            _record(escapes, rows, bends[rows] * inward, motions)
    _record(escapes, np.arange(len(x)), pulls, -stops[:, None] * np.eye(criterion.joints))
    return Form(pulls, bends, modes, escapes)


def _trapped(rates: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The held joints that would take the tool off a cutting plane, with none to bring it back."""
    lifts = rates[:, 2:].sum(axis=1)
    lifting = abs(lifts) > FLAT
    signs = np.sign(lifts) * stops * lifting
    one_way = abs(signs.sum(axis=1)) == lifting.sum(axis=1)
    return lifting & one_way[:, None]


def _bends(rates: np.ndarray, hessian: np.ndarray, moving: np.ndarray) -> tuple[np.ndarray, ...]:
    """Eigenvalues and eigenvectors (rows) on these joints' motions that keep the tool still."""
    _, sizes, rows = np.linalg.svd(rates * moving[:, None], full_matrices=False)
    rows = rows * (sizes > 1e-6)[..., None]
    still = moving[:, None] * np.eye(moving.shape[1]) - rows.transpose(0, 2, 1) @ rows
    values, vectors = np.linalg.eigh(still @ hessian @ still)
    return values * (abs(values) > FLAT), vectors.transpose(0, 2, 1)


def _record(escapes: np.ndarray, rows: np.ndarray, rises: np.ndarray, motions: np.ndarray) -> None:
    for place, side in enumerate(SIDES):
        own = np.flatnonzero((side * rises > 0).any(axis=1))
        escapes[rows[own], place] = motions[own, (side * rises[own]).argmax(axis=1)]
