"""An answer in its box: its value in its natural unit, and its direction."""

import cmath
import math
from dataclasses import dataclass, replace

from sympy import Symbol

from mechsolve.algebra.sums import Sum, root
from mechsolve.analyses.short.asked import Part
from mechsolve.analyses.short.laws import Sense, Turning
from mechsolve.analyses.short.marks import opposite
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.sheet import signed_letter
from mechsolve.analyses.short.solution import Way
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Math, Number
from mechsolve.document.steps import Step
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import JointForce, Speed
from mechsolve.model.quantities import Unit
from mechsolve.model.questions import Extreme


@dataclass(frozen=True)
class Arrow:
    heading: int | None  # in degrees from the x axis; None for a turn
    turn: int = 0  # 1 is counter-clockwise


@dataclass(frozen=True)
class Result:
    step: Step
    boxed: bool = False
    arrow: Arrow | None = None
    size: Step | None = None  # of a negative value, to stand before the arrow
    slope: Step | None = None  # the arrow's acute angle with the horizontal


def arrow(sense: Sense | None, is_exact: bool = True) -> Arrow | None:
    """Made-up values tell no more of a slanting direction than its quadrant."""
    if isinstance(sense, Turning):
        return Arrow(None, 1 if sense is Turning.CCW else -1)
    if sense is None:
        return None
    degrees = round(math.degrees(math.remainder(sense, math.tau)))
    return Arrow(degrees if is_exact or degrees % 90 == 0 else degrees // 90 * 90 + 45)


def with_sense(pen: Pen, letter: Symbol, step: Step) -> Result:
    """A link's ω or α that is found on the way. No sign mark says which way it counts."""
    own = pen.sheet.variables[letter]
    is_rate = own.dimension in (dim.RATE, dim.RATE**2) and isinstance(own.positive, Turning)
    if not (is_rate and own.value and pen.page.mechanism.instant):
        return Result(step)
    if own.value > 0:
        return Result(step, arrow=arrow(own.positive))
    size = pen.alone(-pen.value(letter), -Sum.of(letter), abs(own.value))
    return Result(step, arrow=arrow(opposite(own.positive)), size=size)


class Boxes:
    """Of one answer. Each is compared with the answer that the gate has checked."""

    def __init__(self, pen: Pen, way: Way) -> None:
        self.pen, self.way, self.answer, self.target = pen, way, way.answer, way.target
        self.quantity, self.scale = way.answer.question.quantity, 100 * way.answer.scale
        self.figures = way.answer.question.figures

    @property
    def parts(self) -> tuple[Part, ...]:
        """Those that are boxed. Of a velocity or an acceleration only its size is."""
        keeps = isinstance(self.quantity, JointForce) or not self.pen.sheet.has_numbers
        return self.target.parts if keeps or self.target.size is None else ()

    @property
    def unit(self) -> Unit:
        page, dimension = self.pen.page, self.answer.found.dimension
        if own := self.answer.unit or self.quantity.unit(page.mechanism):
            return own
        unit = page.unit(dimension)
        if dimension == dim.ANGLE and not unit.text:
            return numbers.RADIAN
        handy = numbers.handy_unit(unit, abs(complex(*self.answer.numbers)))
        return unit if handy.text.startswith("10") else handy

    def number(self, part: Part) -> Number:
        value = self.pen.sheet.value(part.shown)
        return numbers.quantity(value if any(self.answer.numbers) else 0.0, self.unit, self.figures)

    def checked(self, part: Part) -> float:
        """What the solver has found for it."""
        first, *second = self.answer.numbers
        if second:
            heading = part.positive if isinstance(part.positive, float) else 0.0
            return (complex(first, *second) * cmath.rect(1, -heading)).real
        is_reversed = part.formula is not None and part.formula == -self.answer.found.parts[0]
        return -first if is_reversed else first

    def name(self, part: Part) -> Math:
        if part.shown.negative and signed_letter(part.shown) is not None and self._is_a_size:
            return m.Absolute(self.pen.formula(-part.shown))
        name, extreme = self.pen.formula(part.shown, inline=True), self.answer.question.extreme
        word = "min" if extreme is Extreme.MIN else "max"
        if not extreme or word in str(getattr(name, "sub", "")):
            return name
        if not isinstance(name, m.Name):
            return m.call(word, name)
        return replace(name, sub=f"{name.sub},{word}" if name.sub else word)

    @property
    def _is_a_size(self) -> bool:
        return isinstance(self.quantity, Speed) or self.answer.question.extreme is Extreme.SIZE

    def of(self, part: Part) -> Result:
        pen, number = self.pen, self.number(part)
        pen.alone(number, self.checked(part), self.scale)
        step = pen.step(self.name(part), *self._converted(part.shown, number), scale=self.scale)
        if part.positive is None or not number.value:
            return Result(step, True)
        sense: Sense | None = part.positive
        size = None
        if number.negative:
            sense, size = opposite(sense), pen.alone(-number, -part.shown, self.scale)
        if isinstance(sense, float) and self.answer.numbers[1:]:
            # Along its arrow, the solver's vector must have the size that is printed.
            along = complex(*self.answer.numbers) * cmath.rect(1, -sense)
            pen.alone(-number if number.negative else number, along.real, self.scale)
        return Result(
            step, True, arrow(sense), size, self._slope(sense) if self._is_whole else None
        )

    @property
    def _is_whole(self) -> bool:
        """Whether its one part is a whole vector, whose direction is part of the answer."""
        return bool(self.answer.numbers[1:]) and len(self.target.parts) == 1

    def _converted(self, shown: Sum, number: Number) -> list[Number]:
        """First as the arithmetic gives it, if the answer's unit is another."""
        letter, dimension = signed_letter(shown), self.answer.found.dimension
        if letter is None or not number.value or dimension is None or self.way.is_numerical:
            return [number]
        plain = self.pen.coherent(letter)
        ratio = math.log10(plain.in_si / number.scale)
        if abs(ratio - round(ratio)) < 1e-9 or (
            number.unit == "deg" and not self._in_radians(letter)
        ):
            return [number]
        return [numbers.quantity(number.value, plain, self.figures + 1), number]

    def _in_radians(self, letter: object) -> bool:
        return any(letter in law.residual.atoms for law in self.way.laws)

    def _slope(self, heading: Sense | None) -> Step | None:
        """It is checked by the rise of the vector that the solver has found."""
        assert isinstance(heading, float)
        acute = math.atan2(abs(math.sin(heading)), abs(math.cos(heading)))
        if min(acute, math.pi / 2 - acute) < 1e-6:
            return None
        x, y = self.answer.numbers
        angle = numbers.quantity(acute, numbers.DEGREE)
        return self.pen.alone(angle, math.atan(abs(y / x)), 100.0)

    def resultant(self) -> tuple[Step, Result] | None:
        """The size and the direction of a vector, from its two components."""
        pen, size = self.pen, self.target.size
        if size is None or not pen.sheet.has_numbers:
            return None
        first, second = self.target.parts
        if self.parts and not all(pen.sheet.value(own.shown) for own in self.parts):
            return None
        length = root(first.shown**2 + second.shown**2)
        working = pen.step(size, length, pen.with_numbers(length), scale=self.scale)
        vector = sum(
            cmath.rect(pen.sheet.value(own.shown), own.positive)
            for own in (first, second)
            if isinstance(own.positive, float)
        )
        pen.alone(m.of(0), abs(vector - complex(*self.answer.numbers)), self.scale)
        number = numbers.quantity(abs(vector), self.unit, self.figures)
        step = pen.step(size, *self._converted(size, number), scale=self.scale)
        if not any(self.answer.numbers):
            return working, Result(step, True)
        heading = cmath.phase(vector)
        return working, Result(step, True, arrow(heading), None, self._slope(heading))
