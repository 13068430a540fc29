"""Renders a workspace's sections through their templates."""

from mechsolve.analyses.workspaces.plots import SWEEP_SHOWN, WorkspacePlots
from mechsolve.document.mathematics import Name
from mechsolve.document.plots import Axis
from mechsolve.render.arms.page import ArmPage, Part
from mechsolve.render.document import template
from mechsolve.render.workspaces import findings, method
from mechsolve.render.workspaces.page import ReachPage
from mechsolve.verify.workspaces import MARGIN, Workspace

VIEWS = {
    "criterion": method.criterion_view,
    "first-point": method.ray_view,
    "branches": method.branches_view,
    "kinds": findings.kinds_view,
    "region": findings.region_view,
}


def request(sheet: ArmPage, workspace: Workspace) -> str:
    page = ReachPage(sheet, workspace.reach)
    return template("workspaces/request", page=page).strip()


def render_workspace(sheet: ArmPage, workspace: Workspace) -> Part:
    page = ReachPage(sheet, workspace.reach)
    x, y = (Axis(Name.of(name), page.unit) for name in page.outputs[:2])
    plots = WorkspacePlots(page.reach, x, y, page.numbered)
    sheet.write.converted(plots.region(page.barriers, findings.posed(page))).file()
    key = template("workspaces/key", page=page, **findings.size_view(page))
    if sheet.brief:
        return Part("", key)
    sheet.write.converted(plots.singular_curves(page.lettered)).file()
    sheet.write.converted(plots.sweep(workspace.tools)).file()
    parts = [
        template(f"workspaces/{name}", page=page, **view(page)) for name, view in VIEWS.items()
    ]
    sweep = template(
        "workspaces/sweep",
        page=page,
        sweep=workspace,
        margin=page.with_unit(page.length(MARGIN)),
        shown=min(SWEEP_SHOWN, len(workspace.tools)),
        whiskers=workspace.reach.has_whiskers,
    )
    return Part("\n".join([*parts, sweep]), key)
