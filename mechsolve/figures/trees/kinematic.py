"""Velocity and acceleration diagrams: one arrow for each term, and their head-to-tail sum."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import shapely

from mechsolve.algebra.sums import ONE, ZERO, Sum, hold
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.derive.newton_euler.movement import Term
from mechsolve.document.figures import Panel
from mechsolve.document.mathematics import Name, add
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.document.words import Phrase
from mechsolve.figures import marks, symbols
from mechsolve.figures.arrows import LENGTH, Wish, draw_together
from mechsolve.figures.trees.annotations import draw_angle
from mechsolve.figures.trees.bodies import draw_body, draw_guide_hint
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.head_to_tail import Arrow, add_head_to_tail
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.points import mark_slant, name_point
from mechsolve.figures.trees.schematic import back_to_front
from mechsolve.figures.trees.shafts import draw_shafts, draw_spins, shaft_line
from mechsolve.figures.trees.terms import Order, carried_apart, vector_name
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.model.joints import Path, Pin, Polar, TrackRolling
from mechsolve.model.shapes import Link, Particle, Pendulum, Round

_ORDERS = (Order.VELOCITY, Order.ACCELERATION)
Units = list[tuple[Name, complex]]


def term_arrows(
    drawing: FigureContext, place: Place, order: Order, factor: Sum = ONE
) -> list[Arrow]:
    carried, own = carried_apart(drawing, place, order)
    arrows = [term_arrow(drawing, term, factor) for term in own]
    if not carried:
        return arrows
    # It has no fixed direction, so it takes one that is clear of the others and of their lines.
    axis = drawing.placement.placed[place.body].turn
    others = [axis, -axis, *(arrow.heading for arrow in arrows)]

    def clearness(way: complex) -> float:
        apart = min(min(abs(way - other), 0.8) for other in others)
        unaligned = min(min(abs(way + other), 0.5) for other in (*others, 1, -1, 1j, -1j))
        return round(apart + unaligned, 1) + 0.05 * way.real

    heading = max((plane.unit(0.1745 * k) for k in range(36)), key=clearness)
    name = vector_name(drawing, drawing.mechanism.bodies[place.body].joint.to, order)
    formula = name if factor == ONE else drawing.labels.formula(factor) * name
    text = drawing.page.alone(formula, vector_sum(term.vector for term in carried) * factor)
    return [Arrow(lambda _: text, heading, None), *arrows]


def term_arrow(drawing: FigureContext, term: Term, factor: Sum) -> Arrow:
    size, direction = term.magnitude * factor, Vec.unit(term.angle).at(drawing.pose)
    heading = plane.unit(drawing.number(term.angle))
    return Arrow(drawing.labels.arrow(size, size, direction), heading, term.angle)


def require_sum(drawing: FigureContext, arrows: Sequence[Arrow], whole: Vec) -> None:
    """The arrows, each times its label, must add up to the vector that the equations hold."""
    terms = []
    for arrow in arrows:
        (size,) = arrow.label(arrow.heading).members
        terms.append(size if arrow.angle is None else size * Name("e", means=Vec.unit(arrow.angle)))
    drawing.page.alone(add(*terms), whole)


def draw_arrows(
    scene: Scene,
    drawing: FigureContext,
    placed: Placed,
    point: complex,
    arrows: list[Arrow],
    style: Style,
    frame: Sum = ZERO,
) -> None:
    """The terms at their point, with the angles that resolve them."""
    first, chained = _unchained(arrows)
    wishes = [Wish(point, a.heading, a.label, a, starts=True, shuns_brackets=False) for a in first]
    shafts = draw_together(scene, wishes, placed.outline, style)
    tips = [(a.heading, s.head) for a, s in zip(first, shafts, strict=True) if not s.pushes]
    for arrow in chained:
        ahead = [tip for heading, tip in tips if abs(heading - arrow.heading) < 1e-6]
        tail = (ahead[-1] if ahead else point) + arrow.heading * 0.06 * scene.cm
        head = tail + arrow.heading * 0.85 * LENGTH * scene.cm
        scene.arrow(tail, head, style, arrow)
        scene.label_arrow(arrow.label(head - tail), tail, head, style.colour)
        tips.append((arrow.heading, head))
    done: set[Sum] = set()
    # Prefer an angle whose other side is an arrow already.
    level = [a.heading for a in arrows if a.angle is not None and not a.angle.symbols]
    pairs = sorted(
        zip(first, shafts, strict=True),
        key=lambda pair: -max((plane.along(pair[0].heading, h) for h in level), default=0),
    )
    for arrow, shaft in pairs:
        if arrow.angle is not None and abs(shaft.tail - point) < 1e-6 and len(done) < 2:
            mark_slant(scene, drawing, point, arrow.angle, frame, done)


def _unchained(arrows: list[Arrow]) -> tuple[list[Arrow], list[Arrow]]:
    """A line through the point has room for two arrows. Any more go on from another's head."""
    first: list[Arrow] = []
    chained: list[Arrow] = []
    for index, arrow in enumerate(arrows):
        alike = sum(abs(other.heading - arrow.heading) < 1e-6 for other in arrows[:index])
        opposed = any(abs(other.heading + arrow.heading) < 1e-6 for other in arrows)
        (chained if alike > (0 if opposed else 1) else first).append(arrow)
    return first, chained


def point_panels(drawing: FigureContext, place: Place, names: Sequence[Name]) -> list[Panel]:
    units = [(name, name.means.at(drawing.pose)) for name in names]
    return [
        Panel(
            partial(_diagram, drawing, place, order, units if order == Order.VELOCITY else []),
            Phrase("figures.motion_of", order=order, letter=drawing.letter(place)),
        )
        for order in _ORDERS
    ]


def _draw_motion(
    scene: Scene, drawing: FigureContext, placed: Placed, place: Place, order: Order
) -> list[Arrow]:
    arrows = term_arrows(drawing, place, order)
    require_sum(drawing, arrows, getattr(drawing.movement, order)(place))
    draw_arrows(scene, drawing, placed, placed.at(place.point), arrows, Style(order))
    return arrows


def _magnification(placed: Placed, place: Place) -> float:
    """The body is only a backdrop here, so it is small."""
    shape = placed.body.shape
    if isinstance(placed.body.joint, Polar | TrackRolling):
        distance = abs(placed.origin - placed.base)
        return min(
            max(2.6 / distance, 0.65 / placed.radius * isinstance(shape, Round)), 3.6 / distance
        )
    if isinstance(shape, Round):
        return (1.25 if abs(placed.at(place.point) - placed.origin) > 0.1 else 0.75) / placed.radius
    if isinstance(shape, Link):
        length, arm = (
            abs(placed.at("end") - placed.origin),
            abs(placed.at(place.point) - placed.anchor),
        )
        return min(3.8 / length, 2.6 / max(arm, 0.1))
    return 0.9


def _diagram(
    drawing: FigureContext, place: Place, order: Order, units: Units, zoom: float
) -> Scene:
    placed = drawing.placement.placed[place.body]
    scene = drawing.scene(zoom * _magnification(placed, place))
    placed = placed.on_paper(scene.cm)
    body, point = placed.body, placed.at(place.point)
    _backdrop(scene, drawing, placed, place)
    arrows = _draw_motion(scene, drawing, placed, place, order)
    if isinstance(body.shape, Round):
        _spin(scene, drawing, placed, order)
    elif order == Order.VELOCITY and not isinstance(body.joint, Path):
        for q, dimension in body.joint.freedoms():
            if dimension == dim.ANGLE:
                draw_angle(scene, drawing, placed, q)
    beyond = plane.leaving(placed.outline, point, units[0][1]) if units else point
    point, beyond = point * scene.zoom, beyond * scene.zoom
    scene.settle()
    if units:
        _unit_vectors(scene, point, beyond, units)
        scene.settle()
    if len(arrows) > 1:
        name = vector_name(drawing, place, order)
        add_head_to_tail(scene, arrows, Style(order), name, max(zoom, 0.8))
    return scene


def _backdrop(scene: Scene, drawing: FigureContext, placed: Placed, place: Place) -> None:
    body, point = placed.body, placed.at(place.point)
    draw_guide_hint(scene, drawing.placement, placed)
    draw_body(scene, drawing.placement, placed, pale=True)
    if isinstance(body.joint, Polar | TrackRolling):
        scene.guide(placed.base, placed.origin, style=Style.THIN)
    if isinstance(body.joint, Pin | Polar | TrackRolling):
        symbols.pin(scene, placed.base)
        name_point(scene, drawing, body.joint.to, placed.base, -1)
    if abs(point - placed.com) > 1e-6:
        symbols.pin(scene, point)
    elif placed.half or not isinstance(body.shape, Particle | Pendulum):
        symbols.centre_of_mass(scene, point)
    name_point(scene, drawing, place, point)


def _spin(scene: Scene, drawing: FigureContext, placed: Placed, order: Order) -> None:
    turn = drawing.placement.movement.turns[placed.body.name]
    true = turn.omega if order == Order.VELOCITY else turn.alpha
    if rate := hold(true):
        sense = -1 if rate.negative else 1
        shown = (rate * sense).opened() if len(rate.atoms) == 1 else rate * sense
        label = drawing.labels.couple(shown, true)
        if isinstance(placed.body.shape, Round):
            radius = placed.radius + 0.25 * scene.cm
            marks.couple_at(
                scene, placed.origin, sense, label, Style(order), radius=radius, on_rim=True
            )
        else:
            marks.couple_at(scene, placed.anchor, sense, label, Style(order), radius=0.7)


def _unit_vectors(scene: Scene, point: complex, beyond: complex, units: Units) -> None:
    """Past the end of the body if there is room; else where they enlarge the figure least."""
    low, high = scene.bounds()
    beyond += units[0][1] * 0.3
    origins = [beyond] + [
        point + plane.unit(0.393 * k) * r for r in (1, 1.5, 2, 2.6, 3.2) for k in range(16)
    ]
    costs = np.array([0.25 * abs(origin - beyond) for origin in origins])
    labels = shapely.union_all([label.box for label in scene.labels])
    for _, way in units:
        tips = np.array(origins) + way * 1.05
        lines = plane.paths(np.stack([origins, tips], 1))
        costs += 3 * (scene.touches(lines, 0.27) + shapely.dwithin(lines, labels, 0.27))
        costs += 0.6 * (np.maximum(tips.imag - high.imag, 0) + np.maximum(low.imag - tips.imag, 0))
        costs += 0.5 * (np.maximum(tips.real - high.real, 0) + np.maximum(low.real - tips.real, 0))
    origin = origins[costs.round(6).argmin()]
    for text, way in units:
        scene.guide(origin, origin + way * 0.6, style=Style.COORDINATE)
        scene.label(text, marks.around(origin + way * 0.6, way)[:5], Colour.GEOMETRY, priority=1)


def system_panels(drawing: FigureContext, names: Sequence[str]) -> list[Panel]:

    def draw(order: Order, zoom: float) -> Scene:
        scene = drawing.scene(zoom * 0.75)
        if disks := shaft_line(drawing.placement):
            draw_shafts(scene, drawing, disks, pale=True)
            scene.labels.clear()
            draw_spins(scene, drawing, disks, Style(order))
            return scene
        shown = [placed for placed in back_to_front(drawing) if placed.body.name in names]
        for placed in shown:
            draw_body(scene, drawing.placement, placed, pale=True)
        for placed in shown:
            _draw_motion(scene, drawing, placed, placed.body.com, order)
        for placed in shown:
            _spin(scene, drawing, placed, order)
            symbols.centre_of_mass(scene, placed.com)
        return scene

    return [
        Panel(partial(draw, order), Phrase("figures.motions", order=order), tallest=5.5)
        for order in _ORDERS
    ]
