"""What a short solution is made of: named numbers, and the laws that relate them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.document.mathematics import Math
from mechsolve.document.pages import View
from mechsolve.document.words import Phrase
from mechsolve.model.asked.base import Letter
from mechsolve.model.dimensions import Dimension
from mechsolve.model.methods import Method
from mechsolve.model.quantities import Unit, Written

if TYPE_CHECKING:
    from mechsolve.analyses.questions.basis import Basis
    from mechsolve.analyses.short.pen import Pen
    from mechsolve.derive.derivation import Derivation
    from mechsolve.simulate.trajectory import Trajectory


class Turning(Enum):
    CCW = auto()
    CW = auto()


# The way in which a component counts as positive: an angle from the x axis, or a sense of turning.
Sense = float | Turning


@dataclass(frozen=True, eq=False)
class Position:
    """A state of the motion that the working speaks of. Those that it uses are numbered."""

    basis: "Basis"  # of its stage
    instant: Any
    time: float
    run: "Trajectory | None"  # that leads to it; None at the start
    stated: Mapping[Symbol, Sum]  # what the statement says of it, such as θ = θ₂
    written: Mapping[Symbol, Written] = field(default_factory=dict)  # as those were typed
    words: Phrase | None = None  # as in "position 2 is ..."
    values: Mapping[Symbol, float] = field(default_factory=dict)  # beyond or over the instant's
    actual: "Position | None" = None  # if this is only supposed of that one, for a trial

    @property
    def derivation(self) -> "Derivation | None":
        """None on the numeric route, which has no formulae."""
        return getattr(self.basis.system, "derivation", None)


@dataclass(frozen=True)
class Variable:
    """A letter on the page. Its value is the checked solution's, and never the page's own."""

    value: float
    dimension: Dimension | None
    stated: bool = False  # whether the student is given it
    positive: Sense | None = None
    unit: Unit | None = None  # where its dimension does not say: J, and not N m
    letter: Letter | None = None  # its wish; letters are given out once the laws are chosen
    position: Position | None = None
    original: Symbol | None = None  # the mechanism's own symbol, whose value there it is
    written: Written | None = None  # as the statement gives it
    numbered: bool = False  # by its position, even where no other position has its like

    @property
    def is_no_rounding(self) -> bool:
        """A parameter may be tiny beside another, as a probe's mass is beside a planet's."""
        return self.letter is None and self.original is None and abs(self.value) > 1e-13


class Group:
    """Laws with one introduction, as those of a free body have their diagram."""

    def introduction(self, used: Sequence["Law"], pen: "Pen") -> View | None:
        """It stands before the first of them that is used."""
        return None

    def reminder(self, pen: "Pen") -> Phrase | None:
        """Words for when the working comes back to it."""
        return None

    def leads_to(self, law: "Law") -> bool:
        """Whether its introduction is for this law."""
        return law.group is self

    def takes(self, law: "Law") -> bool:
        """Whether it prints this law itself, as a table does."""
        return False

    def taken(self, laws: Sequence["Law"], pen: "Pen") -> View | None:
        """It stands in place of the last of those that a question uses."""
        return None


@dataclass(frozen=True, eq=False)
class Trial:
    """Letters that are found first, and the sentence that draws the conclusion from them."""

    letters: tuple[Symbol, ...]
    verdict: Callable[["Pen"], Phrase]


@dataclass(frozen=True, eq=False)
class Law:
    """An equation that the checked solution satisfies. It may be solved for any of its letters.

    A phrase's arguments may be sums in the sheet's letters, and positions. The pen writes them out.
    """

    left: Sum
    right: Sum
    method: Method | None = None  # None for geometry and definitions, which every method uses
    quoted: Phrase | None = None  # its general form, such as ΣF = ma
    positive: Sense | None = None
    reason: Phrase | None = None  # a sentence to stand before it
    group: Group | None = None
    # Equal to the right side, and printed before it, as an integral is.
    working: Callable[["Pen"], Math] | None = None
    cost: float = 1.0  # in lines, and in the reader's trouble
    trial: Trial | None = None  # that justifies it

    @property
    def residual(self) -> Sum:
        return self.left - self.right

    @property
    def is_taken(self) -> bool:
        """Whether its group prints it."""
        return self.group is not None and self.group.takes(self)
