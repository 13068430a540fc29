"""A tree at equal steps of time: in one place, or else frame by frame."""

import math
from collections.abc import Sequence

import numpy as np

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.simulation import strobes
from mechsolve.analyses.simulation.planar_strobes import overlay
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.plots import Array, Film, Frame, Strobe
from mechsolve.document.words import Phrase
from mechsolve.figures.trees import sizes
from mechsolve.figures.trees.displaced import Rest
from mechsolve.figures.trees.pose import is_rotor
from mechsolve.figures.true_scale.body_placement import connectors_of
from mechsolve.figures.true_scale.poses import Pose, poser
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.model.joints import Free, Path, Polar, Rolling, TrackRolling
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.shapes import Particle, Round
from mechsolve.simulate.trajectory import Trajectory

FRAMES = 8
SAMPLES = 200  # of a motion or a path, at most
ZOOM = 0.42  # of a frame
WIDE_SWING = 0.35  # radians; overlaid pictures of a smaller one would blur


def strobe(page: TreePage, run: Trajectory) -> Strobe:
    mechanism, posed = page.mechanism, poser(run)
    motion = list(map(posed, run.instants[:: len(run.times) // SAMPLES + 1]))
    filmed = not _spreads_out(mechanism, motion)
    until = _first_sweep(mechanism, run, whole_cycle=filmed)
    if filmed:
        step, count = _round_step(until / (FRAMES - 1), most=run.duration / (FRAMES - 1)), FRAMES
    else:
        step = _round_step(until / FRAMES)
        count = min(int(until / step + 1e-9), FRAMES + 3) + 1
    times = [min(step * k, run.duration) for k in range(count)]
    poses = [posed(run.at(time)) for time in times]
    span = {"step": strobes.interval(page, times), "until": strobes.seconds(page, times[-1])}
    if filmed:
        return Strobe(_film(page, times, poses), Phrase("plots.film_caption", **span))
    bodies = mechanism.bodies.values()
    paths = {body.name: np.array([pose.position(body.com) for pose in motion]) for body in bodies}
    traced = max(bodies, key=lambda body: round(float(abs(np.diff(paths[body.name])).sum()), 9))
    shown = run.instants[: np.searchsorted(run.times, times[-1], "right")]
    along = [*map(posed, shown[:: len(shown) // SAMPLES + 1]), poses[-1]]
    path = np.array([pose.position(traced.com) for pose in along])
    picture = overlay(page, times, poses, traced, path)
    return Strobe(picture, Phrase("plots.overlay_caption", traced=page.point(traced.com), **span))


def _film(page: TreePage, times: Sequence[float], poses: Sequence[Pose]) -> Film:
    """The schematic at each time, with its displacements magnified as those of a mode are."""
    mechanism = page.mechanism
    datum = {q: _datum(np.array([pose.values[q] for pose in poses])) for q in mechanism.coordinates}
    rest, moving = Rest(page.drawing, datum), [*mechanism.independent, *mechanism.motion]
    changes = [{q: pose.values[q] - datum[q] for q in moving} for pose in poses]
    pairs = zip(rest.magnified(changes), times, strict=True)
    return Film([Frame(rest.scene(own, ZOOM), strobes.clock(page, t)) for own, t in pairs], ZOOM)


def _datum(history: Array) -> float:
    """Zero, unless the coordinate stays far from it."""
    return 0.0 if abs(history).min() <= np.ptp(history) else float(history[0])


def _spreads_out(mechanism: Mechanism, motion: Sequence[Pose]) -> bool:
    """Whether something swings wide, follows a curve, or travels on and on by itself."""
    start = motion[0]
    for name, body in mechanism.bodies.items():
        if isinstance(body.joint, Free | Path | Polar | TrackRolling):
            return True
        offset = abs(start.position(body.com) - start.position(body.anchor))
        centred = offset <= 0.05 * sizes.extent(body.shape, start.values)
        symmetric = isinstance(body.shape, Round | Particle) and centred
        if symmetric or isinstance(body.joint, Rolling) or is_rotor(mechanism, body):
            continue
        if np.ptp([pose.angle(name) for pose in motion]) > WIDE_SWING:
            return True
    if len(mechanism.bodies) > 1 or connectors_of(mechanism):
        return False
    path = np.array([pose.position(Place(*mechanism.bodies)) for pose in motion])
    return bool(abs(path[-1] - path[0]) > 0.5 * abs(np.diff(path)).sum())


def _first_sweep(mechanism: Mechanism, run: Trajectory, whole_cycle: bool) -> float:
    """Until the liveliest coordinate turns back after a good swing, or has gone once round."""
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
    ends = [len(history) - 1, *map(int, swung[1:2] if whole_cycle else swung[:1])]
    for angle in angles if not whole_cycle else ():
        ends += np.flatnonzero(abs(histories[angle] - histories[angle][0]) > 5.6)[:1].tolist()
    return float(run.times[max(min(ends), 1)])


def _round_step(rough: float, most: float = math.inf) -> float:
    decade = 10.0 ** math.floor(math.log10(min(rough, most)))
    steps = (k * decade for k in (0.8, 1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10))
    return min((s for s in steps if s <= most * (1 + 1e-9)), key=lambda s: abs(math.log(s / rough)))
