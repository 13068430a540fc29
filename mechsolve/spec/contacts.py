"""Reads [[contacts]], and checks every element that rubs against the bodies."""

from collections.abc import Iterator, Mapping
from typing import Any

from mechsolve.algebra.sums import HALF, ZERO, Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.model.constraints import Band, BodyContact
from mechsolve.model.constraints.contact import Arc, Surface
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import PinFriction
from mechsolve.model.joints import Pin
from mechsolve.model.mechanism import Body
from mechsolve.model.rubbing import Rubbing
from mechsolve.model.shapes import Block, Round
from mechsolve.spec.reader import FileReader

Bodies = Mapping[str, Body]


def read_contacts(
    reader: FileReader, data: dict[str, Any], bodies: Bodies
) -> Iterator[BodyContact]:
    entries = data.get("contacts", [])
    if not isinstance(entries, list):
        hint = "begin each with [[contacts]], in double brackets"
        reader.faults.append(Fault("`contacts` must be a list of tables", hint, ("contacts",)))
        return
    for index, raw in enumerate(entries):
        reader.owner, reader.subscript = "contact", str(index + 1) if entries[1:] else ""
        if isinstance(raw, dict) and isinstance(raw.get("name"), str):
            reader.rubbing.append(raw["name"])  # questions may name it, even if it has a fault
        if contact := reader.element(BodyContact, raw, ("contacts", index)):
            with reader.at("contacts", index, "between"):
                yield fitted(reader, contact.in_order(), bodies, ("contacts", index))


def fitted(reader: FileReader, element: Any, bodies: Bodies, path: KeyPath) -> Any:
    """With what it needs to know of the bodies."""
    if not isinstance(element, Rubbing) or reader.faults:
        return element
    changes: dict[str, Any] = {"path": path}
    if element.friction and element.static_friction:
        spare = reader.scope.number(element.static_friction - element.friction)
        if spare is not None and spare < 0:
            message = "the static coefficient of friction is less than the kinetic one"
            raise Fault(message, "`friction` is the kinetic one")
    if isinstance(element, BodyContact):
        if element.name in bodies:
            raise Fault(f'a body is named "{element.name}" too', "rename the contact")
        first, second = element.between
        for part in element.between:
            if isinstance(part, Arc) and part.radius is None:
                _require_round(part.body, bodies)
        if isinstance(second, Surface):
            height = {"height": _face(second, bodies)}
            changes["between"] = first, second.model_copy(update=height)
    if isinstance(element, Band) and element.over.body != GROUND:
        _require_round(element.over.body, bodies)
        if any(bodies[element.over.body].shape.point(element.over.point)):
            raise Fault("a band lies on a drum's rim", f'write over = "{element.over.body}"')
    if isinstance(element, Band) and all(end.body == GROUND for end in element.between):
        raise Fault("both ends are on the ground, so nothing fixes its tension", "load one end")
    if isinstance(element, PinFriction):
        if element.on not in bodies or not isinstance(bodies[element.on].joint, Pin):
            raise Fault(f'"{element.on}" is not held by a pin', "name a body with a pin joint")
        changes["bearing"] = bodies[element.on].parent
    return element.model_copy(update=changes)


def _require_round(name: str, bodies: Bodies) -> None:
    if name not in bodies or not isinstance(bodies[name].shape, Round):
        raise Fault(f'"{name}" is not round', "use a disk, hoop or sphere")


def _face(surface: Surface, bodies: Bodies) -> Sum:
    """A block that is named without a point is touched on its face."""
    shape = bodies[surface.body].shape if surface.body in bodies else None
    slant, quarters = quarter_turns(surface.facing)
    if not isinstance(shape, Block) or surface.through.point or slant:
        return ZERO
    return HALF * ((shape.height if quarters % 2 else shape.width) or ZERO)
