"""Where a sliding body turns back. Friction turns with it, so a balance ends there."""

from itertools import pairwise

from mechsolve.algebra.sums import ZERO
from mechsolve.analyses.short.energy.ledger import words
from mechsolve.analyses.short.laws import Position
from mechsolve.analyses.short.sheet import Worksheet, signed_letter
from mechsolve.simulate.trajectory import Trajectory

MOST_REVERSALS = 3


def reversals(run: Trajectory | None, until: float) -> list[tuple[float, int]]:
    """Each time, with the rough contact's index; or none, if they are too many to follow."""
    found = [
        (new.start, index)
        for old, new in pairwise(run.segments if run else ())
        for index, (before, after) in enumerate(zip(old.mode.slips, new.mode.slips, strict=False))
        if before * after < 0 and new.start < until * (1 - 1e-6)
    ]
    return found if len(found) <= MOST_REVERSALS else []


def add_reversals(sheet: Worksheet) -> None:
    last = sheet.positions[-1]
    run, derivation = last.run, last.derivation
    if not (run and derivation and sheet.has_numbers) or derivation.mechanism.has_loops:
        return
    for time, index in reversals(run, last.time):
        contact = derivation.friction_contacts[index]
        is_new = all(abs(own.time - time) > 1e-6 * last.time for own in sheet.positions)
        if is_new and (rate := signed_letter(contact.speed)) is not None:
            said = words("turns_back", body=sheet.page_at(last).noun(contact.body))
            sheet.add(Position(last.basis, run.arriving(time), time, run, {rate: ZERO}, words=said))
