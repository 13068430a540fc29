"""Finds the dry friction in state equations, so that an exported function can stick."""

from collections.abc import Mapping
from itertools import combinations, count

from sympy import Expr, Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import Sum, hold, symbol, total
from mechsolve.algebra.switches import argument, branch, jumps_in
from mechsolve.algebra.zero import exactly_zero
from mechsolve.model.products import Equations, RoughContact

ONE = Sum.of(1)


def with_contacts(equations: Equations) -> tuple[list[Sum], list[RoughContact]]:
    """The residuals without the laws of friction, and the contacts that obey those laws.

    A sign() or step() of a speed is such a contact, if its jump acts along that speed.
    """
    rates = [dot(q) for q in equations.coordinates]
    contacts = [contact for contact in equations.contacts if contact.speed.has(rates)]
    laws = {contact.force.name for contact in contacts}
    rows = [row.residual for name, row in equations.rows.items() if name not in laws]
    names = {s.name for row in rows for s in row.symbols} | {s.name for s in equations.unknowns}
    fresh = (symbol(name) for n in count(1) if (name := f"f_{n}") not in names)
    for call in dict.fromkeys(call for row in rows for call in jumps_in(row, rates)):
        if not any(call in jumps_in(row, rates) for row in rows):
            continue  # it switches with an earlier one
        speed = argument(call)
        above, below = ([_side(row, speed, side, equations) for row in rows] for side in (1, -1))
        halves = [(high - low) / 2 for high, low in zip(above, below, strict=True)]
        slopes = [speed.diff(rate) for rate in rates] + [Sum()] * (len(rows) - len(rates))
        pairs = list(zip(halves, slopes, strict=True))
        if all(exactly_zero(a * d - b * c) for (a, b), (c, d) in combinations(pairs, 2)):
            force = next(fresh)
            size = total(half * slope for half, slope in pairs) / hold(total(s * s for s in slopes))
            rows = [low + half + s * force for low, (half, s) in zip(below, pairs, strict=True)]
            gain = _rate(speed, equations)
            contacts.append(RoughContact(force, ONE, ONE, size, speed, gain, two_sided=False))
    return rows, contacts


def _side(row: Sum, speed: Sum, side: int, equations: Equations) -> Sum:
    """Where the speed has the given sign, for every call that switches with it."""
    for call in jumps_in(row, map(dot, equations.coordinates)):
        if sense := _sense(call, speed, equations.system.typical):
            row = branch(row, call, side * sense)
    return row


def _sense(call: Expr, speed: Sum, values: Mapping[Symbol, float]) -> int:
    """The sign of the call's argument over the speed, if that ratio is constant; else 0."""
    own = argument(call)
    if own == speed:
        return 1
    for name in sorted(speed.symbols - values.keys(), key=str):
        slopes = own.diff(name) * speed.diff(name)
        if slopes.symbols <= values.keys() and slopes:
            alike = exactly_zero(own * speed.diff(name) - speed * own.diff(name))
            return (1 if evaluate(slopes, values) > 0 else -1) if alike else 0
    return 0


def _rate(speed: Sum, equations: Equations) -> Sum:
    definitions = {s: given.definition for s, given in equations.system.inputs.items()}
    definitions |= equations.definitions
    while speed.has(definitions):
        speed = speed.subs(definitions)
    changes = (speed.diff(q) * dot(q) + speed.diff(dot(q)) * ddot(q) for q in equations.coordinates)
    return speed.diff(TIME) + total(changes)
