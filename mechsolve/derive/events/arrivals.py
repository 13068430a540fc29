"""Places the bodies that have no joint, which come to an event at their given velocities."""

from dataclasses import replace

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.events.impacts import reach
from mechsolve.derive.events.rejointing import free_joint
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.derive.relations import solve_relations
from mechsolve.model.events import Event, Impact
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Setting


def with_arrivals(mechanism: Mechanism) -> Mechanism:
    """Those of the opening events start there. Any other waits, and is brought in when due."""
    events, is_opening = [], True
    for event in mechanism.events:
        is_opening = is_opening and event.when is None and event.delay is None
        if event.arrivals and is_opening:
            for name in reversed([*event.arrivals]):
                mechanism = _started(mechanism, event, name)
        elif event.arrivals:
            implied = Event("", event.path, event.when, event.delay, arrivals=event.arrivals)
            events.append(replace(implied, action=event.action))
            event = replace(event, when=None, delay=None)
        is_opening = is_opening and bool(event.arrivals)
        events.append(event)
    return replace(mechanism, events=tuple(events)) if events else mechanism


def _started(mechanism: Mechanism, event: Event, name: str) -> Mechanism:
    body, namer = mechanism.bodies[name], mechanism.namer.copy()
    joint, velocity = free_joint(mechanism, name, namer), event.arrivals[name].velocity
    place = _striking_place(mechanism, event, name)
    x, y, *_ = joint.coordinates
    state = {x: place.x, y: place.y, dot(x): velocity.x, dot(y): velocity.y}
    given = {q: Setting(tidy(value), implied=True) for q, value in state.items() if tidy(value)}
    return replace(
        mechanism,
        bodies={**mechanism.bodies, name: replace(body, joint=joint)},
        independent=(*mechanism.independent, *joint.coordinates),
        initial={**mechanism.initial, **given},
        namer=namer,
    )


def _striking_place(mechanism: Mechanism, event: Event, name: str) -> Vec:
    """Of its centre of mass: where its point touches the other's."""
    impact = event.action
    if not isinstance(impact, Impact):
        return Vec()
    own, other = sorted(impact.between, key=lambda place: place.body != name)
    system, shape = Configuration(mechanism), mechanism.shape(name)
    gaps = [equation.violation(system) for equation in mechanism.constraint_equations]
    start: dict = {q: mechanism.initial_value(q) for q in mechanism.coordinates}
    start |= {q: law.at_zero([TIME]) for q, law in mechanism.time_functions.items()}
    place = system.position(other).subs(solve_relations(mechanism, gaps)).subs(start)
    place += Vec.in_frame(shape.point("com")) - Vec.in_frame(shape.point(own.point))
    arrival = event.arrivals[name]
    line: Sum | None = impact.line if impact.line is not None else arrival.direction
    is_first = name == impact.between[0].body or other.body not in event.arrivals
    if line is None or impact.restitution is None or not is_first:
        return place
    theirs = system.velocity(other)
    closing = (arrival.velocity - theirs).dot(Vec.unit(line))
    side = -1 if evaluate(closing, mechanism.reference) > 0 else 1
    return place + Vec.unit(line) * reach(mechanism, impact) * side
