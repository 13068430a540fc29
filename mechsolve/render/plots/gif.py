"""An animation as a GIF: to scale, with the time in each frame."""

import io

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from mechsolve.document.numbers import handy_unit
from mechsolve.document.plots import Animation
from mechsolve.model.quantities import Unit
from mechsolve.render.plots import ticks
from mechsolve.render.plots.looks import plot_style
from mechsolve.render.plots.ruled import Ruled, Scale
from mechsolve.render.plots.scenes import corners, painted
from mechsolve.render.plots.wording import unit_text

FRAME = 0.04  # seconds; a GIF counts in hundredths
SHORTEST, LONGEST = 2.0, 12.0  # seconds of film; beyond them it is slowed down or speeded up
CORNER, SIZE = 0.75 + 0.5j, 5.45 + 3.95j  # of the axes, in inches
WEIGHT = 2.0  # lines are bolder on a screen


def as_gif(animation: Animation) -> bytes:
    count = round(min(max(animation.duration, SHORTEST), LONGEST) / FRAME) + 1
    times = np.linspace(0, animation.duration, count).tolist()
    scenes = list(map(animation.scene, times))
    low, high = corners([animation.backdrop, *scenes])
    middle, span = (low + high) / 2, high - low
    scale = 1 / (1.1 * max(span.real / SIZE.real, span.imag / SIZE.imag) or 1)
    origin, images = CORNER + SIZE / 2 - middle * scale, []
    with plot_style():
        figure = Figure((6.4, 4.8), dpi=110)
        screen = FigureCanvasAgg(figure)
        axes = Ruled(figure, (CORNER.real, CORNER.imag, SIZE.real, SIZE.imag), gridded=True)
        first, last = ((middle + side * SIZE / 2 / scale) / animation.scale for side in (-1, 1))
        unit = handy_unit(Unit("m", 1), max(abs(first), abs(last)))
        axes.rule(
            *(_scale(a, b, unit) for a, b in ((first.real, last.real), (first.imag, last.imag)))
        )
        axes.entitle(unit_text(unit.text), unit_text(unit.text))
        painted(figure, [(animation.backdrop, origin)], scale, WEIGHT)
        screen.draw()
        figure.draw_artist(axes.text(0.85, 1.02, "$t=$", ha="right", transform=axes.transAxes))
        background = screen.copy_from_bbox(figure.bbox)
        clock = axes.text(0.855, 1.02, "", transform=axes.transAxes)
        for time, scene in zip(times, scenes, strict=True):
            screen.restore_region(background)
            clock.set_text(f"{time:.2f} s" if time > 0.1 or not time else f"{time:.2g} s")
            ink = painted(figure, [(scene, origin)], scale, WEIGHT)
            figure.draw_artist(ink)
            figure.draw_artist(clock)
            ink.remove()
            images.append(Image.fromarray(np.array(screen.buffer_rgba())).convert("RGB"))
    palette = images[0].quantize(64)
    opening, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    stream = io.BytesIO()
    opening.save(stream, "GIF", save_all=True, append_images=rest, duration=FRAME * 1000, loop=0)
    return stream.getvalue()


def _scale(low: float, high: float, unit: Unit) -> Scale:
    limits = low / unit.in_si, high / unit.in_si
    return limits, ticks.numbered(ticks.round_values(*limits, 8))
