"""Where the bodies lie on paper in one pose: to scale, in centimetres."""

import cmath
import math
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import Geometry
from mechsolve.figures.composites import silhouette
from mechsolve.figures.true_scale.poses import Pose
from mechsolve.model.composite import Composite
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.joints import Guided, Rolling, Slider
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Block, Link, Particle, Pendulum, Plate, Round

BLOCK = 0.5 + 0.38j  # half of one that has no size of its own
BOB, BAR = 0.2, 0.1
CONNECTOR = 1.5  # the length of a spring or cord that the drawing is free to choose
_ROOMY = 1.3  # with links shorter than this, bars and pins are drawn finer


def extent(mechanism: Mechanism, pose: Pose, bodies: Sequence[str]) -> tuple[complex, complex]:
    """The corners of a box round the bodies and the fixed points that hold them, in metres."""
    placement = ScalePlacement(mechanism, pose, 1.0, fine=1e-9, apart=False)
    points = [point for name in bodies for point in plane.corners(placement.outlines[name])]
    points += [placement.at(p) for p in held_points(mechanism, bodies) if p.body == GROUND]
    found = np.array(points)
    return complex(found.real.min(), found.imag.min()), complex(found.real.max(), found.imag.max())


def size_of(mechanism: Mechanism, pose: Pose, bodies: Sequence[str]) -> complex:
    low, high = extent(mechanism, pose, bodies)
    return high - low


def span_of(mechanism: Mechanism, pose: Pose, bodies: Sequence[str]) -> tuple[float, float]:
    """From a little to the left of the bodies to a little to their right."""
    low, high = extent(mechanism, pose, bodies)
    margin = 0.04 * abs(high - low)
    return low.real - margin, high.real + margin


def fitting_scale(size: complex, room: complex) -> float:
    scales = [own / needed for own, needed in ((room.real, size.real), (room.imag, size.imag))
              if needed > 1e-7]  # fmt: skip
    return min(scales, default=1.0)


def held_points(mechanism: Mechanism, bodies: Sequence[str]) -> list[Place]:
    """Where a pin, a link, or a spring from point to point meets one of the bodies."""
    pinned = (b for b in mechanism.bodies.values() if b.joint.kind in ("pin", "fixed", "polar"))
    pairs = [(body.joint.to, body.anchor) for body in pinned]
    elements: list[Any] = [*mechanism.forces, *mechanism.constraints]
    for element in elements:
        ends = getattr(element, "between", ())
        if ends and isinstance(ends[0], Place) and getattr(element, "along", None) is None:
            pairs.append(ends[:1] if element.kind == "slot" else ends)
    return [place for pair in pairs if any(end.body in bodies for end in pair) for place in pair]


def connectors_of(mechanism: Mechanism) -> list[Any]:
    elements: list[Any] = [*mechanism.forces, *mechanism.constraints]
    return [own for own in elements if own.kind in ("spring", "damper", "link", "cable")]


class ScalePlacement:
    """Sliders that the file puts on one spot are drawn `apart`, as they are at the `start`.

    Given poses from all over the `motion`, it leaves room for them.
    """

    def __init__(
        self,
        mechanism: Mechanism,
        pose: Pose,
        scale: float,
        fine: float | None = None,
        motion: Sequence[Pose] = (),
        apart: bool = True,
    ) -> None:
        self.mechanism, self.pose, self.scale, self.motion = mechanism, pose, scale, motion
        self.start = self
        shapes = [body.shape for body in mechanism.bodies.values()]
        links = [self.length(shape.length) for shape in shapes if isinstance(shape, Link)]
        self.fine = fine or float(np.clip(np.median(links or [_ROOMY]) / _ROOMY, 0.25, 1))
        self.shifts = dict.fromkeys((GROUND, *mechanism.bodies), 0j)
        self._travels: dict[str, tuple[float, float]] = {}
        self._swept: dict[str, Geometry] = {}
        if apart:
            self._part_sliders()

    def moved(self, pose: Pose) -> "ScalePlacement":
        other = copy(self)
        other.pose = pose
        vars(other).pop("outlines", None)
        return other

    def number(self, value: Sum) -> float:
        return evaluate(value, self.pose.values)

    def length(self, value: Sum) -> float:
        return self.number(value) * self.scale

    def turn(self, body: str) -> complex:
        return cmath.rect(1, self.pose.angle(body))

    def axis(self, body: Body) -> complex:
        assert isinstance(body.joint, Guided | Rolling)
        return self.turn(body.parent) * plane.unit(self.number(body.joint.axis))

    def at(self, place: Place) -> complex:
        return self.pose.position(place) * self.scale + self.shifts[place.body]

    def radius(self, body: str) -> float:
        return self.length(getattr(self.mechanism.shape(body), "radius", Sum()))

    def end(self, end: Place | Rim, along: Sum | None) -> complex:
        """A point, or where a cord leaves a rim."""
        if isinstance(end, Place):
            return self.at(end)
        assert along is not None
        radius = self.length(end.radius) if end.radius else self.radius(end.body)
        side = math.copysign(1, math.sin(self.number(end.side - along)))
        return self.at(Place(end.body)) + plane.unit(self.number(along)) * 1j * side * radius

    def run(self, body: Body) -> float:
        """How far a body is along its straight guide."""
        gap = self.pose.position(body.anchor) - self.pose.position(body.joint.to)
        return plane.along(gap * self.scale, self.axis(body))

    def travel(self, body: Body) -> tuple[float, float]:
        """The least and the greatest run in the motion, from that at the start."""
        if body.name not in self._travels:
            runs = [own.run(body) - self.start.run(body) for own in self._throughout()]
            self._travels[body.name] = min(runs), max(runs)
        return self._travels[body.name]

    def swept(self, name: str) -> Geometry:
        """All that a body covers in the motion."""
        if name not in self._swept:
            body = self.mechanism.bodies[name]
            outlines = [own._outline(body) for own in self._throughout()]
            self._swept[name] = shapely.geometrycollections(outlines).convex_hull
        return self._swept[name]

    def _throughout(self) -> list["ScalePlacement"]:
        return [self.start, *map(self.moved, self.motion)]

    @property
    def to_scale(self) -> bool:
        return not any(self.shifts.values())

    @cached_property
    def outlines(self) -> dict[str, Geometry]:
        return {name: self._outline(body) for name, body in self.mechanism.bodies.items()}

    def _outline(self, body: Body) -> Geometry:
        shape, origin, turn = body.shape, self.at(Place(body.name)), self.turn(body.name)
        if isinstance(shape, Composite):
            return silhouette(shape, self.pose.values, origin, turn * self.scale, self.fine)
        if isinstance(shape, Round):
            return plane.disc(origin, self.radius(body.name))
        if isinstance(shape, Link):
            line = plane.path(origin, self.at(Place(body.name, "end")))
            if isinstance(shape, Pendulum):
                bob = plane.disc(self.at(body.com), BOB * self.fine)
                return line.buffer(0.02 * self.fine).union(bob).convex_hull
            return line.buffer(BAR * self.fine, quad_segs=4)
        if isinstance(shape, Block):
            return self._block(body, shape)
        if isinstance(shape, Plate) and shape.outline:
            corners = (complex(self.length(x), self.length(y)) for x, y in shape.outline)
            return plane.polygon(origin + turn * corner for corner in corners)
        if isinstance(shape, Plate):
            names = (body.joint.at, "com", *shape.points)
            points = plane.xy(self.at(Place(body.name, name)) for name in names)
            return shapely.multipoints(points).convex_hull.buffer(1.6 * BAR * self.fine, 4)
        return plane.disc(origin, BOB * self.fine)

    def _block(self, body: Body, shape: Block) -> Geometry:
        """One with no size of its own lies flat on its slope, and is long enough for its riders."""
        origin, turn = self.at(Place(body.name)), self.turn(body.name)
        wide, high = (
            self.length(side) / 2 if side else usual * self.fine
            for side, usual in ((shape.width, BLOCK.real), (shape.height, BLOCK.imag))
        )
        for rider in () if shape.width else filter(self._rides, self.mechanism.children(body.name)):
            farthest = max(abs(self.start.run(rider) + end) for end in self.travel(rider))
            wide = max(wide, farthest + 1.5 * BLOCK.real * self.fine)
        joint = body.joint
        if isinstance(joint, Slider) and not plane.parallel(self.axis(body) / turn, 1j):
            if not shape.width:
                turn = self._up(body) * -1j
            if body.parent != GROUND and isinstance(self.mechanism.shape(body.parent), Plate):
                origin += self._up(body) * high if self._on_slope(body) else 0
        return plane.polygon(plane.rectangle(origin, complex(wide, high), turn))

    def _up(self, body: Body) -> complex:
        assert isinstance(body.joint, Guided)
        return self.axis(body) * 1j * body.joint.upper

    def _on_slope(self, body: Body) -> bool:
        return not plane.parallel(self.axis(body), self.turn(body.parent))

    def _rides(self, body: Body) -> bool:
        """Whether it runs along the top of a block, with nothing else to join the two."""
        if body.parent == GROUND or not _is_loose(body) or self._on_slope(body):
            return False
        pairs = ({end.body for end in own.between} for own in connectors_of(self.mechanism))
        joined = {body.name, body.parent} in pairs
        return isinstance(self.mechanism.shape(body.parent), Block) and not joined

    def _share_line(self, body: Body, other: Body) -> bool:
        """Whether they slide along one line, with no loop to say where they are on it."""
        axis, gap = self.axis(body), self.at(other.anchor) - self.at(body.anchor)
        in_line = plane.parallel(axis, self.axis(other)) and plane.parallel(axis, gap)
        return in_line and not self.mechanism.has_loops

    def _part_sliders(self) -> None:
        placed: list[Body] = []
        poses, gap = self._throughout(), 0.9 * CONNECTOR * self.fine
        for name, body in self.mechanism.bodies.items():
            self.shifts[name] = self.shifts[body.parent]
            if not _is_loose(body):
                continue
            others, way = placed, self.axis(body)
            if self._rides(body):
                up, parent = self._up(body), self.mechanism.bodies[body.parent]
                sunk = plane.reach(self._outline(parent), up) + plane.reach(
                    self._outline(body), -up
                )
                self.shifts[name] += up * sunk if sunk > 1e-6 else 0
                others = [other for other in placed if other is not parent]
            if self.motion:
                others = [other for other in others if self._share_line(body, other)]
            taken = [[own._outline(other) for other in others] for own in poses]
            while others and any(
                shapely.dwithin(outlines, own._outline(body), gap).any()
                for own, outlines in zip(poses, taken, strict=True)
            ):
                self.shifts[name] += way * max(0.25 * CONNECTOR * self.fine, self._bulk(body))
            placed.append(body)

    def _bulk(self, body: Body) -> float:
        return math.sqrt(self._outline(body).area) / 4


def _is_loose(body: Body) -> bool:
    """Whether the file may leave it open where, along its guide, the body is."""
    return isinstance(body.shape, Block | Particle) and isinstance(body.joint, Guided)
