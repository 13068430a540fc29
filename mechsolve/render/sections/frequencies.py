"""The natural frequencies of linear equations, and their stability."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from sympy import Symbol

from mechsolve.algebra.linear import determinant
from mechsolve.algebra.signs import tidy_root
from mechsolve.algebra.sums import Sum, common_factor, hold, root
from mechsolve.algebra.tidy import compact, simplest, size
from mechsolve.derive.closed_forms import SQUARE, dynamic_stiffness
from mechsolve.derive.linearization import LinearModel, Matrix
from mechsolve.derive.stability import stability_in_symbols
from mechsolve.document.grouping import grouped
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.render.sections.assumptions import inequalities, taken_signs
from mechsolve.render.sheet import Sheet
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import BREAK, Printer, joined, signed_sum
from mechsolve.simulate.equilibrium import Equilibrium

SECTION = "linearization"
LONGEST_FORMULA = 190.0  # points
MOST_IN_POLYNOMIAL = 4  # modes
SHORT = 40  # the size up to which a frequency is worth its formula


def frequency_symbol(page: Sheet) -> str:
    """The stem for natural frequencies; they always have a subscript."""
    taken = any(name.name.startswith("omega_") for name in page.system.parameters)
    return r"\nu" if taken else r"\omega"


def frequencies(page: Sheet, about: Equilibrium) -> list[str]:
    stem, found = frequency_symbol(page), about.vibration.frequencies
    marks = ["n"] if len(found) == 1 else range(1, len(found) + 1)
    return [
        f"{stem}_{{{mark}}}={numbers.with_unit(numbers.number(value), 'rad/s')}"
        for mark, value in zip(marks, found, strict=True)
    ]


def equilibrium_dimensions(page: Sheet, model: LinearModel) -> dict[Symbol, Dimension]:
    return {v.expr: page.system.coordinates[q] for q, v in model.point.items() if v.symbols}


def _worked(
    page: Sheet,
    printer: Printer,
    about: Equilibrium,
    name: str,
    formula: Sum,
    general: str,
    result: str,
) -> Line:
    """Formula, substitution and result. A long formula gives way to the `general` one."""
    parts = [printer.whole(formula)]
    if width(parts[0]) > LONGEST_FORMULA:
        return Line(name, f"{BREAK}=".join([general, *[result] * page.system.has_numbers]))
    if page.system.has_numbers:
        put_in = page.substituted(
            formula, about.vibration.values, equilibrium_dimensions(page, about.model)
        )
        parts += [put_in] * bool(formula.symbols and width(put_in) < 0.6 * LINE) + [result]
    return Line(name, f"{BREAK}=".join(parts))


def one_frequency(page: Sheet, printer: Printer, about: Equilibrium) -> dict[str, Any]:
    model, found = about.model, about.vibration
    (mass,), (damping,), (stiffness,) = model.mass[0], model.damping[0], model.stiffness[0]
    facts: dict[str, Any] = {
        "lines": [],
        "coefficients": None,
    }
    signs = page.system.signs.at(found.values)
    if not found.frequencies if page.system.has_numbers else signs.of(stiffness) in (0, -1):
        return facts
    signs = signs.assuming([stiffness, mass])
    omega = f"{frequency_symbol(page)}_n"
    number = found.frequencies[0] if found.frequencies else math.nan
    named = any(atom in printer.notation.names for atom in stiffness.atoms)
    frequency = root(hold(stiffness) / mass) if named else tidy_root(stiffness / mass, signs)
    result = numbers.with_unit(numbers.number(number), "rad/s") if found.frequencies else ""
    facts["lines"].append(
        _worked(page, printer, about, omega, frequency, r"\sqrt{\mathsf K/\mathsf M}", result)
    )
    if damping:
        zeta = found.damping_ratios[0] if found.frequencies else math.nan
        product = simplest(hold(stiffness) * hold(mass), signs.given)
        ratio = hold(damping) / (root(product) if named else tidy_root(product, signs)) / 2
        general = r"\frac{\mathsf C}{2\sqrt{\mathsf K\mathsf M}}"
        result = numbers.number(zeta) if found.frequencies else ""
        facts["lines"].append(_worked(page, printer, about, r"\zeta", ratio, general, result))
        if page.system.has_numbers:
            facts |= {
                "zeta": zeta,
                "zeta_text": numbers.number(zeta),
                "damped": page.quantity(number * math.sqrt(max(0, 1 - zeta**2)), dim.RATE),
            }
    named_only = any(r"\mathsf" in line.right for line in facts["lines"])
    return facts | {
        "coefficients": _coefficients(page, about) if named_only else None,
    }


def _coefficients(page: Sheet, about: Equilibrium) -> list[str]:
    """Of the one linear equation, by name, with their values if there are any."""
    found, (q,) = about.vibration, about.model.point
    stiffness = dim.ENERGY / page.system.coordinates[q] ** 2
    texts = []
    for letter, value, order in zip(
        "MCK", (found.mass, found.damping, found.stiffness), (2, 1, 0), strict=True
    ):
        unit = page.system.units.coherent(stiffness * dim.DURATION**order)
        number = f"={numbers.quantity(value.item(), unit)}" * page.system.has_numbers
        texts += [rf"\mathsf {letter}{number}"] * bool(value.item())
    return texts


def frequency_equation(
    page: Sheet, printer: Printer, about: Equilibrium, squares: list[Sum] | None
) -> dict[str, Any] | None:
    """det(K − ω²M) = 0 as a polynomial in ω², with its roots where they are short."""
    model, omega = about.model, frequency_symbol(page)
    if about.vibration.gyroscopic or not (len(model.mass) == 2 or squares):
        return None
    polynomial = compact(determinant(dynamic_stiffness(model, Sum.of(SQUARE))))
    if size(polynomial) > (2 if page.system.has_numbers else 4) * SHORT:
        return None
    shared = common_factor(polynomial).subs({SQUARE: Sum.of(1)})
    polynomial /= shared * (-1) ** (len(model.mass) + shared.negative)
    terms: list[tuple[bool, str]] = []
    for power in range(len(model.mass) + 1):
        held = hold(grouped(simplest(polynomial.at_zero([SQUARE]), {}), page.notation))
        polynomial = polynomial.diff(SQUARE) / (power + 1)
        factor = printer.coefficient(-held if held.negative else held)
        text = joined([factor * (factor != "1"), f"{omega}_n^{2 * power}"]) if power else factor
        terms[:0] = [(held.negative, text)] * bool(held)
    signs = page.system.signs.at(about.vibration.values)
    return {
        "equation": [Line(signed_sum(terms), "0", page.label(SECTION, "frequency"))],
        "roots": [
            f"{omega}_{k}^2={printer.whole(root)}" for k, root in enumerate(squares or (), 1)
        ],
        "unordered": any(signs.of(b - a) is None for a, b in pairwise(squares or ())),
    }


def numeric_frequency_equation(page: Sheet, about: Equilibrium) -> list[Line] | None:
    found = about.vibration
    if found.gyroscopic or len(found.mass) > MOST_IN_POLYNOMIAL or not page.system.has_numbers:
        return None
    squares = found.squares
    sizes, terms = np.poly(-abs(squares)), []
    for index, factor in enumerate(np.poly(squares).real):
        power = 2 * (len(squares) - index)
        parts = [numbers.number(abs(factor), 4, trim=True)] * bool(index)
        text = r"\,".join(parts + [f"{frequency_symbol(page)}_n^{power}"] * bool(power))
        terms += [(bool(factor < 0), text)] * bool(abs(factor) > 1e-10 * sizes[index])
    return [Line(signed_sum(terms), "0")]


def verdict_in_symbols(page: Sheet, damping: Matrix, stiffness: Matrix) -> dict[str, Any]:
    found = stability_in_symbols(damping, stiffness, page.system.signs)
    return {
        "kind": found.verdict,
        "cause": found.cause,
        "conditions": inequalities(page, found.conditions),
        "damped": any(map(any, damping)),
        "taken": taken_signs(page, (entry for row in (*damping, *stiffness) for entry in row)),
    }


def stability(page: Sheet, equilibria: Sequence[Equilibrium]) -> dict[str, Any]:
    about, numeric = equilibria[0], page.system.has_numbers
    table = [_behaviour(page, other) for other in equilibria]
    widths = (max(width(",".join(row[key])) for row in table) for key in ("position", "roots"))
    return {
        "count": len(about.model.point),
        "gyroscopic": about.vibration.gyroscopic,
        "damped": bool(about.vibration.damping.any()),
        "s": page.fresh("s", "lambda", "p"),
        "omega": frequency_symbol(page),
        "polynomial": numeric_frequency_equation(page, about),
        "frequencies": frequencies(page, about) if numeric else None,
        "table": table if numeric else None,
        "verdict": None
        if numeric
        else verdict_in_symbols(page, about.model.damping, about.model.stiffness),
        "short_table": sum(widths) < 260,
    }


def _behaviour(page: Sheet, about: Equilibrium) -> dict[str, Any]:
    roots, coordinates = about.vibration.roots, page.system.coordinates
    texts, seen = [], []
    for value in roots.tolist():
        mirrored = (
            value.real < 0 and not value.imag and any(np.isclose(-value, other) for other in roots)
        )
        if value.imag >= 0 and not mirrored and not (value == 0 and 0 in seen):
            both = (
                not value.imag
                and value.real > 0
                and any(np.isclose(-value, other) for other in roots)
            )
            real = (r"\pm" * both + numbers.number(value.real)) * bool(value.real or not value.imag)
            texts.append(real + (rf"\pm{numbers.number(value.imag)}i" if value.imag else ""))
            seen.append(value)
    moving = roots[roots != 0]
    return {
        "position": [
            f"{page.tex(q)}={page.quantity(about.position[q], coordinates[q], trim=True)}"
            for q in about.model.point
        ],
        "roots": texts,
        "stable": about.vibration.stable,
        "growing": int((roots.real > 0).sum()),
        "drifts": bool((roots == 0).any()),
        "decays": bool(moving.size) and bool((moving.real < 0).all()),
        "undamped": bool((moving.real == 0).all()),
    }
