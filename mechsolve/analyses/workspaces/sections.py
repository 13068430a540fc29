"""The section on an arm's workspace."""

from typing import Any

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.workspaces.results import Reach
from mechsolve.document.pages import View
from mechsolve.render.old import Old
from mechsolve.verify.arms.solution import ArmSolution


class Workspace(Reach):
    name = "workspace"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return "workspace" in work.found

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        return Old(page, work, None, "arms.sections:part", "workspace", self.name)

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return Old(page, work, None, "arms.sections:key", view)
