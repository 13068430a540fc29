"""Files that read well, but describe something that has no solution."""

import re

import pytest
from support import CASES, library_file, messages, outcome_of, results_of

PAINLEVE = """
gravity = "9.81 m/s^2"

[bodies.shoe]
shape = "block"
mass = 0.01
joint = { type = "slider", to = "ground", axis = "right", coordinate = "x", friction = 4 }

[bodies.rod]
shape = "rod"
mass = 1
length = 1
joint = { type = "pin", to = "shoe", coordinate = "theta" }

[initial]
theta = "60 deg"
x_dot = -1
"""


def edited(name, old, new):
    text = library_file(name).read_text()
    assert old in text
    return text.replace(old, new)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (edited("satellite", 'mass = "m"', "mass = 0"), "no inertia"),
        (edited("pendulum-held-aside", "m*g*L*sin(beta)", "2*m*g*L"), "no equilibrium"),
        (edited("coulomb-oscillator", 'gravity = "g"', "gravity = 0"), "nothing presses"),
        (edited("geared-shafts", '"r_1 + r_2"', '"0.2 m"'), "their radii need 0.21 m"),
        (PAINLEVE, "no unique solution"),
        (edited("pendulum-tension", "theta = 0 }", "theta = 2 }"), "does not come"),
        (edited("cylinder-in-circular-track", "500 mm", "50 mm"), "does not fit"),
        (edited("cart-inverted-rod", 'to = "cart"', 'to = "catr"'), 'did you mean "cart"'),
    ],
    ids=lambda value: value[:20] if "\n" not in value else "",
)
def test_the_message_names_the_cause_with_a_line_and_a_hint(text, cause):
    outcome = outcome_of(text)

    assert outcome.status == 2
    assert cause in messages(outcome)
    errors = [d for d in outcome.diagnostics if d.severity == "error"]
    assert all(error.line > 1 and error.hint for error in errors)


@pytest.mark.parametrize("case", sorted(CASES.glob("wrong-answers/*.toml")), ids=lambda c: c.stem)
def test_a_wrong_answer_is_told_a_right_one_and_a_state_where_they_differ(case):
    said = messages(outcome_of(case))
    corrections = re.findall(r"^  (\w+_ddot) = (.*)\n  at .* it is .*, and yours is", said, re.M)
    assert corrections

    text = case.read_text()
    for key, right in corrections:
        text = re.sub(rf"(?m)^{key} = .*", f'{key} = "{right}"', text)
    assert all(results_of(text)["answers"].values())


def test_a_contact_lets_go_in_the_simulation_when_its_question_says():
    text = library_file("ball-leaves-dome").read_text() + '\n[simulation]\nduration = "2 s"\n'

    results = results_of(text)

    assert results["stages"][0]["time"] == pytest.approx(results["questions"][0]["time"])


def test_gears_may_be_placed_by_a_number():
    found = results_of(edited("geared-shafts", '"r_1 + r_2"', '"210 mm"'))

    expected = results_of(library_file("geared-shafts"))
    assert found["natural_frequencies"] == pytest.approx(expected["natural_frequencies"])
