"""The criterion for a singular curve, and a first point of one."""

import math
from dataclasses import dataclass
from itertools import compress

import numpy as np

from mechsolve.analyses import matrices
from mechsolve.analyses.workspaces.page import ReachPage, Setting, degrees, listed
from mechsolve.derive.arms.task import TaskJacobian
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Font, Math, Name
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.numerics.workspaces.ray import Ray

MOST_TERMS = 30  # of the tool's position, for it to be printed


@dataclass(frozen=True)
class Criterion(View):
    template = "workspaces/criterion"

    arm: Setting
    law: Reference | None
    idle: list[Name]  # coordinates that do not move the tool in the plane
    wide: list[Name]  # whose stops are left out
    free: list[Name]
    changes: list[Step]  # of variable, one for each joint with stops
    position: list[Step]
    jacobian: Step | None
    columns: list[Step]  # in its place, if it is too wide
    determinant: Step | None


def criterion(page: ReachPage) -> Criterion:
    linkage, name = page.linkage, page.arm_page.name
    position = _position(page)
    jacobian, columns, determinant = _jacobian(page) if position else (None, [], None)
    return Criterion(
        page.setting,
        page.arm_page.ref("workspace", "criterion"),
        [name(link.coordinate) for link in linkage.movers if link not in linkage.moving],
        [name(link.coordinate) for link in linkage.moving if linkage.ignores_stops(link)],
        list(compress(page.joints, ~page.criterion.limited)),
        [_change(page, place) for place in np.flatnonzero(page.criterion.limited).tolist()],
        position,
        jacobian,
        columns,
        determinant,
    )


def _change(page: ReachPage, place: int) -> Step:
    """q = c + r sin v, which must give the two stops at v = ∓90°."""
    link, (centre, radius) = (
        page.linkage.moving[place],
        (own[place] for own in (page.criterion.centre, page.criterion.radius)),
    )
    middle, half = (
        degrees(x, 2) if link.revolute else page.length(x, with_unit=True) for x in (centre, radius)
    )
    last_place = math.radians(0.01) if link.revolute else page.last_place
    steps = []
    for stop, angle in zip(page.linkage.limits(link), (-math.pi / 2, math.pi / 2), strict=True):
        v = matrices.subscripted(page.v, str(page.indices[place])).meaning(angle)
        wave = m.times(half if link.revolute else m.Fence(half), m.Call("sin", v))
        formula = middle + wave if middle.value else wave
        steps.append(
            page.step(page.joints[place].meaning(stop), formula, last_place=2 * last_place)
        )
    return steps[0]


def _position(page: ReachPage) -> list[Step]:
    """The tool's, where it is short enough to read."""
    arm_page, rows = page.arm_page, page.rows[: page.criterion.outputs]
    if not (symbolic := arm_page.symbolic):
        return []
    position = [symbolic.written(symbolic.energies.tool.origin[row]) for row in rows]
    if sum(map(len, position)) > MOST_TERMS:
        return []
    whole = arm_page.position(None, "tool")
    return [
        arm_page.step(name.meaning(matrices.part_of(whole, row)), arm_page.formula(value))
        for name, row, value in zip(page.outputs, rows, position, strict=False)
    ]


def _jacobian(page: ReachPage) -> tuple[Step | None, list[Step], Step | None]:
    """Whole, or else by columns; and the condition on its determinant."""
    arm_page, arm, rows = page.arm_page, page.arm_page.arm, page.rows[: page.criterion.outputs]
    assert arm_page.symbolic
    places = [arm.independent.index(index - 1) for index in page.indices]
    truth = arm_page.truth(lambda posed: posed.jacobian("base")[np.ix_(rows, places)])
    name, base = Name("J", font=Font.BOLD, means=truth), arm_page.symbolic.jacobians["base"]
    cells = arm_page.cells([[base[row][place] for place in places] for row in rows])
    determinant = _determinant(page, name, rows)
    if width(m.matrix(cells)) < LINE - 20:
        return arm_page.step(name, m.matrix(cells)), [], determinant
    columns = [m.column(own) for own in zip(*cells, strict=True)]
    if any(width(own) >= LINE - 30 for own in columns):
        return None, [], determinant
    names = (
        matrices.subscripted(name, str(index)).meaning(matrices.part_of(name, slice(None), k))
        for k, index in enumerate(page.indices)
    )
    return None, list(map(arm_page.step, names, columns)), determinant


def _determinant(page: ReachPage, jacobian: Math, rows: tuple[int, ...]) -> Step | None:
    arm_page = page.arm_page
    if not len(rows) == len(page.joints) == len(page.linkage.links):
        return None
    value = TaskJacobian(arm_page.arm, arm_page.symbolic, rows, "base").determinant
    if not value or not value.symbols & arm_page.arm.coordinates.keys():
        return None
    if len(value.opened()) > MOST_TERMS // 3:
        return None
    step = arm_page.step(m.Call("det", jacobian), value)
    return step.continued(arm_page.equation(step.members[-1], m.of(0), value))


@dataclass(frozen=True)
class Walk:
    pose: list[Step]
    start: Step
    axis: Name
    back: bool  # whether it heads against that axis
    length: Step
    end: Step
    normal: Step
    # At its end, for each joint:
    values: list[Step]
    cosines: list[Step | None]
    pulls: list[Step]


@dataclass(frozen=True)
class FirstPoint(View):
    template = "workspaces/first-point"

    arm: Setting
    criterion: Reference | None
    ray: Walk | None


def first_point(page: ReachPage) -> FirstPoint:
    ray, law = page.reach.ray, page.arm_page.ref("workspace", "criterion")
    return FirstPoint(page.setting, law, _walk(page, ray) if ray else None)


def _walk(page: ReachPage, ray: Ray) -> Walk:
    axis = int(abs(ray.heading).argmax())
    back, start, end = bool(ray.heading[axis] < 0), page.posed(ray.poses[0]), page.posed(ray.point)
    travel = float((end.place - start.place)[axis])
    outputs = listed(map(Name.meaning, page.outputs, end.place.tolist()))
    reached = page.coordinates(page.output(ray.point), with_unit=True)
    return Walk(
        page.pose(ray.poses[0]),
        page.place(ray.start, start.place, with_unit=True),
        page.axes[axis],
        back,
        page.distance(ray.length, -travel if back else travel, with_unit=True),
        page.step(outputs, reached, last_place=page.last_place),
        page.normal(ray.point),
        [step.member(1) for step in page.pose(ray.point)],
        _cosines(page, ray.point),
        _pulls(page, ray.point),
    )


def _cosines(page: ReachPage, point: np.ndarray) -> list[Step | None]:
    criterion, posed = page.criterion, page.posed(point)
    shares = (point[: criterion.joints] - criterion.centre) / criterion.radius
    return [
        page.ratio(cosine, posed.cosine(joint)) if criterion.limited[joint] else None
        for joint, cosine in enumerate(np.sqrt((1 - shares**2).clip(0)))
    ]


def _pulls(page: ReachPage, point: np.ndarray) -> list[Step]:
    """Each ξ·J."""
    criterion = page.criterion
    pulls = criterion.pulls(point[None])[0] / criterion.scales
    truths = point[criterion.joints :] @ page.posed(point).jacobian
    return [
        page.distance(pull, truth, with_unit=True) if link.revolute else page.ratio(pull, truth)
        for link, pull, truth in zip(page.linkage.moving, pulls, truths, strict=True)
    ]
