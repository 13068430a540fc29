"""Rigid bodies: their named points and their default mass properties."""

from fractions import Fraction
from typing import Annotated, ClassVar

from pydantic import Field

from mechsolve.algebra.sums import HALF, ZERO, Sum, hold, total
from mechsolve.algebra.trig import cos, sin
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import SIDES, Element, Name, Pair, Radius, Text, value, worked_out

ORIGIN = (ZERO, ZERO)
Inertia = Annotated[Sum, value(dim.INERTIA, "moment of inertia", "I", non_negative=True)]
Gyration = Annotated[Sum, value(dim.LENGTH, "radius of gyration", "k", positive=True)]


class Shape(Element):
    """A rigid body without its joint. Points are in its own frame."""

    kind: ClassVar[str]
    own_points: ClassVar[tuple[str, ...]] = ("center",)

    mass: Annotated[Sum, value(dim.MASS, "mass", "m", non_negative=True)] = ZERO
    full_mass: Sum = worked_out(ZERO)  # of a rocket, whose `mass` falls with time
    given_com: Pair | None = Field(None, alias="com")
    given_inertia: Inertia | None = Field(None, alias="inertia")
    radius_of_gyration: Gyration | None = None
    about: str = "com"  # the point about which either of those is given
    points: dict[str, Pair] = Field(default_factory=dict)
    label: Text | None = None
    labels: dict[str, Name] = Field(default_factory=dict)

    def at_start(self) -> "Shape":
        return self.model_copy(update={"mass": self.full_mass}) if self.full_mass else self

    def point(self, name: str) -> tuple[Sum, Sum]:
        if name in self.points:
            return self.points[name]
        if name == "com":
            return self.given_com or self._default_com()
        return self._own_point(name)

    @property
    def inertia(self) -> Sum:
        """About the centre of mass."""
        if not self.states_inertia:
            return self._own_inertia()
        mass, given = hold(self.mass), self.given_inertia
        if given is None:
            given = mass * hold(self.radius_of_gyration or ZERO) ** 2
        offsets = zip(self.point("com"), self.point(self.about), strict=True)
        return given - mass * total(hold(centre - pole) ** 2 for centre, pole in offsets)

    @property
    def states_inertia(self) -> bool:
        return self.given_inertia is not None or self.radius_of_gyration is not None

    def _own_inertia(self) -> Sum:
        return hold(self.mass) * self._gyration_squared()

    def _own_point(self, name: str) -> tuple[Sum, Sum]:
        return ORIGIN

    def _default_com(self) -> tuple[Sum, Sum]:
        return ORIGIN

    def _gyration_squared(self) -> Sum:
        return ZERO


class Ground(Shape):
    kind = "ground"
    own_points = ()


class Particle(Shape):
    kind = "particle"


class Block(Shape):
    kind = "block"
    width: Annotated[Sum, value(dim.LENGTH, "width", "w", positive=True)] | None = None
    height: Annotated[Sum, value(dim.LENGTH, "height", "h", positive=True)] | None = None

    def _gyration_squared(self) -> Sum:
        if self.width is None or self.height is None:
            return ZERO
        return hold(hold(self.width) ** 2 + hold(self.height) ** 2) / 12


class Link(Shape):
    """A body that runs along its own x axis."""

    length: Annotated[Sum, value(dim.LENGTH, "length", "l", positive=True)]

    def _own_point(self, name: str) -> tuple[Sum, Sum]:
        return {"end": self.length, "center": self.length * HALF}.get(name, ZERO), ZERO


class Rod(Link):
    kind = "rod"
    own_points = ("start", "center", "end")

    def _default_com(self) -> tuple[Sum, Sum]:
        return self._own_point("center")

    def _gyration_squared(self) -> Sum:
        return hold(self.length) ** 2 / 12


class Pendulum(Link):
    kind = "pendulum"
    own_points = ("start", "end")

    def _default_com(self) -> tuple[Sum, Sum]:
        return self._own_point("end")


class Round(Shape):
    inertia_ratio: ClassVar[Fraction]
    radius: Radius
    turned: Sum = worked_out(ZERO)  # at the given instant, which says where its top is

    def _own_point(self, name: str) -> tuple[Sum, Sum]:
        if name not in SIDES:
            return ORIGIN
        angle = SIDES[name] - self.turned
        return self.radius * cos(angle), self.radius * sin(angle)

    def _gyration_squared(self) -> Sum:
        return hold(self.radius) ** 2 * self.inertia_ratio


class Disk(Round):
    kind = "disk"
    inertia_ratio = Fraction(1, 2)


class Hoop(Round):
    kind = "hoop"
    inertia_ratio = Fraction(1)


class Sphere(Round):
    kind = "sphere"
    inertia_ratio = Fraction(2, 5)


class Plate(Shape):
    kind = "plate"
    own_points = ()
    outline: Annotated[list[Pair], Field(min_length=3)] | None = None


SHAPES: dict[str, type[Shape]] = {
    shape.kind: shape for shape in (Particle, Block, Rod, Pendulum, Disk, Hoop, Sphere, Plate)
}
