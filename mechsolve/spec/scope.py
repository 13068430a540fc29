"""The names that a file declares, with their values and dimensions."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, product

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import Sum, exact, symbol
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, KeyPath, suggestion
from mechsolve.model.fields import Varies
from mechsolve.model.quantities import Parameter
from mechsolve.model.system import Input
from mechsolve.spec.expressions import Node, canonical, parse
from mechsolve.spec.translate import dimension_of, to_sum
from mechsolve.spec.units import Quantity, read_quantity

MAX_CHAIN = 50
MAX_UNFOLDED = 500  # counting each name as often as it is reached


@dataclass
class Entry:
    """A declared name. `kind` is parameter, input or coordinate."""

    kind: str
    path: KeyPath
    quantity: Quantity | None = None
    node: Node | None = None
    reading: Dimension | None = None  # which of the quantity's readings holds
    settled: bool = False  # a use has fixed the reading
    inferred: Dimension | None = None  # from its use, where it has no unit
    meaning: tuple[str, str] | None = None
    used: bool = False
    broken: bool = False


class AlreadyReported(Fault):
    """Follows from another fault, so it would only add noise."""


class Scope:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.made_up: dict[Symbol, Parameter] = {}
        self.locals: dict[str, Dimension | None] = {}

    def declare(self, raw_name: object, kind: str, path: KeyPath) -> Entry:
        name = valid_name(raw_name)
        if name in self.entries:
            earlier = self.entries[name].kind
            raise Fault(f'"{name}" is already the name of a {earlier}', "rename one of them")
        self.entries[name] = Entry(kind, path)
        return self.entries[name]

    def define(self, entry: Entry, raw: object) -> None:
        entry.broken = True
        entry.quantity = read_quantity(raw)
        if entry.quantity is None:
            entry.node = parse(str(raw))
            to_sum(entry.node)
        else:
            entry.reading = entry.quantity.fitting(None)
        entry.broken = False

    def check_definition(self, name: str) -> None:
        """Its names are known, it is not circular, and it has a value."""
        entry = self.entries[name]
        if entry.node is None or entry.broken:
            return
        try:
            self._refuse_cycle([name], count())
            varies = Varies.WITH_TIME if entry.kind == "input" else Varies.NEVER
            self.check_names(entry.node, varies, use=False)
            if entry.kind == "parameter":
                self.number(to_sum(entry.node))
        except Fault:
            entry.broken = True
            raise

    def _refuse_cycle(self, chain: list[str], steps: Iterator[int]) -> None:
        node = self.entries[chain[-1]].node
        if len(chain) > MAX_CHAIN or next(steps) > MAX_UNFOLDED:
            message = (
                f"definitions are nested over {MAX_CHAIN} deep, or use over {MAX_UNFOLDED} others"
            )
            raise Fault(message, "give some of them values")
        for name in node.names() if node else []:
            if name in chain:
                circle = [*chain[chain.index(name) :], name]
                for member in (*chain, name):
                    self.entries[member].broken = True
                message = "these are defined by each other: " + " -> ".join(circle)
                raise Fault(message, "give one of them a value")
            if name in self.entries and not self.entries[name].broken:
                self._refuse_cycle([*chain, name], steps)

    def check_names(self, node: Node, varies: Varies, use: bool = True, orders: int = 1) -> None:
        """`orders` is how many derivatives of a coordinate may appear."""
        for name in node.names():
            if name in self.locals:
                continue
            stem, order = split_rate(name)
            entry = self.entries.get(stem)
            if name != "t" and (entry is None or (order and entry.kind != "coordinate")):
                hint = suggestion(name, self.entries, "")
                hint = f"define it in [parameters]{'' if 'choices' in hint else ', or ' + hint}"
                raise Fault(f'"{name}" is not defined', hint)
            kind = entry.kind if entry else "input"
            if kind != "parameter" and varies == Varies.NEVER:
                raise Fault(f'this value must be constant, but "{name}" varies', "use parameters")
            if kind == "coordinate" and (varies != Varies.WITH_STATE or order > orders):
                what = "an acceleration" if order == 2 else "a coordinate or its rate"
                raise Fault(f'this value cannot depend on "{name}", {what}', "leave it out")
            if entry and entry.broken:
                raise AlreadyReported("", "")
            if use and entry and entry.node and not entry.used:
                self.check_names(entry.node, varies)
            if use and entry:
                entry.used = True

    def dimension(self, name: str) -> Dimension | None:
        if name in self.locals:
            return self.locals[name]
        if name == "t":
            return dim.DURATION
        stem, order = split_rate(name)
        entry = self.entries[stem]
        if entry.kind == "coordinate":
            return entry.inferred and entry.inferred * dim.RATE**order
        if entry.node:
            # Once for each name, or a chain of squares would take exponential time.
            return dimension_of(entry.node, cache(self.dimension), entry.kind == "input")
        return entry.reading

    def fit(self, node: Node, wanted: Dimension | None, loose: bool) -> Dimension | None:
        """Check an expression's dimension, reading each `lb` in it as whatever makes it right."""
        pounds = self._open_pounds(node)[:8]
        faults = []
        for choice in product(*(entry.quantity.readings for entry in pounds if entry.quantity)):
            for entry, reading in zip(pounds, choice, strict=True):
                entry.reading = reading
            try:
                found = dimension_of(node, self.dimension, loose)
                if loose and set(node.names()) == {"t"}:
                    found = None  # t has the unwritten factor 1
                if found is not None and wanted is not None and found != wanted:
                    raise Fault(f"this must be {wanted}, but it is {found}", self._units_hint(node))
            except Fault as fault:
                faults.append(fault)
                continue
            for entry in pounds:
                entry.settled = found is not None and wanted is not None
            return found
        raise faults[0]

    def infer_factor(self, node: Node, product: Sum, wanted: Dimension) -> None:
        """The dimension of a derived parameter that is the product's one factor with none known."""
        unknown = [name for name in node.names() if self.dimension(name) is None]
        entry = self.entries.get(unknown[0]) if len(unknown) == 1 else None
        if entry is None or entry.kind != "parameter" or entry.node is None or entry.inferred:
            return
        if not (product / symbol(unknown[0])).has([symbol(unknown[0])]):
            rest = dimension_of(node, lambda name: self.dimension(name) or dim.NUMBER, False)
            entry.inferred = rest and wanted / rest

    def _open_pounds(self, node: Node) -> list[Entry]:
        found: list[Entry] = []
        for entry in filter(None, map(self.entries.get, node.names())):
            if entry.node:
                found += [
                    e for e in self._open_pounds(entry.node) if all(e is not f for f in found)
                ]
            elif entry.quantity and len(entry.quantity.readings) > 1 and not entry.settled:
                found.append(entry)
        return found

    def _units_hint(self, node: Node) -> str:
        given = [
            f"{name} = {entry.quantity.digits} {entry.quantity.readings[entry.reading].text}"
            for name in node.names()
            if (entry := self.entries.get(name)) and entry.quantity
        ]
        return "check the units" + (" of " + ", ".join(given) if given else "")

    def number(self, value: Sum) -> float | None:
        """None if the value holds a mere symbol, or anything that varies."""
        values = {name: self._value(name) for name in value.symbols}
        if None in values.values():
            return None
        try:
            result = evaluate(value, values)
        except UNDEFINED:
            result = math.nan
        if not math.isfinite(result):
            hint = "look for a division by zero, or a root or logarithm of a negative number"
            raise Fault("the expression has no finite real value", hint)
        return result

    def _value(self, name: Symbol) -> float | None:
        if name in self.made_up:
            return self.made_up[name].value
        entry = self.entries.get(name.name)
        if entry is None or entry.kind != "parameter" or entry.broken or name.name in self.locals:
            return None
        if entry.quantity:
            return entry.quantity.value(entry.reading)
        return self.number(to_sum(entry.node)) if entry.node else None

    def parameters(self) -> dict[Symbol, Parameter]:
        table = {}
        for name, entry in self.entries.items():
            if entry.kind == "parameter" and not entry.broken:
                parameter = Parameter(
                    self.dimension(name) or entry.inferred,
                    self._value(symbol(name)),
                    meaning=entry.meaning,
                )
                if entry.quantity:
                    parameter = replace(parameter, written=entry.quantity.written(entry.reading))
                elif entry.node and entry.node.names():
                    parameter = replace(parameter, definition=to_sum(entry.node))
                table[symbol(name)] = parameter
        return table | self.made_up

    def inputs(self) -> dict[Symbol, Input]:
        return {
            symbol(name): Input(self._input(entry), self.dimension(name) or entry.inferred)
            for name, entry in self.entries.items()
            if entry.kind == "input"
        }

    def _input(self, entry: Entry) -> Sum:
        if entry.node is None:
            return exact(entry.quantity.value(entry.reading) if entry.quantity else 0)
        others = [name for name in entry.node.names() if name in self.entries]
        inner = {n: e for n in others if (e := self.entries[n]).kind == "input"}
        return to_sum(entry.node).subs({symbol(n): self._input(e) for n, e in inner.items()})


def valid_name(raw: object) -> str:
    name = canonical(str(raw))
    if name in ("t", "pi", "ground") or name.endswith(("_dot", "_ddot")):
        raise Fault(f'"{name}" is reserved', "t, pi, ground and rates cannot be declared")
    if not isinstance(raw, str) or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", name):
        hint = "a name starts with a Latin or Greek letter, and goes on with letters, digits and _"
        raise Fault(f'"{raw}" cannot be a name', hint)
    return name


def split_rate(name: str) -> tuple[str, int]:
    stem, _, ending = name.rpartition("_")
    return (stem, len(ending) - 2) if ending in ("dot", "ddot") else (name, 0)
