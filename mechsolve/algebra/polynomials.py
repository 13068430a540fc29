"""Polynomials in symbols, sines and cosines, with sin² = 1 − cos² applied throughout.

That makes the form unique, so two derivations agree exactly when their terms do. A monomial is one
integer with a field for each generator's power, and so a product of monomials is one addition:
a six-joint arm takes about a million of them, too many for `Sum`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import reduce
from operator import or_

import sympy
from sympy import Expr, Symbol, default_sort_key

from mechsolve.algebra.sums import Number, Sum, inside
from mechsolve.algebra.trig import is_wave

FIELD = 8  # bits
FULL = (1 << FIELD) - 1

Terms = dict[int, Number]


class TooLarge(Exception):
    """The ring has done all the work that it was allowed."""


class Ring:
    """Generators are added as they are met. `allowance` counts products of terms."""

    def __init__(self, allowance: float = float("inf")) -> None:
        self.allowance = allowance
        self.factors: list[tuple[Expr, int]] = []  # each generator: an atom, to the power ±1
        self.angles: dict[Sum, tuple[int, int]] = {}  # the places of each cosine and sine
        self.zero, self.one = Poly(self, {}), Poly(self, {0: 1})
        self._places: dict[tuple[Expr, int], int] = {}
        self._squares = 0  # the bit that is set in the square of each sine
        self._identities: dict[int, list[tuple[int, int]]] = {0: [(0, 1)]}

    def of(self, value: Sum | Symbol) -> Poly:
        found = self.zero
        for monomial, coefficient in Sum.of(value).opened().terms.items():
            term = Poly(self, {0: coefficient})
            for atom, power in sorted(monomial, key=default_sort_key):
                generator = Poly(self, {1 << self.place(atom, 1 if power > 0 else -1): 1})
                term = term * generator ** abs(power)
            found = found + term
        return found

    def place(self, atom: Expr, sign: int = 1) -> int:
        """The lowest bit of a generator's field."""
        if (atom, sign) not in self._places:
            if is_wave(atom) and sign > 0:
                pair = (wave(atom.args[0], evaluate=False) for wave in (sympy.cos, sympy.sin))
                cosine, sine = (self._add(wave, 1) for wave in pair)
                self.angles[inside(atom)] = cosine, sine
                self._squares |= 2 << sine
            else:
                self._add(atom, sign)
        return self._places[atom, sign]

    def _add(self, atom: Expr, sign: int) -> int:
        self._places[atom, sign] = FIELD * len(self.factors)
        self.factors.append((atom, sign))
        return self._places[atom, sign]

    def reduced(self, terms: Terms) -> Poly:
        """Without squares of sines, of which the terms hold no higher power."""
        squares = self._squares
        for monomial in [m for m in terms if m & squares]:
            coefficient = terms.pop(monomial)
            for change, sign in self._identity(monomial & squares) if coefficient else ():
                terms[monomial + change] = terms.get(monomial + change, 0) + sign * coefficient
        return Poly(self, {m: c for m, c in terms.items() if c})

    def _identity(self, squares: int) -> list[tuple[int, int]]:
        if squares not in self._identities:
            square = squares & -squares
            ways = ((-square, 1), ((square >> FIELD) - square, -1))
            self._identities[squares] = [
                (change + own, sign * own_sign)
                for change, sign in self._identity(squares - square)
                for own, own_sign in ways
            ]
        return self._identities[squares]

    def to_sum(self, terms: Terms) -> Sum:
        def factors(monomial: int) -> frozenset[tuple[Expr, int]]:
            found: dict[Expr, int] = {}
            for place, power in powers(monomial):
                atom, sign = self.factors[place // FIELD]
                found[atom] = found.get(atom, 0) + sign * power
            return frozenset(factor for factor in found.items() if factor[1])

        return Sum((factors(monomial), c) for monomial, c in terms.items())


def powers(monomial: int) -> Iterator[tuple[int, int]]:
    """The place and the power of each generator in it."""
    while monomial:
        place = (monomial.bit_length() - 1) // FIELD * FIELD
        yield place, monomial >> place
        monomial &= (1 << place) - 1


class Poly:
    __slots__ = ("ring", "terms")

    def __init__(self, ring: Ring, terms: Terms) -> None:
        self.ring, self.terms = ring, terms

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __repr__(self) -> str:
        return repr(self.sum)

    def __add__(self, other: Poly) -> Poly:
        large, small = (self, other) if len(self.terms) >= len(other.terms) else (other, self)
        if not small.terms:
            return large
        terms = dict(large.terms)
        for monomial, coefficient in small.terms.items():
            if merged := terms.get(monomial, 0) + coefficient:
                terms[monomial] = merged
            else:
                del terms[monomial]
        return Poly(self.ring, terms)

    def __neg__(self) -> Poly:
        return self * -1

    def __sub__(self, other: Poly) -> Poly:
        return self + other * -1

    def __mul__(self, other: Poly | Number) -> Poly:
        ring = self.ring
        if not self.terms or not other:
            return ring.zero
        if not isinstance(other, Poly):
            return Poly(ring, {m: c * other for m, c in self.terms.items()})
        ring.allowance -= len(self.terms) * len(other.terms)
        if ring.allowance < 0:
            raise TooLarge
        terms: Terms = {}
        get, theirs = terms.get, list(other.terms.items())
        for m, a in self.terms.items():
            for n, b in theirs:
                k = m + n
                terms[k] = get(k, 0) + a * b
        return ring.reduced(terms)

    def __pow__(self, exponent: int) -> Poly:
        return reduce(Poly.__mul__, [self] * exponent) if exponent else self.ring.one

    @property
    def sum(self) -> Sum:
        return self.ring.to_sum(self.terms)

    @property
    def places(self) -> list[int]:
        """Of the generators in it."""
        return [place for place, _ in powers(reduce(or_, self.terms, 0))]

    def diff(self, variable: Symbol) -> Poly:
        """For a variable that stands alone, or in angles that are linear in it."""
        terms: Terms = {}
        own = self.ring.place(variable)
        chain: list[tuple[int, int, Number]] = [(own, -(1 << own), 1)]
        for angle, (cosine, sine) in self.ring.angles.items():
            if slope := angle.diff(variable).number:
                swap = (1 << sine) - (1 << cosine)
                chain += [(cosine, swap, -slope), (sine, -swap, slope)]
        for place, change, slope in chain:
            for m, c in self.terms.items():
                if power := m >> place & FULL:
                    terms[m + change] = terms.get(m + change, 0) + c * power * slope
        return self.ring.reduced(terms)

    def split(self, mask: int) -> dict[int, Poly]:
        """For each product of the generators under the mask, what multiplies it."""
        parts: dict[int, Terms] = {}
        for monomial, coefficient in self.terms.items():
            parts.setdefault(monomial & mask, {})[monomial & ~mask] = coefficient
        return {key: Poly(self.ring, terms) for key, terms in parts.items()}

    def substituted(self, values: Mapping[int, Poly]) -> Poly:
        """With the generators at these places replaced."""
        found = self.ring.zero
        for key, part in self.split(sum(FULL << place for place in values)).items():
            for place, power in powers(key):
                part = part * values[place] ** power
            found = found + part
        return found
