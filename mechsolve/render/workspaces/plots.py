"""The singular curves, the region with its barriers, and the sweep."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.figure import Figure
from matplotlib.legend_handler import HandlerTuple
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from mechsolve.render.plots import canvas
from mechsolve.render.workspaces.labels import Labeller
from mechsolve.render.workspaces.page import ReachPage
from mechsolve.simulate.workspaces.curves import Curve
from mechsolve.simulate.workspaces.outline import Stretch

WASH, ARM = "#E9EDF1", "#A67C2E"
TICK, TICK_SPACING = 3.2, 5.5  # points
SWEEP_SHOWN = 3000
LOOKS: dict[str, dict[str, Any]] = {
    "boundary": {"color": canvas.INK, "linewidth": 1.3, "zorder": 4},
    "barrier": {"color": canvas.RED, "linewidth": 0.8, "zorder": 3},
    "crossable": {"color": canvas.GREY, "linewidth": 0.55, "dashes": (5, 3), "zorder": 2},
    "flat": {"color": canvas.GREY, "linewidth": 0.7, "dashes": (1, 2.5), "zorder": 2},
}


class _Map:
    """Equal axes round everything given. Its methods take lengths in units of the arm's size."""

    def __init__(
        self, page: ReachPage, shown: Sequence[np.ndarray], tallest: float, widest: float = 4.3
    ) -> None:
        self.page, self.ink, self.legend = page, list[Any](), dict[str, Any]()
        corners = np.reshape(page.reach.region.bounds, (2, 2))
        points = np.vstack([corners, *shown]) * page.scale
        spans = np.ptp(points, axis=0)
        inch = max(spans / [widest, tallest])
        # There is room for labels round it, and neither side is a sliver.
        sizes = np.maximum(spans / inch + 0.5, 1.3)
        low = (points.min(axis=0) + points.max(axis=0) - sizes * inch) / 2
        self.per_point = inch / 72
        self.figure = Figure(tuple(sizes))
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        ends = np.c_[low, low + sizes * inch]
        self.axes.set(xlim=ends[0], ylim=ends[1])
        for axis, own, size, name in zip(
            (self.axes.xaxis, self.axes.yaxis), ends, sizes, page.outputs, strict=False
        ):
            canvas.set_ticks(axis, canvas.round_ticks(own[0], own[1], max(3, int(size * 1.7))))
            axis.set_label_text(canvas.axis_title(name, page.unit.text))

    def lines(self, lines: Iterable[np.ndarray], name: str = "", **look: Any) -> None:
        shapes = [
            shapely.LineString(line * self.page.scale).simplify(self.per_point / 30)
            for line in lines
        ]
        if shapes:
            self.ink += shapes
            parts = [np.vstack([shape.coords, [np.nan, np.nan]]) for shape in shapes]
            (drawn,) = self.axes.plot(*np.vstack(parts).T, solid_capstyle="round", **look)
            self.legend |= {name: drawn} if name else {}

    def dots(self, points: np.ndarray, size: float, **look: Any) -> None:
        points = points * self.page.scale
        self.ink += list(shapely.buffer(shapely.points(points), size / 2 * self.per_point, 2))
        self.axes.plot(*points.T, linestyle="", markersize=size, markeredgewidth=0.7, **look)

    def region(self, fill: str = WASH) -> None:
        shape = self.page.reach.region.simplify(self.per_point / self.page.scale / 30)
        rings = [np.array(ring.coords) for ring in shapely.get_rings(shapely.get_parts(shape))]
        path = Path.make_compound_path(*(Path(r * self.page.scale, closed=True) for r in rings))
        self.axes.add_patch(PathPatch(path, facecolor=fill, linewidth=0))
        self.lines(rings, "boundary", **LOOKS["boundary"])

    def arm(self, point: np.ndarray, alpha: float = 1.0) -> None:
        skeleton = self.page.linkage.skeleton(point)
        self.lines([skeleton.line], color=ARM, linewidth=1.7, alpha=alpha, zorder=5)
        for places, marker in ((skeleton.pins, "o"), (skeleton.slides, "s")):
            self.dots(places, 3.8, marker=marker, color=ARM, markerfacecolor="white", zorder=6)
        self.dots(skeleton.line[-1:], 3.4, marker="o", color=ARM, zorder=6)
        self.dots(
            skeleton.line[:1],
            8.5,
            marker="^",
            color=canvas.GREY,
            markerfacecolor=canvas.PALE,
            zorder=4.5,
        )

    def ticks(self, curve: Curve) -> list[np.ndarray]:
        """On the side that cannot be reached."""
        point, distances = self.per_point / self.page.scale, curve.distances
        count = max(round(distances[-1] / (TICK_SPACING * point)), 1)
        along = (np.arange(count) + 0.5) / count * distances[-1]
        feet, normals = (
            np.column_stack([np.interp(along, distances, part) for part in values.T])
            for values in (curve.outputs, curve.normals)
        )
        return list(np.stack([feet, feet + TICK * point * normals], axis=1))

    def labeller(self) -> Labeller:
        return Labeller(self.axes, self.per_point, self.ink)

    def pdf(self) -> bytes:
        if len(self.legend) > 1:
            self.axes.legend(
                self.legend.values(),
                self.legend,
                loc="center left",
                bbox_to_anchor=(1, 0.5),
                frameon=False,
                fontsize=8.5,
                handler_map={tuple: HandlerTuple(1)},
            )
        return canvas.as_pdf(self.figure, tight=True)


def _tallest(page: ReachPage) -> float:
    """In inches: a plain region needs less."""
    crossable = sum(curve.kind == "crossable" for curve in page.reach.curves)
    return float(np.clip(1.9 + 0.09 * (len(page.numbered) + crossable / 2), 2.1, 4.0))


def curves_plot(page: ReachPage) -> bytes:
    reach, ray = page.reach, page.reach.ray
    poses = [ray.poses[0], ray.point] if ray else []
    with canvas.plot_style():
        shown = [
            *(page.linkage.skeleton(pose).line for pose in poses),
            *(c.outputs for c in reach.curves),
        ]
        view = _Map(page, shown, _tallest(page))
        view.lines((c.outputs for c in reach.curves), color=canvas.INK, linewidth=0.6)
        for pose, alpha in zip(poses, (0.35, 1), strict=False):
            view.arm(pose, alpha)
        if ray:
            ends = np.array([ray.start, page.output(ray.point)])
            view.lines([ends], color=canvas.BLUE, linewidth=0.9, dashes=(3, 1.5), zorder=7)
        names: dict[tuple[float, ...], list[str]] = {}
        for junction, name in page.lettered.items():
            names.setdefault(tuple(np.round(junction.place, 4)), []).append(name)
        view.dots(np.reshape(list(names), (-1, 2)), 2.4, marker="o", color=canvas.RED, zorder=8)
        labeller = view.labeller()
        for place, own in names.items():
            labeller.put(",".join(own), np.array([place]) * page.scale, canvas.RED)
        return view.pdf()


def region_plot(page: ReachPage, posed: Sequence[Stretch]) -> bytes:
    poses = [stretch.sample for stretch in posed]
    with canvas.plot_style():
        view = _Map(page, [page.linkage.skeleton(pose).line for pose in poses], _tallest(page))
        view.region()
        barriers = [stretch.curves[0] for stretch in page.barriers]
        view.lines((curve.outputs for curve in barriers), "barrier", **LOOKS["barrier"])
        ticks = [tick for curve in barriers for tick in view.ticks(curve)]
        view.lines(ticks, color=canvas.RED, linewidth=0.4, zorder=3)
        if barriers:
            sample = Line2D(
                [], [], color=canvas.RED, marker=2, markersize=TICK, markeredgewidth=0.4
            )
            sample.set_linewidth(LOOKS["barrier"]["linewidth"])
            view.legend["barrier"] = sample
        for kind, name in (("crossable", "crossable"), ("flat", "undecided")):
            view.lines(
                (c.outputs for c in page.reach.curves if c.kind == kind), name, **LOOKS[kind]
            )
        for pose in poses:
            view.arm(pose)
        labeller = view.labeller()
        shares = [0.5, 0.42, 0.58, 0.33, 0.67, 0.25, 0.75, 0.15, 0.85]
        for stretch, number in page.numbered.items():
            line = shapely.LineString(stretch.line * page.scale)
            # The arm is drawn at the middle.
            anchors = shapely.get_coordinates(
                line.interpolate(shares[3 * (stretch in posed) :], normalized=True)
            )
            colour = canvas.RED if stretch.kind == "barrier" else canvas.INK
            labeller.put(str(number), anchors, colour)
        return view.pdf()


def sweep_plot(page: ReachPage, tools: np.ndarray) -> bytes:
    with canvas.plot_style():
        view = _Map(page, [], 1.7, 1.7)
        points = tools[:SWEEP_SHOWN] * page.scale
        view.axes.plot(*points.T, "o", color=canvas.BLUE, markersize=0.8, markeredgewidth=0)
        view.region("none")
        return view.pdf()
