"""What stands before an energy balance: the forces that do work, the datum, and a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.short.laws import Group, Law, Position
from mechsolve.analyses.short.pen import Pen
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase

WIDEST_CELL = 0.43 * LINE


@dataclass(frozen=True)
class Before(View):
    template = "short/energy"

    words: Phrase | None
    relations: Sequence[Step] = ()
    numbers: Sequence[int] = ()  # of the table's positions
    rows: Sequence[tuple[str, Sequence[Step]]] = ()


@dataclass(frozen=True)
class Opening(Group):
    """Balances that open with the same words have them once."""

    words: Phrase | None

    def introduction(self, used: Sequence[Law], pen: Pen) -> View | None:
        return Before(pen.worded(self.words)) if self.words else None

    def leads_to(self, law: Law) -> bool:
        return isinstance(law.group, Balance) and law.group.opening == self


@dataclass(eq=False)
class Balance(Group):
    """Its table holds each energy at each position: a letter's value, or what goes in for it."""

    opening: Opening
    relations: Sequence[tuple[Sum, Sum]] = ()
    positions: Sequence[Position] = ()
    table: dict[str, list[tuple[Sum, Sum]]] = field(default_factory=dict)  # letters and formulae

    def introduction(self, used: Sequence[Law], pen: Pen) -> View | None:
        said = self.opening.words if pen.is_new(self.opening) else None
        relations = [pen.step(*own) for own in self.relations if _is_news(pen, own)]
        rows = [(row, [_cell(pen, *own) for own in cells]) for row, cells in self.table.items()]
        if not (said or relations or rows):
            return None
        numbers = [pen.number(own) for own in self.positions] if rows else []
        return Before(said and pen.worded(said), relations, numbers, rows)


class Tabled(Group):
    """The laws whose working is in the table of a `Balance`."""

    def takes(self, law: Law) -> bool:
        return True


def _is_news(pen: Pen, relation: tuple[Sum, Sum]) -> bool:
    """A speed that is given has led to the others already."""
    return not pen.sheet.variables[relation[0].expr].stated and pen.is_new(relation)


def _cell(pen: Pen, letter: Sum, formula: Sum) -> Step:
    if not formula:
        return pen.mention(formula)
    value = [pen.value(letter.expr)] if letter != formula else []
    general, put_in = pen.formula(formula, inline=True), pen.with_numbers(formula, inline=True)
    for members in ([general, put_in, *value], [put_in, *value], [general, *value]):
        step = pen.step(*members) if members[1:] else pen.alone(members[0], formula)
        if width(step) < WIDEST_CELL:
            break
    return step
