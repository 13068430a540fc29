"""A strobe picture with every position in one place."""

import math
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from mechsolve.algebra.numeric import evaluate
from mechsolve.document.scenes import plane
from mechsolve.figures import marks
from mechsolve.figures.trees.body_placement import BodyPlacement
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.pose import curve_points
from mechsolve.figures.trees.sizes import extent, local_point, outline_points
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Guided, Path, Polar, Rolling, TrackRolling
from mechsolve.model.shapes import Link, Particle, Pendulum, Round
from mechsolve.render.plots import canvas
from mechsolve.render.plots.tracks import Points, Track, shade, time_text

# In inches: the largest axes, the room round the picture for times, and that for the scales.
LARGEST, MARGIN, SCALES = 2.15 + 2.2j, 0.3 + 0.17j, 0.54 + 0.38j
WIDEST = 4.6  # of a flat picture, which gets a row of its own
BOB = 0.04


class Line(NamedTuple):
    points: list[complex]  # in metres
    colour: str | tuple[float, float, float]
    width: float
    dashes: str = "-"


class Frame(NamedTuple):
    """The part of the plane that is shown, in metres."""

    middle: complex
    half: complex
    inch: float  # how many metres an inch stands for


def overlay(
    placement: BodyPlacement,
    frames: dict[str, Track],
    times: list[float],
    traced: str,
    path: Points,
) -> Figure:
    values = placement.mechanism.values
    places = np.concatenate([part for t in frames.values() for part in (t.origin, t.com)])
    sizes = (extent(placed.body.shape, values) for placed in placement.placed.values())
    size = max(np.ptp(places.real), np.ptp(places.imag), *sizes) or 1
    lines = [
        line for p in placement.placed.values() for line in _guide(p, frames[p.body.name], size)
    ]
    lines.append(Line(path.tolist(), canvas.GREY, 0.6, "--"))
    bobs, tips, radius = [], [], 0.0
    for k in range(len(times)):
        colour = shade(k, len(times))
        for name, placed in placement.placed.items():
            shape = placed.body.shape
            origin, turn, pivot, com = (complex(part[k]) for part in frames[name])
            outline = _true_outline(placed, origin, turn, size)
            lines.append(Line(outline, colour, 1.5 if isinstance(shape, Link) else 0.8))
            if isinstance(placed.body.joint, Polar) and _is_sprung(placement, placed):
                lines.append(Line([pivot, origin], colour, 0.6))
            if shape.mass and isinstance(shape, Particle | Pendulum):
                bobs.append((com, colour))
            if name == traced and isinstance(shape, Link):
                tips.append(max(outline, key=lambda point: abs(point - pivot)))
            elif name == traced:
                tips.append(origin)
                radius = max(abs(point - origin) for point in outline)
    frame = _frame(np.concatenate([line.points for line in lines]))
    unit = placement.mechanism.units.preferred(dim.LENGTH)
    axes = _axes(frame, unit.in_si)
    axes.set_xlabel(canvas.axis_title("", unit.text, "horizontal position"))
    upward = "height" if placement.mechanism.gravity else "position"
    axes.set_ylabel(canvas.axis_title("", unit.text, upward))
    _paint(axes, lines, bobs)
    for name, placed in placement.placed.items():
        if placed.body.parent == GROUND and placed.body.joint.kind in ("pin", "polar", "track"):
            pivot = frames[name].pivot[0]
            axes.plot(pivot.real, pivot.imag, "o", ms=3.5, color=canvas.INK, mfc="white", zorder=4)
    ink = [plane.path(*line.points, line.points[-1]) for line in lines]
    ink += [plane.disc(point, BOB * frame.inch) for point, _ in bobs]
    time_labels(axes, ink, tips, times, frame.inch, radius)
    assert isinstance(axes.figure, Figure)
    return axes.figure


def _is_sprung(placement: BodyPlacement, placed: Placed) -> bool:
    springs = (
        connector
        for connector in placement.connectors
        if connector.kind == "spring" and connector.along is None
    )
    return any(end.body == placed.body.name for connector in springs for end in connector.between)


def _frame(points: Points) -> Frame:
    """Equal scales. Neither side may be a sliver, or its ticks would collide."""
    wide, tall = np.ptp(points.real), np.ptp(points.imag)
    room = LARGEST - 2 * MARGIN
    flat = wide > 2.6 * tall
    inch = max(wide / (WIDEST if flat else room.real), tall / (1.2 if flat else room.imag)) or 1
    half = complex(max(wide / 2, 0.55 * inch), max(tall / 2, 0.3 * inch)) + MARGIN * inch
    middle = complex(points.real.min() + wide / 2, points.imag.min() + tall / 2)
    return Frame(middle, half, inch)


def _axes(frame: Frame, unit: float) -> Axes:
    """Drawn in metres, with ticks in the unit."""
    size = 2 * frame.half / frame.inch
    whole = size + SCALES + 0.15 + 0.05j
    box = SCALES.real, SCALES.imag, size.real, size.imag
    axes = canvas.ruled(Figure((whole.real, whole.imag)), box)
    low, high = frame.middle - frame.half, frame.middle + frame.half
    axes.set(xlim=(low.real, high.real), ylim=(low.imag, high.imag))
    for axis, inches in ((axes.xaxis, size.real), (axes.yaxis, size.imag)):
        start, end = np.divide(axis.get_view_interval(), unit)
        ticks = canvas.round_ticks(start, end, max(3, round(inches / 0.6)))
        canvas.set_ticks(axis, [tick * unit for tick in ticks], ticks)
    axes.xaxis.set_label_coords(0.5, -0.22 / size.imag)
    axes.yaxis.set_label_coords(-0.39 / size.real, 0.5)
    return axes


def _paint(
    axes: Axes, lines: list[Line], bobs: list[tuple[complex, tuple[float, float, float]]]
) -> None:
    points, colours, widths, dashes = zip(*lines, strict=True)
    style: dict[str, Any] = {"colors": colours, "linewidths": widths, "linestyles": list(dashes)}
    axes.add_collection(LineCollection(list(map(plane.xy, points)), capstyle="round", **style))
    if bobs:
        centres, shades = zip(*bobs, strict=True)
        axes.scatter(np.real(centres), np.imag(centres), (144 * BOB) ** 2, shades, lw=0, zorder=3)


def _true_outline(placed: Placed, origin: complex, turn: complex, size: float) -> list[complex]:
    """In metres. A block without a size is drawn small."""
    shape, values = placed.body.shape, placed.values
    if isinstance(shape, Round):
        rim = plane.arc_points(0, extent(shape, values) / 2, 0, math.tau)
        spoke = plane.direction(local_point(shape, "com", values))
        return [origin, *(origin + turn * spoke * point for point in rim)]
    if placed.half:
        half = placed.half / placed.scale if extent(shape, values) else size * (0.05 + 0.03j)
        tilt = turn * placed.tilt / placed.turn
        lift = tilt * 1j * half.imag * (placed.guide == "parent")
        corners = plane.rectangle(origin + lift, half, tilt)
        return [*corners, corners[0]]
    points = outline_points(shape, values) or [0j, 0j]
    if shape.kind == "plate":
        if not getattr(shape, "outline", None):
            points = plane.corners(shapely.MultiPoint(plane.xy(points)).convex_hull)
        points = [*points, points[0]]
    return [origin + turn * point for point in points]


def _guide(placed: Placed, track: Track, size: float) -> list[Line]:
    """The fixed floor, track or wire that a body runs on."""
    joint, start = placed.body.joint, complex(track.pivot[0])
    if placed.body.parent != GROUND:
        return []
    if isinstance(joint, TrackRolling):
        swing = np.unwrap(np.angle(track.origin - start))
        radius = evaluate(joint.track.radius, placed.values)
        points = plane.arc_points(start, radius, swing.min() - 0.3, swing.max() + 0.3)
    elif isinstance(joint, Path):
        points = [start + point for point in curve_points(joint, placed.values)]
    elif isinstance(joint, Guided | Rolling) and placed.guide in ("floor", "rail"):
        outlines = (_true_outline(placed, *pose, size) for pose in zip(*track[:2], strict=True))
        turned = np.concatenate(list(outlines)) / placed.down
        ends = turned.imag.min() - 0.05 * size, turned.imag.max() + 0.05 * size
        points = [complex(turned.real.max(), end) * placed.down for end in ends]
    else:
        return []
    return [Line(points, canvas.GREY, 0.6)]


def time_labels(
    axes: Axes,
    ink: list[plane.Geometry],
    tips: list[complex],
    times: list[float],
    inch: float,
    radius: float = 0.0,
) -> None:
    """Beside each position, on the side away from the middle; left out where it would collide."""
    middle = sum(tips) / len(tips)
    # A label may pass the open sides of the axes a little.
    inside = shapely.box(*np.add(axes.viewLim.extents, 0.04 * inch))
    taken = list(ink)
    for index in (0, len(times) - 1, *range(1, len(times) - 1)):
        text, centre = time_text(times[index]), tips[index]
        half = complex(0.029 * len(text.replace("$", "")), 0.05) * inch
        outs = np.array([o for _, o in marks.around(0, plane.direction(centre - middle, 1j))])
        spots = centre + outs * (radius + 0.09 * inch)
        spots += outs.real * half.real + 1j * outs.imag * half.imag
        boxes = plane.boxes(spots, half)
        clear = shapely.contains(inside, boxes)
        clear[shapely.STRtree(taken).query(boxes, "dwithin", 0.025 * inch)[0]] = False
        if clear.any():
            spot = spots[clear.argmax()]
            taken.append(plane.boxes(spot, half + 0.03 * inch))
            axes.text(spot.real, spot.imag, text, ha="center", va="center", size=8)
