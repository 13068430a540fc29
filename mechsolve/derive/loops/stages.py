"""Solves the loops one after another, as far as they allow: positions, rates and accelerations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.linear import solve_in_turn
from mechsolve.algebra.rates import ddot, dot, rate
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ONE, Sum, common_factor, hold, total
from mechsolve.algebra.tidy import cleared_ratio, size, tidy
from mechsolve.algebra.vectors import RIGHT, UP, Vec
from mechsolve.derive.newton_euler.elimination import NewtonEuler
from mechsolve.derive.newton_euler.loops import ORDERS, Loop, vector_loop
from mechsolve.model.linkage import Linkage

LONGEST_RADICAND = 16  # symbols


@dataclass(frozen=True, eq=False)
class Condition:
    """One constraint at each of the three orders. A cord or a mesh uses the x component alone."""

    index: int  # among the constraints
    loop: Loop | None
    sides: dict[str, tuple[Vec, Vec]]

    def residual(self, order: str) -> Vec:
        first, second = self.sides[order]
        return first - second

    def equations(self, order: str) -> list[Equation]:
        first, second = self.sides[order]
        axes = (RIGHT, UP) if self.loop else (RIGHT,)
        return [Equation(first.dot(axis), second.dot(axis)) for axis in axes]

    @property
    def symbols(self) -> frozenset[Symbol]:
        gap = self.residual("position")
        return gap.x.symbols | gap.y.symbols


class Solved(NamedTuple):
    """unknown = numerator / denominator"""

    unknown: Symbol
    numerator: Sum
    denominator: Sum

    @property
    def value(self) -> Sum:
        return self.numerator / self.denominator


class Eliminant(NamedTuple):
    """What is left of a loop's two equations with one of their two unknowns removed."""

    kept: Symbol
    removed: Symbol
    equation: Equation
    squared: bool  # by squaring and adding; otherwise by resolving across a guide


class Radical(NamedTuple):
    """A length in closed form: unknown = middle ± √square, with a sign for each assembly."""

    unknown: Symbol
    middle: Sum
    square: Sum


@dataclass(frozen=True, eq=False)
class Stage:
    """The fewest constraints that, solved together, fix some more coordinates."""

    conditions: tuple[Condition, ...]
    unknowns: tuple[Symbol, ...]
    explicit: dict[Symbol, Sum]  # the positions, if they all enter linearly
    eliminant: Eliminant | None
    formulae: dict[str, list[Solved]]  # for the velocity and the acceleration, if it is one loop
    radical: Radical | None = None

    @property
    def spare(self) -> int:
        """How many of its equations repeat the others."""
        return _rows(self.conditions) - len(self.unknowns)


def conditions_of(
    linkage: Linkage, method: NewtonEuler, steady: dict[Symbol, Sum]
) -> list[Condition]:
    """`steady` holds the accelerations of the inputs that are always zero."""
    slips, found = iter(method.slips), []
    for index in range(len(linkage.constraints)):
        if closure := linkage.closures.get(index):
            loop = vector_loop(method.movement, index, closure)
            sides = {order: loop.sides(order) for order in ORDERS}
        else:
            loop, sides = None, _scalar_sides(linkage, next(slips))
        first, second = (side.subs(steady) for side in sides["acceleration"])
        found.append(Condition(index, loop, sides | {"acceleration": (first, second)}))
    return found


def _scalar_sides(linkage: Linkage, slip: Sum) -> dict[str, tuple[Vec, Vec]]:
    positive = total(term for term in slip if not term.negative)
    first, second, sides = positive or -slip, positive and positive - slip, {}
    for order in ORDERS:
        sides[order] = RIGHT * first, RIGHT * second
        first, second = (tidy(rate(side, linkage.coordinates)) for side in (first, second))
    return sides


def in_stages(linkage: Linkage, conditions: Sequence[Condition]) -> list[Stage]:
    left, unknown, stages = list(conditions), list(linkage.dependent), []
    while left:
        group, solved = _next_group(left, unknown)
        stages.append(_stage(linkage, group, solved))
        left = [condition for condition in left if condition not in group]
        unknown = [q for q in unknown if q not in solved]
    return stages


def _rows(conditions: Sequence[Condition]) -> int:
    return sum(2 if condition.loop else 1 for condition in conditions)


def _next_group(
    left: list[Condition], unknown: list[Symbol]
) -> tuple[tuple[Condition, ...], tuple[Symbol, ...]]:
    def held(group: Sequence[Condition]) -> tuple[Symbol, ...]:
        return tuple(q for q in unknown if any(q in condition.symbols for condition in group))

    groups = (group for size in range(1, len(left)) for group in combinations(left, size))
    group = next((g for g in groups if len(held(g)) <= _rows(g)), tuple(left))
    return group, held(group)


def _stage(linkage: Linkage, group: tuple[Condition, ...], unknowns: tuple[Symbol, ...]) -> Stage:
    residuals = [e.residual for condition in group for e in condition.equations("position")]
    explicit, _ = solve_in_turn(residuals, unknowns, linkage.coordinates)
    if len(explicit) < len(unknowns):
        explicit = {}
    if len(group) > 1 or len(unknowns) > 2:
        return Stage(group, unknowns, explicit, None, {})
    (condition,) = group
    formulae = {
        order: _cramer(condition.residual(order), [name(q) for q in unknowns], linkage)
        for order, name in (("velocity", dot), ("acceleration", ddot))
    }
    two = len(unknowns) == 2 and not explicit
    eliminant = _eliminant(condition.residual("position"), unknowns, linkage) if two else None
    radical = _radical(condition.residual("position"), eliminant) if eliminant else None
    return Stage(group, unknowns, explicit, eliminant, formulae, radical)


def _cramer(residual: Vec, unknowns: list[Symbol], linkage: Linkage) -> list[Solved]:
    """Each unknown comes from the component across the other's vector; if alone, along its own."""
    opened = residual.map(lambda part: part.opened(linkage.rates | linkage.accelerations))
    columns = [opened.map(lambda part, u=u: part.diff(u)) for u in unknowns]  # type: ignore[misc]
    rest = opened.map(lambda part: part.at_zero(unknowns))
    axes = [column.left() for column in reversed(columns)] if len(columns) == 2 else columns
    found = []
    for unknown, column, axis in zip(unknowns, columns, map(_direction, axes), strict=True):
        top, bottom = -rest.held().dot(axis), column.held().dot(axis)
        found.append(
            Solved(unknown, *(cleared_ratio(top, bottom) if top and bottom else (top, bottom)))
        )
    return found


def _direction(vector: Vec) -> Vec:
    """A unit vector, if it has only one part; its length would only cancel."""
    return Vec.unit(vector.parts[0][1]) if len(vector.parts) == 1 else vector.held()


def _eliminant(gap: Vec, unknowns: tuple[Symbol, ...], linkage: Linkage) -> Eliminant | None:
    """A length is resolved out if there is one; else the earlier angle is squared out."""
    for removed in sorted(unknowns, key=lambda q: not linkage.coordinates[q].length):
        (kept,) = set(unknowns) - {removed}
        moved = Vec(part for part in gap if part[0].has([removed]) or part[1].has([removed]))
        rest, squared = (gap - moved).held(), any(angle.has([removed]) for _, angle in moved)
        if squared:
            equation = Equation(moved.held().dot(moved.held()), rest.dot(rest))
        else:
            equation = _balanced(gap.held().dot(_direction(moved).left()), kept)
        if not equation.residual.has([removed]) and equation.residual.has([kept]):
            return Eliminant(kept, removed, equation, squared)
    return None


def _radical(gap: Vec, eliminant: Eliminant) -> Radical | None:
    """What turns with the angle keeps its size, so Pythagoras gives the length along the guide."""
    length, turning = eliminant.removed, Vec(p for p in gap if p[1].has([eliminant.kept]))
    sliding = [(part.diff(length), angle) for part, angle in gap if part.has([length])]
    if eliminant.squared or len(sliding) != 1 or sliding[0][0] ** 2 != ONE:
        return None
    along, own, other = Vec(sliding), gap - turning, turning
    if sliding[0][1].has([eliminant.kept]):
        own, other = other, own
    own = own.map(lambda part: part.at_zero([length]))
    square = hold(tidy(other.held().dot(other.held()))) - hold(tidy(own.cross(along))) ** 2
    middle = tidy(-own.dot(along))
    if any(part.has([length, eliminant.kept]) for part in (middle, square)):
        return None
    return Radical(length, middle, square) if size(square) <= LONGEST_RADICAND else None


def _balanced(residual: Sum, unknown: Symbol) -> Equation:
    """With the terms of the unknown on the left."""
    own = residual.part_with([unknown])
    sign = -1 if own and common_factor(own).negative else 1
    return Equation(own * sign, (own - residual) * sign)
