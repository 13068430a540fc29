"""M, V and G of a fixed tree from its energies. It shares no step with the recursion."""

from typing import NamedTuple

import numpy as np

from mechsolve.numerics.trees.tree import BASE, Array, Tree

# f(x + ih) = f(x) + ih f'(x) to rounding, so a complex step differentiates with no cancellation.
STEP = 1e-30


class Poses(NamedTuple):
    """Of every link, in the ground's frame. Leading axes are those of q."""

    rotations: Array
    origins: Array
    centres: Array
    axes: Array


def poses(tree: Tree, q: Array) -> Poses:
    """q may hold many configurations, with the joints along its last axis."""
    frames = np.zeros((len(tree.links) + 1, *q.shape[:-1], 4, 4), dtype=np.result_type(q, float))
    frames[BASE] = np.eye(4)
    for j in tree.outward:
        link, value = tree.links[j], q[..., j, None, None]
        mount, twist = np.eye(4), np.zeros((4, 4))
        mount[:3] = np.column_stack([link.rotation, link.position])
        if link.prismatic:
            twist[:3, 3] = link.axis
            joint = np.eye(4) + twist * value
        else:
            twist[:3, :3] = np.cross(np.eye(3), link.axis)
            joint = np.eye(4) + twist * np.sin(value) + twist @ twist * (1 - np.cos(value))
        frames[j] = frames[link.parent] @ mount @ joint
    frames = np.moveaxis(frames[:BASE], 0, -3)
    rotations, origins = frames[..., :3, :3], frames[..., :3, 3]
    centres, axes = (
        np.einsum("...jab,jb->...ja", rotations, np.array(vectors))
        for vectors in zip(*((link.body.com, link.axis) for link in tree.links), strict=True)
    )
    return Poses(rotations, origins, origins + centres, axes)


def _jacobians(tree: Tree, at: Poses) -> tuple[Array, Array]:
    """[..., j, k, :] is the velocity of link j's centre, or its spin, at unit rate of joint k."""
    moves = np.eye(len(tree.links) + 1, len(tree.links))
    for j in tree.outward:
        moves[j] += moves[tree.links[j].parent]
    slides = np.array([[link.prismatic] for link in tree.links])
    axes = at.axes[..., None, :, :] * moves[:BASE, :, None]
    levers = at.centres[..., :, None, :] - at.origins[..., None, :, :]
    return np.where(slides, axes, np.cross(axes, levers)), np.where(slides, 0, axes)


def _inertias(tree: Tree, at: Poses) -> tuple[Array, Array, Array]:
    masses = np.array([link.body.mass for link in tree.links])
    tensors = np.array([link.body.inertia for link in tree.links])
    turned = at.rotations @ tensors @ at.rotations.swapaxes(-1, -2)
    return masses, turned, np.array([link.rotor for link in tree.links])


def mass_matrix(tree: Tree, q: Array) -> Array:
    """Σ m Jvᵀ Jv + Jωᵀ I Jω, with the rotors."""
    at = poses(tree, q)
    (linear, angular), (masses, tensors, rotors) = _jacobians(tree, at), _inertias(tree, at)
    moving = masses[:, None, None] * linear @ linear.swapaxes(-1, -2)
    turning = angular @ tensors @ angular.swapaxes(-1, -2)
    return (moving + turning).sum(axis=-3) + np.diag(rotors)


def kinetic_energy(tree: Tree, q: Array, rates: Array) -> Array:
    """From the rates of change of the poses."""
    at = poses(tree, q + 1j * STEP * rates)
    masses, tensors, rotors = _inertias(tree, Poses(*(part.real for part in at)))
    turning = at.rotations.imag / STEP @ at.rotations.real.swapaxes(-1, -2)
    spins = turning[..., [2, 0, 1], [1, 2, 0]]
    speeds = ((at.centres.imag / STEP) ** 2).sum(axis=-1)
    spinning = np.einsum("...ja,...jab,...jb->...", spins, tensors, spins)
    return (speeds @ masses + spinning + rates**2 @ rotors) / 2


def potential_energy(tree: Tree, q: Array) -> Array:
    """Zero at the height of the ground's origin."""
    return -poses(tree, q).centres @ tree.gravity @ [link.body.mass for link in tree.links]


def velocity_terms(tree: Tree, q: Array, rates: Array) -> Array:
    """V = M' q' − ∂T/∂q."""
    slopes = np.array([mass_matrix(tree, q + 1j * STEP * e).imag / STEP for e in np.eye(len(q))])
    return np.tensordot(rates, slopes, 1) @ rates - slopes @ rates @ rates / 2


def gravity_terms(tree: Tree, q: Array) -> Array:
    """G = ∂U/∂q."""
    return potential_energy(tree, q + 1j * STEP * np.eye(len(q))).imag / STEP


def momentum(tree: Tree, q: Array, rates: Array) -> tuple[Array, Array, Array]:
    """The centre of mass, the linear momentum, and the angular momentum about that centre."""
    at = poses(tree, q)
    masses, tensors, _ = _inertias(tree, at)
    velocities, spins = (np.einsum("...k,...jka->...ja", rates, J) for J in _jacobians(tree, at))
    centre = masses @ at.centres / masses.sum()
    orbital = masses @ np.cross(at.centres - centre[..., None, :], velocities)
    return centre, masses @ velocities, orbital + np.einsum("...jab,...jb->...a", tensors, spins)
