"""The route of a truss."""

from collections.abc import Sequence

from mechsolve.analyses.analysis import Route, Work
from mechsolve.analyses.trusses.page import TrussPage
from mechsolve.analyses.trusses.solution import TrussSolution, solve_truss
from mechsolve.model.problem import Problem
from mechsolve.model.structure import Structure
from mechsolve.verify.checks import Check


class TrussRoute(Route[TrussSolution, TrussPage]):
    subject = "a truss"
    advice = (
        "if the truss is nearly a mechanism, or its stiffnesses differ by 1e9, mend that; "
        "else report this file"
    )

    def solve(
        self, problem: Problem, earlier: TrussSolution | None = None
    ) -> tuple[TrussSolution | None, list[Check]]:
        assert isinstance(problem.system, Structure)
        return solve_truss(problem.system)

    def page(self, work: Work[TrussSolution], number: int, sections: Sequence[str]) -> TrussPage:
        return TrussPage(work.solution, work.checks, number, sections)


ROUTE = TrussRoute()
