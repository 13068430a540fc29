"""What accrues between two positions: a displacement, a distance travelled, an average."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from mechsolve.algebra.rates import TIME, dot, with_rates
from mechsolve.algebra.signs import tidy_root
from mechsolve.algebra.sums import ONE, ZERO, Sum, bracket, hold, root, total
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.short.laws import Law, Position, Variable
from mechsolve.analyses.short.methods.lines import Line, lines_of
from mechsolve.analyses.short.positions import at_moment
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.document.words import Phrase
from mechsolve.model import asked
from mechsolve.model.asked.base import Quantity, Relative
from mechsolve.model.asked.component import Component, Measure
from mechsolve.model.asked.energy import Energy
from mechsolve.model.asked.over_time import Accrual, Change, OverTime
from mechsolve.model.questions import Reaches, Setting

MOST_REVERSALS = 3
_INTEGRALS: dict[type[Quantity], type[Quantity]] = {
    asked.Speed: asked.DistanceTravelled,
    asked.Velocity: asked.Position,
    asked.Acceleration: asked.Velocity,
    asked.AngularVelocity: asked.Angle,
    asked.AngularAcceleration: asked.AngularVelocity,
}


def offer(sheet: Worksheet) -> None:
    for answer, (position, target) in list(sheet.asked.items()):
        when, quantity = answer.question.when, answer.found.quantity
        if when and (found := Span.of(sheet, answer, when.quantity, position)):
            value, formula = sheet.at(position, when.setting.value), found.formula(when.quantity)
            if isinstance(formula, Sum):
                if not value.symbols:
                    dimension, written = (
                        when.quantity.dimension(sheet.page.mechanism),
                        when.setting.written,
                    )
                    letter = when.quantity.letter(sheet.marks(position))
                    own = Variable(
                        sheet.value(value), dimension, True, None, None, letter, position
                    )
                    value = sheet.letter((position, "total"), replace(own, written=written))
                sheet.offer(Law(formula, value, reason=found.reason, cost=0.4))
        if not (span := Span.of(sheet, answer, quantity, position)):
            continue
        formula = span.formula(quantity)
        for part in target.parts if formula is not None else ():
            right = formula
            if isinstance(formula, Vec):
                right = formula.y if part.positive else formula.x
            assert isinstance(right, Sum)
            sheet.offer(Law(part.shown, right, reason=span.reason, cost=0.8))


class Span:
    def __init__(self, sheet: Worksheet, answer: Answer, since: Position, until: Position) -> None:
        self.sheet, self.answer, self.since, self.until = sheet, answer, since, until
        self.reason: Phrase | None = None

    @classmethod
    def of(
        cls, sheet: Worksheet, answer: Answer, quantity: Quantity, until: Position
    ) -> "Span | None":
        own = quantity.over_time
        if not own or isinstance(own.accruing(), Energy):  # work and energy has the laws for those
            return None
        if not (own.accruing().is_kinematic or own.accruing().kind == "value"):
            return None
        since = at_moment(sheet, answer.question, own.since) if own.since else sheet.start
        return cls(sheet, answer, since, until)

    def formula(self, quantity: Quantity) -> Sum | Vec | None:
        """In the sheet's letters."""
        if isinstance(quantity, Component):
            return component(quantity, self.formula(quantity.of))
        assert isinstance(quantity, OverTime)
        accruing = quantity.accruing()
        if quantity.accrual is Accrual.CHANGE:
            return self._change(accruing)
        if quantity.accrual is Accrual.INTEGRAL:
            return self._travelled(accruing)
        if isinstance(accruing, Component):
            return component(
                accruing, self.formula(quantity.model_copy(update={"of": accruing.of}))
            )
        if (summed := self._integral(accruing)) is None:
            return None
        first, last = (self.sheet.at(own, Sum.of(TIME)) for own in (self.since, self.until))
        if isinstance(summed, Vec):
            return summed.held() * (last - first) ** -1
        return hold(summed) / (last - first)

    def _integral(self, quantity: Quantity) -> Sum | Vec | None:
        if kind := _INTEGRALS.get(type(quantity)):
            own = kind.model_construct(**dict(quantity))
            return self.formula(own if own.over_time else Change.around(own))
        for q in self.sheet.page.mechanism.coordinates:
            for before, name in pairwise(with_rates([q])):
                if quantity.subject == Sum.of(name):
                    return self._change(asked.Value(subject=Sum.of(before)))
        return None

    def _change(self, quantity: Quantity) -> Sum | Vec:
        def there(position: Position) -> Sum | Vec:
            formula = position.basis.formula(quantity)
            if isinstance(formula, Sum):
                return self.sheet.at(position, formula)
            return Vec.in_frame(
                (self.sheet.at(position, formula.x), self.sheet.at(position, formula.y))
            )

        return there(self.until) - there(self.since)  # type: ignore[operator]

    def _travelled(self, speed: Quantity) -> Sum | None:
        """By one coordinate, leg by leg between the moments at which it turns back."""
        for line, factor in self._lines(speed):
            if (stops := self._reversals(line)) is None:
                return None
            places = [
                line.letters(own).get(line.names[0]) for own in (self.since, *stops, self.until)
            ]
            legs = [b - a for a, b in pairwise(places) if a is not None and b is not None]
            if legs:
                self.reason = Phrase("motion.legs", stops=len(stops))
                legs = [leg if self.sheet.value(leg) > 0 else -leg for leg in legs]
                return hold(factor) * total(map(bracket, legs) if stops else legs)
        return None

    def _lines(self, speed: Quantity) -> Iterator[tuple[Line, Sum]]:
        """With the distance for each unit of the coordinate."""
        basis, mechanism = self.until.basis, self.until.basis.mechanism
        if isinstance(speed, Component):
            velocity = Vec.unit(ZERO) * basis.system.omega(speed.subject)
        else:
            assert isinstance(speed, Relative)
            velocity = speed.relative(basis.system.velocity)
        if self.until.derivation:
            velocity = velocity.subs(self.until.derivation.newton_euler.relations)
        for line in lines_of(self.sheet):
            if not (line.origin.basis is basis is self.since.basis):
                continue
            if line.body:
                centre = mechanism.bodies[line.body].com
                if not isinstance(speed, Component) and not velocity - basis.system.velocity(
                    centre
                ):
                    yield line, ONE
                continue
            rate = dot(line.coordinate)
            per_unit = velocity.map(lambda size, rate=rate: size.diff(rate))  # type: ignore[misc]
            square = per_unit.dot(per_unit)
            is_alone = square and not velocity - per_unit * rate
            if is_alone and not square.has(mechanism.variables):
                yield line, self.sheet.at(self.until, tidy_root(square, mechanism.signs))

    def _reversals(self, line: Line) -> list[Position] | None:
        run, speed = self.until.run, Sum.of(dot(line.coordinate))
        assert run
        times, speeds = run.scan(self.until.basis.signal(run, speed))
        moving = (abs(speeds) > 1e-7 * abs(speeds).max()) & (times < self.until.time)
        count = int(np.count_nonzero(np.diff(np.sign(speeds[moving]))))
        if count > MOST_REVERSALS:
            return None
        stops = (
            Reaches(asked.Value(subject=speed), Setting(ZERO), occurrence=k + 1)
            for k in range(count)
        )
        found = [at_moment(self.sheet, self.answer.question, own) for own in stops]
        return [own for own in found if self.since.time < own.time < self.until.time]


def component(quantity: Component, whole: Sum | Vec | None) -> Sum | None:
    if not isinstance(whole, Vec):
        return None
    if isinstance(quantity.part, Sum):
        return whole.dot(Vec.unit(quantity.part))
    if quantity.part is Measure.SIZE:
        return root(hold(whole.x) ** 2 + hold(whole.y) ** 2)
    return {Measure.X: whole.x, Measure.Y: whole.y}.get(quantity.part)
