"""The laws of the impulses, mean forces and changes of momentum that a problem asks for."""

from collections.abc import Callable, Collection
from dataclasses import replace

from mechsolve.algebra.sums import ONE, ZERO, Sum, hold
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.short.asked import Part
from mechsolve.analyses.short.energy.kinetic import kinetic
from mechsolve.analyses.short.laws import Law, Turning
from mechsolve.analyses.short.marks import opposite
from mechsolve.analyses.short.methods.spans import component
from mechsolve.analyses.short.momentum.impacts import Impulsive
from mechsolve.analyses.short.momentum.momenta import Momenta, words
from mechsolve.analyses.short.momentum.over_time import Lasting
from mechsolve.analyses.short.sheet import Worksheet, signed_letter
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Quantity
from mechsolve.model.asked.component import Component
from mechsolve.model.asked.impulse import Moment, OfLoads, Resultant
from mechsolve.model.asked.momentum import About, AngularMomentum, Momentum, NetForce, NetMoment
from mechsolve.model.asked.of_event import EventForce, EventImpulse, EventLoss
from mechsolve.model.asked.over_time import Accrual, OverTime
from mechsolve.model.interfaces import Load

Found = Sum | Vec | None
_AXES = (ZERO, QUARTER)


def innermost(quantity: Quantity) -> Quantity:
    while inner := getattr(quantity, "of", None):
        quantity = inner
    return quantity


def is_of_momentum(answer: Answer) -> bool:
    """Whether it is a total or a mean that this method gives."""
    quantity = answer.question.quantity
    kinds = OfLoads | Momentum | AngularMomentum | NetForce | NetMoment
    is_force = answer.found.dimension in (dim.FORCE, dim.TORQUE)
    is_mean = bool(own := quantity.over_time) and own.accrual is Accrual.MEAN  # type: ignore[union-attr]
    return bool(own) and (isinstance(innermost(quantity), kinds) or (is_force and is_mean))


def _through_components(quantity: Quantity, whole: Callable[[Quantity], Found]) -> Found:
    if isinstance(quantity, Component):
        return component(quantity, _through_components(quantity.of, whole))
    return whole(quantity)


def offer_in_event(event: Impulsive, answer: Answer) -> None:
    def whole(quantity: Quantity) -> Found:
        if isinstance(quantity, EventLoss):
            before, after = (
                kinetic(own.ledger, own.position, list(own.mechanism.bodies)).value
                for own in (event.before, event.after)
            )
            return before - after
        assert isinstance(quantity, EventImpulse)
        found = event.record.impulses()[quantity.subject]
        per_time = hold(quantity.lasting) ** -1 if isinstance(quantity, EventForce) else ONE
        if isinstance(found, Sum):
            return event.impulse(Load("", found)) * per_time
        x, y = (event.impulse(Load("", own)) * per_time for own in (found.x, found.y))
        return Vec.in_frame((x, y))

    quantity = answer.question.quantity
    reasons = {EventLoss: words("lost"), EventForce: words("mean")}
    found, reason = _through_components(quantity, whole), reasons.get(type(innermost(quantity)))
    _offer(event.sheet, answer, found, reason, event.letters.values())


def offer_over_time(before: Momenta, after: Momenta, span: Lasting | None, answer: Answer) -> None:
    """`span` is None where an event comes between."""
    sheet, reasons = after.sheet, list[Phrase]()

    def change(quantity: Quantity) -> Found:
        if isinstance(quantity, Momentum | NetForce):
            names = [own.name for own in quantity.bodies(after.mechanism)]
            x, y = (after.linear(names, own) - before.linear(names, own) for own in _AXES)
            return Vec.in_frame((x, y))
        assert isinstance(quantity, AngularMomentum | NetMoment)
        if isinstance(quantity, NetMoment) and after.system.velocity(quantity.about):
            return None
        return _angular(after, quantity) - _angular(before, quantity)

    def accrued(quantity: Quantity) -> Found:
        if isinstance(quantity, Resultant | Moment) and quantity.is_net(after.mechanism):
            quantity = quantity.net()
        if isinstance(quantity, NetForce | NetMoment):
            reasons.append(words("net", angular=isinstance(quantity, NetMoment)))
        if isinstance(quantity, Momentum | AngularMomentum | NetForce | NetMoment):
            return change(quantity)
        return _integral(span, quantity) if span else None

    def whole(quantity: Quantity) -> Found:
        assert isinstance(quantity, OverTime)
        is_momentum = isinstance(innermost(quantity), Momentum | AngularMomentum)
        if is_momentum != (quantity.accrual is Accrual.CHANGE):
            return None
        found = _through_components(quantity.accruing(), accrued)
        if found is None or quantity.accrual is not Accrual.MEAN:
            return found
        reasons.append(words("mean", net=reasons[-1] if reasons else None))
        per_time = (after.time - before.time) ** -1
        return found.held() * per_time if isinstance(found, Vec) else hold(found) * per_time

    found = _through_components(answer.question.quantity, whole)
    _offer(
        sheet,
        answer,
        found,
        reasons[-1] if reasons else None,
        span.letters.values() if span else (),
    )


def _angular(side: Momenta, quantity: AngularMomentum | NetMoment) -> Sum:
    names, position = [own.name for own in quantity.bodies(side.mechanism)], side.system.position
    return side.angular(names, lambda own: side.vector(position(own) - position(quantity.about)))


def _integral(span: Lasting, quantity: Quantity) -> Found:
    system = span.after.system
    if isinstance(quantity, Moment):
        pivot = system.position(quantity.about)
        factors = span.factors(quantity.acting(system), lambda load: load.moment(pivot))
        return None if factors is None else span.summed(factors)
    formula = span.last.basis.formula(quantity)
    if isinstance(formula, Sum):
        is_couple = quantity.dimension(span.mechanism) == dim.TORQUE
        load = Load("", formula, None if is_couple else Vec()).unsigned()
        return span.impulse(load) * (-1 if formula.negative else 1)
    if any(span.steady(angle) is None for _, angle in formula):
        return None
    loads = (Load("", size, Vec.unit(angle)).unsigned() for size, angle in formula)
    return sum((own.direction * span.impulse(own) for own in loads if own.direction), Vec())


def _offer(
    sheet: Worksheet, answer: Answer, found: Found, reason: Phrase | None, own: Collection[Sum]
) -> None:
    """An answer that is one of the balances' `own` letters goes by that."""
    if found is None:
        return
    (position, target), parts = sheet.asked[answer], []
    for part in target.parts:
        formula = found if isinstance(found, Sum) else found.y if part.positive else found.x
        if isinstance(innermost(answer.question.quantity), About):
            part = replace(part, positive=Turning.CCW)
            sheet.change(part.shown, positive=Turning.CCW)
        name, is_back = signed_letter(formula), formula.negative
        is_own = name is not None and Sum.of(name) in own and not sheet.variables[name].stated
        if is_own and (part.positive is not None or not is_back):
            positive = opposite(part.positive) if is_back else part.positive
            part = Part(-formula if is_back else formula, positive)
        else:
            sheet.offer(Law(part.shown, formula, reason=reason, cost=0.5))
        parts.append(part)
    sheet.asked[answer] = position, replace(target, parts=tuple(parts))
