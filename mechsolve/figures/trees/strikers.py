"""What a problem's events add to its schematic: the bodies that come to strike, walls and pegs."""

import cmath
import math
from collections.abc import Iterator

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.figures import marks, symbols
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.points import mark_slant
from mechsolve.model.events import Arrival, Event, Impact, Jump, Kick, Onward, Peg
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Rolling, Slider

ARROW, CLEAR = 1.1, 0.15  # centimetres


def _impacts(drawing: FigureContext) -> Iterator[tuple[Event, Impact]]:
    for event in drawing.mechanism.events:
        if event.name and isinstance(event.action, Impact):
            yield event, event.action


def _heading(drawing: FigureContext, angle: Sum | None) -> complex:
    return 0 if angle is None else cmath.rect(1, drawing.number(angle))


def _extent(placed: Placed, point: complex, way: complex) -> float:
    return abs(plane.leaving(placed.outline, point, way) - point)


def put_before_impact(drawing: FigureContext) -> list[Symbol]:
    """Each body with no joint stands a little short of its impact. Returns their coordinates."""
    placed, found = drawing.placement.placed, []
    for event, impact in _impacts(drawing):
        names = [place.body for place in impact.between if place.body in event.arrivals]
        found += [q for name in names for q, _ in placed[name].body.joint.freedoms()]
        if not names:
            continue
        own, other = sorted(impact.between, key=lambda place: place.body != names[0])
        body, target = placed[own.body], placed.get(other.body)
        way = _heading(drawing, event.arrivals[own.body].direction)
        point, gap = drawing.placement.at(other), ARROW + 2 * CLEAR
        if target and impact.line is not None and other.body in event.arrivals:
            line, gap = _heading(drawing, impact.line), 0.0
            theirs = _heading(drawing, event.arrivals[other.body].direction)
            way = line if plane.along(way - theirs, line) > 0 else -line
        elif not way and target and not target.turns:
            way, gap = -1, 0.7  # at rest, ahead of what strikes it
        elif body.half:
            gap = 0.7
        if way and target:
            gap += _extent(target, point, -way)
        back = way * (gap + _extent(body, body.at(own.point), way)) if way else 0
        body.origin += point - back - body.at(own.point)
        body.base = body.anchor
    return found


def draw(scene: Scene, drawing: FigureContext) -> None:
    placement = drawing.placement
    for event, impact in _impacts(drawing):
        is_pair = len(event.arrivals) == 2 and impact.line is not None
        for name, arrival in event.arrivals.items():
            _velocity(scene, drawing, placement.placed[name], arrival, is_pair)
        first = placement.placed[impact.between[0].body]
        if is_pair:
            middle = (first.com + placement.placed[impact.between[1].body].com) / 2
            line = _heading(drawing, impact.line)
            scene.guide(middle - 1.8 * line, middle + 1.8 * line)
        elif impact.step is not None and isinstance(first.body.joint, Rolling):
            _step(scene, drawing, first, impact.step)
        elif event.arrivals and impact.between[1].body == GROUND and impact.line is not None:
            line = _heading(drawing, impact.line)
            point = placement.at(impact.between[1])
            symbols.wall(
                scene, point, line if plane.along(first.com - point, line) > 0 else -line, 1.5
            )
    for event in drawing.mechanism.events:
        match action := event.action:
            case Peg():
                scene.circle(placement.at(action.between[1]), 0.07, Style.BOB, Layer.JOINT)
            case Onward() if action.direction is not None:
                _chute(scene, drawing, placement.placed[action.body], action.direction)
            case Kick():
                _arrow(scene, drawing, action.at, action.direction, action.size, Style.FORCE)
            case Jump():
                centre = Place(action.body, "com")
                _arrow(scene, drawing, centre, action.direction, action.speed, Style.VELOCITY)


def _chute(scene: Scene, drawing: FigureContext, placed: Placed, direction: Sum) -> None:
    """An upright slider that ends in a level bend stands for a chute of any shape."""
    way, is_slider = _heading(drawing, direction), isinstance(placed.body.joint, Slider)
    if is_slider and abs(way.imag) < 1e-9 and abs(drawing.placement.axis(placed.body).real) < 1e-9:
        top = placed.com - way * placed.radius
        turns = (k * math.pi / 32 for k in range(17))
        bend = [top + 1.9 * way * (1 - math.cos(own)) - 1.7j * math.sin(own) for own in turns]
        symbols.ground(scene, [top + 0.4j, *bend], -1 if way.real > 0 else 1)


def _arrow(
    scene: Scene, drawing: FigureContext, at: Place, angle: Sum, size: Sum, style: Style
) -> None:
    way, point = _heading(drawing, angle), drawing.placement.at(at)
    tail = plane.leaving(drawing.placement.placed[at.body].outline, point, way)
    colour = Colour.FORCE if style is Style.FORCE else Colour.VELOCITY
    _labelled(scene, drawing, tail, angle, size, style, colour)


def _labelled(
    scene: Scene,
    drawing: FigureContext,
    tail: complex,
    angle: Sum,
    size: Sum,
    style: Style,
    colour: Colour,
) -> None:
    head = tail + _heading(drawing, angle) * ARROW
    scene.arrow(tail, head, style)
    scene.label_arrow(drawing.labels.given(size), tail, head, colour)
    mark_slant(scene, drawing, tail, angle, Sum(), set(), widest=math.tau)


def _velocity(
    scene: Scene, drawing: FigureContext, placed: Placed, arrival: Arrival, from_behind: bool
) -> None:
    if arrival.speed is None or arrival.direction is None:
        return
    way = _heading(drawing, arrival.direction)
    tail = plane.leaving(placed.outline, placed.com, way) + way * CLEAR
    if from_behind:
        tail = plane.leaving(placed.outline, placed.com, -way) - way * (ARROW + CLEAR)
    elif placed.half:
        side = way * 1j * (1 if way.real >= 0 else -1)
        tail = plane.leaving(placed.outline, placed.com, side) + side * 0.3 - way * ARROW / 2
    facts = arrival.direction, arrival.speed, Style.VELOCITY, Colour.VELOCITY
    _labelled(scene, drawing, tail, *facts)


def _step(scene: Scene, drawing: FigureContext, wheel: Placed, height: Sum) -> None:
    mechanism, ((q, _),) = drawing.mechanism, wheel.body.joint.freedoms()[:1]
    sense = -1 if drawing.number(mechanism.initial_value(dot(q))) < 0 else 1
    ahead, up = drawing.placement.axis(wheel.body) * sense, -wheel.down
    foot = wheel.contact + ahead * (wheel.radius + 0.1)
    edge = foot + up * min(drawing.number(height) * wheel.scale, 0.9 * wheel.radius)
    side = 1 if (ahead / up).imag > 0 else -1
    symbols.ground(scene, [foot, edge, edge + ahead * 1.2], side)
    marks.dimension(
        scene, foot + ahead * 1.2, edge + ahead * 1.2, drawing.labels.given(height), 0.4
    )
