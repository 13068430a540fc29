"""A planar mechanism to scale, as the lines of an animation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.joints import Path, Rolling, Slider, TrackRolling
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Block, Link, Pendulum, Plate, Round

Points = NDArray[np.complex128]
Poses = Mapping[str, tuple[complex, complex]]  # each body's origin, and the way its x axis points
CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 49))
BOX = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j, 1 + 1j]) / 2
COILS = np.concatenate([[0], np.linspace(0.15, 0.85, 14), [1]])
ZIGZAG = np.array([0, 0, *([1, -1] * 6), 0, 0])


def _size(body: Body) -> Sum | None:
    sizes = (getattr(body.shape, key, None) for key in ("length", "radius", "width"))
    return next(filter(None, sizes), None)


class Cartoon:
    """Sizes that the file does not give are a share of the room that the motion takes."""

    def __init__(self, mechanism: Mechanism, poses: Callable[[float], Poses], duration: float):
        self.mechanism, self.poses = mechanism, poses
        self.shifts = dict.fromkeys(mechanism.bodies, 0j)
        times = np.linspace(0, duration, 100).tolist()
        self.samples = list(map(self._all, times))
        places = [p for name in mechanism.bodies for p in (Place(name), Place(name, "com"))]
        points = np.array([self._at(poses, p) for poses in self.samples for p in places])
        sizes = [self._number(s) for b in mechanism.bodies.values() if (s := _size(b))]
        self.mark = 0.03 * (max(np.ptp(points.real), np.ptp(points.imag), *sizes) or 1)
        self._set_blocks_apart()
        self.samples = list(map(self._all, times))
        bodies = mechanism.bodies.values()
        self.fixed = [line for b in bodies for line in (*self._guide(b), *self._shape(b))]

    def __call__(self, time: float) -> list[list[complex]]:
        poses = self._all(time)
        lines = list(self._ties(poses))
        lines += [poses[frame][0] + poses[frame][1] * line for frame, line in self.fixed]
        pins = [b.anchor for b in self.mechanism.bodies.values() if b.joint.kind == "pin"]
        lines += [self._at(poses, pin) + CIRCLE * self.mark / 3 for pin in pins]
        return [line.tolist() for line in lines]

    def _all(self, time: float) -> Poses:
        poses = {n: (at + self.shifts[n], turn) for n, (at, turn) in self.poses(time).items()}
        return {GROUND: (0j, 1 + 0j), **poses}

    def _set_blocks_apart(self) -> None:
        """Sliders that share an origin are stacked, or lined up, as a schematic has them."""
        placed: list[Body] = []
        for body in self.mechanism.bodies.values():
            self.shifts[body.name] = self.shifts.get(body.parent, 0j)
            if not (isinstance(body.shape, Block) and isinstance(body.joint, Slider)):
                continue
            axis = np.exp(1j * self._number(body.joint.axis))
            for other in (b for b in placed if self._origin(b) == self._origin(body)):
                if other.name == body.parent and abs(axis.imag) < 1e-9:
                    self.shifts[body.name] += 1j * (self._half(body) + self._half(other)).imag
                    continue
                gaps = [p[other.name][0] - p[body.name][0] for p in self.samples]
                reach = (np.array(gaps) / axis).real.max() + 11 * self.mark
                self.shifts[body.name] = self.shifts[other.name] + axis * reach
            placed.append(body)

    def _origin(self, body: Body) -> tuple[complex, ...]:
        """The offsets, from the ground's origin, of the place where its coordinates are 0."""
        joints = (self.mechanism.bodies[name].joint for name in self.mechanism.lineage(body.name))
        return tuple(filter(None, (self._local(joint.to) for joint in joints)))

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
            half = self._half(body)
            box = 2 * half.real * BOX.real + 2j * half.imag * BOX.imag
            yield name, self._on_slope(body, box + 1j * half.imag) if self._slopes(body) else box
        elif isinstance(shape, Plate) and (shape.outline or named):
            given = [complex(*map(self._number, corner)) for corner in shape.outline or ()]
            corners = np.array(given or [*named, 0j])
            order = slice(None) if given else np.argsort(np.angle(corners - corners.mean()))
            yield name, np.append(corners[order], corners[order][0])
        else:
            yield name, mark * CIRCLE

    def _slopes(self, body: Body) -> bool:
        joint = body.joint
        return isinstance(joint, Slider) and abs(np.sin(2 * self._number(joint.axis))) > 1e-9

    def _on_slope(self, body: Body, line: Points) -> Points:
        assert isinstance(body.joint, Slider)
        return line * -1j * np.exp(1j * self._number(body.joint.normal() - body.joint.tilt()))

    def _half(self, body: Body) -> complex:
        """Half a block's width and height. One that carries a slider is longer."""
        shape = body.shape
        if not isinstance(shape, Block):
            return 0j
        carries = any(
            isinstance(c.joint, Slider | Rolling) for c in self.mechanism.children(body.name)
        )
        width = self._number(shape.width) if shape.width else (10 if carries else 5) * self.mark
        return complex(width, self._number(shape.height) if shape.height else 3 * self.mark) / 2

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
            if isinstance(joint, Slider) and abs(axis.real) < 1e-9:
                return
            gap = self._half(body).imag * (abs(axis.imag) < 1e-9)
            if isinstance(joint, Rolling):
                gap = self._number(joint.rolling_radius(body.shape))
            travel = ((np.array(held) - held[0]) / axis).real
            beyond = self._half(body).real + 3 * self.mark
            ends = np.array([travel.min() - beyond, travel.max() + beyond])
            yield parent, held[0] - gap * normal + axis * ends

    def _ties(self, poses: Poses) -> Iterator[Points]:
        ties: list[Any] = [*self.mechanism.forces, *self.mechanism.constraints]
        for tie in (tie for tie in ties if tie.kind in ("spring", "damper", "link", "cable")):
            start, end = self._ends(poses, tie.between, getattr(tie, "along", None))
            way = (end - start) / (abs(end - start) or 1) * self.mark
            yield start + (end - start) * COILS + 0.6j * way * ZIGZAG * (tie.kind == "spring")
            if tie.kind == "damper":
                yield (start + end) / 2 + way * (2 * BOX.real + 1j * BOX.imag)

    def _end(self, poses: Poses, end: Place | Rim, along: Sum | None) -> complex:
        if isinstance(end, Place):
            return self._at(poses, end)
        radius = end.radius or getattr(self.mechanism.shape(end.body), "radius", Sum())
        across = 1j * np.exp(1j * self._number(along or Sum()))
        lean = (across / np.exp(1j * self._number(end.side))).real
        return poses[end.body][0] + across * np.sign(lean) * self._number(radius)

    def _ends(self, poses: Poses, ends: Sequence[Place | Rim], along: Sum | None) -> list[complex]:
        """A tie that keeps its direction is fixed to the ground beyond its other end's reach."""
        points = [self._end(poses, end, along) for end in ends]
        if along is None or GROUND not in (ends[0].body, ends[1].body):
            return points
        fixed = int(ends[1].body == GROUND)
        way = np.exp(1j * self._number(along)) * (1 if fixed else -1)
        travel = [(self._end(p, ends[1 - fixed], along) / way).real for p in self.samples]
        wall = (points[fixed] / way).real
        if wall > min(travel) - 8 * self.mark:
            wall = max(wall, max(travel) + 8 * self.mark)
        points[fixed] = way * complex(wall, (points[1 - fixed] / way).imag)
        return points
