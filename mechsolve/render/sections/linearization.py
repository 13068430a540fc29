"""The equilibrium, and the linear equations of small motions about it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sympy import Expr, Symbol

from mechsolve.algebra.rates import TIME, dot, with_rates
from mechsolve.algebra.sums import Sum, hold, power_of
from mechsolve.algebra.tidy import simplest
from mechsolve.derive.governing import Governing, governing
from mechsolve.derive.linearization import LinearModel
from mechsolve.document.grouping import grouped
from mechsolve.model import dimensions as dim
from mechsolve.render.page import Page
from mechsolve.render.sections import free_vibration
from mechsolve.render.sections.frequencies import (
    SECTION,
    frequency_equation,
    one_frequency,
    stability,
)
from mechsolve.render.sheet import Sheet
from mechsolve.render.tex import display, numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.render.tex.printer import Printer, joined, signed_sum
from mechsolve.simulate.equilibrium import Equilibrium


def view(page: Page) -> dict[str, Any]:
    found = page.solution.equilibria
    printer = equilibrium_printer(page, found[0].model)
    facts = small_motions(
        page, governing(page.derivation), found, printer, page.solution.formulae.squares
    )
    first, *_ = deviations(page, found[0].model).values()
    return facts | {"free": free_vibration.view(page, first)}


def small_motions(
    page: Sheet,
    equations: Governing,
    equilibria: Sequence[Equilibrium],
    printer: Printer,
    squares: list[Sum] | None = None,
) -> dict[str, Any]:
    """Of any kind of system, about the first of the equilibria."""
    system, about = page.system, equilibria[0]
    model, numeric = about.model, system.has_numbers
    shifts = deviations(page, model)
    held = {name: value for name, value in model.held.items() if value}
    given = [
        name for name in (*system.inputs, *system.coordinates) if name in equations.time_functions
    ]
    driving = [name for name in given if name not in held and dot(name) not in held]
    return {
        "held": [f"{page.tex(name)}={page.tex(value)}" for name, value in held.items()],
        "zeroed": [page.tex(name) for name in driving],
        "steady": any(name in system.rates for name in held),
        "timed": any(row.has([TIME]) for row in equations.residuals.values()),
        "rubs": bool(equations.frictions),
        "exact": _is_linear(page, equations, model),
        "statics": [Line(page.math(rest), "0") for rest in model.statics if rest],
        "loose": [
            page.tex(q) for q in equations.free if not any(rest.has([q]) for rest in model.statics)
        ],
        "position": [_position(page, printer, about, q) for q in equations.free],
        "lengths": [
            f"{printer(Sum.of(atom))}"
            for atom in printer.notation.names
            if atom not in page.notation.names
        ],
        "shifts": [
            signed_sum(
                [(False, f"{shifts[q]}={page.tex(q)}"), *printer.terms(-_nominal(model, q), False)]
            )
            for q in shifts
            if _nominal(model, q)
        ],
        "equation": _equation(page, printer, model, equations),
        "numbers": numeric_matrices(page, about) if numeric and len(shifts) > 1 else None,
        "single": one_frequency(page, printer, about) if len(shifts) == 1 else None,
        "pair": frequency_equation(page, printer, about, squares) if len(shifts) > 1 else None,
    } | stability(page, equilibria)


def _is_linear(page: Sheet, equations: Governing, model: LinearModel) -> bool:
    """Whether the equations are their own linear form, about 0."""
    states = with_rates(equations.free)
    slopes = (row.diff(name) for row in equations.residuals.values() for name in states)
    shifted = any(_nominal(model, q) for q in model.point) or equations.frictions
    return not shifted and not any(slope.has(page.system.variables) for slope in slopes)


def equilibrium_printer(page: Page, model: LinearModel) -> Printer:
    names: dict[Expr, str] = {}
    for atom, (name, _) in page.lengths.items():
        there = power_of(atom).subs(page.derivation.newton_euler.relations).subs(model.point)
        names |= {a: symbol_tex(f"{name}_e") for a in there.atoms if a.is_Pow}
    return Printer(page.notation.renamed(names))


def deviations(page: Sheet, model: LinearModel) -> dict[Symbol, str]:
    """A coordinate whose equilibrium is not 0 gets a tilde for its small part."""

    def marked(q: Symbol) -> str:
        head, underscore, rest = page.tex(q).partition("_")
        return rf"\tilde{{{head}}}{underscore}{rest}"

    return {q: marked(q) if _nominal(model, q) else page.tex(q) for q in model.point}


def _nominal(model: LinearModel, q: Symbol) -> Sum:
    """Where the coordinate would be without the small motion."""
    return model.point[q] + model.held[dot(q)] * TIME


def _position(page: Sheet, printer: Printer, about: Equilibrium, q: Symbol) -> str:
    value, dimension = about.model.point[q], page.system.coordinates[q]
    if not value.symbols:
        return f"{page.tex(q)}={printer(value)}"
    formula = about.model.solved.get(value.expr)
    given = page.system.signs.at(about.vibration.values).given
    parts = [
        page.tex(q),
        printer(value),
        formula is not None and printer.whole(simplest(formula, given)),
    ]
    parts.append(page.system.has_numbers and page.quantity(about.position[q], dimension))
    return "=".join(part for part in parts if part)


def _rated(name: str, accent: str) -> str:
    head, underscore, rest = name.partition("_")
    return rf"\{accent}{{{head}}}{underscore}{rest}" if accent else name


def _equation(
    page: Sheet, printer: Printer, model: LinearModel, equations: Governing
) -> dict[str, Any]:
    label, shifts = page.label(SECTION, "linear"), deviations(page, model)
    forcing = [force.subs(equations.steady) for force in model.forcing]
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


def numeric_matrices(page: Sheet, about: Equilibrium) -> str | None:
    units, found = page.system.units, about.vibration
    sizes = np.array([units.coherent(page.system.coordinates[q]).in_si for q in about.model.point])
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
