"""Where and how two bodies strike: their meeting, the line of impact, and sticking."""

import cmath
from typing import Any

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ONE, ZERO, Sum, root
from mechsolve.algebra.trig import PI, QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.events.draft import Draft
from mechsolve.derive.events.rejointing import attach, is_loose, weld
from mechsolve.derive.events.state import ROUNDING, State
from mechsolve.derive.freed_joints import FreedJoint
from mechsolve.model import dimensions as dim
from mechsolve.model.blows import Blow
from mechsolve.model.constraints import Rack
from mechsolve.model.contacts import Hold
from mechsolve.model.events import Event, Impact
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Free, Pin, PinSlider, Rolling, Slider
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Particle, Rod, Round, Shape

_GIVE_LINE = 'give the common normal of the two surfaces, as in line = "30 deg"'


def reach(mechanism: Mechanism, impact: Impact) -> Sum:
    """How far apart its two points are at contact. A round body is named by its centre."""
    found = ZERO
    for place in impact.between:
        shape = mechanism.shape(place.body)
        if isinstance(shape, Round) and not any(shape.point(place.point)):
            found += shape.radius
    return found


def gap(state: State, impact: Impact, again: bool) -> Sum | None:
    """What is zero when its bodies meet. None if they touch now, unless they must meet `again`."""
    system, (first, second) = state.system, impact.between
    apart, radii = system.position(second) - system.position(first), reach(state.mechanism, impact)
    line = impact.line
    if line is None and second == Place(GROUND):
        return None
    if line is None and not radii:
        joints = [state.mechanism.bodies[p.body].joint for p in impact.between if p.body != GROUND]
        guides = [own for own in joints if isinstance(own, Slider)]
        if guides and not any(map(is_loose, joints)):
            line = system.angle(guides[0].to.body) + guides[0].axis
    along = None if line is None else apart.dot(Vec.unit(line))
    square = apart.dot(apart) if along is None else along**2
    touch = abs(state.number(square)) ** 0.5 <= state.number(radii) + ROUNDING * state.length
    if touch and not again:
        return None
    return square - radii**2 if radii or along is None else along


def strike(draft: Draft, event: Event, impact: Impact) -> None:
    if impact.step is not None:
        return _onto_step(draft, impact.between[0].body, impact.step)
    if impact.stick:
        return _stick(draft, event, impact)
    (first, second), line = impact.between, _line(draft, impact)
    if impact.exit_speed is not None:
        blow = Blow(first, line, second, speed=-impact.exit_speed, absolute=True)
    else:
        blow = Blow(first, line, second, restitution=impact.restitution)
    draft.blows.append(blow)
    return _keep_bouncing(draft, impact, line) if impact.repeats else None


def _line(draft: Draft, impact: Impact) -> Sum:
    """The direction in which the first body is pushed."""
    state, system = draft.old, draft.old.system
    ours, theirs = map(system.velocity, impact.between)
    closing = (ours - theirs).at(state.values)
    line, is_oriented = impact.line, False
    if line is None:
        line, is_oriented = _common_normal(draft, impact, ours, theirs)
    approach = -(closing * cmath.rect(1, -draft.number(line))).real
    if abs(approach) < ROUNDING * state.speed or (is_oriented and approach < 0):
        hint = "check their velocities and the `line`; or say `when` they meet"
        raise Fault("the bodies do not approach each other along the line of impact", hint)
    return line if approach > 0 else line + PI


def _common_normal(draft: Draft, impact: Impact, ours: Vec, theirs: Vec) -> tuple[Sum, bool]:
    """And whether the geometry tells which way it points."""
    state, system, (first, second) = draft.old, draft.old.system, impact.between
    apart, radii = system.position(first) - system.position(second), reach(state.mechanism, impact)
    distance, passes = abs(apart.at(state.values)), impact.exit_speed is not None
    if radii and second != Place(GROUND) and abs(distance / state.number(radii) - 1) < 1e-3:
        return draft.angle(apart.at(state.values), apart), True
    u, w = ours.at(state.values), theirs.at(state.values)
    for place, other in ((second, first), (first, second)) if not passes else ():
        if isinstance(draft.shape(place.body), Rod) and isinstance(
            draft.shape(other.body), Particle
        ):
            return draft.constant(system.angle(place.body), dim.ANGLE, "gamma") + QUARTER, False
    if abs((u * w.conjugate()).imag) > ROUNDING * state.speed**2 and not passes:
        raise Fault("the impact is oblique, and its line is not known", _GIVE_LINE)
    if second.body == GROUND and is_loose(draft.bodies[first.body].joint) and not passes:
        raise Fault("the direction of the wall or floor is not known", _GIVE_LINE)
    return draft.angle(u if passes else u - w, ours, theirs), False


def _stick(draft: Draft, event: Event, impact: Impact) -> None:
    first, second = impact.between
    if second.body == GROUND:
        draft.giver = first.body, 1
        if draft.shape(first.body).inertia and first.point:
            return attach(draft, first.body, _pin(draft, first.point))
        return weld(draft, first, second, as_it_lies=True)
    bodies = draft.bodies
    pairs = sorted(
        [(second, first, -1), (first, second, 1)],
        key=lambda pair: _bulk(draft.shape(pair[0].body)),
    )
    carried = [pair for pair in pairs if bodies[pair[0].body].parent == pair[1].body]
    loose = [pair for pair in pairs if is_loose(bodies[pair[0].body].joint)]
    if not (carried or loose):
        if _couple(draft, first, second):
            return None
        if _share_a_pin(draft, bodies[first.body], bodies[second.body]):
            carried = [(bodies[second.body].anchor, first, -1)]
        loose = [pair for pair in pairs if isinstance(draft.shape(pair[0].body), Particle)]
    if not (carried or loose):
        hint = "give the one that leaves its support a new joint, in `joints`"
        raise Fault("these bodies cannot move as one while both keep their joints", hint)
    own, other, sign = (carried or loose)[0]
    draft.giver = own.body, sign
    is_named = other.point or own.body in event.arrivals or other.body in event.arrivals
    is_put = is_named and not carried and not draft.shape(own.body).inertia
    if carried and isinstance(bodies[own.body].joint, Pin) and not draft.shape(own.body).inertia:
        own = bodies[own.body].com
    return weld(draft, own, other, as_it_lies=not is_put)


def _bulk(shape: Shape) -> tuple[bool, bool]:
    """The lesser of two bodies that stick rides on the other."""
    return bool(shape.inertia), not isinstance(shape, Particle)


def _pin(draft: Draft, at: str, sense: int = 1) -> Pin:
    turn = draft.namer.fresh("theta", "phi", "psi")
    return Pin.model_construct(to=Place(GROUND), at=at, coordinate=turn, sense=sense)


def _share_a_pin(draft: Draft, first: Body, second: Body) -> bool:
    if not (isinstance(first.joint, Pin) and isinstance(second.joint, Pin)):
        return False
    apart = draft.old.system.position(first.anchor) - draft.old.system.position(second.anchor)
    on_one_axis = abs(apart.at(draft.values)) < ROUNDING * draft.old.length
    return first.parent == second.parent and on_one_axis


def _couple(draft: Draft, first: Place, second: Place) -> bool:
    """Bodies on one straight track keep their joints, and so their friction."""
    system, (ours, theirs) = draft.old.system, (draft.bodies[p.body].joint for p in (first, second))
    if not (isinstance(ours, Slider | Rolling) and isinstance(theirs, Slider | Rolling)):
        return False
    if ours.to.body != GROUND or theirs.to.body != GROUND:
        return False
    if abs(cmath.rect(1, draft.number(ours.axis - theirs.axis)).imag) > ROUNDING:
        return False
    ends = Place(first.body, ours.at), Place(second.body, theirs.at)
    coupling = Rack.model_construct(between=ends, along=ours.axis)
    phase = draft.constant(coupling.violation(system), dim.LENGTH, "d")
    draft.constraints.append(coupling := coupling.model_copy(update={"phase": phase}))
    free = [own.coordinate for own in (theirs, ours) if own.coordinate in draft.whole.independent]
    draft.follower, draft.giver = next(iter(free), None), (coupling, 1)
    return True


def _onto_step(draft: Draft, name: str, height: Sum) -> None:
    """The wheel is pinned at the point of its rim that meets the edge."""
    body, state = draft.bodies[name], draft.old
    joint, shape = body.joint, body.shape
    if not (isinstance(joint, Rolling) and isinstance(shape, Round) and body.parent == GROUND):
        raise Fault("only a wheel that rolls on the ground meets a `step`", "remove `step`")
    if any(shape.point("com")) or state.mechanism.children(name):
        hint = "name the point of its rim that strikes, in place of `step`"
        raise Fault("a `step` is for a balanced wheel that carries nothing", hint)
    if draft.number(height - shape.radius) >= 0:
        raise Fault("the step is not lower than the wheel's centre", "check `step`", ("step",))
    way = 1 if state.values[dot(joint.coordinate)] > 0 else -1
    ahead = draft.named(root(height * (shape.radius * 2 - height)), "b") * way
    arm = Vec.unit(joint.axis) * ahead - Vec.unit(joint.normal()) * (shape.radius - height)
    edge = draft.point(name, (arm.x, arm.y))
    pin = _pin(draft, edge.point, joint.side * way)
    to = draft.mark(GROUND, state.system.position(Place(name)) + arm)
    draft.rejoint(name, pin.model_copy(update={"to": to}), {pin.coordinate: ZERO})
    draft.giver = name, 1


def _keep_bouncing(draft: Draft, impact: Impact, line: Sum) -> None:
    """The floor becomes the body's guide, off which it has lifted."""
    body = draft.bodies[impact.between[0].body]
    joint, is_level = body.joint, abs(cmath.rect(1, draft.number(line)) - 1j) < ROUNDING
    at_centre = body.shape.point(impact.between[0].point) == body.shape.point(joint.at)
    if not (isinstance(joint, Free) and body.parent == GROUND and is_level and at_centre):
        hint = "list each impact as an event of its own"
        raise Fault("only a free ball that falls on a level floor `repeats` its bounce", hint)
    x, y, *turn = joint.coordinates
    level = draft.constant(ONE * y, dim.LENGTH, "d")
    x0, y0 = draft.ground.point(joint.to.point)
    keys: dict[str, Any] = {"to": draft.point(GROUND, (x0, y0 + level)), "at": joint.at}
    keys |= {"hold": Hold.SURFACE, "restitution": impact.restitution}
    floor = (
        PinSlider.model_construct(coordinates=(x, *turn), **keys)
        if turn
        else Slider.model_construct(coordinate=x, **keys)
    )
    resting = Body(body.name, body.shape, floor)
    draft.bouncing[body.name] = FreedJoint(resting, joint, [-level + y], may_close=True)
