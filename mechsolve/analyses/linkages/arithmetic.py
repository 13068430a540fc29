"""A linkage's equations with numbers in them.

The numbers are put in bare, in the units that the page names. The gate converts the whole back, so
a number in the wrong unit shows.
"""

import math
import random
from collections.abc import Callable, Sequence

from sympy import Expr, Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.linkages.page import LinkagePage, State
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Math, Name, Number, Term
from mechsolve.document.printer import Printer
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit
from mechsolve.verify.steps import POINTS

NEGLIGIBLE = 1e-10  # of the largest number in an equation


def kinematic_numbers(page: LinkagePage, formula: Sum) -> Math:
    """With the numbers at t = 0. A person first drops the terms of rates that are zero."""
    values, linkage = page.with_zeros(page.values), page.linkage

    def number(atom: Expr) -> Number | None:
        if not atom.is_Symbol:
            return None
        unit = page.kinematic_unit(linkage.dimension_of(atom) or dim.NUMBER)
        return numbers.given(values[atom] / unit.in_si)

    resting = [name for name in linkage.rates | linkage.accelerations if not values[name]]
    return Printer(page.notation, numbers=number, degrees=values).whole(formula.at_zero(resting))


def counted_in(page: LinkagePage, name: Symbol, unit_of: Callable[[Dimension], Unit]) -> Name:
    """An unknown of an equation in numbers, which stands for so many of its unit."""
    size = unit_of(page.dimension(name) or dim.NUMBER).in_si
    return page.name(name).meaning(lambda point: point[name] / size)


def linear_sides(terms: Sequence[tuple[float, Math]], right: float) -> tuple[Math, Math]:
    """Numbers times unknowns, and the number that they add up to."""
    left = m.signed(multiple(coefficient, unknown) for coefficient, unknown in terms if coefficient)
    return left, numbers.number(right, 4, trim=True)


def multiple(coefficient: float, unknown: Math) -> Term:
    number = numbers.number(abs(coefficient), 4, trim=True)
    whole = math.isclose(abs(coefficient), 1)
    size = unknown if whole else m.times(number, unknown, join=m.Join.SPACE)
    return Term("-" if coefficient < 0 else "+", size)


def with_any(page: LinkagePage, unknowns: Sequence[Symbol]) -> list[State]:
    """The state at t = 0, with arbitrary values of the unknowns, so that each coefficient shows."""
    chance = random.Random(0)
    sizes = {name: page.usual(page.dimension(name) or dim.NUMBER) for name in unknowns}
    return [
        page.values | {name: size * chance.uniform(0.5, 2) for name, size in sizes.items()}
        for _ in range(POINTS)
    ]
