"""Every route answers in the same way: in its sections, its results and its refusals."""

import math
import re

import pytest
import sympy
from support import _through, messages, outcome_of, results_of

from mechsolve.algebra.sums import symbol
from mechsolve.analyses import catalogue
from mechsolve.analyses.contents import contents
from mechsolve.figures.partitioned.pose import posed
from mechsolve.model.faults import Fault
from mechsolve.model.problem import RouteName
from mechsolve.model.questions import LOOP_SECTIONS, SECTIONS
from mechsolve.pipeline import kinds
from mechsolve.pipeline.run import solve
from mechsolve.spec.source import read_source
from mechsolve.verify.checks import close
from mechsolve.verify.results import Result, Scalar, Unchecked

PENDULUM = """
gravity = "g"
[parameters]
m = "2 kg"
L = "0.5 m"
g = "9.81 m/s^2"
[bodies.bob]
shape = "pendulum"
mass = "m"
length = "L"
joint = { type = "pin", to = "ground", coordinate = "theta", from = "down" }
[initial]
theta = "20 deg"
"""
# Two equal cranks carry a level bar, which so swings as that pendulum does.
SWING = """
gravity = "g"
independent = ["theta"]
[parameters]
m = "2 kg"
L = "0.5 m"
d = "0.8 m"
g = "9.81 m/s^2"
[ground]
points = { D = ["d", 0] }
[bodies.left]
shape = "rod"
mass = 0
length = "L"
joint = { type = "pin", to = "ground", coordinate = "theta", from = "down" }
[bodies.bar]
shape = "rod"
mass = "m"
length = "d"
joint = { type = "pin", to = "left.end", coordinate = "phi" }
[bodies.right]
shape = "rod"
mass = 0
length = "L"
joint = { type = "pin", to = "ground.D", coordinate = "psi", from = "down" }
[[constraints]]
type = "pin"
between = ["bar.end", "right.end"]
[initial]
theta = "20 deg"
psi = "20 deg"
"""
SLIDER_CRANK = """
[parameters]
r = "0.1 m"
l = "0.3 m"
m = "2 kg"
omega = "10 rad/s"
[bodies.crank]
shape = "rod"
mass = 0
length = "r"
joint = { type = "pin", to = "ground", coordinate = "theta" }
[bodies.rod]
shape = "rod"
mass = 0
length = "l"
joint = { type = "pin", to = "crank.end", coordinate = "phi" }
[bodies.piston]
shape = "block"
mass = "m"
joint = { type = "slider", to = "ground", coordinate = "x", friction = 0.2 }
[[constraints]]
type = "pin"
between = ["rod.end", "piston"]
[motion]
theta = "1 + omega*t"
[initial]
x = "0.35 m"
"""
STICKY = SLIDER_CRANK.replace("friction = 0.2", "friction = 0.2, static_friction = 0.3")
VALUES = {"m": 2, "L": 0.5, "g": 9.81, "d": 0.8, "theta": math.radians(20)}


@pytest.fixture(params=["tree", "loops", "numeric"])
def pendulum(request, monkeypatch):
    monkeypatch.setattr(kinds, "is_numeric", lambda _: request.param == "numeric")
    return SWING if request.param == "loops" else PENDULUM


def value_of(formula):
    return float(sympy.sympify(formula, locals=VALUES))


def names(text):
    work, _, checks = solve(kinds.read_problem(_through(read_source, text))[0])
    assert work, checks
    return [entry.name for entry in contents(work)]


def test_matrices_and_answers_are_formulae_on_every_route(pendulum):
    found = results_of('find = ["linearization", { value = "L*sin(theta)" }]' + pendulum)

    assert value_of(found["mass_matrix"][0][0]) == pytest.approx(2 * 0.5**2)
    assert value_of(found["stiffness_matrix"][0][0]) == pytest.approx(2 * 9.81 * 0.5)
    assert value_of(found["damping_matrix"][0][0]) == pytest.approx(0, abs=1e-6)
    (question,) = found["questions"]
    assert question.keys() == {"name", "formula", "value", "time"}
    assert value_of(question["formula"]) == pytest.approx(question["value"])
    assert question["value"] == pytest.approx(0.5 * math.sin(math.radians(20)))


def test_a_stored_number_can_be_keyed_on_every_route(pendulum):
    answers = '[answers]\ninitial.theta = "20.0 deg"\nequilibrium.theta = 0\ninitial.theta_dot = 1'

    found = outcome_of('find = ["linearization"]' + pendulum + answers).results["answers"]

    assert found == {"initial": {"theta": True, "theta_dot": False}, "equilibrium": {"theta": True}}


def test_the_order_of_find_is_kept_on_every_route(pendulum):
    find = 'find = [{ name = "x", value = "theta" }, "simulation", "linearization"]'

    order = names(find + pendulum + "[simulation]\nduration = 0.2")

    asked = ["x", "simulation", "linearization"]
    assert [name for name in order if name in asked] == asked
    assert order[0] == "statement" and order[1] not in asked


def test_no_section_comes_before_one_that_it_rests_on():
    order = names('find = ["acceleration", "position"]' + SLIDER_CRANK)

    assert order[:5] == ["statement", "mobility", "position", "velocity", "acceleration"]


def test_a_section_with_nothing_to_show_says_why():
    text = 'find = ["kinematics", "equations"]' + PENDULUM.replace("[initial]", "[motion]")

    assert (
        "Every coordinate is prescribed" in dict(outcome_of(text).render(1).sections)["equations"]
    )


@pytest.mark.parametrize("text", [SLIDER_CRANK, STICKY], ids=["loops", "numeric"])
def test_what_a_route_cannot_work_out_is_refused_with_its_line(text):
    outcome = outcome_of('title = "A"\nfind = ["reactions", "conserved"]' + text)

    assert outcome.status == 2
    assert re.search(r':2: error: "conserved" is not worked out for \w', messages(outcome))


def test_each_word_of_the_format_has_an_analysis():
    def words(route):
        return {word for analysis in catalogue.analyses_of(route) for word in analysis.words}

    assert words(RouteName.TREE) >= set(SECTIONS)
    assert words(RouteName.LINKAGE) >= set(LOOP_SECTIONS)


def test_static_friction_changes_no_result_of_a_sliding_piston():
    def leaves(value, path=()):
        if isinstance(value, dict | list):
            entries = value.items() if isinstance(value, dict) else enumerate(value)
            return {k: x for key, own in entries for k, x in leaves(own, (*path, key)).items()}
        return {path: value}

    find = 'find = [{ name = "x", value = "x" }]'
    before, after = (results_of(find + text) | {"checks": []} for text in (SLIDER_CRANK, STICKY))

    assert {"transmission_angles", "instant_centres"} <= after.keys()
    assert leaves(after) == pytest.approx(leaves(before), abs=1e-7)


def test_no_result_is_made_without_a_check_that_has_passed():
    with pytest.raises(Unchecked):
        Result(("x",), Scalar(None, 1.0), close("x", 1, 0.1, "it differs"))


def test_a_mechanism_in_numbers_is_drawn_at_the_pose_that_is_asked_for():
    def drawn(text):
        work = solve(kinds.read_problem(_through(read_source, text))[0]).work
        return posed(work.solution.engine).values

    turned = drawn(STICKY + '[figure]\npose = { theta = "270 deg" }')

    assert turned[symbol("theta")] == pytest.approx(1.5 * math.pi)
    assert turned[symbol("x")] == pytest.approx(math.sqrt(0.3**2 - 0.1**2))
    too_short = STICKY.replace('l = "0.3 m"', 'l = "0.09 m"').replace("0.35 m", "0.09 m")
    with pytest.raises(Fault, match="cannot be moved"):
        drawn(too_short + '[figure]\npose = { theta = "90 deg" }')
