"""The true response of each measure, beside its first- and second-order predictions."""

from typing import Any

import numpy as np

from mechsolve.analyses.trusses.plots import predictions_plot
from mechsolve.document.plots import Axis
from mechsolve.document.words import RawTeX
from mechsolve.render.tables import table
from mechsolve.render.tex import numbers
from mechsolve.render.trusses.derivatives import worked
from mechsolve.render.trusses.page import TrussPage
from mechsolve.render.trusses.view import View
from mechsolve.simulate.trusses.predictions import predicted, varied

TRIED = 0.2


def view(page: TrussPage, drawing: View) -> dict[str, Any]:
    measures = {
        name: Axis(RawTeX(f"${page.measure(name)}$"), page.units[own.measure.kind])
        for name, own in worked(page).items()
        if own.gradient.any() or own.hessian.any()
    }
    variables = [Axis(page.new.name(b), page.unit_of(b)) for b in page.truss.design]
    page.write.converted(predictions_plot(page.solved, measures, variables)).file()
    head = ["", "Change", "Unit", "True", "First order", "Error", "Second order", "Error"]
    rows = [row for name in measures if (row := _row(page, name))]
    caption = "The predictions for one change each, and a new analysis of the changed truss."
    return {"table": rows and table([head], rows, caption, 3)}


def _row(page: TrussPage, name: str) -> list[str] | None:
    own = page.solved.sensitivities[name]
    j, size = varied(page.solved, name)
    change = float(f"{TRIED * size / page.design_units[j]:.1g}") * page.design_units[j]
    variable, unit = page.truss.design[j], page.units[own.measure.kind]
    true, *guesses = np.ravel(predicted(page.solved, name, j, np.array([change]))) / unit.in_si
    if np.isnan(true):
        return None
    step = numbers.quantity(change, page.unit_of(variable), trim=True)
    cells = [page.measure(name), rf"\Delta {page.tex(variable)}={step}", numbers.unit(unit.text)]
    cells.append(numbers.number(true, 4))
    for value in guesses:
        exact = abs(value - true) < 1e-9 * own.size / unit.in_si
        cells += [numbers.number(value, 4), numbers.number(0 if exact else value - true, 2)]
    return [f"${cell}$" for cell in cells]
