"""The true response of each measure, beside its first- and second-order predictions."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from mechsolve.render.plots import canvas
from mechsolve.render.tables import table
from mechsolve.render.tex import numbers
from mechsolve.render.trusses.derivatives import worked
from mechsolve.render.trusses.page import TrussPage
from mechsolve.render.trusses.view import View
from mechsolve.simulate.trusses.sensitivity import Sensitivity

REACH = 0.5  # of the variable's scale, to either side
TRIED = 0.2
_LOOKS = (
    ("true", "-", canvas.INK),
    ("first order", ":", canvas.BLUE),
    ("second order", "--", canvas.RED),
)


class Sweep(NamedTuple):
    name: str
    variable: int
    steps: np.ndarray
    curves: np.ndarray  # true, first order, second order


def view(page: TrussPage, drawing: View) -> dict[str, Any]:
    sweeps = [
        _sweep(page, name, own, np.linspace(-REACH, REACH, 31))
        for name, own in worked(page).items()
        if own.gradient.any() or own.hessian.any()
    ]
    page.plots["predictions.pdf"] = _plot(page, sweeps)
    head = ["", "Change", "Unit", "True", "First order", "Error", "Second order", "Error"]
    rows = [row for sweep in sweeps if (row := _row(page, sweep.name))]
    caption = "The predictions for one change each, and a new analysis of the changed truss."
    return {"table": rows and table([head], rows, caption, 3)}


def _sweep(page: TrussPage, name: str, own: Sensitivity, shares: np.ndarray) -> Sweep:
    solved = page.solved
    # Where the response is curved, the second derivatives have something to show.
    bends = np.round(abs(np.diag(own.hessian)) * solved.scales**2 / own.size, 9)
    j = int(bends.argmax()) if bends.any() else page.leading(own, 1)[0]
    # A variable of fair size keeps its sign, since the truss often degenerates at 0.
    scale, size = solved.scales[j], abs(solved.point[j])
    steps = shares * (size if scale / 10 < size < scale else scale)
    along = np.arange(len(solved.point)) == j
    if len(steps) == 1:
        unit = page.design_units[j]
        steps = np.array([float(f"{steps[0] / unit:.1g}") * unit])
    row = list(page.truss.measures).index(name)
    true = [solved.measures_at(solved.point + step * along)[row] for step in steps]
    first = own.value + own.gradient[j] * steps
    return Sweep(name, j, steps, np.array([true, first, first + own.hessian[j, j] * steps**2 / 2]))


def _row(page: TrussPage, name: str) -> list[str] | None:
    own = page.solved.sensitivities[name]
    sweep = _sweep(page, name, own, np.array([TRIED]))
    variable, unit = page.truss.design[sweep.variable], page.units[own.measure.kind]
    true, *predicted = sweep.curves[:, 0] / unit.in_si
    if np.isnan(true):
        return None
    step = numbers.quantity(sweep.steps[0], page.unit_of(variable), trim=True)
    cells = [page.measure(name), rf"\Delta {page.tex(variable)}={step}", numbers.unit(unit.text)]
    cells.append(numbers.number(true, 4))
    for value in predicted:
        exact = abs(value - true) < 1e-9 * own.size / unit.in_si
        cells += [numbers.number(value, 4), numbers.number(0 if exact else value - true, 2)]
    return [f"${cell}$" for cell in cells]


def _plot(page: TrussPage, sweeps: list[Sweep]) -> bytes:
    across = 2 if len(sweeps) == 4 else min(3, len(sweeps))
    down = -(-len(sweeps) // across)
    with canvas.plot_style():
        size = canvas.WIDTH if across > 1 else 3.8, 2.0 * down + 0.3
        figure = Figure(size, layout="constrained")
        for index, sweep in enumerate(sweeps, 1):
            axes, own = (
                figure.add_subplot(down, across, index),
                page.solved.sensitivities[sweep.name],
            )
            variable, unit = page.truss.design[sweep.variable], page.units[own.measure.kind]
            here, step = page.solved.point[sweep.variable], page.unit_of(variable)
            for curve, (label, dashes, colour) in zip(sweep.curves, _LOOKS, strict=True):
                axes.plot(
                    (here + sweep.steps) / step.in_si,
                    curve / unit.in_si,
                    dashes,
                    color=colour,
                    label=label,
                )
            axes.plot(
                here / step.in_si, own.value / unit.in_si, "o", color=canvas.INK, markersize=3.5
            )
            _clip_poles(axes, sweep.curves / unit.in_si)
            axes.set_xlabel(canvas.axis_title(page.tex(variable), step.text))
            axes.set_ylabel(canvas.axis_title(page.measure(sweep.name), unit.text))
            axes.locator_params(nbins=5, min_n_ticks=3)
            axes.grid(True)
        figure.legend(
            *axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False
        )
        return canvas.as_pdf(figure)


def _clip_poles(axes: Any, curves: np.ndarray) -> None:
    """Near a design that is a mechanism, the true response would flatten everything else."""
    low, high = curves[1:].min(), curves[1:].max()
    room = 2 * (high - low)
    if room and np.nanmax(abs(curves[0] - (low + high) / 2)) > 1.25 * room:
        axes.set_ylim(max(np.nanmin(curves), low - room), min(np.nanmax(curves), high + room))
