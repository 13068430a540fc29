"""The laws of the energies, works and powers that a problem asks for, or gives."""

from collections.abc import Iterator
from dataclasses import replace

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import ZERO, Sum, hold, total
from mechsolve.algebra.tidy import compact
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.short.energy import alone, potential
from mechsolve.analyses.short.energy.kinetic import kinetic
from mechsolve.analyses.short.energy.ledger import Ledger, words
from mechsolve.analyses.short.energy.views import Balance, Opening
from mechsolve.analyses.short.energy.works import Done, Works
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.positions import at_moment
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.model.asked.base import Letter, Quantity
from mechsolve.model.asked.energy import (
    Energy,
    KineticEnergy,
    MechanicalEnergy,
    PotentialEnergy,
    has_potential,
)
from mechsolve.model.asked.in_pose import InPose
from mechsolve.model.asked.over_time import Change, Mean
from mechsolve.model.asked.power import Agent, OfForce, Power
from mechsolve.model.asked.spring import Extension, NaturalLength
from mechsolve.model.asked.work import EnergyLoss, Work
from mechsolve.model.constraints import Constraint
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import Force
from mechsolve.model.questions import Question, Reaches, Side


def is_of_energy(answer: Answer) -> bool:
    quantity = answer.question.quantity
    while inner := getattr(quantity, "of", None):
        quantity = inner
    return isinstance(quantity, Energy | OfForce)


def beginning(sheet: Worksheet, question: Question, quantity: Quantity) -> Position:
    """Of the span over which a quantity accrues. It is added to the sheet if it is new."""
    if (total := quantity.over_time) and total.since:
        return at_moment(sheet, question, total.since)
    for own in sheet.events:
        if question.side == Side(own.record.event.name, is_after=True):
            return own.after
    return [sheet.start, *(own.after for own in sheet.events if not own.after.time)][-1]


def add_beginnings(sheet: Worksheet) -> None:
    for answer in filter(is_of_energy, sheet.asked):
        if not isinstance(answer.question.quantity, InPose):
            beginning(sheet, answer.question, answer.question.quantity)


def offer(ledger: Ledger) -> None:
    sheet = ledger.sheet
    for answer, (position, target) in list(sheet.asked.items()):
        if not position.derivation:
            continue
        quantity, letter = answer.question.quantity, target.parts[0].shown
        first = beginning(sheet, answer.question, quantity)
        if isinstance(quantity, InPose):
            first, position = ledger.in_pose(quantity.since), ledger.in_pose(quantity.pose)
            quantity = quantity.of
            if letter.lone_symbol is not None and sheet.variables[letter.lone_symbol].letter:
                sheet.change(letter, position=position)
        sheet.offer(*_laws(ledger, letter, quantity, first, position))
        when = answer.question.when
        if when and isinstance(when.quantity, Work | EnergyLoss):
            first = beginning(sheet, answer.question, when.quantity)
            given = _given(ledger, position, when)
            sheet.offer(*_laws(ledger, given, when.quantity, first, position))


def _given(ledger: Ledger, position: Position, when: Reaches) -> Sum:
    """The work or the energy by which a moment is named."""
    sheet, value = ledger.sheet, when.setting.value
    if value.symbols:
        return sheet.at(position, value)
    variable = ledger.energy(position, when.quantity.letter(sheet.marks(position)) or Letter("U"))
    variable = replace(variable, stated=True, written=when.setting.written, numbered=False)
    return ledger.named((position, "given work"), value, variable)


def _laws(
    ledger: Ledger, letter: Sum, quantity: Quantity, first: Position, last: Position
) -> Iterator[Law]:
    if isinstance(quantity, Work):
        if first.basis is last.basis:
            yield from _work(ledger, letter, quantity, first, last)
    elif isinstance(quantity, Mean) and isinstance(power := quantity.of, Power):
        if first.basis is last.basis:
            yield from _mean_power(ledger, letter, power, first, last)
    elif isinstance(quantity, EnergyLoss | Change):
        energy = quantity.accruing()
        if isinstance(energy, Energy):
            before, after = (_energy(ledger, energy, own, first) for own in (first, last))
            ends = (first, before), (last, after)
            before, after = (_short(ledger, energy, *own) for own in ends)
            lost = isinstance(quantity, EnergyLoss)
            yield Law(letter, before - after if lost else after - before, cost=0.5)
    elif isinstance(quantity, KineticEnergy):
        names = [own.name for own in quantity.bodies(last.basis.mechanism)]
        value, relations = kinetic(ledger, last, names)
        yield Law(letter, value, group=Balance(Opening(None), relations), cost=0.5)
    elif isinstance(quantity, Energy):
        yield Law(letter, _energy(ledger, quantity, last), cost=0.5)
    elif isinstance(quantity, Extension):
        spring = quantity.spring(last.basis.mechanism)
        yield Law(letter, potential.stretch(ledger, last, spring, named=True), cost=0.5)
    elif isinstance(quantity, NaturalLength):
        spring = quantity.spring(last.basis.mechanism)
        yield Law(letter, potential.natural_length(ledger, spring), cost=0.5)


def _energy(ledger: Ledger, energy: Energy, there: Position, datum: Position | None = None) -> Sum:
    """For a change, heights count from the position in which it begins."""
    mechanism, found = there.basis.mechanism, ZERO
    names = [own.name for own in energy.bodies(mechanism)]
    if isinstance(energy, KineticEnergy | MechanicalEnergy):
        found += kinetic(ledger, there, names).value
    if isinstance(energy, PotentialEnergy):
        level = energy.height_of_datum(mechanism)
        datums = {own: potential.level(ledger, datum, own) if datum else level for own in names}
        found += potential.gravitational(ledger, there, datums)
        found += potential.stored(ledger, there, energy.forces(mechanism))
    return found


def _short(ledger: Ledger, energy: Energy, position: Position, formula: Sum) -> Sum:
    """A letter for an energy of many terms."""
    if len(formula) < 3 or (letter := energy.letter(ledger.sheet.marks(position))) is None:
        return formula
    variable = ledger.energy(position, letter)
    return ledger.define(ledger.named((position, letter, formula), formula, variable), formula)


def _work(
    ledger: Ledger, letter: Sum, work: Work, first: Position, last: Position
) -> Iterator[Law]:
    mechanism, derivation = last.basis.mechanism, last.derivation
    assert derivation
    agent, names = work.agent(mechanism), [own.name for own in work.bodies(mechanism)]
    if agent is Agent.ALL:
        before, after = (kinetic(ledger, own, names).value for own in (first, last))
        yield Law(letter, after - before, reason=words("net_work"), cost=0.5)
    elif agent is Agent.WEIGHT:
        datums = {own: potential.level(ledger, first, own) for own in names}
        lifted = potential.gravitational(ledger, last, datums)
        yield Law(letter, -lifted, reason=words("work_of_weight"), cost=0.5)
    elif agent is not Agent.DRIVE and not compact(work.power(last.basis.system)):
        yield Law(letter, ZERO, reason=words("no_work"), cost=0.5)
    elif not _is_whole(work, last) or (
        isinstance(agent, Constraint) and not work.rubbing(mechanism)
    ):
        if agent is not Agent.DRIVE and alone.is_uniform(first, last):
            loads = work.loads(last.basis.system)
            if (value := alone.constant_work(ledger, first, last, loads)) is not None:
                yield Law(letter, value, cost=0.5)
    elif isinstance(agent, Force) and has_potential(agent):
        before, after = (potential.stored(ledger, own, [agent]) for own in (first, last))
        yield Law(letter, before - after, cost=0.5)
    else:
        done = [
            own for own in Works(ledger, first, last, derivation).done if _is_by(work, last, own)
        ]
        if done and all(own.value is not None for own in done):
            value = total(own.value for own in done if own.value is not None)
            yield Law(letter, value, working=None if done[1:] else done[0].working, cost=0.5)


def _mean_power(
    ledger: Ledger, letter: Sum, power: Power, first: Position, last: Position
) -> Iterator[Law]:
    sheet, work = ledger.sheet, Work.model_construct(subject=power.subject, on=power.on)
    lasts = hold(sheet.at(last, Sum.of(TIME)) - sheet.at(first, Sum.of(TIME)))
    taken = lasts * hold(power.efficiency)
    variable = replace(ledger.energy(last, work.letter(sheet.marks(last))), numbered=False)
    done = ledger.named((first, last, power.subject, power.on), letter * taken, variable)
    yield from _work(ledger, done, work, first, last)
    yield Law(letter, done / taken, reason=words("mean_power"), cost=0.5)


def _is_whole(work: Work, position: Position) -> bool:
    """Whether `on` leaves out nothing that moves."""
    system = position.basis.system
    if work.on is None or work.agent(system.mechanism) is Agent.DRIVE:
        return True
    everywhere = work.model_copy(update={"on": None}).loads(system)
    others = {own.body for own in everywhere} - {work.on, GROUND}
    if work.agent(system.mechanism) is Agent.FRICTION and not work.rubbing(system.mechanism):
        children = {own.name for own in system.mechanism.children(work.on)}
        return system.mechanism.bodies[work.on].parent == GROUND and not others & children
    return not others


def _is_by(work: Work, position: Position, done: Done) -> bool:
    agent = work.agent(position.basis.mechanism)
    if isinstance(agent, Agent):
        return done.kind == agent and work.on in (None, done.source.name)
    return done.source is agent or done.element is agent


def work_letter(sheet: Worksheet, span: tuple[Position, Position], done: Done) -> Sum | None:
    """Of a work that has no formula but is asked for, so that the balance can give it."""
    first, last = span
    assert last.derivation
    for answer, (position, target) in sheet.asked.items():
        work = answer.question.quantity
        if (
            isinstance(work, Work)
            and position is last
            and first is beginning(sheet, answer.question, work)
        ):
            alike = [own for own in last.derivation.lagrange.efforts if own.kind == done.kind]
            is_one = not isinstance(work.agent(last.basis.mechanism), Agent) or len(alike) == 1
            if is_one and _is_by(work, last, done) and _is_whole(work, last):
                return target.parts[0].shown
    return None
