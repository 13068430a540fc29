"""Reads [[events]], and the bodies with no joint that come to them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from sympy import Symbol

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Constraint
from mechsolve.model.events import ACTIONS, Arrival, Event, Impact, Taut
from mechsolve.model.faults import Fault, KeyPath, suggestion
from mechsolve.model.fields import GROUND, Slot, Varies
from mechsolve.model.forces import Force
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.spec import bodies as body_tables
from mechsolve.spec.expressions import canonical
from mechsolve.spec.quantities import read_moment
from mechsolve.spec.reader import FileReader, keys_of

A = TypeVar("A", Force, Constraint)
KEYS = ("name", "when", "delay", "release", "joints", "change", "motion", "start", "stop")
MOST_EVENTS, MOST_BODIES = 20, 30
_ARRIVAL = ("speed", "direction")
_SIZES = {
    "inertia": ("given_inertia", Slot(dim.INERTIA, "moment of inertia", "I", non_negative=True)),
    "radius_of_gyration": (
        "radius_of_gyration",
        Slot(dim.LENGTH, "radius of gyration", "k", positive=True),
    ),
    "length": ("length", Slot(dim.LENGTH, "length", "l", positive=True)),
    "radius": ("radius", Slot(dim.LENGTH, "radius", "R", positive=True)),
}


def _tables(data: Mapping[str, Any]) -> list[dict[str, Any]]:
    entries = data.get("events")
    return [own for own in entries if isinstance(own, dict)] if isinstance(entries, list) else []


def _listed(raw: object) -> list[Any]:
    return raw if isinstance(raw, list) else [raw]


def _struck(table: Mapping[str, Any]) -> list[str]:
    return [str(own).partition(".")[0].strip() for own in _listed(table.get("impact", []))]


def coordinate_names(data: Mapping[str, Any]) -> list[str]:
    joints = [own["joints"] for own in _tables(data) if isinstance(own.get("joints"), dict)]
    return [name for own in joints for name in body_tables.coordinate_names({"bodies": own})]


def with_waiting_bodies(data: dict[str, Any]) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """A body with no joint is held until its impact. Also gives each one's speed and direction."""
    if not isinstance(bodies := data.get("bodies"), dict):
        return data, {}
    struck = {name for table in _tables(data) for name in _struck(table)}
    waiting = {
        n: raw
        for n, raw in bodies.items()
        if n in struck and isinstance(raw, dict) and "joint" not in raw
    }
    held = {
        name: {key: raw[key] for key in raw if key not in _ARRIVAL}
        | {"joint": {"type": "fixed", "to": GROUND}}
        for name, raw in waiting.items()
    }
    given = {n: {key: raw[key] for key in _ARRIVAL if key in raw} for n, raw in waiting.items()}
    return data | {"bodies": bodies | held}, given


def held_back(data: Mapping[str, Any], elements: tuple[A, ...]) -> tuple[tuple[A, ...], list[A]]:
    """Those that act from the start; and those that an event starts before any stops them."""
    first: dict[str, bool] = {}
    for table in _tables(data):
        for key in ("stop", "release", "start", "taut"):
            for name in _listed(table.get(key, [])):
                first.setdefault(canonical(str(name)), key in ("start", "taut"))
    late = [own for own in elements if first.get(own.name or "")]
    return tuple(own for own in elements if not first.get(own.name or "")), late


def refusals(mechanism: Mechanism) -> Iterator[Fault]:
    """Of events in a file whose motion is given, or whose plane turns."""
    if mechanism.events and mechanism.turning:
        hint = "pose the problem as it is seen from above"
        yield Fault("events are not followed in a plane that turns", hint, ("events",))
    for own in mechanism.given if mechanism.events else ():
        if own.implied:
            hint = 'give it mass = "m", and write symbols = ["m"] at the top if that cancels'
            yield Fault("a body that meets an event needs a mass", hint, ("events",))
            return
        if own.coordinate in mechanism.followed:
            hint = "give it as a function of time"
            yield Fault("with events, a given motion must have a formula in t", hint, own.path)


class EventReader:
    def __init__(
        self,
        reader: FileReader,
        mechanism: Mechanism,
        late: list[Force | Constraint],
        waiting: dict[str, dict[str, Any]],
    ) -> None:
        self.reader, self.mechanism, self.waiting = reader, mechanism, dict(waiting)
        elements = (*mechanism.forces, *mechanism.constraints, *late)
        self.elements = {own.name: own for own in elements if own.name}
        self.coordinates: list[Symbol] = list(mechanism.coordinates)
        self.names: list[str] = []

    def events(self, data: Mapping[str, Any]) -> tuple[Event, ...]:
        entries, found = data.get("events", []), []
        with self.reader.at("events"):
            if not isinstance(entries, list):
                hint = "begin each with [[events]], in double brackets"
                raise Fault("`events` must be a list of tables", hint)
            if entries[MOST_EVENTS:] or (entries and len(self.mechanism.bodies) > MOST_BODIES):
                message = f"at most {MOST_EVENTS} events are followed, of {MOST_BODIES} bodies"
                raise Fault(message, "for a ball that bounces on, write repeats = true")
            for index, raw in enumerate(entries):
                with self.reader.at("events", index):
                    found.append(self._event(raw, ("events", index)))
        self.reader.owner = self.reader.subscript = ""
        return tuple(found)

    def _event(self, raw: object, path: KeyPath) -> Event:
        reader = self.reader
        kinds = [ACTIONS[key] for key in ACTIONS if isinstance(raw, dict) and key in raw]
        own = [key for kind in kinds for key in keys_of(kind)]
        fields = reader.table(raw, path, [*KEYS, *ACTIONS, *own])
        event = Event(self._name(fields), path)
        if kinds[1:]:
            hint = "list them as two events; with no `when`, the second follows at once"
            raise Fault(f"an event has `{kinds[0].kind}` or `{kinds[1].kind}`, not both", hint)
        if not fields.keys() - {"name", "when", "delay"}:
            choices = ", ".join([*ACTIONS, *KEYS[3:]])
            raise Fault("nothing happens in this event", f"give it one of {choices}")
        if "when" in fields and "delay" in fields:
            raise Fault("an event has one moment", "keep `when` or `delay`")
        for key in (key for key in KEYS[1:] if key in fields):
            reader.owner, reader.subscript = "", ""
            with reader.at(*path, key):
                field = "shapes" if key == "change" else key
                event = replace(event, **{field: getattr(self, f"_{key}")(fields[key], path)})
        reader.owner, reader.subscript = "", ""
        action = kinds and reader.element(
            kinds[0], {k: fields[k] for k in own if k in fields}, path
        )
        if isinstance(action, Taut):
            if not isinstance(self.elements.get(action.cord), Constraint):
                raise Fault(
                    f'no cord is named "{action.cord}"', "name it in [[constraints]]", ("taut",)
                )
            event = replace(event, start=(*event.start, self.elements[action.cord]))
        if isinstance(action, Impact):
            event = replace(event, arrivals=self._arrivals(action))
        return replace(event, action=action or None)

    def _name(self, fields: Mapping[str, Any]) -> str:
        if "name" not in fields:
            raise Fault("the key `name` is missing", 'add it, as in name = "hit"')
        name = self.reader.name(fields["name"])
        if name in (*self.names, *self.elements, *self.reader.points):
            message = f'"{name}" already names an event, a body or a force'
            raise Fault(message, "rename this event", ("name",))
        self.names.append(name)
        return name

    def _arrivals(self, impact: Impact) -> dict[str, Arrival]:
        found = {}
        for name in (place.body for place in impact.between if place.body in self.waiting):
            self.reader.owner = name
            self.reader.subscript = str(list(self.mechanism.bodies).index(name) + 1)
            if arrival := self.reader.element(Arrival, self.waiting.pop(name), ("bodies", name)):
                found[name] = arrival
        return found

    def _body(self, raw: object) -> Body:
        if (name := self.reader.body(raw)) == GROUND:
            raise Fault("the ground does not change", "name a body")
        return self.mechanism.bodies[name]

    # One for each key.

    def _when(self, raw: object, path: KeyPath) -> Any:
        when = read_moment(self.reader, raw, path, self.coordinates)
        if when.quantity.over_time:
            hint = "give a coordinate, a position, a speed or a force"
            raise Fault("an event cannot wait for what accrues over time", hint)
        return when

    def _delay(self, raw: object, path: KeyPath) -> Sum:
        return self.reader.value(raw, Slot(dim.DURATION, "delay", "t_d", positive=True))

    def _release(self, raw: object, path: KeyPath) -> tuple[str, ...]:
        known = [*self.mechanism.bodies, *self.elements, *(q.name for q in self.coordinates)]
        return self._known(raw, known, "body, cord or prescribed coordinate")

    def _stop(self, raw: object, path: KeyPath) -> tuple[str, ...]:
        return self._known(raw, list(self.elements), "force or constraint")

    def _start(self, raw: object, path: KeyPath) -> tuple[Force | Constraint, ...]:
        found = tuple(self.elements[name] for name in self._stop(raw, path))
        for own in found:
            if isinstance(own, Force) and getattr(own, "along", None) is not None:
                hint = 'for a spring that is met after a gap, write law = "k*max(s - a, 0)"'
                raise Fault(f'"{own.name}" has `along`, and so acts from the start', hint)
        return found

    def _known(self, raw: object, known: list[str], what: str) -> tuple[str, ...]:
        names = tuple(map(self.reader.reference, _listed(raw)))
        for name in names:
            if name not in known:
                hint = suggestion(name, known) if known else "give it a `name`"
                raise Fault(f'no {what} is named "{name}"', hint)
        return names

    def _joints(self, raw: object, path: KeyPath) -> dict[str, Any]:
        found = {}
        for name, table in self.reader.table(raw, (*path, "joints")).items():
            body, self.reader.owner = self._body(name), name
            where = (*path, "joints", name)
            if joint := body_tables.read_joint(self.reader, body.name, table, where, body.shape):
                found[body.name] = joint
                self.coordinates += [q for q, _ in joint.freedoms()]
        return found

    def _change(self, raw: object, path: KeyPath) -> dict[str, dict[str, Any]]:
        reader, found = self.reader, dict[str, dict[str, Any]]()
        for name, table in reader.table(raw, (*path, "change")).items():
            body, reader.owner = self._body(name), name
            sizes = [key for key, (field, _) in _SIZES.items() if hasattr(body.shape, field)]
            given = reader.table(table, (*path, "change", name), [*sizes, "points"])
            keys: dict[str, Any] = {
                _SIZES[key][0]: reader.value(given[key], _SIZES[key][1])
                for key in sizes
                if key in given
            }
            for point, pair in reader.table(
                given.get("points", {}), (*path, "change", name, "points")
            ).items():
                if point not in body.shape.points or not isinstance(pair, list) or len(pair) != 2:
                    hint = f'give [x, y] for one of the `points` of "{name}"'
                    raise Fault(f'"{point}" cannot be moved so', hint)
                offset = tuple(reader.value(own, Slot(dim.LENGTH, "offset", "d")) for own in pair)
                keys.setdefault("points", {})[point] = offset
            if "radius_of_gyration" in keys:
                keys.setdefault("given_inertia", None)
            found[body.name] = keys
        return found

    def _motion(self, raw: object, path: KeyPath) -> dict[Symbol, Sum]:
        reader, found = self.reader, {}
        for key, law in reader.table(raw, (*path, "motion")).items():
            q = reader.variable(key, with_rates(self.coordinates), "a coordinate or its rate")
            slot = Slot(
                reader.scope.dimension(q.name), "motion", "", Varies.WITH_TIME, loose_literals=True
            )
            found[q] = reader.setting(law, slot).value
        return found
