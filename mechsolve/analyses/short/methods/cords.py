"""A cord's length is constant, and so its rates vanish: 2 s_B + s_A = l."""

from collections.abc import Sequence
from dataclasses import dataclass

from mechsolve.algebra.rates import rate
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.tidy import tidy
from mechsolve.analyses.short.laws import Group, Law, Position
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase
from mechsolve.model.constraints import Cord


def offer(sheet: Worksheet) -> None:
    groups: dict[Sum, Length] = {}
    for position in sheet.positions:
        if not (derivation := position.derivation):
            continue
        mechanism, movement = derivation.mechanism, derivation.newton_euler.movement
        for cord in (own for own in mechanism.constraints if isinstance(own, Cord)):
            for q, _ in cord.taut_at if position is sheet.start else ():
                there = sheet.at(position, Sum.of(q)) if q in mechanism.initial else ZERO
                if q in mechanism.dependent and there.lone_symbol is not None:
                    sheet.change(there, stated=True, written=mechanism.initial[q].written)
            length = tidy(cord.spanned(movement))
            sign = -1 if length.negative else 1
            group = groups.setdefault(length, Length(position, length * sign, len(groups)))
            speed = tidy(rate(length * sign, mechanism.coordinates))
            gain = tidy(rate(speed, mechanism.coordinates))
            constant = cord.taut_length * sign
            for order, sides in enumerate(((length * sign, constant), (speed, ZERO), (gain, ZERO))):
                left, right = (sheet.at(position, side) for side in sides)
                quoted = Phrase("masses.cord", order=order)
                sheet.offer(Law(left, right, quoted=quoted, group=group, cost=0.7))


@dataclass(frozen=True)
class LengthView(View):
    template = "short/cord"

    equation: Step
    is_first: bool


class Length(Group):
    def __init__(self, position: Position, length: Sum, index: int) -> None:
        self.position, self.length, self.index = position, length, index

    def introduction(self, used: Sequence[Law], pen: Pen) -> View | None:
        """In any state, so in the mechanism's own letters. The constant means the start's value."""
        page = pen.sheet.page_at(self.position)
        namer = page.system.namer
        letter = next((own for own in ("l", "L") if namer.is_free(own)), "C")
        several = sum(isinstance(own, Cord) for own in page.mechanism.constraints) > 1
        constant = Name(letter, subscript(self.index) if several else "", means=self.length)
        equation = page.step(page.math(self.length), constant, on=page.unconstrained)
        return LengthView(equation, pen.is_new(Length))
