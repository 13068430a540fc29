"""A rate in [initial] that the constraints do not allow is refused, on every route."""

import pytest
from moving_blocks import block, parallelogram
from support import library_file, messages, outcome_of, results_of


def started(name, line):
    text = library_file(name).read_text().split("[simulation]")[0]
    return text.replace("[initial]\n", f"[initial]\n{line}\n")


def loop(rate, torque=0):
    return parallelogram(torque, 0.1, rate=2).replace("phi = 0", f"phi = 0, psi_dot = {rate}")


CONTRADICTIONS = {
    "fix y_2_dot at -0.2 m/s": started("atwood-machine", "y_2_dot = 0.2"),
    "fix phi_dot at -1.333 rad/s": started("atwood-machine", "phi_dot = 0"),
    "fix theta_2_dot at 0.44 rad/s": started("geared-shafts", "theta_2_dot = 1.1"),
    "gives x_dot another value": block(2, v=3) + '[motion]\nx = "2*t"',
    "fix psi_dot at 2 rad/s": loop(3),
    "fix psi_dot at 2 rad/s, so": loop(-2, "-2*sign(theta_dot)"),
}


@pytest.mark.parametrize("cause", CONTRADICTIONS)
def test_a_rate_against_a_constraint_is_refused(cause):
    outcome = outcome_of(CONTRADICTIONS[cause])

    assert outcome.status == 2
    assert cause in messages(outcome)


def test_a_rate_that_is_right_to_three_figures_is_taken():
    start = results_of(started("atwood-machine", "phi_dot = -1.33"))["initial"]

    assert start["phi_dot"] == pytest.approx(-0.2 / 0.15)
