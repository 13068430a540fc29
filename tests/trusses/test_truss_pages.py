"""A truss's pages print only what its second method confirms, and stop no sound problem."""

import numpy as np
import pytest
from spoiling import spoil
from support import library_file, messages, outcome_of

from mechsolve.analyses.trusses import balances, predictions
from mechsolve.analyses.trusses.units import per, with_power
from mechsolve.model.quantities import Unit
from mechsolve.numerics.trusses.adjoint import Analysis
from mechsolve.simulate.trusses.sensitivity import Definiteness, Solved
from mechsolve.spec.units import read_unit

SHAPE = library_file("three-bar-shape")
BRACKET = """kind = "structure"
design = ["A", "h"]
parameters = { A = "2 in^2", h = "3 ft", P = "4 kip", E = "29000 ksi" }
nodes = { "wall_1" = [0, 0], "wall_2" = [0, "h"], "tip_é" = ["1 ft", 0] }
supports = { wall_1 = "pin", wall_2 = "pin" }
loads = { "tip_é" = [0, "-P"] }
defaults = { area = "A", modulus = "E", density = "0.28 lb/in^3" }
members.strut.between = ["wall_1", "tip_é"]
members.tie.between = ["wall_2", "tip_é"]
members.idle.between = ["wall_1", "wall_2"]
[measures]
sag = { displacement = "tip_é", direction = "down", min = "0 in", max = "0.1 in" }
held = { displacement = "wall_1", direction = "x" }
push = { force = "strut", min = "-1 kip" }
none = { stress = "idle", limit = "20 ksi" }
mass = { weight = true }
"""
SHALLOW = """kind = "structure"
symbols = ["P"]
nodes = { A = [0, 0], B = ["1 ft", "0.005 ft"], C = ["2 ft", 0] }
supports = { A = "pin", C = ["y"] }
loads = { B = ["50 lb", "-P"] }
members = { AB.between = ["A", "B"], BC.between = ["B", "C"], AC.between = ["A", "C"] }
"""


def body_of(text):
    outcome = outcome_of(text)
    assert outcome.status == 0, messages(outcome)
    return outcome.render(1).body


def test_odd_names_idle_members_and_bounds_of_zero_are_printed():
    body = body_of(BRACKET)

    assert r"\mathrm{wall_1}" in body and "no force" in body
    # By moments about the upper pin, the strut bears P/3 in compression.
    assert r"-1.33\ \mathrm{kip}" in body or r"-1330\ \mathrm{lb}" in body
    assert "is violated" in body and "A support holds that direction" in body


def test_an_unloaded_truss_is_printed():
    assert "Every entry is zero" in body_of(BRACKET.replace('"4 kip"', '"0 kip"'))


def test_a_cosine_that_is_nearly_one_is_not_taken_for_one():
    assert r"0.99999\,N_{AB}" in body_of(SHALLOW)


@pytest.mark.parametrize(
    ("owner", "name", "change"),
    [
        (Analysis, "gradient", lambda g: g._replace(adjoint_loads=-g.adjoint_loads)),
        (Analysis, "gradient", lambda g: g._replace(explicit=g.implicit, implicit=g.explicit)),
        (Analysis, "hessian", lambda h: h._replace(couplings=2 * h.couplings)),
        (Solved, "hessian_terms", lambda terms: terms[::-1]),
        (Solved, "definiteness", lambda _: Definiteness.NEGATIVE),
        (Solved, "measures_at", lambda values: 1.001 * values),
        (predictions, "predicted", lambda p: p._replace(second_order=p.first_order)),
        (balances, "joint_balance", lambda b: b._replace(load=-b.load)),
    ],
)
def test_a_slip_that_leaves_the_results_right_is_stopped(monkeypatch, owner, name, change):
    spoil(monkeypatch, owner, name, change)

    outcome = outcome_of(SHAPE)

    assert [c["name"] for c in outcome.results["checks"] if not c["passed"]] == ["printed steps"]


@pytest.mark.parametrize(
    ("texts", "quotient"),
    [
        (["mm", "mm^2"], "mm/mm^2"),
        (["mm", "mm"], ""),
        (["MPa", "cm^2", "cm^2"], "MPa/cm^4"),
        (["kN*mm", "kN", "ft"], "kN*mm/kN/ft"),
        (["mm", "g/cm^3", "g/cm^3"], "mm*cm^6/g^2"),
        (["in", "in", "deg"], "1/deg"),
    ],
)
def test_a_derivative_s_unit_has_the_size_that_its_text_says(texts, quotient):
    def size(text):
        return next(iter(read_unit(text).values())).in_si if text else 1

    unit = per(*(Unit(text, size(text)) for text in texts))

    assert unit.text == quotient
    assert np.isclose(with_power(unit, -3).in_si, size(quotient) / 1000, atol=0)
