"""Writes a polynomial with sums of angles wherever that saves terms: c₂c₃ − s₂s₃ is c₂₃.

Links that turn about parallel axes form a family, and each has a heading. Any tree that joins the
headings gives a set of angles in which the polynomial has a unique form; the shortest wins.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from mechsolve.algebra.polynomials import FIELD, FULL, Poly, Ring, Terms, powers
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import cos, sin

Edge = tuple[int, int]
Turn = tuple[Poly, Poly]  # a cosine and a sine
MOST_FOR_EVERY_TREE = 4  # headings; beyond this only the trees that fan out from one are tried


class Family(NamedTuple):
    headings: tuple[Sum, ...]  # the first is 0
    joints: tuple[Edge, ...]  # the headings before and after each joint

    def between(self, edge: Edge) -> Sum:
        return self.headings[edge[1]] - self.headings[edge[0]]


class AngleSums:
    def __init__(self, ring: Ring, families: Sequence[Family]) -> None:
        self.ring, self.families = ring, [f for f in families if len(f.joints) > 1]
        self._known: dict[Poly, Terms] = {}

    def written(self, value: Poly) -> Sum:
        angles = self.ring.angles.values()
        waves = sum(FULL << place for pair in angles for place in pair)
        odd = sum(1 << cosine for cosine, _ in angles)
        # Terms of different parity in an angle never combine, so each kind is shortened alone.
        groups: dict[tuple[int, int], Terms] = {}
        for monomial, c in value.terms.items():
            key = monomial & ~waves, (monomial ^ monomial >> FIELD) & odd
            groups.setdefault(key, {})[monomial & waves] = c
        return self.ring.to_sum(
            {
                rest + monomial: c
                for (rest, _), terms in groups.items()
                for monomial, c in self._shortest(Poly(self.ring, terms)).items()
            }
        )

    def read(self, value: Sum) -> Poly:
        """The inverse of `written`."""
        return self.ring.of(value).substituted(self._expansions)

    def _shortest(self, waves: Poly) -> Terms:
        if len(waves) > 1 and waves not in self._known:
            best = waves
            for changes in self._changes:
                if len(set(best.places) & changes[0].keys()) > 1:
                    forms = [best, *(best.substituted(change) for change in changes)]
                    best = min(forms, key=lambda form: _cost(self._with_squared_sines(form)))
            self._known[waves] = self._with_squared_sines(best)
        return self._known.get(waves, waves.terms)

    def _with_squared_sines(self, waves: Poly) -> Terms:
        terms = waves.terms
        for cosine, sine in self.ring.angles.values():
            if any(monomial >> cosine & FULL > 1 for monomial in terms):
                terms = min(terms, _flipped(terms, cosine, sine), key=_cost)
        return terms

    @cached_property
    def _changes(self) -> list[list[dict[int, Poly]]]:
        """For each family and each tree, the joints' cosines and sines in the tree's angles."""
        return [
            [self._in_terms_of(family, tree, family.joints) for tree in _trees(family)]
            for family in self.families
        ]

    @cached_property
    def _expansions(self) -> dict[int, Poly]:
        found: dict[int, Poly] = {}
        for family in self.families:
            pairs = combinations(range(len(family.headings)), 2)
            others = [edge for edge in pairs if edge not in family.joints]
            found |= self._in_terms_of(family, family.joints, others)
        return found

    def _turn(self, angle: Sum) -> Turn:
        return self.ring.of(cos(angle)), self.ring.of(sin(angle))

    def _in_terms_of(
        self, family: Family, tree: Sequence[Edge], wanted: Sequence[Edge]
    ) -> dict[int, Poly]:
        turns = {0: (self.ring.one, self.ring.zero)}
        for _ in tree:
            for start, end in (*tree, *(edge[::-1] for edge in tree)):
                if start in turns and end not in turns:
                    turns[end] = _less(turns[start], self._turn(family.between((end, start))))
        found = {}
        for start, end in wanted:
            own = self._turn(family.between((start, end)))
            for wave, value in zip(own, _less(turns[end], turns[start]), strict=True):
                ((_, sign),) = wave.terms.items()
                found[wave.places[0]] = value * sign
        return found


def _less(first: Turn, second: Turn) -> Turn:
    (c1, s1), (c2, s2) = first, second
    return c1 * c2 + s1 * s2, s1 * c2 - c1 * s2


def _trees(family: Family) -> Iterator[Sequence[Edge]]:
    nodes = range(len(family.headings))
    if len(nodes) > MOST_FOR_EVERY_TREE:
        yield from ([(hub, other) for other in nodes if other != hub] for hub in nodes)
        return
    # Among so few, any edges that touch every heading and are one fewer form a tree.
    for edges in combinations(combinations(nodes, 2), len(nodes) - 1):
        if len({node for edge in edges for node in edge}) == len(nodes):
            yield edges


def _flipped(terms: Terms, cosine: int, sine: int) -> Terms:
    """With cos² = 1 − sin² applied to one angle."""
    found: Terms = {}
    waiting = list(terms.items())
    for monomial, c in waiting:
        if monomial >> cosine & FULL > 1:
            lower = monomial - (2 << cosine)
            waiting += [(lower, c), (lower + (2 << sine), -c)]
        else:
            found[monomial] = found.get(monomial, 0) + c
    return {monomial: c for monomial, c in found.items() if c}


def _cost(terms: Terms) -> tuple[int, int]:
    return len(terms), sum(power for monomial in terms for _, power in powers(monomial))
