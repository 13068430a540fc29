"""Work and energy: the balance between two positions, with or without potential energy."""

from itertools import combinations
from typing import NamedTuple

from mechsolve.algebra.sums import Sum, total
from mechsolve.analyses.short.energy import alone, asked, potential
from mechsolve.analyses.short.energy.datum import pivot, rising
from mechsolve.analyses.short.energy.kinetic import kinetic
from mechsolve.analyses.short.energy.ledger import METHOD, Ledger, words
from mechsolve.analyses.short.energy.reversals import add_reversals
from mechsolve.analyses.short.energy.views import Balance, Opening, Tabled
from mechsolve.analyses.short.energy.works import Works
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.document.words import Phrase
from mechsolve.model.asked.base import Letter

LETTERS = {"kinetic": Letter("T"), "gravitational": Letter("V", "g"), "stored": Letter("V", "e")}


class Span(NamedTuple):
    first: Position
    last: Position


def offer(sheet: Worksheet) -> None:
    ledger = Ledger(sheet)
    asked.add_beginnings(sheet)
    add_reversals(sheet)
    positions = [own for own in sheet.positions if own.derivation]
    spans = [Span(*pair) for pair in combinations(positions, 2) if pair[1].time > pair[0].time]
    served = [_offer_balance(ledger, span) for span in spans]
    ledger.group = None
    for span in spans:
        sheet.offer(*alone.balances(ledger, *span))
    asked.offer(ledger)
    if spans and not any(served) and not any(map(asked.is_of_energy, sheet.asked)):
        reason = "the work of some force cannot be found from the positions alone"
        has_mass = any(
            own.shape.mass or own.shape.inertia for own in sheet.page.mechanism.bodies.values()
        )
        sheet.decline(METHOD, reason if has_mass else "nothing here has a mass")


def _offer_balance(ledger: Ledger, span: Span) -> bool:
    sheet, (first, last) = ledger.sheet, span
    assert first.derivation and last.derivation
    if first.basis is not last.basis and (
        first.derivation.lagrange.efforts or last.derivation.lagrange.efforts
    ):
        return False
    if not last.derivation.lagrange.kinetic:
        return False
    works = Works(ledger, first, last, last.derivation)
    opening = ledger.group = Opening(_opening(sheet, span, works))
    done = [works.term(own, asked.work_letter(sheet, span, own)) for own in works.done]
    if any(own is None for own in done):
        return False
    moving = [kinetic(ledger, own, list(own.basis.mechanism.bodies)) for own in span]
    datums = _datums(ledger, span, by_work=_is_by_work(last, works))
    energies = {
        "kinetic": [own.value for own in moving],
        "gravitational": [potential.gravitational(ledger, own, datums) for own in span],
        "stored": [
            potential.stored(ledger, own, potential.storing(own.basis.mechanism)) for own in span
        ],
    }
    before, after = (total(own[k] for own in energies.values()) for k in (0, 1))
    work = total(own for own in done if own is not None)
    if first.basis is not last.basis and not _is_kept(sheet, before, after):
        return False  # an impact lies between them
    group = Balance(opening, moving[1].relations or moving[0].relations, span)
    is_tabled = sheet.has_numbers and all(map(any, energies.values()))
    for row, formulae in energies.items():
        pairs = zip(span, formulae, strict=True)
        energies[row] = [_named(ledger, *own, LETTERS[row], is_tabled) for own in pairs]
        if is_tabled:
            group.table[row] = list(zip(energies[row], formulae, strict=True))
    before, after = (total(own[k] for own in energies.values()) for k in (0, 1))
    if _is_by_work(last, works):
        lifted = energies["gravitational"][1]
        before, after = before - lifted, after - lifted
    quoted = words(
        "balance", first=first, last=last, works=bool(done), stores=not _is_by_work(last, works)
    )
    cost = 1.2 if first is sheet.start else 1.3
    sheet.offer(Law(before + work, after, METHOD, quoted, group=group, cost=cost))
    return True


def _is_by_work(position: Position, works: Works) -> bool:
    """Whether the weights are counted by their work, as they are beside forces and no springs."""
    return bool(works.done) and not potential.storing(position.basis.mechanism)


def _is_kept(sheet: Worksheet, before: Sum, after: Sum) -> bool:
    sizes = sum(abs(sheet.value(term)) for side in (before, after) for term in side)
    return abs(sheet.value(before - after)) <= 1e-7 * sizes


def _datums(ledger: Ledger, span: Span, by_work: bool) -> dict[str, Sum]:
    first, last = span
    bodies = dict.fromkeys([*rising(first.basis.system), *rising(last.basis.system)])
    if not by_work and (pin := pivot(first.basis.system)):
        return dict.fromkeys(bodies, ledger.at(first, first.basis.system.position(pin).y))
    return {name: potential.level(ledger, first, name) for name in bodies}


def _named(ledger: Ledger, position: Position, formula: Sum, letter: Letter, tabled: bool) -> Sum:
    """What the statement settles is worked out first, if it is long or stands in a table."""
    is_long = len(formula) > 1 and letter.mark != "g"
    if not (formula and ledger.sheet.has_numbers and ledger.is_settled(formula)):
        return formula
    if not (tabled or is_long):
        return formula
    own = ledger.named((position, letter, formula), formula, ledger.energy(position, letter))
    ledger.sheet.offer(Law(own, formula, group=Tabled() if tabled else ledger.group, cost=0.05))
    return own


def _opening(sheet: Worksheet, span: Span, works: Works) -> Phrase:
    page, system = sheet.page_at(span.first), span.first.basis.system
    weights = dict.fromkeys([*rising(system), *rising(span.last.basis.system)])
    pin = pivot(system)
    return words(
        "opening",
        weights=len(weights),
        storing=tuple(map(page.element, potential.storing(page.mechanism))),
        working=tuple(own.words for own in works.done),
        pin=page.point(pin) if pin else None,
        first=None if pin else span.first,
    )
