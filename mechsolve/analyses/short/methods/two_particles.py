"""One point as another sees it: their relative motion, and the line of sight between them."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.algebra.sums import Sum, hold, root
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.short.laws import Group, Law, Position
from mechsolve.analyses.short.methods.curves import Sketch
from mechsolve.analyses.short.methods.lines import letter_of
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.pages import View
from mechsolve.document.words import Phrase
from mechsolve.figures import particles
from mechsolve.model import asked
from mechsolve.model.asked.base import Quantity, Relative
from mechsolve.model.asked.component import Component, Measure
from mechsolve.model.asked.line_of_sight import LineOfSight
from mechsolve.model.mechanism import FigureKind

_VECTORS = (asked.Position, asked.Velocity, asked.Acceleration)


def offer(sheet: Worksheet) -> None:
    seen = set()
    for answer, (position, _) in sheet.asked.items():
        own = answer.found.quantity
        own = own.of if isinstance(own, Component) else own
        kind = asked.Velocity if isinstance(own, asked.Speed) else type(own)
        if (position, kind, own.places) in seen or not position.derivation:
            continue
        seen.add((position, kind, own.places))
        if isinstance(own, LineOfSight):
            with suppress(*UNDEFINED):
                sheet.offer(*_line_of_sight(sheet, position, own))
        elif isinstance(own, Relative) and kind in _VECTORS and _are_apart(own):
            sheet.offer(*Triangle(sheet, position, own.as_a(kind)).laws())


def _are_apart(quantity: Relative) -> bool:
    return len({place.body for place in quantity.places}) == 2


class Triangle(Group):
    def __init__(self, sheet: Worksheet, position: Position, relative: Relative) -> None:
        self.sheet, self.position, self.relative = sheet, position, relative
        self.each = [type(relative)(subject=place) for place in relative.places]

    def _vector(self, quantity: Relative) -> Vec:
        formula = self.position.basis.formula(quantity)
        assert isinstance(formula, Vec)
        return formula

    def laws(self) -> Iterator[Law]:
        sheet, position, parts = self.sheet, self.position, []
        first, second = map(self._vector, self.each)
        for part, heading in ((Measure.X, 0.0), (Measure.Y, math.pi / 2)):
            letter = letter_of(sheet, position, Component.around(self.relative, part=part))
            ours, theirs = (sheet.at(position, getattr(own, part)) for own in (first, second))
            yield Law(letter, ours - theirs, positive=heading, group=self, cost=0.6)
            parts.append(hold(letter))
        whole: Quantity = Component.around(self.relative, part=Measure.SIZE)
        if isinstance(self.relative, asked.Velocity):
            whole = self.relative.as_a(asked.Speed)
        size = letter_of(sheet, position, whole)
        yield Law(size, root(parts[0] ** 2 + parts[1] ** 2), group=self, cost=0.5)

    def introduction(self, used: Sequence[Law], pen: Pen) -> View | None:
        values, marks = self.sheet.values_at(self.position), self.sheet.marks(self.position)
        letters = [own.letter(marks) for own in (*self.each, self.relative)]
        names = [Name(own.stem, own.mark, font=Font.BOLD) for own in letters if own]
        first, second = (self._vector(own).at(values) for own in self.each)
        figure = particles.triangle(first, second, names, self.relative.kind)
        shown = self.sheet.page.mechanism.figure.shows(FigureKind.KINEMATIC)
        words = Phrase("motion.relative", ours=names[0], theirs=names[1], relative=names[2])
        return Sketch(words, figure if shown and self.sheet.has_numbers else Figure(list))


def _line_of_sight(sheet: Worksheet, position: Position, line: LineOfSight) -> Iterator[Law]:
    """The relative motion has the polar components of any other."""
    kinds = [asked.Distance, asked.DistanceRate, asked.DistanceAcceleration]
    kinds += [asked.BearingRate, asked.BearingAcceleration]
    r, r_dot, r_ddot, omega, alpha = (
        letter_of(sheet, position, kind(subject=line.subject)) for kind in kinds
    )
    for own in (answer.question.when for answer, (at, _) in sheet.asked.items() if at is position):
        if own and isinstance(own.quantity, asked.Distance) and own.quantity.places == line.places:
            r = sheet.at(position, own.setting.value) if own.setting.value.symbols else r
    gap, velocity, gain = line.vectors(position.basis.system)

    def per_length(product: Sum) -> Sum:
        return hold(sheet.at(position, product)) / r

    sides = (hold(sheet.at(position, part)) ** 2 for part in (gap.x, gap.y))
    if gap.x and gap.y:
        yield Law(r, root(sum(sides, Sum())), cost=0.8)
    laws = {
        "closing": (r_dot, per_length(gap.dot(velocity))),
        "sweeping": (r * omega, per_length(gap.cross(velocity))),
        "radial": (r_ddot - r * omega**2, per_length(gap.dot(gain))),
        "transverse": (r * alpha + r_dot * omega * 2, per_length(gap.cross(gain))),
    }
    reason = Phrase("motion.line_of_sight")
    for key, (left, right) in laws.items():
        yield Law(left, right, quoted=Phrase(f"motion.{key}"), reason=reason, cost=0.9)
