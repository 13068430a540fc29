"""A workspace's pages print only what the links' transforms confirm."""

import math

import numpy as np
import pytest
from reach_files import ANNULUS, REDUNDANT, planar_file, reach_of
from spoiling import spoil
from support import outcome_of

from mechsolve.analyses.workspaces import barriers, region
from mechsolve.analyses.workspaces.page import ReachPage
from mechsolve.verify.workspaces.poses import Posed

LIMITED = planar_file([0.5, 0.3], [(-30, 120), None])


def test_a_straight_arm_falls_back_from_its_reach_as_the_cosines_say():
    posed = Posed(reach_of(REDUNDANT).linkage, np.zeros(3))

    assert posed.normal(np.array([1, 0.2])) == pytest.approx([1, 0])
    # The links turn by 1, -2 and 0, which leaves the tool at rest to first order.
    shift = posed.second_order(np.array([1.0, -3, 2]), np.zeros(3))
    assert shift == pytest.approx([-(4 * 1 + 2 * 4) / 2, 0], abs=1e-4)
    assert posed.moved(np.array([math.pi / 6, 0, 0])).cosine(0) == pytest.approx(math.sqrt(3) / 2)


@pytest.mark.parametrize(
    ("text", "owner", "name", "change"),
    [
        (LIMITED, barriers, "form_at", lambda form: form._replace(pulls=2 * form.pulls)),
        (ANNULUS, barriers, "form_at", lambda form: form._replace(bends=2 * form.bends)),
        (LIMITED, region, "swept", lambda share: -share),
        (LIMITED, ReachPage, "motion", lambda motion: motion[::-1]),
    ],
    ids=["pulls", "bends", "share of the area", "motion"],
)
def test_a_slip_in_the_working_is_stopped(monkeypatch, text, owner, name, change):
    spoil(monkeypatch, owner, name, change)

    outcome = outcome_of(text)

    assert [c["name"] for c in outcome.results["checks"] if not c["passed"]] == ["printed steps"]
