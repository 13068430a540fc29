"""The route of a mechanism with closed loops."""

from collections.abc import Sequence

from mechsolve.analyses.analysis import Route, Work
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.verify.loops.solution import LinkageSolution


class LinkageRoute(Route[LinkageSolution, LinkagePage]):
    def page(
        self, work: Work[LinkageSolution], number: int, sections: Sequence[str]
    ) -> LinkagePage:
        return LinkagePage(work.solution, work.checks, number, sections)


ROUTE = LinkageRoute()
