"""Where the methods offer their laws, in letters that they share."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from sympy import Expr, Symbol

from mechsolve.algebra.functions import Bracket, Larger, Magnitude, Sign, Smaller, Step
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum, hold, inside, is_root, root, symbol
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import quarter_turns
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.questions.basis import Basis
from mechsolve.analyses.short.laws import Law, Position, Sense, Variable
from mechsolve.analyses.short.marks import Marks, described, opposite
from mechsolve.analyses.stages.page import page_of
from mechsolve.document.words import Phrase
from mechsolve.model.asked.base import Letter
from mechsolve.model.dimensions import Dimension
from mechsolve.model.methods import Method
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.analyses.questions.solver import Answer
    from mechsolve.analyses.short.asked import Target
    from mechsolve.analyses.short.events import Crossing

# The unit of a law whose numbers are in feet. It is a letter that is never printed.
FOOT = symbol("_foot")


class Worksheet:
    """A method offers all that it can say. Only what leads to an answer is printed."""

    def __init__(self, page: MechanismPage, start: Position) -> None:
        self.page, self.start = page, start
        self.positions: list[Position] = []  # in the order of time
        self.poses: list[Position] = []  # that no motion need reach, so that only geometry holds
        self.events: list[Crossing] = []  # in the order of time
        self.laws: list[Law] = []
        self.variables: dict[Symbol, Variable] = {}
        self.asked: dict[Answer, tuple[Position, Target]] = {}  # before any method runs
        self.declined: dict[Method, str] = {}
        self._by_key: dict[Hashable, Symbol] = {}
        self._pages: dict[Basis, MechanismPage] = {}
        self._values: dict[Position, dict[Symbol, float]] = {}
        self.impending: set[tuple[Position, str]] = set()  # contacts that are about to give
        self._earlier: list[tuple[Position, list[Position], dict]] = []  # the cases before this
        self.add(start)

    def another_case(self, page: MechanismPage, start: Position) -> None:
        """Of the system with some parameters replaced. The methods see one case at a time."""
        if start is not self.start:
            self._earlier.append((self.start, self.positions, self.asked))
        self.start, self.positions, self.asked = start, [], {}
        self._pages[start.basis.whole] = page
        self.add(start)

    @property
    def starts(self) -> list[Position]:
        return [self.start, *(start for start, *_ in self._earlier)]

    def all_cases(self) -> None:
        self._earlier = cases = [*self._earlier, (self.start, self.positions, self.asked)]
        self.start = cases[0][0]
        self.positions = [own for _, positions, _ in cases for own in positions]
        self.asked = {key: own for *_, asked in cases for key, own in asked.items()}

    @property
    def has_numbers(self) -> bool:
        return self.start.basis.has_numbers

    def add(self, position: Position) -> Position:
        """A further position. The methods that have run already know nothing of it."""
        self.positions = sorted([*self.positions, position], key=lambda own: own.time)
        values = self.values_at(position)
        for name, own in position.basis.mechanism.parameters.items():
            if name not in self.variables and name in values:
                derived = own.definition if own.definition and own.definition.symbols else None
                mechanism = self.page.mechanism
                is_given, unknown = name not in mechanism.unstated, mechanism.unknowns.get(name)
                unit = unknown.unit if unknown and unknown.unit.text else own.unit
                self.variables[name] = Variable(
                    values[name],
                    own.dimension,
                    is_given and not derived,
                    unit=unit,
                    written=own.written,
                )
                if derived and is_given:
                    self.offer(Law(Sum.of(name), derived, cost=0.4))
        return position

    def offer(self, *laws: Law) -> None:
        self.laws += [law for law in laws if law.residual]

    def decline(self, method: Method, reason: str) -> None:
        """Why it cannot apply. A file that asks for it is refused, unless a law of it serves."""
        self.declined[method] = reason

    def page_at(self, position: Position) -> MechanismPage:
        """Of its stage."""
        basis = position.basis
        if basis not in self._pages:
            stage = None if basis is basis.whole else getattr(basis, "stage", None)
            self._pages[basis] = page_of(self.page, stage) if stage else self.page
        return self._pages[basis]

    def marks(self, position: Position) -> Marks:
        return Marks(self.page_at(position))

    # Values.

    def value(self, formula: Sum) -> float:
        """Of a formula in the sheet's letters."""
        return evaluate(formula, {name: self.variables[name].value for name in formula.symbols})

    def values_at(self, position: Position, *formulae: Sum) -> Mapping[Symbol, float]:
        """Of the mechanism's own symbols: the state, and whatever else these formulae hold."""
        values = self._values.get(position)
        if values is None or any(own.symbols - values.keys() for own in formulae):
            lacking = [own for own in formulae if own.symbols - position.values.keys()]
            values = self._values.setdefault(position, {})
            values.update({**position.basis.values(position.instant, *lacking), **position.values})
        return values

    # Letters.

    def letter(self, key: Hashable, variable: Variable) -> Sum:
        """The same key gives the same letter, whichever method asks."""
        if self._earlier and self._earlier[0][0] is not self.start and key in self._by_key:
            same = self.variables[self._by_key[key]].value
            if not math.isclose(same, variable.value, rel_tol=1e-9, abs_tol=1e-12):
                key = key, self.start
        if key not in self._by_key:
            self._by_key[key] = symbol(f"_letter{len(self._by_key):04}")
            self.variables[self._by_key[key]] = variable
        return Sum.of(self._by_key[key])

    def change(self, letter: Sum, /, **changes: object) -> None:
        """Of a letter's `Variable`, such as `stated=True`."""
        (name,) = letter.symbols
        self.variables[name] = replace(self.variables[name], **changes)  # type: ignore[arg-type]

    def quantity(
        self,
        position: Position,
        formula: Sum,
        letter: Letter,
        dimension: Dimension | None,
        positive: Sense | None = None,
        unit: Unit | None = None,
    ) -> Sum:
        """A letter for the value there of a formula of `position.basis.system`, such as v_B.

        It comes with no law: each method offers its own way to it. What is zero there, or is a
        letter already but for its sign, is returned as that.
        """
        there = self.at(position, formula)
        if not there:
            return there
        if name := signed_letter(there):
            own = self.variables[name]
            if own.original is not None and own.letter is None and _is_a_reading(own.original):
                sense = opposite(positive) if there.negative else positive
                self.change(there, letter=letter, dimension=dimension, positive=sense, unit=unit)
            return there
        there, position = tidy(there.opened()), position.actual or position
        if (position, -there) in self._by_key:
            other = self._by_key[position, -there]
            if positive is not None and self.variables[other].positive is not None:
                return -Sum.of(other)
        variable = Variable(self.value(there), dimension, False, positive, unit, letter, position)
        return self.letter((position, there), variable)

    def call(self, position: Position, formula: Sum, parameter: Sum) -> None:
        """If it has no letter yet, the formula goes by this given value's, which it equals."""
        if (name := parameter.lone_symbol) in self.variables and self.value(parameter) > 0:
            self._by_key.setdefault((position, tidy(self.at(position, formula).opened())), name)

    def at(self, position: Position, formula: Sum) -> Sum:
        """A formula of the mechanism, in that position's letters and with what is stated put in."""
        exact = {
            name: own
            for name in formula.symbols
            if (own := self._exactly(position, name)) is not None
        }
        formula = formula.subs(exact)
        names = sorted(formula.symbols - self.variables.keys(), key=str)
        values = self.values_at(position, *map(Sum.of, names))
        letters = {name: self._own_letter(position, name, values[name]) for name in names}
        return self._without_signs(formula.subs(letters))

    def _exactly(self, position: Position, name: Symbol) -> Sum | None:
        """A formula, zero or a right angle. Any other number keeps a letter until it is put in."""
        if (value := position.stated.get(name)) is None:
            return None
        if not value.symbols:
            return None if quarter_turns(value)[0] else value
        if self.has_numbers and value.symbols <= self.variables.keys():
            is_given = all(self.variables[own].stated for own in value.symbols)
            if is_given and not self.value(value):
                return Sum()
        return value

    def _own_letter(self, position: Position, name: Symbol, value: float) -> Sum:
        if (position, name) in self._by_key:
            return Sum.of(self._by_key[position, name])
        actual = position.actual  # what a trial leaves as it is keeps its letter
        if actual and math.isclose(value, self.values_at(actual)[name], abs_tol=1e-10):
            return self._own_letter(actual, name, value)
        variable = described(self.page_at(position), position, name, self.values_at(position))
        if name in position.stated:
            if not position.stated[name].symbols:
                value = evaluate(position.stated[name], {})
            variable = replace(variable, stated=True, written=position.written.get(name))
        return self.letter((position, name), replace(variable, value=value))

    def _without_signs(self, formula: Sum) -> Sum:
        """|v| is v or −v, as a student sees from the way that things move; and so for max()."""

        def resolved(atom: Expr, power: int) -> Sum | None:
            if is_root(atom) and len(inside(atom)) == 1:
                ((factors, number),) = inside(atom).terms.items()
                if number > 0 and factors and all(own % 2 == 0 for _, own in factors):
                    half = Sum([(frozenset((a, p // 2) for a, p in factors), 1)])
                    half = -half if self.value(half) < 0 else half
                    return (half * root(Sum.of(number))) ** power
            if isinstance(atom, Larger | Smaller):
                sides = sorted((self._without_signs(Sum.of(own)) for own in atom.args), key=len)
                return (
                    hold((max if isinstance(atom, Larger) else min)(sides, key=self.value)) ** power
                )
            if isinstance(atom, Bracket) and atom.has(Step):
                return hold(self._without_signs(inside(atom))) ** power
            if isinstance(atom, Step) and abs(value := self.value(inside(atom))) > 1e-9:
                return Sum.of(int(value > 0))
            if not isinstance(atom, Magnitude | Sign):
                return None
            content = self._without_signs(inside(atom))
            if isinstance(atom, Magnitude):
                return hold(-content if self.value(content) < 0 else content) ** power
            value = self.value(content)
            return Sum.of(1 if value > 0 else -1) ** power if abs(value) > 1e-9 else None

        return formula.rewrite(resolved)


def signed_letter(formula: Sum) -> Symbol | None:
    """The letter, if the formula is one or its negative."""
    return (-formula if formula.negative else formula).lone_symbol


def _is_a_reading(name: Symbol) -> bool:
    """Of the numeric route, whose symbols are not made to be printed."""
    return name.name.startswith("_")


def sentence(key: str, /, **arguments: object) -> Phrase:
    """A macro of `words/en/short.j2`."""
    return Phrase(f"short.{key}", **arguments)
