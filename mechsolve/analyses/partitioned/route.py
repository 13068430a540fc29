"""The route of a mechanism that is too large for algebra."""

from collections.abc import Callable, Sequence
from functools import partial

from mechsolve.analyses.analysis import Route, Work
from mechsolve.analyses.partitioned.page import NumericPage
from mechsolve.analyses.simulation.exports import motion
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.problem import Problem
from mechsolve.model.products import Motion
from mechsolve.simulate.partitioned.assemblies import require_one_assembly
from mechsolve.verify.checks import Check
from mechsolve.verify.partitioned.solution import NumericSolution, solve


class NumericRoute(Route[NumericSolution, NumericPage]):
    subject = "a mechanism that is solved numerically"

    def solve(
        self, problem: Problem, earlier: NumericSolution | None = None
    ) -> tuple[NumericSolution | None, list[Check]]:
        assert isinstance(problem.system, Mechanism)
        solution, checks = solve(problem.system)
        if solution:
            require_one_assembly(solution.engine)
        return solution, checks

    def motion(self, work: Work[NumericSolution]) -> Callable[[], Motion] | None:
        run = work.solution.run or work.solution.stages.simulation
        return partial(motion, run) if run else None

    def page(
        self, work: Work[NumericSolution], number: int, sections: Sequence[str]
    ) -> NumericPage:
        return NumericPage(work.solution, work.checks, number, sections)


ROUTE = NumericRoute()
