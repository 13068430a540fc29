"""The zero test: exact where the normal form decides, and sampled where it cannot."""

import random
from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from functools import lru_cache
from typing import Any

import mpmath
import sympy
from sympy import Expr, Symbol

from mechsolve.algebra.functions import Bracket, Magnitude, Sign
from mechsolve.algebra.numeric import UNDEFINED, term_values
from mechsolve.algebra.sums import CACHE, Sum, inside, is_root, power_of, product, root, total
from mechsolve.algebra.trig import cos, sin, sum_angle_form

DIGITS = 50
SAMPLES = 12
# Rounding at DIGITS digits stays far below this share of the largest term; any error is far above.
NEGLIGIBLE = 1e-30

Sampler = Callable[[], Iterator[Mapping[Symbol, Any]]]


class Verdict(Enum):
    EXACT = "exact"
    SAMPLED = "sampled"
    NONZERO = "nonzero"


def normal_form(value: Sum) -> Sum:
    """Without brackets, even powers of roots, or products of sines and cosines."""
    return sum_angle_form(value.rewrite(_unfolded))


def exactly_zero(value: Sum) -> bool:
    """True proves that the value is zero wherever it is defined. False proves nothing."""
    value = _signs_apart(normal_form(value))
    # Each round clears one level of nested denominators.
    while value:
        depths: dict[Expr, int] = {}
        for atom, power in (factor for monomial in value.terms for factor in monomial):
            if power < 0 and not atom.is_Symbol:
                depths[atom] = max(depths.get(atom, 0), -power)
        if not depths:
            return False
        value = normal_form(value * product(power_of(*factor) for factor in depths.items()))
    return True


def _signs_apart(value: Sum) -> Sum:
    """|x| is x sgn x, and beside x the square of sgn x is 1."""

    def signed(atom: Expr, power: int) -> Sum | None:
        magnitude = isinstance(atom, Magnitude) and power > 0
        return (inside(atom) * Sign(*atom.args)) ** power if magnitude else None

    def reduced(term: Sum) -> Sum:
        (monomial,) = term.terms
        present = {atom for atom, power in monomial if power > 0}
        return term.rewrite(
            lambda a, p: (
                power_of(a, p % 2) if isinstance(a, Sign) and a.args[0] in present else None
            )
        )

    signs = any(isinstance(atom, Magnitude | Sign) for atom in value.atoms)
    return total(map(reduced, value.rewrite(signed))) if signs else value


def zero_test(value: Sum, sampler: Sampler | None = None) -> Verdict:
    """The sampler gives the points at which the value has to vanish; by default, any."""
    if exactly_zero(value):
        return Verdict.EXACT
    agreed = 0
    with mpmath.workdps(DIGITS):
        for point in sampler() if sampler else _anywhere(value.symbols):
            try:
                terms = term_values(value, point, mpmath)
            except (*UNDEFINED, TypeError):
                continue
            if not all(map(mpmath.isfinite, terms)):
                continue
            if abs(sum(terms)) > NEGLIGIBLE * max(1, *map(abs, terms)):
                # Beyond the domain of a root or a logarithm, a difference proves nothing.
                if any(isinstance(term, mpmath.mpc) for term in terms):
                    continue
                return Verdict.NONZERO
            agreed += 1
            if agreed == SAMPLES:
                return Verdict.SAMPLED
    return Verdict.NONZERO


def _anywhere(symbols: frozenset[Symbol]) -> Iterator[dict[Symbol, Any]]:
    for seed in range(10 * SAMPLES):
        yield {s: mpmath.mpf(random.Random(f"{seed} {s}").uniform(-2, 2)) for s in symbols}


@lru_cache(CACHE)
def _unfolded(atom: Expr, power: int) -> Sum | None:
    if not atom.args:
        return None
    if isinstance(atom, sympy.tan):
        return (sin(inside(atom)) / cos(inside(atom))) ** power
    content = normal_form(inside(atom))
    if isinstance(atom, Bracket):
        return content**power
    if is_root(atom):
        whole, half = divmod(power, 2) if power > 0 else (0, power)
        return content**whole * root(content) ** half
    rest = (normal_form(Sum.of(argument)).expr for argument in atom.args[1:])
    return Sum.of(atom.func(content.expr, *rest)) ** power
