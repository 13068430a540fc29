"""A body's free-body diagram beside its kinetic diagram, from the loads of its equations."""

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import PI
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.newton_euler.free_bodies import FreeBody
from mechsolve.model.constraints import Gear
from mechsolve.model.faces import Load
from mechsolve.model.fields import Place
from mechsolve.model.forces import Torsion
from mechsolve.model.joints import Fixed, Pin, Polar
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Link, Particle, Pendulum, Round
from mechsolve.render.figures import marks, plane, symbols
from mechsolve.render.figures.annotations import draw_angle
from mechsolve.render.figures.bodies import draw_body
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.kinematic import Arrow, draw_arrows, term_arrows
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.ties import torsion_centre
from mechsolve.render.figures.tikz import Figure, Panel, fitted


def free_body_figure(drawing: Drawing, free: FreeBody) -> Figure:
    forces = Panel(fitted(lambda zoom: _forces(drawing, free, zoom)), "Free-body diagram")
    if not any(balance.equation.rhs for balance in free.balances):
        return Figure([forces])
    kinetic = fitted(lambda zoom: _kinetic(drawing, free, zoom))
    return Figure([forces, Panel(kinetic, "Kinetic diagram", after_equals=True)])


def moment_arms(drawing: Drawing, free: FreeBody) -> list[tuple[Place, Vec]]:
    """The pins whose forces have arms about the moment point, or G if moments are about a pin."""
    body, movement = free.body, drawing.sketch.movement
    if free.moment_point is None or not drawing.sketch.placed[body.name].turns:
        return []
    places = [body.anchor] * isinstance(body.joint, Pin) + [body.com] * bool(
        drawing.mechanism.gravity and body.shape.mass
    )
    places += [
        c.joint.to
        for c in drawing.mechanism.children(body.name)
        if isinstance(c.joint, Pin | Fixed)
    ]
    arms = {
        repr(arm): (place, arm)
        for place in places
        if len(
            (arm := (movement.position(place) - movement.position(free.moment_point)).held()).parts
        )
        == 1
    }
    return list(arms.values())[:2]


def _outline(scene: Scene, drawing: Drawing, placed: Placed, pale: bool) -> None:
    body = placed.body
    draw_body(scene, drawing.sketch, placed, pale)
    pins = [(body.anchor, placed.anchor)] * isinstance(body.joint, Pin)
    pins += [
        (child.joint.to, drawing.sketch.placed[child.name].base)
        for child in drawing.mechanism.children(body.name)
        if isinstance(child.joint, Pin | Polar)
    ]
    for place, point in pins:
        symbols.pin(scene, point)
        drawing.name_point(scene, place, point, 1 - 0.4j)
    if body.shape.mass and not isinstance(body.shape, Particle | Pendulum):
        symbols.centre_of_mass(scene, placed.com)
    if body.shape.mass and placed.turns:
        drawing.name_point(scene, body.com, placed.com)


def _forces(drawing: Drawing, free: FreeBody, zoom: float) -> Scene:
    placed = drawing.sketch.placed[free.body.name]
    scene = drawing.scene(zoom * placed.magnification)
    _outline(scene, drawing, placed, pale=False)
    frame = next(
        (b.axis.parts[0][1] for b in free.balances if b.axis and len(b.axis.parts) == 1), ZERO
    )
    slanted = []
    forces = [load for load in free.loads if load.direction is not None]
    for load in sorted(forces, key=_freedom):
        assert load.direction is not None
        heading = plane.direction(load.direction.at(placed.values))
        point, options = _site(drawing, placed, load)
        tex = drawing.tex(load.magnitude)
        shaft = marks.arrow_at(scene, point, heading, placed.outline, tex, "force", load, **options)
        if len(load.direction.parts) == 1:
            ((size, angle),) = load.direction.parts
            slanted.append((shaft.tail, angle + (PI if size.negative else ZERO)))
    if isinstance(free.body.joint, Pin) and isinstance(free.body.shape, Link):
        draw_angle(scene, drawing, placed, free.body.joint.coordinate)
    _arms(scene, drawing, free, placed)
    done: set[Sum] = set()
    for vertex, angle in slanted:
        drawing.slant(scene, vertex, angle, frame, done)
    for load in free.loads:
        if load.direction is None:
            centre, tex = _couple_centre(drawing, placed, load), drawing.tex(load.magnitude)
            marks.couple_at(
                scene, centre, load.sense, tex, "force", load, _couple_radius(placed, centre)
            )
    return scene


def _freedom(load: Load) -> int:
    """Arrows with the least choice of place are drawn first."""
    if isinstance(load.source, Body):
        return 3 if isinstance(load.source.joint, Pin | Fixed) else 1
    return 0 if load.role == "weight" else 2


def _couple_radius(placed: Placed, centre: complex) -> float:
    at_hub = isinstance(placed.body.shape, Round) and abs(centre - placed.origin) < 0.1
    return placed.radius + 0.28 if at_hub else 0.62


def _site(drawing: Drawing, placed: Placed, load: Load) -> tuple[complex, dict[str, bool]]:
    """Where a force is drawn, and how its arrow may lie."""
    sketch, source = drawing.sketch, load.source
    slides = bool(placed.half) and not placed.turns
    if load.role == "weight":
        return placed.com, {"starts": True, "inside": isinstance(placed.body.shape, Round)}
    if isinstance(source, Body):
        child = sketch.placed[source.name]
        if load.role == "drive":
            return child.anchor, {"slides": slides and child is placed}
        if isinstance(source.joint, Polar):
            return child.base, {}
        # Friction is drawn just off the surface, where it can be seen.
        rubs = child.down and abs(plane.along(load.direction.at(placed.values), child.down)) < 0.1  # type: ignore[union-attr]
        lift = (
            child.down * 0.09 * (1 if child is placed else -1)
            if rubs and child.guide != "wire"
            else 0
        )
        return child.contact + lift, {"pushes": not rubs and not isinstance(source.joint, Pin)}
    if isinstance(source, Gear):
        first, second = (sketch.placed[name] for name in source.between)
        toward = plane.direction(second.origin - first.origin) * source.pitch_side()
        return first.origin + toward * first.radius, {}
    for route in drawing.routes:
        for tie in route.ties:
            if tie is source:
                point = route.site(tie, load.body)
                return point, {
                    "slides": slides and placed.outline.distance(plane.dot_at(point)) < 0.01
                }
    return sketch.at(load.site or placed.body.com), {"slides": slides}


def _couple_centre(drawing: Drawing, placed: Placed, load: Load) -> complex:
    if isinstance(load.source, Body):
        return drawing.sketch.placed[load.source.name].anchor
    if isinstance(load.source, Torsion):
        _, centre = torsion_centre(drawing, load.source)
        if placed.outline.distance(plane.dot_at(centre)) < 0.5:
            return centre
    return placed.anchor


def _arms(scene: Scene, drawing: Drawing, free: FreeBody, placed: Placed) -> None:
    """A dashed right triangle on the longest arm, with its two sides."""
    arms = moment_arms(drawing, free)
    if not arms or free.moment_point is None:
        return
    place, arm = max(arms, key=lambda pair: abs(pair[1].at(placed.values)))
    first, second = placed.at(free.moment_point.point), placed.at(place.point)
    if min(abs((second - first).real), abs((second - first).imag)) < 0.55:
        return
    corners = [complex(first.real, second.imag), complex(second.real, first.imag)]

    def clutter(corner: complex) -> float:
        legs = (plane.path(corner, corner + (end - corner) * 0.85) for end in (first, second))
        return (
            sum(scene.crossings(leg.buffer(0.05), Layer.ARROW) for leg in legs) - 0.1 * corner.imag
        )

    corner = min(corners, key=clutter)
    scene.guide(first, corner, second)
    for end, other in ((first, second), (second, first)):
        side = tidy(arm.x if abs((end - corner).real) > 1e-9 else arm.y)
        out = plane.direction(corner - other)
        spots = [end + (corner - end) * share for share in (0.55, 0.75, 0.35)]
        tex = drawing.tex(-side if drawing.sketch.number(side) < 0 else side)
        scene.label(tex, [(spot, out) for spot in spots], "geometry ink", priority=1)


def _kinetic(drawing: Drawing, free: FreeBody, zoom: float) -> Scene:
    body, movement = free.body, drawing.sketch.movement
    placed = drawing.sketch.placed[body.name]
    scene = drawing.scene(zoom * placed.magnification)
    _outline(scene, drawing, placed, pale=True)
    mass = hold(body.shape.mass)
    arrows: list[Arrow] = term_arrows(drawing, body.com, "acceleration", mass) if mass else []
    frame = next(
        (b.axis.parts[0][1] for b in free.balances if b.axis and len(b.axis.parts) == 1), ZERO
    )
    draw_arrows(scene, drawing, placed, placed.com, arrows, "acceleration", frame)
    couple = hold(body.shape.inertia) * hold(movement.turns[body.name].alpha)
    if couple and free.moment_point is not None:
        sense = -1 if couple.negative else 1
        radius = _couple_radius(placed, placed.com) + 0.1
        marks.couple_at(
            scene, placed.com, sense, drawing.tex(couple * sense), "acceleration", radius=radius
        )
    return scene
