"""A motion that is joined from pieces by step, min, max or abs, taken apart again."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from sympy import Expr, Symbol

from mechsolve.algebra.functions import Larger, Magnitude, Sign, Smaller, Step
from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.tidy import compact

_SWITCHES = (Step, Sign, Magnitude, Larger, Smaller)
Laws = Mapping[Symbol, Sum]


class Piece(NamedTuple):
    start: Sum
    end: Sum | None
    laws: Laws
    middle: float  # a time inside it


def pieces_of(laws: Laws, values: Mapping[Symbol, float], until: float) -> list[Piece]:
    """Just one, with the laws as they are, unless every switch is linear in time."""
    whole = [Piece(ZERO, None, laws, 0.0)]
    tests = _tests(laws)
    if any(test.diff(TIME).has([TIME]) or test.expr.has(*_SWITCHES) for test in tests):
        return whole
    roots = (
        compact(-test.at_zero([TIME]) / slope)
        for test in sorted(tests, key=repr)
        if evaluate(slope := test.diff(TIME), values)
    )
    joins = {round(evaluate(root, values), 12): root for root in roots}
    starts = {0.0: ZERO} | {time: joins[time] for time in sorted(joins) if 0 < time < until}
    beyond = min((time for time in joins if time >= until), default=2 * max(starts) + 1)
    found = []
    for start, end in pairwise([*starts, beyond]):
        there = {**values, TIME: (start + end) / 2}
        plain = {name: _resolved(law, there) for name, law in laws.items()}
        found.append(Piece(starts[start], joins.get(end), plain, there[TIME]))
    return found if tests else whole


def joins_known(laws: Laws, signs: Signs) -> bool:
    """Whether it is the same for all values which switches come after the start, and which way."""
    parts = (part for test in _tests(laws) for part in (test.diff(TIME), test.at_zero([TIME])))
    return None not in map(signs.of, parts)


def _tests(laws: Laws) -> set[Sum]:
    tests = {_test(atom) for law in laws.values() for atom in law.expr.atoms(*_SWITCHES)}
    return {test for test in tests if test.has([TIME])}


def _test(switch: Expr) -> Sum:
    """What changes its sign where the function switches."""
    first, *others = map(Sum.of, switch.args)
    return (first - others[0] if others else first).opened()


def _resolved(law: Sum, values: Mapping[Symbol, float]) -> Sum:
    def branch(switch: Expr) -> Expr:
        first, last = switch.args[0], switch.args[-1]
        above, below = {
            Step: (1, 0),
            Sign: (1, -1),
            Magnitude: (first, -first),
            Larger: (first, last),
            Smaller: (last, first),
        }[type(switch)]
        return above if evaluate(_test(switch), values) >= 0 else below

    switches = (atom for atom in law.expr.atoms(*_SWITCHES) if atom.has(TIME))
    return Sum.of(law.expr.subs({atom: branch(atom) for atom in switches}))
