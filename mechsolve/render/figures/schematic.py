"""The figure of the whole system."""

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import PI
from mechsolve.model.faces import Load
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.forces import AppliedForce, AppliedTorque
from mechsolve.model.shapes import Link, Particle, Pendulum, Round
from mechsolve.render.figures import annotations, marks, plane, symbols
from mechsolve.render.figures.bodies import draw_body
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.shafts import annotate_shafts, draw_shafts, shaft_line
from mechsolve.render.figures.supports import draw_pivots, draw_supports
from mechsolve.render.figures.ties import draw_ties, draw_torsion
from mechsolve.render.figures.tikz import TEXT_WIDTH, Figure, Panel, fitted


def schematic(drawing: Drawing) -> Figure:
    if disks := shaft_line(drawing.sketch):

        def draw(zoom: float) -> Scene:
            draw_shafts(scene := drawing.scene(zoom), drawing, disks)
            annotate_shafts(scene, drawing, disks)
            return scene

        return Figure([Panel(fitted(draw, TEXT_WIDTH), "Turns are as seen from the right")])
    return Figure([Panel(fitted(lambda zoom: _draw(drawing, zoom), TEXT_WIDTH))])


def back_to_front(drawing: Drawing) -> list[Placed]:
    """Large bodies behind small ones, and links in front of both."""

    def depth(placed: Placed) -> tuple[int, float]:
        shape = placed.body.shape
        on_top = isinstance(shape, Particle) or placed.guide == "wire"
        return 2 if on_top else int(isinstance(shape, Link)), -round(placed.outline.area, 1) * (
            not isinstance(shape, Link)
        )

    return sorted(drawing.sketch.placed.values(), key=depth)


def _draw(drawing: Drawing, zoom: float) -> Scene:
    scene, derivation = drawing.scene(zoom), drawing.derivation
    bodies = back_to_front(drawing)
    for placed in bodies:
        draw_body(scene, drawing.sketch, placed)
    draw_supports(scene, drawing)
    draw_ties(scene, drawing)
    draw_pivots(scene, drawing)
    draw_torsion(scene, drawing)
    draw_applied(scene, drawing)
    balances = (b for free in derivation.newton_euler.free_bodies.values() for b in free.balances)
    used = frozenset().union(*(b.equation.lhs.symbols | b.equation.rhs.symbols for b in balances))
    for placed in bodies:
        annotations.draw_coordinates(scene, drawing, placed, angles=True)
        annotations.draw_slopes(scene, drawing, placed)
    for placed in bodies:
        annotations.draw_dimensions(scene, drawing, placed, used)
    annotations.draw_ground_offsets(scene, drawing, used)
    for placed in bodies:
        annotations.draw_coordinates(scene, drawing, placed, angles=False)
    for placed in bodies:
        _name(scene, drawing, placed)
    draw_axes(scene, drawing)
    return scene


def draw_applied(scene: Scene, drawing: Drawing) -> None:
    for free in drawing.derivation.newton_euler.free_bodies.values():
        placed = drawing.sketch.placed[free.body.name]
        for load in free.loads:
            if isinstance(load.source, AppliedForce):
                _applied_force(scene, drawing, placed, load, load.source)
            elif isinstance(load.source, AppliedTorque) and load.source.on == load.body:
                radius = placed.radius + 0.3 if isinstance(placed.body.shape, Round) else 0.7
                tex = drawing.tex(load.magnitude)
                marks.couple_at(scene, placed.anchor, load.sense, tex, "force", radius=radius)


def _applied_force(
    scene: Scene, drawing: Drawing, placed: Placed, load: Load, force: AppliedForce
) -> None:
    assert load.direction is not None
    heading, tex = load.direction.at(placed.values), drawing.tex(load.magnitude)
    point = drawing.sketch.at(force.at, force.direction)
    if isinstance(force.at, Rim):
        tail = plane.leaving(placed.outline.buffer(0.3), point, heading)
        head = tail + heading * marks.LENGTH * scene.cm
        scene.line(point, tail)
        scene.arrow(tail, head, "force")
        scene.label_arrow(tex, tail, head, "force ink")
    else:
        slides = bool(placed.half) and not placed.turns
        if slides and _is_hemmed_in(scene, placed, point, heading):
            foot = plane.leaving(placed.outline, point, -placed.down)
            point, slides = foot - placed.down * 0.4, False
            symbols.bar(scene, foot, point - placed.down * 0.1, 0.05, "solid block", Layer.GROUND)
        tail = marks.arrow_at(
            scene, point, heading, placed.outline, tex, "force", slides=slides
        ).tail
    if not force.follows:
        size, angle = load.direction.parts[0]
        drawing.slant(scene, tail, angle + PI * size.negative, Sum(), set())


def _is_hemmed_in(scene: Scene, placed: Placed, point: complex, heading: complex) -> bool:
    """Whether springs take both ends of a block, so that a force along it needs a post."""
    edges = ((plane.leaving(placed.outline, point, way), way) for way in (heading, -heading))
    lanes = (plane.path(edge + way * 0.4, edge + way * 1.2).buffer(0.3) for edge, way in edges)
    along_guide = placed.down and plane.parallel(heading, placed.down * 1j)
    return bool(along_guide) and all(scene.crossings(lane, Layer.PART) for lane in lanes)


def _name(scene: Scene, drawing: Drawing, placed: Placed) -> None:
    body, shape = placed.body, placed.body.shape
    off_centre = shape.given_com is not None
    if (
        shape.mass
        and not isinstance(shape, Particle | Pendulum)
        and (off_centre or isinstance(shape, Link) or (placed.half and placed.turns))
    ):
        symbols.centre_of_mass(scene, placed.com)
        drawing.name_point(scene, body.com, placed.com)
    elif isinstance(shape, Round) and abs(placed.base - placed.origin) > 0.01:
        scene.circle(placed.origin, 0.035, "solid bob", Layer.JOINT)
    drawing.name_point(scene, body.joint.to, placed.base) if body.joint.kind in (
        "pin",
        "polar",
        "track",
        "fixed",
    ) else None
    for name in (*shape.points, *shape.labels, *_asked(drawing, body.name)):
        place = Place(body.name, name)
        if drawing.letter(place) and all(
            label.tex != drawing.letter(place) for label in scene.labels
        ):
            scene.circle(placed.at(name), 0.035, "solid bob", Layer.JOINT)
            drawing.name_point(scene, place, placed.at(name))
    for name in drawing.mechanism.ground.points:
        point = drawing.sketch.at(Place(GROUND, name))
        if any(
            abs(end.point - point) < 1e-6 and not end.flat for r in drawing.routes for end in r.ends
        ):
            drawing.name_point(scene, Place(GROUND, name), point)
    weighed = shape.mass * drawing.mechanism.gravity
    mass = weighed if weighed and len(weighed.symbols) < len(shape.mass.symbols) else shape.mass
    properties = [value for value in (mass, shape.given_inertia) if value]
    if not properties:
        return
    inside = (
        [(placed.origin + placed.tilt * dx, 0j) for dx in (0, -0.55, 0.55, -1.1, 1.1)]
        if placed.half
        else []
    )
    if isinstance(shape, Round) or shape.kind == "plate":
        middle = placed.origin if isinstance(shape, Round) else placed.com
        inside = [
            (middle + out * placed.radius * 0.55, 0j) for _, out in marks.around(middle, -1 + 1j)
        ]
    start = (
        placed.origin + (placed.at("end") - placed.origin) * 0.85
        if shape.kind == "rod"
        else placed.com
    )
    first = (
        placed.turn * -1j
        if shape.kind == "rod"
        else placed.turn
        if isinstance(shape, Pendulum)
        else 1 + 0.6j
    )
    outside = [
        (plane.leaving(placed.outline, start, out), out) for _, out in marks.around(start, first)
    ]
    if shape.kind == "rod":
        outside = [
            (spot + placed.turn * side * 0.12, placed.turn * side)
            for spot in (start, (start + placed.com) / 2)
            for side in (-1j, 1j)
        ] + [(placed.at("end"), placed.turn)]
    scene.label(r",\ ".join(map(drawing.tex, properties)), inside + outside, priority=2)


def _asked(drawing: Drawing, body: str) -> list[str]:
    subjects = (getattr(question, "subject", None) for question in drawing.mechanism.find or ())
    return [place.point for place in subjects if isinstance(place, Place) and place.body == body]


def draw_axes(scene: Scene, drawing: Drawing) -> None:
    """The unit vectors and gravity, in an empty corner or else beside the figure."""
    placed = scene.finished()
    low, high = (corner / scene.zoom for corner in placed.bounds())
    boxes = [label.box for label in placed.labels]
    size = complex(2.2 if drawing.mechanism.gravity else 1.3, 1.3) / scene.zoom
    corners = [
        high - size,
        complex(low.real, high.imag - size.imag),
        complex(high.real - size.real, low.imag),
        low,
    ]

    def empty(corner: complex) -> bool:
        area = plane.polygon(
            plane.rectangle((corner + size / 2) * scene.zoom, size / 2 * scene.zoom + 0.2 + 0.2j)
        )
        return not placed.crossings(area) and not any(area.intersects(box) for box in boxes)

    beside = complex(high.real + 0.45, high.imag - size.imag)
    origin = next((corner for corner in corners if empty(corner)), beside) + 0.1 + 0.1j
    step = 0.7 / scene.zoom
    for axis, tex in ((1, r"\mathbf{i}"), (1j, r"\mathbf{j}")):
        scene.guide(origin, origin + axis * step, style="coordinate")
        scene.label(tex, [(origin + axis * step, axis)], "geometry ink")
    if drawing.mechanism.gravity:
        top = origin + (1.55 + 1.05j) / scene.zoom
        scene.guide(top, top - 1.2j * step, style="coordinate")
        scene.label(
            drawing.tex(drawing.mechanism.gravity), [(top - 0.6j * step, 1)], "geometry ink"
        )
