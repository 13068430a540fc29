"""Singular points for the curves that no bifurcation leads to, such as the rim of a hole."""

import numpy as np

from mechsolve.numerics.continuation import correct
from mechsolve.numerics.workspaces.approach import approach
from mechsolve.numerics.workspaces.criterion import Criterion
from mechsolve.numerics.workspaces.form import form_at

STARTS = 50  # of each kind; more with the square of the joints


def other_seeds(criterion: Criterion, barriers_only: bool, seed: int) -> np.ndarray:
    """By Newton's method, from faces of the joints' range and from where the tool is stopped."""
    random, count = np.random.default_rng(seed), STARTS * (criterion.joints - 1) ** 2 + STARTS
    starts = np.vstack([_stopped(criterion, count, random), _on_faces(criterion, count, random)])
    if barriers_only and criterion.limited.any():
        starts = np.vstack([starts, _on_edges(criterion, 5 * count, random)])
    normals = starts[:, criterion.joints :]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    points, solved = correct(criterion, starts, 30)
    points, solved = correct(criterion, criterion.snapped(points[solved], 1e-7), 5)
    inside = criterion.excess(points).max(axis=1) <= 0
    points = points[solved & inside & (criterion.stops(points) == 0).any(axis=1)]
    return points[~form_at(criterion, points).crossable] if barriers_only else points


def _stopped(criterion: Criterion, count: int, random: np.random.Generator) -> np.ndarray:
    poses = criterion.random_poses(count, random)
    reached, targets = criterion.output(poses), np.zeros((count, criterion.outputs))
    middle, half = (reached.max(axis=0) + reached.min(axis=0)) / 2, np.ptp(reached, axis=0) / 2
    targets[:, :2] = middle + half * random.normal(size=(count, 2)) * random.uniform(
        0, 1.5, (count, 1)
    )
    poses, misses = approach(criterion.motion, poses, targets, criterion.limits, 25)
    return np.c_[poses, misses][np.linalg.norm(misses, axis=1) > 1e-5]


def _on_faces(criterion: Criterion, count: int, random: np.random.Generator) -> np.ndarray:
    poses = criterion.random_poses(count, random)
    held = criterion.limited & (random.uniform(size=poses.shape) < random.uniform(size=(count, 1)))
    stops = np.where(poses < criterion.centre, criterion.lower, criterion.upper)
    return np.c_[np.where(held, stops, poses), random.normal(size=(count, criterion.outputs))]


def _on_edges(criterion: Criterion, count: int, random: np.random.Generator) -> np.ndarray:
    """With as few joints free as can draw a curve. Short barriers lie here, near the corners."""
    shares = np.sin(random.uniform(-np.pi, np.pi, (count, criterion.joints)))
    free = random.uniform(size=shares.shape).argsort(axis=1) < criterion.outputs - 1
    stops = np.where(shares < 0, criterion.lower, criterion.upper)
    poses = np.where(free | ~criterion.limited, criterion.centre + criterion.radius * shares, stops)
    rates = criterion.motion(poses)[1] * (criterion.stops(poses) == 0)[:, None]
    return np.c_[poses, np.linalg.svd(rates)[0][..., -1]]
