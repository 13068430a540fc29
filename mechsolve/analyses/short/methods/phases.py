"""Integrals of a law of motion. One that is a graph of several pieces is taken phase by phase."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.switches import argument, nearby, switches
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Math

Working = Callable[[Pen], Math]


def corners(sheet: Worksheet, law: Sum, by: Symbol, first: float, last: float) -> list[Sum]:
    """Where its formula changes on the way from first to last. None if any is hard to place."""
    found: dict[float, Sum] = {}
    for test in map(argument, switches(law, [by])):
        slope, rest = test.diff(by), test.at_zero([by])
        is_linear = len(slope) == 1 and not (slope.has([by]) or switches(test, [by]))
        if not is_linear or test.symbols - sheet.variables.keys() - {by}:
            return []
        share = (sheet.value(-rest / slope) - first) / (last - first) if last != first else 0.0
        if 1e-9 < share < 1 - 1e-9:
            found.setdefault(round(share, 9), -rest / slope)
    return [found[share] for share in sorted(found)]


def piece(sheet: Worksheet, law: Sum, by: Symbol, value: float) -> Sum:
    """Its formula near that value, multiplied out."""
    values = {name: own.value for name, own in sheet.variables.items()} | {by: value}
    there = nearby(law, [by], values)
    return law if there == law else there.opened()


def _is_one_piece(sheet: Worksheet, law: Sum, by: Symbol, first: float, last: float) -> bool:
    places = np.linspace(first, last, 41)[1:-1] if switches(law, [by]) else [first]
    return len({piece(sheet, law, by, own) for own in places}) == 1


def integral(start: Sum, integrand: Sum, by: Symbol, lower: Sum, upper: Sum) -> Working:
    def working(pen: Pen) -> Math:
        sheet, parts = pen.sheet, [pen.formula(start)] if start else []
        is_placed = (lower.symbols | upper.symbols) <= sheet.variables.keys()
        ends = [sheet.value(own) for own in (lower, upper)] if is_placed else []
        inner = corners(sheet, integrand, by, *ends) if ends else []
        is_cut = inner or (ends and _is_one_piece(sheet, integrand, by, *ends))
        # Beside a limit that is sought, the given one is a number.
        is_given = sheet.has_numbers and lower.symbols <= pen.known and upper.symbols - pen.known
        for low, high in pairwise((lower, *inner, upper)):
            own = piece(sheet, integrand, by, sheet.value(low + high) / 2) if is_cut else integrand
            if own:
                first = (pen.with_numbers if is_given and low is lower else pen.formula)(
                    low, inline=True
                )
                limits = first, pen.formula(high, inline=True)
                parts.append(m.Integral(pen.formula(own), pen.name(by), *limits))
        return sum(parts[1:], parts[0]) if parts else m.of(0)

    return working
