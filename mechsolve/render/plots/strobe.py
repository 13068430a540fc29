"""The mechanism at equal steps of time: in one place, or else frame by frame."""

import math
from typing import NamedTuple

import numpy as np

from mechsolve.algebra.sums import Sum
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.pose import is_rotor
from mechsolve.model import dimensions as dim
from mechsolve.model.joints import Free, Path, Polar, Rolling, TrackRolling
from mechsolve.model.shapes import Particle, Round
from mechsolve.render.plots import canvas
from mechsolve.render.plots.film import film
from mechsolve.render.plots.overlay import overlay
from mechsolve.render.plots.tracks import Track, tracks_at
from mechsolve.simulate.trajectory import Trajectory

FRAMES = 8
ROW = 6.5  # inches, for two plots side by side
WIDE_SWING = 0.35  # radians; overlaid pictures of a smaller one would blur


class Strobe(NamedTuple):
    pdf: bytes
    width: float  # in inches
    step: float
    until: float
    filmed: bool  # frame by frame
    traced: str  # the body whose path is dashed

    @property
    def room_beside(self) -> float | None:
        """The width that is left for a plot against time, if that is enough."""
        return round(room, 2) if (room := ROW - self.width) > 3.6 else None


def strobe_plot(run: Trajectory, drawing: FigureContext) -> Strobe:
    drawing = getattr(drawing, "new", drawing)
    tracks = tracks_at(run, run.times.tolist())
    filmed = not _spreads_out(drawing, tracks)
    until = _first_sweep(run, whole_cycle=filmed)
    if filmed:
        step = _round_step(until / (FRAMES - 1), most=run.duration / (FRAMES - 1))
        count = FRAMES
    else:
        step = _round_step(until / FRAMES)
        count = min(int(until / step + 1e-9), FRAMES + 3) + 1
    times = [min(step * k, run.duration) for k in range(count)]
    traced = max(tracks, key=lambda name: round(float(abs(np.diff(tracks[name].com)).sum()), 9))
    with canvas.plot_style():
        if filmed:
            figure = film(run, drawing, times)
        else:
            path = tracks[traced].com[run.times <= times[-1]]
            figure = overlay(drawing.placement, tracks_at(run, times), times, traced, path)
        return Strobe(canvas.as_pdf(figure), figure.get_figwidth(), step, times[-1], filmed, traced)


def _spreads_out(drawing: FigureContext, tracks: dict[str, Track]) -> bool:
    """Whether something swings wide, follows a curve, or travels on and on by itself."""
    for name, placed in drawing.placement.placed.items():
        track, shape = tracks[name], placed.body.shape
        if isinstance(placed.body.joint, Free | Path | Polar | TrackRolling):
            return True
        symmetric = isinstance(shape, Round | Particle) and abs(placed.com - placed.anchor) < 0.1
        symmetric |= isinstance(placed.body.joint, Rolling)
        swing = np.ptp(np.unwrap(np.angle(track.turn)))
        if swing > WIDE_SWING and not symmetric and not is_rotor(drawing.mechanism, placed.body):
            return True
    if len(tracks) > 1 or drawing.placement.connectors:
        return False
    (track,) = tracks.values()
    return bool(abs(track.origin[-1] - track.origin[0]) > 0.5 * abs(np.diff(track.origin)).sum())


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


def _round_step(rough: float, most: float = math.inf) -> float:
    decade = 10.0 ** math.floor(math.log10(min(rough, most)))
    steps = (k * decade for k in (0.8, 1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10))
    return min((s for s in steps if s <= most * (1 + 1e-9)), key=lambda s: abs(math.log(s / rough)))
