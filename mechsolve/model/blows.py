"""The impulse that an event itself applies, and the law that settles its size."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model.constraints import ConstraintEquation
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics


class Touch(NamedTuple):
    """Two points that meet, and the unit vector along which the first comes up to the second."""

    ends: tuple[Place, Place]
    line: complex


@dataclass(frozen=True, eq=False)
class Blow:
    """It has one of `size`, `restitution` and `speed`."""

    on: Place | ConstraintEquation  # a cord is jerked at both its ends
    direction: Sum | None = None  # None for a cord, and for a counter-clockwise couple
    against: Place = Place(GROUND)  # noqa: RUF009
    beneath: bool = False  # it reacts on that body where `on` is, and not at the point named
    size: Sum | None = None
    restitution: Sum | None = None
    speed: Sum | None = None  # of `on` along the direction, afterwards
    absolute: bool = False  # whether that speed is over the ground, and not relative to `against`

    @property
    def measured(self) -> "Blow":
        """The pair of points of whose speed its law speaks."""
        return replace(self, against=Place(GROUND)) if self.absolute else self

    # Lagrange's side

    def separation(self, system: Configuration) -> Sum:
        """The speed through which it works."""
        if isinstance(self.on, ConstraintEquation):
            return -system.rate(self.on.violation(system))
        if self.direction is None:
            return system.rate(system.angle(self.on.body))
        line = Vec.unit(self.direction)
        speed = (system.velocity(self.on) - system.velocity(self.against)).dot(line)
        if not self.beneath:
            return speed
        arm = system.position(self.on) - system.position(self.against)
        return speed - system.rate(system.angle(self.against.body)) * arm.cross(line)

    # Newton and Euler's side

    def loads(self, system: RelativeKinematics, size: Sum) -> list[Load]:
        if isinstance(self.on, ConstraintEquation):
            return self.on.loads(system, size)
        if self.direction is None:
            return [Load(self.on.body, size)]
        line, other = Vec.unit(self.direction), self.on if self.beneath else self.against
        return [
            Load(self.on.body, size, line, system.position(self.on), self.on),
            Load(self.against.body, size, -line, system.position(other), other),
        ]
