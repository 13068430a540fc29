"""Checks a motion against the laws that the file gives, by other means than those that found it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import numpy as np

from mechsolve.algebra.numeric import UNDEFINED, compile_sums, evaluate
from mechsolve.algebra.rates import TIME, dot, rate, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.model.asked.interfaces import Observed
from mechsolve.model.following import arc_length
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.motion import ALONG, GivenMotion
from mechsolve.verify.checks import Check, close, worst

NAME = "given motion"


def check_integrals(mechanism: Mechanism, until: float) -> list[Check]:
    """Each closed form starts as stated, and has grown by the quadrature of its rate."""
    given = (own for own in mechanism.given if own.order and own.coordinate in mechanism.motion)
    errors = [error for own in given for error in _quadrature_errors(mechanism, own, until)]
    what = "an integral differs from its quadrature"
    return [close(NAME, worst(errors), 1e-6, what)] if errors else []


def _quadrature_errors(mechanism: Mechanism, given: GivenMotion, until: float) -> Iterator[float]:
    from scipy.integrate import quad

    orders, values = with_rates([given.coordinate]), mechanism.typical
    for name, gain in pairwise(orders[: given.order + 1]):
        laws = compile_sums([Sum.of(name), Sum.of(gain)], [TIME], values, mechanism.time_functions)
        start = evaluate(mechanism.initial_value(name), values)
        for time in (0.37 * until, until):
            with suppress(*UNDEFINED):
                breaks = np.linspace(0, time, 12)[1:-1]
                area, error, *_ = quad(
                    lambda t, f=laws: f(t)[1], 0, time, points=breaks, limit=400, full_output=1
                )
                size = abs(start) + time * max(abs(laws(t)[1]) for t in breaks) + 1e7 * error
                yield abs(laws(time)[0] - start - area) / (size + 1e-12)


def check_laws(whole: Mechanism, seen: Observed, allowed: float) -> list[Check]:
    """At one instant. A speed is read from the differentiated pose."""
    errors, mechanism = list[float](), seen.mechanism
    for given in whole.given:
        if given.coordinate in mechanism.driven and (given.order or whole.followed):
            errors += _law_errors(whole, given, seen)
    what = "the motion departs from its law; a position or a speed cannot jump"
    return [close(NAME, worst(errors), allowed, what)] if errors else []


def _law_errors(mechanism: Mechanism, given: GivenMotion, seen: Observed) -> Iterator[float]:
    q, law, (distance, speed, _) = given.coordinate, given.law, ALONG
    if given.body is None:
        ours, terms = seen.number(Sum.of(given.name)), list(map(seen.number, law))
    else:
        centre = mechanism.bodies[given.body].com
        if not (velocity := seen.velocity(centre)):
            return
        tangent = velocity / abs(velocity) * np.sign(seen.number(Sum.of(dot(q))))
        onward = (velocity / tangent).real
        if law.has([distance]):
            length = arc_length(mechanism, given.body, q)
            yield abs(seen.number(rate(length, [q])) / onward - 1)
            law = law.subs({distance: length})
        values = {name: seen.number(Sum.of(name)) for name in law.symbols - {speed}}
        terms = [evaluate(term, values | {speed: onward}) for term in law]
        ours = onward if given.order == 1 else (seen.acceleration(centre) / tangent).real
    start = abs(evaluate(mechanism.initial_value(dot(q)), mechanism.typical))
    yield abs(ours - sum(terms)) / (sum(map(abs, terms)) + abs(ours) + start + 1e-3)
