"""The answers as results. They have one shape on every route."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.results import inequalities
from mechsolve.model.assumptions import Assumption
from mechsolve.verify.results import Data, Result, Scalar, Text, Vector


def results(answers: Sequence[Answer], text: Text) -> Iterator[Result]:
    if answers:
        yield Result(("questions",), Data([_head(own, text) for own in answers]), answers[0].check)
    for index, own in enumerate(answers):
        place, name = ("questions", index), own.question.name or ""
        yield Result((*place, "value"), _value(own), own.check, (*place, "formula"), name=name)


def _value(answer: Answer) -> Scalar | Vector:
    found, parts = answer.found, []
    for index, value in enumerate(answer.numbers):
        number = value if found.basis.has_numbers else None
        plain = Scalar(
            found.dimension, number, values=found.values, radians=answer.question.radians
        )
        part = found.basis.with_formula(answer, index, plain)
        mechanism = found.basis.whole.mechanism
        if not found.basis.has_numbers and part.reported is not None:
            closed = {name: own.finding.formula for name, own in mechanism.unknowns.items()}
            part = replace(
                part, reported=part.reported.subs({s: f for s, f in closed.items() if f})
            )
        elif answer.question.replaced or mechanism.unknowns:
            # An unknown follows the other parameters, so a formula is marked by solving again.
            part = replace(plain, noise=part.noise, reported=part.reported, accuracy=1e-5)
        parts.append(part)
    return Vector(parts) if parts[1:] else parts[0]


def _head(answer: Answer, text: Text) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": answer.question.name}
    if answer.question.part:
        entry["part"] = answer.question.part.letter
    if answer.working and answer.working.assumptions:
        entry["assumptions"] = [_assumption(own, text) for own in answer.working.assumptions]
    if answer.found.basis.has_numbers:
        entry["time"] = answer.found.time
    return entry


def _assumption(assumption: Assumption, text: Text) -> dict[str, Any]:
    entry: dict[str, Any] = {"kind": assumption.kind}
    if assumption.body:
        entry |= {"body": assumption.body, "sense": assumption.sense}
    return entry | {"conditions": inequalities(assumption.conditions, text)}
