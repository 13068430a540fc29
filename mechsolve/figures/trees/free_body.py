"""A body's free-body diagram beside its kinetic diagram, from the loads of its equations."""

from functools import partial

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.trig import PI, quarter_turns
from mechsolve.derive.newton_euler.free_bodies import FreeBody
from mechsolve.derive.newton_euler.movement import Term
from mechsolve.document.figures import Panel
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.styles import Style
from mechsolve.document.words import Phrase
from mechsolve.figures import marks, symbols
from mechsolve.figures.arrows import Wish, draw_together
from mechsolve.figures.labels import CoupleLabel
from mechsolve.figures.trees.annotations import draw_angle
from mechsolve.figures.trees.bodies import draw_body, draw_guide_hint
from mechsolve.figures.trees.connectors import torsion_centre
from mechsolve.figures.trees.contacts import where_it_acts
from mechsolve.figures.trees.context import FigureContext, Guide
from mechsolve.figures.trees.kinematic import draw_arrows, require_sum, term_arrow, term_arrows
from mechsolve.figures.trees.measures import (
    couple_label,
    force_label,
)
from mechsolve.figures.trees.moment_arms import draw_arms, draw_slope
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.points import mark_slant, name_point
from mechsolve.figures.trees.terms import Order
from mechsolve.model.constraints import Band, BodyContact, Gear
from mechsolve.model.fields import Rim
from mechsolve.model.forces import AppliedForce, Jet, Spring, Torsion
from mechsolve.model.interfaces import Load
from mechsolve.model.joints import Fixed, Pin, PinSlider, Polar
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Particle, Pendulum, Round


def panels(drawing: FigureContext, free: FreeBody) -> list[Panel]:
    found = [Panel(partial(_forces, drawing, free), Phrase("figures.free_body"))]
    circles = drawing.mechanism.turning and free.body.shape.mass
    if circles or any(balance.equation.rhs for balance in free.balances):
        found.append(Panel(partial(_kinetic, drawing, free), Phrase("figures.kinetic")))
    return found


def _stage(drawing: FigureContext, free: FreeBody, zoom: float, pale: bool) -> tuple[Scene, Placed]:
    placed = drawing.placement.placed[free.body.name]
    scene = drawing.scene(zoom * placed.magnification)
    placed = placed.on_paper(scene.cm)
    _outline(scene, drawing, placed, pale)
    return scene, placed


def _frame(free: FreeBody) -> Sum:
    """The angle of the axes along which the forces are summed."""
    axes = (balance.axis.parts for balance in free.balances if balance.axis)
    return next((parts[0][1] for parts in axes if len(parts) == 1), ZERO)


def _outline(scene: Scene, drawing: FigureContext, placed: Placed, pale: bool) -> None:
    body = placed.body
    draw_guide_hint(scene, drawing.placement, placed)
    draw_body(scene, drawing.placement, placed, pale)
    pins = [(body.anchor, placed.anchor)] if isinstance(body.joint, Pin | Fixed) else []
    if drawing.placement.has_arm(body):
        pins.append((body.joint.to, placed.base))
    pins += [
        (child.joint.to, drawing.placement.placed[child.name].base)
        for child in drawing.mechanism.children(body.name)
        if isinstance(child.joint, Pin | Polar | Fixed)
    ]
    for child in drawing.mechanism.children(body.name):
        if (hung := drawing.placement.placed[child.name]).guide == Guide.CORD:
            scene.line(placed.origin, hung.contact)
    for place, point in pins:
        symbols.pin(scene, point)
        name_point(scene, drawing, place, point, 1 - 0.4j)
    if body.shape.mass and (placed.half or not isinstance(body.shape, Particle | Pendulum)):
        symbols.centre_of_mass(scene, placed.com)
    if body.shape.mass and placed.turns:
        name_point(scene, drawing, body.com, placed.com)


def _forces(drawing: FigureContext, free: FreeBody, zoom: float) -> Scene:
    scene, placed = _stage(drawing, free, zoom, pale=False)
    forces = sorted((load for load in free.loads if load.direction is not None), key=_freedom)
    wishes = [load_wish(drawing, placed, load) for load in forces]
    shafts = draw_together(scene, wishes, placed.hull, Style.FORCE)
    for load in free.loads:
        if load.direction is None:
            centre, label = couple_centre(drawing, placed, load), couple_label(drawing, load)
            draw_couple(scene, placed, centre, load.sense, label, Style.FORCE, load)
    if isinstance(free.body.joint, Pin | PinSlider) and not isinstance(free.body.shape, Round):
        angle = free.body.joint.freedoms()[-1].coordinate
        if angle not in drawing.unmarked:
            draw_angle(scene, drawing, placed, angle)
    sites = {load: wish.point for load, wish in zip(forces, wishes, strict=True)}
    draw_arms(scene, drawing, free, placed, sites)
    done: set[Sum] = set()
    for load, shaft in zip(forces, shafts, strict=True):
        if load.direction and len(load.direction.parts) == 1:
            ((size, angle),) = load.direction.parts
            mark_slant(scene, drawing, shaft.tail, angle + PI * size.negative, _frame(free), done)
        elif isinstance(load.source, Spring) and not quarter_turns(_frame(free))[0]:
            draw_slope(scene, drawing, shaft, load.source.gap(drawing.placement.movement))
    return scene


def _freedom(load: Load) -> int:
    """Arrows with the least choice of place are settled first."""
    if isinstance(load.source, Body):
        return 3 if isinstance(load.source.joint, Pin | Fixed) else 1
    return 0 if load.role == "weight" else 2


def load_wish(drawing: FigureContext, placed: Placed, load: Load) -> Wish:
    """Where a force is drawn, and how its arrow may lie."""
    assert load.direction is not None
    placement, source = drawing.placement, load.source
    heading = plane.direction(load.direction.at(placed.values))
    wish = Wish(placed.com, heading, force_label(drawing, load), load)
    slides = bool(placed.half) and not placed.turns
    if load.role == "weight":
        return wish._replace(starts=True, inside=isinstance(placed.body.shape, Round))
    if load.along_base and source is placed.body:
        axis = placement.axis(placed.body)
        half = (plane.reach(placed.outline, axis) + plane.reach(placed.outline, -axis)) / 2
        point = placed.contact + axis * half * load.along_base
        return wish._replace(point=point, pushes=True, firmness=4)
    if isinstance(source, Body):
        return _through_joint(wish, placed, placement.placed[source.name], load.role)
    if isinstance(source, BodyContact | Band):
        return where_it_acts(placement, wish, load, placed.cm)
    if isinstance(source, Gear):
        first, second = (placement.placed[name] for name in source.between)
        toward = plane.direction(second.origin - first.origin) * source.pitch_side()
        return wish._replace(point=first.origin + toward * first.radius)
    if (site := placed.cord_sites.get((id(source), load.span))) is not None:
        return wish._replace(point=placed.origin + site, firmness=3.0, shuns_brackets=False)
    for route in drawing.routes:
        if any(connector is source for connector in route.connectors):
            point = route.site(source, load.body)
            if placement.touching_rim(route.connectors[0]):
                # It is drawn just off the teeth, as friction is off a surface.
                out = plane.direction(point - plane.nearest(placed.outline.buffer(-0.1), point))
                return wish._replace(point=point + out * 0.16 * placed.cm)
            outward = route.heading * (1 if route.ends[0].body == load.body else -1)
            return wish._replace(
                point=point,
                slides=slides and placed.outline.distance(plane.dot_at(point)) < 0.01,
                pushes=plane.along(heading, outward) < 0,
                firmness=1.7,
                shuns_brackets=False,
            )
    if isinstance(source, AppliedForce | Jet) and isinstance(source.at, Rim):
        point = placement.at(source.at, source.direction)
        return wish._replace(point=point, firmness=3.0, shuns_brackets=False)
    if id(source) in placed.handles:
        return wish._replace(point=placed.handles[id(source)], shuns_brackets=False)
    point = placement.at(load.site or placed.body.com)
    return wish._replace(point=point, slides=slides and placed.outline.covers(plane.dot_at(point)))


def _through_joint(wish: Wish, placed: Placed, child: Placed, role: str) -> Wish:
    """`child` owns the joint. It is the body itself, or one that the body carries."""
    own, joint = child.body is placed.body, child.body.joint
    still = not placed.turns and not isinstance(placed.body.shape, Particle | Round)
    if role == "drive":
        return wish._replace(point=child.anchor, slides=bool(placed.half) and still and own)
    if isinstance(joint, Pin | Fixed | Polar):
        point = child.base if isinstance(joint, Polar) else child.contact
        return wish._replace(point=point, shuns_brackets=False)
    if not child.down or child.guide == Guide.WIRE:
        return wish._replace(point=child.contact, pushes=True)
    if abs(plane.along(wish.heading, child.down)) > 0.1:
        on_face = (still or bool(placed.half and not placed.turns)) and child.guide != Guide.SHELF
        return wish._replace(point=child.contact, pushes=True, firmness=4, slides=on_face)
    # Friction is drawn just off the surface, where it can be seen.
    lift = child.down * 0.1 * placed.cm * (1 if own else -1)
    return wish._replace(point=child.contact + lift, rubs=child.half.real * own)


def couple_centre(drawing: FigureContext, placed: Placed, load: Load) -> complex:
    if isinstance(load.source, Body):
        child = drawing.placement.placed[load.source.name]
        return child.base if isinstance(load.source.joint, Polar) else child.anchor
    if isinstance(load.source, Torsion):
        _, centre = torsion_centre(drawing, load.source)
        if placed.outline.distance(plane.dot_at(centre)) < 0.5:
            return centre
    driven = drawing.placement.placed.get(getattr(load.source, "on", ""))
    return driven.anchor if driven and driven.body.parent == load.body else placed.anchor


def draw_couple(
    scene: Scene,
    placed: Placed,
    centre: complex,
    sense: int,
    label: CoupleLabel,
    style: Style,
    meaning: object,
) -> None:
    on_rim = isinstance(placed.body.shape, Round) and abs(centre - placed.origin) < 0.1
    radius = placed.radius + 0.28 * scene.cm if on_rim else 0.66
    marks.couple_at(scene, centre, sense, label, style, meaning, radius, on_rim)


def _kinetic(drawing: FigureContext, free: FreeBody, zoom: float) -> Scene:
    body, (scene, placed) = free.body, _stage(drawing, free, zoom, pale=True)
    if mass := hold(body.shape.mass):
        arrows = term_arrows(drawing, body.com, Order.ACCELERATION, mass)
        whole = drawing.movement.acceleration(body.com)
        if turning := drawing.mechanism.turning:
            inward = Term(turning.inward(drawing.movement, body.com), PI, "centripetal", body.name)
            arrows, whole = [*arrows, term_arrow(drawing, inward, mass)], whole + inward.vector
        require_sum(drawing, arrows, whole * body.shape.mass)
        draw_arrows(scene, drawing, placed, placed.com, arrows, Style.ACCELERATION, _frame(free))
    couple = hold(body.shape.inertia) * hold(drawing.placement.movement.turns[body.name].alpha)
    if couple and free.moment_point is not None:
        sense = -1 if couple.negative else 1
        true = body.shape.inertia * drawing.movement.turns[body.name].alpha
        label = drawing.labels.couple(couple * sense, true)
        draw_couple(scene, placed, placed.com, sense, label, Style.ACCELERATION, None)
    return scene
