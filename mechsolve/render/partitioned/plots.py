"""The largest influence coefficient, and the errors in the constraints and the energy."""

import math

import numpy as np
from matplotlib.axes import Axes

from mechsolve.model.quantities import Unit
from mechsolve.numerics.partitioning.system import Array
from mechsolve.render.plots import canvas
from mechsolve.simulate.partitioned.run import Run

_ROUNDING = 1e-18  # stands for an error of exactly 0, which has no logarithm
_BINS = 150


def error_panels(run: Run) -> tuple[bool, bool]:
    """Whether there are influence coefficients to show, and errors in the constraints."""
    influences = (s.kinematics.influence(s.pose) for s in run.snapshots[::50])
    return any(abs(own).max(initial=0) > 1e-9 for own in influences), run.constraint_error > 0


def error_plot(run: Run, length: Unit, energy: Unit) -> bytes:
    partitioned, open_ = error_panels(run)
    errors = [(run.violations[0] / length.in_si, "constraints", length)] * open_
    errors.append((abs(run.energy_errors) / energy.in_si, "energy", energy))
    with canvas.plot_style():
        figure, axes = canvas.stacked([0.62] * (partitioned + len(errors)))
        if partitioned:
            _influence(axes[0], run)
        for own, (values, words, unit) in zip(axes[partitioned:], errors, strict=True):
            _error(own, run.times, values)
            own.set_ylabel(f"error ({unit.text.replace('*', ' ')})")
            own.text(1.012, 0.5, words, va="center", transform=own.transAxes)
        for own in axes:
            own.set_xlim(0, run.duration)
            canvas.set_ticks(own.xaxis, canvas.round_ticks(0, run.duration, 7))
        axes[-1].set_xlabel(canvas.axis_title("t", "s", "time"))
        return canvas.as_pdf(figure)


def _influence(axes: Axes, run: Run) -> None:
    largest = [abs(s.kinematics.influence(s.pose)).max() for s in run.snapshots]
    axes.plot(run.times, largest, color=canvas.INK)
    for time in run.repartitions:
        axes.axvline(time, color=canvas.RED, linewidth=0.6, linestyle=":")
    top = 1.15 * max(*largest, 1e-3)
    axes.set_ylim(0, top)
    canvas.set_ticks(axes.yaxis, canvas.round_ticks(0, top, 3))
    axes.set_ylabel(r"max $|H_{ij}|$")


def _error(axes: Axes, times: Array, values: Array) -> None:
    """The greatest in each of many short spans, since rounding would only blacken the plot."""
    groups = np.array_split(np.arange(len(times)), _BINS)
    powers = np.log10([max(values[group].max(), _ROUNDING) for group in groups])
    top = math.ceil(powers.max() + 0.05)
    step = min(3, max(1, math.ceil((top - np.percentile(powers, 10)) / 2)))
    ticks = [top - 2 * step, top - step, top]
    axes.plot([times[group].mean() for group in groups], powers, color=canvas.BLUE, linewidth=0.9)
    axes.set_ylim(ticks[0], top)
    axes.set_yticks(ticks, [f"$10^{{{power}}}$" for power in ticks])
