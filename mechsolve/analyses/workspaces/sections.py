"""The section on an arm's workspace."""

from typing import Any

from mechsolve.analyses.analysis import Work
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.workspaces.results import Reach
from mechsolve.document.pages import View
from mechsolve.verify.arms.solution import ArmSolution


class Workspace(Reach):
    name = "workspace"

    def by_default(self, work: Work[ArmSolution]) -> bool:
        return "workspace" in work.found

    def view(self, page: ArmPage, work: Work[ArmSolution]) -> View:
        # Imported here, so that other arms never pay for shapely.
        from mechsolve.analyses.workspaces import views

        if not page.short_names:
            page.abbreviate()
        return views.working(page, work.found[self.topic])

    def key(self, page: ArmPage, work: Work[ArmSolution], view: Any) -> View | None:
        return view.region.size
