"""Friction that holds a body at rest, alone or beside a drive."""

import math

import pytest
from moving_blocks import block
from support import library_file, messages, outcome_of, results_of

ROUGH = ", friction = 0.2, static_friction = 0.3"
GRAVITY = 'gravity = "10 m/s^2"'


def driven(motion):
    return block(5, head=GRAVITY, joint=ROUGH).split("[initial]")[0] + f'[motion]\nx = "{motion}"'


def test_a_drive_that_shares_a_load_with_static_friction_is_indeterminate():
    outcome = outcome_of(driven("0.1 m"))

    assert outcome.status == 0, messages(outcome)
    assert outcome.results["drives"] == {"x": None}
    assert results_of(driven("0.1*t"))["drives"] == {"x": pytest.approx(2 - 5)}


@pytest.mark.parametrize("degrees", [0, 35])
def test_a_scotch_yoke_with_static_friction(degrees):
    text = library_file("scotch-yoke").read_text().split("[answers]")[0]
    text = text.replace('"x" }', f'"x"{ROUGH} }}').replace("35 deg", f"{degrees} deg")

    found = results_of(f"{GRAVITY}\n{text}[simulation]\nduration = 0.3")

    angle, r = math.radians(degrees), 0.08
    push = (1.5 * (4 * math.pi) ** 2 - 900) * r * math.cos(angle) + 0.2 * 15
    assert found["drives"]["theta"] == pytest.approx(push * r * math.sin(angle), abs=1e-9)
