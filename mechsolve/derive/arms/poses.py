"""Forward kinematics, and what follows from the poses alone."""

from collections.abc import Sequence
from typing import Any

from mechsolve.algebra.spatial import Matrix, Placement, Vector
from mechsolve.derive.arms.chain import Chain

Rows = list[list[Any]]


def poses(chain: Chain) -> dict[int | None, Placement]:
    """Of every link in the base frame."""
    found: dict[int | None, Placement] = {None: Placement(chain.identity, chain.null)}
    for i in chain.arm.outward:
        found[i] = found[chain.members[i].parent] @ chain.members[i].placement
    return found


def tool_pose(chain: Chain) -> Placement:
    return poses(chain)[chain.arm.tool.link] @ chain.tool


def joint_axes(chain: Chain) -> list[tuple[Vector, Vector]]:
    """A point of each joint's axis, and its direction, in the base frame."""
    at = poses(chain)
    return [(at[i](-link.reach), at[i].rotation(link.axis)) for i, link in enumerate(chain.members)]


def jacobian_by_axes(chain: Chain) -> Rows:
    """In the base frame: (z × r, z) for a joint that turns, and (z, 0) for one that slides."""
    tip, moves = tool_pose(chain).origin, chain.arm.chain(chain.arm.tool.link)
    columns = []
    for j, (point, axis) in enumerate(joint_axes(chain)):
        axis = axis if j in moves else chain.null
        turns = chain.members[j].revolute
        columns.append([*axis.cross(tip - point), *axis] if turns else [*axis, *chain.null])
    return [chain.gathered(row) for row in transposed(columns)]


def transposed(rows: Sequence[Sequence[Any]]) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def turned(rotation: Matrix, jacobian: Rows) -> Rows:
    """The Jacobian in the axes of another frame."""
    return transposed(
        [[*rotation(Vector(*c[:3])), *rotation(Vector(*c[3:]))] for c in transposed(jacobian)]
    )
