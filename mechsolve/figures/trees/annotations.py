"""The coordinates and dimensions of a schematic."""

import cmath
import math

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import along, unit
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.strokes import Text
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.figures import marks
from mechsolve.figures.trees.context import FigureContext, Guide
from mechsolve.figures.trees.measures import (
    distance_label,
    positive,
    travel_label,
)
from mechsolve.figures.trees.part_sizes import draw_sizes
from mechsolve.figures.trees.placed import ROD, Placed
from mechsolve.figures.trees.pose import slanting_anchors
from mechsolve.figures.trees.sizes import hub_radii
from mechsolve.figures.trees.supports import floor_of
from mechsolve.figures.trees.wires import draw_wire_marks
from mechsolve.model import dimensions as dim
from mechsolve.model.composite import Composite
from mechsolve.model.constraints.contact import contacts_in
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Connector
from mechsolve.model.joints import Free, Guided, Path, Pin, PinSlider, Polar, Rolling, TrackRolling
from mechsolve.model.shapes import Block, Link, Plate, Rod, Round, Shape

TRAVEL = 0.95  # how far from its datum a body is drawn, where the drawing is free to choose


def draw_angle(scene: Scene, drawing: FigureContext, placed: Placed, q: Symbol) -> None:
    placement, joint, shape = drawing.placement, placed.body.joint, placed.body.shape
    if isinstance(joint, Path):
        return
    centre, cm = placed.anchor, scene.cm
    sense = placement.number(placement.movement.angle(placed.body.name).diff(q))
    # An angle that does not turn the body is that of the line to it.
    by_line = isinstance(joint, Polar | TrackRolling) or not sense
    if by_line:
        sense = placement.number(placement.movement.travels[placed.body.name].frame.angle.diff(q))
    if not sense:
        return
    turn = sense * placement.values[q]
    if by_line:
        centre, now = placed.base, cmath.phase(placed.origin - placed.base)
        radii = [1.15]
        tied = any(abs(end.point - centre) < 0.01 for r in drawing.routes for end in r.ends)
        if not tied and not placement.has_arm(placed.body):
            scene.guide(centre, placed.origin, style=Style.THIN)
    elif isinstance(shape, Link):
        # The angle is shown on the longer arm.
        arm = max([placed.origin - centre, placed.at("end") - centre], key=abs)
        now, length = cmath.phase(arm), abs(arm) / cm
        usual = min(length * 0.55, 1.25 if abs(turn) > 0.4 else 2.2)
        radii = [usual, *(r for r in (0.75 * usual, 1.3 * usual, 1.6 * usual) if r < 0.85 * length)]
    else:
        now, radii = _line_of_body(scene, placed, turn)
    radius = marks.clear_radius(scene, centre, now - turn, turn, radii)
    if not isinstance(shape, Link) and not by_line:
        scene.guide(centre, centre + unit(now) * (radius + 0.15) * cm, style=Style.THIN)
    scene.guide(centre, centre + unit(now - turn) * (radius + 0.35) * cm)
    short = ROD / radius if shape.kind == "rod" else 0.0
    sign = -1 if placement.values[q] < 0 else 1  # the arrow shows the sense of its label
    label = drawing.labels.angle(Sum.of(q) * sign, sense * sign)
    marks.angle_mark(scene, centre, now - turn, turn, radius, label, Style.COORDINATE, short)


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
    if edge >= 1.7:
        return now, [1.3, 0.9]
    return now, [edge + 0.3, 0.6 * edge] if edge > 0.95 else [edge + 0.3]


def _crowding(scene: Scene, centre: complex, radius: float, start: float, turn: float) -> float:
    arc = plane.path(*plane.arc_points(centre, radius + 0.15, start, start + turn))
    band = arc.buffer(0.35, quad_segs=2)
    clutter = scene.crossings(band) + 4 * scene.crossings(band, Layer.ARROW)
    return clutter - 0.4 * math.sin(start + turn / 2) - 0.2 * math.sin(start)


def draw_coordinates(scene: Scene, drawing: FigureContext, placed: Placed, angles: bool) -> None:
    is_free = drawing.is_at_instant and placed.body.joint.kind == "free"
    stands = is_free and bool(contacts_in(drawing.mechanism))
    for q, dimension in placed.body.joint.freedoms():
        if q in drawing.unmarked or (stands and dimension == dim.LENGTH):
            continue
        if dimension == dim.ANGLE and angles:
            draw_angle(scene, drawing, placed, q)
        elif (dimension == dim.LENGTH or isinstance(placed.body.joint, Path)) and not angles:
            _travel(scene, drawing, placed, q)


def _travel(scene: Scene, drawing: FigureContext, placed: Placed, q: Symbol) -> None:
    placement, body, joint = drawing.placement, placed.body, placed.body.joint
    parent = placement.placed.get(placed.body.parent)
    if isinstance(joint, Polar):
        text = distance_label(drawing, Sum.of(q), joint.to, body.anchor)
        marks.dimension(scene, placed.base, placed.anchor, text, 0.55)
    elif isinstance(joint, Path):
        draw_wire_marks(scene, drawing, placed, joint)
    elif isinstance(joint, Free):
        axis = (parent.turn if parent else 1) * (1, 1j)[joint.coordinates.index(q)]
        text = travel_label(drawing, body, q, Sum.of(q), axis)
        if placement.is_suspended(placed.body):
            _from_datum(scene, placed, axis, text, None)
            return
        foot = placed.base + axis * along(placed.anchor - placed.base, axis)
        scene.guide(foot, placed.anchor if placed.turns else plane.nearest(placed.outline, foot))
        scene.guide(placed.base, foot, style=Style.COORDINATE)
        out = plane.direction(foot - placed.anchor)
        scene.label(text, [((placed.base + foot) / 2, out)], Colour.GEOMETRY, priority=1)
    else:
        axis = placement.axis(placed.body)
        true_datum = bool(slanting_anchors(drawing.mechanism, placed.body, placement.values))
        if parent:
            shaped = isinstance(parent.body.shape, Plate | Link)
            true_datum = parent.turns or shaped or placed.guide == Guide.CORD
        back = along(placed.anchor - placed.base, axis) if true_datum else None
        if len(placement.placed) == 1 and not (placed.guide or placement.connectors):
            back = 2.4  # in free fall
        _from_datum(scene, placed, axis, travel_label(drawing, body, q, Sum.of(q), axis), back)


def _from_datum(
    scene: Scene, placed: Placed, axis: complex, text: Text, back: float | None
) -> None:
    """Unless the datum lies a true distance `back`, any point of a body that keeps level serves."""
    points = [placed.anchor]
    if back is None and not placed.turns:
        middle = placed.origin if placed.half else placed.anchor
        edges = (plane.leaving(placed.outline, middle, way) - way * 0.02 for way in (-axis, axis))
        points = [middle, *edges]
    pitches = isinstance(placed.body.joint, PinSlider) and not isinstance(placed.body.shape, Round)
    back = TRAVEL if back is None else back
    marks.travel_mark(scene, points, back, axis, text, placed.outline, from_point=pitches)


def draw_slopes(scene: Scene, drawing: FigureContext, placed: Placed) -> None:
    """The angle of an incline, at its foot."""
    placement, joint = drawing.placement, placed.body.joint
    if not isinstance(joint, Guided | Rolling) or not (slope := quarter_turns(joint.axis)[0]):
        return
    parent, axis = placement.placed.get(placed.body.parent), placement.axis(placed.body)
    uphill = axis if axis.imag > 0 else -axis
    if placed.guide in (Guide.FLOOR, Guide.RAIL):
        floor = floor_of(placed)
        sharers = (
            p for p in placement.placed.values() if p.guide == placed.guide and floor.bears(p)
        )
        if min(sharers, key=lambda other: other.origin.imag) is not placed:
            return
        foot = min((floor.at(floor.start), floor.at(floor.end)), key=lambda point: point.imag)
    elif placed.guide == Guide.PARENT and parent:
        foot = max(
            plane.corners(parent.outline),
            key=lambda point: -along(point, uphill) - 9 * along(point, placed.down),
        )
    else:
        foot = placed.anchor - uphill * 1.3
    turn = placement.number(slope)
    size = slope if turn > 0 else -slope
    start = min(
        (cmath.phase(uphill) - turn, cmath.phase(uphill) + turn), key=lambda a: abs(math.sin(2 * a))
    )
    if placed.guide != Guide.PARENT:
        scene.guide(foot, foot + unit(start) * 2.2, style=Style.THIN)
    marks.angle_mark(
        scene,
        foot,
        start,
        cmath.phase(uphill) - start,
        1.2 if parent else 1.55,
        drawing.labels.angle(size),
        Style.THIN,
    )


def draw_dimensions(
    scene: Scene, drawing: FigureContext, placed: Placed, used: frozenset[Symbol]
) -> None:
    """The lengths that the working uses."""
    shape, joint = placed.body.shape, placed.body.joint
    marked: set[Sum] = set()
    if isinstance(shape, Composite):
        marked = draw_sizes(scene, drawing, placed, shape)
    elif isinstance(shape, Round):
        draw_radii(scene, drawing, placed, used if len(drawing.mechanism.bodies) > 1 else None)
    holder = drawing.mechanism.shape(placed.body.parent)
    if isinstance(joint, TrackRolling) and joint.track.radius != getattr(holder, "radius", None):
        here = cmath.phase(placed.origin - placed.base)
        headings = [here - joint.sense * turn for turn in (1.2, 1.4, 1.0, 0.85)]
        marks.radius_mark(
            scene,
            placed.base,
            abs(placed.contact - placed.base),
            drawing.labels.given(joint.track.radius),
            headings,
        )
    names = [
        name
        for name in ("com", joint.at, *shape.points)
        if _is_used(drawing, Place(placed.body.name, name))
    ]
    spans: dict[tuple[Sum, complex], tuple[complex, complex, Text]] = {}

    def span(size: Sum, axis: complex, start: str, end: str) -> tuple[complex, complex, Text]:
        places = Place(placed.body.name, start), Place(placed.body.name, end)
        return placed.at(start), placed.at(end), distance_label(drawing, size, *places, axis)

    for name in names if placed.turns else ():
        origins = [joint.at, ""]
        if isinstance(shape, Rod) and name in shape.points:
            origins.append("center")
        for index, axis in enumerate((placed.turn, placed.turn * 1j)):
            # From whichever gives the simplest length.
            options = [(shape.point(name)[index] - shape.point(o)[index], o) for o in origins]
            size, origin = min(
                (o for o in options if o[0]), key=lambda o: len(o[0]), default=(Sum(), "")
            )
            midpoint = name == "center" or (name == "com" and shape.given_com is None)
            if size and size.symbols <= used and not midpoint and not _is_evident(shape, size):
                spans.setdefault((positive(drawing, size), axis), span(size, axis, origin, name))
    if isinstance(shape, Link) and (shape.length.symbols <= used or not spans):
        spans[shape.length, placed.turn] = span(shape.length, placed.turn, "", "end")
    if isinstance(shape, Block) and placed.turns:
        for side, axis, half in (
            (shape.width, 1, placed.half.real),
            (shape.height, 1j, placed.half.imag),
        ):
            if side is not None and side.symbols <= used:
                arm = placed.tilt * axis
                ends = placed.origin - arm * half, placed.origin + arm * half
                spans[side, arm] = *ends, drawing.labels.given(side)
    children = drawing.mechanism.children(placed.body.name)
    threaded = any(drawing.placement.placed[child.name].guide == Guide.WIRE for child in children)
    outside = None if isinstance(shape, Link | Round) else placed.outline
    spans = {key: own for key, own in spans.items() if key[0] not in marked}
    nearest, least = 0.42 + 0.25 * threaded, dict[complex, float]()
    for (_, axis), (start, end, text) in sorted(
        spans.items(), key=lambda item: abs(item[1][0] - item[1][1])
    ):
        marks.dimension(scene, start, end, text, least.get(axis, nearest), axis, outside)
        if abs(end - start) < 1.0:  # its label needs a lane of its own
            least[axis] = nearest + 0.55


def _is_evident(shape: Shape, size: Sum) -> bool:
    """Whether it only leads from the centre to the edge."""
    if isinstance(shape, Block):
        return any(side in (size * 2, size * -2) for side in (shape.width, shape.height) if side)
    return isinstance(shape, Round) and shape.radius in (size, -size)


def _is_used(drawing: FigureContext, place: Place) -> bool:
    mechanism = drawing.mechanism
    places: list[object] = [body.joint.to for body in mechanism.bodies.values()]
    places += [getattr(force, "at", None) for force in mechanism.forces]
    places += [end for connector in drawing.placement.connectors for end in connector.between]
    places += [getattr(question, "subject", None) for question in mechanism.find or ()]
    return place in places or place.point in ("com", mechanism.bodies[place.body].joint.at)


def draw_radii(
    scene: Scene, drawing: FigureContext, placed: Placed, used: frozenset[Symbol] | None
) -> None:
    assert isinstance(placed.body.shape, Round)
    for radius in (*hub_radii(drawing.mechanism, placed.body), placed.body.shape.radius):
        if used is None or radius.symbols <= used:
            drawn = placed.inner_radius(drawing.placement.number(radius))
            marks.radius_mark(scene, placed.origin, drawn, drawing.labels.given(radius))


def draw_eccentricity(scene: Scene, drawing: FigureContext, placed: Placed) -> None:
    """From a round body's centre to a centre of mass that lies on one of its axes."""
    sizes = [size for size in placed.body.shape.point("com") if size]
    if len(sizes) == 1:
        scene.circle(placed.origin, 0.035, Style.BOB, Layer.JOINT)
        scene.guide(placed.origin, placed.com, style=Style.THIN)
        text = distance_label(drawing, sizes[0], Place(placed.body.name), placed.body.com)
        marks.label_span(scene, placed.origin, placed.com, text)


def draw_ground_offsets(scene: Scene, drawing: FigureContext, used: frozenset[Symbol]) -> None:
    """From the first fixed pivot to each fixed point whose position matters."""
    mechanism, placement = drawing.mechanism, drawing.placement
    pivots = [
        body.joint.to
        for body in mechanism.children(GROUND)
        if isinstance(body.joint, Pin | Polar)
        or slanting_anchors(mechanism, body, placement.values)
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
                text = distance_label(drawing, size, pivots[0], place, axis)
                marks.dimension(
                    scene, placement.at(pivots[0]), placement.at(place), text, 0.6, axis
                )
