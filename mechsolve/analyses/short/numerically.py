"""Where no law reaches a letter, the checked solution gives it, and the page says so."""

from collections.abc import Sequence
from dataclasses import dataclass

from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum, exact
from mechsolve.analyses.short.laws import Group, Law, Position
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.plan import Block
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document.mathematics import Name
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step

MOST_EQUATIONS = 3


@dataclass(frozen=True)
class Numerically(View):
    template = "short/numerically"

    integrates: bool
    again: bool  # whether an earlier question has said so
    has_numbers: bool
    equations: list[Step]  # of motion, if they are few, and have not been shown
    values: list[Step]  # but for the answers, which follow in their boxes
    unsolved: list[Name]  # in symbols, what has no closed form


class Numerical(Group):
    """Its laws only say that a letter has its value."""

    def __init__(self, sheet: Worksheet, position: Position | None) -> None:
        self.sheet, self.position = sheet, position

    def law(self, letter: Sum, cost: float) -> Law:
        return Law(letter, exact(self.sheet.value(letter)), group=self, cost=cost)

    def takes(self, law: Law) -> bool:
        return True

    def taken(self, laws: Sequence[Law], pen: Pen) -> View:
        letters = [law.left.expr for law in laws if law.left.expr not in pen.asked]
        if self.sheet.has_numbers:
            values, unsolved = list(map(pen.valued, letters)), []
        else:
            known = [own for own in letters if own in pen.formulae]
            values = [pen.step(pen.name(own), pen.inline.whole(pen.formulae[own])) for own in known]
            unsolved = [pen.name(own) for own in letters if own not in known]
        return Numerically(
            self.position is not None,
            not pen.is_new(("numerically", self.position)),
            self.sheet.has_numbers,
            self._equations(pen),
            values,
            unsolved,
        )

    def _equations(self, pen: Pen) -> list[Step]:
        page = self.position and self.sheet.page_at(self.position)
        if not isinstance(page, TreePage) or page.mechanism.has_loops or page.mechanism.followed:
            return []
        rows = page.derivation.rows.values()
        if len(rows) > MOST_EQUATIONS or "equations" in page.sections or not pen.is_new(page):
            return []
        steps = [page.line(row.equation) for row in rows]
        steps += [
            page.line(Equation(Sum.of(name), page.derivation.finished(law)))
            for name, law in (page.derivation.sliding_friction or {}).items()
        ]
        return steps if sum(map(width, steps)) < 3 * LINE else []


def ahead(blocks: Sequence[Block]) -> list[Block]:
    """What is found numerically rests on no law, so it is all told at once and first."""
    own = [block for block in blocks if all(isinstance(law.group, Numerical) for law in block.laws)]
    laws = tuple(law for block in own for law in block.laws)
    first = [Block(laws, tuple(name for block in own for name in block.gives))] if laws else []
    return first + [block for block in blocks if block not in own]


def by_integrating(sheet: Worksheet, asked_at: Position) -> list[Law]:
    """The state at each later position."""
    laws = []
    for position in (own for own in sheet.positions if own.run):
        group, independent = Numerical(sheet, position), position.basis.mechanism.independent
        for name in (TIME, *(own for q in independent for own in (q, dot(q)))):
            letter = sheet.at(position, Sum.of(name))
            if name not in position.stated and letter.lone_symbol is not None:
                laws.append(group.law(letter, 0.5 if position is asked_at else 4))
    return laws


def by_solving(sheet: Worksheet, asked_at: Position) -> list[Law]:
    """Any letter; but rather the mechanism's own than what follows from those."""
    group = Numerical(sheet, asked_at if asked_at.run else None)
    return [
        group.law(Sum.of(name), 6 if own.original is not None else 30)
        for name, own in sheet.variables.items()
        if not own.stated
        and not (sheet.page.mechanism.cancelling and own.dimension and own.dimension.mass)
    ]
