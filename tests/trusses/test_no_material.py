"""A determinate truss needs no material for its forces, and is solved by the method of joints."""

import pytest
from spoiling import spoil
from support import messages, outcome_of, results_of

from mechsolve.derive.trusses import joints

BRIDGE = """kind = "structure"
parameters = { P = "2 kN", a = "4 m", h = "3 m" }
nodes = { A = [0, 0], B = ["a", 0], C = ["2*a", 0], D = ["a", "h"] }
supports = { A = "pin", C = ["y"] }
loads = { B = [0, "-P"] }
members.AB.between = ["A", "B"]
members.BC.between = ["B", "C"]
members.AD.between = ["A", "D"]
members.DC.between = ["D", "C"]
members.BD.between = ["B", "D"]
"""
IN_SYMBOLS = BRIDGE.replace(BRIDGE.splitlines()[1], 'symbols = ["P", "a", "h"]')


def page_of(text):
    outcome = outcome_of(text)
    assert outcome.status == 0, messages(outcome)
    return outcome.render(1)


def test_forces_and_reactions_are_given_and_nothing_that_needs_stiffness():
    results = results_of(BRIDGE)

    chord, rafter = 4000 / 3, -5000 / 3
    forces = {"AB": chord, "BC": chord, "AD": rafter, "DC": rafter, "BD": 2000}
    assert results["forces"] == pytest.approx(forces)
    assert results["reactions"]["C"] == pytest.approx([0, 1000])
    assert not {"displacements", "stresses"} & results.keys()


def test_an_area_alone_gives_the_stresses():
    results = results_of(BRIDGE + 'defaults.area = "2 cm^2"')

    assert results["stresses"]["BD"] == pytest.approx(1e7)
    assert "displacements" not in results


def test_the_page_works_the_joints_and_speaks_of_no_displacement():
    page = page_of(BRIDGE)

    assert "Method of joints" in page.body
    assert "-1.67" in page.key and "Reactions" in page.key
    assert not any(word in page.body for word in ("isplacement", "odulus", "Area"))


def test_symbols_give_formulae():
    asked = 'measures.tie = { force = "AB" }\nanswers.forces.AB = "P*a/(2*h)"'
    placed = IN_SYMBOLS.replace(', "a", "h"]', "]", 1).replace('"2*a"', "8")

    assert r"\sqrt{a^{2}+h^{2}}" in page_of(IN_SYMBOLS + asked).key
    assert r"-0.8333\,P" in page_of(placed.replace('"a"', "4").replace('"h"', "3")).key


def test_a_wrong_formula_is_stopped(monkeypatch):
    spoil(monkeypatch, joints, "joint_balance", lambda b: b._replace(load=-b.load))

    assert outcome_of(IN_SYMBOLS).status == 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('members.AC.between = ["A", "C"]', "indeterminate to degree 1"),
        ('measures.sag = { displacement = "B", direction = "y" }', "no `area` and no `modulus`"),
        ('measures.s = { stress = "AB" }', "has no `area`"),
        ('answers.displacements.B = [0, "-1 mm"]', "a displacement depends on the members"),
        ('design = ["h"]', "stiffness equations"),
        ('members.AB.area = "2 cm^2"', '"BC" has no `area`'),
    ],
)
def test_what_needs_a_material_is_refused_with_the_cause(line, words):
    outcome = outcome_of(BRIDGE + line)

    assert outcome.status == 2
    assert words in messages(outcome)
