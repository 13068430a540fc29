"""Reads the nodes, supports, loads and members of a truss."""

import re
from collections.abc import Iterable
from typing import Any

from mechsolve.algebra.sums import ONE, ZERO, Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault, KeyPath, suggestion
from mechsolve.model.fields import Slot, choose
from mechsolve.model.structure import AREA, AXES, DENSITIES, SMALL, STRESS, Member
from mechsolve.spec.reader import FileReader

MOST_MEMBERS = 5000
LONGEST_NAME = 24
_SECTION = {
    "area": Slot(AREA, "area", "A", positive=True),
    "modulus": Slot(STRESS, "modulus", "E", positive=True),
}
_EXAMPLES = {"area": "5 cm^2", "modulus": "200 GPa"}
_OFFSET, _LOAD = Slot(dim.LENGTH, "offset", "d"), Slot(dim.FORCE, "load", "P")


class Parts:
    def __init__(self, reader: FileReader, data: dict[str, Any]) -> None:
        self.reader = reader
        self.tables = {
            key: reader.table(data.get(key, {}), (key,))
            for key in ("nodes", "supports", "loads", "members")
        }
        self.defaults = reader.table(
            data.get("defaults", {}), ("defaults",), [*_SECTION, "density"]
        )
        sizes = [len(raw) for raw in self.tables["nodes"].values() if isinstance(raw, list)]
        self.axes = 3 if sizes.count(3) > sizes.count(2) else 2
        self.density_dimension: dim.Dimension | None = None
        self._typed: dict[tuple[str, Sum], Sum] = {}
        self._require(data)
        self.supports = self._each("supports", self._support)
        unknowns = self.axes * len(sizes) - sum(map(len, self.supports.values()))
        given = [
            self.defaults,
            *(m for m in self.tables["members"].values() if isinstance(m, dict)),
        ]
        self.lacks = tuple(key for key in _SECTION if not any(key in own for own in given))
        self.redundancy = len(self.tables["members"]) - unknowns
        small = unknowns <= SMALL and len(self.tables["members"]) <= 2 * SMALL
        # The method of joints writes no K, so it needs names only among other symbols.
        self._in_symbols = bool(data.get("symbols")) if self.lacks else small
        # Joints that are all placed by numbers leave no length in a force's formula.
        places = (x for raw in self.tables["nodes"].values() if isinstance(raw, list) for x in raw)
        self._measured = all(re.match(r"[-+−\s]*[\d.]+[^*/]*$", str(x)) for x in places)
        self.nodes = self._each("nodes", lambda _, raw: self._vector(raw, _OFFSET))
        self.loads = self._each("loads", self._load)
        self.members = self._each("members", self._member)

    def _require(self, data: dict[str, Any]) -> None:
        examples = {
            "nodes": 'add nodes = { a = [0, 0], b = ["L", 0] }',
            "members": 'add [members.one] with between = ["a", "b"]',
        }
        for key, hint in examples.items():
            if data.get(key, {}) == {}:
                self.reader.faults.append(Fault(f"the truss has no {key}", hint, (key,)))
        if len(self.tables["members"]) > MOST_MEMBERS:
            message = f"the truss has more than {MOST_MEMBERS} members"
            raise Fault(message, "model a part of it", ("members",))

    def _each(self, table: str, read: Any) -> dict[str, Any]:
        found = {}
        for name, raw in self.tables[table].items():
            with self.reader.at(table, name):
                found[check_name(self.reader, name)] = read(name, raw)
        return found

    def require(self, keys: Iterable[str], purpose: str, path: KeyPath = ()) -> None:
        """Refuses what a truss with no material cannot give."""
        if missing := [key for key in keys if key in self.lacks]:
            message = f"{purpose}, and the truss has no `{'` and no `'.join(missing)}`"
            lines = " and ".join(f'{key} = "{_EXAMPLES[key]}"' for key in missing)
            raise Fault(message, f"add [defaults] with, say, {lines}", path)

    def node(self, raw: object) -> str:
        return self._named(raw, "nodes")

    def member(self, raw: object) -> str:
        return self._named(raw, "members")

    def _named(self, raw: object, table: str) -> str:
        if str(raw) not in self.tables[table]:
            hint = suggestion(str(raw), self.tables[table], f"name it in `{table}`")
            raise Fault(f'no {table[:-1]} is named "{raw}"', hint)
        return str(raw)

    def _value(self, raw: object, slot: Slot) -> Sum:
        """In a small truss a typed number gets a symbol, which its equals share."""
        value = self.reader.setting(raw, slot).value
        if self.lacks and slot is _OFFSET and self._measured:
            return value
        if not self._in_symbols or value.symbols or not value:
            return value
        sign = -1 if value.negative else 1
        key = slot.meaning, value * sign
        if key not in self._typed:
            self._typed[key] = self.reader.value(raw, slot) * sign
        return self._typed[key] * sign

    def _vector(self, raw: object, slot: Slot) -> tuple[Sum, ...]:
        if not isinstance(raw, list) or len(raw) != self.axes:
            form = ", ".join(AXES[: self.axes])
            kind = "plane" if self.axes == 2 else "space"
            raise Fault(f"in a {kind} truss this has {self.axes} entries", f"write [{form}]")
        return tuple(self._value(entry, slot) for entry in raw)

    def _support(self, name: str, raw: object) -> frozenset[int]:
        self.node(name)
        if str(raw).strip().lower() == "pin":
            return frozenset(range(self.axes))
        axes = {axis: index for index, axis in enumerate(AXES[: self.axes])}
        return frozenset(choose(word, axes) for word in (raw if isinstance(raw, list) else [raw]))

    def _load(self, name: str, raw: object) -> tuple[Sum, ...]:
        self.node(name)
        return self._vector(raw, _LOAD)

    def _member(self, name: str, raw: object) -> Member | None:
        path: KeyPath = ("members", name)
        before = len(self.reader.faults)
        own = self.reader.table(raw, path, ["between", *_SECTION, "density"])
        fields, values = self.defaults | own, {"density": ZERO} | dict.fromkeys(self.lacks, ONE)
        for key in ("between", *_SECTION):
            if key not in (*fields, *self.lacks) and len(self.reader.faults) == before:
                hint = f"add {key} = ..." + (" here, or in [defaults]" if key != "between" else "")
                raise Fault(f'the member "{name}" has no `{key}`', hint)
        for key in (key for key in (*_SECTION, "density") if key in fields):
            with self.reader.at(*(path if key in own else ("defaults",)), key):
                slot = _SECTION.get(key)
                values[key] = self._value(fields[key], slot) if slot else self._density(fields[key])
        if len(self.reader.faults) > before:
            return None
        return Member(self._ends(fields["between"]), **values)

    def _ends(self, raw: object) -> tuple[str, str]:
        if not isinstance(raw, list) or len(raw) != 2 or str(raw[0]) == str(raw[1]):
            raise Fault("a member joins two different nodes", 'write between = ["a", "b"]')
        return self.node(raw[0]), self.node(raw[1])

    def _density(self, raw: object) -> Sum:
        """Mass or weight to the volume, whichever the first one is."""
        faults = []
        for dimension in [self.density_dimension] if self.density_dimension else DENSITIES:
            try:
                with self.reader.trial():
                    value = self._value(raw, Slot(dimension, "density", "rho", positive=True))
            except Fault as fault:
                faults.append(fault)
                continue
            self.density_dimension = dimension
            return value
        raise faults[0]


def check_name(reader: FileReader, name: str) -> str:
    if not 0 < len(name.strip()) <= LONGEST_NAME or "$" in name or not name.isprintable():
        hint = f"use up to {LONGEST_NAME} letters, digits and dashes"
        raise Fault(f'"{name}" cannot be a name here', hint)
    return reader.text(name)
