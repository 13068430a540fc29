"""One body alone, where every force is constant. A cord's tension then does work on it."""

from collections.abc import Iterator, Sequence

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import Sum, hold, total
from mechsolve.algebra.tidy import compact
from mechsolve.analyses.short.energy.kinetic import kinetic
from mechsolve.analyses.short.energy.ledger import METHOD, Ledger, words
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.model.interfaces import Load


def is_uniform(first: Position, last: Position) -> bool:
    """Whether no force changes between the two, and no rough contact changes its way."""
    derivation, run = last.derivation, last.run
    if not (derivation and run) or first.basis is not last.basis or derivation.mechanism.has_loops:
        return False
    mechanism = derivation.mechanism
    steady = {name for name, law in mechanism.time_functions.items() if TIME not in law.symbols}
    changing = mechanism.variables - mechanism.accelerations.difference(mechanism.time_functions)
    laws = [row.equation.residual for row in derivation.rows.values()]
    laws += derivation.newton_euler.unknowns.values()
    span = first.time + 1e-7 * last.time, last.time * (1 - 1e-7)
    ways = {own.mode.slips for own in run.segments if own.end > span[0] and own.start < span[1]}
    return len(ways) == 1 and not any(law.has(changing - steady) for law in laws)


def constant_work(
    ledger: Ledger, first: Position, last: Position, loads: Sequence[Load]
) -> Sum | None:
    """Each force times the way along it. None if a body turns, or a direction does."""
    kinematics, terms = last.basis.system.kinematics, []
    variables = last.basis.mechanism.variables
    for load in loads:
        if kinematics.omega(load.body):
            return None
        if load.direction is not None and load.point is not None:
            if any(angle.has(variables) or size.has(variables) for size, angle in load.direction):
                return None
            way = load.point.dot(load.direction)
            moved = compact(ledger.at(last, way) - ledger.at(first, way))
            terms.append(ledger.sheet.at(last, load.magnitude) * hold(moved))
    return total(terms)


def balances(ledger: Ledger, first: Position, last: Position) -> Iterator[Law]:
    derivation = last.derivation
    if not (derivation and derivation.mechanism.constraints and is_uniform(first, last)):
        return
    for name, free in derivation.newton_euler.free_bodies.items():
        if work := constant_work(ledger, first, last, free.loads):
            before, after = (kinetic(ledger, own, [name]).value for own in (first, last))
            quoted = words("balance", first=first, last=last, works=True, stores=False)
            reason = words("alone", body=ledger.sheet.page_at(last).noun(name))
            yield Law(before + work, after, METHOD, quoted, reason=reason, cost=1.5)
