"""Views of a plane, with one scale across and up."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import TICKUP
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from mechsolve.document.plots import Curve, Map, Panel, Sketches
from mechsolve.render.plots import ticks
from mechsolve.render.plots.labels import place_labels
from mechsolve.render.plots.looks import WASH, curve_look
from mechsolve.render.plots.ruled import Ruled, Scale, gutter
from mechsolve.render.plots.wording import SMALL, Wording

# In inches, across and up.
MARGIN = 0.3 + 0.17j  # round the ink, for labels
SMALLEST = 1.7 + 0.94j  # of axes whose ticks do not collide
SCALES, BEYOND = 0.54 + 0.38j, 0.15 + 0.05j  # on either side of the axes
LEGEND, SKETCH, TITLE = 1.0, 2.05 + 1.85j, 0.36
HATCH, HATCH_SPACING = 3.2, 5.5  # points


def to_scale(content: Map, words: Wording) -> Figure:
    panels, room = content.panels, content.room
    middles, spans = zip(*map(_extent, panels), strict=True)
    wide, tall = sum(span.real for span in spans), max(span.imag for span in spans)
    inch = max(wide / room.real, tall / room.imag) or 1.0  # the length that an inch stands for
    framed = [span / inch + 2 * MARGIN for span in spans]
    sizes = [complex(max(s.real, SMALLEST.real), max(s.imag, SMALLEST.imag)) for s in framed]
    key = {words(curve.name): curve for curve in panels[-1].curves if curve.name is not None}
    pairs = zip(panels, middles, sizes, strict=True)
    scales = [_scales(panel, middle, size, inch) for panel, middle, size in pairs]
    gutters = [max(SCALES.real, gutter(up[1]) + 0.16) for _, up in scales]
    width = sum(size.real for size in sizes) + sum(gutters) + BEYOND.real
    height = max(size.imag for size in sizes) + SCALES.imag + BEYOND.imag
    figure, left = Figure((width + LEGEND if len(key) > 1 else width, height)), 0.0
    for panel, size, own, beside in zip(panels, sizes, scales, gutters, strict=True):
        axes = Ruled(figure, (left + beside, SCALES.imag, size.real, size.imag))
        axes.rule(*own)
        axes.entitle(
            words.title(panel.x, panel.x.unit.text), words.title(panel.y, panel.y.unit.text)
        )
        _draw(axes, panel)
        hatches = [_hatches(axes, c, inch / 72) for c in panel.curves if c.hatched is not None]
        place_labels(axes, panel.labels, [*panel.curves, *hatches], words, inch)
        axes.yaxis.set_inverted(panel.y.reversed)
        left += beside + size.real
    if len(key) > 1:
        samples = list(map(_sample, key.values()))
        axes.legend(samples, key, loc=6, bbox_to_anchor=(1, 0.5), frameon=False, fontsize=8.5)
    return figure


def sketches(content: Sketches, words: Wording) -> Figure:
    panels = content.panels
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows = math.ceil(len(panels) / columns)
    figure = Figure((SKETCH.real * columns, SKETCH.imag * rows))
    size = SKETCH - (TITLE + 0.04) * 1j
    for index, panel in enumerate(panels):
        left, foot = index % columns * SKETCH.real, (rows - 1 - index // columns) * SKETCH.imag
        axes = Ruled(figure, (left, foot + 0.04, size.real, size.imag))
        middle, span = _extent(panel)
        inch = 1.2 * max(span.real / size.real, span.imag / size.imag) or 1.0
        low, high = middle - size * inch / 2, middle + size * inch / 2
        _draw(axes, panel)
        axes.set(xlim=(low.real, high.real), ylim=(low.imag, high.imag))
        axes.set_title("\n".join(map(words, panel.title)), fontsize=SMALL)
        axes.yaxis.set_inverted(panel.y.reversed)
        axes.set_axis_off()
    return figure


def _extent(panel: Panel) -> tuple[complex, complex]:
    """The middle of its ink, and the width and the height."""
    x, y = (np.concatenate([getattr(curve, axis) for curve in panel.curves]) for axis in "xy")
    low, high = complex(np.nanmin(x), np.nanmin(y)), complex(np.nanmax(x), np.nanmax(y))
    return (low + high) / 2, high - low


def _scales(panel: Panel, middle: complex, size: complex, inch: float) -> tuple[Scale, Scale]:
    low, high = middle - size * inch / 2, middle + size * inch / 2
    return (
        _scale(low.real, high.real, size.real, panel.x.unit.in_si),
        _scale(low.imag, high.imag, size.imag, panel.y.unit.in_si),
    )


def _scale(low: float, high: float, inches: float, unit: float) -> Scale:
    """Drawn in SI, with ticks in the unit."""
    values = ticks.round_values(low / unit, high / unit, max(3, round(inches / 0.6)))
    return (low, high), [(value * unit, text) for value, text in ticks.numbered(values)]


def _draw(axes: Axes, panel: Panel) -> None:
    if panel.region:
        rings = (Path(np.c_[ring.real, ring.imag], closed=True) for ring in panel.region)
        axes.add_artist(PathPatch(Path.make_compound_path(*rings), facecolor=WASH, linewidth=0))
    for curve in panel.curves:
        axes.add_artist(Line2D(curve.x, curve.y, solid_capstyle="round", **curve_look(curve)))


def _hatches(axes: Axes, curve: Curve, point: float) -> Curve:
    """Draws them, and gives their ink."""
    assert curve.hatched is not None
    line = curve.x + 1j * curve.y
    distances = np.r_[0, abs(np.diff(line)).cumsum()]
    count = max(round(distances[-1] / (HATCH_SPACING * point)), 1)
    along = (np.arange(count) + 0.5) / count * distances[-1]
    feet, ways = (np.interp(along, distances, values) for values in (line, curve.hatched))
    ink = Curve.through(list(np.c_[feet, feet + HATCH * point * ways]), curve.style, weight=0.5)
    axes.add_artist(Line2D(ink.x, ink.y, **curve_look(ink)))
    return ink


def _sample(curve: Curve) -> Line2D:
    sample = Line2D([], [], **curve_look(curve))
    if curve.hatched is not None:
        sample.set(marker=TICKUP, markersize=HATCH, markeredgewidth=0.4)
    return sample
