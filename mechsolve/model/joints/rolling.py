"""Rolling without slip on a straight surface."""

import math
from collections.abc import Callable
from typing import Annotated, Self

from pydantic import Field

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.trig import PI, QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.model.contacts import MayLetGo
from mechsolve.model.dimensions import ANGLE, LENGTH
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Coordinate, Direction, HubRadius, keyword, worked_out
from mechsolve.model.interfaces import Pose, Reaction, Support, Travel, Turn
from mechsolve.model.joints.base import Freedom, Joint, three_orders
from mechsolve.model.shapes import Round, Shape

SURFACES = {"below": -QUARTER, "above": QUARTER, "left": PI, "right": ZERO}


class Roller(Joint, MayLetGo):
    """A joint that holds a round body by its centre."""

    coordinate: Coordinate
    radius: HubRadius | None = None

    def settled(self, body: Shape, number: Callable[[Sum], float]) -> Self:
        if self.radius is None and not isinstance(body, Round):
            raise Fault(f"a {body.kind} has no radius to roll on", "give the joint a `radius`")
        if self.at not in ("", "center"):
            raise Fault("a rolling body is held by its centre", "remove `at`", ("at",))
        return self

    def rolling_radius(self, body: Shape) -> Sum:
        return hold(self.radius or getattr(body, "radius", ZERO))


class Rolling(Roller):
    kind = "rolling"
    axis: Direction = ZERO
    surface: Annotated[Sum, keyword(SURFACES)] = SURFACES["below"]
    by_spin: Annotated[bool, keyword({"travel": False, "spin": True})] = Field(
        False, alias="measures"
    )
    side: int = worked_out(-1)  # of the surface: 1 on the left of the axis, -1 on its right
    from_surface: bool = worked_out(False)  # `to` is a point of the surface: it came as `on`

    def settled(self, body: Shape, number: Callable[[Sum], float]) -> Self:
        across = math.sin(number(self.surface - self.axis))
        if abs(across) < 1e-9:
            hint = "set `surface` to one side of the axis: below, above, left or right"
            raise Fault("the surface lies on the axis of travel", hint, ("surface",))
        return super().settled(body, number).model_copy(update={"side": 1 if across > 0 else -1})

    def freedoms(self) -> tuple[Freedom, ...]:
        return (Freedom(self.coordinate, ANGLE if self.by_spin else LENGTH),)

    def normal(self) -> Sum:
        """The angle from the contact to the centre, in the parent's frame."""
        return self.axis - QUARTER * self.side

    def pose(self, parent_angle: Sum, body: Shape) -> Pose:
        radius = self.rolling_radius(body)
        distance = Sum.of(self.coordinate) * (radius if self.by_spin else 1)
        height = -radius * self.side if self.from_surface else ZERO
        offset = Vec.in_frame((distance, height), parent_angle + self.axis)
        return Pose(offset, parent_angle + distance / radius * self.side)

    def travel(self, parent: Turn, body: Shape) -> Travel:
        radius = self.rolling_radius(body)
        along, normal = self.support(parent, body).axes
        distance, speed, acceleration = three_orders(self.coordinate, radius if self.by_spin else 1)
        # The contact is at rest on the surface: v = ω k × (radius × normal).
        spin = normal.left().dot(along) / radius
        turn = parent.plus(distance * spin, speed * spin, acceleration * spin)
        offset = along * distance + (normal * radius if self.from_surface else Vec())
        return Travel(turn, parent, offset, along * speed, along * acceleration)

    def support(self, parent: Turn, body: Shape) -> Support:
        along, normal = (Vec.unit(parent.angle + angle) for angle in (self.axis, self.normal()))
        contact = -normal * self.rolling_radius(body)
        # Friction is drawn against the travel, where it is when something pushes the axle.
        reactions = Reaction("f", -along, contact), Reaction("N", normal, contact)
        return Support((along, normal), reactions)

    def drives(self, parent: Turn, body: Shape) -> tuple[Reaction, ...]:
        if self.by_spin:
            return (Reaction("M", couple=Sum.of(self.side)),)
        return (Reaction("P", Vec.unit(parent.angle + self.axis)),)
