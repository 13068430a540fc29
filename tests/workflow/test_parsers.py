"""Seeded property tests of the readers of expressions, quantities, text and whole files."""

import math
import re
from contextlib import suppress
from fractions import Fraction

import pytest
from courses import BLOCK
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import outcome_of

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import symbol
from mechsolve.algebra.syntax import to_syntax
from mechsolve.model.faults import Fault
from mechsolve.model.prose import check_prose
from mechsolve.render.tex.text import prose
from mechsolve.spec.expressions import parse
from mechsolve.spec.translate import to_sum
from mechsolve.spec.unit_names import EVERYDAY, ask_pint
from mechsolve.spec.units import read_quantity

VALUES = {"a": 0.7, "I": 1.3, "E": 2.1, "theta": 0.4}


def soup(pieces, most=12):
    """Mostly pieces that the reader knows, so that it gets beyond the first."""
    known = st.sampled_from([*pieces.split(), " "])
    return st.lists(st.one_of(known, known, known, st.characters()), max_size=most).map("".join)


def _larger(parts):
    return st.one_of(
        st.builds("{}{}{}".format, parts, st.sampled_from(["+", " - ", "*", " / "]), parts),
        st.builds("{}({})".format, st.sampled_from(["", "-", "sin", "cos", "tanh", "abs"]), parts),
        st.builds("({})**{}".format, parts, st.sampled_from(["2", "-1", "3"])),
        st.builds("sqrt(abs({}) + 1)".format, parts),
        st.builds("max({}, {})".format, parts, parts),
    )


FORMULAE = st.recursive(st.sampled_from([*VALUES, "2", "0.5", "1e-1", "pi"]), _larger, max_leaves=8)


def value_of(text):
    return evaluate(to_sum(parse(text)), {symbol(name): v for name, v in VALUES.items()})


def by_python(formula):
    """Only formulae that this file has made reach here."""
    with suppress(ZeroDivisionError):
        value = eval(formula, vars(math) | VALUES)
        if abs(value) < 1e9:
            return pytest.approx(value, rel=1e-7, abs=1e-9)
    return assume(False)


@given(FORMULAE)
def test_an_expression_means_what_it_does_in_python_and_prints_back(formula):
    expected = by_python(formula)

    assert value_of(formula) == expected
    assert value_of(to_syntax(to_sum(parse(formula)))) == expected


@given(FORMULAE, st.sampled_from("*×·⋅"), st.sampled_from("-−–"), st.sampled_from(" \xa0\u2009\t"))
def test_typographic_spellings_do_not_change_an_expression(formula, times, minus, space):
    typed = formula.replace("**", "^").replace("*", times).replace("-", minus)
    typed = re.sub(r"\^2(?!\d)", "²", typed).replace(" ", space).replace("theta", "θ")

    assert parse(typed) == parse(formula)


@pytest.mark.parametrize(
    ("text", "value"),
    [("-2^2", -4), ("2^3^2", 512), ("2^-1*4", 2), ("8/2/2", 2), ("step(0) + sign(0)", 1)],
)
def test_precedence(text, value):
    assert value_of(text) == value


@settings(max_examples=500)
@given(soup("a θ' 0 1 9 . e e99 + - * / ^ ** ( ) , sin( log( sqrt( exp( atan2( min( pi ² ₁ _dot"))
def test_any_text_is_an_expression_or_is_refused_with_a_hint(text):
    try:
        to_sum(parse(text))
    except Fault as fault:
        assert fault.message and fault.hint


@settings(max_examples=500)
@given(
    soup("0 12 000 . , e e-3 - / * ^ ² ⁻¹ ½ x10^ kg m s N lb deg ° % ( ) [ ] degC dB nan per", 8)
)
def test_any_text_is_a_finite_quantity_or_none_or_is_refused_with_a_hint(text):
    try:
        quantity = read_quantity("3" + text)
    except Fault as fault:
        assert fault.message and fault.hint
    else:
        assert quantity is None or all(math.isfinite(quantity.value(r)) for r in quantity.readings)


@given(
    st.integers(-99999, 99999),
    st.sampled_from([1, 2, 4]),
    st.sampled_from(".,"),
    st.sampled_from(["", " ", "\xa0", "\u202f"]),
    st.sampled_from([("mm", 1e-3), ("kN/m", 1e3), ("in", 0.0254), ("°", math.pi / 180)]),
)
def test_a_quantity_keeps_its_value_however_it_is_spelt(digits, places, point, space, unit):
    number = Fraction(digits, 10**places)
    typed = f"{float(number):.{places}f}".replace(".", point).replace("-", "−")

    quantity = read_quantity(typed + space + unit[0])

    assert quantity.value(quantity.fitting(None)) == pytest.approx(number * unit[1])


@pytest.mark.parametrize(
    ("plain", "spellings"),
    [
        ("2500 N/m", "2.5e3 N/m|2.5E+3N/m|2.5×10³ N/m|2 500 N/m|2,500.0 N/m|2.500,0 N/m|2.5 KN/m"),
        ("9.81 m/s^2", "9.81 m/s²|9.81 m/s/s|9.81 ms⁻²|9.81 m s-2|9.81 m/sec**2|9.81 [m/s2]"),
        ("4 N*s/m", "4 Ns/m|4 N·s/m|4 N-s/m|4 N.s/m|4 N s m^-1|4 N/(m/s)|4 kg/s"),
        ("1.5 in", "1 1/2 in|1½ in|3/2 in.|1.5 Inches|38.1 MM"),
        ("60 rpm", "60 RPM|1 rev/s|2π rad/s|360 °/s|360 degrees per second"),
        ("3 lbf*in*s^2", "3 lbf-in.-s²|3 lbf in. s^2"),
    ],
)
def test_everyday_spellings_of_one_quantity(plain, spellings):
    expected = read_quantity(plain)
    (dimension,) = expected.readings

    for spelling in spellings.split("|"):
        assert read_quantity(spelling).value(dimension) == pytest.approx(expected.value(dimension))


@pytest.mark.parametrize("text", ["2,000 g", "1.2.3 m", "2 alpha", "2 c", "3 k", "2 M", "20 degC"])
def test_what_could_be_misread_is_refused(text):
    with pytest.raises(Fault):
        read_quantity(text)


def test_the_everyday_units_are_those_of_pint():
    for name, (dimension, size) in EVERYDAY.items():
        assert ask_pint(name) == (dimension, pytest.approx(size, rel=1e-14)), name


@settings(max_examples=300)
@given(soup(r"$ $ \ \\ { } % # & _ ^ ~ 5c \input \def \frac \begin{pmatrix} \end{pmatrix} input é"))
def test_text_that_passes_holds_no_command_of_its_authors_and_no_comment(text):
    try:
        check_prose(text)
    except Fault:
        return
    tokens = re.findall(r"\\[a-zA-Z]+|\\.|.", prose(text), re.DOTALL)

    assert not {r"\input", r"\def", "%", "#"} & set(tokens)
    assert tokens.count("{") == tokens.count("}") and tokens.count("$") % 2 == 0
    assert "^^" not in "".join(tokens)


@settings(max_examples=150)
@given(st.integers(0, len(BLOCK)), st.integers(0, 8), soup("[ ] { } \" ' = , . \\ # 0 - x true", 3))
def test_a_file_with_a_slip_anywhere_is_solved_or_refused_on_a_line(place, cut, slip):
    text = BLOCK[:place] + slip.encode(errors="replace").decode() + BLOCK[place + cut :]

    outcome = outcome_of(text)

    assert outcome.status == 2 * any(d.severity == "error" for d in outcome.diagnostics)
    assert all(1 <= d.line <= len(text.splitlines()) + 1 and d.hint for d in outcome.diagnostics)
