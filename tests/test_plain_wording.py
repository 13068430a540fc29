"""Files that say no more than a textbook's statement does."""

import math

import pytest
from pytest import approx
from support import messages, outcome_of, results_of

from mechsolve.document import numbers

BALL = """
gravity = "10 m/s^2"
find = [FIND]
[bodies.ball]
shape = "particle"
joint = { type = "free", to = "ground", coordinates = ["x", "y"] }
[initial]
ball = { speed = "40 m/s", direction = "30 deg" }
"""
BLOCK = """
gravity = "10 m/s^2"
find = [FIND]
[bodies.block]
shape = "block"
mass = "2 kg"
joint = { type = "slider", to = "ground", coordinate = "x", friction = 0.5 }
[initial]
x_dot = "5 m/s"
"""
CREST = """
gravity = "9.81 m/s^2"
find = [{ normal = "car" }, "v_max"]
[parameters]
rho = "100 m"
v = "20 m/s"
[unknowns]
v_max = "m/s"
[bodies.car]
shape = "block"
mass = "800 kg"
joint = { type = "path", to = "ground", coordinate = "u", curve = ["rho*sin(u)", "rho*cos(u)"] }
[motion]
car.speed = "v"
[[conditions]]
impending = "lift_off"
with = { v = "v_max" }
"""
DRUM = """
gravity = "10 m/s^2"
find = [{ tension = "rope" }]
[bodies.drum]
shape = "disk"
radius = "0.3 m"
mass = "4 kg"
joint = { type = "pin", to = "ground", coordinate = "theta" }
[bodies.load]
shape = "block"
mass = "3 kg"
joint = { type = "slider", to = "ground", axis = "down", coordinate = "y" }
[[constraints]]
type = "cord"
name = "rope"
path = [{ rim = "drum", side = "right" }, "load"]
"""


def values(text, find=""):
    return [own["value"] for own in results_of(text.replace("FIND", find))["questions"]]


def test_a_greatest_height_or_slide_needs_no_duration():
    assert values(BALL, '{ value = "y", extreme = "max" }') == approx([20])
    assert values(BLOCK, '{ value = "x", extreme = "max" }') == approx([2.5])


def test_an_extreme_that_is_never_passed_needs_a_duration():
    outcome = outcome_of(BALL.replace("FIND", '{ value = "x", extreme = "max" }'))
    assert "needs a span of time" in messages(outcome)


def test_a_lone_car_is_what_lifts_off():
    assert values(CREST) == approx([4648, math.sqrt(981)])


def test_a_load_hangs_below_its_drum():
    assert values(DRUM) == approx([12])


@pytest.mark.parametrize(("claim", "is_right"), [("-5", True), ("5", True), ("-4", False)])
def test_a_vector_along_an_axis_may_be_keyed_with_its_sign(claim, is_right):
    text = BLOCK.replace("FIND", '{ acceleration = "block", name = "a" }')
    assert (outcome_of(f"{text}[answers]\na = {claim}").status == 0) == is_right


def test_a_wrong_sign_is_wrong():
    text = BLOCK.replace("FIND", '{ velocity = "block", name = "v" }')
    assert "not -5" in messages(outcome_of(f"{text}[answers]\nv = -5"))


def test_a_half_rounds_up():
    printed = [numbers.number(own).digits for own in (-16.349999999999998, 1.125, 16.3499)]
    assert printed == ["-16.4", "1.13", "16.3"]


@pytest.mark.parametrize("ends", ['["ground", "block"]', '["block", "ground"]'])
def test_a_bumper_pushes_only_past_its_gap(ends):
    """25 J = (10 N)(1.3 m + δ) + ½(2200 N/m)δ² for δ = 0.1 m."""
    bumper = f'[[forces]]\ntype = "spring"\nname = "stop"\nbetween = {ends}\nalong = "right"\n'
    bumper += 'stiffness = "2200 N/m"\ngap = "1.3 m"'
    find = '{ compression = "stop", extreme = "max" }, { tension = "stop" }'
    assert values(BLOCK + bumper, find) == approx([0.1, 0])


def test_a_wagon_that_rebounds_has_had_its_greatest_compression():
    bumper = '[[forces]]\ntype = "spring"\nname = "stop"\nbetween = ["block", "ground"]\n'
    bumper += 'along = "right"\nstiffness = "5000 N/m"\ngap = "1 m"'
    smooth = BLOCK.replace(", friction = 0.5", "")
    assert values(smooth + bumper, '{ compression = "stop", extreme = "max" }') == approx([0.1])
