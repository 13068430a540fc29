"""A pin in a straight slot: the body travels and turns, as a car bounces and pitches."""

from typing import Annotated

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model.dimensions import ANGLE, LENGTH
from mechsolve.model.fields import TWO, Coordinate
from mechsolve.model.interfaces import Pose, Reaction, Support, Travel, Turn
from mechsolve.model.joints.base import Freedom, three_orders
from mechsolve.model.joints.pin import Turning
from mechsolve.model.joints.slider import Guided
from mechsolve.model.shapes import Shape


class PinSlider(Guided, Turning):
    kind = "pin-slider"
    coordinates: Annotated[tuple[Coordinate, Coordinate], TWO]

    def freedoms(self) -> tuple[Freedom, ...]:
        return Freedom(self.coordinates[0], LENGTH), Freedom(self.coordinates[1], ANGLE)

    def pose(self, parent_angle: Sum, body: Shape) -> Pose:
        distance, turn = map(Sum.of, self.coordinates)
        offset = Vec.unit(parent_angle + self.axis) * distance
        return Pose(offset, self.posed_angle(parent_angle, turn))

    def travel(self, parent: Turn, body: Shape) -> Travel:
        along = Vec.unit(parent.angle + self.axis)
        turn = self.body_turn(parent, self.coordinates[1])
        return Travel(turn, parent, *(along * order for order in three_orders(self.coordinates[0])))

    def support(self, parent: Turn, body: Shape) -> Support:
        normal = Vec.unit(parent.angle + self.normal())
        return Support((Vec.unit(parent.angle + self.axis), normal), (Reaction("N", normal),))

    def drives(self, parent: Turn, body: Shape) -> tuple[Reaction, ...]:
        return Reaction("P", Vec.unit(parent.angle + self.axis)), self.driving_couple()
