"""Finds each label the place where it is clear of all ink and plainly belongs to its anchor."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from mechsolve.document.scenes import plane
from mechsolve.document.scenes.strokes import Label, Layer, Stroke
from mechsolve.document.scenes.styles import Style

CLEARANCE = 0.1
NEIGHBOURLY = 0.22  # nearer than this to other ink, a label might be read as naming it
_GAPS = np.array([0.115, 0.18, 0.25, 0.33, 0.42])
_FAN = np.exp(1j * math.tau * np.array(sorted(range(-7, 9), key=abs)) / 16)
_FAN_GAPS = np.array([0.15, 0.25, 0.38, 0.5])
_LEADER_GAPS = np.array([0.65, 0.9, 1.15, 1.4])
_BATCHES = (slice(0, 6), slice(6, 24), slice(24, None))

Points = NDArray[np.complex128]


class Spots(NamedTuple):
    """Places for one label: from which point, which way, how far, and at what cost."""

    points: Points
    outs: Points
    gaps: NDArray[np.float64]
    centres: Points
    costs: NDArray[np.float64]

    def only(self, keep: NDArray[np.bool_] | NDArray[np.intp]) -> "Spots":
        return Spots._make(column[keep] for column in self)


class LabelPlacement:
    """Places labels one by one. The leaders that they need are added to the strokes."""

    def __init__(self, strokes: list[Stroke], placed: list[Label]) -> None:
        self.strokes, self.placed = strokes, placed
        enclosing = (s for s in strokes if s.layer == Layer.BODY and (s.closed or s.radius))
        self._bodies = np.array([s.region for s in enclosing if not s.arc and not s.solid])
        self._index()

    def _index(self) -> None:
        self._tree = shapely.STRtree([stroke.ink for stroke in self.strokes])
        self._arrows = np.array([stroke.layer == Layer.ARROW for stroke in self.strokes], bool)

    def place(self, label: Label) -> None:
        cost, centre = self._best(label, _at_anchors(label))
        if cost > 0.9:
            cost, centre = self._best(label, _fanned(label, _FAN_GAPS), cost, centre)
        if math.isfinite(cost):
            label.centre = centre + 1e-9
        elif label.optional:
            return
        else:
            self._lead_away(label)
        self.placed.append(label)

    def _best(
        self, label: Label, spots: Spots, cost: float = math.inf, centre: complex = 0
    ) -> tuple[float, complex]:
        """The cheapest clear spot, if it beats the one given. Most need never be looked at."""
        spots = self._apart(label, spots.only(spots.costs.round(6).argsort(kind="stable")))
        for batch in _BATCHES:
            hopeful = np.flatnonzero(spots.costs[batch] < cost - 1e-6) + batch.start
            if not len(hopeful):
                break
            clear = self._off_ink(label, spots.only(hopeful))
            costs = (clear.costs + self._doubts(label, clear)).round(6)
            if len(costs) and costs.min() < cost:
                cost, centre = float(costs.min()), complex(clear.centres[costs.argmin()])
        return cost, centre

    def _apart(self, label: Label, spots: Spots) -> Spots:
        """Those that are clear of the other labels."""
        if not self.placed:
            return spots
        centres, halves = np.array([(other.centre, other.half) for other in self.placed]).T
        apart, room = spots.centres[:, None] - centres, label.half + halves
        # Side by side, two labels need more room, or they read as one.
        beside = abs(apart.real) > room.real + 2 * CLEARANCE
        return spots.only((beside | (abs(apart.imag) > room.imag + CLEARANCE)).all(axis=1))

    def _off_ink(self, label: Label, spots: Spots) -> Spots:
        boxes = plane.boxes(spots.centres, label.half)
        keep = np.ones(len(boxes), bool)
        keep[self._tree.query(boxes, "dwithin", CLEARANCE)[0]] = False
        # Inside a body, a label would seem to belong to it.
        anchor = label.anchors[0][0]
        for body in self._bodies if keep.any() else ():
            if not shapely.contains_xy(body, anchor.real, anchor.imag):
                keep &= ~shapely.contains_xy(body, spots.centres.real, spots.centres.imag)
        return spots.only(keep)

    def _doubts(self, label: Label, spots: Spots) -> NDArray[np.float64]:
        """How easily it could be taken for the label of something else, at each spot."""
        doubts = np.zeros(len(spots.centres))
        if not len(doubts):
            return doubts
        anchors, inks = shapely.points(spots.points.real, spots.points.imag), self._tree.geometries
        near = self._tree.query(plane.boxes(spots.centres, label.half), "dwithin", NEIGHBOURLY)
        sights = plane.paths(np.stack([spots.points, spots.centres + 1e-9], axis=1))
        between = self._tree.query(sights, "intersects")
        rivalry = np.where(self._arrows[near[1]] & (label.priority == 0), 0.3, 0.04)
        for (spot, ink), weight in ((near, rivalry), (between, 0.35)):
            foreign = ~shapely.dwithin(anchors[spot], inks[ink], 0.06)
            np.add.at(doubts, spot, weight * foreign)
        return doubts

    def _lead_away(self, label: Label) -> None:
        """A leader may cross a line if it must, but never a label."""
        boxes = shapely.STRtree([other.box for other in self.placed])
        for farther in range(40):
            spots = _fanned(label, _LEADER_GAPS + farther)
            spots = self._off_ink(label, self._apart(label, spots))
            ends = spots.points + spots.outs * (spots.gaps - CLEARANCE - 0.01)
            lines = plane.paths(np.stack([spots.points + spots.outs * 0.05, ends], axis=1))
            costs = spots.costs.copy()
            outer = plane.paths(np.stack([spots.points + spots.outs * 0.2, ends], axis=1))
            np.add.at(costs, self._tree.query(outer, "intersects")[0], 1.0)
            costs[boxes.query(lines, "dwithin", 0.8 * CLEARANCE)[0]] += 1000
            # At a slant, it would graze the side of a long label before it reached its end.
            costs[shapely.dwithin(lines, plane.boxes(spots.centres, label.half), 0.03)] += 1000
            if len(costs) and (costs.min() < 1000 or farther > 2):
                best = costs.argmin()
                label.centre = complex(spots.centres[best]) + 1e-9
                if costs[best] < 1000:
                    leader = tuple(plane.corners(lines[best]))
                    self.strokes.append(Stroke(leader, Style.LEADER, Layer.CONSTRUCTION))
                    self._index()
                return


def _at_anchors(label: Label) -> Spots:
    """Each with its centre on the anchor's ray, and with its corner at the ray's end."""
    points, outs = np.array(label.anchors, dtype=complex).T
    ranks = np.arange(len(points))
    dislike = 0.07 * np.minimum(ranks, 4) + 0.015 * ranks
    spots = _spots(label.half, points, outs, dislike, _GAPS)
    slanted = spots.only(abs(spots.outs.real * spots.outs.imag) > 0.1)
    corners = np.clip(2.5 * slanted.outs.real, -1, 1) * label.half.real + 1j * (
        np.clip(2.5 * slanted.outs.imag, -1, 1) * label.half.imag
    )
    cornered = slanted._replace(
        centres=slanted.points + slanted.outs * slanted.gaps + corners, costs=slanted.costs + 0.1
    )
    return Spots._make(map(np.concatenate, zip(spots, cornered, strict=True)))


def _fanned(label: Label, gaps: NDArray[np.float64]) -> Spots:
    points = list(dict.fromkeys(point for point, _ in label.anchors))[:3]
    fan = _FAN[: 3 if label.hinted else None] * (label.anchors[0][1] or 1j)
    dislike = np.tile(0.6 + 0.01 * np.arange(len(fan)), len(points))
    return _spots(label.half, np.repeat(points, len(fan)), np.tile(fan, len(points)), dislike, gaps)


def _spots(
    half: complex,
    points: Points,
    outs: Points,
    dislike: NDArray[np.float64],
    gaps: NDArray[np.float64],
) -> Spots:
    with np.errstate(divide="ignore", invalid="ignore"):
        to_edge = np.fmin(half.real / abs(outs.real), half.imag / abs(outs.imag))
    to_edge = np.where(np.isfinite(to_edge), to_edge, 0.0)
    index, gap = np.repeat(np.arange(len(points)), len(gaps)), np.tile(gaps, len(points))
    centres = points[index] + outs[index] * (gap + to_edge[index])
    return Spots(points[index], outs[index], gap, centres, dislike[index] + 2 * gap)
