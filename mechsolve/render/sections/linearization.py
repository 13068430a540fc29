"""The equilibrium, the linear equations, their frequencies and their stability."""

import math
from typing import Any

import numpy as np
from sympy import Expr, Symbol

from mechsolve.algebra.linear import determinant
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum, common_factor, hold, inside, power_of, root, symbol
from mechsolve.algebra.tidy import compact, simplest, size
from mechsolve.derive.instants import Moment
from mechsolve.derive.linearization import LinearModel
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.render.page import Page
from mechsolve.render.tex import display, numbers
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.grouping import grouped
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.render.tex.printer import BREAK, Printer, joined, signed_sum, unmarked
from mechsolve.verify.solution import Equilibrium

SECTION = "linearization"
LONGEST_FORMULA = 190.0  # points
SHORT = 40  # the size up to which a frequency is worth its formula


def view(page: Page) -> dict[str, Any]:
    mechanism, about = page.mechanism, page.solution.equilibria[0]
    model, numeric = about.model, mechanism.has_numbers
    printer = equilibrium_printer(page, model)
    shifts = deviations(page, model)
    held = {name: value for name, value in model.held.items() if value}
    driving = [
        name
        for name in (*mechanism.inputs, *mechanism.motion)
        if name not in held and dot(name) not in held
    ]
    table = [_behaviour(page, other) for other in page.solution.equilibria]
    return {
        "held": [f"{page.tex(name)}={page.tex(value)}" for name, value in held.items()],
        "zeroed": [page.tex(name) for name in driving],
        "steady": any(name in mechanism.rates for name in held),
        "timed": any(row.applied.has([TIME]) for row in page.derivation.rows.values()),
        "statics": [Line(page.math(rest), "0") for rest in model.statics if rest],
        "loose": [
            page.tex(q)
            for q in mechanism.independent
            if not any(rest.has([q]) for rest in model.statics)
        ],
        "position": [_position(page, printer, about, q) for q in mechanism.independent],
        "lengths": [
            f"{printer(Sum.of(atom))}"
            for atom in printer.notation.names
            if atom not in page.notation.names
        ],
        "shifts": [
            f"{shifts[q]}={page.tex(q)}-{printer(model.point[q])}" for q in shifts if model.point[q]
        ],
        "equation": _equation(page, printer, model, shifts),
        "numbers": _numeric_matrices(page, about) if numeric and len(shifts) > 1 else None,
        "single": _single(page, printer, about) if len(shifts) == 1 else None,
        "pair": _pair(page, printer, about) if len(shifts) == 2 else None,
        "s": page.fresh("s", "lambda", "p"),
        "omega": frequency_symbol(page),
        "frequencies": frequencies(page, about) if numeric else None,
        "rigid": int((about.vibration.roots == 0).sum()) // 2 if numeric else 0,
        "table": table if numeric else None,
        "short_table": sum(
            max(width(",".join(row[key])) for row in table) for key in ("position", "roots")
        )
        < 260,
    }


def frequency_symbol(page: Page) -> str:
    """The stem for natural frequencies; they always have a subscript."""
    taken = any(name.name.startswith("omega_") for name in page.mechanism.parameters)
    return r"\nu" if taken else r"\omega"


def equilibrium_printer(page: Page, model: LinearModel) -> Printer:
    names: dict[Expr, str] = {}
    for atom, (name, _) in page.lengths.items():
        there = power_of(atom).subs(page.derivation.newton_euler.relations).subs(model.point)
        names |= {a: symbol_tex(f"{name}_e") for a in there.atoms if a.is_Pow}
    return Printer(page.notation.renamed(names))


def deviations(page: Page, model: LinearModel) -> dict[Symbol, str]:
    """A coordinate whose equilibrium is not 0 gets a tilde for its small part."""

    def marked(q: Symbol) -> str:
        head, underscore, rest = page.tex(q).partition("_")
        return rf"\tilde{{{head}}}{underscore}{rest}"

    return {q: marked(q) if value else page.tex(q) for q, value in model.point.items()}


def equilibrium_dimensions(page: Page, model: LinearModel) -> dict[Symbol, Dimension]:
    return {v.expr: page.mechanism.coordinates[q] for q, v in model.point.items() if v.symbols}


def _position(page: Page, printer: Printer, about: Equilibrium, q: Symbol) -> str:
    value, dimension = about.model.point[q], page.mechanism.coordinates[q]
    if not value.symbols:
        return f"{page.tex(q)}={printer(value)}"
    formula = about.model.solved.get(value.expr)
    parts = [
        page.tex(q),
        printer(value),
        formula is not None and printer.whole(simplest(formula, about.vibration.values)),
    ]
    parts.append(page.mechanism.has_numbers and page.quantity(about.position[q], dimension))
    return "=".join(part for part in parts if part)


def _rated(name: str, accent: str) -> str:
    head, underscore, rest = name.partition("_")
    return rf"\{accent}{{{head}}}{underscore}{rest}" if accent else name


def _equation(
    page: Page, printer: Printer, model: LinearModel, shifts: dict[Symbol, str]
) -> dict[str, Any]:
    label = page.label(SECTION, "linear")
    forcing = [force.subs(page.derivation.steady) for force in model.forcing]
    orders = [
        (m, a)
        for m, a in ((model.mass, "ddot"), (model.damping, "dot"), (model.stiffness, ""))
        if any(map(any, m))
    ]
    if len(shifts) == 1:
        (name,) = shifts.values()
        held = [(hold(grouped(matrix[0][0], page.notation)), accent) for matrix, accent in orders]
        terms = [
            (
                v.negative,
                joined(
                    [
                        printer.coefficient(-v if v.negative else v) * (v**2 != Sum.of(1)),
                        r"\," + _rated(name, accent),
                    ]
                ),
            )
            for v, accent in held
        ]
        return {
            "whole": display.display(
                [Line(signed_sum(terms), printer(forcing[0]), label)], boxed=True
            )
        }
    parts: list[tuple[str, display.Block]] = []
    for matrix, accent in orders:
        block = display.matrix([list(map(printer.whole, row)) for row in matrix])
        states = display.column([_rated(name, accent) for name in shifts.values()])
        parts.append(
            ("+" * bool(parts), display.Block(block.tex + states.tex, block.width + states.width))
        )
    whole = (
        display.blocks([*parts, ("=", display.column(list(map(printer, forcing))))], label)
        if len(shifts) <= 8
        else None
    )
    if whole:
        return {"whole": whole}
    entries = [
        Line(rf"\mathsf{{{letter}}}_{{{i + 1}{',' * (len(shifts) > 9)}{j + 1}}}", printer(entry))
        for letter, matrix in zip("MCK", (model.mass, model.damping, model.stiffness), strict=True)
        for i, row in enumerate(matrix)
        for j, entry in enumerate(row)
        if entry and not (j < i and entry == matrix[j][i])
    ]
    entries += [
        Line(rf"\mathsf{{f}}_{{{i + 1}}}", printer(force))
        for i, force in enumerate(forcing)
        if force
    ]
    return {"whole": None, "entries": entries, "damped": any(map(any, model.damping))}


def _numeric_matrices(page: Page, about: Equilibrium) -> str | None:
    units, found = page.mechanism.units, about.vibration
    sizes = np.array(
        [units.coherent(page.mechanism.coordinates[q]).in_si for q in page.mechanism.independent]
    )
    scale = np.outer(sizes, sizes) / units.coherent(dim.ENERGY).in_si
    parts: list[tuple[str, display.Block]] = []
    for letter, matrix in zip("MCK", (found.mass, found.damping, found.stiffness), strict=True):
        if matrix.any():
            # Entries have unlike units, so each is weighed against its own two inertias.
            relative = abs(matrix) / np.sqrt(np.outer(found.mass.diagonal(), found.mass.diagonal()))
            cleaned = np.where(relative > 1e-12 * relative.max(), matrix, 0) * scale
            block = display.matrix(
                [[numbers.number(x, 4, trim=True) for x in row] for row in cleaned]
            )
            parts.append(
                (
                    r",\quad" * bool(parts),
                    display.Block(rf"\mathsf{{{letter}}}={block.tex}", block.width + 28),
                )
            )
    text = display.blocks(parts) if len(sizes) <= 8 else None
    return text and text.replace("\\notag\\\\*\n&\\qquad{},\\quad", ",\\notag\\\\*\n&")


def _worked(
    page: Page,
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
        return Line(name, f"{BREAK}=".join([general, *[result] * page.mechanism.has_numbers]))
    if page.mechanism.has_numbers:
        put_in = page.substituted(
            formula, about.vibration.values, equilibrium_dimensions(page, about.model)
        )
        parts += [put_in] * bool(formula.symbols and width(put_in) < 0.6 * LINE) + [result]
    return Line(name, f"{BREAK}=".join(parts))


def _single(page: Page, printer: Printer, about: Equilibrium) -> dict[str, Any]:
    model, found = about.model, about.vibration
    (mass,), (damping,), (stiffness,) = model.mass[0], model.damping[0], model.stiffness[0]
    facts: dict[str, Any] = {
        "stiffness": unmarked(page.inline(stiffness)) if size(stiffness) < 14 else None,
        "lines": [],
        "coefficients": None,
    }
    if not found.frequencies and (
        page.mechanism.has_numbers or not stiffness or stiffness.negative
    ):
        return facts
    moment = Moment(page.derivation, {}, found.values, (), {})
    omega = f"{frequency_symbol(page)}_n"
    number = found.frequencies[0] if found.frequencies else math.nan
    named = any(atom in printer.notation.names for atom in stiffness.atoms)
    frequency = root(hold(stiffness) / mass) if named else moment.root(stiffness / mass)
    result = numbers.with_unit(numbers.number(number), "rad/s") if found.frequencies else ""
    facts["lines"].append(
        _worked(page, printer, about, omega, frequency, r"\sqrt{\mathsf K/\mathsf M}", result)
    )
    if damping and found.frequencies:
        zeta = found.damping_ratios[0]
        product = simplest(hold(stiffness) * hold(mass), found.values)
        ratio = hold(damping) / (root(product) if named else moment.root(product)) / 2
        general = r"\frac{\mathsf C}{2\sqrt{\mathsf K\mathsf M}}"
        facts["lines"].append(
            _worked(page, printer, about, r"\zeta", ratio, general, numbers.number(zeta))
        )
        if page.mechanism.has_numbers:
            facts |= {
                "zeta": zeta,
                "zeta_text": numbers.number(zeta),
                "damped": page.quantity(number * math.sqrt(max(0, 1 - zeta**2)), dim.RATE),
            }
    named_only = any(r"\mathsf" in line.right for line in facts["lines"])
    return facts | {
        "coefficients": _coefficients(page, about) if named_only else None,
        "conditional": len(stiffness.opened()) > 1 and any(t.negative for t in stiffness.opened()),
    }


def _coefficients(page: Page, about: Equilibrium) -> list[str]:
    """Of the one linear equation, by name, with their values if there are any."""
    found, (q,) = about.vibration, page.mechanism.independent
    stiffness = dim.ENERGY / page.mechanism.coordinates[q] ** 2
    texts = []
    for letter, value, order in zip(
        "MCK", (found.mass, found.damping, found.stiffness), (2, 1, 0), strict=True
    ):
        unit = page.mechanism.units.coherent(stiffness * dim.DURATION**order)
        number = f"={numbers.quantity(value.item(), unit)}" * page.mechanism.has_numbers
        texts += [rf"\mathsf {letter}{number}"] * bool(value.item())
    return texts


def _pair(page: Page, printer: Printer, about: Equilibrium) -> dict[str, Any] | None:
    """det(K − ω²M) = 0 as a quadratic in ω², with its roots where they are short."""
    model = about.model
    if about.vibration.gyroscopic:
        return None
    square = symbol("_square")
    rows = zip(model.stiffness, model.mass, strict=True)
    polynomial = determinant([[k - m * square for k, m in zip(*row, strict=True)] for row in rows])
    c, b, a = (
        compact(part.at_zero([square]))
        for part in (polynomial, polynomial.diff(square), polynomial.diff(square).diff(square) / 2)
    )
    if size(a) + size(b) + size(c) > 3 * SHORT:
        return None
    shared = common_factor(a * square**2 + b * square + c).subs({square: Sum.of(1)})
    a, b, c = a / shared, b / shared, c / shared
    omega = frequency_symbol(page) + "_n"
    held = [
        (hold(grouped(v, page.notation)), power)
        for v, power in ((a, f"{omega}^4"), (b, f"{omega}^2"), (c, ""))
        if v
    ]
    terms = [
        (
            v.negative,
            joined(
                [
                    printer.coefficient(-v if v.negative else v)
                    * (v not in (Sum.of(1), Sum.of(-1)) or not power),
                    power,
                ]
            ),
        )
        for v, power in held
    ]
    facts: dict[str, Any] = {
        "equation": [Line(signed_sum(terms), "0", page.label(SECTION, "frequency"))],
        "roots": None,
    }
    moment = Moment(page.derivation, {}, about.vibration.values, (), {})
    discriminant = (b**2 - a * c * 4).opened()
    if len(discriminant) <= 12 and evaluate(discriminant, about.vibration.values) > 0:
        spread = moment.root(discriminant)
        roots = [
            simplest(
                (-b + spread * sign) / a / 2 if c else -b / a * (sign > 0), about.vibration.values
            )
            for sign in (-1, 1)
        ]
        if sum(map(size, roots)) <= SHORT * 0.6 and not any(
            a.is_Pow and size(inside(a)) > 3 for r in roots for a in r.atoms
        ):
            facts["roots"] = [f"{omega}^2={printer.whole(value)}" for value in roots]
    return facts


def frequencies(page: Page, about: Equilibrium) -> list[str]:
    stem, found = frequency_symbol(page), about.vibration.frequencies
    marks = ["n"] if len(found) == 1 else range(1, len(found) + 1)
    return [
        f"{stem}_{{{mark}}}={numbers.with_unit(numbers.number(value), 'rad/s')}"
        for mark, value in zip(marks, found, strict=True)
    ]


def _behaviour(page: Page, about: Equilibrium) -> dict[str, Any]:
    roots, coordinates = about.vibration.roots, page.mechanism.coordinates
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
            for q in page.mechanism.independent
        ],
        "roots": texts,
        "stable": about.vibration.stable,
        "growing": int((roots.real > 0).sum()),
        "drifts": bool((roots == 0).any()),
        "decays": bool(moving.size) and bool((moving.real < 0).all()),
        "undamped": bool((moving.real == 0).all()),
    }
