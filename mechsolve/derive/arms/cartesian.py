"""The dynamics as the tool feels them: F = Mx a + Vx + Gx, with a the tool's true acceleration."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.algebra.polynomials import Poly
from mechsolve.derive.arms import numbers
from mechsolve.derive.arms.chain import Chain, chain_at
from mechsolve.derive.arms.poses import Rows, tool_pose, transposed
from mechsolve.derive.arms.propagation import movements, relative
from mechsolve.derive.arms.task import TaskJacobian

MOST_JOINTS, MOST_TERMS = 3, 60  # of the closed form


class Cartesian(NamedTuple):
    drift: Any  # the tool's acceleration when no joint accelerates
    mass: Any
    velocity: Any
    gravity: Any


def drift(task: TaskJacobian, chain: Chain) -> list[Any]:
    coasting = chain.weightless.moving([link.rate for link in chain.members])
    spin, spin_rate, origin, _ = movements(coasting)[task.arm.tool.link]
    parts = origin + relative(spin, spin_rate, chain.tool.origin), spin_rate
    into = chain.tool.rotation.T
    if task.frame == "base":
        into = tool_pose(chain).rotation @ into
    both = [entry for part in parts for entry in into(part)]
    return [both[row] for row in task.rows]


def cartesian_at(task: TaskJacobian, values: Mapping[Symbol, float]) -> Cartesian:
    terms, inverse = numbers.terms_at(task.arm, values), np.linalg.inv(task.at(values))
    inverse = inverse[np.argsort(task.joints)]
    bias = np.array(drift(task, chain_at(task.arm, values)))
    mass = inverse.T @ terms.mass @ inverse
    return Cartesian(
        bias, mass, inverse.T @ terms.velocity - mass @ bias, inverse.T @ terms.gravity
    )


def closed_form(task: TaskJacobian) -> Cartesian | None:
    """None if it would be too long to read."""
    symbolic = task.symbolic
    if not symbolic or not task.determinant or len(task.joints) > MOST_JOINTS:
        return None
    energies, cofactors = symbolic.energies, task.cofactors
    if sum(map(len, energies.efforts)) > 2 * MOST_TERMS:
        return None
    bias, determinant = drift(task, symbolic.chain), symbolic.read(task.determinant)
    halfway = [_times(cofactors, row) for row in energies.mass]
    mass = [_times(cofactors, row) for row in transposed(halfway)]
    carried = zip(_times(cofactors, energies.velocity), _times(mass, bias), strict=True)
    found = Cartesian(
        [symbolic.written(entry) for entry in bias],
        [[task.over_determinant(entry, 2) for entry in row] for row in mass],
        [task.over_determinant(own * determinant - inertial, 2) for own, inertial in carried],
        [task.over_determinant(entry) for entry in _times(cofactors, energies.gravity)],
    )
    entries = [*(e for row in found.mass for e in row), *found.velocity, *found.gravity]
    return found if sum(map(len, entries)) <= MOST_TERMS else None


def _times(matrix: Rows, column: list[Poly]) -> list[Poly]:
    zero = column[0].ring.zero
    return [sum((a * b for a, b in zip(row, column, strict=True)), zero) for row in matrix]
