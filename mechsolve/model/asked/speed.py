"""The speed of a point."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.sums import Sum, root
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Relative
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.dimensions import Dimension

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Speed(Relative):
    kind = "speed"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.SPEED

    def formula(self, system: Mechanics) -> Sum:
        velocity = self.relative(system.velocity)
        if len(velocity.parts) == 1:
            return Sum.of(Magnitude(velocity.parts[0][0].expr))
        return root(velocity.dot(velocity))

    def second_opinion(self, seen: Observed) -> float:
        return abs(self.seen(seen.velocity))

    def letter(self, marks: Marks) -> Letter:
        return Letter("v", self.mark(marks))
