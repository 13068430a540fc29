"""One cord over light pulleys, and springs in series: known answers on every route."""

import pytest
from spoiling import each_load, negated, spoil
from support import mechanism_of, messages, outcome_of, results_of

from mechsolve.derive.derivation import derive_both
from mechsolve.model import size
from mechsolve.model.constraints import Cord
from mechsolve.verify.gate import compare_methods


def system(path, axis='"down"', more="", find='{ acceleration = "B" }, { tension = "rope" }'):
    return f"""
gravity = 10
find = [{find}]
[bodies.A]
shape = "block"
mass = 10
joint = {{ type = "slider", to = "ground", axis = {axis}, coordinate = "x" }}
[bodies.B]
shape = "block"
mass = 5
joint = {{ type = "slider", to = "ground", axis = "down", coordinate = "y" }}
[[constraints]]
type = "cord"
name = "rope"
path = [{path}]
{more}
"""


TACKLE = system('"ground", { under = "B" }, { over = "ground" }, "A"')
SLOPE = system('"A", { over = "ground" }, "B"', '"210 deg"', find='{ tension = "rope" }')
COLLAR = system(
    '"A", { over = "ground.C" }, { at = "B", toward = "up" }',
    '"right"',
    "[ground]\npoints = { C = [0, 3] }\n[initial]\nx = 4",
)


def values(problem):
    return [question["value"] for question in results_of(problem)["questions"]]


@pytest.mark.parametrize("numeric", [False, True])
def test_a_tackle_a_slope_and_a_slanting_span(numeric, monkeypatch):
    if numeric:
        monkeypatch.setattr(size, "MOST_FREEDOMS", 0)
    pull = 50 / (1 + 0.64 * 5 / 10)

    assert values(TACKLE) == [pytest.approx([0, 10 / 3]), pytest.approx(100 / 3)]
    assert values(SLOPE) == pytest.approx([50])
    assert values(COLLAR) == [pytest.approx([0, pull / 5 - 10]), pytest.approx(pull)]


@pytest.mark.parametrize(("method", "change"), [("violation", negated), ("loads", each_load)])
def test_a_flipped_sign_is_caught(method, change, monkeypatch):
    spoil(monkeypatch, Cord, method, change)

    assert not all(check.passed for check in compare_methods(derive_both(mechanism_of(TACKLE))))


def test_it_goes_slack_when_an_end_is_pushed_up():
    push = '[[forces]]\ntype = "force"\nat = "A"\nvalue = "400*t"\ndirection = "up"'
    problem = TACKLE.replace('{ acceleration = "B" }', '{ slack = "rope" }') + push

    assert values(problem) == pytest.approx([0.75, 100 / 3])


def test_a_boat_that_is_wound_in_needs_no_mass():
    problem = """
find = [{ velocity = "boat", component = "x", when = { t = 0.5 } }]
[ground]
points = { C = [0, 3] }
[bodies.boat]
shape = "block"
joint = { type = "slider", to = "ground", coordinate = "x" }
[[constraints]]
type = "cord"
path = ["boat", { over = "ground.C" }, { speed = 2 }]
[initial]
x = -4
"""
    assert values(problem) == pytest.approx([2 * 4 / 7**0.5])


def test_a_level_span_must_say_which_way_it_runs():
    outcome = outcome_of(system('"A", { over = "ground" }, "B"', '"right"'))

    assert outcome.status == 2
    assert "toward" in messages(outcome)


def test_springs_in_series_with_a_parallel_pair():
    problem = """
find = ["modes"]
[bodies.b]
shape = "block"
mass = 2
joint = { type = "slider", to = "ground", coordinate = "x" }
[[forces]]
type = "spring"
between = ["ground", "b"]
along = "right"
stiffness = { series = [600, { parallel = [200, 100] }] }
"""
    assert results_of(problem)["natural_frequencies"] == pytest.approx([10])
