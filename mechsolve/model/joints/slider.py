"""A straight guide, smooth or rough."""

from collections.abc import Callable
from typing import Self

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.model.contacts import MayLetGo
from mechsolve.model.dimensions import LENGTH
from mechsolve.model.fields import Coordinate, Direction, upper_side, worked_out
from mechsolve.model.interfaces import Pose, Reaction, Support, Travel, Turn
from mechsolve.model.joints.base import COUPLE, Flag, Freedom, Joint, three_orders
from mechsolve.model.joints.rough import Rough
from mechsolve.model.shapes import Shape


class Guided(Joint, MayLetGo):
    """A joint with a straight `axis` in the parent's frame."""

    axis: Direction = ZERO
    upper: int = worked_out(1)  # 1 if its upper side is on the left of the axis, else -1

    def settled(self, body: Shape, number: Callable[[Sum], float]) -> Self:
        upper = upper_side(number(self.axis))
        return super().settled(body, number).model_copy(update={"upper": upper})

    def normal(self) -> Sum:
        """The angle of a positive normal force, in the parent's frame."""
        return self.axis + QUARTER * self.upper * self.facing


class Slider(Guided, Rough):
    kind = "slider"
    coordinate: Coordinate
    flat: Flag = False

    def freedoms(self) -> tuple[Freedom, ...]:
        return (Freedom(self.coordinate, LENGTH),)

    def tilt(self) -> Sum:
        return self.axis + QUARTER * (self.upper - 1) if self.flat else ZERO

    def pose(self, parent_angle: Sum, body: Shape) -> Pose:
        offset = Vec.unit(parent_angle + self.axis) * self.coordinate
        return Pose(offset, parent_angle + self.tilt())

    def slip(self, body: Shape) -> Sum:
        return Sum.of(dot(self.coordinate))

    def travel(self, parent: Turn, body: Shape) -> Travel:
        along = Vec.unit(parent.angle + self.axis)
        distance, speed, acceleration = three_orders(self.coordinate)
        turn = parent.plus(self.tilt())
        return Travel(turn, parent, along * distance, along * speed, along * acceleration)

    def support(self, parent: Turn, body: Shape) -> Support:
        along, normal = (Vec.unit(parent.angle + angle) for angle in (self.axis, self.normal()))
        return Support((along, normal), (Reaction("N", normal), COUPLE))

    def drives(self, parent: Turn, body: Shape) -> tuple[Reaction, ...]:
        return (Reaction("P", Vec.unit(parent.angle + self.axis)),)

    def unit_friction(self, parent: Turn, body: Shape) -> Reaction:
        return Reaction("f", -Vec.unit(parent.angle + self.axis))
