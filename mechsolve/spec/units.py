"""Quantities: a number followed by a unit."""

import math
import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.quantities import Unit, Written
from mechsolve.spec import unit_names
from mechsolve.spec.expressions import exact_number, plain_signs

_NUMBER = r"[-+]? ?(?:[0-9][0-9.,]*(?:[ _'][0-9]{3}\b[0-9.,]*)*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?"
_UNIT = r"(?:[^\W\d]|[°%]|(?<= )1/).*"
_QUANTITY = re.compile(rf"(?P<number>(?>{_NUMBER})) ?(?P<unit>{_UNIT})?")
# Without a unit after them, these two are expressions.
_TIMES_TEN = re.compile(r"(?<=[0-9]) ?[*x] ?10 ?(?:\^|\*\*) ?[({]?([-+]?[0-9]+)[)}]?(?= [^\W\d])")
_FRACTION = re.compile(r"^(-?)(?:([0-9]{1,9}) )?([0-9]{1,9})/([1-9][0-9]{0,8})(?= [^\W\d])")
_FACTOR = re.compile(
    r" ?(?P<join>[*./-]?) ?(?P<name>[^\W\d_]+|[°%]|1(?=/))"
    r"(?:(?: ?\^ ?[({]?)?(?P<power>-?[0-9](?:\.[0-9]{1,3})?)[)}]?)?"
)


@dataclass(frozen=True)
class Quantity:
    """A unit has one reading, or two if it holds `lb`: as a mass, and as a force."""

    number: Fraction
    digits: str
    readings: dict[Dimension | None, Unit]

    def value(self, dimension: Dimension | None) -> float:
        return float(self.number) * self.readings[dimension].in_si

    def written(self, dimension: Dimension | None) -> Written:
        return Written(self.digits, self.readings[dimension])

    def fitting(self, wanted: Dimension | None) -> Dimension | None:
        """The reading that suits a use; or else the first of a familiar dimension."""
        if wanted in self.readings:
            return wanted
        return min(self.readings, key=lambda own: not (own and own.is_familiar))


def read_quantity(raw: object) -> Quantity | None:
    """None if the value is not a number with or without a unit, and so may be an expression."""
    if isinstance(raw, bool) or not isinstance(raw, int | float | str):
        hint = 'give a number, or a quantity or expression in quotes, such as "2 kg"'
        raise Fault(f"{type(raw).__name__} is not a value here".replace("dict", "a table"), hint)
    if isinstance(raw, float) and not abs(raw) < float("inf"):
        raise Fault(f"{raw} is not a finite number", "give a finite value")
    match = _QUANTITY.fullmatch(_plain_number(str(raw))) if len(str(raw)) < 200 else None
    if match is None:
        return None
    digits = _digits(match["number"], str(raw))
    number, unit = exact_number(digits), match["unit"]
    return Quantity(number, digits, read_unit(unit) if unit else {None: Unit("", 1.0)})


def _plain_number(text: str) -> str:
    """2×10³ N, 1 1/2 in, ½ kg and 0.8 [m], each as a decimal number and its unit."""

    def decimal(parts: re.Match[str]) -> str:
        return f"{parts[1]}{int(parts[2] or 0) + int(parts[3]) / int(parts[4]):.12g}"

    text = re.sub("[¼½¾⅓⅔]", lambda m: " " + unicodedata.normalize("NFKC", m[0]), text)
    text = re.sub(r" ?\[(.*)\]$", r" \1", plain_signs(text))
    return _FRACTION.sub(decimal, _TIMES_TEN.sub(r"e\1", text))


def _digits(number: str, whole: str) -> str:
    number = re.sub("[ _']", "", number).lstrip("+")
    if re.fullmatch(r"-?[1-9][0-9]{0,2},[0-9]{3}", number):
        hint = f"write {number.replace(',', '')} or {number.replace(',', '.')}"
        raise Fault(f'the comma in "{whole}" may mark thousands or decimals', hint)
    if (
        re.fullmatch(r"-?[0-9]{1,3}(,[0-9]{3})+(\.[0-9]*)?", number)
        and number.count(",") + ("." in number) > 1
    ):
        return number.replace(",", "")
    if re.fullmatch(r"-?[1-9][0-9]{0,2}(\.[0-9]{3})+,[0-9]+", number):
        number = number.replace(".", "")
    if number.count(",") + number.count(".") > 1:
        raise Fault(f'"{whole}" is not a number', "use one decimal point and no separators")
    return number.replace(",", ".")


def read_unit(text: str) -> dict[Dimension | None, Unit]:
    factors = _factors(plain_signs(text).replace("**", "^").replace(" per ", "/").removesuffix("."))
    names = [name for name, _ in factors]
    if "mPa" in names and "s" not in names:
        raise Fault(f'"{text}" is in millipascals', "write MPa for megapascals, or else use Pa")
    cycles = sum(int(power) for name, power in factors if unit_names.counts_cycles(name))
    cycle = 1.0 if any(map(unit_names.is_hertz, names)) else math.tau
    angles = sum(int(power) for name, power in factors if unit_names.is_angle(name))
    readings: dict[Dimension | None, Unit] = {}
    for as_force in (False, True):
        dimension, in_si = dim.NUMBER, 1.0
        for name, power in factors:
            meant = unit_names.MASS_OR_FORCE.get(name, (name, name))[as_force]
            own_dimension, size = unit_names.look_up(meant)
            dimension, in_si = dimension * own_dimension**power, in_si * size ** float(power)
        readings.setdefault(dimension, Unit(_shown(factors), in_si, cycles, cycle, angles))
    return readings


def _factors(text: str) -> list[tuple[str, Fraction]]:
    def inverted(bracket: re.Match[str]) -> str:
        return "/" + re.sub(" ?/ ?|[* ]+", lambda m: "/*"["/" in m[0]], bracket[1].strip())

    flat = re.sub(r"\bin\.(?!\w)", "in", unit_names.one_word_each(text))
    # A Hertzian stiffness is in N/m^(3/2).
    flat = re.sub(r"\^ ?[({](-?[0-9])/([24])[)}]", lambda m: f"^{int(m[1]) / int(m[2]):g}", flat)
    flat = re.sub(r"/ ?\(([^()]*)\)", inverted, flat)
    factors: list[tuple[str, Fraction]] = []
    position = 0
    while position < len(flat):
        match = _FACTOR.match(flat, position)
        if match is None:
            hint = 'write a unit such as "N*s/m" or "kg*m^2"; in an expression a product needs *'
            raise Fault(f'"{text}" is not a unit', hint)
        sign, position = -1 if match["join"] == "/" else 1, match.end()
        power = Fraction(match["power"] or 1)
        *leading, (last, own) = unit_names.spelt_out(match["name"], power < 0)
        factors += [
            *((name, Fraction(sign * p)) for name, p in leading),
            (last, sign * own * power),
        ]
    return [(name, power) for name, power in factors if name != "1"]


def _shown(factors: list[tuple[str, Fraction]]) -> str:
    named = [(name if abs(p) == 1 else f"{name}^{abs(float(p)):g}", p) for name, p in factors]
    above = "*".join(text for text, power in named if power > 0) or "1"
    return "/".join([above, *(text for text, power in named if power < 0)])
