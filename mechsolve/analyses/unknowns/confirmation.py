"""The check of the values found: the forward problem, solved twice, meets each condition."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from mechsolve.algebra.sums import ZERO
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.questions.what_if import what_if_of
from mechsolve.analyses.unknowns.residuals import Residuals
from mechsolve.model.assumptions import Condition
from mechsolve.model.faults import Fault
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
    met = list(_met(residuals))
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
    if not (check.passed or mechanism.has_numbers):
        message = (
            "in symbols, the conditions do not fit the way that the contacts are taken to move"
        )
        raise Fault(message, "give every symbol a value", ("conditions", 0))
    work.require([check])
    for name, unknown in mechanism.unknowns.items():
        dimension, values = mechanism.parameters[name].dimension, mechanism.values
        if (formula := unknown.finding.formula) is not None:
            assumed = [c for own in met for c in _assumed(own.answers)]
            value = Scalar(dimension, None, formula, {}, assumed=assumed)
            path = ("unknowns", name.name)
            yield Result(path, value, check, path, name=name.name)
            continue
        radians = unknown.unit.in_radians / unknown.unit.in_si
        value = Scalar(dimension, values[name], values=values, radians=radians, accuracy=1e-5)
        yield Result(("unknowns", name.name), value, check, name=name.name)
        if others := [x * unknown.unit.in_si for x in unknown.finding.others]:
            yield Result(("other_solutions", name.name), Data(others), check)


def _assumed(answers: list[Answer]) -> list[Condition]:
    """The inequalities of the case. One that the unknown just meets would rest on rounding."""
    workings = (own.working for own in answers if own.working)
    found = [c for working in workings for own in working.assumptions for c in own.conditions]
    return [own for own in found if own.strict]


def _equations(residuals: Residuals, condition: Requirement) -> list[Met]:
    """Not yet answered. An impending motion has one for each margin."""
    if not isinstance(condition, Impending):
        return [Met(condition, own, []) for own in residuals.equations(condition)]
    zero, named = (Setting(ZERO),), residuals.margins(condition)
    tied = residuals.at_their_limits(condition) if residuals.mechanism.has_numbers else []
    return [
        Met(condition, Equals(replace(condition.moment, quantity=own.reserve), zero), [], own)
        for own in (*named, *(own for own in tied if own not in named))
    ]


def _met(residuals: Residuals) -> Iterator[Met]:
    mechanism, what_if = residuals.mechanism, residuals.what_if
    groups = [_equations(residuals, condition) for condition in mechanism.conditions]
    # All at once, so that they share the basis of one motion.
    questions = [q for group in groups for own in group for q in own.equation.questions]
    what_if.answered([*questions, *mechanism.questions])
    for group in groups:
        found = [own._replace(answers=what_if.answered(own.equation.questions)) for own in group]
        if found[0].margin:
            # The nearest to giving; and contacts that are tied to it, which give with it.
            least = min(_error(residuals, own) for own in found)
            found = [own for own in found if _error(residuals, own) <= max(least, _MET)]
        yield from found


def _error(residuals: Residuals, met: Met) -> float:
    """As a share of the sizes at hand. Each answer agrees with the second method's already."""
    answers = {own.question: own for own in met.answers}

    def number(question: Question) -> float | complex:
        x, *y = answers[question].numbers
        return complex(x, *y) if y else x

    left, right = residuals.sides(met.equation, number, met.answers[0].found.values)
    sizes = [own.scale for own in met.answers]
    sizes += [own.found.peak(part) for own in met.answers for part in own.found.parts]
    return abs(left - right) / (max(abs(left), abs(right)) if right else max(sizes))
