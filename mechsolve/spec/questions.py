"""Reads `find` and [answers]."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from sympy import Symbol

from mechsolve.model.asked import QUANTITIES, Quantity, Value
from mechsolve.model.asked.in_pose import InPose
from mechsolve.model.asked.vibration import Frequency
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import Varies, choose
from mechsolve.model.questions import (
    LOOP_SECTIONS,
    SECTIONS,
    Answer,
    Claim,
    Extreme,
    Keyed,
    Number,
    Question,
)
from mechsolve.spec.event_questions import read_of_event, read_side
from mechsolve.spec.expressions import canonical, parse
from mechsolve.spec.parts import find_entries
from mechsolve.spec.quantities import (
    EVENTS,
    OPTIONS,
    own_keys,
    read_moment,
    read_quantity_of,
    read_value,
    with_options,
)
from mechsolve.spec.reader import FileReader
from mechsolve.spec.space import by_components
from mechsolve.spec.translate import to_sum
from mechsolve.spec.units import read_quantity
from mechsolve.spec.what_if import with_replacements

THREE_FIGURES = 0.005  # the most by which rounding to three figures changes a number
_FRACTION = re.compile(r"[-−\d\s]*(\d/\d|[¼½¾⅓⅔])")
_COMMON_KEYS = ("name", "unit", "when", "with", "extreme", "before", "after", "during", "at")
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
            if isinstance(raw, str) and _is_unknown(reader, raw):
                raw = {"value": raw, "name": raw}
            if isinstance(raw, dict):
                found += [
                    read_question(reader, own, path, coordinates)
                    for own in by_components(reader, raw)
                ]
            elif (section := _section(raw, has_loops)) not in found:
                found.append(section)
            names = [entry.name for entry in found if isinstance(entry, Question) and entry.name]
            if len(set(names)) < len(names):
                found.pop()
                raise Fault(f'two questions are named "{names[-1]}"', "rename one of them")
    return tuple(found)


def _is_unknown(reader: FileReader, name: str) -> bool:
    entry = reader.scope.entries.get(canonical(name.strip()))
    return entry is not None and entry.path[0] == "unknowns"


def _section(raw: object, has_loops: bool) -> str:
    if not has_loops and str(raw).strip().lower() in _LOOP_WORDS:
        hint = 'ask for "kinematics", or for one quantity, as in { velocity = "body.point" }'
        raise Fault(f'"{raw}" is a section for closed loops, and this mechanism has none', hint)
    return choose(raw, _SECTION_WORDS | (_LOOP_WORDS if has_loops else {}))


def read_question(
    reader: FileReader, raw: dict[str, Any], path: KeyPath, coordinates: list[Symbol]
) -> Question:
    kinds = [*QUANTITIES, *EVENTS, "time"]
    if question := read_of_event(reader, raw, path):
        return question
    fields = reader.table(raw, path, [*kinds, *own_keys(raw), *OPTIONS, *_COMMON_KEYS])
    asked = [key for key in fields if key in kinds and key not in own_keys(raw)]
    if len(asked) != 1:
        raise Fault("a question asks for one quantity", "the choices are " + ", ".join(kinds))
    kind, subject = asked[0], fields[asked[0]]
    is_moment = kind in EVENTS or (kind == "time" and isinstance(subject, dict))
    if ("when" in fields) + ("extreme" in fields) + is_moment > 1:
        raise Fault("a question has one moment", "keep one of `when`, `extreme` and the event")
    if kind in EVENTS:
        fields["when"], kind, subject = {kind: subject}, Value.kind, "t"
    elif kind == "time":
        if not is_moment and "when" not in fields:
            raise Fault("say which time is meant", 'write time = { x = "3 m" }, as a `when` is')
        fields["when"], kind, subject = fields.get("when", subject), Value.kind, "t"
    if kind == Value.kind and _is_unknown(reader, str(subject)):
        unit = reader.scope.unit(canonical(str(subject).strip()))
        fields = {"unit": unit.text} | fields if unit and unit.text else fields
    units = reader.asked_units(str(fields["unit"])) if "unit" in fields else {}
    name, radians = reader.name(fields["name"]) if "name" in fields else None, 1.0
    quantity: Quantity
    if kind == Value.kind:
        quantity, formula = read_value(reader, str(subject), name, units)
        units, radians = formula.units(units), formula.radians
    else:
        quantity = read_quantity_of(reader, QUANTITIES[kind], subject, fields, path)
    counts_cycles = any(unit.cycles for unit in units.values()) and path[0] != "conditions"
    if isinstance(quantity, Frequency) and counts_cycles:
        quantity, radians = quantity.model_copy(update={"in_cycles": True}), math.tau
        units = {key: unit.with_cycle(1) for key, unit in units.items()}
    quantity = with_options(reader, quantity, fields, path, coordinates)
    if "at" in fields and "at" not in own_keys(raw):
        quantity = _in_pose(reader, quantity, fields)
    if "during" in fields:
        hint = "write `before` or `after`"
        raise Fault("only an impulse or an energy_loss is asked `during` an event", hint)
    if quantity.over_time and not fields.keys() & {"when", "extreme"}:
        raise Fault("this belongs to a span of time", 'say where it ends: when = { t = "2 s" }')
    extremes = {own.value: own for own in Extreme}
    question = Question(
        quantity,
        path,
        name,
        units,
        when=read_moment(reader, fields["when"], path, coordinates) if "when" in fields else None,
        extreme=choose(fields["extreme"], extremes) if "extreme" in fields else None,
        radians=radians,
        side=read_side(reader, fields),
    )
    return with_replacements(reader, question, fields["with"]) if "with" in fields else question


def _in_pose(reader: FileReader, quantity: Quantity, fields: dict[str, Any]) -> Quantity:
    if fields.keys() & {"when", "extreme"}:
        raise Fault("a question has one moment", "keep one of `when`, `extreme` and `at`")
    since = reader.pose(fields.get("since", "start"))
    return InPose.around(quantity, pose=reader.pose(fields["at"]), since=since)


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
