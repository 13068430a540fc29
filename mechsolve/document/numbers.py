"""Numbers as they are printed: rounded, and in a unit."""

import math
import re
from dataclasses import replace
from decimal import Decimal

from mechsolve.document.mathematics import Math, Number, Power, of
from mechsolve.model.quantities import Unit, Written

FIGURES = 3
GIVEN, TYPED = 4, 6  # the figures of a given value that is worked out, and of one that is typed
RADIAN = Unit("rad", 1)
DEGREE = Unit("deg", math.pi / 180)
_CYCLES = re.compile(r"(?:\w*(?:Hz|hertz|rp[ms])|(?:rev|cycle)\w*/[a-z]+)(/s|\^2)?")
_PREFIXES = {-9: "n", -6: "µ", -3: "m", 0: "", 3: "k", 6: "M", 9: "G", 12: "T"}
_PREFIXED = re.compile(r"([nµmkMGT]?)(m|J|N|W|N\*m)")


def number(value: float, figures: int = FIGURES, trim: bool = False) -> Number:
    """To so many significant figures; `trim` drops the zeros that only fill them."""
    if value == 0 or not math.isfinite(value):
        return Number("0", value)  # the gate refuses one that is not finite
    # A half rounds up, as it does by hand, on whichever side of it the float has fallen.
    nudged = value * (1 + 1e-12) if figures < 9 else value
    mantissa, _, power = f"{nudged:.{figures - 1}e}".partition("e")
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


def stated(written: Written) -> list[Number]:
    """As it was typed; and then as the working uses it, if that differs: 5 Hz = 31.42 rad/s."""
    unit, value = written.unit, float(written.number) * written.unit.in_si
    typed, rate = as_written(written, value), _CYCLES.fullmatch(unit.text)
    in_radians = unit.cycle == math.tau
    if (
        not (rate and value)
        or math.isclose(unit.in_si, 1)
        or ("Hz" in unit.text and not in_radians)
    ):
        return [typed]
    counted = "rad" if in_radians else "cycles" if "cycle" in unit.text else "rev"
    return [typed, replace(given(value), unit=f"{counted}/s^2" if rate[1] else f"{counted}/s")]


def power_of_ten(bound: float) -> Math:
    """The least power of ten that is no smaller than the bound."""
    return Power(of(10), of(math.ceil(math.log10(max(bound, 1e-15)))))


def handy_unit(unit: Unit, largest: float) -> Unit:
    """The unit, or a multiple of it, in which an SI value has a few digits: kJ for 20000 J."""
    size = abs(largest) / unit.in_si
    if not size or not math.isfinite(size) or 0.02 <= size < 2e4:
        return unit
    power = 3 * math.floor(math.log10(size) / 3 + 0.1)
    if match := _PREFIXED.fullmatch(unit.text):
        own = next(key for key, prefix in _PREFIXES.items() if prefix == match[1])
        if own + power in _PREFIXES and (match[2] != "m" or own + power <= 3):
            return Unit(_PREFIXES[own + power] + match[2], unit.in_si * 10.0**power)
    if 1e-3 <= size < 1e5:
        return unit
    return Unit("*".join(filter(None, (f"10^{power}", unit.text))), unit.in_si * 10.0**power)
