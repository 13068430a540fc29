"""The section on an arm's workspace."""

from typing import Any

from mechsolve.analyses.analysis import Analysis, Work
from mechsolve.analyses.page import Page
from mechsolve.document.pages import View
from mechsolve.render.old import Old
from mechsolve.verify.arms.solution import ArmSolution


class Workspace(Analysis[ArmSolution, Page]):
    name = "workspace"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return "workspace" in work.found

    def view(self, page: Page, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "workspace", self.name)

    def key(self, page: Page, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)
