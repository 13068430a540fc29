"""Reads [task], [transfers], [euler] and [claims]."""

from typing import Any

from sympy import Symbol

from mechsolve.algebra.spatial import Vector
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.arm_questions import ROWS, EulerAngles, Task, Transfer
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Slot, Varies, choose
from mechsolve.model.manipulator import Manipulator
from mechsolve.spec.arms.table import Table
from mechsolve.spec.arms.values import constant, entries
from mechsolve.spec.expressions import parse
from mechsolve.spec.reader import FileReader
from mechsolve.spec.settings import read_settings, with_speeds
from mechsolve.spec.translate import to_sum

_AXES = {"x": 0, "y": 1, "z": 2}
_TWIST = {"velocity": dim.SPEED, "angular_velocity": dim.RATE}
_WRENCH = {"force": dim.FORCE, "moment": dim.TORQUE}


def read_task(reader: FileReader, raw: object, arm: Manipulator) -> Task:
    table = Table(reader, raw, ("task",), ["rows", "frame", "torques"])

    def torques(given: object) -> tuple[Sum, ...]:
        moving = [arm.links[i].coordinate for i in arm.tool_movers]
        parts = entries(given, len(moving), "one for each of " + ", ".join(map(str, moving)))
        slots = (Slot(dim.ENERGY / arm.coordinates[q], "torque") for q in moving)
        return tuple(reader.setting(*pair).value for pair in zip(parts, slots, strict=True))

    frame = table.word("frame", "base", "tool") if "frame" in table else None
    return Task(table.get("rows", _rows, None), frame, table.get("torques", torques, None))


def _rows(raw: object) -> tuple[int, ...]:
    if not isinstance(raw, list) or not raw:
        raise Fault("this must be a list of rows", 'write ["x", "y"], from ' + ", ".join(ROWS))
    rows = [choose(row, {name: index for index, name in enumerate(ROWS)}) for row in raw]
    if rows != sorted(set(rows)):
        raise Fault("the rows are repeated or out of order", "keep to the order " + ", ".join(ROWS))
    return tuple(rows)


def read_transfers(
    reader: FileReader, data: dict[str, Any], arm: Manipulator
) -> dict[str, Transfer]:
    found = {}
    for name, raw in reader.table(data["transfers"], ("transfers",)).items():
        with reader.at("transfers", name):
            keys = ["from", "to", "position", "turns", *_TWIST, *_WRENCH]
            found[name] = _transfer(Table(reader, raw, ("transfers", reader.name(name)), keys), arm)
    return found


def _transfer(table: Table, arm: Manipulator) -> Transfer:
    reader = table.reader
    loose = "position" in table or "turns" in table or not arm.links
    numbered = [*map(str, range(len(arm.links) + 1)), "tool"]
    frames = {"a": "A", "b": "B"} if loose else {n: n for n in numbered} | {"base": "0"}
    for key in () if loose else ("from", "to"):
        table.require(key, 'give a frame\'s number or "tool"; or else `position` and `turns`')
    source = table.get("from", lambda raw: choose(raw, frames), "A")
    target = table.get("to", lambda raw: choose(raw, frames), "B" if source == "A" else "A")
    if source == target:
        raise Fault("`from` and `to` are the same frame", "change one of them")

    def vector(key: str, dimension: Dimension) -> Vector:
        def read(raw: object) -> Vector:
            slot, parts = Slot(dimension, key), entries(raw, 3, "[x, y, z]")
            return Vector(*(reader.setting(part, slot).value for part in parts))

        return table.get(key, read, read([0, 0, 0]))

    def pair(keys: dict[str, Dimension]) -> tuple[Vector, Vector] | None:
        first, second = (vector(*item) for item in keys.items())
        return (first, second) if any(key in table for key in keys) else None

    turns: tuple[tuple[int, Sum], ...] = table.get("turns", lambda raw: _turns(reader, raw), ())
    position = vector("position", dim.LENGTH)
    return Transfer(source, target, turns, position, pair(_TWIST), pair(_WRENCH))


def _turns(reader: FileReader, raw: object) -> tuple[tuple[int, Sum], ...]:
    given: list[Any] = raw if isinstance(raw, list) else [raw]
    if len(given) > 3 or not all(isinstance(turn, dict) and len(turn) == 1 for turn in given):
        hint = 'write [{ z = "30 deg" }, { x = "alpha" }], with up to three turns'
        raise Fault("each turn has one axis and its angle", hint)
    return tuple(
        (choose(axis, _AXES), constant(reader, angle, Slot(dim.ANGLE, "angle", stem)))
        for turn, stem in zip(given, ("alpha", "beta", "gamma"), strict=False)
        for axis, angle in turn.items()
    )


def read_euler(reader: FileReader, raw: object) -> EulerAngles | None:
    table = Table(reader, raw, ("euler",), ["axes", "angles", "about", "state"])
    table.require("axes", 'add the axes in their order, as in axes = "zyz"')
    table.require("angles", 'name them, as in angles = ["phi", "theta", "psi"]')

    def angles(given: object) -> tuple[Symbol, ...]:
        names = tuple(map(reader.coordinate, entries(given, 3, '["phi", "theta", "psi"]')))
        for name in names:
            reader.scope.entries[name.name].inferred = dim.ANGLE
        return names

    axes, names = table.get("axes", _axes, None), table.get("angles", angles, None)
    if not axes or not names:
        return None
    state = None
    if "state" in table:
        path, what = ("euler", "state"), "one of the angles or its rate"
        given = read_settings(reader, table.given["state"], path, with_speeds(list(names)), what)
        state = {name: setting.value for name, setting in given.items()}
    return EulerAngles(axes, names, table.word("about", "moving", "fixed") == "fixed", state)


def _axes(raw: object) -> tuple[int, ...]:
    letters = str(raw).lower().replace("-", "").strip()
    if len(letters) != 3 or set(letters) - set(_AXES) or letters[1] in letters[::2]:
        hint = 'write three of x, y and z, with no two alike in a row, as in "zyz"'
        raise Fault(f'"{raw}" is no sequence of Euler axes', hint)
    return tuple(_AXES[letter] for letter in letters)


def read_claims(reader: FileReader, raw: object, arm: Manipulator) -> dict[Symbol, Sum]:
    """Someone's formula for a joint's effort. Its dimensions are for the solution to judge."""
    table = Table(reader, raw, ("claims",), [q.name for q in arm.coordinates])

    def formula(given: object) -> Sum:
        if not isinstance(given, str):
            raise Fault("a claim is a formula in quotes", "write the joint's torque or force")
        node = parse(given)
        reader.scope.check_names(node, Varies.WITH_STATE, orders=2)
        return to_sum(node)

    return {q: table.get(q.name, formula, Sum()) for q in arm.coordinates if q.name in table}
