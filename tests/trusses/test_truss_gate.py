"""A fault in either method stops a truss, and a fault in its file gets a message."""

import re
from dataclasses import replace

import numpy as np
import pytest
from spoiling import spoil
from support import library_file, messages, outcome_of, results_of

from mechsolve.derive.trusses.formulae import Formulae
from mechsolve.numerics.trusses import adjoint, direct
from mechsolve.simulate.trusses.sizing import Sized

SQUARE = """kind = "structure"
design = ["A"]
parameters = { A = "2 cm^2", L = "1 m", P = "1 kN", E = "200 GPa", B = "2*A" }
nodes = { a = [0, 0], b = ["L", 0], c = ["L", "L"], d = [0, "L"] }
supports = { a = ["x", "y"], b = ["y"] }
loads = { c = ["P", 0] }
defaults = { area = "A", modulus = "E" }
measures = { sway = { displacement = "c", direction = "x" } }
[members]
ab = { between = ["a", "b"] }
bc = { between = ["b", "c"] }
cd = { between = ["c", "d"] }
da = { between = ["d", "a"] }
ac = { between = ["a", "c"] }
"""
SHAPE = library_file("three-bar-shape")


@pytest.mark.parametrize(
    ("owner", "name", "change", "check"),
    [
        (adjoint.Analysis, "hessian", lambda h: h._replace(total=h.total - h.explicit), "hessians"),
        (adjoint.Analysis, "hessian", lambda h: h._replace(total=np.triu(h.total)), "hessians"),
        (adjoint.Analysis, "hessian", lambda h: h._replace(total=h.total * np.nan), "hessians"),
        (adjoint.Analysis, "gradient", lambda g: g._replace(explicit=0 * g.explicit), "gradients"),
        (adjoint, "members", lambda m: m._replace(force=m.stress), "joint equilibrium"),
        (direct, "responses", lambda jet: jet * 1.00001, "compatibility"),
        (Formulae, "rate", lambda rate: -rate, "formulae"),
    ],
)
def test_a_spoilt_method_fails_its_check(monkeypatch, owner, name, change, check):
    spoil(monkeypatch, owner, name, change)

    outcome = outcome_of(SHAPE)

    assert (outcome.status, outcome.render, outcome.results["verified"]) == (1, None, False)
    assert check in [c["name"] for c in outcome.results["checks"] if not c["passed"]]


@pytest.mark.parametrize(("factor", "word"), [(1.01, "stationary"), (0.99, "feasible")])
def test_a_design_that_is_not_the_optimum_is_not_published(monkeypatch, factor, word):
    design = Sized.design.fget
    spoilt = property(lambda sized: {name: x * factor for name, x in design(sized).items()})
    monkeypatch.setattr(Sized, "design", spoilt)

    outcome = outcome_of(SQUARE + '[sizing]\nstress = "100 MPa"\nlower = "1 mm^2"')

    assert outcome.status == 1
    assert word in messages(outcome)


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ('forces.ac = "sqrt(2)*P"', True),
        ('forces.ac = "1.41 kN"', True),
        ('forces.ac = "1.42 kN"', False),
        ('forces.ac = "1.41 km"', False),
        ("forces.cd = 0", True),
        ('reactions.a = ["-P", "-P"]', True),
        ('reactions.a = ["-P", "P"]', False),
        ('measures.sway.value = "(1 + 2*sqrt(2))*P*L/(E*A)"', True),
        # Right only because L is 1 m.
        ('measures.sway.value = "(1 + 2*sqrt(2))*P*L^2/(E*A)"', False),
        ('measures.sway.hessian = [["4*(1 + 2*sqrt(2))*P*L/(E*A^2*B)"]]', True),
    ],
)
def test_answers_are_marked(answer, right):
    outcome = outcome_of(f"{SQUARE}[answers]\n{answer}")

    assert outcome.results["verified"]
    assert outcome.status == (0 if right else 1), messages(outcome)


@pytest.mark.parametrize(
    ("old", "new", "pattern"),
    [
        (
            'ac = { between = ["a", "c"] }',
            "",
            r':4: .*mechanism: the nodes "c" \(x\), "d" \(x\) are',
        ),
        (', b = ["y"]', "", r"mechanism(.|\n)*at least 3 directions"),
        ('d = [0, "L"]', 'd = ["L/2", "L/2"]', r'mechanism: the node "d"(.|\n)*badly placed'),
        ('d = [0, "L"]', "d = [0, 0]", r':13: .*"da" has no length'),
        ('d = [0, "L"]', 'd = [0, "L", 0]', "has 2 entries"),
        ('["a", "c"]', '["a", "C"]', r':14: .*no node is named "C"\n.*did you mean "c"'),
        ('design = ["A"]', 'design = ["B"]', '"B" is derived'),
        ('design = ["A"]', 'design = ["A", "A"]', "twice"),
        ('area = "A"', 'area = "1 cm^2"', 'does not depend on the design variable "A"'),
        ('area = "A"', 'area = "L"', ":7: .*but it is a length"),
        ('area = "A", ', "", "has no `area`"),
        ('A = "2 cm^2"', 'A = "-2 cm^2"', "must be positive"),
        (', direction = "x"', "", "needs a `direction`"),
        ('direction = "x"', 'direction = "z"', "not one of the choices"),
        ('direction = "x"', 'direction = "x", max = "A/L"', "cannot depend on the design"),
        ('displacement = "c", direction = "x"', "weight = true", "needs a density"),
        ("[members]", 'sizing = { stress = "1 MPa" }\n[members]', "no lower bound"),
        ("[members]", 'sizing = { lower = "1 mm^2" }\n[members]', "nothing limits"),
        ("[members]", "sizing = { stress = 1e6, lower = 0 }\n[members]", "no stiffness"),
        (
            "[members]",
            "sizing = { stress = 1, lower = 1e-6, upper = 1e-3 }\n[members]",
            "no optimum",
        ),
        ("[members]", "answers = { forces.xy = 1 }\n[members]", "no result named"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(old, new, pattern):
    outcome = outcome_of(SQUARE.replace(old, new))

    assert outcome.status == 2
    assert re.search(pattern, messages(outcome)), messages(outcome)


def test_a_truss_with_mere_symbols_has_formulae_and_no_numbers():
    text = SHAPE.read_text().split("[answers]")[0].replace('P = "2 kN"', "")
    text = text.replace("[parameters]", 'symbols = ["P"]\n[parameters]')

    outcome = outcome_of(text)

    assert list(outcome.results["measures"]["sway"]) == ["formula"]
    assert "kN" not in outcome.render(1).body
    formula = outcome.results["measures"]["sway"]["formula"]
    assert results_of(f'{text}[answers]\nmeasures.sway = "{formula}"')["answers"]["measures"][
        "sway"
    ]


BRACKET = """
kind = "structure"
symbols = ["L", "A", "E", "P"]
nodes = { a = [0, 0], b = ["L", 0], c = [0, "L"] }
supports = { a = ["x", "y"], c = ["x", "y"] }
loads = { b = [0, "-P"] }
members.strut = { between = ["a", "b"], area = "A", modulus = "E" }
members.tie = { between = ["b", "c"], area = "A", modulus = "E" }
"""


def test_a_bracket_in_symbols_has_the_forces_of_the_method_of_joints():
    page = outcome_of(BRACKET).render(1)

    for text in (page.body, page.key):
        assert re.findall(r"N_\{.*?\}+&=(.*?P)", text.replace(" ", "")) == ["-P", r"\sqrt{2}P"]


def test_a_slip_in_the_forces_in_symbols_is_not_published(monkeypatch):
    sound = Formulae.response
    monkeypatch.setattr(
        Formulae, "response", lambda self: replace(sound(self), forces=sound(self).forces[::-1])
    )

    assert outcome_of(BRACKET).status == 1


def test_the_statement_gives_no_answer_away_and_the_key_has_them():
    pages = outcome_of(SHAPE).render(1)

    assert "24.9" in pages.key and "eqref" not in pages.key
    assert "24.9" not in pages.sections[0].tex
