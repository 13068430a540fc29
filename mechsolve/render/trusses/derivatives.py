"""The adjoint method, its second-order extension, and the check by direct differentiation."""

from typing import Any

import numpy as np

from mechsolve.algebra.tidy import simplest, size
from mechsolve.derive.trusses.formulae import LONGEST, Formulae
from mechsolve.render.tables import table
from mechsolve.render.tex import display, numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.trusses.page import (
    MOST_COLUMNS,
    MOST_ROWS,
    TrussPage,
    array,
    common_power,
    per,
)
from mechsolve.render.trusses.statics import PART, symbolic, vectors
from mechsolve.render.trusses.view import View
from mechsolve.simulate.trusses.sensitivity import Sensitivity, cleaned

MOST_WORKED = 6  # measures
MOST_IN_SYMBOLS = 4  # design variables


def worked(page: TrussPage) -> dict[str, Sensitivity]:
    return dict(list(page.solved.sensitivities.items())[:MOST_WORKED])


def partial(above: str, *below: str, d: str = r"\partial ") -> str:
    if len(below) == 1:
        return rf"\frac{{{d}{above}}}{{{d}{below[0]}}}"
    both = f"{d}{{{below[0]}}}^2" if below[0] == below[1] else rf"{d}{below[0]}\,{d}{below[1]}"
    return rf"\frac{{{d.strip()}^2{above}}}{{{both}}}"


def _names(page: TrussPage) -> list[str]:
    return [page.tex(name) for name in page.truss.design]


def rates_view(page: TrussPage, drawing: View) -> dict[str, Any]:
    solved, formulae = page.solved, page.solution.formulae
    moved = abs(solved.analysis.design.first).sum(axis=1)
    found: dict[str, Any] = {
        "changes": {key for key, part in solved.layout.data.items() if moved[part].any()},
        "linear": solved.analysis.design.second is None,
        "symbolic": _rates_in_symbols(page, formulae) if formulae else [],
        "pseudo_loads": None,
    }
    if page.truss.has_numbers:
        force = abs(solved.response("force")).max()
        columns = cleaned(solved.analysis.pseudo_loads.toarray(), force / solved.scales)
        found["pseudo_loads"] = _by_variable(
            page, r"\mathbf r", columns, "force", "The pseudo-loads."
        )
    return found


def _rates_in_symbols(page: TrussPage, formulae: Formulae) -> list[str]:
    displays = []
    for name in page.truss.design[: 2 * MOST_IN_SYMBOLS]:
        rate, b = formulae.derivative(name), page.tex(name)
        if any(entry for row in rate.stiffness for entry in row):
            left = partial(r"\mathbf K", b)
            displays.append(symbolic(page, left, "K", rate.stiffness, partial("{}", b)))
        if any(rate.loads):
            column = display.column([page.math(entry) for entry in rate.loads])
            displays.append(display.blocks([(partial(r"\mathbf Q", b) + "=", column)]) or "")
    return displays


def _by_variable(
    page: TrussPage, letter: str, columns: np.ndarray, kind: str, caption: str
) -> str | None:
    """One vector for each design variable, if they are few enough to print."""
    if len(columns) > MOST_ROWS // 2 or columns.shape[1] > MOST_COLUMNS + 2:
        return None
    unit = page.units[kind]
    scaled = (columns * page.design_units / unit.in_si).T
    entries = [
        (f"{letter}_{{{j}}}", column, per(unit, page.unit_of(name)))
        for j, (name, column) in enumerate(zip(page.truss.design, scaled, strict=True), 1)
    ]
    return vectors(page, entries, caption)


def adjoint_view(page: TrussPage, drawing: View) -> dict[str, Any]:
    return {"measures": [_gradient(page, name, own) for name, own in worked(page).items()]}


def _gradient(page: TrussPage, name: str, own: Sensitivity) -> dict[str, Any]:
    psi, unit, units = page.measure(name), page.units[own.measure.kind], page.units
    found = {"psi": psi, "measure": own.measure, "closed": closed_forms(page, name)}
    if not page.truss.has_numbers:
        return found
    load = own.adjoint_load * units["displacement"].in_si / unit.in_si
    columns = [
        (rf"\partial {psi}/\partial\mathbf z", load, per(unit, units["displacement"])),
        (
            r"\boldsymbol\lambda",
            own.adjoint * units["force"].in_si / unit.in_si,
            per(unit, units["force"]),
        ),
    ]
    return found | {
        "value": page.amount(own.value, own.measure.kind),
        "adjoint": own.adjoint_load.any()
        and vectors(page, columns, f"The adjoint load and the adjoint of ${psi}$."),
        "gradient": gradient_display(page, name, own, with_parts=True),
        "bounds": _bounds(page, psi, own),
        "strongest": _strongest(page, own),
    }


def closed_forms(page: TrussPage, name: str) -> str | None:
    """The measure and its gradient as formulae, as far as they are short."""
    form, formulae = page.solution.closed_forms.get(name), page.solution.formulae
    if form is None or formulae is None:
        return None
    psi = page.measure(name)
    lines = [Line(psi, page.math(form))]
    if len(page.truss.design) <= MOST_IN_SYMBOLS:
        rates = [simplest(formulae.rate(form, b), formulae.values) for b in page.truss.design]
        if all(size(rate) <= LONGEST // 2 for rate in rates):
            pairs = zip(_names(page), rates, strict=True)
            lines += [Line(partial(psi, b, d="d"), page.math(rate)) for b, rate in pairs]
    return display.display(lines)


def gradient_display(page: TrussPage, name: str, own: Sensitivity, with_parts: bool = False) -> str:
    """Boxed in the working, where it also shows the two terms of each sum."""
    psi, unit, names = page.measure(name), page.units[own.measure.kind], _names(page)
    scale = page.design_units / unit.in_si
    with_parts, boxed = bool(with_parts and own.explicit.any() and own.implicit.any()), with_parts
    formulae = []
    for j in page.leading(own, MOST_COLUMNS + 2):
        first, second, both = (
            part[j] * scale[j] for part in (own.explicit, own.implicit, own.gradient)
        )
        terms = f"{numbers.number(first)}{'+' * bool(second >= 0)}{numbers.number(second)}="
        own_unit = per(unit, page.unit_of(page.truss.design[j]))
        result = numbers.number(both) + rf"\ {own_unit}" * bool(both and own_unit)
        formulae.append(
            partial(psi, names[j], d="d")
            + "="
            + terms * bool(with_parts and first and second)
            + result
        )
    text = _in_columns(formulae)
    return f"\\begin{{result}}{text}\\end{{result}}" if boxed else text


def _in_columns(formulae: list[str]) -> str:
    widest = max(display.plain_block(formula).width for formula in formulae) + 18
    rows = -(-len(formulae) // max(1, int((display.LINE + 30) // widest)))
    count = -(-len(formulae) // rows)
    cells = [formula.replace("=", "&=", 1) for formula in formulae]
    body = "\\\\[2pt]\n".join("&".join(cells[i : i + count]) for i in range(0, len(cells), count))
    return f"\\begin{{align*}}\n{body}\n\\end{{align*}}"


def _strongest(page: TrussPage, own: Sensitivity) -> dict[str, str] | None:
    """What one per cent more of the most effective variable does."""
    effects = own.gradient * page.solved.point / (own.value or np.inf)
    j = int(np.round(abs(effects), 9).argmax())
    if len(effects) < 2 or not effects[j]:
        return None
    verb = "raises" if effects[j] > 0 else "lowers"
    return {"variable": _names(page)[j], "verb": verb, "share": numbers.number(abs(effects[j]), 2)}


def _bounds(page: TrussPage, psi: str, own: Sensitivity) -> list[dict[str, Any]]:
    found = []
    for side, (factor, offset) in own.constraints().items():
        measure = own.measure
        if measure.most and measure.least == -measure.most and (side == "max") != (own.value >= 0):
            continue
        size = page.amount(1 / abs(factor), measure.kind, 4, trim=True)
        formula = "-" * (factor < 0) + f"{psi}/({size})" + {1: "-1", -1: "+1", 0: ""}[int(offset)]
        value = factor * own.value - offset
        found.append(
            {
                "formula": formula,
                "value": numbers.number(value),
                "holds": value <= 1e-12,
                "divisor": "-" * (factor < 0) + size,
            }
        )
    return found


def hessian_view(page: TrussPage, drawing: View) -> dict[str, Any]:
    solved = page.solved
    if not page.truss.has_numbers:
        return {"second_adjoints": None, "measures": []}
    size = abs(solved.response("displacement")).max() / solved.scales
    second = cleaned(solved.analysis.second_adjoints, size)
    caption = "The second adjoints, which serve every measure."
    return {
        "second_adjoints": _by_variable(page, r"\boldsymbol\eta", second, "displacement", caption),
        "measures": [_hessian(page, name, own) for name, own in worked(page).items()],
    }


def _hessian(page: TrussPage, name: str, own: Sensitivity) -> dict[str, Any]:
    psi, unit, design = page.measure(name), page.units[own.measure.kind], page.truss.design
    found = {"psi": psi, "couplings": None, "example": None, "zero": not own.hessian.any()}
    if len(design) <= MOST_IN_SYMBOLS and len(page.unknowns) <= 4 and own.couplings.any():
        scaled = (
            own.couplings * page.design_units * page.units["displacement"].in_si / unit.in_si
        ).T
        columns = [
            (rf"\mathbf s_{{{j}}}", column, per(unit, page.units["displacement"], page.unit_of(b)))
            for j, (b, column) in enumerate(zip(design, scaled, strict=True), 1)
        ]
        found["couplings"] = vectors(page, columns, "")
    if own.hessian.any() and own.couplings.any():
        found["example"] = _one_entry(page, psi, own)
    eigenvalues = cleaned(
        np.linalg.eigvalsh(own.hessian * np.outer(*[page.solved.scales] * 2)), own.size * 1e3
    )
    signs = {int(sign) for sign in np.sign(eigenvalues)}
    return found | {"matrix": hessian_display(page, name, own, boxed=True), "signs": signs}


def _one_entry(page: TrussPage, psi: str, own: Sensitivity) -> str:
    """The largest mixed entry, or else the largest of all, worked term by term."""
    scales, unit, design = page.solved.scales, page.units[own.measure.kind], page.truss.design
    sizes = np.round(abs(own.hessian) * np.outer(scales, scales) / own.size, 9)
    sizes = np.triu(sizes, 1) if np.triu(sizes, 1).any() else sizes
    i, j = np.unravel_index(sizes.argmax(), sizes.shape)
    second = page.solved.analysis.second_adjoints
    parts = [
        own.explicit_hessian[i, j],
        own.couplings[:, i] @ second[:, j],
        own.couplings[:, j] @ second[:, i],
    ]
    factor = page.design_units[i] * page.design_units[j] / unit.in_si
    terms = [numbers.number(x * factor) for x in cleaned(np.array(parts)).tolist()]
    own_unit = per(unit, page.unit_of(design[i]), page.unit_of(design[j]))
    right = (
        "+".join(terms).replace("+-", "-")
        + rf"={numbers.number(own.hessian[i, j] * factor)}\ {own_unit}"
    )
    return display.display([Line(partial(psi, *(_names(page)[k] for k in (i, j)), d="d"), right)])


def hessian_display(page: TrussPage, name: str, own: Sensitivity, boxed: bool = False) -> str:
    psi, unit, names = page.measure(name), page.units[own.measure.kind], _names(page)
    shown = page.leading(own, MOST_COLUMNS)
    units = [page.unit_of(page.truss.design[j]) for j in shown]
    sizes = page.design_units[shown]
    values = own.hessian[np.ix_(shown, shown)] * np.outer(sizes, sizes) / unit.in_si
    alike, left = len(set(units)) == 1, rf"\nabla^2{psi}"
    if len(names) <= MOST_IN_SYMBOLS:
        block = (
            array(values, per(unit, units[0], units[0]))
            if alike
            else _with_units(page, values, own)
        )
        if text := display.blocks([(f"{left}=", block)]):
            return f"\\begin{{result}}{text}\\end{{result}}" if boxed else text
    power = common_power(values) if alike else 0
    marks = [
        f"${names[j]}$" + f" (${numbers.unit(u.text)}$)" * bool(u.text and not alike)
        for j, u in zip(shown, units, strict=True)
    ]
    rows = [
        [mark, *(f"${numbers.number(x / 10.0**power)}$" * (j <= i) for j, x in enumerate(row))]
        for i, (mark, row) in enumerate(zip(marks, values, strict=True))
    ]
    measure = rf"10^{{{power}}}\ " * bool(power) + (
        per(unit, units[0], units[0]) if alike else per(unit)
    )
    caption = f"The Hessian ${left}$, which is symmetric" + f", in ${measure}$" * bool(measure)
    caption += " over the units of the two variables." if not alike else "."
    caption += f" These {len(shown)} variables matter most.{PART}" * (len(shown) < len(names))
    return table([["", *(f"${names[j]}$" for j in shown)]], rows, caption)


def _with_units(page: TrussPage, values: np.ndarray, own: Sensitivity) -> display.Block:
    unit, units = page.units[own.measure.kind], [page.unit_of(b) for b in page.truss.design]
    return display.matrix(
        [
            [
                numbers.number(x) + rf"\ {per(unit, a, b)}" * bool(x)
                for x, b in zip(row, units, strict=True)
            ]
            for row, a in zip(values, units, strict=True)
        ]
    )


def check_view(page: TrussPage, drawing: View) -> dict[str, Any]:
    comparisons, names = page.solution.comparisons, _names(page)
    rows = []
    for name, own in worked(page).items() if names and page.truss.has_numbers else ():
        (j,), psi, unit = page.leading(own, 1), page.measure(name), page.units[own.measure.kind]
        b, step, second = (
            page.unit_of(page.truss.design[j]),
            page.design_units[j],
            comparisons[name],
        )
        for order, left, ours, theirs in (
            (1, f"d{psi}/d{names[j]}", own.gradient[j], second.gradient[j]),
            (2, f"d^2{psi}/d{{{names[j]}}}^2", own.hessian[j, j], second.diagonal[j]),
        ):
            pair = cleaned(
                np.array([ours, theirs]), 1e3 * own.size / page.solved.scales[j] ** order
            )
            cells = (f"${numbers.number(x * step**order / unit.in_si, 7)}$" for x in pair)
            rows.append([f"${left}$", f"${per(unit, *[b] * order)}{{}}$", *cells])
    worst = max((max(found.errors) for found in comparisons.values()), default=0)
    caption = "The derivatives by the variable that matters most to each measure."
    return {
        "table": rows and table([["", "Unit", "Adjoint", "Direct"]], rows, caption, 2),
        "agreement": numbers.power_of_ten(max(worst, 1e-12)),
        "paired": page.solution.lines == len(names) * (len(names) + 1) // 2,
    }
