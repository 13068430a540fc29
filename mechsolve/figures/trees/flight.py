"""Bodies in free flight at their first instant: their axes, their velocities and their paths."""

import cmath
from collections.abc import Collection

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.strokes import Text
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.figures import marks
from mechsolve.figures.stated import GivenRate, Stated
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.placed import Placed
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints.contact import contacts_in
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Free

ROOM = 3.6 + 1.9j  # centimetres, for the starting points
RUN, RISE = 3.6, 1.7  # of the piece of a path that is drawn
ARROW = 1.5


def put_at_start(drawing: FigureContext, stated: Stated) -> list[Symbol]:
    """Moves the bodies there, if all of them fly. Returns their x and y coordinates."""
    placement = drawing.placement
    bodies = list(placement.placed.values())
    if (
        placement.connectors
        or contacts_in(drawing.mechanism)
        or not all(_flies(own, stated) for own in bodies)
    ):
        return []
    starts = [_start(own, stated) for own in bodies]
    if len(set(starts)) < len(starts):
        return []
    wide, high = (max(abs(plane.along(own, axis)) for own in starts) for axis in (1, 1j))
    scale = 1 / (max(wide / ROOM.real, high / ROOM.imag) or 1)
    for placed, start in zip(bodies, starts, strict=True):
        placed.origin += placed.base + start * scale - placed.anchor
    return [q for own in bodies for q in _coordinates(own)]


def _coordinates(placed: Placed) -> tuple[Symbol, ...]:
    joint = placed.body.joint
    return tuple(joint.coordinates[:2]) if isinstance(joint, Free) else ()


def _flies(placed: Placed, stated: Stated) -> bool:
    own = _coordinates(placed)
    return bool(own) and placed.body.parent == GROUND and all(q in stated.start for q in own)


def _start(placed: Placed, stated: Stated) -> complex:
    return complex(*(stated.start[q] for q in _coordinates(placed)))


def draw(scene: Scene, drawing: FigureContext, stated: Stated, flying: Collection[Symbol]) -> None:
    if not flying:
        return
    bodies = list(drawing.placement.placed.values())
    for placed in bodies:
        rates = [stated.rates.get(q) for q in _coordinates(placed)]
        velocity = complex(*(own.value if own else 0 for own in rates))
        if drawing.mechanism.gravity and len(bodies) == 1:
            _path(scene, placed, velocity)
        if not _launch(scene, drawing, placed, rates):
            for axis, rate in zip((1, 1j), rates, strict=True):
                if rate:
                    _arrow(scene, placed, axis if rate.value > 0 else -axis, rate.size)
    base = bodies[0].base
    for index, (axis, least) in enumerate(((1, RUN + 0.6), (1j, RISE + 0.3))):
        farthest = max(plane.along(own.anchor - base, axis) for own in bodies)
        tip = base + axis * max(least, farthest + 0.9)
        scene.guide(base, tip, style=Style.COORDINATE)
        names = [drawing.page.name(_coordinates(own)[index]) for own in bodies]
        scene.label(names, [(tip, axis)], Colour.GEOMETRY)
    for placed in bodies:
        for axis, q in zip((1, 1j), _coordinates(placed), strict=True):
            given = drawing.mechanism.initial_value(q)
            if given.lone_symbol is not None:
                foot = placed.anchor - axis * plane.along(placed.anchor - base, axis)
                marks.dimension(scene, foot, placed.anchor, drawing.labels.given(given), 0.55)


def _arrow(scene: Scene, placed: Placed, heading: complex, text: Text) -> None:
    tail = plane.leaving(placed.outline, placed.com, heading)
    head = tail + heading * ARROW * scene.cm
    scene.arrow(tail, head, Style.VELOCITY)
    scene.label_arrow(text, tail, head, Colour.VELOCITY)


def _launch(
    scene: Scene, drawing: FigureContext, placed: Placed, rates: list[GivenRate | None]
) -> bool:
    """One arrow and its angle, if the components are those of a given speed."""
    x, y = rates
    if not (x and y):
        return False
    mechanism, names = drawing.mechanism, x.formula.symbols | y.formula.symbols
    velocity = complex(drawing.number(x.formula), drawing.number(y.formula))
    heading = plane.direction(velocity)

    def given(dimension: dim.Dimension, size: float) -> Sum | None:
        own = (s for s in sorted(names, key=str) if mechanism.dimension_of(s) == dimension)
        return next((Sum.of(s) for s in own if abs(drawing.pose[s] - size) < 1e-9 * size), None)

    if (speed := given(dim.SPEED, abs(velocity))) is None:
        return False
    _arrow(scene, placed, heading, drawing.labels.given(speed))
    level = 1 if heading.real > 0 else -1
    for datum in (level, 1j if heading.imag > 0 else -1j):
        turn = cmath.phase(heading / datum)
        if angle := given(dim.ANGLE, abs(turn)):
            scene.guide(placed.com, placed.com + datum * 1.4 * scene.cm)
            label = drawing.labels.angle(angle)
            marks.angle_mark(scene, placed.com, cmath.phase(datum), turn, 0.95, label, Style.THIN)
            break
    return True


def _path(scene: Scene, placed: Placed, velocity: complex) -> None:
    """Its first part, which is not to scale, so that it gives no answer away."""
    if abs(velocity.real) <= 0.1 * abs(velocity):
        return
    slope, way = velocity.imag / abs(velocity.real), 1 if velocity.real > 0 else -1
    run = min(RUN, 3.2 * RISE / slope if slope > 0 else RISE / -slope if slope else RUN)
    drop = 0.8 * slope * run + 0.5 * (placed.anchor - placed.base).imag if slope > 0 else 0.9
    shares = (k / 24 for k in range(25))
    points = (complex(way * run * k, slope * run * k - max(drop, 0.3) * k * k) for k in shares)
    scene.line(*(placed.com + point for point in points), style=Style.REST, layer=Layer.GROUND)
