"""A strobe picture frame by frame, for a system whose overlaid pictures would blur."""

import math
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.path import Path

from mechsolve.algebra.sums import Sum
from mechsolve.document.scenes.scene import Stroke
from mechsolve.document.scenes.styles import Style, Trait
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.displaced import Rest
from mechsolve.render.plots import canvas
from mechsolve.render.plots.tracks import time_text
from mechsolve.simulate.trajectory import Trajectory

ZOOM, LEAST_ZOOM = 0.42, 0.27
GAP, CAPTION, TALLEST = 0.16, 0.24, 2.1  # inches
_FILLS = {Style.BLOCK: canvas.PALE, Style.LINK: "#EBDDBE", Style.BOB: "#9FB0C2", Style.PIN: "white"}
_FAINT = {Style.HATCH: 0.25, Style.REST: 0.35, Style.DATUM: 0.35}
_WIDTHS = _FAINT | {Style.PISTON: 0.9, Style.WIRE: 0.9}


def film(run: Trajectory, drawing: FigureContext, times: list[float]) -> Figure:
    """The schematic at each time, with its displacements magnified as those of a mode are."""
    mechanism = drawing.mechanism
    moving = [*mechanism.independent, *mechanism.motion]
    everything = list(mechanism.coordinates)
    observe = run.dynamics.observer(list(map(Sum.of, everything)))
    values = dict(zip(everything, np.array([observe(run.at(t)) for t in times]).T, strict=True))
    datum = {q: _datum(history) for q, history in values.items()}
    rest = Rest(drawing, datum)
    changes = [{q: float(values[q][k]) - datum[q] for q in moving} for k in range(len(times))]
    scenes = [rest.scene(displacement, ZOOM) for displacement in rest.magnified(changes)]
    corners = np.array([scene.bounds() for scene in scenes]).ravel()
    low = complex(corners.real.min(), corners.imag.min())
    size = complex(np.ptp(corners.real), np.ptp(corners.imag)) / 2.54
    columns, zoom = _grid(size, len(scenes))
    rows = math.ceil(len(scenes) / columns)
    cell = complex(max(size.real * zoom, 0.5) + GAP, size.imag * zoom + CAPTION)
    figure = Figure((cell.real * columns, cell.imag * rows))
    paths, looks = [], []
    for index, (scene, time) in enumerate(zip(scenes, times, strict=True)):
        row, column = divmod(index, columns)
        foot = complex((column + 0.5) * cell.real, (rows - 1 - row) * cell.imag)
        corner = foot + complex(-size.real * zoom / 2, CAPTION - 0.03)
        for stroke in sorted(scene.strokes, key=lambda stroke: stroke.layer):
            if stroke.style != Style.UNSEEN:
                paths.append(_path(stroke, low, zoom / 2.54, corner))
                looks.append(_look(stroke))
        where = foot.real, foot.imag + 0.075
        figure.text(*where, time_text(time), ha="center", size=8, transform=figure.dpi_scale_trans)
    style = {key: [look[key] for look in looks] for key in looks[0]}
    ink = PathCollection(paths, transform=figure.dpi_scale_trans, joinstyle="round", **style)
    figure.add_artist(ink)
    return figure


def _datum(history: np.ndarray) -> float:
    """Zero, unless the coordinate stays far from it."""
    return 0.0 if abs(history).min() <= np.ptp(history) else float(history[0])


def _grid(size: complex, count: int) -> tuple[int, float]:
    """The columns and the zoom: as few rows as leave the frames legible."""

    def zoom(rows: int) -> float:
        wide = (canvas.WIDTH / math.ceil(count / rows) - GAP) / size.real
        return min(ZOOM, wide, max(TALLEST / rows - CAPTION, 0.45) / size.imag)

    rows = max((1, 2, 4), key=lambda rows: min(zoom(rows), LEAST_ZOOM))
    return math.ceil(count / rows), zoom(rows)


def _path(stroke: Stroke, low: complex, scale: float, corner: complex) -> Path:
    points = (np.array(stroke.trace) - low) * scale + corner
    codes = np.full(len(points), Path.LINETO)
    codes[:: 2 if stroke.broken else len(points)] = Path.MOVETO
    return Path(np.column_stack([points.real, points.imag]), codes)


def _look(stroke: Stroke) -> dict[str, Any]:
    style, faint = stroke.style, stroke.style in _FAINT
    fill = "white" if Trait.HOLLOW in stroke.traits else _FILLS.get(style, "none")
    return {
        "facecolors": fill,
        "edgecolors": canvas.GREY if faint else canvas.INK,
        "linewidths": _WIDTHS.get(style, 0.45),
        "linestyles": (0, (4, 3)) if faint and style != Style.HATCH else "solid",
    }
