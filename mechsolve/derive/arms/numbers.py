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


class Terms(NamedTuple):
    mass: Array
    velocity: Array
    gravity: Array
    friction: Array
    torques: Array


def friction(link: Link) -> Sum:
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
    return trees.Tree(tuple(map(converted, arm.links)), gravity)


def state_of(arm: Manipulator, values: Values) -> tuple[Array, Array, Array]:
    """The coordinates, their rates and their accelerations. What is absent is 0."""
    columns = [[values.get(s, 0.0) for s in (q, dot(q), ddot(q))] for q in arm.coordinates]
    q, rates, accelerations = np.array(columns, dtype=float).T
    return q, rates, accelerations


def terms_at(arm: Manipulator, values: Values) -> Terms:
    tree, (q, rates, accelerations) = tree_of(arm, values), state_of(arm, values)
    mass = lagrange.mass_matrix(tree, q)
    velocity, gravity = lagrange.velocity_terms(tree, q, rates), lagrange.gravity_terms(tree, q)
    at_rest = dict.fromkeys(arm.rates, 0.0)
    rubbing = np.array([evaluate(friction(link), {**at_rest, **values}) for link in arm.links])
    torques = mass @ accelerations + velocity + gravity + rubbing
    return Terms(mass, velocity, gravity, rubbing, torques)


def differentiated_jacobian(arm: Manipulator, values: Values) -> Array:
    """In the base frame, from the tool's pose by a complex step in each coordinate."""
    q, last = state_of(arm, values)[0], arm.tool.link
    if last is None:
        return np.zeros((6, len(q)))
    at = lagrange.poses(tree_of(arm, values), q + 1j * lagrange.STEP * np.eye(len(q)))
    _, offset = arrays(arm.links[last].after @ arm.tool.placement, values)
    rotations = at.rotations[:, last]
    points = at.origins[:, last] + rotations @ offset
    turning = rotations.imag @ rotations.real.swapaxes(-1, -2)
    return np.vstack([points.imag.T, turning[:, [2, 0, 1], [1, 2, 0]].T]) / lagrange.STEP
