"""Particles, wires and plates, with their tabled centroids and moments of inertia."""

import math
from typing import Annotated, ClassVar

from pydantic import Field

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold, total
from mechsolve.algebra.trig import PI, sin
from mechsolve.model import dimensions as dim
from mechsolve.model.composite.part import Extent, Number, Part, Size
from mechsolve.model.composite.regions import Polygon, Region, Segment, Sweep
from mechsolve.model.fields import Pair, Radius, value

Width = Annotated[Sum, value(dim.LENGTH, "width", "b", positive=True)]
Height = Annotated[Sum, value(dim.LENGTH, "height", "h", positive=True)]
InnerRadius = Annotated[Sum, value(dim.LENGTH, "inner radius", "r", positive=True)]
Opening = Annotated[Sum, value(dim.ANGLE, "angle", "beta", positive=True)]


class Point(Part):
    kind = "particle"
    extent: ClassVar[Extent] = Extent.POINT
    size: ClassVar[Sum] = ONE
    gyration_squared: ClassVar[Sum] = ZERO

    def region(self, number: Number) -> Region:
        return Segment(0)


class Rod(Part):
    kind = "rod"
    extent: ClassVar[Extent] = Extent.LINE
    length: Size

    @property
    def size(self) -> Sum:
        return self.length

    @property
    def own_centroid(self) -> tuple[Sum, Sum]:
        return self.length / 2, ZERO

    @property
    def gyration_squared(self) -> Sum:
        return hold(self.length) ** 2 / 12

    def region(self, number: Number) -> Region:
        return Segment(number(self.length))


class Hoop(Part):
    kind = "hoop"
    extent: ClassVar[Extent] = Extent.LINE
    radius: Radius

    @property
    def rim(self) -> Sum:
        return self.radius

    @property
    def size(self) -> Sum:
        return PI * self.radius * 2

    @property
    def gyration_squared(self) -> Sum:
        return hold(self.radius) ** 2

    def region(self, number: Number) -> Region:
        return Sweep(number(self.radius), number(self.radius))


class Arc(Hoop):
    """Its x axis halves it."""

    kind = "arc"
    opening: Opening

    @property
    def size(self) -> Sum:
        return self.radius * self.opening

    @property
    def own_centroid(self) -> tuple[Sum, Sum]:
        return self.radius * sin(self.opening / 2) * 2 / self.opening, ZERO

    @property
    def gyration_squared(self) -> Sum:
        return hold(self.radius) ** 2 - hold(self.own_centroid[0]) ** 2

    def region(self, number: Number) -> Region:
        radius, half = number(self.radius), number(self.opening) / 2
        return Sweep(radius, radius, -half, half)


class Lamina(Part):
    """With a thickness it is a prism, and has a volume."""

    thickness: Annotated[Sum, value(dim.LENGTH, "thickness", "w", positive=True)] | None = None

    @property
    def area(self) -> Sum:
        raise NotImplementedError

    @property
    def extent(self) -> Extent:
        return Extent.VOLUME if self.thickness else Extent.AREA

    @property
    def size(self) -> Sum:
        return self.area * hold(self.thickness or ONE)


class Disk(Lamina):
    kind = "disk"
    radius: Radius

    @property
    def rim(self) -> Sum:
        return self.radius

    @property
    def area(self) -> Sum:
        return PI * hold(self.radius) ** 2

    @property
    def gyration_squared(self) -> Sum:
        return hold(self.radius) ** 2 / 2

    def region(self, number: Number) -> Region:
        return Sweep(0, number(self.radius))


class Ring(Disk):
    kind = "ring"
    inner_radius: InnerRadius

    @property
    def area(self) -> Sum:
        return PI * hold(hold(self.radius) ** 2 - hold(self.inner_radius) ** 2)

    @property
    def gyration_squared(self) -> Sum:
        return hold(hold(self.radius) ** 2 + hold(self.inner_radius) ** 2) / 2

    def region(self, number: Number) -> Region:
        return Sweep(number(self.inner_radius), number(self.radius))


class HalfDisk(Disk):
    """Its x axis halves it."""

    kind = "half-disk"

    @property
    def area(self) -> Sum:
        return super().area / 2

    @property
    def own_centroid(self) -> tuple[Sum, Sum]:
        return self.radius * 4 / (PI * 3), ZERO

    @property
    def gyration_squared(self) -> Sum:
        return super().gyration_squared - total(hold(own) ** 2 for own in self.own_centroid)

    def region(self, number: Number) -> Region:
        return Sweep(0, number(self.radius), -math.pi / 2, math.pi / 2)


class QuarterDisk(HalfDisk):
    """It lies between its x and y axes."""

    kind = "quarter-disk"

    @property
    def area(self) -> Sum:
        return super().area / 2

    @property
    def own_centroid(self) -> tuple[Sum, Sum]:
        return super().own_centroid[0], super().own_centroid[0]

    def region(self, number: Number) -> Region:
        return Sweep(0, number(self.radius), 0, math.pi / 2)


class Sector(HalfDisk):
    kind = "sector"
    opening: Opening

    @property
    def area(self) -> Sum:
        return hold(self.radius) ** 2 * self.opening / 2

    @property
    def own_centroid(self) -> tuple[Sum, Sum]:
        return self.radius * sin(self.opening / 2) * 4 / (self.opening * 3), ZERO

    def region(self, number: Number) -> Region:
        half = number(self.opening) / 2
        return Sweep(0, number(self.radius), -half, half)


class Rectangle(Lamina):
    kind = "rectangle"
    width: Width
    height: Height

    @property
    def area(self) -> Sum:
        return hold(self.width) * hold(self.height)

    @property
    def gyration_squared(self) -> Sum:
        return hold(hold(self.width) ** 2 + hold(self.height) ** 2) / 12

    def region(self, number: Number) -> Region:
        half = complex(number(self.width), number(self.height)) / 2
        return Polygon([half, -half.conjugate(), -half, half.conjugate()])


class Triangle(Lamina):
    kind = "triangle"
    corners: Annotated[tuple[Pair, ...], Field(min_length=3, max_length=3)]

    @property
    def _sides(self) -> list[tuple[Sum, Sum]]:
        ends = zip(self.corners, [*self.corners[1:], self.corners[0]], strict=True)
        return [(end[0] - start[0], end[1] - start[1]) for start, end in ends]

    @property
    def area(self) -> Sum:
        first, second, _ = self._sides
        doubled = first[0] * second[1] - first[1] * second[0]
        return Sum.of(Magnitude(doubled.expr)) / 2

    @property
    def own_centroid(self) -> tuple[Sum, Sum]:
        x, y = (total(column) / 3 for column in zip(*self.corners, strict=True))
        return x, y

    @property
    def gyration_squared(self) -> Sum:
        return hold(total(run**2 + rise**2 for run, rise in self._sides)) / 36

    def region(self, number: Number) -> Region:
        return Polygon([complex(number(x), number(y)) for x, y in self.corners])
