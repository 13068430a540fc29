"""The working is laid out as an instructor would: cords, the given values, and laws of time."""

from math import cos, radians, sin

import pytest
from pytest import approx
from support import answers_to, library_file, messages, outcome_of, results_of, solution_of

from mechsolve.algebra.tidy import simplest
from mechsolve.spec.expressions import parse
from mechsolve.spec.translate import to_sum

CRANE = """
gravity = "g"
find = [{ tension = "bob", name = "pull" }]

[parameters]
M = "20 kg"
m = "2 kg"
L = "1 m"
g = "9.81 m/s^2"

[bodies.cart]
shape = "block"
mass = "M"
joint = { type = "slider", to = "ground", axis = "right", coordinate = "x" }

[bodies.bob]
shape = "pendulum"
mass = "m"
length = "L"
joint = { type = "pin", to = "cart", coordinate = "theta", from = "down" }

[initial]
theta = "30 deg"
"""
TWISTED = """
[[forces]]
type = "torque"
on = "bob"
value = "3 N*m"
"""
TURNED = """
[bodies.arm]
shape = "rod"
mass = "3 kg"
length = "2 m"
joint = {{ type = "pin", to = "ground", coordinate = "theta" }}

[motion]
theta = "{law}"
"""


def body_of(problem):
    return outcome_of(problem).render(1).body


def test_a_bob_on_a_cord_is_cut_free_with_one_tension():
    solution = solution_of(CRANE)
    bob = solution.derivation.newton_euler.free_bodies["bob"]
    angle = radians(30)

    assert [name.name for name in bob.reactions] == ["T_c"] and len(bob.balances) == 2
    assert answers_to(CRANE)[0].numbers[0] == approx(
        20 * 2 * 9.81 * cos(angle) / (20 + 2 * sin(angle) ** 2)
    )


def test_a_pendulum_that_a_torque_bends_is_no_cord():
    bob = solution_of(CRANE + TWISTED).derivation.newton_euler.free_bodies["bob"]

    assert [name.name for name in bob.reactions] == ["H", "V"] and len(bob.balances) == 3


@pytest.mark.parametrize("law", ["t", "1 + t", "t^2", "2*t"])
def test_time_alone_may_be_the_law_of_an_angle(law):
    assert results_of(TURNED.format(law=law))


def test_time_times_a_length_is_no_angle():
    problem = '[parameters]\nb = "1 m"\n' + TURNED.format(law="b*t")

    assert "must be a pure number or an angle" in messages(outcome_of(problem))


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("projectile", r"\mathrm{kg/m}$"),
        ("spool-pulled-by-cord", "Radius of gyration&"),
        ("spool-pulled-by-cord", "Hub radius&"),
        ("pivoted-bar-us-units", "Weight&"),
    ],
)
def test_the_table_names_a_parameter_and_its_unit_from_its_use(name, row):
    assert row in body_of(library_file(name))


def test_a_factor_that_an_identity_hides_is_cancelled():
    below = "M^2 + 2*M*m + m^2*sin(a)^2 - M*m*cos(a)^2"
    found = simplest(to_sum(parse(f"(M + m)*P/({below})")), {})

    assert found == to_sum(parse("P/(M + m*sin(a)^2)"))
