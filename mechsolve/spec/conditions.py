"""Reads [[conditions]]. The rest of the mechanism is read first, since it settles dimensions."""

from dataclasses import replace
from typing import Any

from mechsolve.algebra.sums import ZERO
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import Normal, Tension, Value
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import Slot, Varies, choose, read_direction
from mechsolve.model.joints import Path, Pin, PinSlider
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Question, Reaches, Setting
from mechsolve.model.shapes import Pendulum
from mechsolve.model.unknowns import Equals, Giving, Impending, Requirement, Steady
from mechsolve.spec.questions import read_question
from mechsolve.spec.reader import FileReader

_KINDS = ("equals", "impending", "equilibrium", "steady")


def read_conditions(
    reader: FileReader, data: dict[str, Any], mechanism: Mechanism, turns_stops: bool
) -> tuple[Requirement, ...]:
    listed = data.get("conditions", [])
    listed = listed if isinstance(listed, list) else [listed]
    found = []
    for index, raw in enumerate(listed):
        path = ("conditions", index)
        with reader.at(*path):
            own = _condition(reader, reader.table(raw, path), path, mechanism)
            found.append(own.turned(mechanism) if turns_stops and isinstance(own, Equals) else own)
    if not reader.faults:
        reader.faults += _miscounted(len(listed), list(map(str, mechanism.unknowns)))
    return tuple(found)


def _miscounted(count: int, unknowns: list[str]) -> list[Fault]:
    """A condition may hold several equations, so too few of them show only in the solving."""
    if unknowns and not count:
        message = f"too few conditions: nothing fixes {', '.join(unknowns)}"
        hint = "add [[conditions]]; or if it has a known value, move it to [parameters]"
        return [Fault(message, hint, ("unknowns",))]
    if count > len(unknowns):
        message = f"too many conditions: {count} of them, for {', '.join(unknowns) or 'no unknown'}"
        hint = "remove one, or move the parameter that it fixes to [unknowns]"
        return [Fault(message, hint, ("conditions", count - 1))]
    return []


def _condition(
    reader: FileReader, raw: dict[str, Any], path: KeyPath, mechanism: Mechanism
) -> Requirement:
    kinds = [key for key in _KINDS if key in raw]
    if len(kinds) != 1:
        hint = 'write a question with equals = "...", or impending = "slip", or steady = true'
        raise Fault("a condition has one of the keys " + ", ".join(_KINDS), hint)
    if "equals" in raw:
        return _equals(reader, raw, path, mechanism)
    if "impending" in raw:
        return _impending(reader, raw, path, mechanism)
    if (fields := reader.table(raw, path, [*kinds, "with"]))[kinds[0]] is not True:
        raise Fault(f"`{kinds[0]}` can only be true", f"write {kinds[0]} = true")
    at_rest = "equilibrium" in raw
    moving = [str(s) for s, own in mechanism.initial.items() if s in mechanism.rates and own.value]
    if at_rest and moving:
        message = f"an equilibrium is at rest, but [initial] gives {moving[0]}"
        raise Fault(message, "for a motion without acceleration, write steady = true")
    return Steady(path, at_rest, _moment(reader, fields, path, mechanism))


def _equals(reader: FileReader, raw: dict[str, Any], path: KeyPath, mechanism: Mechanism) -> Equals:
    coordinates, given = [*mechanism.coordinates, *mechanism.later_coordinates], raw["equals"]
    question = read_question(reader, _without(raw, "equals"), path, coordinates)
    dimension = question.quantity.dimension(mechanism)
    with reader.at(*path, "equals"):
        if isinstance(given, dict):
            other = read_question(reader, _without(given, "times"), (*path, "equals"), coordinates)
            if not (other.when or other.extreme or other.side):
                other = replace(other, when=question.when, side=question.side)
            factor, theirs = None, other.quantity.dimension(mechanism)
            ratio = dimension and theirs and dimension / theirs
            if "times" in given:
                factor = reader.setting(given["times"], Slot(ratio, "")).value
            elif ratio not in (None, dim.NUMBER):
                raise Fault(
                    f"this must be {dimension}, but it is {theirs}", "compare like with like"
                )
            return Equals(question, other=other, factor=factor)
        if isinstance(given, list) and len(given) != 2:
            raise Fault("a vector has two entries", "write [x, y], or its size alone")
        slot = Slot(dimension, "", varies=Varies.WITH_STATE)
        parts = given if isinstance(given, list) else [given]
        target = tuple(reader.setting(part, slot) for part in parts)
        if not any(own.value.has(mechanism.variables) for own in target):
            return Equals(question, target)
        if target[1:] or question.extreme:
            raise Fault("this value must be constant", "use parameters")
        formulae = dict(question.replaced.formulae) if question.replaced else {}
        quantity = Value(subject=target[0].value.subs(formulae), inferred=dimension)
        return Equals(question, other=replace(question, quantity=quantity))
    return Equals(question)


def _impending(
    reader: FileReader, raw: dict[str, Any], path: KeyPath, mechanism: Mechanism
) -> Impending:
    fields = reader.table(raw, path, ["impending", "of", "direction", "when", "with"])
    ways = [choose(word, {own.value: own for own in Giving}) for word in _each(raw["impending"])]
    if not ways:
        raise Fault("`impending` is empty", "the choices are " + ", ".join(Giving))
    names = [reader.reference(name) for name in _each(fields.get("of", []))]
    direction = read_direction(reader, fields["direction"]) if "direction" in fields else None
    moment = _moment(reader, fields, path, mechanism)
    awaited = []
    for name in names or _may_let_go(mechanism, ways):
        body = mechanism.bodies.get(name)
        is_cord = body is None or isinstance(body.joint, Pin)
        if Giving.LIFT_OFF in ways and not is_cord:
            awaited.append(Reaches(Normal(subject=name), Setting(ZERO), falling=True))
        elif is_cord and {Giving.LIFT_OFF, Giving.SLACK} & set(ways):
            awaited.append(Reaches(Tension(subject=name), Setting(ZERO), falling=True))
    return Impending(path, tuple(ways), tuple(names), direction, moment, tuple(awaited))


def _may_let_go(mechanism: Mechanism, ways: list[Giving]) -> list[str]:
    """What holds both ways until it is asked about. Alone, it can only be what is meant."""
    if len(mechanism.bodies) != 1 or mechanism.constraints:
        return []
    (body,) = mechanism.bodies.values()
    lifts = Giving.LIFT_OFF in ways and isinstance(body.joint, Path | PinSlider)
    is_bob = isinstance(body.joint, Pin) and isinstance(body.shape, Pendulum)
    return [body.name] if lifts or (is_bob and Giving.SLACK in ways) else []


def _moment(
    reader: FileReader, fields: dict[str, Any], path: KeyPath, mechanism: Mechanism
) -> Question:
    timing = {key: fields[key] for key in ("when", "with") if key in fields}
    return read_question(reader, {"value": "t"} | timing, path, list(mechanism.coordinates))


def _each(raw: object) -> list[object]:
    return raw if isinstance(raw, list) else [raw]


def _without(table: dict[str, Any], key: str) -> dict[str, Any]:
    return {own: value for own, value in table.items() if own != key}
