"""Shorten an expression as a person would, without changing its value."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.functions import Bracket, our_sympy, plain_sympy
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.products import factors_merged
from mechsolve.algebra.sums import (
    CACHE,
    ZERO,
    Monomial,
    Sum,
    bracket,
    hold,
    inside,
    is_root,
    power_of,
    product,
    sort_key,
    symbol,
    total,
)
from mechsolve.algebra.trig import shortest_trig

FACTOR_LIMIT = 120  # SymPy can take minutes to factor anything much larger


@lru_cache(CACHE)
def tidy(value: Sum) -> Sum:
    """Use the trigonometric identities, and cancel sums that stand above and below the line."""
    value = shortest_trig(_opposites_merged(factors_merged(value)))
    divisors = {a for m in value.terms for a, p in m if p < 0 and _is_compound(a)}
    for atom in sorted(divisors, key=sort_key):
        value = _cancelled(value, atom)
    return value


@lru_cache(CACHE)
def size(value: Sum) -> int:
    """Roughly how many symbols it takes to write."""
    return sum(
        1 + sum(size(inside(atom)) if isinstance(atom, Bracket) else 1 for atom, _ in monomial)
        for monomial in value.terms
    )


def shortest(*forms: Sum) -> Sum:
    return min(forms, key=size)


def compact(value: Sum) -> Sum:
    """The shorter of the value with its brackets and without."""
    return shortest(tidy(value), tidy(value.opened()))


def constants_apart(value: Sum, variables: Iterable[Symbol]) -> Sum:
    """Write k(x + d) as kx + kd, where d is constant, so that it can cancel elsewhere."""
    moving = frozenset(variables)

    def split(atom: Expr, power: int) -> Sum | None:
        if not isinstance(atom, Bracket) or power < 0:
            return None
        varying = inside(atom).part_with(moving)
        return (hold(varying) + (inside(atom) - varying).opened()) ** power

    return value.rewrite(split)


def constants_opened(value: Sum, variables: Iterable[Symbol]) -> Sum:
    """Multiply out the brackets that hold none of the variables."""
    moving = frozenset(variables)

    def open_constant(atom: Expr, power: int) -> Sum | None:
        constant = isinstance(atom, Bracket) and not inside(atom).has(moving)
        return power_of(atom, power).opened() if constant else None

    return value.rewrite(open_constant)


def divide_exactly(numerator: Sum, divisor: Sum) -> Sum | None:
    """The quotient, if long division leaves no remainder and no more terms than it began with."""
    order = sorted(numerator.atoms | divisor.atoms, key=sort_key)

    def leading(value: Sum) -> Sum:
        def powers(monomial: Monomial) -> list[int]:
            found = dict(monomial)
            return [found.get(atom, 0) for atom in order]

        monomial = max(value.terms, key=powers)
        return Sum([(monomial, value.terms[monomial])])

    quotient, remainder, lead = ZERO, numerator, leading(divisor)
    while remainder and len(quotient) < len(numerator):
        step = leading(remainder) / lead
        quotient, remainder = quotient + step, remainder - step * divisor
    return None if remainder else quotient


def cleared_ratio(numerator: Sum, denominator: Sum) -> tuple[Sum, Sum]:
    """The same ratio with no fraction below the line, and no product common to both sides."""
    scale = Sum.of(math.lcm(*(c.denominator for c in denominator.terms.values())))
    for atom in denominator.atoms:
        below, above = (
            min(dict(m).get(atom, 0) for m in v.terms) for v in (denominator, numerator)
        )
        scale *= power_of(atom, -below if below < 0 else -max(0, min(below, above)))
    numerator, denominator = numerator * scale, denominator * scale
    sizes = [*numerator.terms.values(), *denominator.terms.values()]
    common = math.gcd(*map(int, sizes)) if all(c.denominator == 1 for c in sizes) else 1
    common *= -1 if denominator.negative else 1
    return numerator / common, denominator / common


def clearing_factor(*parts: Sum) -> Sum:
    """What leaves the parts with whole coefficients, and no factor that all of them share."""
    terms = [term for part in parts for term in part.terms.items()]
    numbers = [Fraction(c) for _, c in terms]
    number = Fraction(
        math.lcm(*(c.denominator for c in numbers)), math.gcd(*(c.numerator for c in numbers))
    )
    atoms = frozenset().union(*(part.atoms for part in parts))
    least = ((atom, -min(dict(m).get(atom, 0) for m, _ in terms)) for atom in atoms)
    # A decimal that the author typed stays as it is.
    return Sum([(frozenset(f for f in least if f[1]), number if number.numerator % 5 else 1)])


def simplest(value: Sum, values: Mapping[Symbol, float]) -> Sum:
    """For short final answers: also over one denominator, factored by SymPy.

    The values only choose which way round to write a difference.
    """
    plain = _factored(compact(value))
    if (kept := _with_stretches_kept(value)) and size(kept) <= 1.5 * size(plain):
        plain = kept
    return total(map(_with_tangents, _positive_brackets(plain, values)))


def _with_stretches_kept(value: Sum) -> Sum | None:
    """Simplified with each bracket that holds a root, such as (ℓ − l), taken as one symbol."""
    held = [
        atom
        for atom in sorted(value.atoms, key=sort_key)
        if isinstance(atom, Bracket)
        and any(
            power.exp.is_Rational and power.exp.q == 2 and power.free_symbols
            for power in atom.atoms(sympy.Pow)
        )
    ]
    if not held:
        return None
    marks = {atom: symbol(f"_held{index}") for index, atom in enumerate(held)}
    masked = value.rewrite(lambda a, p: power_of(marks[a], p) if a in marks else None)
    return _factored(compact(masked)).subs({mark: power_of(a) for a, mark in marks.items()})


@lru_cache(CACHE)
def _factored(plain: Sum) -> Sum:
    simple = len(plain) == 1 and not any(atom.args for atom in plain.atoms)
    if simple or size(plain) > FACTOR_LIMIT:
        return plain
    top, bottom = sympy.fraction(sympy.together(plain_sympy(plain.expr)))
    if sympy.count_ops(top) + sympy.count_ops(bottom) > 3 * FACTOR_LIMIT:
        return plain
    above, below = (tidy(Sum.of(our_sympy(side))) for side in (top, bottom))
    if max(len(above), len(below)) > FACTOR_LIMIT:
        return plain
    forms = [_in_factors(above, below), plain]
    # A common factor can hide behind sin² + cos² = 1.
    if len(below) > 1 and (sides := (_in_sines(above), _in_sines(below))) != (above, below):
        forms.append(_in_factors(*sides))
    return shortest(*forms)


def _in_factors(above: Sum, below: Sum) -> Sum:
    factors = sympy.Mul.make_args(sympy.factor(above.expr / below.expr))
    powers = (factor.as_base_exp() for factor in factors)
    return product(
        hold(tidy(Sum.of(base))) ** int(power) if power.is_Integer else Sum.of(base**power)
        for base, power in powers
    )


def _in_sines(value: Sum) -> Sum:
    def change(atom: Expr, power: int) -> Sum | None:
        if not isinstance(atom, sympy.cos) or power < 2:
            return None
        square = Sum.of(1) - power_of(sympy.sin(atom.args[0]), 2)
        return (square ** (power // 2)).opened() * Sum.of(atom) ** (power % 2)

    return value.rewrite(change)


def _with_tangents(term: Sum) -> Sum:
    ((monomial, _),) = term.terms.items()
    for atom, power in monomial:
        if isinstance(atom, sympy.sin) and (sympy.cos(atom.args[0]), -power) in monomial:
            ratio = Sum.of(sympy.tan(atom.args[0])) * sympy.cos(atom.args[0]) / atom
            term *= ratio**power
    return term


def _positive_brackets(value: Sum, values: Mapping[Symbol, float]) -> Sum:
    """With each bracket below the line turned round if it is negative at the given values."""

    def turn(atom: Expr, power: int) -> Sum | None:
        known = isinstance(atom, Bracket) and power < 0 and inside(atom).symbols <= values.keys()
        if known and evaluate(inside(atom), values) < 0:
            return (-bracket(-inside(atom))) ** power
        return None

    turned = value.rewrite(turn)
    if len(turned) == 1 and turned.negative:
        ((monomial, _),) = turned.terms.items()
        mixed = [
            a
            for a, p in monomial
            if isinstance(a, Bracket) and p == 1 and any(t.negative for t in inside(a))
        ]
        if mixed:
            atom = min(mixed, key=sort_key)
            return -turned * power_of(atom, -1) * bracket(-inside(atom))
    return turned


def _opposites_merged(value: Sum) -> Sum:
    """k(a − b) − k(b − a) is 2k(a − b). A bracket is turned round only where terms then merge."""
    brackets = {inside(atom): atom for atom in value.atoms if isinstance(atom, Bracket)}
    for content in sorted((c for c in brackets if -c in brackets), key=repr):
        old, new = brackets[content], -power_of(brackets[-content])
        turned = value.rewrite(lambda a, p: new**p if a == old else None)  # noqa: B023
        value = turned if len(turned) < len(value) else value
    return value


def _is_compound(atom: Expr) -> bool:
    return isinstance(atom, Bracket) or is_root(atom)


def _cancelled(value: Sum, atom: Expr) -> Sum:
    by_power = defaultdict(list)
    for term in value:
        (monomial,) = term.terms
        by_power[dict(monomial).get(atom, 0)].append(term)
    parts = []
    for power, terms in by_power.items():
        part = total(terms)
        quotient = divide_exactly(part, inside(atom)) if power < 0 and len(part) > 1 else None
        parts.append(part if quotient is None else quotient * power_of(atom, 1 + is_root(atom)))
    return total(parts)
