"""Velocity and acceleration diagrams: one arrow for each term, and their head-to-tail sum."""

from itertools import accumulate, combinations, islice, permutations
from typing import NamedTuple

from mechsolve.algebra.sums import ONE, ZERO, Sum, hold
from mechsolve.derive.newton_euler.movement import Term
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.model.joints import Pin, Polar
from mechsolve.model.shapes import Particle, Pendulum, Round
from mechsolve.render.figures import marks, plane, symbols
from mechsolve.render.figures.annotations import draw_angle
from mechsolve.render.figures.bodies import draw_body
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.scene import Scene
from mechsolve.render.figures.schematic import back_to_front
from mechsolve.render.figures.tikz import Figure, Panel, fitted

MOST_ARROWS = 5  # with more, what is carried from the parent is one arrow
_LENGTHS = (1.65, 1.4, 1.15, 1.5, 1.0, 1.3, 1.2, 1.1)


class Arrow(NamedTuple):
    tex: str
    heading: complex
    angle: Sum | None


def carried_apart(drawing: Drawing, place: Place, order: str) -> tuple[list[Term], list[Term]]:
    """The terms that are drawn as the one vector of the joint's point, and the others."""
    movement, body = drawing.sketch.movement, drawing.mechanism.bodies[place.body]
    terms = getattr(movement, f"{order}_terms")(place)
    carried = getattr(movement, f"{order}_terms")(body.joint.to)
    many = len(movement.acceleration_terms(place)) > MOST_ARROWS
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
    # It has no fixed direction, so it takes the one that is clearest of the others.
    ways = [plane.unit(0.26 + 0.5236 * k) for k in range(12)]
    axis = drawing.sketch.placed[place.body].turn
    others = [axis, -axis, *(arrow.heading for arrow in arrows)]
    heading = max(
        ways, key=lambda way: round(min(abs(way - other) for other in others), 1) + 0.05 * way.real
    )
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
    shafts = [
        marks.arrow_at(
            scene, point, arrow.heading, placed.outline, arrow.tex, style, arrow, starts=True
        )
        for arrow in arrows
    ]
    done: set[Sum] = set()
    # Prefer an angle whose other side is an arrow already.
    level = [a.heading for a in arrows if a.angle is not None and not a.angle.symbols]
    pairs = sorted(
        zip(arrows, shafts, strict=True),
        key=lambda pair: -max((plane.along(pair[0].heading, h) for h in level), default=0),
    )
    for arrow, shaft in pairs:
        if arrow.angle is not None and abs(shaft.tail - point) < 1e-6 and len(done) < 2:
            drawing.slant(scene, point, arrow.angle, frame, done)


def point_figure(drawing: Drawing, place: Place, units: list[tuple[str, complex]]) -> Figure:
    """`units` are the unit vectors that the equations use for this body."""
    panels = []
    for mark, order in zip("ab", ("velocity", "acceleration"), strict=True):
        letter = drawing.letter(place)
        title = f"({mark}) {order.capitalize()}" + (f" of ${letter}$" if letter else "")
        shown = units if order == "velocity" else []
        scene = fitted(lambda zoom, o=order, u=shown: _diagram(drawing, place, o, u, zoom))  # type: ignore[misc]
        panels.append(Panel(scene, title))
    return Figure(panels)


def _diagram(
    drawing: Drawing, place: Place, order: str, units: list[tuple[str, complex]], zoom: float
) -> Scene:
    placed = drawing.sketch.placed[place.body]
    scene = drawing.scene(
        zoom * (0.92 if placed.magnification < 1.3 else 0.8 * placed.magnification)
    )
    body, point = placed.body, placed.at(place.point)
    draw_body(scene, drawing.sketch, placed, pale=True)
    if body.joint.kind in ("polar", "track"):
        scene.guide(placed.base, placed.origin, style="thin line")
    if isinstance(body.joint, Pin | Polar) or body.joint.kind == "track":
        symbols.pin(scene, placed.base)
        drawing.name_point(scene, body.joint.to, placed.base, -1)
    if abs(point - placed.com) > 1e-6:
        symbols.pin(scene, point)
    elif not isinstance(body.shape, Particle | Pendulum):
        symbols.centre_of_mass(scene, point)
    drawing.name_point(scene, place, point)
    arrows = term_arrows(drawing, place, order)
    draw_arrows(scene, drawing, placed, point, arrows, order)
    if isinstance(body.shape, Round):
        _spin(scene, drawing, placed, order)
    elif order == "velocity":
        for q, dimension in body.joint.freedoms():
            if dimension == dim.ANGLE:
                draw_angle(scene, drawing, placed, q)
    _unit_vectors(scene, placed, point, units)
    if len(arrows) > 1:
        low, high = scene.finished().bounds()
        corner = complex(high.real + 0.25, (low + high).imag / 2) / scene.zoom
        _head_to_tail(scene, corner, arrows, order, vector_name(order, drawing.letter(place)))
    return scene


def _spin(scene: Scene, drawing: Drawing, placed: Placed, order: str) -> None:
    turn = drawing.sketch.movement.turns[placed.body.name]
    rate = hold(turn.omega if order == "velocity" else turn.alpha)
    if rate:
        sense = -1 if rate.negative else 1
        radius = placed.radius + 0.28 if isinstance(placed.body.shape, Round) else 0.7
        marks.couple_at(
            scene, placed.anchor, sense, drawing.tex(rate * sense), order, radius=radius
        )


def _unit_vectors(
    scene: Scene, placed: Placed, point: complex, units: list[tuple[str, complex]]
) -> None:
    if not units:
        return
    beyond = plane.leaving(placed.outline, point, units[0][1]) + units[0][1] * 0.25
    origins = [beyond] + [
        point + plane.unit(0.785 * k) * r for r in (1.4, 2.1, 2.8) for k in (2, 3, 1, 4, 5, 6, 7, 0)
    ]

    def clutter(origin: complex) -> float:
        lines = (
            plane.path(origin + way * 0.15, origin + way * 1.1).buffer(0.2) for _, way in units
        )
        return sum(map(scene.crossings, lines)) + 0.3 * abs(origin - beyond)

    origin = min(origins, key=clutter)
    for tex, way in units:
        scene.guide(origin, origin + way * 0.65, style="coordinate")
        scene.label(tex, marks.around(origin + way * 0.65, way)[:5], "geometry ink", priority=1)


def _head_to_tail(scene: Scene, left: complex, arrows: list[Arrow], style: str, name: str) -> None:
    """The lengths and the order are free, so they are chosen to keep the polygon open."""
    collinear = all(plane.parallel(arrow.heading, arrows[0].heading) for arrow in arrows)

    def corners(order: tuple[Arrow, ...], shift: int) -> list[complex]:
        steps = (a.heading * _LENGTHS[(k + shift) % len(_LENGTHS)] for k, a in enumerate(order))
        return list(accumulate(steps, initial=0j))

    def muddle(choice: tuple[tuple[Arrow, ...], int]) -> float:
        points = corners(*choice)
        sides = [
            (a, b)
            for a, b in zip(points, [*points[1:], points[0]], strict=True)
            if abs(a - b) > 0.6
        ]
        lines = [plane.path(a + (b - a) * 0.2, b - (b - a) * 0.2) for a, b in sides]
        close = sum(max(0, 0.3 - one.distance(other)) for one, other in combinations(lines, 2))
        return round(close + 2 * max(0, 1.2 - abs(points[-1])), 2)

    choices = [(order, shift) for order in islice(permutations(arrows), 24) for shift in (0, 2, 4)]
    order, shift = choices[0] if collinear else min(choices, key=muddle)
    points = [point / max(scene.zoom, 1) for point in corners(order, shift)]
    start = (
        left
        + 0.55
        - min(p.real for p in points)
        - 0.5j * (min(p.imag for p in points) + max(p.imag for p in points))
    )
    middle = start + sum(points) / len(points)
    aside, previous = 0j, 0j
    for arrow, tail, head in zip(order, points, points[1:], strict=False):
        # An arrow that doubles back runs beside the one before it.
        aside += arrow.heading * -0.3j if abs(arrow.heading + previous) < 1e-6 else 0
        previous = arrow.heading
        _side(
            scene,
            start + tail + aside,
            start + head + aside,
            middle - arrows[0].heading * 0.01j,
            arrow.tex,
            style,
            style,
        )
    below = arrows[0].heading * -0.35j if collinear else 0
    _side(
        scene,
        start + below,
        start + points[-1] + aside * (not collinear) + below,
        middle,
        name,
        f"{style},sum",
        style,
    )


def _side(
    scene: Scene, tail: complex, head: complex, middle: complex, tex: str, style: str, colour: str
) -> None:
    scene.arrow(tail, head, style)
    out = plane.direction(head - tail) * 1j
    out = out if plane.along((tail + head) / 2 - middle, out) >= 0 else -out
    spots = [tail + (head - tail) * share for share in (0.5, 0.3, 0.7)]
    scene.label(
        tex, [(spot, out * side) for side in (1, -1) for spot in spots], f"{colour} ink", priority=0
    )


def system_figure(drawing: Drawing, names: list[str]) -> Figure:
    """For bodies whose motion has a single term each, one diagram shows them all."""

    def draw(order: str, zoom: float) -> Scene:
        scene = drawing.scene(zoom * 0.8)
        shown = [placed for placed in back_to_front(drawing) if placed.body.name in names]
        for placed in shown:
            draw_body(scene, drawing.sketch, placed, pale=True)
        for placed in shown:
            draw_arrows(
                scene,
                drawing,
                placed,
                placed.com,
                term_arrows(drawing, placed.body.com, order),
                order,
            )
            _spin(scene, drawing, placed, order)
            symbols.centre_of_mass(scene, placed.com)
        return scene

    return Figure(
        [
            Panel(fitted(lambda zoom: draw("velocity", zoom)), "(a) Velocities"),
            Panel(fitted(lambda zoom: draw("acceleration", zoom)), "(b) Accelerations"),
        ]
    )
