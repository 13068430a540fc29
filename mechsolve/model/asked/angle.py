"""How a body lies, and how often it has gone round."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.angular_velocity import AngularVelocity
from mechsolve.model.asked.base import Letter, OfBody, Quantity, Turning
from mechsolve.model.asked.component import Component, Measure
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.asked.over_time import Accrual, OverTime
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Angle(Turning):
    """Of the body's x axis."""

    kind = "angle"
    is_kinematic = True

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.ANGLE

    def formula(self, system: Mechanics) -> Sum:
        return system.angle(self.subject)

    def second_opinion(self, seen: Observed) -> float:
        return seen.angle(self.subject)

    def letter(self, marks: Marks) -> Letter:
        return Letter("theta", marks.of_body(self.subject))


class Turns(OfBody, OverTime):
    """Either way round."""

    kind = "turns"
    is_kinematic = True
    accrual = Accrual.INTEGRAL

    def accruing(self) -> Quantity:
        return Component.around(AngularVelocity(subject=self.subject), part=Measure.SIZE)

    def letter(self, marks: Marks) -> Letter:
        return Letter("N", marks.of_body(self.subject))

    def unit(self, mechanism: Mechanism) -> Unit:
        return Unit("rev", math.tau)
