"""Picks the cheapest few laws that lead from the given values to the answers, and orders them.

The solution is known already, so each law can be linearised about it. Laws then fix a letter just
if some combination of their gradients points along that letter alone. This sees through laws that
say the same thing twice, and through unknowns that cancel. Where a slope is zero the gradients can
mislead, so such a block is put to the test in `slack.py`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED, evaluate, term_values
from mechsolve.analyses.short.laws import Law, Trial, Variable
from mechsolve.analyses.short.slack import is_slack

Array = NDArray[np.float64]

MOST_ROUNDS = 8
DEFINITION = 0.5  # the most that one costs
ROUNDING = 1e-6  # of a scaled slope; the values may come from a simulation


@dataclass(frozen=True)
class Block:
    """Laws that are solved together. Most are one law for one letter."""

    laws: tuple[Law, ...]
    gives: tuple[Symbol, ...]
    trial: Trial | None = None  # in place of laws: its verdict comes here

    def holds(self, letters: Sequence[Symbol]) -> bool:
        return any(law.left.has(letters) or law.right.has(letters) for law in self.laws)


class Undetermined(Exception):
    """The laws do not fix this letter."""


def plan(
    laws: Sequence[Law],
    variables: Mapping[Symbol, Variable],
    wanted: Sequence[Symbol],
    cost: Callable[[Law], float] = lambda law: law.cost,
) -> list[list[Block]]:
    """For each wanted letter, the blocks that lead to it and that no earlier one has needed."""
    unknowns = [name for name, own in variables.items() if not own.stated]
    slopes, flat = _slopes(laws, variables, unknowns)
    costs = np.array([cost(law) for law in laws])
    while True:
        ways = _ways(laws, variables, wanted, slopes, costs)
        suspects = _misleading([block for way in ways for block in way], variables, flat)
        if not suspects:
            return ways
        slopes[laws.index(max(suspects, key=cost))] = 0


def just_in_time(blocks: Sequence[Block]) -> list[Block]:
    """A mere definition waits for the first law that needs it."""
    ordered: list[Block] = []
    for block in reversed(blocks):
        law, *others = block.laws
        place = 0
        if not (others or law.is_taken) and law.cost <= DEFINITION:
            users = (k for k, own in enumerate(ordered) if own.holds(block.gives))
            place = next(users, 0)
            # Definitions that wait for one law keep their order.
            while place and ordered[place - 1].laws[0].cost <= DEFINITION:
                place -= 1
        ordered.insert(place, block)
    return ordered


def _misleading(
    blocks: Sequence[Block], variables: Mapping[Symbol, Variable], flat: Mapping[Law, set[Symbol]]
) -> list[Law]:
    """Of the first block that does not fix its letters, the laws that lack a slope."""
    values, sizes = {name: own.value for name, own in variables.items()}, sizes_of(variables)
    unknown = {name for name, own in variables.items() if not own.stated}
    laws: list[Law] = []
    for block in blocks:
        # An earlier law still counts while it holds an unknown, such as a mass that cancels.
        laws = [law for law in (*laws, *block.laws) if law.residual.symbols & unknown]
        suspects = [law for law in laws if flat[law] & unknown]
        if suspects and any(is_slack(own, laws, unknown, values, sizes) for own in block.gives):
            return suspects
        unknown -= set(block.gives)
    return []


def _ways(
    laws: Sequence[Law],
    variables: Mapping[Symbol, Variable],
    wanted: Sequence[Symbol],
    slopes: Array,
    costs: Array,
) -> list[list[Block]]:
    unknowns = [name for name, own in variables.items() if not own.stated]
    basis = _independent(slopes, np.argsort(costs, kind="stable").tolist())
    fixed = list(_needs(slopes, basis, unknowns))
    if lacking := [name for name in wanted if name in unknowns and name not in fixed]:
        raise Undetermined(lacking[0])
    first: list[Symbol] = []
    for _ in range(MOST_ROUNDS):
        aims = [*first, *wanted]
        targets = [unknowns.index(name) for name in aims if name in unknowns]
        needs = _needs(slopes, _cheapest(slopes, basis, targets, costs), unknowns)
        ways = list(_in_order(laws, needs, aims))
        blocks = [block for way in ways for block in way]
        if not (skipped := _skipped(blocks, variables, fixed)):
            break
        first = list(dict.fromkeys([*skipped, *first]))
    count = len(ways) - len(wanted) + 1
    return [[block for way in ways[:count] for block in way], *ways[count:]] if wanted else []


def _skipped(
    blocks: Sequence[Block], variables: Mapping[Symbol, Variable], fixed: Sequence[Symbol]
) -> list[Symbol]:
    """Letters that a block needs, but whose slope happens to be zero, as that of cos θ is at 0."""
    values, sizes = {name: own.value for name, own in variables.items()}, sizes_of(variables)
    known = {name for name, own in variables.items() if own.stated}
    for block in blocks:
        known.update(block.gives)
        others = sorted({s for law in block.laws for s in law.residual.symbols} - known, key=str)
        others = [name for name in others if name in fixed]
        for law in block.laws if others else ():
            moved = values | {name: values[name] + 0.37 * sizes[name] for name in others}
            with suppress(*UNDEFINED):
                terms = term_values(law.residual, moved)
                if abs(sum(terms)) > 1e3 * ROUNDING * sum(map(abs, terms)):
                    return [name for name in others if name in law.residual.symbols]
    return []


def _slopes(
    laws: Sequence[Law], variables: Mapping[Symbol, Variable], unknowns: Sequence[Symbol]
) -> tuple[Array, dict[Law, set[Symbol]]]:
    """Scaled, so that each row has the length 1 and each letter changes by its own size.

    With them, each law's letters that have no slope.
    """
    values = {name: own.value for name, own in variables.items()}
    sizes = sizes_of(variables)
    nearby = {name: value + sizes[name] / 100 for name, value in values.items()}
    slopes, flat = np.zeros((len(laws), len(unknowns))), {law: set[Symbol]() for law in laws}
    for row, law in zip(slopes, laws, strict=True):
        residual = law.residual
        terms = _terms(law, values)
        with suppress(*UNDEFINED):  # of v cos 90° = 0, the terms themselves are only rounding
            terms = max(terms, _terms(law, nearby) / 100)
        for column, name in enumerate(unknowns):
            if name in residual.symbols:
                with suppress(*UNDEFINED):
                    row[column] = evaluate(residual.diff(name), values) * sizes[name]
                if abs(row[column]) <= ROUNDING * terms:
                    flat[law].add(name)
                    # A double root, as v = 0 is of ½mv² = 0, has no slope but is fixed even so.
                    with suppress(*UNDEFINED):
                        row[column] = evaluate(
                            residual, values | {name: values[name] + sizes[name] / 2}
                        )
        row[abs(row) <= ROUNDING * terms] = 0
        row /= np.linalg.norm(row) or 1
    return slopes, flat


def _terms(law: Law, values: Mapping[Symbol, float]) -> float:
    return sum(map(abs, term_values(law.left, values) + term_values(law.right, values)))


def sizes_of(variables: Mapping[Symbol, Variable]) -> dict[Symbol, float]:
    """A letter that is as good as 0 takes the size of the largest of its kind."""
    largest: dict[object, float] = {}
    for own in variables.values():
        largest[own.dimension] = max(largest.get(own.dimension, 0), abs(own.value))
    sizes = {}
    for name, own in variables.items():
        scale = largest[own.dimension] if largest[own.dimension] > 1e-12 else 1.0
        counts = own.is_no_rounding or abs(own.value) > ROUNDING * scale
        sizes[name] = abs(own.value) if counts else scale
    return sizes


def _independent(slopes: Array, order: Sequence[int]) -> list[int]:
    """Each row that adds something to those before it."""
    chosen, axes = [], np.zeros((0, slopes.shape[1]))
    for index in order:
        rest = slopes[index]
        for _ in range(2):  # once leaves too much rounding
            rest = rest - rest @ axes.T @ axes
        if (length := np.linalg.norm(rest)) > ROUNDING:
            chosen.append(index)
            axes = np.vstack([axes, rest / length])
    return chosen


def _needs(
    slopes: Array, basis: Sequence[int], unknowns: Sequence[Symbol]
) -> dict[Symbol, frozenset[int]]:
    """For each letter that these rows fix, the rows that it takes."""
    weights = np.linalg.pinv(slopes[basis])
    missed = np.linalg.norm(weights @ slopes[basis] - np.eye(len(unknowns)), axis=1)
    return {
        name: frozenset(np.array(basis)[_counts(own)].tolist())
        for name, own, miss in zip(unknowns, weights, missed, strict=True)
        if miss < 100 * ROUNDING
    }


def _counts(weights: NDArray[np.floating]) -> NDArray[np.bool_]:
    return abs(weights) > ROUNDING * abs(weights).max(axis=-1, keepdims=True, initial=0)


def _cheapest(slopes: Array, basis: list[int], targets: Sequence[int], costs: Array) -> list[int]:
    """Exchanges one law for another, for as long as that lowers the cost of those that are used."""
    basis = list(basis)
    while targets:
        inverse = np.linalg.pinv(slopes[basis])
        weights, others = inverse[targets], slopes @ inverse
        used = _counts(weights).any(axis=0)
        best, exchange = costs[basis] @ used - 1e-9, None
        for new, old in np.argwhere(_counts(others) & used).tolist():
            share = weights[:, [old]] / others[new, old]
            changed = np.hstack([weights - share * others[new], share])
            price = np.append(costs[basis], costs[new]) @ _counts(changed).any(axis=0)
            if price < best:
                best, exchange = price - 1e-9, (old, new)
        if exchange is None:
            break
        basis[exchange[0]] = exchange[1]
    return basis


def _in_order(
    laws: Sequence[Law], needs: dict[Symbol, frozenset[int]], wanted: Sequence[Symbol]
) -> Iterator[list[Block]]:
    """The smallest block first; and of those alike, the one whose laws were offered first."""
    done: frozenset[int] = frozenset()
    for target in wanted:
        blocks, needed = [], needs.get(target, frozenset())
        while needed - done:
            ready = (own - done for own in needs.values() if own - done and own <= needed | done)
            block = min(ready, key=lambda own: (len(own), min(own)))
            chosen = tuple(laws[index] for index in sorted(block))
            gives = tuple(
                name
                for name, own in needs.items()
                if own - done and own <= done | block
                if any(name in law.residual.symbols for law in chosen)
            )
            blocks.append(Block(chosen, gives))
            done |= block
        yield blocks
