"""Reads the ground, the bodies and their joints, and puts them in the order of their tree."""

from typing import Any

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import sin
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.mass_properties import MASS_PROPERTIES
from mechsolve.model.composite import Composite
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import GROUND, SIDES, choose
from mechsolve.model.joints import JOINTS, Joint, Path, Rolling, TrackRolling
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import SHAPES, Ground, Particle, Plate, Round, Shape
from mechsolve.model.system import signs_of
from mechsolve.spec.composites import is_composite, read_composite, read_mass
from mechsolve.spec.cords import winds_a_cord
from mechsolve.spec.parts import find_entries
from mechsolve.spec.reader import FileReader

MAX_BODIES = 200
_LOOSE = {"type": "fixed", "to": GROUND}


def declare_points(reader: FileReader, data: dict[str, Any]) -> None:
    """Bodies may be given in any order, so every point's name is noted first."""
    ground = reader.table(data.get(GROUND, {}), (GROUND,))
    reader.points[GROUND] = _own_points(ground)
    reader.unplaced = [] if "instant" in data else None
    for table in ("supports", "bodies"):
        for name, raw in reader.table(data.get(table, {}), (table,)).items():
            with reader.at(table, name):
                if name in reader.points or "." in name or not name.strip():
                    hint = "each body needs a name of its own, without a full stop"
                    raise Fault(f'a body cannot be named "{name}"', hint)
                reader.text(name.replace("$", r"\$"))
                fields = raw if isinstance(raw, dict) else {}
                word = fields.get("shape", "particle" if table == "supports" else "")
                shape = SHAPES.get(str(word).strip().lower())
                shape = Composite if is_composite(fields) else shape
                reader.points[name] = (
                    [*_own_points(fields), *shape.own_points, "com"] if shape else None
                )
                if shape and issubclass(shape, Round) and "instant" in data and "radius" in fields:
                    reader.points[name] = [*(reader.points[name] or ()), *SIDES]


def coordinate_names(data: dict[str, Any]) -> list[str]:
    """What the file calls its coordinates, for the names that are made up before they are read."""
    found: list[Any] = []
    for table in (data.get("bodies"), data.get("supports")):
        for body in table.values() if isinstance(table, dict) else ():
            joint = body.get("joint", body) if isinstance(body, dict) else None
            if isinstance(joint, dict):
                several = joint.get("coordinates")
                found += [
                    joint.get("coordinate"),
                    joint.get("spin"),
                    joint.get("height"),
                    *(several if isinstance(several, list) else ()),
                ]
    return [name for name in found if isinstance(name, str)]


def read_ground(reader: FileReader, data: dict[str, Any]) -> Shape:
    reader.owner, reader.subscript = "", ""
    raw = data.get(GROUND, {})
    given = reader.table(raw, (GROUND,), ["points", "labels"]) if isinstance(raw, dict) else {}
    return reader.element(Ground, given, (GROUND,)) or Ground.model_validate({})


def read_bodies(reader: FileReader, data: dict[str, Any], gravity: Sum) -> dict[str, Body]:
    tables = {t: raw for t in ("supports", "bodies") if isinstance(raw := data.get(t), dict)}
    if not tables.get("bodies") or sum(map(len, tables.values())) > MAX_BODIES:
        hint = "describe each body in a table such as [bodies.cart], with a shape, mass and joint"
        message = f"a problem needs from 1 to {MAX_BODIES} bodies"
        reader.faults.append(Fault(message, hint, ("bodies",)))
        return {}
    bodies, light = {}, {"mass": 0} if _is_kinematic(data) else {}
    for table, entries in tables.items():
        for number, (name, raw) in enumerate(entries.items(), _first_number(data)):
            reader.owner, reader.subscript = name, (str(number) if len(entries) > 1 else "")
            fields = (light if table == "bodies" else {}) | reader.table(raw, (table, name))
            if table == "bodies" and "joint" not in fields and _only_weighs(data):
                fields["joint"] = _LOOSE
            if name in reader.points and name != GROUND and isinstance(raw, dict):
                read = _support if table == "supports" else _body
                if body := read(reader, name, fields, gravity):
                    bodies[name] = body
    return _in_tree_order(reader, bodies)


def _first_number(data: dict[str, Any]) -> int:
    """In a linkage the frame is link 1."""
    entries = raw if isinstance(raw := data.get("constraints"), list) else []
    kinds = (str(entry.get("type")).lower() for entry in entries if isinstance(entry, dict))
    return 1 + any(kind in ("pin", "slot", "link") for kind in kinds)


def _is_kinematic(data: dict[str, Any]) -> bool:
    """With no mass anywhere, a file is about given motion alone, or about a projectile."""
    tables = [raw for raw in data["bodies"].values() if isinstance(raw, dict)]
    if any(raw.keys() & {"mass", "weight", "inertia", "parts", "density"} for raw in tables):
        return False
    if "gravity" in data:
        joints = [raw["joint"] for raw in tables if isinstance(raw.get("joint"), dict)]
        flies = any(str(joint.get("type")).lower() == "free" for joint in joints)
        return flies and "forces" not in data
    is_moved = bool(data.keys() & {"motion", "instant"})
    if "constraints" in data:
        return is_moved or winds_a_cord(data)
    forces = data.get("forces", [])
    kinds = (
        [own.get("type") for own in forces if isinstance(own, dict)]
        if isinstance(forces, list)
        else []
    )
    # The gradient of a potential needs no mass.
    return is_moved and ("forces" not in data or ("instant" in data and kinds == ["potential"]))


def _only_weighs(data: dict[str, Any]) -> bool:
    """Whether it asks only for mass properties, so that nothing need hold its bodies."""
    kinds = {own.kind for own in MASS_PROPERTIES}
    entries = [entry for _, entry in find_entries(data)]
    conditions = data.get("conditions")
    entries += conditions if isinstance(conditions, list) else []
    tables = [entry for entry in entries if isinstance(entry, dict) and "value" not in entry]
    return bool(tables) and all(kinds & table.keys() for table in tables)


def _own_points(fields: dict[str, Any]) -> list[str]:
    return list(points) if isinstance(points := fields.get("points"), dict) else []


def _body(reader: FileReader, name: str, fields: dict[str, Any], gravity: Sum) -> Body | None:
    path = ("bodies", name)
    raw_joint = fields.pop("joint", None)
    shape: Shape | None = None
    if is_composite(fields):
        rolls = isinstance(raw_joint, dict) and raw_joint.get("type") in ("rolling", "skidding")
        with reader.at(*path):
            shape = read_composite(reader, fields, path, gravity, rolls)
    else:
        shape = _simple_shape(reader, name, fields, gravity, raw_joint)
    with reader.at(*path, "labels"):
        for point in shape.labels if shape else ():
            reader.point(name, point)
    with reader.at(*path):
        shape = shape and _with_stated_inertia(reader, name, shape)
    joint = read_joint(reader, name, raw_joint, (*path, "joint"), shape)
    if joint and raw_joint is _LOOSE:
        joint = joint.model_copy(update={"loose": True})
    return Body(name, shape, joint) if shape and joint else None


def _with_stated_inertia(reader: FileReader, name: str, shape: Shape) -> Shape:
    if shape.given_inertia is not None and shape.radius_of_gyration is not None:
        raise Fault("only one of `inertia` and `radius_of_gyration` is needed", "remove one")
    if shape.about != "com" and not shape.states_inertia:
        hint = "give the `inertia` or the `radius_of_gyration` about that point"
        raise Fault("nothing is given `about` this point", hint, ("about",))
    point = "" if shape.about == name else reader.point(name, shape.about.removeprefix(f"{name}."))
    shape = shape.model_copy(update={"about": point})
    if shape.about != "com" and (reader.scope.number(shape.inertia) or 0) < -1e-12:
        message = "the inertia about this point is less than that of its mass put at its centre"
        raise Fault(message, "check it, and the centre of mass `com`", ("about",))
    return shape


def _needs_no_radius(fields: dict[str, Any], joint: object) -> bool:
    """A flywheel on an axle, whose inertia is given."""
    is_pinned = isinstance(joint, dict) and joint.get("type") == "pin"
    has_inertia = bool(fields.keys() & {"inertia", "radius_of_gyration"}) or fields.get("mass") == 0
    return is_pinned and has_inertia and "points" not in fields


def _simple_shape(
    reader: FileReader, name: str, fields: dict[str, Any], gravity: Sum, joint: object
) -> Shape | None:
    path, raw_weight, shape = ("bodies", name), fields.pop("weight", None), None
    with reader.at(*path, "shape"):
        kind = choose(_required(fields, "shape", 'shape = "block"'), SHAPES)
        if issubclass(kind, Round) and "radius" not in fields and _needs_no_radius(fields, joint):
            kind = Plate  # which is drawn round, as it has no points
        shape = reader.element(kind, fields, path)
    with reader.at(*path, "weight"):
        if (raw_weight is None) == ("mass" not in fields):
            hint = "give its `mass` or its `weight`; a light link has mass = 0"
            raise Fault(f'"{name}" needs either a mass or a weight', hint)
        if raw_weight is not None:
            mass = read_mass(reader, {"weight": raw_weight}, gravity)
            shape = shape and shape.model_copy(update={"mass": mass})
    return shape


def _support(reader: FileReader, name: str, fields: dict[str, Any], _: Sum) -> Body | None:
    """A support that is moved along a line: a light point on a slider. [motion] gives the law."""
    path = ("supports", name)
    keys = ["to", "axis", "coordinate", "motion", "points", "label", "labels"]
    fields = reader.table(fields, path, keys)
    own = {key: fields.pop(key) for key in ("points", "label", "labels") if key in fields}
    with reader.at(*path):
        _required(fields, "motion", 'motion = "Y*sin(omega*t)"')
    shape = reader.element(Particle, own, path)
    joint = read_joint(reader, name, {"type": "slider", "to": GROUND} | fields, path, shape)
    return Body(name, shape, joint, "supports") if shape and joint else None


def read_joint(
    reader: FileReader, name: str, raw: object, path: KeyPath, shape: Shape | None
) -> Joint | None:
    with reader.at(*path):
        if not isinstance(raw, dict):
            hint = 'add one, such as joint = { type = "pin", to = "ground", coordinate = "theta" }'
            raise Fault(f'"{name}" needs a joint', hint)
        fields = dict(raw)
        kind = choose(_required(fields, "type", 'type = "pin"'), JOINTS)
        if kind is Rolling and "track" in fields:
            kind = TrackRolling
        if kind is Rolling and "friction" in fields:
            hint = 'to let it slip, use type = "skidding" and name its turn, as in spin = "theta"'
            raise Fault("a rolling joint never slips, so it takes no `friction`", hint)
        update: dict[str, Any] = {}
        if issubclass(kind, Rolling) and "on" in fields and "to" not in fields:
            fields["to"], update["from_surface"] = fields.pop("on"), True
        joint = reader.element(kind, fields, path)
        if joint is None or shape is None:
            return None
        update["at"] = reader.point(name, joint.at.removeprefix(f"{name}."))
        if isinstance(joint, Path):
            update["by_angle"] = reader.scope.dimension(joint.coordinate.name) == dim.ANGLE
        for coordinate, dimension in joint.model_copy(update=update).freedoms():
            reader.scope.entries[coordinate.name].inferred = dimension
        settled = joint.model_copy(update=update).settled(shape, reader.typical)
        _require_real(settled, shape, signs_of(reader.scope.parameters()))
        return settled
    return None


def _require_real(joint: Joint, shape: Shape, signs: Signs) -> None:
    for value, fault, may_vanish in joint.sizes(shape):
        if (sign := signs.of(value)) == -1 or (sign == 0 and not may_vanish):
            raise fault
    if isinstance(joint, Rolling) and signs.of(sin(joint.surface - joint.axis)) is None:
        raise Fault(
            "which side of the axis the surface lies on depends on the values of the symbols",
            "give `surface` as the axis plus or minus pi/2",
            ("surface",),
        )


def _required(fields: dict[str, Any], key: str, example: str) -> object:
    if key not in fields:
        raise Fault(f"the key `{key}` is missing", f"add it, as in {example}")
    return fields.pop(key)


def _in_tree_order(reader: FileReader, bodies: dict[str, Body]) -> dict[str, Body]:
    ordered: dict[str, Body] = {}
    waiting = dict(bodies)
    while ready := next((b for b in waiting.values() if b.parent not in waiting), None):
        ordered[ready.name] = waiting.pop(ready.name)
    if waiting:
        reader.faults.append(
            Fault(
                f"the joints of {', '.join(waiting)} do not lead to the ground",
                "each body's `to` must be the ground or a body nearer to it",
                (*next(iter(waiting.values())).path, "joint"),
            )
        )
    return ordered
