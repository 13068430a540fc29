"""The stage that follows an event or a landing."""

import cmath
from dataclasses import replace
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum, exact
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.events.draft import Draft
from mechsolve.derive.events.effects import carry_out
from mechsolve.derive.events.record import Record
from mechsolve.derive.events.rejointing import attach
from mechsolve.derive.events.state import State
from mechsolve.derive.release import Releases
from mechsolve.derive.sidedness import base
from mechsolve.model.blows import Blow
from mechsolve.model.contacts import Hold, MayLetGo, OneSided
from mechsolve.model.events import Event
from mechsolve.model.faults import Fault, located
from mechsolve.model.fields import Place
from mechsolve.model.joints import Airborne, Free
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.questions import Setting
from mechsolve.simulate.event_times import state_of
from mechsolve.simulate.letting_go import ContactStage
from mechsolve.simulate.orientation import oriented
from mechsolve.simulate.stages import Transition


def after_event(
    stage: ContactStage, event: Event, instant: Any, time: float, state: State | None = None
) -> ContactStage:
    with located(event.path):
        draft = _draft(stage, state or state_of(stage, instant, time))
        carry_out(draft, event)
        _settle_sides(draft, event)
        draft.whole = replace(draft.whole, events=draft.whole.events[1:])
        after = _next(stage, event, draft, instant)
    after.past = (*stage.past, (event, time))
    return after


def after_landing(
    stage: ContactStage, contact: OneSided, instant: Any, time: float, rebounds: bool
) -> ContactStage:
    """A body lands, or a cord snaps taut. Raises a Fault where that cannot be followed."""
    whole, subject = stage.releases.mechanism, contact.subject
    draft, restitution = _draft(stage, state_of(stage, instant, time)), whole.restitution(contact)
    if isinstance(subject, int):
        draft.giver = whole.constraints[subject], 1
        if rebounds:
            draft.blows.append(
                Blow(whole.constraint_equations[_first(whole, subject)], restitution=restitution)
            )
    elif rebounds:
        draft.blows.append(_rebound(draft, stage, subject, restitution))
    else:
        attach(draft, subject, whole.bodies[subject].joint, is_placed=True)
        draft.giver, draft.landed = (subject, 1), subject
    after = _next(stage, Event("", contact.path), draft, instant, None if rebounds else contact)
    assert after.transition
    after.transition = replace(after.transition, landed=contact)
    return after


def _first(mechanism: Mechanism, index: int) -> int:
    return sum(len(own.equations) for own in mechanism.constraints[:index])


def _rebound(draft: Draft, stage: ContactStage, name: str, restitution: Sum | None) -> Blow:
    state, body = draft.old, draft.bodies[name]
    clearance, *others = stage.releases.joint(name).clearances
    if not isinstance(body.joint, Airborne | Free):
        raise Fault("a cord that is wound on it does not make it rebound", "")
    x, y, *turn = body.joint.coordinates
    if others and any(abs(state.values[own]) > 1e-7 for q in turn for own in (q, dot(q))):
        raise Fault("it comes down on a corner", "")
    place = state.system.position(body.anchor)
    ways = [Vec.in_frame((place.x.diff(q), place.y.diff(q))) * clearance.diff(q) for q in (x, y)]
    line = draft.angle(sum(way.at(state.values) for way in ways), *ways)
    return Blow(body.anchor, line, Place(body.parent), beneath=True, restitution=restitution)


def _draft(stage: ContactStage, state: State) -> Draft:
    return Draft(stage.releases.mechanism, state, stage.releases.namer())


def _settle_sides(draft: Draft, event: Event) -> None:
    """Whether each joint that the file gives here holds one way, by the rules for the first."""
    given = [name for name in event.joints if isinstance(draft.bodies[name].joint, MayLetGo)]
    if not given:
        return
    placed, values = draft.mechanism(holding=False), draft.state()
    initial = {q: Setting(exact(values[q])) for q in placed.coordinates if q not in placed.motion}
    settled = oriented(
        replace(placed, initial=initial, constraints=(), events=(), independent=(*initial,))
    )
    for name in given:
        draft.bodies[name] = settled.bodies[name]


def _next(
    stage: ContactStage, event: Event, draft: Draft, last: Any, closing: OneSided | None = None
) -> ContactStage:
    time, whole = draft.old.values[TIME], draft.mechanism(holding=True)
    releases = stage.releases.of(whole, draft.rejointed - {draft.landed}, draft.bouncing)
    freed = _still_open(stage, draft, whole, closing)
    record, since = _solved(event, draft, releases, freed)
    formulae, new = record.formulae, record.new
    values = new.values | record.by_lagrange.rates if stage.second else new.values
    initial = {
        name: Setting(formulae[name] if formulae and not stage.second else exact(values[name]))
        for name in new.mechanism.initial
    }
    outcome = record.outcome(stage.second) if event.name else None
    mechanism = replace(new.mechanism, initial=initial, outcome=outcome)
    before, after = record.kinetic_energies
    let_go = tuple(own for own in since if own not in freed)
    transition = Transition(last, let_go, event=record, energy=after - before)
    is_alike = not (event.name or closing or let_go or draft.rejointed)
    following = stage.followed_by(mechanism, time, transition, since, releases, is_alike)
    following.is_exact = formulae is not None and not stage.second
    following.datum = stage.potential(last) - following.potential(following.first_instant())
    return following


def _still_open(
    stage: ContactStage, draft: Draft, whole: Mechanism, closing: OneSided | None
) -> dict[OneSided, float]:
    """The new mechanism's contacts that do not hold as the event begins, and since when."""

    def holder(mechanism: Mechanism, contact: OneSided) -> object:
        subject = contact.subject
        return subject if isinstance(subject, str) else id(mechanism.constraints[subject])

    earlier = stage.releases.mechanism
    since = {holder(earlier, own): t for own, t in stage.freed.items() if own != closing}
    since = {key: time for key, time in since.items() if key not in draft.rejointed}
    since |= dict.fromkeys([*map(id, draft.slack), *draft.bouncing], draft.old.values[TIME])
    return {own: since[key] for own in whole.one_sided if (key := holder(whole, own)) in since}


def _solved(
    event: Event, draft: Draft, releases: Releases, open_: dict[OneSided, float]
) -> tuple[Record, dict[OneSided, float]]:
    """A contact that would have to pull lets go, one at a time and always the first (Murty)."""
    contacts, time = releases.mechanism.one_sided, draft.old.values[TIME]
    tried: list[set[OneSided]] = []
    freed = set(open_)
    while freed not in tried:
        tried.append(freed)
        record = Record.of(event, draft, _placed(draft, releases, freed))
        new, noise = record.new, record.solution.noise
        held = dict(
            zip([c for c in contacts if c not in freed], new.mechanism.one_sided, strict=True)
        )
        wrong = [
            own
            for own in contacts
            if own not in open_ and own.subject != draft.guided
            if (record.holding(held[own]) < -noise if own in held else _closes(releases, own, new))
        ]
        if not wrong:
            _require_upright(record)
            return record, {own: open_.get(own, time) for own in contacts if own in freed}
        freed = freed ^ {wrong[0]}
    raise Fault("a contact can neither hold nor let go in this impact", "give it two_sided = true")


def _closes(releases: Releases, contact: OneSided, new: State) -> bool:
    gaps = releases.clearances(contact, new.mechanism)
    touching = (own for own in gaps if new.number(own) < 1e-7 * new.length)
    return any(new.number(new.system.rate(own)) < -1e-9 * new.speed for own in touching)


def _placed(draft: Draft, releases: Releases, freed: set[OneSided]) -> State:
    lying, values = draft.mechanism(holding=False), draft.state()
    laws = {name: law for name, law in lying.time_functions.items() if name in lying.rates}
    values |= {name: evaluate(law, values) for name, law in laws.items()}
    mechanism = releases.without(freed, lying, values)
    values |= {name: evaluate(own.value, {}) for name, own in mechanism.initial.items()}
    formulae: dict[Symbol, Sum] | None = None
    if draft.is_exact and draft.old.formulae:
        formulae = draft.old.formulae | draft.coordinates
        formulae |= {name: law.at_zero([TIME]) for name, law in laws.items()}
        carried = releases.continued(mechanism, lying)
        formulae |= {q: value.subs(formulae) for q, value in carried.items()}
    return State(mechanism, values, formulae)


def _require_upright(record: Record) -> None:
    """The floor under a block can push only within its base."""
    mechanism = record.new.mechanism
    for body in mechanism.bodies.values():
        if getattr(body.joint, "hold", None) is Hold.SURFACE and (edge := base(mechanism, body)):
            stems = {own.stem: record.values[own.name] for own in record.bodies.of_joint(body.name)}
            turn = cmath.rect(1, -record.new.number(record.new.system.angle(body.name)))
            push = record.through_joint(body.name).at(record.values) * turn
            first, second = (
                stems["C"] - (corner.at(record.values).conjugate() * push).imag for corner in edge
            )
            if min(first, -second) < -1e3 * record.solution.noise:
                hint = "a slider cannot turn: pin it at that edge in `joints`, or give it no size"
                raise Fault(f'"{body.name}" would tip in this impact', hint)
