"""A statement is all that students get, so it holds no derived parameter that is an answer."""

import re

import pytest
from support import library_file, messages, outcome_of

# Its formula and its value, 7.654 m, appear nowhere else.
SECRET = 'u = "3.827 m"\nsecret = "sqrt(47 - 43)*u"\n'
ASKED = 'find = [{ value = "secret" }]\n'


def pages(text):
    outcome = outcome_of(text)
    assert outcome.status == 0, messages(outcome)
    rendered = outcome.render(1)
    # A figure's coordinates may hold any digits.
    return re.sub(r"\(-?[\d.]+,-?[\d.]+\)", "", rendered.brief().body), rendered.body


def with_secret(name, find=""):
    lines = library_file(name).read_text().partition("[answers]")[0].splitlines(keepends=True)
    text = "".join(line for line in lines if not (find and line.startswith("find")))
    return find + text.replace("[parameters]\n", f"[parameters]\n{SECRET}")


def chain(count):
    blocks = "".join(
        f'[bodies.b_{k}]\nshape = "rod"\nmass = 1\nlength = "secret"\n'
        f'joint = {{ type = "pin", to = "{to}", coordinate = "q_{k}" }}\n'
        for k, to in enumerate(["ground", *(f"b_{k}.end" for k in range(count - 1))])
    )
    return f"{ASKED}[parameters]\n{SECRET}{blocks}"


@pytest.mark.parametrize(
    "text",
    [
        chain(1),
        chain(12),
        with_secret("scotch-yoke", ASKED),
        with_secret("link-behind-a-gear"),
        with_secret("tripod"),
    ],
    ids=["tree", "numeric", "loop", "arm", "truss"],
)
def test_the_solution_defines_it_and_the_statement_does_not(text):
    statement, solution = pages(text)

    assert "3.827" in statement
    assert "7.65" not in statement and "2u" not in statement.replace(" ", "")
    assert "7.65" in solution or "7650" in solution


BLOCK = """
bodies.block = { shape = "block", mass = "m", joint = { type = "slider", to = "ground", axis = "right", coordinate = "x" } }
forces = [
  { type = "spring", between = ["ground", "block"], along = "right", stiffness = "k" },
  { type = "force", at = "block", value = "F_0*sin(omega*t)", direction = "right" },
]
[parameters]
W = "19.62 N"
g = "9.81 m/s^2"
m = "W/g"
k = "578 N/m"
F_0 = "10 N"
omega_n = "sqrt(k/m)"
T = "2*pi/omega_n"
"""  # noqa: E501


@pytest.mark.parametrize("asked", ["omega_n", "omega_n/(2*pi)", "sqrt(k*g/W)"])
def test_what_follows_from_an_answer_keeps_its_formula_but_not_its_value(asked):
    statement, solution = pages(
        f'find = ["equations", {{ value = "{asked}" }}]{BLOCK}omega = "2*omega_n"'
    )

    table = statement.partition("tabular")[2]
    assert r"2\omega_{n}" in table.replace(" ", "") and "W/g" in table
    assert not any(hint in table for hint in ("$17$", "$34$", "sqrt", "0.3696"))
    assert "34.0" in solution


def test_a_name_that_only_the_key_or_the_simulation_uses_is_not_given():
    rest = '[simulation]\nduration = "T"\n[answers]\nnatural_frequencies = ["omega_n"]'

    statement, solution = pages(f'find = ["linearization"]{BLOCK}omega = "5 rad/s"\n{rest}')

    assert "sqrt" not in statement and "0.3696" not in statement
    assert "W/g" in statement
    assert "0.370" in solution


def test_a_name_that_a_question_needs_is_given():
    find = 'find = [{ value = "x", when = { t = "T" } }]'

    statement, _ = pages(f'{find}{BLOCK}omega = "5 rad/s"')

    assert "0.3696" in statement


def test_a_key_defines_the_names_that_it_uses_once():
    rendered = outcome_of(library_file("cart-inverted-rod")).brief(1).brief()

    assert "I_{o}" not in rendered.body
    assert len(re.findall(r"I_\{o\}\s*&?=", rendered.key)) == 1
