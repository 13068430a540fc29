"""What holds as contacts are about to give: friction at its limit, and a block on its edge."""

import math

from mechsolve.algebra.tidy import tidy
from mechsolve.analyses.short.laws import Law, Position, Turning
from mechsolve.analyses.short.methods.friction import sides
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.derive.sidedness import base
from mechsolve.derive.tipping import moments
from mechsolve.document.words import Phrase
from mechsolve.model.unknowns import Giving, Impending

_AT_THE_LIMIT = 1e-6


def offer(sheet: Worksheet) -> None:
    conditions = sheet.start.basis.mechanism.conditions
    ways = {way for own in conditions if isinstance(own, Impending) for way in own.ways}
    for position in (own for own in sheet.positions if own.derivation and ways):
        _slipping(sheet, position)
        if Giving.TIP in ways:
            _tipping(sheet, position, Giving.SLIP in ways)


def _slipping(sheet: Worksheet, position: Position) -> None:
    """Those that must slip if another contact gives are at their limits too."""
    assert position.derivation
    for contact in position.derivation.friction_contacts:
        force, limit = sides(sheet, position, contact, static=True)
        if sheet.value(force) * sheet.value(limit) < 0:
            limit = -limit
        if math.isclose(sheet.value(force), sheet.value(limit), rel_tol=_AT_THE_LIMIT):
            body = sheet.page_at(position).noun(contact.body)
            sheet.offer(
                Law(
                    force,
                    limit,
                    quoted=Phrase("rubbing.about_to_slip", body=body),
                    cost=0.1 if contact.element else 0.6,
                )
            )


def _tipping(sheet: Worksheet, position: Position, may_slip: bool) -> None:
    """About that edge, neither the normal force nor the friction has a moment."""
    assert position.derivation
    mechanism = position.derivation.mechanism
    for body in mechanism.bodies.values():
        for corner in base(mechanism, body) or ():
            loads, inertia = (
                sheet.at(position, tidy(own)) for own in moments(position.derivation, body, corner)
            )
            scale = sum(abs(sheet.value(term)) for term in (*loads, *inertia))
            if abs(sheet.value(loads - inertia)) <= _AT_THE_LIMIT * scale:
                reason = Phrase(
                    "rubbing.about_to_tip", body=sheet.page_at(position).noun(body), first=may_slip
                )
                quoted = Phrase("rubbing.about_edge", moves=bool(inertia))
                sheet.offer(Law(loads, inertia, None, quoted, Turning.CCW, reason, cost=0.1))
