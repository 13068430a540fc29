"""Numbers as they are printed: rounded, and in a unit."""

import math
from dataclasses import replace
from decimal import Decimal

from mechsolve.document.mathematics import Math, Number, Power, of
from mechsolve.model.quantities import Unit, Written

FIGURES = 3
DEGREE = Unit("deg", math.pi / 180)


def number(value: float, figures: int = FIGURES, trim: bool = False) -> Number:
    """To so many significant figures; `trim` drops the zeros that only fill them."""
    if value == 0 or not math.isfinite(value):
        return Number("0", value)  # the gate refuses one that is not finite
    mantissa, _, power = f"{value:.{figures - 1}e}".partition("e")
    exponent = int(power)
    plain = -4 < exponent < 6
    decimals = max(figures - 1 - exponent, 0)
    digits = f"{float(f'{mantissa}e{power}'):.{decimals}f}" if plain else mantissa
    if trim and "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    return Number(digits, value, None if plain else exponent, figures=figures)


def quantity(value: float, unit: Unit, figures: int = FIGURES, trim: bool = False) -> Number:
    """`value` is in SI. A zero needs no unit, unless it is an angle."""
    rounded = number(value / unit.in_si, figures, trim)
    text = unit.text if value or unit.text == DEGREE.text else ""
    return replace(rounded, value=value, unit=text, scale=unit.in_si)


def given(value: float, scale: float = 1.0) -> Number:
    """A value that is put into a formula: four figures, so that three come out right."""
    size = value / scale
    figures = 5 if float(f"{size:.5g}") == float(f"{size:.12g}") else 4
    return quantity(value, Unit("", scale), figures, trim=True)


def as_written(written: Written, value: float) -> Number:
    """With the author's own digits and unit."""
    unit = written.unit
    if "e" in written.number.lower():
        figures = len(Decimal(written.number).as_tuple().digits)
        return quantity(value, unit, figures, trim=True)
    digits = written.number.rstrip(".")
    text = unit.text if digits != "0" or unit.text == DEGREE.text else ""
    return Number(digits, value, None, text, unit.in_si)


def power_of_ten(bound: float) -> Math:
    """The least power of ten that is no smaller than the bound."""
    return Power(of(10), of(math.ceil(math.log10(max(bound, 1e-15)))))
