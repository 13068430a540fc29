"""Lays sums out as a textbook does."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy
from sympy import Expr

from mechsolve.algebra.functions import Bracket, Magnitude
from mechsolve.algebra.numeric import applied_function, evaluate
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import ONE, Sum, common_factor, hold, inside, is_root, root
from mechsolve.algebra.tidy import size
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.grouping import grouped
from mechsolve.document.mathematics import Bar, Fence, Math, Quotient, Term
from mechsolve.document.metrics import width
from mechsolve.document.notation import Notation, Rank, takes_argument

WIDEST_FRACTION = 330.0  # points; a fraction cannot break, so a wider one is written as a product

Factors = list[tuple[Expr, int]]


@dataclass(frozen=True)
class Printer:
    notation: Notation
    inline: bool = False  # fractions with a slash, for text and labels
    numbers: Callable[[Expr], m.Number | None] | None = None  # a symbol's value, in its place
    degrees: Mapping[Expr, float] | None = None  # with these values, angles are written in degrees

    def __call__(self, value: Sum | Expr, lead_positive: bool = True) -> Math:
        return self.as_it_is(grouped(Sum.of(value), self.notation), lead_positive)

    def as_it_is(self, value: Sum, lead_positive: bool = True) -> Math:
        return m.signed(self.terms(value, lead_positive))

    def whole(self, value: Sum) -> Math:
        """For a value that stands alone, and so needs no brackets round all of it."""
        return self.as_it_is(unwrapped(grouped(value, self.notation)))

    def terms(self, value: Sum, lead_positive: bool = True) -> list[Term]:
        terms = sorted(value, key=self.notation.term_key)
        if lead_positive and not value.negative and terms:
            terms.insert(0, terms.pop(next(i for i, t in enumerate(terms) if not t.negative)))
        return [Term("-" if term.negative else "+", self._product(term)) for term in terms]

    def factor(self, value: Sum) -> Math:
        """Fit to stand in a product."""
        formula = self(hold(grouped(value, self.notation)))
        return Fence(formula) if _has_bare_slash(formula) else formula

    def coefficient(self, value: Sum) -> Math:
        """Fit to stand before a symbol, which sin θ would take for part of its angle."""
        held = hold(grouped(value, self.notation))
        formula = self.factor(held)
        return Fence(formula) if any(map(takes_argument, held.atoms)) else formula

    def ratio(self, numerator: Sum, denominator: Sum) -> Math:
        if denominator == ONE or not numerator:
            return self.whole(numerator)
        if len(denominator) == 1 and not any(atom.args for atom in denominator.atoms):
            # g − (c/m)v reads better than (mg − cv)/m, but (F − f)/M is best as it is.
            apart = grouped(numerator / denominator, self.notation)
            cancels = size(apart) <= size(numerator) + 1 and len(apart) == len(numerator)
            if cancels:
                return self.as_it_is(apart)
        return self._over(numerator, denominator)

    def angle(self, value: Sum) -> Math:
        """With what varies first, as in ωt + φ."""
        fixed = value - value.part_with(self.notation.system.variables)
        if not fixed or fixed == value:
            return self.as_it_is(unwrapped(value))
        if _typed_in_degrees(fixed):
            return self.as_it_is(value - fixed) + _in_degrees(evaluate(fixed, {}))
        return m.signed(self.terms(value - fixed) + self.terms(fixed, lead_positive=False))

    def _over(self, numerator: Sum, denominator: Sum) -> Math:
        top = grouped(numerator, self.notation)
        if top.negative:
            return -self._over(-numerator, denominator)
        bottom = grouped(denominator, self.notation)
        # 3(a − b)/2 over c is 3(a − b) over 2c.
        (shared,) = common_factor(top).terms.values()
        stacked = _number_parts(Fraction(shared), literal=False)[1] if len(bottom) == 1 else 1
        top, bottom = top * stacked, bottom * stacked
        above, below = (self._pulled_out(side) for side in (top, bottom))
        if max(width(above), width(below)) > WIDEST_FRACTION + 60:
            return Quotient(m.of(1), below) * self.factor(top)
        return Quotient(above, below)

    def _pulled_out(self, value: Sum) -> Math:
        shared = common_factor(value) != ONE
        return replace(self, inline=True).as_it_is(
            unwrapped(grouped(hold(value), self.notation) if shared else value)
        )

    def _product(self, term: Sum) -> Math:
        """Without its sign."""
        ((monomial, signed),) = term.terms.items()
        factors = sorted(monomial, key=lambda factor: self.notation.factor_key(factor[0]))
        above = [(atom, power) for atom, power in factors if power > 0]
        below = [(atom, -power) for atom, power in factors if power < 0]
        literal = term.atoms <= {TIME} or term.symbols == {TIME}
        top, bottom = _number_parts(abs(Fraction(signed)), literal)
        if not below and bottom == 1:
            return self._factors(top, above)
        calls = [factor for factor in above if takes_argument(factor[0])]
        if self.inline and below and calls:
            # sin θ/L could be read as sin(θ/L).
            rest, applied = term / Sum([(frozenset(calls), 1)]), self._factors(_UNITY, calls)
            if len(calls) == len(above) and top == _UNITY:
                return m.slash(Fence(applied), self._product(rest**-1))
            return Fence(self._product(rest)) * applied
        if self.inline and (below or (len(above) == 1 and above[0][1] == 1 and not calls)):
            return m.slash(self._factors(top, above), self._factors(m.of(bottom), below))
        if not below:
            return self._factors(Quotient(top, m.of(bottom), Bar.SMALL), above)
        return self._fraction(top, above, m.of(bottom), below)

    def _fraction(self, top: Math, above: Factors, bottom: Math, below: Factors) -> Math:
        """What varies stands beside a constant fraction: (g/L) sin θ."""
        notation = self.notation
        constant = not any(notation.varies(atom) for atom, _ in below)
        beside = [
            (atom, power)
            for atom, power in above
            if notation.varies(atom) and (constant or notation.rank(atom) > Rank.COORDINATE)
        ]
        beside += [f for f in above if beside and f not in beside and takes_argument(f[0])]
        beside.sort(key=lambda factor: notation.factor_key(factor[0]))
        over = [factor for factor in above if factor not in beside]
        wide = any(isinstance(atom, Bracket) for atom, _ in below)
        if wide or (not over and (top == _UNITY or len(above) == 1)):
            over, beside = above, []
        inner = replace(self, inline=True)
        if width(inner._factors(top, over)) > WIDEST_FRACTION:
            over, beside = [], above
        return self._factors(Quotient(inner._side(top, over), inner._side(bottom, below)), beside)

    def _side(self, number: Math, factors: Factors) -> Math:
        """Above or below the line, where a lone bracket needs no brackets."""
        if number == _UNITY and [(type(atom), power) for atom, power in factors] == [(Bracket, 1)]:
            return self.as_it_is(inside(factors[0][0]))
        return self._factors(number, factors)

    def _factors(self, number: Math, factors: Factors) -> Math:
        parts = [self._power(atom, power) for atom, power in factors]
        alone = len(parts) == 1 and number == _UNITY
        parts = [
            Fence(part) if isinstance(part, m.Number) and (part.negative or not alone) else part
            for part in parts
        ]
        return m.times(*parts) if number == _UNITY else m.times(number, *parts)

    def _power(self, atom: Expr, power: int) -> Math:
        if self.numbers and (value := self.numbers(atom)) is not None:
            return value if power == 1 else Fence(value) ** power
        if atom.is_Symbol or atom in self.notation.names:
            return _raised(self.notation.name(atom), power)
        if isinstance(atom, Bracket):
            content = inside(atom)
            for length in root(content).atoms & self.notation.names.keys():
                return self._power(length, 2 * power)
            simple = all(
                p > 0 or (len(monomial) < 3 and c.denominator == 1)
                for monomial, c in content.terms.items()
                for _, p in monomial
            )
            inner = replace(self, inline=self.inline or simple)
            return _raised(Fence(inner.as_it_is(content)), power)
        if is_root(atom):
            if power % 2 == 0:
                return _raised(Fence(self(inside(atom))), power // 2)
            if power > 1:
                return self._base(inside(atom)) ** m.slash(power, 2)
            return self._root(inside(atom))
        if atom.is_Pow or isinstance(atom, sympy.exp):
            base, exponent = atom.as_base_exp()
            raised = replace(self, inline=True)(Sum.of(exponent) * power)
            return (m.EULER if base is sympy.E else self._base(Sum.of(base))) ** raised
        if not atom.args:
            return _raised(m.PI if atom is sympy.pi else m.EULER, power)
        return self._function(atom, power)

    def _base(self, value: Sum) -> Math:
        """Fit to carry an exponent. A number that stands for a symbol keeps its brackets."""
        return Fence(self(value)) if self.numbers and value.lone_symbol is not None else self(value)

    def _root(self, radicand: Sum) -> Math:
        single = len(radicand) == 1 and not self.inline
        if single and any(power < 0 for monomial in radicand.terms for _, power in monomial):
            ((monomial, c),) = radicand.terms.items()
            divisors = frozenset((atom, -power) for atom, power in monomial if power < 0)
            below = Sum([(divisors, Fraction(c).denominator)])
            fraction = self._over(radicand * below, below)
            if width(fraction) <= WIDEST_FRACTION:
                return m.Root(fraction)
        content = self.whole(radicand)
        return (
            Fence(content) ** m.slash(1, 2) if width(content) > WIDEST_FRACTION else m.Root(content)
        )

    def _function(self, atom: Expr, power: int) -> Math:
        arguments = [Sum.of(argument) for argument in atom.args]
        if isinstance(atom, Magnitude):
            return _raised(m.Absolute(self.whole(arguments[0])), power)
        name, _ = applied_function(atom)
        if power != 1 and name in ("min", "max", "logcosh"):
            return Fence(self._function(atom, 1)) ** power
        if name in ("sin", "cos", "tan") and (self.degrees or not arguments[0].symbols):
            angle = _in_degrees(evaluate(arguments[0], self.degrees or {}))
            return m.Call(name, Fence(angle) if angle.negative else angle, power)
        first, *others = (replace(self, inline=True).angle(argument) for argument in arguments)
        bare = not (others or name == "step" or any(map(_ends_a_bare_angle, first.walk())))
        argument = first if bare else Fence(m.Listed((first, *others)) if others else first)
        if name == "logcosh":
            return m.Call("log", m.Call("cosh", argument))
        return m.Call(name, argument, power)


_UNITY = m.of(1)


def unwrapped(value: Sum) -> Sum:
    return unwrapped(inside(value.expr)) if isinstance(value.expr, Bracket) else value


def _raised(base: Math, power: int) -> Math:
    return base if power == 1 else base**power


def _in_degrees(radians: float) -> m.Number:
    rounded = math.radians(round(math.degrees(radians), 8))
    return replace(numbers.given(rounded, numbers.DEGREE.in_si), unit=numbers.DEGREE.text)


def _typed_in_degrees(angle: Sum) -> bool:
    """A bare number that is round in degrees, and not in radians."""
    degrees = 0.0 if angle.atoms else math.degrees(evaluate(angle, {}))
    return abs(degrees) >= 0.01 and abs(degrees - round(degrees, 2)) < 1e-9


def _ends_a_bare_angle(node: Math) -> bool:
    """sin ωt needs no brackets; an angle with a sign, a fraction or brackets in it does."""
    plain = not isinstance(node, m.Terms | Quotient | Fence)
    return not plain or (isinstance(node, m.Name) and bool(node.argument))


def _has_bare_slash(formula: Math) -> bool:
    if isinstance(formula, Quotient):
        return formula.bar == Bar.SLASH
    return isinstance(formula, m.Terms | m.Product) and any(map(_has_bare_slash, formula.children))


def _number_parts(number: Fraction, literal: bool) -> tuple[Math, int]:
    """A decimal where the author must have typed one; otherwise the exact fraction."""
    below = number.denominator
    typed = below % 5 == 0 and (literal or below >= 20 or number.numerator > 7)
    if below > 10_000 or (typed and 10**6 % below == 0):
        decimal = numbers.number(float(number), 6, trim=True)
        # A coefficient such as 1.0000004 must not be taken for the 1 that is left out.
        return (numbers.number(float(number), 12, trim=True) if decimal == _UNITY else decimal), 1
    return m.of(number.numerator), below
