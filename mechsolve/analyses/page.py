"""What the sections of any solution share: its notation, its equation numbers and the gate."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from sympy import Expr, Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum
from mechsolve.document import numbers
from mechsolve.document.mathematics import Math, Meaning, Name, Number
from mechsolve.document.notation import Notation
from mechsolve.document.printer import Printer
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit
from mechsolve.model.system import System
from mechsolve.verify import steps
from mechsolve.verify.checks import Check
from mechsolve.verify.sampling import InFloats, sample_points
from mechsolve.verify.steps import Domain

Member: TypeAlias = Math | Sum | Expr  # a sum is laid out by the page's printer


class Page:
    def __init__(
        self, system: System, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        self.system, self.checks, self.number, self.sections = system, checks, number, sections
        self.namer = system.namer.copy()
        self._labels: dict[Hashable, str] = {}
        self.use_notation(Notation(system))

    # Names, formulae and numbers. Only a name can be printed as it is; the rest go into steps.

    def use_notation(self, notation: Notation) -> None:
        self.notation = notation
        self.math, self.inline = Printer(notation), Printer(notation, inline=True)

    def name(self, symbol: Expr) -> Name:
        return self.notation.name(symbol)

    def fresh(self, *wishes: str, means: Meaning = None) -> Name:
        """A letter that the author has not used."""
        return Name.of(self.namer.fresh(*wishes).name, means)

    def unit(self, dimension: Dimension | None) -> Unit:
        return Unit("", 1) if dimension is None else self.system.units.preferred(dimension)

    def quantity(self, value: float, dimension: Dimension | None, trim: bool = False) -> Number:
        return numbers.quantity(value, self.unit(dimension), trim=trim)

    def substituted(
        self,
        value: Sum,
        values: Mapping[Symbol, float],
        dimensions: Mapping[Symbol, Dimension] | None = None,
    ) -> Math:
        """The formula with numbers in place of its symbols, in coherent units."""
        own = dimensions or {}

        def number(atom: Expr) -> Number | None:
            if not atom.is_Symbol and atom not in own:
                return None
            dimension = own.get(atom) or self.system.dimension_of(atom)
            scale = self.system.units.coherent(dimension).in_si if dimension else 1
            return numbers.given(evaluate(Sum.of(atom), values), scale)

        return Printer(Notation(self.system), numbers=number, degrees=values).whole(value)

    # Where a step may be claimed.

    def states(
        self,
        definitions: Mapping[Symbol, Sum] | None = None,
        positive: Sequence[Sum] = (),
        as_given: bool = False,
    ) -> Domain:
        """Any state in which the definitions hold and these quantities are positive.

        The parameters vary too, unless a sign or a root was chosen for their given values.
        """
        points = sample_points(self.system, definitions or {}, positive, as_given)
        return Domain(map(InFloats, points))

    @cached_property
    def anywhere(self) -> Domain:
        """For identities."""
        return self.states()

    @cached_property
    def unconstrained(self) -> Domain:
        """For identities that need no constraint, even where `anywhere` imposes some."""
        return self.states()

    @cached_property
    def given(self) -> Domain:
        """For arithmetic with the given values of the parameters."""
        return Domain.at(self.system.values)

    # Steps. Each raises FalseStep unless it is true.

    def step(
        self,
        *members: Member,
        on: Domain | None = None,
        label: str | None = None,
        relations: Sequence[str] = (),
        scale: float = 0.0,
    ) -> Step:
        """A chain of equalities, such as a name, its formula, the numbers put in and the value."""
        laid_out = list(map(self.laid_out, members))
        return steps.chain(laid_out, on or self.anywhere, relations, scale).numbered(label)

    def equation(
        self,
        left: Member,
        right: Member,
        residual: Meaning,
        *,
        relation: str = "=",
        factor: Meaning = 1,
        on: Domain | None = None,
        label: str | None = None,
    ) -> Step:
        """An equation to be solved, or a condition: left − right is `factor` times `residual`."""
        first, second = self.laid_out(left), self.laid_out(right)
        step = steps.restating(first, relation, second, residual, on or self.anywhere, factor)
        return step.numbered(label)

    def line(self, checked: Equation, label: str | None = None) -> Step:
        """An equation of a derivation, as it stands."""
        return self.equation(checked.lhs, checked.rhs, checked.residual, label=label)

    def alone(
        self, formula: Member, equals: Meaning, on: Domain | None = None, scale: float = 0.0
    ) -> Step:
        """A formula or a number with no left side, as in a sentence, a table or a label."""
        return steps.alone(self.laid_out(formula), equals, on or self.anywhere, scale)

    def mention(self, checked: Sum | Expr) -> Step:
        """A formula that the file gives or the gate has checked, for running text."""
        return self.alone(self.inline(checked), checked)

    def measured(self, checked: float, dimension: Dimension | None, trim: bool = False) -> Step:
        """A value that the file gives or the gate has checked, with its unit."""
        return self.alone(self.quantity(checked, dimension, trim), checked, self.given)

    def laid_out(self, member: Member) -> Math:
        return member if isinstance(member, Math) else self.math.whole(Sum.of(member))

    # Equation numbers. A key's first entry is the section that prints the equation.

    def label(self, *key: Hashable) -> str:
        return self._labels.setdefault(key, f"p{self.number}.{len(self._labels) + 1}")

    def has_label(self, *key: Hashable) -> bool:
        return key in self._labels

    def ref(self, *key: Hashable) -> Reference | None:
        return Reference(self.label(*key)) if key[0] in self.sections else None
