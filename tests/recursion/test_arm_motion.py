"""Arms that move, against motions that are known in closed form."""

import math

import numpy as np
import pytest
import sympy
from moving_arms import DOUBLE, HEAD, PENDULUM, SLIDE, TUMBLING, TURN, text_of, unsimulated
from numpy.testing import assert_allclose
from scipy.special import ellipk
from support import library_file, messages, outcome_of, results_of

from mechsolve.simulate import integrate
from mechsolve.verify.arms import solution

# The default tolerance of 1e-10 a step, over some hundreds of steps.
INTEGRATED = 1e-7


@pytest.fixture(params=["formulae", "numbers"])
def either_route(request, monkeypatch):
    if request.param == "numbers":
        monkeypatch.setattr(solution, "MOST_JOINTS", 0)


def test_a_pendulum_swings_over_in_half_its_exact_period():
    half = 2 * math.sqrt(0.5 / 10) * ellipk(math.sin(1) ** 2)
    final = results_of(f"{PENDULUM}[initial]\ntheta = 2\n[simulation]\nduration = {half}")["final"]
    assert final == pytest.approx({"theta": -2, "theta_dot": 0}, abs=INTEGRATED)


def test_a_pulse_shorter_than_any_step_gives_its_whole_impulse():
    pulse = '[efforts]\nx = "1e4*(step(t - 1) - step(t - 1.0001))"\n[simulation]\nduration = 3'
    results = results_of(SLIDE + pulse)
    assert results["final"]["x_dot"] == pytest.approx(0.5, rel=INTEGRATED)


def test_dry_friction_takes_equal_steps_off_each_swing_and_then_sticks():
    # Each half swing loses 2c/k = 0.2: 0.95, -0.75, 0.55, -0.35, 0.15, and it sticks at 0.05.
    text = 'coulomb = 5\n[efforts]\nx = "-50*x"\n[initial]\nx = 0.95\n[simulation]\nduration = 5'
    final = results_of(SLIDE + text)["final"]
    assert final == pytest.approx({"x": 0.05, "x_dot": 0}, abs=INTEGRATED)


def test_a_rising_force_breaks_a_joint_away_when_it_reaches_the_friction():
    final = results_of(SLIDE + 'coulomb = 3\n[efforts]\nx = "2*t"\n[simulation]\nduration = 2.5')[
        "final"
    ]
    assert final == pytest.approx({"x": 1 / 6, "x_dot": 1 / 2}, rel=INTEGRATED)


@pytest.mark.parametrize(
    ("push", "gains"), [(3, (0, 0)), (7, (1, 0)), (20, (7, -5))], ids=["neither", "lower", "both"]
)
def test_stacked_slides_stick_or_slip_as_stacked_blocks_do(push, gains):
    upper = '[[links]]\njoint = "prismatic"\ncoordinate = "y"\nmass = 1\ncoulomb = 2\n'
    start = results_of(f"{SLIDE}coulomb = 4\n{upper}[efforts]\nx = {push}\n[initial]")["initial"]
    assert (start["x_ddot"], start["y_ddot"]) == pytest.approx(gains)


def test_a_stiff_servo_settles_where_its_gain_holds_the_weight():
    servo = '[efforts]\ntheta = "1e5*(1 - theta) - 1e5*theta_dot"\n[simulation]\nduration = 30'
    theta = results_of(PENDULUM + servo)["final"]["theta"]
    assert 1e5 * (1 - theta) == pytest.approx(10 * math.sin(theta), rel=1e-5)


def test_a_bead_on_a_driven_rod_flies_out_as_cosh_and_the_drive_supplies_coriolis():
    rod = HEAD + '[[links]]\njoint = "revolute"\ncoordinate = "phi"\n'
    bead = '[[links]]\njoint = "prismatic"\ncoordinate = "r"\nalpha = "90 deg"\nmass = 2\n'
    asked = '[motion]\nphi = "3*t"\n[initial]\nr = 0.1\n[simulation]\nduration = 1'
    results = results_of(rod + bead + asked)
    assert results["final"]["r"] == pytest.approx(0.1 * math.cosh(3), rel=INTEGRATED)
    assert results["peak_efforts"]["phi"] == pytest.approx(2 * 9 * 0.01 * math.sinh(6), rel=1e-6)


def test_the_peak_effort_is_found_between_samples():
    results = results_of(
        SLIDE + 'viscous = 7\n[motion]\nx = "0.1*sin(9*t)"\n[simulation]\nduration = 1'
    )
    assert results["peak_efforts"]["x"] == pytest.approx(0.1 * math.hypot(2 * 81, 7 * 9), rel=1e-9)


def test_the_recursion_gives_back_the_accelerations_that_the_torques_came_from():
    state = (
        "[state]\ntheta = 1\nphi = -2\ntheta_dot = 3\nphi_dot = 1\ntheta_ddot = 4\nphi_ddot = -5"
    )
    found = results_of(
        f'find = ["recursion"]\n{DOUBLE}viscous = 1\ncoulomb = 2\nrotor = 0.1\n{state}'
    )
    assert found["recursion"]["accelerations"] == pytest.approx([4, -5])


def test_a_double_pendulum_has_its_classical_modes(either_route):
    results = results_of(DOUBLE + "[linearize]\nabout = { theta = 0.2, phi = -0.1 }")
    root = math.sqrt(2)
    assert_allclose(np.square(results["natural_frequencies"]), [20 * (2 - root), 20 * (2 + root)])
    assert_allclose(results["mode_shapes"], [[1, root - 1], [1, -root - 1]])
    assert results["stable"]
    assert not results_of(DOUBLE + "[linearize]\nabout = { theta = 3 }")["stable"]


@pytest.mark.parametrize(
    ("name", "square"),
    [
        ("bead-on-spinning-hoop", 100 - (9.81 / 2) ** 2),
        ("spherical-pendulum", 16 + 3 * (9.81 / 3.6) ** 2),
    ],
)
def test_steady_motions_nod_at_the_known_frequency(either_route, name, square):
    results = results_of(unsimulated(name))
    assert_allclose(np.square(results["natural_frequencies"]), [square])


def test_a_slow_hoop_keeps_its_bead_at_the_bottom():
    slow = unsimulated("bead-on-spinning-hoop").replace("10 rad/s", "5 rad/s")
    results = results_of(slow)
    assert results["equilibrium"] == {"theta": 0}
    assert results["natural_frequencies"] == pytest.approx([math.sqrt(9.81 / 0.2 - 25)])


def test_the_spherical_pendulum_keeps_its_angular_momentum():
    results = results_of(library_file("spherical-pendulum"))
    first, last = (
        results[k]["phi_dot"] * math.sin(results[k]["theta"]) ** 2 for k in ("initial", "final")
    )
    assert last == pytest.approx(first, rel=INTEGRATED)


def test_a_wheel_turns_a_free_base_back_in_the_ratio_of_their_inertias():
    wheel = (
        HEAD + '[[links]]\njoint = "revolute"\ncoordinate = "q"\nmass = 1\ninertia = [1, 1, 2]\n'
    )
    base = "[free_base]\nmass = 9\ninertia = [5, 5, 6]\nvelocity = [1, 0, 0]\n"
    results = results_of(
        f"gravity = [0, 0, -10]\n{wheel}{base}[efforts]\nq = 3\n[simulation]\nduration = 2"
    )
    end = results["final_base"]
    assert results["final"]["q"] == pytest.approx(2 * (3 / 2 + 3 / 6), rel=INTEGRATED)
    assert_allclose(end["quaternion"], [math.cos(0.5), 0, 0, -math.sin(0.5)], atol=INTEGRATED)
    assert_allclose(end["position"], [2, 0, -20], atol=INTEGRATED)


def test_a_tumbling_tree_keeps_its_energy_and_momentum():
    passed = {check["name"] for check in results_of(TUMBLING)["checks"] if check["passed"]}
    assert {"energy balance", "momentum balance"} <= passed


@pytest.mark.parametrize("name", ["governor", "polar-arm"])
def test_the_recursion_gives_the_textbook_formulae(either_route, name):
    answers = results_of(text_of(name))["answers"]
    assert len(answers) > 1 and all(answers.values())


def test_a_square_wave_switches_where_its_sine_does():
    wave = f'[efforts]\nx = "2*sign(sin(3*t))"\n[simulation]\nduration = {2 * math.pi}'
    final = results_of(SLIDE + wave)["final"]
    assert final == pytest.approx({"x": 3 * (math.pi / 3) ** 2, "x_dot": 0}, abs=1e-10)


def test_computed_torque_control_leaves_a_critically_damped_error():
    law = "0.5*(goal_ddot + 4*(goal_dot - theta_dot) + 4*(goal - theta)) + 10*sin(theta)"
    asked = (
        f'[inputs]\ngoal = "0.3*sin(5*t)"\n[efforts]\ntheta = "{law}"\n[simulation]\nduration = 1'
    )
    final = results_of(PENDULUM + asked)["final"]
    assert final["theta"] == pytest.approx(0.3 * math.sin(5) - 1.5 * math.exp(-2), rel=INTEGRATED)


def test_dry_friction_stays_out_of_the_small_motions(either_route):
    results = results_of(SLIDE + 'coulomb = 5\n[efforts]\nx = "3 - 50*x"\n[linearize]')
    assert results["equilibrium"] == pytest.approx({"x": 0.06})
    assert results["natural_frequencies"] == pytest.approx([5])


def test_a_joint_that_is_prescribed_to_stand_still_stays_there_in_the_small_motions(either_route):
    results = results_of(DOUBLE + "[motion]\ntheta = 0.4\n[linearize]")
    assert results["equilibrium"] == pytest.approx({"phi": -0.4})


def test_a_top_precesses_steadily_at_the_classical_tilt(either_route):
    across, along, weight = 0.0004 + 0.5 * 0.06**2, 0.0006, 0.5 * 9.81 * 0.06
    tilt = results_of(unsimulated("heavy-top"))["equilibrium"]["theta"]
    spin = 100 + 5.5 * math.cos(tilt)
    assert along * spin * 5.5 - across * 5.5**2 * math.cos(tilt) == pytest.approx(weight)


@pytest.mark.parametrize(
    ("name", "cosine", "square"),
    [
        ("bead-on-spinning-hoop", "g/(R*Omega**2)", "Omega**2 - (g/R/Omega)**2"),
        ("spherical-pendulum", "g/(L*Omega**2)", "Omega**2 + 3*(g/L/Omega)**2"),
        ("rod-on-shaft", "3*g/(2*L*omega**2)", "omega**2 - (3*g/2/L/omega)**2"),
    ],
)
def test_a_steady_tilt_has_its_closed_form(name, cosine, square):
    found = results_of(unsimulated(name))["closed_forms"]
    assert list(found) == ["cos(theta_e)", "omega_n^2"]
    for ours, known in zip(found.values(), (cosine, square), strict=True):
        assert sympy.cancel(sympy.sympify(ours) - sympy.sympify(known)) == 0


def test_a_wheel_whose_weight_has_no_moment_coasts():
    wheel = 'alpha = "90 deg"\nmass = 1\ncom = [0, 0, 0.1]\ninertia = [0.02, 0.03, 0.04]\n'
    asked = "[initial]\nq_dot = 2\n[simulation]\nduration = 1"
    results = results_of(f"gravity = [0, 0, -9.81]\n{HEAD}{TURN.format('q')}{wheel}{asked}")
    assert results["final"] == pytest.approx({"q": 2, "q_dot": 2})


def test_a_saturating_servo_is_linear_near_its_goal(either_route):
    results = results_of(SLIDE + '[efforts]\nx = "max(-3, min(3, -50*x))"\n[linearize]')
    assert results["natural_frequencies"] == pytest.approx([5])


def test_the_state_and_the_efforts_are_given_at_the_times_asked_about():
    asked = '[motion]\ntheta = "3*t^2"\n[simulation]\ntimes = ["500 ms", 1]\n'
    answer = '[answers]\nat_times.theta_dot = [3, 6]\nat_times.theta = ["0.75 rad", "2 rad"]'
    results = outcome_of(PENDULUM + asked + answer).results
    assert results["at_times"]["tau"] == pytest.approx(
        [3 + 10 * math.sin(0.75), 3 + 10 * math.sin(3)]
    )
    assert results["answers"] == {"at_times": {"theta_dot": True, "theta": False}}


def test_a_simulation_with_no_initial_table_starts_from_the_state():
    results = results_of(
        SLIDE + "[state]\nx = 1\nx_dot = 2\n[efforts]\nf = 4\n[simulation]\nduration = 1"
    )
    assert results["final"] == pytest.approx({"x": 4, "x_dot": 4})


def test_a_controller_of_the_wrong_sign_is_said_to_run_away(monkeypatch):
    monkeypatch.setattr(integrate, "MAX_EVALUATIONS", 20_000)
    text = (
        PENDULUM
        + '[efforts]\ntheta = "9*theta_dot"\n[initial]\ntheta = 1\n[simulation]\nduration = 9'
    )
    assert "runs away" in messages(outcome_of(text))


def test_passing_a_limit_draws_a_warning():
    text = SLIDE + "limits = [-1, 1]\n[initial]\nx_dot = 2\n[simulation]\nduration = 1"
    assert "beyond its limit of 1 from t = 0.5 s" in messages(outcome_of(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SLIDE + '[motion]\nx = "2*t"\n[efforts]\nx = 1', "is prescribed"),
        (SLIDE + '[motion]\nx = "2*t"\n[initial]\nx = 1', "not a coordinate that is free"),
        (SLIDE + '[motion]\nx = "2*t"\n[linearize]', "every coordinate is prescribed"),
        (
            SLIDE + '[motion]\nx = "2*min(t, 1)"\n[simulation]\nduration = 2',
            "rate of x jumps at t = 1",
        ),
        (
            SLIDE + '[motion]\nx = "2*abs(sin(2*t))"\n[simulation]\nduration = 2',
            "jumps at t = 1.571",
        ),
        (SLIDE + '[efforts]\nx = "-2*x - 3*sign(x_dot)"\n[linearize]', "jumps at the equilibrium"),
        (
            DOUBLE + '[motion]\ntheta = "2*t"\n[efforts]\nphi = "-2*theta*phi"\n[linearize]',
            "change with theta",
        ),
        (SLIDE + "[motion]\nx_dot = 2", "a steady rate is x ="),
        (SLIDE + "[simulation]\nduration = 1\ntimes = [2]", "outside the motion"),
        (
            unsimulated("spherical-pendulum").replace('"45 deg"', "0"),
            "motion of phi has no inertia",
        ),
        (SLIDE + '[efforts]\nx = "2 N*m"', "must be a force"),
        (SLIDE + '[efforts]\nx = "x_ddot"', "an acceleration"),
        (SLIDE + '[efforts]\nx = "1/x"\n[initial]', "no value at t = 0"),
        (
            SLIDE + '[efforts]\nx = "2*x_dot^2"\n[initial]\nx_dot = 1\n[simulation]\nduration = 2',
            "t = 1 s",
        ),
        (SLIDE + "[efforts]\nx = 1\n[linearize]", "no equilibrium"),
        (SLIDE.replace("mass = 2", "") + "[initial]", "x has no inertia"),
        (SLIDE + "[free_base]\nmass = 1", "the base"),
        ('find = ["simulation"]\n' + SLIDE, "add [simulation]"),
        ('find = ["lagrange"]\n' + SLIDE + "[free_base]\nmass = 1", "needs a fixed base"),
        (
            text_of("spherical-pendulum").replace('"60 deg"', "0"),
            "in this position a motion of phi",
        ),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_what_cannot_move_is_refused_with_its_cause(text, words):
    outcome = outcome_of(text)
    assert outcome.status == 2
    assert words in messages(outcome)
