"""A second method for each thing that is worked out from an arm's Jacobian or mass matrix."""

import math
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.spatial import Matrix, diagonal
from mechsolve.algebra.sums import Sum
from mechsolve.derive.arms import inertia, numbers, propagation
from mechsolve.derive.arms.cartesian import Cartesian, cartesian_at
from mechsolve.derive.arms.chain import chain_at
from mechsolve.derive.arms.isotropy import Isotropy
from mechsolve.derive.arms.poses import tool_pose
from mechsolve.derive.arms.singularities import Singularity
from mechsolve.derive.arms.symbolic import any_state
from mechsolve.derive.arms.task import TaskJacobian
from mechsolve.derive.arms.transfers import Carried
from mechsolve.model.manipulator import Manipulator
from mechsolve.model.solids import Solid
from mechsolve.numerics.trees.tree import Array
from mechsolve.verify.arms.gate import STATES, agree
from mechsolve.verify.arms.solution import static_torques, tool_load
from mechsolve.verify.checks import (
    Check,
    close,
    vanishes,
    worst,
)

Values = dict[Symbol, float]
RANK_LOST = 1e-7  # the least singular value, over the greatest


def states(arm: Manipulator) -> list[Values]:
    return [any_state(arm, seed, given=False) for seed in range(STATES)]


def valued(entries: Any, values: Values) -> Array:
    """Nested lists of sums, as numbers."""
    if isinstance(entries, Sum):
        return np.array(evaluate(entries, values))
    return np.array([valued(entry, values) for entry in entries])


def differentiated(task: TaskJacobian, values: Values) -> Array:
    """The task's Jacobian from the tool's pose, which shares no step with `task.at`."""
    base = numbers.differentiated_jacobian(task.arm, values)
    if task.frame == "tool":
        into = [list(row) for row in tool_pose(chain_at(task.arm, values)).rotation.T]
        base = np.kron(np.eye(2), into) @ base
    return np.array(task.picked(base))


def statics(arm: Manipulator) -> Check:
    pairs = []
    for values in states(arm):
        chain = chain_at(arm, values)
        load = [entry for part in tool_load(chain) for entry in tool_pose(chain).rotation(part)]
        pairs.append((static_torques(chain), load @ numbers.differentiated_jacobian(arm, values)))
    return agree("static torques", pairs, "force balance and virtual work")


def determinants(task: TaskJacobian) -> Check:
    pairs = []
    for values in states(task.arm):
        matrix = differentiated(task, values)
        lines = matrix if len(task.rows) > len(task.joints) else matrix.T
        minors = task.factored_minors
        direct = [np.linalg.det(lines[list(kept)]) for kept in minors]
        pairs.append((valued(list(minors.values()), values), direct))
    return agree("determinant", pairs, "the factored determinant and the numerical one")


def rank_falls(task: TaskJacobian, found: list[Singularity]) -> list[Check]:
    """At the samples of each condition, and at each root that is printed, if there are any."""
    errors = []
    for singularity in found:
        tried = list(singularity.samples)
        variable, values = singularity.variable, any_state(task.arm, 1)
        for root in singularity.roots if variable else ():
            assert variable
            q = min(variable.symbols & task.arm.coordinates.keys(), key=str)
            step = evaluate((root - variable) / variable.diff(q), values)
            tried.append(values | {q: values[q] + step})
        for values in tried:
            sizes = np.linalg.svd(differentiated(task, values), compute_uv=False)
            usual = np.abs(differentiated(task, any_state(task.arm, 0))).max()
            errors.append(sizes[-1] / max(sizes[0], usual))
    what = "the least singular value misses zero"
    return [close("singularities", worst(errors), RANK_LOST, what)] if errors else []


def inverse(task: TaskJacobian, matrix: list[list[Sum]]) -> Check:
    pairs = [
        (differentiated(task, values).T @ valued(matrix, values), np.eye(len(matrix)))
        for values in states(task.arm)
    ]
    return agree("load from torques", pairs, "the product of the two maps and the identity")


def isotropic(task: TaskJacobian, found: Isotropy) -> Check:
    """With the solution put in, the conditions that remain are all that can still fail."""
    assert task.symbolic
    general = any_state(task.arm, 0)
    pairs = [(_gram(task, general), valued(task.symbolic.rows(found.gram), general))]
    # The given lengths may have no isotropic angle, where others have.
    tried = (_when_isotropic(task, found, dict(own)) for own in (general, *states(task.arm)))
    pairs += next(filter(None, tried), [])
    return agree("isotropy", pairs, "the Gram matrix and a multiple of the identity")


def _gram(task: TaskJacobian, values: Values) -> Array:
    matrix = differentiated(task, values)
    return matrix.T @ matrix if len(task.rows) >= len(task.joints) else matrix @ matrix.T


def _when_isotropic(
    task: TaskJacobian, found: Isotropy, values: Values
) -> list[tuple[Array, Array]]:
    pairs = []
    known = {name: value for name, value in found.solved.items() if name.is_Symbol}
    values |= {name: evaluate(Sum.of(value), values) for name, value in known.items()}
    derived = (name for name, p in task.arm.parameters.items() if p.definition is not None)
    values |= {name: evaluate(task.arm.expanded(Sum.of(name)), values) for name in derived}
    for branch in (0, 1):
        for angle, roots in sorted(found.angles.items(), key=lambda item: len(item[0])):
            q = min(angle.symbols & task.arm.coordinates.keys(), key=str)
            try:
                values[q] += evaluate((roots[branch] - angle) / angle.diff(q), values)
            except ValueError:  # these lengths have no such angle
                values[q] = math.nan
        if all(map(math.isfinite, values.values())):
            gram = _gram(task, values)
            assert task.symbolic and found.gain is not None
            pairs.append((gram, valued(task.symbolic.rows(found.gram), values)))
            if not found.left:
                pairs.append((gram, evaluate(found.gain, values) * np.eye(len(gram))))
    return pairs


def principal_axes(task: TaskJacobian, values: Values, axes: tuple[Array, Array, Array]) -> Check:
    """Each principal joint motion, carried link by link, gives its semi-axis of the ellipse."""
    directions, sizes, motions = axes
    chain, pairs = chain_at(task.arm, values), []
    for direction, size, motion in zip(directions.T, sizes, motions, strict=True):
        rates = motion @ np.array([chain.unit_rates(joint) for joint in task.joints])
        moving = chain.moving(list(rates))
        twist = propagation.tool_twist(moving, propagation.velocities(moving))
        into = tool_pose(chain).rotation if task.frame == "base" else chain.identity
        both = [entry for part in twist for entry in into(part)]
        pairs.append(([both[row] for row in task.rows], size * direction))
    return agree("manipulability", [tuple(zip(*pairs, strict=True))], "the semi-axes")


def cartesian(task: TaskJacobian, closed: Cartesian | None) -> Check:
    """The tool's force, mapped to the joints, is what Newton and Euler demand there."""
    arm, pairs = task.arm, []
    for values in states(arm):
        found = cartesian_at(task, values)
        if closed:
            pairs += [(valued(a, values), b) for a, b in zip(closed, found, strict=True)]
        force = found.mass @ _tool_acceleration(task, values) + found.velocity + found.gravity
        efforts = np.array(propagation.newton_euler(chain_at(arm, values)))[task.columns]
        pairs.append((differentiated(task, values).T @ force, efforts))
    error = worst(np.abs(a - b).max() / (np.abs(b).max() + 1e-5) for a, b in pairs)
    # The difference quotient below is good to about 1e-11, and the inverse magnifies that.
    return close("Cartesian dynamics", error, 1e-6, "the forces differ, relatively,")


def _tool_acceleration(task: TaskJacobian, values: Values) -> Array:
    """From the differentiated Jacobian, by a central difference of fourth order."""
    arm, step = task.arm, 1e-3
    _, rates, accelerations = np.array(numbers.state_of(arm, values))[:, arm.independent]

    def later(time: float) -> Array:
        moved = {q: values[q] + time * values[dot(q)] for q in arm.coordinates}
        return numbers.differentiated_jacobian(arm, values | moved)

    change = (8 * (later(step) - later(-step)) - later(2 * step) + later(-2 * step)) / (12 * step)
    found = later(0) @ accelerations + change @ rates
    if task.frame == "tool":
        into = [list(row) for row in tool_pose(chain_at(arm, values)).rotation.T]
        found = np.kron(np.eye(2), into) @ found
    return found[list(task.rows)]


def _differences(label: str, first: Matrix, second: Matrix) -> list[tuple[str, Sum]]:
    return [(label, entry.opened()) for row in first + second * -1 for entry in row]


def solid(
    arm: Manipulator, name: str, body: Solid, central: Matrix, shifted: Matrix | None
) -> Check:
    """The integrals against the tables' formulae, and the shift against integrating afresh."""
    found = _differences("the error of the central tensor", central, diagonal(body.moments))
    if shifted is not None:
        direct = inertia.tensor(inertia.second_moments(body, body.about))
        found += _differences("the error of the shifted tensor", shifted, direct)
    return vanishes(f"inertia of {name}", found, lambda: iter(states(arm)))


def transfer(arm: Manipulator, name: str, carried: Carried) -> Check:
    """Velocities against the rate of the frame's pose; loads by the power, which cannot change."""
    pairs: list[tuple[Any, Any]] = []
    for values in states(arm):
        pose, rate = np.eye(4), np.zeros((4, 4))
        pose[:3, :3], pose[:3, 3] = numbers.arrays(carried.placement, values)
        velocities = valued(carried.velocity_transform, values)
        for unit, column in zip(np.eye(6), velocities.T, strict=True):
            rate[:3] = np.column_stack([np.cross(np.eye(3), unit[3:]), unit[:3]])
            seen = np.linalg.solve(pose, rate @ pose)
            pairs.append((column, [*seen[:3, 3], *seen[[2, 0, 1], [1, 2, 0]]]))
        pairs.append((valued(carried.force_transform, values).T @ velocities, np.eye(6)))
    return agree(f"transfer {name}", pairs, "the two ways of carrying")
