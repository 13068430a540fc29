"""The mechanism at equal steps of time: in one place, or frame by frame if it keeps to a line."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Rolling
from mechsolve.model.shapes import Particle, Round
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.sketch import Sketch
from mechsolve.render.plots import canvas
from mechsolve.render.plots.film import film
from mechsolve.render.plots.overlay import overlay
from mechsolve.render.plots.tracks import Track, tracks_at
from mechsolve.simulate.trajectory import Trajectory

FRAMES = 8


class Strobe(NamedTuple):
    pdf: bytes
    step: float
    until: float
    filmed: bool  # frame by frame
    traced: str  # the body whose path is dashed


def strobe_plot(run: Trajectory, sketch: Sketch) -> Strobe:
    tracks = tracks_at(run, run.times.tolist())
    line = _common_line(sketch, tracks)
    until = _first_sweep(run, whole_cycle=line is not None)
    step = _round_step(until / FRAMES)
    times = [step * k for k in range(min(int(until / step + 1e-9), FRAMES + 3) + 1)]
    frames = tracks_at(run, times)
    traced = max(tracks, key=lambda name: round(float(abs(np.diff(tracks[name].com)).sum()), 9))
    with canvas.plot_style():
        if line is None:
            figure = Figure((5.6, 2.9))
            axes = figure.add_axes((0.1, 0.1, 0.9, 0.9))
            overlay(axes, sketch, frames, times, traced, tracks[traced].com[run.times <= times[-1]])
        else:
            figure = film(sketch, frames, times, line)
        return Strobe(canvas.as_pdf(figure, tight=True), step, times[-1], line is not None, traced)


def _common_line(sketch: Sketch, tracks: dict[str, Track]) -> complex | None:
    """1 or 1j if all travel is level or all upright, so that overlaid pictures would blur; 0 if
    nothing travels."""
    for name, placed in sketch.placed.items():
        swings = np.ptp(np.unwrap(np.angle(tracks[name].turn)))
        if (
            not isinstance(placed.body.shape, Round | Particle)
            and swings > 0.35
            and not _is_tiny(sketch, placed)
        ):
            return None
    travels = [(np.ptp(t.origin.real), np.ptp(t.origin.imag)) for t in tracks.values()]
    wide, tall = np.max(travels, axis=0)
    levers = any(p.turns and not isinstance(p.body.shape, Round) for p in sketch.placed.values())
    if max(wide, tall) < 1e-9:
        return 1j if levers else 0
    return (
        1
        if tall < 0.02 * wide
        else 1j
        if wide < 0.2 * tall and (levers or wide < 0.02 * tall)
        else None
    )


def _is_tiny(sketch: Sketch, placed: Placed) -> bool:
    """A rotor that is driven round does not spread the picture out."""
    return (
        all(q in sketch.mechanism.motion for q, _ in placed.body.joint.freedoms())
        and placed.body.parent != GROUND
    )


def _first_sweep(run: Trajectory, whole_cycle: bool) -> float:
    """Until the liveliest coordinate turns back after a good swing, or has gone once round."""
    mechanism = run.dynamics.derivation.mechanism
    coordinates = list(mechanism.coordinates)
    histories = dict(zip(coordinates, run.history(list(map(Sum.of, coordinates))), strict=True))
    angles = [
        q
        for q in coordinates
        if mechanism.coordinates[q] == dim.ANGLE
        and not isinstance(mechanism.owners[q].joint, Rolling)
    ]
    free = list(mechanism.independent) or coordinates
    q = max(
        [q for q in angles if q in free and np.ptp(histories[q]) > 0.3] or free,
        key=lambda q: np.ptp(histories[q]),
    )
    history = histories[q]
    turning = np.flatnonzero(np.diff(history)[:-1] * np.diff(history)[1:] < 0) + 1
    swung = [
        k
        for k in turning
        if np.ptp(history[: k + 1]) > 0.4 * min(np.ptp(history), 6 if q in angles else np.inf)
    ]
    ends = [len(history) - 1, *map(int, swung[whole_cycle : whole_cycle + 1])]
    for angle in angles if not whole_cycle else ():
        ends += np.flatnonzero(abs(histories[angle] - histories[angle][0]) > 5.6)[:1].tolist()
    return float(run.times[max(min(ends), 1)])


def _round_step(rough: float) -> float:
    decade = 10.0 ** math.floor(math.log10(rough))
    return min(
        (k * decade for k in (1, 1.5, 2, 2.5, 4, 5, 8, 10)), key=lambda s: abs(math.log(s / rough))
    )
