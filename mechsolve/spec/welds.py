"""Makes one composite of bodies that are welded together, unless the file tells them apart."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.model import shapes
from mechsolve.model.composite import PARTS, Composite, Part
from mechsolve.model.fields import Place
from mechsolve.model.joints import Fixed, Pin, Rolling, TrackRolling
from mechsolve.model.mechanism import Body
from mechsolve.spec.composites import assembled
from mechsolve.spec.parts import find_entries
from mechsolve.spec.reader import FileReader

# The keys whose meaning is the same for a body and for all that is welded to it.
_OF_POINTS = {"to", "at", "between", "path", "over", "under", "around", "point", "about"}
_OF_POINTS |= {"position", "velocity", "speed", "acceleration", "relative_to", "displacement"}
_OF_TURNING = {"on", "against", "angular_velocity", "angular_acceleration"}
_OF_THE_ROOT = {"reaction", "normal", "friction", "least_mu", "rim", "angle", "turns"}
_NO_REFERENCES = {"label", "name", "shape", "type", "title"}
_SIZES = ("length", "radius", "width", "height")


def welded(reader: FileReader, data: dict[str, Any], bodies: dict[str, Body]) -> dict[str, Body]:
    """A full solution, or a list of sections, gives the force in every joint, and so keeps them."""
    entries = [entry for _, entry in find_entries(data)]
    in_full = any(isinstance(own, str) and own not in reader.scope.entries for own in entries)
    answers = data.get("answers")
    if reader.faults or not entries or in_full or "events" in data or "contacts" in data:
        return bodies
    if isinstance(answers, dict) and "reactions" in answers:
        return bodies
    for number, name in enumerate(list(bodies), 1):
        if name in bodies and not isinstance(bodies[name].joint, Fixed):
            group = list(_group(bodies, bodies[name]))
            if group[1:] and _is_one(data, bodies, group):
                reader.owner = name
                reader.subscript = str(number) if len(bodies) > len(group) else ""
                with reader.at(*group[0].path):
                    bodies = _merged(reader, data, bodies, group)
    return bodies


def _group(bodies: dict[str, Body], body: Body) -> Iterator[Body]:
    yield body
    for child in bodies.values():
        if child.parent == body.name and isinstance(child.joint, Fixed):
            yield from _group(bodies, child)


def _strings(raw: object, key: str = "") -> Iterator[tuple[str, str]]:
    """Each with the key that holds it."""
    if isinstance(raw, dict):
        for own, entry in raw.items():
            yield from _strings(entry, own) if own != "labels" else ()
    elif isinstance(raw, list):
        for entry in raw:
            yield from _strings(entry, key)
    elif isinstance(raw, str) and key not in _NO_REFERENCES:
        yield key, raw.strip()


def _is_one(data: dict[str, Any], bodies: dict[str, Body], group: list[Body]) -> bool:
    names, root = {body.name for body in group}, group[0]
    for key, text in _strings(data):
        name = text.partition(".")[0]
        alike = key in _OF_POINTS | _OF_TURNING or (name == root.name and key in _OF_THE_ROOT)
        if name in names and not alike:
            return False
    riders = [own for own in bodies.values() if own.parent in names and own.name not in names]
    letters = [point for body in group for point in body.shape.points]
    return (
        all(_parts(body.shape) for body in group)
        and any(body.shape.mass for body in group)
        and all(isinstance(own.joint, Pin) and not own.joint.relative for own in riders)
        and isinstance(root.joint, Pin | Rolling | TrackRolling)
        and root.table == "bodies"
        and len(set(letters)) == len(letters)
        and not any(str(own.get("type")) == "gear" for own in _constraints(data))
    )


def _constraints(data: dict[str, Any]) -> list[dict[str, Any]]:
    raw = data.get("constraints")
    return [own for own in raw if isinstance(own, dict)] if isinstance(raw, list) else []


def _parts(shape: shapes.Shape) -> list[Part]:
    """None, where the file gives no outline or moves the centre of mass."""
    if shape.given_com or shape.about != "com":
        return []
    if isinstance(shape, Composite):
        return list(shape.parts) if shape.mass and not shape.states_inertia else []
    sizes = {key: getattr(shape, key) for key in _SIZES if hasattr(shape, key)}
    kind = {"block": "rectangle"}.get(shape.kind, shape.kind)
    if kind not in PARTS or None in sizes.values() or (shape.states_inertia and not shape.mass):
        return []
    stated: dict[str, Any] = {
        "inertia": shape.given_inertia,
        "radius_of_gyration": shape.radius_of_gyration,
    }
    return [PARTS[kind].model_construct(amount=shape.mass, **sizes, **stated)]


def _merged(
    reader: FileReader, data: dict[str, Any], bodies: dict[str, Body], group: list[Body]
) -> dict[str, Body]:
    root = group[0]
    frames: dict[str, tuple[Vec, Sum]] = {root.name: (Vec(), ZERO)}

    def moved(body: str, point: tuple[Sum, Sum]) -> tuple[Sum, Sum]:
        origin, angle = frames[body]
        whole = origin + Vec.in_frame(point, angle)
        return tidy(whole.x), tidy(whole.y)

    parts, points, labels = [], {}, {}
    named = {text for _, text in _strings(data)}
    for body in group:
        name, shape, joint = body.name, body.shape, body.joint
        if isinstance(joint, Fixed):
            angle = frames[body.parent][1] + joint.angle
            to = Vec.in_frame(moved(body.parent, bodies[body.parent].shape.point(joint.to.point)))
            frames[name] = to - Vec.in_frame(shape.point(joint.at), angle), angle
        for part in _parts(shape):
            turned = "angle" if getattr(part, "axis", None) is None else "axis"
            update: dict[str, Any] = {
                "at": moved(name, part.at),
                turned: part.heading + frames[name][1],
            }
            update["around"] = part.around and moved(name, part.around)
            if not isinstance(shape, Composite):
                update["label"] = shape.label or reader.text(name.replace("_", " "))
            parts.append(part.model_copy(update=update))
        for point in ("", "com", *shape.own_points, *shape.points):
            keeps = point in shape.points or (body is root and point != "com")
            own = point if keeps else f"{name} {point}".strip()
            used = f"{name}.{point}".rstrip(".") in named or point in (joint.at, *shape.labels)
            if own and (used or point in shape.points or f"{name}.centre" in named):
                points[own] = moved(name, shape.point(point))
            if point in shape.labels:
                labels[own] = shape.labels[point]
            reader.welded[Place(name, point)] = Place(root.name, own)
    plain = shapes.Plate.model_construct(points=points, labels=labels, label=root.shape.label)
    whole: shapes.Shape = assembled(
        reader, plain, parts, None, isinstance(root.shape, shapes.Round)
    )
    if isinstance(root.shape, shapes.Round):
        whole = whole.model_copy(update={"radius": root.shape.radius})
    joint = root.joint.model_copy(update={"at": reader.welded[root.anchor].point})
    found = {}
    for name, body in bodies.items():
        if body is root:
            found[name] = replace(root, shape=whole, joint=joint)
        elif name not in frames:
            place = reader.welded.get(body.joint.to, body.joint.to)
            found[name] = replace(body, joint=body.joint.model_copy(update={"to": place}))
    return found
