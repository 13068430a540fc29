"""An expression in the parameters, time, the coordinates and their rates."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import Sum, symbol
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import PURE_NUMBER, Letter, Quantity, Words
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import worked_out
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Value(Quantity):
    """It is read in `spec/questions.py`, since its dimension rests on the whole file."""

    kind = "value"
    subject: Sum = worked_out(None)
    inferred: Dimension | None = worked_out(None)
    name: str | None = worked_out(None)  # the question's

    def dimension(self, mechanism: Mechanism) -> Dimension | None:
        lone = self.subject.lone_symbol
        if self.inferred is None and lone in mechanism.variables:
            return mechanism.dimension_of(lone)
        return self.inferred

    def formula(self, system: Mechanics) -> Sum:
        return self.subject

    def second_opinion(self, seen: Observed) -> float:
        return seen.number(self.subject)

    def letter(self, marks: Marks) -> Letter | None:
        return Letter(self.name) if self.name and self.subject.lone_symbol is None else None

    def words(self, page: Wording, at_extreme: bool) -> Words:
        """A formula goes by its name if it has one, since it may be the answer."""
        lone = self.subject.lone_symbol
        if lone == TIME:
            return Words("asked.time")
        for q, dimension in page.mechanism.coordinates.items():
            if lone in (orders := with_rates([q])):
                facts = {"is_angle": dimension == dim.ANGLE, "order": orders.index(lone)}
                return Words("asked.coordinate", {"name": page.name(lone), **facts})
        if self.name and lone is None:
            return Words("asked.value", {"name": page.name(symbol(self.name))})
        return Words("asked.value", {"name": page.mention(self.subject)})

    def unit(self, mechanism: Mechanism) -> Unit | None:
        """An angle and a ratio have one dimension. Only a sum of coordinates is an angle."""
        names = ((-term if term.negative else term).lone_symbol for term in self.subject)
        is_angle = all(name in mechanism.coordinates for name in names)
        return PURE_NUMBER if self.dimension(mechanism) == dim.NUMBER and not is_angle else None
