"""Coulomb's law at a rough joint, for any method that needs it."""

from mechsolve.algebra.numeric import term_values
from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.sheet import Worksheet, sentence
from mechsolve.derive.derivation import Derivation, FrictionContact


def offer_at(sheet: Worksheet, position: Position, derivation: Derivation) -> None:
    for contact in derivation.friction_contacts:
        sheet.offer(_law(sheet, position, contact))


def _law(sheet: Worksheet, position: Position, contact: FrictionContact) -> Law:
    body = sheet.page_at(position).noun(contact.body)
    if not any(_is_there(sheet, position, own) for own in (contact.speed, contact.acceleration)):
        reason = sentence("sticks", body=body)
        return Law(sheet.at(position, contact.acceleration), ZERO, reason=reason, cost=0.5)
    force, normal = (
        sheet.at(position, Sum.of(own)) for own in (contact.force, contact.normal_name)
    )
    full = hold(contact.mu_kinetic) * normal
    if sheet.value(force) * sheet.value(full) < 0:
        full = -full
    return Law(force, full, quoted=sentence("sliding"), cost=0.6)


def _is_there(sheet: Worksheet, position: Position, formula: Sum) -> bool:
    """Whether it is more than rounding."""
    terms = term_values(formula, sheet.values_at(position, formula))
    return abs(sum(terms)) > 1e-8 * max(sum(map(abs, terms)), 1e-2)
