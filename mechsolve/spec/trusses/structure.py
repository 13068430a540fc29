"""Reads a truss's file from top to bottom, and reports all that is wrong with it at once."""

from dataclasses import replace
from typing import Any

from sympy import Symbol

from mechsolve.model.faults import Fault
from mechsolve.model.quantities import Units
from mechsolve.model.structure import AREA, DENSITIES, NEEDS, STRESS, Measure, Structure
from mechsolve.spec import common
from mechsolve.spec.diagnostics import Diagnostic
from mechsolve.spec.meaning.passes import read_as_meant
from mechsolve.spec.questions import read_answers
from mechsolve.spec.reader import FileReader
from mechsolve.spec.source import Source
from mechsolve.spec.trusses.measures import Requests
from mechsolve.spec.trusses.parts import Parts

MOST_VARIABLES = 1000
_KEYS = [*common.COMMON_KEYS, "design", "nodes", "supports", "loads", "members", "defaults"]
_KEYS += ["measures", "sizing", "answers"]


def read_structure(source: Source) -> tuple[Structure, list[Diagnostic]]:
    """The truss, and the warnings about its file."""
    return read_as_meant(source, lambda reader: _read(reader, source))


def _read(reader: FileReader, source: Source) -> tuple[Structure, list[Diagnostic]]:
    data = reader.table(source.data, (), [*_KEYS, "find"])
    if data.pop("find", None) is not None:
        message = "a truss does not move, so it has no questions or sections to `find`"
        hint = "ask for a force, a stress or a displacement in [measures]"
        reader.faults.append(Fault(message, hint, ("find",)))
    title, statement = common.read_prose(reader, data)
    common.declare_names(reader, data, _KEYS, [])
    parts = Parts(reader, data)
    common.stop_if_unreadable(reader, source)
    _require_material(parts, data)
    design = _design(reader, data)
    requests = Requests(reader, parts, design)
    measures = requests.measures(data.get("measures", {}))
    if design and not measures:
        measures = {"compliance": Measure("compliance")}
    common.stop_if_unreadable(reader, source)
    sizing = requests.sizing(data["sizing"], measures) if "sizing" in data else None
    # Nodes and members are not symbols, so their names keep their spelling.
    answers = {
        path: own._replace(key=".".join(map(str, path)))
        for path, own in read_answers(reader, data).items()
    }
    for path in answers:
        kind = {"displacements": "displacement", "stresses": "stress"}.get(str(path[0]), "force")
        parts.require(NEEDS[kind], f"a {kind} depends on the members", ("answers", *path))
    if not reader.faults:
        hint = 'a truss bears only its `loads`: write a weight there, as "-m*{g}", or remove {g}'
        common.refuse_idle_gravity(reader, hint)
    common.stop_if_unreadable(reader, source)
    structure = Structure(
        title=title,
        statement=statement,
        parameters=reader.scope.parameters(),
        inputs={},
        units=_units(reader),
        namer=reader.namer,
        nodes=parts.nodes,
        supports={node: axes for node, axes in parts.supports.items() if axes},
        loads={node: load for node, load in parts.loads.items() if any(load)},
        members=parts.members,
        measures=measures,
        design=design,
        density_dimension=parts.density_dimension or DENSITIES[0],
        sizing=sizing,
        answers=answers,
        lacks=parts.lacks,
    )
    warnings = common.unused_names(reader)
    if not structure.loads:
        hint = 'add loads = { b = [0, "-P"] }'
        warnings.append(Fault("the truss carries no load, so nothing moves", hint, ("loads",)))
    return structure, [source.diagnose(fault, "warning") for fault in warnings]


def _require_material(parts: Parts, data: dict[str, Any]) -> None:
    stiffness = NEEDS["displacement"]
    if parts.redundancy > 0:
        purpose = (
            f"it is statically indeterminate to degree {parts.redundancy}, "
            "so the forces depend on how stiff the members are"
        )
        parts.require(stiffness, purpose, ("members",))
    for key in ("design", "sizing"):
        if data.get(key):
            parts.require(stiffness, f"`{key}` works through the stiffness equations", (key,))


def _units(reader: FileReader) -> Units:
    """With the first unit in which the author gave an area, a modulus and a density."""
    units = common.authors_units(reader)
    own = {
        dimension: unit
        for dimension, unit, _ in reversed(reader.typed_units())
        if dimension and dimension in (AREA, STRESS, *DENSITIES)
    }
    return replace(units, favourites={**units.favourites, **own})


def _design(reader: FileReader, data: dict[str, Any]) -> tuple[Symbol, ...]:
    raw, parameters = data.get("design", []), reader.scope.parameters()
    names = raw if isinstance(raw, list) else [raw]
    if len(names) > MOST_VARIABLES:
        message = f"there are more than {MOST_VARIABLES} design variables"
        raise Fault(message, "let members share a variable", ("design",))
    declared = [name for name, parameter in parameters.items() if not parameter.made_up]
    found: list[Symbol] = []
    for index, word in enumerate(names):
        with reader.at("design", index):
            name = reader.variable(str(word), declared, "a parameter")
            if (definition := parameters[name].definition) is not None:
                sources = ", ".join(sorted(map(str, definition.symbols)))
                hint = f"derivatives are total, so name what it follows from: {sources}"
                raise Fault(f'"{name}" is derived, so it cannot be a design variable', hint)
            if parameters[name].value is None:
                hint = "give it one in [parameters]"
                raise Fault(f'the design variable "{name}" has no value', hint)
            if not reader.scope.entries[name.name].used:
                hint = "use it in a node, a member or a load, or remove it from `design`"
                raise Fault(f'the truss does not depend on the design variable "{name}"', hint)
            if name in found:
                raise Fault(f'"{name}" is in `design` twice', "remove one")
            found.append(name)
    return tuple(found)
