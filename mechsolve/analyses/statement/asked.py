"""What each question asks for. The words are in `words/en/asked.j2`."""

from dataclasses import dataclass
from typing import Any

from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.statement import givens
from mechsolve.document.mathematics import Name
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place
from mechsolve.model.forces import Contact
from mechsolve.model.naming import LETTERED
from mechsolve.model.questions import LetsGo, Question, Reaches


@dataclass(frozen=True)
class Asked:
    """As in "tension in the cord", and "when θ = 30°"."""

    subject: Phrase  # without its article
    moment: Phrase | None
    is_clause: bool = False  # as in "when the block lifts off", which takes no article


def questions(page: MechanismPage) -> list[Asked]:
    return [asked(page, own) for own in page.mechanism.find or () if isinstance(own, Question)]


def asked(page: MechanismPage, question: Question) -> Asked:
    when = question.when
    moment = None
    if isinstance(when, LetsGo):
        body = page.noun(when.subject) if when.quantity == "normal" else None
        if question.subject == Sum.of(TIME):
            return Asked(Phrase("asked.when_it_lets_go", body=body), None, is_clause=True)
        moment = Phrase("asked.as_it_lets_go", body=body)
    elif isinstance(when, Reaches):
        moment = Phrase("asked.when", state=givens.setting(page, when.variable, when.setting))
    subject = _subject(page, question)
    if question.extreme:
        subject = Phrase("asked.extreme", extreme=question.extreme, subject=subject)
    return Asked(subject, moment)


def _subject(page: MechanismPage, question: Question) -> Phrase:
    mechanism, quantity, subject = page.mechanism, question.quantity, question.subject
    if isinstance(subject, Sum):
        return _value(page, subject, question.name)
    if isinstance(subject, Place):
        return Phrase("asked.motion", quantity=quantity, point=page.moving(subject))
    if quantity == "tension":
        return _tension(page, subject)
    if quantity == "drive":
        lengths = (q.name for q, own in mechanism.coordinates.items() if own == dim.LENGTH)
        return Phrase("asked.drive", is_force=subject in lengths)
    if quantity == "least_mu":
        return Phrase("asked.least_mu", at_extreme=bool(question.extreme))
    contacts = (force for force in mechanism.forces if isinstance(force, Contact))
    if quantity == "normal" and any(subject in contact.wheels for contact in contacts):
        return Phrase("asked.wheel_load", body=page.noun(subject))
    return Phrase(f"asked.{quantity}", body=page.noun(subject))


def _value(page: MechanismPage, subject: Sum, name: str | None) -> Phrase:
    """A formula goes by its name if it has one, since it may be the answer."""
    lone = subject.lone_symbol
    if lone == TIME:
        return Phrase("asked.time")
    for q, dimension in page.mechanism.coordinates.items():
        if lone in (orders := with_rates([q])):
            return Phrase(
                "asked.coordinate",
                name=page.name(lone),
                is_angle=dimension == dim.ANGLE,
                order=orders.index(lone),
            )
    shown = Name.of(name) if name and lone is None else page.mention(subject)
    return Phrase("asked.value", name=shown)


def _tension(page: MechanismPage, subject: str) -> Phrase:
    mechanism = page.mechanism
    if subject in mechanism.bodies:
        return Phrase("asked.in_body", body=page.noun(subject), only=len(mechanism.bodies) == 1)
    elements: tuple[Any, ...] = (*mechanism.forces, *mechanism.constraints)
    lettered = LETTERED.fullmatch(subject)
    return Phrase(
        "asked.in_element",
        kind=next((own.kind for own in elements if own.name == subject), ""),
        name=subject.replace("_", " "),
        letter=Name.of(lettered["mark"]) if lettered else None,
    )
