"""One body as it is drawn: its size in centimetres, its place and its outline."""

import cmath
import math
from dataclasses import dataclass, field, replace

import shapely

from mechsolve.algebra.numeric import evaluate
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import Geometry
from mechsolve.figures.composites import silhouette
from mechsolve.figures.trees.context import Guide
from mechsolve.figures.trees.sizes import Values, extent, local_point, outline_points
from mechsolve.model.composite import Composite
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Block, Link, Pendulum, Plate, Round

ROD = 0.115  # half a rod's thickness
BOB = 0.23
WHEEL = 0.2
WHEELS_DROP = 0.28  # how far a cart's wheels reach below its body
BOWL = 1.02  # half the angle of a bowl's arc
FARTHEST_POINT = 3.2  # from the centre of a body that has no size


@dataclass(eq=False)
class Placed:
    body: Body
    values: Values
    scale: float  # centimetres to the metre
    turn: complex  # the direction of its x axis
    turns: bool
    half: complex = 0  # of a block
    tilt: complex = 1  # the direction of a block's long side
    origin: complex = 0
    base: complex = 0  # where its joint's point `to` is drawn
    down: complex = 0  # toward the surface that it slides or rolls on
    wheels: bool = False
    clearance: float = 0.0  # above the floor, where its wheels are bodies of their own
    guide: Guide = Guide.NONE
    stand: complex = 0  # from a fixed pivot to the wall that carries it
    posts: list[tuple[complex, complex]] = field(default_factory=list)  # that hold springs
    handles: dict[int, complex] = field(default_factory=dict)  # by the id of an applied force
    # From its origin: each light pulley that it carries, with its radius;
    # and where each span of a cord pulls it, by the cord's id and the span's index.
    pulleys: list[tuple[complex, float]] = field(default_factory=list)
    cord_sites: dict[tuple[int, int], complex] = field(default_factory=dict)
    track: float = 0.0  # the radius of a dome on a block; or, negative, of a bowl in it
    travel: complex = 0  # to a later position that is drawn, which its floor must reach
    tip: complex | None = None  # of a plate that is only a bar, as long as its guide needs
    cm: float = 1.0  # a centimetre of paper: a bob and a rod's thickness ignore the zoom
    _outlines: dict[object, Geometry] = field(default_factory=dict, init=False)

    def at(self, point: str = "") -> complex:
        offset = local_point(self.body.shape, point, self.values) * self.scale
        if not extent(self.body.shape, self.values) and abs(offset) > FARTHEST_POINT:
            offset *= FARTHEST_POINT / abs(offset)
        return self.origin + self.turn * offset

    @property
    def anchor(self) -> complex:
        return self.at(self.body.joint.at)

    @property
    def com(self) -> complex:
        return self.at("com")

    @property
    def radius(self) -> float:
        shape = self.body.shape
        if isinstance(shape, Round):
            return evaluate(shape.radius, self.values) * self.scale
        return (BOB if shape.mass else 0.08) * self.cm

    def inner_radius(self, metres: float) -> float:
        """A hub stays visible however small it is."""
        return max(metres * self.scale, min(0.3, self.radius))

    def on_paper(self, cm: float) -> "Placed":
        return replace(self, cm=cm)

    def shift(self, by: complex) -> None:
        self.origin += by
        self.base += by

    @property
    def outline(self) -> Geometry:
        key = self.origin, self.turn, self.tilt, self.half, self.track, self.tip
        if key not in self._outlines:
            self._outlines = {key: self._outline()}
        return self._outlines[key]

    @property
    def track_centre(self) -> complex:
        return self.origin + self.tilt * 1j * (self.half.imag - min(self.track, 0))

    def _with_track(self) -> Geometry:
        """The corners of the block, and its top as an arc."""
        half, radius = self.half, abs(self.track)
        if self.track > 0:
            top = plane.arc_points(1j * half.imag, radius, 0, math.pi)
        else:
            low = -math.pi / 2
            top = plane.arc_points(1j * (half.imag + radius), radius, low + BOWL, low - BOWL)
        shoulder = complex(half.real, top[0].imag)
        corners = [-half, half.conjugate(), shoulder, *top, -shoulder.conjugate()]
        return plane.polygon(self.origin + self.tilt * corner for corner in corners)

    def _outline(self) -> Geometry:
        shape = self.body.shape
        if self.track:
            return self._with_track()
        if isinstance(shape, Composite):
            return silhouette(shape, self.values, self.origin, self.turn * self.scale, self.cm)
        if self.half:
            return plane.polygon(plane.rectangle(self.origin, self.half, self.tilt))
        points = [
            self.origin + self.turn * self.scale * p for p in outline_points(shape, self.values)
        ]
        if isinstance(shape, Pendulum):
            return (
                plane.path(*points)
                .buffer(0.035 * self.cm, quad_segs=2)
                .union(plane.disc(self.com, self.radius))
            )
        if isinstance(shape, Link):
            return plane.path(*points).buffer(ROD * self.cm, quad_segs=6)
        if self.tip is not None:
            return plane.path(self.origin, self.tip).buffer(ROD * self.cm, quad_segs=6)
        if isinstance(shape, Plate) and shape.outline:
            return plane.polygon(points)
        if isinstance(shape, Plate):
            hull = shapely.MultiPoint(plane.xy(points)).convex_hull
            return hull.buffer((0.3 if shape.mass else ROD) if hull.length else 0.8, quad_segs=5)
        return plane.disc(self.origin, self.radius)

    @property
    def wheel_centres(self) -> list[complex]:
        drop = self.down * (self.half.imag + WHEELS_DROP - WHEEL)
        spread = self.tilt * max(self.half.real - 0.42, 0.6 * self.half.real)
        return [self.origin + drop + spread * side for side in (-1, 1)] if self.wheels else []

    @property
    def hull(self) -> Geometry:
        wheels = [plane.disc(centre, WHEEL) for centre in self.wheel_centres]
        wheels += [plane.disc(self.origin + arm, radius) for arm, radius in self.pulleys]
        return shapely.union_all([self.outline, *wheels]) if wheels else self.outline

    @property
    def contact(self) -> complex:
        """Where its own joint acts on it."""
        radius = getattr(self.body.joint, "radius", None)
        if radius is not None:
            return self.origin + self.down * self.inner_radius(evaluate(radius, self.values))
        if not self.down or self.guide == Guide.WIRE:
            return self.anchor
        start = self.com if isinstance(self.body.shape, Block | Plate) else self.anchor
        return start + self.down * (
            plane.reach(self.outline, self.down) - plane.along(start, self.down)
        )

    @property
    def floor_level(self) -> float:
        """How far along `down` the surface lies on which it runs."""
        on_hub = getattr(self.body.joint, "radius", None) is not None
        if on_hub:
            return plane.along(self.contact, self.down)
        return plane.reach(self.hull, self.down) + self.clearance

    @property
    def magnification(self) -> float:
        """For a figure of this body alone, whose labels need room between its pin and centre."""
        shape = self.body.shape
        if isinstance(shape, Round):
            slanted = not plane.parallel(self.down, 1j)
            busy = shape.given_com or shape.points or slanted or self.radius > 1.45
            least = 1.5 if busy else 1.15
            return min(max(self.radius, least), 1.5) / self.radius
        if not isinstance(shape, Link):
            return 1.0
        length, arm = abs(self.at("end") - self.origin), abs(self.com - self.anchor)
        if isinstance(shape, Pendulum):
            return (3.8 if shape.points else 2.9) / length
        return min(max(2.2 * length / max(arm, 0.1), 3.6), 5.6 if shape.points else 4.8) / length

    @property
    def heading(self) -> float:
        return cmath.phase(self.turn)
