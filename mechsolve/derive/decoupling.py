"""Solves M q'' = b for the accelerations, by Cramer's rule on each coupled block."""

from collections.abc import Sequence
from typing import NamedTuple

from mechsolve.algebra.linear import Matrix, cofactor, determinant
from mechsolve.algebra.sums import Sum, common_factor, hold, total
from mechsolve.algebra.tidy import cleared_ratio, compact, divide_exactly, size, tidy

MAX_BLOCK = 3


class Ratio(NamedTuple):
    numerator: Sum
    denominator: Sum

    @property
    def value(self) -> Sum:
        return hold(self.numerator) / self.denominator


class Block(NamedTuple):
    """Coordinates, by index, that the mass matrix couples. A large block is left unsolved."""

    members: tuple[int, ...]
    determinant: Sum | None
    accelerations: tuple[Ratio, ...]


def decouple(mass: Matrix, load: Sequence[Sum]) -> list[Block]:
    blocks = []
    for members in _coupled(mass):
        if len(members) > MAX_BLOCK:
            blocks.append(Block(members, None, ()))
            continue
        matrix = [[mass[i][j] for j in members] for i in members]
        plain = compact(determinant(matrix))
        grouped = tidy(determinant([[hold(entry) for entry in row] for row in matrix]))
        denominator = min(plain, grouped, key=size)
        ratios = (
            _cramer(matrix, [load[i] for i in members], column, denominator)
            for column in range(len(members))
        )
        blocks.append(Block(members, denominator, tuple(ratios)))
    return blocks


def _coupled(mass: Matrix) -> list[tuple[int, ...]]:
    groups: list[set[int]] = []
    for i, row in enumerate(mass):
        linked = {i} | {j for j, entry in enumerate(row) if entry}
        touching = [group for group in groups if group & linked]
        groups = [group for group in groups if group not in touching] + [linked.union(*touching)]
    return sorted(tuple(sorted(group)) for group in groups)


def _cramer(matrix: Matrix, load: list[Sum], column: int, denominator: Sum) -> Ratio:
    cofactors = [tidy(cofactor(matrix, row, column)) for row in range(len(matrix))]
    pairs = list(zip(cofactors, load, strict=True))
    numerators = [
        tidy(total(factor * entry for factor, entry in pairs)),
        total(hold(factor) * hold(entry) for factor, entry in pairs),
    ]
    forms = [_lowest_terms(numerator, denominator) for numerator in numerators[: len(matrix)]]
    return min(forms, key=lambda form: size(hold(form.numerator)) + size(form.denominator))


def _lowest_terms(numerator: Sum, denominator: Sum) -> Ratio:
    if not numerator:
        return Ratio(numerator, Sum.of(1))
    numerator, denominator = cleared_ratio(numerator, denominator)
    below = common_factor(denominator)
    quotient = divide_exactly(numerator, denominator / below) if len(denominator) > 1 else None
    return Ratio(
        *cleared_ratio(*((numerator, denominator) if quotient is None else (quotient, below)))
    )
