"""Reads the state of a mechanism: motion, coordinates to keep, initial values, and the runs."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Closure, Constraint, Cord
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import Slot, Varies, choose
from mechsolve.model.mechanism import Body, FigureHints, FigureKind
from mechsolve.model.questions import Linearization, Setting, Simulation
from mechsolve.model.rubbing import Rubbing
from mechsolve.spec.cords import followers
from mechsolve.spec.expressions import canonical
from mechsolve.spec.reader import FileReader

MAX_DURATION = 1e7
DEFAULT_TOLERANCE = 1e-10
_LABEL_SIDES = {"right": 0.0, "above": math.pi / 2, "left": math.pi, "below": -math.pi / 2}


def read_motion(
    reader: FileReader, data: dict[str, Any], bodies: Mapping[str, Body], coordinates: list[Symbol]
) -> dict[Symbol, Sum]:
    laws: list[tuple[KeyPath, str, object]] = [
        ((*body.path, "motion"), body.joint.freedoms()[0].coordinate.name, raw["motion"])
        for body in bodies.values()
        if body.table == "supports" and "motion" in (raw := data["supports"][body.name])
    ]
    table = reader.table(data.get("motion", {}), ("motion",))
    laws += [(("motion", key), key, raw) for key, raw in table.items()]
    motion: dict[Symbol, Sum] = {}
    for path, key, raw in laws:
        with reader.at(*path):
            free = [q for q in coordinates if q not in motion]
            q = reader.variable(key, free, "a coordinate that is still free")
            dimension = reader.scope.dimension(q.name)
            slot = Slot(dimension, "motion", "", Varies.WITH_TIME, loose_literals=True)
            motion[q] = reader.setting(raw, slot).value
    return motion


def read_independent(
    reader: FileReader,
    data: dict[str, Any],
    free: list[Symbol],
    elements: Sequence[Constraint],
    bodies: Mapping[str, Body],
) -> tuple[Symbol, ...]:
    """Without the key, the first coordinates of the file that the constraints leave free."""
    if any(isinstance(element, Closure) for element in elements):
        return _kept_with_loops(reader, data, free)
    constraints = len(elements)
    wanted = len(free) - constraints
    with reader.at("independent"):
        if wanted < 0:
            hint = "remove a constraint, or a coordinate from [motion]"
            raise Fault(f"{constraints} constraints act on {len(free)} free coordinates", hint)
        if "independent" not in data:
            if any(isinstance(element, Rubbing) for element in elements):
                return ()  # they are chosen once the contacts are seated
            cords = [own for own in elements if isinstance(own, Cord)]
            if len(following := followers(data, cords, bodies, free)) == constraints:
                return tuple(q for q in free if q not in following)
            if constraints and wanted:
                names = ", ".join(f'"{q}"' for q in free[:wanted])
                hint = f"name {wanted} of them at the top of the file: independent = [{names}]"
                raise Fault("with constraints, say which coordinates to keep", hint, ())
            return tuple(free[:wanted])
        kept = _named_coordinates(reader, data["independent"], free)
        if len(set(kept)) != wanted or len(kept) != wanted:
            hint = f"{len(free)} free coordinates less {constraints} constraints leave {wanted}"
            raise Fault(f"`independent` must name {wanted} different coordinates", hint)
        return tuple(kept)
    return ()


def _kept_with_loops(
    reader: FileReader, data: dict[str, Any], free: list[Symbol]
) -> tuple[Symbol, ...]:
    """Loops may be redundant, so how many to keep is known only once they are assembled."""
    with reader.at("independent"):
        kept = _named_coordinates(reader, data.get("independent", []), free)
        if len(set(kept)) < len(kept):
            raise Fault("`independent` names a coordinate twice", "name each one once")
        return tuple(kept)
    return ()


def _named_coordinates(reader: FileReader, raw: object, free: list[Symbol]) -> list[Symbol]:
    names = raw if isinstance(raw, list) else [raw]
    return [reader.variable(str(name), free, "a free coordinate") for name in names]


def read_settings(
    reader: FileReader,
    raw: object,
    path: KeyPath,
    allowed: list[Symbol],
    what: str,
    varies: Varies = Varies.NEVER,
) -> dict[Symbol, Setting]:
    settings: dict[Symbol, Setting] = {}
    for key, value in reader.table(raw, path).items():
        with reader.at(*path, key):
            name = reader.variable(key, allowed, what)
            if name in settings:
                raise Fault(f'"{name}" is given twice', "θ and theta are one name; remove one")
            dimension = reader.scope.dimension(name.name)
            meaning = "angle" if dimension == dim.ANGLE else ""
            settings[name] = reader.setting(value, Slot(dimension, meaning, varies=varies))
    return settings


def with_speeds(coordinates: list[Symbol]) -> list[Symbol]:
    return [*coordinates, *map(dot, coordinates)]


def read_simulation(reader: FileReader, data: dict[str, Any]) -> Simulation | None:
    if "simulation" not in data:
        return None
    fields = reader.table(data["simulation"], ("simulation",), ["duration", "tolerance"])

    def number(key: str, default: object, slot: Slot, least: float, most: float) -> float | None:
        with reader.at("simulation", key), reader.scope.aside():
            if key not in fields and default is None:
                raise Fault(f"the key `{key}` is missing", 'add it, as in duration = "5 s"')
            found = reader.scope.number(reader.setting(fields.get(key, default), slot).value)
            if found is not None and not least <= found <= most:
                raise Fault(f"the {key} is {found:g}", f"keep it between {least:g} and {most:g}")
            return found
        return None

    duration = number("duration", None, Slot(dim.DURATION, "duration"), 1e-9, MAX_DURATION)
    tolerance = number("tolerance", DEFAULT_TOLERANCE, Slot(dim.NUMBER, "tolerance"), 1e-13, 1e-3)
    return Simulation(duration, tolerance) if duration and tolerance else None


def read_linearization(
    reader: FileReader, data: dict[str, Any], free: list[Symbol], given: list[Symbol]
) -> Linearization | None:
    if "linearize" not in data:
        return None
    fields = reader.table(data["linearize"], ("linearize",), ["about", "hold"])
    about, hold = (
        read_settings(reader, fields.get(key, {}), ("linearize", key), allowed, what)
        for key, allowed, what in (
            ("about", with_speeds(free), "a coordinate that is free, or its rate"),
            ("hold", given, "an input, a prescribed coordinate or its rate"),
        )
    )
    return Linearization(about, hold)


def read_figure(reader: FileReader, data: dict[str, Any], coordinates: list[Symbol]) -> FigureHints:
    fields = reader.table(data.get("figure", {}), ("figure",), ["pose", "labels", "show"])
    path = ("figure", "pose")
    pose = read_settings(reader, fields.get("pose", {}), path, coordinates, "a coordinate")
    labels = {}
    for name, side in reader.table(fields.get("labels", {}), ("figure", "labels")).items():
        with reader.at("figure", "labels", name):
            labels[canonical(name)] = choose(side, _LABEL_SIDES)
    kinds = {kind.value: kind for kind in FigureKind}
    shown, raw = frozenset(FigureKind), fields.get("show", list(kinds))
    with reader.at("figure", "show"):
        shown = frozenset(choose(word, kinds) for word in (raw if isinstance(raw, list) else [raw]))
    return FigureHints({q: reader.typical(given.value) for q, given in pose.items()}, labels, shown)
