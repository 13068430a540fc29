"""The lengths in a free-body diagram that its moment equation uses."""

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.newton_euler.free_bodies import FreeBody
from mechsolve.document.figures import CM_PER_POINT
from mechsolve.document.metrics import measure
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.figures import marks
from mechsolve.figures.arrows import Shaft
from mechsolve.figures.trees.annotations import draw_eccentricity, draw_radii
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.measures import (
    length_label,
    positive,
)
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.terms import moment_arms
from mechsolve.model.interfaces import Load
from mechsolve.model.shapes import Link, Round

MOST_LENGTHS = 3


def draw_arms(
    scene: Scene, drawing: FigureContext, free: FreeBody, placed: Placed, sites: dict[Load, complex]
) -> None:
    """One arm is resolved in a triangle. Several are dimensioned along the body."""
    moments = next((balance for balance in free.balances if balance.axis is None), None)
    if free.moment_point is None or moments is None or not placed.turns:
        return
    if isinstance(free.body.shape, Round):
        draw_radii(scene, drawing, placed, moments.equation.lhs.symbols)
        draw_eccentricity(scene, drawing, placed)
        return
    centre = placed.at(free.moment_point.point)
    turning = {load: site for load, site in sites.items() if moments.share(load)}
    lengths = _lengths(drawing, free, placed, moments.pivot or Vec(), turning)
    arms = moment_arms(drawing, free)
    if arms and len({size for size, *_ in lengths}) < 2:
        place, arm = max(arms, key=lambda pair: abs(pair[1].at(placed.values)))
        run = placed.at(place.point) - centre
        legs = abs(run.real), abs(run.imag)
        roomy = (_width(drawing, tidy(arm.x)) - 0.7) * scene.cm < legs[0]
        if roomy and min(legs) > max(0.55 * scene.cm, 0.36 * abs(run)):
            corner, clutter = _clear_corner(scene, centre, centre + run)
            if clutter < 1.5:
                _triangle(scene, drawing, (centre, corner, centre + run), arm, Style.DATUM)
                return
    outside = None if isinstance(free.body.shape, Link) else placed.outline
    for size, axis, site, span in lengths[-MOST_LENGTHS:]:
        text = length_label(drawing, size, span, axis)
        marks.dimension(scene, centre, site, text, 0.42 * scene.cm, axis, outside)


def _lengths(
    drawing: FigureContext, free: FreeBody, placed: Placed, pivot: Vec, sites: dict[Load, complex]
) -> list[tuple[Sum, complex, complex, Vec]]:
    """Each distance along one of the body's axes, with the axis, end and arm; shortest first."""
    along = Vec.unit(drawing.placement.movement.angle(free.body.name))
    found = {}
    for load, site in sites.items():
        arm = (load.point or pivot) - pivot
        parts = [
            (tidy(arm.dot(along)), placed.turn),
            (tidy(arm.dot(along.left())), placed.turn * 1j),
        ]
        parts.sort(key=lambda part: -abs(drawing.placement.number(part[0])))
        # On a link, what lies off its axis is a rider's thickness, which is not drawn true.
        for size, axis in parts[: 1 if isinstance(free.body.shape, Link) else 2]:
            if size and len(size) < 3:
                found[size, axis] = positive(drawing, size), axis, site, arm
    return sorted(found.values(), key=lambda length: drawing.placement.number(length[0]))


def draw_slope(scene: Scene, drawing: FigureContext, shaft: Shaft, gap: Vec) -> None:
    """The slope of a slanting spring's force, as a small triangle with the sides of its `gap`."""
    held, free = shaft.outer(0.15)
    tip = held + (free - held) * 0.72
    legs = abs((tip - held).real), abs((tip - held).imag)
    short = all(_width(drawing, tidy(side)) < 0.9 for side in (gap.x, gap.y))
    if short and min(legs) > 0.22 * scene.cm:
        corner, _ = _clear_corner(scene, held, tip)
        _triangle(scene, drawing, (held, corner, tip), gap, Style.THIN)


def _width(drawing: FigureContext, value: Sum) -> float:
    return measure(drawing.labels.formula(value), display=False).width * CM_PER_POINT


def _clear_corner(scene: Scene, first: complex, second: complex) -> tuple[complex, float]:
    """Of the two right-angled triangles on a line, with how much its legs run into arrows."""

    def clutter(corner: complex) -> float:
        legs = (plane.path(corner, corner + (end - corner) * 0.85) for end in (first, second))
        return sum(scene.crossings(leg.buffer(0.05), Layer.ARROW) for leg in legs)

    corners = [complex(first.real, second.imag), complex(second.real, first.imag)]
    options = ((corner, clutter(corner)) for corner in corners)
    return min(options, key=lambda option: option[1] - 0.1 * option[0].imag)


def _triangle(
    scene: Scene,
    drawing: FigureContext,
    corners: tuple[complex, complex, complex],
    arm: Vec,
    style: Style,
) -> None:
    first, corner, second = corners
    scene.guide(*corners, style=style)
    for end, other in ((first, second), (second, first)):
        side = tidy(arm.x if abs((end - corner).real) > 1e-9 else arm.y)
        out = plane.direction(corner - other)
        spots = [end + (corner - end) * share for share in (0.55, 0.75, 0.35)]
        text = length_label(drawing, side, arm, plane.direction(end - corner))
        scene.label(
            text,
            [(spot, out * way) for way in (1, -1) for spot in spots],
            Colour.GEOMETRY,
            priority=1,
        )
