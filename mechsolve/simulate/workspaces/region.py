"""The region that the barriers enclose."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from scipy.spatial import KDTree

from mechsolve.numerics.workspaces.approach import approach, near_and_far
from mechsolve.numerics.workspaces.criterion import Criterion

Geometry = Any
# In units of the arm's size: how far a chord may stand from its curve, and the gap that is closed.
SAG = 3e-7
GAP = 4e-6
BRIDGE = 3e-3  # the widest gap at a loose end that is closed by a straight line
SLIVER = 3e-5  # a hole or an island that is thinner comes of two copies of one curve
BRIEF = 0.012  # two curves that touch cannot be told apart over such a length
_RING = GAP * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])


def enclosed(criterion: Criterion, lines: list[np.ndarray], poses: np.ndarray) -> Geometry:
    """The lines cut the plane into cells, each reached in whole or not at all.

    So one point of a cell decides it. The search for that point starts from the poses given.
    """
    lines = list(_once(lines))
    ends = np.unique(np.round([line[end] for line in lines for end in (0, -1)], 7), axis=0)
    # A small ring round each end joins it to whatever it nearly touches.
    rings = shapely.linearrings(ends[:, None] + _RING)
    shapes = np.array([shapely.LineString(line) for line in lines])
    noded = shapely.union_all([*shapes, *rings, *_bridges(shapes, shapely.points(ends))])
    cells = shapely.get_parts(shapely.polygonize(shapely.get_parts(noded)))
    targets = np.zeros((len(cells), criterion.outputs))
    targets[:, :2] = shapely.get_coordinates(shapely.point_on_surface(cells))
    reached = _thin(cells)
    tree, random = KDTree(criterion.motion(poses)[0]), np.random.default_rng(0)
    for tries in (2, 12, 80):
        if not len(open_cells := np.flatnonzero(~reached)):
            break
        nearest = tree.query(targets[open_cells], near_and_far(tries, len(poses)))[1]
        starts = poses[nearest.ravel()]
        starts = starts + random.normal(size=starts.shape) * 0.03 * criterion.radius
        wanted = np.repeat(targets[open_cells], nearest.shape[1], axis=0)
        _, misses = approach(criterion.motion, starts, wanted, criterion.limits, 40)
        reached[open_cells] = (
            np.linalg.norm(misses, axis=1).reshape(nearest.shape).min(axis=1) < GAP
        )
    parts = _with_tips(shapely.get_parts(shapely.coverage_union_all(cells[reached])))
    return shapely.MultiPolygon(sorted(map(_mended, parts[~_thin(parts)]), key=lambda p: -p.area))


def swept(line: np.ndarray) -> float:
    """½ ∫ (x dy − y dx), with the sliver κ L³/12 between each chord and its curve."""
    points = line @ [1, 1j]
    chords = np.diff(points)
    lengths = abs(chords)
    bends = 2 * np.angle(chords[1:] * chords[:-1].conj()) / (lengths[1:] + lengths[:-1] + 1e-300)
    # A corner is no curvature, so each chord takes the gentler of its two ends.
    curvatures = np.median([np.r_[0, bends], np.r_[bends, 0], 0 * lengths], axis=0)
    slivers = (curvatures * lengths**2 / 12).clip(-2 * SAG, 2 * SAG) @ lengths
    return float((points[:-1].conj() * points[1:]).imag.sum() / 2 + slivers)


def _once(lines: list[np.ndarray]) -> Iterator[np.ndarray]:
    """Without the stretches that an earlier line covers. Two copies would cross at every chord."""
    shapes = np.array([shapely.LineString(line) for line in lines])
    shapely.prepare(shapes)
    samples = [line[:: max(len(line) // 40, 1)][1:-1] for line in lines]
    owners = np.repeat(np.arange(len(lines)), [len(own) for own in samples])
    tree = shapely.STRtree(shapely.points(np.vstack(samples)))
    covering, covered = tree.query(shapes, "dwithin", GAP / 4)
    for index, line in enumerate(lines):
        others = set(covering[owners[covered] == index]) | set(owners[covered[covering == index]])
        near = np.zeros(len(line), bool)
        for other in (other for other in others if other < index):
            near[~near] = shapely.dwithin(shapes[other], shapely.points(line[~near]), GAP / 4)
        edges = np.flatnonzero(np.diff(np.r_[True, near[1:] & near[:-1], True]))
        yield from (line[start : end + 1] for start, end in edges.reshape(-1, 2))


def _bridges(shapes: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """A curve can stop just short of a degenerate point. A needless bridge only adds a cell."""
    tree = shapely.STRtree(shapes)
    touching = np.bincount(tree.query(ends, "dwithin", GAP / 2)[0], minlength=len(ends))
    loose = ends[touching < 2]
    end, shape = tree.query(loose, "dwithin", BRIDGE)
    spans = shapely.shortest_line(loose[end], shapes[shape])
    start, foot = (
        shapely.get_coordinates(spans[shapely.length(spans) > GAP / 2])
        .reshape(-1, 2, 2)
        .transpose(1, 0, 2)
    )
    rings = shapely.linearrings(foot[:, None] + _RING)
    return np.r_[shapely.linestrings(np.stack([start, foot], axis=1)), rings]


def _with_tips(parts: np.ndarray) -> np.ndarray:
    """Near a cusp the chords of its two curves cross, which cuts off its tip. This joins it on."""
    thin = _thin(parts)
    widened = shapely.buffer(parts[thin], SAG, quad_segs=1)
    strips, whole = (
        shapely.get_parts(shapely.union_all(widened)),
        shapely.multipolygons(parts[~thin]),
    )
    tips = strips[(shapely.length(strips) < 2 * BRIEF) & shapely.intersects(strips, whole)]
    return shapely.get_parts(shapely.union_all([whole, *tips])) if len(tips) else parts


def _thin(polygons: np.ndarray) -> np.ndarray:
    return 2 * shapely.area(polygons) < SLIVER * shapely.length(polygons)


def _mended(part: Geometry) -> Geometry:
    holes = [ring for ring in part.interiors if not _thin(shapely.Polygon(ring))]
    return shapely.geometry.polygon.orient(shapely.Polygon(part.exterior, holes))
