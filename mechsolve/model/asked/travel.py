"""Where a point is, how far it has gone, and how its path bends."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Quantity, Relative, size
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.asked.over_time import Accrual, OverTime
from mechsolve.model.asked.speed import Speed
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Position(Relative):
    kind = "position"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.LENGTH

    def formula(self, system: Mechanics) -> Vec:
        return self.relative(system.position)

    def second_opinion(self, seen: Observed) -> complex:
        return self.seen(seen.position)

    def letter(self, marks: Marks) -> Letter:
        return Letter("r", self.mark(marks))


class Displacement(Relative, OverTime):
    kind = "displacement"
    accrual = Accrual.CHANGE

    def accruing(self) -> Quantity:
        return self.as_a(Position)

    def letter(self, marks: Marks) -> Letter:
        return Letter("r", self.mark(marks), "Delta")


class DistanceTravelled(Relative, OverTime):
    kind = "distance_travelled"
    accrual = Accrual.INTEGRAL

    def accruing(self) -> Quantity:
        return self.as_a(Speed)

    def letter(self, marks: Marks) -> Letter:
        return Letter("d", self.mark(marks))


class RadiusOfCurvature(Relative):
    kind = "radius_of_curvature"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.LENGTH

    def formula(self, system: Mechanics) -> Sum:
        velocity = self.relative(system.velocity)
        if not (bend := velocity.cross(self.relative(system.acceleration))):
            raise Fault("this path is straight", "its radius of curvature is infinite")
        return Sum.of(Magnitude((size(velocity) ** 3 / bend).expr))

    def second_opinion(self, seen: Observed) -> float:
        """The speed, over the rate at which the velocity turns."""
        velocity = self.seen(seen.velocity)
        return abs(velocity) / abs((self.seen(seen.acceleration) / velocity).imag)

    def letter(self, marks: Marks) -> Letter:
        return Letter("rho", self.mark(marks))
