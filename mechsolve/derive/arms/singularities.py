"""Where a task's Jacobian loses rank, and what the arm looks like there.

Each factor of the determinant gives a condition. Its meaning is found by testing geometric
statements at several configurations that meet it, and at one that does not.
"""

import math
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr, Symbol, default_sort_key

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ZERO, Sum, inside
from mechsolve.algebra.trig import PI, QUARTER, cos, is_wave, sin
from mechsolve.derive.arms.chain import chain_at
from mechsolve.derive.arms.poses import joint_axes, poses, tool_pose
from mechsolve.derive.arms.symbolic import any_state, joint_angle
from mechsolve.derive.arms.task import ALL, ANGULAR, LINEAR, TaskJacobian
from mechsolve.model import dimensions as dim
from mechsolve.model.manipulator import Manipulator
from mechsolve.numerics.trees.tree import Array

SAMPLES = 4
NEARLY = 1e-7
Values = dict[Symbol, float]


class Meaning(NamedTuple):
    kind: str
    joints: tuple[int, ...]
    wrist: bool = False  # it speaks of the wrist's centre, not of the tool point


class Lost(NamedTuple):
    """A direction in which the tool cannot move: an axis of a link's frame, or of the base's."""

    link: int | None
    axis: int
    turning: bool


class Singularity(NamedTuple):
    conditions: tuple[Sum, ...]  # all are zero
    variable: Sum | None  # an angle or a distance,
    roots: tuple[Sum, ...]  # and its values there
    samples: list[Values]
    meanings: list[Meaning]
    lost: Lost | None


def singularities(task: TaskJacobian) -> list[Singularity]:
    minors = [minor for minor in task.factored_minors.values() if minor]
    if not minors:
        return []
    shared = frozenset.intersection(*(minor.atoms for minor in minors))
    moving = [atom for atom in shared if atom.free_symbols & task.arm.coordinates.keys()]
    order = list(task.arm.coordinates)
    moving.sort(key=lambda a: (-min(map(order.index, a.free_symbols & set(order))), str(a)))
    found = [_of_factor(task, atom) for atom in moving]
    return found if task.square else found + list(_together(task, minors, shared))


def _of_factor(task: TaskJacobian, atom: Expr) -> Singularity:
    condition = Sum.of(atom).opened()
    samples = list(_samples(task.arm, condition))
    return Singularity((condition,), *_roots(task.arm, condition), samples, *_sense(task, samples))


def _together(task: TaskJacobian, minors: list[Sum], shared: frozenset) -> Iterator[Singularity]:
    """The fewest joints that make every minor vanish by being straight or folded at once."""
    assert task.symbolic
    links = [task.arm.links[j] for j in task.joints if task.arm.links[j].revolute]
    sines = {link.coordinate: sin(joint_angle(link)) for link in links}
    sines = {q: s for q, s in sines.items() if not s.atoms & shared and len(s.symbols) == 1}
    symbolic, polynomials = task.symbolic, [task.symbolic.read(minor) for minor in minors]
    for count in (2, 3, 4):
        for chosen in combinations(sines, count):
            zeros = {symbolic.read(sines[q]).places[0]: symbolic.ring.zero for q in chosen}
            if not any(minor.substituted(zeros) for minor in polynomials):
                straight = dict.fromkeys(chosen, 0.0)
                samples = [any_state(task.arm, seed) | straight for seed in range(SAMPLES)]
                conditions = tuple(sines[q] for q in chosen)
                yield Singularity(conditions, None, (), samples, *_sense(task, samples))
                return


def _roots(arm: Manipulator, condition: Sum) -> tuple[Sum | None, tuple[Sum, ...]]:
    moving = [a for a in condition.atoms if a.free_symbols & arm.coordinates.keys()]
    if len(moving) == 1 and moving[0].is_Symbol:
        slope = condition.diff(moving[0])
        if not slope.has(moving):
            return Sum.of(moving[0]), (-condition.at_zero(moving) / slope,)
    angles = {inside(atom) if is_wave(atom) else None for atom in moving}
    angle = angles.pop() if len(angles) == 1 else None
    if angle is None:
        return None, ()
    a, b = (_coefficient(condition, wave(angle)) for wave in (sin, cos))
    if a * sin(angle) + b * cos(angle) != condition or (a + b).has(arm.coordinates):
        return None, ()
    if not a or not b:
        return angle, (ZERO, PI) if a else (QUARTER, -QUARTER)
    a, b = (-a, -b) if a.negative else (a, b)
    first = Sum.of(sympy.atan2((-b if b.negative else b).expr, a.expr)) * (1 if b.negative else -1)
    return angle, (first, first + PI)


def _coefficient(value: Sum, wave: Sum) -> Sum:
    return sum((term / wave for term in value if wave.atoms <= term.atoms), ZERO)


def _samples(arm: Manipulator, condition: Sum) -> Iterator[Values]:
    """Configurations at which the condition is zero, with the given dimensions."""
    names = sorted(condition.symbols & arm.coordinates.keys(), key=default_sort_key)
    found = 0
    for seed in range(15 * SAMPLES):
        values, q = any_state(arm, seed), names[seed % len(names)]
        values |= {name: 2.4 * values[name] for name in names}
        if zeros := zeros_along(arm, condition, values, q):
            yield values | {q: zeros[found % len(zeros)]}
            found += 1
            if found == SAMPLES:
                return


def zeros_along(arm: Manipulator, condition: Sum, values: Values, q: Symbol) -> list[float]:
    """The values of one coordinate at which the condition changes its sign."""

    def positive(x: float) -> bool:
        return bool(evaluate(condition, values | {q: x}) > 0)

    turns = arm.coordinates[q] == dim.ANGLE
    span = math.pi if turns else 20 * max(map(abs, values.values()))
    grid = (np.linspace(-span, span, 25) + (values[q] if turns else 0) + 0.01).tolist()
    found = []
    for low, high in pairwise(grid):
        if (start := positive(low)) != positive(high):
            ends = [low, high]
            for _ in range(60):
                middle = sum(ends) / 2
                ends[positive(middle) != start] = middle
            found.append(ends[0])
    return found


def _sense(task: TaskJacobian, samples: list[Values]) -> tuple[list[Meaning], Lost | None]:
    if not samples:
        return [], None
    ordinary = list(_statements(task, any_state(task.arm, 0)))
    first, *others = (list(_statements(task, values)) for values in samples)
    true = [m for m in first if m not in ordinary and all(m in found for found in others)]
    if true and true[0].kind == "stretched":
        start = true[0].joints[0]
        bends = (m.joints[1] for m in true if m.kind == "stretched" and m.joints[0] == start)
        true = [true[0]._replace(joints=(start, *bends))]
    lost, *more = (list(_lost(task, values)) for values in samples)
    return true[:1], next((way for way in lost if all(way in found for found in more)), None)


def _statements(task: TaskJacobian, values: Values) -> Iterator[Meaning]:
    """All that hold in this configuration, the most telling first."""
    chain = chain_at(task.arm, values)
    lines = {j: tuple(np.array(list(v)) for v in line) for j, line in enumerate(joint_axes(chain))}
    turning = [j for j in task.joints if task.arm.links[j].revolute]
    point, wrist = np.array(list(tool_pose(chain).origin)), False
    if task.rows == ALL and (centre := _meeting([lines[j] for j in turning[-3:]])) is not None:
        point, wrist = centre, True
    placed = wrist or set(task.rows) <= set(LINEAR)

    def parallel(i: int, j: int) -> bool:
        return _small(np.cross(lines[i][1], lines[j][1]))

    def radius(j: int, to: Array) -> Array:
        return np.cross(lines[j][1], to - lines[j][0])

    for i, j in combinations(turning, 2):
        if parallel(i, j) and (_small(radius(i, lines[j][0])) or set(task.rows) <= set(ANGULAR)):
            yield Meaning("aligned", (i, j))
    for j in turning if placed else ():
        if _small(radius(j, point)):
            yield Meaning("on axis", (j,), wrist)
    for i, j in combinations(turning, 2) if placed else ():
        off_axes = not _small(radius(i, point)) and not _small(radius(j, point))
        if parallel(i, j) and off_axes and _small(np.cross(radius(i, point), radius(j, point))):
            yield Meaning("stretched", (i, j), wrist)
    for i, j in pairwise(turning) if placed else ():
        if not parallel(i, j) and _small(radius(i, point) @ lines[j][1][:, None]):
            yield Meaning("in plane", (i, j), wrist)
    for i, j, k in combinations(turning, 3):
        level = _small(np.cross(radius(i, lines[k][0]), radius(j, lines[k][0])))
        if parallel(i, j) and parallel(j, k) and level:
            yield Meaning("coplanar", (i, j, k))
    _, sizes, motions = np.linalg.svd(task.at(values))
    if len(task.rows) >= len(task.joints) and sizes[-1] < NEARLY * sizes[0]:
        moved = tuple(
            j for j, rate in zip(task.joints, motions[-1], strict=True) if abs(rate) > 1e-6
        )
        yield Meaning("idle", moved)


def _lost(task: TaskJacobian, values: Values) -> Iterator[Lost]:
    if len(task.rows) > len(task.joints):
        return
    chain, direction = chain_at(task.arm, values), np.zeros(6)
    direction[list(task.rows)] = np.linalg.svd(task.at(values))[0][:, -1]
    frames = poses(chain)
    into = tool_pose(chain).rotation if task.frame == "tool" else chain.identity
    for turning in (False, True):
        way = np.array([list(row) for row in into]) @ direction[3 * turning :][:3]
        for link in [*task.joints[::-1], None]:
            for axis, unit in enumerate(frames[link].rotation.T):
                if abs(abs(way @ list(unit)) - 1) < NEARLY:
                    yield Lost(link, axis, turning)


def _meeting(lines: list[tuple[Array, ...]]) -> Array | None:
    """The point that three axes share."""
    if len(lines) < 3:
        return None
    across = np.vstack([np.cross(np.eye(3), axis) for _, axis in lines])
    levels = np.concatenate([np.cross(np.eye(3), axis) @ point for point, axis in lines])
    centre, _, rank, _ = np.linalg.lstsq(across, levels, rcond=NEARLY)
    return centre if rank == 3 and _small(across @ centre - levels) else None


def _small(vector: Array) -> bool:
    return bool(np.abs(vector).max() < NEARLY)
