"""Graphs of one quantity against another: stacked over one axis, or in a grid."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from mechsolve.document.numbers import handy_unit
from mechsolve.document.plots import Array, Axis, Grid, Panel, Stack, Text
from mechsolve.model.quantities import Unit
from mechsolve.render.plots import ticks
from mechsolve.render.plots.looks import WIDTH, curve_look, look
from mechsolve.render.plots.ruled import Ruled
from mechsolve.render.plots.ticks import Ticks
from mechsolve.render.plots.wording import Wording

GAP, FOOT, LEFT = 0.14, 0.31, 0.64  # inches
MOST_DECADES = 10  # a curve that falls further leaves the panel

Limits = tuple[float, float]
End = tuple[float, Text, Any]  # a height, a name and a colour


def stack(content: Stack, words: Wording, width: float) -> Figure:
    panels = content.panels
    heights = [panel.height or _height(panel, len(panels)) for panel in panels]
    names = [curve.name for panel in panels for curve in panel.curves]
    names += [rule.name for panel in panels for rule in panel.rules]
    whole = sum(heights) + GAP * len(heights) + FOOT
    wide = width - LEFT - 0.16 - max(map(words.width, filter(None, names)), default=0)
    figure, top = Figure((width, whole)), whole - GAP / 2
    for panel, height in zip(panels, heights, strict=True):
        lowest = panel is panels[-1]
        axes = Ruled(figure, (LEFT, top - height, wide, height), True, lowest)
        units = panel.x.unit, _unit(panel.y, [curve.y for curve in panel.curves])
        several = sum(curve.name is not None for curve in panel.curves) > 1
        bins = 7 if width > 5 else 5, 5 if height > 0.9 else 4 if several else 3
        _name_ends(axes, words, _graph(axes, panel, units, bins))
        across = words.title(panel.x, units[0].text) if lowest else ""
        axes.entitle(across, words.title(panel.y, units[1].text), 0.44)
        top -= height + GAP
    return figure


def _height(panel: Panel, count: int) -> float:
    return max(0.72 if count <= 2 else 0.6, 0.45 + 0.17 * len(panel.curves))


def grid(content: Grid, words: Wording) -> Figure:
    panels = content.panels
    across = 2 if len(panels) == 4 else min(3, len(panels))
    down = math.ceil(len(panels) / across)
    named = [curve for curve in panels[0].curves if curve.name is not None]
    width, row = WIDTH if across > 1 or len(named) > 3 else 3.8, 2.0
    figure, column = Figure((width, row * down + 0.3)), width / across
    for index, panel in enumerate(panels):
        left, foot = index % across * column, (down - 1 - index // across) * row
        axes = Ruled(figure, (left + LEFT, foot + 0.42, column - LEFT - 0.12, row - 0.48), True)
        units = (
            _unit(panel.x, [curve.x for curve in panel.curves]),
            _unit(panel.y, [curve.y for curve in panel.curves]),
        )
        _graph(axes, panel, units, (5, 5))
        axes.entitle(words.title(panel.x, units[0].text), words.title(panel.y, units[1].text))
    figure.legend(
        [Line2D([], [], **curve_look(curve)) for curve in named],
        [words(curve.name) for curve in named if curve.name is not None],
        loc="upper center",
        ncols=len(named),
        frameon=False,
        fontsize=8.5 if len(named) > 3 else None,
        borderaxespad=0.2,
    )
    return figure


def _unit(axis: Axis, values: Sequence[Array]) -> Unit:
    if axis.logarithmic or axis.ticks:
        return axis.unit
    return handy_unit(axis.unit, float(np.nanmax(np.abs(axis.limits or np.concatenate(values)))))


def _placed(axis: Axis, unit: Unit, values: Array | Sequence[float] | float) -> Array:
    """A logarithmic axis is a plain one of logarithms, which is far quicker to draw."""
    sizes = np.asarray(values) / unit.in_si
    if axis.logarithmic:
        return np.log10(np.maximum(sizes, 1e-30 * np.nanmax(sizes) or 1e-30))
    return sizes


def _graph(axes: Ruled, panel: Panel, units: tuple[Unit, Unit], bins: tuple[int, int]) -> list[End]:
    """Gives the ends of the lines that have a name."""
    x, y, named = panel.x, panel.y, []
    for curve in panel.curves:
        heights = _placed(y, units[1], curve.y if y.logarithmic else _without_noise(curve.y))
        (line,) = axes.plot(_placed(x, units[0], curve.x), heights, **curve_look(curve))
        if curve.name is not None:
            named.append((heights[np.isfinite(heights)][-1], curve.name, line.get_color()))
    for rule in panel.rules:
        if rule.upright:
            axes.axvline(float(_placed(x, units[0], rule.value)), **look(rule.style))
            continue
        height = float(_placed(y, units[1], rule.value))
        line = axes.axhline(height, **look(rule.style))
        if rule.name is not None:
            named.append((height, rule.name, line.get_color()))
    axes.rule(
        _scale(x, units[0], axes.get_xlim(), bins[0], 11, 0),
        _scale(y, units[1], axes.get_ylim(), bins[1], 6, 0.12),
    )
    return named


def _without_noise(values: Array) -> Array:
    """A quantity that is constant but for rounding is drawn constant."""
    steady = np.ptp(values) < 1e-12 + 1e-8 * abs(values).max()
    return np.full_like(values, values[0].round(11)) if steady and len(values) > 1 else values


def _scale(
    axis: Axis, unit: Unit, limits: Limits, bins: int, most_logarithms: int, growth: float
) -> tuple[Limits, Ticks]:
    """Limits that are not given grow to a tick that is close by."""
    low, high = _placed(axis, unit, axis.limits).tolist() if axis.limits else limits
    given = _placed(axis, unit, axis.ticks).tolist() if axis.ticks else []
    if axis.logarithmic:
        if not axis.limits:
            low = max(low, high - MOST_DECADES)
            spare = max(0.0, 1.1 - (high - low)) / 2
            low, high = low - spare, high + spare
        if given:
            return (low, high), ticks.logarithmic([(1, round(power)) for power in given])
        return (low, high), ticks.decades(low, high, most_logarithms)
    slack = 0 if axis.limits else growth * (high - low)
    if given:
        values = given
    elif unit.text == "deg" and 200 < high - low < 900:
        step = 90 if high - low < 400 else 180
        values = list(range(step * math.ceil((low - slack) / step), int(high + slack), step))
    else:
        values = ticks.round_values(low - slack, high + slack, bins)
    return (min(low, values[0]), max(high, values[-1])), ticks.numbered(values)


def _name_ends(axes: Ruled, words: Wording, ends: Sequence[End]) -> None:
    """Name each curve at its right end, moving names apart where they would collide."""
    low, high = axes.get_ylim()
    ordered = sorted(ends, key=lambda end: end[0])
    wishes = [min(max((height - low) / (high - low), 0.0), 1.0) for height, _, _ in ordered]
    places = _spread(wishes, 0.155 / axes.inches.imag)
    for place, (_, name, colour) in zip(places, ordered, strict=True):
        beside = 1 + 0.055 / axes.inches.real
        axes.text(beside, place, words(name), color=colour, va="center", transform=axes.transAxes)


def _spread(wishes: list[float], least: float) -> list[float]:
    """Ascending places between 0 and 1, at least so far apart and close to the wishes."""
    runs: list[list[float]] = []
    for index, wish in enumerate(wishes):
        runs.append([wish - index * least])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    highest = 1 - (len(wishes) - 1) * least
    starts = [min(max(fmean(run), 0.0), highest) for run in runs for _ in run]
    return [start + index * least for index, start in enumerate(starts)]
