"""Energies, generalised forces, the partial derivatives and Lagrange's equations."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum, hold, total
from mechsolve.algebra.tidy import tidy
from mechsolve.derive.abbreviations import abbreviated
from mechsolve.derive.lagrange.equations import Effort, Energy
from mechsolve.document.grouping import grouped
from mechsolve.model.mechanism import Body
from mechsolve.render.page import Page
from mechsolve.render.tex import display
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import bracketed, joined, signed_sum

SECTION = "lagrange"


def view(page: Page) -> dict[str, Any]:
    derivation, mechanism, names = page.derivation, page.mechanism, page.energy_names
    method = derivation.lagrange

    def short(value: Sum) -> Sum:
        return abbreviated(value, derivation.abbreviations)

    lagrangian = short(method.kinetic) - method.potential
    rows = method.rows
    partials = [
        [page.math(short(getattr(row, part))) for row in rows.values()]
        for part in ("momentum", "momentum_rate", "gradient")
    ]
    finished = {q: _finished(page, q, row.equation) for q, row in rows.items()}
    return {
        "names": names,
        "kinetic": _energy(page, names["T"], method.kinetic_terms, "T"),
        "potential": _energy(page, names["U"], method.potential_terms, "U"),
        "weighs": any(term.kind == "weight" for term in method.potential_terms),
        "speeds": [
            page.ref("kinematics", "velocity", b.com)
            for b in mechanism.bodies.values()
            if b.shape.mass and len(derivation.newton_euler.movement.acceleration_terms(b.com)) > 1
        ],
        "relations": [
            page.ref("kinematics", q, otherwise="the constraints") for q in mechanism.dependent
        ],
        "abbreviations": [
            page.tex(a.name) for a in derivation.abbreviations if lagrangian.has([a.name])
        ],
        "lagrangian": [
            Line(
                names["L"],
                f"{names['T']}-{names['U']}=" * bool(method.potential)
                + _in_order(page, short(method.kinetic), -method.potential),
                page.label(SECTION, "L"),
            )
        ],
        "efforts": list(dict.fromkeys(_effort(page, effort) for effort in method.efforts)),
        "work": [
            Line(
                rf"\delta {names['W']}",
                signed_sum(_virtual_work(page, effort) for effort in method.efforts),
                page.label(SECTION, "W"),
            )
        ],
        "forces": [
            f"{names['Q']}_{{{page.tex(q)}}}={page.math(row.force)}" for q, row in rows.items()
        ],
        "coordinates": [page.tex(q) for q in rows],
        "rates": [page.tex(dot(q)) for q in rows],
        "partials": partials,
        "tabular": sum(max(map(width, column)) + 22 for column in zip(*partials, strict=True))
        < LINE,
        "transposed": sum(max(*map(width, row), 30) + 22 for row in partials) + 20 < LINE + 40,
        "cancelled": {
            page.tex(q): _cancelled(page, short(row.momentum_rate), short(row.gradient))
            for q, row in rows.items()
        },
        "lines": [page.line(equation, SECTION, q) for q, equation in finished.items()],
        "settled": bool(derivation.steady)
        or any(finished[q].lhs != short(rows[q].equation.lhs) for q in rows),
    }


def _finished(page: Page, q: Symbol, equation: Equation) -> Equation:
    """Dampers move to the left, as in the boxed Newton-Euler equations."""
    derivation = page.derivation
    applied = derivation.newton_euler.applied[q]
    damping = tidy(applied - equation.rhs)
    return Equation(derivation.finished(equation.lhs + damping), applied.subs(derivation.steady))


def _in_order(page: Page, *parts: Sum) -> str:
    return signed_sum(
        term
        for part in parts
        for term in page.math.terms(grouped(part, page.notation), lead_positive=False)
    )


def _energy(page: Page, name: str, terms: tuple[Energy, ...], key: str) -> str | None:
    if not terms:
        return None
    parts, lines = [("", display.plain_block(name))], []
    for index, term in enumerate(terms):
        value = hold(term.value) if term.kind == "weight" else term.value
        size = -value if value.negative else value
        bare = len(size) == 1 or (len(terms) == 1 and not value.negative)
        text = page.math(size) if bare else bracketed(page.math(size))
        sign = ("=" if index == 0 else "") + ("-" if value.negative else "+" * bool(index))
        note = _note(page, term, terms)
        parts.append((sign, display.noted(text, note) if terms[1:] else display.plain_block(text)))
        lines.append((value.negative, text))
    label = page.label(SECTION, key)
    return display.blocks(parts, label) or display.display([Line(name, signed_sum(lines), label)])


def _note(page: Page, term: Energy, terms: tuple[Energy, ...]) -> str:
    if not isinstance(term.source, Body):
        return page.element(term.source)
    noun = page.noun(term.source)
    if term.kind == "weight":
        return noun if "weight" in noun or len(noun) > 8 else f"weight of {noun}"
    return f"{noun}, {term.kind}" if sum(t.source is term.source for t in terms) > 1 else noun


def _effort(page: Page, effort: Effort) -> str:
    if isinstance(effort.source, Body):
        size = effort.work.effort
        return f"the {effort.kind} ${page.tex(-size if size.negative else size)}$"
    words = page.element(effort.source)
    given = getattr(effort.source, "value", None)
    short = given is not None and given.lone_symbol is not None and "$" not in words
    return f"the {words}" + (f" ${page.tex(given)}$" if short and given is not None else "")


def _virtual_work(page: Page, effort: Effort) -> tuple[bool, str]:
    speed = tidy(
        effort.work.speed.subs(page.derivation.lagrange.relations).opened(page.mechanism.rates)
    )
    force = hold(effort.work.effort.subs(page.derivation.lagrange.relations))
    slopes = {
        q: hold(slope) for q in page.derivation.lagrange.rows if (slope := speed.diff(dot(q)))
    }
    flipped = all(slope.negative for slope in slopes.values())
    terms = [(slope.negative != flipped, _variation(page, slope, q)) for q, slope in slopes.items()]
    terms.sort(key=lambda term: term[0])
    plain = len(terms) == 1 and all(slope.number in (1, -1) for slope in slopes.values())
    moved = terms[0][1] if plain else bracketed(signed_sum(terms))
    size = -force if force.negative else force
    return force.negative != flipped, joined([page.math.factor(size), r"\," + moved])


def _variation(page: Page, slope: Sum, q: Symbol) -> str:
    size = -slope if slope.negative else slope
    return (rf"{page.math.factor(size)}\," if size != Sum.of(1) else "") + rf"\delta {page.tex(q)}"


def _cancelled(page: Page, rate: Sum, gradient: Sum) -> str | None:
    common = total(term for term in gradient if term.terms.items() <= rate.terms.items())
    text = page.tex(-common if common.negative else common)
    return text if common and width(text) < 150 else None
