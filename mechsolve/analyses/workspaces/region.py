"""The curves that bound the region or bar the way, and the region's size."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mechsolve.analyses.workspaces.page import ReachPage, Setting, decimal, direction
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.plots import Plot
from mechsolve.document.steps import Step
from mechsolve.model.quantities import Unit
from mechsolve.simulate.workspaces.outline import Stretch
from mechsolve.simulate.workspaces.region import SAG, swept

AREA_DIGITS = 5


@dataclass(frozen=True)
class Size(View):
    """It is the answer key too."""

    template = "workspaces/key"

    arm: Setting
    area: Step
    spans: list[Step]
    parts: int
    holes: int
    barriers: int
    plot: Plot


@dataclass(frozen=True)
class Row:
    number: int
    ends: list[Name | Step]  # none, if it is closed
    stops: list[Name]  # each with a raised sign
    shape: str  # line, arc or curve
    radius: Step | None
    centre: Step | None
    share: Step | None = None  # of the area, for a part of the boundary
    toward: Step | None = None  # the blocked side, for a barrier that is no arc
    outward: bool = False  # and for one that is


@dataclass(frozen=True)
class Region(View):
    template = "workspaces/region"

    arm: Setting
    size: Size
    area_unit: Unit
    edges: list[Row]
    inner: list[Row]
    drawn: list[int]  # the curves on which the arm is drawn
    hole_edges: list[int]


def size(page: ReachPage, plot: Plot) -> Size:
    reach, metres = page.reach, page.linkage.size
    area = numbers.quantity(reach.area, _area_unit(page), AREA_DIGITS, trim=True)
    polygon = page.area.meaning(reach.region.area * metres**2)
    return Size(
        page.setting,
        page.step(polygon, area, last_place=_slivers(page, reach.region.length)),
        [_span(page, axis) for axis in (0, 1)],
        len(reach.region.geoms),
        len(reach.holes),
        len(page.barriers),
        plot,
    )


def _area_unit(page: ReachPage) -> Unit:
    return Unit(f"{page.unit.text}^2", page.unit.in_si * page.unit.in_si)


def _slivers(page: ReachPage, length: float) -> float:
    """Twice the most by which the area within a curve differs from that within its chords."""
    return 4 * SAG * length * page.linkage.size**2


def _span(page: ReachPage, axis: int) -> Step:
    """The bounds of the curves, which must be those of the polygon that the sweep has checked."""
    metres, name = page.linkage.size, page.outputs[axis].meaning(0.0)
    low, high = (page.length(x / metres, with_unit=True) for x in page.reach.bounds[axis::2])
    least, most = (x * metres for x in page.reach.region.bounds[axis::2])
    sides = (
        page.condition(left, right, residual, 2 * page.last_place)
        for left, right, residual in ((low, name, least), (name, high, -most))
    )
    return next(sides).continued(next(sides))


def region(page: ReachPage, whole: Size, drawn: list[Stretch]) -> Region:
    return Region(
        page.setting,
        whole,
        _area_unit(page),
        [_edge(page, stretch) for ring in page.rings for stretch in ring],
        [_barrier(page, stretch) for stretch in page.numbered if stretch.kind == "barrier"],
        [page.numbered[stretch] for stretch in drawn],
        [number for stretch, number in page.numbered.items() if stretch.kind == "hole"],
    )


def _row(page: ReachPage, stretch: Stretch) -> Row:
    shape, radius, centre = stretch.shape, None, None
    if shape.kind == "arc":
        # Points of the curve itself must lie at that radius from that centre.
        middle, curve = shape.centre * page.linkage.size, stretch.curves[0]
        for outputs in curve.outputs[[0, curve.middle, -1]]:
            radius = page.distance(shape.radius, math.dist(outputs * page.linkage.size, middle))
        centre = page.place(shape.centre, middle)
    held = zip(page.joints, stretch.stops, strict=True)
    return Row(
        page.numbered[stretch],
        [] if stretch.closed else [page.named(end, stretch) for end in stretch.line[[0, -1]]],
        [replace(name, sup="+" if stop > 0 else "-") for name, stop in held if stop],
        shape.kind,
        radius,
        centre,
    )


def _edge(page: ReachPage, stretch: Stretch) -> Row:
    unit = _area_unit(page)
    places = AREA_DIGITS - 1 - math.floor(math.log10(page.reach.region.area * page.scale**2))
    share = decimal(swept(stretch.line) * page.scale**2, places, unit)
    x, y = stretch.line.T * page.linkage.size
    truth = (x[:-1] @ np.diff(y) - y[:-1] @ np.diff(x)) / 2
    last_place = 10.0**-places * unit.in_si + _slivers(page, stretch.length)
    return replace(_row(page, stretch), share=page.alone(share, truth, last_place).without_unit())


def _barrier(page: ReachPage, stretch: Stretch) -> Row:
    point, row = stretch.sample, _row(page, stretch)
    normal = point[page.criterion.joints :]
    if stretch.shape.kind == "arc":
        radial = page.output(point) - stretch.shape.centre
        return replace(row, outward=bool(normal[:2] @ radial > 0))
    truth = page.posed(point).normal(normal)[:2]
    toward = direction(normal[:2] / np.linalg.norm(normal[:2]), 2)
    return replace(row, toward=page.alone(toward, truth / math.hypot(*truth), 0.02))
