"""A round body on a rough straight surface, which rolls while friction suffices, or else slips."""

from collections.abc import Callable
from typing import Self

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.model.dimensions import ANGLE, LENGTH
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Coordinate
from mechsolve.model.interfaces import Pose, Reaction, Support, Travel, Turn
from mechsolve.model.joints.base import Freedom, three_orders
from mechsolve.model.joints.rolling import Rolling
from mechsolve.model.joints.rough import Rough
from mechsolve.model.shapes import Shape


class Skidding(Rough, Rolling):
    kind = "skidding"
    spin: Coordinate  # relative to the parent, and positive as in rolling forward

    def settled(self, body: Shape, number: Callable[[Sum], float]) -> Self:
        if self.by_spin:
            hint = "remove `measures`: `coordinate` is the travel, and `spin` the turn"
            raise Fault("a body that may slip has two coordinates", hint, ("measures",))
        return super().settled(body, number)

    def freedoms(self) -> tuple[Freedom, ...]:
        return Freedom(self.coordinate, LENGTH), Freedom(self.spin, ANGLE)

    def pose(self, parent_angle: Sum, body: Shape) -> Pose:
        offset, _ = super().pose(parent_angle, body)
        return Pose(offset, parent_angle + Sum.of(self.spin) * self.side)

    def slip(self, body: Shape) -> Sum:
        return Sum.of(dot(self.coordinate)) - self.rolling_radius(body) * dot(self.spin)

    def travel(self, parent: Turn, body: Shape) -> Travel:
        turn = parent.plus(*three_orders(self.spin, self._forward(parent, body)))
        return super().travel(parent, body)._replace(body=turn)

    def support(self, parent: Turn, body: Shape) -> Support:
        axes, (_, normal) = super().support(parent, body)
        return Support(axes, (normal,))

    def unit_friction(self, parent: Turn, body: Shape) -> Reaction:
        return super().support(parent, body).reactions[0]

    def drives(self, parent: Turn, body: Shape) -> tuple[Reaction, ...]:
        return *super().drives(parent, body), Reaction("M", couple=self._forward(parent, body))

    def _forward(self, parent: Turn, body: Shape) -> Sum:
        """1 if rolling forward turns the body counter-clockwise, and otherwise -1."""
        along, normal = self.support(parent, body).axes
        return normal.left().dot(along)
