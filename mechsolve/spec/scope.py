"""The names that a file declares, with their values and dimensions."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from itertools import count

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import Sum, exact, symbol
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, KeyPath, suggestion
from mechsolve.model.fields import Slot, Varies
from mechsolve.model.quantities import Parameter, Unit, Written
from mechsolve.model.system import Input
from mechsolve.model.unknowns import Finding
from mechsolve.spec.expressions import Node, canonical, parse
from mechsolve.spec.homogeneity import dimension_of
from mechsolve.spec.translate import MAX_EXPONENT, to_sum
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
    inferred: Dimension | None = None  # a coordinate's, from its joint
    meaning: tuple[str, str] | None = None
    used: bool = False
    needed: bool = False  # used in stating the problem
    broken: bool = False
    sought: tuple[float | None, Finding] | None = None  # of an unknown: its guess, and its value
    in_symbols: bool = False  # an unknown that has a unit, but no number
    cancels: bool = False  # a symbol on which no answer depends

    @property
    def is_bare(self) -> bool:
        """A number with no unit."""
        if self.quantity:
            return None in self.quantity.readings
        return self.node is not None and not self.node.names()


@dataclass(frozen=True)
class Use:
    """A value of the file, and what its key requires of it."""

    raw: object  # None for a definition
    node: Node
    slot: Slot
    path: KeyPath
    locals: Mapping[str, Dimension | None] = field(default_factory=dict)

    @property
    def quoted(self) -> str:
        return f'the definition of "{self.path[-1]}"' if self.raw is None else f'"{self.raw}"'


@dataclass(frozen=True)
class Readings:
    """What all the uses together say about the names whose own text leaves it open."""

    dimensions: Mapping[str, Dimension] = field(default_factory=dict)
    cycles: Mapping[str, float] = field(default_factory=dict)  # one cycle is 2π, or 1
    units: Mapping[str, Unit] = field(default_factory=dict)  # as `Parameter.unit`


class AlreadyReported(Fault):
    """Follows from another fault, so it would only add noise."""


class Scope:
    def __init__(self, readings: Readings) -> None:
        self.readings = readings
        self.uses: list[Use] = []
        self.entries: dict[str, Entry] = {}
        self._stating = True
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
            if use and entry and entry.node and not (entry.needed if self._stating else entry.used):
                self.check_names(entry.node, varies)
            if use and entry:
                entry.used = True
                entry.needed |= self._stating

    @contextmanager
    def aside(self) -> Iterator[None]:
        """A name that is used only in here is no part of what the problem gives."""
        self._stating = False
        try:
            yield
        finally:
            self._stating = True

    def dimension(self, name: str) -> Dimension | None:
        """As far as the units that were typed tell. A name without one fits anywhere."""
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
        if entry.quantity and len(entry.quantity.readings) == 1:
            return entry.quantity.fitting(None)
        return self.readings.dimensions.get(name) if not entry.is_bare and entry.quantity else None

    def inferred_dimension(self, name: str) -> Dimension | None:
        return self.dimension(name) or self.readings.dimensions.get(name)

    def unit(self, name: str) -> Unit | None:
        """That in which the name was typed, as it is read."""
        entry = self.entries.get(name)
        if entry is None or entry.quantity is None:
            return None
        unit = entry.quantity.readings[entry.quantity.fitting(self.readings.dimensions.get(name))]
        return unit.with_cycle(self.readings.cycles.get(name, unit.cycle))

    def fit(self, node: Node, wanted: Dimension | None, loose: bool) -> Dimension | None:
        """Check an expression's dimension."""
        found = dimension_of(node, self.dimension, loose)
        if found is not None and wanted is not None and found != wanted:
            raise Fault(f"this must be {wanted}, but it is {found}", self._units_hint(node))
        return found

    def _units_hint(self, node: Node) -> str:
        given = [
            f"{name} = {written.number} {written.unit.text}"
            for name in node.names()
            if (written := self.written(name))
        ]
        return "check the units" + (" of " + ", ".join(given) if given else "")

    def written(self, name: str) -> Written | None:
        entry, unit = self.entries.get(name), self.unit(name)
        return Written(entry.quantity.digits, unit) if entry and entry.quantity and unit else None

    def _typed_value(self, name: str) -> float:
        quantity, unit = self.entries[name].quantity, self.unit(name)
        return float(quantity.number) * unit.in_si if quantity and unit else 0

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

    def exponent(self, node: Node) -> Fraction | None:
        """Its value, also where it is a parameter."""
        try:
            number = self.number(to_sum(node))
        except Fault:
            return None
        if number is None or abs(number) > MAX_EXPONENT:
            return None
        return Fraction(number).limit_denominator(1000)

    def _value(self, name: Symbol) -> float | None:
        if name in self.made_up:
            return self.made_up[name].value
        entry = self.entries.get(name.name)
        if entry is None or entry.kind != "parameter" or entry.broken or name.name in self.locals:
            return None
        if entry.quantity:
            return None if entry.in_symbols else self._typed_value(name.name)
        return self.number(to_sum(entry.node)) if entry.node else None

    def parameters(self) -> dict[Symbol, Parameter]:
        table = {}
        for name, entry in self.entries.items():
            if entry.kind == "parameter" and not entry.broken:
                parameter = Parameter(
                    self.inferred_dimension(name),
                    self._value(symbol(name)),
                    written=None if entry.sought or entry.cancels else self.written(name),
                    meaning=entry.meaning,
                    needed=entry.needed,
                    unit=self.readings.units.get(name),
                )
                if entry.node and entry.node.names():
                    parameter = replace(parameter, definition=to_sum(entry.node))
                if entry.sought and entry.sought[1].formula is not None:
                    parameter = replace(parameter, definition=entry.sought[1].formula)
                table[symbol(name)] = parameter
        return table | self.made_up

    def inputs(self) -> dict[Symbol, Input]:
        return {
            symbol(name): Input(self._input(name), self.inferred_dimension(name))
            for name, entry in self.entries.items()
            if entry.kind == "input"
        }

    def _input(self, name: str) -> Sum:
        node = self.entries[name].node
        if node is None:
            return exact(self._typed_value(name))
        inner = [n for n in node.names() if n in self.entries and self.entries[n].kind == "input"]
        return to_sum(node).subs({symbol(n): self._input(n) for n in inner})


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
