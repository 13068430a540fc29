"""Renders a workspace's sections through their templates."""

from mechsolve.render.arms.page import ArmPage, Part
from mechsolve.render.document import template
from mechsolve.render.workspaces import findings, method, plots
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
    sheet.plots["workspace.pdf"] = plots.region_plot(page, findings.posed(page))
    key = template("workspaces/key", page=page, **findings.size_view(page))
    if sheet.brief:
        return Part("", key)
    sheet.plots["singular-curves.pdf"] = plots.curves_plot(page)
    sheet.plots["sweep.pdf"] = plots.sweep_plot(page, workspace.tools)
    parts = [
        template(f"workspaces/{name}", page=page, **view(page)) for name, view in VIEWS.items()
    ]
    sweep = template(
        "workspaces/sweep",
        page=page,
        sweep=workspace,
        margin=page.with_unit(page.length(MARGIN)),
        shown=min(plots.SWEEP_SHOWN, len(workspace.tools)),
        whiskers=workspace.reach.has_whiskers,
    )
    return Part("\n".join([*parts, sweep]), key)
