"""What the parts of a question's section share: its numbers, and where its steps are claimed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sympy import Expr, Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.signs import has_value
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import size
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.stages.page import page_of
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.instants import start_state
from mechsolve.document import numbers
from mechsolve.document.mathematics import Math, Number
from mechsolve.document.metrics import LINE, width
from mechsolve.document.steps import Step
from mechsolve.document.words import Reference
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit
from mechsolve.verify.steps import Domain

ALWAYS_SHOWN = "statement"  # a section's name, under which a label can be cited in any solution
SIMULATED = 1e-5  # how closely a formula must give what the integrator did


@dataclass(frozen=True)
class Cited:
    """Numbered steps. There are none to display if an earlier question has them."""

    steps: list[Step]
    refs: list[Reference]


class Context:
    def __init__(self, page: MechanismPage, answers: Sequence[Answer]) -> None:
        *earlier, self.answer = answers
        self.earlier = [own for own in earlier if own.found.basis is self.answer.found.basis]
        self.whole, basis = page, self.answer.found.basis  # the file's own mechanism's page
        self.page = page if basis is basis.whole else page_of(page, basis.stage)  # type: ignore[attr-defined]
        self.mechanism = self.page.mechanism
        self.question, self.found = self.answer.question, self.answer.found
        self.working, self.has_numbers = self.answer.working, self.found.basis.has_numbers
        self.values = dict(self.working.moment.values if self.working else self.found.values)
        self.tolerance = SIMULATED if self.found.run else 1e-6
        self._noise: dict[Symbol, float] = {}

    @property
    def tree(self) -> TreePage:
        """The page, where the route has formulae."""
        assert isinstance(self.page, TreePage)
        return self.page

    # Where a step is claimed.

    @cached_property
    def there(self) -> Domain:
        return Domain.at(self.values, tolerance=self.tolerance)

    @cached_property
    def on_the_way(self) -> Domain:
        """For a law of the motion up to the moment."""
        assert self.working
        return Domain.at(*self.working.way, tolerance=self.tolerance)

    @cached_property
    def in_any_state(self) -> Domain:
        """With each force what the free bodies make it."""
        derivation = self.tree.derivation
        method, steady = derivation.newton_euler, derivation.steady
        known = method.unknowns | method.relations | steady
        if self.mechanism.has_loops:
            known = steady
        return self.page.states(known, method.movement.assumed_positive, as_given=True)

    # Numbers.

    @cached_property
    def forces(self) -> dict[Symbol, Dimension]:
        """Those that have letters."""
        return self.page.derivation.force_dimensions if isinstance(self.page, TreePage) else {}

    @cached_property
    def marks(self) -> dict[Symbol, Symbol]:
        """The variable of each initial value that stays a symbol, as θ_0 does."""
        if not self.working:
            return {}
        derivation = self.tree.derivation
        marks, exact = start_state(derivation, marks=True), start_state(derivation)
        return {mark.expr: name for name, mark in marks.items() if name not in exact}

    @cached_property
    def dimensions(self) -> dict[Expr, Dimension]:
        """Of what the mechanism does not name."""
        marks = {m: d for m, s in self.marks.items() if (d := self.mechanism.dimension_of(s))}
        return marks | self.forces | dict.fromkeys(self.tree.lengths, dim.LENGTH)

    def dimension(self, name: Expr) -> Dimension | None:
        return self.dimensions.get(name) or self.mechanism.dimension_of(name)

    def noise(self, name: Symbol) -> float:
        """What rounding may leave of a zero."""
        if name not in self._noise:
            changing = (*self.mechanism.variables, *self.forces)
            alike = (s for s in changing if self.dimension(s) == self.dimension(name))
            largest = max((abs(self.values.get(s, 0.0)) for s in alike), default=0.0)
            peak = self.found.peak(Sum.of(name))
            self._noise[name] = max(1e-8 * peak, 1e-10 * largest, 1e-12)
        return self._noise[name]

    def scale(self, name: Symbol) -> float:
        """For a step that ends in its value."""
        return 1e7 * self.noise(name)

    def value(self, name: Symbol) -> float:
        changes = name in self.mechanism.variables or name in self.forces
        return 0.0 if changes and abs(self.values[name]) < self.noise(name) else self.values[name]

    def stated(self, name: Symbol, trim: bool = False) -> Step:
        """name = value."""
        number = self.page.quantity(self.value(name), self.dimension(name), trim)
        scale = 0.0 if name in self.marks else self.scale(name)
        return self.page.step(self.page.name(name), number, on=self.there, scale=scale)

    def seconds(self) -> Number:
        return numbers.quantity(self.found.time, Unit("s", 1), trim=True)

    def arithmetic(self, formula: Sum, dimension: Dimension | None) -> list[Math]:
        """The formula with the numbers put in, where that helps a reader."""
        if not (self.has_numbers and size(formula) > 2 and formula.symbols):
            return []
        values = {name: self.value(name) for name in formula.symbols}
        if not self._holds_in_any_units(formula, values, dimension):
            return []
        put_in = self.page.substituted(formula, values, self.dimensions)
        return [put_in] if width(put_in) < 2 * LINE else []

    def _holds_in_any_units(
        self, formula: Sum, values: dict[Symbol, float], dimension: Dimension | None
    ) -> bool:
        """A bare number in a law of time is SI, so it cannot stand beside feet and pounds."""

        def unit(of: Dimension | None) -> float:
            return self.mechanism.units.coherent(of).in_si if of else 1

        scaled = {name: value / unit(self.dimension(name)) for name, value in values.items()}
        if not has_value(formula, scaled):
            return False
        terms = [evaluate(term, self.values) for term in formula]
        error = evaluate(formula, scaled) * unit(dimension) - sum(terms)
        return abs(error) <= 1e-7 * math.fsum(map(abs, terms)) + 1e-12

    def chain(self, *members: Math, scale: float = 0.0, on: Domain | None = None) -> Step:
        """Without any member that repeats the one before it. All are checked."""
        step = self.page.step(*members, on=on or self.there, scale=scale)
        kept = [own for k, own in enumerate(members) if not k or own != members[k - 1]]
        return (
            self.page.step(*kept, on=on or self.there, scale=scale) if kept[1:] else step.member(0)
        )

    def worked(self, name: Expr, formula: Sum, number: Number | None, scale: float) -> Step:
        """name = formula = numbers put in = value, at the moment."""
        members = [self.page.math(name), self.page.math.whole(formula)]
        if number and self.has_numbers:
            members += [*self.arithmetic(formula, self.dimension(name)), number]
        return self.chain(*members, scale=scale)

    # Steps that later questions may cite.

    def is_shown(self, step: Step) -> bool:
        return self.page.has_label(ALWAYS_SHOWN, step)

    def once(self, steps: Sequence[Step]) -> Cited:
        new = [step for step in steps if not self.is_shown(step)]
        labels = {step: self.page.label(ALWAYS_SHOWN, step) for step in steps}
        return Cited([s.numbered(labels[s]) for s in new], list(map(Reference, labels.values())))
