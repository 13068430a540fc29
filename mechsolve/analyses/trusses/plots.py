"""Each measure beside its predictions, and how quickly each optimiser converged."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mechsolve.document.plots import Axis, Curve, Grid, Panel, Plot, Style
from mechsolve.document.words import Phrase
from mechsolve.simulate.trusses.predictions import Prediction, predicted, varied
from mechsolve.simulate.trusses.sensitivity import Solved
from mechsolve.simulate.trusses.sizing import Sized

REACH = 0.5  # of the variable's size, to either side
LEAST_ERROR = 1e-8
_OPTIMISERS = {
    "sqp-hessian": Style.SQP_HESSIAN,
    "sqp": Style.SQP,
    "interior-hessian": Style.INTERIOR_HESSIAN,
    "interior": Style.INTERIOR,
}


def predictions_plot(
    solved: Solved, measures: Mapping[str, Axis], variables: Sequence[Axis]
) -> Plot:
    """Each measure that is to be shown, and every design variable, comes with a name and a unit."""
    return Plot(
        "predictions",
        lambda: Grid([_predictions(solved, name, y, variables) for name, y in measures.items()]),
    )


def _predictions(solved: Solved, measure: str, y: Axis, variables: Sequence[Axis]) -> Panel:
    variable, size = varied(solved, measure)
    steps, here = size * np.linspace(-REACH, REACH, 31), solved.point[variable]
    found, x = predicted(solved, measure, variable, steps), here + steps
    curves = [
        Curve(x, found.true, name=Phrase("plots.true_response")),
        Curve(x, found.first_order, Style.FIRST_ORDER, Phrase("plots.first_order")),
        Curve(x, found.second_order, Style.SECOND_ORDER, Phrase("plots.second_order")),
        Curve(np.array([here]), np.array([solved.sensitivities[measure].value]), Style.GIVEN),
    ]
    return Panel(variables[variable], replace(y, limits=_short_of_poles(found)), curves)


def _short_of_poles(found: Prediction) -> tuple[float, float] | None:
    """Near a design that is a mechanism, the true response would flatten everything else."""
    low, high = np.min(found[1:]), np.max(found[1:])
    room = 2 * (high - low)
    if room and np.nanmax(abs(found.true - (low + high) / 2)) > 1.25 * room:
        return max(np.nanmin(found), low - room), min(np.nanmax(found), high + room)
    return None


def sizing_plot(sized: Sized) -> Plot:
    return Plot("sizing", lambda: Grid([_convergence(sized)]))


def _convergence(sized: Sized) -> Panel:
    curves = []
    for run in sized.runs:
        errors = np.maximum(abs(np.array(run.history) / (run.objective or 1) - 1), LEAST_ERROR)
        name = Phrase("plots.optimiser", method=run.method)
        curves.append(Curve(np.arange(float(len(errors))), errors, _OPTIMISERS[run.method], name))
    most = max(2, *(len(curve.x) - 1 for curve in curves))
    step = next(k * 10**power for power in range(9) for k in (1, 2, 5) if k * 10**power * 8 >= most)
    ticks = list(range(0, most + 1, step))
    x = Axis(words=Phrase("plots.iteration"), limits=(0, 1.05 * most), ticks=ticks)
    return Panel(x, Axis(words=Phrase("plots.relative_error"), logarithmic=True), curves)
