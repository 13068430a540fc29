"""What the sections on small motions share: their letters, and where their steps are checked."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np
from sympy import Expr, Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import ZERO, Sum, exact, symbol
from mechsolve.analyses.page import Member, Page
from mechsolve.document import numbers
from mechsolve.document.mathematics import Accent, Font, Math, Meaning, Name, Number
from mechsolve.document.metrics import width
from mechsolve.document.printer import Printer
from mechsolve.document.steps import Step
from mechsolve.model.quantities import Unit
from mechsolve.verify.steps import Domain
from mechsolve.verify.vibration.solution import SmallMotions

SECTION = "linearization"
FREQUENCY = symbol("_frequency")  # the unknown of the frequency equation
RADIANS_PER_SECOND = Unit("rad/s", 1)
TOLERANCE = 1e-6  # the formulae are compared with an equilibrium and modes that iteration found
MOST_TABULATED = 8  # coordinates up to which every root and every mode is given


class Context:
    """Each formula is checked against the numeric solution, with made-up values if need be."""

    def __init__(
        self, page: Page, small: SmallMotions, lengths: Mapping[Expr, Name] | None = None
    ) -> None:
        """`lengths` names the springs' lengths at the equilibrium."""
        self.page, self.small, self.system = page, small, page.system
        self.about, self.model, self.found = small.about, small.about.model, small.about.vibration
        self.free, self.numeric = self.about.free, page.system.has_numbers
        self.lengths = dict(lengths or {})
        self.math = Printer(page.notation.renamed(self.lengths))
        self.inline = replace(self.math, inline=True)
        self.values = dict(self.found.values)
        self.on = self.at({})
        point = self.model.point if self.model else {}
        self.dimensions = {
            v.expr: self.system.coordinates[q] for q, v in point.items() if v.symbols
        }
        for name in self.dimensions:
            if page.namer.is_free(name.name):
                page.namer.fresh(name.name)

    def at(self, *changes: Mapping[Symbol, float]) -> Domain:
        return Domain([self.values | dict(own) for own in changes], TOLERANCE)

    @cached_property
    def in_time(self) -> Domain:
        """At a few times, with the inputs and the prescribed motion as they are then."""
        functions = self.small.equations.time_functions if self.small.equations else {}
        states = []
        for time in (0.137, 0.61, 7.3):
            now = self.values | {TIME: time}
            with suppress(*UNDEFINED):
                states.append(now | {name: evaluate(law, now) for name, law in functions.items()})
        return self.at(*states)

    def step(self, *members: Member, scale: float = 0.0, label: str | None = None) -> Step:
        return self.page.step(*members, on=self.on, scale=scale, label=label)

    def alone(self, formula: Member, equals: Meaning, scale: float = 0.0) -> Step:
        return self.page.alone(formula, equals, self.on, scale)

    def put_in(self, formula: Sum, room: float) -> list[Math]:
        """The formula with the given values in it, if there are any and it is not too wide."""
        if not (self.numeric and formula.symbols):
            return []
        found = self.page.substituted(formula, self.values, self.dimensions)
        return [found] if width(found) < room else []

    # Letters.

    def omega(self, mark: str = "n", means: Meaning = None) -> Name:
        """A natural frequency."""
        taken = any(name.name.startswith("omega_") for name in self.system.parameters)
        return Name("nu" if taken else "omega", mark, means=means)

    def matrix(self, letter: str) -> Name:
        own = {"M": self.found.mass, "C": self.found.damping, "K": self.found.stiffness}
        return Name(letter, font=Font.SANS, means=own[letter])

    def nominal(self, q: Symbol) -> Sum:
        """Where the coordinate would be without the small motion."""
        place = self.model.point[q] if self.model else exact(self.about.position[q])
        return place + self.about.nominal.held.get(dot(q), ZERO) * TIME

    def departure(self, q: Symbol, order: int = 0, means: Meaning = None) -> Name:
        """A coordinate whose equilibrium is not 0 gets a tilde for its small part."""
        accent, name = (None, Accent.DOT, Accent.DDOT)[order], self.page.name(q)
        return replace(name, accent=accent, tilde=bool(self.nominal(q)), means=means)

    # Numbers.

    def rate(self, value: float) -> Number:
        return numbers.quantity(value, RADIANS_PER_SECOND)

    @cached_property
    def units(self) -> list[Unit]:
        return [self.system.units.coherent(self.system.coordinates[q]) for q in self.free]

    @cached_property
    def frequencies(self) -> list[Step]:
        found = self.found.frequencies if self.numeric else []
        marks = ["n"] if len(found) == 1 else map(str, range(1, len(found) + 1))
        pairs = zip(marks, found, strict=True)
        return [self.step(self.omega(mark, value), self.rate(value)) for mark, value in pairs]

    def nearest_square(self, formula: Sum) -> complex:
        """The root ω² that a formula is meant for. In symbols their orders may differ."""
        squares = self.found.squares
        return squares[abs(squares - evaluate(formula, self.values)).argmin()].item()

    @property
    def damped(self) -> bool:
        return any(map(any, self.model.damping)) if self.model else bool(np.any(self.found.damping))
