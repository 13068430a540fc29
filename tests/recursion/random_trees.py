"""Seeded trees with nothing special about them."""

import numpy as np
from scipy.spatial.transform import Rotation

from mechsolve.numerics.trees.tree import Body, Link, Tree


def rotation(rng):
    return Rotation.from_quat(rng.normal(size=4)).as_matrix()


def body(rng):
    points = rng.normal(size=(5, 3)) * 0.2
    inertia = (points**2).sum() * np.eye(3) - points.T @ points
    return Body(rng.uniform(0.5, 3), rng.normal(size=3) * 0.3, inertia)


def random_tree(seed, size, free=False, rotors=True):
    """Branched, with slides and turns on slanting axes, and listed in no particular order."""
    rng = np.random.default_rng(seed)
    places = [*rng.permutation(size).tolist(), -1]
    links = {}
    for k in range(size):
        links[places[k]] = Link(
            places[rng.integers(max(-1, k - 3), k)],
            bool(rng.random() < 0.3),
            rotation(rng),
            rng.normal(size=3) * 0.4,
            rotation(rng)[0],
            body(rng),
            rng.uniform(0, 0.2) * rotors,
        )
    gravity = rng.normal(size=3) * 5
    return Tree(tuple(links[j] for j in range(size)), gravity, body(rng) if free else None)
