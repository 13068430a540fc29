"""Turns an instant into a prescribed motion and a start, which every route can solve."""

import math
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot, with_rates
from mechsolve.algebra.sums import HALF, ZERO, Sum, exact
from mechsolve.algebra.trig import QUARTER
from mechsolve.model.faults import Fault
from mechsolve.model.following import with_given_motion
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Question, Setting
from mechsolve.model.shapes import Round
from mechsolve.simulate.instant.state import PATH, State

_AT_AN_INSTANT = {"mobility", "position", "velocity", "instant-centres"}
_WITH_ACCELERATIONS = {"kinematics", "acceleration", "newton-euler", "reactions", "virtual-work"}
_WITH_ACCELERATIONS |= {"equations", "lagrange"}


def started(mechanism: Mechanism) -> Mechanism:
    """A coordinate whose acceleration is not given follows the forces, if anything has mass."""
    state = _with_wheels_turned(mechanism)
    mechanism, instant, inputs = state.mechanism, state.instant, state.inputs()
    free = [q for q in inputs if ddot(q) in state.supposed and not mechanism.is_massless]
    held, time = [q for q in inputs if q not in free], Sum.of(TIME)
    motion = dict(mechanism.motion)
    for q in held:
        position, speed, acceleration = (_setting(state, own).value for own in with_rates([q]))
        motion[q] = position + speed * time + acceleration * HALF * time**2
    initial: dict[Symbol, Setting] = {}
    for given in mechanism.given:
        initial |= {s: _setting(state, s) for s in with_rates([given.coordinate])[: given.order]}
    initial |= {name: _setting(state, name) for q in free for name in (q, dot(q))}
    for q in mechanism.coordinates if mechanism.has_loops else ():
        if q not in (*inputs, *state.lawful):
            initial[q] = Setting(exact(state.values[q]), implied=True)
    parameters = dict(mechanism.parameters)
    for name in instant.unplaced:
        parameters[name] = replace(parameters[name], value=_number(state, name))
    by_forces = mechanism.accelerations if free else frozenset()
    instant = replace(
        instant,
        held=tuple(held),
        at_datum=tuple(state.at_datum),
        supposed=tuple(own for own in state.supposed if own not in by_forces),
        unfixed=frozenset(state.unfixed - by_forces),
    )
    mechanism = replace(
        mechanism,
        parameters=parameters,
        motion=motion,
        independent=tuple(free),
        initial=initial,
        instant=instant,
    )
    _refuse_beyond(mechanism)
    return with_given_motion(mechanism)


def _with_wheels_turned(mechanism: Mechanism) -> State:
    """A wheel's `top` is the point that is highest now. A pin may stand there, so it goes round."""
    assert mechanism.instant
    stated = {name: own.value for name, own in mechanism.instant.stated.items()}
    wheels = [name for name, body in mechanism.bodies.items() if isinstance(body.shape, Round)]
    for _ in range(4):
        state, bodies = State(mechanism), dict(mechanism.bodies)
        for name in wheels:
            angle, shape = state.configuration.angle(name), bodies[name].shape
            assert isinstance(shape, Round)
            change = evaluate(angle - shape.turned, state.values)
            if abs(math.remainder(change, math.tau)) > 1e-9:
                found = {q: exact(state.values[q]) for q in mechanism.coordinates}
                shape = shape.model_copy(update={"turned": angle.subs(found | stated)})
                bodies[name] = replace(bodies[name], shape=shape)
        if bodies == dict(mechanism.bodies):
            return state
        mechanism = replace(mechanism, bodies=bodies)
    hint = "leave the wheel's angle out; or name the pin in its `points`"
    raise Fault("a pin at the top, bottom or side of a wheel does not fit these angles", hint, PATH)


def _setting(state: State, name: Symbol) -> Setting:
    if name in state.instant.stated:
        return state.instant.stated[name]
    if not state.values[name]:
        return Setting(ZERO, implied=True)
    value = _number(state, name)
    quarters = value / (math.pi / 2)
    if name in state.angles and abs(quarters - round(quarters)) < 1e-12:
        return Setting(QUARTER * round(quarters), implied=True)
    return Setting(exact(value), implied=True)


def _number(state: State, name: Symbol) -> float:
    if not state.mechanism.has_numbers:
        what = 'a point that is "wherever"' if name in state.instant.unplaced else name
        hint = "give every symbol a value; or a position, rate and acceleration of one coordinate"
        raise Fault(f"{what} is found only in numbers", hint, PATH)
    return state.values[name]


def _refuse_beyond(mechanism: Mechanism) -> None:
    """Whatever needs more of the motion than the instant gives."""
    assert mechanism.instant
    held, supposed = mechanism.instant.held, mechanism.instant.supposed
    if not (held or supposed):
        return
    lacking = f"the instant does not give {supposed[0]}" if supposed else ""
    mend = "add it to [instant], as 0 if it is zero"
    later = (lacking, mend)
    if held:
        later = (
            f"[instant] does not say how {held[0]} moves afterwards",
            "ask only about this instant, or give the motion in [motion] and [initial]",
        )
    if mechanism.find is None:
        raise Fault("with [instant], say what is to be found", "add `find` or [[parts]]", PATH)
    if mechanism.simulation:
        raise Fault(*later, ("simulation",))
    if held and mechanism.events:
        raise Fault(*later, ("events",))
    for question in mechanism.posed:
        if held and (question.when or question.extreme or question.quantity.over_time):
            raise Fault(*later, question.path)
    for index, entry in enumerate(mechanism.find):
        if isinstance(entry, Question) or entry == "mobility":
            continue
        if entry not in _AT_AN_INSTANT | _WITH_ACCELERATIONS:
            raise Fault(*later, ("find", index))
        needs_all = entry in _WITH_ACCELERATIONS
        if any(needs_all or own not in mechanism.accelerations for own in supposed):
            raise Fault(f'{lacking}, which "{entry}" needs', mend, ("find", index))
