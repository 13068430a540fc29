"""Expressions as expanded sums of products of SymPy atoms.

An atom is a symbol, a sine or cosine, a root, another function, or a `Bracket`. Keeping the sum
in a dictionary makes arithmetic far quicker than SymPy's trees, and never rearranges anything.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain
from typing import TypeAlias

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.functions import Bracket, Magnitude

Number: TypeAlias = int | Fraction
Monomial: TypeAlias = frozenset[tuple[Expr, int]]
UNIT: Monomial = frozenset()
CACHE = 1 << 16


def symbol(name: str) -> Symbol:
    return Symbol(name, real=True)


class Sum:
    """An immutable map from monomials to rational coefficients. Powers may be negative."""

    def __init__(self, terms: Iterable[tuple[Monomial, Number]] = ()) -> None:
        merged: dict[Monomial, Number] = {}
        for monomial, c in terms:
            known = merged.get(monomial)
            if known is not None:
                c += known
            # Whole numbers go on as ints, which are many times quicker than fractions.
            merged[monomial] = c if type(c) is int or c.denominator != 1 else c.numerator
        self.terms = merged if all(merged.values()) else {m: c for m, c in merged.items() if c}

    @staticmethod
    def of(value: Operand) -> Sum:
        if isinstance(value, Sum):
            return value
        if isinstance(value, int | Fraction):
            return Sum([(UNIT, value)])
        return _from_sympy(value)

    def __add__(self, other: Operand) -> Sum:
        other = Sum.of(other)
        return _added((self, other)) if self.terms and other.terms else other or self

    def __sub__(self, other: Operand) -> Sum:
        return self + -Sum.of(other)

    def __neg__(self) -> Sum:
        return _from_terms({monomial: -c for monomial, c in self.terms.items()})

    def __mul__(self, other: Operand) -> Sum:
        ours, theirs = self.terms.items(), Sum.of(other).terms.items()
        return Sum([(times(m, n), a * b) for m, a in ours for n, b in theirs])

    def __truediv__(self, other: Operand) -> Sum:
        return self * Sum.of(other) ** -1

    def __pow__(self, exponent: int) -> Sum:
        if exponent < 0 or len(self) == 1:
            if not self:
                raise ZeroDivisionError("division by zero")
            ((monomial, c),) = hold(self).terms.items()
            raised = frozenset((atom, p * exponent) for atom, p in monomial if exponent)
            return Sum([(raised, c**exponent if exponent >= 0 else Fraction(c) ** exponent)])
        return product([self] * exponent)

    __radd__ = __add__
    __rmul__ = __mul__

    def __len__(self) -> int:
        return len(self.terms)

    def __iter__(self) -> Iterator[Sum]:
        return (_from_terms({monomial: c}) for monomial, c in self.terms.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sum) and self.terms == other.terms

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return _text(self)

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.terms.items()))

    @cached_property
    def expr(self) -> Expr:
        """The same value as a SymPy tree."""
        return sympy.Add(
            *(
                sympy.Mul(sympy.Rational(c.numerator, c.denominator), *(a**p for a, p in monomial))
                for monomial, c in self.terms.items()
            )
        )

    @cached_property
    def atoms(self) -> frozenset[Expr]:
        return frozenset(atom for monomial in self.terms for atom, _ in monomial)

    @cached_property
    def symbols(self) -> frozenset[Symbol]:
        return frozenset().union(*map(symbols_in, self.atoms))

    @property
    def number(self) -> Number | None:
        """The value, if this is a rational number."""
        return None if self.atoms else self.terms.get(UNIT, 0)

    @property
    def lone_symbol(self) -> Symbol | None:
        return self.expr if len(self) == 1 and self.expr.is_Symbol else None

    @property
    def negative(self) -> bool:
        """Whether every term is written with a minus sign."""
        return bool(self) and all(c < 0 for c in self.terms.values())

    def has(self, symbols: Iterable[Symbol]) -> bool:
        return not self.symbols.isdisjoint(symbols)

    def part_with(self, symbols: Iterable[Symbol]) -> Sum:
        """The terms that hold any of the symbols."""
        wanted = frozenset(symbols)
        chosen = {atom for atom in self.atoms if not wanted.isdisjoint(symbols_in(atom))}
        return _from_terms({m: c for m, c in self.terms.items() if any(a in chosen for a, _ in m)})

    def diff(self, variable: Symbol) -> Sum:
        if variable not in self.symbols:
            return ZERO
        return Sum(
            [
                (new, c * factor)
                for monomial, c in self.terms.items()
                for new, factor in _monomial_derivative(monomial, variable)
            ]
        )

    def rewrite(self, rule: Callable[[Expr, int], Sum | None]) -> Sum:
        """Replace each power of an atom for which the rule gives a value."""
        factors = {factor for monomial in self.terms for factor in monomial}
        new = {factor: value for factor in factors if (value := rule(*factor)) is not None}
        if not new:
            return self
        terms: list[tuple[Monomial, Number]] = []
        for monomial, c in self.terms.items():
            if changed := monomial.intersection(new):
                rest = _from_terms({monomial - changed: c})
                terms += product([rest, *(new[factor] for factor in changed)]).terms.items()
            else:
                terms.append((monomial, c))
        return Sum(terms)

    def subs(self, values: Mapping[Symbol, Sum]) -> Sum:
        new = {a: _substituted(a, values) for a in self.atoms if symbols_in(a) & values.keys()}
        return self.rewrite(lambda a, p: new[a] ** p if a in new else None) if new else self

    def at_zero(self, symbols: Iterable[Symbol]) -> Sum:
        return self.subs(dict.fromkeys(symbols, ZERO))

    def opened(self, symbols: Iterable[Symbol] | None = None) -> Sum:
        """Multiply out the brackets: all of them, or those that hold any of the symbols."""
        wanted = None if symbols is None else frozenset(symbols)

        def open_bracket(atom: Expr, power: int) -> Sum | None:
            if isinstance(atom, Bracket) and power > 0:
                chosen = wanted is None or wanted & symbols_in(atom)
                return inside(atom).opened(wanted) ** power if chosen else None
            return None

        bracketed = any(isinstance(atom, Bracket) for atom in self.atoms)
        return self.rewrite(open_bracket) if bracketed else self


Operand: TypeAlias = Sum | Number | Expr
ZERO = Sum()
ONE = Sum.of(1)
HALF = Sum.of(Fraction(1, 2))


def total(sums: Iterable[Sum]) -> Sum:
    parts = [part for part in sums if part.terms]
    return parts[0] if len(parts) == 1 else _added(parts)


def _added(parts: Iterable[Sum]) -> Sum:
    return Sum(chain.from_iterable([part.terms.items() for part in parts]))


def _from_terms(terms: dict[Monomial, Number]) -> Sum:
    """For terms that are known to need no merging."""
    value = Sum.__new__(Sum)
    value.terms = terms
    return value


def product(sums: Iterable[Sum]) -> Sum:
    factors = iter(sums)
    result = next(factors, ONE)
    for factor in factors:
        result = result * factor
    return result


def exact(number: float) -> Sum:
    """A measured number as the decimal that it prints as."""
    return Sum.of(Fraction(f"{number:.15g}"))


def power_of(atom: Expr, power: int = 1) -> Sum:
    return Sum([(frozenset([(atom, power)]) if power else UNIT, 1)])


def inside(atom: Expr) -> Sum:
    """The content of a bracket, the angle of a sine, or the radicand of a root."""
    return Sum.of(atom.args[0])


def is_root(atom: Expr) -> bool:
    return bool(atom.is_Pow and atom.exp == sympy.S.Half)


def common_factor(value: Sum) -> Sum:
    """The largest product that a person would take out of every term."""
    monomials = [dict(monomial) for monomial in value.terms]
    shared = []
    for atom in value.atoms:
        powers = [monomial.get(atom, 0) for monomial in monomials]
        if min(powers) * max(powers) > 0:
            shared.append((atom, min(powers, key=abs)))
    sizes = {max(c, -c) for c in value.terms.values()}
    size = min(sizes, default=1)
    if len(sizes) > 1 and not (size > 1 and all(other % size == 0 for other in sizes)):
        size = 1
    return Sum([(frozenset(shared), -size if value.negative else size)])


@lru_cache(CACHE)
def hold(value: Sum) -> Sum:
    """The same value as one product: a common factor times a bracket."""
    if len(value) <= 1:
        return value
    factor = common_factor(value)
    return factor * bracket(value * factor**-1)


def bracket(value: Sum) -> Sum:
    """The value in brackets exactly as it stands."""
    return power_of(Bracket(value.expr)) if len(value) > 1 else value


def root(radicand: Sum) -> Sum:
    if radicand.number is not None:
        return Sum.of(sympy.sqrt(radicand.expr))
    return power_of(sympy.Pow(radicand.expr, sympy.S.Half, evaluate=False))


@lru_cache(CACHE)
def _text(value: Sum) -> str:
    """The same for equal sums, so that it can order them."""
    terms = sorted(
        "*".join([*sorted(f"{_name(atom)}^{power}" for atom, power in monomial), str(c)])
        for monomial, c in value.terms.items()
    )
    return " + ".join(terms) or "0"


_name = lru_cache(CACHE)(str)
sort_key = lru_cache(CACHE)(sympy.default_sort_key)


@lru_cache(CACHE)
def symbols_in(atom: Expr) -> frozenset[Symbol]:
    return frozenset(atom.free_symbols)


@lru_cache(CACHE)
def times(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    powers = dict(first)
    for atom, power in second:
        powers[atom] = powers.get(atom, 0) + power
    return frozenset(factor for factor in powers.items() if factor[1])


@lru_cache(CACHE)
def _from_sympy(expression: Expr) -> Sum:
    if expression.is_Rational:
        whole = expression.q == 1
        return Sum([(UNIT, int(expression) if whole else Fraction(expression.p, expression.q))])
    if expression.is_Add:
        return total(map(_from_sympy, expression.args))
    if expression.is_Mul:
        return product(map(_from_sympy, expression.args))
    if expression.is_Pow and expression.exp.is_Integer:
        return _from_sympy(expression.base) ** int(expression.exp)
    if expression.is_Pow and expression.exp.is_Rational and expression.exp.q == 2:
        radicand = _from_sympy(expression.base).expr
        return power_of(sympy.Pow(radicand, sympy.S.Half, evaluate=False), expression.exp.p)
    if isinstance(expression, sympy.Abs):  # SymPy's reading of the root of a square
        return _from_sympy(Magnitude(expression.args[0]))
    if isinstance(expression, Bracket):
        return bracket(inside(expression))
    if expression in (sympy.zoo, sympy.nan, sympy.oo, -sympy.oo, sympy.I):
        raise ZeroDivisionError("the value is not a finite real number")
    return power_of(expression)


@lru_cache(CACHE)
def _monomial_derivative(
    monomial: Monomial, variable: Symbol
) -> tuple[tuple[Monomial, Number], ...]:
    return tuple(
        (times(times(monomial, frozenset([(atom, -1)])), inner), power * factor)
        for atom, power in monomial
        if variable in symbols_in(atom)
        for inner, factor in _derivative(atom, variable).terms.items()
    )


@lru_cache(CACHE)
def _derivative(atom: Expr, variable: Symbol) -> Sum:
    if atom == variable:
        return ONE
    if isinstance(atom, Bracket):
        return inside(atom).diff(variable)
    if is_root(atom):
        return hold(inside(atom).diff(variable) * HALF) * power_of(atom, -1)
    if atom.is_Pow:
        # n u^(n − 1) has a value at u = 0, where SymPy's n u^n/u has none.
        base, exponent = inside(atom), Sum.of(atom.exp)
        slope = hold(exponent) * hold(base.diff(variable)) * atom.base ** (atom.exp - 1)
        if base and variable in exponent.symbols:
            slope += exponent.diff(variable) * sympy.log(atom.base) * atom
        return slope
    return total(
        Sum.of(atom.fdiff(index + 1)) * Sum.of(argument).diff(variable)
        for index, argument in enumerate(atom.args)
    )


def _substituted(atom: Expr, values: Mapping[Symbol, Sum]) -> Sum:
    if atom.is_Symbol:
        return values[atom]
    arguments = [Sum.of(argument).subs(values) for argument in atom.args]
    if isinstance(atom, Bracket):
        return hold(arguments[0])
    if is_root(atom):
        return root(arguments[0])
    return Sum.of(atom.func(*(argument.opened().expr for argument in arguments)))
