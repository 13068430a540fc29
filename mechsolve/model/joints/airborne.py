"""A body that has left its surface, or whose cord is slack. No file names this joint."""

from sympy import Symbol

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model.dimensions import ANGLE, LENGTH
from mechsolve.model.interfaces import Pose, Reaction, Support, Travel, Turn
from mechsolve.model.joints.base import COUPLE, Freedom, three_orders
from mechsolve.model.joints.pin import Turning
from mechsolve.model.shapes import Shape


class Airborne(Turning):
    """Where its coordinates are 0, the body is where the joint that it has left would put it."""

    kind = "airborne"
    coordinates: tuple[Symbol, ...]  # along each of the two axes, and then any turn
    axes: tuple[Sum, Sum]  # square to each other, in the parent's frame
    origin: tuple[Sum, Sum]  # from `to`, along the axes

    def freedoms(self) -> tuple[Freedom, ...]:
        return tuple(map(Freedom, self.coordinates, (LENGTH, LENGTH, ANGLE)))

    def pose(self, parent_angle: Sum, body: Shape) -> Pose:
        x, y, *turn = map(Sum.of, self.coordinates)
        sizes = self.origin[0] + x, self.origin[1] + y
        offset = Vec(zip(sizes, (parent_angle + axis for axis in self.axes), strict=True))
        return Pose(offset, self.posed_angle(parent_angle, turn[0] if turn else ZERO))

    def travel(self, parent: Turn, body: Shape) -> Travel:
        along, across = self.support(parent, body).axes
        x, y = map(three_orders, self.coordinates[:2])
        place, velocity, acceleration = (along * a + across * b for a, b in zip(x, y, strict=True))
        place += along * self.origin[0] + across * self.origin[1]
        if self.coordinates[2:]:
            turn = self.body_turn(parent, self.coordinates[2])
        else:
            turn = (parent if self.relative else Turn()).plus(self.datum)
        return Travel(turn, parent, place, velocity, acceleration)

    def support(self, parent: Turn, body: Shape) -> Support:
        along, across = (Vec.unit(parent.angle + axis) for axis in self.axes)
        return Support((along, across), () if self.coordinates[2:] else (COUPLE,))

    def drives(self, parent: Turn, body: Shape) -> tuple[Reaction, ...]:
        forces = (Reaction("P", axis) for axis in self.support(parent, body).axes)
        return (*forces, self.driving_couple())[: len(self.coordinates)]
