"""Renders each section of a truss's solution through its template."""

from collections.abc import Callable
from typing import Any

from mechsolve.algebra.sums import root
from mechsolve.render.document import template
from mechsolve.render.tex.display import side_by_side
from mechsolve.render.trusses import derivatives, joints, predictions, sizing, statement, statics
from mechsolve.render.trusses.page import TrussPage
from mechsolve.render.trusses.view import View, view_of

VIEWS: dict[str, Callable[[TrussPage, View], dict[str, Any]]] = {
    "statement": statement.view,
    "joints": joints.view,
    "stiffness": statics.stiffness_view,
    "forces": statics.forces_view,
    "rates": derivatives.rates_view,
    "adjoint": derivatives.adjoint_view,
    "hessian": derivatives.hessian_view,
    "cross-check": derivatives.check_view,
    "predictions": predictions.view,
    "sizing": sizing.view,
}


def section(page: TrussPage, word: str) -> str:
    task = page.truss.sizing and sizing.task(page, page.truss.sizing)
    facts = VIEWS[word](page, view_of(page.solution.solved))
    return template(f"trusses/{word}", page=page, task=task, **facts)


def key(page: TrussPage) -> str:
    truss, formulae, sized = page.truss, page.solution.formulae, page.solution.sized
    derived = truss.has_numbers and truss.design
    measures = [
        {
            "psi": page.measure(name),
            "measure": own.measure,
            "value": truss.has_numbers and page.amount(own.value, own.measure.kind),
            "closed": derivatives.closed_forms(page, name),
            "gradient": derived and derivatives.gradient_display(page, name, own),
            "hessian": derived
            and own.hessian.any()
            and derivatives.hessian_display(page, name, own),
        }
        for name, own in derivatives.worked(page).items()
    ]
    names, forces = list(truss.members), page.solved.response("force")
    shown = [
        f"{page.force(names[i])}={page.amount(forces[i], 'force')}"
        for i in statics.shown_members(page)
    ]
    squares = (
        formulae.squares
        if formulae and (page.solution.closed_forms or not truss.has_numbers)
        else {}
    )
    by_joints = joints.results(page) if truss.lacks else {}
    return template(
        "trusses/key",
        response=statics.symbolic_response(page),
        page=page,
        measures=measures,
        lengths=[
            f"${page.tex(name)}={page.tex(root(square))}$" for name, square in squares.items()
        ],
        forces=by_joints.get("forces") or (truss.has_numbers and side_by_side(shown)),
        reactions=by_joints.get("reactions"),
        stiffness=not truss.has_numbers
        and formulae
        and statics.symbolic(page, r"\mathbf K", "K", formulae.stiffness),
        sizing=sized and (sizing.objective(page, sized), sizing.design_table(page, sized)),
    )
