"""Small motions are about the motion that the file gives, on every route."""

import math
import re

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from support import CASES, library_file, messages, outcome_of, results_of, solution_of

from mechsolve.model import size
from mechsolve.verify.arms import solution as arms
from mechsolve.verify.vibration.solution import Unlisted
from mechsolve.verify.vibration.trees import of_tree

G = 9.81
PARAMETERS = """
[parameters]
m = "1 kg"
L = "0.5 m"
g = "9.81 m/s^2"
"""


def pendulum(motion, axis="up", start="down", more="", find='["linearization"]'):
    return f"""
gravity = "g"
find = {find}
{PARAMETERS}
[supports.lift]
coordinate = "u"
axis = "{axis}"
motion = "{motion}"
[bodies.bob]
shape = "pendulum"
mass = "m"
length = "L"
joint = {{ type = "pin", to = "lift", coordinate = "theta", from = "{start}" }}
{more}
"""


def parallelogram(motion, axis="up", more="", find='["linearization"]'):
    """Its platform swings as a simple pendulum of the arms' length."""
    return f"""
gravity = "g"
independent = ["theta"]
find = {find}
{PARAMETERS}
[supports.lift]
coordinate = "u"
axis = "{axis}"
motion = "{motion}"
points = {{ C = ["L", 0] }}
[bodies.left]
shape = "rod"
mass = 0
length = "L"
joint = {{ type = "pin", to = "lift", coordinate = "theta", from = "down" }}
[bodies.bob]
shape = "rod"
mass = "m"
length = "L"
joint = {{ type = "pin", to = "left.end", coordinate = "beta" }}
[bodies.right]
shape = "rod"
mass = 0
length = "L"
joint = {{ type = "pin", to = "lift.C", coordinate = "phi", from = "down" }}
[[constraints]]
type = "pin"
between = ["bob.end", "right.end"]
{more}
"""


def arm(motion, axis="up", more="", find='["linearization"]'):
    gravity = '[0, 0, "-g"]' if axis == "up" else '["-g", 0, 0]'
    centre = '[0, "-L", 0]' if axis == "up" else '["-L", 0, 0]'
    return f"""
kind = "manipulator"
convention = "modified"
gravity = {gravity}
find = {find}
{PARAMETERS}
[[links]]
joint = "prismatic"
coordinate = "u"
[[links]]
joint = "revolute"
coordinate = "theta"
alpha = "90 deg"
mass = "m"
com = {centre}
[motion]
u = "{motion}"
{more}
"""


@pytest.fixture(params=["tree", "linkage", "numeric", "arm", "arm in numbers"])
def swing(request, monkeypatch):
    """One pendulum on a moving support, by each route."""
    if request.param == "numeric":
        monkeypatch.setattr(size, "MOST_SWINGING_FREEDOMS", 0)
    if request.param == "arm in numbers":
        monkeypatch.setattr(arms, "MOST_JOINTS", 0)
    return {"tree": pendulum, "numeric": pendulum, "linkage": parallelogram}.get(request.param, arm)


def published(problem):
    """With its pages, whose steps must pass too."""
    outcome = outcome_of(problem)
    assert outcome.status == 0, messages(outcome)
    return outcome.results


def refusal(problem):
    outcome = outcome_of(problem)
    assert outcome.status == 2
    return messages(outcome)


def multiplier(depth, omega, upright=False):
    """Of Mathieu's equation, θ'' ± (g − Yω² cos ωt) θ/L = 0."""

    def rates(t, x):
        square = (G - depth * omega**2 * math.cos(omega * t)) / 0.5
        return [*x[2:], *(x[:2] * (square if upright else -square))]

    end = solve_ivp(rates, (0, math.tau / omega), [1, 0, 0, 1], rtol=1e-10, atol=1e-12).y[:, -1]
    return abs(np.linalg.eigvals(end.reshape(2, 2))).max()


def test_a_constant_acceleration_adds_to_gravity(swing):
    results = published(swing("1.5*t^2 + 2*t"))

    assert results["natural_frequencies"] == pytest.approx([math.sqrt((G + 3) / 0.5)])
    assert results["stable"]


def test_hold_overrides_the_motion(swing):
    results = results_of(swing("1.5*t^2", more="[linearize]\nhold = { u = 0 }"))

    assert results["natural_frequencies"] == pytest.approx([math.sqrt(G / 0.5)])


def test_parametric_resonance_is_unstable(swing):
    results = published(swing("0.05*cos(8.8*t)"))

    assert not results["stable"]
    assert results["floquet_multiplier"] == pytest.approx(multiplier(0.05, 8.8), rel=1e-4)


def test_the_harmonic_response_to_a_shaken_support(swing):
    results = published(swing("0.01*sin(3*t)", "right", find='["harmonic"]'))

    assert results["amplitude"]["theta"] == pytest.approx(0.01 * 9 / (G - 0.5 * 9), rel=1e-5)
    assert results["stable"]


@pytest.mark.parametrize(("omega", "stable"), [(100, True), (30, False)])
def test_fast_shaking_holds_a_pendulum_upright(omega, stable):
    results = published(pendulum(f"0.05*cos({omega}*t)", start="up"))

    assert results["stable"] is stable
    assert results["floquet_multiplier"] == pytest.approx(multiplier(0.05, omega, True), rel=1e-4)


def test_a_driving_with_no_period_gets_no_verdict():
    assert "stable" not in published(pendulum("0.05*cos(t^2)"))


def test_a_parametric_driving_in_symbols_gets_no_verdict():
    problem = 'symbols = ["Y", "omega"]' + pendulum("Y*cos(omega*t)")

    assert not {"stable", "stable_if"} & published(problem).keys()


def test_a_passing_jolt_leaves_the_verdict():
    assert published(pendulum("0.05*exp(-3*t)"))["stable"]


def block(forces, joint="", find='["linearization"]', more=""):
    """Each force is a type and its keys."""
    tables = "".join(
        f'[[forces]]\ntype = "{kind}"\n{keys}\n'
        + (
            'at = "block"\ndirection = "right"\n'
            if kind == "force"
            else 'between = ["ground", "block"]\nalong = "right"\n'
        )
        for kind, keys in forces
    )
    return f"""
gravity = "g"
find = {find}
{PARAMETERS}
[bodies.block]
shape = "block"
mass = "m"
joint = {{ type = "slider", to = "ground", coordinate = "x"{joint} }}
{tables}{more}
"""


SPRING = ("spring", 'stiffness = "100 N/m"')


@pytest.fixture(params=["tree", "numeric"])
def route(request, monkeypatch):
    if request.param == "numeric":
        monkeypatch.setattr(size, "MOST_FREEDOMS", 0)


@pytest.mark.parametrize(
    ("law", "stable"), [("50*x^3", True), ("-50*x^3", False), ("50*x^2", False)]
)
def test_with_no_stiffness_the_next_term_decides(route, law, stable):
    results = published(
        block([("force", f'value = "-({law})"')]).replace('gravity = "g"', "gravity = 0")
    )

    assert results["stable"] is stable and results["natural_frequencies"] == []


def test_the_next_term_decides_in_symbols():
    problem = 'symbols = ["b"]' + block([("force", 'value = "b*x^3"')])

    assert published(problem)["stable"] is False


def test_the_mean_of_a_forcing_moves_the_equilibrium(route):
    forces = [SPRING, ("force", 'value = "2 + 6*sin(2*t)^2"')]

    assert published(block(forces))["equilibrium"]["x"] == pytest.approx(0.05)


@pytest.mark.parametrize(("force", "sticks"), [(2.9, True), (3.0, False)])
def test_a_harmonic_response_keeps_dry_friction(route, force, sticks):
    forces = [SPRING, ("force", f'value = "{force}*sin(4*t + 1)"')]
    problem = block(forces, ", friction = 0.3", '["harmonic"]')

    if sticks:
        assert published(problem)["amplitude"] == {"x": 0}
    else:
        assert "dry friction" in refusal(problem)


def test_a_harmonic_response_keeps_a_nonlinear_damper():
    forces = [SPRING, ("damper", 'law = "c*v + b*v^3"'), ("force", 'value = "5*cos(9*t)"')]

    def rates(t, x):
        return x[1], 5 * math.cos(9 * t) - 100 * x[0] - x[1] - 9 * x[1] ** 3

    times = np.linspace(14, 15, 3000)
    x = solve_ivp(rates, (0, 15), [0, 0], "DOP853", times, rtol=1e-9, atol=1e-12).y[0]

    results = published(
        block(forces, find='["harmonic"]').replace("[parameters]", "[parameters]\nc = 1\nb = 9")
    )
    assert results["amplitude"]["x"] == pytest.approx(np.ptp(x) / 2, rel=1e-4)


def test_negative_nonlinear_damping_is_unstable():
    assert not published(block([SPRING, ("force", 'value = "2*x_dot^3"')]))["stable"]


def test_friction_that_slides_steadily_is_kept():
    problem = block(
        [("damper", 'damping = "2 N*s/m"'), ("force", f'value = "{4 + 0.3 * G}"')],
        ", friction = 0.3",
        more='[linearize]\nabout = { x_dot = "2 m/s" }',
    )

    assert published(problem)["stable"]


def test_a_spinning_rod_keeps_its_rate_under_gravity():
    text = (CASES / "motion" / "steady-spin-a.toml").read_text()
    results = published('gravity = "9.81 m/s^2"\nfind = ["harmonic"]\n' + text)

    assert results["natural_frequencies"] == pytest.approx([8])
    assert results["amplitude"]["r"] == pytest.approx(G / (64 - 36))


def test_a_derived_amplitude_varies_along_the_sweep():
    small, _ = of_tree(solution_of(CASES / "motion" / "sweep-plot.toml").derivation, None)

    assert abs(small.response.phasors(1e-3)[0]) < 1e-8
    assert abs(small.response.phasors(1e3)[0]) == pytest.approx(0.1 * 0.01 / 2, rel=1e-4)


def test_a_further_equilibrium_on_a_kink_is_named():
    kink = '[[forces]]\ntype = "torque"\non = "bob"\nvalue = "abs(sin(theta))*(1 - cos(theta))/9"'

    small, _ = of_tree(solution_of(pendulum("0", more=kink)).derivation, None)

    assert [list(own.position.values()) for own in small.unlinearized] == [[pytest.approx(math.pi)]]


def test_further_equilibria_that_are_not_listed_are_owned_to():
    def unlisted(name):
        return of_tree(solution_of(library_file(name)).derivation, None)[0].unlisted

    assert unlisted("double-pendulum") is None
    assert unlisted("cart-triple-pendulum") is Unlisted.FOUND


def test_a_held_support_still_shakes_for_the_harmonic_response(route):
    text = library_file("instrument-on-shaking-floor").read_text().split("[answers]")[0]
    free = results_of(text)
    held = results_of(text + "[linearize]\nhold = { y = 0 }")

    beta = 50 / 20
    expected = abs((1 + 0.4j * beta) / (1 - beta**2 + 0.4j * beta))
    assert [free["transmissibility"], held["transmissibility"]] == pytest.approx([expected] * 2)


def test_a_linkage_has_a_transmissibility():
    results = published(parallelogram("0.01*sin(3*t)", "right"))

    # The middle of the arm moves by u + Lθ/2.
    assert results["transmissibility"] == pytest.approx(1 + 0.25 * 9 / (G - 4.5), rel=1e-5)


STIFF_LOOP = parallelogram(
    "0",
    more="""
[bodies.wheel]
shape = "disk"
mass = "0.1 kg"
radius = "0.1 m"
joint = { type = "pin", to = "ground", coordinate = "psi" }
[[forces]]
type = "torsion-spring"
between = ["right", "wheel"]
stiffness = "1e12 N*m/rad"
[[forces]]
type = "torque"
on = "left"
value = "2 N*m"
""",
).replace('["theta"]', '["theta", "psi"]')


@pytest.mark.parametrize("loops", [3, 0])
def test_a_loop_keeps_its_slow_mode_and_its_equilibrium(loops, monkeypatch):
    monkeypatch.setattr(size, "MOST_LOOPS", loops)
    angle = math.asin(2 / (G * 0.5))

    results = published(STIFF_LOOP)

    assert results["equilibrium"]["theta"] == pytest.approx(angle, rel=1e-6)
    slow = math.sqrt(G * 0.5 * math.cos(angle) / (0.25 + 0.0005))
    assert results["natural_frequencies"][0] == pytest.approx(slow, rel=1e-6)


@pytest.mark.parametrize("joints", [2, 0])
def test_an_arm_keeps_its_slow_mode_and_its_equilibrium(joints, monkeypatch):
    monkeypatch.setattr(arms, "MOST_JOINTS", joints)
    link = '[[links]]\njoint = "revolute"\nmass = "m"\ncom = ["L", 0, 0]\n'
    results = published(f"""
kind = "manipulator"
convention = "modified"
gravity = ["g", 0, 0]
find = ["linearization"]
{PARAMETERS}
{link}coordinate = "a"
{link}coordinate = "b"
a = "L"
[efforts]
a = "2 - 1e14*(a - b)"
b = "1e14*(a - b)"
""")

    # With a = b, the weights and the inertia are those of one freedom.
    a = results["equilibrium"]["a"]
    assert G * (math.sin(a) + math.sin(2 * a)) == pytest.approx(2, rel=1e-6)
    stiffness, inertia = G * (math.cos(a) + 2 * math.cos(2 * a)), 1.5 + math.cos(a)
    assert results["natural_frequencies"][0] ** 2 == pytest.approx(stiffness / inertia, rel=1e-6)


def test_an_overdamped_motion_is_written_with_its_two_roots():
    forces = [SPRING, ("damper", 'damping = "52 N*s/m"')]

    page = outcome_of(block(forces, more="[initial]\nx = 0.48")).render(1).body

    # s² + 52s + 100 = (s + 2)(s + 50)
    assert "0.500e^{-2.00t}-0.0200e^{-50.0t}" in re.sub(r"\\mathrm\{(e)\}|\\,| ", r"\1", page)
