"""Coulomb's law at a rough joint, with the trial that tells whether it sticks or slips."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from mechsolve.algebra.numeric import term_values
from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.questions.on_trees import TreeBasis
from mechsolve.analyses.short.laws import Law, Position, Trial
from mechsolve.analyses.short.methods import bands
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.positions import with_implied
from mechsolve.analyses.short.sheet import Worksheet, sentence, signed_letter
from mechsolve.derive.derivation import Derivation, FrictionContact, Methods, joint_contact
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Band
from mechsolve.model.joints import Roller
from mechsolve.model.rubbing import rubbing_in


def offer_at(sheet: Worksheet, position: Position) -> Iterator[tuple[Position, Phrase]]:
    """It yields each state that a trial supposes, with its sentence. The caller gives its laws."""
    assert position.derivation
    for contact in _contacts(position.derivation):
        body = sheet.page_at(position).noun(contact.body)
        rolls = isinstance(position.basis.mechanism.bodies[contact.body].joint, Roller)
        supposing = sentence("suppose_stuck", body=body, rolls=rolls)
        is_tried = _may_try(sheet) and _can_be_tried(sheet, position)
        if isinstance(contact.element, Band):
            sheet.offer(bands.difference(sheet, position, contact.element))
        if not any(_is_there(sheet, position, s) for s in (contact.speed, contact.acceleration)):
            tries = sheet.has_numbers and is_tried
            tried = trial(sheet, position, contact, body, rolls) if tries else None
            reason = supposing if tried else sentence("sticks", body=body)
            if (position, contact.body) in sheet.impending:
                reason = Phrase("unknowns.not_yet", body=body)
            sheet.offer(_no_slip(sheet, position, contact, reason=reason, trial=tried))
            continue
        force, full = sides(sheet, position, contact, static=False)
        quoted = bands.CAPSTAN if isinstance(contact.element, Band) else sentence("sliding")
        law = Law(force, full, quoted=quoted, cost=0.6)
        if sheet.value(force) * sheet.value(full) < 0:
            law = replace(law, right=-full)
        if sheet.impending and not _is_there(sheet, position, contact.speed):
            law = replace(law, reason=sentence("suppose_sliding", body=body))
        if supposed := is_tried and _stuck(sheet, position, contact):
            law = replace(law, trial=trial(sheet, supposed, contact, body, rolls))
            sheet.offer(_no_slip(sheet, supposed, contact, reason=supposing))
            yield supposed, supposing
        sheet.offer(law)


def _may_try(sheet: Worksheet) -> bool:
    """A trial needs all the values. Where one is sought, the conditions say how things move."""
    return not sheet.page.mechanism.unstated


def _no_slip(
    sheet: Worksheet,
    position: Position,
    contact: FrictionContact,
    reason: Phrase,
    trial: Trial | None = None,
) -> Law:
    gain = sheet.at(position, contact.acceleration)
    slowed = Sum([term for own in gain if own.negative for term in own.terms.items()])
    left, right = (gain - slowed, -slowed) if gain != slowed else (-gain, ZERO)
    return Law(left, right, reason=reason, cost=0.5, trial=trial)


def sides(
    sheet: Worksheet, position: Position, contact: FrictionContact, static: bool
) -> tuple[Sum, Sum]:
    """The friction and its limit, up to their signs; or a band's tight tension and its limit."""
    if isinstance(band := contact.element, Band):
        mu = band.static_friction if static and band.static_friction else band.friction
        return bands.capstan(sheet, position, band, mu)
    pressure = contact.pressure if contact.element else Sum.of(contact.normal_name)
    force, normal = (sheet.at(position, own) for own in (Sum.of(contact.force), pressure))
    return force, hold(contact.mu_static if static else contact.mu_kinetic) * normal


def _contacts(derivation: Derivation) -> Sequence[FrictionContact]:
    """A linkage's derivation does not list those of its joints."""
    if not derivation.mechanism.has_loops:
        return derivation.friction_contacts
    methods = Methods(derivation.names, derivation.newton_euler, derivation.lagrange)
    rough = (name for name in derivation.names.frictions if name in derivation.mechanism.bodies)
    return [joint_contact(methods, name) for name in rough]


def _can_be_tried(sheet: Worksheet, position: Position) -> bool:
    """Contacts of their own that are at rest together share the load, so none is tried alone."""
    assert position.derivation
    contacts = position.derivation.friction_contacts
    resting = [own for own in contacts if not _is_there(sheet, position, own.speed)]
    return len(resting) < 2 or not rubbing_in(position.basis.mechanism)


def _stuck(sheet: Worksheet, position: Position, contact: FrictionContact) -> Position | None:
    """The start as it would be, if a contact that slips from rest were to stick."""
    basis = position.basis
    if position is not sheet.start or not isinstance(basis, TreeBasis) or basis is not basis.whole:
        return None
    trial = next((own for own in basis.by_hand.trials if own.contact.force == contact.force), None)
    if trial is None:
        return None
    stated = dict(position.stated)
    if (name := signed_letter(contact.acceleration)) is not None:
        stated[name] = ZERO
    return with_implied(replace(position, stated=stated, values=trial.by_lagrange, actual=position))


def trial(
    sheet: Worksheet, position: Position, contact: FrictionContact, body: Noun, rolls: bool
) -> Trial:
    force, limit = sides(sheet, position, contact, static=True)
    letters = tuple(sorted(force.symbols | limit.symbols, key=str))
    dimension = contact.element.friction_dimension if contact.element else dim.FORCE
    return Trial(letters, partial(_verdict, force, limit, dimension, body, rolls))


def _verdict(
    force: Sum, limit: Sum, dimension: dim.Dimension, body: Noun, rolls: bool, pen: Pen
) -> Phrase:
    """|f| > μN = 12.3 N, so it slips."""
    needed, most = pen.sheet.value(force), pen.sheet.value(limit)
    limit = -limit if most < 0 else limit
    size = m.Absolute(pen.formula(force)) if needed < 0 else pen.formula(force)
    slips = abs(needed) > abs(most) * (1 + 1e-6)
    unit = pen.page.system.units.coherent(dimension)
    number = replace(numbers.given(abs(most), unit.in_si), unit=unit.text)
    members = size, pen.formula(limit), pen.with_numbers(limit), number
    step = pen.step(*members, relations=">==" if slips else "≤==")
    return sentence("verdict", comparison=step, slips=slips, body=body, rolls=rolls)


def _is_there(sheet: Worksheet, position: Position, formula: Sum) -> bool:
    """Whether it is more than rounding."""
    terms = term_values(formula, sheet.values_at(position, formula))
    return abs(sum(terms)) > 1e-8 * max(sum(map(abs, terms)), 1e-2)
