"""Work and energy reaches a textbook's answers with no numerical integration."""

from math import cos, radians, sin, sqrt

import pytest
from pytest import approx
from support import messages, outcome_of

from mechsolve.analyses.short.energy import potential
from mechsolve.analyses.short.solution import PassedOver

BOX = """
gravity = "10 m/s^2"
method = "work-energy"
find = [FIND]
[bodies.box]
shape = "block"
mass = "4 kg"
joint = { type = "slider", to = "ground", coordinate = "x", axis = "30 deg", friction = 0.2 }
[initial]
x_dot = "6 m/s"
"""
BUMPER = """
[[forces]]
type = "spring"
between = ["ground", "box"]
along = "30 deg"
law = "400*max(s - 1, 0)"
"""
PUSH = """
[[forces]]
type = "force"
name = "push"
at = "box"
direction = "30 deg"
value = "30*x^2"
"""
COIL = """
[ground.points]
A = ["-0.3 m", "0.4 m"]
[[forces]]
type = "spring"
name = "coil"
between = ["ground.A", "box"]
stiffness = "50 N/m"
force = "5 N"
at = "start"
"""
DRAG = '[[forces]]\ntype = "drag"\nname = "air"\nat = "box"\nlaw = "0.3*v^2"'
CRANK = """
gravity = "10 m/s^2"
method = "work-energy"
independent = ["theta"]
find = [FIND]
[bodies.rod]
shape = "rod"
mass = "10 kg"
length = "0.8 m"
joint = { type = "pin-slider", to = "ground", coordinates = ["x", "theta"], from = "up" }
[[constraints]]
type = "slot"
point = "rod.end"
through = "ground"
axis = "up"
[initial]
theta = "30 deg"
x = "0.4 m"
"""
UP, DOWN = (10 * (sin(radians(30)) + way * 0.2 * cos(radians(30))) for way in (1, -1))
SQUASH = (-4 * UP + sqrt(16 * UP**2 + 800 * (72 - 4 * UP))) / 400


@pytest.mark.parametrize(
    ("problem", "question", "expected"),
    [
        (BOX, 'speed = "box", when = { x = "-1 m" }', sqrt(2 * DOWN * (18 / UP + 1))),
        (BOX + BUMPER, 'value = "x", when = { x_dot = 0 }', 1 + SQUASH),
        (BOX + PUSH, 'speed = "box", when = { x = "2 m" }', sqrt(36 - 4 * UP + 40)),
        (
            CRANK,
            'angular_velocity = "rod", when = { theta = "60 deg" }',
            sqrt(30 / 0.8 * (cos(radians(30)) - 0.5)),
        ),
    ],
)
def test_a_balance_gives_the_answer(problem, question, expected):
    outcome = outcome_of(problem.replace("FIND", f"{{ {question} }}"))

    assert outcome.results["questions"][0]["value"] == approx(expected)
    page = outcome.render(1).body
    assert "T_{1}+" in page
    assert "numerically" not in page


def test_the_method_is_refused_where_a_force_depends_on_the_speed():
    outcome = outcome_of((BOX + DRAG).replace("FIND", '{ speed = "box", when = { x = "1 m" } }'))

    assert "cannot be found from the positions alone" in messages(outcome)


def test_a_wrong_term_never_reaches_the_page(monkeypatch):
    right = potential.gravitational
    monkeypatch.setattr(potential, "gravitational", lambda *given: -right(*given))

    with pytest.warns(PassedOver):
        pages = outcome_of(BOX.replace("FIND", '{ speed = "box", when = { x = "1 m" } }')).render(1)

    assert "T_{1}+" not in pages.body


def test_a_natural_length_that_is_worked_out_stays_off_the_handout():
    outcome = outcome_of((BOX + COIL).replace("FIND", '{ natural_length = "coil" }'))

    assert outcome.results["questions"][0]["value"] == approx(0.4)
    handout = outcome.render(1).sections[0][1]
    assert "pulls with" in handout
    assert r"\sqrt" not in handout
