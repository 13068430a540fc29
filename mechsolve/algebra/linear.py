"""Small symbolic linear algebra."""

from collections.abc import Iterable, Sequence

from sympy import Symbol

from mechsolve.algebra.sums import ONE, Sum, hold, symbol, total
from mechsolve.algebra.tidy import compact, size, tidy
from mechsolve.algebra.zero import exactly_zero

Matrix = Sequence[Sequence[Sum]]


def jacobian(rows: Iterable[Sum], variables: Sequence[Symbol]) -> list[list[Sum]]:
    return [[tidy(row.diff(variable)) for variable in variables] for row in rows]


def determinant(matrix: Matrix) -> Sum:
    if not matrix:
        return ONE
    return total(entry * cofactor(matrix, 0, j) for j, entry in enumerate(matrix[0]) if entry)


def cofactor(matrix: Matrix, row: int, column: int) -> Sum:
    minor = [
        [entry for j, entry in enumerate(entries) if j != column]
        for i, entries in enumerate(matrix)
        if i != row
    ]
    return determinant(minor) * (-1) ** (row + column)


def solve_in_turn(
    residuals: Sequence[Sum], unknowns: Sequence[Symbol], variables: Iterable[Symbol] = ()
) -> tuple[dict[Symbol, Sum], list[Sum]]:
    """Solve residual = 0 by substitution, for unknowns that enter linearly.

    A coefficient that holds one of the `variables` could vanish, so it is never a pivot. Unknowns
    are tried in their order. Returns the solutions, and the residuals that were left unsolved.
    """
    barred = {*unknowns, *variables}
    solved: dict[Symbol, Sum] = {}
    left = list(residuals)
    while True:
        pivots = [
            (rank, size(slope), index, unknown, slope)
            for index, residual in enumerate(left)
            for rank, unknown in enumerate(unknowns)
            if (slope := residual.diff(unknown))
            and not slope.has(barred)
            and not exactly_zero(slope)
        ]
        if not pivots:
            return solved, [residual for residual in left if not exactly_zero(residual)]
        *_, index, unknown, slope = min(pivots, key=lambda pivot: pivot[:3])
        value = {unknown: tidy(-left.pop(index).at_zero([unknown]) / hold(compact(slope)))}
        solved = {name: tidy(known.subs(value)) for name, known in solved.items()} | value
        left = [residual.subs(value) for residual in left]


def elimination_steps(
    matrix: Matrix, load: Sequence[Sum], unknowns: Sequence[Symbol]
) -> dict[Symbol, Sum]:
    """Gaussian elimination as definitions, to be compiled. It needs a positive definite matrix."""
    steps: dict[Symbol, Sum] = {}

    def named(value: Sum) -> Sum:
        if value.number is not None:
            return value
        steps[name := symbol(f"_step{len(steps)}")] = value
        return Sum.of(name)

    rows = [[*map(named, row), named(entry)] for row, entry in zip(matrix, load, strict=True)]
    for k, pivot in enumerate(rows):
        for row in rows[k + 1 :]:
            if row[k]:
                factor = named(row[k] / pivot[k])
                row[k + 1 :] = [
                    named(a - factor * b) for a, b in zip(row[k + 1 :], pivot[k + 1 :], strict=True)
                ]
    for k, row in enumerate(rows):
        later = total(
            entry * name for entry, name in zip(row[k + 1 : -1], unknowns[k + 1 :], strict=True)
        )
        steps[unknowns[k]] = named(row[-1] - later) / row[k]
    return steps
