"""One question has one answer on every route, and a second opinion on what it means."""

import re
from dataclasses import replace
from math import cos, radians, sin, sqrt

import pytest
from pytest import approx
from spoiling import negated, spoil
from support import ROOT, library_file, messages, outcome_of, solution_of

from mechsolve.algebra.sums import exact
from mechsolve.analyses.questions import basis
from mechsolve.analyses.questions.routes import basis_of
from mechsolve.analyses.questions.solver import QuestionSolver
from mechsolve.model.asked import QUANTITIES, Speed
from mechsolve.model.fields import Place
from mechsolve.model.questions import Reaches, Setting
from mechsolve.render.document import styled
from mechsolve.simulate.integrate import follow

# A rod swings from 60°, and a disk rolls down a slope against a slack spring.
TREE = """
gravity = "10 m/s^2"
find = [FIND]
TOP
[ground.points]
P = ["3 m", 0]
[bodies.rod]
shape = "rod"
length = "1 m"
mass = "3 kg"
joint = { type = "pin", to = "ground", coordinate = "theta", from = "down" }
MORE
[initial]
theta = "60 deg"
"""
# A light twin and a light coupler make it a parallelogram, which swings alike.
LOOP = """
[bodies.twin]
shape = "rod"
length = "1 m"
mass = 0
joint = { type = "pin", to = "ground.P", coordinate = "phi", from = "down" }
[[constraints]]
type = "link"
between = ["rod.end", "twin.end"]
length = "3 m"
"""
# Far below, a terrain that nothing touches.
TERRAIN = """
[bodies.wheel]
shape = "disk"
radius = "0.1 m"
mass = "1 kg"
joint = { type = "fixed", to = "ground.P" }
[[forces]]
type = "contact"
wheels = ["wheel"]
profile = "-5 m"
stiffness = "1000 N/m"
"""
ROUTES = {
    "tree": TREE.replace("MORE", "").replace("TOP", ""),
    "linkage": TREE.replace("MORE", LOOP).replace("TOP", 'independent = ["theta"]')
    + 'phi = "60 deg"',
    "numeric": TREE.replace("MORE", TERRAIN).replace("TOP", ""),
}
LATER = 'when = { theta = "30 deg" }'
COSINE, SINE = cos(radians(30)), sin(radians(30))
ENERGY = 3 * 10 * 0.5 * (COSINE - 0.5)
OMEGA = -sqrt(2 * ENERGY)  # the inertia about the pin is 1
TENSION = 3 * (10 * COSINE + 0.5 * OMEGA**2)
ROLLING = """
gravity = "10 m/s^2"
find = [FIND]
[bodies.disk]
shape = "disk"
radius = "0.2 m"
mass = "2 kg"
joint = { type = "rolling", to = "ground", axis = "-20 deg", coordinate = "x" }
[bodies.arm]
shape = "rod"
length = "1 m"
mass = "3 kg"
joint = { type = "pin", to = "ground", coordinate = "theta" }
[[forces]]
type = "spring"
name = "coil"
between = ["ground", "disk"]
along = "-20 deg"
stiffness = "10 N/m"
[motion]
theta = "0.4 + 2*t + t^2"
[initial]
x = "0.1 m"
x_dot = "1 m/s"
"""
SUBJECTS = dict.fromkeys(("velocity", "speed", "acceleration"), "arm.end")
SUBJECTS |= {"tension": "coil", "drive": "theta", "value": "x_ddot", "extension": "coil"}
KINDS = [*SUBJECTS, "angular_velocity", "angular_acceleration", "reaction", "normal", "friction"]
KINDS += ["least_mu", "kinetic_energy", "mechanical_energy"]

every_route = pytest.mark.parametrize("route", ROUTES)


def asking(problem, *questions):
    return problem.replace("FIND", ", ".join(f"{{ {own} }}" for own in questions))


def values(outcome):
    assert outcome.status == 0, messages(outcome)
    return [question["value"] for question in outcome.results["questions"]]


@every_route
def test_a_swinging_rod_has_the_same_answers_on_every_route(route):
    asked = ('angular_velocity = "rod"', 'velocity = "rod.end"', 'tension = "rod"')
    outcome = outcome_of(asking(ROUTES[route], *(f"{own}, {LATER}" for own in asked)))

    omega, velocity, tension = values(outcome)
    assert [omega, tension] == approx([OMEGA, TENSION])
    assert velocity == approx([OMEGA * COSINE, OMEGA * SINE])
    pages = outcome.render(1)
    assert r"\curvearrowright" in pages.body
    assert all(r"42.5\ \mathrm{N}" in text for text in (pages.body, pages.key))


@every_route
def test_the_documented_kind_of_question_is_answered_and_typeset(route, monkeypatch, tmp_path):
    text = (ROOT / "docs/architecture.md").read_text().partition("## Adding a kind of question")[2]
    code, macro = (re.search(rf"```{own}\n(.*?)```", text, re.S)[1] for own in ("python", "jinja"))
    names = {}
    exec(code, names)
    monkeypatch.setitem(QUANTITIES, "areal_velocity", names["ArealVelocity"])
    words = tmp_path / "words/en/asked.j2"
    words.parent.mkdir(parents=True)
    words.write_text((ROOT / "templates/words/en/asked.j2").read_text() + macro)

    outcome = outcome_of(asking(ROUTES[route], f'areal_velocity = "rod.end", {LATER}'))

    assert values(outcome) == approx([OMEGA / 2])
    with styled(tmp_path, primes=False):
        pages = outcome.render(1)
    assert "areal velocity of" in pages.body
    assert r"-1.66\ \mathrm{m" in pages.key


@pytest.mark.parametrize("kind", KINDS)
def test_a_wrong_meaning_is_caught_by_the_second_opinion(kind, monkeypatch):
    problem = asking(ROLLING, f'{kind} = "{SUBJECTS.get(kind, "disk")}"')
    spoil(monkeypatch, QUANTITIES[kind], "formula", negated)

    outcome = outcome_of(problem)

    assert 'the check "question 1" failed' in messages(outcome)


def test_every_kind_has_the_answer_that_is_worked_by_hand():
    asked = (f'{kind} = "{SUBJECTS.get(kind, "disk")}"' for kind in KINDS)
    found = dict(zip(KINDS, values(outcome_of(asking(ROLLING, *asked))), strict=True))

    gain, normal = (20 * sin(radians(20)) - 1) / 3, 20 * cos(radians(20))
    assert [found[kind] for kind in ("value", "friction", "normal")] == approx([gain, gain, normal])
    assert [found[kind] for kind in ("least_mu", "tension", "speed")] == approx(
        [gain / normal, 1, 2]
    )
    assert found["drive"] == approx(2 + 15 * cos(0.4))


@every_route
def test_a_second_run_that_never_reaches_the_moment_fails_the_check(route, monkeypatch):
    def cut_short(run):
        dynamics, settings = run.dynamics.second_opinion(run.settings)
        return follow(dynamics, replace(settings, duration=0.01))

    monkeypatch.setattr(basis, "second_run", cut_short)

    outcome = outcome_of(asking(ROUTES[route], f'value = "t", {LATER}'))

    assert "the second integration never reaches that moment" in messages(outcome)
    assert not outcome.results["verified"]


def test_any_quantity_marks_a_moment_and_gives_a_number_without_pages():
    solution = solution_of(asking(ROUTES["tree"], 'value = "theta"'))
    when = Reaches(Speed(subject=Place("rod", "end")), Setting(exact(-OMEGA)))
    question = replace(solution.mechanism.questions[0], when=when)
    solver = QuestionSolver(basis_of(solution))

    answer = solver.answer(question)

    assert [solver.number(question), *answer.numbers] == approx([radians(30)] * 2)
    assert answer.check.passed


@pytest.mark.parametrize(
    ("name", "cause"),
    [("tripod", "a truss does not move"), ("spherical-arm-dynamics", "this is an arm")],
)
def test_a_truss_or_an_arm_says_why_it_takes_no_question(name, cause):
    text = re.sub(r"(?m)^find = \[[^]]*\]", "", library_file(name).read_text())

    outcome = outcome_of('find = [{ speed = "tip" }]\n' + text)

    assert outcome.status == 2
    assert cause in messages(outcome)
