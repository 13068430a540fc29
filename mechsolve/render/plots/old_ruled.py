"""Axes that draw their own ticks. Matplotlib's are five artists each, and most of a plot's cost."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.ticker import NullLocator
from matplotlib.transforms import Bbox, IdentityTransform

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


class Tick(NamedTuple):
    mark: Segment
    grid: Segment
    text: str
    box: Bbox  # of the text, from its baseline


class Ruled(Axes):
    """An axis that is not given to `rule` keeps matplotlib's ticks."""

    def __init__(self, *args: Any, gridded: bool, numbered_below: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        self.patch.set_visible(False)  # it would hide the grid
        self._scales: dict[Axis, list[tuple[float, str]]] = {}
        self._gridded, self._numbered_below = gridded, numbered_below
        self.tick_params(labelbottom=numbered_below, gridOn=gridded)

    def rule(self, axis: Axis, places: Sequence[float], texts: Sequence[str]) -> None:
        axis.set_major_locator(NullLocator())
        self._scales[axis] = list(zip(places, texts, strict=True))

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
                    text *= self._numbered_below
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
