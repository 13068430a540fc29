"""Quantities over one turn of the crank, and the paths of named points."""

import math
from typing import NamedTuple

import numpy as np

from mechsolve.document.numbers import handy_unit
from mechsolve.model.fields import Place
from mechsolve.model.quantities import Unit
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.tikz import Figure, Panel
from mechsolve.render.loops.drawing import LinkageDrawing
from mechsolve.render.loops.sketch import all_points, fitting_scale
from mechsolve.render.plots import canvas
from mechsolve.simulate.loops.passage import Passage
from mechsolve.simulate.loops.rows import Array, Values

DOTS = 24


class Curve(NamedTuple):
    name: str
    unit: Unit
    values: Array  # SI
    levels: tuple[tuple[float, str], ...] = ()  # dashed lines, with their words


def cycle_plot(angles: Array, name: str, curves: list[Curve]) -> bytes:
    """Against the crank's angle, in radians. What repeats each cycle is shown from 0°."""
    degrees = np.degrees(angles)
    whole = 360 * round(np.ptp(degrees) / 360)
    repeats = all(
        abs(c.values[-1] - c.values[0]) <= 1e-6 * np.nanmax(abs(c.values)) for c in curves
    )
    if repeats:
        order = np.argsort(degrees[:-1] % whole)
        order = np.concatenate([order[-1:], order, order[:1]])
        degrees = degrees[order] % whole
        degrees[[0, -1]] += -whole, whole
        curves = [curve._replace(values=curve.values[order]) for curve in curves]
    low, high = (0.0, whole) if repeats else sorted(degrees[[0, -1]])
    step = whole / 8
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    ticks = [step * k for k in range(first, last + 1)]
    with canvas.plot_style():
        figure, panels = canvas.stacked([0.66] * len(curves))
        for axes, curve in zip(panels, curves, strict=True):
            unit = handy_unit(curve.unit, float(np.nanmax(abs(curve.values))))
            values = np.round(curve.values / unit.in_si, 9)
            axes.plot(degrees, values, color=canvas.INK)
            for level, _ in curve.levels:
                axes.axhline(level / unit.in_si, color=canvas.RED, linestyle="--", linewidth=0.7)
            bottom, top = axes.get_ylim()
            slack = 0.12 * (top - bottom)
            marks = canvas.round_ticks(bottom - slack, top + slack, 3)
            axes.set_ylim(min(bottom, marks[0]), max(top, marks[-1]))
            canvas.set_ticks(axes.yaxis, marks)
            axes.set_ylabel(canvas.axis_title(curve.name, unit.text))
            axes.set_xlim(low, high)
            canvas.set_ticks(axes.xaxis, ticks)
            if curve.levels:
                canvas.label_ends(
                    axes, [(y / unit.in_si, words, canvas.RED) for y, words in curve.levels]
                )
        panels[-1].set_xlabel(canvas.axis_title(name, "deg", "crank angle"))
        return canvas.as_pdf(figure)


def path_figure(
    drawing: LinkageDrawing, start: Values, passage: Passage, places: list[Place]
) -> Figure:
    """The linkage at t = 0, and each path with dots at equal times."""
    snapshots = passage.run.snapshots
    paths = [[snapshot.position(place) for snapshot in snapshots] for place in places]
    points = [*all_points(drawing.derivation, start), *(p for path in paths for p in path[::4])]
    scale = fitting_scale(points, 9 + 5.5j)
    posed, scene = drawing.posed(start, scale), Scene()
    posed.draw(scene, pale=True)
    for place, path in zip(places, paths, strict=True):
        step = max(1, len(path) // 300)
        scene.line(*(p * scale for p in (*path[::step], path[-1])), style="path", layer=Layer.ARROW)
        for time in np.linspace(0, passage.duration, DOTS + 1).tolist():
            scene.circle(passage.run.at(time).position(place) * scale, 0.03, "centre", Layer.JOINT)
        posed.name_point(scene, place, path[0] * scale)
    posed.letter_points(scene)
    return Figure([Panel(scene.finished())])
