"""Reads a mechanism's [motion], and the speeds and directions in [initial]."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import dot, with_rates
from mechsolve.algebra.sums import ZERO, Sum, exact, hold, symbol
from mechsolve.algebra.trig import cos, sin
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import DIRECTIONS, GROUND, Slot, Varies
from mechsolve.model.joints import Free
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.motion import ALONG, GivenMotion, Launch, Typed
from mechsolve.spec.expressions import parse
from mechsolve.spec.reader import FileReader, TypedUnit
from mechsolve.spec.translate import to_sum
from mechsolve.spec.units import read_quantity, read_unit

_ORDERS = {"speed": 1, "tangential_acceleration": 2}
_TILTS = ("elevation", "from_z")
Local = dict[str, tuple[Symbol, Dimension]]


def _of_bodies(raw: object, bodies: Mapping[str, Body]) -> dict[str, dict[str, Any]]:
    entries = raw.items() if isinstance(raw, dict) else ()
    return {k: v for k, v in entries if k in bodies and isinstance(v, dict) and "value" not in v}


def read_given_motion(
    reader: FileReader,
    data: dict[str, Any],
    bodies: Mapping[str, Body],
    free: list[Symbol],
    gravity: Sum,
) -> tuple[GivenMotion, ...]:
    table = reader.table(data.get("motion", {}), ("motion",))
    along, given = _of_bodies(table, bodies), list[GivenMotion]()

    def left() -> list[Symbol]:
        return [q for q in free if all(q != own.coordinate for own in given)]

    for key, raw in table.items():
        if key not in along:
            with reader.at("motion", key):
                given.append(_of_coordinate(reader, key, raw, left()))
    for name, raw in along.items():
        with reader.at("motion", name):
            given += _of_body(reader, bodies[name], raw, left())
    if gravity and not data.get("forces") and not any(b.shape.mass for b in bodies.values()):
        given += _projectiles(bodies, left(), gravity)
    return tuple(given)


def _of_coordinate(reader: FileReader, key: str, raw: object, free: list[Symbol]) -> GivenMotion:
    orders = with_rates(free)
    name = reader.variable(key, orders, "a coordinate that is still free, or its rate")
    q, order = free[orders.index(name) // 3], orders.index(name) % 3
    size = reader.scope.dimension(q.name)
    speed = "omega" if size == dim.ANGLE else "v"
    local = {speed: (dot(q), size * dim.RATE)} if size and order == 2 else {}
    law, typed = _law(reader, raw, reader.scope.dimension(name.name), local)
    if law.has([name]) or (order < 2 and any(s.name.endswith("_dot") for s in law.symbols)):
        hint = "a coordinate or a speed may hold t and positions; an acceleration, speeds too"
        raise Fault(f"{name} cannot be given by this", hint)
    return GivenMotion(q, order, law, reader.path, typed=typed)


def _of_body(
    reader: FileReader, body: Body, raw: dict[str, Any], free: list[Symbol]
) -> Iterator[GivenMotion]:
    path, height = ("motion", body.name), getattr(body.joint, "height", None)
    fields = reader.table(raw, path, [*_ORDERS, "direction", *(_TILTS if height else ())])
    own = [q for q, _ in body.joint.freedoms()[:2] if q in free]
    keys = [key for key in fields if key in _ORDERS]
    if len(keys) != 1:
        hint = "keep one; a speed at the start goes in [initial]"
        raise Fault("give its `speed` or its `tangential_acceleration`", hint)
    if body.parent != GROUND:
        raise Fault("its path moves with another body", "give the rate of its coordinate")
    (key,), order = keys, _ORDERS[keys[0]]
    dimension, (distance, speed, _) = dim.LENGTH * dim.RATE**order, ALONG
    if "direction" in fields:
        if not isinstance(body.joint, Free) or len(own) != 2:
            raise Fault("its joint sets its direction", "remove `direction`, or use a `free` joint")
        law = _named(reader, fields[key], dimension) or _law(reader, fields[key], dimension, {})[0]
        angle = _direction(reader, fields["direction"])
        parts = [cos(angle), sin(angle)]
        if height:
            if height not in free:
                raise Fault(f"{height} is given twice", f"remove its own entry for {height}")
            level, upward = _tilt(reader, fields)
            own, parts = [*own, height], [*(level * part for part in parts), upward]
        for q, part in zip(own, parts, strict=True):
            yield GivenMotion(q, order, hold(law) * part, path, implied=True)
        return
    if height:
        raise Fault("in space, a speed needs its `direction`", "or give the coordinates' rates")
    if len(own) != 1:
        hint = 'give it a `direction`, a `path` joint, or one coordinate by the other: y = "x^2/4"'
        raise Fault(f'"{body.name}" has no one path to follow', hint)
    local = {"s": (distance, dim.LENGTH)} | ({"v": (speed, dim.SPEED)} if order == 2 else {})
    law, typed = _law(reader, fields[key], dimension, local)
    if order == 1 and any(s.name.endswith("_dot") for s in law.symbols):
        raise Fault("a speed cannot be given by a rate", "it may hold t, s and positions")
    yield GivenMotion(own[0], order, law, (*path, key), body.name, typed)


def _tilt(reader: FileReader, fields: dict[str, Any]) -> tuple[Sum, Sum]:
    """The level and the upward part of a unit vector in space."""
    if all(key in fields for key in _TILTS):
        raise Fault("`elevation` and `from_z` say the same", "keep one of them")
    if "from_z" in fields:
        angle = _direction(reader, fields["from_z"])
        return sin(angle), cos(angle)
    angle = _direction(reader, fields.get("elevation", "right"))
    return cos(angle), sin(angle)


def _projectiles(
    bodies: Mapping[str, Body], free: list[Symbol], gravity: Sum
) -> Iterator[GivenMotion]:
    for body in bodies.values():
        if isinstance(body.joint, Free) and body.parent == GROUND:
            laws = dict(zip(body.joint.coordinates, (ZERO, -gravity, ZERO), strict=False))
            if body.joint.height:
                laws = dict.fromkeys(laws, ZERO) | {body.joint.height: -gravity}
            for q, law in laws.items():
                if q in free:
                    yield GivenMotion(q, 2, law, ("gravity",), implied=True)


def _law(
    reader: FileReader, raw: object, dimension: Dimension | None, local: Local
) -> tuple[Sum, Typed | None]:
    """`local` has the letters, such as v, that it may use unless the file has taken them."""
    local = {name: own for name, own in local.items() if name not in reader.scope.entries}
    letters = {symbol(name): Sum.of(own) for name, (own, _) in local.items()}
    reader.scope.locals = {name: own for name, (_, own) in local.items()}
    try:
        if isinstance(raw, dict):
            law, typed = _in_units(reader, raw, dimension)
            return law.subs(letters), typed._replace(law=typed.law.subs(letters))
        slot = Slot(dimension, "motion", "", Varies.WITH_STATE, loose_literals=True)
        return reader.setting(raw, slot).value.subs(letters), None
    finally:
        reader.scope.locals = {}


def _in_units(
    reader: FileReader, raw: dict[str, Any], dimension: Dimension | None
) -> tuple[Sum, Typed]:
    """Every length in it is measured in the unit's length, time in seconds, angles in radians."""
    if raw.keys() != {"value", "unit"}:
        hint = 'write { value = "9*t - 2", unit = "ft/s^2" }'
        raise Fault("a law in other units has a `value` and a `unit`", hint)
    text, node = str(raw["unit"]), parse(str(raw["value"]))
    if dimension is None or dimension not in (readings := read_unit(text)):
        raise Fault(f"this must be {dimension}, which is not measured in {text}", "change `unit`")
    unit = readings[dimension].with_cycle(math.tau)
    reader.scope.check_names(node, Varies.WITH_STATE)
    reader.units_in_place.append(TypedUnit(dimension, unit, reader.path))
    law, scaled = to_sum(node), {}
    for name in law.symbols:
        own = reader.scope.dimension(name.name)
        if own and own.length:
            per_second = re.fullmatch(r"\w+\s*(/\s*s(\^2|²)?)?", text.strip())
            if not (dimension.length and per_second) or own.mass or own.length % 1:
                hint = "use a length over seconds, such as ft/s; or name the numbers, with units"
                raise Fault(f'"{text}" does not say what {name} is measured in', hint)
            scaled[name] = Sum.of(name) / exact(unit.in_si) ** int(own.length)
    return law.subs(scaled) * exact(unit.in_si), Typed(law, unit)


def _named(reader: FileReader, raw: object, dimension: Dimension, stem: str = "") -> Sum | None:
    """A number gets a letter, so that its components can be written with it."""
    if isinstance(raw, dict) or not read_quantity(raw):
        return None
    is_speed = dimension == dim.SPEED
    meaning, usual = ("speed", "v") if is_speed else ("acceleration", "a")
    return reader.value(raw, Slot(dimension, meaning, stem or usual))


def _direction(reader: FileReader, raw: object) -> Sum:
    if (word := str(raw).strip().lower()) in DIRECTIONS:
        return DIRECTIONS[word]
    return reader.value(raw, Slot(dim.ANGLE, "angle", "alpha")).opened()


def read_launches(
    reader: FileReader, data: dict[str, Any], bodies: Mapping[str, Body]
) -> tuple[dict[str, Launch], object]:
    """And the rest of [initial]."""
    table, launches = data.get("initial", {}), {}
    own = _of_bodies(table, bodies)
    for name, raw in own.items():
        path: KeyPath = ("initial", name)
        with reader.at(*path):
            fields = reader.table(raw, path, ["speed", "direction"])
            if name in reader.in_space:
                raise Fault("in space, a start is given by components", "give each rate")
            if "speed" not in fields or bodies[name].parent != GROUND:
                hint = f'for a body that is joined to the ground, write {name}.speed = "5 m/s"'
                raise Fault("this needs a speed over the ground", hint)
            reader.owner, reader.subscript = name, ""
            speed = reader.value(fields["speed"], Slot(dim.SPEED, "initial speed", "v_0"))
            direction = _direction(reader, fields["direction"]) if "direction" in fields else None
            launches[name] = Launch(speed, direction, path)
    reader.owner = ""
    return launches, {k: v for k, v in table.items() if k not in own} if own else table


def unanswerable(mechanism: Mechanism) -> Iterator[Fault]:
    """What a file that is about motion alone leaves open."""
    if not mechanism.is_massless or mechanism.forces or mechanism.has_loops:
        return
    for q in () if mechanism.constraints else mechanism.independent:
        if q not in mechanism.followed:
            hint = f"give {q}, {q}_dot or {q}_ddot in [motion], or give the body a `mass`"
            yield Fault(f"nothing says how {q} changes", hint, mechanism.owners[q].path)
    for question in mechanism.questions:
        if question.kind == "value" or question.quantity.is_kinematic:
            continue
        if (dimension := question.quantity.dimension(mechanism)) and dimension.mass:
            yield Fault("nothing here has a mass", "give each body its `mass`", question.path)
