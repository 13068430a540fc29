"""Reads a mechanism's file from top to bottom, and reports all that is wrong with it at once."""

import math
import re
from collections import Counter
from typing import Any

from mechsolve.algebra.sums import ZERO, Sum, inside, symbol
from mechsolve.algebra.trig import PI, is_wave
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import Slot, Varies
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.quantities import Namer, Unit, Units
from mechsolve.spec import bodies as body_tables
from mechsolve.spec import settings
from mechsolve.spec.attachments import read_attachments
from mechsolve.spec.diagnostics import BadInput, Diagnostic
from mechsolve.spec.expressions import canonical
from mechsolve.spec.questions import read_answers, read_find
from mechsolve.spec.reader import FileReader
from mechsolve.spec.scope import AlreadyReported
from mechsolve.spec.source import Source
from mechsolve.spec.units import CUSTOMARY

_VALUES = ["format", "kind", "title", "statement", "gravity", "symbols", "independent", "find"]
_TABLES = ["parameters", "inputs", "ground", "bodies", "supports", "forces", "constraints"]
_TABLES += ["motion", "initial", "simulation", "linearize", "answers", "figure"]


def read_mechanism(source: Source) -> tuple[Mechanism, list[Diagnostic]]:
    """The mechanism, and the warnings about its file."""
    reader = FileReader()
    data = reader.table(source.data, (), _VALUES + _TABLES)
    prose = {}
    for key in ("title", "statement"):
        with reader.at(key):
            try:
                prose[key] = reader.text(data[key]) if key in data else None
            except Fault as fault:
                raise Fault(f"{key}: {fault.message}", fault.hint) from None
    _declare_names(reader, data)
    body_tables.declare_points(reader, data)
    gravity = ZERO
    with reader.at("gravity"):
        gravity = _gravity(reader, data)
    bodies = body_tables.read_bodies(reader, data, gravity or Sum.of(int("gravity" in data)))
    ground = body_tables.read_ground(reader, data)
    forces, constraints = read_attachments(reader, data, bodies)

    reader.owner = ""
    entries = reader.scope.entries
    declared = [symbol(name) for name, entry in entries.items() if entry.kind == "coordinate"]
    # In the tree's order, unless a broken body has dropped out of it.
    in_tree = [q for body in bodies.values() for q, _ in body.joint.freedoms()]
    coordinates = in_tree + [q for q in declared if q not in in_tree]
    if not reader.faults:
        _check_dimensions(reader)
    _stop_if_unreadable(
        reader, source, complete=len(in_tree) == len(body_tables.coordinate_names(data))
    )
    motion = settings.read_motion(reader, data, bodies, coordinates)
    free = [q for q in coordinates if q not in motion]
    inputs = [symbol(name) for name, entry in entries.items() if entry.kind == "input"]
    independent = (
        () if reader.faults else settings.read_independent(reader, data, free, len(constraints))
    )
    states = settings.with_speeds(coordinates)
    parts: dict[str, Any] = {
        "initial": settings.read_settings(
            reader, data.get("initial", {}), ("initial",), states, "a coordinate or its rate"
        ),
        "simulation": settings.read_simulation(reader, data),
        "linearization": settings.read_linearization(
            reader, data, free, inputs + settings.with_speeds(list(motion))
        ),
        "find": read_find(reader, data, coordinates),
        "answers": read_answers(reader, data),
        "figure": settings.read_figure(reader, data, coordinates),
    }
    _stop_if_unreadable(reader, source, complete=False)
    mechanism = Mechanism(
        title=prose["title"] or "",
        statement=prose["statement"],
        gravity=gravity,
        parameters=reader.scope.parameters(),
        inputs=reader.scope.inputs(),
        ground=ground,
        bodies=bodies,
        forces=forces,
        constraints=constraints,
        motion=motion,
        independent=independent,
        static=tuple(reader.static),
        units=_units(reader),
        namer=reader.namer,
        **parts,
    )
    return mechanism, [source.diagnose(fault, "warning") for fault in _warnings(reader, mechanism)]


def _stop_if_unreadable(reader: FileReader, source: Source, complete: bool) -> None:
    """With a coordinate missing, the later tables would draw only false complaints."""
    if reader.faults and not complete:
        own = [fault for fault in reader.faults if not isinstance(fault, AlreadyReported)]
        found = dict.fromkeys(map(source.diagnose, own))
        raise BadInput(*sorted(found, key=lambda diagnostic: diagnostic.line))


def _declare_names(reader: FileReader, data: dict[str, Any]) -> None:
    scope = reader.scope
    symbols = data.get("symbols", [])
    for index, name in enumerate(symbols if isinstance(symbols, list) else [symbols]):
        with reader.at("symbols", index):
            scope.declare(name, "parameter", ("symbols", index))
    for table, kind in (("parameters", "parameter"), ("inputs", "input")):
        for name, raw in reader.table(data.get(table, {}), (table,)).items():
            with reader.at(table, name):
                if name in _VALUES + _TABLES:
                    hint = f"move the line above [{table}] and every other table"
                    raise Fault(f"`{name}` is a top-level key, but it stands in [{table}]", hint)
                scope.define(scope.declare(name, kind, (table, name)), raw)
    for name, entry in scope.entries.items():
        with reader.at(*entry.path):
            scope.check_definition(name)
    for entry in scope.entries.values():
        if entry.node and not entry.broken:
            with reader.at(*entry.path):
                entry.broken = True
                scope.check_names(entry.node, Varies.WITH_TIME, use=False)
                scope.fit(entry.node, None, entry.kind == "input")
                entry.broken = False
    coordinates = map(canonical, body_tables.coordinate_names(data))
    reader.namer = Namer([*scope.entries, *coordinates, "t"])


def _gravity(reader: FileReader, data: dict[str, Any]) -> Sum:
    if "gravity" not in data:
        return ZERO
    return reader.value(data["gravity"], Slot(dim.ACCELERATION, "gravity", "g", non_negative=True))


def _check_dimensions(reader: FileReader) -> None:
    """Again, now that the uses have decided what each `lb` is."""
    for entry in reader.scope.entries.values():
        if entry.node:
            with reader.at(*entry.path):
                reader.scope.fit(entry.node, None, entry.kind == "input")


def _units(reader: FileReader) -> Units:
    parameters = reader.scope.parameters().values()
    seen = [(p.dimension, p.written.unit) for p in parameters if p.written and not p.made_up]
    seen += [(dimension, written.unit) for dimension, written in reader.units_seen]
    words = {word for _, unit in seen for word in re.findall(r"[a-z]+", unit.text)}
    favourites = {dim.ANGLE: Unit("deg", math.pi / 180)}
    for dimension in (dim.LENGTH, dim.FORCE, dim.TORQUE, dim.SPEED):
        uses = Counter(unit for own, unit in seen if own == dimension and unit.text)
        if uses:
            favourites[dimension] = uses.most_common(1)[0][0]
    return Units(bool(words & CUSTOMARY), favourites)


def _warnings(reader: FileReader, mechanism: Mechanism) -> list[Fault]:
    warnings = []
    for name, entry in reader.scope.entries.items():
        # A derived parameter may only name a group, for the solution to use.
        names_group = entry.kind == "parameter" and entry.node and entry.node.names()
        if entry.kind != "coordinate" and not entry.used and not names_group:
            pulls = reader.scope.dimension(name) == dim.ACCELERATION or name == "g"
            hint = "remove it, or check where it was meant to go"
            if pulls and not mechanism.gravity:
                hint = (
                    f'there is no gravity unless gravity = "{name}" stands at the top of the file'
                )
            warnings.append(Fault(f'the {entry.kind} "{name}" is never used', hint, entry.path))
    hint = 'Hz is 1/s, not 2π rad/s; write "2*pi*f" for the angular rate'
    return warnings + [
        Fault(f'"{name}" is in Hz, but it is used as an angular rate', hint, path)
        for name, path in _hertz_as_angular(reader, mechanism)
    ]


def _hertz_as_angular(reader: FileReader, mechanism: Mechanism) -> list[tuple[str, KeyPath]]:
    """A frequency that enters an angle, or an angular rate, with no factor of π."""
    laws = [
        *mechanism.time_functions.values(),
        *(getattr(f, "value", ZERO) for f in mechanism.forces),
    ]
    angles = [inside(atom) for law in laws for atom in law.atoms if is_wave(atom)]
    angles += [law for q, law in mechanism.motion.items() if mechanism.coordinates[q] == dim.ANGLE]
    rates = {q: s for q, s in mechanism.initial.items() if mechanism.dimension_of(q) == dim.RATE}
    angles += [setting.value for setting in rates.values()]
    terms = [term for angle in angles for term in mechanism.expanded(angle).opened()]
    bare = {name for term in terms if not term.atoms & PI.atoms for name in term.symbols}
    found: list[tuple[str, KeyPath]] = [
        (name.name, ("parameters", name.name))
        for name, parameter in mechanism.parameters.items()
        if name in bare and parameter.written and "Hz" in parameter.written.unit.text
    ]
    return found + [
        (q.name, ("initial", q.name))
        for q, setting in rates.items()
        if setting.written and "Hz" in setting.written.unit.text
    ]
