"""The sections on the motion in time. Each imports its view, so that a route loads no other's."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from mechsolve.algebra.rates import TIME
from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.arms.needs import a_derivation
from mechsolve.analyses.simulation import results
from mechsolve.document.pages import Section, View
from mechsolve.document.words import Phrase
from mechsolve.verify.results import Result

if TYPE_CHECKING:
    from mechsolve.analyses.arms.page import ArmPage
    from mechsolve.analyses.linkages.page import LinkagePage
    from mechsolve.analyses.partitioned.page import NumericPage
    from mechsolve.analyses.simulation.view import Simulation
    from mechsolve.analyses.trees.page import TreePage
    from mechsolve.verify.arms.solution import ArmSolution
    from mechsolve.verify.loops.solution import LinkageSolution
    from mechsolve.verify.partitioned.solution import NumericSolution
    from mechsolve.verify.solution import Solution


class OfTree(Analysis["Solution", "TreePage"]):
    name = "simulation"

    def run(self, work: Work[Solution]) -> Iterable[Result]:
        return results.of_tree(work)

    def lacks(self, work: Work[Solution]) -> Phrase | None:
        return None if work.solution.trajectory else Phrase("lacks.values")

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        from mechsolve.analyses.simulation import of_tree

        return of_tree.view(page)


class Cycle(Analysis["LinkageSolution", "LinkagePage"]):
    name = "cycle"
    rests_on = ("acceleration",)

    def lacks(self, work: Work[LinkageSolution]) -> Phrase | None:
        return None if work.solution.cycle else Phrase("lacks.state")

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        from mechsolve.analyses.linkages import cycle

        return cycle.view(page)

    def key(self, page: LinkagePage, work: Work[LinkageSolution], view: Any) -> View | None:
        from mechsolve.analyses.linkages import cycle

        return cycle.key(view)


class OfLinkage(Analysis["LinkageSolution", "LinkagePage"]):
    name = "simulation"
    rests_on = ("position",)

    def run(self, work: Work[LinkageSolution]) -> Iterable[Result]:
        return results.of_linkage(work)

    def by_default(self, work: Work[LinkageSolution]) -> bool:
        """With no load that depends on time, every turn of a driven crank is like the first."""
        solution = work.solution
        if not (solution.cycle and solution.simulation):
            return True
        timed = [TIME, *solution.analysis.linkage.inputs]
        steady = not any(row.has(timed) for row in solution.analysis.balances)
        return not steady or solution.simulation.duration < solution.cycle.duration

    def lacks(self, work: Work[LinkageSolution]) -> Phrase | None:
        return None if work.solution.simulation else Phrase("lacks.values")

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        from mechsolve.analyses.simulation import of_linkage

        return of_linkage.view(page)

    def key(self, page: LinkagePage, work: Work[LinkageSolution], view: Simulation) -> View | None:
        return view.answers


class InNumbers(Analysis["NumericSolution", "NumericPage"]):
    name = "simulation"
    rests_on = ("equations",)

    def run(self, work: Work[NumericSolution]) -> Iterable[Result]:
        return results.in_numbers(work)

    def by_default(self, work: Work[NumericSolution]) -> bool:
        return False

    def accompanies(self, work: Work[NumericSolution], chosen: Collection[str]) -> bool:
        return work.solution.run is not None

    def sections(self, page: NumericPage, work: Work[NumericSolution]) -> list[Section]:
        from mechsolve.analyses.partitioned import course
        from mechsolve.analyses.simulation import in_numbers

        assert work.solution.run
        motion, errors = in_numbers.view(page), course.view(page.cartesian, work.solution.run)
        return [Section(self.name, motion), Section("partitioning", errors)]

    def key(self, page: NumericPage, work: Work[NumericSolution], view: Simulation) -> View | None:
        return view.answers


class OfArm(Analysis["ArmSolution", "ArmPage"]):
    name = "simulation"

    def accompanies(self, work: Work[ArmSolution], chosen: Collection[str]) -> bool:
        motion = work.found.get("motion")
        return bool(motion and motion.drive.times)

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        return a_derivation(work, chosen) if work.problem.find is None else ()

    def lacks(self, work: Work[ArmSolution]) -> Phrase | None:
        motion = work.found.get("motion")
        return None if motion and motion.run else Phrase("lacks.values")

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        from mechsolve.analyses.simulation import of_arm

        return of_arm.view(page, work.found["motion"])

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Simulation) -> View | None:
        return view.answers
