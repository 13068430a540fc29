"""What each question asks for. The words are in `words/en/asked.j2`."""

from dataclasses import dataclass, replace

from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import Sum, exact
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.statement import givens
from mechsolve.analyses.statement.meanings import Kind, kind_of, named
from mechsolve.document import numbers
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import Normal
from mechsolve.model.asked.base import Words
from mechsolve.model.asked.in_pose import InPose
from mechsolve.model.asked.in_space import Along, InSpace
from mechsolve.model.asked.of_event import OfEvent
from mechsolve.model.constraints import SlotConstraint
from mechsolve.model.fields import GROUND
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.questions import Question, Reaches, Replaced, Setting


@dataclass(frozen=True)
class Asked:
    """As in "tension in the cord", and "when θ = 30°"."""

    subject: Phrase  # without its article
    moment: Phrase | None
    is_clause: bool = False  # as in "when the block lifts off", which takes no article


def phrase(words: Words) -> Phrase:
    arguments = words.arguments.items()
    return Phrase(words.key, **{k: phrase(v) if isinstance(v, Words) else v for k, v in arguments})


def questions(page: MechanismPage) -> list[Asked]:
    return [said for own in page.mechanism.questions if (said := heading_of(page, own))]


def heading_of(page: MechanismPage, question: Question) -> Asked | None:
    """The three components of a vector in space stand under one, which comes with the first."""
    own = question.quantity
    if not (isinstance(own, InSpace) and own.of_three) or question.extreme:
        return asked(page, question)
    if own.along is not Along.X:
        return None
    words = own.words(page, False)
    whole = phrase(Words(words.key, words.arguments | {"along": None}))
    return replace(asked(page, question), subject=whole)


def asked(page: MechanismPage, question: Question) -> Asked:
    when, moment = question.when, None
    if when and when.falling:
        if question.subject == Sum.of(TIME):
            return Asked(_letting_go("asked.when_it_lets_go", page, when), None, is_clause=True)
        moment = _letting_go("asked.as_it_lets_go", page, when)
    elif when:
        moment = Phrase("asked.when", state=condition(page, when), occurrence=when.occurrence)
    subject = phrase(question.quantity.words(page, bool(question.extreme)))
    sought = question.subject.lone_symbol if isinstance(question.subject, Sum) else None
    if unknown := page.mechanism.unknowns.get(sought):
        own = replace(page.mechanism.parameters[sought], unit=unknown.unit)
        if (kind := kind_of(own)) is not Kind.CONSTANT and (
            own.dimension != dim.NUMBER or unknown.unit.text
        ):
            subject = Phrase("unknowns.sought", what=named(kind), name=page.name(sought))
    if (total := question.quantity.over_time) and total.since:
        subject = Phrase("asked.since", of=subject, state=condition(page, total.since))
    if isinstance(posed := question.quantity, InPose):
        there, before = (
            tuple(givens.setting(page, q, setting) for q, setting in pose)
            for pose in (posed.pose, posed.since)
        )
        moment = Phrase("asked.in_pose", there=there, before=before, moves=bool(posed.of.over_time))
    if question.extreme:
        subject = Phrase("asked.extreme", extreme=question.extreme, subject=subject)
    if side := question.side:
        name, is_own = side.event.replace("_", " "), isinstance(question.quantity, OfEvent)
        if question.extreme:
            moment = Phrase("events.span", name=name, is_after=side.is_after)
        else:
            facts = {"is_after": side.is_after, "is_own": is_own, "when": moment}
            moment = Phrase("events.side", name=name, **facts)
    return Asked(subject, with_replaced(page, moment, question.replaced))


def with_replaced(
    page: MechanismPage, words: Phrase | None, replaced: Replaced | None
) -> Phrase | None:
    """As in "when x = 2 m, with k = 300 N/m"."""
    if replaced is None:
        return words
    values = []
    for name, formula in replaced.formulae[: len(replaced.typed)]:
        own = page.mechanism.parameters.get(formula.lone_symbol)
        typed = Setting(formula)
        if own and own.made_up and own.value is not None:
            typed = Setting(exact(own.value), own.written)
        values.append(givens.setting(page, name, typed).part(0, 2))
    return Phrase("unknowns.replaced", moment=words, values=tuple(values))


def condition(page: MechanismPage, when: Reaches) -> Step | Phrase:
    """θ = 30°; or "the speed of A is 2 m/s"; or for a force that falls to zero, what it is."""
    if when.falling:
        return _letting_go("asked.what_lets_go", page, when)
    if body := stopping(page.mechanism, when):
        return Phrase("asked.stops", body=page.noun(body))
    if when.variable is not None:
        return givens.setting(page, when.variable, when.setting)
    value = when.setting.value
    if value.symbols:
        target = page.mention(value)
    elif written := when.setting.written:
        number = float(value.expr)
        target = page.alone(numbers.as_written(written, number), number, page.given)
    else:
        dimension = when.quantity.dimension(page.mechanism)
        target = page.measured(float(value.expr), dimension, trim=True)
    return Phrase("asked.has_value", subject=phrase(when.quantity.words(page, False)), value=target)


def stopping(mechanism: Mechanism, when: Reaches) -> Body | None:
    """The body that is then at rest, if the rate of its one coordinate is what is to be 0."""
    for q, body in mechanism.owners.items():
        is_simple = body.parent == GROUND and len(body.joint.freedoms()) == 1
        if is_simple and when.variable == dot(q) and not when.setting.value:
            return body
    return None


def _letting_go(key: str, page: MechanismPage, when: Reaches) -> Phrase:
    subject = when.quantity.subject
    if isinstance(when.quantity, Normal):
        if subject not in page.mechanism.bodies:
            return Phrase(key, body=None, slot="contact")
        return Phrase(key, body=page.noun(subject), slot=None)
    slots = (own for own in page.mechanism.constraints if isinstance(own, SlotConstraint))
    if slot := next((own for own in slots if own.name == subject), None):
        return Phrase(key, body=None, slot=slot.surface or slot.kind)
    return Phrase(key, body=None, slot=None)
