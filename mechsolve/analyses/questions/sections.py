"""A section for each question in `find`."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from mechsolve.analyses.analysis import Analysis, P, S, Work
from mechsolve.analyses.questions import results
from mechsolve.document.pages import View
from mechsolve.model.questions import Question
from mechsolve.render.old import Old
from mechsolve.verify.results import Result

if TYPE_CHECKING:
    from mechsolve.analyses.linkages.page import LinkagePage
    from mechsolve.analyses.partitioned.page import NumericPage
    from mechsolve.analyses.trees.page import TreePage
    from mechsolve.verify.loops.solution import LinkageSolution
    from mechsolve.verify.partitioned.solution import NumericSolution
    from mechsolve.verify.solution import Solution


class Questions(Analysis[S, P]):
    """The catalogue lists it with no question, and it makes a copy for each that is asked."""

    name = "question"

    def __init__(self, question: Question | None = None) -> None:
        self.question = question
        if question and question.name:
            self.name = question.name

    @property
    def words(self) -> tuple[str, ...]:
        return ()

    def asked_by(self, entry: str | Question) -> Analysis[S, P] | None:
        return type(self)(entry) if isinstance(entry, Question) else None

    def by_default(self, work: Work[S]) -> bool:
        return False

    def finding(self, work: Work[Any]) -> Any:
        return next(own for own in work.solution.findings if own.question is self.question)


class OfTree(Questions["Solution", "TreePage"]):
    def run(self, work: Work[Solution]) -> Iterable[Result]:
        return results.of_tree(work)

    def view(self, page: TreePage, work: Work[Solution]) -> View:
        return Old(page, work, "sections/question", "sections.questions:view", self.finding(work))

    def key(self, page: TreePage, work: Work[Solution], view: Any) -> View | None:
        return Old(page, work, "old/tree-question", "sections.key:answer", self.finding(work))


class OfLinkage(Questions["LinkageSolution", "LinkagePage"]):
    def run(self, work: Work[LinkageSolution]) -> Iterable[Result]:
        return results.of_linkage(work)

    def needs(self, work: Work[LinkageSolution], chosen: Collection[str]) -> Sequence[str]:
        analysis, finding = work.solution.analysis, self.finding(work)
        linkage, question = analysis.linkage, finding.question
        parts = [*finding.parts, *filter(None, [finding.trigger])]
        if any(part.has(analysis.forces) for part in parts):
            return ("newton-euler",)
        moves_freely = linkage.independent and (question.when or question.extreme)
        if moves_freely or any(part.has(linkage.accelerations) for part in parts):
            return ("acceleration",)
        return ("velocity",) if any(part.has(linkage.rates) for part in parts) else ("position",)

    def view(self, page: LinkagePage, work: Work[LinkageSolution]) -> View:
        return Old(page, work, "loops/question", "loops.solution:question_view", self.finding(work))

    def key(self, page: LinkagePage, work: Work[LinkageSolution], view: Any) -> View | None:
        return Old(page, work, "old/linkage-question", "old:facts", view)


class InNumbers(Questions["NumericSolution", "NumericPage"]):
    rests_on = ("equations",)

    def run(self, work: Work[NumericSolution]) -> Iterable[Result]:
        return results.in_numbers(work)

    def view(self, page: NumericPage, work: Work[NumericSolution]) -> View:
        return Old(
            page,
            work,
            "partitioned/question",
            "partitioned.solution:question_view",
            self.finding(work),
        )

    def key(self, page: NumericPage, work: Work[NumericSolution], view: Any) -> View | None:
        return Old(page, work, "old/numeric-question", "old:facts", view)
