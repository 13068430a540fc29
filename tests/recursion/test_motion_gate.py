"""Each check on an arm's motion stops a fault that is put in its way, and so do wrong answers."""

import numpy as np
import pytest
from moving_arms import DOUBLE, PENDULUM, TUMBLING, text_of, unsimulated
from support import messages, outcome_of

from mechsolve.derive.arms import driven, pieces, steady
from mechsolve.numerics.trees import recursion
from mechsolve.simulate.arms import dynamics, statics
from mechsolve.verify.arms import solution

SWING = PENDULUM + "[initial]\ntheta = 2\n[simulation]\nduration = 1"
HOOP = unsimulated("bead-on-spinning-hoop")


def _faster(now):
    return now._replace(accelerations=[1.0001 * gain for gain in now.accelerations])


def _pushed(now):
    return now._replace(base_rates=[*now.base_rates[:-1], now.base_rates[-1] + 1e-4])


def _doubled(blocks):
    (block,) = blocks
    (ratio,) = block.accelerations
    return [block._replace(accelerations=[ratio._replace(numerator=ratio.numerator * 2)])]


FAULTS = {
    "recursive dynamics": (
        f'find = ["recursion"]\n{DOUBLE}',
        (recursion, "_carry", lambda own: own._replace(D=np.zeros(6))),
    ),
    "energy balance": (SWING, (dynamics.ArmDynamics, "quick", _faster)),
    "momentum balance": (TUMBLING, (dynamics.ArmDynamics, "quick", _pushed)),
    "solved equations": (HOOP, (driven, "decouple", _doubled)),
    "conserved quantities": (HOOP, (driven, "Conserved", lambda c: c._replace(value=c.value * 2))),
    "closed forms": (HOOP, (steady, "_square", lambda square: square * 2)),
    "pieces of the motion": (text_of("cubic-move"), (pieces, "_resolved", lambda law: law * 2)),
}


def failed(monkeypatch, text, owner, name, spoil):
    sound = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: spoil(sound(*given)))
    outcome = outcome_of(text)
    assert outcome.status == 1
    return [check["name"] for check in outcome.results["checks"] if not check["passed"]]


@pytest.mark.parametrize("check", FAULTS)
def test_a_fault_is_stopped_by_its_check(monkeypatch, check):
    text, fault = FAULTS[check]
    assert check in failed(monkeypatch, text, *fault)


def test_wrong_slopes_of_an_arm_in_numbers_are_stopped(monkeypatch):
    monkeypatch.setattr(solution, "MOST_JOINTS", 0)
    fault = statics.ArmStatics, "slopes", lambda slopes: slopes * 1.001
    assert failed(monkeypatch, DOUBLE + "[linearize]", *fault) == ["linearisation"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("polar-arm", "- g*cos", "+ g*cos"),
        ("recursion-two-armed-robot", "11.323", "11.5"),
        ("link-with-quadratic-motion", '"2*C*r"', '"C*r"'),
        ("bead-on-spinning-hoop", '"2*m*R^2', '"m*R^2'),
        ("bead-on-spinning-hoop", "- g/R)", "- 1.01*g/R)"),
    ],
)
def test_a_wrong_answer_is_marked_wrong(name, old, new):
    assert old in text_of(name)
    outcome = outcome_of(text_of(name).replace(old, new))
    assert outcome.status == 1
    assert messages(outcome).count("is wrong") == 1
