"""Factoring and exact division of polynomials in sines and cosines.

sin² + cos² = 1 hides factors, so each angle is replaced by the tangent t of its half:
(cos, sin) = (1 − t², 2t)/(1 + t²). Ordinary polynomials result, over a known power of 1 + t².
"""

from collections import defaultdict
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from sympy import QQ
from sympy.polys.rings import ring as polynomial_ring

from mechsolve.algebra.polynomials import FULL, Poly


class Tangent(NamedTuple):
    polynomial: Any
    degrees: tuple[int, ...]  # in the sine and cosine of each half angle


class HalfAngles:
    def __init__(self, *values: Poly) -> None:
        self.ring = values[0].ring
        used = {place for value in values for place in value.places}
        self.angles = [pair for pair in self.ring.angles.values() if used.intersection(pair)]
        self.others = sorted(used.difference(*self.angles))
        count = len(self.angles) + len(self.others)
        self.plain, *self.generators = polynomial_ring([f"x{k}" for k in range(count + 1)], QQ)

    def opened(self, value: Poly) -> Tangent:
        degrees = [
            max((m >> cosine & FULL) + (m >> sine & FULL) for m in value.terms)
            for cosine, sine in self.angles
        ]
        found = self.plain.zero
        for monomial, c in value.terms.items():
            term = self.plain(QQ(c.numerator, c.denominator))
            for t, (cosine, sine), n in zip(self.generators, self.angles, degrees, strict=False):
                a, b = monomial >> cosine & FULL, monomial >> sine & FULL
                term *= (1 - t**2) ** a * (2 * t) ** b * (1 + t**2) ** (n - a - b)
            for x, place in zip(self.generators[len(self.angles) :], self.others, strict=False):
                term *= x ** (monomial >> place & FULL)
            found += term
        return Tangent(found, tuple(2 * degree for degree in degrees))

    def closed(self, value: Tangent) -> Poly:
        """For even degrees only."""
        ring, found, half = self.ring, self.ring.zero, Fraction(1, 2)
        for exponents, c in value.polynomial.terms():
            rest = zip(exponents[len(self.angles) :], self.others, strict=False)
            size = Fraction(int(c.numerator), int(c.denominator))
            term = Poly(ring, {sum(power << place for power, place in rest): size})
            for power, pair, degree in zip(exponents, self.angles, value.degrees, strict=False):
                cosine, sine = (Poly(ring, {1 << place: half}) for place in pair)
                term *= sine ** (power % 2) * (ring.one * half - cosine) ** (power // 2)
                term *= (ring.one * half + cosine) ** ((degree - power) // 2)
            found += term
        return found

    def degrees(self, polynomial: Any) -> tuple[int, ...]:
        return tuple(polynomial.degrees()[: len(self.angles)])


def factors(value: Poly) -> list[Poly]:
    """Whose product is the value, up to a number."""
    form = HalfAngles(value)
    whole = form.opened(value)
    found = [
        Tangent(factor, form.degrees(factor))
        for factor, power in whole.polynomial.factor_list()[1]
        for _ in range(power)
    ]
    # The cosine of a half angle shows only as a degree that falls short.
    for k, (due, own) in enumerate(zip(whole.degrees, form.degrees(whole.polynomial), strict=True)):
        unit = tuple(int(j == k) for j in range(len(form.angles)))
        found += [Tangent(form.plain.one, unit)] * (due - own)
    # Factors of odd degree are no polynomials in whole angles, until they meet their like.
    for key in (_parity, lambda factor: any(_parity(factor))):
        groups = defaultdict(list)
        for index, factor in enumerate(found):
            groups[("odd", key(factor)) if any(_parity(factor)) else ("even", index)].append(factor)
        found = [_product(group) for group in groups.values()]
    return [form.closed(factor) for factor in found]


def quotient(value: Poly, divisor: Poly) -> Poly | None:
    """None unless the division is exact."""
    form = HalfAngles(value, divisor)
    above, below = form.opened(value), form.opened(divisor)
    found, remainder = divmod(above.polynomial, below.polynomial)
    degrees = tuple(a - b for a, b in zip(above.degrees, below.degrees, strict=True))
    if remainder or any(own > due for own, due in zip(form.degrees(found), degrees, strict=True)):
        return None
    return form.closed(Tangent(found, degrees))


def _parity(factor: Tangent) -> tuple[int, ...]:
    return tuple(degree % 2 for degree in factor.degrees)


def _product(group: list[Tangent]) -> Tangent:
    degrees = tuple(map(sum, zip(*(factor.degrees for factor in group), strict=True)))
    return Tangent(prod(factor.polynomial for factor in group), degrees)
