"""What the sections of an arm's solution share."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from sympy import Expr

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.polynomials import Poly
from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.spatial import Placement
from mechsolve.algebra.sums import ONE, Sum
from mechsolve.analyses import matrices
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.notation import ArmNotation, is_free
from mechsolve.analyses.page import Page
from mechsolve.derive.arms.collecting import Collector, denominator
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Font, Math, Meaning, Name
from mechsolve.document.metrics import width
from mechsolve.document.printer import WIDEST_FRACTION, unwrapped
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Reference
from mechsolve.figures.arms.context import ArmContext
from mechsolve.model import dimensions as dim
from mechsolve.model.arm_vectors import LinkVector
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit
from mechsolve.verify.arms.direct import Direct, Frame
from mechsolve.verify.arms.facts import Fact
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.checks import Check
from mechsolve.verify.reading import Point, Reading, meant
from mechsolve.verify.steps import Domain

MOST_TERMS = 70  # of one printed matrix, where numbers could stand in its place
SMALL = 1e-4  # of an arm's greatest length or load; the gate takes 1e-8 of this for rounding


def leaves(nested: Any) -> Iterator[Any]:
    if isinstance(nested, list | tuple):
        for entry in nested:
            yield from leaves(entry)
    else:
        yield nested


class ArmPage(Page):
    def __init__(
        self,
        solution: ArmSolution,
        checks: list[Check],
        number: int,
        sections: Sequence[str],
        solved: Mapping[str, Any],
    ) -> None:
        super().__init__(solution.arm, checks, number, sections)
        self.solution, self.arm, self.symbolic = solution, solution.arm, solution.symbolic
        self.solved = solved  # by topic
        self.short_names: dict[Expr, Name] = {}
        self.use_notation(ArmNotation(self.arm, notation.numbered_coordinates(self.arm)))
        self._collector = Collector(self.symbolic) if self.symbolic else None
        self._direct: dict[int, tuple[Point, Direct]] = {}

    @cached_property
    def drawing(self) -> ArmContext:
        return ArmContext(self.arm, self)

    def abbreviate(self) -> None:
        """From here on, write s₁ and c₂₃. The section on kinematics explains them."""
        if self.symbolic and "kinematics" in self.sections:
            self.short_names = notation.shorthand(self.symbolic)
            self.rename(self.short_names)

    def rename(self, names: Mapping[Expr, Name]) -> None:
        self.use_notation(self.notation.renamed(names))

    def ref(self, *key: Hashable) -> Reference | None:
        """Each coordinate has its equation only where a method derives it in closed form."""
        if key[0] != "equations" or key[1] not in self.arm.coordinates:
            return super().ref(*key)
        printed = self.closed and {"newton-euler", "lagrange"}.intersection(self.sections)
        return Reference(self.label(*key)) if printed else None

    def is_asked(self, word: str) -> bool:
        """False for working that is printed only because a question rests on it."""
        find = self.arm.find
        if find is None or word not in ("kinematics", "differentiation"):
            return True
        return word in find or (word == "differentiation" and "jacobian" in find)

    def is_exact(self, check: str) -> bool:
        return any(own.name == check and own.level == "exact" for own in self.checks)

    # Where a step is claimed, and what its names stand for there.

    @cached_property
    def anywhere(self) -> Domain:
        """Any state, with each mimic joint where its leader puts it."""
        return self.states(self.arm.mimics)

    @cached_property
    def now(self) -> Domain:
        """The file's state; or where it has none, the given parameters."""
        return Domain.at(self.arm.instant or self.arm.values)

    def direct(self, point: Point) -> Direct:
        if id(point) not in self._direct:
            # A sample point chooses a value only when it is asked for one.
            for name in with_rates(self.arm.coordinates):
                try:
                    point[name]
                except KeyError:
                    continue
            self._direct[id(point)] = point, Direct(self.arm, point)
        return self._direct[id(point)][1]

    def truth(self, value: Callable[[Direct], Any]) -> Meaning:
        """A meaning that is worked out by the second method: see `Direct`."""

        def meaning(point: Point) -> Reading:
            direct = self.direct(point)
            found, size = meant(value(direct), point)
            return Reading(found, max(size, SMALL * direct.scale))

        return meaning

    # How much is written in symbols.

    @cached_property
    def at_state(self) -> bool:
        """Whether there are numbers to give."""
        return self.arm.instant is not None and (self.arm.state is not None or not self.symbolic)

    @property
    def closed(self) -> bool:
        """Whether the equations of motion are printed in closed form."""
        return self.solution.equations is not None

    @cached_property
    def small(self) -> bool:
        """Whether the Jacobians are short enough to be read in closed form."""
        facts = self.solved["geometry"]
        return all(self.is_short(facts[f"jacobian_{frame}"].formula) for frame in ("base", "tool"))

    def is_short(self, formula: Any, most: int = MOST_TERMS) -> bool:
        return formula is not None and sum(len(e.opened()) for e in leaves(formula)) <= most

    def prints(self, formula: Any) -> bool:
        """Whether a result is given as a formula: a longer one is, if there are no numbers."""
        return self.is_short(formula, MOST_TERMS * (1 if self.at_state else 6))

    # Names.

    @cached_property
    def tool(self) -> str:
        """The number of the tool's frame."""
        link, own = self.arm.tool.link, self.arm.tool.placement != Placement()
        return subscript(len(self.arm.links) if own or link is None else link)

    def frame(self, which: Frame) -> str:
        """The number of a link's frame, the base's or the tool's."""
        if isinstance(which, int):
            return subscript(which)
        return self.tool if which == "tool" else "0"

    @cached_property
    def branches(self) -> bool:
        return any(link.parent != (i - 1 if i else None) for i, link in enumerate(self.arm.links))

    @cached_property
    def tool_coordinates(self) -> list[Name]:
        free = all(map(self.namer.is_free, "xyz"))
        return [Name(c) if free else Name("P", c) for c in "xyz"]

    def letter(self, wish: str) -> Name:
        """A capital, to be numbered if there are several joints, that is not the author's."""
        free = is_free(self.arm, wish) if self.arm.links[1:] else self.namer.is_free(wish)
        free &= not any(name.letter == wish for name in self.short_names.values())
        return Name(wish, font=Font.ITALIC if free else Font.SCRIPT)

    def energy_name(self, letter: str, means: Meaning = None) -> Name:
        """T, U or W, in script if the author has used it; and L, always in script."""
        free = letter != "L" and self.namer.is_free(letter) and is_free(self.arm, letter)
        return Name(letter, font=Font.ITALIC if free else Font.SCRIPT, means=means)

    def rotation(self, into: Frame, of: Frame) -> Name:
        means = self.truth(lambda arm: arm.rotation(of, into))
        return notation.between("R", self.frame(into), self.frame(of), means)

    def transform(self, into: Frame, of: Frame) -> Name:
        means = self.truth(lambda arm: arm.pose(of, into))
        return notation.between("T", self.frame(into), self.frame(of), means)

    def position(self, within: Frame, of: Frame) -> Name:
        """Of one frame's origin in another."""
        means = self.truth(lambda arm: arm.pose(of, within)[:3, 3])
        return notation.bold("P", self.frame(of), self.frame(within), means)

    def link_vector(self, what: LinkVector, frame: Frame, axis: int | None = None) -> Name:
        """In the frame's own axes; or one component of it."""
        whole = notation.link_vector(what, self.frame(frame))
        whole = whole.meaning(self.truth(lambda arm: arm.link_vector(what, frame)))
        if axis is None:
            return whole
        own = notation.link_vector(what, self.frame(frame), axis)
        return own.meaning(matrices.part_of(whole, axis))

    def effort(self, joint: int) -> Name:
        """What an independent joint's drive gives, for the motion to be as the state says."""
        torques = Name("tau", means=self.truth(lambda arm: arm.efforts + arm.terms.friction))
        means = matrices.part_of(torques, self.arm.independent.index(joint))
        return self.name(self.arm.efforts[joint]).meaning(means)

    # Formulae.

    def formula(self, value: Sum | Poly) -> Math:
        """Collected as the robotics books do."""
        if isinstance(value, Poly):
            assert self.symbolic
            value = self.symbolic.written(value)
        if not self._collector:
            return self.math.whole(value)
        if denominator(value) == ONE:
            return self.math.as_it_is(unwrapped(self._collector.collected(value)))
        terms = [self._fraction(top, below) for top, below in self._collector.fractions(value)]
        if any(width(m.signed(own)) > WIDEST_FRACTION for own in terms):
            return self.math.whole(value)
        terms.sort(key=lambda own: own[0].sign == "-")
        return m.signed(term for own in terms for term in own)

    def _fraction(self, top: Sum, below: Sum) -> Sequence[m.Term]:
        if below == ONE:
            return self.math.terms(top)
        size = -top if top.negative else top
        above, under = (self.inline.as_it_is(unwrapped(side)) for side in (size, below))
        return [m.Term("-" if top.negative else "+", m.Quotient(above, under))]

    def cells(self, rows: Any) -> list[list[Math]]:
        return [[self.formula(entry) for entry in row] for row in rows]

    def matrix(
        self, name: Math, rows: Any, stem: Name, *working: Math | None, label: str | None = None
    ) -> list[Step]:
        """`stem` names the entries that are too long to stand in it."""
        return matrices.matrix(self, name, self.cells(rows), stem, *working, label=label)

    def column(
        self,
        name: Math,
        values: Any,
        entries: Name | Sequence[Name],
        *working: Math | None,
        label: str | None = None,
    ) -> list[Step]:
        cells = [self.formula(value) for value in values]
        return matrices.column(self, name, cells, entries, *working, label=label)

    def angle(self, value: Sum) -> Math:
        """With its constant part in degrees."""
        rest = value.part_with(value.symbols)
        fixed = numbers.quantity(evaluate(value - rest, {}), numbers.DEGREE, 4, trim=True)
        if not fixed.value:
            return self.inline(rest)
        return self.inline(rest) + fixed if rest else fixed

    # Numbers.

    def ratio_unit(self, dimension: Dimension | None) -> Unit:
        """A result with no dimension is a ratio here, never an angle."""
        return self.unit(None if dimension == dim.NUMBER else dimension)

    def value(self, value: float, dimension: Dimension | None) -> Math:
        return matrices.block(self, value, self.ratio_unit(dimension))

    def stated(self, value: Sum, dimension: Dimension) -> Math:
        """A given value: its formula, or its number with a unit."""
        if value.symbols:
            return self.inline(value)
        return numbers.quantity(evaluate(value, {}), self.unit(dimension), numbers.GIVEN, trim=True)

    def valued(
        self, name: Math, known: Fact, always: bool = False, on: Domain | None = None
    ) -> list[Step]:
        """Nothing if the file gives no state to work at, unless the result needs none."""
        if known.numbers is None or not (self.at_state or always):
            return []
        values, kinds = list(leaves(known.numbers)), list(leaves(known.dimensions))
        used = {kind for kind, value in zip(kinds, values, strict=True) if value}
        mixed = len(used) > 1 and np.ndim(known.numbers) == 2 and len(known.numbers[0]) > 1
        units = list(map(self.arm.units.coherent if mixed else self.ratio_unit, kinds))
        return matrices.numeric(self, name, known.numbers, units, on=on or self.now, scale=SMALL)
