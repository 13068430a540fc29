"""The resistance of still air or water."""

from typing import Annotated

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.sums import Sum, hold, root
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Law, Point, law_of
from mechsolve.model.forces.base import Force
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics, Work


class Drag(Force):
    """A force of size law(v), against the velocity of a point."""

    kind = "drag"
    at: Point
    law: Annotated[Law, law_of("v", dim.SPEED, dim.FORCE)]

    def per_speed(self) -> Law:
        """law(v)/v, which times the velocity is the force and stays finite at rest."""
        return Law(self.law.variable, self.law.value.opened() / self.law.variable)

    def works(self, system: Configuration) -> list[Work]:
        velocity = system.velocity(self.at)
        factor = hold(self.per_speed()(speed_of(velocity)))
        return [Work(-factor * hold(part), part) for part in map(tidy, (velocity.x, velocity.y))]

    def loads(self, system: RelativeKinematics) -> list[Load]:
        velocity, point = system.velocity(self.at), system.position(self.at)
        factor = hold(self.per_speed()(speed_of(velocity)))
        return [
            Load(self.at.body, factor * hold(part), -Vec.unit(angle), point, self.at, role="damper")
            for part, angle in velocity
        ]


def speed_of(velocity: Vec) -> Sum:
    if len(velocity.parts) == 1:
        return Sum.of(Magnitude(velocity.parts[0][0].opened().expr))
    return root(velocity.dot(velocity))
