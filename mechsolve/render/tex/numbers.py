"""Numbers and units as LaTeX mathematics."""

import math
import re
from decimal import Decimal

from mechsolve.model.quantities import Unit, Written

DIGITS = 3


def number(value: float, digits: int = DIGITS, trim: bool = False) -> str:
    """To so many significant figures; `trim` drops the zeros that only fill them."""
    if value == 0:
        return "0"
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    exponent = int(power)
    plain = -4 < exponent < 6
    text = (
        f"{float(f'{mantissa}e{power}'):.{max(digits - 1 - exponent, 0)}f}" if plain else mantissa
    )
    if trim and "." in text:
        text = text.rstrip("0").rstrip(".")
    return text if plain else rf"{text}\times10^{{{exponent}}}"


def given(value: float) -> str:
    """A value that is put into a formula: four figures, so that three come out right."""
    return number(value, 5 if float(f"{value:.5g}") == float(f"{value:.12g}") else 4, trim=True)


def as_written(written: Written) -> str:
    if "e" not in written.number.lower():
        return written.number.rstrip(".")
    return number(float(written.number), len(Decimal(written.number).as_tuple().digits), trim=True)


def unit(text: str) -> str:
    """Upright, with one slash: kg/m/s becomes kg/(m s)."""
    above, *below = (
        re.sub(r"\^(-?[\d/]+)", r"^{\1}", part).replace("*", r"\,")
        for part in re.split(r"/(?!\d)", text.replace("%", r"\%"))
    )
    divisor = (
        f"({chr(92).join([below[0], *(',' + part for part in below[1:])])})"
        if below[1:]
        else "".join(below)
    )
    joined = re.sub("[µμ]", r"\\mu ", f"{above}/{divisor}" if below else above)
    joined = re.sub(r"\bpi\b", r"\\pi", joined)
    return rf"\mathrm{{{joined}}}" if text else ""


def with_unit(digits: str, text: str) -> str:
    if text == "deg":
        return rf"{{{digits}}}^\circ" if "^" in digits else rf"{digits}^\circ"
    return rf"{digits}\ {unit(text)}" if text and digits != "0" else digits


def quantity(value: float, measure: Unit, trim: bool = False) -> str:
    return with_unit(number(value / measure.in_si, trim=trim), measure.text)


def power_of_ten(bound: float) -> str:
    """The least power of ten that is no smaller than the bound."""
    return f"10^{{{math.ceil(math.log10(max(bound, 1e-15)))}}}"
