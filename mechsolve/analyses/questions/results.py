"""The answers to the questions in `find`. They have one shape on every route."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import Sum, exact
from mechsolve.algebra.syntax import to_syntax
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.results import inequalities
from mechsolve.model.assumptions import Assumption
from mechsolve.model.questions import Question
from mechsolve.verify.checks import Check
from mechsolve.verify.results import (
    Data,
    Result,
    Scalar,
    Text,
    Vector,
)

if TYPE_CHECKING:
    from mechsolve.verify.findings import Finding
    from mechsolve.verify.loops.solution import LinkageSolution
    from mechsolve.verify.partitioned.solution import NumericSolution
    from mechsolve.verify.solution import Solution


@dataclass(frozen=True)
class Answered:
    question: Question
    value: Scalar | Vector
    check: Check
    time: float | None  # None without numbers
    assumptions: Sequence[Assumption] = ()


def results(answers: Sequence[Answered], text: Text) -> Iterator[Result]:
    for index, own in enumerate(answers):
        if not index:
            heads = [_head(answer, text) for answer in answers]
            yield Result(("questions",), Data(heads), own.check)
        place, name = ("questions", index), own.question.name or ""
        yield Result((*place, "value"), own.value, own.check, (*place, "formula"), name=name)


def _head(answer: Answered, text: Text) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": answer.question.name}
    if answer.assumptions:
        entry["assumptions"] = [_assumption(own, text) for own in answer.assumptions]
    if answer.time is not None:
        entry["time"] = answer.time
    return entry


def _assumption(assumption: Assumption, text: Text) -> dict[str, Any]:
    entry: dict[str, Any] = {"kind": assumption.kind}
    if assumption.body:
        entry |= {"body": assumption.body, "sense": assumption.sense}
    return entry | {"conditions": inequalities(assumption.conditions, text)}


def _one_or_both(parts: list[Scalar]) -> Scalar | Vector:
    return Vector(parts) if parts[1:] else parts[0]


def of_tree(work: Work[Solution]) -> Iterator[Result]:
    solution = work.solution
    answers = [
        Answered(
            own.question,
            _with_formula(solution, own),
            own.check,
            own.moment.values[TIME] if solution.mechanism.has_numbers else None,
            own.assumptions,
        )
        for own in solution.findings
    ]
    return results(answers, solution.derivation.text)


def _with_formula(solution: Solution, finding: Finding) -> Scalar | Vector:
    mechanism, moment = solution.mechanism, finding.moment
    state = {
        name: exact(value)
        for name, value in moment.values.items()
        if name not in mechanism.parameters
    }
    state |= moment.known | finding.solved
    # Numbers that a simulation or a numeric solve gave hold only for the given parameters.
    fixed = set(mechanism.parameters) | set(moment.known)
    if finding.question.when is None and finding.question.extreme is None:
        fixed |= set(mechanism.initial) | {TIME}
    elif finding.route or finding.uniform:
        fixed |= set(moment.values) - mechanism.variables - set(solution.derivation.definitions)
        fixed |= {getattr(finding.question.when, "variable", TIME)}
        fixed -= {TIME} if finding.route else set()
    parts = [
        Scalar(
            finding.measure.dimension,
            number if mechanism.has_numbers else None,
            formula if formula.symbols <= fixed else None,
            state,
            moment.values,
            radians=finding.question.radians,
            simulated=frozenset(state) - fixed,
            assumed=[c for own in finding.assumptions for c in own.conditions],
            reported=formula,
        )
        for number, formula in zip(finding.numbers, finding.formulae, strict=True)
    ]
    return _one_or_both(parts)


def of_linkage(work: Work[LinkageSolution]) -> Iterator[Result]:
    from mechsolve.analyses.linkages.results import closed_states

    solution, answers = work.solution, []
    linkage = solution.analysis.linkage
    known = {TIME, *linkage.parameters, *linkage.inputs, *with_rates(linkage.owners)}
    for own in solution.findings:
        parts, dimension = [], own.measure.dimension
        for formula, number in zip(own.parts, own.numbers, strict=True):
            if solution.stated:
                value = Scalar(
                    dimension, number, values=own.instant.values, radians=own.question.radians
                )
                # A joint's force has no formula of its own, but only the page's letter.
                parts.append(
                    replace(value, reported=formula if formula.symbols <= known else exact(number))
                )
            else:
                parts.append(
                    replace(closed_states(work).general(formula, dimension), reported=formula)
                )
        time = own.instant.time if solution.stated else None
        answers.append(Answered(own.question, _one_or_both(parts), own.check, time))
    return results(answers, solution.analysis.tree.text)


def in_numbers(work: Work[NumericSolution]) -> Iterator[Result]:
    """Only a `value` has a formula here. For any other question it is the number."""
    answers = []
    for own in work.solution.findings:
        question, value = own.question, own.value
        numbers = [value.real, value.imag] if isinstance(value, complex) else [value]
        parts = [
            Scalar(
                own.reading.dimension,
                number,
                values=own.snapshot.values,
                radians=question.radians,
                noise=1e-6 * abs(value) + 1e-9,
                reported=question.subject if isinstance(question.subject, Sum) else exact(number),
            )
            for number in numbers
        ]
        check = own.check or work.check("equations of motion")
        answers.append(Answered(question, _one_or_both(parts), check, own.snapshot.time))
    return results(answers, to_syntax)
