"""Which joints and constraints hold one way only. The motion and the drawings both follow this."""

from dataclasses import replace

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.orientation import ROUNDING, Survey, is_asked, is_awaited, with_joint
from mechsolve.model.constraints import Cable, Constraint, Cord, SlotConstraint
from mechsolve.model.contacts import Hold, MayLetGo
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, SIDES, Place, Rim
from mechsolve.model.forces import AppliedForce, AppliedTorque, Connector
from mechsolve.model.joints import Pin, Rolling, Skidding, Slider, TrackRolling
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Block, Link, Particle, Pendulum, Plate, Round


def with_holds(mechanism: Mechanism) -> Mechanism:
    """For a mechanism whose forces are oriented already, so that each is positive as it holds."""
    survey = Survey(mechanism)
    for name, body in survey.mechanism.bodies.items():
        if (hold := _of_joint(survey, body)) is not Hold.BOTH_WAYS:
            mechanism = with_joint(mechanism, name, hold=hold)
    constraints = tuple(
        own.model_copy(update={"hold": hold})
        if (hold := _of_constraint(mechanism, own)) is not Hold.BOTH_WAYS
        else own
        for own in mechanism.constraints
    )
    return replace(mechanism, constraints=constraints)


def _of_constraint(mechanism: Mechanism, constraint: Constraint) -> Hold:
    if not isinstance(constraint, MayLetGo) or constraint.two_sided:
        return Hold.BOTH_WAYS
    if isinstance(constraint, SlotConstraint):
        return Hold.SURFACE if slot_lets_go(mechanism, constraint) else Hold.BOTH_WAYS
    stated = constraint.two_sided is False or is_awaited(mechanism, "tension", constraint.name)
    if stated or (constraint.kind in ("cable", "cord") and not _road_wheel(mechanism, constraint)):
        return Hold.CORD
    return Hold.BOTH_WAYS


def slot_lets_go(mechanism: Mechanism, slot: SlotConstraint) -> bool:
    if slot.two_sided is not None:
        return not slot.two_sided
    return bool(slot.surface) or is_awaited(mechanism, "tension", slot.name)


def _of_joint(survey: Survey, body: Body) -> Hold:
    mechanism, joint = survey.mechanism, body.joint
    if not isinstance(joint, MayLetGo) or joint.two_sided:
        return Hold.BOTH_WAYS
    if isinstance(joint, Pin):
        return _of_pin(mechanism, body, joint)
    if is_awaited(mechanism, "normal", body.name):
        return Hold.SURFACE
    if _unwinds(survey, body):
        return Hold.CORD
    return Hold.SURFACE if joint.two_sided is False or _rests(survey, body) else Hold.BOTH_WAYS


def _of_pin(mechanism: Mechanism, body: Body, joint: Pin) -> Hold:
    stated = joint.two_sided is False
    asked = any(asks(mechanism, "tension", body.name) for asks in (is_asked, is_awaited))
    if (stated or asked) and _is_bob(mechanism, body):
        return Hold.CORD
    if stated:
        raise Fault(
            "only a `pendulum` that is loaded at its bob alone can hang on a cord",
            "remove `two_sided`",
            (*body.path, "joint", "two_sided"),
        )
    return Hold.BOTH_WAYS


def _is_bob(mechanism: Mechanism, body: Body) -> bool:
    """Whether nothing has a moment about the bob, so that the pin's force lies along the cord."""
    shape = body.shape
    if not isinstance(shape, Pendulum) or not shape.mass or shape.inertia:
        return False
    riders = mechanism.children(body.name)
    ends: list[object] = [body.com, *(child.joint.to for child in riders)]
    for element in (*mechanism.forces, *mechanism.constraints):
        ends += [*getattr(element, "between", ()), getattr(element, "at", None)]
        ends += [stop.place for stop in element.path] if isinstance(element, Cord) else []
        if isinstance(element, AppliedTorque):
            ends += [element.on, element.against]
    places = [end for end in ends if isinstance(end, Place) and end.body == body.name]
    return (
        not any(shape.point(body.joint.at))
        and body.name not in ends
        and all(shape.point(place.point) == shape.point("end") for place in places)
        and all(isinstance(child.joint, Pin) for child in riders)
        and not any(mechanism.owners[q] in (body, *riders) for q in mechanism.driven)
    )


def _unwinds(survey: Survey, body: Body) -> bool:
    """Whether it rolls down a string, as a yo-yo does."""
    mechanism, joint = survey.mechanism, body.joint
    if not isinstance(joint, Rolling) or isinstance(joint, Skidding) or mechanism.has_loops:
        return False
    hangs = body.parent == GROUND or isinstance(mechanism.shape(body.parent), Particle)
    return hangs and bool(mechanism.gravity) and survey.is_vertical(body.parent, joint.axis)


def _rests(survey: Survey, body: Body) -> bool:
    """Whether it lies on a surface. Without gravity the view is from above, and guides close."""
    mechanism, joint = survey.mechanism, body.joint
    if not mechanism.gravity:
        return False
    if isinstance(joint, Rolling):
        return not survey.is_vertical(body.parent, joint.axis)
    if isinstance(joint, TrackRolling):
        return True
    if not isinstance(joint, Slider) or mechanism.has_loops or not body.shape.mass:
        return False
    if isinstance(mechanism.shape(body.parent), Link | Round) or _is_collar(survey, body, joint):
        return False
    if survey.is_vertical(body.parent, joint.axis):
        return not survey.turns(body.parent) and _leans(survey, body)
    return survey.direction(body.parent, joint.normal()).imag > ROUNDING


def _is_collar(survey: Survey, body: Body, joint: Slider) -> bool:
    """A bead on a rod; or a block with a spring that would have to pass through its floor."""
    mechanism = survey.mechanism
    axis, normal = (survey.direction(body.parent, angle) for angle in (joint.axis, joint.normal()))
    elements = (*mechanism.forces, *mechanism.constraints)
    own = [
        (element, end)
        for element in elements
        if isinstance(element, Connector | Cable)
        for near, end in (element.between, element.between[::-1])
        if body.name in mechanism.lineage(near.body)
        and body.name not in mechanism.lineage(end.body)
    ]
    spans = [
        span
        for cord in mechanism.constraints
        if isinstance(cord, Cord)
        for span in cord.spans
        if body.name in (span.first.body, span.second.body)
    ]
    if isinstance(body.shape, Particle) and all(span.along is None for span in spans):
        lines = (survey.direction(GROUND, e.along) for e, _ in own if e.along is not None)
        if not any(abs((line / axis).imag) < ROUNDING for line in lines):
            return True
    elif not isinstance(body.shape, Block | Plate):
        return True
    anchors = (
        survey.system.position(end) - survey.system.position(joint.to)
        for element, end in own
        if element.along is None and isinstance(end, Place) and end.body == body.parent == GROUND
    )
    heights = [(gap.at(mechanism.reference) / normal).real for gap in anchors]
    upright = abs(axis.real) < ROUNDING
    return any((abs(height) if upright else -height) > ROUNDING for height in heights)


def _leans(survey: Survey, body: Body) -> bool:
    """Whether a steady push, its circling or the body that carries it holds it against a wall."""
    mechanism = survey.mechanism
    if mechanism.turning and isinstance(body.shape, Block):
        return True
    pushes = (f for f in mechanism.forces if isinstance(f, AppliedForce) and f.at.body == body.name)
    sideways = [f.value for f in pushes if not survey.is_vertical(GROUND, f.direction)]
    if sideways:
        return not any(value.has(mechanism.variables) for value in sideways)
    return body.parent != GROUND and bool(getattr(body.joint, "friction", None))


def corners(mechanism: Mechanism, body: Body) -> list[Vec]:
    """Of a sliding body whose size is given: from its point `at`, in its own frame."""
    shape = body.shape
    points: list[tuple[Sum, Sum]] = list(getattr(shape, "outline", None) or ())
    if isinstance(shape, Block) and shape.width and shape.height:
        x, y = shape.width / 2, shape.height / 2
        points = [(-x, -y), (x, -y), (x, y), (-x, y)]
    return [Vec.in_frame(point) - Vec.in_frame(shape.point(body.joint.at)) for point in points]


def base(mechanism: Mechanism, body: Body) -> tuple[Vec, Vec] | None:
    """The ends of the edge on which a block stands: a push at the second turns it anticlockwise."""
    joint = body.joint
    if not isinstance(joint, Slider) or joint.hold is not Hold.SURFACE:
        return None
    wheels = filter(None, (_road_wheel(mechanism, own) for own in mechanism.constraints))
    if any(wheel.parent == body.name for wheel in wheels):
        return None
    up = Vec.unit(joint.normal() - joint.tilt()).at(mechanism.typical)
    seen = [(corner.at(mechanism.typical) * 1j / up, corner) for corner in corners(mechanism, body)]
    size = max((abs(place) for place, _ in seen), default=0.0)
    floor = min((place.imag for place, _ in seen), default=0.0)
    lowest = [own for own in seen if own[0].imag < floor + 1e-6 * size]
    lowest.sort(key=lambda own: own[0].real)
    return (lowest[0][1], lowest[-1][1]) if lowest[1:] else None


def _road_wheel(mechanism: Mechanism, constraint: Constraint) -> Body | None:
    """The wheel of a vehicle, if this cable stands for its grip on the road."""
    if not isinstance(constraint, Cable) or all(end.body != GROUND for end in constraint.between):
        return None
    for rim in constraint.between:
        if isinstance(rim, Rim) and rim.side == SIDES["bottom"]:
            wheel = mechanism.bodies[rim.body]
            vehicle = mechanism.bodies.get(wheel.parent)
            return wheel if vehicle and isinstance(vehicle.joint, Slider) else None
    return None
