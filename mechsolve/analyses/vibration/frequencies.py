"""The natural frequencies of the linear equations."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold, root
from mechsolve.analyses.vibration.context import (
    FREQUENCY,
    MOST_TABULATED,
    SECTION,
    TOLERANCE,
    Context,
)
from mechsolve.derive import closed_forms
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.grouping import grouped
from mechsolve.document.mathematics import Math, Name, Term
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.model import dimensions as dim
from mechsolve.model.trials import trial_values
from mechsolve.simulate.modes import Damping, damping_regime
from mechsolve.verify.reading import Point, Reading
from mechsolve.verify.steps import Domain

LONGEST_FORMULA = 190.0  # points
MOST_IN_POLYNOMIAL = 4  # modes
MOST_LISTED = 12  # frequencies
SHORT = 40  # the size up to which a frequency is worth its formula


@dataclass(frozen=True)
class FrequenciesView(View):
    template = "vibration/frequencies"

    count: int
    numeric: bool
    omega: Name
    linear: Reference
    gyroscopic: bool
    # Of one freedom.
    single: list[Step]  # ω_n, and ζ
    coefficients: list[Step | Name]  # if those are written in terms of M, C and K
    zeta: Step | None
    regime: Damping | None
    damped: Step | None  # ω_d
    # Of several.
    equation: Step | None
    roots: list[Step]
    unordered: bool
    polynomial: Step | None
    values: list[Step]
    oscillating: int


def view(context: Context) -> FrequenciesView:
    found, count = context.found, len(context.free)
    single, general = _one_mode(context) if count == 1 else ([], False)
    zeta = found.damping_ratios[0] if context.numeric and single[1:] else None
    regime = damping_regime(zeta) if zeta and zeta > 0 else None
    equation = _equation(context) if count > 1 else None
    squares = context.small.formulae.squares or [] if equation else []
    signs = context.system.signs.at(context.values)
    in_numbers = context.numeric and not squares and 1 < count <= MOST_IN_POLYNOMIAL
    return FrequenciesView(
        count=count,
        numeric=context.numeric,
        omega=context.omega(),
        linear=Reference(context.page.label(SECTION, "linear")),
        gyroscopic=found.gyroscopic,
        single=single,
        coefficients=_coefficients(context) if general else [],
        zeta=None if zeta is None else single[1].ends(),
        regime=regime,
        damped=_damped_frequency(context) if regime is Damping.UNDER else None,
        equation=equation,
        roots=[_root(context, k, square) for k, square in enumerate(squares, 1)],
        unordered=any(signs.of(b - a) is None for a, b in pairwise(squares)),
        polynomial=_polynomial(context) if in_numbers and not found.gyroscopic else None,
        values=context.frequencies[: MOST_LISTED if count > MOST_TABULATED else None],
        oscillating=len(found.frequencies),
    )


def _one_mode(context: Context) -> tuple[list[Step], bool]:
    """Formula, substitution and result. A long formula gives way to the general one."""
    found, model = context.found, context.model
    if not context.small.may_oscillate:
        return [], False
    if not found.frequencies:
        return _for_other_values(context), False
    M, C, K = map(context.matrix, "MCK")
    frequency, zeta = found.frequencies[0], found.damping_ratios[0]
    names = context.omega(means=frequency), Name("zeta", means=zeta)
    general = m.Root(m.slash(K, M)), C / (2 * m.Root(K * M))
    results = context.rate(frequency), numbers.number(zeta)
    formulae: tuple[Sum | None, ...] = (None, None)
    if model:
        named = any(atom in context.math.notation.names for atom in model.stiffness[0][0].atoms)
        formulae = closed_forms.one_mode(model, context.system.signs.at(context.values), named)
    steps, by_letters = [], False
    for k in range(2 if context.damped else 1):
        formula = formulae[k]
        if formula is not None and width(context.math.whole(formula)) <= LONGEST_FORMULA:
            working = [context.math.whole(formula), *context.put_in(formula, 0.6 * LINE)]
        else:
            working, by_letters = [general[k]], True
        steps.append(context.step(names[k], *working, *([results[k]] if context.numeric else [])))
    return steps, by_letters


def _for_other_values(context: Context) -> list[Step]:
    """The values that were made up give no frequency, so others are taken to check its formula."""
    model, system = context.model, context.system
    if not model or context.dimensions:
        return []
    square = model.stiffness[0][0] / model.mass[0][0]
    frequency, _ = closed_forms.one_mode(model, system.signs)
    on = Domain(trial_values(system), TOLERANCE)
    return [context.page.step(context.omega(means=root(square)), frequency, on=on)]


def _coefficients(context: Context) -> list[Step | Name]:
    stiffness = dim.ENERGY / context.system.coordinates[context.free[0]] ** 2
    found: list[Step | Name] = []
    for name, order in zip(map(context.matrix, "MCK"), (2, 1, 0), strict=True):
        if value := name.means.item():
            unit = context.system.units.coherent(stiffness * dim.DURATION**order)
            number = numbers.quantity(value, unit)
            found.append(context.step(name, number) if context.numeric else name)
    return found


def _damped_frequency(context: Context) -> Step:
    """It is checked against the roots of the characteristic equation."""
    found = context.found
    natural, zeta = found.frequencies[0], found.damping_ratios[0]
    formula = context.omega(means=natural) * m.Root(1 - Name("zeta", means=zeta) ** 2)
    value = context.page.quantity(natural * math.sqrt(1 - zeta**2), dim.RATE)
    name = context.omega("d", float(abs(found.roots.imag).max()))
    return context.step(name, formula, value, scale=natural)


def _trials(context: Context) -> Domain:
    """Frequencies across the range of the modes, so that every coefficient matters at one."""
    sizes = [size for size in np.sqrt(abs(context.found.squares)).tolist() if size] or [1.0]
    chosen = (0.6 * sizes[0], 1.1 * math.sqrt(sizes[0] * sizes[-1]), 1.7 * sizes[-1])
    return context.at(*({FREQUENCY: frequency} for frequency in chosen))


def _determinant(context: Context, point: Point) -> Reading:
    found = context.found
    matrix = found.stiffness - point[FREQUENCY] ** 2 * found.mass
    rounding = np.prod(abs(matrix).sum(axis=1)) * 10 * found.precision / TOLERANCE
    return Reading(float(np.linalg.det(matrix)), float(rounding))


def _power(context: Context, coefficient: Math | None, power: int, join: m.Join) -> Math:
    unknown = context.omega(means=Sum.of(FREQUENCY)) ** (2 * power)
    if not power:
        return coefficient or m.of(1)
    return m.times(coefficient, unknown, join=join) if coefficient else unknown


def _equation(context: Context) -> Step | None:
    """det(K − ω²M) = 0 as a polynomial in ω²."""
    model, page = context.model, context.page
    fits = len(context.free) == 2 or context.small.formulae.squares
    if not model or context.found.gyroscopic or not fits:
        return None
    polynomial = closed_forms.frequency_polynomial(model, (2 if context.numeric else 4) * SHORT)
    if polynomial is None:
        return None
    (coefficients, shared), terms = polynomial, []
    for power, coefficient in reversed(list(enumerate(coefficients))):
        if size := hold(grouped(coefficient, page.notation)):
            factor = context.math.coefficient(-size if size.negative else size)
            product = _power(context, None if size**2 == ONE else factor, power, m.Join.NOTHING)
            terms.append(Term("-" if size.negative else "+", product))
    if not evaluate(shared, context.values):
        return None  # what was taken out is zero with the given values
    return page.equation(
        m.signed(terms),
        ZERO,
        lambda point: _determinant(context, point),
        factor=shared**-1,
        on=_trials(context),
        label=page.label(SECTION, "frequency"),
    )


def _root(context: Context, number: int, square: Sum) -> Step:
    value = context.nearest_square(square)
    # A root that is negative is still written as a square.
    name = replace(context.omega(str(number)), sup="2", means=value)
    scale = 1e-3 * float(abs(context.found.squares).max()) or 1.0
    return context.step(name, context.math.whole(square), scale=0.0 if value else scale)


def _polynomial(context: Context) -> Step:
    squares, terms = context.found.squares, []
    sizes = np.poly(-abs(squares))
    for index, factor in enumerate(np.poly(squares).real.tolist()):
        if abs(factor) > 1e-10 * sizes[index]:
            size = numbers.number(abs(factor), 4, trim=True) if index else None
            product = _power(context, size, len(squares) - index, m.Join.SPACE)
            terms.append(Term("-" if factor < 0 else "+", product))
    return context.page.equation(
        m.signed(terms),
        ZERO,
        lambda point: _determinant(context, point),
        factor=1 / float(np.linalg.det(-context.found.mass)),
        on=_trials(context),
    )
