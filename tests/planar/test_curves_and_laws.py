"""Beads on ordinary curves, and nonlinear springs, against independent calculations."""

import math

import numpy as np
import pytest
import sympy
from scipy.integrate import quad, solve_ivp
from support import mechanism_of, messages, outcome_of, results_of

from mechsolve.algebra.numeric import evaluate
from mechsolve.model.forces.base import integral

VALUES = {"m": 2, "g": 9.81, "R": 0.5, "a": 0.05, "k": 200, "F": 10, "n": 1.7}
PARAMETERS = "[parameters]\n" + "".join(f"{name} = {value}\n" for name, value in VALUES.items())


def in_sympy(text):
    return sympy.sympify(text.replace("^", "**"), VALUES)


@pytest.mark.parametrize(
    ("x", "y", "mu"),
    [
        ("u", "R*cosh(u/R)", 0.1),
        ("u", "-sqrt(R^2 - u^2)", 0.1),
        ("u", "-R*exp(-u^2/R^2)", 0),
        ("u", "R*(u/R)^n", 0.1),
        ("R*exp(u/5)*cos(u)", "R*exp(u/5)*sin(u)", 0.1),
        ("R*cos(u)^3", "-R*sin(u)^3", 0),
    ],
)
def test_a_bead_moves_as_in_path_coordinates(x, y, mu):
    final = results_of(f"""
        gravity = "g"
        initial = {{ u = 0.3 }}
        simulation = {{ duration = 0.1 }}
        {PARAMETERS}
        [bodies.bead]
        shape = "particle"
        mass = "m"
        [bodies.bead.joint]
        type = "path"
        to = "ground"
        coordinate = "u"
        curve = ["{x}", "{y}"]
        friction = {mu}
    """)["final"]
    slopes = sympy.lambdify("u", [in_sympy(part).diff("u", n) for n in (1, 2) for part in (x, y)])
    way = -np.sign(slopes(0.3)[1])

    def rates(_, state):
        (dx, dy, ddx, ddy), speed = slopes(state[0]), state[1]
        pressed = abs(9.81 * dx + (dx * ddy - dy * ddx) * speed**2)
        along = -9.81 * dy - (dx * ddx + dy * ddy) * speed**2 - mu * pressed * way
        return speed, along / (dx**2 + dy**2)

    expected = solve_ivp(rates, (0, 0.1), (0.3, 0), rtol=1e-10, atol=1e-12).y[:, -1]
    assert [final["u"], final["u_dot"]] == pytest.approx(expected, 1e-7)


def hung(law, gravity=True):
    return f"""
        {'gravity = "g"' if gravity else ""}
        linearize = {{ about = {{ x = 0 }} }}
        {PARAMETERS if gravity else PARAMETERS.replace("g = 9.81", "")}
        [bodies.box]
        shape = "block"
        mass = "m"
        joint = {{ type = "slider", to = "ground", coordinate = "x", axis = "down" }}
        [[forces]]
        type = "spring"
        between = ["ground", "box"]
        along = "down"
        law = "{law}"
    """


@pytest.mark.parametrize(
    "law",
    [
        "F*sign(s)*abs(s/a)^1.5",
        "F*sign(s)*abs(s/a)^n",
        "F*max(s/a - 1, 0)^1.5",
        "k*(s - a)*step(s - a) + k*min(s + a, 0)",
        "k*sign(s)*max(abs(s) - a, 0)",
        "max(-F, min(2*F, k*s))",
        "max(k*s, 3*k*s - F)",
        "F*step(s - a)",
        "F*tanh(1000*s/a)",
        "k*s/sqrt(1 + s^2/a^2)",
        "k*s/(1 - s^2/R^2)",
    ],
)
def test_the_potential_is_the_work_of_the_law(law):
    mechanism = mechanism_of(hung(law))
    force = mechanism.forces[0].law

    def at(s, function=force):
        return evaluate(function.value, mechanism.values | {function.variable: s})

    potential = integral(force)
    for end in (-0.2, -0.03, 0.02, 0.3):
        kinks = [s for s in (-0.05, 0.025, 0.05, 0.1, end / 1000) if 0 < s / end < 1]
        work = quad(at, 0, end, points=kinks, limit=200)[0]
        assert at(end, potential) - at(0, potential) == pytest.approx(work, 1e-6, 1e-12)


def test_a_weight_on_a_hertzian_spring_across_a_gap():
    results = results_of(hung("F*max(s/a - 1, 0)^1.5"))
    depth = 0.05 * (2 * 9.81 / 10) ** (2 / 3)
    assert results["equilibrium"]["x"] == pytest.approx(0.05 + depth)
    assert results["natural_frequencies"] == pytest.approx([math.sqrt(1.5 * 9.81 / depth)])


@pytest.mark.parametrize("law", ["F*sign(s)*abs(s/a)^1.5", "F*s/a*sqrt(abs(s/a))"])
def test_an_unloaded_hertzian_spring_has_no_stiffness(law):
    assert results_of(hung(law, gravity=False))["natural_frequencies"] == []


@pytest.mark.parametrize("unit", ["N/mm^1.5", "N/mm^(3/2)", "N*mm^-1.5"])
def test_a_hertzian_stiffness_has_a_fractional_unit(unit):
    text = hung("K*max(s, 0)^1.5").replace("m = 2", f'm = 2\nK = "19.62 {unit}"')
    assert results_of(text)["equilibrium"]["x"] == pytest.approx(1e-3)


def test_a_kink_at_the_equilibrium_has_no_linear_equations():
    outcome = outcome_of(hung("k*s + k*max(s, 0)", gravity=False))
    assert outcome.status == 2 and "kink" in messages(outcome)
