"""Cuts the traced arcs into curves, each all of one kind."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import shapely

from mechsolve.numerics.workspaces.atlas import Arc
from mechsolve.numerics.workspaces.form import form_at
from mechsolve.numerics.workspaces.tracing import subdivided
from mechsolve.simulate.workspaces.region import SAG, Geometry

PROBE = 2e-5
BRIEF = 0.012  # where a barrier grazes the boundary, they cannot be told apart over such a length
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


def _runs(labels: np.ndarray, lengths: np.ndarray, brief: float) -> Iterator[tuple[int, slice]]:
    """The label of each run of steps, and its points. A brief run joins a long one."""
    runs = [
        (label, [i for i, _ in run])
        for label, run in groupby(enumerate(labels.tolist()), lambda p: p[1])
    ]
    sizes = [lengths[steps].sum() for _, steps in runs]
    long = [run for run, size in zip(runs, sizes, strict=True) if size >= min(brief, max(sizes))]
    kept = [next(group) for _, group in groupby(long, lambda run: run[0])]
    starts = [0, *(steps[0] for _, steps in kept[1:]), len(labels)]
    for index, (label, _) in enumerate(kept):
        yield label, slice(starts[index], starts[index + 1] + 1)


def by_form(arc: Arc) -> Iterator[Curve]:
    """The form can change its sign at a cusp. At an arc's ends it tells nothing."""
    form = form_at(arc.face.criterion, arc.points)
    labels = np.where(form.crossable, 2, form.blocked)
    labels[[0, -1]] = labels[[1, -2]]
    steps = np.where(abs(labels[1:]) == 1, labels[1:], labels[:-1])
    if arc.face.pins:
        # Such a curve may turn back along its own line, and each pass is then a curve of its own.
        chords = np.diff(arc.outputs, axis=0)
        steps = steps + 10 * np.r_[0, np.cumsum(np.sum(chords[1:] * chords[:-1], axis=1) < 0)]
    for number, part in _runs(steps, np.ones(len(steps)), 1 if arc.face.pins else 2):
        label = (number + 1) % 10 - 1
        side, kind = {0: (0, "flat"), 2: (0, "crossable")}.get(label, (label, "barrier"))
        yield Curve(arc, arc.points[part], arc.outputs[part], side, kind)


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


def by_place(curve: Curve, region: Geometry, filled: Geometry) -> Iterator[Curve]:
    """A barrier is a boundary where no other pose reaches what lies beyond it."""
    steps = np.diff(curve.outputs, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    across = PROBE * steps[:, ::-1] * [1, -1] / np.maximum(lengths, 1e-300)[:, None]
    middles = curve.outputs[1:] - steps / 2

    def within(shape: Geometry) -> np.ndarray:
        return np.array([shapely.contains_xy(shape, *(middles + s * across).T) for s in (1, -1)])

    inside, covered = within(region), within(filled).all(axis=0)
    kinds = np.where(inside[0] == inside[1], KINDS.index(curve.kind), covered)
    for kind, part in _runs(kinds, lengths, BRIEF):
        yield Curve(curve.arc, curve.points[part], curve.outputs[part], curve.side, KINDS[kind])
