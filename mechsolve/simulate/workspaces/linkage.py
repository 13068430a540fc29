"""The chain from an arm's base to its tool, in numbers, as a plane sees it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.spatial import Placement, Vector, turn
from mechsolve.algebra.sums import Sum
from mechsolve.model.manipulator import Link, Manipulator
from mechsolve.model.workspace import Plane
from mechsolve.numerics.workspaces.approach import approach
from mechsolve.numerics.workspaces.chain import Chain
from mechsolve.numerics.workspaces.criterion import Criterion

# With more joints the curves that can be crossed run to thousands, and bound nothing.
MOST_COMPLETE = 4
IDLE = 1e-9


class Skeleton(NamedTuple):
    """An arm as the plane sees it."""

    line: np.ndarray  # from the base to the tool
    pins: np.ndarray
    slides: np.ndarray


@dataclass(frozen=True, eq=False)
class Linkage:
    """`moving` are the independent joints that matter. The others stay in mid-range.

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

    @cached_property
    def movers(self) -> list[Link]:
        """Those whose coordinates move the tool: for a mimic joint, its leader."""
        return [self.arm.links[index] for index in self.arm.tool_movers]

    @cached_property
    def _ties(self) -> dict[Link, tuple[Link, float, float]]:
        """Each joint's leader, multiplier and offset."""
        links = self.arm.links
        mimics = zip(links, map(self.arm.following, range(len(links))), strict=True)
        return {
            link: (links[leader], self.number(multiplier), self.number(offset))
            for link, (leader, multiplier, offset) in mimics
        }

    def stops(self, link: Link) -> tuple[float, float] | None:
        """Its limits, narrowed by its followers'. Those that would leave it no room are slips."""
        low, high = map(self.number, link.limits) if link.limits else (-np.inf, np.inf)
        for follower, (leader, multiplier, offset) in self._ties.items():
            if leader is link and follower.mimic and follower.limits and multiplier:
                least, most = sorted(
                    (self.number(x) - offset) / multiplier for x in follower.limits
                )
                if max(low, least) < min(high, most):
                    low, high = max(low, least), min(high, most)
        return (low, high) if np.isfinite(low) else None

    def repeats(self, link: Link) -> bool:
        """Whether a whole turn of it brings the chain back to the same pose."""
        ties = ((own, *self._ties[own]) for own in self.links)
        return link.revolute and all(
            own.revolute and multiplier.is_integer()
            for own, leader, multiplier, _ in ties
            if leader is link and multiplier
        )

    def turns(self, link: Link) -> float:
        """How many a revolute joint's stops allow; 0 if it has none."""
        stops = self.stops(link)
        return (stops[1] - stops[0]) / (2 * np.pi) if link.revolute and stops else 0.0

    def ignores_stops(self, link: Link) -> bool:
        """Stops a turn apart leave the region as it is, and only multiply the curves inside it."""
        return self.turns(link) > (1 if self.is_large else 2) - 1e-6 and self.repeats(link)

    @property
    def is_large(self) -> bool:
        return len(self.moving) > MOST_COMPLETE

    def limits(self, link: Link) -> tuple[float, float]:
        stops = self.stops(link)
        return (-np.inf, np.inf) if not stops or self.ignores_stops(link) else stops

    @cached_property
    def units(self) -> np.ndarray:
        """Of each moving joint's coordinate, in SI."""
        return np.array([1.0 if link.revolute else self.size for link in self.moving])

    def rest(self, link: Link) -> float:
        return sum(self.stops(link) or ()) / 2

    def pose(self, x: np.ndarray) -> np.ndarray:
        """The coordinates at a point (q, ξ) in SI, with free joints within a half turn of rest."""
        q, top = x[: len(self.moving)], np.array([*map(self.rest, self.moving)]) + np.pi + 1e-7
        q = np.where(self.criterion.limited, q, top - (top - q) % (2 * np.pi))
        return np.where(abs(q) < 1e-7, 0, q) * self.units

    @cached_property
    def _constants(self) -> list[tuple[Placement, Placement]]:
        return [(link.before.map(self.number), link.after.map(self.number)) for link in self.links]

    def frames(self, poses: np.ndarray) -> list[Placement]:
        """Each joint's frame before it moves, after that, and at its link's end; and the tool's."""
        given = dict(zip(self.moving, (poses * self.units).T, strict=True))
        frames = [Placement().map(self.number)]
        for link, (before, after) in zip(self.links, self._constants, strict=True):
            leader, multiplier, offset = self._ties[link]
            led = given[leader] if leader in given else np.full(len(poses), self.rest(leader))
            q, axis = multiplier * led + offset, link.axis.map(self.number)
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
        poses = np.random.default_rng(0).uniform(-1, 1, (8, len(self.movers)))
        whole = Linkage(self.arm, self.plane, tuple(self.movers), self.size, section=True)
        return bool(np.ptp(whole.tool(poses)[:, 2]) < IDLE)

    @cached_property
    def criterion(self) -> Criterion:
        frames = self.frames(np.zeros((1, len(self.moving))))
        moved = [link for link in self.links if self._ties[link][0] in self.moving]
        joints = [frames[3 * self.links.index(link)] for link in moved]
        axes = np.vstack(
            [
                self.seen(f.rotation(k.axis.map(self.number)), 1)
                for f, k in zip(joints, moved, strict=True)
            ]
        )
        revolute = np.array([link.revolute for link in moved])
        # Axes in the order x, z, y are left-handed, and turn the other way.
        if (self.plane.axes[1] - self.plane.axes[0]) % 3 != 1:
            axes[revolute] *= -1
        points = np.vstack([self.place(frame, 1) for frame in joints])
        chain = Chain(points, axes, revolute, self.place(frames[-1], 1)[0])
        lower, upper = np.array([self.limits(link) for link in self.moving]).T / self.units
        turning = np.array([link.revolute for link in self.moving])
        return Criterion(chain, lower, upper, 2 + self.section, turning, self._coupling(moved))

    def _coupling(self, moved: list[Link]) -> np.ndarray | None:
        if tuple(moved) == self.moving:
            return None
        matrix = np.zeros((len(moved), len(self.moving)))
        for row, link in zip(matrix, moved, strict=True):
            leader, multiplier, _ = self._ties[link]
            row[self.moving.index(leader)] = multiplier / (1.0 if link.revolute else self.size)
        return matrix * self.units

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
