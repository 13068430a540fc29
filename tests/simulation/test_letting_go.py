"""Cords pull and floors push: the motion goes on without them, or ends, on every route."""

import math
import random

import numpy as np
import pytest
from one_sided import (
    HOISTED,
    LADDER,
    LIFTED,
    PUSHED_HIGH,
    G,
    block,
    bob,
    body,
    force,
    problem,
    puck,
)
from pytest import approx
from random_mechanisms import mechanism_text
from scipy.integrate import solve_ivp
from support import messages, outcome_of, results_of

from mechsolve.derive.freed_joints import FreedJoint
from mechsolve.model.joints import Airborne
from mechsolve.pipeline import kinds
from mechsolve.render.exports.functions import state_function

THETA = 'independent = ["theta"]'


@pytest.fixture(params=["by hand", "numeric"])
def route(request, monkeypatch):
    if request.param == "numeric":
        monkeypatch.setattr(kinds, "is_numeric", lambda _: True)


def published(text):
    """With its pages, whose steps must all be true."""
    outcome = outcome_of(text)
    assert outcome.status == 0, text + messages(outcome)
    return outcome


def test_a_block_flies_once_the_pull_exceeds_its_weight(route):
    results = published(problem(*LIFTED, duration=2)).results

    assert [(own["time"], own["free"]) for own in results["stages"]] == [(approx(1), ["block"])]
    assert results["final"] == approx({"x": 4, "x_dot": 4, "y": 10 / 6, "y_dot": 5}, rel=1e-6)


def test_a_two_sided_guide_holds_it_down():
    results = results_of(problem(block(", two_sided = true"), *LIFTED[1:], duration=2))

    assert "stages" not in results
    assert results["final"] == approx({"x": 4, "x_dot": 4})


def test_the_start_is_that_of_the_flight(route):
    results = published(problem(block(", friction = 0.5"), force("block", 30, "30 deg"))).results

    assert [results["initial"][name] for name in ("x_ddot", "y_ddot")] == approx([15 * 3**0.5, 5])
    assert results["reactions"]["block"] == approx([0, 0])


def test_a_cord_goes_slack(route):
    results = published(problem(*HOISTED, duration=3)).results

    assert results["stages"][0]["time"] == approx(2)
    assert results["final"]["y"] == approx(5 / 6, rel=1e-6)


def test_a_bob_falls_through_its_circle_until_its_cord_snaps_taut(route):
    outcome = published(problem(bob(), duration=3))

    (stage,), ending = outcome.results["stages"], outcome.results["ending"]
    assert [stage["initial"][name] for name in "xy"] == approx([3**0.5 / 2, 1.5])
    assert ending["time"] - stage["time"] == approx(math.sqrt(6 / G), rel=1e-6)
    assert ending["cause"] == "impact" and "final" not in outcome.results
    assert "snaps taut" in messages(outcome)


def test_a_cord_whose_tension_only_touches_zero_stays_taut():
    assert "stages" not in results_of(problem(bob().replace("35", "50"), duration=2))


@pytest.mark.parametrize(
    ("curve", "initial", "height"),
    [
        ('["R*sin(s)", "R*cos(s)"]', "s = 0.1", 2 / 3 * math.cos(0.1)),
        ('["-R*sin(s)", "R*cos(s)"]', "s = 0.1", 2 / 3 * math.cos(0.1)),
        ('["-s", "sqrt(R^2 - s^2)"]', "s = 0.6", 2 / 3 * 0.8),
    ],
)
def test_a_puck_leaves_a_dome_at_two_thirds_of_its_height(curve, initial, height):
    results = results_of(problem(puck(curve, initial), duration=1.5))

    assert results["stages"][0]["initial"]["y"] + 1 == approx(height)
    assert abs(results["final"]["x"]) > 1


def test_a_yo_yo_that_is_pushed_up_keeps_its_spin():
    joint = 'type = "rolling", to = "ground", axis = "down", surface = "left", coordinate = "s"'
    tables = body("yoyo", "disk", joint, more="radius = 0.5"), force("yoyo", "10*t", "up")

    final = results_of(problem(*tables, duration=2))["final"]

    assert [final["s_dot"], final["phi_dot"]] == approx([10 / 3 - 5, 20 / 3], rel=1e-6)


def test_a_ladder_leaves_its_wall(route):
    results = published(problem(*LADDER, duration=0.8, head=THETA)).results

    angle, final = results["stages"][0]["initial"]["theta"], results["final"]
    assert math.cos(angle) == approx(2 / 3 * math.cos(math.pi / 6))
    # Its centre then keeps its speed to the right.
    speed = math.sqrt(0.75 * G * math.cos(angle)) * math.cos(angle)
    assert final["x_dot"] - math.cos(final["theta"]) * final["theta_dot"] == approx(speed, rel=1e-6)


def test_a_block_lifts_off_beside_a_loop_that_stays_closed():
    lifted = (own.replace('"x"', '"u"') for own in LIFTED)
    tables = [own.replace('"u"', '"u", two_sided = false') for own in lifted]
    text = problem(*tables, *LADDER, duration=0.3, head='independent = ["theta", "u"]')

    final = published(text.replace("10*t", "100*t")).results["final"]

    assert [final[name] for name in final if name[0] == "y"] == approx([0.8 / 6, 2], rel=1e-6)


@pytest.mark.parametrize("way", ["right", "left"])
def test_a_tall_block_tips(route, way):
    outcome = published(problem(*PUSHED_HIGH, duration=4).replace('"right"', f'"{way}"'))

    assert outcome.results["ending"] == {"time": approx(2.5), "cause": "tipping", "of": "block"}


def test_a_cord_that_has_not_yet_parted_takes_up_its_load_again():
    rough = 'type = "slider", to = "{}", coordinate = "{}", friction = 0.5'
    tables = (
        "[ground]\npoints = { A = [1, 0] }",
        body("back", "block", rough.format("ground", "x")),
        body("front", "block", rough.format("ground.A", "u")),
        force("front", "4*t - 4", "right"),
        '[[constraints]]\ntype = "cable"\nbetween = ["back", "front"]\nalong = "right"',
    )

    final = results_of(problem(*tables, duration=4.5, head='independent = ["x"]'))["final"]

    assert [final["x"], final["u"]] == approx([1 / 3, 1 / 3], rel=1e-5)


@pytest.mark.parametrize("seed", range(1, 5))
def test_random_trees_pass_the_gate_in_every_stage(seed):
    outcome = outcome_of(text := mechanism_text(random.Random(seed), 2, held=False))

    assert outcome.status == 0 or "at t = 0 s" in messages(outcome), text + messages(outcome)


def test_a_wrong_flight_is_not_published(monkeypatch):
    travel = Airborne.travel
    monkeypatch.setattr(
        Airborne, "travel", lambda self, *rest: travel(self.model_copy(update={"sense": -1}), *rest)
    )

    outcome = outcome_of(problem(block(more="width = 1\nheight = 1"), LIFTED[1], duration=2))

    assert 'check "kinematics in stage 2" failed' in messages(outcome)


def test_a_jump_between_stages_is_not_published(monkeypatch):
    carried = FreedJoint.carried
    monkeypatch.setattr(
        FreedJoint, "carried", lambda *own: {q: value / 2 for q, value in carried(*own).items()}
    )

    assert 'check "transition in stage 2"' in messages(outcome_of(problem(bob(), duration=1)))


@pytest.mark.parametrize(
    "text",
    [
        problem(block(", friction = 0.1"), *LIFTED[1:], duration=2),
        problem(bob(), duration=1),
        problem(*LADDER, duration=0.8, head=THETA),
    ],
    ids=["block", "bob", "ladder"],
)
def test_the_exports_follow_the_stages(text):
    outcome, module = published(text), {}
    exec(state_function(outcome.equations(), "python", "own"), module)
    columns = {column.name: column.values for column in outcome.motion().columns}

    span = 0, columns["t"][-1]
    motion = solve_ivp(module["rates"], span, module["INITIAL"], rtol=1e-9, atol=1e-12)

    final, found = (
        outcome.results["final"],
        dict(zip(module["STATE"], motion.y[:, -1], strict=True)),
    )
    assert {name: found[name] for name in final} == approx(final, rel=1e-5)
    assert {name: columns[name][-1] for name in final} == approx(final)
    animation = outcome.motion().animation()
    assert all(np.isfinite(own.points).all() for own in animation.scene(span[1]).strokes)
