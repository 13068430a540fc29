"""What a file's events are, as clauses. The words are in `words/en/events.j2`."""

from collections.abc import Iterator
from dataclasses import dataclass

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.statement.asked import condition
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.events import Arrival, Event, Impact, Jump, Kick, Onward, Peg, Taut, Twist
from mechsolve.model.fields import DIRECTIONS
from mechsolve.model.forces import Force


@dataclass(frozen=True)
class StatedEvent:
    when: Step | Phrase | None
    delay: Step | None
    clauses: list[Phrase]


def stated(page: MechanismPage) -> list[StatedEvent]:
    found, events = [], page.mechanism.events
    for last, event in zip((None, *events), events, strict=False):
        if event.name:
            timed = last if last and not last.name else event  # an arrival has its moment
            when = condition(page, timed.when) if timed.when else None
            delay = page.mention(timed.delay) if timed.delay else None
            clauses = [*happenings(page, event), *_new_joints(page, event)]
            found.append(StatedEvent(when, delay, clauses))
    return found


def arrival_of(page: MechanismPage, body: str) -> Phrase | None:
    """How a body with no joint moves."""
    for event in page.mechanism.events:
        if body in event.arrivals:
            return _moving(page, event.arrivals[body])
    return None


def _moving(page: MechanismPage, arrival: Arrival) -> Phrase:
    if arrival.speed is None or arrival.direction is None:
        return Phrase("events.at_rest")
    way = _way(page, arrival.direction)
    return Phrase("events.moving", speed=page.mention(arrival.speed), way=way)


def _way(page: MechanismPage, angle: Sum) -> Phrase:
    word = next((word for word, own in DIRECTIONS.items() if own == angle), None)
    return Phrase("events.way", word=word, angle=None if word else page.mention(angle))


def _clause(key: str, /, **arguments: object) -> Phrase:
    return Phrase(f"events.{key}", **arguments)


def happenings(page: MechanismPage, event: Event) -> Iterator[Phrase]:
    mechanism = page.mechanism

    def given(value: Sum | None) -> Step | None:
        return None if value is None else page.mention(value)

    for name in (*event.release, *event.stop):
        body = page.noun(name) if name in mechanism.bodies else None
        is_motion = any(q.name == name for q in mechanism.coordinates)
        yield _clause("ends", body=body, name=name.replace("_", " "), is_motion=is_motion)
    for own in event.start:
        size, way = getattr(own, "value", None), getattr(own, "direction", None)
        facts = {"is_force": isinstance(own, Force), "is_taut": isinstance(event.action, Taut)}
        name, heading = (own.name or "").replace("_", " "), None if way is None else _way(page, way)
        yield _clause("starts", name=name, size=given(size), way=heading, **facts)
    for name, keys in event.shapes.items():
        sizes = tuple(
            (key.removeprefix("given_").replace("_", " "), given(own))
            for key, own in keys.items()
            if isinstance(own, Sum)
        )
        points = keys.get("points", {}).items()
        moved = tuple((point, *map(given, place)) for point, place in points)
        yield _clause("changes", body=page.noun(name), sizes=sizes, points=moved)
    for q, law in event.motion.items():
        yield _clause("prescribed", name=page.name(q), law=given(law))
    match action := event.action:
        case Impact():
            first, second = action.between
            yield _clause(
                "strikes",
                first=page.noun(first.body),
                second=page.noun(second.body),
                point=page.point(second) if second.point else None,
                restitution=given(action.restitution),
                exit_speed=given(action.exit_speed),
                step=given(action.step),
                line=None if action.line is None else _way(page, action.line),
            )
        case Kick():
            way = _way(page, action.direction)
            yield _clause("kicked", point=page.point(action.at), size=given(action.size), way=way)
        case Twist():
            size = given(action.size)
            yield _clause("twisted", body=page.noun(action.on), size=size, sense=action.sense)
        case Jump():
            body, other = page.noun(action.body), page.noun(action.relative_to)
            way = _way(page, action.direction)
            yield _clause("jumps", body=body, speed=given(action.speed), way=way, other=other)
        case Peg():
            yield _clause("catches", body=page.noun(action.between[0].body))
        case Onward():
            way = None if action.direction is None else _way(page, action.direction)
            yield _clause("goes_on", body=page.noun(action.body), way=way)


def _new_joints(page: MechanismPage, event: Event) -> Iterator[Phrase]:
    for name, joint in event.joints.items():
        friction, axis = getattr(joint, "friction", None), getattr(joint, "axis", None)
        yield _clause(
            "takes_joint",
            body=page.noun(name),
            kind=joint.kind,
            parent=page.noun(joint.to.body),
            coordinates=tuple(page.name(q) for q, _ in joint.freedoms()),
            way=_way(page, axis) if axis else None,
            friction=page.mention(friction) if friction else None,
        )
