"""Named quantities, each defined by those before it. They give the number, and also the working."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import sympy
from sympy import Symbol

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ZERO, Sum, hold, root, symbol, total
from mechsolve.algebra.trig import PI, QUARTER
from mechsolve.document.words import Phrase
from mechsolve.model.asked.base import Letter
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.quantities import Unit


@dataclass(frozen=True)
class Term:
    letter: Letter
    dimension: Dimension
    formula: Sum | float  # a float if it is known only as a number
    unit: Unit | None = None
    reason: Phrase | None = None
    rounds_up: Sum | None = None  # the term of which it is the next whole number
    is_given: bool = False


class Terms:
    """In a formula, a coordinate or a rate stands for its value at the start."""

    def __init__(self, values: Mapping[Symbol, float], has_numbers: bool) -> None:
        self.values, self.has_numbers = dict(values), has_numbers
        self.terms: dict[Symbol, Term] = {}
        self._names: dict[Term, Symbol] = {}

    def add(self, term: Term) -> Sum:
        if term not in self._names:
            name, own = symbol(f"_term{len(self.terms):03}"), term.formula
            self.values[name] = self.value(own) if isinstance(own, Sum) else own
            self._names[term], self.terms[name] = name, term
        return Sum.of(self._names[term])

    def named(self, term: Term) -> Sum:
        """Unless it is zero, or has a letter already."""
        own = term.formula
        is_plain = isinstance(own, Sum) and (not own or own.lone_symbol is not None)
        return own if is_plain and isinstance(own, Sum) else self.add(term)

    def value(self, formula: Sum) -> float:
        return evaluate(formula, self.values)

    def behind(self, formula: Sum) -> list[Symbol]:
        """The terms that it rests on, in the order in which they were defined."""
        needed = set(formula.symbols)
        for name, term in reversed(self.terms.items()):
            for own in (term.formula, term.rounds_up) if name in needed else ():
                needed |= own.symbols if isinstance(own, Sum) else set()
        return [name for name in self.terms if name in needed]

    def expanded(self, formula: Sum) -> Sum:
        own = {name: self.terms[name].formula for name in formula.symbols & self.terms.keys()}
        known = {name: hold(self.expanded(f)) for name, f in own.items() if isinstance(f, Sum)}
        return formula.subs(known)

    def require_numbers(self, what: str) -> None:
        if not self.has_numbers:
            raise Fault(f"{what} depends on the values", "give every symbol a value")

    def length(self, *parts: Sum) -> Sum:
        """The root of the sum of their squares."""
        first, *others = [own for own in parts if own] or [ZERO]
        if others:
            return root(total(hold(own) ** 2 for own in (first, *others)))
        if not self.has_numbers and len(first) > 1:
            return Sum.of(Magnitude(first.expr))
        return -first if self.value(first) < 0 else first

    def angle(self, rise: Sum, run: Sum, lowest: float, span: float = math.tau) -> Sum:
        """An arctangent, with the half turns that bring it above `lowest`."""
        if not self.has_numbers:
            return Sum.of(sympy.atan2(rise.expr, run.expr))
        y, x = self.value(rise), self.value(run)
        plain = Sum.of(sympy.atan((hold(rise) / hold(run)).expr)) if x and y else ZERO
        plain = QUARTER if y and not x else plain
        lowest += 1e-12
        wanted = lowest + (math.atan2(y, x) - lowest) % span
        return plain + PI * round((wanted - self.value(plain)) / math.pi)


def exp(power: Sum) -> Sum:
    return Sum.of(sympy.exp(power.expr))


def log(value: Sum) -> Sum:
    return Sum.of(sympy.log(value.expr))


def say(key: str, /, **arguments: object) -> Phrase:
    return Phrase(f"oscillator.{key}", **arguments)
