"""Reads what acts between the bodies: [[forces]] and [[constraints]]."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from mechsolve.algebra.sums import Sum
from mechsolve.model.constraints import CONSTRAINTS, Constraint, Cord, Gear, SlotConstraint
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, Rim, choose, upper_side
from mechsolve.model.forces import FORCES, AppliedForce, AppliedTorque, Drag, Force
from mechsolve.model.forces.streams import Stream
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.rubbing import Rubbing
from mechsolve.model.shapes import Round
from mechsolve.model.system import signs_of
from mechsolve.spec.contacts import fitted, read_contacts
from mechsolve.spec.reader import FileReader

A = TypeVar("A", Force, Constraint)


def read_attachments(
    reader: FileReader, data: dict[str, Any], bodies: Mapping[str, Body]
) -> tuple[tuple[Force, ...], tuple[Constraint, ...]]:
    forces = tuple(_elements(reader, data, "forces", FORCES, bodies))
    constraints = tuple(_elements(reader, data, "constraints", CONSTRAINTS, bodies))
    constraints += tuple(read_contacts(reader, data, bodies))
    reader.rubbing += [own.name for own in (*forces, *constraints) if isinstance(own, Rubbing)]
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
        reader.subscript = str(words[: index + 1].count(word)) if words.count(word) > 1 else ""
        element = None
        with reader.at(table, index, "type"):
            if not word:
                raise Fault("the key `type` is missing", "the choices are " + ", ".join(kinds))
            element = reader.element(choose(word, kinds), fields, (table, index))
        if element is not None:
            with reader.at(table, index, "between"):
                yield fitted(reader, _checked(reader, element, bodies), bodies, (table, index))


def _checked(reader: FileReader, element: Any, bodies: Mapping[str, Body]) -> Any:
    def radius(name: str) -> Sum:
        shape = bodies[name].shape if name in bodies else None
        if not isinstance(shape, Round):
            raise Fault(f'"{name}" is not round', "use a disk, hoop or sphere, or give a `radius`")
        return shape.radius

    if reader.faults or isinstance(element, Cord):
        return element
    for end in getattr(element, "between", None) or [getattr(element, "at", None)]:
        if isinstance(end, Rim):
            if end.radius is None:
                radius(end.body)
            along = (
                element.direction if isinstance(element, AppliedForce | Stream) else element.along
            )
            if abs(math.sin(reader.typical(along - end.side))) < 1e-9:
                hint = "a cord that runs up leaves on the left or right, not the top or bottom"
                raise Fault("the cord cannot leave the rim on that side", hint)
    if isinstance(element, Gear):
        first, second = map(radius, element.between)
        sizes = (size for body in bodies.values() for size in body.sizes)
        if element.internal and signs_of(reader.scope.parameters(), sizes).of(first - second) == 1:
            return element.model_copy(update={"between": element.between[::-1]})
    if isinstance(element, SlotConstraint):
        return element.model_copy(update={"side": upper_side(reader.typical(element.axis))})
    return element


def idle_forces(mechanism: Mechanism) -> Iterator[Fault]:
    """The forces that act on no body, which the author cannot have meant."""
    supports = {name for name, body in mechanism.bodies.items() if body.table == "supports"}
    for index, force in enumerate(mechanism.forces):
        key, names = _acted_on(force)
        path, kind = ("forces", index, key), force.kind.replace("-", " ")
        hint = f'name a body in `{key}`, such as "{list(mechanism.bodies)[-1]}"'
        if names == {GROUND}:
            yield Fault(f"this {kind} acts on the ground, so it moves nothing", hint, path)
        elif isinstance(force, AppliedTorque) and force.on == force.against:
            message = f'this torque acts on "{force.on}" and against it, so it cancels itself'
            yield Fault(message, "remove `against`, or name another body there", path)
        elif names and names <= {GROUND, *supports} and not _is_asked(mechanism, force):
            yield Fault(
                f'this {kind} acts only on the support "{min(names & supports)}", '
                "whose motion is prescribed, so it moves nothing",
                f"{hint}; or ask for the support's `drive`, which it does change",
                path,
            )


def _acted_on(force: Force) -> tuple[str, set[str]]:
    """The key that places a force, and the bodies that it loads."""
    if isinstance(force, AppliedTorque):
        return "on", {force.on, force.against}
    if isinstance(force, AppliedForce | Stream | Drag):
        return "at", {force.at.body}
    return "between", {getattr(end, "body", end) for end in getattr(force, "between", ())}


def _is_asked(mechanism: Mechanism, force: Force) -> bool:
    """Whether the file wants this force itself, or those that hold and move its supports."""
    find = mechanism.find or ()
    questions = mechanism.posed
    return (
        "reactions" in find
        or any(path[0] in ("drives", "reactions") for path in mechanism.answers)
        or any(q.kind in ("drive", "reaction") or q.subject == force.name for q in questions)
    )
