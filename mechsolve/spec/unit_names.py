"""The names of units, as engineers write them. pint knows their sizes."""

import math
import re
from fractions import Fraction
from functools import cache
from typing import Any

from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault

# Each is a mass or a force, as its use requires.
MASS_OR_FORCE = {"lb": ("pound", "force_pound"), "oz": ("ounce", "force_ounce")}
MASS_OR_FORCE |= {"ton": ("short_ton", "force_short_ton"), "klb": ("kilopound", "kip")}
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
_SPELLINGS = {
    word: meant
    for meant, words in {
        "deg": "° degs degree degrees",
        "rad": "rads",
        "rev": "revs turn turns rot rotation rotations",
        "cycle": "cyc",
        "Hz": "hz cps",
        "cycle/min": "cpm",
        "s": "sec secs",
        "min": "mins",
        "h": "hrs",
        "g": "gm gms",
        "kg": "kgs",
        "t": "mt MT",
        "lb": "lbs pound pounds",
        "oz": "ounce ounces",
        "ton": "tons",
        "kip": "kips",
        "cm": "cms",
        "km": "kms",
        "yd": "yds",
        "km/h": "kmph kmh kph",
        "km/s": "kmps",
        "m/min": "mpm",
        "ft/min": "fpm",
        "in/s": "ips",
        "lbf/ft^2": "psf",
        "kip/ft^2": "ksf",
        "lbf/ft": "plf",
        "kip/ft": "klf",
        "lb/ft^3": "pcf",
        "Mpsi": "Msi msi",
        "kHz": "khz",
        "kPa": "kpa",
        "MPa": "Mpa mpa MPA",
        "GPa": "gpa",
        "kW": "kw",
        "kJ": "kj",
        "kN": "KN Kn",
        "N*m": "NM",
        "kN*m": "KNM KNm Knm knm",
        "kN*s": "KNs",
        "Pa*s": "Pas",
        "mPa*s": "mPas",
        "J*s": "Js",
        "pi": "π",
    }.items()
    for word in words.split()
}
_PHRASES = {
    r"\b(?:metric[ -]ton(?:ne)?s?)\b": "t",
    r"\b(short|long)[ -]tons?\b": r"\1ton",
    r"\b(?:pounds?|lbs?)[ _-](f|m)(?:orce|ass)\b": r"lb\1",
    r"\blb_([fm])\b": r"lb\1",
    r"\b(?:sq\.?|square) ?(mm|cm|m|in|ft|inch(?:es)?|foot|feet|met(?:er|re)s?)\b": r"\1^2",
    r"\b(?:cu\.?|cubic) ?(mm|cm|m|in|ft|inch(?:es)?|foot|feet|met(?:er|re)s?)\b": r"\1^3",
    r"(?i)\b([rc])\.p\.([ms])\b": r"\1p\2",
    r"^r ?/ ?(?=min|s)": "rev/",
    r"^c ?/ ?(?=min|s)": "cycle/",
}
# Products that are written with no sign between their factors: Nmm, kNs, ftlb, kgm.
_RUN_TOGETHER = [
    re.compile(r"((?:[mckM]|da)?N|kgf|lbf|kip)(mm|cm|m|ft|in)?(s)?"),
    re.compile(r"(kg|g|lb|oz|slug)(mm|cm|m|ft|in)"),
    re.compile(r"(ft|in)(lbf|lb|kip|oz)s?"),
]
# As British books print them: 9.81 ms⁻² holds no millisecond.
_BEFORE_NEGATIVE_POWER = {"ms": "m*s", "rads": "rad*s", "Nsm": "N*s*m", "kgms": "kg*m*s"}
_BEFORE_NEGATIVE_POWER |= {"kmh": "km*h", "kms": "km*s", "cms": "cm*s", "mms": "mm*s"}
_IN_PINT = {"lbm": "pound", "rev": "turn", "shortton": "short_ton", "longton": "long_ton"}
_IN_PINT |= {"tonf": "force_short_ton"}
# pint puts any prefix before any unit, and has a unit for nearly every short word. So a prefix
# counts only where engineers use it, and a symbol only if it is listed.
_PREFIXES = {
    "meter": "nano micro milli centi deci kilo",
    "gram": "micro milli kilo mega",
    "second": "nano micro milli",
    "radian": "micro milli kilo",
    "hertz": "milli kilo mega giga",
    "newton": "micro milli centi deca kilo mega giga",
    "pascal": "milli hecto kilo mega giga",
    "joule": "micro milli kilo mega giga",
    "watt": "micro milli kilo mega giga",
    "watt_hour": "kilo mega",
    "liter": "milli centi",
    "bar": "milli",
    "poise": "centi",
    "stokes": "centi",
    "calorie": "kilo",
    "pound": "kilo",
    "force_pound": "kilo",
    "pound_force_per_square_inch": "kilo mega",
    "revolutions_per_minute": "kilo",
}
_SYMBOLS = re.compile(
    "t|hr|d|day|yr|in|ft|yd|mi|nmi|au|l|L|cc|gal|ha|gon|pi|rps|mph|mps|fps|kn|kt|lbf|ozf|kip|pdl"
    "|kgf|gf|tf|dyn|ton|J|erg|cal|Btu|BTU|Wh|W|hp|psi|ksi|bar|atm|P|St|%"
)
# pint knows constants too: "2 alpha" must not pass for a quantity.
_PURE_UNITS = ("radian", "degree", "turn", "arcminute", "arcsecond", "grade", "percent", "pi")
_BASES = {"[mass]": dim.MASS, "[length]": dim.LENGTH, "[time]": dim.DURATION}
_CUSTOMARY = re.compile(
    r"k?lb[fm]?|ozf?|ft|foot|feet|in|inch(es)?|yd|yards?|mi|miles?|mph|fps|slugs?|slinch|blob"
    r"|kip|[kM]?psi|ksi|pdl|poundals?|thou|(short|long)ton"
)
_METRIC = re.compile(
    r"[µμumcdk]?m|[mkM]?g|kgf|t|[mkM]?[NJ]|[kMG]?Pa|\w*(met(er|re)|gram|newton|tonne)s?"
)
_HERTZ = re.compile(r"\w?Hz|\w*hertz")
_TURNS = re.compile(r"k?rp[ms]|rev|cycles?|revolutions?|circles?")
_ANGLES = re.compile(r"\w?rad|\w*radians?|deg|grad|gon|arc\w+")


def one_word_each(text: str) -> str:
    """With names of several words, such as metric ton, made into one."""
    for phrase, word in _PHRASES.items():
        text = re.sub(phrase, word, text)
    return text


def spelt_out(word: str, negative_power: bool) -> list[tuple[str, int]]:
    """The units that a word stands for, with their powers."""
    if negative_power and word in _BEFORE_NEGATIVE_POWER:
        return [(name, 1) for name in _BEFORE_NEGATIVE_POWER[word].split("*")]
    meant = _spelling(word)
    # KG and Meter can mean one thing only. A single capital may be a parameter; M, mega.
    mega = word[0] == "M" and len(word) < 4 and word not in ("MM", "MPH", "MIN", "Min")
    if meant is None and len(word) > 1 and not mega:
        meant = _spelling(word.lower())
    return [
        (name, int(power or 1) * (-1 if join == "/" else 1))
        for join, name, power in re.findall(r"([*/]?)([^*/^]+)\^?(\d?)", meant or word)
    ]


def _spelling(word: str) -> str | None:
    if word in _SPELLINGS:
        return _SPELLINGS[word]
    if word == "1" or word in MASS_OR_FORCE or word in _IN_PINT or word in EVERYDAY:
        return word
    for pattern in _RUN_TOGETHER:
        if match := pattern.fullmatch(word):
            return "*".join(filter(None, match.groups()))
    try:
        ask_pint(word)
    except Fault:
        return None
    return word


def is_hertz(name: str) -> bool:
    return bool(_HERTZ.fullmatch(name))


def counts_cycles(name: str) -> bool:
    return is_hertz(name) or bool(_TURNS.fullmatch(name))


def is_angle(name: str) -> bool:
    return bool(_ANGLES.fullmatch(name))


def is_customary(name: str) -> bool:
    return bool(_CUSTOMARY.fullmatch(name))


def is_metric(name: str) -> bool:
    return bool(_METRIC.fullmatch(name))


def look_up(name: str) -> tuple[Dimension, float]:
    """Its dimension, and its size in SI."""
    return EVERYDAY.get(name) or ask_pint(_IN_PINT.get(name, name))


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()


@cache
def ask_pint(name: str) -> tuple[Dimension, float]:
    import pint

    hint = f"check its spelling and case; if {name} is a parameter, a product needs *"
    unknown = Fault(f'"{name}" is not a unit', hint)
    try:
        named = _registry().parse_units(name)
        size, unit = _registry().get_base_units(named)
    except (pint.PintError, ValueError, AttributeError, TypeError):
        raise unknown from None
    if not _in_use(name):
        raise unknown
    bases = unit.dimensionality
    if not (bases or str(named).endswith(_PURE_UNITS)) or set(bases) - _BASES.keys():
        hint = f"if {name} is a parameter, a product needs *"
        raise Fault(f'"{name}" is not a unit of mechanics', hint)
    dimension = dim.NUMBER
    for base, power in bases.items():
        dimension = dimension * _BASES[base] ** Fraction(power)
    return dimension, float(size)


def _in_use(name: str) -> bool:
    if name in EVERYDAY or _SYMBOLS.fullmatch(name):
        return True
    return any(
        prefix in _PREFIXES.get(unit, "").split() if prefix else len(name) > 3
        for prefix, unit, _ in _registry().parse_unit_name(name)[:1]
    )
