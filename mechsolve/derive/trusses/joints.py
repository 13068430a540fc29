"""The method of joints: the order in which a determinate truss is solved, and its formulae."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
from sympy import Symbol

from mechsolve.algebra.linear import cofactor, determinant
from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold, total
from mechsolve.algebra.tidy import compact, simplest, size
from mechsolve.derive.trusses.formulae import LONGEST, Formulae
from mechsolve.model.structure import Structure

MOST_MEMBERS = 48  # for which the order is worked out
MOST_LENGTHS = 8  # that can be given a name

Unknown = str | tuple[str, int]  # a member, or a support's node and axis


class Balance(NamedTuple):
    """Σ coefficient × unknown + load = 0. A member's unknown is its force over its length."""

    coefficients: Mapping[Unknown, Sum]
    load: Sum


class Cut(NamedTuple):
    """A free body, and the forces that its balances give."""

    joint: str | None  # None for the whole truss
    unknowns: tuple[Unknown, ...]
    balances: tuple[Balance, ...]  # as many as there are unknowns


def joint_balance(structure: Structure, node: str, axis: int) -> Balance:
    coefficients: dict[Unknown, Sum] = {}
    for name, member in structure.members.items():
        if node in member.between and (span := compact(structure.span(member)[axis])):
            coefficients[name] = span if node == member.between[0] else -span
    if axis in structure.supports.get(node, ()):
        coefficients[node, axis] = ONE
    return Balance(coefficients, structure.loads[node][axis] if node in structure.loads else ZERO)


def pivot(structure: Structure) -> str:
    """The support about which moments are taken."""
    return max(structure.supports, key=lambda node: len(structure.supports[node]))


def moment_arm(structure: Structure, node: str, axis: int) -> Sum:
    """Of a force along an axis, about the pivot; positive if it turns anticlockwise."""
    arm = structure.nodes[node][1 - axis] - structure.nodes[pivot(structure)][1 - axis]
    return compact(arm if axis else -arm)


def _whole(structure: Structure) -> list[Balance]:
    held = [(node, axis) for node, axes in structure.supports.items() for axis in sorted(axes)]
    loads = structure.loads.items()
    moment = total(moment_arm(structure, n, axis) * f[axis] for n, f in loads for axis in (0, 1))
    return [
        *(
            Balance({own: ONE for own in held if own[1] == axis}, total(f[axis] for _, f in loads))
            for axis in (0, 1)
        ),
        Balance({own: moment_arm(structure, *own) for own in held}, moment),
    ]


def cuts(structure: Structure) -> list[Cut]:
    """As far as it goes. It stops where the joints that are left must be solved together."""
    if len(structure.members) > MOST_MEMBERS:
        return []
    bodies: dict[str | None, list[Balance]] = {
        node: [joint_balance(structure, node, axis) for axis in range(structure.axes)]
        for node in structure.nodes
    }
    if structure.axes == 2 and sum(map(len, structure.supports.values())) == 3:
        bodies = {None: _whole(structure), **bodies}
    found: list[Cut] = []
    known: set[Unknown] = set()
    while cut := next(_solvable(bodies, known, structure.typical), None):
        found.append(cut)
        known |= set(cut.unknowns)
    return found


def _solvable(
    bodies: Mapping[str | None, list[Balance]], known: set[Unknown], values: Mapping[Symbol, float]
) -> Iterator[Cut]:
    for joint, balances in bodies.items():
        unknowns = tuple({u: None for b in balances for u in b.coefficients if u not in known})
        for some in combinations(balances, len(unknowns)) if unknowns else ():
            matrix = np.array(
                [[evaluate(b.coefficients.get(u, ZERO), values) for u in unknowns] for b in some]
            )
            if abs(np.linalg.det(matrix)) > 1e-9 * np.linalg.norm(matrix, axis=0).prod():
                yield Cut(joint, unknowns, some)


def lengths_of(structure: Structure) -> dict[str, Sum] | None:
    """In the author's names; None if there are too many different ones."""
    shapes = {
        frozenset(compact(hold(part) ** 2) for part in structure.span(member))
        for member in structure.members.values()
        if sum(map(bool, structure.span(member))) > 1
    }
    if len(shapes) > MOST_LENGTHS:
        return None
    formulae = Formulae(structure)
    return {name: formulae.written_out(length) for name, length in formulae.lengths.items()}


def forces_of(
    structure: Structure, order: list[Cut], lengths: Mapping[str, Sum]
) -> dict[Unknown, Sum]:
    """The member forces and the reactions, for as long as their formulae are short."""
    solved: dict[Unknown, Sum] = {}
    for _, unknowns, balances in order:
        matrix = [
            [hold(structure.expanded(b.coefficients.get(u, ZERO))) for u in unknowns]
            for b in balances
        ]
        rests = [
            b.load + total(hold(c) * solved[u] for u, c in b.coefficients.items() if u in solved)
            for b in balances
        ]
        below = hold(compact(determinant(matrix)))
        for j, unknown in enumerate(unknowns):
            above = total(cofactor(matrix, i, j) * rest for i, rest in enumerate(rests))
            value = hold(compact(-structure.expanded(above))) / below
            solved[unknown] = simplest(value, structure.typical)
        if max(size(solved[unknown]) for unknown in unknowns) > LONGEST:
            break
    return {
        unknown: simplest(hold(value) * lengths[unknown], structure.typical)
        if isinstance(unknown, str)
        else value
        for unknown, value in solved.items()
    }
