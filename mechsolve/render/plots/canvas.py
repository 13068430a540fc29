"""The style that all plots share."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from statistics import fmean
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedFormatter, FixedLocator, MaxNLocator

from mechsolve.render.plots.old_ruled import Ruled
from mechsolve.render.tex import numbers

INK, GREY, RED, BLUE, PALE = "#1F3347", "#6B727A", "#B3261E", "#1A56A8", "#DDE2E7"
WIDTH = 6.3  # inches
_STYLE: dict[Any, Any] = {
    "font.family": ["cmr10", "STIXGeneral"],  # the second lends its minus sign to plain text
    "font.size": 9.5,
    "mathtext.fontset": "cm",
    "axes.formatter.use_mathtext": True,
    "axes.formatter.useoffset": False,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titley": 1.0,  # placing the empty title by itself would measure every label
    "grid.color": "#E6E8EA",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.1,
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "xtick.major.pad": 2.5,
    "ytick.major.pad": 2.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "pdf.fonttype": 3,
}


@contextmanager
def plot_style() -> Iterator[None]:
    """Whatever the user's matplotlibrc says."""
    with matplotlib.rc_context():
        changed = {
            key: default
            for key, default in dict.items(matplotlib.rcParamsDefault)
            if key != "backend" and dict.get(matplotlib.rcParams, key) != default
        }
        matplotlib.rcParams.update(changed | _STYLE)
        yield


def stacked(
    heights: Sequence[float], width: float = WIDTH, right: float = 0.88
) -> tuple[Figure, list[Axes]]:
    """Axes over one x axis, in inches, with room for labels on the right."""
    gap, foot, left = 0.14, 0.31, 0.64
    whole, wide = sum(heights) + gap * len(heights) + foot, width - left - right
    figure = Figure((width, whole))
    axes, top = [], whole - gap / 2
    for index, height in enumerate(heights, 1):
        top -= height
        own = ruled(figure, (left, top, wide, height), True, index == len(heights))
        own.locator_params(axis="y", nbins=4, min_n_ticks=3)
        own.yaxis.set_label_coords(-0.44 / wide, 0.5)
        own.xaxis.set_label_coords(0.5, -0.22 / height)
        axes.append(own)
        top -= gap
    return figure, axes


def ruled(
    figure: Figure, inches: Sequence[float], gridded: bool = False, numbered_below: bool = True
) -> Axes:
    """Axes with their left, bottom, width and height."""
    place = tuple(np.divide(inches, np.tile(figure.get_size_inches(), 2)))
    return figure.add_axes(Ruled(figure, place, gridded=gridded, numbered_below=numbered_below))


def look(index: int) -> tuple[str, str]:
    """The dashes and the colour of one of a panel's curves."""
    return ("-", "--", "-.", ":")[index % 4], (INK, BLUE, RED)[index % 3]


def axis_title(formula: str, unit: str, words: str = "") -> str:
    """Mathematics is slow to set, so a unit of letters and slashes is plain text."""
    shown = unit if re.fullmatch("[A-Za-z]+(/[A-Za-z]+)?", unit) else f"${numbers.unit(unit)}$"
    parts = [words, f"${formula}$" * bool(formula), f"({shown})" * bool(unit)]
    return " ".join(filter(None, parts))


def set_ticks(axis: Axis, places: Sequence[float], values: Sequence[float] | None = None) -> None:
    """Label each place with its value, in plain text with one number of decimals."""
    values = places if values is None else values
    least = min((abs(b - a) for a, b in pairwise(values)), default=1.0) or 1.0
    exact = (d for d in range(12) if all(abs(round(v, d) - v) < 1e-6 * least for v in values))
    decimals = next(exact, 12)
    label_ticks(axis, places, [plain_number(value, decimals) for value in values])


def label_ticks(axis: Axis, places: Sequence[float], texts: Sequence[str]) -> None:
    if isinstance(axis.axes, Ruled):
        axis.axes.rule(axis, places, texts)
    else:
        axis.set_major_locator(FixedLocator(list(places)))
        axis.set_major_formatter(FixedFormatter(list(texts)))


def plain_number(value: float, decimals: int) -> str:
    return f"{value:.{decimals}f}".replace("-", "−") if round(value, decimals) else "0"


def round_ticks(low: float, high: float, bins: int) -> list[float]:
    """At least three round values between the limits."""
    slack = 1e-9 * (high - low)
    for count in range(bins, bins + 8):
        ticks = _locator(count).tick_values(low, high)
        inside = [float(tick) for tick in ticks if low - slack <= tick <= high + slack]
        if len(inside) >= 3:
            break
    return inside


@cache
def _locator(bins: int) -> MaxNLocator:
    return MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10])


def label_ends(axes: Axes, ends: Sequence[tuple[float, str, str]]) -> None:
    """Name each curve at its right end, moving names apart where they would collide."""
    axes.autoscale_view()
    to_axes = axes.transScale + axes.transLimits
    least = 0.155 * axes.figure.dpi / axes.bbox.height
    ordered = sorted((to_axes.transform((1, y))[1], text, colour) for y, text, colour in ends)
    places = _spread([min(max(place, 0.0), 1.0) for place, _, _ in ordered], least)
    for place, (_, text, colour) in zip(places, ordered, strict=True):
        axes.text(
            1 + 0.055 * axes.figure.dpi / axes.bbox.width,
            place,
            text,
            color=colour,
            va="center",
            transform=axes.transAxes,
        )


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


def as_pdf(figure: Figure, tight: bool = False) -> bytes:
    stream = io.BytesIO()
    metadata = {"CreationDate": None, "Creator": None, "Producer": None}
    figure.savefig(stream, format="pdf", metadata=metadata, bbox_inches="tight" if tight else None)
    return stream.getvalue()
