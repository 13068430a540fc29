"""The route of a mechanism that is too large for algebra."""

from collections.abc import Sequence

from mechsolve.analyses.analysis import Route, Work
from mechsolve.analyses.partitioned.page import NumericPage
from mechsolve.verify.partitioned.solution import NumericSolution


class NumericRoute(Route[NumericSolution, NumericPage]):
    def page(
        self, work: Work[NumericSolution], number: int, sections: Sequence[str]
    ) -> NumericPage:
        return NumericPage(work.solution, work.checks, number, sections)


ROUTE = NumericRoute()
