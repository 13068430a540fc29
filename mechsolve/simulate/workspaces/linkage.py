"""The chain from an arm's base to its tool, in numbers, as a plane sees it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.spatial import Placement, Vector, turn
from mechsolve.algebra.sums import Sum
from mechsolve.model.faults import Fault
from mechsolve.model.manipulator import Link, Manipulator
from mechsolve.model.workspace import Plane
from mechsolve.numerics.workspaces.approach import approach
from mechsolve.numerics.workspaces.chain import Chain
from mechsolve.numerics.workspaces.criterion import Criterion

MOST_JOINTS = 7
IDLE = 1e-9
WHERE = ("workspace",)


class Skeleton(NamedTuple):
    """An arm as the plane sees it."""

    line: np.ndarray  # from the base to the tool
    pins: np.ndarray
    slides: np.ndarray


@dataclass(frozen=True, eq=False)
class Linkage:
    """`moving` are the links whose joints matter. The others stay in the middle of their range.

    Outputs are along the plane's axes and then from the plane, in units of `size`; so are slides.
    """

    arm: Manipulator
    plane: Plane
    moving: tuple[Link, ...]
    size: float = 1.0
    section: bool = False

    def number(self, value: Sum) -> float:
        return evaluate(value, self.arm.values)

    @cached_property
    def links(self) -> list[Link]:
        return [self.arm.links[index] for index in self.arm.chain(self.arm.tool.link)]

    def limits(self, link: Link) -> tuple[float, float]:
        low, high = map(self.number, link.limits) if link.limits else (-np.inf, np.inf)
        return low, high

    @cached_property
    def units(self) -> np.ndarray:
        """Of each moving joint's coordinate, in SI."""
        return np.array([1.0 if link.revolute else self.size for link in self.moving])

    def pose(self, x: np.ndarray) -> np.ndarray:
        """The coordinates at a point (q, ξ) in SI, with free joints within a half turn."""
        criterion, q = self.criterion, x[: len(self.moving)]
        q = np.where(criterion.limited, q, np.pi - (np.pi + 1e-7 - q) % (2 * np.pi) + 1e-7)
        return np.where(abs(q) < 1e-7, 0, q) * self.units

    @cached_property
    def _constants(self) -> list[tuple[Placement, Placement]]:
        return [(link.before.map(self.number), link.after.map(self.number)) for link in self.links]

    def frames(self, poses: np.ndarray) -> list[Placement]:
        """Each joint's frame before it moves, after that, and at its link's end; and the tool's."""
        given = dict(zip(self.moving, (poses * self.units).T, strict=True))
        frames = [Placement().map(self.number)]
        for link, (before, after) in zip(self.links, self._constants, strict=True):
            rest = sum(self.limits(link)) / 2 if link.limits else 0.0
            q, axis = given.get(link, np.full(len(poses), rest)), link.axis.map(self.number)
            if link.revolute:
                motion = Placement(turn(axis, np.cos(q), np.sin(q)), axis * 0.0)
            else:
                motion = Placement(frames[0].rotation, axis * q)
            for step in (before, motion, after):
                frames.append(frames[-1] @ step)
        return [*frames[1:], frames[-1] @ self.arm.tool.placement.map(self.number)]

    def seen(self, vector: Vector, count: int) -> np.ndarray:
        """A vector of the base frame in so many poses, along the plane's axes and its normal."""
        parts = [np.broadcast_to(part, count) for part in vector]
        return np.column_stack([parts[axis] for axis in (*self.plane.axes, self.plane.normal)])

    def place(self, frame: Placement, count: int) -> np.ndarray:
        level = self.number(self.plane.level) if self.plane.level is not None else 0.0
        return (self.seen(frame.origin, count) - [0, 0, level]) / self.size

    def tool(self, poses: np.ndarray) -> np.ndarray:
        """By multiplying the links' transforms, which the criterion does not do."""
        return self.place(self.frames(poses)[-1], len(poses))[:, : 2 + self.section]

    def skeleton(self, point: np.ndarray) -> Skeleton:
        frames = self.frames(point[None, : len(self.moving)])
        places = np.vstack([self.place(frame, 1)[:, :2] for frame in frames])
        joints, revolute = places[1::3], np.array([link.revolute for link in self.links])
        return Skeleton(np.vstack([[0, 0], places]), joints[revolute], joints[~revolute])

    @cached_property
    def planar(self) -> bool:
        """Whether the tool always stays at one distance from the plane."""
        poses = np.random.default_rng(0).uniform(-1, 1, (8, len(self.links)))
        whole = Linkage(self.arm, self.plane, tuple(self.links), self.size, section=True)
        return bool(np.ptp(whole.tool(poses)[:, 2]) < IDLE)

    @cached_property
    def criterion(self) -> Criterion:
        frames = self.frames(np.zeros((1, len(self.moving))))
        joints = [frames[3 * self.links.index(link)] for link in self.moving]
        axes = np.vstack(
            [
                self.seen(f.rotation(k.axis.map(self.number)), 1)
                for f, k in zip(joints, self.moving, strict=True)
            ]
        )
        revolute = np.array([link.revolute for link in self.moving])
        # Axes in the order x, z, y are left-handed, and turn the other way.
        if (self.plane.axes[1] - self.plane.axes[0]) % 3 != 1:
            axes[revolute] *= -1
        points = np.vstack([self.place(frame, 1) for frame in joints])
        chain = Chain(points, axes, revolute, self.place(frames[-1], 1)[0])
        lower, upper = np.array([self.limits(link) for link in self.moving]).T / self.units
        return Criterion(chain, lower, upper, 2 + self.section)

    @cached_property
    def inner_poses(self) -> np.ndarray:
        """Poses whose tool is in the plane and can move every way, the plainest first."""
        criterion = self.criterion
        bent = np.where(np.arange(criterion.joints) == 0, 0, np.c_[[1, -1, 0.5]])
        half = np.where(criterion.limited, criterion.radius * 2 / 3, np.pi / 2)
        poses = np.vstack(
            [criterion.centre + bent * half, criterion.random_poses(200, np.random.default_rng(0))]
        )
        if self.section:
            targets = np.tile([np.nan, np.nan, 0], (len(poses), 1))
            poses, misses = approach(criterion.motion, poses, targets, criterion.limits, 40)
            poses = poses[abs(misses[:, 2]) < 1e-9]
            if not len(poses):
                return poses
        sizes = np.linalg.svd(criterion.motion(poses)[1], compute_uv=False)
        least = sizes[:, -1] * (criterion.joints >= criterion.outputs)
        return poses[least > max(1e-6, 0.2 * least.max())]


def linkage_of(arm: Manipulator, plane: Plane) -> Linkage:
    whole = Linkage(arm, plane, ())
    _require_numbers(whole)
    free = tuple(whole.links)
    if len(free) < 2:
        raise _no_area(plane)
    trial = Linkage(arm, plane, free, section=True).criterion
    poses = trial.random_poses(200, np.random.default_rng(0))
    tools, rates = trial.motion(poses)
    noise = IDLE * max(np.ptp(tools, axis=0).max(), 1e-300)
    acts = abs(rates).max(axis=0) > np.where(trial.chain.revolute, noise, IDLE)
    across, lifts = acts[:2].any(axis=0), acts[2]
    # Where other joints set the height, as in a SCARA arm, every section is the projection.
    section = plane.level is not None and bool((across & lifts).any())
    if plane.level is not None:
        targets = np.tile([np.nan, np.nan, 0], (len(poses), 1))
        misses = approach(trial.motion, poses, targets, trial.limits, 60)[1]
        if abs(misses).max(axis=1).min() > max(noise, 1e-9):
            hint = "move the plane to where the tool can go"
            raise Fault("the tool never comes to this plane", hint, (*WHERE, "section"))
    moving = tuple(compress(free, across | (lifts & section)))
    for link in moving:
        if not link.revolute and not link.limits:
            message = (
                f'the reach is unbounded: the prismatic joint "{link.coordinate}" has no limits'
            )
            raise Fault(message, 'add its range to the link: limits = ["0 m", "0.5 m"]', link.path)
    if len(moving) < 2:
        raise _no_area(plane)
    if len(moving) > MOST_JOINTS:
        message = f"{len(moving)} joints move the tool, and a workspace can have {MOST_JOINTS}"
        raise Fault(message, "merge some links", WHERE)
    bounded = Linkage(arm, plane, moving, section=section).criterion
    tools = bounded.motion(bounded.random_poses(200, np.random.default_rng(0)))[0]
    size = max(np.ptp(tools, axis=0).max() / 2, 1e-300)
    linkage = Linkage(arm, plane, moving, float(f"{size:.1g}"), section)
    if not len(linkage.inner_poses):
        raise _no_area(plane)
    return linkage


def _require_numbers(linkage: Linkage) -> None:
    placements = [p for link in linkage.links for p in (link.before, link.after)]
    placements.append(linkage.arm.tool.placement)
    values = [x for p in placements for vector in (p.origin, *p.rotation) for x in vector]
    values += [x for link in linkage.links for x in link.limits or ()]
    values += [linkage.plane.level] if linkage.plane.level is not None else []
    if missing := sorted(
        {str(s) for x in values for s in x.symbols if s not in linkage.arm.values}
    ):
        message = f"a workspace needs numbers, and {', '.join(missing)} has none"
        raise Fault(message, "give each a value in [parameters]", WHERE)


def _no_area(plane: Plane) -> Fault:
    name = "".join("xyz"[axis] for axis in plane.axes)
    hint = "choose another `plane`, or check the links and the tool's position"
    if plane.level is not None:
        hint = "a section needs three joints that move the tool; leave `section` out to project"
    return Fault(
        f"the tool covers no area in the {name} plane, only a curve or a point", hint, WHERE
    )
