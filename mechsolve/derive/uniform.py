"""Motion at constant accelerations, which is integrated by hand."""

from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.signs import tidy_root
from mechsolve.algebra.sums import HALF, Sum, hold
from mechsolve.algebra.tidy import simplest, size
from mechsolve.derive.instants import Moment, exact_value, start_state
from mechsolve.model.questions import Reaches

SHORT = 6


class UniformRoute(NamedTuple):
    constants: dict[Symbol, Sum]  # the accelerations and the friction forces
    short: dict[Symbol, Sum]  # those that are written out; a long one goes on as its number
    laws: dict[Symbol, Sum]  # each coordinate and rate, as a function of time
    time: Sum  # of the moment; it holds the symbol of a value that was given as a number

    def state(self, when: Reaches) -> dict[Symbol, Sum]:
        laws = self.laws | {TIME: Sum.of(TIME)}
        return {s: law.subs({TIME: self.time}) for s, law in laws.items() if s != when.variable}


def uniform_route(anywhere: Moment, when: Reaches) -> UniformRoute | None:
    """`anywhere` knows no variable exactly; its values pick the root that is the moment's time."""
    derivation, values = anywhere.derivation, anywhere.values
    mechanism, constants = derivation.mechanism, anywhere.solved()
    if not set(derivation.accelerations) <= constants.keys() or mechanism.motion:
        return None
    if any(value.has(mechanism.variables) for value in constants.values()):
        return None
    short = {s: v for s, v in constants.items() if size(v) <= SHORT or not mechanism.has_numbers}
    start, laws = start_state(derivation, marks=True), {}
    for q in mechanism.independent:
        gain = hold(short.get(ddot(q), Sum.of(ddot(q)))) * TIME
        laws[dot(q)] = start[dot(q)] + gain
        laws[q] = start[q] + start[dot(q)] * TIME + HALF * gain * TIME
    exact = exact_value(when.setting)
    target = Sum.of(when.variable) if exact is None else exact
    if when.variable == TIME:
        return UniformRoute(constants, short, laws, target)
    gap = Sum.of(when.variable).subs(derivation.newton_euler.relations).subs(laws) - target
    times = _roots(gap, values)
    nearest = min(times, key=lambda time: abs(evaluate(time, values) - values[TIME]), default=None)
    return (
        None if nearest is None else UniformRoute(constants, short, laws, simplest(nearest, values))
    )


def _roots(polynomial: Sum, values: dict[Symbol, float]) -> list[Sum]:
    """In time, if it is of the first or the second degree."""
    c, b = polynomial.at_zero([TIME]), polynomial.diff(TIME).at_zero([TIME])
    a = polynomial.diff(TIME).diff(TIME) * HALF
    if a.has([TIME]) or not (a or b):
        return []
    if not a or not c:
        return [-b / a if a else -c / b]
    spread = tidy_root(b**2 - a * c * 4 if b else -c / a, values)
    return [(spread * sign - b) / a / 2 for sign in (1, -1)] if b else [spread]
