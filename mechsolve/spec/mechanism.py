"""Reads a mechanism's file from top to bottom, and reports all that is wrong with it at once."""

from typing import Any

from mechsolve.algebra.sums import ZERO, Sum, symbol
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Closure, Constraint
from mechsolve.model.fields import Slot
from mechsolve.model.following import with_given_motion
from mechsolve.model.forces import Force
from mechsolve.model.mechanism import Mechanism
from mechsolve.spec import bodies as body_tables
from mechsolve.spec import events, level_circles, settings, space, streams
from mechsolve.spec.attachments import idle_forces, read_attachments
from mechsolve.spec.common import (
    COMMON_KEYS,
    authors_units,
    declare_names,
    read_prose,
    refuse_idle_gravity,
    stop_if_unreadable,
    unused_names,
)
from mechsolve.spec.conditions import read_conditions
from mechsolve.spec.cords import Cords, taut_at_start, unmeasurable
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.forgotten import forgotten_values
from mechsolve.spec.instant import placed, read_instant
from mechsolve.spec.meaning.passes import read_as_meant
from mechsolve.spec.motion import read_given_motion, read_launches, unanswerable
from mechsolve.spec.notes import noted_sections
from mechsolve.spec.parts import read_parts, with_noted
from mechsolve.spec.questions import read_answers, read_find
from mechsolve.spec.reader import FileReader
from mechsolve.spec.source import Source
from mechsolve.spec.unknowns import unknowns_of
from mechsolve.spec.unsaid import with_unsaid
from mechsolve.spec.welds import welded

_VALUES = [*COMMON_KEYS, "gravity", "independent", "find", "parts", "method", "figures"]
_TABLES = ["inputs", "ground", "bodies", "supports", "forces", "constraints", "contacts"]
_TABLES += ["motion", "initial", "instant", "simulation", "linearize", "answers", "figure"]
_TABLES += ["unknowns", "conditions", "events", "turning"]


def read_mechanism(source: Source) -> tuple[Mechanism, list[Diagnostic]]:
    """The mechanism, and the warnings about its file."""
    return read_as_meant(source, lambda reader: _read(reader, source))


def _read(reader: FileReader, source: Source) -> tuple[Mechanism, list[Diagnostic]]:
    data = reader.table(source.data, (), _VALUES + _TABLES)
    title, statement = read_prose(reader, data)
    data, waiting = events.with_waiting_bodies(with_unsaid(data))
    names = [*body_tables.coordinate_names(data), *events.coordinate_names(data)]
    declare_names(reader, data, _VALUES + _TABLES, names, source.findings)
    body_tables.declare_points(reader, data)
    gravity = ZERO
    with reader.at("gravity"):
        gravity = _gravity(reader, data)
    bodies = body_tables.read_bodies(reader, data, gravity or Sum.of(int("gravity" in data)))
    bodies = space.with_heights(reader, data, welded(reader, data, bodies))
    ground = body_tables.read_ground(reader, data)
    forces, constraints = read_attachments(reader, data, bodies)
    bodies = streams.with_falling_masses(reader, bodies, forces)
    cords = Cords(reader, ground, bodies)
    constraints = cords.settled(constraints)
    forces, later_forces = events.held_back(data, forces)
    constraints, later_constraints = events.held_back(data, constraints)
    ground, unplaced = placed(reader, ground)

    forces = level_circles.with_level_circles(reader, data, bodies, (*forces, *cords.forces))
    forces = space.with_forces_in_space(reader, bodies, forces, gravity)
    reader.faults += unmeasurable(later_constraints)

    reader.owner = ""
    entries = reader.scope.entries
    declared = [symbol(name) for name, entry in entries.items() if entry.kind == "coordinate"]
    # In the tree's order, unless a broken body has dropped out of it.
    in_tree = [q for body in bodies.values() for q, _ in body.joint.freedoms()]
    coordinates = in_tree + [q for q in declared if q not in in_tree]
    stop_if_unreadable(
        reader, source, complete=len(declared) >= len(body_tables.coordinate_names(data))
    )
    motion = settings.read_motion(reader, data | {"motion": {}}, bodies, coordinates)
    motion |= cords.motion
    constraints = tuple(taut_at_start(reader, data, constraints, coordinates))
    free = [q for q in coordinates if q not in motion]
    given = read_given_motion(reader, data, bodies, free, gravity)
    moved = [*motion, *(own.coordinate for own in given)]
    free = [q for q in free if q not in moved]
    launches, initial = read_launches(reader, data, bodies)
    inputs = [symbol(name) for name, entry in entries.items() if entry.kind == "input"]
    instant = read_instant(reader, data, coordinates, unplaced)
    independent = (
        ()
        if reader.faults or instant
        else settings.read_independent(reader, data, free, constraints, bodies)
    )
    has_loops = any(isinstance(constraint, Closure) for constraint in constraints)
    states = settings.with_speeds(coordinates)

    def assembled(**parts: Any) -> Mechanism:
        return Mechanism(
            title=title,
            statement=statement,
            gravity=ZERO if reader.in_space else gravity,
            parameters=reader.scope.parameters(),
            inputs=reader.scope.inputs(),
            ground=ground,
            bodies=bodies,
            forces=forces,
            constraints=constraints,
            motion=motion,
            given=given,
            instant=instant,
            launches=launches,
            independent=independent,
            static=tuple(reader.static),
            units=authors_units(reader),
            namer=reader.namer,
            unknowns=unknowns_of(reader.scope),
            cancelling=tuple(symbol(name) for name, own in entries.items() if own.cancels),
            **parts,
        )

    parts: dict[str, Any] = {
        "initial": settings.read_settings(
            reader, initial, ("initial",), states, "a coordinate or its rate"
        ),
        "simulation": settings.read_simulation(reader, data),
        "linearization": settings.read_linearization(
            reader, data, free, inputs + settings.with_speeds(moved)
        ),
    }
    if not reader.faults:
        reader.mechanism = assembled(**parts, find=None, answers={})
        later: list[Force | Constraint] = [*later_forces, *later_constraints]
        parts["events"] = events.EventReader(reader, reader.mechanism, later, waiting).events(data)
        reader.mechanism = assembled(**parts, find=None, answers={})
        coordinates = [*coordinates, *reader.mechanism.later_coordinates]
    if "events" in data:
        stop_if_unreadable(reader, source, complete=not reader.faults)
    parts |= {
        "find": read_find(reader, data, coordinates, has_loops),
        "answers": space.answers_by_components(reader, read_answers(reader, data)),
        "figure": settings.read_figure(reader, data, coordinates),
    }
    parts["parts"], parts["find"] = read_parts(reader, data, parts["find"], source.working)
    if reader.mechanism:
        parts["conditions"] = read_conditions(reader, data, reader.mechanism, source.turns_stops)
    parts["find"] = with_noted(parts["find"], noted_sections(source), has_loops)
    if "gravity" not in data and not reader.faults:
        hint = 'add gravity = "{g}" at the top of the file; or, if nothing falls, remove {g}'
        refuse_idle_gravity(reader, hint)
    stop_if_unreadable(reader, source, complete=False)
    mechanism = assembled(**parts)
    with reader.at():
        # The laws of a motion start from the instant, which has yet to be solved.
        mechanism = mechanism if instant else with_given_motion(mechanism)
        reader.faults += [*unanswerable(mechanism), *events.refusals(mechanism)]
    reader.faults += [*level_circles.refusals(mechanism), *space.refusals(mechanism)]
    reader.faults += streams.refusals(mechanism)
    reader.faults += [*idle_forces(mechanism), *forgotten_values(reader.scope, mechanism)]
    stop_if_unreadable(reader, source, complete=False)
    return mechanism, [source.diagnose(fault, "warning") for fault in unused_names(reader)]


def _gravity(reader: FileReader, data: dict[str, Any]) -> Sum:
    if "gravity" not in data:
        return ZERO
    return reader.value(data["gravity"], Slot(dim.ACCELERATION, "gravity", "g", non_negative=True))
