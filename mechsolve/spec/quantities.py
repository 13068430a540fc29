"""Reads a quantity with its options, and a moment. `find`, `when` and conditions share them."""

from contextlib import nullcontext, suppress
from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import TIME, ddot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import QUANTITIES, Normal, Quantity, Tension, Value
from mechsolve.model.asked.component import Component, Measure
from mechsolve.model.asked.over_time import Change, Mean, OverTime
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, KeyPath, suggestion
from mechsolve.model.fields import DIRECTIONS, Slot, Varies
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import Reaches, Setting
from mechsolve.spec.expressions import parse
from mechsolve.spec.homogeneity import dimension_of
from mechsolve.spec.meaning.dimensions import ASKED
from mechsolve.spec.meaning.labels import Formula
from mechsolve.spec.reader import FileReader, keys_of
from mechsolve.spec.scope import AlreadyReported
from mechsolve.spec.settings import read_settings, with_speeds
from mechsolve.spec.space import read_in_space
from mechsolve.spec.translate import to_sum

EVENTS: dict[str, type[Quantity]] = {"lift_off": Normal, "slack": Tension}
OPTIONS = ("component", "about", "since", "mean")  # that any quantity may have
MOST_OCCURRENCES = 100
_PARTS: dict[str, Measure | Sum] = {own.value: own for own in Measure}
_PARTS |= {
    "magnitude": Measure.SIZE,
    "angle": Measure.DIRECTION,
    "right": Measure.X,
    "up": Measure.Y,
}
_PARTS |= {"horizontal": Measure.X, "vertical": Measure.Y}
_PARTS |= {word: DIRECTIONS[word] for word in ("left", "down")}


def own_keys(raw: dict[str, Any]) -> list[str]:
    """Those of the quantities that a table names."""
    return [key for word in raw if word in QUANTITIES for key in keys_of(QUANTITIES[word])]


def read_quantity_of(
    reader: FileReader, kind: type[Quantity], raw: object, fields: dict[str, Any], path: KeyPath
) -> Quantity:
    """With the keys that are its own."""
    if reader.in_space:
        return read_in_space(reader, kind.kind, raw, fields)
    subject = kind.read_subject(reader, raw)
    own = {key: fields[key] for key in keys_of(kind) if key in fields}
    if (quantity := reader.element(kind, own, path)) is None:
        raise AlreadyReported("", "")
    return quantity.model_copy(update={"subject": subject})


def read_value(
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


def with_options(
    reader: FileReader,
    quantity: Quantity,
    fields: dict[str, Any],
    path: KeyPath,
    coordinates: list[Symbol],
) -> Quantity:
    """The component is taken first, so that its change or its mean is a scalar's."""
    fields = {key: fields[key] for key in fields if key not in keys_of(type(quantity))}
    if not isinstance(fields.get("mean", False), bool):
        raise Fault("`mean` is true or false", "write mean = true")
    since = None
    if fields.get("since", "start") not in ("start", {"t": 0}):
        since = read_moment(reader, fields["since"], path, coordinates, "since")
    if isinstance(quantity, OverTime):
        if fields.get("mean"):
            raise Fault("this is a total, which has no mean", "remove `mean`")
        return _component(reader, quantity.model_copy(update={"since": since}), fields)
    if not fields.get("mean") and "since" not in fields:
        return _component(reader, quantity, fields)
    accrued = Mean if fields.get("mean") else Change
    if _PARTS.get(str(fields.get("component")).lower()) in (Measure.SIZE, Measure.DIRECTION):
        return _component(reader, accrued.around(quantity, since=since), fields)
    return accrued.around(_component(reader, quantity, fields), since=since)


def _component(reader: FileReader, quantity: Quantity, fields: dict[str, Any]) -> Quantity:
    part = _part(reader, fields["component"]) if "component" in fields else None
    if "about" in fields and part not in (Measure.RADIAL, Measure.TRANSVERSE):
        raise Fault("`about` is the pole of a radial or transverse component", "remove it")
    if part is None:
        return quantity
    if fields.get("relative_to") and part in (Measure.NORMAL, Measure.TANGENTIAL):
        raise Fault("a relative motion has no path of its own", 'ask for "x", "y" or a direction')
    about = reader.place(fields["about"]) if "about" in fields else None
    return Component.around(quantity, part=part, about=about)


def _part(reader: FileReader, raw: object) -> Measure | Sum:
    word = str(raw).strip().lower()
    if word in _PARTS:
        return _PARTS[word]
    if word.isalpha() and str(raw).strip() not in reader.scope.entries:
        raise Fault(f'"{raw}" is no component', suggestion(word, _PARTS))
    return reader.setting(raw, Slot(dim.ANGLE, "angle")).value


def read_moment(
    reader: FileReader, raw: object, path: KeyPath, coordinates: list[Symbol], key: str = "when"
) -> Reaches:
    fields = dict(raw) if isinstance(raw, dict) else {}
    count = fields.pop("occurrence", 1)
    if type(count) is not int or not 1 <= count <= MOST_OCCURRENCES:
        hint = f"give a whole number from 1 to {MOST_OCCURRENCES}"
        raise Fault("`occurrence` counts the times that the moment comes", hint)
    if "equals" in fields:
        return Reaches(*_equality(reader, fields, (*path, key), coordinates), occurrence=count)
    if len(fields) != 1:
        hint = f'write {key} = {{ theta = "90 deg" }}, {{ speed = "body", equals = "2 m/s" }}, '
        hint += '{ lift_off = "body" } or { slack = "cord" }'
        raise Fault(f"`{key}` holds one condition", hint)
    ((name, value),) = fields.items()
    if count > 1 and name in (*EVENTS, "t"):
        raise Fault("this moment comes only once", "remove `occurrence`")
    if name in EVENTS:
        force = read_quantity_of(reader, EVENTS[name], value, {}, path)
        return Reaches(force, Setting(ZERO), falling=True)
    if name in ("before", "after") and name not in reader.scope.entries:
        hint = f'write {name} = "{value}" in the question itself'
        raise Fault(f"`{name}` does not go inside `{key}`", hint)
    if name in QUANTITIES and name not in reader.scope.entries:
        hint = f'write {key} = {{ {name} = "body", equals = ... }}'
        raise Fault(f"say whose {name.replace('_', ' ')} it is, and what it `equals`", hint)
    allowed = [*with_speeds(coordinates), *map(ddot, coordinates), TIME]
    varies = Varies.NEVER if name == "t" else Varies.WITH_STATE
    found = read_settings(
        reader, fields, (*path, key), allowed, "a coordinate, a rate or t", varies
    )
    if not found:
        raise AlreadyReported("", "")
    variable, setting = found.popitem()
    return Reaches(Value(subject=Sum.of(variable)), setting, occurrence=count)


def _equality(
    reader: FileReader, raw: dict[str, Any], path: KeyPath, coordinates: list[Symbol]
) -> tuple[Quantity, Setting]:
    fields = reader.table(raw, path, [*QUANTITIES, *own_keys(raw), *OPTIONS, "equals"])
    kinds = [key for key in fields if key in QUANTITIES and key not in own_keys(raw)]
    if len(kinds) != 1:
        raise Fault("`equals` is said of one quantity", "the choices are " + ", ".join(QUANTITIES))
    (kind,) = kinds
    quantity: Quantity
    if kind == Value.kind:
        quantity, _ = read_value(reader, str(fields[kind]), None, {})
    else:
        quantity = read_quantity_of(reader, QUANTITIES[kind], fields[kind], fields, path)
    quantity = with_options(reader, quantity, fields, path, coordinates)
    if reader.mechanism is None:
        raise AlreadyReported("", "")
    dimension = quantity.dimension(reader.mechanism)
    if quantity.kind == "turns" and isinstance(fields["equals"], int | float):
        fields["equals"] = f"{fields['equals']} rev"
    slot = Slot(dimension, "", varies=Varies.WITH_STATE)
    return quantity, reader.setting(fields["equals"], slot)
