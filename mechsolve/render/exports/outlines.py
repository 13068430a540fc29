"""A planar mechanism to scale, as the lines of an animation."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Path, Rolling, Slider, TrackRolling
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Block, Link, Pendulum, Plate, Round

Points = NDArray[np.complex128]
Poses = Mapping[str, tuple[complex, complex]]  # each body's origin, and the way its x axis points
CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 49))
BOX = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j, 1 + 1j]) / 2
COILS = np.concatenate([[0], np.linspace(0.15, 0.85, 14), [1]])
ZIGZAG = np.array([0, 0, *([1, -1] * 6), 0, 0])


class Cartoon:
    """Sizes that the file does not give are a share of the room that the motion takes."""

    def __init__(self, mechanism: Mechanism, poses: Callable[[float], Poses], duration: float):
        self.mechanism, self.poses = mechanism, poses
        self.samples = [self._all(time) for time in np.linspace(0, duration, 100).tolist()]
        places = [p for name in mechanism.bodies for p in (Place(name), Place(name, "com"))]
        points = np.array([self._at(poses, p) for poses in self.samples for p in places])
        self.mark = 0.03 * (max(np.ptp(points.real), np.ptp(points.imag)) or 1)
        self.fixed = {
            name: [*self._guide(b), *self._shape(b)] for name, b in mechanism.bodies.items()
        }

    def __call__(self, time: float) -> list[list[complex]]:
        poses = self._all(time)
        lines = list(self._ties(poses))
        for own in self.fixed.values():
            lines += [poses[frame][0] + poses[frame][1] * line for frame, line in own]
        pins = [b.anchor for b in self.mechanism.bodies.values() if b.joint.kind == "pin"]
        lines += [self._at(poses, pin) + CIRCLE * self.mark / 3 for pin in pins]
        return [line.tolist() for line in lines]

    def _all(self, time: float) -> Poses:
        return {GROUND: (0j, 1 + 0j), **self.poses(time)}

    def _number(self, value: Sum) -> float:
        return evaluate(value, self.mechanism.typical)

    def _local(self, place: Place) -> complex:
        return complex(*map(self._number, self.mechanism.shape(place.body).point(place.point)))

    def _at(self, poses: Poses, place: Place) -> complex:
        origin, turn = poses[place.body]
        return origin + turn * self._local(place)

    def _shape(self, body: Body) -> Iterator[tuple[str, Points]]:
        shape, mark, name = body.shape, self.mark, body.name
        named = [self._local(Place(name, point)) for point in shape.points]
        if isinstance(shape, Round):
            radius = self._number(shape.radius)
            yield from ((name, radius * CIRCLE), (name, np.array([0j, radius])))
        elif isinstance(shape, Link):
            length = self._number(shape.length)
            if isinstance(shape, Pendulum):
                yield from ((name, np.array([0j, length])), (name, length + mark * CIRCLE))
            else:
                yield name, (BOX.real + 0.5) * length + 0.8j * mark * BOX.imag
        elif isinstance(shape, Block):
            width = self._number(shape.width) if shape.width else 5 * mark
            yield name, width * BOX.real + 2j * self._half_height(body) * BOX.imag
        elif isinstance(shape, Plate) and (shape.outline or named):
            given = [complex(*map(self._number, corner)) for corner in shape.outline or ()]
            corners = np.array(given or [*named, 0j])
            order = slice(None) if given else np.argsort(np.angle(corners - corners.mean()))
            yield name, np.append(corners[order], corners[order][0])
        else:
            yield name, mark * CIRCLE

    def _half_height(self, body: Body) -> float:
        if not isinstance(body.shape, Block):
            return 0
        return self._number(body.shape.height) / 2 if body.shape.height else 1.5 * self.mark

    def _guide(self, body: Body) -> Iterator[tuple[str, Points]]:
        """The surface or the wire that the body runs on, in its parent's frame."""
        joint, parent = body.joint, body.parent
        held = [(self._at(p, body.anchor) - p[parent][0]) / p[parent][1] for p in self.samples]
        if isinstance(joint, TrackRolling):
            ring = self._local(joint.to) + self._number(joint.track.radius) * CIRCLE
            yield from ((parent, ring[:25]), (parent, ring[24:]))
        elif isinstance(joint, Path):
            yield parent, np.array(held)
        elif isinstance(joint, Slider | Rolling) and parent == GROUND:
            axis, normal = (np.exp(1j * self._number(a)) for a in (joint.axis, joint.normal()))
            gap = self._half_height(body) * (abs(axis.imag) < 1e-9)
            if isinstance(joint, Rolling):
                gap = self._number(joint.rolling_radius(body.shape))
            travel = ((np.array(held) - held[0]) / axis).real
            ends = np.array([travel.min() - 4 * self.mark, travel.max() + 4 * self.mark])
            yield parent, held[0] - gap * normal + axis * ends

    def _ties(self, poses: Poses) -> Iterator[Points]:
        """Springs, dampers and links from point to point."""
        ties: list[Any] = [*self.mechanism.forces, *self.mechanism.constraints]
        for tie in (tie for tie in ties if tie.kind in ("spring", "damper", "link")):
            if all(isinstance(end, Place) for end in tie.between):
                start, end = self._ends(poses, tie, tie.between)
                across = 1j * (end - start) / (abs(end - start) or 1) * self.mark * 0.6
                yield start + (end - start) * COILS + across * ZIGZAG * (tie.kind == "spring")

    def _ends(self, poses: Poses, tie: object, ends: tuple[Place, Place]) -> list[complex]:
        """A tie that keeps its direction is fixed to the ground beyond its other end's reach."""
        points, along = [self._at(poses, end) for end in ends], getattr(tie, "along", None)
        if along is None or GROUND not in (ends[0].body, ends[1].body):
            return points
        fixed = int(ends[1].body == GROUND)
        way = np.exp(1j * self._number(along)) * (1 if fixed else -1)
        reach = max((self._at(p, ends[1 - fixed]) / way).real for p in self.samples)
        points[fixed] = way * complex(reach + 8 * self.mark, (points[1 - fixed] / way).imag)
        return points
