"""The velocity and the acceleration of each point, in the sheet's letters."""

import cmath
from collections.abc import Iterable
from typing import NamedTuple

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import ZERO, Sum, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.short.laws import Law, Position, Turning, Variable
from mechsolve.analyses.short.marks import ANGULAR, LINEAR, marked
from mechsolve.analyses.short.rigid.points import FIXED, Points, Reach
from mechsolve.analyses.short.sheet import Worksheet, signed_letter
from mechsolve.derive.newton_euler.movement import Leg, Term
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.constraints import LinkConstraint
from mechsolve.model.fields import Place
from mechsolve.model.interfaces import Turn
from mechsolve.model.joints import Roller

VELOCITY, ACCELERATION = 1, 2  # orders of the derivative
_KINDS = {"tangential": "t", "centripetal": "n"}


class Piece(NamedTuple):
    """A size along an angle. Pieces with one subscript are one arrow of a diagram."""

    size: Sum
    angle: Sum
    mark: str


def along(pieces: Iterable[Piece], angle: Sum) -> Sum:
    return total(own.size * Vec.unit(own.angle).dot(Vec.unit(angle)) for own in pieces)


def words(key: str, /, **arguments: object) -> Phrase:
    """A macro of `words/en/rigid.j2`."""
    return Phrase(f"rigid.{key}", **arguments)


class Motions:
    """A point on a fixed circle or line has its own pieces. Any other has two components."""

    def __init__(self, sheet: Worksheet, position: Position) -> None:
        self.sheet, self.position, self.points = sheet, position, Points(position)
        self.page, self.marks = sheet.page_at(position), sheet.marks(position)
        self.movement, self.mechanism = self.points.movement, self.points.mechanism
        self.plain: dict[Place, Reach] = {}  # by node
        self.others: list[Reach] = []  # each of which is an equation between two points
        for reach in self.points.reaches():
            node = self.points.node(reach.end)
            is_first = node != FIXED and node not in self.plain
            if reach.is_plain and self.points.is_fixed(reach.start) and is_first:
                self.plain[node] = reach
            else:
                self.others.append(reach)
        self._pieces: dict[tuple[Place, int], list[Piece]] = {}
        self._turns: dict[Turn, Turn] = {}
        self._name_closures()

    def at(self, formula: Sum) -> Sum:
        return self.sheet.at(self.position, formula)

    def lettered(self, vector: Vec) -> Vec:
        return Vec((self.at(size), self.at(angle)) for size, angle in vector)

    def number(self, pieces: Iterable[Piece]) -> complex:
        value = self.sheet.value
        return sum((cmath.rect(value(own.size), value(own.angle)) for own in pieces), 0j)

    def mark(self, place: Place) -> str:
        """The letter of a point, or of any that moves with it."""
        node, points = self.points.node(place), self.points
        alike = [p for places in points.on.values() for p in places if points.node(p) == node]
        letter = next(filter(None, map(self.page.letter, (place, *alike))), None)
        return f"{letter.letter}{letter.sub}" if letter else self.marks.of_point(place)

    def true(self, place: Place, order: int) -> Vec:
        """The checked solution's formula."""
        return (self.movement.velocity if order == VELOCITY else self.movement.acceleration)(place)

    # Turning.

    def turn(self, frame: Turn, body: str) -> Turn:
        """With a letter each for ω and α, also where they are no coordinate's rates."""
        if frame not in self._turns:
            rates, owner = [], self.mechanism.bodies.get(body)
            is_own = owner and frame.omega == self.movement.omega(body)
            rolls = words("rolls") if owner and isinstance(owner.joint, Roller) else None
            for order, rate in enumerate(frame[1:], 1):
                sign = -1 if all(term.negative for term in rate) else 1
                letter = formula = self.at(rate * sign)
                if is_own:
                    wish = Letter(ANGULAR[order], self.marks.of_body(body))
                    sense = Turning.CCW if sign > 0 else Turning.CW
                    letter = self.sheet.quantity(
                        self.position, formula, wish, dim.RATE**order, sense
                    )
                    way = -1 if letter.negative else 1
                    self.sheet.offer(Law(letter * way, formula * way, quoted=rolls, cost=0.3))
                rates.append(letter * sign)
            self._turns[frame] = Turn(self.at(frame.angle), *rates)
        return self._turns[frame]

    def terms(self, leg: Leg, order: int) -> list[Term]:
        vectors = map(self.lettered, (leg.offset, leg.velocity, leg.acceleration))
        own = Leg(leg.body, self.turn(leg.frame, leg.body), *vectors)
        return own.velocity_terms() if order == VELOCITY else own.acceleration_terms()

    def _name_closures(self) -> None:
        """The rates along a slot or a guide, and those of a light link, as a textbook has them."""
        for closure in self.points.closures:
            if isinstance(closure, LinkConstraint) and closure.extra is not None:
                mark = "".join(map(self.mark, closure.ends))
                sense = Turning.CCW if closure.sense > 0 else Turning.CW
                for stem, name in zip(
                    ("omega", "alpha"), with_rates([closure.extra])[1:], strict=True
                ):
                    self._rename(Sum.of(name), Letter(stem, mark), sense)
        for reach in (*self.plain.values(), *self.others):
            for stem, vector in (("v", reach.leg.velocity), ("a", reach.leg.acceleration)):
                if len(vector.parts) == 1 and reach.body is not None:
                    ((size, angle),) = vector
                    mark = self.mark(reach.end) if self.points.is_fixed(Place(reach.body)) else ""
                    mark = "rel" if reach.leg.frame.omega or not mark else mark
                    way = Vec([(Sum.of(-1 if size.negative else 1), angle)])
                    heading = cmath.phase(way.at(self.sheet.values_at(self.position)))
                    self._rename(-size if size.negative else size, Letter(stem, mark), heading)

    def _rename(self, rate: Sum, letter: Letter, sense: float | Turning) -> None:
        name = self.at(rate).lone_symbol
        own = self.sheet.variables[name] if name is not None else None
        is_bare = own and own.original == rate.lone_symbol and not (own.letter or own.stated)
        if is_bare and self.mechanism.has_loops:
            self.sheet.change(self.at(rate), letter=letter, positive=sense)

    # Points.

    def of(self, place: Place, order: int) -> list[Piece]:
        node = self.points.node(place)
        if (node, order) not in self._pieces:
            if node in self.plain:
                pieces = self._on_its_path(self.plain[node], order)
            else:
                pieces = [] if node == FIXED else self._in_components(place, order)
            self._pieces[node, order] = pieces
        return self._pieces[node, order]

    def letter(self, formula: Sum, order: int, wish: Letter, angle: Sum | None) -> Sum:
        heading = None if angle is None else self.sheet.value(angle)
        dimension = dim.LENGTH * dim.RATE**order
        shared = self.sheet.quantity(self.position, formula, wish, dimension, heading)
        name = signed_letter(shared)
        other = self.sheet.variables[name] if name is not None else None
        if not (other and other.letter) or other.original is not None:
            return shared
        if other.letter.mark[:1] == wish.mark[:1]:
            return shared
        # Another point's letter happens to have the same formula.
        value = self.sheet.value(shared)
        own = Variable(value, dimension, False, heading, letter=wish, position=self.position)
        return self.sheet.letter((self.position, formula, wish), own)

    def _on_its_path(self, reach: Reach, order: int) -> list[Piece]:
        pieces, mark = [], self.mark(reach.end)
        quoted = words("circles", centre=self.page.point(reach.start))
        if reach.slides:
            owner = self.mechanism.bodies.get(reach.leg.body)
            quoted = words("rolls" if owner and isinstance(owner.joint, Roller) else "guided")
        for term in self.terms(reach.leg, order):
            wish = Letter(LINEAR[order], mark)
            if order == ACCELERATION and not reach.slides:
                wish = marked(wish, _KINDS[term.kind])
            letter = self.letter(term.magnitude, order, wish, term.angle)
            heading = None if reach.slides else self.sheet.value(term.angle)
            self.sheet.offer(Law(letter, term.magnitude, None, quoted, heading, cost=0.3))
            pieces.append(Piece(letter, term.angle, wish.mark))
        return pieces

    def axes(self, reach: Reach) -> tuple[Sum, Sum]:
        """Along and across a guide that turns; else x and y."""
        if not (reach.slides and reach.leg.frame.omega):
            return ZERO, QUARTER
        angle = self.at(reach.leg.velocity.parts[0][1])
        return angle, angle + QUARTER

    def _in_components(self, place: Place, order: int) -> list[Piece]:
        node, mark = self.points.node(place), self.mark(place)
        reach = next((own for own in self.others if self.points.node(own.end) == node), None)
        axes = self.axes(reach) if reach else (ZERO, QUARTER)
        marks = ("r", "theta") if axes[0] else ("x", "y")
        whole, pieces = self.lettered(self.true(place, order)), []
        parts = [tidy(whole.dot(Vec.unit(angle))) for angle in axes]
        for angle, own, part in zip(axes, marks, parts, strict=True):
            wish = marked(Letter(LINEAR[order], mark), own if all(parts) else "")
            if letter := self.letter(part, order, wish, angle):
                pieces.append(Piece(letter, angle, mark))
        return pieces
