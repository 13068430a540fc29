"""Moments that are crossed, touched, rested at or only approached; and motions that end early."""

import math

import pytest
from moving_blocks import X, block, dynamics_of, slide
from support import messages, outcome_of, results_of

from mechsolve.algebra.sums import exact
from mechsolve.model.questions import Simulation
from mechsolve.simulate.endings import Cause
from mechsolve.simulate.events import first_negative, first_zero
from mechsolve.simulate.integrate import follow, second_run

MOMENTS = {
    "the top of a flight": ("-10", {"v": 10}, 5, 1.0),
    "just below the top": ("-10", {"v": 10}, 4.99999, 1 - math.sqrt(2e-6)),
    "just above the top": ("-10", {"v": 10}, 5.00001, None),
    "the far end of a swing": ("-4*x", {"x": 1}, -1, math.pi / 2),
    "back at the start": ("-4*x", {"x": 1}, 1, math.pi),
    "where friction stops it": ("-2*sign(x_dot)", {"v": 3}, 2.25, 1.5),
    "where friction turns it": ("-100*x - 3*sign(x_dot)", {"x": 0.2}, -0.14, math.pi / 10),
    "a limit": ("-20*x_dot", {"v": 20}, 1, None),
    "the very end": ("0.5", {}, 12.25, 7.0),
}


ON_THE_ENGINE = [("engine", "the top of a flight"), ("engine", "the far end of a swing")]


@pytest.mark.parametrize(("route", "moment"), [*(("tree", m) for m in MOMENTS), *ON_THE_ENGINE])
def test_the_time_of_a_position(route, moment):
    force, start, place, expected = MOMENTS[moment]
    duration = 1.6 if "friction" in moment else 7
    run = follow(dynamics_of(route, block(force, **start)), Simulation(duration, 1e-10))

    assert first_zero(run, X - exact(place)) == pytest.approx(expected, abs=1e-7)


def test_a_quantity_that_touches_zero_does_not_turn_negative():
    run = follow(dynamics_of("tree", block("-4*x", x=1)), Simulation(7, 1e-10))

    assert first_negative(run, X + 1) is None
    assert first_negative(run, X + exact(0.5)) == pytest.approx(math.pi / 3)


# x = 1/(1 - t/49)
BLOWS_UP = ("2*x^3/49^2", None, 1, 1 / 49)


@pytest.mark.parametrize("route", ["tree", "engine"])
def test_a_motion_is_good_up_to_its_singularity(route):
    run = follow(dynamics_of(route, block(*BLOWS_UP)), Simulation(64, 1e-10))

    assert run.ending.cause is Cause.SINGULARITY
    assert (run.ending.time, run.duration) == pytest.approx((49, 49), rel=1e-4)
    assert first_zero(run, X - exact(49 / 19)) == pytest.approx(30, rel=1e-7)


def test_a_question_fails_only_if_it_is_after_the_singularity():
    def asked(time):
        return block(*BLOWS_UP, head=f'find = [{{ value = "x", when = {{ t = {time} }} }}]')

    assert results_of(asked(30))["questions"][0]["value"] == pytest.approx(49 / 19)
    assert "unbounded or singular at t = 49 s" in messages(outcome_of(asked(50)))


def test_an_arms_second_opinion_is_the_same_motion():
    run = follow(dynamics_of("arm", slide("-4*x", 2, x=1)), Simulation(2, 1e-10))

    assert first_zero(second_run(run), X) == pytest.approx(math.pi / 4)
