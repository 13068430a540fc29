"""Reads what a question says of an event: `before`, `after` and `during`."""

from typing import Any

from mechsolve.model.asked.of_event import EventForce, EventImpulse, EventLoss, OfEvent
from mechsolve.model.faults import Fault, KeyPath, suggestion
from mechsolve.model.questions import Question, Side
from mechsolve.spec.quantities import read_quantity_of, with_options
from mechsolve.spec.reader import FileReader, keys_of

KINDS: dict[str, type[OfEvent]] = {own.kind: own for own in (EventImpulse, EventForce, EventLoss)}


def _names(reader: FileReader) -> list[str]:
    return [event.name for event in reader.mechanism.events] if reader.mechanism else []


def _event(reader: FileReader, raw: object) -> str:
    if (name := reader.reference(raw)) not in (names := _names(reader)):
        hint = suggestion(name, names) if names else "describe it in [[events]]"
        raise Fault(f'no event is named "{raw}"', hint)
    return name


def read_side(reader: FileReader, fields: dict[str, Any]) -> Side | None:
    if "before" in fields and "after" in fields:
        raise Fault("a question has one moment", "keep `before` or `after`")
    for key in ("before", "after"):
        if key in fields:
            return Side(_event(reader, fields[key]), key == "after")
    return None


def read_of_event(reader: FileReader, raw: dict[str, Any], path: KeyPath) -> Question | None:
    """None unless it asks for an impulse, a force or a loss of energy in an event."""
    kind = next((key for key in KINDS if key in raw), None)
    if kind is None:
        return None
    subject = reader.reference(raw[kind])
    if "during" not in raw and subject not in _names(reader):
        return None
    keys = [kind, *keys_of(KINDS[kind]), "during", "name", "unit", "component"]
    fields = reader.table(raw, path, keys)
    event = _event(reader, fields.get("during", subject))
    if KINDS[kind] is EventLoss and subject not in (event, "all", "system"):
        raise Fault("an event's loss is the whole system's", f'write energy_loss = "{event}"')
    quantity = read_quantity_of(reader, KINDS[kind], raw[kind], fields, path)
    return Question(
        with_options(reader, quantity, fields, path, []),
        path,
        reader.name(fields["name"]) if "name" in fields else None,
        reader.asked_units(str(fields["unit"])) if "unit" in fields else {},
        side=Side(event, is_after=True),
    )
