"""Carries out each key of an event on the draft of the next mechanism."""

from sympy import Symbol

from mechsolve.algebra.primitives import NoPrimitive, primitive
from mechsolve.algebra.rates import TIME, dot, with_rates
from mechsolve.algebra.sums import ZERO, Sum, symbol
from mechsolve.algebra.trig import PI, QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.events import impacts
from mechsolve.derive.events.draft import Draft
from mechsolve.derive.events.rejointing import attach, is_loose, set_free
from mechsolve.derive.events.state import ROUNDING, State
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import size
from mechsolve.model.blows import Blow
from mechsolve.model.constraints import Cable, Closure, Constraint, Gear, LinkConstraint
from mechsolve.model.contacts import Hold
from mechsolve.model.events import Event, Impact, Jump, Kick, Onward, Peg, Taut, Twist
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Force
from mechsolve.model.joints import Pin, Polar
from mechsolve.model.shapes import Pendulum


def awaited(state: State, event: Event, again: bool) -> Sum | None:
    """What is zero when an event's bodies meet. None if they do now, and need not meet `again`."""
    match action := event.action:
        case Impact() if action.step is None and not event.arrivals:
            return impacts.gap(state, action, again)
        case Peg():
            bob, peg = action.between
            pivot = state.system.position(state.mechanism.bodies[bob.body].anchor)
            gap = Vec.unit(state.system.angle(bob.body)).cross(state.system.position(peg) - pivot)
        case Taut():
            (cord,) = (own for own in event.start if own.name == action.cord)
            if not isinstance(cord, LinkConstraint):
                return None
            gap = cord.violation(state.system)
        case _:
            return None
    return gap if again or abs(state.number(gap)) > ROUNDING * state.length else None


def carry_out(draft: Draft, event: Event) -> None:
    if not event.name:
        _bring_in(draft, event)
        return
    _release(draft, event)
    for name, joint in event.joints.items():
        attach(draft, name, joint)
        draft.giver = name, 1
    for element in event.start:
        if isinstance(element, Constraint):
            _engage(draft, element, event.action if isinstance(event.action, Taut) else None)
        else:
            draft.forces.append(element)
    _change(draft, event)
    match action := event.action:
        case Impact():
            impacts.strike(draft, event, action)
        case Kick():
            draft.blows.append(Blow(action.at, action.direction, size=action.size))
        case Twist():
            draft.blows.append(Blow(Place(action.on), size=action.size * action.sense))
        case Jump():
            _jump(draft, action)
        case Peg():
            _catch(draft, *action.between)
        case Onward():
            _go_on(draft, action)


def _bring_in(draft: Draft, event: Event) -> None:
    """The bodies that have waited for this event come to it, at their given velocities."""
    for name, arrival in event.arrivals.items():
        ends = event.action.between if isinstance(event.action, Impact) else ()
        others = [place for place in ends if place.body not in event.arrivals]
        set_free(draft, name, draft.old.system.position(others[0]) if others else None)
        for line in (ZERO, QUARTER):
            speed = arrival.velocity.dot(Vec.unit(line))
            draft.blows.append(Blow(Place(name, "com"), line, speed=speed))


def _release(draft: Draft, event: Event) -> None:
    for name in (*event.release, *event.stop):
        acting: list[Constraint | Force] = [*draft.constraints, *draft.forces]
        found = [own for own in acting if own.name == name]
        if found:
            draft.constraints = [own for own in draft.constraints if own is not found[0]]
            draft.forces = [own for own in draft.forces if own is not found[0]]
        elif name in draft.bodies:
            set_free(draft, name)
        elif draft.motion.pop(symbol(name), None) is None:
            raise Fault(f'"{name}" does not act at that moment', "check the order of the events")


def _engage(draft: Draft, constraint: Constraint, taut: Taut | None) -> None:
    """A cord or a mesh takes hold as its ends then lie."""
    state, system = draft.old, draft.old.system
    if (
        isinstance(constraint, Cable)
        and state.number(system.rate(constraint.violation(system))) < 0
    ):
        constraint = constraint.model_copy(update={"along": constraint.along + PI})
    gaps = [equation.violation(system) for equation in constraint.equations]
    if isinstance(constraint, Cable | Gear):
        phase = draft.constant(gaps[0], dim.LENGTH, "d")
        constraint = constraint.model_copy(update={"phase": phase})
    elif (miss := max(abs(state.number(own)) for own in gaps)) > 1e-6 * state.length:
        message = f'the ends of "{constraint.name}" are then {miss:.3g} m from where it holds them'
        raise Fault(message, "check `when`")
    is_cord = taut or constraint.kind == Cable.kind
    if is_cord and getattr(constraint, "two_sided", True) is not True:
        constraint = constraint.model_copy(update={"hold": Hold.CORD})
    if taut and taut.cord == constraint.name and taut.restitution:
        constraint = constraint.model_copy(update={"restitution": taut.restitution})
        draft.blows.append(Blow(constraint.equations[0], restitution=taut.restitution))
        draft.slack.append(constraint)
    draft.constraints.append(constraint)
    draft.giver = constraint, 1
    if not isinstance(constraint, Closure):
        linear = (
            q for q in draft.whole.independent if (own := gaps[0].diff(q)) and not own.has([q])
        )
        draft.follower = [None, *linear][-1]


def _change(draft: Draft, event: Event) -> None:
    """Of shapes, and of prescribed motions. The bodies' own forces move any mass that moves."""
    state, moved = draft.old, []
    for name, keys in event.shapes.items():
        old, at = draft.shape(name), draft.bodies[name].joint.at
        draft.reshape(
            name, old.model_copy(update={**keys, "points": old.points | keys.get("points", {})})
        )
        points = ["com", at, *(own.joint.to.point for own in state.mechanism.children(name))]
        if any(old.point(own) != draft.shape(name).point(own) for own in points):
            moved.append(name)
    for name, given in event.motion.items():
        q = next((q for q in state.mechanism.coordinates if name in with_rates([q])), None)
        if q is None:
            raise Fault(f"{name} then has no value", "check the order of the events", ("motion",))
        law = draft.motion[q] = _integrated(draft, with_rates([q]), name, given)
        now = state.of(law.subs(state.mechanism.time_functions))
        if abs(state.number(now) - state.values[q]) > ROUNDING * state.length:
            draft.coordinates[q] = now
            moved.append(state.mechanism.owners[q].name)
    if moved:
        draft.axis = _fixed_axis(draft, moved)
        draft.moved.update(moved)


def _integrated(draft: Draft, orders: list[Symbol], name: Symbol, law: Sum) -> Sum:
    """A law of a rate or an acceleration goes on from the state at the event."""
    mechanism = draft.old.mechanism
    law = law.subs(mechanism.time_functions) if name != orders[0] else law
    for lower in reversed(orders[: orders.index(name)]):
        try:
            area = primitive(law, TIME)
        except NoPrimitive:
            raise Fault("this law has no integral in closed form", "", ("motion",)) from None
        rest = Sum.of(lower) - area
        law = area + draft.constant(rest, mechanism.dimension_of(lower) or dim.NUMBER, "c")
    return law


def _fixed_axis(draft: Draft, moved: list[str]) -> Place:
    """Only about such an axis does the outcome not depend on how the masses are moved."""
    mechanism = draft.old.mechanism
    free = [q for q in mechanism.coordinates if q not in draft.motion]
    carrier = mechanism.owners[free[0]] if len(free) == 1 else None
    if (
        carrier
        and isinstance(carrier.joint, Pin | Polar)
        and carrier.parent == GROUND
        and mechanism.coordinates[free[0]] == dim.ANGLE
        and all(carrier.name in mechanism.lineage(name) for name in moved)
        and not (draft.rejointed or draft.constraints)
    ):
        return carrier.joint.to
    raise Fault(
        "mass can be shifted at an event only in a system that just turns about a fixed axis",
        "prescribe the shifting as a function of time in [motion]; "
        "a law that begins at an event must begin where its coordinate then is",
    )


def _jump(draft: Draft, jump: Jump) -> None:
    body = draft.old.mechanism.bodies[jump.body]
    if jump.relative_to not in (body.parent, GROUND):
        hint = f'it is carried by "{body.parent}": name that, or the ground'
        raise Fault(f'"{jump.body}" is then not on "{jump.relative_to}"', hint, ("relative_to",))
    if body.name not in draft.rejointed:
        set_free(draft, body.name)
    absolute = jump.relative_to != body.parent
    for line, speed in ((jump.direction, jump.speed), (jump.direction + QUARTER, ZERO)):
        blow = Blow(body.com, line, Place(body.parent), True, speed=speed, absolute=absolute)
        draft.blows.append(blow)


def _catch(draft: Draft, bob: Place, peg: Place) -> None:
    body, state = draft.bodies[bob.body], draft.old
    if not (
        isinstance(body.shape, Pendulum) and isinstance(body.joint, Pin) and peg.body == body.parent
    ):
        hint = 'write peg = ["bob", "ground.P"], for a pendulum whose cord is taut'
        raise Fault("only a pendulum's cord catches on a peg of the body that it hangs from", hint)
    system = state.system
    arm = system.position(peg) - system.position(body.anchor)
    cord = Vec.unit(system.angle(body.name))
    used, length = _peg_distance(draft, arm, cord), body.shape.length
    if (
        abs(state.number(arm.cross(cord))) > 1e-5 * state.length
        or not 0 < draft.number(used / length) < 1
    ):
        raise Fault("the cord does not touch the peg at that moment", "check the peg's place")
    draft.reshape(
        body.name, body.shape.model_copy(update={"length": draft.named(length - used, "r")})
    )
    draft.rejoint(body.name, body.joint.model_copy(update={"to": peg}), {})


def _peg_distance(draft: Draft, arm: Vec, cord: Vec) -> Sum:
    """In the file's own lengths, where the peg lies along an axis from the pivot."""
    way = draft.old.bearing(cord.at(draft.values), [arm])
    return draft.constant(arm.dot(cord if way is None else Vec.unit(way)), dim.LENGTH, "d")


def _go_on(draft: Draft, onward: Onward) -> None:
    """The bend gives whatever impulse keeps the speed."""
    state, body = draft.old, draft.bodies[onward.body]
    velocity, line = state.system.velocity(body.com), onward.direction
    if line is None:
        new = Configuration(draft.mechanism(holding=False))
        rates = [dot(q) for q, _ in body.joint.freedoms()]
        if is_loose(body.joint) or not rates:
            raise Fault(
                f'the way in which "{body.name}" goes on is not known', "give a `direction`"
            )
        way = new.velocity(body.com).map(lambda part: part.diff(rates[0]))
        ahead = way.at(draft.state())
        sense = (ahead * velocity.at(state.values).conjugate()).real
        if abs(sense) < ROUNDING * state.speed:
            raise Fault(f'"{body.name}" could go on either way', "give a `direction`")
        line = draft.angle(ahead * sense, way.subs(draft.coordinates))
    speed = state.of(size(velocity))
    draft.blows.append(Blow(body.com, line, speed=speed))
    if is_loose(body.joint):
        draft.blows.append(Blow(body.com, line + QUARTER, speed=ZERO))
    draft.guided = body.name
