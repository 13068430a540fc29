"""Makes every tension and normal force positive while it holds.

The geometry decides where it can. Where it cannot, as for a cord whose ends coincide or a wire that
may press from either side, the force is found at the start and counted positive the way it acts.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.derive.newton_euler.movement import RelativeKinematics
from mechsolve.derive.orientation import (
    Survey,
    is_asked,
    is_left,
    turned_round,
    with_joint,
)
from mechsolve.derive.seating import seated, with_each
from mechsolve.derive.sidedness import slot_lets_go, with_holds
from mechsolve.model.asked import QUANTITIES
from mechsolve.model.constraints import Cable, Cord, SlotConstraint
from mechsolve.model.dimensions import ANGLE, LENGTH
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import AppliedForce
from mechsolve.model.joints import Guided, Path, Polar
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.quantities import typical_values
from mechsolve.model.rubbing import rubbing_in
from mechsolve.simulate.stated_forces import with_forces_completed

if TYPE_CHECKING:
    from mechsolve.simulate.partitioned.snapshot import Snapshot

TRIALS = 12  # sets of values for mere symbols, which must agree on a sign
SPANS = (0.1, 1.0, 4.0, 16.0)  # seconds, for which a force that starts at zero is watched
TRACE = 1e-7  # of the largest force, below which a force counts as zero


class Open(NamedTuple):
    """A force whose positive sense the geometry leaves open."""

    quantity: str
    subject: str | int  # a body, or the index of a constraint
    reverse: Callable[[Mechanism], Mechanism]


def oriented(mechanism: Mechanism) -> Mechanism:
    """Every route takes the mechanism from here."""
    survey = Survey(seated(with_cords_measured(mechanism)))
    mechanism = with_forces_completed(survey.oriented())
    forces = [
        *_open_constraints(survey, mechanism),
        *_open_joints(survey),
        *_open_frictions(mechanism),
    ]
    if forces:
        found = [_senses(trial, forces) for trial in _trials(mechanism)]
        for force, senses in zip(forces, zip(*found, strict=True), strict=True):
            if -1 in senses and 1 not in senses:
                mechanism = force.reverse(mechanism)
    return with_holds(mechanism)


def with_cords_measured(mechanism: Mechanism) -> Mechanism:
    if not any(isinstance(own, Cord) for own in mechanism.constraints):
        return mechanism
    system, laws = RelativeKinematics(mechanism), mechanism.time_functions
    found = (
        own.measured(system, laws) if isinstance(own, Cord) else own
        for own in mechanism.constraints
    )
    return replace(mechanism, constraints=tuple(found))


def oriented_as(original: Mechanism, varied: Mechanism) -> Mechanism:
    """The same file with other values keeps its senses, so that the results can be compared."""
    alike = replace(
        varied,
        independent=original.independent,
        bodies=original.bodies,
        forces=original.forces,
        constraints=original.constraints,
    )
    return with_forces_completed(alike)


def _open_constraints(survey: Survey, mechanism: Mechanism) -> Iterator[Open]:
    for index, constraint in enumerate(mechanism.constraints):
        if isinstance(constraint, SlotConstraint):
            upright = (
                is_asked(mechanism, "tension", constraint.name)
                and not survey.turns(constraint.through.body)
                and survey.is_vertical(constraint.through.body, constraint.axis)
            )
            is_open = (upright or slot_lets_go(mechanism, constraint)) and not survey.bearing(
                constraint
            )
        else:
            is_open = isinstance(constraint, Cable) and not survey.lie(constraint)
        if is_open:
            yield Open("tension", index, partial(_reverse_constraint, index))


def _reverse_constraint(index: int, mechanism: Mechanism) -> Mechanism:
    constraints = list(mechanism.constraints)
    if isinstance(constraint := constraints[index], SlotConstraint):
        constraints[index] = constraint.model_copy(update={"side": -constraint.side})
    elif isinstance(constraint, Cable):
        constraints[index] = turned_round(constraint)
    return replace(mechanism, constraints=tuple(constraints))


def _open_joints(survey: Survey) -> Iterator[Open]:
    for name, body in survey.mechanism.bodies.items():
        if _has_no_upper_side(survey, body):
            yield Open("normal", name, partial(_reverse_joint, name, "facing"))
        if isinstance(body.joint, Path) and is_asked(survey.mechanism, "friction", name):
            yield Open("friction", name, partial(_reverse_joint, name, "forward"))


def _open_frictions(mechanism: Mechanism) -> Iterator[Open]:
    for own in rubbing_in(mechanism):
        if own.is_rough and hasattr(own, "forward"):
            yield Open("friction", own.key, partial(_reverse_friction, own.key))


def _reverse_friction(key: str, mechanism: Mechanism) -> Mechanism:
    def reverse(own: Any) -> Any:
        return own.model_copy(update={"forward": -1}) if getattr(own, "key", "") == key else own

    return with_each(mechanism, reverse)


def _reverse_joint(name: str, key: str, mechanism: Mechanism) -> Mechanism:
    return with_joint(mechanism, name, **{key: -getattr(mechanism.bodies[name].joint, key)})


def _has_no_upper_side(survey: Survey, body: Body) -> bool:
    """Of a joint whose normal force matters. A turning guide keeps the side that turns with it."""
    mechanism, joint = survey.mechanism, body.joint
    awaited, asked = is_left(mechanism, body), is_asked(mechanism, "normal", body.name)
    if not isinstance(joint, Guided):
        return isinstance(joint, Path | Polar) if awaited else asked and isinstance(joint, Path)
    if awaited:
        return not mechanism.gravity or survey.is_vertical(body.parent, joint.axis)
    return (
        (asked or _is_pressed(survey, body))
        and survey.is_vertical(body.parent, joint.axis)
        and not survey.turns(body.parent)
    )


def _is_pressed(survey: Survey, body: Body) -> bool:
    """Whether the file plainly holds it against a wall. A linkage's guides are closed."""
    pushes = (f for f in survey.mechanism.forces if isinstance(f, AppliedForce))
    return not survey.mechanism.has_loops and (
        bool(getattr(body.joint, "friction", None))
        or any(
            f.at.body == body.name and not survey.is_vertical(GROUND, f.direction) for f in pushes
        )
    )


def _trials(mechanism: Mechanism) -> Iterator[Mechanism]:
    """The mechanism with its values; or with many, which must all agree."""
    if mechanism.has_numbers:
        yield mechanism
        return
    for seed in range(TRIALS):
        parameters = dict(mechanism.parameters)
        chance = random.Random(seed)
        for name, parameter in mechanism.by_use.items():
            if parameter.value is None and parameter.definition is None:
                dimension = parameter.dimension
                # Lengths and angles must keep the mechanism's shape.
                shapes = dimension in (ANGLE, LENGTH)
                spread = chance.uniform(-1, 1) * (0.3 if shapes else 2)
                usual = typical_values({name: parameter})[name]
                parameters[name] = replace(parameter, value=usual * math.exp(spread))
        values = typical_values(parameters)
        filled = {name: replace(p, value=values[name]) for name, p in parameters.items()}
        yield replace(mechanism, parameters=filled)


def _senses(mechanism: Mechanism, forces: Sequence[Open]) -> list[int]:
    """The sign that each force first has, or 0 if it has none."""
    senses = [0] * len(forces)
    # What cannot start or go on is reported by the route that solves it.
    with suppress(Fault, *UNDEFINED):
        for now in _signs(mechanism, forces):
            senses = [known or new for known, new in zip(senses, now, strict=True)]
            if all(senses):
                break
    return senses


def _signs(mechanism: Mechanism, forces: Sequence[Open]) -> Iterator[list[int]]:
    if not rubbing_in(mechanism):
        return ([_sense(now, force) for force in forces] for now in _states(mechanism))
    from mechsolve.simulate.rubbing_senses import first_senses

    return first_senses(mechanism, [force[:2] for force in forces], _spans(mechanism))


def _spans(mechanism: Mechanism) -> Sequence[float]:
    if mechanism.simulation:
        return [mechanism.simulation.duration * part for part in (0.01, 0.1, 1)]
    return SPANS if any(question.when for question in mechanism.questions) else SPANS[:1]


def _states(mechanism: Mechanism) -> Iterator["Snapshot"]:
    """The equilibrium that "static" declares, the start, and then the motion."""
    # Imported here, so that most trees never pay for the numeric engine.
    from mechsolve.simulate.partitioned.engine import Engine
    from mechsolve.simulate.partitioned.statics import held, with_preloads

    loaded = with_preloads(mechanism)
    if mechanism.static:
        yield Engine(held(loaded)).start
    engine = Engine(loaded)
    yield engine.start
    for span in _spans(mechanism):
        yield from engine.run(span, 1e-8).instants


def _sense(snapshot: "Snapshot", force: Open) -> int:
    from mechsolve.simulate.partitioned.readings import Indeterminate, Readings

    readings = Readings(snapshot.model.mechanism)
    try:
        if isinstance(force.subject, int):
            size = readings.signal(readings.constraint_force(force.subject)[0])(snapshot)
        else:
            size = readings.size(QUANTITIES[force.quantity](subject=force.subject))(snapshot)
    except Indeterminate:
        return 0
    largest = max(
        abs(snapshot.response.forces).max(), *(abs(r or 0) for r in snapshot.reactions.values())
    )
    return 0 if abs(size) <= TRACE * largest + 1e-12 else int(math.copysign(1, size))
