"""Whether an equilibrium in symbols is stable: for all values, for none, or on conditions."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from mechsolve.algebra.known_signs import Signs
from mechsolve.algebra.linear import determinant
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import compact, size
from mechsolve.algebra.zero import exactly_zero
from mechsolve.derive.linearization import Matrix
from mechsolve.model.assumptions import Condition, conditions

MOST_FREEDOMS, LONGEST, LONGEST_CONDITION = 4, 150, 30


class Stability(NamedTuple):
    verdict: str  # stable, neutral, unstable, conditional, or open where no short test applies
    cause: str | None = None  # of instability: stiffness or damping
    conditions: tuple[Condition, ...] = ()  # that suffice for stability

    @property
    def stable(self) -> bool | None:
        """Whether no motion grows, if that is the same for all values."""
        return {"stable": True, "neutral": True, "unstable": False}.get(self.verdict)


def stability_in_symbols(damping: Matrix, stiffness: Matrix, signs: Signs) -> Stability:
    """By Kelvin and Tait: no motion grows if K is positive definite and no damping is negative."""
    count = len(stiffness)
    places = range(count)
    entries = (entry for row in (*damping, *stiffness) for entry in row)
    if count > MOST_FREEDOMS or sum(map(size, entries)) > LONGEST:
        return Stability("open")
    losses = [[compact(damping[i][j] + damping[j][i]) / 2 for j in places] for i in places]
    subsets = [chosen for n in places for chosen in combinations(places, n + 1)]
    springs, dampers = ([_minor(matrix, s) for s in subsets] for matrix in (stiffness, losses))
    # The roots' product has the sign of det K, and their sum that of −tr(M⁻¹C).
    if signs.of(springs[-1]) == -1:
        return Stability("unstable", "stiffness")
    if any(map(any, losses)) and all(
        signs.of(minor * (-1) ** len(chosen)) in (0, 1)
        for minor, chosen in zip(dampers, subsets, strict=True)
    ):
        return Stability("unstable", "damping")
    if not _symmetric(stiffness):
        return Stability("open")
    if _symmetric(damping) and -1 in map(signs.of, springs):
        return Stability("unstable", "stiffness")
    if -1 in map(signs.of, (*springs, *dampers)):
        return Stability("open")
    drifts = signs.of(springs[-1]) == 0
    leading = [_minor(stiffness, range(n + 1)) for n in places]
    if any(size(m) > LONGEST_CONDITION and signs.of(m) is None for m in (*leading, *dampers)):
        return Stability("open")
    needed = conditions(springs if drifts else leading, signs)
    needed += conditions(dampers, signs, strict=False)
    if needed:
        return Stability("open") if drifts else Stability("conditional", None, needed)
    return Stability("neutral" if drifts else "stable")


def _minor(matrix: Matrix, chosen: Iterable[int]) -> Sum:
    places = list(chosen)
    return compact(determinant([[matrix[i][j] for j in places] for i in places]))


def _symmetric(matrix: Matrix) -> bool:
    pairs = combinations(range(len(matrix)), 2)
    return all(exactly_zero(matrix[i][j] - matrix[j][i]) for i, j in pairs)
