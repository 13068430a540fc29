"""Each event of a full solution: what happens, the velocities after it, and the new equations."""

from dataclasses import dataclass

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.simulation import readings
from mechsolve.analyses.stages.holders import Holder, holder
from mechsolve.analyses.stages.page import contacts_page, page_of
from mechsolve.analyses.stages.view import equations_of
from mechsolve.analyses.statement.events import happenings
from mechsolve.derive.events.record import Record
from mechsolve.document import numbers
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.metrics import LINE, width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import IMPULSE
from mechsolve.model.mechanism import Body
from mechsolve.verify.stages import LaterStage, Stages

MOST_BOUNCES = 3  # that are listed, besides the last


@dataclass(frozen=True)
class EventView:
    name: str  # empty for a landing
    time: Step | None  # None at the start
    happenings: list[Phrase]
    let_go: list[Holder]
    joints: list[Phrase]
    is_impulsive: bool
    rates: list[Step]
    impulse: list[Step]  # its components
    loss: Step | None
    gains: bool
    equations: list[Step]
    skipped: bool  # whether it ends bounces that are not listed


@dataclass(frozen=True)
class Events(View):
    template = "sections/events"

    events: list[EventView]


@dataclass(frozen=True)
class EventsKey(Events):
    template = "sections/events-key"


def view(page: MechanismPage, stages: Stages) -> Events:
    found, bounces = [], 0
    for index, later in enumerate(stages.later):
        record, transition = later.stage.record, later.stage.transition
        if not (record and transition and (record.event.name or transition.landed)):
            continue
        rebounds = transition.landed and record.draft.blows
        skipped = bool(transition.landed) and bounces > MOST_BOUNCES
        bounces = bounces + 1 if rebounds else 0
        if bounces > MOST_BOUNCES:
            continue
        found.append(_event(page, later, record, index, skipped))
    return Events(found)


def _event(
    whole: MechanismPage, later: LaterStage, record: Record, index: int, skipped: bool
) -> EventView:
    stage, transition, draft = later.stage, later.stage.transition, record.draft
    assert transition
    page, mechanism = page_of(whole, stage, later.derivation), stage.mechanism
    has_numbers, theirs = whole.mechanism.has_numbers, record.outcome(second=True)
    ours = record.outcome(second=False)

    def result(
        name: Name, formula: Sum | None, value: float, truth: float, unit: dim.Dimension
    ) -> list[Step]:
        members: list[Math] = []
        if formula is not None and (formula.symbols or not has_numbers):
            members = [page.math(formula)]
        if has_numbers:
            members = [own for own in members if width(own) < 0.7 * LINE]
            members.append(page.quantity(readings.cleaned(value, 1e-12), unit))
        scale = record.new.speed if not unit.mass else max(record.kinetic_energies)
        return (
            [page.step(name.meaning(truth), *members, on=page.given, scale=scale)]
            if members
            else []
        )

    rates = [
        step
        for q, unit in mechanism.coordinates.items()
        if (name := dot(q)) in record.by_lagrange.rates and q in mechanism.independent
        for step in result(
            page.name(name),
            (record.formulae or {}).get(name),
            record.values[name],
            record.by_lagrange.rates[name],
            unit * dim.RATE,
        )
    ]
    is_exact = record.formulae is not None
    is_impulsive = any(record.values[own.name] for own in record.bodies.impulses)
    impulse, truth = (own.impulses[record.event.name] for own in (ours, theirs))
    parts = []
    if isinstance(impulse, Vec) and isinstance(truth, Vec):
        for axis, own, true in (("x", impulse.x, truth.x), ("y", impulse.y, truth.y)):
            if value := draft.number(own):
                name = Name.of(f"J_{axis}")
                parts += result(name, own if is_exact else None, value, draft.number(true), IMPULSE)
    before, after = record.kinetic_energies
    loss = None
    if has_numbers and abs(before - after) > 1e-9 * max(before, after):
        number = numbers.quantity(abs(before - after), mechanism.units.energy)
        loss = page.alone(number, abs(record.by_lagrange.energy_lost), page.given)
    is_new = bool(record.event.name or not draft.blows)
    return EventView(
        name=record.event.name.replace("_", " "),
        time=readings.moment(whole, stage.time, transition.before.time, 1e-9)
        if stage.time and has_numbers
        else None,
        happenings=_happenings(whole, later, record),
        let_go=[holder(contacts_page(whole, stage), own) for own in transition.let_go],
        joints=[
            _new_joint(whole, page, body)
            for name, body in mechanism.bodies.items()
            if name in draft.rejointed and not transition.landed
        ],
        is_impulsive=is_impulsive,
        rates=rates,
        impulse=parts,
        loss=loss,
        gains=after > before,
        equations=equations_of(whole, page, later.derivation, index)
        if later.derivation and is_new and not mechanism.has_loops
        else [],
        skipped=skipped,
    )


def _happenings(page: MechanismPage, later: LaterStage, record: Record) -> list[Phrase]:
    if not (landed := later.stage.transition and later.stage.transition.landed):
        return list(happenings(page, record.event))
    body = page.noun(landed.subject) if isinstance(landed.subject, str) else None
    return [Phrase("events.lands", body=body, hold=landed.hold, rebounds=bool(record.draft.blows))]


def _new_joint(whole: MechanismPage, page: MechanismPage, body: Body) -> Phrase:
    names = tuple(page.name(q) for q, _ in body.joint.freedoms())
    facts = {"kind": body.joint.kind, "coordinates": names, "way": None, "friction": None}
    return Phrase(
        "events.takes_joint", body=whole.noun(body), parent=whole.noun(body.parent), **facts
    )
