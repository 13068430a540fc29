"""The TeX of a formula is read back, and must say what the formula does."""

import pytest

from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Accent, Font, Name, Number
from mechsolve.document.steps import FalseStep, Step
from mechsolve.render.latex.mathematics import Formulae
from mechsolve.render.latex.proofreading import proofread

x, y, theta = Name("x", "1"), Name("y"), Name("theta", accent=Accent.DOT)
FORMULAE = [
    m.Root(x - y) / (2 * theta**2) - m.slash(x, x * y),
    Name("R", "a,b'", "c", Font.BOLD, Accent.HAT, "tool", "0", "delta", "t", tilde=True) ** 2,
    Name("top_left", font=Font.UPRIGHT),
    m.InUnits(m.matrix([[m.Skew(x), x / y], [m.Skew(y), m.Marked(m.of(-3))]]), -3, "(N, m/s^2)"),
    m.Listed((Number("1.5", 0, -7, "deg"), Number("2", 2, None, "kg/m/s"))),
    m.Derivative(x, (y, y), None) + m.Derivative(x, (y, theta), None, False, True, m.Bar.SLASH),
    m.Integral(x + y, y, m.of(0), m.PI) + m.OverMass(y, None) + m.Summation(x, None, "i"),
    m.call("sign", m.Absolute(m.Segment((x, y), None)), power=2) * m.Transposed(m.Fence(x / y)),
    Step((x, m.Terms((m.Term("±", y), m.Term("∓", m.cross(x, y))))), ("≤",)),
]


@pytest.mark.parametrize("formula", FORMULAE)
def test_sound_tex_passes_and_no_letter_or_digit_can_be_added(formula):
    tex = Formulae(str)(formula)
    with pytest.raises(FalseStep):
        proofread(formula, tex + "2")


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("x_{1}-y", "x_{1}+y"),
        ("x_{1}-y}", "x_{1}}-y"),
        ("^{2}", "^{3}"),
        ("^{2}", "_{2}"),
        (r"\dot", r"\ddot"),
        (r"\theta", r"\phi"),
        ("(x_{1} y)", "x_{1} y"),
        (r"\frac", "-"),
    ],
)
def test_a_misprint_is_stopped(right, wrong):
    tex = Formulae(str)(FORMULAE[0])
    assert right in tex
    with pytest.raises(FalseStep):
        proofread(FORMULAE[0], tex.replace(right, wrong))
