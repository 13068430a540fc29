"""An arm as sticks, and the views that show it."""

from typing import NamedTuple

import numpy as np

from mechsolve.numerics.trees import lagrange
from mechsolve.numerics.trees.forward import base_state
from mechsolve.numerics.trees.tree import BASE, Array
from mechsolve.simulate.arms.rig import Rig

View = tuple[int, int]  # the base's axes that run across and up the picture


class Skeleton(NamedTuple):
    """An arm as sticks, in the ground's frame. The first axis runs over the configurations."""

    sticks: Array  # [.., stick, end, xyz]
    joints: Array
    centres: Array  # of the bodies that have mass
    tool: Array

    @property
    def points(self) -> Array:
        return np.concatenate([part.reshape(-1, 3) for part in self])


def skeleton(rig: Rig, q: Array, base: Array | None = None) -> Skeleton:
    """Sticks run from joint to joint, to the tool, and from a last joint to its link's centre."""
    tree, q = rig.tree, rig.tree.tied(q)
    at = lagrange.poses(tree, q)
    root = np.zeros((len(q), 1, 3)) + (tree.base.com if tree.base else 0)
    origins = np.concatenate([at.origins, root], axis=1)
    tool = np.zeros((len(q), 3)) + rig.tool
    if rig.tool_link != BASE:
        tool = origins[:, rig.tool_link] + at.rotations[:, rig.tool_link] @ rig.tool
    sticks = []
    for j, link in enumerate(tree.links):
        mount = origins[:, j] - at.axes[:, j] * q[:, j, None] * link.prismatic
        sticks += [
            (origins[:, link.parent], mount),
            *([(mount, origins[:, j])] if link.prismatic else []),
        ]
    sticks.append((origins[:, rig.tool_link], tool))
    sticks += [
        (origins[:, j], at.centres[:, j])
        for j, link in enumerate(tree.links)
        if not tree.children[j] and not (j == rig.tool_link and rig.tool.any())
    ]
    centres = at.centres[:, [bool(link.body.mass) for link in tree.links]]
    parts = [np.array(sticks).transpose(2, 0, 1, 3), at.origins, centres, tool]
    if tree.base is None or base is None:
        return Skeleton(*parts)
    parts[2] = np.concatenate([centres, root], axis=1)
    states = list(map(base_state, base))
    return Skeleton(
        *(
            np.array(
                [
                    s.position + (p - tree.base.com) @ s.rotation.T
                    for s, p in zip(states, part, strict=True)
                ]
            )
            for part in parts
        )
    )


def upright_axis(gravity: Array) -> int:
    return int(abs(gravity).argmax()) if gravity.any() else 2


def true_views(points: Array, gravity: Array) -> list[View]:
    """One view of a motion in a plane of the base; else an elevation and a plan."""
    spans = np.ptp(points, axis=0)
    up = upright_axis(gravity)
    flat = [axis for axis in range(3) if spans[axis] <= 1e-6 * spans.max()]
    if flat:
        across, other = (
            axis for axis in range(3) if axis != next((a for a in flat if a != up), flat[0])
        )
        return [(other, across) if across == up and gravity.any() else (across, other)]
    first, second = (up + 1) % 3, (up + 2) % 3
    return [(first if spans[first] >= 0.7 * spans[second] else second, up), (first, second)]
