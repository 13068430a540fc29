"""Turns given motion into what the routes solve.

A law that can be integrated in time prescribes its coordinate. Any other is `followed`: it gives
the coordinate's acceleration in any state, and is integrated with the equations of motion.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.primitives import NoPrimitive, primitive
from mechsolve.algebra.rates import TIME, ddot, dot, rate, with_rates
from mechsolve.algebra.signs import has_value, tidy_root
from mechsolve.algebra.sums import ZERO, Sum, is_root
from mechsolve.algebra.switches import nearby
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.model.faults import Fault, located
from mechsolve.model.joints import Path
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.motion import ALONG, GivenMotion
from mechsolve.model.questions import Question, Setting


def with_given_motion(mechanism: Mechanism) -> Mechanism:
    if not (mechanism.given or mechanism.launches):
        return mechanism
    mechanism = _launched(_started_where_asked(mechanism))
    laws = {own.coordinate: of_coordinate(mechanism, own) for own in mechanism.given}
    motion = dict(mechanism.motion)
    while integrated := _integrated(mechanism, laws, motion):
        motion |= integrated
    mechanism = replace(mechanism, motion={q: motion[q] for q in (*laws, *motion) if q in motion})
    return _followed(mechanism, {q: own for q, own in laws.items() if q not in motion})


# Along a path.


def shapes(mechanism: Mechanism) -> dict[Symbol, Sum]:
    """The coordinates that are given without time, as r is by r = f(θ)."""
    plain = (own for own in mechanism.given if not own.order)
    return {own.coordinate: own.law for own in plain if not own.law.has([TIME, *mechanism.inputs])}


def path_of(mechanism: Mechanism, body: str) -> Vec:
    """From its joint's point to its centre, with the `shapes` put in."""
    own = mechanism.bodies[body]
    offset, angle = own.joint.pose(ZERO, own.shape)
    centre, anchor = (Vec.in_frame(own.shape.point(name), angle) for name in ("com", own.joint.at))
    return (offset + centre - anchor).subs(shapes(mechanism))


def _slope(path: Vec, q: Symbol) -> Vec:
    turning = Vec((size * angle.diff(q), angle) for size, angle in path)
    return path.map(lambda size: size.diff(q)) + turning.left()


def arc_rate(mechanism: Mechanism, body: str, q: Symbol) -> Sum:
    """The length of path for each unit of the coordinate."""
    joint = mechanism.bodies[body].joint
    if isinstance(joint, Path):
        return joint.arc_rate()
    if not (slope := _slope(path_of(mechanism, body), q)):
        raise Fault(f'the centre of "{body}" does not move with {q}', f"give {q}_dot instead")
    return tidy_root(slope.dot(slope), mechanism.signs)


def arc_length(mechanism: Mechanism, body: str, q: Symbol) -> Sum:
    try:
        length = primitive(arc_rate(mechanism, body, q), q)
    except NoPrimitive:
        hint = f"write the law with {q} in place of s"
        raise Fault("the length of this path has no formula", hint) from None
    return length - length.subs({q: mechanism.initial_value(q)})


def of_coordinate(mechanism: Mechanism, given: GivenMotion) -> GivenMotion:
    """A law along a path, as one of the path's coordinate."""
    if given.body is None:
        return given
    q, (distance, speed, _) = given.coordinate, ALONG
    with located(given.path):
        arc = arc_rate(mechanism, given.body, q)
        law = given.law.subs({speed: arc * dot(q)})
        if law.has([distance]):
            law = law.subs({distance: arc_length(mechanism, given.body, q)})
    if given.order == 2:
        law -= arc.diff(q) * Sum.of(dot(q)) ** 2
    return replace(given, law=law / arc, body=None)


# The start.


def _at_start(mechanism: Mechanism, value: Sum, initial: Mapping[Symbol, Setting]) -> Sum:
    value = value.subs(shapes(mechanism)).subs(mechanism.time_functions)
    state = with_rates(mechanism.coordinates)
    start = {name: initial[name].value if name in initial else ZERO for name in state}
    return value.subs(start | {TIME: ZERO})


def _launched(mechanism: Mechanism) -> Mechanism:
    initial, fixed = dict(mechanism.initial), shapes(mechanism)
    for body, (speed, direction, path) in mechanism.launches.items():
        free = [q for q, _ in mechanism.bodies[body].joint.freedoms()[:2] if q not in fixed]
        if (direction is None) != (len(free) == 1):
            hint = "a body on a path takes a `speed` alone, and a free one a `direction` too"
            raise Fault(f'this does not fit the joint of "{body}"', hint, path)
        for q in free:
            if dot(q) in initial:
                raise Fault(f"{dot(q)} is given too", "keep the speed, or the rates", path)
            try:
                with located(path):
                    along = speed / arc_rate(mechanism, body, q)
                if direction is not None:
                    slope = _slope(path_of(mechanism, body), q)
                    along = speed * slope.dot(Vec.unit(direction)) / slope.dot(slope)
                initial[dot(q)] = Setting(_at_start(mechanism, along, initial), implied=True)
            except ZeroDivisionError:
                hint = "give its position in [initial] too"
                raise Fault("its path has no direction at the start", hint, path) from None
    return replace(mechanism, initial=initial)


def _started_where_asked(mechanism: Mechanism) -> Mechanism:
    """A speed that is a function of position may be asked about where no start is given.

    If nothing would ever leave 0, or the law has no value there, it starts at the first position
    that is asked about. No question may then be about time.
    """
    questions = mechanism.posed
    when = questions[0].when if questions else None
    given = next((own for own in mechanism.given if when and own.coordinate == when.variable), None)
    if not (when and given and given.order == 1) or given.coordinate in mechanism.initial:
        return mechanism
    q, law = given.coordinate, of_coordinate(mechanism, given).law
    timed = (
        own.quantity.over_time
        or own.subject == Sum.of(TIME)
        or not (own.when and own.when.variable == q)
        for own in questions
    )
    if any(timed) or (law.symbols | when.setting.value.symbols) & mechanism.variables != {q}:
        return mechanism
    with suppress(*UNDEFINED):
        origin = mechanism.typical | {q: 0.0}
        if evaluate(law, origin) or evaluate(Sum.of((law**2).expr).diff(q), origin):
            return mechanism
    find = (
        replace(own, when=None) if isinstance(own, Question) and own.when == when else own
        for own in mechanism.find or ()
    )
    return replace(mechanism, initial={**mechanism.initial, q: when.setting}, find=tuple(find))


# In time.


def integral_from_start(law: Sum, values: Mapping[Symbol, float]) -> Sum:
    """Raises NoPrimitive."""
    found = primitive(law, TIME)
    try:
        return tidy(found - nearby(found.at_zero([TIME]), values, values))
    except ZeroDivisionError:
        raise NoPrimitive from None


def _integrated(
    mechanism: Mechanism, laws: Mapping[Symbol, GivenMotion], motion: Mapping[Symbol, Sum]
) -> dict[Symbol, Sum]:
    """Those further coordinates that are now functions of time."""
    known, found = mechanism.functions_of_time(motion), {}
    for q, given in laws.items():
        law = given.law.subs(known) if given.order or given.law.has(motion) else given.law
        if q in motion or law.has(with_rates(mechanism.coordinates)):
            continue
        with suppress(NoPrimitive):
            for name in reversed(with_rates([q])[: given.order]):
                law = mechanism.initial_value(name) + integral_from_start(law, mechanism.values)
            found[q] = law
    return found


def _followed(mechanism: Mechanism, laws: Mapping[Symbol, GivenMotion]) -> Mechanism:
    if not laws:
        return mechanism
    initial, gains = dict(mechanism.initial), dict[Symbol, Sum]()
    inputs = {name: own.definition for name, own in mechanism.inputs.items()}
    for q, given in sorted(laws.items(), key=lambda item: -item[1].order):
        law = given.law.subs(inputs).subs(mechanism.time_functions)
        others = {p for p in mechanism.coordinates if law.has(with_rates([p]))}
        if lacking := others - (laws.keys() if given.order else {p for p in laws if laws[p].order}):
            name = min(map(str, lacking))
            hint = f"give {name}_dot or {name}_ddot; or for a smooth guide, use a `path` joint"
            raise Fault(f"this rests on {name}, whose motion is not given", hint, given.path)
        for name in with_rates([q])[given.order : 2]:
            initial[name] = _implied(mechanism, given, name, law, initial)
            law = _rate_of(law, q, given.order, laws)
        gains[ddot(q)] = law
    return replace(
        mechanism,
        followed={q: gains[ddot(q)].subs(gains) for q in laws},
        independent=(*mechanism.independent, *laws),
        initial=initial,
    )


def _rate_of(law: Sum, q: Symbol, order: int, laws: Mapping[Symbol, GivenMotion]) -> Sum:
    """For a speed with a root it is d(v²/2)/ds, which has a value even where v is 0."""
    if order == 1 and any(map(is_root, law.atoms)) and not law.has([TIME, *set(laws) - {q}]):
        return tidy(Sum.of((law**2).expr).diff(q) / 2)
    return rate(law, laws)


def _implied(
    mechanism: Mechanism,
    given: GivenMotion,
    name: Symbol,
    law: Sum,
    initial: Mapping[Symbol, Setting],
) -> Setting:
    try:
        value = _at_start(mechanism, law, initial)
    except ZeroDivisionError:
        value = None
    if value is None or not has_value(value, mechanism.typical):
        hint = "give the position at t = 0 in [initial]"
        raise Fault("this law has no value at the start", hint, given.path)
    ours = evaluate(value, mechanism.typical)
    theirs = evaluate(initial[name].value, mechanism.typical) if name in initial else ours
    if abs(theirs - ours) > 0.01 * abs(ours):
        message = f"[motion] gives {name} another value at t = 0"
        raise Fault(message, "remove this one", ("initial", name.name))
    return Setting(value, implied=True)
