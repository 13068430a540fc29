"""A given force at a point, and a given torque on a body."""

from typing import Annotated, Any

from pydantic import StrictBool

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, BodyName, Direction, End, Rim, Sense, Varies, value
from mechsolve.model.forces.base import Force
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics, Work

_ANY_FUNCTION = {"varies": Varies.WITH_STATE, "loose_literals": True}


class AppliedForce(Force):
    kind = "force"
    at: End  # a rim stands for a cord that is pulled off it
    value: Annotated[Sum, value(dim.FORCE, "", "F", **_ANY_FUNCTION)]
    direction: Direction
    follows: StrictBool = False

    def model_post_init(self, context: Any) -> None:
        if self.follows and isinstance(self.at, Rim):
            hint = "remove `follows`, or apply the force at a named point of the body"
            raise Fault("a cord on a rim does not turn with it", hint, ("follows",))

    def works(self, system: Configuration) -> list[Work]:
        if isinstance(self.at, Rim):
            paid_out = system.displacement(self.at, self.direction)
            return [Work(hold(self.value), system.rate(paid_out))]
        frame = system.angle(self.at.body) if self.follows else ZERO
        speed = system.velocity(self.at).dot(Vec.unit(frame + self.direction))
        return [Work(hold(self.value), speed)]

    def loads(self, system: RelativeKinematics) -> list[Load]:
        angle = self.direction + (system.angle(self.at.body) if self.follows else ZERO)
        point = system.point_of(self.at, self.direction)
        return [Load(self.at.body, hold(self.value), Vec.unit(angle), point, self.at)]


class AppliedTorque(Force):
    kind = "torque"
    on: BodyName
    value: Annotated[Sum, value(dim.TORQUE, "", "tau", **_ANY_FUNCTION)]
    sense: Sense = 1
    against: BodyName = GROUND

    def works(self, system: Configuration) -> list[Work]:
        turn = system.angle(self.on) - system.angle(self.against)
        return [Work(hold(self.value), system.rate(turn) * self.sense)]

    def loads(self, system: RelativeKinematics) -> list[Load]:
        return [
            Load(self.on, hold(self.value), sense=self.sense),
            Load(self.against, hold(self.value), sense=-self.sense),
        ]
