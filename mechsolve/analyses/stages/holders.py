"""One-sided contacts as the page speaks of them."""

from dataclasses import dataclass
from enum import StrEnum, auto

from mechsolve.algebra.sums import Sum
from mechsolve.analyses.mechanism_page import MechanismPage, Noun
from mechsolve.derive.derivation import Derivation
from mechsolve.document.mathematics import Name
from mechsolve.document.words import Phrase
from mechsolve.model.constraints import SlotConstraint
from mechsolve.model.constraints.contact import BodyContact, centre
from mechsolve.model.contacts import Hold, OneSided
from mechsolve.model.fields import GROUND
from mechsolve.simulate.contact_forces import force_formula


class Kind(StrEnum):
    SURFACE = auto()  # under a body
    OWN_CORD = "own cord"  # from which a body hangs
    CORD = auto()
    SLOT = auto()


@dataclass(frozen=True)
class Holder:
    kind: Kind
    body: Noun | None = None
    ends: tuple[Noun, ...] = ()  # the bodies that a cord joins, if it is one of several
    point: Phrase | None = None  # that bears on a slot's side
    name: str = ""  # of that side


def holder(page: MechanismPage, contact: OneSided) -> Holder:
    """`contact` is as the file's mechanism lists it."""
    if isinstance(contact.subject, str):
        kind = Kind.SURFACE if contact.hold is Hold.SURFACE else Kind.OWN_CORD
        return Holder(kind, page.noun(contact.subject))
    constraint = page.mechanism.constraints[contact.subject]
    if isinstance(constraint, SlotConstraint):
        return Holder(Kind.SLOT, point=page.point(constraint.point), name=constraint.surface or "")
    if isinstance(constraint, BodyContact):
        point = page.point(centre(constraint.between[0]))
        return Holder(Kind.SLOT, point=point, name="surface")
    cords = [own for own in page.mechanism.one_sided if own.hold is Hold.CORD]
    ends = (end.body for end in getattr(constraint, "between", ()) if end.body != GROUND)
    return Holder(Kind.CORD, ends=tuple(map(page.noun, ends)) if cords[1:] else ())


def force_name(page: MechanismPage, derivation: Derivation | None, contact: OneSided) -> Name:
    """The free bodies' own letter, if the force is just one of theirs."""
    force = force_formula(derivation, contact) if derivation else Sum()
    if force.lone_symbol is not None:
        return page.name(force.lone_symbol)
    return page.fresh("N", "N_c") if contact.hold is Hold.SURFACE else page.fresh("T_c")
