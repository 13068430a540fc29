"""Questions about a later moment, and the two coefficients of friction."""

from math import cos, sin, sqrt

import pytest
from pytest import approx
from support import answers_to, library_file, messages, outcome_of, results_of

CRATE = """
gravity = "10 m/s^2"
find = [{find}]

[inputs]
P = "{push}"

[bodies.crate]
shape = "block"
mass = "5 kg"
joint = {{ type = "slider", to = "ground", coordinate = "x"{friction} }}

[[forces]]
type = "force"
at = "crate"
direction = "right"
value = "P"

[initial]
x_dot = {speed}
"""
ROUGH = ", friction = 0.3, static_friction = 0.5"


def crate(push, find, friction="", speed=0):
    return CRATE.format(push=push, find=find, friction=friction, speed=speed)


def answer(text):
    return results_of(text)["questions"][0]["value"]


@pytest.mark.parametrize(("push", "gain"), [(10, 0), (20, 0), (24.9, 0), (25.1, 2.02), (-40, -5)])
def test_from_rest_a_body_sticks_up_to_the_static_limit(push, gain):
    assert answer(crate(push, '{ value = "x_ddot" }', ROUGH)) == approx(gain)


def test_a_moving_body_feels_the_kinetic_coefficient():
    assert answer(crate(20, '{ value = "x_ddot" }', ROUGH, speed=1)) == approx(1)


def test_a_growing_push_breaks_away_at_the_static_limit():
    # From t = 2.5 s, 5 x'' = 10 t - 15.
    found = answer(crate("10*t", '{ value = "x_dot", when = { t = 4 } }', ROUGH))

    assert found == approx(4**2 - 3 * 4 - (2.5**2 - 3 * 2.5))


def test_a_body_that_is_just_stopping_still_slides():
    assert answer(crate(0, '{ value = "x_ddot", when = { x_dot = 0 } }', ROUGH, 6)) == approx(-3)


@pytest.mark.parametrize(
    ("push", "travel"),
    [
        ("3*t^2 + 10", 0.05 * 16 + 4),
        ("10*sin(3*t)", 2 * (2 / 3 - sin(6) / 9)),
        ("10*cos(3*t)", 2 * (1 - cos(6)) / 9),
    ],
)
def test_a_force_that_depends_on_time_is_integrated_in_closed_form(push, travel):
    (found,) = answers_to(crate(push, '{ value = "x", when = { t = 2 } }'))

    assert found.working.uniform
    assert found.numbers == approx([travel])


def test_a_force_that_jumps_is_left_to_the_integrator():
    text = crate("10*step(t - 1)", '{ value = "t", when = { x = 2 } }')

    (found,) = answers_to(text)

    assert not found.working.uniform
    assert found.numbers == approx([1 + sqrt(2)])


def test_a_hoop_with_enough_friction_rolls():
    text = library_file("hoop-rolls-or-slips").read_text().partition("[answers]")[0]

    start = results_of(text.replace("mu_s = 0.15", "mu_s = 0.19"))["initial"]

    assert start["x_ddot"] == approx(9.81 * sin(0.3490658504) / 2)
    assert start["x_ddot"] == approx(0.15 * start["theta_ddot"])


@pytest.mark.parametrize(
    ("friction", "cause"),
    [(", static_friction = 0.5", "needs `friction`"), (ROUGH.replace("0.3", "0.6"), "less than")],
)
def test_a_static_coefficient_needs_a_smaller_kinetic_one(friction, cause):
    outcome = outcome_of(crate(1, '"equations"', friction))

    assert outcome.status == 2
    assert cause in messages(outcome)
