"""Which assembly a linkage takes and keeps, and what it says when it has none."""

import math
import random
import re

import numpy as np
import pytest
from sample_linkages import changed, four_bar, four_bar_angles, linkage_results, solved
from support import mechanism_of, messages, outcome_of, results_of

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import symbol
from mechsolve.model import size
from mechsolve.simulate.partitioned.engine import Engine
from mechsolve.spec.expressions import parse
from mechsolve.spec.translate import to_sum

CRANK_ROCKER, ROCKERS = (1, 3.5, 2.5, 3), (2, 1.5, 2, 3)
IN_LINE = math.acos((2**2 + 3**2 - 3.5**2) / (2 * 2 * 3))  # where that input can go no further
LOOP = "the loop ground-crank-coupler-rocker (the pin between coupler.end and rocker.end)"
ANGLES = symbol("theta_3"), symbol("theta_4")


def same_angles(found, expected):
    return all(
        abs(math.remainder(a - b, math.tau)) < 1e-7 for a, b in zip(found, expected, strict=True)
    )


def refusal(text):
    outcome = outcome_of(text)
    assert (outcome.status, outcome.render) == (2, None)
    return messages(outcome)


@pytest.mark.parametrize("seed", range(8))
def test_rough_guesses_pick_the_assembly_that_they_are_near(seed):
    chance = random.Random(seed)
    start, side = chance.uniform(0, 360), (-1) ** seed
    expected = four_bar_angles(CRANK_ROCKER, math.radians(start), side)
    guesses = [round(math.degrees(angle) + chance.uniform(-25, 25)) for angle in expected]

    values = Engine(mechanism_of(four_bar(CRANK_ROCKER, start, guesses))).start.values

    assert same_angles([values[q] for q in ANGLES], expected)


@pytest.mark.parametrize("side", [1, -1])
def test_a_crank_keeps_its_assembly_where_the_other_comes_close(side):
    """A thousandth short of a change point, the two assemblies pass within a few degrees."""
    lengths = 1, 3, 2.001, 2
    guesses = np.degrees(four_bar_angles(lengths, math.pi / 3, side)).round().tolist()

    run = solved(four_bar(lengths, guesses=guesses, head='find = ["cycle"]')).cycle

    for time in np.linspace(0, math.tau, 91):
        expected = four_bar_angles(lengths, math.pi / 3 + time, side)
        assert same_angles([run.at(time).values[q] for q in ANGLES], expected)


def test_a_parallelogram_stays_one_through_its_change_points_and_says_so():
    outcome = outcome_of(four_bar((1, 3, 1, 3), guesses=(0, 60), head='find = ["cycle"]'))
    (cycle,) = (s.tex for s in outcome.render(1).sections if s.name == "cycle")

    assert r"180.0^\circ$ and $0^\circ$ the linkage passes a change point" in cycle
    assert "revolves too" in cycle


def test_a_loop_that_cannot_close_is_named_with_the_time_the_pose_and_the_gap():
    said = refusal(four_bar(ROCKERS, start=180))

    assert f"{LOOP} cannot be assembled at t = 0 s, where theta_2 = 180 deg" in said
    assert "stays open by 1.5 m" in said
    assert re.search(r"problem.toml:2\d: error", said)


def test_of_two_loops_the_one_that_cannot_close_is_named():
    said = refusal(changed("watt-six-bar", 'h = "330 mm"', 'h = "630 mm"'))

    assert "second_coupler.end and output.end) cannot be assembled" in said


def test_a_driven_linkage_that_locks_is_named_with_the_time_and_the_pose():
    said = refusal(four_bar(ROCKERS, tail="[simulation]\nduration = 2"))

    time, pose = re.search(r"locks at t = (\S+) s, where theta_2 = (\S+) deg", said).groups()
    assert LOOP in said
    assert float(time) == pytest.approx(IN_LINE - math.pi / 3, abs=1e-3)
    assert float(pose) == pytest.approx(math.degrees(IN_LINE), abs=0.05)


def test_an_input_that_only_rocks_has_limits_in_place_of_a_cycle():
    solution = solved(four_bar(ROCKERS, head=""))

    assert solution.cycle is None
    assert solution.limits == pytest.approx((-IN_LINE, IN_LINE), abs=1e-7)
    assert "locks at" in refusal(four_bar(ROCKERS, head='find = ["cycle"]'))


@pytest.mark.parametrize(
    ("lengths", "guesses", "kind"),
    [
        (CRANK_ROCKER, (30, 90), "crank-rocker"),
        ((2.5, 3.5, 1, 3), (-30, 0), "rocker-crank"),
        ((2.5, 3.5, 3, 1), (0, 30), "double-crank"),
        ((2.5, 1, 3.5, 3), (50, 110), "double-rocker"),
        (ROCKERS, (10, 105), "triple-rocker"),
        ((1, 3, 2, 2), (20, 55), "change-point"),
        ((1, 3, 1, 3), (-40, -100), "crossed parallelogram"),
    ],
)
def test_grashofs_class_says_whether_the_input_can_revolve(lengths, guesses, kind):
    results = linkage_results(four_bar(lengths, guesses=guesses))

    assert results["grashof"] == [kind]
    assert ("input_limits" in results) == (
        kind in ("rocker-crank", "double-rocker", "triple-rocker")
    )


@pytest.mark.parametrize("lengths", [(2.5, 1, 3.5, 3), CRANK_ROCKER])
def test_an_assembly_that_no_guess_picks_is_refused(lengths):
    outcome = outcome_of(four_bar(lengths, guesses=None))

    assert outcome.status == 2
    assert f"no guess picks between the two assemblies of {LOOP}" in messages(outcome)


def test_nor_is_one_taken_where_the_linkage_is_solved_in_numbers(monkeypatch):
    monkeypatch.setattr(size, "MOST_BODIES_IN_LOOPS", 0)

    assert "no guess picks" in messages(outcome_of(four_bar(CRANK_ROCKER, guesses=None)))
    assert outcome_of(four_bar(CRANK_ROCKER)).status == 0


def test_the_mobility_needs_no_guess():
    text = four_bar(CRANK_ROCKER, guesses=None, head='find = ["mobility"]')

    assert linkage_results(text)["grashof"] == ["crank-rocker"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (four_bar((1, 3, 1, 3), start=0, guesses=(0, 0)), f"{LOOP} is at a singular pose at t = 0"),
        (changed("sliding-ladder", 'independent = ["theta"]', ""), 'independent = ["theta"]'),
        (
            changed(
                "sprung-parallelogram", '["theta"]', '["beta"]', "[initial]", "[initial]\nbeta = 0"
            ),
            'write independent = ["theta"]',
        ),
    ],
    ids=["change point", "no independent coordinate", "one that never moves"],
)
def test_a_start_that_leaves_the_motion_open_is_refused(text, words):
    assert words in refusal(text)


def test_a_redundant_crank_leaves_the_motion_and_the_drive_but_not_the_joint_forces():
    results = linkage_results("three-cranks")

    assert results["initial"]["theta_3_dot"] == pytest.approx(3 * math.pi)
    assert results["drives"]["theta_1"] is not None
    assert list(results["reactions"].values()) == [None] * 4


def test_a_pin_given_twice_leaves_only_its_own_force_indeterminate():
    pin = '[[constraints]]\ntype = "pin"\nbetween = ["coupler.end", "rocker.end"]\n'
    text = changed(
        "crank-rocker", pin, pin * 2, "\n\n[parameters]", '\nfind = ["reactions"]\n[parameters]'
    )
    once, outcome = linkage_results("crank-rocker"), outcome_of(text)

    assert outcome.results["constraint_forces"] == [[None, None]] * 2
    assert outcome.results["reactions"]["rocker"] == pytest.approx(once["reactions"]["rocker"])
    assert "$H_{B}$ indeterminate" in outcome.render(1).body.replace("H_B", "H_{B}")


def test_a_question_about_an_indeterminate_force_is_refused():
    text = changed("three-cranks", '"lagrange"]', '{ reaction = "second_crank" }]')

    assert "statically indeterminate" in refusal(text)


GEARED = """
find = ["cycle"]
parameters = { r = 1, R = 2, d = 3, b = 3, omega = 1 }
ground.points = { O = [0, 0], Q = ["d", 0] }
motion.theta = "omega*t"
initial = { alpha = 1, beta = 2 }
constraints = [
  { type = "gear", between = ["pinion", "wheel"] },
  { type = "pin", between = ["left.end", "right.end"] },
]

[bodies]
pinion = { shape = "disk", radius = "r", points = { A = ["r/2", 0] }, joint = { type = "pin", to = "ground.O", coordinate = "theta" } }
wheel = { shape = "disk", radius = "R", points = { C = [0, "r"] }, joint = { type = "pin", to = "ground.Q", coordinate = "phi" } }
left = { shape = "rod", length = "b", joint = { type = "pin", to = "pinion.A", coordinate = "alpha" } }
right = { shape = "rod", length = "b", joint = { type = "pin", to = "wheel.C", coordinate = "beta" } }
"""  # noqa: E501


def test_the_cycle_of_a_geared_five_bar_lasts_until_both_gears_are_back():
    run = solved(GEARED).cycle

    assert run.duration == pytest.approx(2 * math.tau)
    assert run.at(run.duration).values[symbol("alpha")] == pytest.approx(
        run.at(0).values[symbol("alpha")]
    )


def test_gears_that_do_not_touch_are_refused():
    said = refusal(GEARED.replace("d = 3", "d = 3.2"))

    assert "centres are 3.2 m apart, but their radii need 3 m" in said


def test_a_loop_of_sliders_alone_has_its_acceleration_as_a_formula():
    """A rod of mass m, in a vertical guide, presses a wedge of mass M aside."""
    results = results_of("""
        gravity = "g"
        independent = ["x"]
        parameters = { M = 3, m = 2, alpha = 0.5, g = 9.81 }
        constraints = [{ type = "slot", point = "rod", through = "wedge", axis = "alpha" }]
        answers.x_ddot = "m*g*tan(alpha)/(M + m*tan(alpha)^2)"

        [bodies.wedge]
        shape = "block"
        mass = "M"
        joint = { type = "slider", to = "ground", axis = "right", coordinate = "x" }

        [bodies.rod]
        shape = "particle"
        mass = "m"
        joint = { type = "slider", to = "ground", axis = "up", coordinate = "y" }
    """)
    formula = to_sum(parse(results["accelerations"]["x"]))
    values = {symbol(k): v for k, v in {"M": 5, "m": 1, "alpha": 0.3, "g": 2}.items()}

    assert evaluate(formula, values) == pytest.approx(2 * math.tan(0.3) / (5 + math.tan(0.3) ** 2))
