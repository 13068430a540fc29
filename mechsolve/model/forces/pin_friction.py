"""Dry friction in the pin that holds a body."""

from typing import Annotated, Any

from mechsolve.algebra.sums import ONE, Sum, root
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, BodyName, value, worked_out
from mechsolve.model.forces.base import Force, one_of
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics
from mechsolve.model.rubbing import Rubbing


class PinFriction(Force, Rubbing):
    """A given resisting torque; or a journal, whose force is tangent to its friction circle."""

    kind = "pin-friction"
    friction_dimension = dim.TORQUE
    on: BodyName
    torque: Annotated[Sum, value(dim.TORQUE, "friction torque", "M", positive=True)] | None = None
    radius: Annotated[Sum, value(dim.LENGTH, "journal radius", "r", positive=True)] | None = None
    bearing: str = worked_out(GROUND)  # the body's parent
    forward: int = worked_out(1)  # -1 if the friction is positive against a clockwise turn

    def model_post_init(self, context: Any) -> None:
        Rubbing.model_post_init(self, context)
        one_of(torque=self.torque, friction=self.friction)
        if (self.radius is None) != (self.friction is None):
            hint = "give `torque` alone, or `friction` with the journal's `radius`"
            raise Fault("`radius` and `friction` go together", hint)

    @property
    def is_rough(self) -> bool:
        return True

    @property
    def rubbed(self) -> str:
        return self.on

    def coefficient(self, mu: Sum) -> Sum:
        """The radius of the friction circle."""
        return self.radius * mu / root(ONE + mu**2) if self.radius else ONE

    def rubbing_speed(self, system: Configuration) -> Sum:
        return system.rate(system.angle(self.on) - system.angle(self.bearing)) * self.forward

    def loads(self, system: RelativeKinematics) -> list[Load]:
        return []

    def friction_loads(self, system: RelativeKinematics, friction: Sum) -> list[Load]:
        return [
            Load(self.on, friction, sense=-self.forward, role="friction"),
            Load(self.bearing, friction, sense=self.forward, role="friction"),
        ]
