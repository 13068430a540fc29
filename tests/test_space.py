"""Level circles and particles in space, against the closed forms of a textbook."""

import math

import pytest
from spoiling import each_load, negated, spoil
from support import mechanism_of, messages, outcome_of

from mechsolve.derive.derivation import derive_both
from mechsolve.model.forces import ForceInSpace, Potential
from mechsolve.verify.gate import compare_methods

G = 9.81
STEADY, SLIPS = "[[conditions]]\nsteady = true", '[[conditions]]\nimpending = "slip"'
BOB = """shape = "pendulum"
length = "2 m"
joint = { type = "pin", to = "ground", coordinate = "theta", from = "down" }"""
BEAD = """shape = "particle"
joint = { type = "path", to = "ground", coordinate = "theta", curve = ["2*sin(theta)", "-2*cos(theta)"] }"""  # noqa: E501
AT_ANGLE = '[initial]\ntheta = "u"\n'
SWING = math.sqrt(G * math.tan(0.5) * (3 + 2 * math.sin(0.5)))


def block(axis):
    keys = f'axis = "{axis}", coordinate = "s", friction = 0.4'
    return f'shape = "block"\njoint = {{ type = "slider", to = "ground", {keys} }}'


def turning(unknown, plane, body, rest, find='"u"'):
    head = f'gravity = "9.81 m/s^2"\nfind = [{find}]\n[unknowns]\nu = "{unknown}"\n'
    return f'{head}[turning]\n{plane}\n[bodies.P]\nmass = "3 kg"\n{body}\n{rest}'


def in_space(joint, find, rest):
    body = f'shape = "particle"\nmass = "2 kg"\njoint = {{ to = "ground", height = "z", {joint} }}'
    return f"find = [{find}]\n[bodies.P]\n{body}\n{rest}"


def answers(problem):
    outcome = outcome_of(problem)
    assert outcome.status == 0, messages(outcome)
    return [own["value"] for own in outcome.results["questions"]]


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (turning("40 deg", 'rate = "3 rad/s"', BOB, AT_ANGLE + STEADY), math.acos(G / 18)),
        (
            turning("40 deg", 'period = "2 s"', BEAD, AT_ANGLE + STEADY),
            math.acos(G / 2 / math.pi**2),
        ),
        (
            turning("m/s", 'speed = "u"\nradius = "3 m"', BOB, "[initial]\ntheta = 0.5\n" + STEADY),
            SWING,
        ),
        (turning("rad/s", 'rate = "u"\nradius = "2 m"', block("right"), SLIPS), math.sqrt(0.2 * G)),
        (turning("rad/s", 'rate = "u"\nradius = "2 m"', block("up"), SLIPS), math.sqrt(G / 0.8)),
    ],
    ids=["conical-pendulum", "hoop", "swing-ride", "coin", "rotor"],
)
def test_a_level_circle(problem, expected):
    assert answers(problem) == pytest.approx([expected])


def test_what_would_lack_its_part_across_the_plane_is_refused():
    problem = turning("rad/s", 'rate = "u"', BOB, STEADY, '{ speed = "P.end" }')
    assert "would lack its part across" in messages(outcome_of(problem))


def test_a_puck_comes_to_rest_on_a_turntable():
    problem = f"""find = [{{ angular_velocity = "P", when = {{ t = "0.5 s" }} }},
      {{ angular_velocity = "P", when = {{ t = "3 s" }} }}]
    [bodies.P]\nmass = "3 kg"\n{BOB}
    [[forces]]\ntype = "level-surface"\nunder = "P"\nfriction = 0.4
    gravity = "9.81 m/s^2"\nrate = "2 rad/s"
    """
    assert answers(problem) == pytest.approx([0.4 * G / 2 * 0.5, 2])


def test_a_helix():
    later = 'when = { t = "2 s" }'
    find = f'{{ speed = "P", {later} }}, {{ acceleration = "P", component = "radial", {later} }}'
    motion = '[motion]\nr = "3 m"\ntheta = "0.5*t^2"\nz = "4*t^2"'
    problem = in_space('type = "polar", coordinates = ["r", "theta"]', find, motion)
    assert answers(problem) == pytest.approx([math.hypot(6, 16), -12])


def test_a_potential_in_space_keeps_the_energy():
    field = '[[forces]]\ntype = "potential"\nat = "P"\nvalue = "3*(x^2 + y^2 + z^2)"\n'
    start = '[initial]\nx = "1 m"\ny = "2 m"\nz = "2 m"'
    find = '{ speed = "P", when = { z = "0 m" } }'
    problem = in_space('type = "free", coordinates = ["x", "y"]', find, field + start)
    assert answers(problem) == pytest.approx([math.sqrt(27)])


def test_a_planar_quantity_is_refused_in_space():
    problem = in_space('type = "free", coordinates = ["x", "y"]', '{ kinetic_energy = "P" }', "")
    assert "not worked out in space" in messages(outcome_of(problem))


@pytest.mark.parametrize(
    ("element", "side", "flip"),
    [
        (Potential, "potential", negated),
        (Potential, "loads", each_load),
        (ForceInSpace, "loads", each_load),
    ],
)
def test_a_flipped_sign_is_caught(element, side, flip, monkeypatch):
    acting = '[[forces]]\ntype = "potential"\nat = "P"\nvalue = "3*x*y*z"\n'
    acting += '[[forces]]\ntype = "force-in-space"\nat = "P"\ncomponents = [1, 2, 3]'
    joint = 'type = "polar", coordinates = ["r", "theta"]'
    mechanism = mechanism_of(in_space(joint, '{ speed = "P" }', acting + "\n[initial]\nr = 1"))

    def agree():
        return all(check.passed for check in compare_methods(derive_both(mechanism)))

    assert agree()
    spoil(monkeypatch, element, side, flip)
    assert not agree()


def test_a_wire_presses_against_the_force_of_a_potential():
    problem = f"""find = [{{ normal = "P" }}]\n[bodies.P]\nmass = "3 kg"\n{BEAD}
    [[forces]]\ntype = "potential"\nat = "P"\nvalue = "-5*y"
    """
    assert answers(problem) == pytest.approx([5])
