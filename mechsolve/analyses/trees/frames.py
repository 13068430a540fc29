"""Names for the unit vectors that a solution uses, and vectors written with them."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import rate, vector_rate
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import QUARTER, quarter_turns
from mechsolve.algebra.vectors import RIGHT, UP, Vec
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.newton_euler.movement import Term
from mechsolve.document import mathematics as m
from mechsolve.document.grouping import grouped
from mechsolve.document.mathematics import Font, Math, Name, Script
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase
from mechsolve.model.fields import Place
from mechsolve.model.joints import Path
from mechsolve.model.mechanism import Body

I, J = Name("i", font=Font.BOLD, means=RIGHT), Name("j", font=Font.BOLD, means=UP)


class Frame(NamedTuple):
    """Two unit vectors: along `angle`, and a right angle from it in the given sense."""

    angle: Sum
    sense: int
    subscripts: tuple[Script, Script]
    body: str  # empty for i and j
    omega: Sum  # toward the second vector

    @property
    def angles(self) -> tuple[Sum, Sum]:
        return self.angle, self.angle + QUARTER * self.sense

    @property
    def names(self) -> list[Name]:
        if not self.body:
            return [I, J]
        pairs = zip(self.subscripts, self.angles, strict=True)
        return [Name("e", mark, font=Font.BOLD, means=Vec.unit(angle)) for mark, angle in pairs]


class Axis(NamedTuple):
    """A direction, as a named unit vector or its opposite."""

    opposite: bool
    name: Name
    subscript: Script


@dataclass(frozen=True)
class FrameDefinition:
    """The macro `defined` of `words/en/frames.j2` prints a list of them."""

    line: Phrase  # that the vectors lie along and across
    definitions: list[Step]
    rates: list[Step]  # if they turn


class Frames:
    def __init__(self, page: TreePage) -> None:
        self.page = page
        mechanism, movement = page.mechanism, page.derivation.newton_euler.movement
        firsts: dict[Sum, Term] = {}
        subjects = (getattr(question, "subject", None) for question in mechanism.find or ())
        asked = [subject for subject in subjects if isinstance(subject, Place)]
        for place in (*(body.com for body in mechanism.bodies.values()), *asked):
            for term in (*movement.position_terms(place), *movement.acceleration_terms(place)):
                firsts.setdefault(quarter_turns(term.angle)[0], term)
        firsts.pop(ZERO, None)
        moving = [rest for rest in firsts if rest.has(mechanism.coordinates)]
        self.frames = {ZERO: Frame(ZERO, 1, ("x", "y"), "", ZERO)}
        for rest, term in firsts.items():
            alike = [other for other in firsts if (other in moving) == (rest in moving)]
            number = subscript(alike.index(rest)) if alike[1:] else ""
            self.frames[rest] = (self._turning if rest in moving else self._fixed)(term, number)

    def _turning(self, term: Term, number: str) -> Frame:
        coordinates = self.page.mechanism.coordinates
        omega = rate(term.angle, coordinates)
        sense = -1 if omega.negative else 1
        first, *others = (q for q in coordinates if term.angle.has([q]))
        across: Script = ("theta", number) if number else "theta"
        if not number and not others and first.name not in ("r", "x", "y"):
            across = self.page.name(first)
        radial = ("r", number) if number else "r"
        return Frame(term.angle, sense, (radial, across), term.body, hold(omega * sense))

    def _fixed(self, term: Term, number: str) -> Frame:
        """The normal points upward."""
        sense = 1 if math.cos(evaluate(term.angle, self.page.mechanism.reference)) >= 0 else -1
        along, across = ((mark, number) if number else mark for mark in "tn")
        return Frame(term.angle, sense, (along, across), term.body, ZERO)

    def of(self, term: Term) -> Frame:
        return self.frames[quarter_turns(term.angle)[0]]

    def unit(self, angle: Sum) -> Axis | None:
        frame = self.frames.get(quarter_turns(angle)[0])
        if frame is None:
            return None
        quarters = quarter_turns(angle - frame.angle)[1] * frame.sense % 4
        return Axis(quarters > 1, frame.names[quarters % 2], frame.subscripts[quarters % 2])

    def term(self, magnitude: Sum, angle: Sum) -> m.Term:
        """Along a direction that has a name."""
        axis, size = self.unit(angle), hold(magnitude)
        assert axis is not None
        sign = "-" if axis.opposite != size.negative else "+"
        size = -size if size.negative else size
        return m.Term(
            sign, axis.name if size == ONE else _along(self.page.math.factor(size), axis.name)
        )

    def cartesian(self, vector: Vec) -> Math:
        return self.components(tidy(vector.x), tidy(vector.y))

    def components(self, x: Sum, y: Sum) -> Math:
        return m.signed(self._component(part, name) for part, name in ((x, I), (y, J)) if part)

    def _component(self, part: Sum, name: Name) -> m.Term:
        size = -part if part.negative else part
        formula = self.page.math.as_it_is(grouped(size, self.page.notation))
        return m.Term("-" if part.negative else "+", name if size == ONE else _along(formula, name))

    def define(self, terms: list[Term], defined: set[Frame]) -> list[FrameDefinition]:
        """The frames of these terms that are not yet `defined`, to which they are added."""
        used = dict.fromkeys(map(self.of, terms))
        new = [frame for frame in used if frame.body and frame not in defined]
        defined.update(new)
        return [self._definition(frame) for frame in new]

    def _definition(self, frame: Frame) -> FrameDefinition:
        page, (along, across) = self.page, frame.names
        definitions = [
            page.step(name, self.cartesian(Vec.unit(angle)), on=page.unconstrained)
            for name, angle in zip(frame.names, frame.angles, strict=True)
        ]
        rates = []
        if frame.omega:
            omega = page.inline(frame.omega)
            for name, value in ((along, _along(omega, across)), (across, -_along(omega, along))):
                turning = vector_rate(name.means, page.mechanism.coordinates)
                dotted = replace(name, accent=m.Accent.DOT, means=turning)
                rates.append(page.step(dotted, value, on=page.unconstrained))
        return FrameDefinition(self._line(frame), definitions, rates)

    def _line(self, frame: Frame) -> Phrase:
        page, body = self.page, self.page.mechanism.bodies[frame.body]
        noun = page.noun(body)
        if not frame.omega:
            return Phrase("frames.slope")
        if on_circle(body):
            return Phrase("frames.radius", body=noun)
        if body.joint.kind in ("polar", "track"):
            return Phrase("frames.line_to", body=noun, point=page.point(body.joint.to))
        if body.shape.kind in ("rod", "pendulum"):
            return Phrase("frames.length_of", body=noun)
        guided = body.joint.kind in ("slider", "rolling", "skidding", "fixed", "path")
        if guided and page.turns(body.parent):
            return Phrase("frames.length_of", body=page.noun(body.parent))
        return Phrase("frames.fixed_in", body=noun)


def on_circle(body: Body) -> bool:
    return isinstance(body.joint, Path) and body.joint.radial_angle() is not None


def _along(size: Math, name: Name) -> Math:
    return m.times(size, name, join=m.Join.SPACE)
