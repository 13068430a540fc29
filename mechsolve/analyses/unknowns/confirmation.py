"""The check of the values found: the forward problem, solved twice, meets each condition."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from mechsolve.algebra.sums import ZERO
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.questions.what_if import what_if_of
from mechsolve.analyses.unknowns.residuals import Residuals, margins_of
from mechsolve.model.margins import Margin
from mechsolve.model.questions import Question, Setting
from mechsolve.model.unknowns import Equals, Impending, Requirement
from mechsolve.verify.checks import close, worst
from mechsolve.verify.results import Data, Result, Scalar

CHECK = "conditions"
_MET, _MET_IN_THE_LIMIT = 1e-6, 5e-3  # a speed that vanishes at a limit does so as a square root


class Met(NamedTuple):
    """An equation that a condition amounts to, with the checked answers to its questions."""

    condition: Requirement
    equation: Equals
    answers: list[Answer]
    margin: Margin | None = None  # of the contact that is about to give


def conditions_met(work: Work[Any]) -> list[Met]:
    return work.found.get(CHECK, [])


def confirmed(work: Work[Any]) -> Iterator[Result]:
    residuals = Residuals(what_if_of(work))
    mechanism = residuals.mechanism
    met = [own for condition in mechanism.conditions for own in _met(residuals, condition)]
    work.found[CHECK] = met
    for answer in (answer for own in met for answer in own.answers):
        if answer.found.whole:
            stages = residuals.what_if.solution(answer.question).stages
            work.require(stages.reach(answer.found.whole, answer.found.time))
        if not answer.check.passed:
            work.require([replace(answer.check, name=CHECK)])
    is_limit = any(own.finding.is_limit for own in mechanism.unknowns.values())
    error = worst(_error(residuals, own) for own in met)
    allowed = _MET_IN_THE_LIMIT if is_limit else _MET
    check = close(CHECK, error, allowed, "with the values found, a condition is missed")
    work.require([check])
    for name, unknown in mechanism.unknowns.items():
        dimension, values = mechanism.parameters[name].dimension, mechanism.values
        radians = unknown.unit.in_radians / unknown.unit.in_si
        value = Scalar(dimension, values[name], values=values, radians=radians, accuracy=1e-5)
        yield Result(("unknowns", name.name), value, check, name=name.name)
        if others := [x * unknown.unit.in_si for x in unknown.finding.others]:
            yield Result(("other_solutions", name.name), Data(others), check)


def _met(residuals: Residuals, condition: Requirement) -> Iterator[Met]:
    def answers(equation: Equals) -> list[Answer]:
        return [residuals.solver(own).answer(own) for own in equation.questions]

    if not isinstance(condition, Impending):
        for equation in residuals.equations(condition):
            yield Met(condition, equation, answers(equation))
        return
    found = []
    for margin in margins_of(condition, residuals.mechanism):
        equation = Equals(replace(condition.moment, quantity=margin.reserve), (Setting(ZERO),))
        found.append(Met(condition, equation, answers(equation), margin))
    found.sort(key=lambda own: _error(residuals, own))
    # Contacts that are tied together reach their limits together.
    yield from (own for own in found if own is found[0] or _error(residuals, own) < _MET)


def _error(residuals: Residuals, met: Met) -> float:
    """As a share of the sizes at hand. Each answer agrees with the second method's already."""
    answers = {own.question: own for own in met.answers}

    def number(question: Question) -> float | complex:
        x, *y = answers[question].numbers
        return complex(x, *y) if y else x

    left, right = residuals.sides(met.equation, number)
    sizes = [own.scale for own in met.answers]
    sizes += [own.found.peak(part) for own in met.answers for part in own.found.parts]
    return abs(left - right) / (max(abs(left), abs(right)) if right else max(sizes))
