"""Reads the values of keys for the model's elements, and collects what is wrong with them."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum, exact, symbol, total
from mechsolve.algebra.trig import QUARTER, quarter_turns
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, KeyPath, suggestion
from mechsolve.model.fields import GROUND, SIDES, Element, Law, Place, Slot
from mechsolve.model.instant import WHEREVER
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.poses import GivenPose
from mechsolve.model.prose import as_prose
from mechsolve.model.quantities import Namer, Parameter, Unit, Written, typical_values
from mechsolve.model.questions import Setting
from mechsolve.spec import unit_names
from mechsolve.spec.expressions import Node, canonical, parse
from mechsolve.spec.scope import AlreadyReported, Readings, Scope, Use, valid_name
from mechsolve.spec.translate import to_sum
from mechsolve.spec.units import read_quantity, read_unit

E = TypeVar("E", bound=Element)


class TypedUnit(NamedTuple):
    dimension: Dimension | None
    unit: Unit
    path: KeyPath

    @property
    def words(self) -> list[str]:
        return re.findall(r"[^\W\d]+", self.unit.text)

    @property
    def is_customary(self) -> bool:
        return any(map(unit_names.is_customary, self.words))

    @property
    def is_metric(self) -> bool:
        return any(map(unit_names.is_metric, self.words))


class FileReader:
    def __init__(self, readings: Readings) -> None:
        self.scope = Scope(readings)
        self.faults: list[Fault] = []
        self.warnings: list[Fault] = []
        self.points: dict[str, list[str] | None] = {}  # None where the body's shape is unknown
        self.welded: dict[Place, Place] = {}  # where each is, on the composite that it has become
        self.unplaced: list[str] | None = None  # with [instant], the points that are `wherever`
        self.in_space: dict[str, bool] = {}  # each such particle, and whether its joint is polar
        self.namer = Namer([])
        self.static: list[Symbol] = []
        self.rubbing: list[str | None] = []  # the names of contacts, bands and rough pins
        self.stand_ins: dict[tuple[Symbol, str], Sum] = {}  # for the numbers in a `with`
        self.units_in_place: list[TypedUnit] = []
        self.units_asked: list[TypedUnit] = []
        self._element: dict[str, Any] = {}  # the keys of the one that is being read
        self.path: KeyPath = ()
        self.owner, self.subscript = "", ""
        self.last_coordinate = ""
        self.mechanism: Mechanism | None = None  # without its questions, once the rest is read

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        """Note a fault against this key, and go on with the next."""
        outer, self.path = self.path, path
        try:
            yield
        except Fault as fault:
            fault.path = (*path, *fault.path)
            self.faults.append(fault)
        self.path = outer

    def element(self, kind: type[E], raw: object, path: KeyPath) -> E | None:
        before, self.path = len(self.faults), path
        keys = keys_of(kind)
        given = self.table(raw, path, keys)
        mistyped, self._element = len(self.faults) > before, given
        try:
            built = kind.model_validate(given, context=self)
        except ValidationError as error:
            found = [e for e in error.errors() if not (mistyped and e["type"] == "missing")]
            self.faults += [_fault(e, path) for e in found if e["loc"] or not mistyped]
            return None
        finally:
            self._element = {}
        return None if mistyped else built

    def table(self, raw: object, path: KeyPath, keys: list[str] | None = None) -> dict[str, Any]:
        """The entries of a table, less any whose key is not known."""
        if not isinstance(raw, dict):
            hint = "write it as a [table] or as { key = value }"
            self.faults.append(Fault(f"`{path[-1]}` must be a table", hint, path))
            return {}
        unknown = [key for key in raw if keys is not None and key not in keys]
        self.faults += [
            Fault(f'the key "{key}" is not known here', suggestion(key, keys or []), (*path, key))
            for key in unknown
        ]
        # A misspelt table is read as what it was meant to be, or all its names would be missed.
        tables = [key for key in unknown if not path and isinstance(raw[key], dict)]
        meant = {m: raw[key] for key in tables for m in get_close_matches(key, keys or [], 1, 0.8)}
        return meant | {key: value for key, value in raw.items() if key not in unknown}

    def reference(self, raw: object) -> str:
        """The name of a body, an element or a coordinate that is declared elsewhere."""
        return str(raw) if str(raw) in self.points else canonical(str(raw))

    def typical(self, value: Sum) -> float:
        return evaluate(value, typical_values(self.scope.parameters()))

    def setting(self, raw: object, slot: Slot) -> Setting:
        """A value as it stands: no name is made up for a number."""
        quantity = read_quantity(raw)
        if quantity is None:
            found = Setting(self._expression(raw, slot))
        else:
            reading = quantity.fitting(slot.dimension)
            if None not in (reading, slot.dimension) and reading != slot.dimension:
                message = f'this must be {slot.dimension}, but "{raw}" is {reading}'
                raise Fault(message, "check the unit; in an expression a product needs *")
            # In place, a turn is always 2π: no formula of the author's can supply the factor.
            written = Written(quantity.digits, quantity.readings[reading].with_cycle(math.tau))
            found = Setting(exact(float(quantity.number) * written.unit.in_si), written)
            self.units_in_place.append(TypedUnit(reading, written.unit, self._path_of(raw)))
            if reading is None:
                self.note_use(raw, Node("number", number=quantity.number), slot)
        number = self.scope.number(found.value)
        if number is not None and (
            (slot.positive and number <= 0) or (slot.non_negative and number < 0)
        ):
            bound = "positive" if slot.positive else "zero or more"
            whose = f" of the {self.owner}" if self.owner else ""
            hint = f"check the value of {raw}" if found.value.symbols else "check its sign"
            raise Fault(f"the {slot.meaning}{whose} must be {bound}, but it is {number:g}", hint)
        if slot.dimension == dim.ANGLE and slot.meaning == "angle" and number is not None:
            quarters = number / (math.pi / 2)
            if not found.value.symbols and abs(quarters - round(quarters)) < 1e-12:
                return Setting(QUARTER * round(quarters), found.written)
        return found

    def asked_units(self, text: str) -> dict[Dimension | None, Unit]:
        """A question's `unit`. Results hold angles in radians, so one cycle is 2π."""
        units = {own: unit.with_cycle(math.tau) for own, unit in read_unit(text).items()}
        self.units_asked += [TypedUnit(own, unit, self.path) for own, unit in units.items()]
        return units

    def note_use(self, raw: object, node: Node, slot: Slot) -> None:
        self.scope.uses.append(Use(raw, node, slot, self._path_of(raw), dict(self.scope.locals)))

    def _path_of(self, raw: object) -> KeyPath:
        keys = [key for key, value in self._element.items() if value is raw]
        return (*self.path, *keys[:1])

    def typed_units(self) -> list[TypedUnit]:
        """Those of the named values, and then those that were typed in place."""
        named = [
            TypedUnit(self.scope.inferred_dimension(name), unit, entry.path)
            for name, entry in self.scope.entries.items()
            if (unit := self.scope.unit(name))
        ]
        return [own for own in named + self.units_in_place if own.unit.text]

    @contextmanager
    def trial(self) -> Iterator[None]:
        """One of several ways to read a key. If it fails, it tells nothing about the names."""
        before = len(self.scope.uses)
        try:
            yield
        except Fault:
            del self.scope.uses[before:]
            raise

    def _expression(self, raw: object, slot: Slot) -> Sum:
        node = parse(str(raw))
        self.scope.check_names(node, slot.varies)
        self.note_use(raw, node, slot)
        self.scope.fit(node, slot.dimension, slot.loose_literals)
        value = to_sum(node)
        # A name that is the whole value, or a plain multiple of it, takes the key's meaning.
        if len(value) == 1 and len(value.symbols) == 1:
            (name,) = value.symbols
            entry = self.scope.entries.get(name.name)
            if entry and value.diff(name).number is not None and entry.kind != "coordinate":
                vague = entry.meaning is None or entry.meaning[1] in ("offset", "angle")
                if vague and abs(value.diff(name).number or 0) == 1:
                    entry.meaning = (self.owner, slot.meaning)
        return value

    # What the model's elements ask for.

    def value(self, raw: object, slot: Slot) -> Sum:
        """A number typed in place gets a symbol, so that the working stays algebraic."""
        if isinstance(raw, dict) and raw.keys() == {"value", "unit"} and slot.loose_literals:
            return self._law_of_time(str(raw["value"]), str(raw["unit"]), slot)
        found = self.setting(raw, slot)
        if found.value.symbols or not quarter_turns(found.value)[0]:
            return found.value
        number = evaluate(found.value, {})
        sign = -1 if number < 0 else 1
        for name, known in self.scope.made_up.items():
            # Equal lengths and angles are the same length or angle, as they are in a drawing.
            same = known.dimension == slot.dimension and known.value == abs(number)
            same &= known.definition is None
            if same and slot.dimension in (dim.LENGTH, dim.ANGLE) and slot.meaning != "stretch":
                return Sum.of(name) * sign
        written = found.written and Written(found.written.number.lstrip("-"), found.written.unit)
        name = self._fresh(slot)
        self.scope.made_up[name] = Parameter(
            slot.dimension, abs(number), None, written, (self.owner, slot.meaning), made_up=True
        )
        return Sum.of(name) * sign

    def _law_of_time(self, text: str, unit: str, slot: Slot) -> Sum:
        """(10t + 5) lb is bt + F, with b = 10 lb/s and F = 5 lb."""
        law, terms = to_sum(parse(text)).opened(), []
        if law.symbols - {TIME} or slot.dimension is None:
            hint = "name its numbers in [parameters], each with its unit"
            raise Fault("a `value` with a `unit` may hold only numbers and t", hint)
        for term in law:
            ((factors, number),) = term.terms.items()
            power = max(dict(factors).get(TIME, 0), 0)
            per = {0: "", 1: "/s"}.get(power, f"/s^{power}")
            own = Slot(slot.dimension * dim.RATE**power, "coefficient", "b" if power else slot.stem)
            terms.append(self.value(f"{float(number):.12g} {unit}{per}", own) * term / number)
        return total(terms)

    def unknown(self, slot: Slot) -> Sum:
        name = self._fresh(slot)
        meaning = (self.owner, slot.meaning)
        self.scope.made_up[name] = Parameter(slot.dimension, meaning=meaning, made_up=True)
        self.static.append(name)
        return Sum.of(name)

    def derived(self, formula: Sum, dimension: Dimension | None, meaning: str, *wishes: str) -> Sum:
        """A letter that the solution defines, and that no statement gives."""
        if not formula or formula.lone_symbol is not None:
            return formula
        name, value = self.namer.fresh(*wishes), self.scope.number(formula)
        self.scope.made_up[name] = Parameter(
            dimension, value, formula, meaning=(self.owner, meaning), made_up=True, needed=False
        )
        return Sum.of(name)

    def _fresh(self, slot: Slot) -> Symbol:
        if slot.meaning == "offset":
            return self.namer.fresh(f"{slot.stem}_1")
        marked = f"{slot.stem}{'' if '_' in slot.stem else '_'}{self.subscript}"
        return self.namer.fresh(marked if self.subscript else slot.stem)

    def law(self, raw: object, variable: str, argument: Dimension, result: Dimension) -> Law:
        entry = self.scope.entries.get(variable)
        if entry and entry.kind != "coordinate":
            hint = f"rename the {entry.kind} {variable}"
            raise Fault(f'in this law "{variable}" is the variable, so it cannot be a name', hint)
        with self._local(variable, argument):
            value = self.setting(raw, Slot(result, "law", loose_literals=True)).value
        # Its own symbol, so that it cannot be taken for a coordinate of the same name.
        own = symbol(f"{variable}_")
        return Law(own, value.subs({symbol(variable): Sum.of(own)}))

    def field(self, raw: object, result: Dimension) -> Sum:
        """A function of a point's x, y and z, in letters of its own."""
        for letter in "xyz":
            entry = self.scope.entries.get(letter)
            if entry and entry.kind != "coordinate":
                message = f'here "{letter}" is the position, so it cannot be a name'
                raise Fault(message, f"rename the {entry.kind} {letter}")
        self.scope.locals = dict.fromkeys("xyz", dim.LENGTH)
        try:
            value = self.setting(raw, Slot(result, "law", loose_literals=True)).value
        finally:
            self.scope.locals = {}
        return value.subs({symbol(own): Sum.of(symbol(f"{own}_")) for own in "xyz"})

    def curve(self, raw: object) -> tuple[Sum, Sum]:
        if not isinstance(raw, list) or len(raw) != 2:
            raise Fault("a curve has two entries", 'write ["x", "x^2/(2*p)"]: its x, and its y')
        if not self.last_coordinate:
            raise AlreadyReported("", "")
        entry, faults = self.scope.entries[self.last_coordinate], []
        circular = any(word in str(raw) for word in ("sin", "cos"))
        for dimension in (dim.ANGLE, dim.LENGTH) if circular else (dim.LENGTH, dim.ANGLE):
            try:
                with self.trial(), self._local(self.last_coordinate, dimension):
                    slot = Slot(dim.LENGTH, "offset", "d", loose_literals=True)
                    x, y = (self.value(part, slot) for part in raw)
            except Fault as fault:
                faults.append(fault)
                continue
            entry.inferred = dimension
            return x, y
        raise faults[0]

    @contextmanager
    def _local(self, name: str, dimension: Dimension) -> Iterator[None]:
        self.scope.locals = {name: dimension}
        try:
            yield
        finally:
            self.scope.locals = {}

    def coordinate(self, raw: object) -> Symbol:
        self.last_coordinate = ""
        self.scope.declare(raw, "coordinate", self.path)
        self.last_coordinate = valid_name(raw)
        return symbol(self.last_coordinate)

    def pose(self, raw: object) -> GivenPose:
        if str(raw).strip().lower() == "start":
            return ()
        if not isinstance(raw, dict) or not raw:
            raise Fault("this is no pose", 'write "start", or coordinates: { theta = "90 deg" }')
        entries = self.scope.entries.items()
        coordinates = [symbol(name) for name, entry in entries if entry.kind == "coordinate"]
        found = {}
        for key, value in raw.items():
            q = self.variable(key, coordinates, "a coordinate")
            dimension = self.scope.dimension(q.name)
            meaning = "angle" if dimension == dim.ANGLE else ""
            found[q] = self.setting(value, Slot(dimension, meaning))
        return tuple(found.items())

    def body(self, raw: object) -> str:
        name = self._body_named(raw)
        return self.welded.get(Place(name), Place(name)).body

    def _body_named(self, raw: object) -> str:
        name = str(raw).strip()
        if name not in self.points and name.lower() == GROUND:
            return GROUND
        if name not in self.points:
            raise Fault(f'no body is named "{raw}"', suggestion(name, self.points))
        return name

    def place(self, raw: object) -> Place:
        if not isinstance(raw, str):
            raise Fault(
                "a point is a name in quotes", 'write "body.point", or "body" for its origin'
            )
        if raw.strip().lower() == WHEREVER and raw not in self.points:
            return self._wherever()
        name, _, point = raw.partition(".")
        body = self._body_named(name)
        place = Place(body, self.point(body, point.strip()))
        return self.welded.get(place, place)

    def _wherever(self) -> Place:
        if self.unplaced is None or self.path[0] not in ("bodies", "constraints"):
            message = f'only a joint or a constraint can be "{WHEREVER}", and only with [instant]'
            raise Fault(message, "name a point of the ground")
        self.unplaced.append(f"{WHEREVER} {len(self.unplaced) + 1}")
        return Place(GROUND, self.unplaced[-1])

    def point(self, body: str, point: str) -> str:
        known = self.points[body]
        if known is None or not point or point in known:
            return point
        if point == "centre" and "center" in known:
            return "center"
        hint = suggestion(point, known) if known else "name it in that body's `points`"
        if point in SIDES:
            hint = f"a round body has a {point} point with [instant]; else name it in `points`"
        raise Fault(f'"{body}" has no point named "{point}"', hint)

    def name(self, raw: object) -> str:
        return valid_name(raw)

    def text(self, raw: object) -> str:
        return as_prose(raw)

    def variable(self, raw: str, allowed: list[Symbol], what: str) -> Symbol:
        """A key that names a coordinate, a rate or an input."""
        name = symbol(canonical(raw))
        if name not in allowed:
            hint = suggestion(name.name, [s.name for s in allowed]) if allowed else "remove it"
            raise Fault(f'"{raw}" is not {what}', hint)
        return name


def keys_of(kind: type[Element]) -> list[str]:
    return [field.alias or name for name, field in kind.model_fields.items() if not field.exclude]


def _fault(error: Any, path: KeyPath) -> Fault:
    """A pydantic error in the author's terms."""
    where = (*path, *error["loc"])
    key = next((part for part in reversed(where) if isinstance(part, str)), "")
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, AlreadyReported):
        return cause
    if isinstance(cause, Fault):
        message = f"{key}: {cause.message}" if error["loc"] else cause.message
        return Fault(message, cause.hint, (*where, *cause.path))
    if error["type"] == "missing":
        return Fault(f"the key `{key}` is missing", f"add {key} = ...", where)
    if error["type"] == "extra_forbidden":
        return Fault(
            f'the key "{key}" is not known here', "remove it, or check its spelling", where
        )
    cause = error["msg"].replace("Input", "it").replace("dictionary", "table")
    return Fault(f"{key}: {cause}", "see docs/format.md for what this key holds", where)
