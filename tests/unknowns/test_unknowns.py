"""Unknowns against known answers, and the refusals of conditions that do not fix them."""

import math
import re

import pytest
from support import messages, outcome_of, results_of

from mechsolve.analyses.unknowns.scan import Axis, scan
from mechsolve.analyses.unknowns.search import Search
from mechsolve.numerics.root_scan import Place

G = 9.81
DOWNHILL, PRESSING = 10 * G / 2, 10 * G * math.sqrt(3) / 2
VALUES = 'm = "10 kg"\nbeta = "30 deg"\ng = "9.81 m/s^2"\n'
ACCELERATES = 'value = "x_ddot"\nequals = "2 m/s^2"'


def on_slope(unknowns, *conditions, given="mu = 0.05", top='find = ["P"]', values=VALUES):
    return f"""
gravity = "g"
{top}
[parameters]
{values}{given}
[unknowns]
{unknowns}
[bodies.block]
shape = "block"
mass = "m"
[bodies.block.joint]
type = "slider"
to = "ground"
axis = "beta"
flat = true
coordinate = "x"
friction = "mu"
[[forces]]
type = "force"
at = "block"
direction = "beta"
value = "P"
""" + "".join(f"[[conditions]]\n{own}\n" for own in conditions)


def found(function, guess):
    return scan([function], Axis(guess, None, 1.0), lambda root: True, beyond=1.0)


@pytest.mark.parametrize("guess", [0.02, 2.9, 400, None])
def test_a_root_at_the_edge_of_the_values_is_found_from_any_guess(guess):
    (root,) = found(lambda x: math.sqrt(x**2 - 9) if x >= 3 else math.nan, guess)
    assert root.x == pytest.approx(3, rel=1e-6) and root.x >= 3 and root.place is Place.LIMIT


@pytest.mark.parametrize(
    ("function", "roots"),
    [
        (lambda x: (x - 5) * (x - 5.2), [5, 5.2]),
        (lambda x: abs(x - 5), [5]),
        (lambda x: x + 4, [-4]),
        (lambda x: max(7 - x, 0), [7]),
        (lambda x: min(x - 5, max(x - 5.1, 0)), [5, 5.1]),
        (lambda x: 1 / (x - 5.1), []),
        (lambda x: 1.0 if x > 5 else -1.0, []),
    ],
)
def test_the_scan_tells_roots_from_poles_and_jumps(function, roots):
    assert [own.x for own in found(function, 1.1)] == pytest.approx(roots, rel=1e-6)


def test_a_far_guess_picks_one_limit_of_friction_and_the_other_is_named():
    results = results_of(on_slope('P = "5 kN"', 'impending = "slip"'))
    assert results["unknowns"]["P"] == pytest.approx(DOWNHILL + 0.05 * PRESSING)
    assert results["other_solutions"]["P"] == pytest.approx([DOWNHILL - 0.05 * PRESSING])


def test_a_question_may_replace_a_parameter():
    top = 'find = [{ value = "x_ddot", with = { mu = 0.1, P = "2*P" } }]'
    (question,) = results_of(on_slope('P = "N"', ACCELERATES, top=top))["questions"]
    push = 20 + DOWNHILL + 0.05 * PRESSING
    assert question["value"] == pytest.approx((2 * push - DOWNHILL - 0.1 * PRESSING) / 10)


def test_two_unknowns_are_found_together():
    conditions = ACCELERATES, 'value = "P/mu"\nequals = "500 N"'
    unknowns = results_of(on_slope('P = "50 N"\nmu = 0.1', *conditions, given=""))["unknowns"]
    assert unknowns["mu"] == pytest.approx((20 + DOWNHILL) / (500 - PRESSING))


@pytest.mark.parametrize(
    ("unknowns", "conditions", "said"),
    [
        ('P = "N"', [], "too few conditions"),
        ('P = "N"', [ACCELERATES, "steady = true"], "too many conditions"),
        ('P = "N"', ['normal = "block"\nequals = "3 N"'], "none of them depends on P"),
        ('P = "N"', ['impending = "slip"'], "P = 44.8 N and P = 53.3 N"),
        ('P = "N"', ["equilibrium = true"], "a whole range of values"),
        ('P = "N"', ['friction = "block"\nequals = "9 N"'], "no solution"),
        ('P = "N"\nQ = "N"', [ACCELERATES, 'value = "x_ddot"\nequals = 2'], "too few conditions"),
    ],
)
def test_conditions_that_fix_no_one_value_are_refused(unknowns, conditions, said):
    outcome = outcome_of(on_slope(unknowns, *conditions))
    assert outcome.status == 2 and said in messages(outcome)


def test_the_gate_stops_a_value_that_misses_its_condition(monkeypatch):
    true = Search.findings

    def spoilt(search):
        return {s: own._replace(number=own.number * 1.001) for s, own in true(search).items()}

    monkeypatch.setattr(Search, "findings", spoilt)
    outcome = outcome_of(on_slope('P = "N"', ACCELERATES))
    assert outcome.status == 1 and '"conditions" failed' in messages(outcome)


def test_a_formula_that_fits_only_the_given_values_is_marked_wrong():
    formula = '[answers]\nP = "2*m*g/9.81 + m*g*(sin(beta) + mu*cos(beta))"'
    outcome = outcome_of(on_slope('P = "N"', ACCELERATES) + formula)
    assert outcome.status == 1 and "only for the given values" in messages(outcome)


def test_a_statement_gives_neither_the_value_nor_the_guess():
    top = 'find = ["P"]\nstatement = "A push {P} acts, and {twice}."'
    given = 'mu = 0.05\ntwice = "2*P"'
    rendered = outcome_of(on_slope('P = "777 N"', ACCELERATES, given=given, top=top)).render(1)
    assert "73.3" in rendered.key
    assert "A push" in (statement := str(rendered.sections[0]))
    assert not re.search(r"(?<![\d.])(73\.3|146\.6|147|777)(?![\d.])", statement)


def test_an_unknown_in_symbols_has_its_formula():
    top = 'find = ["P"]\nsymbols = ["m", "g", "beta", "mu", "a"]'
    text = on_slope('P = "N"', 'value = "x_ddot"\nequals = "a"', given="", top=top, values="")
    answers = '[answers]\nP = "m*(a + g*sin(beta) + mu*g*cos(beta))"'
    assert results_of(text + answers)["answers"] == {"P": True}


def test_a_mass_needs_no_value_only_if_it_cancels():
    def solved(push):
        top, values = 'find = ["mu"]\nsymbols = ["m"]', VALUES.partition("\n")[2]
        condition = 'value = "x_ddot"\nequals = "-2 m/s^2"'
        return results_of(on_slope('mu = ""', condition, given=push, top=top, values=values))

    results = solved('P = "0 N"')
    assert results["unknowns"]["mu"] == pytest.approx((DOWNHILL - 20) / PRESSING)
    assert "reactions" not in results
    assert "m" in solved('P = "1 N"')["unknowns"]["mu"]


def test_contacts_that_a_pulley_ties_reach_their_limits_together():
    """The upper block slips twice as fast as the lower, which carries it."""
    results = results_of("""
gravity = "g"
find = ["P", { tension = "cord" }]
independent = ["x"]
[parameters]
g = "9.81 m/s^2"
[unknowns]
P = "N"
[ground]
points = { O = ["-1 m", 0] }
[bodies.B]
shape = "block"
mass = "4 kg"
joint = { type = "slider", to = "ground", coordinate = "x", friction = 0.2, static_friction = 0.3 }
[bodies.A]
shape = "block"
mass = "2 kg"
joint = { type = "slider", to = "B", coordinate = "s", friction = 0.2, static_friction = 0.3 }
[bodies.pulley]
shape = "disk"
mass = 0
radius = "0.1 m"
joint = { type = "pin", to = "ground.O", coordinate = "phi" }
[[constraints]]
type = "cable"
name = "cord"
between = ["A", { rim = "pulley", side = "top" }]
along = "right"
[[constraints]]
type = "cable"
between = ["B", { rim = "pulley", side = "bottom" }]
along = "right"
[[forces]]
type = "force"
at = "B"
direction = "right"
value = "P"
[[conditions]]
impending = "slip"
of = "B"
""")
    assert [own["value"] for own in results["questions"]] == pytest.approx([3 * G, 0.6 * G])
