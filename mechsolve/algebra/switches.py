"""abs, sign, step, max and min: where each switches, and what it is on either side."""

from collections.abc import Iterable, Mapping

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.functions import Larger, Magnitude, Sign, Smaller, Step
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum, inside, sort_key, symbols_in

SWITCHES = (Magnitude, Sign, Step, Larger, Smaller)


def switches(value: Sum, variables: Iterable[Symbol]) -> list[Expr]:
    """Those that hold any of the variables, absolute values first."""
    wanted = frozenset(variables)
    calls = (call for call in value.expr.atoms(*SWITCHES) if wanted & symbols_in(call))
    return sorted(calls, key=lambda call: (not isinstance(call, Magnitude), sort_key(call)))


def argument(call: Expr) -> Sum:
    """What changes sign where the function switches."""
    return inside(call) - (call.args[1] if call.args[1:] else 0)


def branch(value: Sum, call: Expr, side: int) -> Sum:
    """Where the argument of the call has the given sign."""
    if isinstance(call, Larger | Smaller):
        taken = call.args[0 if (side > 0) == isinstance(call, Larger) else 1]
    elif isinstance(call, Step):
        taken = sympy.Integer(side > 0)
    else:
        taken = side * (call.args[0] if isinstance(call, Magnitude) else sympy.S.One)
    return Sum.of(value.expr.xreplace({call: taken}))


def nearby(value: Sum, variables: Iterable[Symbol], values: Mapping[Symbol, float]) -> Sum:
    """As it is near the given values of the variables: with each switch on the side it is on."""
    for call in switches(value, variables):
        if symbols_in(call) <= values.keys() and (test := evaluate(argument(call), values)):
            return nearby(branch(value, call, 1 if test > 0 else -1), variables, values)
    return value


def jumps_in(value: Sum, rates: Iterable[Symbol]) -> list[Expr]:
    """The steps and signs of any of the rates, unless the value is 0 there, as sign(v) v² is."""
    calls = (call for call in switches(value, rates) if isinstance(call, Sign | Step))
    return [
        call
        for call in calls
        if argument(call).lone_symbol is None
        or (branch(value, call, 1) - branch(value, call, -1)).at_zero(symbols_in(call))
    ]
