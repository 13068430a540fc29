"""Solves the equations of contacts, which are seldom linear in the coordinates that they fix."""

import math
from collections.abc import Sequence

import sympy
from sympy import Symbol

from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.numeric import UNDEFINED, evaluate, term_values
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum, exact, hold, root
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import PI
from mechsolve.algebra.zero import exactly_zero
from mechsolve.model.dimensions import ANGLE
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism

ROUNDED = 2e-3  # of the lengths in a gap: an author's angles and lengths have a few figures


def start_values(mechanism: Mechanism) -> dict[Symbol, Sum]:
    """Of the coordinates, as the file gives them."""
    now = {TIME: exact(mechanism.start_time)}
    given = {q: mechanism.initial_value(q) for q in mechanism.coordinates}
    return given | {q: mechanism.time_functions[q].subs(now) for q in mechanism.motion}


def propped(mechanism: Mechanism, gaps: Sequence[Sum], unknowns: list[Symbol]) -> dict[Symbol, Sum]:
    """A body that is propped keeps the angle that it starts with, as a brake's lever does."""
    start = start_values(mechanism)
    held = {q: start[q] for q in unknowns if mechanism.coordinates[q] == ANGLE}
    lengths = [q for q in unknowns if q not in held]
    solved, left = solve_in_turn([gap.subs(held) for gap in gaps], lengths)
    if len(solved) == len(lengths) and all(_is_closed(mechanism, gap) for gap in left):
        return held | solved
    solved, left = solve_in_turn(gaps, lengths)
    if len(solved) == len(lengths) and len(left) == len(held) == 1:
        (q,) = held
        if (angle := _angle(mechanism, left[0], q)) is not None:
            return {name: value.subs({q: angle}) for name, value in solved.items()} | {q: angle}
    raise Fault(
        f"the contacts do not close, or no formula gives {', '.join(map(str, unknowns))} from them",
        "check the points, and give each angle in [initial]; a smooth contact can also be a `slot`",
        ("contacts",),
    )


def _is_closed(mechanism: Mechanism, gap: Sum) -> bool:
    gap = tidy(gap)
    if any(not exactly_zero(gap.diff(name)) for name in gap.symbols & mechanism.variables):
        return False
    if exactly_zero(mechanism.expanded(gap)):
        return True
    terms = term_values(gap.opened(), mechanism.reference)
    return mechanism.has_numbers and abs(sum(terms)) <= ROUNDED * sum(map(abs, terms)) / 2


def _angle(mechanism: Mechanism, gap: Sum, q: Symbol) -> Sum | None:
    """The root of a cos q + b sin q + c that is nearest to the angle in [initial]."""
    slope = gap.diff(q)
    if not exactly_zero(slope + slope.diff(q).diff(q)):
        return None
    a, b = tidy(-slope.diff(q).at_zero([q])), tidy(slope.at_zero([q]))
    c = tidy(gap.at_zero([q]) - a)
    if not (a or b):
        return None
    phase = Sum.of(sympy.atan2(b.opened().expr, a.opened().expr))
    spread = Sum.of(sympy.acos((-hold(c) / root(hold(a) ** 2 + hold(b) ** 2)).expr))
    values, roots = mechanism.reference, []
    for angle in (phase + spread, phase - spread):
        try:
            miss = values[q] - evaluate(angle, values)
        except UNDEFINED:
            return None
        turns = round(miss / math.tau)
        roots.append((abs(miss - turns * math.tau), angle + PI * (2 * turns)))
    return min(roots, key=lambda own: own[0])[1]
