"""The redundant arm's workspace by continuation, beside the cells that a sweep hits."""

import numpy as np

from benchmarks.table import Row, timed
from mechsolve.analyses.arms.analysis import readers, words
from mechsolve.shipped import shipped
from mechsolve.simulate.workspaces.joints import linkage_of
from mechsolve.simulate.workspaces.reach import searches
from mechsolve.spec.arms.manipulator import read_manipulator
from mechsolve.spec.source import read_source

EXACT = 7 * np.sqrt(3) + 37 * np.pi / 6
STEPS = 200  # of each joint
CELL = 0.02


def rows() -> list[Row]:
    source = read_source(shipped("problems") / "10-workspaces" / "reach-3r-redundant.toml")
    arm, _ = read_manipulator(source, readers(), words())
    areas = {}

    def continuation() -> None:
        areas["ours"] = next(searches(linkage_of(arm, arm.topics["workspace"]))).area

    def sweep() -> None:
        turns = np.exp(1j * np.radians(np.linspace(-60, 60, STEPS)))
        forearms = 4 + np.outer(turns, 2 + turns).ravel()
        hit = np.zeros((round(16 / CELL),) * 2, bool)
        for turn in turns:
            places = (turn * forearms + 8 + 8j) / CELL
            hit[places.real.astype(int), places.imag.astype(int)] = True
        areas["theirs"] = hit.sum() * CELL**2

    ours, theirs = timed(continuation, 3), timed(sweep, 3)
    errors = [abs(areas[side] / EXACT - 1) for side in ("ours", "theirs")]
    note = "the area is off by {:.0e}, and the sweep's by {:.0e}".format(*errors)
    work = "Workspace of the 4-2-1 arm, with its interior curves"
    return [Row(work, f"a sweep of {STEPS}³ poses", ours, theirs, "1e-5 in a few seconds", note)]
