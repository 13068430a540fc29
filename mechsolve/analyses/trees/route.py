"""The route of a planar mechanism without closed loops."""

from collections.abc import Callable, Sequence
from functools import partial

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.analysis import Route, Work
from mechsolve.analyses.simulation.exports import motion
from mechsolve.analyses.trees import exports
from mechsolve.analyses.trees.page import TreePage
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem
from mechsolve.model.products import Equations, Motion
from mechsolve.verify import answers
from mechsolve.verify.checks import Check
from mechsolve.verify.marking import Compare
from mechsolve.verify.reuse import solve_again
from mechsolve.verify.solution import Solution, solve


class TreeRoute(Route[Solution, TreePage]):
    subject = "a mechanism without closed loops"

    def solve(
        self, problem: Problem, earlier: Solution | None = None
    ) -> tuple[Solution | None, list[Check]]:
        assert isinstance(problem.system, Mechanism)
        return solve_again(problem.system, earlier) if earlier else solve(problem.system)

    def text(self, solution: Solution, formula: Sum) -> str:
        return solution.derivation.text(formula)

    def compare(self, solution: Solution) -> Compare:
        later = solution.stages.at_once
        return partial(answers.compare, (later and later.derivation) or solution.derivation)

    def equations(self, work: Work[Solution]) -> Callable[[], Equations]:
        return partial(exports.equations, work.solution)

    def motion(self, work: Work[Solution]) -> Callable[[], Motion] | None:
        run = work.solution.trajectory or work.solution.stages.simulation
        return partial(motion, run) if run else None

    def page(self, work: Work[Solution], number: int, sections: Sequence[str]) -> TreePage:
        # The other forms of the equations are for readers who asked for the equations.
        if work.problem.find is None or work.problem.asks("equations"):
            sections = [*sections, "forms"]
        return TreePage(work.solution, work.checks, number, sections)


ROUTE = TreeRoute()
