"""Pulses, corners and jumps in time and in the state, against impulse and work worked by hand."""

import math
from itertools import cycle

import numpy as np
import pytest
from moving_blocks import ROUTES, block, dynamics_of, final, parallelogram, slide
from support import outcome_of, results_of

from mechsolve.algebra.sums import Sum, symbol
from mechsolve.model.questions import Simulation
from mechsolve.simulate.integrate import integrate

ROOT_PI = math.sqrt(math.pi)
IMPULSES = {
    "100*exp(-((t - 3.137)/0.001)^2)": 0.1 * ROOT_PI,
    "50*(tanh((t - 3.137)/0.0002) - tanh((t - 3.139)/0.0002))": 0.2,
    "100*max(0, 1 - ((t - 3.137)/0.001)^2)": 0.4 / 3,
    "100*step(0.001 - abs(t - 3.137))": 0.2,
    "100/(1 + ((t - 3.137)/0.001)^2)^4": 0.1 * 5 * math.pi / 16,
    "100*2^(-((t - 3.137)/0.001)^2)": 0.1 * math.sqrt(math.pi / math.log(2)),
    "100*((t - 3.137)/0.001)^2*exp(-((t - 3.137)/0.001)^2)": 0.05 * ROOT_PI,
    # Far from the blow, a part of each of these is past the range of floats.
    "100*step(t - 3.137)*exp(-(t - 3.137)/0.001)": 0.1,
    "100/cosh((t - 3.137)/0.001)^2": 0.2,
    "100*step(sin(2*t) - 0.99999)": 300 * math.acos(0.99999),
}
WORKS = {
    "-100*exp(-((x - 3.137)/0.01)^2)": -ROOT_PI,
    "-50*(tanh((x - 3.13)/0.001) - tanh((x - 3.15)/0.001))": -2.0,
    "-100*max(0, 1 - abs(x - 3.137)/0.01)": -1.0,
    "-100*step(0.0001 - (x - 3.137)^2)": -2.0,
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("force", IMPULSES)
def test_a_short_blow_gives_its_impulse(route, force):
    assert final(route, force, 10)[1] == pytest.approx(IMPULSES[force], rel=1e-6)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("force", WORKS)
def test_a_narrow_strip_does_its_work(route, force):
    speed = math.sqrt(25 + 2 * WORKS[force])
    assert final(route, force, 20, v=5)[1] == pytest.approx(speed, rel=1e-6)


@pytest.mark.parametrize("force", ["2/(1 + exp(1000*(3 - t)))", "3000/cosh(1000*(t - 3))^2"])
def test_a_force_with_a_part_that_overflows_is_printed(force):
    outcome = outcome_of(block(force, 6))

    assert outcome.status == 0, outcome.diagnostics
    assert outcome.results["final"]["x_dot"] == pytest.approx(6)


def test_every_ridge_of_a_washboard_is_felt():
    x, v = final("tree", "-2*step(sin(2*x) - 0.999)", 20, v=5)

    ridges = (2 * x - math.pi / 2) // math.tau + 1
    assert ridges > 25
    assert v**2 == pytest.approx(25 - 4 * ridges * math.acos(0.999), rel=1e-7)


@pytest.mark.parametrize("route", ["tree", "engine"])
def test_the_plotted_samples_show_a_pulse(route):
    dynamics = dynamics_of(route, block("100*exp(-((t - 3.137)/0.001)^2)"))

    run = integrate(dynamics, Simulation(10, 1e-10))

    (history,) = run.history([Sum.of(symbol("x_ddot"))])
    assert history.max() == pytest.approx(100, rel=1e-4)
    assert run.mean(history) == pytest.approx(0.01 * ROOT_PI, rel=0.02)
    assert (np.diff(run.times) > 0).all()


def test_the_searches_see_a_pulse():
    find = """find = [
      { value = "x_ddot", extreme = "max" }, { value = "t", when = { x_dot = 0.05 } }
    ]"""

    peak, half = results_of(block("100*max(0, 1 - abs(t - 3.137)/0.001)", 10, head=find))[
        "questions"
    ]

    assert (peak["value"], half["value"]) == pytest.approx((100, 3.137), rel=1e-5)


TYPED_FRICTION = [
    # Each half swing loses 0.06 m: 0.2, -0.14, 0.08, -0.02.
    ("-100*x - 3*sign(x_dot)", 1.0, {"x": 0.2}, (-0.02, 0)),
    ("-100*x - 3*step(x_dot) + 3*step(-2*x_dot)", 1.0, {"x": 0.2}, (-0.02, 0)),
    ("-100*x - sign(x_dot)*(3*step(x_dot) + 3*step(-x_dot))", 1.0, {"x": 0.2}, (-0.02, 0)),
    ("-100*x - 3*x_dot/abs(x_dot)", 1.0, {"x": 0.2}, (-0.02, 0)),
    ("2*(2 - x_dot)/abs(x_dot - 2)", 1.1, {}, (1.2, 2)),
    # It breaks away at t = 3.
    ("2*t - 6*sign(x_dot)", 5, {}, (8 / 3, 4)),
    # A belt brings it up to its own speed in 1 s.
    ("-2*sign(x_dot - 2)", 1.2, {}, (1.4, 2)),
    # These are no friction: one has no jump, and one pushes.
    ("-1 - 0.1*sign(x_dot)*x_dot^2", 30, {"v": 1}, (None, -math.sqrt(10))),
    ("1 + 3*sign(x_dot)", 1, {}, (2, 4)),
]


@pytest.mark.parametrize(
    ("route", "force", "duration", "start", "expected"),
    [(route, *case) for route, case in zip(cycle(ROUTES), TYPED_FRICTION)],
)
def test_friction_typed_as_a_force_sticks(route, force, duration, start, expected):
    x, v = final(route, force, duration, **start)

    assert (x if expected[0] is not None else None, v) == pytest.approx(expected, abs=1e-6)


def test_typed_friction_adds_to_that_of_the_joint():
    force = "-100*x - 2*sign(x_dot)"
    tree = block(force, 1, x=0.2, head='gravity = "10 m/s^2"', joint=", friction = 0.1")

    for text in (tree, slide(force, 1, x=0.2, link="coulomb = 1")):
        assert results_of(text)["final"] == pytest.approx({"x": -0.02, "x_dot": 0}, abs=1e-8)


def test_questions_about_typed_friction_use_its_value_from_rest():
    find = """find = [
      { acceleration = "block" }, { value = "t", when = { x_dot = 0 } },
      { value = "x_ddot", when = { t = 0.99 } }, { value = "x", extreme = "min" },
    ]"""

    found = results_of(block("-100*x - 3*sign(x_dot)", 1, x=0.2, head=find))["questions"]

    assert found[0]["value"] == pytest.approx([-17, 0])
    assert [own["value"] for own in found[1:]] == pytest.approx([math.pi / 10, 0, -0.14], abs=1e-7)


@pytest.mark.parametrize(("torque", "rate", "turn"), [("", 1, 0.25), ("4", 0, 0), ("15", 0, 0.18)])
def test_a_linkage_sticks_under_a_typed_torque(torque, rate, turn):
    outcome = outcome_of(parallelogram(f"{torque} - 10*sign(theta_dot)", 0.6, rate))

    assert outcome.status == 0, outcome.diagnostics
    assert outcome.results["final"]["theta"] == pytest.approx(1 + turn, abs=1e-7)


def test_a_damper_law_with_a_sign_sticks():
    damper = '[[forces]]\ntype = "damper"\nbetween = ["ground", "block"]\nalong = "right"\n'
    text = block("-100*x", 1, x=0.2) + damper + 'law = "3*sign(v)"'

    for route in ("tree", "engine"):
        run = integrate(dynamics_of(route, text), Simulation(1, 1e-10))
        assert run.history([Sum.of(symbol("x"))])[0, -1] == pytest.approx(-0.02, abs=1e-7)


def test_a_stuck_block_slips_at_each_crest_of_a_fast_wave():
    text = block("2.02*sin(40*t)", head='gravity = "10 m/s^2"', joint=", friction = 0.2")

    run = integrate(dynamics_of("tree", text), Simulation(1, 1e-8))

    assert sum(bool(own.mode.slips[0]) for own in run.segments) == 13
