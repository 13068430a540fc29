"""Motion whose accelerations are constant, or depend on time alone, and is integrated by hand."""

import math
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.signs import has_value, roots
from mechsolve.algebra.sums import Sum, hold, inside, total
from mechsolve.algebra.tidy import shortest, simplest, size, tidy
from mechsolve.algebra.trig import QUARTER, cos, is_wave, sin
from mechsolve.derive.instants import Moment, exact_value, start_state
from mechsolve.model.questions import Reaches

SHORT = 6


class UniformRoute(NamedTuple):
    constants: dict[Symbol, Sum]  # the accelerations and the friction forces
    short: dict[Symbol, Sum]  # those that are written out; a long constant goes on as its number
    laws: dict[Symbol, Sum]  # each free coordinate and rate, as a function of time
    given: dict[Symbol, Sum]  # likewise the inputs and prescribed motion that are written out
    time: Sum  # of the moment; it holds the symbol of a value that was given as a number
    deciding: tuple[Sum, ...] = ()  # what the signs are of that pick the time from two roots

    @property
    def steady(self) -> bool:
        return not any(value.has([TIME]) for value in self.constants.values())

    def at_moment(self, laws: dict[Symbol, Sum]) -> dict[Symbol, Sum]:
        return {name: law.subs({TIME: self.time}) for name, law in laws.items()}

    def state(self, when: Reaches) -> dict[Symbol, Sum]:
        state = self.at_moment(self.given | self.laws | {TIME: Sum.of(TIME)})
        given = None if when.setting.value.has(state) else when.variable
        return {name: value for name, value in state.items() if name != given}


def uniform_route(anywhere: Moment, when: Reaches) -> UniformRoute | None:
    """`anywhere` knows only the given functions of time; its values pick the root for the time."""
    derivation, values = anywhere.derivation, anywhere.values
    mechanism, constants = derivation.mechanism, anywhere.solved()
    if not set(derivation.accelerations) <= constants.keys():
        return None
    if any(value.has(mechanism.variables - {TIME}) for value in constants.values()):
        return None
    short = {
        name: value
        for name, value in constants.items()
        if size(value) <= SHORT or value.has([TIME]) or not mechanism.has_numbers
    }
    start = start_state(derivation, marks=True)
    laws: dict[Symbol, Sum] = {}
    for q in mechanism.independent:
        gain = _integrated(short.get(ddot(q), Sum.of(ddot(q))))
        if gain is None or (way := _integrated(start[dot(q)] + gain)) is None:
            return None
        laws |= {dot(q): start[dot(q)] + gain, q: start[q] + way}
    if not all(_holds(law, values[name], values) for name, law in laws.items()):
        return None  # a sign that was read off at the moment has changed on the way there
    exact = exact_value(when.setting)
    target = Sum.of(when.variable) if exact is None else exact
    # Products of polynomials in t say less than the values of their factors.
    given = {
        name: law
        for name, law in anywhere.known.items()
        if not (mechanism.has_numbers and (law.has([TIME]) or law.number))
    }
    route = UniformRoute(constants, short, laws, given, target)
    if when.variable == TIME:
        return route

    def in_time(value: Sum) -> Sum:
        return value.subs(derivation.newton_euler.relations).subs(anywhere.known | laws)

    gap = in_time(Sum.of(when.variable)) - (target if exact is None else in_time(target))
    signs, slope = anywhere.signs, gap.diff(TIME)
    times = [time for time in roots(gap, TIME, signs) if _holds(time, values[TIME], values)]
    if not times:
        return None
    a, b, c = slope.diff(TIME), slope.at_zero([TIME]), gap.at_zero([TIME])
    time = shortest(simplest(times[0], signs.given), times[0])
    return route._replace(time=time, deciding=(-c, b, a) if a and b and c else ())


def _holds(formula: Sum, number: float, values: dict[Symbol, float]) -> bool:
    if not has_value(formula, values):
        return False
    scale = max((abs(evaluate(term, values)) for term in formula), default=0)
    return math.isclose(evaluate(formula, values), number, abs_tol=1e-6 * scale + 1e-9)


def _integrated(value: Sum) -> Sum | None:
    """From 0 to t, if each term is a power of time or a plain wave."""
    timed = value.opened([TIME]) if value.has([TIME]) else hold(value)
    parts = []
    for term in timed:
        ((monomial, _),) = term.terms.items()
        match [(atom, power) for atom, power in monomial if TIME in atom.free_symbols]:
            case []:
                parts.append(term * TIME)
            case [(atom, power)] if atom == TIME and power > 0:
                parts.append(term * TIME / (power + 1))
            case [(atom, 1)] if is_wave(atom) and not inside(atom).diff(TIME).has([TIME]):
                wave = sin if Sum.of(atom) == sin(inside(atom)) else cos
                behind = wave(inside(atom) - QUARTER) / inside(atom).diff(TIME)
                parts.append(term / atom * (behind - behind.at_zero([TIME])))
            case _:
                return None
    return tidy(total(parts))
