"""Draws a body with its brackets and posts, solid or pale."""

import math

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.model.constraints import Gear
from mechsolve.model.joints import Fixed, Path, Pin, Polar
from mechsolve.model.shapes import Hoop, Link, Particle, Pendulum, Round, Sphere
from mechsolve.render.figures import plane, symbols
from mechsolve.render.figures.placed import WHEEL, Placed
from mechsolve.render.figures.pose import curve_points
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.sketch import Sketch


def draw_body(scene: Scene, sketch: Sketch, placed: Placed, pale: bool = False) -> None:
    shape = placed.body.shape
    fill = (
        "link" if isinstance(shape, Link | Round) and not isinstance(shape, Pendulum) else "block"
    )
    fill = "bob" if isinstance(shape, Pendulum | Particle) and not placed.half else fill
    style = f"{'pale' if pale else 'solid'} {fill}"
    _fittings(scene, sketch, placed, style)
    if isinstance(shape, Pendulum):
        scene.line(
            placed.origin,
            placed.at("end"),
            style=f"{'pale' if pale else 'solid'} wire",
            layer=Layer.BODY,
        )
    if teeth := _teeth(sketch, placed):
        scene.add(teeth, style, Layer.BODY, closed=True)
    elif isinstance(shape, Pendulum | Round | Particle) and not placed.half:
        centre = placed.com if isinstance(shape, Pendulum) else placed.origin
        scene.circle(centre, placed.radius, style, Layer.BODY)
    else:
        outline = plane.corners(placed.outline)[:-1]
        rounded = ",rounded corners=1pt" * bool(placed.half)
        scene.add(outline, style + rounded, Layer.BODY, closed=True, solid=isinstance(shape, Link))
    if isinstance(shape, Round):
        _round_details(scene, sketch, placed, style)
    for centre in placed.wheel_centres:
        scene.circle(centre, WHEEL, f"{style},fill=white", Layer.BODY)
        scene.circle(centre, 0.05, style, Layer.BODY)


def draw_guide_hint(scene: Scene, sketch: Sketch, placed: Placed) -> None:
    """A faint piece of the wire or rod that a bead runs on, in a figure of the bead alone."""
    if isinstance(placed.body.joint, Path):
        near = [p for p in wire_points(sketch, placed) if abs(p - placed.anchor) < 1.3 * scene.cm]
        if len(near) > 1:
            scene.line(
                *sorted(near, key=lambda p: plane.along(p, _tangent(near, placed))), style="rest"
            )
    elif placed.guide == "wire" and not placed.turns:
        reach = sketch.axis(placed.body) * 0.8 * scene.cm
        scene.line(placed.anchor - reach, placed.anchor + reach, style="rest")


def _tangent(points: list[complex], placed: Placed) -> complex:
    first, second = sorted(points, key=lambda point: abs(point - placed.anchor))[:2]
    return second - first


def wire_points(sketch: Sketch, placed: Placed) -> list[complex]:
    """The curve of a `path` joint, as it is drawn."""
    assert isinstance(placed.body.joint, Path)
    parent = sketch.placed.get(placed.body.parent)
    factor = parent.turn * parent.scale if parent else sketch.scale
    return [placed.base + factor * p for p in curve_points(placed.body.joint, sketch.values)]


def _fittings(scene: Scene, sketch: Sketch, placed: Placed, style: str) -> None:
    outline = placed.outline
    for foot, tip in placed.posts:
        symbols.bar(scene, foot, tip, 0.07, style, Layer.GROUND)
    children = [sketch.placed[child.name] for child in sketch.mechanism.children(placed.body.name)]
    pivots = [c.base for c in children if isinstance(c.body.joint, Pin | Polar | Fixed)]
    pivots += [placed.anchor] * isinstance(placed.body.joint, Pin)
    for pivot in pivots:
        foot = plane.nearest(outline, pivot)
        if abs(foot - pivot) > 0.9:
            symbols.bar(scene, foot, pivot, 0.06, style, Layer.GROUND)
        elif abs(foot - pivot) > 0.1:
            symbols.lug(scene, pivot, foot, style)
    for child in children:
        axis = sketch.axis(child.body)
        if child.guide == "shelf":
            under = child.origin + child.down * (
                plane.reach(child.hull, child.down) - plane.along(child.origin, child.down) + 0.05
            )
            root = under + axis * plane.along(plane.nearest(outline, under) - under, axis)
            stops = sorted(
                (root, under - axis * 1.2, under + axis * 1.2), key=lambda p: plane.along(p, axis)
            )
            symbols.bar(scene, stops[0], stops[-1], 0.05, style, Layer.GROUND)
            if abs(plane.nearest(outline, root) - root) > 0.06:
                symbols.bar(scene, plane.nearest(outline, root), root, 0.05, style, Layer.GROUND)
        elif child.guide == "wire" and not (
            isinstance(placed.body.shape, Link) and plane.parallel(axis, placed.turn)
        ):
            start = child.base if placed.turns else child.anchor - axis * 1.3
            symbols.bar(
                scene, start, child.anchor + axis * 0.8, 0.05, f"{style},fill=white", Layer.BODY
            )
            if outline.distance(plane.dot_at(start)) > 0.06:
                symbols.bar(scene, plane.nearest(outline, start), start, 0.05, style, Layer.GROUND)


def hub_radii(sketch: Sketch, placed: Placed) -> list[Sum]:
    """The other radii on which a round body rolls or winds a cord."""
    radii = [rim.radius for rim in sketch.rims(placed.body.name)]
    radii.append(getattr(placed.body.joint, "radius", None))
    own = getattr(placed.body.shape, "radius", None)
    return [radius for radius in dict.fromkeys(radii) if radius is not None and radius != own]


def _round_details(scene: Scene, sketch: Sketch, placed: Placed, style: str) -> None:
    shape, centre, radius = placed.body.shape, placed.origin, placed.radius
    if isinstance(shape, Hoop):
        scene.circle(centre, radius - 0.1, f"{style},fill=white", Layer.BODY)
    if isinstance(shape, Sphere):
        scene.add([centre], "thin line", Layer.BODY, radius=0.82 * radius, arc=(1.9, 2.7))
    for hub in hub_radii(sketch, placed):
        scene.circle(centre, placed.inner_radius(evaluate(hub, placed.values)), style, Layer.BODY)


def _teeth(sketch: Sketch, placed: Placed) -> list[complex]:
    gears = [c for c in sketch.mechanism.constraints if isinstance(c, Gear)]
    if not any(placed.body.name in gear.between for gear in gears):
        return []
    corners, heights = 4 * max(10, round(placed.radius * 24)), (-0.05, -0.05, 0.05, 0.05)
    return [
        placed.origin + (placed.radius + heights[k % 4]) * plane.unit(math.tau * k / corners)
        for k in range(corners)
    ]
