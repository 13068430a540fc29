"""The figure of the whole linkage, and the diagram of its vector loops."""

import math
from collections.abc import Callable
from functools import partial

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.derive.newton_euler.loops import Loop
from mechsolve.document.figures import Panel
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.strokes import Text
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.document.words import Phrase
from mechsolve.figures import marks, symbols
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.figures.linkages.parts import Parts
from mechsolve.figures.linkages.sides import position_name
from mechsolve.figures.trees import annotations
from mechsolve.figures.trees.connectors import draw_torsion
from mechsolve.figures.trees.measures import distance_label, positive, travel_label
from mechsolve.figures.trees.placed import ROD, Placed
from mechsolve.figures.trees.points import name_point
from mechsolve.figures.trees.schematic import draw_applied, draw_axes
from mechsolve.model.constraints import LinkConstraint, SlotConstraint
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Connector
from mechsolve.model.joints import Guided, Pin, Rolling
from mechsolve.model.shapes import Block, Link, Particle, Pendulum, Plate, Round
from mechsolve.verify.steps import Domain

LEAST_ARC = 0.1  # rad; a smaller angle is named without one


def panels(drawing: LinkageContext) -> list[Panel]:
    return [Panel.alone(partial(draw, drawing))]


def draw(
    drawing: LinkageContext, zoom: float, extras: Callable[[Scene], None] | None = None
) -> Scene:
    scene, bodies = drawing.scene(zoom), list(drawing.placement.placed.values())
    Parts(drawing).draw(scene)
    draw_torsion(scene, drawing)
    for placed in bodies:
        _angles(scene, drawing, placed)
    draw_applied(scene, drawing)
    if extras:
        extras(scene)
    for closure in drawing.mechanism.closures.values():
        if isinstance(closure, LinkConstraint):
            start, end = map(drawing.placement.at, closure.ends)
            now = drawing.placement.number(closure.turn.angle)
            _angle(scene, drawing, start, now, closure.sense, closure.extra, abs(end - start))
            _beside(scene, start, end, distance_label(drawing, closure.length, *closure.ends))
    _fixed_points(scene, drawing)
    for placed in bodies:
        _lengths(scene, drawing, placed)
    for placed in bodies:
        _travel(scene, drawing, placed)
    for closure in drawing.mechanism.closures.values():
        if isinstance(closure, SlotConstraint) and closure.extra not in drawing.unmarked:
            start, end = map(drawing.placement.at, closure.ends)
            text = distance_label(drawing, Sum.of(closure.extra), *closure.ends)
            marks.dimension(scene, start, end, text, least=0.55)
    Parts(drawing).letter_points(scene)
    for placed in bodies:
        _properties(scene, drawing, placed)
    draw_axes(scene, drawing)
    return scene


def _angles(scene: Scene, drawing: LinkageContext, placed: Placed) -> None:
    joint, shape = placed.body.joint, placed.body.shape
    if not isinstance(joint, Pin) or isinstance(shape, Round):
        annotations.draw_coordinates(scene, drawing, placed, angles=True)
        annotations.draw_slopes(scene, drawing, placed)
        return
    if joint.coordinate in drawing.unmarked:
        return
    reach, now = 2.0, placed.heading
    if isinstance(shape, Link):
        ahead, behind = (abs(placed.at(end) - placed.anchor) for end in ("end", "start"))
        reach, now = max(ahead, behind), now + math.pi * (behind > ahead)
    else:
        scene.guide(placed.anchor, placed.anchor + placed.turn * 1.25, style=Style.THIN)
    _angle(scene, drawing, placed.anchor, now, joint.sense, joint.coordinate, reach)


def _angle(
    scene: Scene,
    drawing: LinkageContext,
    centre: complex,
    now: float,
    sense: int,
    q: Symbol,
    reach: float,
) -> None:
    turn = drawing.pose[q] * sense
    label, datum = drawing.labels.angle(Sum.of(q), sense), plane.unit(now - turn)
    if abs(turn) < LEAST_ARC:
        spot = centre + plane.unit(now) * reach * 0.25
        scene.label(
            label(turn),
            [(spot + datum * side * 0.12, datum * side) for side in (1j, -1j)],
            Colour.GEOMETRY,
        )
        return
    radius = min(0.6 * reach, 0.45 if abs(turn) > 3.5 else 0.8 if abs(turn) > 0.6 else 1.5)
    scene.guide(centre, centre + datum * (radius + 0.4))
    short = min(ROD / radius, abs(turn) / 2)
    marks.angle_mark(scene, centre, now - turn, turn, radius, label, Style.COORDINATE, short)


def _beside(scene: Scene, start: complex, end: complex, text: Text) -> None:
    left = plane.direction(end - start) * 1j
    sides = sorted((left, -left), key=lambda side: -side.imag)
    spots = [start + (end - start) * share for share in (0.5, 0.68, 0.35, 0.8)]
    scene.label(text, [(spot + side * 0.12, side) for spot in spots for side in sides], priority=1)


def _lengths(scene: Scene, drawing: LinkageContext, placed: Placed) -> None:
    """Points on a body's own axes get a dimension. The text gives those that lie off them."""
    shape, anchor = placed.body.shape, placed.body.joint.at
    if isinstance(shape, Round):
        everything = frozenset(drawing.mechanism.parameters)
        annotations.draw_dimensions(scene, drawing, placed, shape.radius.symbols & everything)
    names = list(shape.points)
    if shape.given_com is not None:
        names.append("com")
    if isinstance(shape, Link) and anchor:
        names.append("start")
    spans = {}
    for name in names:
        x, y = (a - b for a, b in zip(shape.point(name), shape.point(anchor), strict=True))
        if bool(x) != bool(y) and not (isinstance(shape, Link) and x == shape.length):
            spans[positive(drawing, x + y)] = name
    for size, name in sorted(spans.items(), key=lambda span: drawing.number(span[0])):
        text = distance_label(drawing, size, placed.body.anchor, Place(placed.body.name, name))
        marks.dimension(scene, placed.anchor, placed.at(name), text, 0.5)


def _travel(scene: Scene, drawing: LinkageContext, placed: Placed) -> None:
    joint, placement = placed.body.joint, drawing.placement
    if not isinstance(joint, Guided | Rolling):
        annotations.draw_coordinates(scene, drawing, placed, angles=False)
        return
    axis = placement.axis(placed.body)
    for q, dimension in joint.freedoms():
        if dimension.length and q not in drawing.unmarked:
            back = placement.values[q] * placement.scale
            # An arrow from a datum shows the positive sense, so a short or negative one is a token.
            token = abs(back) < 0.5
            sign = 1 if token or back > 0 else -1
            text = travel_label(drawing, placed.body, q, Sum.of(q) * sign, axis * sign)
            length = 0.7 if token else abs(back)
            marks.travel_mark(scene, [placed.anchor], length, axis * sign, text, placed.outline)


def _fixed_points(scene: Scene, drawing: LinkageContext) -> None:
    """From the first fixed pivot to each other point of the ground that holds something."""
    linkage, placement = drawing.mechanism, drawing.placement
    roots = sorted(linkage.children(GROUND), key=lambda body: not isinstance(body.joint, Pin))
    places = [body.joint.to for body in roots]
    places += [end for closure in linkage.closures.values() for end in closure.ends]
    springs = (f for f in linkage.forces if isinstance(f, Connector) and f.along is None)
    places += [end for spring in springs for end in spring.between if isinstance(end, Place)]
    first, *others = dict.fromkeys(place for place in places if place.body == GROUND)
    shown = set()
    for place in others:
        here, there = (linkage.ground.point(p.point) for p in (first, place))
        for axis, size in ((1, there[0] - here[0]), (1j, there[1] - here[1])):
            if size and (axis, size) not in shown and not size.has(linkage.unplaced):
                shown.add((axis, size))
                text = distance_label(drawing, size, first, place, axis)
                marks.dimension(scene, placement.at(first), placement.at(place), text, 0.9, axis)


def _properties(scene: Scene, drawing: LinkageContext, placed: Placed) -> None:
    body, shape = placed.body, placed.body.shape
    values = [getattr(shape, "length", None), shape.mass, shape.given_inertia]
    text = drawing.labels.all_given(values)
    letter = drawing.letter(body.com)
    marked = letter and letter.letter == "G"
    if shape.mass and marked and not isinstance(shape, Particle | Pendulum):
        symbols.centre_of_mass(scene, placed.com)
        if shape.given_com is not None or not isinstance(shape, Link):
            name_point(scene, drawing, body.com, placed.com)
    if text and isinstance(shape, Link):
        _beside(scene, placed.origin, placed.at("end"), text)
    elif text:
        outward = [out for _, out in marks.around(placed.com, 0.4 + 1j)]
        edges = [(plane.leaving(placed.outline, placed.com, out), out) for out in outward]
        roomy = isinstance(shape, Plate | Round | Block)
        inside = [(placed.com + out * 0.5, 0j) for out in outward] if roomy else []
        scene.label(text, inside + edges)


def loop_panels(general: LinkageContext) -> list[Panel]:
    several = len(general.loops) > 1
    drawing = general.filling(general.pose, 6.4 + 4.6j if several else 6.5 + 3.8j)
    return [
        Panel.alone(
            partial(_loop, drawing, loop), Phrase("figures.loop", number=k) if several else None
        )
        for k, loop in enumerate(drawing.loops, 1)
    ]


def _loop(drawing: LinkageContext, loop: Loop, zoom: float) -> Scene:
    scene, parts = drawing.scene(zoom), Parts(drawing)
    parts.draw(scene, pale=True)
    stretches = [stretch for way in loop.ways for stretch in way]
    ends = [(drawing.placement.true(s.start), drawing.placement.true(s.end)) for s in stretches]
    middle = sum(tail + head for tail, head in ends) / (2 * len(ends) or 1)
    named = {position_name(drawing, s): (s, end) for s, end in zip(stretches, ends, strict=True)}
    for stretch, (tail, head) in named.values():
        if abs(head - tail) > 0.25:
            span = (head - tail) / drawing.scale
            name, closely = position_name(drawing, stretch), Domain.at(drawing.pose, tolerance=1e-5)
            text = drawing.page.alone(name, [span.real, span.imag, 0], closely)
            scene.arrow(tail, head - plane.direction(head - tail) * 0.07, Style.LOOP_VECTOR)
            marks.label_side(scene, tail, head, middle, text, Colour.BLACK, 0.1)
    parts.letter_points(scene)
    return scene
