"""A smooth pin."""

from pydantic import Field

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.vectors import RIGHT, UP, Vec
from mechsolve.model.contacts import MayLetGo
from mechsolve.model.dimensions import ANGLE
from mechsolve.model.fields import Coordinate, Direction, Sense
from mechsolve.model.interfaces import Pose, Reaction, Support, Travel, Turn
from mechsolve.model.joints.base import Flag, Freedom, Joint, three_orders
from mechsolve.model.shapes import Shape


class Turning(Joint):
    """A joint whose body's x axis lies along `from`, turned by a coordinate."""

    datum: Direction = Field(ZERO, alias="from")
    sense: Sense = 1
    relative: Flag = False

    def couples_parent(self) -> bool:
        return self.relative

    def posed_angle(self, parent_angle: Sum, turn: Sum) -> Sum:
        return (parent_angle if self.relative else ZERO) + self.datum + turn * self.sense

    def body_turn(self, parent: Turn, coordinate: Coordinate) -> Turn:
        base = parent if self.relative else Turn()
        return base.plus(self.datum).plus(*three_orders(coordinate, self.sense))

    def driving_couple(self) -> Reaction:
        return Reaction("M", couple=Sum.of(self.sense))


class Pin(Turning, MayLetGo):
    kind = "pin"
    coordinate: Coordinate

    def freedoms(self) -> tuple[Freedom, ...]:
        return (Freedom(self.coordinate, ANGLE),)

    def pose(self, parent_angle: Sum, body: Shape) -> Pose:
        return Pose(Vec(), self.posed_angle(parent_angle, Sum.of(self.coordinate)))

    def travel(self, parent: Turn, body: Shape) -> Travel:
        return Travel(self.body_turn(parent, self.coordinate), parent)

    def support(self, parent: Turn, body: Shape) -> Support:
        return Support((RIGHT, UP), (Reaction("H", RIGHT), Reaction("V", UP)))

    def drives(self, parent: Turn, body: Shape) -> tuple[Reaction, ...]:
        return (self.driving_couple(),)
