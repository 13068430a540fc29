"""Energy and momentum along a run, found without the recursion."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mechsolve.numerics.trees import lagrange
from mechsolve.numerics.trees.forward import base_state
from mechsolve.numerics.trees.tree import Array, BaseState, Tree
from mechsolve.simulate.arms.dynamics import Instant
from mechsolve.simulate.trajectory import Trajectory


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


def balance(run: Trajectory) -> Balance:
    tree = run.dynamics.rig.tree
    if tree.base is None:
        return Balance(run.energies)
    _, _, linear, angular = _of_free_tree(tree, run.instants)
    return Balance(run.energies, np.array([linear - np.outer(run.times, weight(tree)), angular]))


def stored_energies(tree: Tree, instants: Sequence[Instant]) -> Array:
    if tree.base is not None:
        return np.array(_of_free_tree(tree, instants)[:2])
    q, rates = _joints(instants)
    return np.array([lagrange.kinetic_energy(tree, q, rates), lagrange.potential_energy(tree, q)])


def _joints(instants: Sequence[Instant]) -> tuple[Array, Array]:
    return np.array([now.q for now in instants]), np.array([now.rates for now in instants])


def weight(tree: Tree) -> Array:
    base = tree.base.mass if tree.base else 0.0
    return tree.gravity * (base + sum(link.body.mass for link in tree.links))


def _of_free_tree(tree: Tree, instants: Sequence[Instant]) -> list[Array]:
    """T, U, the momentum, and the angular momentum about the centre of mass."""
    # In the base's own axes, one tree on gimbals serves for every instant.
    states = (base_state(np.array(now.base)) for now in instants)
    position, rotation, *motion = map(np.array, zip(*states, strict=True))
    own = [np.einsum("tab,ta->tb", rotation, vector) for vector in motion]
    gimballed = tree.on_gimbals(BaseState(np.zeros(3), np.eye(3), np.zeros(3), np.zeros(3)))
    q, rates = _joints(instants)
    q, rates = np.pad(q, [(0, 0), (0, 6)]), np.hstack([rates, *own])
    centre, linear, angular = (
        np.einsum("tab,tb->ta", rotation, vector)
        for vector in lagrange.momentum(gimballed, q, rates)
    )
    kinetic = lagrange.kinetic_energy(gimballed, q, rates)
    return [kinetic, -(position + centre) @ weight(tree), linear, angular]
