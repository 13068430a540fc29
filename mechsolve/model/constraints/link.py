"""A light link that keeps two points at their distance."""

import cmath
from typing import Annotated, Any

from sympy import Symbol

from mechsolve.algebra.sums import HALF, ZERO, Sum, hold
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints.base import Closure, Tie
from mechsolve.model.faces import Configuration, Load, Movement, Travel, Turn
from mechsolve.model.fields import GROUND, Place, Points, value
from mechsolve.model.forces.base import distinct_bodies, pulling
from mechsolve.model.joints.base import three_orders


class LinkConstraint(Closure, Tie):
    """A two-force member, whose force is positive in tension."""

    kind = "link"
    stem = "T"
    extra_kind = ("psi", dim.ANGLE)
    between: Points
    length: Annotated[Sum, value(dim.LENGTH, "length", "l", positive=True)]

    def model_post_init(self, context: Any) -> None:
        distinct_bodies(self.between[0].body, self.between[1].body)

    @property
    def ties(self) -> tuple[Tie, ...]:
        return (self,)

    @property
    def ends(self) -> tuple[Place, Place]:
        """A link that swings about a fixed pin has its angle measured there."""
        first, second = self.between
        return (second, first) if second.body == GROUND else (first, second)

    def violation(self, system: Configuration) -> Sum:
        """(d² − l²)/2l, which is d − l to first order and needs no root."""
        first, second = map(system.position, self.between)
        gap, length = second - first, hold(self.length)
        return HALF * (gap.dot(gap) - length**2) / length

    def bridge(self, frame: Turn) -> Travel:
        own = Turn(*three_orders(self.extra))
        return Travel(own, own, Vec.unit(own.angle) * self.length)

    def measured(self, gap: complex, frame: float, values: dict[Symbol, float]) -> float:
        return cmath.phase(gap)

    def loads(self, system: Movement, force: Sum) -> list[Load]:
        return pulling(system, self.ends, Vec.unit(Sum.of(self.extra)), ZERO, force, "link")
