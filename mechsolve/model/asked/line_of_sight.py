"""The line from one point to another: its length and its bearing, and how they change."""

from __future__ import annotations

import cmath
from typing import TYPE_CHECKING, ClassVar

import sympy

from mechsolve.algebra.sums import Sum, hold
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Quantity, Words, size
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Place, Reader, worked_out

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism

_ENDINGS = ("", "_dot", "_ddot")


class LineOfSight(Quantity):
    is_kinematic = True
    is_bearing: ClassVar[bool] = False  # counter-clockwise from the x axis
    order: ClassVar[int] = 0  # of the derivative
    subject: tuple[Place, Place] = worked_out(None)  # from, and to

    @classmethod
    def read_subject(cls, reader: Reader, raw: object) -> tuple[Place, Place]:
        if not isinstance(raw, list) or len(raw) != 2 or raw[0] == raw[1]:
            raise Fault("two points are needed", f'write {cls.kind} = ["ground.O", "body"]')
        return reader.place(raw[0]), reader.place(raw[1])

    @property
    def places(self) -> tuple[Place, ...]:
        return self.subject

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return (dim.ANGLE if self.is_bearing else dim.LENGTH) * dim.RATE**self.order

    def vectors(self, system: Mechanics) -> list[Vec]:
        """Of the second point relative to the first."""
        start, end = self.subject
        orders = system.position, system.velocity, system.acceleration
        return [own(end) - own(start) for own in orders]

    def formula(self, system: Mechanics) -> Sum:
        r, v, a = self.vectors(system)
        if not r:
            raise Fault("these two points coincide", "name two that are apart")
        length = size(r)
        closing, turning = hold(r.dot(v)) / length, hold(r.cross(v)) / length**2
        if not self.order:
            bearing = Sum.of(sympy.atan2(r.y.expr, r.x.expr, evaluate=False))
            return bearing if self.is_bearing else length
        if self.order == 1:
            return turning if self.is_bearing else closing
        if self.is_bearing:
            return hold(r.cross(a)) / length**2 - closing * turning * 2 / length
        return hold(r.dot(a)) / length + length * turning**2

    def second_opinion(self, seen: Observed) -> float:
        """From the derivatives of log z = ln r + iθ."""
        start, end = self.subject
        orders = seen.position, seen.velocity, seen.acceleration
        z, speed, gain = (own(end) - own(start) for own in orders)
        if not self.order:
            return cmath.phase(z) if self.is_bearing else abs(z)
        first = speed / z
        second = gain / z - first**2
        if self.is_bearing:
            return (first if self.order == 1 else second).imag
        return abs(z) * (first.real if self.order == 1 else second.real + first.real**2)

    def letter(self, marks: Marks) -> Letter:
        return Letter(("theta" if self.is_bearing else "r") + _ENDINGS[self.order])

    def words(self, page: Wording, at_extreme: bool) -> Words:
        start, end = map(page.moving, self.subject)
        facts = {"is_bearing": self.is_bearing, "order": self.order}
        return Words("asked.line_of_sight", {"start": start, "end": end, **facts})


class Distance(LineOfSight):
    kind = "distance"


class DistanceRate(LineOfSight):
    kind, order = "distance_rate", 1


class DistanceAcceleration(LineOfSight):
    kind, order = "distance_acceleration", 2


class Bearing(LineOfSight):
    kind, is_bearing = "bearing", True


class BearingRate(Bearing):
    kind, order = "bearing_rate", 1


class BearingAcceleration(Bearing):
    kind, order = "bearing_acceleration", 2
