"""The energy method in numbers, for any arm."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.algebra.functions import Sign
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.spatial import Placement
from mechsolve.algebra.sums import Sum
from mechsolve.model.manipulator import Link, Manipulator
from mechsolve.numerics.trees import lagrange
from mechsolve.numerics.trees import tree as trees
from mechsolve.numerics.trees.tree import BASE, Array

Values = Mapping[Symbol, float]
AT_REST = 1e-9  # a rate or an acceleration below this is none


class Terms(NamedTuple):
    """For the independent joints."""

    mass: Array
    velocity: Array
    gravity: Array
    friction: Array
    torques: Array
    dry: Array  # that part of the friction
    static_limits: Array  # by how much friction lets the torque at a joint at rest vary


def sense(rate: float, acceleration: float = 0.0) -> int:
    """Which way a joint slides. From rest, it is about to go the way that it accelerates."""
    return next((1 if x > 0 else -1 for x in (rate, acceleration) if abs(x) > AT_REST), 0)


def friction(link: Link) -> Sum:
    """While the joint moves."""
    rate = dot(link.coordinate)
    return link.viscous * rate + link.coulomb * Sign(rate)


def arrays(placement: Placement, values: Values) -> tuple[Array, Array]:
    found = placement.map(lambda entry: evaluate(entry, values))
    return np.array([list(row) for row in found.rotation]), np.array(list(found.origin))


def tree_of(arm: Manipulator, values: Values) -> trees.Tree:
    """Its frames lie at the joints, before each link's `after`."""

    def converted(link: Link) -> trees.Link:
        behind = Placement() if link.parent is None else arm.links[link.parent].after
        inertia, com = arrays(Placement(link.inertia, link.com), values)
        body = trees.Body(evaluate(link.mass, values), com, inertia)
        return trees.Link(
            BASE if link.parent is None else link.parent,
            not link.revolute,
            *arrays(behind @ link.before, values),
            np.array([evaluate(part, values) for part in link.axis]),
            body.moved(*arrays(link.after, values)),
            evaluate(link.gear**2 * link.rotor, values),
        )

    gravity = np.array([evaluate(part, values) for part in arm.gravity])
    mimics = tuple(
        trees.Mimic(j, own.leader, evaluate(own.multiplier, values), evaluate(own.offset, values))
        for j, link in enumerate(arm.links)
        if (own := link.mimic)
    )
    return trees.Tree(tuple(map(converted, arm.links)), gravity, mimics=mimics)


def state_of(arm: Manipulator, values: Values) -> tuple[Array, Array, Array]:
    """The coordinates, their rates and their accelerations. What is absent is 0."""
    columns = [[values.get(s, 0.0) for s in (q, dot(q), ddot(q))] for q in arm.coordinates]
    q, rates, accelerations = np.array(columns, dtype=float).T
    return q, rates, accelerations


def terms_at(arm: Manipulator, values: Values) -> Terms:
    """Those of the open tree, projected on the motions that its mimic joints allow."""
    tree = tree_of(arm, values)
    q, rates, accelerations = map(tree.tied, state_of(arm, values), range(3))
    S, senses = tree.coupling, np.array(list(map(sense, rates, accelerations)))
    mass = S.T @ lagrange.mass_matrix(tree, q) @ S
    velocity = lagrange.velocity_terms(tree, q, rates) @ S
    gravity = lagrange.gravity_terms(tree, q) @ S
    viscous, coulomb = np.array(
        [[evaluate(link.viscous, values), evaluate(link.coulomb, values)] for link in arm.links]
    ).T
    dry, static_limits = (coulomb * senses) @ S, (coulomb * (senses == 0)) @ abs(S)
    frictions = (viscous * rates) @ S + dry
    torques = mass @ accelerations[tree.independent] + velocity + gravity + frictions
    return Terms(mass, velocity, gravity, frictions, torques, dry, static_limits)


def differentiated_jacobian(arm: Manipulator, values: Values) -> Array:
    """In the base frame, from the tool's pose by a complex step in each coordinate."""
    tree, q, last = tree_of(arm, values), state_of(arm, values)[0], arm.tool.link
    if last is None:
        return np.zeros((6, len(tree.independent)))
    at = lagrange.poses(tree, tree.tied(q + 1j * lagrange.STEP * np.eye(len(q))[tree.independent]))
    _, offset = arrays(arm.links[last].after @ arm.tool.placement, values)
    rotations = at.rotations[:, last]
    points = at.origins[:, last] + rotations @ offset
    turning = rotations.imag @ rotations.real.swapaxes(-1, -2)
    return np.vstack([points.imag.T, turning[:, [2, 0, 1], [1, 2, 0]].T]) / lagrange.STEP
