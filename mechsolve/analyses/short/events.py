"""The two positions of each event, and what it leaves as it was."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from sympy import Symbol

from mechsolve.algebra.rates import TIME, ddot, dot
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.analyses.questions.at_events import reached
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.positions import Stated, own_clock, reaching, split
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.derive.events.effects import awaited
from mechsolve.derive.events.record import Record
from mechsolve.document.words import Phrase
from mechsolve.model.asked.base import size
from mechsolve.model.events import Onward
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Free
from mechsolve.model.questions import Setting, Side
from mechsolve.simulate.stages import Stage
from mechsolve.simulate.trajectory import Trajectory

MOST_LANDINGS = 4
Given = Mapping[Symbol, Setting]  # by the conditions on unknowns


@dataclass(frozen=True, eq=False)
class Crossing:
    """A balance of the record has its `before` at the one position, and the rest at the other."""

    record: Record
    before: Position
    after: Position


def lay_out_events(sheet: Worksheet, stated: Stated) -> None:
    """Fills `sheet.events`, in the order of time."""
    whole = sheet.start.basis.whole
    found = reached(whole, whole.mechanism.events[-1].name)
    last, landings, sheet.events = sheet.start, 0, []
    for earlier, stage in zip(found.stages, found.stages[1:], strict=False):
        stage = getattr(whole.of_stage(stage), "stage", stage)  # in symbols, it is made again
        if not (record := stage.record):
            continue
        if (
            stage.transition
            and stage.transition.landed
            and (landings := landings + 1) > MOST_LANDINGS
        ):
            continue
        given = [stated.get(Side(record.event.name, side), {}) for side in (False, True)]
        if last.basis is not whole.of_stage(earlier) or last.time < stage.time:
            last = _before(sheet, last, earlier, stage, found.whole, given[0])
        sheet.events.append(Crossing(record, last, _after(sheet, last, stage, given[1])))
        _offer_places(sheet, sheet.events[-1])
        _offer_velocities(sheet, sheet.events[-1])
        last = sheet.events[-1].after
        _offer_flight(sheet, last)


def _words(stage: Stage, is_after: bool) -> Phrase:
    name = stage.event.name.replace("_", " ") if stage.event else ""
    if not name and not (stage.transition and stage.transition.landed):
        name, is_after = stage.dynamics.mechanism.events[0].name.replace("_", " "), False
    return Phrase("events.position", name=name, is_after=is_after)


def _before(
    sheet: Worksheet,
    last: Position,
    earlier: Stage,
    stage: Stage,
    whole: Trajectory | None,
    given: Given,
) -> Position:
    assert stage.transition and stage.record
    basis, event = last.basis.whole.of_stage(earlier), stage.record.event
    run = whole.parts.get(earlier) if whole else None
    bare = Position(basis, stage.transition.before, stage.time, run, {}, words=_words(stage, False))
    more = dict(given)
    if event.delay is not None:
        more[TIME] = Setting(sheet.at(last, Sum.of(TIME)) + event.delay)
    position = reaching(
        sheet, bare, None if event.when and event.when.falling else event.when, more
    )
    if not (event.when or event.delay) and (gap := awaited(stage.record.old, event, True)):
        sheet.offer(
            Law(sheet.at(position, gap.opened()), ZERO, reason=Phrase("events.meeting"), cost=0.4)
        )
    return position


def _after(sheet: Worksheet, before: Position, stage: Stage, given: Given) -> Position:
    """What does not change keeps its letter."""
    record = stage.record
    assert record
    old, new = record.old.mechanism, record.new.mechanism
    stated: dict[Symbol, Sum] = {TIME: sheet.at(before, Sum.of(TIME))}
    for q in new.coordinates:
        placed = record.draft.coordinates.get(q)
        if placed is None and q in old.coordinates:
            stated[q] = sheet.at(before, Sum.of(q))
            if _is_untouched(record, q):
                stated[dot(q)] = sheet.at(before, Sum.of(dot(q)))
            elif not (record.old.values[dot(q)] or record.new.values[dot(q)]):
                stated[dot(q)] = ZERO  # as across the line of a direct impact
        elif placed is not None and (placed.symbols or not placed):
            stated[q] = placed
    for name, law in new.time_functions.items():
        if TIME not in law.symbols and (law.symbols or not law):
            stated[name] = law
    for name in record.event.arrivals if not record.event.name else ():
        velocity, rates = record.event.arrivals[name].velocity, new.bodies[name].joint.freedoms()
        stated |= {
            dot(q): own for (q, _), own in zip(rates, (velocity.x, velocity.y, ZERO), strict=False)
        }
    if clock := own_clock(before.basis.whole.of_stage(stage), stage.time):
        stated[TIME] = ZERO
    basis, (values, written) = before.basis.whole.of_stage(stage), split(given)
    return sheet.add(
        Position(
            basis,
            basis.start,
            stage.time,
            None,
            values | stated,
            written,
            _words(stage, True),
            clock,
        )
    )


def _is_untouched(record: Record, q: Symbol) -> bool:
    body = record.new.mechanism.owners[q].name
    loads = record.bodies.loads_on(body)
    is_struck = any(
        record.values[name]
        for load in loads
        for name in load.magnitude.symbols & record.solution.values.keys()
    )
    return not is_struck and math.isclose(
        record.old.values[dot(q)], record.new.values[dot(q)], abs_tol=1e-12
    )


def _offer_flight(sheet: Worksheet, position: Position) -> None:
    """A projectile needs no free-body diagram, whatever the chapter's method."""
    mechanism = position.basis.mechanism
    if mechanism.forces or mechanism.constraints or not mechanism.gravity:
        return
    for name, body in mechanism.bodies.items():
        joint, is_alone = body.joint, body.parent == GROUND and not mechanism.children(name)
        if (
            isinstance(joint, Free)
            and is_alone
            and body.shape.point(joint.at) == body.shape.point("com")
        ):
            rise = sheet.at(position, Sum.of(ddot(joint.coordinates[1])))
            sheet.offer(Law(rise, -mechanism.gravity, reason=Phrase("events.flight"), cost=0.3))


def _offer_places(sheet: Worksheet, crossing: Crossing) -> None:
    """New coordinates and constants follow from where the bodies are."""
    record, before, after = crossing.record, crossing.before, crossing.after
    for name, formula in record.draft.constants.items():
        if formula.symbols and name in sheet.variables:
            sheet.change(Sum.of(name), stated=False)
            law = Law(Sum.of(name), sheet.at(before, formula), reason=Phrase("events.goes_on_from"))
            sheet.offer(law)
    for name in sorted(record.draft.rejointed - record.draft.moved):
        body = record.new.mechanism.bodies[name]
        if any(q not in after.stated for q, _ in body.joint.freedoms()):
            now, was = record.bodies.new.position(body.com), record.bodies.old.position(body.com)
            for ours, theirs in ((now.x, was.x), (now.y, was.y)):
                sheet.offer(Law(sheet.at(after, ours), sheet.at(before, theirs), cost=0.4))


def _offer_velocities(sheet: Worksheet, crossing: Crossing) -> None:
    """A body that takes no impulse keeps its velocity, in whatever coordinates."""
    record, before, after = crossing.record, crossing.before, crossing.after
    old, new, action = record.bodies.old, record.bodies.new, record.event.action
    if isinstance(action, Onward):
        centre = new.mechanism.bodies[action.body].com
        speed, reason = sheet.at(before, size(old.velocity(centre))), Phrase("events.keeps_speed")
        for own in record.bodies.conditions[: len(record.draft.blows)]:
            known, reason = (speed, reason) if own.before else (ZERO, Phrase("events.turned"))
            sheet.offer(Law(sheet.at(after, own.after), known, reason=reason, cost=0.4))
    if any(record.values[own.name] for own in record.bodies.impulses):
        return
    for name in sorted(record.draft.rejointed):
        body, law = new.mechanism.bodies[name], Law(ZERO, ZERO, reason=Phrase("events.no_jump"))
        was, now = old.velocity(body.com), new.velocity(body.com)
        axes = [own.axis for own in record.bodies.balances if own.body == name and own.axis]
        pairs = [(now.dot(axis), was.dot(axis)) for axis in axes]
        pairs += [(new.omega(name), old.omega(name))] if body.shape.inertia else []
        for ours, theirs in pairs:
            sheet.offer(
                replace(law, left=sheet.at(after, ours), right=sheet.at(before, theirs), cost=0.5)
            )
