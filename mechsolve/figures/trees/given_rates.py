"""The velocities that a problem gives, as arrows on its schematic."""

import numpy as np
from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.document.mathematics import Name
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.strokes import Text
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.document.steps import Step
from mechsolve.figures import marks
from mechsolve.figures.stated import GivenRate, Stated
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.placed import Placed
from mechsolve.model import dimensions as dim
from mechsolve.model.joints import Free, Path, Pin, PinSlider, Polar, TrackRolling
from mechsolve.model.shapes import Link, Pendulum, Round

ARROW = 1.1  # centimetres


def draw_rates(scene: Scene, drawing: FigureContext, stated: Stated) -> None:
    mechanism = drawing.mechanism
    for q, rate in stated.rates.items():
        placed = drawing.placement.placed[mechanism.owners[q].name]
        joint, sign = placed.body.joint, 1 if rate.value > 0 else -1
        if isinstance(joint, Free) and q in drawing.unmarked and q in joint.coordinates[:2]:
            continue  # `flight` draws it
        if (speed := _given_speed(placed, rate)) is not None:
            way = _way(drawing, placed, q) or _swing(drawing, placed, q)
            _moving(scene, placed, way * sign, drawing.labels.given(speed))
        elif mechanism.coordinates[q] == dim.ANGLE:
            _turning(scene, drawing, placed, q, sign, rate.size, Style.VELOCITY)
        elif not isinstance(joint, Path) or _is_arc_length(drawing, placed, q):
            _moving(scene, placed, _way(drawing, placed, q) * sign, rate.size)


def draw_sense(scene: Scene, drawing: FigureContext, q: Symbol) -> None:
    """Which way an angle counts, where it is 0."""
    placed = drawing.placement.placed[drawing.mechanism.owners[q].name]
    _turning(scene, drawing, placed, q, 1, drawing.page.name(q), Style.COORDINATE)


def _given_speed(placed: Placed, rate: GivenRate) -> Sum | None:
    """That of a bob or a bead, where the rate is only that speed over a radius."""
    shape, joint = placed.body.shape, placed.body.joint
    if isinstance(joint, Path):
        radius = joint.arc_rate()
    elif isinstance(shape, Pendulum) and isinstance(joint, Pin):
        radius = shape.length
    else:
        return None
    speed = (rate.formula * radius).opened() * (1 if rate.value > 0 else -1)
    return None if speed.lone_symbol is None else speed


def _swing(drawing: FigureContext, placed: Placed, q: Symbol) -> complex:
    turn = drawing.number(drawing.movement.angle(placed.body.name).diff(q))
    return 1j * turn * (placed.com - placed.anchor)


def _way(drawing: FigureContext, placed: Placed, q: Symbol) -> complex:
    offset = drawing.movement.travels[placed.body.name].offset
    return complex(drawing.number(offset.x.diff(q)), drawing.number(offset.y.diff(q)))


def _is_arc_length(drawing: FigureContext, placed: Placed, q: Symbol) -> bool:
    """Whether the coordinate's rate is the bead's speed here."""
    return abs(abs(_way(drawing, placed, q)) - 1) < 1e-6


def _turning(
    scene: Scene,
    drawing: FigureContext,
    placed: Placed,
    q: Symbol,
    sign: int,
    text: Name | Step,
    style: Style,
) -> None:
    movement, body = drawing.movement, placed.body
    by_line = isinstance(body.joint, Polar | TrackRolling)
    angle: Sum = movement.travels[body.name].frame.angle if by_line else movement.angle(body.name)
    sense = int(np.sign(drawing.number(angle.diff(q)))) * sign
    if not sense:
        return
    if not (by_line or isinstance(body.shape, Link)):
        radius = placed.radius + 0.3 if isinstance(body.shape, Round) else 0.7
        marks.couple_at(scene, placed.anchor, sense, lambda _: text, style, radius=radius)
        return
    centre = placed.base if by_line else placed.anchor
    ends = [placed.origin] if by_line else [placed.origin, placed.at("end")]
    arm = max((end - centre for end in ends), key=abs)
    if by_line and style == Style.COORDINATE:
        scene.guide(centre, placed.origin)
    shares = (0.62, 0.45, 0.3) if isinstance(body.shape, Pendulum) else (0.35, 0.62, 0.8, 0.22)
    marks.arc_across(scene, centre, [arm * share for share in shares], sense, text, style)


def _moving(scene: Scene, placed: Placed, way: complex, text: Text) -> None:
    """Beside the body or ahead of it, wherever there is room."""
    heading, cm = plane.direction(way), scene.cm
    middle, run = placed.origin if placed.half else placed.com, heading * ARROW * cm
    if isinstance(placed.body.joint, PinSlider):
        # Only its pin moves so.
        tail = placed.anchor + heading * 0.15 * cm
        scene.arrow(tail, tail + run, Style.VELOCITY)
        scene.label_arrow(text, tail, tail + run, Colour.VELOCITY)
        return
    sides = sorted((heading * 1j, heading * -1j), key=lambda side: -side.imag - 0.1 * side.real)
    tails = [
        middle + side * (plane.reach(placed.outline, side) - plane.along(middle, side) + gap * cm)
        for gap in (0.3, 0.6)
        for side in sides
    ]
    tails = [tail - run / 2 for tail in tails]
    ahead = plane.leaving(placed.outline, middle, heading) + heading * 0.12 * cm
    tails.insert(1 if placed.half else 0, ahead)
    shafts = plane.paths([(tail + 0.15 * run, tail + run) for tail in tails])
    costs = scene.touches(shafts, 0.13 * cm) + 2 * scene.touches(shafts, 0.3 * cm, Layer.ARROW)
    tail = tails[(costs + 0.1 * np.arange(len(tails))).argmin()]
    scene.arrow(tail, tail + run, Style.VELOCITY)
    scene.label_arrow(text, tail, tail + run, Colour.VELOCITY)
