"""Collects like terms as a person would: (M + m)x'' and (m1 + m2) g l sin θ."""

from collections import defaultdict
from collections.abc import Callable

from sympy import Expr

from mechsolve.algebra.functions import Bracket
from mechsolve.algebra.sums import Sum, bracket, common_factor, inside, symbols_in, total
from mechsolve.render.tex.notation import Notation, Rank


def grouped(value: Sum, notation: Notation) -> Sum:
    system = notation.system

    def is_rate(atom: Expr) -> bool:
        return not symbols_in(atom).isdisjoint(system.rates | system.accelerations)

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
        for key, terms in _by(part, (is_rate, is_state, not_mass, not_stiffness)[level]).items():
            if len(terms) == 1 or not key:
                pieces.append(arranged(terms, level + 1))
                continue
            factor = common_factor(terms)
            content = arranged(terms / factor, level + 1)
            pieces.append(factor * bracket(content))
        return total(pieces)

    def regroup(atom: Expr, power: int) -> Sum | None:
        if not isinstance(atom, Bracket):
            return None
        return bracket(grouped(inside(atom), notation)) ** power

    return arranged(value.rewrite(regroup), 0)


def _by(value: Sum, shared: Callable[[Expr], bool]) -> dict[frozenset, Sum]:
    groups = defaultdict(list)
    for monomial, coefficient in value.terms.items():
        key = frozenset(factor for factor in monomial if shared(factor[0]))
        groups[key].append((monomial, coefficient))
    return {key: Sum(terms) for key, terms in groups.items()}
