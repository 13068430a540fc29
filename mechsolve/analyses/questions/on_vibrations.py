"""Answers a question on a vibration, from the small motions of its stage."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial

from sympy import Symbol

from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import ZERO, Sum, exact
from mechsolve.analyses.oscillator.measures import Measures
from mechsolve.analyses.oscillator.response import Oscillator
from mechsolve.analyses.questions.solver import Answer, Found, asked_unit, label_of
from mechsolve.model.asked import Value
from mechsolve.model.asked.vibration import OfVibration, Phase, SmallMotion
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Place
from mechsolve.model.questions import Question, Setting
from mechsolve.verify.checks import close
from mechsolve.verify.vibration.measured import Measured

AGREEMENT = 1e-5  # near critical damping, the roots keep only half their figures
NUDGE = 1e-4


@dataclass(frozen=True, eq=False, kw_only=True)
class Vibrating(Found):
    """Its instant is that at which the vibration starts."""

    oscillator: Oscillator
    term: Sum
    elapsed: float

    @property
    def number(self) -> float:
        return self.oscillator.value(self.term)


def vibrating(question: Question, find: Callable[[Question], Found]) -> Vibrating:
    quantity, when, side = question.quantity, question.when, question.side
    assert isinstance(quantity, OfVibration)
    is_timed = bool(when and when.variable == TIME)
    if isinstance(quantity, SmallMotion) and not is_timed:
        raise Fault("a small motion is asked for at a time", 'add when = { t = "2 s" }')
    if question.extreme or (when and not isinstance(quantity, SmallMotion)):
        raise Fault("this belongs to the whole vibration", "remove `when` or `extreme`")
    if side and not side.is_after:
        raise Fault("a vibration follows its start", "write `after`, or name no event")
    start = find(replace(question, quantity=Value(subject=Sum.of(TIME)), when=None))
    mode = quantity.subject if isinstance(quantity.subject, int) else None
    oscillator = Oscillator(start.basis, start.values, mode)
    elapsed = when.setting.value - exact(start.time) if when else ZERO
    if oscillator.value(elapsed) < 0:
        raise Fault("that is before the vibration starts", "give a later time")
    try:
        term = Measures(oscillator, quantity, elapsed).term()
    except ZeroDivisionError:
        raise Fault("with these values, what is asked for is undefined", "check them") from None
    formula = exact(oscillator.value(term))
    if not start.basis.has_numbers:
        formula = oscillator.expanded(term)
        if not formula.symbols <= start.basis.mechanism.parameters.keys():
            raise Fault("in symbols, this has no formula", "give every symbol a value")
    own = {key.name: getattr(start, key.name) for key in fields(start)}
    own |= {"question": question, "quantity": quantity, "formula": formula}
    own |= {"dimension": quantity.dimension(start.basis.mechanism)}
    return Vibrating(**own, oscillator=oscillator, term=term, elapsed=oscillator.value(elapsed))


def answer(found: Vibrating) -> Answer:
    own, number, quantity = found.oscillator, found.number, found.quantity
    assert isinstance(quantity, OfVibration)
    shift = partial(_shift, found)
    again = Measured(own.small, quantity, own.values, shift, found.elapsed).number()
    scale = abs(number) or 1e-3
    if isinstance(quantity, Phase):
        scale = 1.0
    elif isinstance(quantity, SmallMotion):  # it may be passing through zero
        rate = own.value(own.omega_n) ** quantity.order(own.mechanism)
        scale = max(scale, 1e-4 * rate * max(abs(own.value(c)) for c in own.constants))
    number = 0.0 if abs(number) < 1e-9 * scale else number
    error = (
        math.remainder(number - again, math.tau) if isinstance(quantity, Phase) else number - again
    )
    check = close(label_of(found.question), abs(error), AGREEMENT * scale, "the two routes differ")
    check = next((c for c in found.basis.small_motions[1] if not c.passed), check)
    return Answer(found, (number,), scale, asked_unit(found), None, check)


def _shift(found: Vibrating, moving: Symbol | Place) -> complex:
    basis, q = found.basis, found.oscillator.q
    rest, ends = found.oscillator.about.position[q], []
    for step in (NUDGE, -NUDGE):
        pose = basis.coordinates_at(((q, Setting(exact(rest + step))),))
        seen = basis.observed().moved_to(pose)
        ends.append(
            seen.position(moving) if isinstance(moving, Place) else seen.number(pose[moving])
        )
    return (ends[0] - ends[1]) / (2 * NUDGE)
