"""A strobe picture with every position in one place."""

import math
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes

from mechsolve.algebra.numeric import evaluate
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Path, Polar, TrackRolling
from mechsolve.model.shapes import Link, Particle, Pendulum, Round
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.pose import curve_points, extent, local_point, outline_points
from mechsolve.render.figures.sketch import Sketch
from mechsolve.render.plots import canvas
from mechsolve.render.plots.tracks import Points, Track, draw_line, shade
from mechsolve.render.tex import numbers


def overlay(
    axes: Axes,
    sketch: Sketch,
    frames: dict[str, Track],
    times: list[float],
    traced: str,
    path: Points,
) -> None:
    unit, values = sketch.mechanism.units.preferred(dim.LENGTH), sketch.mechanism.values
    everywhere = np.concatenate(
        [part for track in frames.values() for part in (track.origin, track.com)]
    )
    size = (
        max(
            np.ptp(everywhere.real),
            np.ptp(everywhere.imag),
            *(extent(p.body.shape, values) for p in sketch.placed.values()),
        )
        or 1
    )
    outlines, tips = [], []
    for k in range(len(times)):
        for name, placed in sketch.placed.items():
            origin, turn, pivot, com = (part[k] for part in frames[name])
            outline = _true_outline(placed, origin, turn, size)
            outlines.append(plane.path(*outline, outline[0]))
            style: dict[str, Any] = {
                "color": shade(k, len(times)),
                "linewidth": 1.7 if isinstance(placed.body.shape, Link) else 0.8,
            }
            draw_line(axes, np.array(outline) / unit.in_si, **style)
            if isinstance(placed.body.joint, Polar) and placed.body.parent != GROUND:
                draw_line(axes, np.array([pivot, origin]) / unit.in_si, **style)
            if placed.body.shape.mass and isinstance(placed.body.shape, Particle | Pendulum):
                draw_line(axes, [com / unit.in_si], marker="o", markersize=6, zorder=3, **style)
            if name == traced:
                tips.append(
                    max(outline, key=lambda point: abs(point - pivot))
                    if isinstance(placed.body.shape, Link)
                    else com
                )
    draw_line(axes, path / unit.in_si, color=canvas.GREY, linewidth=0.6, linestyle="--", zorder=1)
    for placed in sketch.placed.values():
        _guide(axes, placed, frames[placed.body.name], unit.in_si)
    axes.margins(0.14)
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    # Neither side may be a sliver, or its ticks would collide.
    wide, tall = max(right - left, 0.7 * (top - bottom)), max(top - bottom, 0.4 * (right - left))
    axes.set(
        xlim=(left + right + np.array([-wide, wide])) / 2,
        ylim=(bottom + top + np.array([-tall, tall])) / 2,
        aspect="equal",
    )
    inch = max(wide / 5.04, tall / 2.61) * unit.in_si
    radius = (
        extent(sketch.placed[traced].body.shape, values)
        / 2
        * isinstance(sketch.placed[traced].body.shape, Round)
    )
    time_labels(
        axes,
        [*outlines, plane.path(*path, path[0] if len(path) < 2 else path[-1])],
        tips,
        times,
        inch,
        radius,
        unit.in_si,
    )
    axes.locator_params(nbins=5, min_n_ticks=3)
    axes.set_xlabel(canvas.axis_title("", unit.text, "horizontal position"))
    axes.set_ylabel(
        canvas.axis_title("", unit.text, "height" if sketch.mechanism.gravity else "position")
    )


def _true_outline(placed: Placed, origin: complex, turn: complex, size: float) -> list[complex]:
    """In metres. A block without a size is drawn small."""
    shape, values = placed.body.shape, placed.values
    if isinstance(shape, Round):
        rim = plane.arc_points(0, extent(shape, values) / 2, 0, math.tau)
        spoke = plane.direction(local_point(shape, "com", values))
        return [origin, *(origin + turn * spoke * point for point in rim)]
    if placed.half:
        half = placed.half / placed.scale if extent(shape, values) else size * (0.06 + 0.035j)
        tilt = turn * placed.tilt / placed.turn
        lift = tilt * 1j * half.imag * (placed.guide == "parent")
        corners = plane.rectangle(origin + lift, half, tilt)
        return [*corners, corners[0]]
    points = outline_points(shape, values) or [0j, 0j]
    if shape.kind == "plate":
        points = (
            plane.corners(shapely.MultiPoint(plane.xy(points)).convex_hull)
            if not getattr(shape, "outline", None)
            else points
        )
        points = [*points, points[0]]
    return [origin + turn * point for point in points]


def _guide(axes: Axes, placed: Placed, track: Track, unit: float) -> None:
    joint, start = placed.body.joint, track.pivot[0]
    if placed.body.parent != GROUND:
        return
    if isinstance(joint, TrackRolling):
        swing = np.unwrap(np.angle(track.origin - start))
        radius = evaluate(joint.track.radius, placed.values)
        draw_line(
            axes,
            np.array(plane.arc_points(start, radius, swing.min() - 0.3, swing.max() + 0.3)) / unit,
            color=canvas.GREY,
            linewidth=0.8,
        )
    elif isinstance(joint, Path):
        wire = start + np.array(curve_points(joint, placed.values))
        draw_line(axes, wire / unit, color=canvas.GREY, linewidth=0.5, zorder=0)
    if joint.kind in ("pin", "polar", "track"):
        draw_line(
            axes,
            [start / unit],
            marker="o",
            markersize=3.5,
            color=canvas.INK,
            markerfacecolor="white",
            zorder=4,
        )


def time_labels(
    axes: Axes,
    ink: list[plane.Geometry],
    tips: list[complex],
    times: list[float],
    inch: float,
    radius: float,
    unit: float,
) -> None:
    """Beside each position, on the side away from the middle; left out where it would collide."""
    middle = sum(tips) / len(tips)
    (left, right), (bottom, top) = (
        np.array(limits) * unit for limits in (axes.get_xlim(), axes.get_ylim())
    )
    frame = plane.polygon(
        [
            complex(left, top + inch),
            complex(left, bottom),
            complex(right + inch, bottom),
            complex(right + inch, top + inch),
        ]
    )
    taken = [*ink, frame.exterior, *(plane.disc(tip, 0.05 * inch) for tip in tips)]
    for index in (0, len(times) - 1, *range(1, len(times) - 1)):
        text = f"${numbers.number(times[index], trim=True)}$ s" if index else "$t = 0$"
        half = complex(0.034 * len(text.replace("$", "")), 0.06) * inch
        for _, out in marks.around(0, plane.direction(tips[index] - middle, 1j))[:9]:
            centre = (
                tips[index]
                + out * (radius + 0.1 * inch)
                + complex(out.real * half.real, out.imag * half.imag)
            )
            box = plane.polygon(plane.rectangle(centre, half))
            if frame.contains(box) and shapely.distance(taken, box).min() > 0.025 * inch:
                taken.append(box)
                axes.text(
                    centre.real / unit,
                    centre.imag / unit,
                    text,
                    ha="center",
                    va="center",
                    fontsize=8,
                )
                break
