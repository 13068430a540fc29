"""Quantities and the energy balance against time."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from mechsolve.algebra.sums import Sum
from mechsolve.document.numbers import handy_unit
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.render.plots import canvas
from mechsolve.render.tex.metrics import measure
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.simulate.dynamics import Array
from mechsolve.simulate.trajectory import Trajectory

MOST_PANELS = 3  # with more coordinates, those of one unit share a panel


class Panel(NamedTuple):
    unit: Unit
    curves: dict[str, Array]  # SI values, by their names in TeX
    words: str = ""  # for the axis of a panel with several curves


class Energies(NamedTuple):
    rows: Array  # T, U, the work supplied and the work lost, in joules
    names: dict[str, str]  # for "T", "U", "supplied", "lost" and "balance"; empty leaves one out
    unit: Unit


def history_plot(run: Trajectory, names: dict[str, str], width: float | None = None) -> bytes:
    """`names` has the symbols for T, U and W."""
    derivation = run.dynamics.derivation
    mechanism = derivation.mechanism
    shown = {q: mechanism.coordinates[q] for q in mechanism.independent or mechanism.coordinates}
    if not mechanism.independent:
        drives = derivation.names.drives.items()
        shown |= {drive: dim.ENERGY / mechanism.coordinates[q] for q, drive in drives}
    histories = run.history(list(map(Sum.of, shown)))
    panels: dict[object, Panel] = {}
    for (q, dimension), values in zip(shown.items(), histories, strict=True):
        key = q if len(shown) <= MOST_PANELS else dimension
        panel = panels.setdefault(key, Panel(mechanism.units.preferred(dimension), {}))
        panel.curves[symbol_tex(q.name)] = values
    energies = Energies(run.energies, names, mechanism.units.energy)
    return time_plot(run.times, list(panels.values()), energies, width or canvas.WIDTH)


def time_plot(
    times: Array, panels: list[Panel], energy: Energies | None = None, width: float = canvas.WIDTH
) -> bytes:
    single = 0.72 if len(panels) == 1 else 0.6
    heights = [max(single, 0.45 + 0.17 * len(panel.curves)) for panel in panels]
    names = [name for panel in panels if len(panel.curves) > 1 for name in panel.curves]
    # The balance may gain a delta.
    names += [rf"\Delta {energy.names['balance']}"] if energy else []
    right = 0.1 + max((measure(name).width for name in names), default=0) / 72
    with canvas.plot_style():
        figure, axes = canvas.stacked(heights + [0.95] * (energy is not None), width, right)
        for own, panel in zip(axes, panels, strict=False):
            _panel(own, times, panel)
        if energy is not None:
            _energies(axes[-1], times, energy)
        ticks = canvas.round_ticks(times[0], times[-1], 7 if width > 5 else 5)
        for own in axes:
            own.set_xlim(times[0], times[-1])
            canvas.set_ticks(own.xaxis, ticks)
        axes[-1].set_xlabel(canvas.axis_title("t", "s", "time"))
        return canvas.as_pdf(figure)


def _panel(axes: Axes, times: Array, panel: Panel) -> None:
    curves = {name: _without_noise(values) for name, values in panel.curves.items()}
    unit = handy_unit(panel.unit, max(abs(values).max() for values in curves.values()))
    ends = []
    for index, (name, values) in enumerate(curves.items()):
        dashes, colour = canvas.look(index)
        axes.plot(times, values / unit.in_si, dashes, color=colour)
        ends.append((values[-1] / unit.in_si, f"${name}$", colour))
    _scale(axes, 3 if len(ends) == 1 else 4, unit.text == "deg")
    if len(ends) == 1:
        axes.set_ylabel(canvas.axis_title(next(iter(curves)), unit.text))
    else:
        axes.set_ylabel(canvas.axis_title("", unit.text, panel.words))
        canvas.label_ends(axes, ends)


def _scale(axes: Axes, bins: int, degrees: bool = False) -> None:
    """Three round ticks or more. The limits grow to a tick that is close by."""
    low, high = axes.get_ylim()
    slack = 0.12 * (high - low)
    if degrees and 200 < high - low < 900:
        step = 90 if high - low < 400 else 180
        ticks = [
            float(t)
            for t in range(step * int(np.ceil((low - slack) / step)), int(high + slack), step)
        ]
    else:
        ticks = canvas.round_ticks(low - slack, high + slack, bins)
    axes.set_ylim(min(low, ticks[0]), max(high, ticks[-1]))
    canvas.set_ticks(axes.yaxis, ticks)


def _without_noise(values: Array) -> Array:
    steady = np.ptp(values) < 1e-12 + 1e-8 * abs(values).max()
    return np.full_like(values, values[0].round(11)) if steady else values


def _energies(axes: Axes, times: Array, energy: Energies) -> None:
    rows, names = np.array(energy.rows), dict(energy.names)
    # A datum far from the motion would flatten every curve, so U then counts from its start.
    if names["U"] and abs(rows[1]).min() > 3 * np.ptp(rows, axis=1).max() > 0:
        rows[1] -= rows[1, 0]
        change = rf"\Delta {names['U']}"
        names |= {"U": change, "balance": names["balance"].replace(names["U"], change)}
    unit = handy_unit(energy.unit, abs(rows).max())
    kinetic, potential, supplied, lost = rows / unit.in_si
    curves = [
        (kinetic + potential - supplied - lost, names["balance"], "black", "-", 1.6),
        (kinetic, names["T"], canvas.INK, "-", 0.9),
        (potential, names["U"], canvas.GREY, "--", 0.9),
        (supplied, names["supplied"], canvas.RED, ":", 1.1),
        (lost, names["lost"], canvas.BLUE, "-.", 0.9),
    ]
    ends = {}
    for values, name, colour, dashes, width in curves:
        if name and name not in ends:
            axes.plot(
                times,
                _without_noise(values),
                dashes,
                color=colour,
                linewidth=width,
                zorder=2 + width,
            )
            ends[name] = (values[-1], f"${name}$", colour)
    _scale(axes, 5)
    canvas.label_ends(axes, list(ends.values()))
    axes.set_ylabel(canvas.axis_title("", unit.text, "energy"))
