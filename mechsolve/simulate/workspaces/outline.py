"""The boundary and the barriers as a person would list them: each stretch once, with its shape."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from mechsolve.numerics.continuation import correct
from mechsolve.numerics.workspaces.form import form_at
from mechsolve.simulate.workspaces.curves import Curve
from mechsolve.simulate.workspaces.reach import Reach
from mechsolve.simulate.workspaces.region import BRIEF

NEAR = 2e-5  # in units of the arm's size


class Shape(NamedTuple):
    kind: str  # line, arc or curve
    centre: np.ndarray = np.zeros(2)
    radius: float = 0.0


def shape_of(points: np.ndarray) -> Shape:
    middle = points.mean(axis=0)
    local = points - middle
    if abs(local @ np.linalg.eigh(local.T @ local)[1][:, 0]).max() < 1e-7:
        return Shape("line")
    squares = np.sum(local**2, axis=1)
    centre = np.linalg.lstsq(2 * local, squares - squares.mean(), rcond=None)[0]
    radii = np.linalg.norm(local - centre, axis=1)
    exact = np.ptp(radii) < 1e-8 and len(points) > 5
    return Shape("arc", middle + centre, float(radii.mean())) if exact else Shape("curve")


@dataclass(frozen=True, eq=False)
class Stretch:
    """Curves that continue one another with the same joints at their stops."""

    kind: str  # outer, hole or barrier
    curves: list[Curve]
    line: np.ndarray  # along a boundary, the region is on its left
    size: float  # of the arm, in the unit in which lengths should be round

    @property
    def stops(self) -> tuple[int, ...]:
        return self.curves[0].arc.face.stops

    @cached_property
    def length(self) -> float:
        return float(shapely.LineString(self.line).length)

    @cached_property
    def sample(self) -> np.ndarray:
        """A point (q, ξ) near the middle, at a round setting, with ξ toward the blocked side."""
        middle = np.array(shapely.LineString(self.line).interpolate(0.5, normalized=True).coords[0])
        gaps = {curve: np.linalg.norm(curve.outputs - middle, axis=1) for curve in self.curves}
        curve = min(gaps, key=lambda curve: gaps[curve].min())
        index = int(gaps[curve].argmin())
        distances = abs(curve.distances - curve.distances[index])
        point = _rounded(
            curve, curve.points[index], curve.points[distances <= self.length / 4], self.size
        )
        point[len(self.stops) :] *= curve.side or 1
        return point

    @cached_property
    def shape(self) -> Shape:
        return shape_of(np.vstack([curve.outputs for curve in self.curves]))

    @property
    def closed(self) -> bool:
        return bool(np.linalg.norm(self.line[0] - self.line[-1]) < NEAR)


def _rounded(curve: Curve, point: np.ndarray, nearby: np.ndarray, size: float) -> np.ndarray:
    """A point among those nearby at which the joint that moves most has a round value."""
    face = curve.arc.face
    joint = int(np.ptp(nearby, axis=0)[: len(face.stops)].argmax())
    lengths = np.array([0.5, 0.1, 0.05, 0.01]) * 10 ** np.floor(np.log10(size)) / size
    values = nearby[:, joint]
    for step in np.radians([30, 15, 5, 1]) if face.criterion.revolute[joint] else lengths:
        value = np.round(point[joint] / step) * step
        if values.min() + 1e-4 < value < values.max() - 1e-4:
            guess = nearby[[abs(values - value).argmin()]]
            guess[0, joint] = value
            found, solved = correct(replace(face, pins=(*face.pins, joint)), guess, 10)
            if solved[0] and form_at(face.criterion, found).margins[0] > 1e-3:
                return found[0]
    return point.copy()


def rings(reach: Reach, size: float) -> list[list[Stretch]]:
    """Each part's outer boundary, then its holes."""
    edge = reach.region.boundary
    shapely.prepare(edge)
    # A barrier may be the boundary over a length too brief to be a curve of its own.
    groups = _grouped(
        [
            curve
            for curve in reach.curves
            if curve.kind != "crossable"
            and shapely.dwithin(edge, shapely.points(curve.outputs), NEAR).sum() > 1
        ]
    )
    corners = np.reshape([junction.place for junction in reach.junctions], (-1, 2))
    return [
        [Stretch(kind, *found, size) for found in _along(np.array(ring.coords), groups, corners)]
        for part in reach.region.geoms
        for kind, ring in [("outer", part.exterior), *(("hole", hole) for hole in part.interiors)]
    ]


def _grouped(curves: list[Curve]) -> list[list[Curve]]:
    groups: list[list[Curve]] = []
    for curve in curves:
        for group in groups:
            alike = group[0].arc.face.stops == curve.arc.face.stops
            if alike and shape_of(np.vstack([group[0].outputs, curve.outputs])).kind != "curve":
                group.append(curve)
                break
        else:
            groups.append([curve])
    return groups


def _along(
    ring: np.ndarray, groups: list[list[Curve]], corners: np.ndarray
) -> Iterator[tuple[list[Curve], np.ndarray]]:
    """Goes round the ring, each time by the group that follows it furthest."""
    ring = ring[:-1]
    points = shapely.points(ring)
    lines = [shapely.MultiLineString([curve.outputs for curve in group]) for group in groups]
    shapely.prepare(lines)
    near = np.array([shapely.dwithin(line, points, NEAR) for line in lines])
    follows = near & np.roll(near, -1, axis=1)
    lengths = np.linalg.norm(np.roll(ring, -1, axis=0) - ring, axis=1)
    main = follows[(follows @ lengths).argmax()]
    first = _at_corner(ring, int((main & ~np.roll(main, 1)).argmax()), corners)
    ring = np.roll(ring, -first, axis=0)[[*range(len(ring)), 0]]
    follows, lengths = np.roll(follows, -first, axis=1), np.roll(lengths, -first)
    distances, start = np.r_[0, lengths.cumsum()], 0
    while start < len(lengths):
        # Where two curves touch, the next one may take over a little later.
        ahead = distances[start:-1] > distances[start] + BRIEF
        leaves = np.c_[~follows[:, start:] & ahead, np.ones(len(groups), bool)].argmax(axis=1)
        leaves = np.array(
            [
                start + 1 + np.flatnonzero(np.r_[True, own[start + 1 : start + n]])[-1]
                for own, n in zip(follows, leaves, strict=True)
            ]
        )
        best = int(np.lexsort([follows[:, start], leaves])[-1])
        end = _at_corner(ring[start + 1 :], leaves[best] - start - 1, corners) + start + 1
        end = len(lengths) if distances[-1] - distances[end] < 10 * NEAR else end
        if distances[end] - distances[start] > 10 * NEAR:
            yield groups[best], ring[start : end + 1]
        start = end


def _at_corner(line: np.ndarray, index: int, corners: np.ndarray) -> int:
    """The place of a bifurcation point close by on the line, if there is one."""
    gaps = np.linalg.norm(corners - line[index], axis=1)
    for corner in corners[gaps.argsort()][: np.count_nonzero(gaps < BRIEF)]:
        distances = np.linalg.norm(line - corner, axis=1)
        if distances.min() < NEAR:
            return int(distances.argmin())
    return index


def barriers(reach: Reach, size: float) -> list[Stretch]:
    """Without those that repeat a longer one, as the mirror image of a pose may."""
    kept: list[Curve] = []
    inner = (curve for curve in reach.curves if curve.kind == "barrier")
    for curve in sorted(inner, key=lambda curve: -round(curve.distances[-1], 5)):
        if not any(_covers(other, curve) for other in kept):
            kept.append(curve)
    return [alone(curve, size) for curve in kept]


def alone(curve: Curve, size: float) -> Stretch:
    return Stretch(curve.kind, [curve], curve.outputs, size)


def _covers(longer: Curve, curve: Curve) -> bool:
    places = [curve.middle, 0, -1]
    line, points = shapely.LineString(longer.outputs), shapely.points(curve.outputs[places])
    if not shapely.dwithin(line, points, NEAR).all():
        return False
    nearest = np.linalg.norm(longer.outputs - curve.outputs[curve.middle], axis=1).argmin()
    return bool(longer.normals[nearest] @ curve.normals[curve.middle] > 0)
