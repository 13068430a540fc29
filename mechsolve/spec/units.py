"""Quantities: a number followed by a unit. pint knows the units; only their names reach it."""

import math
import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.quantities import Unit, Written
from mechsolve.spec.expressions import exact_number, plain_signs

_NUMBER = r"[-+]? ?(?:[0-9][0-9.,]*(?:[ _'][0-9]{3}\b[0-9.,]*)*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?"
_UNIT = r"(?:[^\W\d]|[°%]|(?<= )1/).*"
_QUANTITY = re.compile(rf"(?P<number>(?>{_NUMBER})) ?(?P<unit>{_UNIT})?")
# Without a unit after them, these two are expressions.
_TIMES_TEN = re.compile(r"(?<=[0-9]) ?[*x] ?10 ?(?:\^|\*\*) ?[({]?([-+]?[0-9]+)[)}]?(?= [^\W\d])")
_FRACTION = re.compile(r"^(-?)(?:([0-9]{1,9}) )?([0-9]{1,9})/([1-9][0-9]{0,8})(?= [^\W\d])")
_FACTOR = re.compile(
    r" ?(?P<join>[*./-]?) ?(?P<name>[^\W\d_]+|[°%]|1(?=/))"
    r"(?:(?: ?\^ ?[({]?)?(?P<power>-?[0-9])[)}]?)?"
)
_SPELLINGS = {"°": "deg", "lbs": "lb", "sec": "s", "rev": "turn", "lbm": "pound", "KN": "kN"}
_SPELLINGS |= {"kgs": "kg", "gm": "g", "hz": "Hz", "HZ": "Hz", "secs": "s", "degs": "deg"}
_SPELLINGS |= {"Nm": "N*m", "Ns": "N*s", "Nms": "N*m*s", "kgm": "kg*m", "kNm": "kN*m"}
_SPELLINGS |= {"degree": "deg", "degrees": "deg", "π": "pi"}
_SPELLINGS |= {"cps": "Hz", "revs": "turn", "cyc": "cycle"}
_COUNTS_CYCLES = re.compile(r"(hz|hertz|^rp[ms]|^turns?|^cycles?|^revolutions?|^circles?)$", re.I)
# pint knows constants too: "2 alpha" and "2 c" must not pass for quantities.
_PURE_UNITS = ("radian", "degree", "turn", "arcminute", "arcsecond", "grade", "percent", "pi")
# As British books print them: 9.81 ms⁻² holds no millisecond.
_RUN_TOGETHER = {"ms": "m*s", "rads": "rad*s", "Nsm": "N*s*m", "kgms": "kg*m*s", "kmh": "km*h"}
# Starting pint takes longer than solving a small problem, and most files need only these.
EVERYDAY = {
    name: (dimension, size)
    for dimension, sizes in (
        (dim.MASS, {"kg": 1.0, "g": 1e-3}),
        (dim.LENGTH, {"m": 1.0, "km": 1e3, "cm": 1e-2, "mm": 1e-3}),
        (dim.DURATION, {"s": 1.0, "ms": 1e-3, "min": 60.0, "h": 3600.0}),
        (dim.FORCE, {"N": 1.0, "kN": 1e3}),
        (dim.NUMBER, {"rad": 1.0, "deg": math.pi / 180}),
        (dim.RATE, {"Hz": 1.0, "rpm": math.pi / 30}),
        (dim.FORCE / dim.LENGTH**2, {"Pa": 1.0, "MPa": 1e6, "GPa": 1e9}),
    )
    for name, size in sizes.items()
}
_BASES = {"[mass]": dim.MASS, "[length]": dim.LENGTH, "[time]": dim.DURATION}
CUSTOMARY = {"lb", "lbs", "lbf", "lbm", "ft", "in", "slug", "mph", "kip", "oz", "inch", "feet"}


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
        """The reading that suits a use, or else the first."""
        return wanted if wanted in self.readings else next(iter(self.readings))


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
    shown = _shown(factors)
    counting = [(name, power) for name, power in factors if _COUNTS_CYCLES.search(name)]
    cycles = sum(power for _, power in counting)
    cycle = 1.0 if any(name.lower().endswith("z") for name, _ in counting) else math.tau
    readings: dict[Dimension | None, Unit] = {}
    for pound in ("pound", "force_pound"):
        dimension, in_si = dim.NUMBER, 1.0
        for name, power in factors:
            own_dimension, size = _look_up(pound if name == "lb" else name)
            dimension, in_si = dimension * own_dimension**power, in_si * size**power
        readings.setdefault(dimension, Unit(shown, in_si, cycles, cycle))
    return readings


def _factors(text: str) -> list[tuple[str, int]]:
    def inverted(bracket: re.Match[str]) -> str:
        return "/" + re.sub(" ?/ ?|[* ]+", lambda m: "/*"["/" in m[0]], bracket[1].strip())

    flat = re.sub(r"/ ?\(([^()]*)\)", inverted, re.sub(r"\bin\.(?!\w)", "in", text))
    factors: list[tuple[str, int]] = []
    position = 0
    while position < len(flat):
        match = _FACTOR.match(flat, position)
        if match is None:
            hint = 'write a unit such as "N*s/m" or "kg*m^2"; in an expression a product needs *'
            raise Fault(f'"{text}" is not a unit', hint)
        sign, position = -1 if match["join"] == "/" else 1, match.end()
        joined = _RUN_TOGETHER.get(match["name"]) if "-" in (match["power"] or "") else None
        *leading, last = (joined or _spelling(match["name"])).split("*")
        factors += [(name, sign) for name in leading] + [(last, sign * int(match["power"] or 1))]
    return [(name, power) for name, power in factors if name != "1"]


def _spelling(name: str) -> str:
    """KG and Meter can mean one thing only. A single capital may be a parameter; M, mega."""
    if name not in _SPELLINGS and len(name) > 1 and name != name.lower() and not _is_unit(name):
        small = name.lower()
        mega = name[0] == "M" and len(name) < 4 and name != "MM"
        name = small if not mega and (small in _SPELLINGS or _is_unit(small)) else name
    return _SPELLINGS.get(name, name)


def _is_unit(name: str) -> bool:
    try:
        return bool(_look_up(name))
    except Fault:
        return False


def _shown(factors: list[tuple[str, int]]) -> str:
    words = {"pound": "lbm", "turn": "rev"}
    named = [(words.get(name, name) + f"^{abs(p)}" * (abs(p) != 1), p) for name, p in factors]
    above = "*".join(text for text, power in named if power > 0) or "1"
    return "/".join([above, *(text for text, power in named if power < 0)])


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


def _look_up(name: str) -> tuple[Dimension, float]:
    return EVERYDAY.get(name) or ask_pint(name)


@cache
def ask_pint(name: str) -> tuple[Dimension, float]:
    import pint

    try:
        named = _registry().parse_units(name)
        size, unit = _registry().get_base_units(named)
    except (pint.PintError, ValueError, AttributeError, TypeError):
        hint = f"check its spelling and case; if {name} is a parameter, a product needs *"
        raise Fault(f'"{name}" is not a unit', hint) from None
    bases = unit.dimensionality
    constant = name == "c" or not (bases or str(named).endswith(_PURE_UNITS))
    if constant or set(bases) - _BASES.keys():
        hint = f"if {name} is a parameter, a product needs *"
        raise Fault(f'"{name}" is not a unit of mechanics', hint)
    dimension = dim.NUMBER
    for base, power in bases.items():
        dimension = dimension * _BASES[base] ** Fraction(power)
    return dimension, float(size)
