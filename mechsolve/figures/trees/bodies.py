"""Draws a body with its brackets and posts, solid or pale."""

import cmath
import math

import shapely

from mechsolve.algebra.numeric import evaluate
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Pen, Style, Trait, tone_of
from mechsolve.figures import symbols
from mechsolve.figures.composites import draw_parts
from mechsolve.figures.trees.body_placement import BodyPlacement
from mechsolve.figures.trees.context import Guide
from mechsolve.figures.trees.placed import WHEEL, Placed
from mechsolve.figures.trees.pose import curve_points
from mechsolve.figures.trees.sizes import hub_radii
from mechsolve.model.composite import Composite
from mechsolve.model.constraints import Gear
from mechsolve.model.contacts import Hold, hold_of
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Fixed, Path, Pin, Polar, TrackRolling
from mechsolve.model.shapes import Hoop, Link, Particle, Pendulum, Round, Sphere

TOOTH = 0.26  # the pitch of a gear's teeth
_PROFILE = (-0.05, -0.05, 0.05, 0.05)


def draw_body(scene: Scene, placement: BodyPlacement, placed: Placed, pale: bool = False) -> None:
    shape = placed.body.shape
    style = _fill(placed) | tone_of(pale)
    _fittings(scene, placement, placed, style)
    if isinstance(shape, Pendulum):
        arm = Style.PART if hold_of(placed.body.joint) is Hold.CORD else Style.WIRE
        scene.line(placed.origin, placed.at("end"), style=arm | style.tone, layer=Layer.BODY)
    if _is_ring(placement, placed):
        scene.circle(placed.origin, placed.radius + 0.3, style, Layer.BODY)
        scene.add(
            _teeth(placed.origin, placed.radius), style | Trait.HOLLOW, Layer.BODY, closed=True
        )
    elif placement.is_meshed(placed.body):
        scene.add(_teeth(placed.origin, placed.radius), style, Layer.BODY, closed=True)
    elif placement.pinion(placed.body):
        scene.add(_rack(placed), style, Layer.BODY, closed=True)
    elif isinstance(shape, Composite):
        turn = placed.turn * placed.scale
        draw_parts(scene, shape, placed.values, placed.origin, turn, style, placed.cm)
    elif isinstance(shape, Pendulum | Round | Particle) and not placed.half:
        centre = placed.com if isinstance(shape, Pendulum) else placed.origin
        scene.circle(centre, placed.radius, style, Layer.BODY)
    else:
        outline = plane.corners(placed.outline)[:-1]
        rounded = Trait.ROUNDED if placed.half else Trait.NONE
        scene.add(outline, style | rounded, Layer.BODY, closed=True, solid=isinstance(shape, Link))
    if isinstance(shape, Round) and not _is_ring(placement, placed):
        _round_details(scene, placement, placed, style)
    _slots(scene, placement, placed, style)
    for offset, radius in placed.pulleys:
        centre = placed.origin + offset
        symbols.pulley(scene, centre, radius, plane.nearest(placed.outline, centre), style.tone)
    for child in placement.mechanism.children(placed.body.name):
        _carried_curve(scene, placement, placed, placement.placed[child.name], style)
    for centre in placed.wheel_centres:
        scene.circle(centre, WHEEL, style | Trait.HOLLOW, Layer.BODY)
        scene.circle(centre, 0.05, style, Layer.BODY)


def _fill(placed: Placed) -> Style:
    body = placed.body
    if isinstance(body.shape, Composite):
        return Style.LINK
    if isinstance(body.joint, Fixed) and body.parent == GROUND:
        return Style.BLOCK
    if isinstance(body.shape, Pendulum | Particle):
        return Style.BLOCK if placed.half else Style.BOB
    return (
        Style.LINK
        if isinstance(body.shape, Link | Round) or placed.tip is not None
        else Style.BLOCK
    )


def draw_guide_hint(scene: Scene, placement: BodyPlacement, placed: Placed) -> None:
    """A faint piece of the wire or rod that a bead runs on, in a figure of the bead alone."""
    if isinstance(placed.body.joint, Path):
        near = [
            p for p in wire_points(placement, placed) if abs(p - placed.anchor) < 1.3 * scene.cm
        ]
        if len(near) > 1:
            scene.line(
                *sorted(near, key=lambda p: plane.along(p, _tangent(near, placed))),
                style=Style.REST,
            )
    elif placed.guide == Guide.WIRE and not placed.turns:
        reach = placement.axis(placed.body) * 0.8 * scene.cm
        scene.line(placed.anchor - reach, placed.anchor + reach, style=Style.REST)


def _tangent(points: list[complex], placed: Placed) -> complex:
    first, second = sorted(points, key=lambda point: abs(point - placed.anchor))[:2]
    return second - first


def wire_points(placement: BodyPlacement, placed: Placed) -> list[complex]:
    """The curve of a `path` joint, as it is drawn."""
    assert isinstance(placed.body.joint, Path)
    parent = placement.placed.get(placed.body.parent)
    factor = parent.turn * parent.scale if parent else placement.scale
    return [placed.base + factor * p for p in curve_points(placed.body.joint, placement.values)]


def track_points(placement: BodyPlacement, placed: Placed) -> list[complex]:
    """The circle on which a body rolls, as far as it is drawn."""
    joint = placed.body.joint
    assert isinstance(joint, TrackRolling)
    turn = placement.values[joint.coordinate] * joint.sense
    datum = cmath.phase(placed.origin - placed.base) - turn
    half = max(1.25 if joint.track.side < 0 else 1.57, abs(turn) + 0.4)
    radius = abs(placed.contact - placed.base)
    return plane.arc_points(placed.base, radius, datum - half, datum + half)


def _carried_curve(
    scene: Scene, placement: BodyPlacement, placed: Placed, child: Placed, style: Pen
) -> None:
    """A child's wire or track is part of the body that carries it, unless it is its outline."""
    if isinstance(child.body.joint, Path):
        points = wire_points(placement, child)
    elif isinstance(child.body.joint, TrackRolling) and not placed.track:
        points = track_points(placement, child)
    else:
        return
    gaps = shapely.distance(shapely.points(plane.xy(points)), placed.outline.boundary)
    if gaps.max() > 0.15:
        scene.line(*points, style=Style.WIRE | style.tone, layer=Layer.BODY)
        end = points[gaps.argmin()]
        if placed.outline.distance(plane.dot_at(end)) > 0.05:
            symbols.bar(scene, plane.nearest(placed.outline, end), end, 0.05, style, Layer.GROUND)


def _fittings(scene: Scene, placement: BodyPlacement, placed: Placed, style: Pen) -> None:
    outline = placed.outline
    for foot, tip in placed.posts:
        symbols.bar(scene, foot, tip, 0.07, style, Layer.GROUND)
    if placement.has_arm(placed.body):
        tip = placed.anchor + placed.turn * 0.6
        symbols.bar(scene, placed.base, tip, 0.06, Style.LINK | style.tone, Layer.GROUND)
    children = [
        placement.placed[child.name] for child in placement.mechanism.children(placed.body.name)
    ]
    pivots = [c.base for c in children if isinstance(c.body.joint, Pin | Polar | Fixed)]
    if isinstance(placed.body.joint, Pin):
        pivots.append(placed.anchor)
    for pivot in pivots:
        foot = plane.nearest(outline, pivot)
        if abs(foot - pivot) > 0.9:
            # A hanger passes in front of its pulley.
            hangs = any(c.base == pivot and isinstance(c.body.shape, Round) for c in children)
            symbols.bar(scene, foot, pivot, 0.06, style, Layer.PART if hangs else Layer.GROUND)
        elif abs(foot - pivot) > 0.1:
            symbols.lug(scene, pivot, foot, style)
    for child in children:
        axis = placement.axis(child.body)
        if child.guide == Guide.SHELF:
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
        elif child.guide == Guide.WIRE and not (
            isinstance(placed.body.shape, Link) and plane.parallel(axis, placed.turn)
        ):
            start = child.base if placed.turns else child.anchor - axis * 1.3
            end = child.anchor + axis * 0.8
            if outline.contains(plane.dot_at(child.anchor)) and not isinstance(
                placed.body.shape, Link
            ):
                continue  # a slot, which is cut in the body's face
            symbols.bar(scene, start, end, 0.05, style | Trait.HOLLOW, Layer.BODY)
            if outline.distance(plane.dot_at(start)) > 0.06:
                symbols.bar(scene, plane.nearest(outline, start), start, 0.05, style, Layer.GROUND)


def _slots(scene: Scene, placement: BodyPlacement, placed: Placed, style: Pen) -> None:
    """Those in which sliders run across the face of a disk or a plate."""
    if isinstance(placed.body.shape, Link) or placed.tip is not None:
        return
    for body in placement.mechanism.children(placed.body.name):
        child, axis = placement.placed[body.name], placement.axis(body)
        if child.guide == Guide.WIRE and placed.outline.contains(plane.dot_at(child.anchor)):
            start = child.base - axis * 0.15 if placed.turns else child.anchor - axis * 1.3
            end = plane.leaving(placed.outline.buffer(-0.25), child.anchor, axis)
            half = (child.half.imag or child.radius) + 0.02
            corners = plane.rectangle((start + end) / 2, complex(abs(end - start) / 2, half), axis)
            scene.add(corners, style | Trait.HOLLOW, Layer.BODY, closed=True)


def _round_details(scene: Scene, placement: BodyPlacement, placed: Placed, style: Pen) -> None:
    shape, centre, radius = placed.body.shape, placed.origin, placed.radius
    if isinstance(shape, Hoop):
        scene.circle(centre, radius - 0.1, style | Trait.HOLLOW, Layer.BODY)
    if isinstance(shape, Sphere):
        scene.add([centre], Style.THIN, Layer.BODY, radius=0.82 * radius, arc=(1.9, 2.7))
    for hub in hub_radii(placement.mechanism, placed.body):
        inner = placed.inner_radius(evaluate(hub, placed.values))
        scene.circle(centre, inner, style, Layer.BODY)


def _is_ring(placement: BodyPlacement, placed: Placed) -> bool:
    rings = (c for c in placement.mechanism.constraints if isinstance(c, Gear) and c.internal)
    return any(gear.between[1] == placed.body.name for gear in rings)


def _teeth(centre: complex, radius: float) -> list[complex]:
    corners = 4 * max(10, round(radius * math.tau / TOOTH))
    return [
        centre + (radius + _PROFILE[k % 4]) * plane.unit(math.tau * k / corners)
        for k in range(corners)
    ]


def _rack(placed: Placed) -> list[complex]:
    half, steps = placed.half, 4 * round(2 * placed.half.real / TOOTH) + 1
    top = [
        complex(half.real * (1 - 2 * k / steps), half.imag + _PROFILE[k % 4])
        for k in range(steps + 1)
    ]
    return [placed.origin + placed.tilt * corner for corner in (-half, half.conjugate(), *top)]
