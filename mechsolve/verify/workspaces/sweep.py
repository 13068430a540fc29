"""Checks a workspace against a sweep of the joint space.

The sweep multiplies the links' transforms and differentiates by differences. It uses neither the
singularity criterion nor the curves that were traced.
"""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import KDTree

from mechsolve.numerics.workspaces.approach import approach, near_and_far
from mechsolve.numerics.workspaces.form import SIDES, form_at
from mechsolve.simulate.workspaces.curves import Curve
from mechsolve.simulate.workspaces.linkage import Linkage
from mechsolve.simulate.workspaces.reach import Reach
from mechsolve.verify.checks import Check, Level, close, holds, worst

POSES = 20000
GRID = 36
RIM = 300  # targets along the boundary, on each side of it
# In units of the arm's size. Targets stand MARGIN from the boundary; chords stand 3e-7 from it.
MARGIN = 1e-3
TOLERANCE = 5e-5
NEARBY = 40  # poses round each barrier


@dataclass(frozen=True)
class Workspace:
    reach: Reach
    tools: np.ndarray  # where the sweep put the tool
    inside: int  # the targets that had to be reached
    outside: int  # and those that must not be


class Sweep:
    def __init__(self, linkage: Linkage) -> None:
        self.linkage, self.random = linkage, np.random.default_rng(1)
        self.limits = linkage.criterion.limits
        centre, radius = linkage.criterion.centre, linkage.criterion.radius
        # Drawn beyond the limits and clipped, many poses have joints at their stops.
        spread = np.where(np.isfinite(self.limits[0]), 1.25 * radius, np.pi)
        count = POSES // (3 if linkage.section else 1)
        self.poses = self.in_plane(
            centre + spread * self.random.uniform(-1, 1, (count, len(centre)))
        )
        self.tools = linkage.tool(self.poses)[:, :2]
        self.tree = KDTree(self.tools)

    def motion(self, poses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        count, step = poses.shape[1], 1e-7
        shifted = poses[:, None] + step * np.eye(count + 1, count, -1)
        tools = self.linkage.tool(shifted.reshape(-1, count)).reshape(len(poses), count + 1, -1)
        return tools[:, 0], (tools[:, 1:] - tools[:, :1]).transpose(0, 2, 1) / step

    def toward_plane(self, poses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The nearest poses within the limits and in a section's plane, and which got there."""
        if not self.linkage.section:
            return poses.clip(*self.limits), np.ones(len(poses), bool)
        targets = np.tile([np.nan, np.nan, 0], (len(poses), 1))
        poses, misses = approach(self.motion, poses, targets, self.limits, 12)
        return poses, abs(misses[:, 2]) < 1e-9

    def in_plane(self, poses: np.ndarray) -> np.ndarray:
        poses, arrived = self.toward_plane(poses)
        return poses[arrived]

    def search(self, points: np.ndarray, tries: int, rounds: int) -> tuple[np.ndarray, np.ndarray]:
        """From poses that end near each point: the poses come to, and each point's least miss."""
        nearest = self.tree.query(points, near_and_far(tries, len(self.poses)))[1]
        targets = np.zeros((nearest.size, 2 + self.linkage.section))
        targets[:, :2] = np.repeat(points, nearest.shape[1], axis=0)
        poses, misses = approach(
            self.motion, self.poses[nearest.ravel()], targets, self.limits, rounds
        )
        return poses, np.linalg.norm(misses, axis=1).reshape(nearest.shape).min(axis=1)


def check_reach(reach: Reach, sweep: Sweep) -> tuple[Workspace, list[Check]]:
    rough = reach.region.simplify(MARGIN / 50)
    inner, outer = _targets(rough.buffer(-MARGIN), reach), _rim(rough.buffer(MARGIN))
    # A search that fails to get outside may still end outside, so where it ends is checked.
    pushed = reach.linkage.tool(sweep.in_plane(sweep.search(outer, 2, 16)[0]))[:, :2]
    escape = _escape(reach, np.vstack([sweep.tools, pushed]))
    checks = [close("containment", escape, TOLERANCE, "the tool leaves the region")]
    if len(inner):  # a region that is thinner than the margin has no core
        what = "a point of the region is missed"
        checks.append(close("coverage", _gap(sweep, inner), TOLERANCE, what))
    if barriers := [curve for curve in reach.curves if curve.side]:
        what = "a nearby pose passes a barrier"
        checks.append(close("barriers", _passage(sweep, barriers), TOLERANCE / 10, what))
    if crossable := [c for c in reach.curves if c.kind == "crossable" and len(c.points) > 2]:
        complaints = (None if _crosses(reach.linkage, c) else "one is not" for c in crossable)
        checks.append(holds("crossable curves", Level.NUMERIC, complaints))
    return Workspace(reach, sweep.tools, len(inner), len(outer)), checks


def _gap(sweep: Sweep, points: np.ndarray) -> float:
    """By how much the worst point is missed. Those that are hard to reach get more tries."""
    gaps = np.full(len(points), np.inf)
    for tries, rounds in ((1, 16), (6, 40), (30, 60), (100, 150)):
        if len(left := np.flatnonzero(gaps > TOLERANCE)[: 2400 // tries]):
            gaps[left] = sweep.search(points[left], tries, rounds)[1]
    return float(gaps.max())


def _rim(shape: object) -> np.ndarray:
    rings = shapely.get_rings(shapely.get_parts(shape))
    counts = np.ceil(RIM * shapely.length(rings) / shapely.length(rings).sum()).astype(int) + 4
    points = [
        shapely.line_interpolate_point(r, np.arange(n) / n, normalized=True)
        for r, n in zip(rings, counts, strict=True)
    ]
    return shapely.get_coordinates(np.concatenate(points)) if points else np.zeros((0, 2))


def _targets(core: object, reach: Reach) -> np.ndarray:
    """A grid, the rim, and the first joint, round which the smallest holes lie."""
    left, bottom, right, top = reach.region.bounds
    x, y = (
        part.ravel()
        for part in np.meshgrid(np.linspace(left, right, GRID), np.linspace(bottom, top, GRID))
    )
    points = np.vstack([np.c_[x, y], reach.linkage.criterion.chain.points[:1, :2]])
    return np.vstack([points[shapely.contains_xy(core, *points.T)], _rim(core)])


def _escape(reach: Reach, points: np.ndarray) -> float:
    """How far the points stand outside. A section may have whiskers, which are curves."""
    if not len(points) or not np.isfinite(points).all():
        return np.nan
    outside = shapely.points(points[~shapely.intersects_xy(reach.region, *points.T)])
    lines = [curve.outputs for curve in reach.curves if reach.linkage.section]
    lines += [shapely.get_coordinates(ring) for ring in shapely.get_rings(reach.region.geoms)]
    chords = shapely.linestrings(
        np.vstack([np.stack([line[:-1], line[1:]], axis=1) for line in lines])
    )
    distances = shapely.STRtree(chords).query_nearest(
        outside, return_distance=True, all_matches=False
    )[1]
    return float(distances.max(initial=0))


def _passage(sweep: Sweep, barriers: list[Curve]) -> float:
    """How far beyond a barrier the tool gets, in poses near one halfway along it."""
    criterion, count = sweep.linkage.criterion, sweep.linkage.criterion.joints
    middles = np.array([curve.points[curve.middle] for curve in barriers])
    lengths = np.array([curve.distances[-1] for curve in barriers])
    rooms = np.minimum(lengths / 50, form_at(criterion, middles).margins / 10).clip(max=0.01)
    shifts = rooms[:, None, None] * sweep.random.uniform(-1, 1, (len(barriers), NEARBY, count))
    shifts *= sweep.random.uniform(size=shifts.shape) < 0.6
    poses, kept = sweep.toward_plane((middles[:, None, :count] + shifts).reshape(-1, count))
    tools = sweep.linkage.tool(poses)[:, :2].reshape(len(barriers), NEARBY, 2)
    moved = abs(poses.reshape(shifts.shape) - middles[:, None, :count]).max(axis=2)
    near = kept.reshape(moved.shape) & (moved < 2 * rooms[:, None])
    return worst(
        _beyond(curve, own[close_by])
        for curve, own, close_by in zip(barriers, tools, near, strict=True)
    )


def _beyond(curve: Curve, tools: np.ndarray) -> float:
    middle = curve.middle
    # Only the stretch round this pose counts, since the curve may come back past itself.
    local = np.flatnonzero(abs(curve.points - curve.points[middle]).max(axis=1) < 0.3)
    line = shapely.LineString(curve.outputs[np.unique(np.r_[local, middle - 1])])
    feet = shapely.get_coordinates(shapely.shortest_line(line, shapely.points(tools)))[::2]
    return float(((tools - feet) @ curve.normals[middle]).max(initial=0))


def _crosses(linkage: Linkage, curve: Curve) -> bool:
    """Whether the two motions that the form names do take the tool to the two sides."""
    criterion, inner = linkage.criterion, curve.points[1:-1]
    form = form_at(criterion, inner)
    best = (form.margins * form.crossable).argmax()
    pose, normal = np.split(inner[best], [criterion.joints])
    poses = pose + min(form.margins[best] / 50, 1e-3) * np.vstack([0 * pose, form.escapes[best]])
    start, *ends = linkage.tool(poses.clip(*criterion.limits)) @ normal
    # Rounding hides the rise where the form is all but flat.
    return bool(form.margins[best] < 1e-3 or (SIDES * (np.array(ends) - start) > 1e-14).all())
