"""What a statement leaves out is not asked of the file, unless an answer depends on it."""

import math

import pytest
from pytest import approx
from support import messages, outcome_of, results_of

TRUCK = """
gravity = "10 m/s^2"
find = ["a"]
unknowns = { a = "m/s^2" }
motion = { s_ddot = "a" }
conditions = [{ impending = "slip" }]
[bodies.truck]
shape = "block"
joint = { type = "slider", to = "ground", coordinate = "s" }
[bodies.crate]
shape = "block"
mass = "50 kg"
joint = { type = "slider", to = "truck", coordinate = "x", static_friction = 0.5 }
"""
FLYWHEEL = """
find = [{ angular_velocity = "wheel", when = { t = "2 s" } }]
[bodies.wheel]
shape = "disk"
inertia = "2 slug*ft^2"
joint = { type = "pin", to = "ground", coordinate = "theta" }
[[forces]]
type = "torque"
on = "wheel"
value = { value = "3*(t^2 + 2) - t", unit = "lb*ft" }
"""
STRUCK = """
gravity = "10 m/s^2"
find = [{ value = "theta", extreme = "max" }]
[bodies.bob]
shape = "pendulum"
mass = "3 kg"
length = "2 m"
joint = { type = "pin", to = "ground", from = "down", coordinate = "theta" }
[bodies.ball]
shape = "particle"
mass = "1 kg"
speed = "8 m/s"
direction = "right"
[[events]]
name = "hit"
impact = ["ball", "bob.end"]
"""
ENGINE = """
find = [{ value = "x" }]
instant = { theta = "90 deg", theta_dot = 1, theta_ddot = 0 }
constraints = [{ type = "pin", between = ["BC.end", "piston"] }]
[bodies.AB]
shape = "rod"
length = "5 m"
joint = { type = "pin", to = "ground", coordinate = "theta" }
[bodies.BC]
shape = "rod"
length = "13 m"
joint = { type = "pin", to = "AB.end", coordinate = "phi" }
[bodies.piston]
shape = "block"
joint = { type = "slider", to = "ground", coordinate = "x" }
"""


def value(text):
    return results_of(text)["questions"][0]["value"]


def test_a_crate_about_to_slip_needs_no_mass_of_its_truck_and_no_kinetic_friction():
    results = results_of(TRUCK)

    assert results["unknowns"]["a"] == approx(5)
    assert list(results["reactions"]) == ["crate"]
    assert not results.get("drives") and not results.get("accelerations")


def test_a_flywheel_needs_no_radius_and_its_couple_may_be_in_pounds():
    assert value(FLYWHEEL) == approx((8 + 12 - 2) / 2)


@pytest.mark.parametrize(("ending", "speed"), [("stick = true", 2), ("restitution = 0.5", 3)])
def test_the_greatest_swing_after_an_impact_needs_no_duration(ending, speed):
    assert value(STRUCK + ending) == approx(math.acos(1 - speed**2 / 40))


def test_a_connecting_rod_points_forward():
    assert value(ENGINE) == approx(12)


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (TRUCK, '["a"]', '[{ drive = "s" }]', "needs either a mass"),
        (TRUCK, '["a"]', '[{ momentum = "all" }]', "needs either a mass"),
        (TRUCK, '["a"]', '[{ value = "x", with = { a = 9 } }]', "needs `friction`"),
        (FLYWHEEL, "inertia = ", "mass = ", "`radius` is missing"),
        (FLYWHEEL, "angular_velocity", "reaction", "needs either a mass"),
        (FLYWHEEL, "- t", "- theta", "only numbers and t"),
        (FLYWHEEL, '"lb*ft"', '"ft"', "this must be"),
        (ENGINE, '"13 m"', '"6 m"', "fits two assemblies"),
    ],
)
def test_what_an_answer_depends_on_must_be_said(text, old, new, message):
    assert message in messages(outcome_of(text.replace(old, new)))
