"""An arm as arrays."""

from dataclasses import dataclass, replace

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.spatial import Placement, Vector
from mechsolve.derive.arms.numbers import Values, arrays, tree_of
from mechsolve.model.drive import FreeBase
from mechsolve.model.manipulator import Manipulator
from mechsolve.numerics.trees.tree import BASE, Array, Body, Tree


@dataclass(frozen=True, eq=False)
class Rig:
    tree: Tree
    # As each drive feels them, with those of the joints that follow it; a follower's are 0.
    viscous: list[float]
    coulomb: list[float]
    tool_link: int
    tool: Array  # the tool point, in the tree's frame of that link


def components(vector: Vector, values: Values) -> Array:
    return np.array([evaluate(part, values) for part in vector])


def rig_of(arm: Manipulator, base: FreeBase | None, values: Values) -> Rig:
    tree, carrier = tree_of(arm, values), arm.tool.link
    if base:
        inertia, com = arrays(Placement(base.inertia, base.com), values)
        tree = replace(tree, base=Body(evaluate(base.mass, values), com, inertia))
    behind = Placement() if carrier is None else arm.links[carrier].after
    viscous = [evaluate(link.viscous, values) for link in arm.links]
    coulomb = [evaluate(link.coulomb, values) for link in arm.links]
    for follower, leader, multiplier, _ in tree.mimics:
        viscous[leader] += multiplier**2 * viscous[follower]
        coulomb[leader] += abs(multiplier) * coulomb[follower]
        viscous[follower] = coulomb[follower] = 0.0
    return Rig(
        tree,
        viscous,
        coulomb,
        BASE if carrier is None else carrier,
        components(behind(arm.tool.placement.origin), values),
    )
