"""The statement, which comes first on every route."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mechsolve.analyses.analysis import Always, Work
from mechsolve.analyses.questions.sections import answers_of, workings_of
from mechsolve.document.pages import View

if TYPE_CHECKING:
    from mechsolve.analyses.arms.page import ArmPage
    from mechsolve.analyses.linkages.page import LinkagePage
    from mechsolve.analyses.partitioned.page import NumericPage
    from mechsolve.analyses.questions.solver import Answer
    from mechsolve.analyses.trees.page import TreePage
    from mechsolve.analyses.trusses.page import TrussPage
    from mechsolve.analyses.trusses.solution import TrussSolution
    from mechsolve.verify.arms.solution import ArmSolution
    from mechsolve.verify.loops.solution import LinkageSolution
    from mechsolve.verify.partitioned.solution import NumericSolution
    from mechsolve.verify.solution import Solution


def _answers(work: Work[Any]) -> list[Answer]:
    """To the questions, and to those that the conditions are made of."""
    from mechsolve.analyses.unknowns.confirmation import conditions_met

    return [*answers_of(work), *(own for met in conditions_met(work) for own in met.answers)]


class OfTree(Always["Solution", "TreePage"]):
    name = "statement"

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        from mechsolve.analyses.statement import courses, in_space, instant, mechanism
        from mechsolve.figures import trees

        if page.mechanism.heights:
            return mechanism.view(page, in_space.figure(page, _answers(work)))
        if page.mechanism.asks_only_questions:
            if figure := courses.figure(page, _answers(work)):
                return mechanism.view(page, figure)
            numbers = workings_of(page, work)[-1].numbers
            stated = instant.stated(page, _answers(work), page.mechanism.reference, numbers)
            return mechanism.view(page, trees.instant_figure(page.drawing, stated))
        return mechanism.view(page, trees.schematic_figure(page.drawing))


class OfLinkage(Always["LinkageSolution", "LinkagePage"]):
    name = "statement"

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        from mechsolve.analyses.statement import instant, mechanism
        from mechsolve.figures import linkages

        if page.mechanism.asks_only_questions:
            numbers = workings_of(page, work)[-1].numbers
            stated = instant.stated(page, _answers(work), work.solution.start.values, numbers)
            return mechanism.view(page, linkages.instant_figure(page.drawing, stated))
        return mechanism.view(page, linkages.schematic_figure(page.drawing))


class InNumbers(Always["NumericSolution", "NumericPage"]):
    name = "statement"

    def view(self, page: NumericPage, work: Work[NumericSolution]) -> View:
        from mechsolve.analyses.partitioned import statement

        return statement.view(page)


class OfArm(Always["ArmSolution", "ArmPage"]):
    name = "statement"

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        from mechsolve.analyses.arms import statement

        data: list[View] = []
        asks: list[View] = []
        if motion := work.found.get("motion"):
            from mechsolve.analyses.arms.motion import statement as of_motion

            data, asks = [of_motion.givens(page, motion)], [of_motion.asks(page, motion)]
        if "workspace" in work.found:
            from mechsolve.analyses.workspaces.views import request

            asks = [request(page, work.found["workspace"]), *asks]
        return statement.view(page, data, asks)


class OfTruss(Always["TrussSolution", "TrussPage"]):
    name = "statement"

    def view(self, page: TrussPage, work: Work[TrussSolution]) -> View:
        from mechsolve.analyses.trusses import statement

        return statement.view(page)
