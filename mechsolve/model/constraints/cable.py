"""One taut, straight span of cord."""

from typing import Annotated, Any

from pydantic import Field

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model.constraints.base import Coupling
from mechsolve.model.contacts import MayLetGo
from mechsolve.model.dimensions import SPEED
from mechsolve.model.fields import Direction, Ends, value
from mechsolve.model.forces.base import distinct_bodies, pulling
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics

SlipSpeed = Annotated[Sum, value(SPEED, "speed of slip", "v_s", non_negative=True)]


class Cable(Coupling, MayLetGo):
    kind = "cable"
    stem = "T"
    between: Ends
    along: Direction  # from the first end to the second, once the mechanism is oriented
    # By which the driving end outruns the driven one, as a belt slips.
    slip_speed: SlipSpeed | None = Field(None, alias="slip")

    def model_post_init(self, context: Any) -> None:
        distinct_bodies(self.between[0].body, self.between[1].body)

    def violation(self, system: Configuration) -> Sum:
        first, second = (system.displacement(end, self.along) for end in self.between)
        return second - first - self.phase - (self.slip_speed or ZERO) * TIME

    def slip(self, system: RelativeKinematics) -> Sum:
        first, second = self.between
        slipped = self.phase + (self.slip_speed or ZERO) * TIME
        return (
            system.moved_along(second, self.along) - system.moved_along(first, self.along) - slipped
        )

    def loads(self, system: RelativeKinematics, force: Sum) -> list[Load]:
        return pulling(system, self.between, Vec.unit(self.along), self.along, force, "cable")


class Rack(Cable):
    """A straight row of teeth on a wheel's rim. Unlike a cord, it can push."""

    kind = "rack"
    stem = "F"
