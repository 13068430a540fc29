"""The true response of each measure, beside its first- and second-order predictions."""

from dataclasses import dataclass, replace

import numpy as np

from mechsolve.analyses.trusses.page import Letters, TrussPage
from mechsolve.analyses.trusses.plots import REACH, predictions_plot
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.plots import Axis, Plot
from mechsolve.document.steps import Step
from mechsolve.model.quantities import Unit
from mechsolve.simulate.trusses.predictions import predicted, varied
from mechsolve.verify.trusses.derivatives import predicted_directly

TRIED = 0.2  # of the variable's size


@dataclass(frozen=True)
class Change:
    psi: Name
    change: Step
    unit: Unit
    cells: list[Step]  # the true value, and then each prediction and its error


@dataclass(frozen=True)
class PredictedChanges(View):
    template = "trusses/predictions"

    letters: Letters
    plot: Plot
    rows: list[Change]


def view(page: TrussPage) -> PredictedChanges:
    measures = {
        name: Axis(page.measure(name), page.units[own.measure.kind])
        for name, own in page.worked.items()
        if own.gradient.any() or own.hessian.any()
    }
    rows = []
    for name in measures:
        j, size = varied(page.solved, name)
        unit = page.unit_of(page.truss.design[j]).in_si
        if row := _change(page, name, j, float(f"{TRIED * size / unit:.1g}") * unit):
            rows.append(row)
        # The plot's curves are checked at their two ends.
        for end in (-REACH, REACH):
            _change(page, name, j, float(end * size))
    variables = [Axis(page.name(b), page.unit_of(b)) for b in page.truss.design]
    return PredictedChanges(page.letters, predictions_plot(page.solved, measures, variables), rows)


def _change(page: TrussPage, name: str, j: int, change: float) -> Change | None:
    """None where the changed truss is a mechanism, or too nearly one to be solved closely."""
    own, variable = page.worked[name], page.truss.design[j]
    true, *guesses = np.ravel(predicted(page.solved, name, j, np.array([change]))).tolist()
    if np.isnan(true):
        return None
    slopes = page.solution.comparisons[name]
    found = predicted_directly(page.second, name, j, change, slopes.gradient[j], slopes.diagonal[j])
    if found is None:
        return None
    unit = page.units[own.measure.kind]
    cells = [page.cell(true, found[0], unit, 4)]
    for guess, second in zip(guesses, found[1:], strict=True):
        error = 0.0 if abs(guess - true) < 1e-9 * own.size else guess - true
        missed = second._replace(value=second.value - found[0].value)
        cells += [page.cell(guess, second, unit, 4), page.cell(error, missed, unit, 2)]
    delta = replace(page.name(variable), prefix="Delta", means=change)
    step = page.step(delta, numbers.quantity(change, page.unit_of(variable), trim=True))
    return Change(page.measure(name), step, unit, cells)
