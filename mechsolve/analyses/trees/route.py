"""The route of a planar mechanism without closed loops."""

from collections.abc import Sequence

from mechsolve.analyses.analysis import Route, Work
from mechsolve.analyses.trees.page import TreePage
from mechsolve.verify.solution import Solution


class TreeRoute(Route[Solution, TreePage]):
    def page(self, work: Work[Solution], number: int, sections: Sequence[str]) -> TreePage:
        # The other forms of the equations are for readers who asked for the equations.
        if work.problem.find is None or work.problem.asks("equations"):
            sections = [*sections, "forms"]
        return TreePage(work.solution, work.checks, number, sections)


ROUTE = TreeRoute()
