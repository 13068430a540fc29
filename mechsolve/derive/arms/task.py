"""The task's Jacobian: the rows that matter, their factored determinant, and their inverse."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.algebra.half_angles import factors, quotient
from mechsolve.algebra.polynomials import FULL, Poly, TooLarge
from mechsolve.algebra.spatial import Placement, Vector
from mechsolve.algebra.sums import ZERO, Sum, hold, product, total
from mechsolve.derive.arms.chain import chain_at
from mechsolve.derive.arms.poses import Rows, jacobian_by_axes, tool_pose, transposed, turned
from mechsolve.derive.arms.symbolic import Symbolic, any_state
from mechsolve.model import dimensions as dim
from mechsolve.model.arm_questions import Task
from mechsolve.model.dimensions import Dimension
from mechsolve.model.manipulator import Manipulator
from mechsolve.numerics.trees.tree import Array

LINEAR, ANGULAR, ALL = (0, 1, 2), (3, 4, 5), (0, 1, 2, 3, 4, 5)
MOST_TERMS_FACTORED = 150
MOST_MINORS = 7
ALLOWANCE = 1_000_000


class Viewpoint(NamedTuple):
    """The link whose axes a Jacobian is written in, and the link whose origin it refers to."""

    axes: int
    origin: int | None  # None is the tool point


def full_jacobian(arm: Manipulator, frame: str, values: Mapping[Symbol, float]) -> Array:
    chain = chain_at(arm, values)
    base = jacobian_by_axes(chain)
    return np.array(base if frame == "base" else turned(tool_pose(chain).rotation.T, base))


def live_rows(arm: Manipulator, frame: str) -> tuple[int, ...]:
    """Those that are not always zero."""
    sizes = np.abs(full_jacobian(arm, frame, any_state(arm, 0, given=False))).max(axis=1)
    return tuple(row for row in ALL if sizes[row] > 1e-12)


@dataclass(frozen=True, eq=False)
class TaskJacobian:
    arm: Manipulator
    symbolic: Symbolic | None
    rows: tuple[int, ...]
    frame: str

    @cached_property
    def joints(self) -> list[int]:
        """Those that move the tool."""
        return self.arm.tool_movers

    @cached_property
    def columns(self) -> list[int]:
        """Their places among the independent joints."""
        return [self.arm.independent.index(joint) for joint in self.joints]

    @property
    def square(self) -> bool:
        return len(self.rows) == len(self.joints)

    @property
    def row_dimensions(self) -> list[Dimension]:
        return [dim.LENGTH if row in LINEAR else dim.ANGLE for row in self.rows]

    @property
    def joint_dimensions(self) -> list[Dimension]:
        return [self.arm.coordinates[self.arm.links[j].coordinate] for j in self.joints]

    @property
    def determinant_dimension(self) -> Dimension:
        lengths = self.row_dimensions.count(dim.LENGTH) - self.joint_dimensions.count(dim.LENGTH)
        return dim.LENGTH**lengths

    def picked(self, jacobian: Any) -> Rows:
        return [[jacobian[row][j] for j in self.columns] for row in self.rows]

    def at(self, values: Mapping[Symbol, float]) -> Array:
        return np.array(self.picked(full_jacobian(self.arm, self.frame, values)))

    @cached_property
    def regular(self) -> bool:
        """Whether it has full rank in a general configuration."""
        sizes = np.linalg.svd(self.at(any_state(self.arm, 0, given=False)), compute_uv=False)
        return bool(sizes[-1] > 1e-9 * sizes[0])

    @cached_property
    def matrix(self) -> Rows:
        assert self.symbolic
        return self.picked(self.symbolic.jacobians[self.frame])

    @cached_property
    def simplest(self) -> tuple[Viewpoint | None, Rows]:
        """The shortest of the matrices that have the same determinant."""
        assert self.symbolic
        written = self.symbolic.written
        forms = [(None, self.matrix), *self._equivalents()] if self.square else []
        if len(self.rows) < 3 or not forms:
            return None, self.matrix
        few = sorted(forms, key=lambda form: sum(len(e) for row in form[1] for e in row))[:6]
        return min(
            (form for form in forms if any(form is other for other in few)),
            key=lambda form: sum(len(written(entry)) for row in form[1] for entry in row),
        )

    def _equivalents(self) -> Iterator[tuple[Viewpoint, Rows]]:
        assert self.symbolic
        energies, base = self.symbolic.energies, self.symbolic.jacobians["base"]
        origins: list[int | None] = [None, *self.joints] if self.rows == ALL else [None]
        for origin in origins if self.rows in (LINEAR, ANGULAR, ALL) else ():
            point: Placement = energies.tool if origin is None else energies.poses[origin]
            lever = point.origin - energies.tool.origin
            moved = transposed(
                [[*Vector(*c[:3]) + Vector(*c[3:]).cross(lever), *c[3:]] for c in transposed(base)]
            )
            for axes in self.joints:
                rotation = energies.poses[axes].rotation.T
                yield Viewpoint(axes, origin), self.picked(turned(rotation, moved))

    @cached_property
    def minors(self) -> dict[tuple[int, ...], Poly] | None:
        """Of the largest square blocks, by the rows or columns kept. None if they are too large."""
        if not self.symbolic:
            return None
        ring = self.symbolic.ring
        try:
            ring.allowance = 5 * ALLOWANCE
            matrix = self.simplest[1]
            lines = matrix if len(self.rows) > len(self.joints) else transposed(matrix)
            choices = list(combinations(range(len(lines)), len(lines[0])))
            ring.allowance = ALLOWANCE
            found = {kept: determinant([lines[k] for k in kept]) for kept in choices}
        except TooLarge:
            return None
        finally:
            ring.allowance = float("inf")
        live = {kept: minor for kept, minor in found.items() if minor or self.square}
        small = all(len(minor) <= MOST_TERMS_FACTORED for minor in live.values())
        return live if small and len(live) <= MOST_MINORS else None

    @cached_property
    def factored_minors(self) -> dict[tuple[int, ...], Sum]:
        symbolic, minors = self.symbolic, self.minors
        return {k: factored(symbolic, m) for k, m in minors.items()} if symbolic and minors else {}

    @property
    def determinant(self) -> Sum | None:
        return next(iter(self.factored_minors.values()), None) if self.square else None

    @cached_property
    def cofactors(self) -> Rows:
        """The determinant times the inverse of the transpose."""
        assert self.symbolic
        places = range(len(self.rows))

        def cofactor(row: int, column: int) -> Poly:
            minor = [[self.matrix[i][j] for j in places if j != column] for i in places if i != row]
            return determinant(minor) * (-1) ** (row + column) if minor else one

        one = self.symbolic.ring.one
        return [[cofactor(row, column) for column in places] for row in places]

    def over_determinant(self, value: Poly, power: int = 1) -> Sum:
        """With whatever cancels cancelled, for each product of masses and rates alone."""
        symbolic, whole = self.symbolic, self.determinant
        assert symbolic and whole
        ((monomial, _),) = whole.terms.items()
        divisors = [Sum.of(a) for a, p in sorted(monomial, key=str) if a.args for _ in range(p)]
        outside = [
            place
            for place in value.places
            if not any(place in entry.places for row in self.matrix for entry in row)
            and not any(place in pair for pair in symbolic.ring.angles.values())
        ]
        found = []
        for key, part in value.split(sum(FULL << place for place in outside)).items():
            below = whole**power
            for divisor in divisors * power:
                if (less := quotient(part, symbolic.read(divisor))) is not None:
                    part, below = less, below / divisor
            found.append(symbolic.written(part) * symbolic.ring.to_sum({key: 1}) / below)
        return total(found)


def task_of(arm: Manipulator, symbolic: Symbolic | None, asked: Task) -> TaskJacobian:
    """Unless it is asked for: the first rows that are square and regular, positions first."""
    if asked.rows:
        return TaskJacobian(arm, symbolic, asked.rows, asked.frame or "base")
    choices = [
        TaskJacobian(arm, symbolic, rows, frame)
        for frame in ([asked.frame] if asked.frame else ["base", "tool"])
        for kind in (LINEAR, ALL, ANGULAR)
        if (rows := tuple(row for row in live_rows(arm, frame) if row in kind))
    ]
    if not choices:
        return TaskJacobian(arm, symbolic, ALL, "base")
    fitting = (task for task in choices if task.square and task.regular)
    return next(fitting, choices[len(choices[0].joints) > 4 and len(choices) > 1])


def determinant(matrix: Sequence[Sequence[Poly]]) -> Poly:
    """By cofactors, with each minor worked out once."""

    @cache
    def minor(columns: tuple[int, ...]) -> Poly:
        row = matrix[len(matrix) - len(columns)]
        if len(columns) == 1:
            return row[columns[0]]
        terms = (
            row[column] * minor(columns[:k] + columns[k + 1 :]) * (-1) ** k
            for k, column in enumerate(columns)
            if row[column]
        )
        return sum(terms, row[0].ring.zero)

    return minor(tuple(range(len(matrix))))


def factored(symbolic: Symbolic, value: Poly) -> Sum:
    """As one product."""
    if not value:
        return ZERO
    whole = product(hold(_primitive(symbolic.written(factor))) for factor in factors(value))
    back = symbolic.read(whole)
    monomial = max(value.terms)
    if monomial in back.terms:
        scale = Fraction(value.terms[monomial], back.terms[monomial])
        if back * scale == value:
            return whole * scale
    return hold(symbolic.written(value))


def _primitive(value: Sum) -> Sum:
    """With whole coefficients that share no divisor, and the simplest term positive."""
    sizes = list(value.terms.values())
    scale = Fraction(lcm(*(c.denominator for c in sizes)), gcd(*(c.numerator for c in sizes)))
    simplest = min(value, key=lambda term: (len(term.symbols), len(term.atoms), str(-term * term)))
    lean = sum(1 if c > 0 else -1 for c in sizes) or (-1 if simplest.negative else 1)
    return value * (scale if lean > 0 else -scale)
