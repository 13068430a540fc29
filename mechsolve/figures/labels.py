"""The mathematics in a figure, each piece of it checked against what is drawn beside it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Protocol

from sympy import Expr, Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.document.mathematics import Font, Math, Meaning, Name, Number
from mechsolve.document.printer import Printer
from mechsolve.document.steps import Step
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import Place
from mechsolve.model.quantities import Unit
from mechsolve.verify.reading import meant
from mechsolve.verify.steps import Domain

# A mark asks for its label once it is drawn, and says how it lies.
ArrowLabel = Callable[[complex], Name | Step]  # from the arrow's tail to its head
CoupleLabel = Callable[[float], Name | Step]  # the turn of the curved arrow, counter-clockwise
AngleLabel = Callable[[float], Step]  # likewise, of the arc

CLOSELY = 1e-6  # a linkage's pose comes from an iteration
AXES = ((1, Name("i", font=Font.BOLD)), (1j, Name("j", font=Font.BOLD)))


class Page(Protocol):
    """What a figure needs of the page that it stands on: its notation and its gate."""

    inline: Printer

    def name(self, symbol: Expr) -> Name: ...
    def unit(self, dimension: Dimension | None) -> Unit: ...
    def quantity(self, value: float, dimension: Dimension | None, trim: bool = False) -> Number: ...
    def mention(self, checked: Sum) -> Step: ...
    def step(self, *members: Math, on: Domain | None = None, scale: float = 0.0) -> Step: ...
    def alone(
        self, formula: Math, equals: Meaning, on: Domain | None = None, scale: float = 0.0
    ) -> Step: ...


class MechanismPage(Page, Protocol):
    def letter(self, place: Place) -> Name | None: ...
    def turns(self, body: str) -> bool: ...


class Labels:
    """For a figure that is drawn at the values of a `pose`."""

    def __init__(self, page: Page, pose: Mapping[Symbol, float]) -> None:
        self.page, self.at_pose = page, Domain.at(pose, tolerance=CLOSELY)
        # A figure is drawn again at each zoom that is tried.
        self.formula: Callable[[Sum], Math] = cache(page.inline)
        self._multiple = cache(self._checked_multiple)

    def given(self, value: Sum) -> Step:
        """What the file gives, such as a mass or a stiffness."""
        return self._multiple(value, value, 1)

    def all_given(self, values: Sequence[Sum | None]) -> list[Step]:
        return [self.given(value) for value in values if value]

    def arrow(self, shown: Sum, size: Sum, direction: complex) -> Callable[[complex], Step]:
        """What is `shown`, along the drawn arrow, must be the vector of that size and direction."""
        return lambda drawn: self._multiple(shown, size, cosine(drawn, direction))

    def couple(self, shown: Sum, counter_clockwise: Sum) -> CoupleLabel:
        return lambda turn: self._multiple(shown, counter_clockwise, 1 if turn > 0 else -1)

    def angle(self, shown: Sum, sense: float = 0) -> AngleLabel:
        """The arc's own angle: in a `sense` that is 1 for counter-clockwise, or else its size."""
        return lambda turn: self.measured(shown, turn * sense if sense else abs(turn), 1.0)

    def measured(self, shown: Sum, value: float, scale: float = 0.0) -> Step:
        """What is shown must have this value in the pose."""
        return self.page.alone(self.formula(shown), value, self.at_pose, scale)

    def _checked_multiple(self, shown: Sum, true: Sum, factor: float) -> Step:
        if abs(factor) == 1:
            return self.page.alone(self.formula(shown), true * round(factor))
        return self.page.alone(self.formula(shown), lambda point: factor * meant(true, point).value)


def cosine(first: complex, second: complex) -> float:
    """Of the angle between two directions. Within a pen's width of parallel, it is exactly ±1."""
    ratio = first / second
    return round(ratio.real / abs(ratio), 6)


def named(name: Name) -> Callable[[object], Name]:
    """The label of an arrow that only sets the positive sense of an unknown."""
    return lambda _: name


def numeral(number: int) -> Name:
    """The number of a body or a link."""
    return Name(str(number), font=Font.SANS)
