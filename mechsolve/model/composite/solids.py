"""Solids of revolution, whose axis lies in the plane or is normal to it."""

import math
from abc import abstractmethod
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Annotated, ClassVar

from pydantic import BeforeValidator

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.primitives import NoPrimitive, primitive
from mechsolve.algebra.spatial import Vector
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import PI
from mechsolve.model import dimensions as dim
from mechsolve.model.composite.flat import Height, InnerRadius
from mechsolve.model.composite.part import Extent, Number, Part, Size
from mechsolve.model.composite.regions import Region, Turned
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Direction, Law, Offset, Radius, law_of, worked_out
from mechsolve.model.solids import Solid

NORMAL = "normal"


def _in_plane(raw: object) -> object:
    return None if str(raw).strip().lower() in (NORMAL, "z") else raw


class Sphere(Part):
    kind = "sphere"
    extent: ClassVar[Extent] = Extent.VOLUME
    ratio: ClassVar[Fraction] = Fraction(2, 5)
    radius: Radius

    @property
    def rim(self) -> Sum:
        return self.radius

    @property
    def size(self) -> Sum:
        return PI * hold(self.radius) ** 3 * 4 / 3

    @property
    def gyration_squared(self) -> Sum:
        return hold(self.radius) ** 2 * self.ratio

    @property
    def axial_gyration_squared(self) -> Sum:
        return self.gyration_squared

    def region(self, number: Number) -> Region:
        r = number(self.radius)
        return Turned(_circle(r), -r, r, skin=r if self.extent is Extent.AREA else 0)


class Shell(Sphere):
    kind = "spherical-shell"
    extent: ClassVar[Extent] = Extent.AREA
    ratio = Fraction(2, 3)

    @property
    def size(self) -> Sum:
        return PI * hold(self.radius) ** 2 * 4


def _circle(radius: float) -> Callable[[float], float]:
    return lambda x: math.sqrt(max(radius**2 - x**2, 0))


class Axial(Part):
    """Its x axis is its own axis, unless that is normal to the plane."""

    axis: Annotated[Direction | None, BeforeValidator(_in_plane)]
    angle: Sum = worked_out(ZERO)

    @property
    def extent(self) -> Extent:
        return Extent.VOLUME

    @property
    @abstractmethod
    def along(self) -> Sum:
        """From its origin to its centroid."""

    @property
    @abstractmethod
    def axial_gyration_squared(self) -> Sum: ...

    @property
    @abstractmethod
    def transverse_gyration_squared(self) -> Sum:
        """About a diameter through its centroid."""

    @property
    def end_on(self) -> bool:
        return self.axis is None

    @property
    def heading(self) -> Sum:
        return self.axis or ZERO

    @property
    def rim(self) -> Sum | None:
        return getattr(self, "radius", None) if self.end_on else None

    @property
    def own_centroid(self) -> tuple[Sum, Sum]:
        return ZERO if self.end_on else self.along, ZERO

    @property
    def gyration_squared(self) -> Sum:
        return self.axial_gyration_squared if self.end_on else self.transverse_gyration_squared


class Cylinder(Axial):
    """Its origin is the centre of one end. Without a length it is a thin disk."""

    kind = "cylinder"
    radius: Radius
    inner_radius: InnerRadius = ZERO
    length: Size = ZERO

    @property
    def extent(self) -> Extent:
        return Extent.VOLUME if self.length else Extent.AREA

    @property
    def size(self) -> Sum:
        face = hold(self.radius) ** 2 - hold(self.inner_radius) ** 2
        return PI * hold(face) * hold(self.length or ONE)

    @property
    def along(self) -> Sum:
        return self.length / 2

    @property
    def _moments(self) -> Vector:
        length = Vector(self.length, ZERO, ZERO)
        return Solid(self.kind, ONE, length, 0, self.radius, self.inner_radius).moments

    @property
    def axial_gyration_squared(self) -> Sum:
        return self._moments[0]

    @property
    def transverse_gyration_squared(self) -> Sum:
        return self._moments[2]

    def region(self, number: Number) -> Region:
        r, bore = number(self.radius), number(self.inner_radius)
        return Turned(lambda _: r, 0, number(self.length), bore, self.end_on)


class Cone(Axial):
    """Its origin is the centre of its base, and its axis points to its tip."""

    kind = "cone"
    radius: Radius
    height: Height

    @property
    def size(self) -> Sum:
        return PI * hold(self.radius) ** 2 * hold(self.height) / 3

    @property
    def along(self) -> Sum:
        return self.height / 4

    @property
    def axial_gyration_squared(self) -> Sum:
        return hold(self.radius) ** 2 * 3 / 10

    @property
    def transverse_gyration_squared(self) -> Sum:
        return hold(hold(self.radius) ** 2 * 4 + hold(self.height) ** 2) * 3 / 80

    def region(self, number: Number) -> Region:
        r, h = number(self.radius), number(self.height)
        return Turned(lambda x: r * (1 - x / h), 0, h, end_on=self.end_on)


class Hemisphere(Axial):
    """Its origin is the centre of its base, and its axis points to its pole."""

    kind = "hemisphere"
    radius: Radius

    @property
    def rim(self) -> Sum:
        return self.radius

    @property
    def size(self) -> Sum:
        return PI * hold(self.radius) ** 3 * 2 / 3

    @property
    def along(self) -> Sum:
        return self.radius * 3 / 8

    @property
    def axial_gyration_squared(self) -> Sum:
        return hold(self.radius) ** 2 * 2 / 5

    @property
    def transverse_gyration_squared(self) -> Sum:
        return hold(self.radius) ** 2 * 83 / 320

    def region(self, number: Number) -> Region:
        r = number(self.radius)
        return Turned(_circle(r), 0, r, end_on=self.end_on)


class Revolution(Axial):
    """Thin disks of radius r(x), from x = `start` over its `length`."""

    kind = "revolution"
    profile: Annotated[Law, law_of("x", dim.LENGTH, dim.LENGTH)]
    length: Size
    start: Offset = ZERO

    def model_post_init(self, context: object) -> None:
        super().model_post_init(context)
        try:
            _ = self.transverse_gyration_squared
        except (NoPrimitive, ZeroDivisionError):
            hint = "use powers, roots, sines or exponentials of x, not all 0"
            raise Fault("the profile cannot be integrated", hint, ("profile",)) from None

    def integral(self, of_x: int, of_radius: int) -> Sum:
        """Of π x^m r^n along it."""
        x = self.profile.variable
        slope, end = self.profile.value.diff(x).number, hold(self.start + self.length)
        if slope and not of_x:  # a straight taper, by its two radii
            first, last = (hold(self.profile(at)) ** (of_radius + 1) for at in (self.start, end))
            return PI * hold(last - first) / (slope * (of_radius + 1))
        integrand = tidy(Sum.of(x) ** of_x * self.profile.value**of_radius)
        found = Law(x, primitive(integrand, x))
        return PI * hold(tidy(found(end) - found(self.start)))

    @cached_property
    def size(self) -> Sum:
        return self.integral(0, 2)

    @cached_property
    def along(self) -> Sum:
        return self.integral(1, 2) / self.size

    @cached_property
    def axial_gyration_squared(self) -> Sum:
        return self.integral(0, 4) / 2 / self.size

    @cached_property
    def transverse_gyration_squared(self) -> Sum:
        return self.axial_gyration_squared / 2 + self.integral(2, 2) / self.size - self.along**2

    def region(self, number: Number) -> Region:
        law, start = self.profile, number(self.start)
        constants = {name: number(Sum.of(name)) for name in law.value.symbols - {law.variable}}

        def radius(x: float) -> float:
            return abs(evaluate(law.value, constants | {law.variable: x}))

        return Turned(radius, start, start + number(self.length), end_on=self.end_on)
