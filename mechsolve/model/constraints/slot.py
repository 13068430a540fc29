"""A point that stays on a straight line of another body."""

from typing import Any

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model.constraints.base import Tie
from mechsolve.model.faces import Configuration, Load, Movement
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Direction, Place, Point


class SlotConstraint(Tie):
    """The slot is smooth. Its force on the point is positive to the left of `axis`."""

    kind = "slot"
    stem = "N"
    closes_loop = True
    point: Point
    through: Point
    axis: Direction  # in the frame of the body that `through` is on

    def model_post_init(self, context: Any) -> None:
        if self.point.body == self.through.body:
            hint = "the slot must be cut in another body, or in the ground"
            raise Fault(f'the point and its slot are both on "{self.point.body}"', hint, ("point",))

    @property
    def between(self) -> tuple[Place, Place]:
        return self.point, self.through

    def violation(self, system: Configuration) -> Sum:
        along = Vec.unit(system.angle(self.through.body) + self.axis)
        return (system.position(self.point) - system.position(self.through)).cross(along)

    def slip(self, system: Movement) -> Sum:
        offset = system.position(self.point) - system.position(self.through)
        return offset.dot(self._normal(system))

    def loads(self, system: Movement, force: Sum) -> list[Load]:
        normal, contact = self._normal(system), system.position(self.point)
        return [
            Load(self.point.body, force, normal, contact, role="reaction"),
            Load(self.through.body, force, -normal, contact, role="reaction"),
        ]

    def _normal(self, system: Movement) -> Vec:
        return Vec.unit(system.angle(self.through.body) + self.axis).left()
