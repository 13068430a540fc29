"""Reads `find` and [answers]."""

import re
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from decimal import Decimal
from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import GROUND, Slot, Varies, choose
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import (
    LOOP_SECTIONS,
    SECTIONS,
    Answer,
    Claim,
    Keyed,
    LetsGo,
    Number,
    Question,
    Reaches,
)
from mechsolve.spec.expressions import canonical, parse
from mechsolve.spec.homogeneity import dimension_of
from mechsolve.spec.meaning.dimensions import ASKED
from mechsolve.spec.meaning.labels import Formula
from mechsolve.spec.reader import FileReader
from mechsolve.spec.scope import AlreadyReported
from mechsolve.spec.settings import read_settings, with_speeds
from mechsolve.spec.translate import to_sum
from mechsolve.spec.units import read_quantity

THREE_FIGURES = 0.005  # the most by which rounding to three figures changes a number
_FRACTION = re.compile(r"[-−\d\s]*(\d/\d|[¼½¾⅓⅔])")
_OF_POINTS = ("velocity", "speed", "acceleration")
_OF_BODIES = (
    "angular_velocity",
    "angular_acceleration",
    "reaction",
    "normal",
    "friction",
    "least_mu",
)
_EVENTS = {"lift_off": "normal", "slack": "tension"}
_QUANTITIES = (*_OF_POINTS, *_OF_BODIES, "tension", "drive", "value", *_EVENTS)
_SECTION_WORDS = {word: word for word in SECTIONS} | {"linearisation": "linearization"}
_LOOP_WORDS = {word: word for word in LOOP_SECTIONS} | {"instant-centers": "instant-centres"}


def read_find(
    reader: FileReader, data: dict[str, Any], coordinates: list[Symbol], has_loops: bool
) -> tuple[str | Question, ...] | None:
    if "find" not in data:
        return None
    found: list[str | Question] = []
    for index, raw in enumerate(data["find"] if isinstance(data["find"], list) else [data["find"]]):
        with reader.at("find", index):
            if isinstance(raw, dict):
                found.append(_question(reader, raw, ("find", index), coordinates))
            elif (section := _section(raw, has_loops)) not in found:
                found.append(section)
            names = [entry.name for entry in found if isinstance(entry, Question) and entry.name]
            if len(set(names)) < len(names):
                found.pop()
                raise Fault(f'two questions are named "{names[-1]}"', "rename one of them")
    return tuple(found)


def _section(raw: object, has_loops: bool) -> str:
    if not has_loops and str(raw).strip().lower() in _LOOP_WORDS:
        hint = 'ask for "kinematics", or for one quantity, as in { velocity = "body.point" }'
        raise Fault(f'"{raw}" is a section for closed loops, and this mechanism has none', hint)
    return choose(raw, _SECTION_WORDS | (_LOOP_WORDS if has_loops else {}))


def _question(
    reader: FileReader, raw: dict[str, Any], path: KeyPath, coordinates: list[Symbol]
) -> Question:
    fields = reader.table(raw, path, [*_QUANTITIES, "name", "unit", "when", "extreme"])
    asked = [key for key in fields if key in _QUANTITIES]
    if len(asked) != 1:
        raise Fault("a question asks for one quantity", "the choices are " + ", ".join(_QUANTITIES))
    quantity, subject = asked[0], fields[asked[0]]
    extras: dict[str, Any] = {}
    if ("when" in fields) + ("extreme" in fields) + (quantity in _EVENTS) > 1:
        raise Fault("a question has one moment", "keep one of `when`, `extreme` and the event")
    if quantity in _EVENTS:
        fields["when"], quantity, subject = {quantity: subject}, "value", "t"
    units = reader.asked_units(str(fields["unit"])) if "unit" in fields else {}
    if quantity in _OF_POINTS:
        subject = reader.place(subject)
    elif quantity in _OF_BODIES:
        subject = _moving_body(reader, subject)
    elif quantity == "value":
        subject, extras = _value(reader, str(subject), units)
    else:
        subject = _named(reader, subject)
    extras.setdefault("units", units)
    return Question(
        quantity,
        subject,
        path,
        name=reader.name(fields["name"]) if "name" in fields else None,
        when=_moment(reader, fields["when"], path, coordinates) if "when" in fields else None,
        extreme=choose(fields["extreme"], {"max": "max", "min": "min"})
        if "extreme" in fields
        else None,
        **extras,
    )


def _value(
    reader: FileReader, text: str, units: dict[Dimension | None, Unit]
) -> tuple[Sum, dict[str, Any]]:
    """The formula, and how it is measured."""
    scope, node = reader.scope, parse(text)
    # A parameter that is asked for is itself the answer, but x/d or a/b needs its parts.
    entries = [scope.entries.get(name) for name in node.names()]
    alone = len(entries) == 1 and entries[0] is not None and entries[0].kind == "parameter"
    with scope.aside() if alone else nullcontext():
        scope.check_names(node, Varies.WITH_STATE, orders=2)
    wanted = next(iter(units)) if len(units) == 1 else None
    reader.note_use(text, node, Slot(wanted, ASKED))
    dimension = scope.fit(node, None, False)
    if dimension is None and not units:
        with suppress(Fault):  # names without units need not agree
            dimension = dimension_of(node, scope.inferred_dimension, False)
    formula = Formula(scope, node, dimension or wanted)
    measure = {"dimension": dimension, "units": formula.units(units), "radians": formula.radians}
    return to_sum(node), measure


def _moving_body(reader: FileReader, raw: object) -> str:
    if (name := reader.body(raw)) == GROUND:
        raise Fault("the ground does not move and has no joint", "ask about a body")
    return name


def _named(reader: FileReader, raw: object) -> str:
    return str(raw) if str(raw) in reader.points else canonical(str(raw))


def _moment(
    reader: FileReader, raw: object, path: KeyPath, coordinates: list[Symbol]
) -> Reaches | LetsGo:
    if not isinstance(raw, dict) or len(raw) != 1:
        hint = 'write when = { theta = "90 deg" }, { lift_off = "body" } or { slack = "cord" }'
        raise Fault("`when` holds one condition", hint)
    ((key, value),) = raw.items()
    if key in _EVENTS:
        subject = _moving_body(reader, value) if key == "lift_off" else _named(reader, value)
        return LetsGo(_EVENTS[key], subject)
    allowed = [*with_speeds(coordinates), TIME]
    varies = Varies.NEVER if key == "t" else Varies.WITH_STATE
    found = read_settings(
        reader, raw, (*path, "when"), allowed, "a coordinate, a rate or t", varies
    )
    if not found:
        raise AlreadyReported("", "")
    return Reaches(*found.popitem())


def read_answers(reader: FileReader, data: dict[str, Any]) -> dict[KeyPath, Keyed]:
    answers = {}
    for path, raw in _leaves(reader.table(data.get("answers", {}), ("answers",)), ()):
        with reader.at("answers", *path), reader.scope.aside():
            key = ".".join(canonical(str(part)) for part in path)
            answers[path] = Keyed(key, _answer(reader, raw))
    return answers


def _leaves(table: dict[str, Any], path: KeyPath) -> Iterator[tuple[KeyPath, object]]:
    for key, raw in table.items():
        if isinstance(raw, dict):
            yield from _leaves(raw, (*path, key))
        else:
            yield (*path, key), raw


def _answer(reader: FileReader, raw: object) -> Answer:
    if isinstance(raw, list):
        return [_answer(reader, entry) for entry in raw]
    if isinstance(raw, bool):
        return Claim(str(raw).lower(), truth=raw)
    if quantity := read_quantity(raw):
        error = 0.0 if _FRACTION.match(str(raw)) else _last_digit(quantity.digits)
        return Claim(str(raw), number=Number(float(quantity.number), error, quantity.readings))
    node = parse(str(raw))
    reader.scope.check_names(node, Varies.WITH_STATE, orders=2)
    return Claim(str(raw), formula=to_sum(node))


def _last_digit(digits: str) -> float:
    """How far a number may be from the truth: half a unit of its last digit."""
    number = Decimal(digits)
    half = 10.0 ** int(number.as_tuple().exponent) / 2
    if not digits.lstrip("-").isdigit():
        return half
    if not number:
        return 0.0  # a plain 0 claims more than "less than a half"
    # The zeros of 9870 may only hold places, but 1000 does not stand for 1400.
    rounded = 10.0 ** int(number.normalize().as_tuple().exponent) / 2
    return max(half, min(rounded, THREE_FIGURES * abs(float(number))))
