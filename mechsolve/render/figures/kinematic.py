"""Velocity and acceleration diagrams: one arrow for each term, and their head-to-tail sum."""

from functools import partial

import numpy as np
import shapely

from mechsolve.algebra.sums import ONE, ZERO, Sum, hold
from mechsolve.derive.newton_euler.movement import Term
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.model.joints import Path, Pin, Polar, TrackRolling
from mechsolve.model.shapes import Link, Particle, Pendulum, Round
from mechsolve.render.figures import marks, plane, symbols
from mechsolve.render.figures.annotations import draw_angle
from mechsolve.render.figures.arrows import LENGTH, Wish, draw_together
from mechsolve.render.figures.bodies import draw_body, draw_guide_hint
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.polygon import Arrow, add_head_to_tail
from mechsolve.render.figures.scene import Scene
from mechsolve.render.figures.schematic import back_to_front
from mechsolve.render.figures.shafts import draw_shafts, draw_spins, shaft_line
from mechsolve.render.figures.tikz import Figure, side_by_side

MOST_ARROWS = 5  # with more, what is carried from the parent is one arrow
_ORDERS = ("velocity", "acceleration")
Units = list[tuple[str, complex]]


def carried_apart(drawing: Drawing, place: Place, order: str) -> tuple[list[Term], list[Term]]:
    """The terms that are drawn as the one vector of the joint's point, and the others."""
    body = drawing.mechanism.bodies[place.body]
    terms, carried = drawing.terms(place, order), drawing.terms(body.joint.to, order)
    many = len(drawing.terms(place, "acceleration")) > MOST_ARROWS
    if (
        many
        and len(carried) > 1
        and terms[: len(carried)] == carried
        and drawing.letter(body.joint.to)
    ):
        return carried, terms[len(carried) :]
    return [], terms


def vector_name(order: str, letter: str | None) -> str:
    return rf"\mathbf{{{'r' if order == 'position' else order[0]}}}" + (
        f"_{{{letter}}}" if letter else ""
    )


def term_arrows(drawing: Drawing, place: Place, order: str, factor: Sum = ONE) -> list[Arrow]:
    carried, own = carried_apart(drawing, place, order)
    headings = [plane.unit(drawing.sketch.number(term.angle)) for term in (*carried, *own)]
    arrows = [
        Arrow(drawing.tex(term.magnitude * factor), heading, term.angle)
        for term, heading in zip(own, headings[len(carried) :], strict=True)
    ]
    if not carried:
        return arrows
    # It has no fixed direction, so it takes one that is clear of the others and of their lines.
    axis = drawing.sketch.placed[place.body].turn
    others = [axis, -axis, *(arrow.heading for arrow in arrows)]

    def clearness(way: complex) -> float:
        apart = min(min(abs(way - other), 0.8) for other in others)
        unaligned = min(min(abs(way + other), 0.5) for other in (*others, 1, -1, 1j, -1j))
        return round(apart + unaligned, 1) + 0.05 * way.real

    heading = max((plane.unit(0.1745 * k) for k in range(36)), key=clearness)
    name = vector_name(order, drawing.letter(drawing.mechanism.bodies[place.body].joint.to))
    return [Arrow(f"{drawing.tex(factor) if factor != ONE else ''} {name}", heading, None), *arrows]


def draw_arrows(
    scene: Scene,
    drawing: Drawing,
    placed: Placed,
    point: complex,
    arrows: list[Arrow],
    style: str,
    frame: Sum = ZERO,
) -> None:
    """The terms at their point, with the angles that resolve them."""
    first, chained = _unchained(arrows)
    wishes = [Wish(point, a.heading, a.tex, a, starts=True, shuns_brackets=False) for a in first]
    shafts = draw_together(scene, wishes, placed.outline, style)
    tips = [(a.heading, s.head) for a, s in zip(first, shafts, strict=True) if not s.pushes]
    for arrow in chained:
        ahead = [tip for heading, tip in tips if abs(heading - arrow.heading) < 1e-6]
        tail = (ahead[-1] if ahead else point) + arrow.heading * 0.06 * scene.cm
        head = tail + arrow.heading * 0.85 * LENGTH * scene.cm
        scene.arrow(tail, head, style, arrow)
        scene.label_arrow(arrow.tex, tail, head, f"{style} ink")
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
            drawing.slant(scene, point, arrow.angle, frame, done)


def _unchained(arrows: list[Arrow]) -> tuple[list[Arrow], list[Arrow]]:
    """A line through the point has room for two arrows. Any more go on from another's head."""
    first: list[Arrow] = []
    chained: list[Arrow] = []
    for index, arrow in enumerate(arrows):
        alike = sum(abs(other.heading - arrow.heading) < 1e-6 for other in arrows[:index])
        opposed = any(abs(other.heading + arrow.heading) < 1e-6 for other in arrows)
        (chained if alike > (0 if opposed else 1) else first).append(arrow)
    return first, chained


def point_figure(drawing: Drawing, place: Place, units: Units) -> Figure:
    """`units` are the unit vectors that the equations use for this body."""
    letter = drawing.letter(place)
    return side_by_side(
        [
            (
                partial(_diagram, drawing, place, order, units if order == "velocity" else []),
                f"({mark}) {order.capitalize()}" + (f" of ${letter}$" if letter else ""),
            )
            for mark, order in zip("ab", _ORDERS, strict=True)
        ]
    )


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


def _diagram(drawing: Drawing, place: Place, order: str, units: Units, zoom: float) -> Scene:
    placed = drawing.sketch.placed[place.body]
    scene = drawing.scene(zoom * _magnification(placed, place))
    placed = placed.on_paper(scene.cm)
    body, point = placed.body, placed.at(place.point)
    _backdrop(scene, drawing, placed, place)
    arrows = term_arrows(drawing, place, order)
    draw_arrows(scene, drawing, placed, point, arrows, order)
    if isinstance(body.shape, Round):
        _spin(scene, drawing, placed, order)
    elif order == "velocity" and not isinstance(body.joint, Path):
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
        name = vector_name(order, drawing.letter(place))
        add_head_to_tail(scene, arrows, order, name, max(zoom, 0.8))
    return scene


def _backdrop(scene: Scene, drawing: Drawing, placed: Placed, place: Place) -> None:
    body, point = placed.body, placed.at(place.point)
    draw_guide_hint(scene, drawing.sketch, placed)
    draw_body(scene, drawing.sketch, placed, pale=True)
    if isinstance(body.joint, Polar | TrackRolling):
        scene.guide(placed.base, placed.origin, style="thin line")
    if isinstance(body.joint, Pin | Polar | TrackRolling):
        symbols.pin(scene, placed.base)
        drawing.name_point(scene, body.joint.to, placed.base, -1)
    if abs(point - placed.com) > 1e-6:
        symbols.pin(scene, point)
    elif placed.half or not isinstance(body.shape, Particle | Pendulum):
        symbols.centre_of_mass(scene, point)
    drawing.name_point(scene, place, point)


def _spin(scene: Scene, drawing: Drawing, placed: Placed, order: str) -> None:
    turn = drawing.sketch.movement.turns[placed.body.name]
    rate = hold(turn.omega if order == "velocity" else turn.alpha)
    if rate:
        sense = -1 if rate.negative else 1
        tex = drawing.tex((rate * sense).opened() if len(rate.atoms) == 1 else rate * sense)
        if isinstance(placed.body.shape, Round):
            radius = placed.radius + 0.25 * scene.cm
            marks.couple_at(scene, placed.origin, sense, tex, order, radius=radius, on_rim=True)
        else:
            marks.couple_at(scene, placed.anchor, sense, tex, order, radius=0.7)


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
    for tex, way in units:
        scene.guide(origin, origin + way * 0.6, style="coordinate")
        scene.label(tex, marks.around(origin + way * 0.6, way)[:5], "geometry ink", priority=1)


def system_figure(drawing: Drawing, names: list[str]) -> Figure:
    """For bodies whose motion has a single term each, one diagram shows them all."""

    def draw(order: str, zoom: float) -> Scene:
        scene = drawing.scene(zoom * 0.75)
        if disks := shaft_line(drawing.sketch):
            draw_shafts(scene, drawing, disks, pale=True)
            scene.labels.clear()
            draw_spins(scene, drawing, disks, order)
            return scene
        shown = [placed for placed in back_to_front(drawing) if placed.body.name in names]
        for placed in shown:
            draw_body(scene, drawing.sketch, placed, pale=True)
        for placed in shown:
            arrows = term_arrows(drawing, placed.body.com, order)
            draw_arrows(scene, drawing, placed, placed.com, arrows, order)
        for placed in shown:
            _spin(scene, drawing, placed, order)
            symbols.centre_of_mass(scene, placed.com)
        return scene

    titles = ("(a) Velocities", "(b) Accelerations")
    panels = [(partial(draw, order), title) for order, title in zip(_ORDERS, titles, strict=True)]
    return side_by_side(panels, tallest=5.5)
