"""A nanometre is followed as well as a metre, and rounding is not taken for a motion."""

import math

import pytest
from moving_blocks import ROUTES, block, final
from support import messages, outcome_of, results_of

from mechsolve.pipeline.check import DEBUG
from mechsolve.pipeline.outcome import Status
from mechsolve.simulate import piecewise

NANO = 1e-9
ROD = """gravity = "9.81 m/s^2"
[bodies.rod]
shape = "rod"
mass = 1
length = 1
joint = { type = "pin", to = "ground", coordinate = "theta" }
[initial]
theta = "%s"
[simulation]
duration = 5
"""


@pytest.mark.parametrize("route", ROUTES)
def test_a_nanometre_oscillator_with_dry_friction(route):
    x, _ = final(route, f"-100*x - {3 * NANO}*sign(x_dot)", 0.5, x=0.2 * NANO)

    assert x / NANO == pytest.approx(-0.03 + 0.11 * math.cos(5), abs=1e-6)


def test_a_swing_that_is_lost_in_the_rounding_of_the_potential_energy():
    end = results_of(ROD % f"{NANO} - pi/2")["final"]

    pace = math.sqrt(1.5 * 9.81)
    assert end["theta_dot"] / NANO == pytest.approx(-pace * math.sin(5 * pace), rel=1e-4)


def test_a_rod_that_is_stood_upright_is_not_refused():
    assert results_of(ROD % "90 deg")["final"]["theta"] == pytest.approx(math.pi / 2)


@pytest.mark.parametrize("error", [lambda *_: 1 / 0, lambda *_: math.exp(1000)])
def test_an_arithmetic_error_of_our_own_is_not_put_down_to_the_file(monkeypatch, error):
    monkeypatch.setattr(piecewise.Piecewise, "is_outworn", error)
    monkeypatch.delenv(DEBUG, raising=False)

    assert outcome_of(block("-4*x", 1, x=1)).status == Status.INTERNAL_ERROR


@pytest.mark.parametrize("force", ["1/step(0.5 - t)", "exp(1000*step(t - 0.5))"])
def test_one_in_the_files_expression_is(force):
    outcome = outcome_of(block(f"2*{force}", 1))

    assert outcome.status == Status.BAD_INPUT
    assert "at t = 0.5 s" in messages(outcome)


def test_a_power_of_zero_is_zero():
    text = block("2*(sin(0)*t)^a", 1, head="parameters.a = 1.5")

    assert results_of(text)["final"]["x"] == 0
