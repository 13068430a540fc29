"""Uniform boxes, cylinders, rods and hoops, with their tabulated moments of inertia."""

from dataclasses import dataclass

from mechsolve.algebra.spatial import NULL, Vector
from mechsolve.algebra.sums import ZERO, Sum, hold

SHAPES = ("box", "cylinder", "rod", "hoop")


@dataclass(frozen=True)
class Solid:
    """Its frame lies at its centre."""

    shape: str
    mass: Sum
    size: Vector = NULL  # a box's edges; the length of a cylinder or a rod, along its axis
    axis: int = 2
    radius: Sum = ZERO
    bore: Sum = ZERO  # a tube's inner radius, or a hoop's only one
    about: Vector = NULL  # a second point for which the tensor is wanted

    @property
    def moments(self) -> Vector:
        edges = self.size.dot(self.size)
        round_part = self.radius**2 + self.bore**2
        twelfths = (
            edges - self.size[i] ** 2 + round_part * (6 if i == self.axis else 3) for i in range(3)
        )
        return Vector(*(self.mass * hold(part.opened()) / 12 for part in twelfths))
