"""The coordinates and dimensions of a schematic."""

import cmath
import math

import numpy as np
from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Connector
from mechsolve.model.joints import Free, Guided, Path, Pin, Polar, Rolling, TrackRolling
from mechsolve.model.shapes import Block, Link, Plate, Round
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.bodies import hub_radii
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.plane import along, unit
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.supports import floor_of

TRAVEL = 0.95  # how far from its datum a body is drawn, where the drawing is free to choose


def draw_angle(scene: Scene, drawing: Drawing, placed: Placed, q: Symbol) -> None:
    sketch, joint, shape = drawing.sketch, placed.body.joint, placed.body.shape
    if isinstance(joint, Path):
        return
    centre, radius, now = placed.anchor, 1.15, placed.heading
    turn = sketch.number(sketch.movement.angle(placed.body.name).diff(q)) * sketch.values[q]
    if isinstance(joint, Polar | TrackRolling):
        centre, now = placed.base, cmath.phase(placed.origin - placed.base)
        turn = sketch.values[q] * joint.sense
        if not any(abs(end.point - centre) < 0.01 for r in drawing.routes for end in r.ends):
            scene.guide(centre, placed.origin, style="thin line")
    elif isinstance(shape, Link):
        # The angle is shown on the longer arm.
        ends = [placed.origin - centre, placed.at("end") - centre]
        arm = max(ends, key=abs)
        now, radius = (
            cmath.phase(arm),
            min(abs(arm) * 0.55 / scene.cm, 1.25 if abs(turn) > 0.4 else 2.2),
        )
    else:
        # Any line of the body shows its turn: take the one through G, or else the clearest.
        if abs(placed.com - centre) > 0.15:
            now = cmath.phase(placed.com - centre)
        elif isinstance(shape, Round):
            headings = [now + math.pi / 2 * k for k in range(4)]
            now = min(
                headings,
                key=lambda h: _crowding(scene, centre, placed.radius + 0.3, h - turn, turn),
            )
        edge = abs(plane.leaving(placed.outline, centre, unit(now)) - centre)
        radius = edge / scene.cm + 0.3 if edge < 1.7 else 1.3
        scene.guide(centre, centre + unit(now) * (radius + 0.15) * scene.cm, style="thin line")
    scene.guide(centre, centre + unit(now - turn) * (radius + 0.35) * scene.cm)
    shy = math.copysign(0.115 / radius, turn) * (shape.kind == "rod")
    marks.angle_mark(
        scene, centre, now - turn, turn - shy, radius, drawing.tex(Sum.of(q)), "coordinate"
    )


def _crowding(scene: Scene, centre: complex, radius: float, start: float, turn: float) -> float:
    arc = plane.path(*plane.arc_points(centre, radius + 0.15, start, start + turn))
    return (
        scene.crossings(arc.buffer(0.35)) - 0.4 * math.sin(start + turn / 2) - 0.2 * math.sin(start)
    )


def draw_coordinates(scene: Scene, drawing: Drawing, placed: Placed, angles: bool) -> None:
    for q, dimension in placed.body.joint.freedoms():
        if dimension == dim.ANGLE and angles:
            draw_angle(scene, drawing, placed, q)
        elif (dimension == dim.LENGTH or isinstance(placed.body.joint, Path)) and not angles:
            _travel(scene, drawing, placed, q)


def _travel(scene: Scene, drawing: Drawing, placed: Placed, q: Symbol) -> None:
    sketch, joint, tex = drawing.sketch, placed.body.joint, drawing.tex(Sum.of(q))
    parent = sketch.placed.get(placed.body.parent)
    frame = parent.turn if parent else 1
    if isinstance(joint, Polar):
        marks.dimension(scene, placed.base, placed.anchor, tex, 0.55)
    elif isinstance(joint, Free):
        axis = frame * (1, 1j)[joint.coordinates.index(q)]
        foot = placed.base + axis * along(placed.anchor - placed.base, axis)
        scene.guide(foot, plane.nearest(placed.outline, foot))
        scene.guide(placed.base, foot, style="coordinate")
        out = plane.direction(foot - placed.anchor)
        scene.label(tex, [((placed.base + foot) / 2, out)], "geometry ink", priority=1)
    elif isinstance(joint, Path):
        own = [axis for axis, part in zip((1, 1j), joint.curve, strict=True) if part == Sum.of(q)]
        if own:
            scene.guide(
                placed.base,
                placed.base
                + frame * own[0] * 1j * along(placed.anchor - placed.base, frame * own[0] * 1j),
            )
            axis = frame * own[0]
            marks.travel_mark(
                scene,
                [placed.anchor],
                along(placed.anchor - placed.base, axis),
                axis,
                tex,
                placed.outline,
            )
        else:
            tangent = plane.direction(
                frame * complex(*(sketch.number(part.diff(q)) for part in joint.curve))
            )
            marks.travel_mark(scene, [placed.anchor], TRAVEL, tangent, tex, placed.outline)
    else:
        axis = sketch.axis(placed.body)
        true_datum = parent and (
            parent.turns or isinstance(parent.body.shape, Plate | Link) or placed.guide == "cord"
        )
        back = along(placed.anchor - placed.base, axis) if true_datum else TRAVEL
        points = [placed.anchor]
        if not true_datum and not placed.turns:
            points += [
                plane.leaving(placed.outline, placed.anchor, way) - way * 0.02
                for way in (-axis, axis)
            ]
        marks.travel_mark(scene, points, back, axis, tex, placed.outline)


def draw_slopes(scene: Scene, drawing: Drawing, placed: Placed) -> None:
    """The angle of an incline, at its foot."""
    sketch, joint = drawing.sketch, placed.body.joint
    if not isinstance(joint, Guided | Rolling) or not (slope := quarter_turns(joint.axis)[0]):
        return
    parent, axis = sketch.placed.get(placed.body.parent), sketch.axis(placed.body)
    uphill = axis if axis.imag > 0 else -axis
    if placed.guide == "floor":
        floor = floor_of(placed)
        foot = min((floor.at(floor.start), floor.at(floor.end)), key=lambda point: point.imag)
    elif placed.guide == "parent" and parent:
        foot = max(
            plane.corners(parent.outline),
            key=lambda point: -along(point, uphill) - 9 * along(point, placed.down),
        )
    else:
        foot = placed.anchor - uphill * 1.3
    turn = sketch.number(slope)
    size = slope if turn > 0 else -slope
    start = min(
        (cmath.phase(uphill) - turn, cmath.phase(uphill) + turn), key=lambda a: abs(math.sin(2 * a))
    )
    if placed.guide != "parent":
        scene.guide(foot, foot + unit(start) * 2.2, style="thin line")
    marks.angle_mark(
        scene,
        foot,
        start,
        cmath.phase(uphill) - start,
        1.2 if parent else 1.55,
        drawing.tex(size),
        "thin line",
    )


def draw_dimensions(
    scene: Scene, drawing: Drawing, placed: Placed, used: frozenset[Symbol]
) -> None:
    """The lengths that the working uses."""
    shape, joint = placed.body.shape, placed.body.joint
    if isinstance(shape, Round):
        draw_radii(scene, drawing, placed, used if len(drawing.mechanism.bodies) > 1 else None)
    if isinstance(joint, TrackRolling):
        here = cmath.phase(placed.origin - placed.base)
        headings = [here - joint.sense * turn for turn in (1.2, 1.4, 1.0)]
        _radius(
            scene,
            placed.base,
            abs(placed.contact - placed.base),
            drawing.tex(joint.track.radius),
            headings,
        )
    names = [
        name
        for name in ("com", joint.at, *shape.points)
        if _is_used(drawing, Place(placed.body.name, name))
    ]
    spans: dict[tuple[Sum, complex], tuple[complex, complex]] = {}
    for name in names if placed.turns else ():
        for index, axis in enumerate((placed.turn, placed.turn * 1j)):
            # From the pivot or from the origin, whichever has the simpler length.
            options = [
                (shape.point(name)[index] - shape.point(o)[index], o) for o in (joint.at, "")
            ]
            size, origin = min(
                (o for o in options if o[0]), key=lambda o: len(o[0]), default=(Sum(), "")
            )
            midpoint = name == "center" or (name == "com" and shape.given_com is None)
            if size and size.symbols <= used and not midpoint:
                ends = placed.at(origin), placed.at(name)
                spans.setdefault((-size if size.negative else size, axis), ends)
    if isinstance(shape, Link) and (shape.length.symbols <= used or not spans):
        spans[shape.length, placed.turn] = placed.origin, placed.at("end")
    if isinstance(shape, Block) and placed.turns:
        for side, axis, half in (
            (shape.width, 1, placed.half.real),
            (shape.height, 1j, placed.half.imag),
        ):
            if side is not None and side.symbols <= used:
                arm = placed.tilt * axis
                spans[side, arm] = placed.origin - arm * half, placed.origin + arm * half
    for (size, axis), (start, end) in sorted(
        spans.items(), key=lambda item: abs(item[1][0] - item[1][1])
    ):
        least = 0.42 + (placed.half.imag if placed.half else 0)
        marks.dimension(scene, start, end, drawing.tex(size), least, axis)


def _is_used(drawing: Drawing, place: Place) -> bool:
    mechanism = drawing.mechanism
    places: list[object] = [body.joint.to for body in mechanism.bodies.values()]
    places += [getattr(force, "at", None) for force in mechanism.forces]
    places += [end for tie in drawing.sketch.ties for end in tie.between]
    places += [getattr(question, "subject", None) for question in mechanism.find or ()]
    return place in places or place.point in ("com", mechanism.bodies[place.body].joint.at)


def draw_radii(
    scene: Scene, drawing: Drawing, placed: Placed, used: frozenset[Symbol] | None
) -> None:
    assert isinstance(placed.body.shape, Round)
    for radius in (*hub_radii(drawing.sketch, placed), placed.body.shape.radius):
        if used is None or radius.symbols <= used:
            drawn = placed.inner_radius(drawing.sketch.number(radius))
            headings = [k * math.pi / 12 + 0.13 for k in range(24)]
            _radius(scene, placed.origin, drawn, drawing.tex(radius), headings)


def draw_eccentricity(scene: Scene, drawing: Drawing, placed: Placed) -> None:
    """From a round body's centre to a centre of mass that lies on one of its axes."""
    sizes = [size for size in placed.body.shape.point("com") if size]
    if len(sizes) == 1:
        scene.circle(placed.origin, 0.035, "solid bob", Layer.JOINT)
        scene.guide(placed.origin, placed.com, style="thin line")
        tex = drawing.tex(-sizes[0] if sizes[0].negative else sizes[0])
        marks.label_span(scene, placed.origin, placed.com, tex)


def _radius(scene: Scene, centre: complex, radius: float, tex: str, headings: list[float]) -> None:
    ways, cm = np.exp(1j * np.array(headings)), scene.cm
    lines = plane.paths(centre + np.outer(ways, [min(0.5 * cm, 0.8 * radius), radius + 0.3 * cm]))
    costs = sum(scene.touches(lines, within * cm) for within in (0.12, 0.25, 0.4))
    costs = costs + 0.2 * abs(np.angle(ways * unit(0.8)))
    out = complex(ways[costs.round(6).argmin()])
    scene.guide(centre, centre + out * radius, style="coordinate")
    beside = [(centre + out * radius * 0.58, out * side) for side in (1j, -1j)]
    beyond = [(centre + out * radius, out)]
    scene.label(tex, beside + beyond if radius > 0.75 * cm else beyond, "geometry ink", priority=1)


def draw_ground_offsets(scene: Scene, drawing: Drawing, used: frozenset[Symbol]) -> None:
    """From the first fixed pivot to each fixed point whose position matters."""
    mechanism, sketch = drawing.mechanism, drawing.sketch
    pivots = [b.joint.to for b in mechanism.children(GROUND) if isinstance(b.joint, Pin | Polar)]
    anchors = [
        Place(*end)
        for force in mechanism.forces
        if isinstance(force, Connector) and force.along is None
        for end in force.between
        if end.body == GROUND
    ]
    for place in dict.fromkeys(anchors) if pivots else ():
        first, second = (mechanism.ground.point(p.point) for p in (pivots[0], place))
        for axis, size in ((1, second[0] - first[0]), (1j, second[1] - first[1])):
            if size and size.symbols <= used:
                tex = drawing.tex(-size if size.negative else size)
                marks.dimension(scene, sketch.at(pivots[0]), sketch.at(place), tex, 0.6, axis)
