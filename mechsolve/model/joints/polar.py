"""Free motion in polar coordinates."""

from typing import Annotated

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model.dimensions import ANGLE, LENGTH
from mechsolve.model.fields import TWO, Coordinate
from mechsolve.model.interfaces import Pose, Reaction, Support, Travel, Turn
from mechsolve.model.joints.base import Freedom, three_orders
from mechsolve.model.joints.pin import Turning
from mechsolve.model.shapes import Shape


class Polar(Turning):
    kind = "polar"
    coordinates: Annotated[tuple[Coordinate, Coordinate], TWO]
    height: Coordinate | None = None  # in space, its z

    def freedoms(self) -> tuple[Freedom, ...]:
        return Freedom(self.coordinates[0], LENGTH), Freedom(self.coordinates[1], ANGLE)

    def pose(self, parent_angle: Sum, body: Shape) -> Pose:
        radius, turn = map(Sum.of, self.coordinates)
        angle = self.posed_angle(parent_angle, turn)
        return Pose(Vec.unit(angle) * radius, angle)

    def travel(self, parent: Turn, body: Shape) -> Travel:
        turn = self.body_turn(parent, self.coordinates[1])
        outward = Vec.unit(turn.angle)
        return Travel(turn, turn, *(outward * order for order in three_orders(self.coordinates[0])))

    def support(self, parent: Turn, body: Shape) -> Support:
        """To keep a body along the radius takes a light arm, and so a side force at its pivot.

        The force vanishes for a particle, and is then left out.
        """
        outward = Vec.unit(self.body_turn(parent, self.coordinates[1]).angle)
        across = outward.left() * self.sense
        side_force = Reaction("N", across * self.facing, -outward * self.coordinates[0])
        return Support((outward, across), (side_force,))

    def drives(self, parent: Turn, body: Shape) -> tuple[Reaction, ...]:
        return Reaction("P", self.support(parent, body).axes[0]), self.driving_couple()
