"""Reads a manipulator's file from top to bottom, and reports all that is wrong with it at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.spatial import NULL, Placement, Vector
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Slot, choose
from mechsolve.model.manipulator import Manipulator, Tool
from mechsolve.spec.arms.drive import conflicts
from mechsolve.spec.arms.links import coordinate_names
from mechsolve.spec.arms.mimics import couple
from mechsolve.spec.arms.table import Table
from mechsolve.spec.arms.tree import TREE_KEYS, read_tree
from mechsolve.spec.arms.values import constant, entries, link_number
from mechsolve.spec.common import (
    COMMON_KEYS,
    authors_units,
    declare_names,
    read_prose,
    refuse_idle_gravity,
    stop_if_unreadable,
    unused_names,
)
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.meaning.passes import read_as_meant
from mechsolve.spec.questions import read_answers
from mechsolve.spec.reader import FileReader
from mechsolve.spec.settings import read_settings
from mechsolve.spec.source import Source

_VALUES = [*COMMON_KEYS, *TREE_KEYS, "gravity", "find"]
_TABLES = ["inputs", "tool", "state", "answers"]
_DRIVE = "motion"  # the topic that reads what moves the arm


class Readable(Protocol):
    """An analysis of an arm, as far as the file is concerned."""

    topic: str
    tables: tuple[str, ...]
    needs_arm: bool

    @property
    def words(self) -> tuple[str, ...]: ...

    def read(self, reader: FileReader, data: dict[str, Any], arm: Manipulator) -> Any: ...


def read_manipulator(
    source: Source, topics: Sequence[Readable], words: Sequence[str]
) -> tuple[Manipulator, list[Diagnostic]]:
    """The manipulator, and the warnings about its file."""
    return read_as_meant(source, lambda reader: _read(reader, source, topics, words))


def _read(
    reader: FileReader, source: Source, topics: Sequence[Readable], words: Sequence[str]
) -> tuple[Manipulator, list[Diagnostic]]:
    keys = [*_VALUES, *_TABLES, *(table for topic in topics for table in topic.tables)]
    data = reader.table(source.data, (), keys)
    title, statement = read_prose(reader, data)
    declare_names(reader, data, _VALUES + _TABLES, coordinate_names(data))
    standing_alone = [table for topic in topics if not topic.needs_arm for table in topic.tables]
    optional = any(key in data for key in standing_alone)
    links, convention, tool, base = read_tree(reader, source, data, optional)
    gravity = _gravity(reader, data)
    tool = _tool(reader, data, tool, 0 if convention is None else len(links))
    stop_if_unreadable(reader, source)

    reader.owner = ""
    arm = Manipulator(
        title, statement, *_names(reader), reader.namer, links, convention, gravity, tool, base=base
    )
    variables = with_rates(arm.coordinates)
    what = "a coordinate, its rate or its acceleration"
    state = read_settings(reader, data.get("state", {}), ("state",), variables, what)
    if not links:
        words = [word for topic in topics if not topic.needs_arm for word in topic.words]
    arm = replace(arm, state=state if "state" in data else None, find=_find(reader, data, words))
    arm, asked = _with_drive(reader, data, arm, [t for t in topics if t.topic == _DRIVE])
    asked |= _topics(reader, data, arm, [t for t in topics if t.topic != _DRIVE])
    reader.scope.locals = dict.fromkeys(map(str, arm.efforts))
    answers = read_answers(reader, data)
    reader.scope.locals = {}
    if "gravity" not in data and not reader.faults:
        hint = 'add a line such as gravity = [0, 0, "-{g}"] at the top of the file, or remove {g}'
        refuse_idle_gravity(reader, hint)
    stop_if_unreadable(reader, source)
    parameters, inputs, units = _names(reader)
    arm = replace(
        arm, parameters=parameters, inputs=inputs, units=units, answers=answers, topics=asked
    )
    warnings = [*reader.warnings, *unused_names(reader), *_impossible_inertias(arm)]
    return arm, [source.diagnose(fault, "warning") for fault in warnings]


def _names(reader: FileReader) -> tuple[Any, Any, Any]:
    return reader.scope.parameters(), reader.scope.inputs(), authors_units(reader)


def _gravity(reader: FileReader, data: dict[str, Any]) -> Vector:
    reader.owner = ""
    with reader.at("gravity"):
        if "gravity" in data:
            parts = entries(data["gravity"], 3, 'gravity = [0, 0, "-g"], in the base frame')
            oblique = sum(part != 0 for part in parts) > 1
            slots = (Slot(dim.ACCELERATION, "gravity", f"g_{a}" if oblique else "g") for a in "xyz")
            return Vector(*(constant(reader, *pair) for pair in zip(parts, slots, strict=True)))
    return NULL


def _tool(reader: FileReader, data: dict[str, Any], tip: Tool, rows: int) -> Tool:
    reader.owner = "tool"
    keys = ["position", "force", "moment", "frame", *(["link"] if rows else [])]
    table = Table(reader, data.get("tool", {}), ("tool",), keys)
    offset = Placement(origin=table.vector("position", dim.LENGTH, "position", "t_{}"))
    return Tool(
        table.get("link", lambda raw: link_number(raw, rows), tip.link),
        tip.placement @ offset,
        table.vector("force", dim.FORCE, "force", "F_{}"),
        table.vector("moment", dim.TORQUE, "moment", "M_{}"),
        table.word("frame", "base", "tool"),
    )


def _find(reader: FileReader, data: dict[str, Any], words: Sequence[str]) -> tuple[str, ...] | None:
    if "find" not in data:
        return None
    choices = {word: word for word in words}
    if "linearization" in choices:
        choices["linearisation"] = "linearization"
    found = []
    for index, raw in enumerate(data["find"] if isinstance(data["find"], list) else [data["find"]]):
        with reader.at("find", index):
            if isinstance(raw, dict):
                raise Fault(
                    "a question for one quantity is for planar mechanisms, and this is an arm",
                    "list the section that works it out: " + ", ".join(words),
                )
            found.append(choose(raw, choices))
    return tuple(dict.fromkeys(found))


def _with_drive(
    reader: FileReader, data: dict[str, Any], arm: Manipulator, topics: Sequence[Readable]
) -> tuple[Manipulator, dict[str, Any]]:
    """The drive's tables may name a mimic joint, so they are read before the joints are coupled."""
    mimics = {j: link.mimic for j, link in enumerate(arm.links) if link.mimic}
    arm = replace(arm, links=tuple(replace(link, mimic=None) for link in arm.links))
    drive = _topics(reader, data, arm, topics).get(_DRIVE)
    if mimics and not reader.faults:
        arm, drive, warnings = couple(arm, mimics, drive)
        reader.warnings += warnings
    if drive is None:
        return arm, {}
    reader.faults += conflicts(data, arm, drive)
    return arm, {_DRIVE: drive}


def _topics(
    reader: FileReader, data: dict[str, Any], arm: Manipulator, topics: Sequence[Readable]
) -> dict[str, Any]:
    asked = {}
    for topic in topics:
        given = [table for table in topic.tables if table in data]
        reader.owner = ""
        with reader.at():
            if arm.links or not topic.needs_arm:
                asked[topic.topic] = topic.read(reader, data, arm)
            elif given:
                hint = "describe the arm in [[links]] tables, or remove this one"
                raise Fault(f"`{given[0]}` needs an arm", hint, (given[0],))
    return {name: found for name, found in asked.items() if found is not None}


def _impossible_inertias(arm: Manipulator) -> list[Fault]:
    found = []
    for link in arm.links:
        if any(not entry.symbols <= arm.values.keys() for row in link.inertia for entry in row):
            continue
        tensor = [[evaluate(entry, arm.values) for entry in row] for row in link.inertia]
        least, middle, most = np.linalg.eigvalsh(tensor)
        if most * (1 - 1e-6) > least + middle:
            message = f"no real body has the inertia of {link.name}"
            hint = "no principal moment exceeds the sum of the other two; it is used as given"
            path = (*link.path, "inertia") if link.row else link.path
            found.append(Fault(message, hint, path))
    return found
