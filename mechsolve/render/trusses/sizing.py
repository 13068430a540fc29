"""The sized truss, and what the second derivatives bought the optimiser."""

import math
from itertools import groupby
from typing import Any

from mechsolve.analyses.trusses.plots import sizing_plot
from mechsolve.model.structure import Measure, Sizing
from mechsolve.render.tables import table
from mechsolve.render.tex import numbers
from mechsolve.render.tex.text import listed
from mechsolve.render.trusses import figures, statement
from mechsolve.render.trusses.page import MOST_COLUMNS, TrussPage
from mechsolve.render.trusses.view import View
from mechsolve.simulate.trusses.sizing import ALIKE, Sized

_METHODS = {
    "sqp-hessian": ("SQP", "adjoint"),
    "sqp": ("SQP", "BFGS"),
    "interior-hessian": ("Interior point", "adjoint"),
    "interior": ("Interior point", "BFGS"),
}
MOST_NAMED = 14


def view(page: TrussPage, drawing: View) -> dict[str, Any]:
    sized, sizing, optimum = page.solution.sized, page.truss.sizing, page.solution.optimum
    assert sized and sizing and optimum
    kind, solved = sizing.objective.kind, page.solved
    analysis = sized.programme.analyse(sized.best.point)
    areas = analysis.design.data[solved.layout.data["area"]]
    reshaped = (
        analysis.design.data[solved.layout.data["position"]] != solved.given("position")
    ).any()
    start = sized.programme.weights[0] @ solved.analysis.responses * sized.unit
    page.write.converted(sizing_plot(sized)).file()
    active = [sized.bounds[index] for index in optimum.active]

    def limit(measure: Measure, side: str) -> str:
        value = measure.most if side == "max" else measure.least
        return page.amount(value or 0, measure.kind, 5, trim=True)

    reached = [f"${page.symbol_of(m)}={limit(m, side)}$" for m, side in active]
    runs = {run.method: run for run in sized.runs}
    return {
        "start": page.amount(start, kind, 5),
        "best": objective(page, sized),
        "design": design_table(page, sized),
        "active": reached[:MOST_NAMED]
        + [f"{len(reached) - MOST_NAMED} more"] * (len(reached) > MOST_NAMED),
        "others": [f"${page.amount(value, kind, 6)}$" for value in sized.optima[1:4]],
        "runs": _runs(page, sized, kind),
        "pairs": {
            method: (runs[f"{method}-hessian"], runs[method])
            for method in ("sqp", "interior")
            if {method, f"{method}-hessian"} <= runs.keys()
        },
        "elsewhere": any(
            r.converged and abs(r.objective / sized.best.objective - 1) > 10 * ALIKE
            for r in sized.runs
        ),
        "figure": figures.sized(
            page,
            drawing.moved_to(analysis.design.data[solved.layout.data["position"]])
            if reshaped
            else drawing,
            areas,
        ).tikz,
    }


def objective(page: TrussPage, sized: Sized) -> str:
    assert page.truss.sizing
    measure = page.truss.sizing.objective
    return (
        rf"\text{{least }}{page.symbol_of(measure)}={page.amount(sized.objective, measure.kind, 6)}"
    )


def task(page: TrussPage, sizing: Sizing) -> str:
    """What is made least, and under which bounds. Alike bounds are named once."""
    truss, limits = page.truss, []
    for _, group in groupby(sizing.constraints, key=lambda m: (m.kind, m.least, m.most, m.sign)):
        alike = list(group)
        first = alike[0]
        moving = {(node, axis) for node, axis in truss.unknowns if axis in {m.axis for m in alike}}
        if first.kind == "stress" and {m.subject for m in alike} == set(truss.members):
            limits.append(statement.bound(page, first, r"\sigma") + " in every member")
        elif first.kind == "displacement" and alike[1:] and {m[1:3] for m in alike} == moving:
            letters = (
                "-" * (first.sign < 0) + page.shifts[a] for a in sorted({m.axis for m in alike})
            )
            limits.append(
                listed(statement.bound(page, first, u) for u in letters) + " at every joint"
            )
        else:
            limits += statement.bounds(page, alike)
    for (least, most, unit), group in groupby(
        sizing.ranges, key=lambda b: (*sizing.ranges[b], page.unit_of(b))
    ):
        low, high = (
            numbers.with_unit(numbers.number(x / unit.in_si, 5, True), unit.text)
            if x < math.inf
            else ""
            for x in (least, most)
        )
        between = f"between ${low}$ and ${high}$" if high else f"at least ${low}$"
        limits.append(f"{statement.run_of(page, list(group), listed)} {between}")
    return (
        f"{page.meaning(sizing.objective)} least, with "
        + "; ".join(limits[:MOST_NAMED])
        + "; and so on" * (len(limits) > MOST_NAMED)
    )


def design_table(page: TrussPage, sized: Sized) -> str:
    units = [page.unit_of(name) for name in sized.design]
    head = [
        ["", *page.symbols(list(sized.design))],
        ["", *(f"(${numbers.unit(u.text)}$)" * bool(u.text) for u in units)],
    ]
    rows = [
        [
            word,
            *(
                f"${numbers.number(values[b] / u.in_si, 4, trim=True)}$"
                for b, u in zip(sized.design, units, strict=True)
            ),
        ]
        for word, values in (("Given", page.solved.values), ("Sized", sized.design))
    ]
    if len(units) > MOST_COLUMNS + 2:
        columns = [list(column) for column in zip(*head, *rows, strict=True)]
        return table(columns[:1], columns[1:], "The design variables before and after sizing.", 2)
    return table(head, rows, "The design variables before and after sizing.")


def _runs(page: TrussPage, sized: Sized, kind: str) -> str:
    head = [
        "Method",
        "Hessians",
        "Iterations",
        "Analyses",
        f"Ends at {page.heading(kind)}",
        "Converged",
    ]
    rows = [
        [
            *_METHODS[run.method],
            str(run.iterations),
            str(run.analyses),
            f"${numbers.number(run.objective * sized.unit / page.units[kind].in_si, 6)}$",
            "yes" if run.converged else "no",
        ]
        for run in sized.runs
    ]
    return table([head], rows, "The optimisers, each from the given design.", 2)
