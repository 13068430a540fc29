"""A question's boxed result: name = formula = numbers put in = value."""

import cmath
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import size
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.questions.context import Context
from mechsolve.analyses.questions.letters import at_extreme, name_of, subscripted
from mechsolve.analyses.trees.frames import Frame, I, J
from mechsolve.analyses.trees.page import TreePage
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Font, Math, Name
from mechsolve.document.metrics import LINE, width
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit


class Way(StrEnum):
    RIGHT = auto()
    LEFT = auto()
    UP = auto()
    DOWN = auto()


@dataclass(frozen=True)
class Box:
    steps: list[Step]  # none, where a quantity in symbols has no formula but its own name
    way: Way | None = None  # of a vector along an axis
    heading: Step | None = None  # of any other, counter-clockwise from i


class Boxes:
    """For the key, `brief` leaves the arithmetic out."""

    def __init__(self, context: Context, brief: bool = False) -> None:
        self.context, self.page, self.brief = context, context.page, brief
        self.answer, self.found = context.answer, context.found
        self.scale, values = 100 * self.answer.scale, self.answer.numbers
        means = [*values, 0.0] if values[1:] else values[0]
        self.name = name_of(context, context.question.quantity, self.found.formula, means)

    @property
    def unit(self) -> Unit:
        page, dimension = self.page, self.found.dimension
        if own := self.answer.unit or self.context.question.quantity.unit(page.mechanism):
            return own
        unit = page.unit(dimension)
        if dimension == dim.ANGLE and not unit.text:
            return numbers.RADIAN
        # With no arithmetic to follow, a prefix may save zeros.
        handy = numbers.handy_unit(unit, abs(complex(*self.answer.numbers)))
        return unit if isinstance(page, TreePage) or handy.text.startswith("10") else handy

    def box(self, frame: Frame | None = None, after_accelerations: bool = False) -> Box:
        if not self.context.working:
            return self._without_working()
        parts, values, formulae = (
            self.found.parts,
            self.answer.numbers,
            self.context.working.formulae,
        )
        if frame:
            parts, values, formulae = self._resolved(frame)
        if after_accelerations and self.context.has_numbers:
            formulae = self._through_accelerations(parts, formulae)
        if not isinstance(self.found.formula, Vec):
            name = at_extreme(self.name, self.context.question.extreme)
            return Box(self._line(name, formulae[0], values[0]))
        assert isinstance(self.name, Name)
        if not any(formulae):
            return Box([self._zero_vector()])
        plain, steps = replace(self.name, font=Font.ITALIC), []
        axes = frame.subscripts if frame else ("x", "y")
        for axis, formula, value in zip(axes, formulae, values, strict=True):
            name = plain
            for mark in axis if isinstance(axis, tuple) else (axis,):
                name = subscripted(name, mark, "")
            if formula:
                steps += self._line(name.meaning(value), formula, value)
        return self._with_direction(steps, with_length=all(formulae))

    def _resolved(self, frame: Frame) -> tuple[tuple[Sum, ...], tuple[float, ...], tuple[Sum, ...]]:
        """The components along that frame's vectors: in general, as numbers and as formulae."""
        working, vector = self.context.working, self.found.formula
        assert working and isinstance(vector, Vec)
        parts = tuple(vector.dot(Vec.unit(angle)) for angle in frame.angles)
        turn = cmath.rect(1, -evaluate(frame.angle, self.context.values))
        along = complex(*self.answer.numbers) * turn
        values = (x if abs(x) > 1e-9 * abs(along) else 0.0 for x in (along.real, along.imag))
        first, second = values
        formulae = tuple(working.moment.formula(part, working.short) for part in parts)
        return parts, (first, second * frame.sense), formulae

    def _through_accelerations(
        self, parts: tuple[Sum, ...], formulae: tuple[Sum, ...]
    ) -> tuple[Sum, ...]:
        """With the accelerations put in as numbers, if their formulae would only add length."""
        assert self.context.working
        plain = tuple(self.context.working.moment.formula(part, {}) for part in parts)
        shorter = sum(map(size, plain)) + 3 < sum(map(size, formulae))
        return (
            plain if shorter and list(map(bool, plain)) == list(map(bool, formulae)) else formulae
        )

    def _line(self, name: Math, formula: Sum, value: float) -> list[Step]:
        context, dimension, unit = self.context, self.found.dimension, self.unit
        written = self.page.math.whole(formula)
        is_name = self.name in (written, self.page.inline.whole(formula))
        if not context.has_numbers:
            return [] if is_name else [context.chain(name, written, scale=self.scale)]
        members, number = [name], numbers.quantity(value, unit)
        if not is_name and not (self.brief and width(written) >= LINE / 2):
            members.append(written)
        if not is_name and not self.brief:
            members += context.arithmetic(formula, dimension)
            if formula.symbols and (size(formula) > 2 or unit.cycles):
                members += numbers.in_radians_first(value, unit, dimension)
        return [context.chain(*members, number, scale=self.scale)]

    def _without_working(self) -> Box:
        context, values = self.context, self.answer.numbers
        if not context.has_numbers:
            return Box([])
        if not values[1:]:
            members = [at_extreme(self.name, context.question.extreme), *self._alias()]
            number = numbers.quantity(values[0], self.unit)
            return Box([context.chain(*members, number, scale=self.scale)])
        if not any(values):
            return Box([self._zero_vector()])
        unit = self.unit
        terms = [
            m.Term(
                "-" if x < 0 else "+",
                m.times(numbers.number(abs(x) / unit.in_si), axis, join=m.Join.SPACE),
            )
            for x, axis in zip(values, (I, J), strict=True)
            if x
        ]
        both = m.Fence(m.signed(terms)) if terms[1:] else m.signed(terms)
        step = context.chain(self.name, m.InUnits(both, 0, unit.text, unit.in_si), scale=self.scale)
        return self._with_direction([step], with_length=all(values))

    def _alias(self) -> list[Math]:
        """A quantity that is one of a linkage's unknowns has no formula of its own to display."""
        general = self.found.basis.general(self.found.parts[0])
        if general is None or self.found.has_total or len(general.symbols) != 1:
            return []
        written = self.page.math.whole(general)
        return [] if self.name in (written, self.page.inline.whole(general)) else [written]

    def _zero_vector(self) -> Step:
        zero = Name("0", font=Font.BOLD, means=[0.0, 0.0, 0.0])
        return self.context.chain(self.name, zero, scale=self.scale)

    def _with_direction(self, steps: list[Step], with_length: bool) -> Box:
        context, (x, y) = self.context, self.answer.numbers
        if not context.has_numbers or not (x or y):
            return Box(steps)
        if with_length:
            length = numbers.quantity(abs(complex(x, y)), self.unit)
            steps = [*steps, context.chain(m.Absolute(self.name), length)]
        angle = numbers.quantity(cmath.phase(complex(x, y)), numbers.DEGREE)
        # A unit vector at that angle, times the length, must be the vector.
        along = m.call("cos", angle) * I + m.call("sin", angle) * J
        context.chain(self.name, m.Absolute(self.name) * along)
        if x and y:
            return Box(steps, heading=self.page.alone(angle, angle.value, context.there))
        ways = {0: Way.RIGHT, 90: Way.UP, 180: Way.LEFT, 270: Way.DOWN}
        return Box(steps, way=ways[round(angle.value / numbers.DEGREE.in_si) % 360])
