"""Writes a sum in the expression syntax of problem files."""

from fractions import Fraction
from functools import lru_cache

import sympy
from sympy import Expr

from mechsolve.algebra.functions import FUNCTION_NAMES, Bracket, LogCosh
from mechsolve.algebra.sums import CACHE, Monomial, Number, Sum, inside, is_root


def to_syntax(value: Sum) -> str:
    terms = sorted((c < 0, _term(monomial, max(c, -c))) for monomial, c in value.terms.items())
    text = " ".join(f"{'-' if negative else '+'} {term}" for negative, term in terms)
    return "-" + text[2:] if text.startswith("-") else text[2:] or "0"


def _term(monomial: Monomial, coefficient: Number) -> str:
    size = Fraction(coefficient)
    numbers: tuple[float, int] = (size.numerator, size.denominator)
    if size.denominator > 100:
        numbers = (float(size), 1)
    above, below = (
        ([str(number)] if number != 1 else [])
        + sorted(
            (
                _atom(atom) + (f"^{abs(p)}" if abs(p) != 1 else "")
                for atom, p in monomial
                if p * side > 0
            ),
            key=lambda text: ("(" in text, "_d" in text, text.lower(), text),
        )
        for number, side in zip(numbers, (1, -1), strict=True)
    )
    divisor = "*".join(below)
    return ("*".join(above) or "1") + (f"/({divisor})" if below[1:] else f"/{divisor}" * len(below))


@lru_cache(CACHE)
def _atom(atom: Expr) -> str:
    if isinstance(atom, Bracket):
        return f"({to_syntax(inside(atom))})"
    if is_root(atom):
        return f"sqrt({to_syntax(inside(atom))})"
    arguments = [to_syntax(Sum.of(argument)) for argument in atom.args]
    if atom.is_Pow:
        return f"(({arguments[0]})^({arguments[1]}))"
    if isinstance(atom, LogCosh):
        return f"log(cosh({arguments[0]}))"
    if arguments:
        return f"{FUNCTION_NAMES[type(atom)]}({', '.join(arguments)})"
    return "exp(1)" if atom is sympy.E else str(atom)
