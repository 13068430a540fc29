"""The coordinates and the energy balance against time."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MultipleLocator

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.render.plots import canvas
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.simulate.dynamics import Array
from mechsolve.simulate.trajectory import Trajectory

MOST_PANELS = 4  # with more coordinates, those of one unit share a panel
_DASHES = ("-", "--", "-.", ":")


def history_plot(run: Trajectory, names: dict[str, str]) -> bytes:
    """`names` has the symbols for T, U and W."""
    mechanism = run.dynamics.derivation.mechanism
    drives = run.dynamics.derivation.names.drives
    shown = [(q, mechanism.coordinates[q]) for q in mechanism.independent or mechanism.coordinates]
    units = {q: mechanism.units.preferred(dimension) for q, dimension in shown}
    if not mechanism.independent:
        units |= {
            drive: mechanism.units.preferred(dim.ENERGY / mechanism.coordinates[q])
            for q, drive in drives.items()
        }
    curves = dict(zip(units, run.history(list(map(Sum.of, units))), strict=True))
    panels = [[q] for q in units]
    if len(panels) > MOST_PANELS:
        panels = [[q for q in units if units[q] == unit] for unit in dict.fromkeys(units.values())]
    with canvas.plot_style():
        height = min(0.9, 2.6 / len(panels)) if len(panels) == len(units) else 1.5
        figure, (*upper, energy) = canvas.stacked([height] * len(panels) + [1.25])
        for axes, panel in zip(upper, panels, strict=True):
            unit, ends = units[panel[0]], []
            for index, q in enumerate(panel):
                values = _without_noise(curves[q] / unit.in_si)
                colour = (canvas.INK, canvas.BLUE, canvas.RED)[index % 3]
                axes.plot(run.times, values, _DASHES[index % 4], color=colour)
                ends.append((values[-1], f"${symbol_tex(q.name)}$", colour))
            span = np.ptp(axes.get_ylim())
            if unit.text == "deg" and 200 < span < 900:
                axes.yaxis.set_major_locator(MultipleLocator(90 if span < 450 else 180))
            single = symbol_tex(panel[0].name) if len(panel) == 1 else ""
            axes.set_ylabel(canvas.axis_title(single, unit.text))
            if not single:
                canvas.label_ends(axes, ends)
        _energies(energy, run, names)
        for axes in (*upper, energy):
            axes.set_xlim(0, run.duration)
        return canvas.as_pdf(figure)


def _without_noise(values: Array) -> Array:
    return np.full_like(values, values[0].round(9)) if np.ptp(values) < 1e-9 else values


def _energies(axes: Axes, run: Trajectory, names: dict[str, str]) -> None:
    unit = run.dynamics.derivation.mechanism.units.energy
    kinetic, potential, supplied, lost = run.energies / unit.in_si
    curves = [
        (kinetic, names["T"], canvas.INK, "-"),
        (potential, names["U"], canvas.GREY, "--"),
        (supplied, names["supplied"], canvas.RED, ":"),
        (lost, names["lost"], canvas.BLUE, "-."),
    ]
    ends = []
    for values, name, colour, dashes in curves:
        if name:
            axes.plot(run.times, values, dashes, color=colour, linewidth=1.0)
            ends.append((values[-1], f"${name}$", colour))
    balance = _without_noise(kinetic + potential - supplied - lost)
    axes.plot(run.times, balance, color="black", linewidth=1.6)
    canvas.label_ends(axes, [*ends, (balance[-1], f"${names['balance']}$", "black")])
    axes.set_ylabel(canvas.axis_title("", unit.text, "energy"))
    axes.set_xlabel(canvas.axis_title("t", "s", "time"))
