"""A light link that keeps two points at their distance."""

import cmath
import math
from typing import Annotated, Any

from sympy import Symbol

from mechsolve.algebra.sums import HALF, ZERO, Sum, hold
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints.base import Closure, ConstraintEquation
from mechsolve.model.contacts import MayLetGo
from mechsolve.model.fields import GROUND, Place, Points, value, worked_out
from mechsolve.model.forces.base import distinct_bodies, pulling
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics, Travel, Turn
from mechsolve.model.joints.base import three_orders


class LinkConstraint(Closure, ConstraintEquation, MayLetGo):
    """A two-force member, whose force is positive in tension."""

    kind = "link"
    stem = "T"
    extra_kind = ("psi", dim.ANGLE)
    between: Points
    length: Annotated[Sum, value(dim.LENGTH, "length", "l", positive=True)]
    datum: int = worked_out(0)  # in right angles: the direction from which `extra` is measured
    sense: int = worked_out(1)

    def model_post_init(self, context: Any) -> None:
        distinct_bodies(self.between[0].body, self.between[1].body)

    @property
    def equations(self) -> tuple[ConstraintEquation, ...]:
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
        return HALF * hold(hold(gap.x) ** 2 + hold(gap.y) ** 2 - length**2) / length

    def oriented(self, gap: complex) -> Closure:
        """The angle is positive, and from the vertical if the link hangs."""
        degrees = math.degrees(cmath.phase(gap))
        datum = -1 if -130 < degrees < -50 else 2 if degrees > 135 or degrees <= -130 else 0
        sense = -1 if math.remainder(degrees - 90 * datum, 360) < -1e-6 else 1
        return self.model_copy(update={"datum": datum, "sense": sense})

    @property
    def turn(self) -> Turn:
        angle, omega, alpha = (order * self.sense for order in three_orders(self.extra))
        return Turn(angle + QUARTER * self.datum, omega, alpha)

    def bridge(self, frame: Turn) -> Travel:
        return Travel(self.turn, self.turn, Vec.unit(self.turn.angle) * self.length)

    def measured(self, gap: complex, frame: float, values: dict[Symbol, float]) -> float:
        return self.sense * cmath.phase(gap * 1j**-self.datum)

    def loads(self, system: RelativeKinematics, force: Sum) -> list[Load]:
        return pulling(system, self.ends, Vec.unit(self.turn.angle), ZERO, force, "link")
