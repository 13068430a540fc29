"""Mathematics reads as a person writes it, and its estimated width is TeX's."""

import re
import subprocess

import pytest
from support import library_file, mechanism_of, outcome_of

from mechsolve.algebra.sums import Sum
from mechsolve.document import numbers
from mechsolve.document.metrics import width
from mechsolve.document.notation import Notation
from mechsolve.document.printer import Printer
from mechsolve.render.latex.displays import broken
from mechsolve.render.latex.writer import Writer
from mechsolve.spec.expressions import parse
from mechsolve.spec.translate import to_sum

SYSTEM = """
gravity = "g"

[parameters]
M = "2 kg"
m = "1 kg"
c = "1 N*s/m"
k = "9 N/m"
L = "1 m"
R = "1 m"
r = "0.2 m"
g = "9.8 m/s^2"

[bodies.cart]
shape = "block"
mass = "M"
joint = { type = "slider", to = "ground", coordinate = "x" }

[bodies.bob]
shape = "pendulum"
mass = "m"
length = "L"
joint = { type = "pin", to = "cart", coordinate = "theta" }
"""
FORMULAE = {
    "k*x + x_ddot*m + x_dot*c": r"m\ddot{x}+c\dot{x}+kx",
    "sin(theta)*L*g*m": r"mgL\sin\theta",
    "x_ddot*m + M*x_ddot": r"(M+m)\ddot{x}",
    "k*(x - L)": "k(x-L)",
    "1.0*m*x_dot^2/2": r"\tfrac{1}{2}m\dot{x}^{2}",
    "7*m/60": r"\tfrac{7}{60}m",
    "0.35*m": "0.35m",
    "-sin(theta)*g/L": r"-\frac{g}{L}\sin\theta",
    "m*(R - r)*(r - R)": r"-m(R-r)^{2}",
    "m*r*(1 + R/r)": "m(R+r)",
    "k*((x - L) + x)": "k(2x-L)",
}


@pytest.fixture(scope="module")
def printer():
    return Printer(Notation(mechanism_of(SYSTEM)))


def value(text):
    return to_sum(parse(text))


def written(formula):
    return Writer().formulae(formula)


def squeezed(formula):
    return (formula if isinstance(formula, str) else written(formula)).replace(" ", "")


@pytest.mark.parametrize(("text", "tex"), FORMULAE.items())
def test_a_formula_is_written_as_in_a_textbook(printer, text, tex):
    assert squeezed(printer(value(text))) == tex


def test_a_slash_or_a_sine_never_swallows_what_follows(printer):
    inline = Printer(printer.notation, inline=True)

    assert squeezed(inline(value("g*sin(theta)/L"))) == r"(g/L)\sin\theta"
    assert squeezed(inline.factor(value("k/m"))) == "(k/m)"
    assert squeezed(printer.coefficient(value("g*cos(theta)"))) == r"(g\cos\theta)"


def test_a_ratio_has_no_fraction_above_its_line(printer):
    ratio = printer.ratio(value("3*(M*g - m*g*cos(theta))/2"), value("m*L*sin(theta)"))

    assert "/" not in written(ratio) and squeezed(ratio).endswith(r"{2mL\sin\theta}")


def test_a_long_sum_breaks_before_its_signs_and_loses_nothing(printer):
    formula = printer(sum((value(f"k*x^{n}*sin({n}*theta)") for n in range(1, 20)), Sum()))

    pieces = Writer().formulae.pieces(formula)

    lines = broken(pieces, 200, 200)

    assert [piece for line in lines for piece in line] == list(pieces)
    assert all(line[0].tex[0] == "+" for line in lines[1:])
    assert len(lines) > 1 and max(sum(piece.width for piece in line) for line in lines) <= 200


@pytest.mark.parametrize(
    ("number", "text"),
    [(9.996, "10.0"), (0.012345, "0.0123"), (-1234.5, "-1230"), (2.5e-7, r"2.50\times10^{-7}")],
)
def test_numbers_have_three_figures(number, text):
    assert written(numbers.number(number)) == text


def test_estimated_widths_are_those_of_tex(printer, tmp_path):
    formulae = [printer(value(text)) for text in FORMULAE]
    probes = "".join(
        rf"\sbox0{{$\displaystyle {written(f)}$}}\typeout{{width \the\wd0}}" for f in formulae
    )
    (tmp_path / "probe.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{lmodern,amsmath}}\begin{{document}}{probes}\end{{document}}"
    )

    log = subprocess.run(["pdflatex", "-halt-on-error", "probe"], cwd=tmp_path, capture_output=True)

    measured = list(map(float, re.findall(rb"width ([\d.]+)pt", log.stdout)))
    # A label keeps a millimetre, nearly 3 pt, clear on each side.
    assert list(map(width, formulae)) == pytest.approx(measured, abs=3)


def test_a_radius_that_stays_positive_needs_no_root():
    body = outcome_of(library_file("cart-spring-pendulum")).render(1).body

    assert r"k_{p}(r-l_{0})" in squeezed(body)
    assert r"\sqrt{r^{2}}" not in body and r"\lvertr" not in squeezed(body)


def test_numeric_matrices_keep_entries_of_unlike_size():
    (section,) = (
        section.tex
        for section in outcome_of(library_file("satellite")).render(1).sections
        if section.name == "linearization"
    )

    assert r"\mathsf{M}=\begin{bmatrix*}[r]500&0" in section
    assert r"\tilde{\theta}=\theta-\Omegat" in squeezed(section)
