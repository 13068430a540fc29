"""Searches for the region, from new poses each time, until the sweep confirms it."""

from mechsolve.model.manipulator import Manipulator
from mechsolve.model.workspace import Plane
from mechsolve.simulate.workspaces.joints import linkage_of
from mechsolve.simulate.workspaces.reach import searches
from mechsolve.verify.checks import Check, failed
from mechsolve.verify.workspaces.sweep import Sweep, Workspace, check_reach


def solve_workspace(arm: Manipulator, plane: Plane) -> tuple[Workspace | None, list[Check]]:
    linkage = linkage_of(arm, plane)
    sweep, checks = Sweep(linkage), [failed("containment", "no region was found")]
    for reach in searches(linkage):
        if not reach.region.is_empty:
            workspace, checks = check_reach(reach, sweep)
            if all(check.passed for check in checks):
                return workspace, checks
    return None, checks
