"""Numbers are judged by their digits as typed, and formulae as formulae, on every route."""

import re

import pytest
from support import library_file, messages, outcome_of

BLOCK = """
find = ["harmonic", { name = "F", tension = "spring" }, QUESTIONS]
initial.x = "1.234 mm"
bodies.block = { shape = "block", mass = "m", joint = { type = "slider", to = "ground", axis = "right", coordinate = "x" } }
forces = [
  { type = "spring", name = "spring", between = ["ground", "block"], along = "right", stiffness = "k" },
  { type = "damper", between = ["ground", "block"], along = "right", damping = "c" },
  { type = "force", at = "block", value = "F_0*sin(omega*t)", direction = "right" },
]
[parameters]
m = "1 kg"
k = "400 N/m"
c = "5.76 N*s/m"
F_0 = "10 N"
omega = "10 rad/s"
"""  # noqa: E501

CHAIN = """
find = ["modes"]
bodies.a = { shape = "block", mass = "m_1", joint = { type = "slider", to = "ground", axis = "right", coordinate = "x_1" } }
bodies.b = { shape = "block", mass = "m_2", joint = { type = "slider", to = "ground", axis = "right", coordinate = "x_2" } }
forces = [
  { type = "spring", between = ["ground", "a"], along = "right", stiffness = "k" },
  { type = "spring", between = ["a", "b"], along = "right", stiffness = "k" },
]
[parameters]
k = "100 N/m"
m_1 = "2 kg"
m_2 = "m_1"
"""  # noqa: E501

# So many swinging rods are solved on the numeric route.
RODS = 'gravity = "g"\nparameters = { m = "1 kg", L = "0.5 m", g = "9.81 m/s^2" }\n' + "".join(
    f'[bodies.rod_{k}]\nshape = "rod"\nmass = "m"\nlength = "L"\n'
    f'joint = {{ type = "pin", to = "{to}", coordinate = "q_{k}", from = "down" }}\n'
    for k, to in enumerate(["ground", *(f"rod_{k}.end" for k in range(11))])
)

SQUARE = """
kind = "structure"
nodes = { a = [0, 0], b = ["L", 0], c = ["L", "h"] }
supports = { a = "pin", b = ["y"] }
loads = { c = ["P", 0] }
defaults = { area = "A", modulus = "E" }
members = { ab.between = ["a", "b"], bc.between = ["b", "c"], ac.between = ["a", "c"] }
design = ["E"]
measures.sway = { displacement = "c", direction = "x" }
[parameters]
L = "1 m"
h = "1 m"
P = "1 kN"
A = "10 cm^2"
E = "200 GPa"
"""


def block(questions="", **values):
    return given(BLOCK.replace("QUESTIONS", questions), **values)


def given(text, **values):
    for name, value in values.items():
        text, count = re.subn(rf"(?m)^{name} = .*", f'{name} = "{value}"', text, count=1)
        assert count
    return text


def library(name, **values):
    return given(library_file(name).read_text().partition("[answers]")[0], **values)


def is_right(text, answer):
    outcome = outcome_of(f"{text}\n[answers]\n{answer}")
    assert outcome.results.get("verified"), messages(outcome)
    assert outcome.status in (0, 1)
    return outcome.status == 0


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ("damping_ratios = [0.1]", True),
        ("damping_ratios = [0.10]", False),
        ("damping_ratios = [1.40e-1]", False),
        ("damping_ratios = [1.4e-1]", True),
        ("damping_ratios = [0.144_0]", True),
        ('damping_ratios = ["14.4 %"]', True),
        ("stiffness_matrix = [[4e2]]", True),
        ("stiffness_matrix = [[400.0]]", True),
        ("damping_matrix = [[5.80]]", False),
        ('F = "1/2 N"', False),
        ('F = "0.5 N"', True),
        ("F = 0", False),
        ('natural_frequencies = ["3.18 Hz"]', True),
        ('natural_frequencies = ["191 rpm"]', True),
        ('natural_frequencies = ["20 rad/s"]', True),
        ('natural_frequencies = ["20 HZ"]', False),
        ('natural_frequencies = ["20 rev/s"]', False),
    ],
)
def test_a_number_is_held_to_its_digits(answer, right):
    assert is_right(block(), answer) == right


@pytest.mark.parametrize(
    ("stiffness", "typed", "right"),
    [
        (9872, "9870", True),
        (9872, "9900", True),
        (9872, "9880", False),
        (9872, "9870.", False),
        (9872, "10000", False),
        (1004, "1000", True),
        (1040, "1000", False),
        (10.4, "10", True),
        (12, "10", False),
    ],
)
def test_trailing_zeros_may_hold_places_but_not_hide_an_error(stiffness, typed, right):
    text = block(k=f"{stiffness} N/m")

    assert is_right(text, f'stiffness_matrix = [["{typed} N/m"]]') == right


@pytest.mark.parametrize(
    ("value", "answer", "right"),
    [
        ("sqrt(k/m)", "3.18 Hz", True),
        ("sqrt(k/m)", "20 Hz", False),
        ("sqrt(k/m)/(2*pi)", "3.18 Hz", True),
        ("sqrt(k/m)/(2*pi)", "191 rpm", True),
        ("sqrt(k/m)/(2*pi)", "20 rpm", False),
        ("2*pi*sqrt(m/k)", "0.314 s", True),
        ("2*pi*sqrt(m/k)", "0.314 s/cycle", True),
    ],
)
def test_cycles_are_counted_once(value, answer, right):
    text = block(f'{{ name = "y", value = "{value}" }}')

    assert is_right(text, f'y = "{answer}"') == right


@pytest.mark.parametrize(
    ("shapes", "right"),
    [
        ("[[1, 1.618], [1, -0.618]]", True),
        ("[[1, 1.600], [1, -0.618]]", False),
        ("[[0.526, 0.851], [-0.851, 0.526]]", True),
        ("[[0.526, 0.855], [-0.851, 0.526]]", False),
        ("[[0, 0], [1, -0.618]]", False),
        ('[[2, "1 + sqrt(5)"], [2, "1 - sqrt(5)"]]', True),
        ('[["2*k", "(1 + sqrt(5))*k"], [2, "1 - sqrt(5)"]]', True),
        ('[[2, "(1 + sqrt(5))*m_1/2"], [2, "1 - sqrt(5)"]]', False),
    ],
)
def test_a_mode_shape_may_have_any_scale(shapes, right):
    assert is_right(CHAIN, f"mode_shapes = {shapes}") == right


LOWEST = 'natural_frequencies = ["sqrt((3 - sqrt(5))*k/(2*m_2))", "11.4 rad/s"]'
AMPLITUDE = 'amplitude.x = "F_0/sqrt((k - {}*omega^2)^2 + ({}*omega)^2)"'
LATER = '{ name = "y", value = "x", when = { t = "T" } }'
FREE = block(LATER, c="0 N*s/m").replace("F_0*sin(omega*t)", "F_0").replace('"harmonic",', "")
FREE = FREE.replace('"1.234 mm"', "0").replace('damping = "c"', "damping = 0") + 'T = "0.1 s"'


def test_a_formula_may_use_what_the_file_relates_and_nothing_else():
    assert is_right(CHAIN, LOWEST)
    assert not is_right(given(CHAIN, m_2="2 kg"), LOWEST)
    in_place = block().replace('mass = "m"', 'mass = "1 kg"')
    assert is_right(in_place, AMPLITUDE.format(1, "c"))
    assert not is_right(block(), AMPLITUDE.format(1, "c"))


@pytest.mark.parametrize(
    ("text", "answer", "right", "wrong"),
    [
        (block(), AMPLITUDE.format("{}", "c"), "m", "m^2"),
        (block(c="0 N*s/m"), AMPLITUDE.format("m", "{}"), "c", "0"),
        (block(), 'phase.x = "atan2(c*omega, k - {}*omega^2)"', "m", "1/m"),
        (FREE, 'y = "F_0/k*(1 - cos(sqrt(k/{})*T))"', "m", "m^2"),
        (
            library("sprung-parallelogram", M="2 kg", m="2 kg"),
            'natural_frequencies = ["sqrt((k - (M + m)*g*l)/(({})*l^2))"]',
            "M + 2*m/3",
            "m + 2*M/3",
        ),
        (
            library("three-cranks", M="2 kg", m="2 kg"),
            'drives.theta_1 = "({})*g*r*cos(theta_1)"',
            "M + 3*m/2",
            "m + 3*M/2",
        ),
        (
            library("bead-on-spinning-hoop", R="1 m"),
            'equilibrium.theta = "acos(g/({}*Omega^2))"',
            "R",
            "R^2",
        ),
        (library("reach-2r-annulus", l_1="1 m"), 'workspace.area = "4*pi*{}*l_2"', "l_1", "l_1^2"),
        (RODS, 'reactions.rod_0 = [0, "12*{}*g"]', "m", "m^2"),
        (SQUARE, 'forces.bc = "-P*{}"', "h/L", "L/h"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_formula_that_suits_only_the_given_values_fails(text, answer, right, wrong):
    assert is_right(text, answer.format(right))
    assert not is_right(text, answer.format(wrong))


def test_a_zero_among_formulae_is_a_formula():
    arm = re.sub(r"(?m)^theta_2 = .*", "theta_2 = 0", library("two-link-jacobians"))
    answer = 'jacobian_tool = [[{}, 0], ["L_1*cos(theta_2) + L_2", "L_2"]]'

    assert is_right(arm, answer.format('"L_1*sin(theta_2)"'))
    assert not is_right(arm, answer.format(0))


def test_a_tiny_result_is_not_zero():
    assert not is_right(SQUARE, "measures.sway.gradient = [0]")
