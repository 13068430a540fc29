"""Paints scenes, as the figures' TikZ styles do: for a strobe's frames, and for animations."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.path import Path

from mechsolve.document.plots import Film
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.strokes import Stroke
from mechsolve.document.scenes.styles import Style, Trait
from mechsolve.render.plots.looks import GREY, INK, PALE, WIDTH
from mechsolve.render.plots.wording import SMALL, Wording

LEAST_ZOOM = 0.27
GAP, CAPTION, TALLEST = 0.16, 0.24, 2.1  # inches
CM = 2.54  # to the inch


class Look(NamedTuple):
    width: float = 0.45  # points
    edge: str = INK
    fill: str = "none"
    dashes: Any = "solid"


_FAINT = Look(0.35, GREY, dashes=(0, (4, 3)))
_LOOKS = {
    Style.BLOCK: Look(fill=PALE),
    Style.LINK: Look(fill="#EBDDBE"),
    Style.BOB: Look(fill="#9FB0C2"),
    Style.PIN: Look(fill="white"),
    Style.DOT: Look(0, fill=INK),
    Style.WIRE: Look(0.9),
    Style.PISTON: Look(0.9),
    Style.HATCH: Look(0.25, GREY),
    Style.REST: _FAINT,
    Style.DATUM: _FAINT,
}


def _look(stroke: Stroke, scale: float, weight: float) -> Look:
    look = _LOOKS.get(stroke.style, Look())
    look = look._replace(width=weight * (0.35 if Trait.FINE in stroke.traits else look.width))
    if stroke.style == Style.TRACK_LINKS:
        return Look(0.45 * stroke.width * scale * 72, "white", dashes=(0, (1.1, 3.3)))
    if stroke.width:
        return look._replace(width=stroke.width * scale * 72)
    if Trait.HOLLOW in stroke.traits:
        return look._replace(fill="white")
    if Trait.TINTED in stroke.traits:
        return look._replace(fill="#CAD4DD")
    return look._replace(edge="#B1B8BF") if Trait.PALE in stroke.traits else look


def painted(
    figure: Figure, scenes: Iterable[tuple[Scene, complex]], scale: float, weight: float = 1.0
) -> PathCollection:
    """Each scene comes with the place of its origin. That, and the `scale`, are in inches."""
    paths, looks = [], []
    for scene, origin in scenes:
        for stroke in sorted(scene.strokes, key=lambda stroke: stroke.layer):
            if stroke.style != Style.UNSEEN:
                points = np.array(stroke.trace) * scale + origin
                codes = np.full(len(points), Path.LINETO)
                codes[:: 2 if stroke.broken else len(points)] = Path.MOVETO
                paths.append(Path(np.column_stack([points.real, points.imag]), codes))
                looks.append(_look(stroke, scale, weight))
    widths, edges, fills, dashes = map(list, zip(*looks or [Look()], strict=True))
    ink = PathCollection(paths, joinstyle="round", linewidths=widths, linestyles=dashes)
    ink.set(edgecolor=edges, facecolor=fills, transform=figure.dpi_scale_trans)
    figure.add_artist(ink)
    return ink


def corners(scenes: Iterable[Scene]) -> tuple[complex, complex]:
    """Of a box round them all."""
    found = np.ravel([scene.bounds() for scene in scenes if scene.strokes])
    return complex(found.real.min(), found.imag.min()), complex(found.real.max(), found.imag.max())


def film(content: Film, words: Wording) -> Figure:
    frames = content.frames
    low, high = corners(frame.scene for frame in frames)
    size = (high - low) / CM
    columns, zoom = _grid(content, size)
    rows = math.ceil(len(frames) / columns)
    cell = complex(max(size.real * zoom, 0.5) + GAP, size.imag * zoom + CAPTION)
    figure, placed = Figure((cell.real * columns, cell.imag * rows)), []
    for index, frame in enumerate(frames):
        row, column = divmod(index, columns)
        foot = complex((column + 0.5) * cell.real, (rows - 1 - row) * cell.imag)
        corner = foot + complex(-size.real * zoom / 2, CAPTION - 0.03)
        placed.append((frame.scene, corner - low * zoom / CM))
        text, inches = words(frame.time), figure.dpi_scale_trans
        figure.text(foot.real, foot.imag + 0.075, text, ha="center", size=SMALL, transform=inches)
    painted(figure, placed, zoom / CM)
    return figure


def _grid(content: Film, size: complex) -> tuple[int, float]:
    """The columns and the zoom: as few rows as leave the frames legible."""
    count = len(content.frames)

    def widest(columns: int) -> float:
        return min(content.zoom, (WIDTH / columns - GAP) / size.real)

    def zoom(rows: int) -> float:
        return min(widest(math.ceil(count / rows)), max(TALLEST / rows - CAPTION, 0.45) / size.imag)

    if content.columns:
        return content.columns, widest(content.columns)
    rows = max((1, 2, 4), key=lambda rows: min(zoom(rows), LEAST_ZOOM))
    return math.ceil(count / rows), zoom(rows)
