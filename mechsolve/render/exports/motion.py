"""A simulation as a table, and as an animation."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from mechsolve.model.products import Motion
from mechsolve.render.exports.tables import csv_bytes
from mechsolve.render.plots import canvas

FRAME = 0.04  # seconds; a GIF counts in hundredths
SHORTEST, LONGEST = 2.0, 12.0  # seconds of film; beyond them it is slowed down or speeded up
Outlines = Sequence[Sequence[complex]]


def motion_csv(motion: Motion) -> bytes:
    header = [f"{c.name} ({c.unit})" if c.unit else c.name for c in motion.columns]
    return csv_bytes(header, zip(*(map(float, c.values) for c in motion.columns), strict=True))


def motion_gif(motion: Motion) -> bytes:
    """To scale, with the time in each frame."""
    assert motion.outlines is not None
    start, end = motion.columns[0].values[0], motion.columns[0].values[-1]
    count = round(min(max(end - start, SHORTEST), LONGEST) / FRAME) + 1
    times = np.linspace(start, end, count).tolist()
    frames = [motion.outlines(time) for time in times]
    with canvas.plot_style():
        screen, axes = _stage(frames)
        screen.draw()
        background = screen.copy_from_bbox(screen.figure.bbox)
        images = []
        for time, outlines in zip(times, frames, strict=True):
            screen.restore_region(background)
            _draw(axes, outlines, time)
            images.append(Image.fromarray(np.array(screen.buffer_rgba())).convert("RGB"))
    palette = images[0].quantize(64)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    stream = io.BytesIO()
    first.save(stream, "GIF", save_all=True, append_images=rest, duration=FRAME * 1000, loop=0)
    return stream.getvalue()


def _stage(frames: Sequence[Outlines]) -> tuple[FigureCanvasAgg, Axes]:
    points = np.concatenate([np.asarray(line) for frame in frames for line in frame])
    figure = Figure((6.4, 4.8), dpi=110)
    axes = figure.add_axes((0.11, 0.11, 0.86, 0.82), xlabel="m", ylabel="m")
    axes.update_datalim(np.column_stack([points.real, points.imag]))
    axes.set_aspect("equal", "datalim")
    axes.autoscale_view()
    axes.apply_aspect()
    axes.set_aspect("auto")
    axes.autoscale(False)
    axes.grid(True)
    return FigureCanvasAgg(figure), axes


def _draw(axes: Axes, outlines: Outlines, time: float) -> None:
    clock = f"$t = {time:.2f}$ s" if time > 0.1 or not time else f"$t = {time:.2g}$ s"
    artists: list = [axes.text(1, 1.02, clock, ha="right", transform=axes.transAxes)]
    for line in map(np.asarray, outlines):
        if len(line) > 3 and abs(line[0] - line[-1]) <= 1e-9 * np.ptp(line.real):
            artists += axes.fill(line.real, line.imag, fc=canvas.PALE, ec=canvas.INK, lw=1.2)
        else:
            artists += axes.plot(line.real, line.imag, color=canvas.INK, lw=1.4)
    for artist in artists:
        axes.draw_artist(artist)
        artist.remove()
