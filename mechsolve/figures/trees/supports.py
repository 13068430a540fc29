"""Draws what holds the bodies: floors, rails, wires, tracks and fixed pivots."""

import cmath
import math
from collections import defaultdict

import shapely

from mechsolve.algebra.rates import dot
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import along, reach
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Style
from mechsolve.figures import symbols
from mechsolve.figures.trees.bodies import track_points, wire_points
from mechsolve.figures.trees.context import FigureContext, Guide
from mechsolve.figures.trees.cords import cord_walls, table_edges
from mechsolve.figures.trees.placed import Placed
from mechsolve.model.contacts import Hold, hold_of
from mechsolve.model.fields import GROUND, Rim
from mechsolve.model.forces import TorsionSpring
from mechsolve.model.joints import Fixed, Free, Path, Pin, PinSlider, Polar, TrackRolling
from mechsolve.model.shapes import Round

Wall = tuple[complex, complex, float]  # a point of it, the way it faces, and half its length


def draw_supports(scene: Scene, drawing: FigureContext) -> None:
    placement = drawing.placement
    floors = _floors(drawing)
    walls = _merged(_walls(drawing) + cord_walls(drawing))
    for point, facing, half in walls:
        _wall_to_floor(scene, point, facing, half, floors)
    for floor in floors:
        floor.draw(scene)
    for placed in placement.placed.values():
        joint, axis = placed.body.joint, placement.axis(placed.body)
        if isinstance(joint, TrackRolling):
            _track(scene, drawing, placed, joint)
        elif isinstance(joint, Path) and placed.body.parent == GROUND:
            _curve(scene, wire_points(placement, placed), joint)
        elif _hangs_on_cord(drawing, placed):
            scene.line(placed.base, placed.anchor, layer=Layer.GROUND)
        elif isinstance(joint, Free) and placed.body.parent == GROUND:
            _flight(scene, drawing, placed, joint)
        elif placed.guide == Guide.CORD:
            _cord(scene, drawing, placed, axis)
        elif placed.guide == Guide.WIRE and placed.body.parent == GROUND:
            _wire(scene, placed, axis)
        if _needs_other_side(drawing, placed):
            _other_side(scene, placed)


def _needs_other_side(drawing: FigureContext, placed: Placed) -> bool:
    """Whether it lies on one surface, though its guide may also have to hold it down."""
    body = placed.body
    on_surface = placed.guide in (Guide.FLOOR, Guide.RAIL, Guide.PARENT, Guide.SHELF)
    if not (on_surface or isinstance(body.joint, TrackRolling)) or body.table == "supports":
        return False
    if hold_of(body.joint) is not Hold.BOTH_WAYS:
        return False
    stated = getattr(body.joint, "two_sided", None)
    if drawing.mechanism.instant and drawing.mechanism.is_massless:
        return bool(stated)  # no force is spoken of
    return bool(stated or drawing.mechanism.has_loops or drawing.placement.has_normal(body))


def _other_side(scene: Scene, placed: Placed) -> None:
    joint, up = placed.body.joint, -placed.down
    if isinstance(joint, TrackRolling):
        far = 2 * placed.origin - placed.contact - placed.base
        spread = min(1.2 * placed.radius / (abs(far) or 1), 1.0)
        ends = cmath.phase(far) - spread, cmath.phase(far) + spread
        line, side = plane.arc_points(placed.base, abs(far), *ends), -joint.track.side
    else:
        axis, on_hub = placed.down * 1j, getattr(joint, "radius", None) is not None
        top = along(2 * placed.origin - placed.contact, up) if on_hub else reach(placed.outline, up)
        ends = (-reach(placed.outline, -axis) - 0.15, reach(placed.outline, axis) + 0.15)
        line, side = [up * top + axis * end for end in ends], 1
    if placed.body.parent == GROUND:
        symbols.ground(scene, line, side)
    else:
        scene.line(*line, style=Style.GROUND, layer=Layer.GROUND)


def _curve(scene: Scene, points: list[complex], joint: Path) -> None:
    """A wire; or a surface, which is hatched on the side away from its normal force."""
    if joint.hold is Hold.SURFACE:
        symbols.ground(scene, points, -joint.facing)
    else:
        scene.line(*points, style=Style.GROUND, layer=Layer.GROUND)


def draw_pivots(scene: Scene, drawing: FigureContext) -> None:
    """After the connectors, so that each fixed pivot can stand on its clearest side."""
    placement = drawing.placement
    done: list[complex] = []
    for placed in placement.placed.values():
        joint = placed.body.joint
        sprung = any(
            abs(end.point - placed.base) < 0.01 and route.connectors[0].kind != "attraction"
            for route in drawing.routes
            for end in route.ends
        )
        hinged = isinstance(joint, Pin) or (
            isinstance(joint, Polar)
            and (sprung or placement.has_normal(placed.body) or placement.has_arm(placed.body))
        )
        if hinged:
            symbols.pin(scene, placed.base)
        elif isinstance(joint, PinSlider) and placed.guide == Guide.WIRE:
            symbols.pin(scene, placed.anchor)
        if any(placed.body.name in event.arrivals for event in drawing.mechanism.events):
            continue  # it has no joint
        if placed.body.parent != GROUND or any(abs(placed.base - p) < 1e-6 for p in done):
            continue
        if isinstance(joint, Fixed) and not (joint.loose or isinstance(placed.body.shape, Round)):
            symbols.wall(scene, placed.base, plane.direction(placed.com - placed.base, 1j), 0.7)
        elif hinged and not max(placement.depths.values(), default=0):
            _pivot(scene, drawing, placed)
        elif isinstance(joint, Free | Polar) and not (
            hinged or placement.is_suspended(placed.body)
        ):
            scene.circle(placed.base, 0.03, Style.BOB, Layer.JOINT)
        done.append(placed.base)


class Floor:
    """A straight fixed surface, as far as it reaches along its axis."""

    def __init__(self, down: complex, level: float) -> None:
        self.down, self.level, self.axis = down, level, down * 1j
        self.start, self.end, self.thin = math.inf, -math.inf, False
        self.layer = Layer.GROUND

    def at(self, distance: float) -> complex:
        return self.down * self.level + self.axis * distance

    def bears(self, placed: Placed) -> bool:
        return abs(self.down - placed.down) + abs(self.level - placed.floor_level) < 0.02

    def cover(self, start: float, end: float) -> None:
        self.start, self.end = min(self.start, start), max(self.end, end)

    def end_at(self, edge: complex, inside: complex) -> None:
        if along(edge - inside, self.axis) > 0:
            self.end = along(edge, self.axis)
        else:
            self.start = along(edge, self.axis)

    def draw(self, scene: Scene) -> None:
        first, last = self.at(self.start), self.at(self.end)
        if self.thin:
            drop = self.down * 0.045
            symbols.bar(scene, first + drop, last + drop, 0.045, Style.BLOCK, self.layer)
        else:
            symbols.ground(scene, [first, last], -1)


def floor_of(placed: Placed) -> Floor:
    rolls_on_hub = getattr(placed.body.joint, "radius", None) is not None
    floor = Floor(placed.down, placed.floor_level)
    floor.thin = placed.guide == Guide.RAIL or rolls_on_hub
    # The rail under a hub passes in front of the spool.
    floor.layer = Layer.PART if rolls_on_hub else Layer.GROUND
    slanted = not (plane.parallel(floor.axis, 1) or plane.parallel(floor.axis, 1j))
    margin = 2.1 if slanted else 0.9
    floor.cover(-reach(placed.hull, -floor.axis) - margin, reach(placed.hull, floor.axis) + margin)
    onward = along(placed.travel, floor.axis)
    floor.cover(floor.start + onward, floor.end + onward)
    return floor


def _floors(drawing: FigureContext) -> list[Floor]:
    floors: list[Floor] = []
    for placed in drawing.placement.placed.values():
        if placed.guide in (Guide.FLOOR, Guide.RAIL):
            own = floor_of(placed)
            family = drawing.placement.family(placed.body.name)
            own.thin |= any(reach(member.outline, own.down) > own.level + 0.05 for member in family)
            for pulley in _pulleys(drawing, placed):
                own.cover(*[along(pulley.origin, own.axis)] * 2)
            for edge in table_edges(drawing, placed):
                own.end_at(edge, placed.origin)
            same = next((floor for floor in floors if floor.bears(placed)), None)
            if same:
                same.cover(own.start, own.end)
                same.thin |= own.thin
            else:
                floors.append(own)
    for floor in floors:
        # A floor stops short of a pulley, or of a body that hangs past its end.
        for other in drawing.placement.placed.values():
            if other.body.parent == GROUND and other.guide not in (Guide.FLOOR, Guide.RAIL):
                hit = other.hull.buffer(0.15).intersection(
                    plane.path(floor.at(floor.start), floor.at(floor.end))
                )
                if not hit.is_empty and reach(hit, floor.axis) > floor.end - 1.2:
                    floor.end = -reach(hit, -floor.axis)
                elif not hit.is_empty and -reach(hit, -floor.axis) < floor.start + 1.2:
                    floor.start = reach(hit, floor.axis)
    return floors


def _pulleys(drawing: FigureContext, placed: Placed) -> list[Placed]:
    """The fixed ones to which its cords run, and so its floor too."""
    placement = drawing.placement
    ends = (
        connector.between[1 - own] for connector, own in placement.connectors_along(placed.body)
    )
    wheels = (placement.placed[end.body] for end in ends if isinstance(end, Rim))
    return [w for w in wheels if w.body.parent == GROUND and isinstance(w.body.joint, Pin)]


def _walls(drawing: FigureContext) -> list[Wall]:
    walls = []
    for route in drawing.routes:
        for index, end in enumerate(route.ends):
            if end.body == GROUND and (end.flat or any(o.flat for o in route.ends)):
                facing = route.heading * (-1 if index else 1)
                walls.append((end.point, facing, 0.28 + 0.3 * len(route.connectors)))
    return walls


def _merged(walls: list[Wall]) -> list[Wall]:
    planes = defaultdict(list)
    for point, facing, half in walls:
        key = round(facing.real, 3), round(facing.imag, 3), round(along(point, facing), 2)
        planes[key].append((point, facing, half))
    merged = []
    for members in planes.values():
        point, facing, _ = members[0]
        across = facing * 1j
        low = min(along(p, across) - half for p, _, half in members)
        high = max(along(p, across) + half for p, _, half in members)
        merged.append(
            (point + across * ((low + high) / 2 - along(point, across)), facing, (high - low) / 2)
        )
    return merged


def _wall_to_floor(
    scene: Scene, point: complex, facing: complex, half: float, floors: list[Floor]
) -> None:
    """A wall that stands near the end of a floor joins it."""
    for floor in floors:
        height, place = floor.level - along(point, floor.down), along(point, floor.axis)
        near = floor.start - 2.2 < place < floor.end + 2.2
        if plane.parallel(facing, floor.axis) and 0 < height < 2.2 and near:
            floor.cover(place, place)
            if along(facing, floor.axis) > 0 and place < floor.start + 1:
                floor.start = place
            elif along(facing, floor.axis) < 0 and place > floor.end - 1:
                floor.end = place
            foot = floor.at(place) + floor.down * symbols.HATCH
            top = point - floor.down * (half + 0.15)
            symbols.wall(scene, (foot + top) / 2, facing, abs(top - foot) / 2)
            return
    symbols.wall(scene, point, facing, half)


def _stands_on_face(drawing: FigureContext, placed: Placed) -> bool:
    """A long bracket would cross a gear's neighbours, or what rides on a turntable."""
    placement, body = drawing.placement, placed.body
    busy = placement.is_meshed(body) or bool(drawing.mechanism.children(body.name))
    return busy and abs(placed.base - placed.origin) < 0.01


def _pivot(scene: Scene, drawing: FigureContext, placed: Placed) -> None:
    bodies = shapely.union_all([p.hull for p in drawing.placement.placed.values()])
    is_round = isinstance(placed.body.shape, Round)
    if is_round and _stands_on_face(drawing, placed):
        placed.stand, first = -0.34j, len(scene.strokes)
        symbols.lug(scene, placed.base, placed.base + placed.stand, Style.BLOCK)
        symbols.wall(scene, placed.base + placed.stand, 1j, 0.42)
        scene.lift(first, Layer.PART)
        return
    lean = plane.direction(placed.com - placed.base, -1j if is_round else 1j)

    wound = any(
        isinstance(f, TorsionSpring) and placed.body.name in f.between
        for f in drawing.mechanism.forces
    )

    def foot(heading: complex) -> complex:
        edge = plane.leaving(placed.outline, placed.base, heading) if is_round else placed.base
        return edge + heading * (0.6 if is_round else 0.78 if wound else 0.42)

    def cost(heading: complex) -> float:
        stand = plane.polygon(plane.rectangle(foot(heading), 0.25 + 0.55j, heading))
        clutter = scene.crossings(stand, Layer.PART, Layer.GROUND)
        return (
            10 * bodies.intersection(stand).area
            + clutter
            + 0.4 * along(lean, heading)
            + 0.3 * abs(heading.real)
        )

    heading = plane.direction(placed.stand, 0) or min((-1j, 1j, -1, 1), key=cost)
    placed.stand = foot(heading) - placed.base
    if is_round:
        symbols.bar(
            scene, placed.base - heading * 0.12, foot(heading), 0.1, Style.BLOCK, Layer.PART
        )
    else:
        symbols.lug(scene, placed.base, foot(heading), Style.BLOCK)
    symbols.wall(scene, foot(heading), -heading, 0.55 + 0.15 * wound)


def _track(scene: Scene, drawing: FigureContext, placed: Placed, joint: TrackRolling) -> None:
    if placed.body.parent == GROUND:
        symbols.ground(scene, track_points(drawing.placement, placed), joint.track.side)
    scene.circle(placed.base, 0.03, Style.BOB, Layer.JOINT)


def _hangs_on_cord(drawing: FigureContext, placed: Placed) -> bool:
    """Whether its distance from the pole is prescribed, while it swings freely."""
    joint, motion = placed.body.joint, drawing.mechanism.motion
    return isinstance(joint, Polar) and [q in motion for q in joint.coordinates] == [True, False]


def _flight(scene: Scene, drawing: FigureContext, placed: Placed, joint: Free) -> None:
    """The path of a body that is thrown to the right from the y axis."""
    mechanism, (x, y, *_) = drawing.mechanism, joint.coordinates
    start = defaultdict(float, mechanism.reference)
    if x in drawing.unmarked:
        return
    if drawing.placement.connectors or not mechanism.gravity or start[x] or start[dot(x)] <= 0:
        return
    there, rises = placed.anchor - placed.base, start[dot(y)] > 0
    if start[y] < 0 or not (rises or start[y]):
        return
    height, apex = (0.9 * bool(start[y]), 1.25 * there.real) if rises else (there.imag + 0.9, 0)
    bend = (there.imag - height) / (there.real * (2 * apex - there.real))
    runs = (k * there.real / 24 for k in range(43 if rises else 37))
    path = (complex(run, height + bend * run * (2 * apex - run)) for run in runs)
    scene.line(*(placed.base + point for point in path), style=Style.REST, layer=Layer.GROUND)


def _cord(scene: Scene, drawing: FigureContext, placed: Placed, axis: complex) -> None:
    """A body that rolls down a string, as a yo-yo does."""
    parent = drawing.placement.placed.get(placed.body.parent)
    back = 1j if plane.parallel(axis, 1j) else -axis
    end = parent.origin if parent else placed.contact + back * (placed.radius + 1.4)
    scene.line(placed.contact, end)
    if parent is None:
        symbols.wall(scene, end, -back, 0.6)


def _wire(scene: Scene, placed: Placed, axis: complex) -> None:
    behind = along(placed.anchor - placed.base, axis)
    behind = behind + 0.9 if 1 < behind < 4 else 1.3
    ends = [placed.anchor - axis * behind, placed.anchor + axis * 1.3]
    symbols.bar(scene, ends[0], ends[1], 0.03, Style.BLOCK, Layer.GROUND)
    if placed.turns and not placed.half:
        collar = placed.anchor - axis * 0.32, placed.anchor + axis * 0.32
        symbols.bar(scene, *collar, 0.19, Style.BLOCK, Layer.GROUND)
    symbols.wall(scene, ends[0], axis, 0.3)
    symbols.wall(scene, ends[1], -axis, 0.3)
