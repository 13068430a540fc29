"""Impulse and momentum: across each event, and over the time between two positions."""

from functools import cache
from itertools import combinations

from mechsolve.analyses.short.energy.asked import beginning
from mechsolve.analyses.short.energy.ledger import Ledger
from mechsolve.analyses.short.laws import Position
from mechsolve.analyses.short.momentum import asked
from mechsolve.analyses.short.momentum.impacts import Impulsive
from mechsolve.analyses.short.momentum.momenta import METHOD, Momenta
from mechsolve.analyses.short.momentum.over_time import Lasting, add_breakaway
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.model.asked.of_event import OfEvent


def offer(sheet: Worksheet) -> None:
    mechanism, ledger = sheet.start.basis.mechanism, Ledger(sheet)
    has_mass = any(own.shape.mass or own.shape.inertia for own in mechanism.bodies.values())
    if not (has_mass or mechanism.forces):
        sheet.decline(METHOD, "nothing here has a mass, and no force acts")
        return
    if any(own.shape.full_mass for own in mechanism.bodies.values()):
        return  # the balances are for a constant mass
    for crossing in sheet.events:
        if crossing.before.derivation and crossing.after.derivation:
            event = Impulsive(ledger, crossing)
            event.offer()
            for answer, (position, _) in list(sheet.asked.items()):
                is_of_event = isinstance(asked.innermost(answer.question.quantity), OfEvent)
                if is_of_event and position is crossing.after:
                    asked.offer_in_event(event, answer)
    _offer_spans(sheet, ledger)


def _offer_spans(sheet: Worksheet, ledger: Ledger) -> None:
    """Another method's problem gets only what is conserved among several bodies."""
    totals = {
        answer: (beginning(sheet, answer.question, answer.question.quantity), position)
        for answer, (position, _) in sheet.asked.items()
        if asked.is_of_momentum(answer) and position.derivation
    }
    is_wanted = bool(totals) or any(own.question.method is METHOD for own in sheet.asked)
    if not is_wanted and len(sheet.start.basis.mechanism.bodies) == 1:
        return
    if is_wanted and sheet.has_numbers:
        add_breakaway(sheet)
    momenta = cache(lambda position: Momenta(ledger, position))
    spans = {
        pair: Lasting(momenta(pair[0]), momenta(pair[1]), not is_wanted)
        for pair in combinations(sheet.positions, 2)
        if _is_one_stage(*pair)
    }
    for span in spans.values():
        span.offer()
    for answer, (first, last) in totals.items():
        asked.offer_over_time(momenta(first), momenta(last), spans.get((first, last)), answer)


def _is_one_stage(first: Position, last: Position) -> bool:
    is_tree = last.derivation and not last.basis.mechanism.has_loops
    return bool(is_tree and last.run and first.basis is last.basis and last.time > first.time)
