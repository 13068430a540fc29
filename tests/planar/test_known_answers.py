"""Each planar library problem against an answer that does not come from mechsolve."""

import re
from math import acos, cos, exp, hypot, pi, radians, sin, sqrt, tanh

import numpy as np
import pytest
from expectations import assert_results, expected_for
from pytest import approx
from scipy.integrate import solve_ivp
from support import CASES, PLANAR_TREES, library_file, outcome_of, results_of

G = 9.81
SOLVED_CASES = {
    case.stem: case
    for folder in ("first-five", "planar")
    for case in (CASES / folder).glob("*.toml")
}
CLOSED_FORMS = {}


def closed_form(check):
    CLOSED_FORMS[check.__name__.replace("_", "-")] = check


def asked(results):
    return {question["name"]: question["value"] for question in results["questions"]}


@pytest.mark.parametrize("file", PLANAR_TREES, ids=lambda file: file.stem)
def test_against_a_known_answer(file):
    results = results_of(file)

    if file.stem in CLOSED_FORMS:
        CLOSED_FORMS[file.stem](results)
    elif file.stem in SOLVED_CASES:
        assert_results(file, results, expected_for(SOLVED_CASES[file.stem]))
    else:
        assert results["answers"], "the problem needs a known answer"


@pytest.mark.parametrize(
    ("name", "key", "wrong"),
    [
        ("rod-released-level", "alpha", '"3*g/(2*L)"'),
        ("rod-released-level", "pin", '"m*g/2"'),
        ("pendulum-tension", "v_bottom", '"3.85 m/s"'),
        ("pendulum-tension", "T_bottom", '"m*g*(3 - cos(theta_0))"'),
        ("cylinder-on-slope", "mu_min", '"tan(alpha)/2"'),
        ("pendulum-held-aside", "natural_frequencies", '["sqrt(g/L)"]'),
        ("thrown-ball", "range", '"v_0^2*sin(alpha)/g"'),
        ("pendulum-on-free-trolley", "v_bob", '"sqrt(2*g*L)"'),
        ("hanging-mass", "damping_ratios", '["c/sqrt(k*m)"]'),
        ("instrument-on-shaking-floor", "transmissibility", "0.266"),
        ("three-sprung-blocks", "mode_shapes", "[[1, 1.5, 1], [1, 0, -1], [1, -1.414, 1]]"),
        ("upright-bar-on-torsion-spring", "stiffness_matrix", '[["k_t + m*g*L/2"]]'),
    ],
)
def test_a_wrong_answer_of_each_kind_is_caught(name, key, wrong):
    text = re.sub(rf"(?m)^{key} = .*", f"{key} = {wrong}", library_file(name).read_text())

    outcome = outcome_of(text)

    assert (outcome.status, outcome.results["answers"][key]) == (1, False)
    assert outcome.render is None


@closed_form
def pendulum_on_rolling_disk(results):
    cart = 1.5 * 3  # a rolling disk is a cart of 3M/2
    assert results["natural_frequencies"] == approx([sqrt(G / 0.6 * (cart + 1) / cart)])


@closed_form
def collar_on_turning_arm(results):
    r, u, omega, alpha = 0.5, 0.4, 3, 2
    across = r * alpha + 2 * u * omega
    assert asked(results)["v"] == approx([u, r * omega])
    assert asked(results)["a"] == approx([-r * omega**2, across])
    assert asked(results)["N_side"] == approx(0.5 * across)


@closed_form
def cord_goes_slack(results):
    assert asked(results)["v_slack"] == approx(sqrt((5.2**2 - 2 * G * 0.8) / 3))


@closed_form
def falling_with_drag(results):
    terminal = sqrt(70 * G / 0.24)
    assert asked(results)["v_5"] == approx(terminal * tanh(G * 5 / terminal))
    assert asked(results)["v_300"] == approx(terminal * sqrt(1 - exp(-600 * G / terminal**2)))


@closed_form
def projectile(results):
    per_mass = 1.2 * 0.35 * pi * 0.074**2 / 8 / 0.145

    def rates(_, state):
        drag = per_mass * hypot(*state[1:])
        return state[2], -drag * state[1], -G - drag * state[2]

    start = 1, 35 * cos(radians(40)), 35 * sin(radians(40))
    run = solve_ivp(rates, (0, 3), start, events=lambda _, state: state[2], rtol=1e-10, atol=1e-10)
    assert asked(results)["height"] == approx(run.y_events[0][0, 0])


@closed_form
def satellite(results):
    # Kepler's third law; and a nearly circular orbit swings in and out once in each turn.
    assert results["equilibrium"]["r"] == approx((3.986e14 / 0.001**2) ** (1 / 3))
    assert results["natural_frequencies"] == approx([0.001])
    assert results["final"]["r"] ** 2 * results["final"]["theta_dot"] == approx(7e6**2 * 0.0012)


@closed_form
def ball_leaves_dome(results):
    assert asked(results)["theta_off"] == approx(acos(10 * cos(radians(5)) / 17))


@closed_form
def ball_on_beam(results):
    assert results["mass_matrix"][1][1] == "7*m/5"
    assert results["stiffness_matrix"] == [["-g*m*R", "g*m"], ["g*m", "0"]]


@closed_form
def block_slips_on_cart(results):
    breakaway = 0.3 * G * 10 / 20
    assert results["final"]["s"] == approx(20 / 8 * (2.2 - breakaway) ** 3 / 6)


@closed_form
def coulomb_oscillator(results):
    # Each half cycle loses 2 μ m g/k; the block stops once the spring cannot overcome friction.
    dead, x = 0.1 * 2 * G / 200, 0.105
    assert asked(results)["x_min"] == approx(2 * dead - x)
    while abs(x) > dead:
        x = np.sign(x) * 2 * dead - x
    assert (results["final"]["x"], results["final"]["x_dot"]) == approx((x, 0), abs=1e-9)


@closed_form
def crate_and_counterweight(results):
    slope, foot, pound = radians(25), 0.3048, 4.4482216152605
    gain = 32.2 * (50 - 60 * (sin(slope) + 0.2 * cos(slope))) / 110
    expected = {"a": gain * foot, "T": 50 * (1 - gain / 32.2) * pound, "v": sqrt(8 * gain) * foot}
    assert asked(results) == approx(expected)


@closed_form
def planet_gear(results):
    alpha = 3 / ((1.5 / 3 + 1.5 * 2) * 0.18**2)
    assert asked(results)["alpha"] == approx(alpha)
    assert abs(asked(results)["F"]) == approx(2 * 0.18 * alpha / 2)


@closed_form
def bounce_and_pitch(results):
    m, a, b, front, rear = 1400, 1.2, 1.6, 44e3, 50e3
    bounce, pitch = (front + rear) / m, (front * a**2 + rear * b**2) / (m * 1.2**2)
    spread = hypot((bounce - pitch) / 2, (front * a - rear * b) / (m * 1.2))
    middle = (bounce + pitch) / 2
    assert results["natural_frequencies"] == approx([sqrt(middle - spread), sqrt(middle + spread)])


@closed_form
def coupled_pendulums(results):
    assert results["natural_frequencies"] == approx([sqrt(G), sqrt(G + 2 * 4 * 0.5**2)])
    assert np.ravel(results["mode_shapes"]) == approx([1, 1, 1, -1])


@closed_form
def quarter_car_on_road(results):
    s = 2j * pi * 15 / 8
    strut, tyre = 20e3 + 1500 * s, 180e3
    ratio = tyre * strut / ((40 * s**2 + strut + tyre) * (300 * s**2 + strut) - strut**2)
    assert results["transmissibility"] == approx(abs(ratio))
    assert results["amplitude"]["z_s"] == approx(0.02 * abs(ratio))


@closed_form
def slider_in_driven_arm(results):
    r, r_dot, r_ddot, theta, omega, alpha = 0.5, 0.2, 0.1, 0.6, 0.7, 0.6
    v = complex(r_dot, r * omega) * np.exp(1j * theta)
    a = complex(r_ddot - r * omega**2, r * alpha + 2 * r_dot * omega) * np.exp(1j * theta)
    assert asked(results) == {"v": approx([v.real, v.imag]), "a": approx([a.real, a.imag])}
