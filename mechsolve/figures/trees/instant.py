"""The schematic at the instant that a problem states, with its later positions pale."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.document.figures import Panel
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Colour
from mechsolve.document.words import Phrase
from mechsolve.figures import marks
from mechsolve.figures.stated import Datum, Later, Stated
from mechsolve.figures.trees import annotations, flight, schematic, strikers
from mechsolve.figures.trees.bodies import draw_body
from mechsolve.figures.trees.context import FigureContext, Guide
from mechsolve.figures.trees.given_rates import draw_rates, draw_sense
from mechsolve.figures.trees.measures import travel_label
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.pose import wire_reach
from mechsolve.figures.trees.shafts import shaft_line
from mechsolve.figures.trees.sizes import Values
from mechsolve.figures.trees.wires import draw_wire_marks
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Path, Polar, Rolling, TrackRolling
from mechsolve.model.shapes import Round

LEAST_TURN = 0.2  # rad; a smaller angle is drawn as large, to have room for its arc
SLIDE = 2.8  # centimetres between two positions on a floor
WIDEST, TALLEST = 7.6, 4.6  # centimetres, beside the text
LEAST_ZOOM = 0.6


@dataclass(frozen=True)
class Ghost:
    """The bodies that lie elsewhere in a later position."""

    later: Later
    drawing: FigureContext
    bodies: list[Placed]


def compact(draw: Callable[[float], Scene]) -> Panel:
    return replace(Panel.alone(draw, tallest=TALLEST), widest=WIDEST, least_zoom=LEAST_ZOOM)


def panels(general: FigureContext, stated: Stated) -> list[Panel]:
    if shaft_line(general.placement):
        return schematic.panels(general)
    pose = _wire_reaches(general, stated) | true_to_scale(general, stated.start)
    drawing = general.at_instant(pose)
    ghosts = [own for later in stated.later if (own := _ghost(drawing, stated, later))]
    # The marks of a wire need its bead away from the datum, in one position or another.
    owners, moved = general.mechanism.owners, {own.later.coordinate for own in ghosts}
    if cramped := [
        q
        for q in owners
        if isinstance(owners[q].joint, Path) and pose.get(q) == 0 and q not in moved
    ]:
        start = {q: value for q, value in stated.start.items() if q not in cramped}
        return panels(general, replace(stated, start=start, later=()))
    # A coordinate that starts at 0 is marked on the later position, where it has room.
    marked_later = {own.later.coordinate: own for own in ghosts if _is_zero(stated, own.later)}
    level = {
        q
        for q, dimension in drawing.mechanism.coordinates.items()
        if dimension == dim.ANGLE and not drawing.pose[q]
    }
    idle = drawing.mechanism.instant.at_datum if drawing.mechanism.instant else ()
    coming = strikers.put_before_impact(drawing)
    flying = [] if coming else flight.put_at_start(drawing, stated)
    drawing.unmarked = frozenset({*marked_later, *level, *flying, *coming, *idle})

    def extras(scene: Scene) -> None:
        for ghost in ghosts:
            draw_pale(scene, ghost)
        flight.draw(scene, drawing, stated, flying)
        strikers.draw(scene, drawing)
        draw_rates(scene, drawing, stated)
        for q, ghost in marked_later.items():
            _mark(scene, ghost, q)
        for q in drawing.mechanism.coordinates:
            if q in level and q in stated.named and q not in marked_later:
                draw_sense(scene, drawing, q)
        if stated.datum:
            _draw_datum(scene, drawing, stated.datum)
        number_positions(scene, drawing, ghosts)

    return [compact(lambda zoom: schematic.draw(drawing, zoom, extras))]


def true_to_scale(general: FigureContext, values: Values) -> Values:
    """Angles, and places on a wire. A travel is drawn to suit the springs and the floor."""
    mechanism, pose = general.mechanism, {}
    for q, value in values.items():
        joint = mechanism.owners[q].joint
        if mechanism.coordinates[q] == dim.ANGLE:
            pose[q] = math.copysign(max(abs(value), LEAST_TURN), value) if abs(value) > 1e-9 else 0
        elif isinstance(joint, Path) or (isinstance(joint, Polar) and value > 0):
            pose[q] = value
        elif isinstance(joint, Rolling) and mechanism.instant:
            pose[q] = value  # which turns the wheel's points to their places
    return pose


def _wire_reaches(general: FigureContext, stated: Stated) -> Values:
    """A wire is as long in every position."""
    reaches = {}
    for q, body in general.mechanism.owners.items():
        if isinstance(body.joint, Path):
            places = [stated.start.get(q, 0), *(own.values.get(q, 0) for own in stated.later)]
            reaches[wire_reach(q)] = max(map(abs, places)) or general.pose[q]
    return reaches


def _is_zero(stated: Stated, later: Later) -> bool:
    return abs(stated.start.get(later.coordinate, 1)) <= 1e-9


def _ghost(drawing: FigureContext, stated: Stated, later: Later) -> Ghost | None:
    q, placement = later.coordinate, drawing.placement
    here = placement.placed[drawing.mechanism.owners[q].name]
    joint = here.body.joint
    if drawing.mechanism.coordinates[q] == dim.LENGTH and not isinstance(joint, Path | Polar):
        return _slid(drawing, stated, later, here)
    if isinstance(here.body.shape, Round) and not isinstance(joint, TrackRolling | Path | Polar):
        return None  # a wheel that has turned looks the same
    moved = drawing.at_instant(true_to_scale(drawing, later.values))
    if isinstance(joint, Polar) and not drawing.mechanism.children(here.body.name):
        # A short radius is drawn longer than it is, so the later one is scaled from the first.
        there, r = moved.placement.placed[here.body.name], joint.coordinates[0]
        if drawing.pose[r] > 0:
            reach = abs(here.anchor - here.base) * moved.pose[r] / drawing.pose[r]
            there.origin += there.base + there.turn * reach - there.anchor
    bodies = [
        own
        for name, own in moved.placement.placed.items()
        if own.outline.hausdorff_distance(placement.placed[name].outline) > 0.3
    ]
    return Ghost(later, moved, bodies) if any(own.body is here.body for own in bodies) else None


def _slid(drawing: FigureContext, stated: Stated, later: Later, here: Placed) -> Ghost | None:
    """Along a floor, if no spring or cord is in the way."""
    q, placement = later.coordinate, drawing.placement
    way = later.values[q] - stated.start.get(q, 0.0)
    is_alone = len(placement.placed) == 1 and not placement.connectors
    if not (way and is_alone and here.guide == Guide.FLOOR) or here.travel:
        return None
    axis = placement.axis(here.body) * (1 if way > 0 else -1)
    here.travel = axis * max(SLIDE, 2 * here.half.real + 1.3)
    return Ghost(later, drawing, [replace(here, origin=here.origin + here.travel)])


def draw_pale(scene: Scene, ghost: Ghost) -> None:
    first = len(scene.strokes)
    for placed in ghost.bodies:
        draw_body(scene, ghost.drawing.placement, placed, pale=True)
    scene.lift(first, Layer.GROUND)


def _draw_datum(scene: Scene, drawing: FigureContext, datum: Datum) -> None:
    """Out to the side on which the figure ends sooner."""
    placed, (low, high) = drawing.placement.placed[datum.body], scene.bounds()
    start = placed.base if datum.at_pivot else placed.com
    left, right = start.real - low.real, high.real - start.real
    way, reach = (-1, left) if left < right else (1, right)
    end = start + way * (min(reach, 0.8) + 1.1)
    scene.guide(start, end)
    anchors = [(end - way * 0.45, 1j), (end - way * 0.45, -1j), (end, complex(way))]
    scene.label(Phrase("figures.datum"), anchors, Colour.GEOMETRY)


def _mark(scene: Scene, ghost: Ghost, q: Symbol) -> None:
    drawing, body = ghost.drawing, ghost.drawing.mechanism.owners[q]
    placed = next(own for own in ghost.bodies if own.body is body)
    if isinstance(body.joint, Path):
        draw_wire_marks(scene, drawing, placed, body.joint)
    elif placed.travel:
        way = plane.direction(placed.travel)
        shown = Sum.of(q) if ghost.later.values[q] > 0 else -Sum.of(q)
        text = travel_label(drawing, body, q, shown, way)
        marks.travel_mark(scene, [placed.anchor], abs(placed.travel), way, text, placed.outline)
    elif drawing.mechanism.coordinates[q] == dim.ANGLE:
        annotations.draw_angle(scene, drawing, placed, q)


def number_positions(scene: Scene, drawing: FigureContext, ghosts: Sequence[Ghost]) -> None:
    """Each has a ringed number beside the body whose coordinate states it."""
    owners = drawing.mechanism.owners
    numbered = [(own, own.later.number) for own in ghosts if own.later.number]
    for index, (ghost, number) in enumerate(numbered):
        name = owners[ghost.later.coordinate].name
        if not index:
            _number(scene, drawing.placement.placed[name], 1)
        placed = next((own for own in ghost.bodies if own.body.name == name), ghost.bodies[0])
        _number(scene, placed, number)


def _number(scene: Scene, placed: Placed, number: int) -> None:
    """At the end of a link that is farther from its pivot, or else over the body."""
    is_held = placed.body.parent != GROUND or not placed.down
    far = max(plane.corners(placed.outline), key=lambda point: abs(point - placed.base))
    centre = far if is_held else placed.origin
    first = far - placed.base if is_held else -placed.down
    rays = marks.around(centre, first)
    depths = plane.depths(placed.outline.buffer(0.03), rays)
    marks.ringed_number(
        scene,
        [(at + out * depth, out) for (at, out), depth in zip(rays, depths, strict=True)],
        number,
    )
