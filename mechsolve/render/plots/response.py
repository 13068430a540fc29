"""Amplitude, phase and transmissibility against the forcing frequency."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from mechsolve.render.plots import canvas
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.simulate.dynamics import Array
from mechsolve.simulate.response import Response

Curves = dict[str, tuple[Array, int]]  # by their names, with the index of their look


def response_plot(response: Response) -> bytes:
    """Scales are logarithmic. The curves are drawn as logarithms, which is far quicker."""
    mechanism, given = response.derivation.mechanism, abs(response.frequency)
    naturals = response.vibration.frequencies or [given]
    low, high = min(*naturals, given) / 6, max(*naturals, given) * 4
    # An even count of steps in an odd ratio never lands on an undamped resonance.
    ratios = [*(np.geomspace(low * 1.0001, high, 400) / given).tolist(), 1.0]
    places = np.log10(np.array(ratios) * given)
    sizes = abs(np.array([response.phasors(ratio) for ratio in ratios]).T)
    lags = np.degrees(np.array([response.lags(ratio) for ratio in ratios]).T)
    amplitudes: dict[str, Curves] = {}
    phases: Curves = {}
    for index, q in enumerate(mechanism.independent):
        if sizes[index].max():
            unit, name = mechanism.units.preferred(mechanism.coordinates[q]), symbol_tex(q.name)
            title = canvas.axis_title("", unit.text, "amplitude")
            amplitudes.setdefault(title, {})[name] = sizes[index] / unit.in_si, index
            phases[name] = lags[index], index
    heights = [1.05] * len(amplitudes) + [0.7] + [1.0] * bool(response.transmission)
    with canvas.plot_style():
        figure, panels = canvas.stacked(heights, right=0.5)
        for axes, (title, curves) in zip(panels, amplitudes.items(), strict=False):
            _magnitudes(axes, places, curves, title)
        _phases(panels[len(amplitudes)], places, phases)
        if response.transmission:
            passed = np.array([response.transmissibility(ratio) for ratio in ratios])
            _magnitudes(panels[-1], places, {"": (passed, 0)}, "transmissibility")
            panels[-1].axhline(0, color=canvas.GREY, linewidth=0.5)
        for axes in panels:
            axes.set_xlim(math.log10(low), math.log10(high))
            _decades(axes.xaxis, 11)
            for natural in response.vibration.frequencies:
                axes.axvline(math.log10(natural), color=canvas.GREY, lw=0.5, linestyle="--")
        panels[-1].set_xlabel(canvas.axis_title("", "rad/s", "forcing frequency"))
        return canvas.as_pdf(figure)


def _magnitudes(axes: Axes, places: Array, curves: Curves, title: str) -> None:
    """The last place is the given frequency, and gets a dot."""
    ends = []
    for name, (sizes, look) in curves.items():
        logarithms = np.log10(np.maximum(sizes, 1e-30 * sizes.max() or 1e-30))
        dashes, colour = canvas.look(look)
        axes.plot(places[:-1], logarithms[:-1], dashes, color=colour)
        axes.plot(places[-1], logarithms[-1], "o", color=colour, markersize=3.5)
        ends += [(max(logarithms[-2], logarithms.max() - 9), f"${name}$", colour)] * bool(name)
    low, high = axes.get_ylim()
    low = max(low, high - 10)  # a curve that falls further leaves the panel
    spare = max(0.0, 1.1 - (high - low)) / 2
    axes.set_ylim(low - spare, high + spare)
    _decades(axes.yaxis, 6)
    axes.set_ylabel(title)
    canvas.label_ends(axes, ends)


def _phases(axes: Axes, places: Array, curves: Curves) -> None:
    ends = []
    for name, (lags, look) in curves.items():
        lag, (dashes, colour) = lags[:-1].copy(), canvas.look(look)
        lag[1:][abs(np.diff(lag)) > 200] = np.nan
        axes.plot(places[:-1], lag, dashes, color=colour)
        ends += [(lags[-2], f"${name}$", colour)] * (len(curves) > 1)
    low, high = axes.get_ylim()
    ticks = [angle for angle in range(-90, 271, 90) if low - 45 < angle < max(high, 140) + 45]
    axes.set_ylim(min(low, ticks[0]), max(high, ticks[-1]))
    canvas.set_ticks(axes.yaxis, ticks)
    axes.set_ylabel(canvas.axis_title("", "deg", "lag"))
    canvas.label_ends(axes, ends)


def _decades(axis: Axis, most: int) -> None:
    """Ticks for an axis of logarithms: at 1, 2 and 5 if they fit, and else at powers of ten."""
    low, high = axis.get_view_interval()
    for digits, step in (((1, 2, 5), 1), ((1, 3), 1), ((1,), 1), ((1,), 2), ((1,), 4)):
        powers = range(math.floor(low / step) * step, math.ceil(high) + 1, step)
        ticks = [(d, p) for p in powers for d in digits if low <= p + math.log10(d) <= high]
        if len(ticks) <= most:
            break
    plain = all(-3 <= power <= 4 for _, power in ticks)
    texts = [
        canvas.plain_number(digit * 10.0**power, max(0, -power))
        if plain
        else "$" + rf"{digit}{{\cdot}}" * (digit > 1) + f"10^{{{power}}}$"
        for digit, power in ticks
    ]
    canvas.label_ticks(axis, [power + math.log10(digit) for digit, power in ticks], texts)
