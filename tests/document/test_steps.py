"""The gate reads printed mathematics as a student would, and passes only what is true."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pytest

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum, exact, symbol
from mechsolve.algebra.trig import cos, sin
from mechsolve.analyses.page import Page
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.steps import FalseStep
from mechsolve.model.quantities import Namer, Unit, Units
from mechsolve.model.system import System
from mechsolve.render.latex import layout
from mechsolve.render.latex.writer import Writer
from mechsolve.verify.steps import Domain, alone, chain, restating

K, MASS, X = map(symbol, ("k", "m", "x"))
k, mass, x = (Name.of(s.name, s) for s in (K, MASS, X))
GIVEN = Domain.at({K: 50.0, MASS: 2.0, X: 0.3})
OMEGA = Name("omega", "n", means=5.0)
RATE = Unit("rad/s", 1.0)


def tex(step):
    return Writer().converted(step).replace(" ", "")


def test_a_worked_chain_is_passed_and_printed():
    put_in = m.Root(numbers.given(50) / numbers.given(2))

    step = chain([OMEGA, m.Root(k / mass), put_in, numbers.quantity(5, RATE)], GIVEN)

    assert tex(step) == r"$\omega_{n}=\sqrt{\frac{k}{m}}=\sqrt{\frac{50}{2}}=5.00\\mathrm{rad/s}$"


@pytest.mark.parametrize(
    "members",
    [
        [OMEGA, m.Root(mass / k)],
        [numbers.number(1.57) / numbers.number(0.379), numbers.number(0.595)],
        [OMEGA, replace(numbers.number(5.0), digits="5.01")],
        [OMEGA, numbers.number(math.nan)],
        [OMEGA.meaning(math.nan), OMEGA.meaning(math.nan)],
        [OMEGA.meaning(math.inf), numbers.number(5)],
        [Name("omega"), numbers.number(5)],
        [m.Root(-k), m.Root(-k)],
        [m.Product((k + mass, x)), (k + mass) * x],
        [m.column([k, k]), k],
        [OMEGA],
    ],
    ids=[
        "swapped",
        "arithmetic",
        "digits",
        "nan",
        "nans",
        "infinite",
        "unexplained",
        "undefined",
        "brackets",
        "shape",
        "one",
    ],
)
def test_a_false_or_empty_claim_is_stopped(members):
    with pytest.raises(FalseStep):
        chain(members, GIVEN)


def test_a_claim_that_is_tried_nowhere_is_stopped():
    with pytest.raises(FalseStep, match="no value"):
        chain([k, k], Domain([]))


def test_a_number_is_read_in_its_unit():
    millimetres = numbers.quantity(0.3, Unit("mm", 1e-3))

    assert tex(alone(millimetres, X, GIVEN)) == r"$300\\mathrm{mm}$"
    with pytest.raises(FalseStep):
        alone(replace(millimetres, digits="0.300"), X, GIVEN)


def test_an_equation_must_restate_a_checked_one():
    checked = Sum.of(K) * X - MASS

    assert tex(restating(k * x, "=", mass, checked, GIVEN)) == "$kx=m$"
    assert restating(x, ">", mass / k, checked, GIVEN, factor=Sum.of(K) ** -1)
    for wrong in ((k * x, "=", -mass, checked, GIVEN), (mass, ">", k * x, checked, GIVEN, -1)):
        with pytest.raises(FalseStep):
            restating(*wrong)


def test_vectors_matrices_and_integrals_are_worked_out():
    i, j, k_hat = (
        Name(c, font=m.Font.BOLD, means=row) for c, row in zip("ijk", np.eye(3), strict=True)
    )
    stiffness = m.matrix([[k, -k], [-k, 2 * k]])
    shape = m.column([x, m.of(1)])

    assert chain([m.cross(x * i, j), x * k_hat], GIVEN)
    assert chain([m.Call("det", stiffness), k**2], GIVEN)
    assert chain([m.Transposed(shape) * stiffness * shape, k * (x - 1) ** 2 + k], GIVEN)
    assert chain([m.Integral(k * x, x, m.of(0), mass), m.HALF * k * mass**2], GIVEN)
    with pytest.raises(FalseStep):
        chain([m.cross(j, x * i), x * k_hat], GIVEN)


def test_an_inequality_is_checked():
    assert chain([mass, k], GIVEN, ["<"])
    with pytest.raises(FalseStep):
        chain([mass, k], GIVEN, ["≥"])


@dataclass(frozen=True)
class SolversRecord:
    count: int


@pytest.mark.parametrize("value", [k / mass, 0.5, np.eye(2), Sum.of(K), SolversRecord(1)])
def test_a_page_takes_no_mathematics_but_a_step(value):
    with pytest.raises(TypeError):
        Writer().converted([value])


def test_a_template_can_quote_a_name_but_not_build_on_a_step():
    name, step = Writer().converted([OMEGA, alone(k, K, GIVEN)])

    assert layout.bare(name).strip() == r"\omega_{n}"
    with pytest.raises(TypeError):
        layout.bare(step)


def test_plain_text_cannot_carry_tex():
    assert Writer().converted(r"$\frac12$") == r"\$\textbackslash{}frac12\$"


def test_a_constant_angle_is_in_degrees_and_stands_last():
    page = Page(System("", None, {}, {}, Units(), Namer([])), [], 1, [])
    held = exact(math.radians(20))

    assert tex(page.mention(cos(held) * K * MASS)) == r"$km\cos20^\circ$"
    assert tex(page.mention(sin(held + TIME))) == r"$\sin\bigl(t+20^\circ\bigr)$"


def test_a_multiple_integral_is_worked_out():
    ring = m.Integral(x * m.Call("cos", k, 2), x, m.of(0), m.of(2))
    disc = m.Integral(ring, k, m.of(0), 2 * m.PI)

    chain([disc, 2 * m.PI], GIVEN)
    with pytest.raises(FalseStep):
        chain([disc, 4 * m.PI], GIVEN)


def test_values_that_differ_only_by_rounding_are_not_unequal():
    first, second = (m.Name("x", means=value) for value in (0.3, 0.1 + 0.2))
    with pytest.raises(FalseStep):
        chain([first, second], Domain.at({}), ["≠"])
    assert chain([first, m.of(1)], Domain.at({}), ["≠"]).relations == ("≠",)
