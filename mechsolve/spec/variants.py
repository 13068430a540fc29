"""[variants]: the values that parameters may take, and the conditions between them."""

import math
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.fields import Slot, Varies
from mechsolve.spec.common import declare_names
from mechsolve.spec.expressions import Node, canonical, parse
from mechsolve.spec.meaning.dimensions import ASKED
from mechsolve.spec.meaning.labels import Formula
from mechsolve.spec.meaning.passes import interpret
from mechsolve.spec.reader import FileReader
from mechsolve.spec.scope import AlreadyReported, Readings
from mechsolve.spec.source import Source
from mechsolve.spec.units import Quantity, read_quantity

MOST_VALUES = 10_000
FEWEST_STEPS = 8  # in a range that gives no step
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!="})
_RANGE = 'write { from = "1 kg", to = "3 kg" }, or a list of choices'


@dataclass(frozen=True)
class Ranges:
    source: Source
    choices: Mapping[str, Sequence[Any]]  # by each parameter's key in [parameters]
    conditions: Sequence[str]
    readings: Readings

    def with_values(self, values: Mapping[str, Any]) -> Source:
        """The file as it would be with these values. The author's answers were for its own."""
        data = {k: v for k, v in self.source.data.items() if k not in ("answers", "variants")}
        return replace(self.source, data=data | {"parameters": data["parameters"] | values})

    def as_columns(self, values: Mapping[str, Any]) -> dict[str, float]:
        """Each value as a number, under its name and the unit that it has in [parameters]."""
        columns = {}
        for key, raw in values.items():
            own, drawn = read_quantity(self.source.data["parameters"][key]), read_quantity(raw)
            assert own is not None and drawn is not None
            unit = own.readings[own.fitting(drawn.fitting(None))]
            heading = f"{key} ({unit.text})" if unit.text else key
            columns[heading] = _in_unit_of(own, drawn)
        return columns

    def allow(self, values: Mapping[str, Any]) -> bool:
        """A derived parameter that has no value with these numbers rules them out too."""
        reader = _reader(self.with_values(values), self.readings)
        try:
            return not reader.faults and all(_holds(reader, c) for c in self.conditions)
        except Fault:
            return False


def read_ranges(source: Source) -> Ranges | None:
    if "variants" not in source.data:
        return None
    reader = _reader(source, Readings())
    reader.faults.clear()  # those of [parameters] are the kind's to report
    given = source.data.get("parameters")
    keys = {canonical(key): key for key in given} if isinstance(given, dict) else {}
    table = dict(reader.table(source.data["variants"], ("variants",)))
    conditions = table.pop("conditions", [])
    conditions = conditions if isinstance(conditions, list) else [conditions]
    choices = {}
    for name, raw in table.items():
        with reader.at("variants", name):
            if canonical(name) not in keys:
                hint = suggestion(name, [*keys, "conditions"], "only [parameters] can be varied")
                raise Fault(f'"{name}" is not a parameter with a value', hint)
            key = keys[canonical(name)]
            choices[key] = _choices(raw, _own_quantity(reader, key))
    for index, condition in enumerate(conditions):
        with reader.at("variants", "conditions", index):
            _note_use(reader, str(condition))
    readings, doubts = interpret(reader)
    faults = reader.faults + [fault for fault in doubts if fault.path[0] == "variants"]
    reader = _reader(source, readings)
    reader.faults.clear()
    for index, condition in enumerate(conditions):
        with reader.at("variants", "conditions", index):
            _holds(reader, str(condition))
    source.refuse([f for f in faults + reader.faults if not isinstance(f, AlreadyReported)])
    return Ranges(source, choices, list(map(str, conditions)), readings) if choices else None


def _reader(source: Source, readings: Readings) -> FileReader:
    reader = FileReader(readings)
    declare_names(reader, {k: v for k, v in source.data.items() if k != "inputs"}, [], [])
    return reader


def _own_quantity(reader: FileReader, key: str) -> Quantity:
    entry = reader.scope.entries.get(canonical(key))
    if entry is None or entry.broken:
        raise AlreadyReported("", "")
    if entry.quantity is None:
        hint = "give it a number in [parameters], or vary the parameters that it is made of"
        raise Fault(f'"{key}" is given by an expression', hint)
    return entry.quantity


def _choices(raw: object, own: Quantity) -> Sequence[Any]:
    if isinstance(raw, list) and raw:
        for choice in raw:
            _like(choice, own)
        return list(dict.fromkeys(raw))
    if not isinstance(raw, dict) or not {"from", "to"} <= raw.keys() <= {"from", "to", "step"}:
        raise Fault("a range has `from`, `to` and perhaps `step`", _RANGE)
    quantities = {key: _like(value, own) for key, value in raw.items()}
    first = quantities["from"]
    unit = first.readings[first.fitting(None)]
    numbers = {key: Decimal(f"{_in_unit_of(first, q):.12g}") for key, q in quantities.items()}
    values = _steps(numbers["from"], numbers["to"], numbers.get("step"))
    return [f"{value.normalize():f} {unit.text}".strip() for value in values]


def _in_unit_of(model: Quantity, quantity: Quantity) -> float:
    """300 rpm is 5 Hz, and so are 31.4 rad/s and 5 1/s."""
    reading = model.fitting(quantity.fitting(None))
    wanted, unit = model.readings[reading], quantity.readings[quantity.fitting(reading)]
    if all(own.cycles or own.angles for own in (wanted, unit)):
        return float(quantity.number) * unit.in_radians / wanted.in_radians
    return float(quantity.number) * unit.in_si / wanted.in_si


def _like(raw: object, own: Quantity) -> Quantity:
    """A bare number is SI, which is easily meant otherwise, so each value repeats its unit."""
    quantity = read_quantity(raw)
    if quantity is None:
        raise Fault(f'"{raw}" is not a number or a quantity', _RANGE)
    if quantity.number and not quantity.readings.keys() & own.readings.keys():
        example = f"{own.digits} {own.readings[own.fitting(None)].text}".strip()
        raise Fault(f'"{raw}" is not of the same kind as "{example}"', "give it a unit that fits")
    return quantity


def _steps(low: Decimal, high: Decimal, step: Decimal | None) -> list[Decimal]:
    if high <= low or (step is not None and step <= 0):
        raise Fault("the range is empty", "`to` must be above `from`, and `step` above 0")
    if step is None:
        rough = (high - low) / FEWEST_STEPS
        decade = Decimal(10) ** rough.adjusted()
        step = max(k * decade for k in (1, 2, 5) if k * decade <= rough)
        low = math.ceil(low / step) * step
    count = int((high - low) / step + Decimal("1e-9")) + 1
    if count > MOST_VALUES:
        raise Fault(f"the range has more than {MOST_VALUES} values", "take a larger step")
    return [low + k * step for k in range(count)]


def _sides(condition: str) -> tuple[list[str], list[str]]:
    """What is compared, and the signs between."""
    parts = re.split(f"({'|'.join(_COMPARISONS)})", condition.translate(_SIGNS))
    if len(parts) < 3:
        raise Fault(f'"{condition}" compares nothing', 'write it as "M > 2*m" or "k/m < 100"')
    return [side.strip() for side in parts[::2]], parts[1::2]


def _note_use(reader: FileReader, condition: str) -> None:
    """The sides must agree in their dimension, as the terms of a sum must."""
    nodes, wanted = [], None
    for side in _sides(condition)[0]:
        quantity = read_quantity(side)
        if quantity is None:
            nodes.append(parse(side))
            reader.scope.check_names(nodes[-1], Varies.NEVER)
        elif None in quantity.readings:
            nodes.append(Node("number", number=quantity.number))
        elif len(quantity.readings) == 1:
            wanted = quantity.fitting(None)
    if nodes:
        reader.note_use(condition, Node("+", tuple(nodes)), Slot(wanted, ASKED))


def _compared(reader: FileReader, sides: list[str]) -> list[float | None]:
    """Their values. Rates are all in radians, unless one is a number that names no angle."""
    quantities = {side: read_quantity(side) for side in sides}
    formulae = {side: parse(side) for side, quantity in quantities.items() if quantity is None}
    for formula in formulae:
        reader.setting(formula, Slot(None, ""))
    dimensions = (reader.scope.fit(node, None, False) for node in formulae.values())
    slot = Slot(next(filter(None, dimensions), None), "")
    settings = [reader.setting(side, slot) for side in sides]
    units = [own.written.unit for own in settings if own.written and own.value]
    in_radians = slot.dimension == dim.RATE and all(unit.cycles or unit.angles for unit in units)
    numbers = []
    for side, setting in zip(sides, settings, strict=True):
        number = reader.scope.number(setting.value)
        if number and in_radians and side in formulae:
            number *= Formula(reader.scope, formulae[side], dim.RATE).radians
        unit = reader.scope.unit(canonical(side))
        if unit and unit.cycles and unit.in_si != 1 and any(not own.text for own in units):
            hint = f"give the number its unit, such as {unit.text}"
            raise Fault(f'"{side}" is compared with a number that has no unit', hint)
        numbers.append(number)
    return numbers


def _holds(reader: FileReader, condition: str) -> bool:
    sides, signs = _sides(condition)
    numbers = _compared(reader, sides)
    if None in numbers:
        raise Fault(f'"{condition}" holds a symbol that has no value', "compare parameters")
    # Rounded, so that 0.1*3 is not above 0.3.
    pairs = pairwise(float(f"{number:.12g}") for number in numbers)
    return all(_COMPARISONS[sign](*pair) for sign, pair in zip(signs, pairs, strict=True))
