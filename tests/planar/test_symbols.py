"""Nothing that is printed may depend on the order, names or made-up values of mere symbols."""

import math
import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from support import library_file, messages, outcome_of, results_of

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import symbol
from mechsolve.model import quantities
from mechsolve.spec.expressions import parse
from mechsolve.spec.translate import to_sum

FOLDER = Path(__file__).with_name("in_symbols")
ARMS = ("offset-slide-singularity", "two-link-isotropic-point")
PROBLEMS = sorted(FOLDER.glob("*.toml"))
PROBLEMS += map(library_file, ("upright-bar-on-torsion-spring", "vibration-absorber", *ARMS))
LISTED = re.compile(r"^symbols *= *\[(.*?)\]", re.MULTILINE | re.DOTALL)
DRAWINGS = re.compile(
    r"\\begin\{(fig|tikzpicture)\}.*?\\end\{\1\}(\\penalty0)?|\\signmark\{.*?\}", re.DOTALL
)


def problem(name):
    return (FOLDER / f"{name}.toml").read_text()


def shuffled(text, chance):
    names = re.findall(r'"(.*?)"', LISTED.search(text)[1])
    chance.shuffle(names)
    return LISTED.sub(f"symbols = {names}", text), names


def make_up_other_values(monkeypatch, chance):
    meanings = (*quantities._TYPICAL, "mass", "stiffness", "offset", "angle", "")
    other = {m: quantities._TYPICAL.get(m, 0.55) * chance.uniform(0.3, 2.5) for m in meanings}
    other["coefficient of friction"] = other["static friction"] = chance.uniform(1, 3)
    monkeypatch.setattr(quantities, "_TYPICAL", other)


def verified(text):
    outcome = outcome_of(text)
    assert outcome.status == 0, messages(outcome)
    return outcome


@cache
def as_written(text):
    return verified(text)


def words(outcome):
    """Of the solution and the key. Factors are printed in the order of `symbols`."""
    page = outcome.render(1)
    text = re.sub(r"besidefigure{\d+pt}", "", DRAWINGS.sub("", page.body + page.key))
    return Counter(re.findall(r"\\?[A-Za-z]+|\d+|[-+<>=|]", text))


def at(formula, seed, old_names):
    value = to_sum(parse(formula))
    point = {
        name: random.Random(f"{seed}{old_names.get(name.name, name.name)}").uniform(0.2, 1.5)
        for name in value.symbols
    }
    try:
        return evaluate(value, point)
    except UNDEFINED:
        return math.nan


def meaning(result, old_names):
    """The results with each formula as its values at some points, and each condition as truths."""
    if isinstance(result, dict):
        plain = ("checks", "name", "kind", "body")
        return {k: v if k in plain else meaning(v, old_names) for k, v in result.items()}
    if isinstance(result, list):
        parts = [meaning(part, old_names) for part in result]
        return sorted(parts, key=str) if "conditions" in str(result[:1]) else parts
    if not isinstance(result, str):
        return result
    if ">" in result:
        greater, lesser = re.split(">=?", result)
        return [at(f"{greater} - ({lesser})", seed, old_names) > 0 for seed in range(12)]
    return [f"{at(result, seed, old_names):.7g}" for seed in range(4)]


@pytest.mark.parametrize("file", PROBLEMS, ids=lambda file: file.stem)
def test_the_order_of_symbols_and_their_made_up_values_change_nothing(file, monkeypatch):
    chance, text = random.Random(file.stem), file.read_text()
    first = as_written(text)
    printed = words(first)

    make_up_other_values(monkeypatch, chance)
    second = verified(shuffled(text, chance)[0])

    assert second.results == first.results
    assert words(second) == printed


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.toml")), ids=lambda file: file.stem)
def test_the_names_of_symbols_change_nothing(file):
    chance, text = random.Random(file.stem), file.read_text()
    renamed, names = shuffled(text, chance)
    new = {name: f"{chance.choice('BDHQWbnuwz')}_{index}" for index, name in enumerate(names)}
    renamed = re.sub(r"(?<![\w.])\w+", lambda word: new.get(word[0], word[0]), renamed)

    old_names = {name: old for old, name in new.items()}
    assert meaning(verified(renamed).results, old_names) == meaning(as_written(text).results, {})


@pytest.mark.parametrize(
    ("name", "formulae", "conditions"),
    [
        (
            "dragged",
            ["(P*cos(beta) - mu*(m*g - P*sin(beta)))/m"],
            ["P*cos(beta) > mu*(m*g - P*sin(beta))", "m*g > P*sin(beta)"],
        ),
        (
            "slope",
            [
                "g*(sin(alpha) - mu*cos(alpha))",
                "sqrt(2*g*d*(sin(alpha) - mu*cos(alpha)))",
                "sqrt(2*d/(g*(sin(alpha) - mu*cos(alpha))))",
            ],
            ["tan(alpha) > mu_s"],
        ),
        ("held", ["-m*g*sin(alpha)"], ["mu > tan(alpha)"]),
        (
            "pulled-up",
            ["P/m - g*sin(alpha) - mu*g*cos(alpha)"],
            ["P > m*g*(sin(alpha) + mu*cos(alpha))"],
        ),
        ("bowling", ["-mu*g", "5*mu*g/(2*R)"], ["v_0 > R*omega_0"]),
        ("spool", ["P*abs(I - m*R*r)/(m*g*(I + m*R^2))", "P*(I - m*R*r)/(I + m*R^2)"], []),
        ("bowl", ["-sqrt(4*g*(1 - cos(theta_0))/(3*(R - r)))"], []),
    ],
)
def test_the_case_that_the_file_implies_is_taken_and_its_condition_given(
    name, formulae, conditions
):
    questions = as_written(problem(name)).results["questions"]

    contacts = [own for own in questions[0].get("assumptions", ()) if "body" in own]
    assert meaning([question["formula"] for question in questions], {}) == meaning(formulae, {})
    assert meaning([c for own in contacts for c in own["conditions"]], {}) == meaning(
        conditions, {}
    )


def test_a_launch_in_symbols_is_taken_to_suffice():
    text = """
gravity = "g"
symbols = ["m", "v_0"]
find = [{ tension = "bob", when = { theta = "180 deg" } }]
parameters = { g = "9.81 m/s^2", l = "2 m" }
initial = { theta_dot = "v_0/l" }
[bodies.bob]
shape = "pendulum"
mass = "m"
length = "l"
joint = { type = "pin", to = "ground", coordinate = "theta", from = "down" }
"""

    (question,) = results_of(text)["questions"]

    assert meaning(question["formula"], {}) == meaning("m*v_0^2/l - 5*m*g", {})
    assert meaning(question["assumptions"][-1]["conditions"], {}) == meaning(["v_0^2 > 4*g*l"], {})


@pytest.mark.parametrize(
    ("name", "key", "right"),
    [
        ("dragged", 'a = "(P*cos(beta) - mu*abs(m*g - P*sin(beta)))/m"', True),
        ("dragged", 'a = "(P*cos(beta) + mu*(m*g - P*sin(beta)))/m"', False),
        ("spool", 'least = "P*abs(m*R*r - I)/(m*g*(I + m*R^2))"', True),
        ("spool", 'least = "P*(I - m*R*r)/(m*g*(I + m*R^2))"', False),
        ("shaken", 'amplitude.x = "F_0/abs(k - m*omega^2)"', True),
        ("shaken", 'amplitude.x = "F_0/(k - m*omega^2)"', False),
        ("apart", 'natural_frequencies = ["sqrt(k/m)", "sqrt(K/M)"]', True),
        ("apart", 'natural_frequencies = ["sqrt(K/M)", "sqrt(k/m)"]', True),
        ("apart", 'natural_frequencies = ["sqrt(k/m)", "sqrt(k/m)"]', False),
        ("van-der-pol", "stable = true", False),
        ("ladder", 'natural_frequencies = ["sqrt(3*k/m - 3*g/(2*L))"]', True),
        ("ladder", 'natural_frequencies = ["sqrt(3*k/m + 3*g/(2*L))"]', False),
    ],
)
def test_a_key_must_hold_wherever_the_assumptions_do(name, key, right):
    outcome = outcome_of(f"{problem(name)}[answers]\n{key}\n")

    assert outcome.results["verified"], messages(outcome)
    assert (outcome.status == 0) == right, messages(outcome)


@pytest.mark.parametrize("name", ["whirled", "ladder"])
def test_a_bare_verdict_that_depends_on_the_values_is_refused(name):
    outcome = outcome_of(problem(name) + "[answers]\nstable = true\n")

    assert outcome.status == 2
    assert "for all values" in messages(outcome)


def test_a_symbol_beside_a_given_number_is_never_refused_for_its_made_up_size():
    rough = "parameters = { mu = 0.4 }\n" + problem("slope").replace('"g", "mu",', '"g",')
    small = 'parameters = { R = "0.1 m" }\n' + problem("bowl").replace('"g", "R",', '"g",')

    for name, text in (("slope", rough), ("bowl", small)):
        ours, theirs = (results_of(own)["questions"][0] for own in (text, problem(name)))
        assert meaning(ours["formula"], {}) == meaning(theirs["formula"], {})


def test_a_spring_that_may_lie_either_way_keeps_its_absolute_value():
    (question,) = results_of(problem("wall"))["questions"]

    assert meaning(question["formula"], {}) == meaning("k*(abs(a - b) - l)*sign(a - b)/m", {})


def test_given_numbers_overrule_the_wanted_case():
    text = problem("pulled-up").replace('"g", "mu", "alpha", "P"', '"g"').replace('"P"', '"m*g/10"')
    text = 'parameters = { mu = 0.9, alpha = "10 deg" }\n' + text

    (question,) = results_of(text)["questions"]

    assert question["formula"] == "0"
    assert [own["kind"] for own in question["assumptions"]] == ["sticks"]


def test_the_solution_and_the_key_state_the_assumption():
    page = as_written(problem("dragged")).render(1)

    for text in (page.body, page.key):
        assert "The block is taken to slide to the right, which it does if" in text
        assert re.search(r"with \$N=.*\\ge 0\$", text)


def test_an_amplitude_keeps_its_absolute_value():
    page = as_written(problem("shaken")).render(1)

    for text in (page.body, page.key):
        assert r"\frac{F_{0}}{\bigl|k-m \omega^{2}\bigr|}" in text


@pytest.mark.parametrize(
    ("name", "results", "said"),
    [
        ("van-der-pol", {"stable": False}, "The damping is negative"),
        ("shaken", {"stable": True}, "stable, since the stiffness is positive"),
        ("whirled", {"stable_if": ["k > m*Omega^2"]}, "The equilibrium is stable if"),
    ],
)
def test_a_verdict_on_stability_holds_for_all_values_or_has_its_condition(name, results, said):
    outcome = as_written(problem(name))

    assert {k: v for k, v in outcome.results.items() if k.startswith("stable")} == results
    assert said in outcome.render(1).body


@pytest.mark.parametrize(
    ("formula", "sign"),
    [
        ("a*(1 - cos(u))", 1),
        ("a*sin(u)^2 - a - b", -1),
        ("cos(u - w)", 1),
        ("sin(u + w)", 1),
        ("cos(u + w)", None),
        ("sin(a*u)", None),
        ("a - b", None),
        ("a*(sin(n) - cos(n))", -1),
        ("(b - c)/a", -1),
        ("a*x", None),
    ],
)
def test_a_sign_is_known_only_if_it_holds_for_all_values(formula, sign):
    angles, others = (frozenset(map(symbol, names)) for names in ("uw", "abc"))
    signs = Signs({symbol("n"): 0.5}, angles | others, angles, {}, (to_sum(parse("c - b")),))

    assert signs.of(to_sum(parse(formula))) == sign
