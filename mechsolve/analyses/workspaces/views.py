"""A workspace as the statement asks for it, and as its sections find it."""

from dataclasses import dataclass

from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.workspaces import barriers, region
from mechsolve.analyses.workspaces.branches import Branches, branches
from mechsolve.analyses.workspaces.criterion import Criterion, FirstPoint, criterion, first_point
from mechsolve.analyses.workspaces.page import ReachPage, Setting
from mechsolve.analyses.workspaces.plots import SWEEP_SHOWN, WorkspacePlots
from mechsolve.document.pages import View
from mechsolve.document.plots import Axis, Plot
from mechsolve.document.steps import Step
from mechsolve.verify.workspaces.sweep import MARGIN, Workspace


@dataclass(frozen=True)
class Request(View):
    template = "workspaces/request"

    arm: Setting
    follows: bool  # whether something else is asked before it


@dataclass(frozen=True)
class Sweep(View):
    template = "workspaces/sweep"

    arm: Setting
    poses: int
    shown: int
    inside: int
    outside: int
    margin: Step
    whiskers: bool
    plot: Plot


@dataclass(frozen=True)
class Working(View):
    template = "workspaces/workspace"

    criterion: Criterion
    first_point: FirstPoint
    branches: Branches
    kinds: barriers.Kinds
    region: region.Region
    sweep: Sweep


def request(arm_page: ArmPage, workspace: Workspace) -> Request:
    return Request(ReachPage(arm_page, workspace.reach).setting, len(arm_page.sections) > 2)


def working(arm_page: ArmPage, workspace: Workspace) -> Working:
    page = ReachPage(arm_page, workspace.reach)
    x, y = (Axis(name, page.unit) for name in page.outputs[:2])
    plots, drawn = WorkspacePlots(page.reach, x, y, page.numbered), barriers.drawn(page)
    sweep = Sweep(
        page.setting,
        len(workspace.tools),
        min(SWEEP_SHOWN, len(workspace.tools)),
        workspace.inside,
        workspace.outside,
        page.distance(MARGIN, MARGIN * page.linkage.size, with_unit=True),
        page.reach.has_whiskers,
        plots.sweep(workspace.tools),
    )
    return Working(
        criterion(page),
        first_point(page),
        branches(page, plots.singular_curves(page.lettered)),
        barriers.kinds(page),
        region.region(page, region.size(page, plots.region(page.barriers, drawn)), drawn),
        sweep,
    )
