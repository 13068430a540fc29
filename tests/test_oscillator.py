"""Questions on a vibration, against the book's formulae and against the integrated motion."""

import math
import re

import pytest
from spoiling import negated, spoil
from support import library_file, messages, outcome_of, results_of

from mechsolve.analyses.oscillator.response import Oscillator
from mechsolve.pipeline import kinds

MASS = """
gravity = "g"
find = [{find}]
[parameters]
m = "2 kg"
k = "200 N/m"
c = "{c} N*s/m"
g = "9.81 m/s^2"
[bodies.block]
shape = "block"
mass = "m"
joint = {{ type = "slider", to = "ground", axis = "up", coordinate = "x" }}
[[forces]]
type = "spring"
between = ["ground", "block"]
along = "up"
stiffness = "k"
stretch = "static"
[[forces]]
type = "damper"
between = ["ground", "block"]
along = "up"
damping = "c"
[initial]
x = "30 mm"
x_dot = "0.4 m/s"
"""
FORCE = '[[forces]]\ntype = "force"\nat = "block"\ndirection = "up"\nvalue = "6*cos(20*t)"\n'


def mass(*questions, c=4):
    return MASS.format(find=", ".join(f"{{ {own} }}" for own in questions), c=c)


def values(problem):
    return [own["value"] for own in results_of(problem)["questions"]]


@pytest.mark.parametrize("is_numeric", [False, True])
def test_the_measures_of_a_forced_mass(monkeypatch, is_numeric):
    monkeypatch.setattr(kinds, "is_numeric", lambda _: is_numeric)
    size = 1 / math.hypot(3, 0.4)
    right = {
        'natural_frequency = true, unit = "Hz"': 10 / math.tau,
        "period = true": math.tau / math.sqrt(99),
        "damping_ratio = true": 0.1,
        'critical_damping = "block"': 40,
        "time_constant = true": 1,
        "peak_ratio = true, cycles = 2": math.exp(2 * math.tau / math.sqrt(99)),
        'static_deflection = "x"': 0.0981,
        'amplitude = "x"': 0.03 * size,
        'phase = "x"': math.atan2(0.4, -3),
        'greatest_acceleration = "block"': 12 * size,
        "magnification = true": size,
        "transmitted_force = true": 6 * math.hypot(1, 0.4) * size,
    }
    assert values(mass(*right) + FORCE) == pytest.approx(list(right.values()), rel=1e-5)


def test_each_form_of_the_phase_gives_the_start():
    forms = [f'phase = "x", form = "{own}"' for own in ("sin+", "sin-", "cos+", "cos-")]
    size, *phases = values(mass('amplitude = "x"', *forms, c=0))
    sine, cosine = math.atan2(3, 4), math.atan2(4, 3)
    assert [size, *phases] == pytest.approx([0.05, sine, -sine, -cosine, cosine])


@pytest.mark.parametrize("c", [4, 40, 90])
def test_the_closed_form_is_the_integrated_motion(c):
    asked = (f'{key} = "x_dot", when = {{ t = 0.3 }}' for key in ("small_motion", "value"))
    closed, integrated = values(mass(*asked, c=c) + FORCE)
    assert closed == pytest.approx(integrated, rel=1e-6)
    closed, integrated = values(mass('peak = "x"', 'value = "x", when = { x_dot = 0 }', c=c))
    assert closed == pytest.approx(integrated, rel=1e-6)


def test_a_linkage_has_them_too():
    text = library_file("sprung-parallelogram").read_text("utf-8").split("[answers]")[0]
    text = re.sub("find = .*", 'find = [{ period = 1 }, { equivalent_mass = "platform" }]', text)
    inertia = (5 + 2 / 3) * 0.16
    period = math.tau * math.sqrt(inertia / (60 - 6 * 9.81 * 0.4))
    assert values(text) == pytest.approx([period, inertia / 0.16])


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("period = true", "nothing oscillates"),
        ("magnification = true", "nothing forces"),
        ("natural_frequency = 2", "no mode 2"),
        ('amplitude = "z"', "no free coordinate"),
        ('small_motion = "x"', "at a time"),
    ],
)
def test_what_does_not_exist_is_refused(question, words):
    assert words in messages(outcome_of(mass(question, c=90)))


def test_a_wrong_closed_form_is_caught(monkeypatch):
    spoil(monkeypatch, Oscillator, "free", negated)
    outcome = outcome_of(mass('small_motion = "x", when = { t = 0.3 }'))
    assert outcome.status
    assert "the two routes differ" in messages(outcome)
