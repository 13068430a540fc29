"""The effort at a joint that starts, turns back or stands still in dry friction."""

import math

import pytest
from moving_arms import SLIDE
from support import outcome_of, results_of

ROUGH = SLIDE + "coulomb = 3\n"  # 2 kg


@pytest.mark.parametrize(
    ("state", "force"),
    [("x_ddot = 4", 11), ("x_ddot = -4", -11), ("x_dot = 1\nx_ddot = -4", -5), ("x = 1", 0)],
)
def test_friction_opposes_the_motion_that_is_about_to_begin(state, force):
    found = results_of(f'find = ["recursion"]\n{ROUGH}[state]\n{state}')
    assert found["torques"] == pytest.approx([force])
    assert found.get("torque_ranges") == (None if force else {"x": [-3, 3]})
    assert found["recursion"]["accelerations"] == pytest.approx(
        [math.copysign(4, force) if force else 0]
    )


@pytest.mark.parametrize(
    ("law", "times", "forces"),
    [
        ("1 - cos(t)", [0, math.pi, 4], [5, -5, 2 * math.cos(4) - 3]),
        ("-t^4", [0, 1], [-3, -27]),
        ("3*t^2 - 2*t^3", [0, 1], [15, -9]),
        ("10*t^3 - 15*t^4 + 6*t^5", [0, 1], [3, 3]),
        ("3*min(t, 1)^2 - 2*min(t, 1)^3", [1, 1.5], [-9, 0]),
        ("step(t - 1)*(t - 1)^3", [0.99, 1, 2], [0, 3, 15]),
    ],
    ids=["reversal", "no first acceleration", "arrival", "quintic", "dwell", "late start"],
)
def test_a_prescribed_move_has_its_friction_from_start_to_end(law, times, forces):
    found = results_of(f'{ROUGH}[motion]\nx = "{law}"\n[simulation]\ntimes = {times}')
    assert found["at_times"]["f"] == pytest.approx(forces)


def test_the_drive_at_the_start_is_marked_with_its_friction():
    text = ROUGH + '[motion]\nx = "2*t^2"\n[answers]\ndrives.x = "{} N"'
    assert [outcome_of(text.format(force)).status for force in ("11.0", "8.00")] == [0, 1]


def test_a_joint_that_is_held_still_has_a_range_of_drives():
    text = f"gravity = [0, 0, -10]\n{ROUGH}[motion]\nx = 1\n"
    outcome = outcome_of(text + '[answers]\ndrive_ranges.x = ["17 N", "23 N"]')
    assert outcome.status == 0
    assert outcome.results["drive_ranges"] == {"x": [17, 23]}
