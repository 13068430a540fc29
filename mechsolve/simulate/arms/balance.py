"""Energy and momentum along a run, found without the recursion."""

from typing import NamedTuple

import numpy as np

from mechsolve.numerics.trees import lagrange
from mechsolve.numerics.trees.forward import base_state
from mechsolve.numerics.trees.tree import Array, BaseState
from mechsolve.simulate.arms.run import Run


class Balance(NamedTuple):
    energies: Array  # rows of T, U, the work of the efforts, and that of friction
    # Of a free tree: momentum less gravity's impulse, and angular momentum about its centre.
    momenta: Array | None = None

    @property
    def momentum_drifts(self) -> Array:
        assert self.momenta is not None
        return abs(self.momenta - self.momenta[:, :1]).max(axis=(1, 2))

    @property
    def drift(self) -> float:
        """The largest change in T + U − W."""
        total = np.array([1, 1, -1, -1]) @ self.energies
        return float(abs(total - total[0]).max())


def balance(run: Run) -> Balance:
    tree, q, rates = run.dynamics.rig.tree, run.history("q"), run.history("rates")
    if tree.base is None:
        stored = [lagrange.kinetic_energy(tree, q, rates), lagrange.potential_energy(tree, q)]
        return Balance(np.vstack([stored, run.works]))
    # In the base's own axes, one tree on gimbals serves for every instant.
    position, rotation, *motion = map(
        np.array, zip(*map(base_state, run.history("base")), strict=True)
    )
    own = [np.einsum("tab,ta->tb", rotation, vector) for vector in motion]
    gimballed = tree.on_gimbals(BaseState(np.zeros(3), np.eye(3), np.zeros(3), np.zeros(3)))
    q, rates = np.pad(q, [(0, 0), (0, 6)]), np.hstack([rates, *own])
    centre, linear, angular = (
        np.einsum("tab,tb->ta", rotation, vector)
        for vector in lagrange.momentum(gimballed, q, rates)
    )
    weight = tree.gravity * sum(link.body.mass for link in gimballed.links)
    stored = [lagrange.kinetic_energy(gimballed, q, rates), -(position + centre) @ weight]
    momenta = np.array([linear - np.outer(run.times, weight), angular])
    return Balance(np.vstack([stored, run.works]), momenta)
