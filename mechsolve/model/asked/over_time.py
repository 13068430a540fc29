"""Quantities that belong to a span of time: the change, the integral or the mean of another."""

from __future__ import annotations

from abc import abstractmethod
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum, symbol
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Quantity, Words, Wrapper
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import worked_out
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism

# They stand for the result, or its x and y, until the question solver puts their numbers in.
TOTALS = (symbol("_total_x"), symbol("_total_y"))


class Accrual(Enum):
    CHANGE = auto()
    INTEGRAL = auto()  # over time
    MEAN = auto()


class OverTime(Quantity):
    """A subclass names a quantity of one instant, and how it accrues. That is all it needs."""

    accrual: ClassVar[Accrual]
    since: Any = worked_out(None)  # a `Reaches`, or None for the start

    @abstractmethod
    def accruing(self) -> Quantity:
        """Such as the speed, for the distance travelled."""

    def changing(self) -> Quantity:
        """The quantity whose change it is, if that does not depend on the way."""
        if self.accrual is not Accrual.CHANGE:
            hint = "ask `when` the motion gets there, in place of `at`"
            raise Fault("this depends on the way that is taken", hint)
        return self.accruing()

    @property
    def over_time(self) -> OverTime:
        return self

    def dimension(self, mechanism: Mechanism) -> Dimension | None:
        own = self.accruing().dimension(mechanism)
        return own * dim.DURATION if own and self.accrual is Accrual.INTEGRAL else own

    def formula(self, system: Mechanics) -> Sum | Vec:
        x, y = map(Sum.of, TOTALS)
        return Vec.in_frame((x, y)) if isinstance(self.accruing().formula(system), Vec) else x

    def second_opinion(self, seen: Observed) -> float | complex:
        return seen.total


class Change(Wrapper, OverTime):
    """What the key `since` makes of a quantity of one instant."""

    kind = "change"
    accrual = Accrual.CHANGE

    def accruing(self) -> Quantity:
        return self.of

    def letter(self, marks: Marks) -> Letter:
        return self.letter_of_whole(marks)._replace(prefix="Delta")

    def words(self, page: Wording, at_extreme: bool) -> Words:
        if self.of.subject == Sum.of(TIME):
            return Words("asked.time_taken")
        return Words("asked.change", {"of": self.of.words(page, False)})

    def unit(self, mechanism: Mechanism) -> Unit | None:
        return self.of.unit(mechanism)


class Mean(Wrapper, OverTime):
    """What `mean = true` makes of one."""

    kind = "mean"
    accrual = Accrual.MEAN

    def accruing(self) -> Quantity:
        return self.of

    def letter(self, marks: Marks) -> Letter:
        return self.letter_of_whole(marks).marked("avg")

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return Words("asked.mean", {"of": self.of.words(page, False)})

    def unit(self, mechanism: Mechanism) -> Unit | None:
        return self.of.unit(mechanism)
