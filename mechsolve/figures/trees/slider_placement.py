"""Puts sliders and rollers on their guides, and spaces them out along those guides."""

from itertools import combinations

import shapely

from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import along, parallel, reach, unit
from mechsolve.figures.trees.context import Guide
from mechsolve.figures.trees.partial_placement import ConnectorOrCable, PartialPlacement
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.pose import slanting_anchors
from mechsolve.figures.trees.sizes import extent
from mechsolve.figures.trees.sizing import COLLAR, KNOB, PLATE, TRUCK, WEIGHT
from mechsolve.model.contacts import Hold, hold_of
from mechsolve.model.fields import Rim
from mechsolve.model.joints import Guided, PinSlider, Rolling, Slider
from mechsolve.model.shapes import Block, Link, Particle, Plate, Round


def place_slider(placement: PartialPlacement, placed: Placed) -> bool:
    """Choose what it runs on, and put it there. Returns whether it is free to shift along that."""
    body, parent = placed.body, placement.placed.get(placed.body.parent)
    joint, axis = body.joint, placement.axis(body)
    assert isinstance(joint, Guided | Rolling)
    placed.down = -unit(placement.number(placement.movement.angle(body.parent) + joint.normal()))
    upright = parallel(axis, 1j)
    if placed.half and (not placed.turns or isinstance(joint, Slider)):
        placed.tilt = 1 if upright and not placed.turns else placed.down * 1j
    on_bed = parent is not None and parent.half == TRUCK and not upright
    rests_on_it = (on_bed or isinstance(joint, Rolling)) and joint.hold is Hold.SURFACE
    if parent and (rests_on_it or placement.rides(body)):
        on_rod = isinstance(parent.body.shape, Link | Round) and not isinstance(joint, Rolling)
        threaded = (on_rod or isinstance(joint, PinSlider)) and joint.hold is not Hold.SURFACE
        placed.guide = Guide.WIRE if threaded else Guide.PARENT
        if placed.guide == Guide.PARENT:
            _rest_on(placement, placed, parent, axis)
        return False
    if isinstance(joint, Rolling):
        placed.guide = Guide.CORD if parent or joint.hold is Hold.CORD else Guide.FLOOR
        if parent:
            fallen = along(placed.origin - parent.origin, axis)
            placed.origin += axis * (placed.radius + 1.6 - fallen)
            placed.origin += placed.down * along(parent.origin - placed.contact, placed.down)
        return not parent
    _choose_guide(placement, placed, axis)
    return True


def _choose_guide(placement: PartialPlacement, placed: Placed, axis: complex) -> None:
    """A body that hangs from its connectors, with nothing to press on, gets no guide."""
    body, shape = placed.body, placed.body.shape
    held, pressed = any(placement.connectors_along(body)), placement.has_normal(body)
    upright, slotted = parallel(axis, 1j), isinstance(body.joint, PinSlider)
    point, carries = isinstance(shape, Particle), bool(placement.mechanism.children(body.name))
    driven = all(q in placement.mechanism.motion for q, _ in body.joint.freedoms())
    anchors = slanting_anchors(placement.mechanism, body, placement.values)
    # A floor or a wall would stand between the body and its spring.
    collar = any(upright or along(anchor, placed.down) > 0 for anchor in anchors)
    falls = not (pressed or anchors) and ((point and (upright or held)) or (driven and upright))
    hangs = (
        held
        and (upright or slotted or not shape.mass)
        and (slotted or not (pressed and shape.mass))
    )
    rests = hold_of(body.joint) is Hold.SURFACE
    if point and not (shape.mass or rests):
        if not carries and (held or body.table == "supports"):
            placed.half, placed.tilt = PLATE, axis * 1j
        elif body.table == "supports" and not upright:
            placed.half, placed.tilt, placed.guide = TRUCK, placed.down * 1j, Guide.FLOOR
            placed.wheels = parallel(axis, 1)
        elif not held:
            placed.half = KNOB
    elif (falls or hangs) and not rests:
        return
    elif ((point and not held) or slotted or collar or isinstance(shape, Link)) and not rests:
        placed.guide = Guide.WIRE
        if collar and placed.half and not (carries or extent(shape, placement.values)):
            placed.half, placed.tilt = COLLAR, axis
    else:
        if point:
            placed.half, placed.tilt = WEIGHT, placed.down * 1j
        placed.guide = (
            Guide.SHELF if body.parent in placement.placed and (pressed or upright) else Guide.FLOOR
        )
        smooth = (
            not (slotted or isinstance(shape, Link))
            and not getattr(body.joint, "friction", None)
            and not placement.pinion(body)
        )
        placed.wheels = smooth and parallel(axis, 1) and placed.half.real > 0.6


def _rest_on(placement: PartialPlacement, placed: Placed, parent: Placed, axis: complex) -> None:
    if parent.half and not parent.turns:
        _find_room(placement, placed, parent, axis)
    up = -placed.down
    is_round = isinstance(placed.body.shape, Round)
    lowest = along(placed.contact, up) if is_round else -reach(placed.outline, placed.down)
    under = plane.path(placed.origin + up * plane.FAR, placed.origin - up * plane.FAR)
    surface = parent.outline.intersection(under)
    if not surface.is_empty:
        placed.origin += up * (reach(surface, up) - lowest)
    level = (parent.half == TRUCK or isinstance(parent.body.shape, Plate | Block | Link)) and abs(
        reach(parent.outline, up) - along(placed.contact, up)
    ) < 0.05
    if surface.is_empty or not level:
        placed.guide = Guide.SHELF


def _find_room(placement: PartialPlacement, placed: Placed, parent: Placed, axis: complex) -> None:
    """Beside the riders that are there, or else with room behind it for its connectors."""
    riders = [
        other
        for other in placement.placed.values()
        if other.guide == Guide.PARENT
        and other is not placed
        and other.body.parent == parent.body.name
    ]
    if riders:
        gap = reach(riders[-1].outline, axis) + reach(placed.outline, -axis)
        placed.origin += axis * (gap + 1.2)
        return
    connectors = placement.connectors_to_parent(placed.body)
    away = sum(
        placement.toward_second(connector) * (1 if own else -1) for connector, own in connectors
    )
    room = abs(along(parent.half * parent.tilt, axis))
    middle = parent.origin + plane.direction(away, 1) * min(0.9, room / 3)
    placed.origin += axis * along(middle - placed.origin, axis)


def line_up(placement: PartialPlacement, placed: Placed) -> None:
    """Slide a body and its descendants until their connectors have room and nothing overlaps."""
    family, heading = placement.family(placed.body.name), placement.axis(placed.body)
    if (mesh := placement.pinion(placed.body)) and mesh[1].body in placement.placed:
        _engage(placement, placed, *mesh)
        return
    moves: list[tuple[float, complex]] = []
    for connector, own in placement.connectors_along(placed.body):
        mine, theirs = connector.between[own], connector.between[1 - own]
        away = placement.toward_second(connector) * (1 if own else -1)
        if theirs.body not in placement.placed or (moves and along(away, heading) < 0):
            continue
        heading, start, end = (
            away,
            placement.at(theirs, connector.along),
            placement.at(mine, connector.along),
        )
        exit_ = plane.leaving(placement.placed[theirs.body].outline, start, heading)
        entry = plane.leaving(placement.placed[mine.body].outline, end, -heading)
        sideways = heading * 1j * along(start - end, heading * 1j)
        # A cord from a rim has the wheel beside it for part of its length.
        span = placement.span + 0.55 * placement.placed[theirs.body].radius * isinstance(
            theirs, Rim
        )
        moves.append((span - along(entry - exit_, heading), sideways))
    if moves:
        move(family, heading * max(length for length, _ in moves) + moves[0][1])
    _share_floor(placement, placed, family)
    others = [other.hull for other in placement.placed.values() if other not in family]
    for _ in range(80 if others else 0):
        if min(shapely.distance(others, member.hull).min() for member in family) > 0.25:
            break
        move(family, heading * 0.35)


def _engage(
    placement: PartialPlacement, rack: Placed, connector: ConnectorOrCable, rim: Rim
) -> None:
    """A rack lies against its pinion, with its guide on the far side."""
    pitch = placement.at(rim, connector.along)
    rack.down = plane.direction(pitch - placement.placed[rim.body].origin)
    rack.tilt, rack.guide = rack.down * 1j, Guide.FLOOR
    move(placement.family(rack.body.name), pitch + rack.down * rack.half.imag - rack.origin)


def _share_floor(placement: PartialPlacement, placed: Placed, family: list[Placed]) -> None:
    """Bodies of different heights stand on one floor, unless a cord from a rim sets the level."""
    connectors = [connector for connector, _ in placement.connectors_along(placed.body)]
    for other in placement.placed.values():
        alike = other.guide == placed.guide == Guide.FLOOR and abs(other.down - placed.down) < 1e-6
        if other in family or not alike:
            continue
        shared = [
            connector
            for connector in connectors
            if any(end.body == other.body.name for end in connector.between)
        ]
        rims = any(isinstance(end, Rim) for connector in shared for end in connector.between)
        rollers = all(isinstance(p.body.joint, Rolling) for p in (placed, other))
        datums = placement.at(other.body.joint.to) - placement.at(placed.body.joint.to)
        unrelated = not connectors and abs(along(datums, placed.down)) < 1e-6
        if unrelated or (shared and (rollers or not rims)):
            move(family, placed.down * (other.floor_level - placed.floor_level))
            return


def level_pairs(placement: PartialPlacement) -> None:
    """Two blocks that hang side by side from one body, as wheels or weights do, hang level."""
    tied = {frozenset(end.body for end in connector.between) for connector in placement.connectors}
    hanging = [
        placed
        for name, placed in placement.placed.items()
        if placed.half and not (placed.turns or placed.guide) and len(placement.family(name)) == 1
    ]
    for pair in combinations(hanging, 2):
        apart = pair[0].origin - pair[1].origin
        if abs(apart.real) < pair[0].half.real + pair[1].half.real + 0.3 or abs(apart.imag) > 1.6:
            continue
        for name, holder in placement.placed.items():
            high = max(pair, key=lambda placed: placed.origin.imag)
            holds = all(frozenset((name, placed.body.name)) in tied for placed in pair)
            if holds and holder.origin.imag > high.origin.imag:
                high.shift(-1j * abs(apart.imag))
                break


def move(family: list[Placed], by: complex) -> None:
    for member in family:
        member.shift(by)
