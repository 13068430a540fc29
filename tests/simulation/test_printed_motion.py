"""A number of a simulation, a partition or a recursion is not printed if a view spoils it."""

import numpy as np
import pytest
from support import library_file, outcome_of

from mechsolve.analyses.arms.motion import passes
from mechsolve.analyses.partitioned import partition
from mechsolve.analyses.simulation import readings
from mechsolve.document.steps import FalseStep
from mechsolve.simulate.arms import dynamics

ARM = """kind = "manipulator"
convention = "modified"
gravity = [10, 0, 0]
find = ["recursion", "simulation"]
[[links]]
joint = "revolute"
coordinate = "theta"
mass = 2
com = [0.5, 0, 0]
[[links]]
joint = "revolute"
coordinate = "phi"
a = 0.5
alpha = 1
mass = 2
com = [0.5, 0, 0]
viscous = 0.1
[motion]
theta = "sin(3*t)"
[initial]
phi = 0.5
[simulation]
duration = 0.5
"""
SQUEEZER = library_file("andrews-squeezer").read_text().partition("[simulation]")[0]


@pytest.fixture(scope="module")
def outcomes():
    return {"arm": outcome_of(ARM), "squeezer": outcome_of(SQUEEZER)}


FAULTS = {
    "a value at a time": ("arm", readings, "values_at", lambda found: [1.01 * x for x in found]),
    "a work or an energy": ("arm", readings, "with_prefix", lambda number: -number),
    "a link's geometry": ("arm", passes.Laws, "geometry", lambda rows: rows[[0, 2, 1]]),
    "a carried term": ("arm", passes.Laws, "carried", np.negative),
    "the Jacobian": ("squeezer", partition, "_cleaned", np.negative),
    "the pivots": ("squeezer", partition, "eliminate", lambda e: e._replace(rows=e.rows[::-1])),
}


@pytest.mark.parametrize("what", FAULTS)
def test_a_fault_in_a_view_is_stopped(what, outcomes, monkeypatch):
    problem, owner, name, spoil = FAULTS[what]
    sound = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: spoil(sound(*given)))
    with pytest.raises(FalseStep):
        outcomes[problem].render(1)


def test_the_same_pages_are_printed_with_no_fault(outcomes):
    assert "greatest in size" in outcomes["arm"].render(1).body
    assert "influence coefficients" in outcomes["squeezer"].render(1).body


def test_a_peak_effort_is_compared_with_lagranges_equations(monkeypatch):
    sound = dynamics.ArmDynamics.quick

    def spiked(*given):
        now = sound(*given)
        spike = 1000 * (0.2 < now.time < 0.21)
        return now._replace(efforts=[now.efforts[0] + spike, now.efforts[1]])

    monkeypatch.setattr(dynamics.ArmDynamics, "quick", spiked)
    checks = outcome_of(ARM).results["checks"]
    assert "peak efforts" in [check["name"] for check in checks if not check["passed"]]
