"""The equations of motion: boxed, in matrix form, decoupled, and in state space."""

from typing import Any

from mechsolve.algebra.linear import cofactor, determinant
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import Sum, hold, symbol
from mechsolve.derive.abbreviations import Abbreviation
from mechsolve.derive.decoupling import Block
from mechsolve.derive.derivation import FrictionContact
from mechsolve.derive.statics import forces_at_rest
from mechsolve.model import dimensions as dim
from mechsolve.render.page import Page
from mechsolve.render.tex import display
from mechsolve.render.tex.display import LINE, Line
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import Printer, bracketed, joined, signed_sum

SECTION = "equations"
LONGEST_SOLUTION = 2.6 * LINE  # a longer decoupled equation is written with named entries


def view(page: Page) -> dict[str, Any]:
    derivation, mechanism = page.derivation, page.mechanism
    method = derivation.newton_euler
    found = {
        "sources": [page.ref("newton-euler", method.rows[q]) for q in derivation.rows],
        "abbreviations": [_abbreviation(page, a) for a in derivation.abbreviations],
        "statics": _statics(page),
        "cancelled": any(
            method.rows[q].lhs.has(mechanism.gravity.symbols)
            and not row.internal.has(mechanism.gravity.symbols)
            for q, row in derivation.rows.items()
        ),
        "steady": [
            f"{page.tex(name)}={page.tex(value)}" for name, value in derivation.steady.items()
        ],
        "lines": [page.line(row.equation, SECTION, q) for q, row in derivation.rows.items()],
        "driven": any(row.applied for row in derivation.rows.values()),
        "rubs": [_contact(page, contact) for contact in derivation.friction_contacts],
    }
    if not derivation.rows or "forms" not in page.sections:
        return found
    blocks = [_block(page, block) for block in derivation.blocks]
    named = any(block["named"] for block in blocks)
    return found | {
        "matrix": _matrix_form(page, named),
        "blocks": blocks,
        "state": _state_space(page, named),
    }


def _abbreviation(page: Page, abbreviation: Abbreviation) -> dict[str, Any]:
    parameter = page.mechanism.parameters[abbreviation.name]
    definition = page.inline.whole(abbreviation.definition)
    value = (
        ""
        if parameter.value is None
        else "=" + page.quantity(parameter.value, parameter.dimension, trim=True)
    )
    return {
        "formula": f"{page.math(abbreviation.name)}={definition}{value}",
        "about_pin": abbreviation.about_pin,
        "is_mass": page.mechanism.coordinates[abbreviation.coordinate] == dim.LENGTH,
        "coordinate": page.tex(abbreviation.coordinate),
    }


def _statics(page: Page) -> dict[str, Any] | None:
    derivation, mechanism = page.derivation, page.mechanism
    if not derivation.preloads:
        return None
    rests = [
        forces_at_rest(derivation.newton_euler.rows[q].lhs, mechanism, derivation.names)
        for q in derivation.rows
    ]
    results = []
    for name, value in derivation.preloads.items():
        parameter = mechanism.parameters[name]
        number = (
            ""
            if parameter.value is None or not value
            else "=" + page.quantity(parameter.value, parameter.dimension)
        )
        results.append(f"{page.math(name)}={page.math(value)}{number}")
    lines = [Line(page.math(rest), "0") for rest in rests if rest]
    return {
        "lines": lines,
        "results": results,
        "shared": len(lines) < len(results),
        "compressed": any(value.negative for value in derivation.preloads.values()),
    }


def _contact(page: Page, contact: FrictionContact) -> dict[str, Any]:
    normal = page.derivation.finished(contact.normal)
    limit, slip = f"|{page.tex(contact.normal_name)}|", page.math.whole(contact.speed)
    slip = slip if contact.speed.lone_symbol is not None else bracketed(slip)
    law = rf"{page.math.factor(contact.mu_kinetic)}\,{limit}\operatorname{{sgn}}{slip}"
    return {
        "body": contact.body,
        "force": page.tex(contact.force),
        "speed": page.tex(contact.speed),
        "acceleration": page.tex(contact.acceleration),
        "limit": f"{page.inline.factor(contact.mu_static)}\\,{limit}",
        "lines": [
            Line(page.math(contact.force), law, page.label(SECTION, contact.force)),
            Line(
                page.math(contact.normal_name),
                page.math(normal),
                page.label(SECTION, contact.normal_name),
            ),
        ],
    }


def _matrix_form(page: Page, named: bool) -> dict[str, Any] | None:
    derivation, mechanism = page.derivation, page.mechanism
    rows = list(derivation.rows.values())
    if len(rows) < 2:
        return None
    inertial = [row.inertia.at_zero(derivation.accelerations) for row in rows]
    damping = [row.internal.part_with(mechanism.rates) for row in rows]
    restoring = [row.internal - part for row, part in zip(rows, damping, strict=True)]
    squares = all(
        any(p == 2 for a, p in m if a in mechanism.rates) for v in inertial for m in v.terms
    )
    weighs = [
        term.has(mechanism.gravity.symbols)
        or any(b.shape.mass.symbols & term.atoms for b in mechanism.bodies.values())
        for v in restoring
        for term in v
    ]
    notes = (
        "centripetal" if squares else "inertial",
        "damping",
        " and ".join(["springs"] * (not all(weighs)) + ["gravity"] * any(weighs)),
    )

    def noted(entries: list[Sum], note: str) -> display.Block:
        block = display.column([page.math(entry) for entry in entries])
        return display.noted(block.tex, note, block.width)

    mass = display.matrix([[page.math(entry) for entry in row] for row in derivation.mass])
    parts = [
        ("", display.noted(mass.tex, "mass matrix", mass.width)),
        ("", display.column(list(map(page.math, derivation.accelerations)))),
    ]
    parts += [
        ("+", noted(v, note))
        for v, note in zip((inertial, damping, restoring), notes, strict=True)
        if any(v)
    ]
    applied = [row.applied for row in rows]
    parts.append(
        ("=", noted(applied, "applied") if any(applied) else display.column(["0"] * len(rows)))
    )
    fits = mass.width + parts[1][1].width < LINE and len(rows) <= 8
    whole = display.blocks(parts, page.label(SECTION, "matrix")) if fits else None
    entries = []
    if whole is None:
        entries = [
            Line(_entry(i, j, len(rows)), page.math(entry))
            for i, row in enumerate(derivation.mass)
            for j, entry in enumerate(row)
            if j >= i and entry
        ]
    loads = [
        Line(rf"\mathsf{{b}}_{{{i + 1}}}", page.math(load))
        for i, load in enumerate(derivation.load)
    ]
    return {"whole": whole, "entries": entries, "loads": loads if named or whole is None else []}


def _entry(i: int, j: int, size: int) -> str:
    return rf"\mathsf{{M}}_{{{min(i, j) + 1}{',' * (size > 9)}{max(i, j) + 1}}}"


def _block(page: Page, block: Block) -> dict[str, Any]:
    coordinates = [page.mechanism.independent[i] for i in block.members]
    formulae = [page.math.ratio(*ratio) for ratio in block.accelerations]
    facts: dict[str, Any] = {
        "coordinates": page.symbols(list(map(ddot, coordinates))),
        "coupled": len(coordinates) > 1,
        "named": not formulae,
    }
    if block.determinant is None:
        return facts | {"lines": []}
    delta = Line(r"\Delta", page.math.whole(hold(block.determinant)))
    if facts["coupled"] and max(map(width, formulae)) > LONGEST_SOLUTION:
        delta, formulae = _with_named_entries(page, block)
        facts["named"] = True
    lines = [
        Line(page.math(ddot(q)), f, page.label(SECTION, ddot(q)))
        for q, f in zip(coordinates, formulae, strict=True)
    ]
    return facts | {"determinant": [delta], "lines": lines}


def _with_named_entries(page: Page, block: Block) -> tuple[Line, list[str]]:
    size = len(page.derivation.rows)
    entries = {
        (i, j): symbol(f"_M{min(i, j)}_{max(i, j)}") for i in block.members for j in block.members
    }
    loads = {i: symbol(f"_b{i}") for i in block.members}
    names = {name: _entry(i, j, size) for (i, j), name in entries.items()}
    names |= {name: rf"\mathsf{{b}}_{{{i + 1}}}" for i, name in loads.items()}
    printer = Printer(page.notation.renamed(names))
    matrix = [
        [Sum.of(entries[i, j]) if page.derivation.mass[i][j] else Sum() for j in block.members]
        for i in block.members
    ]
    formulae = []
    for column in range(len(matrix)):
        terms = [(cofactor(matrix, row, column), loads[i]) for row, i in enumerate(block.members)]
        top = signed_sum(
            (
                factor.negative,
                joined([printer.factor(-factor if factor.negative else factor), printer(load)]),
            )
            for factor, load in terms
            if factor
        )
        formulae.append(rf"\frac{{1}}{{\Delta}}{bracketed(top)}")
    return Line(r"\Delta", printer.as_it_is(determinant(matrix))), formulae


def _state_space(page: Page, named: bool) -> dict[str, Any]:
    derivation, coordinates = page.derivation, page.mechanism.independent
    states = [*coordinates, *map(dot, coordinates)]
    taken = {
        name.name.partition("_")[0].rstrip("0123456789")
        for name in (*page.mechanism.parameters, *page.mechanism.variables)
    }
    letter = next((c for c in ("z", "u", "w", "s", "y") if c not in taken), r"\xi")
    names = {state: f"{letter}_{{{index + 1}}}" for index, state in enumerate(states)}
    printer, n = Printer(page.notation.renamed(names)), len(coordinates)
    lines = []
    if not named:
        rates = [names[dot(q)] for q in coordinates] + [
            printer.ratio(*derivation.decoupled[q]) for q in coordinates
        ]
        lines = [
            Line(rf"\dot{{{letter}}}_{{{index + 1}}}", rate) for index, rate in enumerate(rates)
        ]
    paired = lines and max(width(line.right or "") for line in lines) < LINE - 100
    return {
        "letter": letter,
        "definition": [f"{names[state]}={page.tex(state)}" for state in states],
        "lines": lines,
        "pairs": list(zip(lines[:n], lines[n:], strict=True)) if paired else None,
    }
