"""A strobe picture frame by frame, for a system that keeps to one line."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mechsolve.model import dimensions as dim
from mechsolve.model.shapes import Round
from mechsolve.render.figures import plane
from mechsolve.render.figures.pose import extent, local_point
from mechsolve.render.figures.sketch import Sketch
from mechsolve.render.plots import canvas
from mechsolve.render.plots.tracks import Points, Track, draw_line, shade
from mechsolve.render.tex import numbers

WIDTH, HEIGHT = 5.8, 2.5  # inches


def film(sketch: Sketch, tracks: dict[str, Track], times: list[float], line: complex) -> Figure:
    """The frames follow each other across the line of travel, in strips that fill the page."""
    sized = any(p.turns and extent(p.body.shape, p.values) for p in sketch.placed.values())
    farthest = max(abs(track.origin - track.origin[0]).max() for track in tracks.values())
    free_gain = (1.0 if len(sketch.placed) > 1 else 3.0) / farthest if farthest else sketch.scale
    gain = sketch.scale if sized else free_gain
    unit = sketch.mechanism.units.preferred(dim.LENGTH)
    frames = [_frame(sketch, tracks, k, gain) / (gain * unit.in_si) for k in range(len(times))]
    across = -1j if line == 1 else 1 + 0j
    everything = np.concatenate(frames)
    everything = everything[np.isfinite(everything)]
    sideways, lengthways = (everything / across).real, (everything / across).imag
    pitch, length = np.ptp(sideways) * 1.25, np.ptp(lengthways) * 1.12
    middle = (sideways.min() + sideways.max()) / 2 * across

    def inches_per_unit(strips: int) -> float:
        run = pitch * math.ceil(len(frames) / strips)
        if line == 1:
            return min((WIDTH / strips - 0.6) / length, HEIGHT / run)
        return min(WIDTH / run, (HEIGHT / strips - 0.35) / length)

    strips = max((1, 2, 3), key=lambda count: inches_per_unit(count) * 0.85**count)
    each = math.ceil(len(frames) / strips)
    figure = Figure((WIDTH + 0.3, HEIGHT + 0.4))
    grid = (1, strips) if line == 1 else (strips, 1)
    panels = figure.subplots(*grid, squeeze=False).flatten()
    figure.subplots_adjust(0.08, 0.1, 0.99, 0.99, 0.35, 0.45)
    for strip, axes in enumerate(panels):
        own = range(strip * each, min((strip + 1) * each, len(frames)))
        for place, k in enumerate(own):
            colour = shade(k + 3, len(frames) + 3)
            draw_line(
                axes, frames[k] - middle + across * pitch * place, color=colour, linewidth=0.9
            )
        _scales(axes, line, pitch, each, [times[k] for k in own])
        ruler = axes.xaxis if line == 1 else axes.yaxis
        ruler.set_label_text(canvas.axis_title("", unit.text, "position"))
        span = (lengthways.min() + lengthways.max() + np.array([-length, length])) / 2
        axes.set(**{"xlim" if line == 1 else "ylim": span}, aspect="equal")
        if not own:
            axes.remove()
    return figure


def _frame(sketch: Sketch, tracks: dict[str, Track], k: int, gain: float) -> Points:
    """Every outline at one time, parted by gaps. Sizes and spacing are those of the schematic."""
    zero = next(iter(sketch.placed.values())).anchor
    points: list[complex] = []
    for name, placed in sketch.placed.items():
        track = tracks[name]
        held = local_point(placed.body.shape, placed.body.joint.at, placed.values)
        anchors = track.origin + track.turn * held
        outline = plane.corners(placed.outline)
        if isinstance(placed.body.shape, Round):
            rim = plane.arc_points(0, placed.radius, 0, math.tau)
            outline = [placed.origin, *(placed.origin + placed.turn * 1j * point for point in rim)]
        at = placed.anchor - zero + (anchors[k] - anchors[0]) * gain
        spin = track.turn[k] / placed.turn
        points += [*(at + (point - placed.anchor) * spin for point in outline), complex("nan+nanj")]
    return np.array(points)


def _scales(axes: Axes, line: complex, pitch: float, each: int, times: list[float]) -> None:
    clock, ruler = (axes.yaxis, axes.xaxis) if line == 1 else (axes.xaxis, axes.yaxis)
    step = -pitch if line == 1 else pitch
    texts = [f"${numbers.number(time, trim=True)}$" for time in times]
    clock.set_ticks([step * place for place in range(len(times))], texts)
    clock.set_label_text(canvas.axis_title("t", "s", "time"))
    axes.set(**{"ylim" if line == 1 else "xlim": sorted((-0.5 * step, (each - 0.5) * step))})
    ruler.set_major_locator(MaxNLocator(3, min_n_ticks=3))
    ruler.grid(True)
    axes.set_axisbelow(True)
    ruler.set_visible(bool(line))
    axes.spines["left"].set_visible(bool(line))
