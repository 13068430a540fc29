"""Where the methods offer their laws, in letters that they share."""

from collections.abc import Hashable

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum, symbol
from mechsolve.analyses.mechanism_page import MechanismPage
from mechsolve.analyses.short.laws import Law, Position, Sense, Variable
from mechsolve.model.asked.base import Letter
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit


class Worksheet:
    """A method offers all that it can say. Only what leads to an answer is printed."""

    def __init__(self, page: MechanismPage, positions: list[Position]) -> None:
        self.page, self.positions = page, positions  # in the order of time
        self.laws: list[Law] = []
        self.variables: dict[Symbol, Variable] = {}
        self._by_key: dict[Hashable, Symbol] = {}
        mechanism = positions[0].basis.mechanism
        values = positions[0].basis.values(positions[0].instant)
        for name, own in mechanism.parameters.items():
            stated = own.definition is None
            self.variables[name] = Variable(values[name], own.dimension, stated)
            if own.definition is not None:
                self.offer(Law(Sum.of(name), own.definition, cost=0.5))

    def offer(self, *laws: Law) -> None:
        self.laws += laws

    def value(self, formula: Sum) -> float:
        """Of a formula in the sheet's letters."""
        return evaluate(formula, {name: self.variables[name].value for name in formula.symbols})

    def letter(self, key: Hashable, variable: Variable) -> Sum:
        """The same key gives the same letter, whichever method asks."""
        if key not in self._by_key:
            self._by_key[key] = symbol(f"_letter{len(self._by_key)}")
            self.variables[self._by_key[key]] = variable
        return Sum.of(self._by_key[key])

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

        It comes with no law: each method offers its own way to it.
        """
        if formula.lone_symbol is not None or not formula:
            return self.at(position, formula)
        value = evaluate(formula, position.basis.values(position.instant, formula))
        variable = Variable(value, dimension, False, positive, unit, letter, position)
        return self.letter((position, formula), variable)

    def at(self, position: Position, formula: Sum) -> Sum:
        """A formula of the mechanism, in that position's letters and with what is stated put in."""
        formula = formula.subs(position.stated)
        mechanism, values = (
            position.basis.mechanism,
            position.basis.values(position.instant, formula),
        )
        letters = {
            name: self.letter(
                (position, Sum.of(name)),
                Variable(
                    values[name], mechanism.dimension_of(name), position=position, original=name
                ),
            )
            for name in sorted(formula.symbols - self.variables.keys(), key=str)
        }
        return formula.subs(letters)
