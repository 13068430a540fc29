"""Reads a mechanism's file from top to bottom, and reports all that is wrong with it at once."""

from typing import Any

from mechsolve.algebra.sums import ZERO, Sum, inside, symbol
from mechsolve.algebra.trig import PI, is_wave
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Closure
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import Slot
from mechsolve.model.mechanism import Mechanism
from mechsolve.spec import bodies as body_tables
from mechsolve.spec import settings
from mechsolve.spec.attachments import idle_forces, read_attachments
from mechsolve.spec.common import (
    COMMON_KEYS,
    authors_units,
    check_dimensions,
    declare_names,
    read_prose,
    stop_if_unreadable,
    unused_names,
)
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.questions import read_answers, read_find
from mechsolve.spec.reader import FileReader
from mechsolve.spec.source import Source

_VALUES = [*COMMON_KEYS, "gravity", "independent", "find"]
_TABLES = ["inputs", "ground", "bodies", "supports", "forces", "constraints"]
_TABLES += ["motion", "initial", "simulation", "linearize", "answers", "figure"]


def read_mechanism(source: Source) -> tuple[Mechanism, list[Diagnostic]]:
    """The mechanism, and the warnings about its file."""
    reader = FileReader()
    data = reader.table(source.data, (), _VALUES + _TABLES)
    title, statement = read_prose(reader, data)
    declare_names(reader, data, _VALUES + _TABLES, body_tables.coordinate_names(data))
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
        check_dimensions(reader)
    stop_if_unreadable(
        reader, source, complete=len(declared) == len(body_tables.coordinate_names(data))
    )
    motion = settings.read_motion(reader, data, bodies, coordinates)
    free = [q for q in coordinates if q not in motion]
    inputs = [symbol(name) for name, entry in entries.items() if entry.kind == "input"]
    independent = (
        () if reader.faults else settings.read_independent(reader, data, free, constraints)
    )
    has_loops = any(isinstance(constraint, Closure) for constraint in constraints)
    states = settings.with_speeds(coordinates)
    parts: dict[str, Any] = {
        "initial": settings.read_settings(
            reader, data.get("initial", {}), ("initial",), states, "a coordinate or its rate"
        ),
        "simulation": settings.read_simulation(reader, data),
        "linearization": settings.read_linearization(
            reader, data, free, inputs + settings.with_speeds(list(motion))
        ),
        "find": read_find(reader, data, coordinates, has_loops),
        "answers": read_answers(reader, data),
        "figure": settings.read_figure(reader, data, coordinates),
    }
    stop_if_unreadable(reader, source, complete=False)
    mechanism = Mechanism(
        title=title,
        statement=statement,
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
        units=authors_units(reader),
        namer=reader.namer,
        **parts,
    )
    reader.faults += idle_forces(mechanism)
    stop_if_unreadable(reader, source, complete=False)
    return mechanism, [source.diagnose(fault, "warning") for fault in _warnings(reader, mechanism)]


def _gravity(reader: FileReader, data: dict[str, Any]) -> Sum:
    if "gravity" not in data:
        return ZERO
    return reader.value(data["gravity"], Slot(dim.ACCELERATION, "gravity", "g", non_negative=True))


def _warnings(reader: FileReader, mechanism: Mechanism) -> list[Fault]:
    warnings = unused_names(reader, bool(mechanism.gravity))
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
