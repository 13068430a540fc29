"""Reads what is asked of a truss: its measures, their bounds, and [sizing]."""

import math
from collections.abc import Iterator
from typing import Any

from sympy import Symbol

from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import Slot, choose
from mechsolve.model.structure import (
    AXES,
    DENSITIES,
    NEEDS,
    STRESS,
    Measure,
    Sizing,
    response_dimension,
)
from mechsolve.spec.reader import FileReader
from mechsolve.spec.trusses.parts import Parts, check_name

_OF_MEMBERS = ("stress", "force")
_OF_WHOLE = ("compliance", "weight", "volume")
_KINDS = ("displacement", *_OF_MEMBERS, *_OF_WHOLE)
_BOUNDS = ["min", "max", "limit"]
MOST_SIZED = 100


class Requests:
    def __init__(self, reader: FileReader, parts: Parts, design: tuple[Symbol, ...]) -> None:
        self.reader, self.parts, self.design = reader, parts, design

    def measures(self, raw: object) -> dict[str, Measure]:
        found = {}
        for name, entry in self.reader.table(raw, ("measures",)).items():
            with self.reader.at("measures", name):
                before, keys = len(self.reader.faults), [*_KINDS, "direction", *_BOUNDS]
                fields = self.reader.table(entry, ("measures", name), keys)
                if len(self.reader.faults) == before:
                    found[check_name(self.reader, name)] = self._measure(fields)
        return found

    def _measure(self, fields: dict[str, Any]) -> Measure:
        kinds = [kind for kind in _KINDS if kind in fields]
        if len(kinds) != 1:
            raise Fault("a measure is of one kind", "the choices are " + ", ".join(_KINDS))
        kind, subject = kinds[0], fields[kinds[0]]
        if ("direction" in fields) != (kind == "displacement"):
            message = "a displacement needs a `direction`, and no other measure has one"
            raise Fault(message, 'write { displacement = "b", direction = "y" }')
        self.parts.require(NEEDS[kind], f"the {kind} depends on the members")
        if kind == "displacement":
            measure = Measure(kind, self.parts.node(subject), *self._direction(fields["direction"]))
        elif kind in _OF_MEMBERS:
            measure = Measure(kind, self.parts.member(subject))
        elif subject is True:
            measure = self._of_whole(kind)
        else:
            raise Fault(f"the {kind} is that of the whole truss", f"write {kind} = true")
        dimension = response_dimension(kind, self.parts.density_dimension or DENSITIES[0])
        return measure._replace(**self._bounds(fields, dimension))

    def _of_whole(self, kind: str) -> Measure:
        bare = [name for name, member in self.parts.members.items() if not member.density]
        if kind == "weight" and bare:
            hint = 'give it one, or all members in [defaults]: density = "7850 kg/m^3"'
            raise Fault(f'the weight needs a density, and the member "{bare[0]}" has none', hint)
        return Measure(kind)

    def _direction(self, raw: object) -> tuple[int, int]:
        axes = enumerate(AXES[: self.parts.axes])
        ways = {mark + a: (i, sign) for i, a in axes for mark, sign in (("", 1), ("-", -1))}
        if self.parts.axes == 2:
            ways |= {"right": (0, 1), "left": (0, -1), "up": (1, 1), "down": (1, -1)}
        return choose(raw, ways)

    def _number(self, raw: object, slot: Slot) -> float:
        value = self.reader.setting(raw, slot).value
        number, waiting = self.reader.scope.number(value), list(value.symbols)
        while waiting:
            if (name := waiting.pop()) in self.design:
                raise Fault(f'a bound cannot depend on the design variable "{name}"', "fix it")
            node = self.reader.scope.entries[name.name].node
            waiting += [Symbol(inner, real=True) for inner in node.names()] if node else []
        if number is None:
            raise Fault("a bound needs a value", "give each name in it one in [parameters]")
        return number

    def _bounds(self, fields: dict[str, Any], dimension: Dimension) -> dict[str, Any]:
        given = {
            key: self._number(fields[key], Slot(dimension, key, positive=key == "limit"))
            for key in _BOUNDS
            if key in fields
        }
        if "limit" in given and len(given) > 1:
            raise Fault("`limit` bounds both sides", "give `limit`, or else `min` and `max`")
        if "limit" in given:
            return {"least": -given["limit"], "most": given["limit"]}
        if given.get("min", -math.inf) >= given.get("max", math.inf):
            raise Fault("`min` must be less than `max`", "compression is negative")
        return {"least": given.get("min"), "most": given.get("max")}

    def sizing(self, raw: object, measures: dict[str, Measure]) -> Sizing | None:
        keys = ["minimize", "vary", "lower", "upper", "stress", "displacement"]
        fields, before = self.reader.table(raw, ("sizing",), keys), len(self.reader.faults)
        constraints = [m for m in measures.values() if (m.least, m.most) != (None, None)]
        with self.reader.at("sizing", "minimize"):
            objective = self._objective(str(fields.get("minimize", "")), measures)
        for kind in ("stress", "displacement"):
            with self.reader.at("sizing", kind):
                constraints += self._everywhere(kind, fields[kind]) if kind in fields else []
        with self.reader.at("sizing"):
            ranges = self._ranges(fields)
            if not constraints and len(self.reader.faults) == before:
                hint = 'add stress = "150 MPa" or displacement = "5 mm", or bound a measure'
                raise Fault("nothing limits the sizing", hint)
        if len(self.reader.faults) > before:
            return None
        return Sizing(objective, ranges, tuple(dict.fromkeys(constraints[::-1]))[::-1])

    def _objective(self, name: str, measures: dict[str, Measure]) -> Measure:
        if name in measures:
            return measures[name]
        usual = "weight" if self.parts.density_dimension else "volume"
        choices = {kind: kind for kind in (*_OF_WHOLE, *measures)}
        return self._of_whole(choose(name or usual, choices))

    def _everywhere(self, kind: str, raw: object) -> Iterator[Measure]:
        """One limit for every member, or for every direction in which a node can move."""
        path: KeyPath = ("sizing", kind)
        keys = _BOUNDS + (["direction"] if kind == "displacement" else [])
        fields = self.reader.table(raw, path, keys) if isinstance(raw, dict) else {"limit": raw}
        bounds = self._bounds(fields, STRESS if kind == "stress" else dim.LENGTH)
        if set(bounds.values()) == {None}:
            raise Fault(f"the {kind} has no bound", "give `limit`, or `min` and `max`")
        if kind == "stress":
            yield from (Measure(kind, name, **bounds) for name in self.parts.members)
            return
        ways = [(axis, 1) for axis in range(self.parts.axes)]
        for axis, sign in [self._direction(fields["direction"])] if "direction" in fields else ways:
            free = (n for n in self.parts.nodes if axis not in self.parts.supports.get(n, ()))
            yield from (Measure(kind, node, axis, sign, **bounds) for node in free)

    def _ranges(self, fields: dict[str, Any]) -> dict[Symbol, tuple[float, float]]:
        named = fields.get("vary", [name.name for name in self.design])
        varied = [
            self.reader.variable(str(name), list(self.design), "in `design`")
            for name in (named if isinstance(named, list) else [named])
        ]
        if not 0 < len(varied) <= MOST_SIZED:
            hint = "list them in `design`, and choose among those with `vary`"
            raise Fault(f"sizing takes from 1 to {MOST_SIZED} variables", hint)
        lower, upper = (self._side(key, fields.get(key, {}), varied) for key in ("lower", "upper"))
        for name in varied:
            if name not in lower:
                hint = f'add lower = "1 cm^2" for all, or lower = {{ {name} = ... }}'
                raise Fault(f'"{name}" has no lower bound', hint)
            if lower[name] >= upper.get(name, math.inf):
                raise Fault(f'the bounds on "{name}" leave no room', "make `upper` the larger")
        return {name: (lower[name], upper.get(name, math.inf)) for name in varied}

    def _side(self, key: str, raw: object, varied: list[Symbol]) -> dict[Symbol, float]:
        given = raw if isinstance(raw, dict) else {name.name: raw for name in varied}
        found = {}
        try:
            for word, entry in given.items():
                name = self.reader.variable(word, varied, "a variable of the sizing")
                slot = Slot(self.reader.scope.dimension(name.name), f"bound on {name}")
                found[name] = self._number(entry, slot)
        except Fault as fault:
            hint = f"{fault.hint}; variables of unlike kinds need {key} = {{ name = ..., ... }}"
            raise Fault(f"{key}: {fault.message}", hint, (key,)) from None
        return found
