"""Chooses the pose and the point of view that every drawing of an arm shares."""

import math
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.document.scenes import plane
from mechsolve.figures.arms.context import MOST_SEARCHED
from mechsolve.figures.arms.skeleton import Build, Skeleton
from mechsolve.figures.arms.space import Camera, unit
from mechsolve.model.manipulator import Manipulator
from mechsolve.numerics.trees.tree import Array

ANGLES = (35, 50, 25, 65, -35, -55, -80)  # degrees, in order of preference
AZIMUTHS = (-35, -60, -20, 25, 55, -125, 125, -155, 155)


class ArmPose:
    def __init__(self, arm: Manipulator) -> None:
        self.arm, self.build = arm, Build(arm)
        gravity = self.build.gravity
        self.vertical = -gravity if gravity.any() else np.eye(3)[2]
        pose = arm.tied({name: self._first_value(i) for i, name in enumerate(arm.coordinates)})
        q = [pose[name] for name in arm.coordinates]
        face_on = self._face_on(q)
        self.vertical = face_on.vertical if face_on else self.vertical
        self.upward = self.vertical * (-1 if self._hangs(q) else 1)
        self.camera = face_on or Camera.oblique(self.vertical, AZIMUTHS[0])
        searched = [i for i, link in enumerate(arm.links) if link.revolute and link.row]
        for _ in range(2):
            self.camera = self.camera_for(q)
            for i in searched if len(arm.links) <= MOST_SEARCHED else ():
                poses = [[*q[:i], math.radians(angle), *q[i + 1 :]] for angle in ANGLES]
                costs = [self._cost(self.at(pose), self.camera) for pose in poses]
                tastes = [
                    0.06 * k + (angle < 0) * (0.7 if len(q) < 5 else 0)
                    for k, angle in enumerate(ANGLES)
                ]
                q = poses[np.add(costs, tastes).round(6).argmin()]
        self.q, self.skeleton = q, self.at(q)

    def at(self, q: Sequence[float]) -> Skeleton:
        return Skeleton(self.build, q, self.upward, self.camera.flat)

    def camera_for(self, q: Sequence[float]) -> Camera:
        if self.camera.flat or len(q) > 4 * MOST_SEARCHED:
            return self.camera
        cameras, skeleton = [Camera.oblique(self.vertical, a) for a in AZIMUTHS], self.at(q)
        costs = [self._cost(skeleton, camera) + 0.08 * k for k, camera in enumerate(cameras)]
        return cameras[np.round(costs, 6).argmin()]

    def _first_value(self, joint: int) -> float:
        link, build = self.arm.links[joint], self.build
        if link.row:
            offset = build.offsets[joint] / build.scale
            return (
                math.radians(ANGLES[0])
                if link.revolute
                else max(build.slide - offset, build.slide / 2)
            )
        low, high = (
            (evaluate(end, self.arm.typical) for end in link.limits) if link.limits else (-2, 2)
        )
        wanted = (0.7, -0.7)[joint % 2] if link.revolute else build.slide / 3
        return float(np.clip(wanted, low + (high - low) / 4, high - (high - low) / 4))

    def _hangs(self, q: Sequence[float]) -> bool:
        """Whether, with its angles at zero, it lies below its base as a pendulum does."""
        links = self.arm.links
        rest = [0.0 if link.revolute else x for link, x in zip(links, q, strict=True)]
        skeleton = Skeleton(self.build, rest, self.vertical)
        points = [*skeleton.exits.values(), *map(skeleton.centre, range(len(links)))]
        heights = np.array([*points, skeleton.tool[1]]) @ self.vertical
        return bool(len(links) < 5 and heights.max() < 0.1 and heights.min() < -1)

    def _face_on(self, q: Sequence[float]) -> Camera | None:
        """The view of an arm that lies and moves in one plane."""
        skeleton = Skeleton(self.build, q, self.vertical, True)
        links = self.arm.links
        normal = next((skeleton.axes[i] for i, link in enumerate(links) if link.revolute), None)
        if normal is None:
            return None
        tilts = [abs(skeleton.axes[i] @ normal) - link.revolute for i, link in enumerate(links)]
        points = [*skeleton.exits.values(), *skeleton.entries.values(), skeleton.tool[1]]
        points += [skeleton.centre(i) for i in range(len(links))]
        slope = abs(self.build.gravity @ normal)
        if np.abs([*tilts, *(np.array(points) @ normal), slope * (1 - slope)]).max() > 1e-9:
            return None
        choices = (-self.build.gravity, np.eye(3)[1], np.eye(3)[2])
        upright = next(v for v in choices if v.any() and abs(v @ normal) < 0.9)
        return Camera(normal, unit(upright - normal * (upright @ normal)), True)

    def _cost(self, skeleton: Skeleton, camera: Camera) -> float:
        """How hard the picture is to read."""
        links = range(len(self.arm.links))
        bars = [e for i in links for p in skeleton.paths(i, len(links) < 5) for e in pairwise(p)]
        foot = skeleton.seats[self.arm.outward[0]]
        bars = [(a, b) for a, b in bars if np.linalg.norm(b - a) > 0.5]
        lines = [(camera(a), camera(b)) for a, b in bars]
        cost = sum(4 * max(0, 0.8 - abs(camera(unit(b - a)))) for a, b in bars)
        post = [] if camera.flat else [(foot, foot - 1.4 * self.upward)]
        for first, second in combinations([*bars, *post], 2):
            cost += _overlap(camera, first, second)
        for i, j in combinations(links, 2):
            cost += 2 * max(0, 0.9 - abs(camera(skeleton.seats[i] - skeleton.seats[j])))
        if camera.flat:
            slants = (abs(math.sin(2 * np.angle(b - a))) for a, b in lines)
            return cost + sum(2 * max(0, 0.5 - slant) for slant in slants)
        for i in links:
            facing = abs(camera.depth(skeleton.axes[i]))
            cost += 3 * max(0, 0.35 - facing) + 5 * max(0, facing - 0.8)
            x, z = (camera(skeleton.frames[i][0][:, k]) for k in (0, 2))
            cost += 2 * max(0, 0.35 - abs((x * z.conjugate()).imag))
        heights = [point.imag for line in lines for point in line] or [0]
        if len(links) > 4:
            lowest = min(float((seat - foot) @ self.upward) for seat in skeleton.seats.values())
            cost -= 1.5 * lowest + 0.3 * float(
                np.ptp([p.real for line in lines for p in line] or [0])
            )
        leftward = camera(skeleton.tool[1] - foot).real < 0
        return cost + 0.5 * max(0, float(np.ptp(heights)) - 4) + 0.8 * leftward


def _overlap(camera: Camera, first: tuple[Array, Array], second: tuple[Array, Array]) -> float:
    """For two bars that hide each other on paper, though they are apart in space."""
    for a, b in (first, first[::-1]):
        for c, d in (second, second[::-1]):
            if np.abs(a - c).max() < 0.6:
                cosine = plane.along(plane.direction(camera(b - a)), plane.direction(camera(d - c)))
                bent = abs(unit(b - a) @ unit(d - c)) < 0.99
                return 5 * max(0, cosine - 0.6) + 8 * bool(bent) * max(0, -cosine - 0.9)
    gap = plane.gap_between(
        (camera(first[0]), camera(first[1])), (camera(second[0]), camera(second[1]))
    )
    return 3 * max(0, 0.5 - gap)
