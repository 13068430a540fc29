"""The mechanism at equal steps of time: in one place, or frame by frame if it keeps to a line."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Path, Polar, Rolling, TrackRolling
from mechsolve.model.shapes import Link, Particle, Pendulum, Round
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.pose import curve_points, extent, local_point, outline_points
from mechsolve.render.figures.sketch import Sketch
from mechsolve.render.plots import canvas
from mechsolve.render.tex import numbers
from mechsolve.simulate.trajectory import Trajectory

Points = NDArray[np.complex128]
FRAMES = 8


class Strobe(NamedTuple):
    pdf: bytes
    step: float
    until: float
    filmed: bool  # frame by frame
    traced: str  # the body whose path is dashed


class Track(NamedTuple):
    """One body's origin, the direction of its x axis, its pivot and its centre, over time."""

    origin: Points
    turn: Points
    pivot: Points
    com: Points


def strobe_plot(run: Trajectory, sketch: Sketch) -> Strobe:
    tracks = _tracks(run, run.times.tolist())
    line = _common_line(sketch, tracks)
    until = _first_sweep(run, whole_cycle=line is not None)
    step = _round_step(until / FRAMES)
    times = [step * k for k in range(min(int(until / step + 1e-9), FRAMES + 3) + 1)]
    frames = _tracks(run, times)
    traced = max(tracks, key=lambda name: round(float(abs(np.diff(tracks[name].com)).sum()), 9))
    with canvas.plot_style():
        figure = Figure((5.6, 3.1))
        axes = figure.add_axes((0.1, 0.1, 0.9, 0.9))
        if line is None:
            _overlaid(axes, sketch, frames, times, traced, tracks[traced].com[run.times <= times[-1]])
        else:
            _filmed(axes, sketch, frames, times, line)
        return Strobe(canvas.as_pdf(figure, tight=True), step, times[-1], line is not None, traced)


def _tracks(run: Trajectory, times: list[float]) -> dict[str, Track]:
    derivation = run.dynamics.derivation
    system, bodies = derivation.lagrange.configuration, derivation.mechanism.bodies
    vectors = [
        vector
        for name, body in bodies.items()
        for vector in (
            system.position(Place(name)),
            Vec.unit(system.angle(name)),
            system.position(body.joint.to),
            system.position(body.com),
        )
    ]
    observe = run.dynamics.observer([part for vector in vectors for part in (vector.x, vector.y)])
    instants = run.instants if len(times) == len(run.times) else map(run.at, times)
    values = np.array([observe(instant) for instant in instants]).T
    points = values[::2] + 1j * values[1::2]
    return {name: Track(*points[4 * k : 4 * k + 4]) for k, name in enumerate(bodies)}


def _common_line(sketch: Sketch, tracks: dict[str, Track]) -> complex | None:
    """1 or 1j if all travel is level or all upright, so that overlaid pictures would blur; 0 if
    nothing travels."""
    for name, placed in sketch.placed.items():
        swings = np.ptp(np.unwrap(np.angle(tracks[name].turn)))
        if not isinstance(placed.body.shape, Round | Particle) and swings > 0.35 and not _is_tiny(sketch, placed):
            return None
    travels = [(np.ptp(t.origin.real), np.ptp(t.origin.imag)) for t in tracks.values()]
    wide, tall = np.max(travels, axis=0)
    levers = any(p.turns and not isinstance(p.body.shape, Round) for p in sketch.placed.values())
    if max(wide, tall) < 1e-9:
        return 1j if levers else 0
    return 1 if tall < 0.02 * wide else 1j if wide < 0.2 * tall and (levers or wide < 0.02 * tall) else None


def _is_tiny(sketch: Sketch, placed: Placed) -> bool:
    """A rotor that is driven round does not spread the picture out."""
    return all(q in sketch.mechanism.motion for q, _ in placed.body.joint.freedoms()) and placed.body.parent != GROUND


def _first_sweep(run: Trajectory, whole_cycle: bool) -> float:
    """Until the liveliest coordinate turns back after a good swing, or has gone once round."""
    mechanism = run.dynamics.derivation.mechanism
    coordinates = list(mechanism.coordinates)
    histories = dict(zip(coordinates, run.history(list(map(Sum.of, coordinates))), strict=True))
    angles = [q for q in coordinates if mechanism.coordinates[q] == dim.ANGLE and not isinstance(mechanism.owners[q].joint, Rolling)]
    free = list(mechanism.independent) or coordinates
    q = max([q for q in angles if q in free and np.ptp(histories[q]) > 0.3] or free, key=lambda q: np.ptp(histories[q]))
    history = histories[q]
    turning = np.flatnonzero(np.diff(history)[:-1] * np.diff(history)[1:] < 0) + 1
    swung = [k for k in turning if np.ptp(history[: k + 1]) > 0.4 * min(np.ptp(history), 6 if q in angles else np.inf)]
    ends = [len(history) - 1, *swung[whole_cycle : whole_cycle + 1]]
    for angle in angles if not whole_cycle else ():
        ends += np.flatnonzero(abs(histories[angle] - histories[angle][0]) > 5.6)[:1].tolist()
    return float(run.times[max(min(ends), 1)])


def _round_step(rough: float) -> float:
    decade = 10.0 ** math.floor(math.log10(rough))
    return min((k * decade for k in (1, 1.5, 2, 2.5, 4, 5, 8, 10)), key=lambda s: abs(math.log(s / rough)))


def _shade(index: int, count: int) -> tuple[float, float, float]:
    weight = 0.22 + 0.78 * index / max(count - 1, 1)
    red, green, blue = (1 - weight * (1 - part) for part in to_rgb(canvas.INK))
    return red, green, blue


def _line(axes: Axes, points: Sequence[complex] | Points, **style: Any) -> None:
    axes.plot(np.real(points), np.imag(points), solid_capstyle="round", **style)


def _overlaid(
    axes: Axes, sketch: Sketch, frames: dict[str, Track], times: list[float], traced: str, path: Points
) -> None:
    unit, values = sketch.mechanism.units.preferred(dim.LENGTH), sketch.mechanism.values
    everywhere = np.concatenate([part for track in frames.values() for part in (track.origin, track.com)])
    size = max(np.ptp(everywhere.real), np.ptp(everywhere.imag), *(extent(p.body.shape, values) for p in sketch.placed.values())) or 1
    outlines, tips = [], []
    for k in range(len(times)):
        for name, placed in sketch.placed.items():
            origin, turn, pivot, com = (part[k] for part in frames[name])
            outline = _true_outline(placed, origin, turn, size)
            outlines.append(plane.path(*outline, outline[0]))
            style: dict[str, Any] = {"color": _shade(k, len(times)), "linewidth": 1.7 if isinstance(placed.body.shape, Link) else 0.8}
            _line(axes, np.array(outline) / unit.in_si, **style)
            if isinstance(placed.body.joint, Polar) and placed.body.parent != GROUND:
                _line(axes, np.array([pivot, origin]) / unit.in_si, **style)
            if placed.body.shape.mass and isinstance(placed.body.shape, Particle | Pendulum):
                _line(axes, [com / unit.in_si], marker="o", markersize=6, zorder=3, **style)
            if name == traced:
                tips.append(max(outline, key=lambda point: abs(point - pivot)) if isinstance(placed.body.shape, Link) else com)
    _line(axes, path / unit.in_si, color=canvas.GREY, linewidth=0.6, linestyle="--", zorder=1)
    for placed in sketch.placed.values():
        _guide(axes, placed, frames[placed.body.name], unit.in_si)
    axes.margins(0.14)
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    # Neither side may be a sliver, or its ticks would collide.
    wide, tall = max(right - left, 0.7 * (top - bottom)), max(top - bottom, 0.4 * (right - left))
    axes.set(xlim=(left + right + np.array([-wide, wide])) / 2, ylim=(bottom + top + np.array([-tall, tall])) / 2, aspect="equal")
    inch = max(wide / 5.04, tall / 2.79) * unit.in_si
    radius = extent(sketch.placed[traced].body.shape, values) / 2 * isinstance(sketch.placed[traced].body.shape, Round)
    _time_labels(axes, [*outlines, plane.path(*path, path[0] if len(path) < 2 else path[-1])], tips, times, inch, radius, unit.in_si)
    axes.locator_params(nbins=5, min_n_ticks=3)
    axes.set_xlabel(canvas.axis_title("", unit.text, "horizontal position"))
    axes.set_ylabel(canvas.axis_title("", unit.text, "height" if sketch.mechanism.gravity else "position"))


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
        points = plane.corners(shapely.MultiPoint(plane.xy(points)).convex_hull) if not getattr(shape, "outline", None) else points
        points = [*points, points[0]]
    return [origin + turn * point for point in points]


def _guide(axes: Axes, placed: Placed, track: Track, unit: float) -> None:
    joint, start = placed.body.joint, track.pivot[0]
    if placed.body.parent != GROUND:
        return
    if isinstance(joint, TrackRolling):
        swing = np.unwrap(np.angle(track.origin - start))
        radius = evaluate(joint.track.radius, placed.values)
        _line(axes, np.array(plane.arc_points(start, radius, swing.min() - 0.3, swing.max() + 0.3)) / unit, color=canvas.GREY, linewidth=0.8)
    elif isinstance(joint, Path):
        wire = start + np.array(curve_points(joint, placed.values))
        _line(axes, wire / unit, color=canvas.GREY, linewidth=0.5, zorder=0)
    if joint.kind in ("pin", "polar", "track"):
        _line(axes, [start / unit], marker="o", markersize=3.5, color=canvas.INK, markerfacecolor="white", zorder=4)


def _time_labels(
    axes: Axes, ink: list[plane.Geometry], tips: list[complex], times: list[float], inch: float, radius: float, unit: float
) -> None:
    """Beside each position, on the side away from the middle; left out where it would collide."""
    middle = sum(tips) / len(tips)
    taken = [*ink, *(plane.disc(tip, 0.05 * inch) for tip in tips)]
    for index in (0, len(times) - 1, *range(1, len(times) - 1)):
        text = f"${numbers.number(times[index], trim=True)}$ s" if index else "$t = 0$"
        half = complex(0.034 * len(text.replace("$", "")), 0.06) * inch
        for _, out in marks.around(0, plane.direction(tips[index] - middle, 1j))[:9]:
            centre = tips[index] + out * (radius + 0.1 * inch) + complex(out.real * half.real, out.imag * half.imag)
            box = plane.polygon(plane.rectangle(centre, half))
            if shapely.distance(taken, box).min() > 0.025 * inch:
                taken.append(box)
                axes.text(centre.real / unit, centre.imag / unit, text, ha="center", va="center", fontsize=8)
                break


def _filmed(axes: Axes, sketch: Sketch, frames: dict[str, Track], times: list[float], line: complex) -> None:
    """One frame after another, across the line of travel. Sizes are those of the schematic."""
    unit = sketch.mechanism.units.preferred(dim.LENGTH)
    moves = {name: track.origin - track.origin[0] for name, track in frames.items()}
    farthest = max(abs(move).max() for move in moves.values())
    sized = any(p.turns and extent(p.body.shape, p.values) for p in sketch.placed.values())
    gain = sketch.scale if sized or not farthest else 1.1 / farthest
    if not sized and len(sketch.placed) == 1:
        gain *= 3
    whole = shapely.union_all([placed.outline for placed in sketch.placed.values()])
    across = -1j if line == 1 else 1
    pitch = (plane.reach(whole, across) + plane.reach(whole, -across)) * 1.25
    zero = next(iter(sketch.placed.values())).origin * plane.direction(line or 1).conjugate()
    centre = (plane.reach(whole, across) - plane.reach(whole, -across)) / 2 * across + zero.real * line
    scale = gain * unit.in_si
    # A swinging body is turned from its drawn pose to its true one, about its joint.
    for name, placed in sketch.placed.items():
        path = []
        for k in range(len(times)):
            spin = frames[name].turn[k] / placed.turn
            anchor_move = moves[name][k] + (frames[name].turn[k] - frames[name].turn[0]) * local_point(placed.body.shape, placed.body.joint.at, placed.values)
            at = placed.anchor + anchor_move * gain + across * pitch * k - centre
            outline = plane.corners(placed.outline)
            if isinstance(placed.body.shape, Round):
                outline = [placed.origin, *(placed.origin + placed.turn * p for p in plane.arc_points(0, placed.radius, 0, math.tau))]
            _line(axes, (at + (np.array(outline) - placed.anchor) * spin) / scale, color=_shade(k + 3, len(times) + 3), linewidth=0.9)
            path.append(at + (placed.com - placed.anchor) * spin)
        if line:
            _line(axes, np.array(path) / scale, color=canvas.GREY, linewidth=0.5, linestyle="--", marker=".", markersize=3)
    ticks = [(across * pitch * k / scale) for k in range(len(times))]
    texts = [f"${numbers.number(time, trim=True)}$" for time in times]
    clock, ruler = (axes.yaxis, axes.xaxis) if line == 1 else (axes.xaxis, axes.yaxis)
    clock.set_ticks([tick.imag if line == 1 else tick.real for tick in ticks], texts)
    clock.set_label_text(canvas.axis_title("t", "s", "time"))
    ruler.set_label_text(canvas.axis_title("", unit.text, "position"))
    ruler.set_major_locator(MaxNLocator(4, min_n_ticks=3))
    ruler.set_visible(bool(line))
    axes.spines["left"].set_visible(bool(line))
    axes.set_aspect("equal")
