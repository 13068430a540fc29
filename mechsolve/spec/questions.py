"""Reads `find` and [answers]."""

import re
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from decimal import Decimal
from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.model.asked import QUANTITIES, Normal, Quantity, Tension, Value
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import Slot, Varies, choose
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import (
    LOOP_SECTIONS,
    SECTIONS,
    Answer,
    Claim,
    Extreme,
    Keyed,
    Number,
    Question,
    Reaches,
    Setting,
)
from mechsolve.spec.expressions import canonical, parse
from mechsolve.spec.homogeneity import dimension_of
from mechsolve.spec.meaning.dimensions import ASKED
from mechsolve.spec.meaning.labels import Formula
from mechsolve.spec.parts import find_entries
from mechsolve.spec.reader import FileReader, keys_of
from mechsolve.spec.scope import AlreadyReported
from mechsolve.spec.settings import read_settings, with_speeds
from mechsolve.spec.translate import to_sum
from mechsolve.spec.units import read_quantity

THREE_FIGURES = 0.005  # the most by which rounding to three figures changes a number
_FRACTION = re.compile(r"[-−\d\s]*(\d/\d|[¼½¾⅓⅔])")
_EVENTS: dict[str, type[Quantity]] = {"lift_off": Normal, "slack": Tension}
_COMMON_KEYS = ("name", "unit", "when", "extreme")
_SECTION_WORDS = {word: word for word in SECTIONS} | {"linearisation": "linearization"}
_LOOP_WORDS = {word: word for word in LOOP_SECTIONS} | {"instant-centers": "instant-centres"}


def read_find(
    reader: FileReader, data: dict[str, Any], coordinates: list[Symbol], has_loops: bool
) -> tuple[str | Question, ...] | None:
    if "find" not in data and "parts" not in data:
        return None
    found: list[str | Question] = []
    for path, raw in find_entries(data):
        with reader.at(*path):
            if isinstance(raw, dict):
                found.append(_question(reader, raw, path, coordinates))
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
    kinds = [*QUANTITIES, *_EVENTS]
    options = [key for word in raw if word in QUANTITIES for key in keys_of(QUANTITIES[word])]
    fields = reader.table(raw, path, [*kinds, *options, *_COMMON_KEYS])
    asked = [key for key in fields if key in kinds]
    if len(asked) != 1:
        raise Fault("a question asks for one quantity", "the choices are " + ", ".join(kinds))
    kind, subject = asked[0], fields[asked[0]]
    if ("when" in fields) + ("extreme" in fields) + (kind in _EVENTS) > 1:
        raise Fault("a question has one moment", "keep one of `when`, `extreme` and the event")
    if kind in _EVENTS:
        fields["when"], kind, subject = {kind: subject}, Value.kind, "t"
    units = reader.asked_units(str(fields["unit"])) if "unit" in fields else {}
    name, radians = reader.name(fields["name"]) if "name" in fields else None, 1.0
    quantity: Quantity
    if kind == Value.kind:
        quantity, formula = _value(reader, str(subject), name, units)
        units, radians = formula.units(units), formula.radians
    else:
        given = {key: fields[key] for key in options if key in fields}
        quantity = _quantity(reader, QUANTITIES[kind], subject, given, path)
    extremes = {own.value: own for own in Extreme}
    return Question(
        quantity,
        path,
        name,
        units,
        when=_moment(reader, fields["when"], path, coordinates) if "when" in fields else None,
        extreme=choose(fields["extreme"], extremes) if "extreme" in fields else None,
        radians=radians,
    )


def _quantity(
    reader: FileReader, kind: type[Quantity], raw: object, options: dict[str, Any], path: KeyPath
) -> Quantity:
    subject = kind.read_subject(reader, raw)
    if (quantity := reader.element(kind, options, path)) is None:
        raise AlreadyReported("", "")
    return quantity.model_copy(update={"subject": subject})


def _value(
    reader: FileReader, text: str, name: str | None, units: dict[Dimension | None, Unit]
) -> tuple[Value, Formula]:
    """The formula, and how it is measured."""
    scope, node = reader.scope, parse(text)
    # A parameter that is asked for is itself the answer, but x/d or a/b needs its parts.
    entries = [scope.entries.get(own) for own in node.names()]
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
    return Value(subject=to_sum(node), inferred=dimension, name=name), formula


def _moment(reader: FileReader, raw: object, path: KeyPath, coordinates: list[Symbol]) -> Reaches:
    if not isinstance(raw, dict) or len(raw) != 1:
        hint = 'write when = { theta = "90 deg" }, { lift_off = "body" } or { slack = "cord" }'
        raise Fault("`when` holds one condition", hint)
    ((key, value),) = raw.items()
    if key in _EVENTS:
        force = _quantity(reader, _EVENTS[key], value, {}, path)
        return Reaches(force, Setting(ZERO), falling=True)
    allowed = [*with_speeds(coordinates), TIME]
    varies = Varies.NEVER if key == "t" else Varies.WITH_STATE
    found = read_settings(
        reader, raw, (*path, "when"), allowed, "a coordinate, a rate or t", varies
    )
    if not found:
        raise AlreadyReported("", "")
    variable, setting = found.popitem()
    return Reaches(Value(subject=Sum.of(variable)), setting)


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
