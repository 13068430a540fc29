"""The same problem with some parameters replaced, for a question that has the key `with`."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.analysis import Work
from mechsolve.analyses.catalogue import route_of
from mechsolve.analyses.questions.routes import answered
from mechsolve.analyses.questions.solver import Answer
from mechsolve.model.faults import Fault, located
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem
from mechsolve.model.questions import Question, Replaced
from mechsolve.model.substitution import substituted
from mechsolve.verify.checks import Check
from mechsolve.verify.results import Unchecked

Solutions = dict[Replaced | None, Any]
_KEPT = ("parameters", "unknowns", "conditions", "find", "answers", "parts")


class WhatIf:
    """Each set of replacements is solved once, through the same gate as the file itself."""

    def __init__(
        self, problem: Problem, solution: Any, checks: list[Check], earlier: Solutions | None = None
    ) -> None:
        """A check that fails is added to `checks`. `earlier` is of the file with other values."""
        self.problem, self.checks, self._earlier = problem, checks, earlier or {}
        self.solutions: Solutions = {None: solution}
        self.problems: dict[Replaced | None, Problem] = {None: problem}
        self._answers: dict[Question, Answer] = {}

    def solution(self, question: Question) -> Any:
        """Raises Unchecked if a check has failed."""
        if (replaced := question.replaced) and replaced not in self.solutions:
            assert isinstance(self.problem.system, Mechanism)
            with located(question.path):
                problem = replace(self.problem, system=with_replaced(self.problem.system, replaced))
                solution, checks = route_of(problem.route).solve(
                    problem, self._earlier.get(replaced)
                )
            self.checks += [check for check in checks if not check.passed]
            if solution is None:
                raise Unchecked(self.checks[-1].name)
            self.problems[replaced], self.solutions[replaced] = problem, solution
        return self.solutions[replaced]

    def answered(self, questions: Sequence[Question]) -> list[Answer]:
        """Those that are asked together share their made-up values, if they need any."""
        groups: dict[Replaced | None, list[Question]] = {}
        for question in questions:
            if question not in self._answers:
                groups.setdefault(question.replaced, []).append(question)
        for own in groups.values():
            self._answers.update(zip(own, answered(self.solution(own[0]), own), strict=True))
        return [self._answers[question] for question in questions]


def what_if_of(work: Work[Any]) -> WhatIf:
    return work.found.setdefault("what if", WhatIf(work.problem, work.solution, work.checks))


def with_replaced(mechanism: Mechanism, replaced: Replaced) -> Mechanism:
    """Every parameter keeps its value, so the working of both can share its letters."""
    if not mechanism.has_numbers:
        raise Fault("`with` needs numbers", "give every symbol a value, or write two files")
    formulae, namer = dict(replaced.formulae), mechanism.namer.copy()
    for name in formulae:
        try:
            value = evaluate(formulae[name], mechanism.values)
        except UNDEFINED:
            raise Fault(f"`with` leaves {name} without a value", "check its formula") from None
        if mechanism.is_a_size(name) and value < 0:
            raise Fault(f"`with` makes {name} negative", "check its sign")
    preloads: dict[Symbol, Symbol] = {}
    for case in dict.fromkeys([*(own.replaced for own in mechanism.posed), replaced]):
        if case:  # each has its own preloads, so it needs its own letters for them
            preloads = {name: namer.fresh(name.name) for name in mechanism.static}
        if case == replaced:
            break
    formulae |= {name: Sum.of(own) for name, own in preloads.items()}
    parameters = {preloads.get(name, name): own for name, own in mechanism.parameters.items()}
    parts = substituted(described(mechanism), formulae)
    parts |= {"parameters": parameters, "static": tuple(preloads.values()), "namer": namer}
    return replace(mechanism, **parts)


def described(mechanism: Mechanism) -> dict[str, Any]:
    """Its fields that say what the system is, and not what is asked of it."""
    keys = (own.name for own in fields(mechanism) if own.name not in _KEPT)
    return {key: getattr(mechanism, key) for key in keys}
