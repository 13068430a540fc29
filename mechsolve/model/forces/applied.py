"""A given force at a point, and a given torque on a body."""

from abc import abstractmethod
from typing import Annotated, Any

from pydantic import StrictBool

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, BodyName, Direction, End, Rim, Sense, Varies, value
from mechsolve.model.forces.base import Force, one_of
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics, Work

Power = Annotated[Sum, value(dim.POWER, "power", "P", varies=Varies.WITH_TIME)]
_ANY_FUNCTION = {"varies": Varies.WITH_STATE, "loose_literals": True}
ForceSize = Annotated[Sum, value(dim.FORCE, "", "F", **_ANY_FUNCTION)]
TorqueSize = Annotated[Sum, value(dim.TORQUE, "", "tau", **_ANY_FUNCTION)]


class Applied(Force):
    """Given its `power`, its `value` is worked out as the power over the speed."""

    value: Sum
    power: Power | None = None

    def model_post_init(self, context: Any) -> None:
        one_of(value=self.value if "value" in self.model_fields_set else None, power=self.power)

    @abstractmethod
    def speed(self, system: Configuration) -> Sum:
        """Of its point along its direction, or of its turning."""

    def works(self, system: Configuration) -> list[Work]:
        return [Work(hold(self.value), self.speed(system))]


class AppliedForce(Applied):
    kind = "force"
    at: End  # a rim stands for a cord that is pulled off it
    value: ForceSize = ZERO
    direction: Direction
    follows: StrictBool = False

    def model_post_init(self, context: Any) -> None:
        super().model_post_init(context)
        if self.follows and isinstance(self.at, Rim):
            hint = "remove `follows`, or apply the force at a named point of the body"
            raise Fault("a cord on a rim does not turn with it", hint, ("follows",))

    def speed(self, system: Configuration) -> Sum:
        if isinstance(self.at, Rim):
            return system.rate(system.displacement(self.at, self.direction))
        frame = system.angle(self.at.body) if self.follows else ZERO
        return system.velocity(self.at).dot(Vec.unit(frame + self.direction))

    def loads(self, system: RelativeKinematics) -> list[Load]:
        angle = self.direction + (system.angle(self.at.body) if self.follows else ZERO)
        point = system.point_of(self.at, self.direction)
        return [Load(self.at.body, hold(self.value), Vec.unit(angle), point, self.at)]


class AppliedTorque(Applied):
    kind = "torque"
    on: BodyName
    value: TorqueSize = ZERO
    sense: Sense = 1
    against: BodyName = GROUND

    def speed(self, system: Configuration) -> Sum:
        return system.rate(system.angle(self.on) - system.angle(self.against)) * self.sense

    def loads(self, system: RelativeKinematics) -> list[Load]:
        return [
            Load(self.on, hold(self.value), sense=self.sense),
            Load(self.against, hold(self.value), sense=-self.sense),
        ]
