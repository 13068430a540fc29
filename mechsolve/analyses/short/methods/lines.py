"""A motion in one dimension: a coordinate, or the distance along a path, with its two rates."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, dot, with_rates
from mechsolve.algebra.sums import ZERO, Sum, symbol
from mechsolve.analyses.short.laws import Position, Sense, Variable
from mechsolve.analyses.short.marks import described
from mechsolve.analyses.short.sheet import FOOT, Worksheet
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import Acceleration, Speed
from mechsolve.model.asked.base import Letter, Quantity
from mechsolve.model.asked.component import Component, Measure
from mechsolve.model.faults import Fault
from mechsolve.model.following import arc_length, arc_rate
from mechsolve.model.joints import Polar
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.motion import ALONG, GivenMotion

MOST_FREEDOMS = 4


def letter_of(sheet: Worksheet, position: Position, quantity: Quantity) -> Sum:
    """Of a scalar, with no law for it."""
    letter = quantity.letter(sheet.marks(position))
    assert letter
    formula, dimension = position.basis.formula(quantity), quantity.dimension(sheet.page.mechanism)
    assert isinstance(formula, Sum)
    return sheet.quantity(position, formula, letter, dimension)


def as_typed(sheet: Worksheet, given: GivenMotion) -> Sum:
    """Its law, with the inputs put in, and with its numbers in the page's unit of length."""
    mechanism = sheet.page.mechanism
    law = given.law.subs({name: own.definition for name, own in mechanism.inputs.items()})
    if not (mechanism.units.customary and (given.typed or not law.symbols)):
        return law
    sheet.variables[FOOT] = Variable(0.3048, dim.LENGTH, stated=True)
    one = Sum.of(FOOT) / Fraction(3048, 10000)

    def lengths(name: Symbol) -> int:
        return 1 if name in ALONG else int((mechanism.dimension_of(name) or dim.NUMBER).length)

    scaled = {name: Sum.of(name) / one ** lengths(name) for name in law.symbols}
    return law.subs(scaled) * one ** lengths(given.name)


@dataclass(frozen=True, eq=False)
class Line:
    """`origin` is where its stage begins."""

    sheet: Worksheet
    origin: Position
    coordinate: Symbol
    given: GivenMotion | None

    @property
    def mechanism(self) -> Mechanism:
        return self.origin.basis.mechanism

    @property
    def body(self) -> str | None:
        """Along whose path it is measured; None if it is the coordinate itself."""
        return self.given.body if self.given else None

    @property
    def is_angle(self) -> bool:
        return not self.body and self.mechanism.coordinates[self.coordinate] == dim.ANGLE

    @property
    def is_radius(self) -> bool:
        joints = (own.joint for own in self.mechanism.bodies.values())
        radii = {own.coordinates[0] for own in joints if isinstance(own, Polar)}
        return not self.body and self.coordinate in radii

    @property
    def positions(self) -> list[Position]:
        return [own for own in self.sheet.positions if own.basis is self.origin.basis]

    def _described(self, name: Symbol) -> Variable:
        sheet, origin = self.sheet, self.origin
        return described(sheet.page_at(origin), origin, name, sheet.values_at(origin))

    @property
    def positive(self) -> Sense | None:
        return None if self.body else self._described(dot(self.coordinate)).positive

    @property
    def names(self) -> tuple[Symbol, ...]:
        """Of the position, the speed and the acceleration at any moment, as the page has them."""
        if self.body:
            return ALONG
        q, *rates = with_rates([self.coordinate])
        letters = [self._described(name).letter for name in rates]
        pairs = zip(rates, letters, strict=True)
        return q, *(symbol(f"{own.stem}_{own.mark}_") if own else name for name, own in pairs)

    def named(self, law: Sum) -> Sum:
        """In its `names`."""
        own = zip(with_rates([self.coordinate]), self.names, strict=True)
        return law if self.body else law.subs({old: Sum.of(new) for old, new in own})

    def letters(self, position: Position) -> dict[Symbol, Sum]:
        """By its `names`, and the time. A path's length may have none."""
        sheet, found = self.sheet, {TIME: self.sheet.at(position, Sum.of(TIME))}
        if not self.body:
            own = zip(self.names, with_rates([self.coordinate]), strict=True)
            return found | {name: sheet.at(position, Sum.of(order)) for name, order in own}
        centre, (distance, speed, gain) = self.mechanism.bodies[self.body].com, ALONG
        values = sheet.values_at(position)
        sense = -1 if values[dot(self.coordinate)] < 0 else 1
        along = Component.around(Acceleration(subject=centre), part=Measure.TANGENTIAL)
        if self.given and values[dot(self.coordinate)] > 0:
            stated = Speed(subject=centre) if self.given.order == 1 else along
            sheet.call(position, stated.formula(position.basis.system), self.given.law)
        found[speed] = letter_of(sheet, position, Speed(subject=centre)) * sense
        with suppress(*UNDEFINED):
            if values[dot(self.coordinate)]:
                found[gain] = letter_of(sheet, position, along) * sense
        if position is self.origin:
            found[distance] = ZERO
        elif (length := self.length) is not None:
            letter = Letter("s", sheet.marks(position).of_point(centre))
            variable = Variable(
                evaluate(length, values), dim.LENGTH, letter=letter, position=position
            )
            found[distance] = sheet.letter((position, self.body, distance), variable)
        return found

    @property
    def length(self) -> Sum | None:
        """Of its path from the start, where that is simple or the law needs it."""
        assert self.body and self.given
        arguments = self.mechanism, self.body, self.coordinate
        with suppress(Fault):
            if self.given.law.has(ALONG[:1]) or not arc_rate(*arguments).has([self.coordinate]):
                return arc_length(*arguments)
        return None

    def at(self, position: Position, formula: Sum) -> Sum:
        """A formula in its `names`, and in any others of the mechanism."""
        return self.sheet.at(position, formula.subs(self.letters(position)))


def lines_of(sheet: Worksheet) -> Iterator[Line]:
    """For each stage that begins at one of the sheet's positions."""
    origins: dict[object, Position] = {}
    for position in sheet.positions:
        origins.setdefault(position.basis, position)
    for origin in origins.values():
        mechanism = origin.basis.mechanism
        given = {
            own.coordinate: own for own in mechanism.given if own.coordinate in mechanism.driven
        }
        free = mechanism.independent if len(mechanism.independent) <= MOST_FREEDOMS else ()
        # What a cord ties to them moves as simply.
        is_tied = free and not mechanism.has_loops and len(mechanism.coordinates) <= MOST_FREEDOMS
        tied = mechanism.dependent if is_tied else ()
        for q in dict.fromkeys((*given, *free, *tied)):
            yield Line(sheet, origin, q, given.get(q))
