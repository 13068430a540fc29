"""By how much a solution misses each condition."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.analyses.questions.basis import Values
from mechsolve.analyses.questions.routes import basis_of
from mechsolve.analyses.questions.solver import QuestionSolver
from mechsolve.analyses.questions.what_if import WhatIf
from mechsolve.derive.orientation import Survey
from mechsolve.model.asked import Quantity, Value
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.fields import GROUND
from mechsolve.model.margins import Margin, margins
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Question, Setting
from mechsolve.model.unknowns import Equals, Giving, Impending, Requirement, Steady

Number = float | complex
_ROUNDING = 1e-13  # of the two sides of an equation
_STILL = 1e-11  # a speed or an acceleration that is none


class Residuals:
    def __init__(self, what_if: WhatIf, times: list[float] | None = None) -> None:
        """A trial is hurried. It shares `times`, at which the other trials' moments came."""
        assert isinstance(what_if.problem.system, Mechanism)
        self.mechanism, self.what_if = what_if.problem.system, what_if
        self._solvers: dict[int, QuestionSolver] = {}
        self.number: Callable[[Question], Number] = cache(self._number)
        self._times = times

    def _number(self, question: Question) -> Number:
        solver = self.solver(question)
        number = solver.number(question)
        if self._times is not None and question.when:
            clock = replace(question, quantity=Value(subject=Sum.of(TIME)))
            if time := solver.number(clock).real:
                self._times.append(time)
        return number

    def solver(self, question: Question) -> QuestionSolver:
        solution = self.what_if.solution(question)
        if id(solution) not in self._solvers:
            self._solvers[id(solution)] = QuestionSolver(basis := basis_of(solution))
            if self._times is not None:
                basis.hurry(self._times)
        return self._solvers[id(solution)]

    def of(self, condition: Requirement) -> list[float]:
        """Each must vanish; but of an impending motion only one, with none below zero."""
        if isinstance(condition, Impending):
            return [self.reserve(condition, own) for own in self.margins(condition)]
        found = []
        for equation in self.equations(condition):
            left, right = self.sides(equation, self.number, self.mechanism.values)
            least, miss = _ROUNDING * max(abs(left), abs(right)), left - right
            found += [part if abs(part) > least else 0.0 for part in (miss.real, miss.imag)]
        return found

    def margins(self, condition: Impending) -> list[Margin]:
        self.what_if.solution(condition.moment)
        mechanism = self.what_if.problems[condition.moment.replaced].system
        assert isinstance(mechanism, Mechanism)
        return margins_of(condition, mechanism)

    def equations(self, condition: Equals | Steady) -> list[Equals]:
        if isinstance(condition, Equals):
            return [condition]
        if not self.mechanism.has_numbers:
            return unaccelerated(condition, self.mechanism)
        basis = self.solver(condition.moment).basis
        if basis.at_once:
            raise Fault("a contact lets go at once", "check the loads", condition.path)
        return unaccelerated(condition, basis.mechanism)

    def sides(
        self, equation: Equals, number: Callable[[Question], Number], values: Values
    ) -> tuple[Number, Number]:
        """Beside a scalar other than zero, a vector counts by its length."""
        left = number(equation.question)
        right: Number
        if equation.other:
            factor = 1.0 if equation.factor is None else evaluate(equation.factor, values)
            right = number(equation.other) * factor
        else:
            x, *y = (evaluate(own.value, values) for own in equation.target)
            if y and not isinstance(left, complex):
                raise Fault("this quantity is no vector", "give one value", equation.path)
            right = complex(x, *y) if y or not x else x
        if isinstance(left, complex) and not isinstance(right, complex):
            return abs(left), right
        if isinstance(right, complex) and not isinstance(left, complex):
            return left, abs(right)
        return left, right

    def reserve(self, condition: Impending, margin: Margin) -> float:
        """It is -inf where the contact has given."""
        reserve = self._read(condition, margin.reserve)
        return reserve if reserve > 0 and not self._is_giving(condition, margin) else -math.inf

    def at_their_limits(self, condition: Impending) -> list[Margin]:
        """Every contact that is about to slip, also if it is only tied to one that is named."""
        found = []
        for margin in self.margins(replace(condition, contacts=(), direction=None)):
            with suppress(Fault):
                if margin.way is Giving.SLIP and not self._is_giving(condition, margin):
                    found.append((margin, self._read(condition, margin.reserve)))
        largest = max((reserve for _, reserve in found), default=0)
        return [margin for margin, reserve in found if abs(reserve) < 1e-7 * largest]

    def _is_giving(self, condition: Impending, margin: Margin) -> bool:
        rates = (self._read(condition, quantity) for quantity in margin.motion)
        return next((rate > 0 for rate in rates if abs(rate) > _STILL), False)

    def _read(self, condition: Impending, quantity: Quantity) -> float:
        return self.number(replace(condition.moment, quantity=quantity)).real


def unaccelerated(condition: Steady, mechanism: Mechanism) -> list[Equals]:
    if not mechanism.independent:
        hint = "ask for a `drive`, or remove a coordinate from [motion]"
        raise Fault("no coordinate is free, so this condition says nothing", hint, condition.path)
    return [
        Equals(replace(condition.moment, quantity=Value(subject=Sum.of(ddot(q)))), (Setting(ZERO),))
        for q in mechanism.independent
    ]


def margins_of(condition: Impending, mechanism: Mechanism) -> list[Margin]:
    found = [own for own in margins(mechanism) if own.way in condition.ways]
    ways = " or ".join(condition.ways)
    hint = "for a slip, give a joint `friction`; otherwise name the body or the cord in `of`"
    names = list(dict.fromkeys(own.contact for own in found))
    for name in condition.contacts:
        if name not in names:
            message = f'nothing named "{name}" can give by {ways}'
            raise Fault(message, suggestion(name, names, hint), (*condition.path, "of"))
    found = [own for own in found if own.contact in (condition.contacts or names)]
    if not found:
        raise Fault(f"nothing here can give by {ways}", hint, condition.path)
    return [own for own in found if _goes_that_way(own, condition, mechanism)]


def _goes_that_way(margin: Margin, condition: Impending, mechanism: Mechanism) -> bool:
    if condition.direction is None or margin.way is not Giving.SLIP:
        return True
    survey, body = Survey(mechanism), mechanism.bodies.get(margin.contact)
    axis, along = getattr(body and body.joint, "axis", None), 0.0
    if body and axis is not None:
        wanted = survey.direction(GROUND, condition.direction)
        along = (survey.direction(body.parent, axis) / wanted).real
    if abs(along) < 1e-9:
        hint = "give a direction along its straight guide, or pick the case by the guess"
        message = f'this direction does not say which way "{margin.contact}" slips'
        raise Fault(message, hint, (*condition.path, "direction"))
    return along * margin.sense > 0
