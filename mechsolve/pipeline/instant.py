"""Keeps back whatever would rest on a value that [instant] leaves out."""

import cmath
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import with_rates
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.catalogue import route_of
from mechsolve.model.asked.base import components
from mechsolve.model.dimensions import ANGLE
from mechsolve.model.faults import Fault
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Question
from mechsolve.pipeline.kinds import read_problem
from mechsolve.spec.diagnostics import BadInput
from mechsolve.spec.source import Source
from mechsolve.verify.results import Result

_OF_THE_WHOLE_STATE = {"reactions", "drives", "constraint_forces", "accelerations", "stages"}


def without_supposed(source: Source, work: Work[Any], results: list[Result]) -> list[Result]:
    """Refuses a question whose answer changes with such a value, and drops such other results."""
    mechanism = work.problem.system
    if not (isinstance(mechanism, Mechanism) and mechanism.instant and mechanism.instant.supposed):
        return results
    source.refuse(list(_faults(source, work, mechanism)))
    names = {own.name for own in _unfixed(mechanism)}
    return [
        own
        for own in results
        if own.path[0] == "questions"
        or not (own.path[0] in _OF_THE_WHOLE_STATE or names.intersection(own.path[:2]))
    ]


def _unfixed(mechanism: Mechanism) -> set[Symbol]:
    """With a position or a rate, the higher rates that the constraints or the forces give."""
    assert mechanism.instant
    unfixed, stated = set(mechanism.instant.unfixed), mechanism.instant.stated
    if not unfixed <= mechanism.accelerations:
        unfixed |= mechanism.accelerations - stated.keys()
    if not unfixed <= mechanism.accelerations | mechanism.rates:
        unfixed |= mechanism.rates - stated.keys()
    return unfixed


def _faults(source: Source, work: Work[Any], mechanism: Mechanism) -> Iterator[Fault]:
    from mechsolve.analyses.questions.routes import answered

    assert mechanism.instant
    fixed = {*mechanism.parameters, *with_rates(mechanism.coordinates)} - _unfixed(mechanism)
    doubtful = {}
    for index, answer in enumerate(answered(work.solution, mechanism.posed)):
        parts = components(answer.found.basis.formula(answer.question.quantity))
        if (
            mechanism.events
            or answer.found.search
            or not all(own.symbols <= fixed for own in parts)
        ):
            doubtful[index] = answer
    for name in mechanism.instant.supposed:
        others = _with_another(source, work, name, list(doubtful)) if doubtful else {}
        for index, answer in list(doubtful.items()):
            ours, other = complex(*answer.numbers), others.get(index, cmath.inf)
            if abs(other - ours) > 1e-6 * max(answer.scale, abs(ours)):
                yield _lacking(name, doubtful.pop(index).question)


def _with_another(
    source: Source, work: Work[Any], name: Symbol, indices: list[int]
) -> dict[int, complex]:
    """The answers with another value in place of the 0. None, if the problem then fails."""
    from mechsolve.analyses.questions.routes import answered

    system: Any = work.problem.system
    q = next(q for q in system.coordinates if name in with_rates([q]))
    unit = "rad" if system.coordinates[q] == ANGLE else "m"
    value = f"0.37 {unit}{('', '/s', '/s^2')[with_rates([q]).index(name)]}"
    stated = {**source.data["instant"], name.name: value}
    try:
        problem, _ = read_problem(replace(source, data=source.data | {"instant": stated}), system)
        solution, _ = route_of(problem.route).solve(problem, work.solution)
        posed = problem.system.posed  # type: ignore[attr-defined]
        answers = answered(solution, [posed[index] for index in indices]) if solution else []
    except (BadInput, Fault):
        return {}
    return {index: complex(*own.numbers) for index, own in zip(indices, answers, strict=False)}


def _lacking(name: Symbol, question: Question) -> Fault:
    hint = f"add {name} to [instant], as 0 if it is zero"
    return Fault(f"this depends on {name}, which the instant does not give", hint, question.path)
