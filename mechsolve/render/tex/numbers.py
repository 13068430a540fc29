"""Numbers and units as LaTeX mathematics."""

import math
import re
from decimal import Decimal

from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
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
        re.sub(r"\^(-?[\d/.]+)", r"^{\1}", part).replace("*", r"\,")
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


def conversion(written: Written) -> tuple[str, str] | None:
    """A count of cycles as the working uses it, if that is another number: 300 rpm in rad/s."""
    own, value = written.unit, float(written.number) * written.unit.in_si
    rate = re.fullmatch(r"(?:\w*(?:Hz|hertz|rp[ms])|(?:rev|cycle)\w*/[a-z]+)(/s|\^2)?", own.text)
    if not rate or not value or math.isclose(own.in_si, 1):
        return None
    seconds = "s^2" if rate[1] else "s"
    if own.cycle == math.tau:
        return given(value), f"rad/{seconds}"
    counted = "cycles" if "cycle" in own.text else "rev"
    return None if "Hz" in own.text else (given(value), f"{counted}/{seconds}")


def stated(written: Written) -> str:
    """As it was typed, and then as the working uses it."""
    forms = [(as_written(written), written.unit.text), conversion(written)]
    return "=".join(with_unit(*form) for form in forms if form)


def in_radians_first(value: float, measure: Unit, dimension: Dimension | None) -> list[str]:
    """What a formula's arithmetic gives, where the result is then put in degrees or cycles."""
    names = {dim.ANGLE: "rad", dim.RATE: "rad/s", dim.RATE**2: "rad/s^2"}
    turned = measure.text.startswith("deg") or (measure.cycles and measure.cycle == math.tau)
    if not value or not turned or dimension not in names or math.isclose(measure.in_si, 1):
        return []
    return [with_unit(number(value), names[dimension])]


def power_of_ten(bound: float) -> str:
    """The least power of ten that is no smaller than the bound."""
    return f"10^{{{math.ceil(math.log10(max(bound, 1e-15)))}}}"
