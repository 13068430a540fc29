"""The figure of the whole linkage, and the diagram of its vector loops."""

import math

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.derive.newton_euler.loops import Loop
from mechsolve.model.constraints import LinkConstraint, SlotConstraint
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Connector
from mechsolve.model.joints import Guided, Pin, Rolling
from mechsolve.model.shapes import Block, Link, Particle, Pendulum, Plate, Round
from mechsolve.render.figures import annotations, marks, plane, symbols
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.scene import Scene
from mechsolve.render.figures.schematic import draw_applied, draw_axes
from mechsolve.render.figures.ties import draw_torsion
from mechsolve.render.figures.tikz import TEXT_WIDTH, Figure, Panel, fitted
from mechsolve.render.loops.drawing import LinkageDrawing
from mechsolve.render.loops.polygons import side_label
from mechsolve.render.loops.terms import position_name

LEAST_ARC = 0.1  # rad; a smaller angle is named without one


def schematic(drawing: LinkageDrawing) -> Figure:
    return Figure([Panel(fitted(lambda zoom: _draw(drawing, zoom), TEXT_WIDTH))])


def _draw(drawing: LinkageDrawing, zoom: float) -> Scene:
    scene, bodies = drawing.scene(zoom), list(drawing.sketch.placed.values())
    drawing.draw(scene)
    draw_torsion(scene, drawing)
    for placed in bodies:
        _angles(scene, drawing, placed)
    draw_applied(scene, drawing)
    for closure in drawing.mechanism.closures.values():
        if isinstance(closure, LinkConstraint):
            start, end = map(drawing.sketch.at, closure.ends)
            now = drawing.sketch.number(closure.turn.angle)
            turn = drawing.sketch.values[closure.extra] * closure.sense
            _angle(scene, drawing, start, now, turn, closure.extra, abs(end - start))
            _beside(scene, start, end, drawing.tex(closure.length))
    _fixed_points(scene, drawing)
    for placed in bodies:
        _lengths(scene, drawing, placed)
    for placed in bodies:
        _travel(scene, drawing, placed)
    for closure in drawing.mechanism.closures.values():
        if isinstance(closure, SlotConstraint):
            start, end = map(drawing.sketch.at, closure.ends)
            marks.dimension(scene, start, end, _signed(drawing, closure.extra), least=0.55)
    drawing.letter_points(scene)
    for placed in bodies:
        _properties(scene, drawing, placed)
    draw_axes(scene, drawing)
    return scene


def _signed(drawing: LinkageDrawing, q: Symbol) -> str:
    return drawing.tex(Sum.of(q) * (-1 if drawing.sketch.values[q] < 0 else 1))


def _angles(scene: Scene, drawing: LinkageDrawing, placed: Placed) -> None:
    joint, shape, sketch = placed.body.joint, placed.body.shape, drawing.sketch
    if not isinstance(joint, Pin) or isinstance(shape, Round):
        annotations.draw_coordinates(scene, drawing, placed, angles=True)
        annotations.draw_slopes(scene, drawing, placed)
        return
    turn, reach, now = sketch.values[joint.coordinate] * joint.sense, 2.0, placed.heading
    if isinstance(shape, Link):
        ahead, behind = (abs(placed.at(end) - placed.anchor) for end in ("end", "start"))
        reach, now = max(ahead, behind), now + math.pi * (behind > ahead)
    else:
        scene.guide(placed.anchor, placed.anchor + placed.turn * 1.25, style="thin line")
    _angle(scene, drawing, placed.anchor, now, turn, joint.coordinate, reach)


def _angle(
    scene: Scene,
    drawing: LinkageDrawing,
    centre: complex,
    now: float,
    turn: float,
    q: Symbol,
    reach: float,
) -> None:
    tex, datum = drawing.tex(Sum.of(q)), plane.unit(now - turn)
    if abs(turn) < LEAST_ARC:
        spot = centre + plane.unit(now) * reach * 0.25
        scene.label(
            tex, [(spot + datum * side * 0.12, datum * side) for side in (1j, -1j)], "geometry ink"
        )
        return
    radius = min(0.6 * reach, 0.45 if abs(turn) > 3.5 else 0.8 if abs(turn) > 0.6 else 1.5)
    scene.guide(centre, centre + datum * (radius + 0.4))
    shy = min(0.115 / radius, abs(turn) / 2) * (1 if turn > 0 else -1)
    marks.angle_mark(scene, centre, now - turn, turn - shy, radius, tex, "coordinate")


def _beside(scene: Scene, start: complex, end: complex, tex: str) -> None:
    left = plane.direction(end - start) * 1j
    sides = sorted((left, -left), key=lambda side: -side.imag)
    spots = [start + (end - start) * share for share in (0.5, 0.68, 0.35, 0.8)]
    scene.label(tex, [(spot + side * 0.12, side) for spot in spots for side in sides], priority=1)


def _lengths(scene: Scene, drawing: LinkageDrawing, placed: Placed) -> None:
    """Points on a body's own axes get a dimension. The text gives those that lie off them."""
    shape, anchor = placed.body.shape, placed.body.joint.at
    if isinstance(shape, Round):
        everything = frozenset(drawing.mechanism.parameters)
        annotations.draw_dimensions(scene, drawing, placed, shape.radius.symbols & everything)
    names = [
        *shape.points,
        *["com"] * (shape.given_com is not None),
        *["start"] * (isinstance(shape, Link) and bool(anchor)),
    ]
    spans = {}
    for name in names:
        x, y = (a - b for a, b in zip(shape.point(name), shape.point(anchor), strict=True))
        if bool(x) != bool(y) and not (isinstance(shape, Link) and x == shape.length):
            spans[(x + y) * (-1 if drawing.sketch.number(x + y) < 0 else 1)] = placed.at(name)
    for size, point in sorted(spans.items(), key=lambda span: abs(span[1] - placed.anchor)):
        marks.dimension(scene, placed.anchor, point, drawing.tex(size), 0.5)


def _travel(scene: Scene, drawing: LinkageDrawing, placed: Placed) -> None:
    joint, sketch = placed.body.joint, drawing.sketch
    if not isinstance(joint, Guided | Rolling):
        annotations.draw_coordinates(scene, drawing, placed, angles=False)
        return
    axis = sketch.axis(placed.body)
    for q, dimension in joint.freedoms():
        if dimension.length:
            back = sketch.values[q] * sketch.scale
            # An arrow from a datum shows the positive sense, so a short or negative one is a token.
            tex = drawing.tex(Sum.of(q))
            if abs(back) < 0.5:
                marks.travel_mark(scene, [placed.anchor], 0.7, axis, tex, placed.outline)
            else:
                way = axis if back > 0 else -axis
                marks.travel_mark(
                    scene, [placed.anchor], abs(back), way, _signed(drawing, q), placed.outline
                )


def _fixed_points(scene: Scene, drawing: LinkageDrawing) -> None:
    """From the first fixed pivot to each other point of the ground that holds something."""
    linkage, sketch = drawing.mechanism, drawing.sketch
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
            if size and (axis, size) not in shown:
                shown.add((axis, size))
                tex = drawing.tex(-size if sketch.number(size) < 0 else size)
                marks.dimension(scene, sketch.at(first), sketch.at(place), tex, 0.9, axis)


def _properties(scene: Scene, drawing: LinkageDrawing, placed: Placed) -> None:
    body, shape = placed.body, placed.body.shape
    values = [getattr(shape, "length", None), shape.mass, shape.given_inertia]
    tex = r",\ ".join(drawing.tex(value) for value in values if value)
    letter = drawing.letter(body.com) or ""
    if shape.mass and letter.startswith("G") and not isinstance(shape, Particle | Pendulum):
        symbols.centre_of_mass(scene, placed.com)
        if shape.given_com is not None or not isinstance(shape, Link):
            drawing.name_point(scene, body.com, placed.com)
    if tex and isinstance(shape, Link):
        _beside(scene, placed.origin, placed.at("end"), tex)
    elif tex:
        outward = [out for _, out in marks.around(placed.com, 0.4 + 1j)]
        edges = [(plane.leaving(placed.outline, placed.com, out), out) for out in outward]
        roomy = isinstance(shape, Plate | Round | Block)
        scene.label(tex, [(placed.com + out * 0.5, 0j) for out in outward] * roomy + edges)


def loop_figure(drawing: LinkageDrawing, loops: list[Loop]) -> Figure:
    def draw(shown: list[Loop], zoom: float) -> Scene:
        scene = drawing.scene(zoom)
        drawing.draw(scene, pale=True)
        for loop in shown:
            stretches = [stretch for way in loop.ways for stretch in way]
            ends = [(drawing.sketch.true(s.start), drawing.sketch.true(s.end)) for s in stretches]
            middle = sum(tail + head for tail, head in ends) / (2 * len(ends) or 1)
            named = {position_name(drawing, s): end for s, end in zip(stretches, ends, strict=True)}
            for name, (tail, head) in named.items():
                if abs(head - tail) > 0.25:
                    scene.arrow(tail, head - plane.direction(head - tail) * 0.07, "loop vector")
                    side_label(scene, tail, head, middle, name, "black", 0.1)
        drawing.letter_points(scene)
        return scene

    titles = [f"Loop {k + 1}" * (len(loops) > 1) for k in range(len(loops))]
    scenes = [fitted(lambda zoom, loop=loop: draw([loop], zoom)) for loop in loops]  # type: ignore[misc]
    return Figure([Panel(scene, title) for scene, title in zip(scenes, titles, strict=True)])
