"""The route of a truss."""

from collections.abc import Sequence

from mechsolve.analyses.analysis import Route, Work
from mechsolve.analyses.page import Page
from mechsolve.verify.trusses.gate import TrussSolution


class TrussRoute(Route[TrussSolution, Page]):
    def page(self, work: Work[TrussSolution], number: int, sections: Sequence[str]) -> Page:
        return Page(work.solution.structure, work.checks, number, sections)


ROUTE = TrussRoute()
