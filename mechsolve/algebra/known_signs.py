"""The sign of an expression, as far as given numbers and the meanings of symbols settle it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.functions import Bracket, Magnitude, Sign, Step
from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import (
    Monomial,
    Sum,
    bracket,
    hold,
    inside,
    is_root,
    power_of,
    symbols_in,
)
from mechsolve.algebra.tidy import simplest, size

LONGEST_FACTORED = 60
ROUNDING = 1e-12
# The sign of each function in the four quadrants.
_QUADRANTS = {sympy.sin: (1, 1, -1, -1), sympy.cos: (1, -1, -1, 1), sympy.tan: (1, -1, 1, -1)}


@dataclass(frozen=True, eq=False)
class Signs:
    """A mere symbol is positive, and acute if it is an angle. No number is ever made up here."""

    given: Mapping[Symbol, float]
    symbols: frozenset[Symbol] = frozenset()  # the mere ones
    angles: frozenset[Symbol] = frozenset()  # those of them that may be angles
    definitions: Mapping[Symbol, Sum] = field(default_factory=dict)
    positive: tuple[Sum, ...] = ()  # what else is known, or is assumed, not to be negative
    # The symbols, and the angles' sines, on which the signs that were handed out have rested.
    relied_on: set[Expr] = field(default_factory=set)

    def at(self, values: Mapping[Symbol, float]) -> Signs:
        """With the values of a state, unless mere symbols have had a part in them."""
        return self if self.symbols else Signs(values)

    def assuming(self, positive: Iterable[Sum]) -> Signs:
        return replace(self, positive=(*self.positive, *positive))

    def of(self, value: Sum) -> int | None:
        """1 if it is never negative, −1 if never positive, 0 if zero, and None if not known."""
        if value.symbols <= self.given.keys():
            return _sign(self._number(value))
        if not self.symbols:
            return None
        value = self._written_out(value)
        sign = self._proved(value)
        if sign is None and size(value) <= LONGEST_FACTORED:
            sign = self._proved(simplest(value, self.given))
        if sign:
            grounds = self._grounds(value)
            if not grounds <= self.symbols and replace(self, angles=frozenset())._proved(value):
                grounds &= self.symbols
            self.relied_on.update(grounds)
        return sign

    def magnitude(self, value: Sum) -> Sum:
        """|value|, with only those factors between the bars whose signs are not known."""
        if (sign := self.of(value)) is not None:
            return value * (sign or 1)
        known, rest = self.split(value)
        return known * Sum.of(Magnitude(rest.expr))

    def split(self, value: Sum) -> tuple[Sum, Sum]:
        """A product of a positive factor and the rest."""
        ((monomial, number),) = hold(value).terms.items()
        known, rest = Sum.of(max(number, -number)), Sum.of(1 if number > 0 else -1)
        for atom, power in monomial:
            factor = power_of(atom, power)
            if sign := self.of(factor) or (power % 2 == 0):
                known, rest = known * factor * int(sign), rest * int(sign)
            else:
                rest *= factor
        return known, rest.opened() if len(rest.atoms) == 1 else rest

    def facing(self, value: Sum) -> Sum:
        """With each negative difference turned round."""

        def turn(atom: Expr, power: int) -> Sum | None:
            negative = isinstance(atom, Bracket) and power % 2 and self.of(inside(atom)) == -1
            return (-bracket(-inside(atom))) ** power if negative else None

        return value.rewrite(turn) if self.symbols else value

    def _number(self, value: Sum) -> float | None:
        try:
            return float(evaluate(value, self.given))
        except UNDEFINED:
            return None

    def _written_out(self, value: Sum) -> Sum:
        while value.has(self.definitions):
            value = value.subs(self.definitions)
        return value

    def _grounds(self, value: Sum) -> set[Expr]:
        found: set[Expr] = set()
        for atom, power in {factor for monomial in value.terms for factor in monomial}:
            if power % 2 and atom in self.symbols:
                found.add(atom)
            elif power % 2 and type(atom) in _QUADRANTS:
                found.update(map(sympy.sin, symbols_in(atom) & self.angles))
            elif power % 2 and isinstance(atom, Bracket):
                found |= self._grounds(inside(atom))
        return found

    def _proved(self, value: Sum) -> int | None:
        sign = self._of_terms(value)
        if sign is None and value.opened() != value:
            sign = self._of_terms(value.opened())
        if sign is None and len(value) > 1:
            sign = self._assumed(value)
        return sign

    def _assumed(self, value: Sum) -> int | None:
        """Of a plain multiple of something that is taken to be positive."""
        plain, value = replace(self, positive=()), value.opened()
        for fact in self.positive:
            fact = self._written_out(fact).opened()
            if value and len(fact) == len(value):
                first = next(iter(value))
                for ratio in (first / term for term in fact):
                    if fact * ratio == value and (sign := plain._of_terms(ratio)):
                        return sign
        return None

    def _of_terms(self, value: Sum) -> int | None:
        terms: list[tuple[Monomial, float]] = []
        for monomial, c in value.terms.items():
            numeric = frozenset(f for f in monomial if symbols_in(f[0]) <= self.given.keys())
            if (number := self._number(Sum([(numeric, c)]))) is None:
                return None
            terms.append((monomial - numeric, number))
        signed = []
        for monomial, number in _collected(terms).items():
            signs = [self._of_atom(atom) if power % 2 else 1 for atom, power in monomial]
            if None in signs:
                return self._beside_waves(terms)
            signed.append(number * math.prod(sign or 0 for sign in signs))
        found = {_sign(number) for number in signed} - {0}
        return self._beside_waves(terms) if len(found) > 1 else next(iter(found), 0)

    def _beside_waves(self, terms: list[tuple[Monomial, float]]) -> int | None:
        """A sine or cosine is at most 1, so l − l cos θ is not negative."""
        for sign in (1, -1):
            least = []
            for monomial, number in terms:
                waves = {f for f in monomial if type(f[0]) in (sympy.sin, sympy.cos) and f[1] > 0}
                least.append(
                    (monomial - waves, -abs(number)) if waves else (monomial, number * sign)
                )
            if all(
                number > 0 and all(p % 2 == 0 or self._of_atom(a) == 1 for a, p in monomial)
                for monomial, number in _collected(least).items()
            ):
                return sign
        return None

    def _of_atom(self, atom: Expr) -> int | None:
        if atom in self.symbols or is_root(atom) or isinstance(atom, Magnitude | Step | sympy.exp):
            return 1
        if isinstance(atom, Bracket | Sign | sympy.atan | sympy.tanh):
            return self._proved(inside(atom))
        if atom.is_Pow and self._proved(Sum.of(atom.base)) == 1:
            return 1
        if type(atom) in _QUADRANTS and (sign := self._of_wave(atom)):
            return sign
        return self._assumed(power_of(atom))

    def _of_wave(self, atom: Expr) -> int | None:
        angle = inside(atom).opened()
        acute = angle.symbols & self.angles
        slopes = [angle.diff(name).number for name in acute]
        if None in slopes or not angle.symbols - acute <= self.given.keys():
            return None
        start = (self._number(angle.at_zero(acute)) or 0) / (math.pi / 2)
        low = start + sum(min(slope or 0, 0) for slope in slopes)
        high = start + sum(max(slope or 0, 0) for slope in slopes)
        quadrants = range(math.floor(low + ROUNDING), math.ceil(high - ROUNDING))
        found = {_QUADRANTS[type(atom)][quadrant % 4] for quadrant in quadrants}
        return found.pop() if len(found) == 1 else None


def _collected(terms: list[tuple[Monomial, float]]) -> dict[Monomial, float]:
    alike = defaultdict(list)
    for monomial, number in terms:
        alike[monomial].append(number)
    return {
        monomial: sum(numbers)
        for monomial, numbers in alike.items()
        if abs(sum(numbers)) > ROUNDING * max(map(abs, numbers))
    }


def _sign(number: float | None) -> int | None:
    return None if number is None else int(number > 0) - int(number < 0)
