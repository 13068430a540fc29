"""Friction at its limit, at each contact that must slip as soon as any one gives."""

import math
from dataclasses import replace

from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.methods.friction import sides
from mechsolve.analyses.short.methods.tipping import AT_THE_LIMIT, Footing, awaited, may_tip
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.derive.derivation import FrictionContact
from mechsolve.document.words import Phrase


def offer(sheet: Worksheet) -> None:
    if not awaited(sheet.start.basis.mechanism):
        return
    for position in sheet.positions:
        for contact in position.derivation.friction_contacts if position.derivation else ():
            _offer_limit(sheet, position, contact)


def _offer_limit(sheet: Worksheet, position: Position, contact: FrictionContact) -> None:
    force, limit = sides(sheet, position, contact, static=True)
    if sheet.value(force) * sheet.value(limit) < 0:
        limit = -limit
    if not math.isclose(sheet.value(force), sheet.value(limit), rel_tol=AT_THE_LIMIT):
        return
    law = Law(force, limit, quoted=Phrase("rubbing.about_to_slip"), cost=0.6)
    body = position.basis.mechanism.bodies[contact.body]
    if contact.element:
        law = replace(law, cost=0.1)
    elif may_tip(position, body) and sheet.has_numbers:
        footing = Footing(sheet, position, body)
        if abs(footing.share) < 1 - AT_THE_LIMIT:
            reason = Phrase("rubbing.slips_first", body=footing.noun)
            law = replace(law, reason=reason, trial=footing.stands(), cost=0.1)
    sheet.offer(law)
