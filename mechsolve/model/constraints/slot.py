"""A point that stays on a straight line of another body."""

import cmath
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.model.constraints.base import Closure, ConstraintEquation
from mechsolve.model.contacts import MayLetGo
from mechsolve.model.dimensions import LENGTH
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Direction, Place, Point, worked_out
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics, Travel, Turn
from mechsolve.model.joints.base import three_orders


class SlotConstraint(Closure, ConstraintEquation, MayLetGo):
    """The slot is smooth, so its force on the point is across it."""

    kind = "slot"
    stem = "N"
    extra_kind = ("s", LENGTH)
    point: Point
    through: Point
    axis: Direction  # in the frame of the body that `through` is on
    side: int = worked_out(1)  # 1 if a positive force points to the left of the axis, else -1
    surface: str | None = worked_out(None)  # the author's word, if it stands for a wall or the like

    def model_post_init(self, context: Any) -> None:
        if self.point.body == self.through.body:
            hint = "the slot must be cut in another body, or in the ground"
            raise Fault(f'the point and its slot are both on "{self.point.body}"', hint, ("point",))

    @property
    def equations(self) -> tuple[ConstraintEquation, ...]:
        return (self,)

    @property
    def between(self) -> tuple[Place, Place]:
        return self.point, self.through

    @property
    def ends(self) -> tuple[Place, Place]:
        return self.through, self.point

    def violation(self, system: Configuration) -> Sum:
        along = Vec.unit(system.angle(self.through.body) + self.axis)
        offset = system.position(self.point) - system.position(self.through)
        return offset.cross(along) * self.side

    def bridge(self, frame: Turn) -> Travel:
        along = Vec.unit(frame.angle + self.axis)
        return Travel(frame, frame, *(along * order for order in three_orders(self.extra)))

    def measured(self, gap: complex, frame: float, values: dict[Symbol, float]) -> float:
        return (gap * cmath.rect(1, -frame - evaluate(self.axis, values))).real

    def loads(self, system: RelativeKinematics, force: Sum) -> list[Load]:
        heading = system.angle(self.through.body) + self.axis
        normal = Vec.unit(heading + QUARTER * self.side)
        contacts = (
            system.position(self.point),
            system.position(self.through) + Vec.unit(heading) * self.extra,
        )
        return [
            Load(place.body, force, normal * sign, contact, self.point, role="reaction")
            for place, contact, sign in zip(self.between, contacts, (1, -1), strict=True)
        ]
