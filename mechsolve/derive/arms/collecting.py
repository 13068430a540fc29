"""Collects an arm's formulae as a textbook does: m(L₁ + L₂c₂)²θ₁'' and l₂(θ₁' + θ₂')²."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import combinations
from math import lcm

from sympy import Expr

from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import (
    ONE,
    Sum,
    bracket,
    common_factor,
    hold,
    sort_key,
    symbols_in,
    total,
)
from mechsolve.algebra.tidy import divide_exactly, size
from mechsolve.algebra.trig import is_wave
from mechsolve.derive.arms.symbolic import Symbolic
from mechsolve.derive.arms.task import factored

MOST_FACTORED = 10  # terms
DEEPEST = 2  # brackets within brackets


class Collector:
    def __init__(self, symbolic: Symbolic) -> None:
        self.symbolic, arm = symbolic, symbolic.arm
        self._still = {*arm.parameters, *arm.coordinates}
        turns = [b - a for f in symbolic.families for a, b in combinations(f.headings, 2)]
        rates = [
            total(turn.diff(q) * order(q) for q in arm.coordinates)
            for turn in turns
            for order in (dot, ddot)
        ]
        self._rates = sorted((rate for rate in rates if len(rate) > 1), key=len, reverse=True)
        self.collected = cache(self._collected)
        self._product = cache(self._as_product)

    def _collected(self, value: Sum) -> Sum:
        """It is read back before anything may print it."""
        flat = value.opened()
        if len(flat) < 2 or denominator(flat) != ONE:
            return value
        forms = dict.fromkeys([flat, self._with_whole_rates(flat)])
        found = min(map(self._by_rates, forms), key=size)
        if found.opened() != flat and self.symbolic.read(found) != self.symbolic.read(flat):
            raise ArithmeticError(f"{found} is not {value}")
        return found

    def fractions(self, value: Sum) -> list[tuple[Sum, Sum]]:
        """For each body, a numerator that is one product, and its denominator."""
        found = []
        for mass, rest in sorted(
            _split(value, self._is_mass).items(), key=lambda item: str(item[0])
        ):
            below = denominator(mass * rest)
            top = (mass * rest * below).opened()
            outside = common_factor(top) if len(top) > 1 else top
            found.append((outside * bracket(self.collected(top / outside)), below))
        return sorted(found, key=lambda part: part[1] != ONE)

    def _is_rate(self, atom: Expr) -> bool:
        """A load counts as one, and so does a named step of a recursion."""
        return not symbols_in(atom) <= self._still

    def _with_whole_rates(self, value: Sum) -> Sum:
        """With the rates of parallel joints kept together, where they multiply the same thing."""
        found = []
        for coefficient, moving in _split(value, lambda atom: not self._is_rate(atom)).items():
            taken = ONE
            for rate in self._rates:
                while len(moving) > 1 and (less := divide_exactly(moving, rate)):
                    moving, taken = less, taken * bracket(rate)
            found.append(coefficient * taken * moving)
        return total(found)

    def _by_rates(self, value: Sum) -> Sum:
        return total(
            self._by_masses(coefficient, DEEPEST)
            if rates == ONE
            else rates * self._as_factor(coefficient, DEEPEST)
            for rates, coefficient in _split(value, self._is_rate).items()
        )

    def _as_factor(self, value: Sum, depth: int) -> Sum:
        if len(value) == 1:
            return value
        outside = common_factor(value)
        rest = value / outside
        if min(below := [c.denominator for c in rest.terms.values()]) > 1 and lcm(*below) <= 48:
            outside, rest = outside / lcm(*below), rest * lcm(*below)
        if rest.negative:
            outside, rest = -outside, -rest
        forms = [bracket(self._by_masses(rest, depth - 1)), self._product(rest)]
        return outside * min(filter(None, forms), key=size)

    def _as_product(self, value: Sum) -> Sum | None:
        """Factoring is slow, so it is tried only on what looks like a product of lengths."""
        degrees = {sum(p for atom, p in term if not is_wave(atom)) for term in value.terms}
        if not 2 < len(value) <= MOST_FACTORED or degrees != {2}:
            return None
        return factored(self.symbolic, self.symbolic.read(value))

    def _nested(self, value: Sum, depth: int) -> Sum:
        """The factor that saves most is taken out of its terms, and then the next."""
        found = []
        while len(value) > 1 and depth > 0:
            groups = [
                group
                for atom in sorted(value.atoms, key=sort_key)
                if len(group := total(term for term in value if atom in term.atoms)) > 1
            ]
            best = max(groups, key=_saving, default=None)
            if best is None or (_saving(best) < 2 and (best != value or depth < DEEPEST)):
                break
            found.append(self._as_factor(best, depth))
            value -= best
        return total([*found, value])

    def _by_masses(self, value: Sum, depth: int) -> Sum:
        """Body by body, or with the masses that share a term added first."""
        bodies = _split(value, self._is_mass)
        if len(bodies) < 2 or depth < 1:
            return self._nested(value, depth)
        apart = total(mass * self._as_factor(rest, depth) for mass, rest in bodies.items())
        shared = _split(value, lambda atom: not self._is_mass(atom))
        added = total(both if rest == ONE else rest * hold(both) for rest, both in shared.items())
        return min(added, apart, key=size)

    def _is_mass(self, atom: Expr) -> bool:
        dimension = atom.is_Symbol and self.symbolic.arm.dimension_of(atom)
        return bool(dimension and dimension.mass and not dimension.time)


def denominator(value: Sum) -> Sum:
    """The least product of atoms that clears it of fractions."""
    lowest: dict[Expr, int] = {}
    for atom, power in (factor for monomial in value.terms for factor in monomial if factor[1] < 0):
        lowest[atom] = max(lowest.get(atom, 0), -power)
    return Sum([(frozenset(lowest.items()), 1)])


def _saving(group: Sum) -> int:
    return (len(group) - 1) * len(common_factor(group).atoms)


def _split(value: Sum, shared: Callable[[Expr], bool]) -> dict[Sum, Sum]:
    """Each product of the chosen atoms, and what multiplies it."""
    groups = defaultdict(list)
    for monomial, coefficient in value.terms.items():
        key = frozenset(factor for factor in monomial if shared(factor[0]))
        groups[key].append((monomial - key, coefficient))
    return {Sum([(key, 1)]): Sum(terms) for key, terms in groups.items()}
