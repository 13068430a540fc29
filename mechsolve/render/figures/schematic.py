"""The figure of the whole system."""

import numpy as np
import shapely

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import PI
from mechsolve.model.faces import Load
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.forces import AppliedForce, AppliedTorque
from mechsolve.model.shapes import Hoop, Link, Particle, Pendulum, Round
from mechsolve.render.figures import annotations, marks, plane, symbols
from mechsolve.render.figures.bodies import draw_body
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.placed import ROD, Placed
from mechsolve.render.figures.scene import Anchor, Layer, Scene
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
    _name_fixed_points(scene, drawing)
    for placed in bodies:
        _name_points(scene, drawing, placed)
        _name_mass(scene, drawing, placed)
        _name_friction(scene, drawing, placed)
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
        point = placed.handles.get(id(force), point)
        slides = bool(placed.half) and not placed.turns and id(force) not in placed.handles
        shaft = marks.arrow_at(scene, point, heading, placed.outline, tex, "force", slides=slides)
        tail = shaft.tail
    if not force.follows:
        size, angle = load.direction.parts[0]
        drawing.slant(scene, tail, angle + PI * size.negative, Sum(), set())


def _name_points(scene: Scene, drawing: Drawing, placed: Placed) -> None:
    body, shape = placed.body, placed.body.shape
    tilts = placed.half.real > 0.6 and placed.turns
    shown = shape.given_com is not None or isinstance(shape, Link) or tilts
    if shape.mass and shown and not isinstance(shape, Particle | Pendulum):
        symbols.centre_of_mass(scene, placed.com)
        drawing.name_point(scene, body.com, placed.com)
    elif isinstance(shape, Round) and abs(placed.base - placed.origin) > 0.01:
        scene.circle(placed.origin, 0.035, "solid bob", Layer.JOINT)
    for name in (*shape.points, *shape.labels, *_asked(drawing, body.name)):
        place, point = Place(body.name, name), placed.at(name)
        tex = drawing.letter(place)
        # All of a sliding block moves alike, and its middle is wanted for its mass.
        whole = placed.half and not placed.turns and name not in (*shape.points, *shape.labels)
        if tex and not whole and all(label.tex != tex for label in scene.labels):
            if not isinstance(shape, Particle | Pendulum) or abs(point - placed.com) > 1e-6:
                scene.circle(point, 0.035, "solid bob", Layer.JOINT)
            drawing.name_point(scene, place, point)


def _name_fixed_points(scene: Scene, drawing: Drawing) -> None:
    """Pivots, as they are drawn, and the points at which springs are anchored."""
    for placed in drawing.sketch.placed.values():
        if placed.body.joint.kind in ("pin", "polar", "track", "fixed"):
            drawing.name_point(scene, placed.body.joint.to, placed.base)
    anchors = [end.point for route in drawing.routes for end in route.ends if not end.flat]
    for name in drawing.mechanism.ground.points:
        point = drawing.sketch.at(Place(GROUND, name))
        if any(abs(anchor - point) < 1e-6 for anchor in anchors):
            drawing.name_point(scene, Place(GROUND, name), point)


def _name_mass(scene: Scene, drawing: Drawing, placed: Placed) -> None:
    """Its mass or its weight, whichever is given, and its moment of inertia."""
    shape = placed.body.shape
    weighed = shape.mass * drawing.mechanism.gravity
    mass = weighed if weighed and len(weighed.symbols) < len(shape.mass.symbols) else shape.mass
    if properties := [value for value in (mass, shape.given_inertia) if value]:
        scene.label(r",\ ".join(map(drawing.tex, properties)), _mass_anchors(placed), priority=2)


def _mass_anchors(placed: Placed) -> list[Anchor]:
    """Inside the body if it has room, and else against its outline."""
    shape = placed.body.shape
    if shape.kind == "rod":
        end = placed.at("end")
        spots = [placed.origin + (end - placed.origin) * share for share in (0.85, 0.68, 0.3)]
        sides = (placed.turn * -1j, placed.turn * 1j)
        return [*((at + out * ROD, out) for at in spots for out in sides), (end, placed.turn)]
    inside = []
    if placed.half:
        inside = [placed.origin + placed.tilt * dx for dx in (0, -0.55, 0.55, -1.1, 1.1)]
        inside = [point for point in inside if placed.outline.contains(plane.dot_at(point))]
    elif isinstance(shape, Round):
        ways = [out for _, out in marks.around(0, -1 + 1j)]
        inside = [placed.origin + out * placed.radius * k for k in (0.58, 0.72) for out in ways]
        inside *= not isinstance(shape, Hoop)
    elif shape.kind == "plate":
        middle = plane.corners(placed.outline.centroid)[0]
        inside = [middle, *(middle + out * 0.7 for _, out in marks.around(0, -1j))]
    first = placed.turn if isinstance(shape, Pendulum) else 1 + 0.6j
    rays = marks.around(placed.origin if isinstance(shape, Round) else placed.com, first)
    depths = plane.depths(placed.outline, rays)
    outside = [(at + out * depth, out) for (at, out), depth in zip(rays, depths, strict=True)]
    return [*((point, 0j) for point in inside), *outside]


def _name_friction(scene: Scene, drawing: Drawing, placed: Placed) -> None:
    """On the rough surface, beside the body."""
    if (friction := getattr(placed.body.joint, "friction", None)) and placed.down:
        axis = placed.down * 1j
        anchors = [
            (placed.contact + way * (placed.half.real + gap), -placed.down)
            for gap in (0.35, 0.65)
            for way in (axis, -axis)
        ]
        anchors.append((placed.contact + placed.down * symbols.HATCH, placed.down))
        scene.label(drawing.tex(friction), anchors, priority=3)


def _asked(drawing: Drawing, body: str) -> list[str]:
    subjects = (getattr(question, "subject", None) for question in drawing.mechanism.find or ())
    return [place.point for place in subjects if isinstance(place, Place) and place.body == body]


def draw_axes(scene: Scene, drawing: Drawing) -> None:
    """The unit vectors and gravity, in an empty corner or else beside the figure.

    This comes last, since it settles the scene to see where the labels are.
    """
    scene.settle()
    low, high = scene.bounds()
    size = complex(2.2 if drawing.mechanism.gravity else 1.3, 1.3)
    top, right = high.imag - size.imag, high.real - size.real
    corners = np.array([high - size, complex(low.real, top), complex(right, low.imag), low])
    areas = plane.boxes(corners + size / 2, size / 2 + 0.2 + 0.2j)
    labels = shapely.union_all([label.box for label in scene.labels])
    empty = (scene.touches(areas, 0) == 0) & ~shapely.intersects(areas, labels)
    origin = complex([*corners[empty], complex(high.real + 0.45, top)][0]) + 0.1 + 0.1j
    step = 0.7
    for axis, tex in ((1, r"\mathbf{i}"), (1j, r"\mathbf{j}")):
        scene.guide(origin, origin + axis * step, style="coordinate")
        scene.label(tex, [(origin + axis * step, axis)], "geometry ink")
    if drawing.mechanism.gravity:
        tail = origin + 1.55 + 1.05j
        scene.guide(tail, tail - 1.2j * step, style="coordinate")
        scene.label(
            drawing.tex(drawing.mechanism.gravity), [(tail - 0.6j * step, 1)], "geometry ink"
        )
