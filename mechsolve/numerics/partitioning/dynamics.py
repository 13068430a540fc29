"""The independent accelerations, from Bᵀ M B v'' = Bᵀ (Q − M c); and then the multipliers."""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dgetrs, dposv

from mechsolve.numerics.coulomb import Friction, Modes
from mechsolve.numerics.partitioning.kinematics import Kinematics, Pose, interpolated
from mechsolve.numerics.partitioning.system import Array

_FLAT = 1e-6  # below this pivot a pose is singular, and some multipliers have no value
_NONE: Array = np.zeros(0)


class Singular(ArithmeticError):
    """Some motion meets no inertia."""


class Response(NamedTuple):
    pose: Pose
    gains: Array  # v''
    frictions: Array
    forces: Array  # Q, with the friction
    supplied: float  # the power of inputs and drives
    lost: float  # that of dampers and friction, which is negative

    @property
    def accelerations(self) -> Array:
        return self.pose.tangent @ np.append(self.gains, (0.0, 1.0))


def respond(kinematics: Kinematics, pose: Pose, modes: Modes = ()) -> Response:
    system, tangent, k = kinematics.system, pose.tangent, kinematics.freedoms
    *loads, supplied, lost = system.forces(pose.time, pose.q.tolist(), pose.speeds.tolist())
    forces, gains, frictions = np.array(loads), _NONE, _NONE
    if system.sliders:
        sliders = system.sliders
        law = Friction(friction_rows(kinematics, pose), sliders.mu_kinetic, sliders.mu_static)
        gains, frictions = np.split(law.solve(modes), [k])
        resisting = frictions @ _travel(kinematics, pose)[:, :-1]
        forces, lost = forces - resisting, lost - float(resisting @ pose.speeds)
    inertia = (tangent.T * system.masses).dot(tangent)
    unbalanced = forces.dot(tangent) - inertia[-1]
    if k and not system.sliders:
        _, gains, singular = dposv(inertia[:k, :k], unbalanced[:k])
        if singular:
            raise Singular
    # The drives' power is that of the inertia and the forces over the velocity b.
    supplied += inertia[k, :k].dot(gains) - unbalanced[k]
    return Response(pose, gains, frictions, forces, supplied, lost)


def _travel(kinematics: Kinematics, pose: Pose) -> Array:
    sliders = kinematics.system.sliders
    if not sliders:
        return np.zeros((0, kinematics.system.size + 1))
    entries = sliders.travel(pose.time, pose.q.tolist(), pose.speeds.tolist())
    return np.reshape(entries, (len(sliders.mu_kinetic), -1))


def sliding_speeds(kinematics: Kinematics, pose: Pose) -> Array:
    return _travel(kinematics, pose)[:, :-1] @ pose.speeds


def friction_rows(kinematics: Kinematics, pose: Pose) -> Array:
    """As `Friction` takes them."""
    system, k = kinematics.system, kinematics.freedoms
    travel = _travel(kinematics, pose)
    slopes, count = travel[:, :-1], len(travel)
    forces = system.forces(pose.time, pose.q.tolist(), pose.speeds.tolist())[:-2]
    # q'', and then M q'' − Q, as linear functions of [v'', friction, 1].
    gains = np.column_stack([pose.tangent[:, :k], 0 * slopes.T, pose.tangent[:, -1]])
    needed = system.masses[:, None] * gains
    needed[:, k:] += np.column_stack([slopes.T, np.negative(forces)])
    sliding = slopes @ gains
    sliding[:, -1] += travel[:, -1]
    normals = multipliers(kinematics, pose, needed)[
        system.sliders.normals if system.sliders else []
    ]
    rows = np.vstack([pose.tangent[:, :k].T @ needed, normals, sliding])
    return rows.reshape(k + 2 * count, k + count + 1)


def multipliers(kinematics: Kinematics, pose: Pose, needed: Array) -> Array:
    """λ from Φ_uᵀ λ = −(M q'' − Q)_u. Those of redundant constraints are taken as 0."""
    if pose.nodes and pose.pivot < _FLAT:
        return interpolated([multipliers(kinematics, node, needed) for node in pose.nodes])
    found = np.zeros((len(kinematics.system.constant), *needed.shape[1:]))
    if kinematics.rank:
        found[kinematics.rows] = dgetrs(*pose.factors, -needed[kinematics.dependent], trans=1)[0]
    return found


def self_stresses(kinematics: Kinematics, pose: Pose) -> Array:
    """In its columns, the multipliers that balance each other, and so could be of any size."""
    if not kinematics.redundant and pose.pivot >= _FLAT:
        return np.zeros((kinematics.rank, 0))
    left, sizes, _ = np.linalg.svd(kinematics.system.scaled_jacobian(pose.time, pose.q))
    rank = kinematics.rank
    if pose.pivot < _FLAT:
        rank = min(rank - 1, int((sizes > 10 * _FLAT).sum()))
    return left[:, rank:]


def free_frictions(kinematics: Kinematics, pose: Pose, modes: Modes) -> tuple[Array, Array]:
    """In their columns, the stuck friction forces that statics cannot fix, and the multipliers
    that balance them."""
    sliders = kinematics.system.sliders
    assert sliders
    law = Friction(friction_rows(kinematics, pose), sliders.mu_kinetic, sliders.mu_static)
    free = law.free_forces(modes)
    if not free.size:
        return free, np.zeros((len(kinematics.system.constant), 0))
    return free, multipliers(kinematics, pose, _travel(kinematics, pose)[:, :-1].T @ free)
