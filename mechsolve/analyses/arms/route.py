"""The route of an arm."""

from collections.abc import Sequence

from mechsolve.analyses.analysis import Route, Work
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.verify.arms.solution import ArmSolution


class ArmRoute(Route[ArmSolution, ArmPage]):
    keeps_order = False  # later sections use the notation of earlier ones

    def page(self, work: Work[ArmSolution], number: int, sections: Sequence[str]) -> ArmPage:
        return ArmPage(work.solution, work.checks, number, sections, work.found)


ROUTE = ArmRoute()
