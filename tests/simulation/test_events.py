"""Impacts and other events, against the results of the textbooks."""

from dataclasses import replace
from math import sqrt

import pytest
from pytest import approx
from support import messages, outcome_of

from mechsolve.derive.newton_euler import impulses
from mechsolve.model.blows import Blow
from mechsolve.pipeline import kinds

G = 10
GRAVITY = 'gravity = "10 m/s^2"\n'


def body(name, shape, mass, joint="", **keys):
    more = "".join(f"{key} = {value}\n" for key, value in keys.items())
    held = f"joint = {{ {joint} }}\n" if joint else ""
    return f'[bodies.{name}]\nshape = "{shape}"\nmass = {mass}\n{more}{held}'


def joint(kind, coordinate, more=""):
    key = "coordinates" if coordinate.startswith("[") else "coordinate"
    value = coordinate if coordinate.startswith("[") else f'"{coordinate}"'
    return f'type = "{kind}", to = "ground", {key} = {value}' + (more and f", {more}")


def shot(mass, speed, direction='"right"'):
    return body("bullet", "particle", mass, speed=speed, direction=direction)


def event(*lines, name="hit"):
    return f'[[events]]\nname = "{name}"\n' + "\n".join(lines) + "\n"


def initial(**values):
    return "[initial]\n" + "".join(f"{key} = {value}\n" for key, value in values.items())


def asking(text, *questions):
    return "find = [" + ", ".join(f"{{ {own} }}" for own in questions) + "]\n" + text


def at_height(point, y):
    return f'when = {{ position = "{point}", component = "y", equals = {y} }}'


HANGING = joint("pin", "theta", 'from = "down"')
ROD = body("rod", "rod", 3, HANGING, length=1)
BOB = body("bob", "pendulum", 1, HANGING, length=2)
BALL = body("ball", "particle", 1, joint("free", '["x", "y"]'))
AFTER = 'after = "hit"'
STICK = "stick = true"
STRUCK_ROD = ROD + shot(1, 8) + event('impact = ["bullet", "rod.end"]', "restitution = 0.5")


def block(name, mass, more=""):
    return body(name, "block", mass, joint("slider", f"x_{name}", more))


CASES = {
    "a pin's impulse, and the loss": (
        STRUCK_ROD,
        {
            f'angular_velocity = "rod", {AFTER}': 6,
            'impulse = "hit"': [-6, 0],
            'impulse = "rod", during = "hit"': [3, 0],
            'energy_loss = "hit"': 12,
            'speed = "bullet", before = "hit"': 8,
        },
    ),
    "a ballistic pendulum": (
        GRAVITY + BOB + shot(0.01, 404) + event('impact = ["bullet", "bob.end"]', STICK),
        {f'value = "cos(theta)", {AFTER}, when = {{ theta_dot = 0 }}': 0.6},
    ),
    "a bullet passes through": (
        GRAVITY
        + block("A", 2)
        + shot(0.02, 500)
        + event('impact = ["bullet", "A"]', "exit_speed = 100"),
        {f'speed = "A", {AFTER}': 4},
    ),
    "a bob meets a block": (
        GRAVITY
        + BOB
        + block("A", 3)
        + initial(theta='"-60 deg"')
        + event('impact = ["bob.end", "A"]', "restitution = 1"),
        {
            f'value = "x_A_dot", {AFTER}': sqrt(20) / 2,
            'speed = "bob.end", before = "hit"': sqrt(20),
        },
    ),
    "blocks that couple keep their friction": (
        GRAVITY
        + block("A", 1, "friction = 0.2")
        + block("B", 3, "friction = 0.4")
        + initial(x_A_dot=4)
        + event('impact = ["A", "B"]', STICK),
        {f'acceleration = "A", {AFTER}': [-3.5, 0], 'impulse = "hit"': [-3, 0]},
    ),
    "an oblique impact": (
        shot(1, 4)
        + body("B", "particle", 1)
        + event('impact = ["bullet", "B"]', "restitution = 1", 'line = "30 deg"'),
        {f'velocity = "B", {AFTER}': [3, sqrt(3)], f'speed = "bullet", {AFTER}': 2},
    ),
    "disks meet along their centres": (
        body("A", "disk", 1, joint("free", '["x", "y"]'), radius=0.5)
        + body("B", "disk", 1, joint("free", '["u", "w"]'), radius=0.5)
        + initial(x=-3, y=-0.5, x_dot=4)
        + event('impact = ["A", "B"]', "restitution = 1"),
        {f'velocity = "B", {AFTER}': [3, sqrt(3)]},
    ),
    "a wheel at a step": (
        GRAVITY
        + body("wheel", "disk", 2, joint("rolling", "x"), radius=1)
        + initial(x_dot=6)
        + event('impact = ["wheel", "ground"]', STICK, "step = 0.25"),
        {
            f'angular_velocity = "wheel", {AFTER}': -5,
            f'speed = "wheel", {AFTER}, {at_height("wheel", 0.25)}': sqrt(25 - 10 / 3),
        },
    ),
    "a floor cannot pull": (
        GRAVITY + block("A", 3) + shot(1, 8, '"30 deg"') + event('impact = ["bullet", "A"]', STICK),
        {f'velocity = "A", {AFTER}': [sqrt(3), 1]},
    ),
    "a rough floor rubs in an impact": (
        GRAVITY
        + block("A", 3, "friction = 0.5")
        + shot(1, 8, '"-30 deg"')
        + event('impact = ["bullet", "A"]', STICK),
        {f'velocity = "A", {AFTER}': [sqrt(3) - 0.5, 0]},
    ),
    "a blow": (
        body("rod", "rod", 2, joint("free", '["x", "y", "phi"]', 'at = "center"'), length=1)
        + event("impulse = 4", 'at = "rod.end"', 'direction = "up"'),
        {f'angular_velocity = "rod", {AFTER}': 12, f'velocity = "rod.com", {AFTER}': [0, 2]},
    ),
    "a clutch": (
        body("A", "disk", 2, joint("pin", "a"), radius=1)
        + body("B", "disk", 6, joint("pin", "b"), radius=1)
        + initial(a_dot=8)
        + event('impact = ["A", "B"]', STICK),
        {f'angular_velocity = "B", {AFTER}': 2},
    ),
    "a skater": (
        body("skater", "plate", 60, joint("pin", "theta"), inertia=4)
        + initial(theta_dot=3)
        + event("change.skater = { inertia = 1.5 }"),
        {f'angular_velocity = "skater", {AFTER}': 8},
    ),
    "a mass is pulled in": (
        body("puck", "particle", 1, joint("polar", '["r", "theta"]'))
        + "[motion]\nr = 2\n"
        + initial(theta_dot=1)
        + event("motion = { r = 0.5 }"),
        {f'speed = "puck", {AFTER}': 8},
    ),
    "a jump off a turntable": (
        body("table", "disk", 4, joint("pin", "theta"), radius=1, points="{ P = [1, 0] }")
        + body("boy", "particle", 1, 'type = "fixed", to = "table.P"')
        + event('jump = "boy"', "speed = 3", 'direction = "up"', 'relative_to = "table"'),
        {f'angular_velocity = "table", {AFTER}': -1},
    ),
    "a cord is cut": (
        GRAVITY
        + BOB
        + initial(theta='"-90 deg"')
        + event("when = { theta = 0 }", 'release = "bob"'),
        {f'position = "bob.end", component = "x", {AFTER}, {at_height("bob.end", -7)}': sqrt(40)},
    ),
    "a peg": (
        GRAVITY
        + "[ground]\npoints = { P = [0, -1.5] }\n"
        + BOB
        + initial(theta='"-90 deg"')
        + event('peg = ["bob", "ground.P"]'),
        {f'tension = "bob", {AFTER}, when = {{ theta = "180 deg" }}': 30},
    ),
    "a slope, and then a rough floor": (
        GRAVITY
        + block("A", 1, 'axis = "-30 deg"')
        + event(
            "when = { x_A = 4 }",
            f"joints.A = {{ {joint('slider', 's', 'friction = 0.25')} }}",
            'keeps_speed = "A"',
        ),
        {'value = "s", when = { s_dot = 0 }': 8},
    ),
    "a parcel lands on a cart": (
        GRAVITY
        + block("cart", 3)
        + BALL
        + initial(x_dot=4)
        + event('joints.ball = { type = "slider", to = "cart", coordinate = "s", friction = 0.3 }'),
        {'value = "s", when = { s_dot = 0 }': 2},
    ),
    "a pull stops and a brake starts": (
        block("A", 2)
        + '[[forces]]\ntype = "force"\nname = "pull"\nat = "A"\nvalue = 4\ndirection = "right"\n'
        + '[[forces]]\ntype = "force"\nname = "brake"\nat = "A"\nvalue = 8\ndirection = "left"\n'
        + event("when = { t = 2 }", 'stop = "pull"')
        + event("delay = 1", 'start = "brake"', name="braking"),
        {'value = "x_A", when = { x_A_dot = 0 }': 10, 'speed = "A", when = { t = 2.5 }': 4},
    ),
    "a train speeds up, cruises and brakes": (
        f'[bodies.A]\nshape = "block"\njoint = {{ {joint("slider", "s")} }}\n'
        + "[motion]\ns_ddot = 2\n"
        + event("when = { s_dot = 10 }", "motion = { s_ddot = 0 }")
        + event("delay = 3", "motion = { s_ddot = -5 }", name="braking"),
        {'value = "s", when = { s_dot = 0 }': 65, "time = { s_dot = 0 }": 10},
    ),
    "a towline snaps taut": (
        block("A", 1)
        + block("B", 3)
        + initial(x_A_dot=4)
        + '[[constraints]]\ntype = "cable"\nname = "line"\nbetween = ["A", "B"]\nalong = "right"\n'
        + event("when = { x_A = 2 }", 'taut = "line"'),
        {'impulse = "line", during = "hit"': 3, 'value = "x_B", when = { t = 1.5 }': 1},
    ),
    "a second bullet comes later": (
        GRAVITY
        + block("A", 3)
        + shot(1, 8)
        + initial(x_A_dot=-1)
        + event("when = { t = 1 }", 'impact = ["bullet", "A"]', STICK),
        {f'speed = "A", {AFTER}': 1.25, 'speed = "bullet", before = "hit"': 8},
    ),
    "a ball bounces to rest": (
        GRAVITY
        + BALL
        + initial(y=5, x_dot=1)
        + event(
            'impact = ["ball", "ground"]', 'line = "up"', "restitution = 0.5", "repeats = true"
        ),
        {
            f'value = "y", {AFTER}, when = {{ y_dot = 0, occurrence = 2 }}': 5 / 16,
            'normal = "ball", when = { t = 3.01 }': G,
            'speed = "ball", when = { t = 2.25 }': 1,
        },
    ),
    "a slack cord snaps taut": (
        GRAVITY
        + BOB.replace('down"', 'down", restitution = 0, two_sided = false')
        + initial(theta='"120 deg"'),
        {
            'speed = "bob.end", when = { position = "bob.end", component = "x", equals = 0 }': sqrt(
                50
            )
        },
    ),
}


def answers(text, questions):
    outcome = outcome_of(asking(text, *questions))
    assert outcome.status == 0, messages(outcome)
    return [question["value"] for question in outcome.results["questions"]]


@pytest.mark.parametrize("case", CASES)
def test_known_results(case):
    text, expected = CASES[case]

    assert answers(text, expected) == [approx(own, rel=1e-6, abs=1e-7) for own in expected.values()]


def test_on_the_numeric_route(monkeypatch):
    monkeypatch.setattr(kinds, "is_numeric", lambda _: True)
    text, expected = CASES["a pin's impulse, and the loss"]

    assert answers(text, expected) == [approx(own, rel=1e-5, abs=1e-6) for own in expected.values()]


def test_a_struck_parallelogram_moves_as_a_bob():
    link = '[[constraints]]\ntype = "link"\nbetween = ["ground.Q", "bar.end"]\nlength = 1\n'
    text = (
        'independent = ["theta"]\n'
        + "[ground]\npoints = { Q = [2, 0] }\n"
        + body("arm", "rod", 0, HANGING, length=1)
    )
    text += body("bar", "rod", 3, 'type = "pin", to = "arm.end", coordinate = "phi"', length=2)
    text += link + shot(1, 8) + event('impact = ["bullet", "bar.center"]', STICK)

    assert answers(text, [f'velocity = "bar.com", {AFTER}']) == [approx([2, 0], abs=1e-7)]


def test_in_symbols():
    text = 'symbols = ["m", "M", "v_0", "L", "e"]\n' + body(
        "rod", "rod", '"M"', HANGING, length='"L"'
    )
    text += shot('"m"', '"v_0"') + event('impact = ["bullet", "rod.end"]', 'restitution = "e"')
    text = asking(text, f'angular_velocity = "rod", {AFTER}, name = "w"') + "[answers]\n"

    assert outcome_of(text + 'w = "3*m*(1 + e)*v_0/((M + 3*m)*L)"').status == 0
    assert outcome_of(text + 'w = "3*m*(1 - e)*v_0/((M + 3*m)*L)"').status != 0


def test_a_full_solution_states_the_event():
    outcome = outcome_of(STRUCK_ROD)

    assert outcome.results["stages"][0]["energy_lost"] == approx(12)
    assert "The kinetic energy falls by $12.0" in outcome.render(1).body


def flipped(function):
    return lambda *arguments: -function(*arguments)


def reversed_reaction(loads):
    def wrong(*arguments):
        first, second = loads(*arguments)
        return [first, replace(second, direction=first.direction)]

    return wrong


@pytest.mark.parametrize(
    ("owner", "name", "spoil"),
    [
        (Blow, "separation", flipped),
        (Blow, "loads", reversed_reaction),
        (impulses, "moment_of_momentum", flipped),
        (impulses, "momentum", flipped),
    ],
)
def test_a_wrong_sign_is_not_published(owner, name, spoil, monkeypatch):
    monkeypatch.setattr(owner, name, spoil(getattr(owner, name)))

    outcome = outcome_of(STRUCK_ROD.replace("mass = 3", "mass = 5"))

    assert outcome.status != 0
    assert "impulses in stage 2" in messages(outcome)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (STRUCK_ROD.replace("0.5", "1.5"), "more than 1"),
        (STRUCK_ROD.replace("restitution = 0.5", ""), "needs one law"),
        (STRUCK_ROD.replace('"right"', '"up"'), "do not approach"),
        (
            BALL + initial(y_dot=-1) + event('impact = ["ball", "ground"]', "restitution = 1"),
            "wall or floor",
        ),
        (BALL + event("when = { x = 1 }", 'release = "ball"'), "does not come"),
        (asking(STRUCK_ROD, 'speed = "rod.end", after = "hti"'), 'no event is named "hti"'),
        (asking(CASES["a cord is cut"][0], f'value = "theta", {AFTER}'), "has no value"),
    ],
)
def test_refusals(text, cause):
    outcome = outcome_of(text)

    assert outcome.status != 0
    assert cause in messages(outcome)


def test_in_symbols_after_a_swing():
    text = 'gravity = "g"\nsymbols = ["m", "M", "L", "g"]\n'
    text += body("bob", "pendulum", '"m"', HANGING, length='"L"') + block("A", '"M"')
    text += initial(theta='"-90 deg"') + event('impact = ["bob.end", "A"]', "restitution = 0")
    speed = 'speed = "bob.end", before = "hit"'
    text = asking(text, f'{speed}, name = "v"', f'value = "x_A_dot", {AFTER}, name = "u"')

    outcome = outcome_of(text + '[answers]\nv = "sqrt(2*g*L)"\nu = "m*sqrt(2*g*L)/(m + M)"\n')

    assert outcome.status == 0, messages(outcome)
