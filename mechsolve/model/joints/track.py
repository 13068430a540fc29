"""Rolling without slip inside or outside a circle."""

from typing import Annotated

from pydantic import Field

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.vectors import Vec
from mechsolve.model.dimensions import ANGLE, LENGTH
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Direction, Element, Sense, keyword, value
from mechsolve.model.interfaces import Pose, Reaction, Support, Travel, Turn
from mechsolve.model.joints.base import Freedom, Size, three_orders
from mechsolve.model.joints.rolling import Roller
from mechsolve.model.shapes import Shape


class Circle(Element):
    radius: Annotated[Sum, value(LENGTH, "track radius", "R", positive=True)]
    side: Annotated[int, keyword({"inside": -1, "outside": 1})]


class TrackRolling(Roller):
    kind = "track"
    track: Circle
    datum: Direction = Field(ZERO, alias="from")
    sense: Sense = 1

    def freedoms(self) -> tuple[Freedom, ...]:
        return (Freedom(self.coordinate, ANGLE),)

    def sizes(self, body: Shape) -> list[Size]:
        hint = "make the track's radius larger than the body's"
        fault = Fault("the body does not fit inside its track", hint, ("track",))
        return [Size(self.reach(body), fault)]

    def reach(self, body: Shape) -> Sum:
        """The distance between the centres."""
        return hold(self.track.radius + self.rolling_radius(body) * self.track.side)

    def pose(self, parent_angle: Sum, body: Shape) -> Pose:
        swing = Sum.of(self.coordinate) * self.sense
        # Equal arcs: the body turns with the line of centres, and by R/r times as much again.
        spin = swing + swing * self.track.radius / self.rolling_radius(body) * self.track.side
        offset = Vec.unit(parent_angle + self.datum + swing) * self.reach(body)
        return Pose(offset, parent_angle + spin)

    def travel(self, parent: Turn, body: Shape) -> Travel:
        line = self._line(parent)
        # The centre's speed over the track is the spin times the radius.
        ratio = self.reach(body) / self.rolling_radius(body) * self.track.side
        turn = parent.plus(*three_orders(self.coordinate, ratio * self.sense))
        return Travel(turn, line, Vec.unit(line.angle) * self.reach(body))

    def support(self, parent: Turn, body: Shape) -> Support:
        outward = Vec.unit(self._line(parent).angle)
        along, normal = outward.left() * self.sense, outward * self.track.side
        contact = -normal * self.rolling_radius(body)
        reactions = Reaction("f", -along, contact), Reaction("N", normal, contact)
        return Support((along, normal), reactions)

    def drives(self, parent: Turn, body: Shape) -> tuple[Reaction, ...]:
        along, _ = self.support(parent, body).axes
        return (Reaction("M", along * self.reach(body) ** -1),)

    def _line(self, parent: Turn) -> Turn:
        return parent.plus(self.datum).plus(*three_orders(self.coordinate, self.sense))
