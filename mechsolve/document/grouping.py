"""Collects like terms as a person would: (M + m)x'' and (m1 + m2) g l sin θ."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

from sympy import Expr

from mechsolve.algebra.functions import Bracket
from mechsolve.algebra.sums import (
    CACHE,
    HALF,
    ONE,
    Sum,
    bracket,
    common_factor,
    hold,
    inside,
    sort_key,
    symbols_in,
    total,
)
from mechsolve.algebra.tidy import divide_exactly, shortest, size
from mechsolve.document.notation import Notation, Rank
from mechsolve.model import dimensions as dim


def grouped(value: Sum, notation: Notation) -> Sum:
    if value not in notation.groupings:
        notation.groupings[value] = _grouped(value, notation)
    return notation.groupings[value]


def _grouped(value: Sum, notation: Notation) -> Sum:
    system = notation.system
    rates = system.rates | system.accelerations

    def is_rate(atom: Expr) -> bool:
        return not symbols_in(atom).isdisjoint(rates)

    def is_state(atom: Expr) -> bool:
        return notation.varies(atom) or notation.rank(atom) == Rank.FORCE

    def not_mass(atom: Expr) -> bool:
        return notation.rank(atom) != Rank.MASS

    def not_stiffness(atom: Expr) -> bool:
        return notation.rank(atom) != Rank.STIFFNESS

    def arranged(part: Sum, level: int) -> Sum:
        """By rates, then by the rest of the state, then by all but the masses or stiffnesses."""
        if level == 4 or len(part) < 2:
            return part
        pieces = []
        if level == 2 and not any(map(is_state, part.atoms)):
            part = _factored(part)
        for key, terms in _by(part, (is_rate, is_state, not_mass, not_stiffness)[level]).items():
            if len(terms) == 1 or not key:
                pieces.append(arranged(terms, level + 1))
                continue
            state = Sum([(frozenset(f for f in key if is_state(f[0])), 1)])
            if level < 2 and not any(map(is_state, (terms / state).atoms)):
                terms = state * _factored(terms / state)
            factor = common_factor(terms)
            halves = [c.denominator % 2 == 0 for c in (terms / factor).terms.values()]
            energy = level == 0 and [p for a, p in key if a in system.rates] == [2] == [
                p for _, p in key
            ]
            if all(halves) or (
                any(halves) and energy and not any(map(is_state, (terms / state).atoms))
            ):
                factor *= HALF
            pieces.append(factor * bracket(arranged(_flattened(terms / factor), level + 1)))
        return total(pieces)

    def regroup(atom: Expr, power: int) -> Sum | None:
        if not isinstance(atom, Bracket):
            return None
        content = inside(atom)
        lengths = all(system.dimension_of(name) == dim.LENGTH for name in content.symbols)
        if power % 2 == 0 and lengths and system.signs.of(content) == -1:
            content = -content
        return bracket(grouped(_flattened(content), notation)) ** power

    return arranged(total(map(_merged, value)).rewrite(regroup), 0)


@lru_cache(CACHE)
def _factored(coefficient: Sum) -> Sum:
    """m(R + r)² + mR² + 2mRr + mr² is one product. Only where a bracket hints at a factor."""
    if not any(isinstance(a, Bracket) for a in coefficient.atoms) or size(coefficient) > 40:
        return coefficient
    rest, taken = coefficient.opened(), ONE
    for atom in sorted(coefficient.atoms, key=sort_key):
        while isinstance(atom, Bracket) and (quotient := divide_exactly(rest, inside(atom))):
            rest, taken = quotient, taken * atom
    return rest * taken if size(hold(rest) * taken) < size(hold(coefficient)) else coefficient


def _flattened(content: Sum) -> Sum:
    """[(x2 − x1) − x1] is (x2 − 2 x1); but a bracket stays where opening it saves nothing."""
    lone = total(term for term in content if len(term.atoms) == 1)
    opened = content - lone + lone.rewrite(lambda a, p: inside(a) if _is_bracket(a, p) else None)
    return opened if len(content) == 1 or size(opened) < size(content) - len(lone) else content


def _is_bracket(atom: Expr, power: int) -> bool:
    return isinstance(atom, Bracket) and power == 1


def _merged(term: Sum) -> Sum:
    """(a − b)(b − a) is a square, and r(1 + R/r) is (r + R)."""
    for atom in sorted((a for a in term.atoms if isinstance(a, Bracket)), key=sort_key):
        content = inside(atom)
        below = {a: -p for m in sorted(content.terms, key=str) for a, p in m if p < 0}
        scale = Sum([(frozenset(below.items()), 1)])
        for factor in (-ONE, scale) if below else (-ONE,):
            new = bracket(content * factor) / factor
            other = term.rewrite(lambda a, p, old=atom, new=new: new**p if a == old else None)  # type: ignore[misc]
            term = shortest(term, other)
    return term


def _by(value: Sum, shared: Callable[[Expr], bool]) -> dict[frozenset, Sum]:
    groups = defaultdict(list)
    for monomial, coefficient in value.terms.items():
        key = frozenset(factor for factor in monomial if shared(factor[0]))
        groups[key].append((monomial, coefficient))
    return {key: Sum(terms) for key, terms in groups.items()}
