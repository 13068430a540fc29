"""The instant that a problem states, and the later positions that it asks about."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, dot, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.short.energy import datum
from mechsolve.analyses.statement.quoting import at_instant, evident, quoted_names
from mechsolve.document import numbers
from mechsolve.figures.stated import GivenRate, Later, Stated
from mechsolve.model import dimensions as dim
from mechsolve.model.mechanism import Mechanism, symbols_used
from mechsolve.model.questions import Setting
from mechsolve.verify.steps import Domain

if TYPE_CHECKING:
    from mechsolve.analyses.questions.solver import Answer

Values = dict[Symbol, float]


def stated(
    page: MechanismPage,
    answers: Sequence["Answer"],
    start: Mapping[Symbol, float],
    numbered: Mapping[float, int],
) -> Stated:
    """`start` has the coordinates at t = 0, and `numbered` the working's positions by time."""
    mechanism = page.mechanism
    first, later = _drawable(mechanism, start), _later(mechanism, answers, numbered)
    rates = {q: own for q in mechanism.owners if (own := _rate(page, q))}
    has_start = mechanism.independent or any(own.order for own in mechanism.given)
    if not has_start and all(q.when or q.extreme for q in mechanism.questions):
        # A motion that is given outright has no start worth drawing.
        first = later[0].values if len(later) == 1 else {}
        steady = {q: own for q, own in rates.items() if not _law(mechanism, q).has([TIME])}
        return Stated(first, steady, (), _named(mechanism))
    if later and later[0].number == 1:  # the working has no use for the start
        first, later = later[0].values, later[1:]
        rates = {q: own for q, own in rates.items() if not _law(mechanism, q).has([TIME])}
    elif numbered.get(0.0) != 1:
        later = [replace(own, number=None) for own in later]
    level = datum.drawn(answers[0].found.basis.whole.system) if first and answers else None
    return Stated(first, rates, later if first else (), _named(mechanism), level)


def _drawable(mechanism: Mechanism, values: Mapping[Symbol, float]) -> Values:
    """Without what the author has posed, what is not given, and turns beyond a whole one."""
    if mechanism.figure.pose and mechanism.has_loops:
        return {}
    unvalued = mechanism.parameters.keys() - mechanism.values.keys() | mechanism.unknowns.keys()
    own = {q: float(values[q]) for q in mechanism.coordinates if q in values}
    if mechanism.has_loops:
        return own if mechanism.has_numbers else {}
    return {
        q: value
        for q, value in own.items()
        if q not in mechanism.figure.pose
        and not mechanism.expanded(mechanism.initial_value(q)).has(unvalued)
        if math.isfinite(value) and (mechanism.coordinates[q] != dim.ANGLE or abs(value) < math.tau)
    }


def _later(
    mechanism: Mechanism, answers: Sequence["Answer"], numbered: Mapping[float, int]
) -> list[Later]:
    """Only those that a coordinate states, since any other would give its place away."""
    if not mechanism.has_numbers:
        return []
    answers = [own for own in answers if not own.question.replaced and _is_as_drawn(own)]
    later: dict[float, Later] = {}
    for found in (own.found for own in answers):
        when, values = found.question.when, _drawable(mechanism, found.values)
        if not when or mechanism.expanded(when.setting.value).has(mechanism.unknowns):
            continue
        if found.time > 0 and when.variable is not None and when.variable in values:
            same = (n for t, n in numbered.items() if math.isclose(t, found.time, rel_tol=1e-7))
            later[round(found.time, 9)] = Later(next(same, None), when.variable, values)
    return [later[time] for time in sorted(later)]


def _is_as_drawn(answer: "Answer") -> bool:
    """After an event that gives a body another joint, only that body's old place could be drawn."""
    bodies = answer.found.basis.mechanism.bodies
    first = answer.found.basis.whole.mechanism
    coming = {name for event in first.events for name in event.arrivals}
    kept = (
        own.joint == bodies[name].joint for name, own in first.bodies.items() if name not in coming
    )
    return not first.events or all(kept)


def _law(mechanism: Mechanism, q: Symbol) -> Sum:
    return mechanism.time_functions.get(dot(q), Sum())


def _rate(page: MechanismPage, q: Symbol) -> GivenRate | None:
    mechanism = page.mechanism
    typed = at_instant(mechanism) or mechanism.initial
    if mechanism.instant and (dot(q) not in typed or typed[dot(q)].value.has(mechanism.unknowns)):
        return None  # its arrow would give its sense away
    try:
        given = typed.get(dot(q)) or Setting(_law(mechanism, q).at_zero([TIME]))
        formula = mechanism.expanded(given.value, made_up_only=True)
        is_found = any(own.coordinate == q and own.law.has([q]) for own in mechanism.given)
        if is_found and given.implied:
            return None
        if not formula or not formula.symbols <= mechanism.parameters.keys():
            return None
        value = evaluate(formula, mechanism.typical)
    except UNDEFINED:
        return None
    # Of a law of time, only a rate that has its own letter is given: the rest may be asked for.
    if dot(q) not in typed and formula.lone_symbol is None and (-formula).lone_symbol is None:
        return None
    size = formula if value > 0 else -formula
    if given.written:
        written = replace(given.written, number=given.written.number.lstrip("-−"))
        label = page.alone(numbers.as_written(written, abs(value)), abs(value), page.given)
    elif size.symbols:
        label = page.alone(page.inline(size), abs(value), Domain.at(mechanism.typical))
    else:
        label = page.measured(abs(value), mechanism.dimension_of(dot(q)), trim=True)
    return GivenRate(formula, value, label) if value else None


def _named(mechanism: Mechanism) -> frozenset[Symbol]:
    names = {*quoted_names(mechanism), *mechanism.driven, *symbols_used(mechanism.forces)}
    names |= mechanism.initial.keys() - evident(mechanism)
    if instant := mechanism.instant:
        names -= {*instant.held, *mechanism.initial} - quoted_names(mechanism)
        names |= {name for name, own in instant.stated.items() if own.value} - evident(mechanism)
        names |= instant.stated.keys() & evident(mechanism) & mechanism.coordinates.keys()
    for question in mechanism.posed:
        subjects = [question.subject, question.when.quantity.subject if question.when else None]
        names.update(name for own in subjects if isinstance(own, Sum) for name in own.symbols)
    return frozenset(q for q in mechanism.coordinates if names.intersection(with_rates([q])))
