"""An event, by the impulses on its free bodies and by the jump of its generalised momenta."""

from collections.abc import Mapping

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.derive.events.record import Record
from mechsolve.derive.events.rejointing import MISFIT
from mechsolve.verify.checks import Check, close, worst

_AGREEMENT = 1e-7


def check_event(record: Record, start: Mapping[Symbol, float]) -> list[Check]:
    """`start` is the state from which the next stage does set out."""
    return [_check_methods(record), _check_start(record, start)]


def _check_methods(record: Record) -> Check:
    ours, theirs, solution = record.values, record.lagrange_values(), record.solution
    speed = max(record.old.speed, record.new.speed)
    impulse = solution.noise * 1e9
    errors = [
        abs(value - ours[name]) / (speed if name in record.bodies.rates else impulse)
        for name, value in theirs.items()
        if name not in solution.open
    ]
    for name, value in record.by_lagrange.joints.items():
        own = record.through_joint(name)
        if not (own.x.has(solution.open) or own.y.has(solution.open)):
            errors.append(abs(own.at(ours) - value) / impulse)
    before, after = record.kinetic_energies
    errors.append(abs(before - after - record.by_lagrange.energy_lost) / max(before, after, 1e-12))
    for name, formula in (record.formulae or {}).items():
        if name in solution.values:
            scale = speed if name in record.bodies.rates else impulse
            errors.append(abs(evaluate(formula, ours) - ours[name]) / scale)
    return close("impulses", worst(errors), _AGREEMENT, "the two methods differ")


def _check_start(record: Record, start: Mapping[Symbol, float]) -> Check:
    """It has the velocities that were found, and no body has moved unless the event moves it."""
    old, new = record.old, record.new
    errors = [
        abs(value - new.values[name]) / max(new.speed, new.length, abs(value))
        for name, value in start.items()
    ]
    for name, body in new.mechanism.bodies.items():
        if record.draft.moved.isdisjoint(new.mechanism.lineage(name)):
            was, now = (own.system.position(body.com).at(own.values) for own in (old, new))
            errors.append(abs(now - was) / old.length - MISFIT)
    return close("transition", worst(errors), 1e-6, "the next stage starts elsewhere")
