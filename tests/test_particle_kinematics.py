"""Kinematic quantities and given motion, against answers that were worked by hand."""

import pytest

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum
from mechsolve.model import following
from mechsolve.model.asked import QUANTITIES
from mechsolve.model.asked.component import Component
from tests.spoiling import negated, spoil
from tests.support import CASES, messages, outcome_of


@pytest.mark.parametrize(
    "file", sorted((CASES / "kinematics").glob("*.toml")), ids=lambda f: f.stem
)
def test_known_answers(file):
    outcome = outcome_of(file)
    assert outcome.status == 0, messages(outcome)
    assert outcome.results["answers"]


ORBITING = """
find = [{ QUESTION, when = { t = "1 s" } }]
[ground.points]
P = ["1 m", "-2 m"]
[bodies.puck]
shape = "particle"
joint = { type = "polar", to = "ground", coordinates = ["r", "theta"] }
[motion]
r_dot = "1 + t"
theta_ddot = "0.4*t"
[initial]
r = "2 m"
theta_dot = "0.5 rad/s"
"""
OF_A_POINT = ("position", "displacement", "distance_travelled", "radius_of_curvature", "angle")
OF_A_LINE = ("distance_rate", "distance_acceleration", "bearing", "bearing_acceleration")


def failure(question):
    return messages(outcome_of(ORBITING.replace("QUESTION", question)))


@pytest.mark.parametrize("kind", [*OF_A_POINT, *OF_A_LINE])
def test_a_wrong_meaning_is_caught(kind, monkeypatch):
    spoil(monkeypatch, QUANTITIES[kind], "formula", negated)
    subject = '"puck"' if kind in OF_A_POINT else '["ground.P", "puck"]'
    assert 'the check "question 1" failed' in failure(f"{kind} = {subject}")


@pytest.mark.parametrize("part", ["normal", "tangential", "radial", "transverse", "left"])
def test_a_wrong_axis_is_caught(part, monkeypatch):
    spoil(monkeypatch, Component, "axis", negated)
    assert '"question 1" failed' in failure(f'acceleration = "puck", component = "{part}"')


def test_a_wrong_integral_is_caught(monkeypatch):
    right = following.integral_from_start
    monkeypatch.setattr(
        following, "integral_from_start", lambda *given: right(*given) + Sum.of(TIME) ** 3
    )
    assert 'the check "given motion" failed' in failure('speed = "puck"')


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('r_dot = "1 + t"', "", "nothing says how r changes"),
        ('"1 + t"', '"2*theta_dot"', "r_dot cannot be given by this"),
        ("speed", "reaction", "nothing here has a mass"),
        ('"puck",', '"puck", component = "x",', "this is no vector"),
        ('"puck",', '"puck", since = { t = "2 s" },', "does not come before this one"),
        ('"1 + t"', '"1 + 2*step(r - 2.5)"', "a position or a speed cannot jump"),
    ],
)
def test_what_has_no_answer_is_refused(old, new, cause):
    problem = ORBITING.replace("QUESTION", 'speed = "puck"').replace(old, new)
    assert cause in messages(outcome_of(problem))
