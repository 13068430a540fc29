"""An arm as lines in space, in centimetres, with each joint's symbol seated on its axis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.spatial import Placement
from mechsolve.derive.arms.numbers import arrays
from mechsolve.figures.arms.space import turn, unit
from mechsolve.model.manipulator import Manipulator
from mechsolve.numerics.trees.tree import Array

LONGEST_BAR, LONGEST_ARM = 4.0, 11.0
APART = 1.0  # between the symbols of joints whose axes meet
Frame = tuple[Array, Array]  # its rotation and its origin


class Build:
    """What no motion changes."""

    def __init__(self, arm: Manipulator) -> None:
        self.arm, values = arm, arm.typical
        links = arm.links
        sizes = [
            float(np.linalg.norm(arrays(placement, values)[1]))
            for link in links
            for placement in (link.before, link.after)
        ]
        tip = float(np.linalg.norm(arrays(arm.tool.placement, values)[1]))
        centres = [np.array([evaluate(part, values) for part in link.com]) for link in links]
        furthest = max(float(np.linalg.norm(centre)) for centre in centres)
        radii = [evaluate(link.solid.radius, values) if link.solid else 0.0 for link in links]
        longest = max(*sizes, tip, furthest, 1.8 * max(radii)) or 1.0
        self.slide = longest  # a good travel for a prismatic joint
        if any(link.row and not link.revolute for link in links):
            self.slide = longest = max(longest, 2.2 * furthest)
        travels = [0.0 if link.revolute or not link.row else self.slide for link in links]
        reach = tip + max(
            sum(sizes[2 * j] + sizes[2 * j + 1] + travels[j] for j in arm.chain(i))
            for i in range(len(links))
        )
        self.scale = float(min(LONGEST_BAR / longest, LONGEST_ARM / (reach or longest)))
        self.before = [self._scaled(link.before) for link in links]
        self.after = [self._scaled(link.after) for link in links]
        self.tool = self._scaled(arm.tool.placement)
        self.centres = [centre * self.scale for centre in centres]
        self.radii = [radius * self.scale for radius in radii]
        self.axes = [np.array([evaluate(part, values) for part in link.axis]) for link in links]
        self.offsets = [evaluate(k.row.d, values) * self.scale if k.row else 0.0 for k in links]
        gravity = np.array([evaluate(part, values) for part in arm.gravity])
        self.gravity = unit(gravity)

    def _scaled(self, placement: Placement) -> Frame:
        rotation, origin = arrays(placement, self.arm.typical)
        return rotation, origin * self.scale


def _then(first: Frame, second: Frame) -> Frame:
    return first[0] @ second[0], first[1] + first[0] @ second[1]


@dataclass(eq=False)
class Skeleton:
    """A joint's axis is entered at `entries` and left at `exits`, the offset d further on."""

    build: Build
    q: Sequence[float]
    upward: Array  # from the ground, or down from a ceiling
    flat: bool = False

    def __post_init__(self) -> None:
        build, links = self.build, self.build.arm.links
        self.frames: dict[int | None, Frame] = {None: (np.eye(3), np.zeros(3))}
        self.axes: dict[int, Array] = {}
        self.entries: dict[int, Array] = {}
        self.exits: dict[int, Array] = {}
        for i in build.arm.outward:
            turns, axis = links[i].revolute, build.axes[i]
            travel = 0.0 if turns else self.q[i] * build.scale
            motion = (turn(axis, self.q[i]) if turns else np.eye(3)), axis * travel
            joint = _then(_then(self.frames[links[i].parent], build.before[i]), motion)
            self.frames[i] = _then(joint, build.after[i])
            self.axes[i], self.exits[i] = joint[0] @ axis, joint[1]
            self.entries[i] = joint[1] - self.axes[i] * (build.offsets[i] + travel)
        self.tool = _then(self.frames[build.arm.tool.link], build.tool)

    def centre(self, link: int) -> Array:
        rotation, origin = self.frames[link]
        return origin + rotation @ self.build.centres[link]

    def wheel(self, link: int | None) -> Array | None:
        """The axis of a hoop or a disk, which is drawn as it is and not as a bar."""
        solid = None if link is None else self.build.arm.links[link].solid
        if link is None or solid is None or not solid.radius:
            return None
        length = evaluate(solid.size[solid.axis], self.build.arm.typical) * self.build.scale
        flat = length < self.build.radii[link] / 2
        return self.frames[link][0][:, solid.axis] if flat else None

    def is_bead(self, link: int) -> bool:
        """Whether it is a point mass that runs round its parent's rim."""
        own = self.build.arm.links[link]
        if own.parent is None or (axis := self.wheel(own.parent)) is None or own.inertia:
            return False
        radius = self.centre(link) - self.centre(own.parent)
        on_rim = abs(np.linalg.norm(radius) - self.build.radii[own.parent]) < 1e-6
        return own.revolute and bool(on_rim and abs(axis @ self.axes[link]) > 0.999)

    def onward(self, joint: int) -> Array:
        """Along the joint's axis, the way that the arm goes on."""
        arm, axis = self.build.arm, self.axes[joint]
        further = [self.exits[joint], *(self.exits[j] for j in arm.children(joint)), self.tool[1]]
        steps = [float(axis @ (point - self.entries[joint])) for point in further]
        upward = float(axis @ self.upward) if arm.links[joint].parent is None else 0.0
        return axis * next((np.sign(s) for s in (*steps, upward) if abs(s) > 0.05), 1)

    @cached_property
    def seats(self) -> dict[int, Array]:
        """Where the symbols stand. Of joints that meet, the second stays and the others slide."""
        arm, kept = self.build.arm, set()
        seats: dict[int, Array] = {}
        for i in arm.outward:
            link, span = arm.links[i], float(np.linalg.norm(self.exits[i] - self.entries[i]))
            parent = link.parent
            if not link.revolute:
                near = parent is not None and _close(seats[parent], self.entries[i])
                along = 0.95 if near else min(0.3, span)
                if parent is not None and link.row:
                    # A sleeve reaches past its own centre of mass.
                    centre = float((self.centre(parent) - self.entries[i]) @ self.onward(i))
                    along = max(along, min(centre + 0.6, span - 1))
                seats[i] = self.entries[i] + self.onward(i) * along
                continue
            seats[i] = self.entries[i] if parent is None and span > APART else self.exits[i]
            turning = [j for j in arm.children(i) if arm.links[j].revolute]
            if self.flat or i in kept:
                continue
            if (axis := self.wheel(i)) is not None and _close(self.centre(i), seats[i]):
                across = abs(axis @ self.axes[i]) < 0.5
                seats[i] = seats[i] - self.onward(i) * (0.8 + self.build.radii[i] * across)
                kept |= set(turning)
            elif parent is not None and _close(seats[parent], seats[i]):
                seats[i] = seats[i] + self.onward(i) * APART
            elif meeting := [j for j in turning if _close(self.exits[j], seats[i])]:
                seats[i] = seats[i] - self.onward(i) * APART * (1.3 if parent is None else 1)
                kept |= set(meeting)
        return seats

    @cached_property
    def tool_path(self) -> list[Array]:
        """From its link's origin, along one axis at a time."""
        rotation, origin = self.frames[self.build.arm.tool.link]
        if not self.build.arm.convention:
            return [origin, self.tool[1]]
        steps = (rotation[:, k] * self.build.tool[1][k] for k in (2, 0, 1))
        return list(np.cumsum([origin, *steps], axis=0))

    def paths(self, link: int | None, with_centre: bool = False) -> list[list[Array]]:
        """The lines of a link, or of the base."""
        arm = self.build.arm
        start = [np.zeros(3)]
        if link is not None:
            tail = 0 if arm.links[link].revolute else 0.6
            start = [self.seats[link] - self.onward(link) * tail, self.exits[link]]
        found = [[*start, self.entries[j], self.seats[j]] for j in arm.children(link)]
        if link is None:
            # The base need not reach an origin that lies on a turning joint's own axis.
            turning = (arm.links[j].revolute for j in arm.children(None))
            pairs = zip(found, turning, strict=True)
            found = [p[2:] if turns and _close(p[0], p[1], 1e-6) else p for p, turns in pairs]
        if link == arm.tool.link:
            found.append([*start, *self.tool_path])
        found = found or [[*start, self.frames[link][1]]]
        if link is not None and with_centre and arm.links[link].mass:
            found += self._strut(link, found)
        return [_without_repeats(path) for path in found]

    def _strut(self, link: int, paths: list[list[Array]]) -> list[list[Array]]:
        """What joins the centre of mass to the rest of its link."""
        centre = self.centre(link)
        feet = (_nearest(centre, *ends) for path in paths for ends in pairwise(path))
        foot = min(feet, key=lambda point: round(float(np.linalg.norm(point - centre)), 6))
        if np.linalg.norm(foot - centre) < 0.2 or self.wheel(link) is not None:
            return []
        # A body with a size of its own goes on beyond its centre.
        sized = self.build.arm.links[link].inertia and _close(foot, self.frames[link][1], 0.01)
        return [[foot, centre + (centre - foot) * (0.8 if sized else 0.0)]]


def _close(first: Array, second: Array, within: float = 0.7 * APART) -> bool:
    return bool(np.linalg.norm(first - second) < within)


def _nearest(point: Array, start: Array, end: Array) -> Array:
    run = end - start
    return start + run * np.clip((point - start) @ run / (run @ run or 1), 0, 1)


def _without_repeats(path: list[Array]) -> list[Array]:
    """And without a corner at which the line goes straight on, or turns back on itself."""
    kept = path[:1]
    for point in path[1:]:
        if len(kept) > 1 and abs(unit(kept[-1] - kept[-2]) @ unit(point - kept[-1])) > 0.9999:
            kept.pop()
        if not _close(point, kept[-1], 1e-6):
            kept.append(point)
    return kept
