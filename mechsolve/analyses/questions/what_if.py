"""The same problem with some parameters replaced, for a question that has the key `with`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.catalogue import route_of
from mechsolve.analyses.questions.routes import answered
from mechsolve.analyses.questions.solver import Answer
from mechsolve.model.faults import Fault, located
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem
from mechsolve.model.questions import Question, Replaced
from mechsolve.verify.checks import Check
from mechsolve.verify.results import Unchecked


class WhatIf:
    """Each set of replacements is solved once, through the same gate as the file itself."""

    def __init__(self, problem: Problem, solution: Any, checks: list[Check] | None = None) -> None:
        self.problem, self.checks = problem, [] if checks is None else checks
        self._solutions: dict[Replaced, Any] = {(): solution}

    def solution(self, question: Question) -> Any:
        """Raises Unchecked if a check has failed."""
        if question.replaced not in self._solutions:
            assert isinstance(self.problem.system, Mechanism)
            with located(question.path):
                changed = with_replaced(self.problem.system, question.replaced)
            route = route_of(self.problem.route)
            solution, checks = route.solve(
                replace(self.problem, system=changed), self._solutions[()]
            )
            self.checks += [check for check in checks if not check.passed]
            if solution is None:
                raise Unchecked(self.checks[-1].name)
            self._solutions[question.replaced] = solution
        return self._solutions[question.replaced]

    def answered(self, questions: Sequence[Question]) -> list[Answer]:
        groups: dict[Replaced, list[Question]] = {}
        for question in questions:
            groups.setdefault(question.replaced, []).append(question)
        found = (answered(self.solution(own[0]), own) for own in groups.values())
        by_question = dict(zip(chain(*groups.values()), chain(*found), strict=True))
        return [by_question[question] for question in questions]


def what_if_of(work: Work[Any]) -> WhatIf:
    return work.found.setdefault("what if", WhatIf(work.problem, work.solution, work.checks))


def with_replaced(mechanism: Mechanism, replaced: Replaced) -> Mechanism:
    """The new values are worked out from the old ones, and derived parameters follow them."""
    if not mechanism.has_numbers:
        raise Fault("`with` needs numbers", "give every symbol a value")
    parameters = dict(mechanism.parameters)
    try:
        for name, setting in replaced:
            value = evaluate(setting.value, mechanism.values)
            parameters[name] = replace(parameters[name], value=value, definition=None, written=None)
        changed = replace(mechanism, parameters=dict(parameters))
        for name, own in parameters.items():
            if own.definition is not None:
                value = evaluate(changed.expanded(own.definition), changed.values)
                parameters[name] = replace(own, value=value)
    except UNDEFINED:
        raise Fault("with these replacements a parameter has no value", "check `with`") from None
    changed = replace(mechanism, parameters=parameters)
    for name, value in changed.values.items():
        if mechanism.is_a_size(name) and value < 0 <= mechanism.values[name]:
            raise Fault(f"`with` makes {name} negative", "check its sign")
    return changed
