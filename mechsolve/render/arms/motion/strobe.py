"""An arm as sticks in true views, at equal steps of time."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mechsolve.model.quantities import Unit
from mechsolve.numerics.trees.tree import Array
from mechsolve.render.figures import plane
from mechsolve.render.plots import canvas
from mechsolve.render.plots.overlay import time_labels
from mechsolve.render.plots.tracks import shade
from mechsolve.simulate.arms.run import Run
from mechsolve.simulate.arms.sticks import Skeleton, View, skeleton, true_views

POSES = 8
TALLEST, MARGIN, FOOT = 2.5, 0.62, 0.42  # inches
LABEL_ROOM = 0.1  # of the picture's larger side, all round


class Strobe(NamedTuple):
    pdf: bytes
    step: float
    until: float
    views: int
    traced: int | None  # the link whose centre's path is drawn; None for the tool point


def draw_pose(axes: Axes, shape: Skeleton, index: int, view: View, colour: object) -> None:
    order, size = 3 + index / 100, min(1, math.sqrt(8 / shape.joints.shape[1]))
    for stick in shape.sticks[index]:
        axes.plot(
            *stick[:, view].T,
            color=colour,
            linewidth=1.7 * size,
            solid_capstyle="round",
            zorder=order,
        )
    axes.plot(*shape.centres[index][:, view].T, "o", color=colour, ms=5.5 * size, zorder=order)
    joints = shape.joints[index][:, view].T
    axes.plot(*joints, "o", color=colour, ms=3.4 * size, mfc="white", mew=0.7 * size, zorder=order)


def draw_base(axes: Axes) -> None:
    axes.plot(0, 0, "s", color=canvas.GREY, markersize=8, mfc=canvas.PALE, mew=0.6, zorder=2.5)


def strobe_plot(run: Run, unit: Unit) -> Strobe | None:
    """None if nothing is seen to move."""
    rig = run.dynamics.rig

    def shapes(q: Array, base: Array) -> Skeleton:
        return Skeleton(*(part / unit.in_si for part in skeleton(rig, q, base)))

    whole = shapes(run.history("q"), run.history("base"))
    size, traced = np.ptp(whole.points, axis=0).max(), _traced(run, whole)
    path = _path(run, whole, traced)
    if np.ptp(path, axis=0).max() <= 0.02 * size:
        return None
    step, until = _sweep(run, path, size)
    times = [min(k * step, run.times[-1]) for k in range(round(until / step) + 1)]
    instants = list(map(run.at, times))
    poses = shapes(*(np.array([getattr(now, name) for now in instants]) for name in ("q", "base")))
    points, gravity = np.concatenate([poses.points, path]), rig.tree.gravity
    views, tips = true_views(points, gravity), _path(run, poses, traced)
    with canvas.plot_style():
        figure, panels, inch = _side_by_side(points, views, unit)
        clearest = max(views[::-1], key=lambda v: abs(np.diff(tips[:, v], axis=0)).sum().round(9))
        for axes, view in zip(panels, views, strict=True):
            axes.plot(*path[:, view].T, color=canvas.BLUE, linewidth=0.5, alpha=0.75, zorder=2)
            if rig.tree.base is None:
                draw_base(axes)
            for index in range(len(times)):
                draw_pose(axes, poses, index, view, shade(index, len(times)))
            if view == clearest:
                _label(axes, poses, path, tips, view, times, inch)
            axes.yaxis.set_inverted(bool(gravity[view[1]] > 0))
        return Strobe(canvas.as_pdf(figure), step, until, len(views), traced)


def _traced(run: Run, whole: Skeleton) -> int | None:
    """The tool point if the file places it and it moves, else the centre that travels furthest."""
    rig = run.dynamics.rig
    heavy = [j for j, link in enumerate(rig.tree.links) if link.body.mass]

    def travel(link: int | None) -> float:
        moves = np.diff(_path(run, whole, link), axis=0)
        return round(float(np.linalg.norm(moves, axis=1).sum()), 9)

    furthest = max(heavy[::-1], key=travel, default=None)
    return (
        None if travel(None) >= (0.2 if rig.tool.any() else 1.01) * travel(furthest) else furthest
    )


def _path(run: Run, shape: Skeleton, link: int | None) -> Array:
    if link is None:
        return shape.tool
    return shape.centres[:, sum(bool(own.body.mass) for own in run.dynamics.rig.tree.links[:link])]


def _sweep(run: Run, path: Array, size: float) -> tuple[float, float]:
    """A round step of time, and the end: where the traced point turns back or has gone far."""
    travelled = np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))
    away = np.linalg.norm(path[1:] - path[0], axis=1)
    returning = away < 0.97 * np.maximum.accumulate(away)
    started = travelled > 0.3 * np.ptp(path, axis=0).max()
    ends = np.flatnonzero(returning & started | (travelled > 3 * size))
    cut_short = len(ends) and travelled[-1] > 1.6 * travelled[ends[0]]
    # Positions after the motion has died away would all lie on one another.
    settled = np.flatnonzero(travelled >= 0.97 * travelled[-1])[0] + 1
    until = run.times[ends[0]] if cut_short else min(1.25 * run.times[settled], run.times[-1])
    until = max(until, run.times[1])
    power = 10.0 ** math.floor(math.log10(until / POSES))
    step = next(power * k for k in (1, 1.5, 2, 2.5, 4, 5, 10) if until / (power * k) <= POSES + 0.5)
    return step, step * max(1, math.floor(until / step + 1e-9))


def _side_by_side(points: Array, views: list[View], unit: Unit) -> tuple[Figure, list[Axes], float]:
    """All to one scale, which comes last as the length that an inch stands for."""
    extents = np.ptp(points, axis=0)
    middle = points.min(axis=0) + extents / 2
    spans = np.maximum(extents + 2.4 * LABEL_ROOM * extents.max(), 0.5 * extents.max())
    room = canvas.WIDTH - MARGIN * len(views) - 0.1
    scale = min(room / sum(spans[x] for x, _ in views), TALLEST / max(spans[y] for _, y in views))
    width = sum(spans[x] * scale + MARGIN for x, _ in views) + 0.1
    height = max(spans[y] for _, y in views) * scale + FOOT + 0.08
    figure, panels, left = Figure((width, height)), [], MARGIN
    for view in views:
        wide, tall = spans[list(view)] * scale
        axes = figure.add_axes((left / width, FOOT / height, wide / width, tall / height))
        for axis, k in zip((axes.xaxis, axes.yaxis), view, strict=True):
            low, high = middle[k] - spans[k] / 2, middle[k] + spans[k] / 2
            axes.set(**{"xlim" if axis is axes.xaxis else "ylim": (low, high)})
            bins = max(2, int(spans[k] * scale / 0.55))
            canvas.set_ticks(axis, canvas.round_ticks(low, high, bins))
            axis.set_label_text(canvas.axis_title(f"{'xyz'[k]}_0", unit.text))
        panels.append(axes)
        left += wide + MARGIN
    return figure, panels, 1 / scale


def _label(
    axes: Axes,
    poses: Skeleton,
    path: Array,
    tips: Array,
    view: View,
    times: list[float],
    inch: float,
) -> None:
    def flat(points: Array) -> list[complex]:
        return (points[:, view[0]] + 1j * points[:, view[1]]).tolist()

    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    edges = plane.path(complex(left, top), complex(right, top), complex(right, bottom))
    sticks = [plane.path(*flat(stick)) for stick in poses.sticks.reshape(-1, 2, 3)]
    dots = [plane.disc(centre, 0.04 * inch) for centre in flat(poses.centres.reshape(-1, 3))]
    time_labels(axes, [edges, plane.path(*flat(path)), *sticks, *dots], flat(tips), times, inch)
