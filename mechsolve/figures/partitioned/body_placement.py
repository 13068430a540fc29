"""Where the bodies lie on paper in one pose: to scale, in centimetres."""

import cmath
import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import Geometry
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.joints import Guided, Rolling
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Block, Link, Particle, Pendulum, Plate, Round
from mechsolve.simulate.partitioned.snapshot import Snapshot

BLOCK = 0.5 + 0.38j  # half of one that has no size of its own
BOB, BAR = 0.2, 0.1
CONNECTOR = 1.5  # the length of a spring or cord that the drawing is free to choose
_ROOMY = 1.3  # with links shorter than this, bars and pins are drawn finer


def extent(snapshot: Snapshot, bodies: Sequence[str]) -> tuple[complex, complex]:
    """The corners of a box round the bodies and the fixed points that hold them, in metres."""
    placement, mechanism = ScalePlacement(snapshot, 1.0, fine=1e-9), snapshot.model.mechanism
    points = [point for name in bodies for point in plane.corners(placement.outlines[name])]
    points += [placement.at(p) for p in held_points(mechanism, bodies) if p.body == GROUND]
    found = np.array(points)
    return complex(found.real.min(), found.imag.min()), complex(found.real.max(), found.imag.max())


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


class ScalePlacement:
    """Sliders that the file puts on one spot are drawn apart, as they are at the `start`."""

    def __init__(
        self,
        snapshot: Snapshot,
        scale: float,
        start: "ScalePlacement | None" = None,
        fine: float | None = None,
    ) -> None:
        self.snapshot, self.scale, self.start = snapshot, scale, start or self
        self.mechanism = snapshot.model.mechanism
        shapes = [body.shape for body in self.mechanism.bodies.values()]
        links = [self.length(shape.length) for shape in shapes if isinstance(shape, Link)]
        self.fine = fine or float(np.clip(np.median(links or [_ROOMY]) / _ROOMY, 0.25, 1))
        self.shifts: dict[str, complex] = start.shifts if start else {GROUND: 0j}
        if not start:
            self._part_sliders()

    def number(self, value: Sum) -> float:
        return evaluate(value, self.snapshot.values)

    def length(self, value: Sum) -> float:
        return self.number(value) * self.scale

    def turn(self, body: str) -> complex:
        return cmath.rect(1, self.snapshot.angle(body))

    def axis(self, body: Body) -> complex:
        assert isinstance(body.joint, Guided)
        return self.turn(body.parent) * plane.unit(self.number(body.joint.axis))

    def at(self, place: Place) -> complex:
        return self.snapshot.position(place) * self.scale + self.shifts[place.body]

    def radius(self, body: str) -> float:
        return self.snapshot.model.frames.radius(body) * self.scale

    def end(self, end: Place | Rim, along: Sum | None) -> complex:
        """A point, or where a cord leaves a rim."""
        if isinstance(end, Place):
            return self.at(end)
        assert along is not None
        radius = self.length(end.radius) if end.radius else self.radius(end.body)
        side = math.copysign(1, math.sin(self.number(end.side - along)))
        return self.at(Place(end.body)) + plane.unit(self.number(along)) * 1j * side * radius

    @property
    def to_scale(self) -> bool:
        return not any(self.shifts.values())

    @cached_property
    def outlines(self) -> dict[str, Geometry]:
        return {name: self._outline(body) for name, body in self.mechanism.bodies.items()}

    def _outline(self, body: Body) -> Geometry:
        shape, origin, turn = body.shape, self.at(Place(body.name)), self.turn(body.name)
        if isinstance(shape, Round):
            return plane.disc(origin, self.radius(body.name))
        if isinstance(shape, Link):
            line = plane.path(origin, self.at(Place(body.name, "end")))
            if isinstance(shape, Pendulum):
                bob = plane.disc(self.at(body.com), BOB * self.fine)
                return line.buffer(0.02 * self.fine).union(bob).convex_hull
            return line.buffer(BAR * self.fine, quad_segs=4)
        if isinstance(shape, Block):
            wide, high = (
                self.length(side) / 2 if side else usual * self.fine
                for side, usual in ((shape.width, BLOCK.real), (shape.height, BLOCK.imag))
            )
            return plane.polygon(plane.rectangle(origin, complex(wide, high), turn))
        if isinstance(shape, Plate) and shape.outline:
            corners = (complex(self.length(x), self.length(y)) for x, y in shape.outline)
            return plane.polygon(origin + turn * corner for corner in corners)
        if isinstance(shape, Plate):
            names = (body.joint.at, "com", *shape.points)
            points = plane.xy(self.at(Place(body.name, name)) for name in names)
            return shapely.multipoints(points).convex_hull.buffer(1.6 * BAR * self.fine, 4)
        return plane.disc(origin, BOB * self.fine)

    def _part_sliders(self) -> None:
        taken: list[Geometry] = []
        for name, body in self.mechanism.bodies.items():
            self.shifts[name] = self.shifts[body.parent]
            loose = isinstance(body.shape, Block | Particle) or isinstance(body.joint, Rolling)
            if loose and isinstance(body.joint, Guided):
                while shapely.dwithin(
                    taken, self._outline(body), 0.9 * CONNECTOR * self.fine
                ).any():
                    self.shifts[name] += self.axis(body) * max(
                        0.25 * CONNECTOR * self.fine, self._bulk(body)
                    )
                taken.append(self._outline(body))

    def _bulk(self, body: Body) -> float:
        return math.sqrt(self._outline(body).area) / 4
