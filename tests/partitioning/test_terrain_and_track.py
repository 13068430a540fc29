"""Contacts and tracks, against what can be worked out on paper."""

import math

import numpy as np
import pytest
from large_mechanisms import BELT, WHEEL, numeric_solution
from support import library_file, mechanism_of, messages, outcome_of, results_of

from mechsolve.model.fields import Place
from mechsolve.simulate.partitioned.engine import Engine

G, MASS, RADIUS, STIFFNESS = 9.81, 2.0, 0.25, 20000.0
SAG = MASS * G / STIFFNESS


def test_a_dropped_wheel_falls_freely_sinks_as_energy_says_and_is_not_pulled_back():
    find = """find = [
      { normal = "wheel", extreme = "max" }, { normal = "wheel", extreme = "min" },
      { value = "t", when = { y = 0.25 } }, { value = "y_dot", extreme = "max" }]"""
    text = find + WHEEL + 'profile = "0"\n[initial]\ny = 0.45\n[simulation]\nduration = 0.4'

    greatest, least, landing, rebound = (q["value"] for q in results_of(text)["questions"])

    assert greatest == pytest.approx(MASS * G * (1 + math.sqrt(1 + 2 * 0.2 / SAG)), rel=1e-6)
    assert least == 0
    assert landing == pytest.approx(math.sqrt(2 * 0.2 / G), rel=1e-8)
    assert rebound == pytest.approx(math.sqrt(2 * G * 0.2 + G * SAG), rel=1e-6)


def test_a_sliding_wheel_ends_up_rolling_at_two_thirds_of_its_speed():
    text = WHEEL + 'profile = "0"\nfriction = 0.5\nslip = 0.1\ndissipation = 1\n'
    text += (
        f"[initial]\ny = {RADIUS - SAG}\nx_dot = 3\n[simulation]\nduration = 0.5\ntolerance = 1e-8"
    )

    final = results_of(text)["final"]

    assert final["x_dot"] == pytest.approx(2, rel=1e-6)
    assert final["theta_dot"] == pytest.approx(-2 / RADIUS, rel=1e-6)


def test_a_smooth_slope_pushes_along_its_normal():
    slope = math.atan(0.3)
    height = (RADIUS - SAG * math.cos(slope)) / math.cos(slope)

    start = results_of(WHEEL + f'profile = "0.3*x"\n[initial]\ny = {height}')["initial"]

    along = -G * math.sin(slope)
    assert start["x_ddot"] == pytest.approx(along * math.cos(slope))
    assert start["y_ddot"] == pytest.approx(along * math.sin(slope))


def test_a_wheel_in_a_bowl_swings_and_bounces_at_the_known_frequencies():
    text = WHEEL.replace('["x", "y", "theta"]', '["x", "y"]') + 'profile = "x^2/2"\n'

    results = results_of(text + "[linearize]\nabout = { y = 0.245 }")

    assert results["equilibrium"]["y"] == pytest.approx(RADIUS - SAG)
    expected = [math.sqrt(G / (1 - RADIUS + SAG)), math.sqrt(STIFFNESS / MASS)]
    assert results["natural_frequencies"] == pytest.approx(expected, rel=1e-5)


def test_a_belt_couples_its_pulleys_by_two_springs():
    results = results_of(BELT + "[linearize]\nabout = {}")

    # Both spans resist r α − R β, and a disk has I = m r²/2.
    assert results["natural_frequencies"] == pytest.approx([math.sqrt(2 * 5000 * (1 + 1 / 3))])


@pytest.mark.parametrize(("turn", "pull"), [(0.1, 100), (0.6, 500)], ids=["taut", "one slack"])
def test_a_belt_pulls_with_the_difference_of_its_tensions(turn, pull):
    start = results_of(BELT + f"[initial]\nalpha = {turn}")["initial"]

    assert start["alpha_ddot"] == pytest.approx(-pull * 0.1 / 0.01)
    assert start["beta_ddot"] == pytest.approx(pull * 0.3 / 0.27)


@pytest.mark.parametrize(
    ("name", "freedoms"), [("tracked-vehicle", 13), ("two-unit-tracked-vehicle", 24)]
)
def test_only_the_ground_and_gravity_change_a_vehicles_momentum(name, freedoms):
    engine = Engine(mechanism_of(library_file(name)))
    snapshot = engine.run(0.05, 1e-6).at(0.05)

    forces = (engine.system.masses * snapshot.response.accelerations).reshape(-1, 3)
    weight = G * engine.system.masses[::3].sum()
    assert engine.freedoms == freedoms
    # The ground is level here, up to the far foot of the bump.
    assert forces[:, 1].sum() == pytest.approx(sum(snapshot.efforts[-1]) - weight, abs=1)
    assert sum(snapshot.efforts[-1]) == pytest.approx(weight, rel=0.1)


def test_a_wheel_keeps_to_a_bump():
    text = WHEEL + 'profile = "0.05*exp(-(x - 1)^2/0.1)"\ndissipation = 2\n'
    text += (
        f"[initial]\ny = {RADIUS - SAG}\nx_dot = 1.2\n[simulation]\nduration = 2\ntolerance = 1e-7"
    )

    run = numeric_solution(text).run

    centres = np.array([snapshot.position(Place("wheel")) for snapshot in run.instants])
    assert centres.imag.max() == pytest.approx(RADIUS + 0.05, abs=2 * SAG)
    assert centres[-1].real > 1.8


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (WHEEL + 'profile = "1"', "under the terrain"),
        (WHEEL + 'profile = "0"\nfriction = 0.3', "needs `slip`"),
        (
            WHEEL + 'profile = "abs(x)"\n[initial]\ny = 0.35\n[simulation]\nduration = 0.01',
            "two places",
        ),
        (WHEEL + 'profile = "abs(x)"\n[initial]\nx = 0.001\ny = 0.35', "two places"),
        (
            WHEEL.replace('"disk"', '"block"').replace('radius = "R"', "") + 'profile = "0"',
            "not round",
        ),
        ('symbols = ["m"]' + WHEEL.replace("m = 2.0", "") + 'profile = "0"', "m has no value"),
        (BELT.replace("[1, 0]", "[0.1, 0]"), "no span can join"),
        (BELT.replace('["small", "large"]', '["small"]'), "two wheels or more"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_bad_input_is_refused_with_its_cause(text, words):
    outcome = outcome_of(text)

    assert outcome.status == 2
    assert words in messages(outcome)
