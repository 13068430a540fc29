"""Reads what acts between the bodies: [[forces]] and [[constraints]]."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from mechsolve.model.constraints import CONSTRAINTS, Constraint, Gear
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Rim, choose
from mechsolve.model.forces import FORCES, AppliedForce, Force
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Round
from mechsolve.spec.reader import FileReader

A = TypeVar("A", Force, Constraint)


def read_attachments(
    reader: FileReader, data: dict[str, Any], bodies: Mapping[str, Body]
) -> tuple[tuple[Force, ...], tuple[Constraint, ...]]:
    forces = tuple(_elements(reader, data, "forces", FORCES, bodies))
    constraints = tuple(_elements(reader, data, "constraints", CONSTRAINTS, bodies))
    names = [f.name for f in forces if f.name] + [c.name for c in constraints if c.name]
    for name in dict.fromkeys(names):
        if names.count(name) > 1:
            message = f'two forces or constraints are named "{name}"'
            reader.faults.append(Fault(message, "rename one of them", ("forces",)))
    return forces, constraints


def _elements(
    reader: FileReader,
    data: dict[str, Any],
    table: str,
    kinds: dict[str, type[A]],
    bodies: Mapping[str, Body],
) -> Iterator[A]:
    entries = data.get(table, [])
    if not isinstance(entries, list):
        hint = f"begin each with [[{table}]], in double brackets"
        reader.faults.append(Fault(f"`{table}` must be a list of tables", hint, (table,)))
        return
    tables = [dict(reader.table(raw, (table, i))) for i, raw in enumerate(entries)]
    words = [str(fields.pop("type", "")).strip().lower().replace("_", "-") for fields in tables]
    for index, (word, fields) in enumerate(zip(words, tables, strict=True)):
        reader.owner = word.replace("-", " ")
        reader.subscript = str(words[: index + 1].count(word)) * (words.count(word) > 1)
        element = None
        with reader.at(table, index, "type"):
            if not word:
                raise Fault("the key `type` is missing", "the choices are " + ", ".join(kinds))
            element = reader.element(choose(word, kinds), fields, (table, index))
        if element is not None:
            with reader.at(table, index, "between"):
                yield _checked(reader, element, bodies)


def _checked(reader: FileReader, element: Any, bodies: Mapping[str, Body]) -> Any:
    def radius(name: str) -> float:
        shape = bodies[name].shape if name in bodies else None
        if not isinstance(shape, Round):
            raise Fault(f'"{name}" is not round', "use a disk, hoop or sphere, or give a `radius`")
        return reader.typical(shape.radius)

    if reader.faults:
        return element
    for end in getattr(element, "between", None) or [getattr(element, "at", None)]:
        if isinstance(end, Rim):
            if end.radius is None:
                radius(end.body)
            along = element.direction if isinstance(element, AppliedForce) else element.along
            if abs(math.sin(reader.typical(along - end.side))) < 1e-9:
                hint = "a cord that runs up leaves on the left or right, not the top or bottom"
                raise Fault("the cord cannot leave the rim on that side", hint)
    if isinstance(element, Gear):
        first, second = map(radius, element.between)
        return element.model_copy(update={"first_is_ring": first > second})
    return element
