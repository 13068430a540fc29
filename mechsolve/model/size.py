"""Which mechanisms are past the size at which algebra is worth reading."""

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.signs import has_value
from mechsolve.algebra.switches import jumps_in
from mechsolve.model.constraints import Closure
from mechsolve.model.forces import AppliedForce, AppliedTorque, Damper, NumericForce
from mechsolve.model.joints import Fixed, Joint, Rolling, Rough, Skidding, Slider
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.questions import Question

MOST_BODIES_IN_LOOPS = 6
MOST_LOOPS = 3
MOST_SWINGING_FREEDOMS = 11
MOST_FREEDOMS = 24


def is_numeric(mechanism: Mechanism) -> bool:
    if any(isinstance(force, NumericForce) for force in mechanism.forces):
        return True
    if mechanism.has_loops:
        loops = sum(isinstance(constraint, Closure) for constraint in mechanism.constraints)
        large = len(mechanism.bodies) > MOST_BODIES_IN_LOOPS or loops > MOST_LOOPS
        intricate = any(_has_intricate_friction(body.joint) for body in mechanism.bodies.values())
        return large or intricate or _may_stick_by_sign(mechanism)
    if mechanism.has_numbers and _friction_helps_a_drive_to_hold(mechanism):
        return True
    swings = any(_swings(mechanism, body) for body in mechanism.bodies.values())
    most = MOST_SWINGING_FREEDOMS if swings else MOST_FREEDOMS
    return mechanism.has_numbers and len(mechanism.independent) > most


def _has_intricate_friction(joint: Joint) -> bool:
    """The algebra of a loop has friction only at a slider, and with one coefficient."""
    if not isinstance(joint, Rough) or not (joint.friction or isinstance(joint, Skidding)):
        return False
    return not isinstance(joint, Slider) or joint.static_friction is not None


def _friction_helps_a_drive_to_hold(mechanism: Mechanism) -> bool:
    """Statics then fixes neither of the two, which a tree's formulae cannot say."""
    values, laws = mechanism.values, mechanism.time_functions
    rates = {dot(q): laws[dot(q)] for q in mechanism.motion}
    still = {s for s, law in rates.items() if has_value(law, values) and not evaluate(law, values)}
    if not still:
        return False
    if still == rates.keys() and not mechanism.independent:
        still |= set(map(dot, mechanism.dependent))
    speeds = set(map(dot, mechanism.coordinates))
    return any(
        body.joint.slip(body.shape).symbols & speeds <= still
        for body in mechanism.bodies.values()
        if isinstance(body.joint, Rough) and body.joint.friction
    )


def _may_stick_by_sign(mechanism: Mechanism) -> bool:
    """Whether a free linkage may be at rest under friction that is typed with sign() or step()."""
    if not (mechanism.independent and mechanism.has_numbers):
        return False
    waits = any(isinstance(entry, Question) and entry.when for entry in mechanism.find or ())
    moving = all(mechanism.initial_value(dot(q)) for q in mechanism.independent)
    if moving and not (waits or mechanism.simulation):
        return False
    rates = [dot(q) for q in mechanism.coordinates if q not in mechanism.motion]
    return any(
        jumps_in(force.value, rates)
        if isinstance(force, AppliedForce | AppliedTorque)
        else isinstance(force, Damper)
        and force.law
        and jumps_in(force.law.value, [force.law.variable])
        for force in mechanism.forces
    )


def _swings(mechanism: Mechanism, body: Body) -> bool:
    """Whether it carries mass round a joint, so that the mass matrix changes with the pose."""
    if isinstance(body.joint, Slider | Fixed):
        return False
    off_centre = body.shape.point("com") != body.shape.point(body.joint.at)
    in_place = isinstance(body.joint, Rolling) or body.joint.kind in ("pin", "pin-slider", "free")
    return off_centre or not in_place or bool(mechanism.children(body.name))
