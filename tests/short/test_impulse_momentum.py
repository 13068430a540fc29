"""Impulse and momentum reaches a textbook's answers, and needs no numerical integration."""

from math import cos, radians, sin

import pytest
from pytest import approx
from support import messages, outcome_of

from mechsolve.model.asked import impulse, momentum

HEAD = 'gravity = "10 m/s^2"\nmethod = "impulse-momentum"\nfind = [{ FIND, name = "q" }]\n'
CRATE = """
[bodies.crate]
shape = "block"
mass = "10 kg"
joint = { type = "slider", to = "ground", coordinate = "x", friction = 0.3, static_friction = 0.4 }
[[forces]]
type = "force"
name = "push"
at = "crate"
direction = "right"
value = "20*t"
"""
WHEEL = """
[bodies.wheel]
shape = "disk"
mass = "4 kg"
radius = "0.5 m"
joint = { type = "rolling", to = "ground", axis = "-30 deg", coordinate = "s" }
"""
BALLS = """
[bodies]
A = { shape = "particle", mass = "2 kg", speed = "5 m/s", direction = "right" }
B = { shape = "particle", mass = "3 kg" }
[[events]]
name = "impact"
impact = ["A", "B"]
restitution = 0.5
line = "30 deg"
"""
BLOW = 1.5 * 1.2 * 5 * cos(radians(30))


def solved(problem, question):
    return outcome_of(HEAD.replace("FIND", question) + problem)


@pytest.mark.parametrize(
    ("problem", "question", "expected"),
    [
        (CRATE, 'speed = "crate", when = { t = "4 s" }', (120 - 60) / 10),
        (CRATE, 'impulse = "push", component = "x", when = { t = "4 s" }', 160),
        (WHEEL, 'speed = "wheel", when = { t = "3 s" }', 10),
        (WHEEL, 'angular_impulse = "friction", about = "wheel", when = { t = "3 s" }', -10),
        (BALLS, 'speed = "B", after = "impact"', BLOW / 3),
        (
            BALLS,
            'force = "impact", lasting = "2 ms", component = "y"',
            -500 * BLOW * sin(radians(30)),
        ),
    ],
)
def test_a_balance_gives_the_answer(problem, question, expected):
    outcome = solved(problem, question)
    assert outcome.status == 0, messages(outcome)
    assert outcome.results["questions"][0]["value"] == approx(expected, rel=1e-6)
    assert "numerically" not in outcome.render(1).body


def test_a_wrong_momentum_or_resultant_is_caught(monkeypatch):
    monkeypatch.setattr(momentum, "hold", lambda mass: -mass)
    monkeypatch.setattr(
        impulse, "resultant", lambda loads: -loads[0].direction * loads[0].magnitude
    )
    for question in ('momentum = "wheel"', 'force = "weight"'):
        assert "differ" in messages(solved(WHEEL, question + ', when = { t = "1 s" }'))


def test_an_integral_does_not_pass_over_an_impact():
    later = BALLS + 'delay = "1 s"\n'
    outcome = solved(later, 'impulse = "all", on = "B", when = { t = "2 s" }')
    assert "an impact comes at t = 1 s" in messages(outcome)


def test_a_jet_drives_a_cart_that_it_must_overtake():
    """m v' = q (u - v)²/u, so 1/(u - v) grows steadily."""
    cart = CRATE[: CRATE.index(", friction")] + " }\n"
    jet = '[[forces]]\ntype = "jet"\nat = "crate"\ndirection = "right"\nspeed = 20\nmass_rate = 5\n'
    outcome = solved(cart + jet, 'speed = "crate", when = { t = "2 s" }')
    assert outcome.results["questions"][0]["value"] == approx(10, rel=1e-6)
