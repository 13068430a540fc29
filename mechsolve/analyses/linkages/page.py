"""The page of a linkage."""

from collections.abc import Sequence
from functools import cached_property

from mechsolve.analyses.trees.page import TreePage
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.verify.checks import Check
from mechsolve.verify.loops.solution import LinkageSolution
from mechsolve.verify.sampling import InFloats
from mechsolve.verify.solution import Solution
from mechsolve.verify.steps import Domain


class LinkagePage(TreePage):
    def __init__(
        self, worked: LinkageSolution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        tree = Solution(derivation=worked.analysis.tree, cautions=worked.cautions)
        super().__init__(tree, checks, number, sections)
        self.worked, self.analysis, self.linkage = worked, worked.analysis, worked.analysis.linkage
        self.numeric, self.values = worked.stated, worked.start.values

    @cached_property
    def drawing(self) -> LinkageContext:
        return LinkageContext(self.worked, self)

    @cached_property
    def closed(self) -> Domain:
        """Any state in which the loops are closed."""
        return Domain(map(InFloats, self.worked.manifold()))
