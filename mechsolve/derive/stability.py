"""Whether an equilibrium in symbols is stable: for all values, for none, or on conditions."""

from collections.abc import Iterable
from enum import StrEnum, auto
from itertools import combinations
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.linear import determinant
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.switches import switches
from mechsolve.algebra.tidy import compact, size
from mechsolve.algebra.zero import exactly_zero
from mechsolve.derive.linearization import LinearModel, Matrix
from mechsolve.model.assumptions import Condition, conditions

MOST_FREEDOMS, LONGEST, LONGEST_CONDITION = 4, 150, 30
HIGHEST_ORDER = 7


class Verdict(StrEnum):
    STABLE = auto()
    NEUTRAL = auto()
    UNSTABLE = auto()
    CONDITIONAL = auto()
    OPEN = auto()  # no test here settles it


class Basis(StrEnum):
    """What a verdict rests on."""

    LINEAR = auto()  # the linear equations
    STIFFNESS = auto()  # a negative one
    DAMPING = auto()  # a negative one
    NEXT_TERM = auto()  # of the force, where there is no stiffness
    NONLINEAR_DAMPING = auto()  # of a mode that has no linear damping
    VARYING = auto()  # the coefficients vary with time


class Floquet(NamedTuple):
    period: float
    multiplier: float  # the greatest factor by which a small motion grows in one period


class Stability(NamedTuple):
    verdict: Verdict
    basis: Basis = Basis.LINEAR
    conditions: tuple[Condition, ...] = ()  # that suffice for stability
    order: int | None = None  # of the next term
    floquet: Floquet | None = None

    @property
    def stable(self) -> bool | None:
        """Whether no motion grows, if that is settled, and the same for all values."""
        if self.verdict in (Verdict.CONDITIONAL, Verdict.OPEN):
            return None
        return self.verdict is not Verdict.UNSTABLE


def next_term_in_symbols(model: LinearModel, q: Symbol) -> Stability:
    """Of one freedom with no stiffness: stable only if the first term is odd and restores."""
    (slope,) = model.statics
    for order in range(1, HIGHEST_ORDER + 1):
        slope = slope.diff(q)
        try:
            term = compact(slope.subs(model.point).subs(model.solved))
        except ZeroDivisionError:
            break
        if switches(slope, [q]):
            break
        if (sign := model.signs.of(term)) == 0 or exactly_zero(term):
            continue
        if sign is None and order % 2:
            needed = conditions([term], model.signs)
            return Stability(Verdict.CONDITIONAL, Basis.NEXT_TERM, needed, order)
        verdict = Verdict.STABLE if sign == 1 and order % 2 else Verdict.UNSTABLE
        return Stability(verdict, Basis.NEXT_TERM, order=order)
    return Stability(Verdict.OPEN, Basis.NEXT_TERM)


def stability_in_symbols(damping: Matrix, stiffness: Matrix, signs: Signs) -> Stability:
    """By Kelvin and Tait: no motion grows if K is positive definite and no damping is negative."""
    count = len(stiffness)
    places = range(count)
    entries = (entry for row in (*damping, *stiffness) for entry in row)
    if count > MOST_FREEDOMS or sum(map(size, entries)) > LONGEST:
        return Stability(Verdict.OPEN)
    losses = [[compact(damping[i][j] + damping[j][i]) / 2 for j in places] for i in places]
    subsets = [chosen for n in places for chosen in combinations(places, n + 1)]
    springs, dampers = ([_minor(matrix, s) for s in subsets] for matrix in (stiffness, losses))
    # The roots' product has the sign of det K, and their sum that of −tr(M⁻¹C).
    if signs.of(springs[-1]) == -1:
        return Stability(Verdict.UNSTABLE, Basis.STIFFNESS)
    if any(map(any, losses)) and all(
        signs.of(minor * (-1) ** len(chosen)) in (0, 1)
        for minor, chosen in zip(dampers, subsets, strict=True)
    ):
        return Stability(Verdict.UNSTABLE, Basis.DAMPING)
    if not _symmetric(stiffness):
        return Stability(Verdict.OPEN)
    if _symmetric(damping) and -1 in map(signs.of, springs):
        return Stability(Verdict.UNSTABLE, Basis.STIFFNESS)
    if -1 in map(signs.of, (*springs, *dampers)):
        return Stability(Verdict.OPEN)
    drifts = signs.of(springs[-1]) == 0
    leading = [_minor(stiffness, range(n + 1)) for n in places]
    if any(size(m) > LONGEST_CONDITION and signs.of(m) is None for m in (*leading, *dampers)):
        return Stability(Verdict.OPEN)
    needed = conditions(springs if drifts else leading, signs)
    needed += conditions(dampers, signs, strict=False)
    if needed:
        return (
            Stability(Verdict.OPEN) if drifts else Stability(Verdict.CONDITIONAL, conditions=needed)
        )
    return Stability(Verdict.NEUTRAL if drifts else Verdict.STABLE)


def _minor(matrix: Matrix, chosen: Iterable[int]) -> Sum:
    places = list(chosen)
    return compact(determinant([[matrix[i][j] for j in places] for i in places]))


def _symmetric(matrix: Matrix) -> bool:
    pairs = combinations(range(len(matrix)), 2)
    return all(exactly_zero(matrix[i][j] - matrix[j][i]) for i, j in pairs)
