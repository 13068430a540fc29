"""Puts a mechanism in a pose that its file names, whether or not a motion leads there."""

from dataclasses import fields, replace

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import ZERO, Sum, exact
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.derive.relations import solve_relations
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.poses import GivenPose
from mechsolve.model.questions import Setting

_STEPS = 24  # in which a linkage is moved to a pose, so that it stays assembled the same way


def _posed(mechanism: Mechanism, pose: GivenPose) -> Mechanism:
    """The same mechanism, which starts from rest in that pose."""
    given = dict(pose)
    if tied := [q for q in given if q not in mechanism.independent]:
        free = ", ".join(map(str, mechanism.independent))
        hint = f"give the pose by {free}" if free else "ask `when` the motion gets there"
        raise Fault(f"{tied[0]} follows from the other coordinates or from [motion]", hint)
    kept = {q: own for q, own in mechanism.initial.items() if q in mechanism.independent}
    if mechanism.has_loops:
        kept |= {q: Setting(exact(x)) for q, x in _assembled(mechanism, given).items()}
    return replace(mechanism, initial=kept | given)


def coordinates_at(mechanism: Mechanism, pose: GivenPose) -> dict[Symbol, Sum]:
    """Every coordinate there, in the parameters; a loop's dependent ones in numbers."""
    # A linkage's further coordinates, along its slots and links, place no body.
    mechanism = Mechanism(**{own.name: getattr(mechanism, own.name) for own in fields(Mechanism)})
    there = _posed(mechanism, pose)
    found = {q: there.initial_value(q) for q in mechanism.coordinates}
    found |= {q: mechanism.time_functions[q].subs({TIME: ZERO}) for q in mechanism.motion}
    if mechanism.has_loops:
        return found
    system = Configuration(mechanism)
    violations = [own.violation(system) for own in mechanism.constraint_equations]
    relations = solve_relations(mechanism, violations)
    return found | {q: relations[q].subs(found) for q in mechanism.dependent}


def _assembled(mechanism: Mechanism, given: dict[Symbol, Setting]) -> dict[Symbol, float]:
    # Imported here, so that most trees never pay for the numeric engine.
    from mechsolve.simulate.partitioned.engine import Engine

    if not mechanism.has_numbers:
        raise Fault("a linkage is put in a pose only numerically", "give every symbol a value")
    engine = Engine(replace(mechanism, forces=(), static=()))
    first = values = engine.start.values
    still = dict.fromkeys(map(dot, mechanism.coordinates), 0.0)
    ends = {q: evaluate(own.value, mechanism.values) for q, own in given.items()}
    for step in range(1, _STEPS + 1) if ends else ():
        state = {q: values[q] for q in mechanism.coordinates}
        state |= {q: first[q] + (end - first[q]) * step / _STEPS for q, end in ends.items()}
        values = engine.assembled(state | still).values
    return {q: values[q] for q in mechanism.dependent}
