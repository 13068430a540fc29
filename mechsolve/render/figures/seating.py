"""Puts sliders and rollers on their guides, and spaces them out along those guides."""

import shapely

from mechsolve.model.joints import Guided, PinSlider, Rolling, Slider
from mechsolve.model.shapes import Block, Link, Particle, Plate, Round
from mechsolve.render.figures import plane
from mechsolve.render.figures.layout import Layout
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.plane import along, parallel, reach, unit


def seat(layout: Layout, placed: Placed) -> bool:
    """Choose what it runs on, and put it there. Returns whether it is free to shift along that."""
    body, parent = placed.body, layout.placed.get(placed.body.parent)
    joint, axis = body.joint, layout.axis(body)
    assert isinstance(joint, Guided | Rolling)
    placed.down = -unit(layout.number(layout.movement.angle(body.parent) + joint.normal()))
    upright = parallel(axis, 1j)
    if placed.half and (not placed.turns or isinstance(joint, Slider)):
        placed.tilt = 1 if upright and not placed.turns else placed.down * 1j
    if parent and layout.rides(body):
        on_rod = isinstance(parent.body.shape, Link | Round) and not isinstance(joint, Rolling)
        placed.guide = "wire" if on_rod or isinstance(joint, PinSlider) else "parent"
        if placed.guide == "parent":
            _rest_on(layout, placed, parent, axis)
        return False
    if isinstance(joint, Rolling):
        placed.guide = "cord" if parent or (upright and layout.mechanism.gravity) else "floor"
        if parent:
            fallen = along(placed.origin - parent.origin, axis)
            placed.origin += axis * (placed.radius + 1.6 - fallen)
            placed.origin += placed.down * along(parent.origin - placed.contact, placed.down)
        return not parent
    _choose_guide(layout, placed, axis)
    return True


def _choose_guide(layout: Layout, placed: Placed, axis: complex) -> None:
    """A body that hangs from its ties, with nothing to press on, gets no guide."""
    body, shape = placed.body, placed.body.shape
    held, pressed = any(layout.ties_along(body)), layout.has_normal(body)
    upright, slotted = parallel(axis, 1j), isinstance(body.joint, PinSlider)
    point = isinstance(shape, Particle)
    light_point = point and not shape.mass
    falls = point and upright and not pressed
    hangs = held and (upright or slotted or not shape.mass) and not (pressed and shape.mass)
    if body.table == "supports" or (
        light_point and held and not layout.mechanism.children(body.name)
    ):
        placed.half, placed.tilt = 0.85 + 0.07j, axis * 1j
    elif light_point and not held:
        placed.half = 0.3 + 0.2j
    elif falls or hangs:
        return
    elif point or slotted or isinstance(shape, Link):
        placed.guide = "wire"
    else:
        placed.guide = "shelf" if body.parent in layout.placed and (pressed or upright) else "floor"
        smooth = not getattr(body.joint, "friction", None)
        placed.wheels = smooth and parallel(axis, 1) and placed.half.real > 0.6


def _rest_on(layout: Layout, placed: Placed, parent: Placed, axis: complex) -> None:
    if parent.half and not parent.turns:
        _find_room(layout, placed, parent, axis)
    up = -placed.down
    is_round = isinstance(placed.body.shape, Round)
    lowest = along(placed.contact, up) if is_round else -reach(placed.outline, placed.down)
    under = plane.path(placed.origin + up * plane.FAR, placed.origin - up * plane.FAR)
    surface = parent.outline.intersection(under)
    if not surface.is_empty:
        placed.origin += up * (reach(surface, up) - lowest)
    level = (
        isinstance(parent.body.shape, Plate | Block | Link)
        and abs(reach(parent.outline, up) - along(placed.contact, up)) < 0.05
    )
    if surface.is_empty or not level:
        placed.guide = "shelf"


def _find_room(layout: Layout, placed: Placed, parent: Placed, axis: complex) -> None:
    """Beside the riders that are there, or else with room behind it for its ties."""
    riders = [
        other
        for other in layout.placed.values()
        if other.guide == "parent" and other is not placed and other.body.parent == parent.body.name
    ]
    if riders:
        gap = reach(riders[-1].outline, axis) + reach(placed.outline, -axis)
        placed.origin += axis * (gap + 1.2)
        return
    ties = layout.ties_to_parent(placed.body)
    away = sum(layout.toward_second(tie) * (1 if own else -1) for tie, own in ties)
    room = abs(along(parent.half * parent.tilt, axis))
    middle = parent.origin + plane.direction(away, 1) * min(0.9, room / 3)
    placed.origin += axis * along(middle - placed.origin, axis)


def line_up(layout: Layout, placed: Placed) -> None:
    """Slide a body and its descendants until their ties have room and nothing overlaps."""
    family, heading = layout.family(placed.body.name), layout.axis(placed.body)
    moves: list[tuple[float, complex]] = []
    for tie, own in layout.ties_along(placed.body):
        mine, theirs = tie.between[own], tie.between[1 - own]
        away = layout.toward_second(tie) * (1 if own else -1)
        if theirs.body not in layout.placed or (moves and along(away, heading) < 0):
            continue
        heading, start, end = away, layout.at(theirs, tie.along), layout.at(mine, tie.along)
        exit_ = plane.leaving(layout.placed[theirs.body].outline, start, heading)
        entry = plane.leaving(layout.placed[mine.body].outline, end, -heading)
        sideways = heading * 1j * along(start - end, heading * 1j)
        moves.append((layout.span - along(entry - exit_, heading), sideways))
    if moves:
        move(family, heading * max(length for length, _ in moves) + moves[0][1])
    others = [other.hull for other in layout.placed.values() if other not in family]
    for _ in range(80 if others else 0):
        if min(shapely.distance(others, member.hull).min() for member in family) > 0.25:
            break
        move(family, heading * 0.35)


def move(family: list[Placed], by: complex) -> None:
    for member in family:
        member.shift(by)
