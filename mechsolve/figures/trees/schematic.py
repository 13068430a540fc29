"""The figure of the whole system."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import shapely
import sympy

from mechsolve.algebra.functions import Step
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import PI
from mechsolve.algebra.vectors import UP
from mechsolve.document.figures import Panel
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Anchor, Layer, Scene
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.document.words import Phrase
from mechsolve.figures import marks, symbols
from mechsolve.figures.labels import AXES
from mechsolve.figures.trees import annotations
from mechsolve.figures.trees.bodies import draw_body
from mechsolve.figures.trees.connectors import draw_connectors, draw_torsion
from mechsolve.figures.trees.contacts import draw_contacts, is_blocked
from mechsolve.figures.trees.context import FigureContext, Guide
from mechsolve.figures.trees.measures import (
    couple_label,
    force_label,
)
from mechsolve.figures.trees.placed import ROD, Placed
from mechsolve.figures.trees.points import mark_slant, name_point
from mechsolve.figures.trees.shafts import annotate_shafts, draw_shafts, shaft_line
from mechsolve.figures.trees.streams import draw_streams
from mechsolve.figures.trees.supports import draw_pivots, draw_supports
from mechsolve.figures.trees.turning import draw_axis
from mechsolve.model.composite.body import Composite
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.forces import AppliedForce, AppliedTorque
from mechsolve.model.interfaces import Load
from mechsolve.model.shapes import Hoop, Link, Particle, Pendulum, Round


def panels(drawing: FigureContext) -> list[Panel]:
    if disks := shaft_line(drawing.placement):

        def from_the_side(zoom: float) -> Scene:
            draw_shafts(scene := drawing.scene(zoom), drawing, disks)
            annotate_shafts(scene, drawing, disks)
            return scene

        return [Panel.alone(from_the_side, Phrase("figures.seen_from_the_right"))]
    return [Panel.alone(partial(draw, drawing))]


def back_to_front(drawing: FigureContext) -> list[Placed]:
    """Large bodies behind small ones, and links in front of both."""

    def depth(placed: Placed) -> tuple[int, float]:
        shape = placed.body.shape
        on_top = isinstance(shape, Particle) or placed.guide == Guide.WIRE
        area = 0.0 if isinstance(shape, Link) else round(placed.outline.area, 1)
        return 2 if on_top else int(isinstance(shape, Link)), -area

    return sorted(drawing.placement.placed.values(), key=depth)


def draw(
    drawing: FigureContext, zoom: float, extras: Callable[[Scene], None] | None = None
) -> Scene:
    """The `extras` are drawn before the coordinates and dimensions, which then keep clear."""
    scene, derivation = drawing.scene(zoom), drawing.derivation
    bodies = back_to_front(drawing)
    for placed in bodies:
        draw_body(scene, drawing.placement, placed)
    draw_supports(scene, drawing)
    draw_contacts(scene, drawing)
    draw_connectors(scene, drawing)
    draw_pivots(scene, drawing)
    draw_torsion(scene, drawing)
    draw_applied(scene, drawing)
    draw_axis(scene, drawing)
    if extras:
        extras(scene)
    balances = (b for free in derivation.newton_euler.free_bodies.values() for b in free.balances)
    used = frozenset().union(*(b.equation.lhs.symbols | b.equation.rhs.symbols for b in balances))
    if drawing.is_at_instant:
        used |= {name for name, own in drawing.mechanism.parameters.items() if not own.made_up}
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
        if bodies[1:] or not drawing.is_at_instant:  # a lone body's mass needs no telling apart
            _name_mass(scene, drawing, placed)
        _name_friction(scene, drawing, placed)
    draw_axes(scene, drawing)
    return scene


def draw_applied(scene: Scene, drawing: FigureContext) -> None:
    draw_streams(scene, drawing)
    for free in drawing.derivation.newton_euler.free_bodies.values():
        placed = drawing.placement.placed[free.body.name]
        for load in free.loads:
            if isinstance(load.source, AppliedForce):
                _applied_force(scene, drawing, placed, load, load.source)
            elif isinstance(load.source, AppliedTorque) and load.source.on == load.body:
                radius = placed.radius + 0.3 if isinstance(placed.body.shape, Round) else 0.7
                label = couple_label(drawing, load)
                marks.couple_at(scene, placed.anchor, load.sense, label, Style.FORCE, radius=radius)


def _applied_force(
    scene: Scene, drawing: FigureContext, placed: Placed, load: Load, force: AppliedForce
) -> None:
    if drawing.is_at_instant and len(load.magnitude) == 1:
        # A force that is switched on shows its size. The statement says when it acts.
        on = {own: sympy.S.One for own in load.magnitude.atoms if isinstance(own, Step)}
        load = replace(load, magnitude=Sum.of(load.magnitude.expr.xreplace(on))) if on else load
    assert load.direction is not None
    heading, label = load.direction.at(placed.values), force_label(drawing, load)
    point = drawing.placement.at(force.at, force.direction)
    if isinstance(force.at, Rim):
        tail = plane.leaving(placed.outline.buffer(0.3), point, heading)
        head = tail + heading * marks.LENGTH * scene.cm
        scene.line(point, tail)
        scene.arrow(tail, head, Style.FORCE)
        scene.label_arrow(label(head - tail), tail, head, Colour.FORCE)
    else:
        point = placed.handles.get(id(force), point)
        slides = bool(placed.half) and not placed.turns and id(force) not in placed.handles
        shaft = marks.arrow_at(
            scene,
            point,
            heading,
            placed.outline,
            label,
            Style.FORCE,
            slides=slides,
            pushes=slides and is_blocked(drawing.placement, load.body, heading),
        )
        tail = shaft.tail
    if not force.follows:
        size, angle = load.direction.parts[0]
        mark_slant(scene, drawing, tail, angle + PI * size.negative, Sum(), set())


def _name_points(scene: Scene, drawing: FigureContext, placed: Placed) -> None:
    body, shape = placed.body, placed.body.shape
    tilts = placed.half.real > 0.6 and placed.turns
    shown = shape.given_com is not None or isinstance(shape, Link) or tilts
    if shape.mass and shown and not isinstance(shape, Particle | Pendulum):
        symbols.centre_of_mass(scene, placed.com)
        name_point(scene, drawing, body.com, placed.com)
    elif isinstance(shape, Round) and abs(placed.base - placed.origin) > 0.01:
        scene.circle(placed.origin, 0.035, Style.BOB, Layer.JOINT)
    if isinstance(shape, Round) and drawing.mechanism.is_massless:
        name_point(scene, drawing, body.anchor, placed.anchor)
    for name in (*shape.points, *shape.labels, *_asked(drawing, body.name)):
        place, point = Place(body.name, name), placed.at(name)
        text = drawing.letter(place)
        # All of a sliding block moves alike, and its middle is wanted for its mass.
        whole = placed.half and not placed.turns and name not in (*shape.points, *shape.labels)
        if text and not whole and not scene.has_label(text):
            if not isinstance(shape, Particle | Pendulum) or abs(point - placed.com) > 1e-6:
                scene.circle(point, 0.035, Style.BOB, Layer.JOINT)
            name_point(scene, drawing, place, point)


def _name_fixed_points(scene: Scene, drawing: FigureContext) -> None:
    """Pivots, as they are drawn, and the points at which springs are anchored."""
    for placed in drawing.placement.placed.values():
        if placed.body.joint.kind in ("pin", "polar", "track", "fixed"):
            name_point(scene, drawing, placed.body.joint.to, placed.base)
    anchors = [end.point for route in drawing.routes for end in route.ends if not end.flat]
    for name in drawing.mechanism.ground.points:
        point = drawing.placement.at(Place(GROUND, name))
        if any(abs(anchor - point) < 1e-6 for anchor in anchors):
            name_point(scene, drawing, Place(GROUND, name), point)


def _name_mass(scene: Scene, drawing: FigureContext, placed: Placed) -> None:
    """Its mass or its weight, whichever is given, and its moment of inertia."""
    shape = placed.body.shape.at_start()
    parameters = (drawing.mechanism.parameters.get(name) for name in shape.mass.symbols)
    if isinstance(shape, Composite) and any(p and p.made_up and p.definition for p in parameters):
        return  # the sum of its parts' masses would be read as that of the nearest part
    weighed = shape.mass * drawing.mechanism.gravity
    texts = drawing.labels.all_given([shape.mass, shape.given_inertia, shape.radius_of_gyration])
    if weighed and len(weighed.symbols) < len(shape.mass.symbols):
        loads = drawing.derivation.newton_euler.free_bodies[placed.body.name].loads
        weight = next(load for load in loads if load.role == "weight")
        texts[0] = drawing.page.alone(drawing.labels.formula(weighed), -weight.component(UP))
    if texts:
        scene.label(texts, _mass_anchors(placed), priority=2)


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
    elif isinstance(shape, Round) and not isinstance(shape, Hoop):
        ways = [out for _, out in marks.around(0, -1 + 1j)]
        inside = [placed.origin + out * placed.radius * k for k in (0.58, 0.72) for out in ways]
    elif shape.kind == "plate":
        middle = plane.corners(placed.outline.centroid)[0]
        inside = [middle, *(middle + out * 0.7 for _, out in marks.around(0, -1j))]
    first = placed.turn if isinstance(shape, Pendulum) else 1 + 0.6j
    rays = marks.around(placed.origin if isinstance(shape, Round) else placed.com, first)
    depths = plane.depths(placed.outline, rays)
    outside = [(at + out * depth, out) for (at, out), depth in zip(rays, depths, strict=True)]
    return [*((point, 0j) for point in inside), *outside]


def _name_friction(scene: Scene, drawing: FigureContext, placed: Placed) -> None:
    """On the rough surface, beside the body."""
    if (friction := getattr(placed.body.joint, "friction", None)) and placed.down:
        axis = placed.down * 1j
        anchors = [
            (placed.contact + way * (placed.half.real + gap), -placed.down)
            for gap in (0.35, 0.65)
            for way in (axis, -axis)
        ]
        anchors.append((placed.contact + placed.down * symbols.HATCH, placed.down))
        scene.label(drawing.labels.given(friction), anchors, priority=3)


def _asked(drawing: FigureContext, body: str) -> list[str]:
    subjects = (getattr(question, "subject", None) for question in drawing.mechanism.find or ())
    return [place.point for place in subjects if isinstance(place, Place) and place.body == body]


def draw_axes(scene: Scene, drawing: FigureContext) -> None:
    """The unit vectors and gravity, in an empty corner or else beside the figure.

    This comes last, since it settles the scene to see where the labels are.
    """
    if drawing.is_at_instant:
        return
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
    for axis, text in AXES:
        scene.guide(origin, origin + axis * step, style=Style.COORDINATE)
        scene.label(text, [(origin + axis * step, axis)], Colour.GEOMETRY)
    if drawing.mechanism.gravity:
        tail = origin + 1.55 + 1.05j
        scene.guide(tail, tail - 1.2j * step, style=Style.COORDINATE)
        scene.label(
            drawing.labels.given(drawing.mechanism.gravity),
            [(tail - 0.6j * step, 1)],
            Colour.GEOMETRY,
        )
