"""A central attraction between two points, such as gravitation."""

from typing import Annotated, Any

from mechsolve.algebra.sums import Sum, hold
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Law, law_of
from mechsolve.model.forces.base import Connector, integral
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics


class Attraction(Connector):
    """A pull of size law(r) at the distance r."""

    kind = "attraction"
    law: Annotated[Law, law_of("r", dim.LENGTH, dim.FORCE)]

    def model_post_init(self, context: Any) -> None:
        super().model_post_init(context)
        if self.along is not None:
            hint = "remove `along`: it acts on the line between its two points"
            raise Fault("an attraction has no fixed direction", hint, ("along",))

    def potential(self, system: Configuration) -> Sum:
        return integral(self.law)(hold(system.distance(self.gap(system))))

    def loads(self, system: RelativeKinematics) -> list[Load]:
        pull = self.law(hold(system.distance(self.gap(system))))
        return self.pulls(system, pull, "attraction")
