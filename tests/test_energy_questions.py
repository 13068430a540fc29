"""Energies, work and power, poses that no motion reaches, and forces stated by their effect."""

from math import cos, radians, sin, sqrt

import pytest
from pytest import approx
from spoiling import negated, spoil
from support import messages, outcome_of
from test_questions import COSINE, ENERGY, LATER, OMEGA, ROUTES, SINE, asking, every_route, values

from mechsolve.model.asked import QUANTITIES
from mechsolve.model.asked.work import WorkFunction

# A crate is pulled up a rough slope against a spring, and winds a cord off a drum.
CRATE = """
gravity = "10 m/s^2"
find = [FIND]
independent = ["x"]
[ground.points]
A = ["-2*cos(0.5)", "-2*sin(0.5)"]
[bodies.crate]
shape = "block"
mass = "4 kg"
joint = { type = "slider", to = "ground", axis = 0.5, coordinate = "x", friction = 0.25 }
[bodies.drum]
shape = "disk"
mass = "2 kg"
radius = "0.2 m"
joint = { type = "pin", to = "ground.A", coordinate = "phi" }
[[constraints]]
type = "cable"
name = "cord"
between = [{ rim = "drum", side = "top" }, "crate"]
along = 0.5
[[forces]]
type = "force"
name = "pull"
at = "crate"
direction = 0.5
value = "90 N"
[[forces]]
type = "spring"
name = "coil"
between = ["ground.A", "crate"]
stiffness = "20 N/m"
force = "10 N"
at = "start"
[initial]
x_dot = "1 m/s"
"""
THERE = 'when = { x = "1 m" }'
WORKS = {"pull": 90, "coil": -20, "weight": -40 * sin(0.5), "friction": -10 * cos(0.5), "normal": 0}
CAR = """
find = [FIND]
[bodies.car]
shape = "block"
mass = "1000 kg"
joint = { type = "slider", to = "ground", coordinate = "x" }
[[forces]]
type = "force"
name = "traction"
at = "car"
direction = "right"
power = "50 kW"
"""


@every_route
def test_a_swinging_rod_trades_its_energies_on_every_route(route):
    asked = (
        f'kinetic_energy = "rod", {LATER}',
        f'potential_energy = "gravity", datum = "-1 m", since = "start", {LATER}',
        f'work = "weight", on = "rod", {LATER}',
        f'power = "weight", {LATER}',
        f'energy_loss = "rod", {LATER}',
        'potential_energy = "rod", datum = "-1 m", at = { theta = "-30 deg" }',
        'work = "weight", at = { theta = "-30 deg" }, since = { theta = 0 }',
    )
    outcome = outcome_of(asking(ROUTES[route], *asked))

    expected = [ENERGY, -ENERGY, ENERGY, -15 * SINE * OMEGA, 0, 30 - 15 * COSINE, 15 * COSINE - 15]
    assert values(outcome) == approx(expected, abs=1e-5)
    assert r"5.49\ \mathrm{J}" in outcome.render(1).key


def test_the_works_of_the_forces_add_up_to_the_gain_in_kinetic_energy():
    asked = [f'work = "{name}"' for name in (*WORKS, "all")]
    asked += ['work = "cord", on = "drum"', 'energy_loss = "all"', 'length = "coil"']
    asked += ['power = "pull", efficiency = 0.8', 'natural_length = "coil"']

    found = values(outcome_of(asking(CRATE, *(f"{own}, {THERE}" for own in asked))))

    net, power = sum(WORKS.values()), 90 * sqrt(1 + sum(WORKS.values()) / 2.5) / 0.8
    assert found == approx([*WORKS.values(), net, net / 5, 10 * cos(0.5) - 90, 3, power, 1.5])


@pytest.mark.parametrize(
    ("kind", "question"),
    [
        (QUANTITIES["power"], 'power = "friction"'),
        (QUANTITIES["potential_energy"], 'potential_energy = "coil"'),
        (QUANTITIES["energy_loss"], f'energy_loss = "all", {THERE}'),
        (QUANTITIES["length"], 'length = "coil", at = { x = "9 m" }'),
        (QUANTITIES["natural_length"], 'natural_length = "coil"'),
        (WorkFunction, 'work = "pull", at = { x = "9 m" }'),
    ],
)
def test_a_wrong_sign_is_caught(kind, question, monkeypatch):
    spoil(monkeypatch, kind, "formula", negated)

    assert 'the check "question 1" failed' in messages(outcome_of(asking(CRATE, question)))


def test_constant_power_from_rest():
    asked = ('speed = "car"', 'value = "x"', 'work = "traction"')

    found = values(outcome_of(asking(CAR, *(f'{own}, when = {{ t = "4 s" }}' for own in asked))))

    assert found == approx([20, 2 / 3 * 20 * 4, 200_000])


@pytest.mark.parametrize("route", ["tree", "linkage"])
def test_a_spring_is_unstretched_in_the_pose_that_is_named(route):
    spring = """[[forces]]
        type = "torsion-spring"
        name = "coil"
        between = ["ground", "BODY"]
        stiffness = "2 N*m/rad"
        at = { theta = "80 deg" }
        [initial]""".replace("BODY", "twin" if route == "linkage" else "rod")

    problem = asking(ROUTES[route].replace("[initial]", spring), 'extension = "coil"')

    assert values(outcome_of(problem)) == approx([radians(-20)])


@pytest.mark.parametrize(
    ("problem", "question", "said"),
    [
        (CAR, 'acceleration = "car"', "unbounded as the motion starts"),
        (CAR + '[initial]\nx_dot = "-1 m/s"', 'speed = "car"', "starts by moving backward"),
        (CRATE, 'speed = "crate", at = { x = "1 m" }', "not on the pose alone"),
        (CRATE, 'work = "friction", at = { x = "1 m" }', "depends on the way"),
        (CRATE, 'extension = "coil", at = { phi = 1 }', "phi follows from the other"),
        (CRATE, f'work = "crate", {THERE}', 'add on = "crate"'),
        (CRATE, 'power = "pull", efficiency = 80', "more than 1"),
    ],
)
def test_what_has_no_answer_is_refused(problem, question, said):
    assert said in messages(outcome_of(asking(problem, question)))


def test_friction_at_a_contact_and_in_a_pin_takes_all_of_a_flywheels_energy():
    problem = """
        find = [FIND]
        [bodies.wheel]
        shape = "disk"
        mass = "20 kg"
        radius = "0.3 m"
        joint = { type = "pin", to = "ground", coordinate = "theta" }
        [bodies.shoe]
        shape = "block"
        mass = 0
        joint = { type = "slider", to = "ground.A", axis = "down", coordinate = "y" }
        [ground.points]
        A = [0, "0.3 m"]
        [[contacts]]
        name = "brake"
        between = ["shoe", { rim = "wheel", side = "top" }]
        friction = 0.5
        [[forces]]
        type = "force"
        at = "shoe"
        direction = "down"
        value = "20 N"
        [[forces]]
        type = "pin-friction"
        name = "bearing"
        on = "wheel"
        torque = "2 N*m"
        [initial]
        theta_dot = "10 rad/s"
        """
    asked = ('value = "theta"', 'work = "friction"', 'work = "brake"', 'work = "bearing"')
    problem = 'method = "work-energy"\nindependent = ["theta"]' + problem

    outcome = outcome_of(asking(problem, *(f"{own}, when = {{ theta_dot = 0 }}" for own in asked)))

    assert values(outcome) == approx([9, -45, -27, -18])
    assert "numerically" not in outcome.render(1).body
