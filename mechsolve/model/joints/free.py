"""Free motion in Cartesian coordinates."""

from typing import Annotated

from pydantic import Field

from mechsolve.algebra.sums import ONE, Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model.dimensions import ANGLE, LENGTH
from mechsolve.model.fields import Coordinate
from mechsolve.model.interfaces import Pose, Reaction, Support, Travel, Turn
from mechsolve.model.joints.base import COUPLE, Freedom, Joint, three_orders
from mechsolve.model.shapes import Shape


class Free(Joint):
    kind = "free"
    coordinates: Annotated[tuple[Coordinate, ...], Field(min_length=2, max_length=3)]
    height: Coordinate | None = None  # in space, its z

    def freedoms(self) -> tuple[Freedom, ...]:
        return tuple(map(Freedom, self.coordinates, (LENGTH, LENGTH, ANGLE)))

    def pose(self, parent_angle: Sum, body: Shape) -> Pose:
        x, y, *turn = map(Sum.of, self.coordinates)
        return Pose(Vec.in_frame((x, y), parent_angle), sum(turn, parent_angle))

    def travel(self, parent: Turn, body: Shape) -> Travel:
        x, y, *turn = map(three_orders, self.coordinates)
        motion = (Vec.in_frame(components, parent.angle) for components in zip(x, y, strict=True))
        return Travel(parent.plus(*turn[0]) if turn else parent, parent, *motion)

    def support(self, parent: Turn, body: Shape) -> Support:
        along = Vec.unit(parent.angle)
        return Support((along, along.left()), (COUPLE,) if len(self.coordinates) == 2 else ())

    def drives(self, parent: Turn, body: Shape) -> tuple[Reaction, ...]:
        forces = (Reaction("P", axis) for axis in self.support(parent, body).axes)
        return (*forces, Reaction("M", couple=ONE))[: len(self.coordinates)]
