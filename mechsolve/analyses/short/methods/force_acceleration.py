"""Force and acceleration: each free body's balances at a position, and the laws of its forces."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass

from mechsolve.algebra.sums import Sum, hold
from mechsolve.algebra.tidy import compact, tidy
from mechsolve.algebra.trig import quarter_turns
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.short.laws import Group, Law, Position, Turning, Variable
from mechsolve.analyses.short.methods import friction
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.sheet import Worksheet, sentence
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.newton_euler.free_bodies import Balance, FreeBody
from mechsolve.document.figures import Figure
from mechsolve.document.pages import View
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.fields import Place
from mechsolve.model.methods import Method

METHOD = Method.FORCE_ACCELERATION


def offer(sheet: Worksheet) -> None:
    mechanism = sheet.start.basis.mechanism
    if not (
        mechanism.forces or any(b.shape.mass or b.shape.inertia for b in mechanism.bodies.values())
    ):
        sheet.decline(METHOD, "nothing here has a mass, and no force acts")
        return
    for position in list(sheet.positions):
        offer_at(sheet, position)


def offer_at(sheet: Worksheet, position: Position) -> None:
    if derivation := position.derivation:
        for free in derivation.newton_euler.free_bodies.values():
            sheet.offer(*FreeBodyLaws(sheet, position, derivation, free).laws())
        friction.offer_at(sheet, position, derivation)


@dataclass(frozen=True)
class Diagrams(View):
    template = "short/free-body"

    body: Noun | None  # None if there is only one
    figure: Figure | None


class FreeBodyLaws(Group):
    def __init__(
        self, sheet: Worksheet, position: Position, derivation: Derivation, free: FreeBody
    ) -> None:
        self.sheet, self.position, self.free, self.body = sheet, position, free, free.body
        self.page, self.movement = sheet.page_at(position), derivation.newton_euler.movement
        self.values = sheet.values_at(position)

    def at(self, formula: Sum) -> Sum:
        return self.sheet.at(self.position, formula)

    def laws(self) -> list[Law]:
        found: list[Law] = []
        for balance in self.free.balances:
            found += self._moments(balance) if balance.axis is None else [self._forces(balance)]
        return found

    def introduction(self, used: Sequence[Law], pen: Pen) -> View | None:
        several = len(self.page.mechanism.bodies) > 1
        return Diagrams(self.page.noun(self.body) if several else None, None)

    def _forces(self, balance: Balance) -> Law:
        assert balance.axis is not None
        axis, checked = balance.axis, balance.equation
        left, right, mark = self.at(checked.lhs), self.at(checked.rhs), self._axis_mark(axis)
        heading = axis.at(self.values)
        if right.negative or (not right and mark in "xy" and heading.real + heading.imag < 0):
            left, right, heading = -left, -right, -heading
        quoted = sentence("forces", axis=mark, moves=bool(right))
        return Law(left, right, METHOD, quoted, cmath.phase(heading), group=self)

    def _axis_mark(self, axis: Vec) -> str:
        """n and t on a curve; x and y where the axis is level or upright; else x′ and y′."""
        velocity = self.movement.velocity(self.body.com)
        angles = [angle for _, angle in axis]
        turns = len(angles) > 1 or angles[0].has(self.page.mechanism.variables)
        if turns and self.body.joint.kind in ("polar", "slider"):
            along = quarter_turns(angles[0] - self.movement.angle(self.body.name))
            return "theta" if along[1] % 2 else "r"
        is_first = axis is self.free.balances[0].axis
        if turns:
            own = self.movement.travels[self.body.name].velocity or velocity
            return "t" if compact(own.dot(axis)) and (is_first or len(angles) == 1) else "n"
        rest, quarters = quarter_turns(angles[0])
        return ("y" if quarters % 2 else "x") + ("'" if rest else "")

    def _moments(self, balance: Balance) -> list[Law]:
        body, point, checked = self.body, self.free.moment_point, balance.equation
        assert point is not None
        letter = self.page.letter(point)
        mark = f"{letter.letter}{letter.sub}" if letter else ""
        alpha = self.at(hold(self.movement.turns[body.name].alpha * balance.sense))
        inertia, definitions = self._inertia(point, mark)
        right = inertia * alpha
        if not body.shape.mass or not alpha:
            right = self.at(checked.rhs)
        quoted = sentence("moments", point=letter, turns=bool(right))
        sense = Turning.CCW if balance.sense > 0 else Turning.CW
        law = Law(self.at(checked.lhs), right, METHOD, quoted, sense, group=self, cost=0.95)
        return [*definitions, law]

    def _inertia(self, point: Place, mark: str) -> tuple[Sum, list[Law]]:
        """About its centre of mass, or by the parallel-axis theorem about a fixed pin."""
        shape = self.body.shape
        arm = (self.movement.position(self.body.com) - self.movement.position(point)).held()
        formula = self.at(tidy(shape.inertia + hold(shape.mass) * arm.dot(arm)))
        if not shape.inertia or formula.lone_symbol is not None:
            return hold(formula), []
        variable = Variable(self.sheet.value(formula), dim.INERTIA, letter=Letter("I", mark))
        letter = self.sheet.letter(("inertia", self.body.name, formula), variable)
        return letter, [Law(letter, formula, group=self, cost=0.3)]
