"""Axes that draw their own ticks.

Matplotlib's are five artists each. With them, a plot of four panels takes over half as long again.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.ticker import NullLocator
from matplotlib.transforms import Bbox, IdentityTransform

from mechsolve.render.plots.ticks import Ticks

# In points.
TICK, PAD, DIGIT_HEIGHT = 2.5, 2.5, 5.8
FONT = FontProperties(
    family=["cmr10", "STIXGeneral"],
    size=8.5,
    math_fontfamily="cm",
    style="normal",
    variant="normal",
    weight="normal",
    stretch="normal",
)

Segment = tuple[tuple[float, float], tuple[float, float]]
Scale = tuple[tuple[float, float], Ticks]  # with its limits


class Tick(NamedTuple):
    mark: Segment
    grid: Segment
    text: str
    box: Bbox  # of the text, from its baseline


class Ruled(Axes):
    """At a place in the figure: its left, bottom, width and height in inches."""

    def __init__(
        self,
        figure: Figure,
        place: tuple[float, float, float, float],
        gridded: bool = False,
        numbered_below: bool = True,
    ) -> None:
        super().__init__(figure, tuple(np.divide(place, np.tile(figure.get_size_inches(), 2))))
        figure.add_axes(self)
        self.patch.set_visible(False)  # it would hide the grid
        self.inches = complex(*place[2:])
        self._scales: dict[Axis, Ticks] = {}
        self._gridded, self._numbered_below = gridded, numbered_below

    def rule(self, across: Scale, up: Scale) -> None:
        self.set(xlim=across[0], ylim=up[0])
        self._scales = {self.xaxis: across[1], self.yaxis: up[1]}
        for axis in self._scales:
            axis.set_major_locator(NullLocator())

    def entitle(self, across: str, up: str, beside: float | None = None) -> None:
        """The upright title stands so many inches from its axis, or else just past the ticks."""
        beside = beside or gutter(self._scales[self.yaxis])
        self.set(xlabel=across, ylabel=up)
        self.xaxis.set_label_coords(0.5, -0.22 / self.inches.imag)
        self.yaxis.set_label_coords(-beside / self.inches.real, 0.5)

    def ticks(self) -> Iterator[Tick]:
        """In the figure's dots."""
        point, (left, bottom, right, top) = self.figure.dpi / 72, self.bbox.extents
        for axis, scale in self._scales.items():
            low, high = axis.get_view_interval()
            for place, text in scale:
                share, width = (place - low) / (high - low), _width(text) * point
                if not -1e-6 < share < 1 + 1e-6:
                    continue
                if axis is self.xaxis:
                    x = left + share * (right - left)
                    lines = ((x, bottom), (x, bottom - TICK * point)), ((x, bottom), (x, top))
                    corner = x - width / 2, bottom - (TICK + PAD + DIGIT_HEIGHT + 0.5) * point
                    text = text if self._numbered_below else ""
                else:
                    y = bottom + share * (top - bottom)
                    lines = ((left, y), (left - TICK * point, y)), ((left, y), (right, y))
                    corner = left - (TICK + PAD) * point - width, y - DIGIT_HEIGHT / 2 * point
                yield Tick(*lines, text, Bbox.from_bounds(*corner, width, DIGIT_HEIGHT * point))

    def draw(self, renderer: RendererBase) -> None:
        ticks = list(self.ticks())
        if self._gridded:
            grid = [tick.grid for tick in ticks]
            _stroke(renderer, grid, rcParams["grid.color"], rcParams["grid.linewidth"])
        super().draw(renderer)
        _stroke(renderer, [tick.mark for tick in ticks], "black", rcParams["axes.linewidth"])
        pen, (_, height) = renderer.new_gc(), renderer.get_canvas_width_height()
        for _, _, text, box in ticks:
            if text:
                y = height - box.y0 if renderer.flipy() else box.y0
                renderer.draw_text(pen, box.x0, y, text, FONT, 0, ismath="$" in text)
        pen.restore()


def gutter(ticks: Ticks) -> float:
    """The inches that they take beside an upright axis."""
    return (TICK + 2 * PAD + max(_width(text) for _, text in ticks)) / 72


@cache
def _width(text: str) -> float:
    return text_to_path.get_text_width_height_descent(text, FONT, ismath="$" in text)[0]


def _stroke(renderer: RendererBase, lines: list[Segment], colour: str, width: float) -> None:
    if lines:
        pen = renderer.new_gc()
        pen.set_foreground(colour)
        pen.set_linewidth(width)
        path = Path(np.reshape(lines, (-1, 2)), [Path.MOVETO, Path.LINETO] * len(lines))
        renderer.draw_path(pen, path, IdentityTransform())
        pen.restore()
