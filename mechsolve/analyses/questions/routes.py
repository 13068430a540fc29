"""From a route's solution to its answers. Each route's modules are imported only for it."""

from collections.abc import Sequence
from typing import Any

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.questions.basis import Basis
from mechsolve.analyses.questions.solver import Answer, QuestionSolver
from mechsolve.model.questions import Question
from mechsolve.verify.solution import Solution


def basis_of(solution: Any) -> Basis:
    """Of a tree that has numbers, of a linkage, or of a mechanism that is solved numerically."""
    basis, later = _of_route(solution), solution.stages.at_once
    basis.at_once = later and later.stage
    return basis


def basis_for(work: Work[Any]) -> Basis:
    """That of the file's questions, if it has any. In symbols, its values are made up."""
    for answer in work.found.get("answers", ()):
        if not answer.question.replaced:
            return answer.found.basis.whole
    solution = work.solution
    if isinstance(solution, Solution) and not solution.mechanism.has_numbers:
        from mechsolve.analyses.questions.cases import first_case

        return first_case(solution.derivation)
    return basis_of(solution)


def _of_route(solution: Any) -> Basis:
    if isinstance(solution, Solution):
        from mechsolve.analyses.questions.on_trees import TreeBasis

        motion = solution.trajectory or solution.stages.simulation
        return TreeBasis(solution.derivation, solution.mechanism.values, motion)
    from mechsolve.analyses.questions.in_numbers import NumericBasis
    from mechsolve.verify.partitioned.solution import NumericSolution

    if isinstance(solution, NumericSolution):
        basis = NumericBasis(solution.engine, solution.run or solution.stages.simulation)
        if solution.run and solution.second_run:
            basis.second_runs[solution.run] = solution.second_run
        return basis
    from mechsolve.analyses.questions.on_linkages import LinkageBasis

    return LinkageBasis(solution)


def answered(solution: Any, questions: Sequence[Question]) -> list[Answer]:
    """Each carries its check, which the caller must require."""
    if isinstance(solution, Solution) and not solution.mechanism.has_numbers:
        from mechsolve.analyses.questions.cases import in_symbols

        return in_symbols(solution.derivation, questions)
    return list(map(QuestionSolver(basis_of(solution)).answer, questions))
