"""Roots and absolute values, simplified with the signs that are known."""

from collections.abc import Mapping
from fractions import Fraction

from sympy import Expr, Symbol, sqrt

from mechsolve.algebra.functions import Bracket, Magnitude
from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import HALF, Sum, hold, inside, is_root, root
from mechsolve.algebra.tidy import simplest


def tidy_root(radicand: Sum, signs: Signs) -> Sum:
    """With every square taken out from under it."""
    radicand = signs.facing(simplest(radicand, signs.given))
    if len(radicand) != 1:
        return root(radicand)
    ((monomial, number),) = radicand.terms.items()
    # L² under the root comes out, but L/g² stays as it is: sqrt(3g/L), not sqrt(3gL)/L.
    outside = Sum([(frozenset((a, int(p / 2)) for a, p in monomial if abs(p) > 1), 1)])
    rest = radicand / outside**2
    factor = _square_part(abs(Fraction(number)))
    return signs.magnitude(outside) * factor * root(rest / factor**2)


def _square_part(number: Fraction) -> Fraction:
    """The root of what a person would take out: all of 9/4, 1/256 of 7/768, nothing of 12/7."""
    whole = root(Sum.of(number)).number
    if whole is not None:
        return Fraction(whole)
    top, bottom = number.as_integer_ratio()
    # A denominator that holds a 5 comes from a decimal that the author typed.
    if not 20 < max(top, bottom) < 100_000 or bottom % 5 == 0:
        return Fraction(1)
    return Fraction(*(int(sqrt(part).as_coeff_Mul()[0]) for part in (top, bottom)))


def has_value(value: Sum, values: Mapping[Symbol, float]) -> bool:
    try:
        evaluate(value, values)
    except (*UNDEFINED, KeyError):
        return False
    return True


def without_signs(value: Sum, signs: Signs) -> Sum:
    """|x| is x or −x, and sqrt(d²) is d, wherever the sign is known."""

    def resolve(atom: Expr, power: int) -> Sum | None:
        if isinstance(atom, Bracket):
            content = without_signs(inside(atom), signs)
            return None if content == inside(atom) else hold(content) ** power
        if not (isinstance(atom, Magnitude) or is_root(atom)) or not atom.free_symbols:
            return None
        content = inside(atom)
        if not content or not (signs.symbols or has_value(content, signs.given)):
            return None
        if is_root(atom):
            return tidy_root(content, signs) ** power
        if signs.of(content) is None:
            content = simplest(without_signs(content, signs), signs.given)
        return signs.magnitude(content) ** power

    return value.rewrite(resolve)


def roots(polynomial: Sum, unknown: Symbol, signs: Signs) -> list[Sum]:
    """Of a polynomial of the first or second degree. A root at 0 is left out where it has two."""
    c, b = polynomial.at_zero([unknown]), polynomial.diff(unknown).at_zero([unknown])
    a = polynomial.diff(unknown).diff(unknown) * HALF
    if a.has([unknown]) or not (a or b):
        return []
    if not a or not c:
        return [-b / a if a else -c / b]
    if not b:
        return [tidy_root(-c / a, signs) * sign for sign in (1, -1)]
    middle = hold(simplest(-b / a / 2, signs.given))
    spread = root(middle**2 + simplest(-c / a, signs.given))
    return [middle + spread * sign for sign in (1, -1)]
