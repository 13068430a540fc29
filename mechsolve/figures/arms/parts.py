"""Draws the links, the joints and the base."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely

from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import Geometry
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Style, Trait
from mechsolve.figures.arms import space
from mechsolve.figures.arms.skeleton import Skeleton
from mechsolve.figures.arms.space import Camera, unit
from mechsolve.numerics.trees.tree import Array

BAR = 0.085  # half its width
BARREL, BARREL_HALF = 0.2, 0.27  # a revolute joint's radius, and half its length
SLEEVE, SLEEVE_HALF = 0.18, 0.34
BOB = 0.2


@dataclass
class Painter:
    scene: Scene
    skeleton: Skeleton
    camera: Camera
    tone: Trait = Trait.NONE
    with_masses: bool = False

    def whole(self) -> Geometry:
        links = range(len(self.skeleton.build.arm.links))
        self._base()
        return self.links(links, links)

    def links(self, links: Sequence[int], joints: Sequence[int]) -> Geometry:
        """Returns their outline."""
        skeleton, camera, start = self.skeleton, self.camera, len(self.scene.strokes)
        paths = {i: skeleton.paths(i, self.with_masses) for i in links}
        for i in sorted(links, key=lambda i: camera.depth(np.mean(paths[i][0], axis=0))):
            self._link(i, paths[i])
        for i in links if self.with_masses else ():
            self._mass(i)
        joints = [j for j in joints if not skeleton.is_bead(j)]
        for j in sorted(joints, key=lambda j: camera.depth(skeleton.seats[j])):
            self._joint(j, [path for own in paths.values() for path in own])
        return shapely.union_all([stroke.ink for stroke in self.scene.strokes[start:]])

    def _link(self, i: int, paths: list[list[Array]]) -> None:
        skeleton, camera, solid = self.skeleton, self.camera, self.skeleton.build.arm.links[i].solid
        centre, axis, radius = skeleton.centre(i), skeleton.wheel(i), skeleton.build.radii[i]
        if skeleton.is_bead(i):
            self.scene.guide(camera(skeleton.seats[i]), camera(centre), style=Style.THIN)
        elif axis is None or solid is None:
            self._bars(paths, Style.LINK)
        elif solid.shape == "hoop":
            out = skeleton.seats[i] - centre
            if np.linalg.norm(out) > radius:
                paths = [[skeleton.seats[i], centre + unit(out) * radius]]
                self.scene.guide(camera(centre - out), camera(centre))
            self._bars(paths, Style.LINK)
            rim = space.rim(camera, centre, axis, radius)
            self.scene.add(rim, Style.WIRE | self.tone, Layer.BODY, closed=True)
        else:
            faces = [
                space.rim(camera, centre + axis * side, axis, radius) for side in (-0.06, 0.06)
            ]
            self._bars(paths, Style.LINK)
            for face in faces[:: 1 if camera.depth(axis) > 0 else -1]:
                self.scene.add(face, Style.LINK | self.tone, Layer.BODY, closed=True)
            self._bars([path[1:] for path in paths], Style.LINK)

    def _bars(self, paths: list[list[Array]], material: Style) -> None:
        lines = [plane.path(*map(self.camera, path)) for path in paths if len(path) > 1]
        shape = shapely.union_all(lines).buffer(BAR * self.scene.cm, quad_segs=4)
        for part in shapely.get_parts(shape) if lines else ():
            space.filled(self.scene, plane.corners(part.exterior)[:-1], material | self.tone)

    def _mass(self, i: int) -> None:
        link, centre = self.skeleton.build.arm.links[i], self.camera(self.skeleton.centre(i))
        if link.mass and not link.inertia:
            crowded = any(abs(centre - self.camera(s)) < 0.3 for s in self.skeleton.seats.values())
            radius = (BOB + (0.06 if self.camera.flat else 0.22) * crowded) * self.scene.cm
            points = plane.arc_points(centre, radius, 0, math.tau)[:-1:2]
            space.filled(self.scene, points, Style.BOB | self.tone)
        elif link.mass:
            self.scene.add([centre], Style.CENTRE_OF_MASS, Layer.JOINT, radius=0.085, solid=True)

    def _joint(self, j: int, paths: list[list[Array]]) -> None:
        scene, camera, skeleton, cm = self.scene, self.camera, self.skeleton, self.scene.cm
        seat, axis, style = skeleton.seats[j], skeleton.axes[j], Style.BLOCK | self.tone
        if not skeleton.build.arm.links[j].revolute:
            halves = np.array([axis * SLEEVE_HALF, *(v * SLEEVE for v in self._sides(j))])
            space.box(scene, camera, seat, halves * cm, style)
            near = axis if camera.depth(axis) > 0 else -axis
            if not camera.flat and any(len(path) > 1 for path in paths):
                self._stub(seat + near * SLEEVE_HALF * cm, near)
        elif camera.flat:
            scene.add([camera(seat)], Style.PIN, Layer.JOINT, radius=0.075, solid=True)
        else:
            space.cylinder(scene, camera, seat, axis * BARREL_HALF * cm, BARREL * cm, style)
            for path in (path for path in paths if len(path) > 1):
                for end, neighbour in ((path[0], path[1]), (path[-1], path[-2])):
                    out = unit(neighbour - end)
                    clear = (BARREL_HALF if abs(out @ axis) > 0.7 else BARREL) * cm
                    long = np.linalg.norm(neighbour - end) > clear + 0.3
                    if np.allclose(end, seat) and camera.depth(out) > 0 and long:
                        self._stub(seat + out * clear, out)

    def _sides(self, j: int) -> tuple[Array, Array]:
        axis = self.skeleton.axes[j]
        wanted = self.camera.toward if self.camera.flat else self.skeleton.frames[j][0][:, 0]
        first = space.across(axis)[0] if abs(wanted @ axis) > 0.1 else wanted
        return first, np.cross(axis, first)

    def _stub(self, start: Array, out: Array) -> None:
        """The end of a bar that leaves a joint on the reader's side, drawn over the joint."""
        at, heading = self.camera(start), plane.direction(self.camera(out))
        half, squash = BAR * self.scene.cm, abs(self.camera.depth(out))
        turns = np.linspace(-math.pi / 2, math.pi / 2, 7)
        cap = [at + heading * half * complex(-squash * math.cos(t), math.sin(t)) for t in turns]
        run = heading * 0.24 * self.scene.cm
        self.scene.add([cap[0] + run, *cap, cap[-1] + run], Style.LINK | self.tone, Layer.BODY)

    def _base(self) -> None:
        skeleton, camera, cm = self.skeleton, self.camera, self.scene.cm
        paths = skeleton.paths(None)
        lowest = min(
            (p for path in paths for p in path), key=lambda p: round(float(p @ skeleton.upward), 6)
        )
        if getattr(skeleton.build.arm.topics.get("motion"), "free_base", None):
            self._bars(paths, Style.BLOCK)
            return space.box(
                self.scene, camera, np.zeros(3), np.eye(3) * 0.35, Style.BOB | self.tone
            )
        if camera.flat:
            self._bars(paths, Style.BLOCK)
            return self._bracket(camera(paths[0][0]))
        foot = lowest - skeleton.upward * 1.15 * cm
        sides = [vector * 0.45 for vector in space.across(camera.vertical)]
        plate = np.array([skeleton.upward * 0.05, *sides]) * cm
        steps = [
            partial(space.box, self.scene, camera, foot - plate[0], plate, Style.BOB | self.tone),
            partial(self._bars, [*paths, [foot, lowest]], Style.BLOCK),
        ]
        # The reader looks down, so a ceiling hides the top of its post.
        for step in steps[:: 1 if camera.depth(skeleton.upward) > 0 else -1]:
            step()
        return None

    def _bracket(self, at: complex) -> None:
        """On the side away from the first link."""
        scene, cm = self.scene, self.scene.cm
        rest = [self.camera(p) - at for i in self.skeleton.frames for p in self._points(i)]
        first = next((point for point in rest if abs(point) > 0.5), 1j)
        down = (1j if plane.direction(first).imag < -0.4 else -1j) * cm
        corners = [at + down * c for c in (-0.13 - 0.1j, -0.13 + 0.1j, 0.5 + 0.33j, 0.5 - 0.33j)]
        space.filled(scene, corners, Style.BLOCK | self.tone, Layer.GROUND)
        ends = [at + down * complex(0.5, side) for side in (-0.6, 0.6)]
        scene.line(*ends, style=Style.HATCH if self.tone else Style.GROUND, layer=Layer.GROUND)
        roots = [at + down * complex(0.5, side) for side in np.linspace(-0.48, 0.6, 9)]
        ticks = [point for root in roots for point in (root, root + down * (0.13 - 0.13j))]
        scene.add(ticks, Style.HATCH, Layer.GROUND, broken=True)

    def _points(self, link: int | None) -> list[Array]:
        return [point for path in self.skeleton.paths(link, True) for point in path]
