"""The sections on small motions about an equilibrium."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.arms.needs import a_derivation
from mechsolve.analyses.page import Page
from mechsolve.analyses.vibration import results
from mechsolve.document.pages import View
from mechsolve.document.words import Phrase
from mechsolve.render.old import Old
from mechsolve.verify.results import Result

if TYPE_CHECKING:
    from mechsolve.analyses.linkages.page import LinkagePage
    from mechsolve.analyses.partitioned.page import NumericPage
    from mechsolve.analyses.trees.page import TreePage
    from mechsolve.verify.arms.solution import ArmSolution
    from mechsolve.verify.loops.solution import LinkageSolution
    from mechsolve.verify.partitioned.solution import NumericSolution
    from mechsolve.verify.solution import Solution


class TreeLinearization(Analysis["Solution", "TreePage"]):
    name = "linearization"

    def run(self, work: Work[Solution]) -> Iterable[Result]:
        return results.of_tree(work)

    def by_default(self, work: Work[Solution]) -> bool:
        return bool(work.solution.equilibria)

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        return Old(page, work, "sections/linearization", "sections.linearization:view")

    def key(self, page: TreePage, work: Work[Solution], view: Any) -> View | None:
        return Old(page, work, "old/tree-linearization", "sections.key:linear", view)


class TreeModes(Analysis["Solution", "TreePage"]):
    name = "modes"
    rests_on = ("linearization",)

    def by_default(self, work: Work[Solution]) -> bool:
        if not work.solution.equilibria or not work.solution.mechanism.has_numbers:
            return False
        linear = work.solution.equilibria[0].vibration
        return bool(linear.stable) and len(linear.shapes) > 1

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        return Old(page, work, "sections/modes", "sections.vibration:modes_view")

    def key(self, page: TreePage, work: Work[Solution], view: Any) -> View | None:
        return Old(page, work, "old/tree-modes", "old:facts", view)


class TreeHarmonic(Analysis["Solution", "TreePage"]):
    name = "harmonic"
    rests_on = ("linearization",)

    def run(self, work: Work[Solution]) -> Iterable[Result]:
        return results.harmonic(work)

    def by_default(self, work: Work[Solution]) -> bool:
        if not work.solution.response:
            return False
        linear = work.solution.equilibria[0].vibration
        return bool(linear.frequencies and linear.roots.all() and linear.damping.any())

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        return Old(page, work, "sections/harmonic", "sections.vibration:harmonic_view")

    def key(self, page: TreePage, work: Work[Solution], view: Any) -> View | None:
        return Old(page, work, "old/tree-harmonic", "old:facts", view)


class LinkageLinearization(Analysis["LinkageSolution", "LinkagePage"]):
    name = "linearization"
    also = ("modes",)
    rests_on = ("lagrange",)

    def run(self, work: Work[LinkageSolution]) -> Iterable[Result]:
        return results.of_linkage(work)

    def by_default(self, work: Work[LinkageSolution]) -> bool:
        return work.solution.oscillation is not None

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        return Old(page, work, "loops/oscillation", "loops.oscillation:view")

    def key(self, page: LinkagePage, work: Work[LinkageSolution], view: Any) -> View | None:
        return Old(page, work, "old/linkage-linearization", "old:facts", view)


class NumericLinearization(Analysis["NumericSolution", "NumericPage"]):
    name = "linearization"
    also = ("modes",)
    rests_on = ("equations",)

    def run(self, work: Work[NumericSolution]) -> Iterable[Result]:
        return results.in_numbers(work)

    def by_default(self, work: Work[NumericSolution]) -> bool:
        return False

    def accompanies(self, work: Work[NumericSolution], chosen: Collection[str]) -> bool:
        return work.solution.balance is not None

    def view(self, page: NumericPage, work: Work[NumericSolution]) -> View:
        return Old(page, work, "partitioned/linearization", "partitioned.vibration:view")

    def key(self, page: NumericPage, work: Work[NumericSolution], view: Any) -> View | None:
        return Old(page, work, "old/numeric-linearization", "old:facts", view)


class ArmLinearization(Analysis["ArmSolution", "Page"]):
    name = "linearization"

    def run(self, work: Work[ArmSolution]) -> Iterable[Result]:
        return results.of_arm(work)

    def needs(self, work: Work[ArmSolution], chosen: Collection[str]) -> Sequence[str]:
        own = ("accelerations",) if work.found["motion"].driven else ()
        return (*own, *a_derivation(work, chosen))

    def lacks(self, work: Work[ArmSolution]) -> Phrase | None:
        motion = work.found.get("motion")
        return None if motion and motion.equilibria else Phrase("lacks.values")

    def view(self, page: Page, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "motion", self.name)

    def key(self, page: Page, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)


class ArmModes(Analysis["ArmSolution", "Page"]):
    name = "modes"
    rests_on = ("linearization",)

    def by_default(self, work: Work[ArmSolution]) -> bool:
        motion = work.found.get("motion")
        if not motion or not motion.equilibria or not motion.arm.has_numbers:
            return False
        linear = motion.equilibria[0].vibration
        return bool(linear.stable) and len(linear.shapes) > 1

    def lacks(self, work: Work[ArmSolution]) -> Phrase | None:
        motion = work.found.get("motion")
        return None if motion and motion.equilibria else Phrase("lacks.values")

    def view(self, page: Page, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "motion", self.name)

    def key(self, page: Page, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)
