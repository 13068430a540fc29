"""The sections of the numeric route's working. The method is always shown."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from mechsolve.analyses import cross_check
from mechsolve.analyses.analysis import Always, Analysis, Work
from mechsolve.analyses.partitioned import constraints, dynamics, partition, reactions, results
from mechsolve.analyses.partitioned.page import NumericPage
from mechsolve.document.pages import View
from mechsolve.verify.partitioned.solution import NumericSolution
from mechsolve.verify.partitioned.virtual_power import AGREEMENT
from mechsolve.verify.results import Result


class Constraints(Always[NumericSolution, NumericPage]):
    name = "mobility"
    is_working = True

    def run(self, work: Work[NumericSolution]) -> Iterable[Result]:
        return results.mobility(work)

    def view(self, page: NumericPage, work: Work[NumericSolution]) -> View:
        return constraints.view(page.cartesian)

    def key(self, page: NumericPage, work: Work[NumericSolution], view: Any) -> View | None:
        return constraints.Freedoms(work.solution.engine.freedoms + len(page.mechanism.motion))


class Partitioning(Always[NumericSolution, NumericPage]):
    name = "partitioning"
    also = ("kinematics",)
    rests_on = ("mobility",)
    is_working = True

    def view(self, page: NumericPage, work: Work[NumericSolution]) -> View:
        return partition.view(page.cartesian) or partition.Unconstrained()


class Equations(Always[NumericSolution, NumericPage]):
    name = "equations"
    also = ("newton-euler", "lagrange")
    rests_on = ("partitioning",)
    is_working = True

    def view(self, page: NumericPage, work: Work[NumericSolution]) -> View:
        return dynamics.view(page.cartesian)


class Reactions(Analysis[NumericSolution, NumericPage]):
    """The state, the accelerations and the forces at the start."""

    name = "reactions"
    supposes_contact = True
    also = ("position", "velocity", "acceleration")
    rests_on = ("equations",)

    def run(self, work: Work[NumericSolution]) -> Iterable[Result]:
        return results.at_start(work)

    def by_default(self, work: Work[NumericSolution]) -> bool:
        return bool(work.solution.run or "small motions" not in work.found)

    def view(self, page: NumericPage, work: Work[NumericSolution]) -> View:
        return reactions.view(page)

    def key(self, page: NumericPage, work: Work[NumericSolution], view: Any) -> View | None:
        return reactions.AtStartKey.of(view)


class CrossCheck(Always[NumericSolution, NumericPage]):
    name = "cross-check"

    def view(self, page: NumericPage, work: Work[NumericSolution]) -> View:
        return replace(
            cross_check.view(page),
            numeric_digits=cross_check.digits(AGREEMENT),
            numeric_states=work.solution.compared,
        )
