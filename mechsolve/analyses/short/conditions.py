"""What the conditions put on a sheet: a letter that is stated, or else a law."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sympy import Symbol

from mechsolve.algebra.rates import ddot
from mechsolve.algebra.sums import ONE, ZERO, Sum, exact, hold, root, total
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.short.asked import Target
from mechsolve.analyses.short.laws import Group, Law, Position, Variable
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.sheet import Worksheet, signed_letter
from mechsolve.analyses.unknowns.confirmation import Met
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model.asked import Value
from mechsolve.model.asked.base import Letter
from mechsolve.model.questions import Setting
from mechsolve.model.unknowns import Giving, Steady


def stated_by(met: Met) -> dict[Symbol, Setting]:
    """If the condition gives one of the mechanism's own letters, as it may give a speed."""
    (answer, *_), target = met.answers, met.equation.target
    found = answer.found
    names = frozenset().union(*(part.symbols for part in found.parts))
    if met.margin:  # it has not yet begun to give
        rates = (own.subject for own in met.margin.motion if isinstance(own, Value))
        still = [name for own in rates if (name := signed_letter(own))]
        body = found.basis.mechanism.bodies.get(met.margin.contact)
        if body and met.margin.way is Giving.TIP:  # it may tip while it slides, or before
            gains = (ddot(q) for q, _ in body.joint.freedoms())
            still += [name for name in gains if abs(found.values.get(name, 1.0)) < 1e-12]
        return dict.fromkeys(still, Setting(ZERO))
    if len(target) != 1 or len(names) != 1 or found.question.extreme:
        return {}
    (name,), size = names, abs(complex(*answer.numbers))
    if name in found.basis.mechanism.parameters or found.quantity.over_time:
        return {}
    is_linear = all(part.diff(name).number in (0, 1, -1) for part in found.parts)
    if not (is_linear or found.quantity.kind == "speed"):
        return {}
    if not math.isclose(abs(found.values[name]), size, rel_tol=1e-6, abs_tol=1e-6 * answer.scale):
        return {}
    given = size if answer.numbers[1:] else answer.numbers[0]
    return {name: target[0] if given * found.values[name] >= 0 else Setting(-target[0].value)}


def offer(sheet: Worksheet, met: Met, places: dict[Answer, Position]) -> None:
    position = places[met.answers[0]]
    if met.margin:
        sheet.offer(_about_to_give(sheet, met, position))
    elif not any(position.stated.get(s) == own.value for s, own in stated_by(met).items()):
        sheet.offer(*_equalities(sheet, met, position))


def _about_to_give(sheet: Worksheet, met: Met, position: Position) -> Law:
    assert met.margin
    reserve, name = sheet.at(position, met.answers[0].found.parts[0]).opened(), met.margin.contact
    values = {term: sheet.value(term) for term in reserve}
    used = -total(term for term in reserve if values[term] < 0) if len(reserve) > 1 else reserve
    left, right = used, reserve + used if len(reserve) > 1 else ZERO
    if left.negative:
        left, right = -left, -right
    is_body = name in position.basis.mechanism.bodies
    body = sheet.page_at(position).noun(name) if is_body else None
    reason = Phrase("unknowns.about_to", way=met.margin.way, body=body, name=name.replace("_", " "))
    # A block's own moments about its edge say the same, beside its free body.
    return Law(left, right, reason=reason, cost=5 if met.margin.way is Giving.TIP else 0.2)


def _equalities(sheet: Worksheet, met: Met, position: Position) -> Iterator[Law]:
    equation, first = met.equation, sheet.asked[met.answers[0]][1]
    is_steady = isinstance(met.condition, Steady)
    reason = Phrase("unknowns.unaccelerated" if is_steady else "unknowns.condition")
    is_vector = bool(met.answers[0].numbers[1:])
    if equation.other:
        second, factor = sheet.asked[met.answers[1]][1], hold(equation.factor or ONE)
        if is_vector and met.answers[1].numbers[1:]:
            for axis in (0.0, math.pi / 2):
                left, right = (_along(own, axis) for own in (first, second))
                yield Law(left, right * factor, reason=reason, cost=0.3)
        else:
            left, right = (
                _scalar(sheet, first, met.answers[0]),
                _scalar(sheet, second, met.answers[1]),
            )
            yield Law(left, right * factor, reason=reason, cost=0.3)
        return
    sides = [(_scalar(sheet, first, met.answers[0]), equation.target[0])]
    if is_vector and (equation.target[1:] or not equation.target[0].value):
        both = (equation.target * 2)[:2]
        sides = [(_along(first, k * math.pi / 2), own) for k, own in enumerate(both)]
    for left, given in sides:
        name = signed_letter(left)
        if given.value.symbols or not given.value:
            yield Law(left, given.value, reason=reason, cost=0.3)
        elif name is not None and name not in sheet.page.mechanism.parameters:
            sheet.change(left, stated=True, written=None if left.negative else given.written)
        else:
            dimension = met.answers[0].found.dimension
            value = float(given.value.expr)
            typed = Variable(
                value, dimension, True, letter=Letter("c"), position=position, written=given.written
            )
            yield Law(left, sheet.letter((met.equation, given), typed), reason=reason, cost=0.3)


def _scalar(sheet: Worksheet, target: Target, answer: Answer) -> Sum:
    """Or a vector's length."""
    first, *others = (part.shown for part in target.parts)
    if others:
        return root(first**2 + others[0] ** 2)
    wanted = abs(complex(*answer.numbers)) if answer.numbers[1:] else answer.numbers[0]
    return -first if sheet.value(first) * wanted < 0 else first


def _along(target: Target, axis: float) -> Sum:
    parts = (own for own in target.parts if isinstance(own.positive, float))
    return total(own.shown * exact(round(math.cos(own.positive - axis), 9)) for own in parts)  # type: ignore[operator]


@dataclass(frozen=True)
class ByTrial(View):
    template = "short/by-trial"

    values: list[Step]  # but for the answers, which follow in their boxes
    has_numbers: bool


class Searched(Group):
    """For unknowns that no laws reach. Its laws only say that each has the value found."""

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet = sheet

    def laws(self, names: Sequence[Symbol]) -> list[Law]:
        unknowns = self.sheet.page.mechanism.unknowns
        return [
            Law(
                Sum.of(name),
                unknowns[name].finding.formula or exact(self.sheet.variables[name].value),
                group=self,
            )
            for name in names
        ]

    def takes(self, law: Law) -> bool:
        return True

    def taken(self, laws: Sequence[Law], pen: Pen) -> View:
        others = [law for law in laws if law.left.expr not in pen.asked]
        if self.sheet.has_numbers:
            return ByTrial([pen.valued(law.left.expr) for law in others], True)
        return ByTrial([pen.step(law.left, law.right) for law in others], False)
