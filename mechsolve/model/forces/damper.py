"""A dashpot, linear or not."""

from typing import Annotated, Any

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.tidy import tidy
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Law, Place, Varies, law_of, value
from mechsolve.model.forces.base import Connector, one_of
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics, Work


class Damper(Connector):
    kind = "damper"
    damping: Annotated[Sum, value(dim.DAMPING, "damping", "c", varies=Varies.WITH_TIME)] | None = (
        None
    )
    law: Annotated[Law, law_of("v", dim.SPEED, dim.FORCE)] | None = None

    def model_post_init(self, context: Any) -> None:
        super().model_post_init(context)
        one_of(damping=self.damping, law=self.law)

    def resistance(self, speed: Sum) -> Sum:
        held = hold(tidy(speed))
        return self.law(held) if self.law else hold(self.damping or ZERO) * held

    def works(self, system: Configuration) -> list[Work]:
        if self.along is None:
            length = self.span(system)
        else:
            first, second = (system.displacement(end, self.along) for end in self.between)
            length = second - first
        speed = system.rate(length)
        return [Work(-self.resistance(speed), speed)]

    def loads(self, system: RelativeKinematics) -> list[Load]:
        first, second = self.between
        if self.along is None:
            parting = system.velocity(Place(*second)) - system.velocity(Place(*first))
            speed = parting.dot(self.line(system))
        else:
            speed = system.speed_along(second, self.along) - system.speed_along(first, self.along)
        return self.pulls(system, self.resistance(speed), "damper")
