"""A question is answered in the stage in which its moment comes, or refused with the cause."""

import math

import pytest
from one_sided import HOISTED, LADDER, LIFTED, PUSHED_HIGH, G, block, bob, body, force, problem
from pytest import approx
from support import messages, outcome_of

from mechsolve.pipeline import kinds


@pytest.fixture(params=["by hand", "numeric"])
def route(request, monkeypatch):
    if request.param == "numeric":
        monkeypatch.setattr(kinds, "is_numeric", lambda _: True)


def answers(*tables, **options):
    outcome = outcome_of(problem(*tables, **options))
    assert outcome.status == 0, messages(outcome)
    return [question["value"] for question in outcome.results["questions"]]


def test_a_block_in_flight(route):
    find = [
        '{ lift_off = "block" }',
        '{ velocity = "block", when = { t = 2 } }',
        '{ normal = "block", when = { x = 4 } }',
        '{ normal = "block", when = { t = 0.5 } }',
        '{ speed = "block", extreme = "max" }',
        '{ normal = "block", extreme = "max" }',
        '{ reaction = "block", when = { t = 2 } }',
    ]

    found = answers(*LIFTED, find=find, duration=2)

    expected = [1, [4, 5], 0, 5, 41**0.5, 10, [0, 0]]
    assert found == [approx(value, rel=1e-6) for value in expected]


def test_a_block_that_flies_from_the_start(route):
    find = [
        '{ lift_off = "block" }',
        '{ friction = "block" }',
        '{ speed = "block", when = { t = 1 } }',
    ]

    found = answers(block(", friction = 0.5"), force("block", 12, "up"), find=find)

    assert found == approx([0, 0, 2])


def test_a_cord_that_is_slack_has_no_tension(route):
    find = ['{ tension = "cord", when = { t = 3 } }', '{ value = "t", when = { y = "5/6" } }']

    assert answers(*HOISTED, find=find) == approx([0, 3], rel=1e-6)


def test_a_bob_at_the_top_of_its_flight(route):
    find = ['{ speed = "bob.end", extreme = "min" }', '{ tension = "bob", when = { t = 0.9 } }']

    assert answers(bob(""), find=find, duration=1) == approx([math.sqrt(G / 2) / 2, 0], rel=1e-6)


def test_a_ladder_after_it_has_left_its_wall():
    late = 'when = { theta = "80 deg" }'
    find = [f'{{ tension = "wall", {late} }}', f'{{ acceleration = "rod.center", {late} }}']

    push, (sideways, _) = answers(*LADDER, find=find, head='independent = ["theta"]')

    assert [push, sideways] == approx([0, 0], abs=1e-6)


@pytest.mark.parametrize(
    ("tables", "question", "cause"),
    [
        ([bob()], 'speed = "bob.end", when = { t = 3 }', "snaps taut at t = 1.2"),
        ([bob()], 'speed = "bob.end", when = { theta = "130 deg" }', "theta then has no value"),
        ([bob()], 'value = "theta_dot", when = { t = 1 }', "goes slack at t = 0.4"),
        (PUSHED_HIGH, 'friction = "block", when = { t = 3 }', "tips at t = 2.5 s"),
    ],
)
def test_a_moment_that_is_not_reached_is_refused_with_the_cause(tables, question, cause):
    outcome = outcome_of(problem(*tables, find=[f"{{ {question} }}"]))

    assert outcome.status == 2
    assert cause in messages(outcome)


def test_a_problem_in_symbols_states_the_condition_for_contact():
    tables = block().replace("mass = 1", 'mass = "m"'), force("block", "P", "alpha")
    text = problem(
        *tables, find=['{ acceleration = "block" }'], head='symbols = ["m", "P", "alpha", "g"]'
    )

    outcome = outcome_of(text.replace('"10 m/s^2"', '"g"'))

    (stated,) = (
        a for a in outcome.results["questions"][0]["assumptions"] if a["kind"] == "in contact"
    )
    assert stated["conditions"] == ["g*m >= P*sin(alpha)"]


def test_a_keyed_formula_of_the_flight_is_marked():
    tables = (
        block(),
        force("block", "P", "up"),
        '[parameters]\nP = "12 N"\nm = "1 kg"\ng = "10 m/s^2"',
    )
    text = problem(*tables, find=['{ speed = "block", when = { t = 1 }, name = "v" }'])
    text = text.replace('gravity = "10 m/s^2"', 'gravity = "g"').replace("mass = 1", 'mass = "m"')

    marks = [
        outcome_of(f'{text}[answers]\nv = "{v}"').results["answers"] for v in ("P/m - g", "P/m/6")
    ]

    assert marks == [{"v": True}, {"v": False}]


def test_the_moment_of_a_jerk_belongs_to_the_flight(route):
    find = ['{ lift_off = "block" }', '{ normal = "block", when = { t = 0.5 } }']
    find.append('{ acceleration = "block", when = { lift_off = "block" } }')

    found = answers(block(), force("block", "30*step(t - 0.5)", "up"), find=find, duration=1)

    assert found == [approx(0.5), 0, approx([0, 20])]


def test_a_table_carries_only_itself_once_its_load_has_left():
    table = body(
        "table", "block", 'type = "slider", to = "ground", axis = "up", coordinate = "u"', 5
    )
    box = body("box", "block", 'type = "slider", to = "table", coordinate = "x"')
    find = ['{ lift_off = "box" }', '{ drive = "u", when = { t = 0.2 } }']

    found = answers(table, box, '[motion]\nu = "0.2*sin(10*t)"', find=find)

    assert found == approx([math.pi / 60, 5 * (G - 20 * math.sin(2))])
