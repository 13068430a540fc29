"""The route of an arm."""

from collections.abc import Sequence

from mechsolve.analyses.analysis import Route, Work
from mechsolve.analyses.page import Page
from mechsolve.verify.arms.solution import ArmSolution


class ArmRoute(Route[ArmSolution, Page]):
    keeps_order = False  # later sections use the notation of earlier ones

    def page(self, work: Work[ArmSolution], number: int, sections: Sequence[str]) -> Page:
        return Page(work.solution.arm, work.checks, number, sections)


ROUTE = ArmRoute()
