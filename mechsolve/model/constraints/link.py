"""A light link that keeps two points at their distance."""

from typing import Annotated, Any

from mechsolve.algebra.sums import HALF, ZERO, Sum, hold
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints.base import Tie
from mechsolve.model.faces import Configuration, Load, Movement
from mechsolve.model.fields import Points, value
from mechsolve.model.forces.base import distinct_bodies, pulling


class LinkConstraint(Tie):
    """A two-force member, whose force is positive in tension."""

    kind = "link"
    stem = "T"
    closes_loop = True
    between: Points
    length: Annotated[Sum, value(dim.LENGTH, "length", "l", positive=True)]

    def model_post_init(self, context: Any) -> None:
        distinct_bodies(self.between[0].body, self.between[1].body)

    def violation(self, system: Configuration) -> Sum:
        """(d² − l²)/2l, which is d − l to first order and needs no root."""
        first, second = map(system.position, self.between)
        gap, length = second - first, hold(self.length)
        return HALF * (gap.dot(gap) - length**2) / length

    def slip(self, system: Movement) -> Sum:
        span = system.position(self.between[1]) - system.position(self.between[0])
        return span.dot(span) - hold(self.length) ** 2

    def loads(self, system: Movement, force: Sum) -> list[Load]:
        span = system.position(self.between[1]) - system.position(self.between[0])
        return pulling(system, self.between, span * hold(self.length) ** -1, ZERO, force, "link")
