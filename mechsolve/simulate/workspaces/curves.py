"""Cuts the traced arcs into curves, each all of one kind."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import shapely

from mechsolve.numerics.workspaces.atlas import Arc
from mechsolve.numerics.workspaces.form import form_at
from mechsolve.numerics.workspaces.tracing import subdivided
from mechsolve.simulate.workspaces.region import BRIEF, SAG, Geometry

PROBE = 2e-5
# A curve is flat where the form vanishes, and so decides nothing.
KINDS = ("outer", "hole", "barrier", "crossable", "flat")


@dataclass(frozen=True, eq=False)
class Curve:
    """A part of an arc that is all of one kind."""

    arc: Arc
    points: np.ndarray
    outputs: np.ndarray
    side: int  # the tool cannot pass along side × ξ; 0 if neither side is blocked
    kind: str

    @property
    def normals(self) -> np.ndarray:
        """Unit vectors in the plane, toward the side that cannot be reached."""
        along = self.points[:, len(self.arc.face.stops) :][:, :2] * (self.side or 1)
        return along / np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-300)

    @property
    def distances(self) -> np.ndarray:
        return np.r_[0, np.linalg.norm(np.diff(self.outputs, axis=0), axis=1).cumsum()]

    @property
    def middle(self) -> int:
        """Halfway along, and at neither end."""
        distances = self.distances
        return int(
            np.clip(np.searchsorted(distances, distances[-1] / 2), 1, max(len(distances) - 2, 1))
        )

    @property
    def blocks_left(self) -> bool:
        (dx, dy), (nx, ny) = np.diff(self.outputs, axis=0).T, self.normals[1:].T
        return bool(np.sum(dx * ny - dy * nx) > 0)


def _runs(labels: np.ndarray, lengths: np.ndarray, brief: float) -> list[tuple[int, slice]]:
    """The label of each run of steps, and its points. A brief run joins a long one."""
    edges = np.r_[0, np.flatnonzero(np.diff(labels)) + 1, len(labels)]
    sizes = np.add.reduceat(lengths, edges[:-1])
    starts = edges[:-1][sizes >= min(brief, sizes.max())]
    starts = starts[np.r_[True, np.diff(labels[starts]) != 0]]
    spans = pairwise([0, *starts[1:], len(labels)])
    return [(int(labels[s]), slice(a, b + 1)) for s, (a, b) in zip(starts, spans, strict=True)]


def _seamless(curves: list[Curve]) -> list[Curve]:
    """The tracing of a closed curve begins anywhere, so its last part may run on into its first."""
    first, last = curves[0], curves[-1]
    criterion = first.arc.face.criterion
    gap = criterion.offset(last.points[-1], first.points[0])
    if first is last or first.kind != last.kind or abs(gap).max() > 1e-9:
        return curves
    flip = np.r_[np.ones(criterion.joints), [first.side * last.side or 1] * criterion.outputs]
    onward = first.points * flip
    points = np.vstack([last.points, onward[1:] - onward[0] + last.points[-1]])
    if abs(onward[0] - last.points[-1])[criterion.joints :].max() > 1e-9:
        return curves
    return [*curves[1:-1], replace(last, points=points, outputs=criterion.output(points))]


def by_form(arc: Arc) -> list[Curve]:
    """The form can change its sign at a cusp. At an arc's ends it tells nothing."""
    form = form_at(arc.face.criterion, arc.points)
    verdicts = [(-1, "barrier"), (0, "flat"), (1, "barrier"), (0, "crossable")]
    labels = np.where(form.crossable, 3, form.blocked + 1)
    labels[[0, -1]] = labels[[1, -2]]
    steps = np.where(labels[1:] % 2, labels[:-1], labels[1:])
    if arc.face.pins:
        # Such a curve may turn back along its own line, and each pass is then a curve of its own.
        chords = np.diff(arc.outputs, axis=0)
        turns = np.r_[0, np.cumsum(np.sum(chords[1:] * chords[:-1], axis=1) < 0)]
        steps = steps + len(verdicts) * turns
    curves = [
        Curve(arc, arc.points[part], arc.outputs[part], *verdicts[label % len(verdicts)])
        for label, part in _runs(steps, np.ones(len(steps)), 1 if arc.face.pins else 2)
    ]
    return curves if arc.face.pins else _seamless(curves)


def refined(curve: Curve) -> Curve:
    """With steps so short that the chords give the area."""
    face = curve.arc.face
    halved = subdivided(face, curve.points, np.full(len(curve.points) - 1, 2))
    outputs = face.criterion.output(halved) @ [1, 1j]
    if len(halved) != 2 * len(curve.points) - 1:
        sags = np.full(len(halved) - 1, 100 * SAG)
    else:
        chords, halves = outputs[2::2] - outputs[:-2:2], outputs[1::2] - outputs[:-2:2]
        sags = np.repeat(abs((halves * chords.conj()).imag) / (abs(chords) + 1e-300) / 4, 2)
    points = subdivided(face, halved, np.ceil(np.sqrt(sags / SAG)).clip(1, 60))
    return replace(curve, points=points, outputs=face.criterion.output(points))


def by_place(curve: Curve, region: Geometry, filled: Geometry) -> list[Curve]:
    """A barrier is a boundary where no other pose reaches what lies beyond it."""

    def kinds(outputs: np.ndarray) -> np.ndarray:
        steps = np.diff(outputs, axis=0)
        across = steps[:, ::-1] * [1, -1] / (np.linalg.norm(steps, axis=1, keepdims=True) + 1e-300)
        sides = outputs[1:] - steps / 2 + PROBE * np.array([across, -across])
        inside, covered = (shapely.contains_xy(shape, *sides.T) for shape in (region, filled))
        return np.where(inside[:, 0] == inside[:, 1], KINDS.index(curve.kind), covered.all(axis=1))

    # The steps round each change are cut finer, to find just where the curve leaves the boundary.
    face, changes = curve.arc.face, np.diff(kinds(curve.outputs)) != 0
    near = np.r_[changes, False] | np.r_[False, changes]
    counts = np.where(near, np.ceil(np.diff(curve.distances) / PROBE).clip(1, 200), 1)
    points = subdivided(face, curve.points, counts) if 0 < near.sum() < 40 else curve.points
    whole = replace(curve, points=points, outputs=face.criterion.output(points))
    return _seamless(
        [
            Curve(curve.arc, points[part], whole.outputs[part], curve.side, KINDS[kind])
            for kind, part in _runs(kinds(whole.outputs), np.diff(whole.distances), BRIEF)
        ]
    )
