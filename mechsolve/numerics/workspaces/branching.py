"""The curves that leave a bifurcation point.

The row of a joint that is at a stop and has no pull is a product of two zeros. Its second-order
term is δq_i δ(ξ·J_i), so each branch either holds that joint or releases it. With k such joints
there are 2^k faces. A face that is itself singular here has second-order terms of its own.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mechsolve.numerics.continuation import SINGULAR, branches, correct, distinct, null_space
from mechsolve.numerics.workspaces.criterion import AT_STOP, Criterion, Face, face_at
from mechsolve.numerics.workspaces.tracing import tool_speeds

NO_PULL = 1e-6
FIRST_STEPS = (1.1e-2, 1.1e-3, 1.1e-4, 1.1e-5, 1.1e-6)


class Branch(NamedTuple):
    face: Face
    tangent: np.ndarray


def undecided(criterion: Criterion, point: np.ndarray) -> tuple[int, ...]:
    """The joints in whose rows both factors vanish."""
    both = (criterion.stops(point) != 0) & (abs(criterion.pulls(point[None])[0]) < NO_PULL)
    return tuple(np.flatnonzero(both).tolist())


def multiplicity(criterion: Criterion, point: np.ndarray) -> int:
    """How much rank the Jacobian of the whole criterion loses: its undecided rows are zero."""
    rows = np.delete(criterion(point[None])[1][0], undecided(criterion, point), axis=0)
    return len(null_space(rows, SINGULAR)) - 1


def branches_at(criterion: Criterion, point: np.ndarray) -> Iterator[Branch]:
    """Every direction in which a curve may leave without taking a joint past its stop."""
    whole, joints = face_at(criterion, point), undecided(criterion, point)
    for size in range(len(joints) + 1):
        for face in map(whole.released, combinations(joints, size)):
            basis, _, tangents = branches(face, point)
            if len(basis) > 1:
                # On a surface of solutions every direction is a root; this one draws its line.
                tangents = distinct(np.vstack([tangents, tool_speeds(face, point, basis)[0][0]]))
            for tangent in np.vstack([tangents, -tangents]) * face.moving:
                if (tangent[: criterion.joints] * whole.stops).max() < 1e-4:
                    yield Branch(face, tangent)


def first_step(point: np.ndarray, branch: Branch) -> np.ndarray | None:
    """A point of the branch that lies before its next bifurcation; None if there is no branch."""
    face, criterion = branch.face, branch.face.criterion
    released = (criterion.stops(point) != 0) & ~face.held
    pulls = criterion.pulls(point[None])[0]
    for step in FIRST_STEPS:
        guess = point + step * branch.tangent
        found, solved = correct(face, guess[None], 20)
        if not solved[0] or np.linalg.norm(found[0] - guess) > 0.9 * step:
            if step < FIRST_STEPS[0]:
                return None
            continue
        outside = (criterion.excess(found[0]) > -AT_STOP) & ~face.held
        turned = (criterion.pulls(found)[0] * pulls < 0) & (abs(pulls) > NO_PULL)
        if (outside & released).any():
            return None
        if not outside.any() and not turned.any():
            return found[0]
    return None
