"""The style that all plots share."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mechsolve.render.tex import numbers

INK, GREY, RED, BLUE, PALE = "#1F3347", "#6B727A", "#B3261E", "#1A56A8", "#DDE2E7"
WIDTH = 6.3  # inches
_STYLE: dict[Any, Any] = {
    "font.family": "cmr10",
    "font.size": 9.5,
    "mathtext.fontset": "cm",
    "axes.formatter.use_mathtext": True,
    "axes.formatter.useoffset": False,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#E6E8EA",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.1,
    "xtick.labelsize": 8.5,
    "ytick.labelsize": 8.5,
    "pdf.fonttype": 3,
}


@contextmanager
def plot_style() -> Iterator[None]:
    """Whatever the user's matplotlibrc says."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        yield


def stacked(heights: Sequence[float]) -> tuple[Figure, list[Axes]]:
    """Axes over one x axis, with their heights in inches and room for labels on the right."""
    gap, foot = 0.2, 0.45
    whole = sum(heights) + gap * len(heights) + foot
    figure = Figure((WIDTH, whole))
    axes, top = [], whole - gap / 2
    for height in heights:
        top -= height
        own = figure.add_axes((0.125, top / whole, 0.735, height / whole))
        own.grid(True)
        own.locator_params(axis="y", nbins=4, min_n_ticks=3)
        own.tick_params(labelbottom=len(axes) == len(heights) - 1)
        own.yaxis.set_label_coords(-0.105, 0.5)
        axes.append(own)
        top -= gap
    return figure, axes


def axis_title(formula: str, unit: str, words: str = "") -> str:
    parts = [words, f"${formula}$" * bool(formula), f"(${numbers.unit(unit)}$)" * bool(unit)]
    return " ".join(filter(None, parts))


def label_ends(axes: Axes, ends: Sequence[tuple[float, str, str]]) -> None:
    """Name each curve at its right end, moving names apart where they would collide."""
    axes.autoscale_view()
    to_axes = axes.transScale + axes.transLimits
    least = 0.17 / (axes.get_position().height * axes.figure.bbox_inches.height)  # type: ignore[union-attr]
    ordered = sorted((to_axes.transform((1, y))[1], text, colour) for y, text, colour in ends)
    places = [place for place, _, _ in ordered]
    for index in range(1, len(places)):
        places[index] = max(places[index], places[index - 1] + least)
    places[-1] = min(places[-1], 1.0)
    for index in reversed(range(len(places) - 1)):
        places[index] = min(places[index], places[index + 1] - least)
    for place, (_, text, colour) in zip(places, ordered, strict=True):
        axes.text(1.012, place, text, color=colour, va="center", transform=axes.transAxes)


def as_pdf(figure: Figure, tight: bool = False) -> bytes:
    stream = io.BytesIO()
    metadata = {"CreationDate": None, "Creator": None, "Producer": None}
    figure.savefig(stream, format="pdf", metadata=metadata, bbox_inches="tight" if tight else None)
    return stream.getvalue()
