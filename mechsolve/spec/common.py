"""Reads what every kind of file has: its words, and the names that it declares."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from mechsolve.algebra.sums import Sum, symbol
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Varies
from mechsolve.model.quantities import Namer, Unit, Units
from mechsolve.model.unknowns import Finding
from mechsolve.spec.diagnostics import BadInput
from mechsolve.spec.expressions import canonical
from mechsolve.spec.reader import FileReader
from mechsolve.spec.scope import AlreadyReported, Scope
from mechsolve.spec.source import Source
from mechsolve.spec.unknowns import declare_unknowns

MAX_NAMES = 2000
COMMON_KEYS = ["format", "kind", "title", "statement", "symbols", "parameters", "notes", "variants"]


def read_prose(reader: FileReader, data: dict[str, Any]) -> tuple[str, str | None]:
    """The title and the statement."""
    prose = {}
    for key in ("title", "statement"):
        with reader.at(key):
            try:
                prose[key] = reader.text(data[key]) if key in data else None
            except Fault as fault:
                raise Fault(f"{key}: {fault.message}", fault.hint) from None
    return prose.get("title") or "", prose.get("statement")


def stop_if_unreadable(reader: FileReader, source: Source, complete: bool = False) -> None:
    """With a coordinate missing, the later tables would draw only false complaints."""
    if reader.faults and not complete:
        raise BadInput(
            *source.diagnoses(f for f in reader.faults if not isinstance(f, AlreadyReported))
        )


def declare_names(
    reader: FileReader,
    data: dict[str, Any],
    top_keys: list[str],
    coordinates: Iterable[str],
    findings: Mapping[str, Finding] | None = None,
) -> None:
    scope = reader.scope
    symbols = data.get("symbols", [])
    lists = (symbols, data.get("parameters"), data.get("inputs"))
    if sum(len(names) for names in lists if isinstance(names, list | dict)) > MAX_NAMES:
        message = f"the file declares more than {MAX_NAMES} names"
        raise Fault(message, "type numbers where they are used", ("parameters",))
    for index, name in enumerate(symbols if isinstance(symbols, list) else [symbols]):
        with reader.at("symbols", index):
            scope.declare(name, "parameter", ("symbols", index))
    for table, kind in (("parameters", "parameter"), ("inputs", "input")):
        for name, raw in reader.table(data.get(table, {}), (table,)).items():
            with reader.at(table, name):
                if name in top_keys:
                    hint = f"move the line above [{table}] and every other table"
                    raise Fault(f"`{name}` is a top-level key, but it stands in [{table}]", hint)
                scope.define(scope.declare(name, kind, (table, name)), raw)
    declare_unknowns(reader, data, findings or {})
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
    reader.namer = Namer([*scope.entries, *map(canonical, coordinates), "t"])


def authors_units(reader: FileReader) -> Units:
    typed = reader.typed_units()
    favourites = {dim.ANGLE: Unit("deg", math.pi / 180)}
    for dimension in (dim.LENGTH, dim.FORCE, dim.TORQUE, dim.SPEED):
        uses = Counter(unit for own, unit, _ in typed if own == dimension and _names_it(unit, own))
        if uses:
            favourites[dimension] = uses.most_common(1)[0][0]
    return Units(any(own.is_customary for own in typed), favourites)


def _names_it(unit: Unit, dimension: dim.Dimension | None) -> bool:
    """A stiffness in N*m/rad and an energy in J have the dimension of a torque, but are none."""
    return not (dimension == dim.TORQUE and re.search("[/J]", unit.text))


def refuse_idle_gravity(reader: FileReader, hint: str) -> None:
    """For a file without `gravity`. A g that nothing uses was meant to pull on the bodies."""
    for name, entry in reader.scope.entries.items():
        if entry.kind == "parameter" and not entry.used and _is_gravity(reader.scope, name):
            message = f'"{name}" is given, but gravity acts nowhere'
            reader.faults.append(Fault(message, hint.format(g=name), entry.path))


def _is_gravity(scope: Scope, name: str) -> bool:
    if scope.entries[name].broken or scope.dimension(name) not in (None, dim.ACCELERATION):
        return False
    value = scope.number(Sum.of(symbol(name)))
    on_earth = scope.dimension(name) and value and 9.75 <= abs(value) <= 9.85
    return bool(on_earth) or (name in ("g", "g_0", "g0") and value != 0)


def unused_names(reader: FileReader) -> list[Fault]:
    warnings = []
    for name, entry in reader.scope.entries.items():
        # A derived parameter may only name a group, for the solution to use.
        names_group = entry.kind == "parameter" and entry.node and entry.node.names()
        if entry.kind != "coordinate" and not entry.used and not names_group:
            hint = "remove it, or check where it was meant to go"
            warnings.append(Fault(f'the {entry.kind} "{name}" is never used', hint, entry.path))
    return warnings
