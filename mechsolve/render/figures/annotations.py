"""The coordinates and dimensions of a schematic."""

import cmath
import math

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Connector
from mechsolve.model.joints import Free, Guided, Path, Pin, PinSlider, Polar, Rolling, TrackRolling
from mechsolve.model.shapes import Block, Link, Plate, Round, Shape
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.plane import along, unit
from mechsolve.render.figures.pose import slanting_anchors
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.sizes import hub_radii
from mechsolve.render.figures.supports import floor_of
from mechsolve.render.figures.wires import draw_wire_marks

TRAVEL = 0.95  # how far from its datum a body is drawn, where the drawing is free to choose


def draw_angle(scene: Scene, drawing: Drawing, placed: Placed, q: Symbol) -> None:
    sketch, joint, shape = drawing.sketch, placed.body.joint, placed.body.shape
    if isinstance(joint, Path):
        return
    centre, cm = placed.anchor, scene.cm
    turn = sketch.number(sketch.movement.angle(placed.body.name).diff(q)) * sketch.values[q]
    if isinstance(joint, Polar | TrackRolling):
        centre, now = placed.base, cmath.phase(placed.origin - placed.base)
        turn, radii = sketch.values[q] * joint.sense, [1.15]
        tied = any(abs(end.point - centre) < 0.01 for r in drawing.routes for end in r.ends)
        if not tied and not sketch.has_arm(placed.body):
            scene.guide(centre, placed.origin, style="thin line")
    elif isinstance(shape, Link):
        # The angle is shown on the longer arm.
        arm = max([placed.origin - centre, placed.at("end") - centre], key=abs)
        now, length = cmath.phase(arm), abs(arm) / cm
        usual = min(length * 0.55, 1.25 if abs(turn) > 0.4 else 2.2)
        radii = [usual, *(r for r in (0.75 * usual, 1.3 * usual, 1.6 * usual) if r < 0.85 * length)]
    else:
        now, radii = _line_of_body(scene, placed, turn)
    radius = marks.clear_radius(scene, centre, now - turn, turn, radii)
    if not isinstance(shape, Link) and not isinstance(joint, Polar | TrackRolling):
        scene.guide(centre, centre + unit(now) * (radius + 0.15) * cm, style="thin line")
    scene.guide(centre, centre + unit(now - turn) * (radius + 0.35) * cm)
    shy = math.copysign(0.115 / radius, turn) * (shape.kind == "rod")
    tex = drawing.tex(Sum.of(q))
    marks.angle_mark(scene, centre, now - turn, turn - shy, radius, tex, "coordinate")


def _line_of_body(scene: Scene, placed: Placed, turn: float) -> tuple[float, list[float]]:
    """Any line of a body shows its turn. Returns one's heading, and radii that suit its arc."""
    centre, outline = placed.anchor, placed.outline.buffer(0.01)
    headings = [placed.heading + math.pi / 2 * k for k in range(4)]
    edges = plane.depths(outline, [(centre, unit(heading)) for heading in headings])
    if not placed.half and abs(placed.com - centre) > 0.15:
        now = cmath.phase(placed.com - centre)
        edge = abs(plane.leaving(outline, centre, unit(now)) - centre)
    elif isinstance(placed.body.shape, Round) and getattr(placed.body.joint, "relative", False):
        now, edge = placed.heading, placed.radius  # its datum is in line with its parent
    elif isinstance(placed.body.shape, Round):
        edge = placed.radius
        arc = edge + 0.3 if edge < 1.7 * scene.cm else 1.1
        now = min(headings, key=lambda h: _crowding(scene, centre, arc, h - turn, turn))
    else:
        edge, now = max(zip(edges, headings, strict=True), key=lambda pair: round(pair[0], 1))
    edge /= scene.cm
    if abs(turn) < 0.4:
        return now, [max(edge + 0.45, 1.7), max(0.7 * edge, 1.3)] if edge < 3.2 else [2.2, 1.7]
    return now, [edge + 0.3, *[0.6 * edge] * (edge > 0.95)] if edge < 1.7 else [1.3, 0.9]


def _crowding(scene: Scene, centre: complex, radius: float, start: float, turn: float) -> float:
    arc = plane.path(*plane.arc_points(centre, radius + 0.15, start, start + turn))
    band = arc.buffer(0.35, quad_segs=2)
    clutter = scene.crossings(band) + 4 * scene.crossings(band, Layer.ARROW)
    return clutter - 0.4 * math.sin(start + turn / 2) - 0.2 * math.sin(start)


def draw_coordinates(scene: Scene, drawing: Drawing, placed: Placed, angles: bool) -> None:
    for q, dimension in placed.body.joint.freedoms():
        if dimension == dim.ANGLE and angles:
            draw_angle(scene, drawing, placed, q)
        elif (dimension == dim.LENGTH or isinstance(placed.body.joint, Path)) and not angles:
            _travel(scene, drawing, placed, q)


def _travel(scene: Scene, drawing: Drawing, placed: Placed, q: Symbol) -> None:
    sketch, joint, tex = drawing.sketch, placed.body.joint, drawing.tex(Sum.of(q))
    parent = sketch.placed.get(placed.body.parent)
    if isinstance(joint, Polar):
        marks.dimension(scene, placed.base, placed.anchor, tex, 0.55)
    elif isinstance(joint, Path):
        draw_wire_marks(scene, drawing, placed, joint)
    elif isinstance(joint, Free):
        axis = (parent.turn if parent else 1) * (1, 1j)[joint.coordinates.index(q)]
        if sketch.is_suspended(placed.body):
            _from_datum(scene, placed, axis, tex, None)
            return
        foot = placed.base + axis * along(placed.anchor - placed.base, axis)
        scene.guide(foot, placed.anchor if placed.turns else plane.nearest(placed.outline, foot))
        scene.guide(placed.base, foot, style="coordinate")
        out = plane.direction(foot - placed.anchor)
        scene.label(tex, [((placed.base + foot) / 2, out)], "geometry ink", priority=1)
    else:
        axis = sketch.axis(placed.body)
        true_datum = bool(slanting_anchors(drawing.mechanism, placed.body, sketch.values))
        if parent:
            shaped = isinstance(parent.body.shape, Plate | Link)
            true_datum = parent.turns or shaped or placed.guide == "cord"
        back = along(placed.anchor - placed.base, axis) if true_datum else None
        if len(sketch.placed) == 1 and not (placed.guide or sketch.ties):
            back = 2.4  # in free fall
        _from_datum(scene, placed, axis, tex, back)


def _from_datum(scene: Scene, placed: Placed, axis: complex, tex: str, back: float | None) -> None:
    """Unless the datum lies a true distance `back`, any point of a body that keeps level serves."""
    points = [placed.anchor]
    if back is None and not placed.turns:
        middle = placed.origin if placed.half else placed.anchor
        edges = (plane.leaving(placed.outline, middle, way) - way * 0.02 for way in (-axis, axis))
        points = [middle, *edges]
    pitches = isinstance(placed.body.joint, PinSlider) and not isinstance(placed.body.shape, Round)
    back = TRAVEL if back is None else back
    marks.travel_mark(scene, points, back, axis, tex, placed.outline, from_point=pitches)


def draw_slopes(scene: Scene, drawing: Drawing, placed: Placed) -> None:
    """The angle of an incline, at its foot."""
    sketch, joint = drawing.sketch, placed.body.joint
    if not isinstance(joint, Guided | Rolling) or not (slope := quarter_turns(joint.axis)[0]):
        return
    parent, axis = sketch.placed.get(placed.body.parent), sketch.axis(placed.body)
    uphill = axis if axis.imag > 0 else -axis
    if placed.guide in ("floor", "rail"):
        floor = floor_of(placed)
        sharers = (p for p in sketch.placed.values() if p.guide == placed.guide and floor.bears(p))
        if min(sharers, key=lambda other: other.origin.imag) is not placed:
            return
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
    holder = drawing.mechanism.shape(placed.body.parent)
    if isinstance(joint, TrackRolling) and joint.track.radius != getattr(holder, "radius", None):
        here = cmath.phase(placed.origin - placed.base)
        headings = [here - joint.sense * turn for turn in (1.2, 1.4, 1.0, 0.85)]
        marks.radius_mark(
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
            if size and size.symbols <= used and not midpoint and not _is_evident(shape, size):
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
    children = drawing.mechanism.children(placed.body.name)
    threaded = any(drawing.sketch.placed[child.name].guide == "wire" for child in children)
    outside = None if isinstance(shape, Link | Round) else placed.outline
    for (size, axis), (start, end) in sorted(
        spans.items(), key=lambda item: abs(item[1][0] - item[1][1])
    ):
        marks.dimension(scene, start, end, drawing.tex(size), 0.42 + 0.25 * threaded, axis, outside)


def _is_evident(shape: Shape, size: Sum) -> bool:
    """Whether it only leads from the centre to the edge."""
    if isinstance(shape, Block):
        return any(side in (size * 2, size * -2) for side in (shape.width, shape.height) if side)
    return isinstance(shape, Round) and shape.radius in (size, -size)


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
    for radius in (*hub_radii(drawing.mechanism, placed.body), placed.body.shape.radius):
        if used is None or radius.symbols <= used:
            drawn = placed.inner_radius(drawing.sketch.number(radius))
            marks.radius_mark(scene, placed.origin, drawn, drawing.tex(radius))


def draw_eccentricity(scene: Scene, drawing: Drawing, placed: Placed) -> None:
    """From a round body's centre to a centre of mass that lies on one of its axes."""
    sizes = [size for size in placed.body.shape.point("com") if size]
    if len(sizes) == 1:
        scene.circle(placed.origin, 0.035, "solid bob", Layer.JOINT)
        scene.guide(placed.origin, placed.com, style="thin line")
        tex = drawing.tex(-sizes[0] if sizes[0].negative else sizes[0])
        marks.label_span(scene, placed.origin, placed.com, tex)


def draw_ground_offsets(scene: Scene, drawing: Drawing, used: frozenset[Symbol]) -> None:
    """From the first fixed pivot to each fixed point whose position matters."""
    mechanism, sketch = drawing.mechanism, drawing.sketch
    pivots = [
        body.joint.to
        for body in mechanism.children(GROUND)
        if isinstance(body.joint, Pin | Polar) or slanting_anchors(mechanism, body, sketch.values)
    ]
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
