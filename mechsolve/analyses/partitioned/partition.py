"""The Jacobian at the start, its pivots, and the influence coefficients."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from mechsolve.analyses import matrices
from mechsolve.analyses.matrices import Cell, MatrixTable, Pattern
from mechsolve.analyses.partitioned.cartesian import Cartesian, Method
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.quantities import Unit
from mechsolve.numerics.partitioning.pivoting import eliminate
from mechsolve.numerics.partitioning.system import Array
from mechsolve.verify.partitioned.jacobian import AGREEMENT, by_differences, pivot_ratio
from mechsolve.verify.steps import Domain

NARROW = 3  # independent coordinates, of an H that is printed transposed if there is room
LONGEST = 54  # rows of a narrow H, whose parts then stand abreast
_CLOSELY = Domain.at({}, tolerance=AGREEMENT)


@dataclass(frozen=True)
class Influence:
    largest: Step
    idle: list[Name]  # the independent coordinates that move no other
    matrix: MatrixTable | Pattern
    abreast: bool


@dataclass(frozen=True)
class Partition(View):
    template = "partitioned/partition"

    method: Method
    length: Step
    rank: int
    least_pivot: Step  # over the greatest
    redundant: int
    freedoms: Step  # n − rank = so many
    independent: list[Name]
    driven: bool
    jacobian: MatrixTable | Pattern
    influence: Influence | None  # None if every coefficient is zero


@dataclass(frozen=True)
class Unconstrained(View):
    template = "partitioned/unconstrained"


def view(cartesian: Cartesian) -> Partition | None:
    """None if nothing is constrained."""
    page, start, names = cartesian.page, cartesian.start, cartesian.columns
    kinematics, system = start.kinematics, start.kinematics.system
    rows, dependent, independent = kinematics.partition
    if not rows:
        return None
    unit = _length_unit(cartesian)
    sizes = np.array([1 if own.is_angle else unit.in_si for own in start.model.frames.coordinates])
    per = [[system.length if row.is_angle else unit.in_si] for row in start.model.rows]
    scaled = system.scaled_jacobian(start.time, start.pose.q)
    jacobian = _cleaned(system.table(start.time, start.pose.q)[:, :-2] * sizes / per, scaled)
    square = scaled[np.ix_(rows, dependent)]
    order = eliminate(square)
    cells = list(zip(order.rows, order.columns, strict=True))
    least = numbers.number(order.pivots.min() / order.pivots.max(), 2)
    difference = m.of(len(names)) - kinematics.rank
    return Partition(
        cartesian.method,
        length=page.alone(numbers.quantity(system.length, unit), system.length, page.given),
        rank=kinematics.rank,
        least_pivot=page.alone(least, pivot_ratio(square, cells), _CLOSELY),
        redundant=len(start.model.rows) - kinematics.rank,
        freedoms=page.step(difference, m.of(len(independent)), on=page.given),
        independent=[names[index] for index in independent],
        driven=bool(start.model.mechanism.motion),
        jacobian=_jacobian(cartesian, jacobian, {(rows[i], dependent[j]) for i, j in cells}, unit),
        influence=_influence(cartesian, jacobian, sizes, unit) if independent else None,
    )


def _length_unit(cartesian: Cartesian) -> Unit:
    """One in which the lever arms have no leading zeros."""
    unit = cartesian.model.mechanism.units.coherent(dim.LENGTH)
    length = cartesian.start.kinematics.system.length
    return numbers.handy_unit(unit, length / 10) if unit.text == "m" else unit


def _cleaned(matrix: Array, scaled: Array) -> Array:
    """Without the rounding that stands for zeros. `scaled` is the same in pure numbers."""
    return np.where(abs(scaled) > 1e-9, matrix, 0.0)


def _jacobian(
    cartesian: Cartesian, values: Array, pivots: set[Cell], unit: Unit
) -> MatrixTable | Pattern:
    page, start, letter = cartesian.page, cartesian.start, cartesian.method.constraints
    checked = by_differences(start, unit.in_si)
    labels: list[Phrase | str] = [
        "" if place else Phrase("partitioned.owner", owner=cartesian.owner(index))
        for _, group in groupby(enumerate(start.model.rows), key=lambda row: row[1].owner)
        for place, (index, _) in enumerate(group)
    ]
    fills_in = not all(values[cell] for cell in pivots)
    caption = Phrase("partitioned.jacobian", constraints=letter, unit=unit, fills_in=fills_in)
    if table := matrices.table(
        page, values, checked, labels, cartesian.columns, caption, marked=pivots, on=_CLOSELY
    ):
        return table
    page.alone(letter.meaning(values), checked, _CLOSELY)
    # Each body is named once, over the middle one of its columns.
    bodies = [
        Name(str(cartesian.numbers[str(own.owner)]), font=Font.SANS) if own.kind == "y" else None
        for own in start.model.frames.coordinates
    ]
    free, filled = start.kinematics.partition.independent, int(np.count_nonzero(values))
    caption = Phrase("partitioned.pattern", constraints=letter, filled=filled, free=bool(free))
    return matrices.pattern(values, labels, bodies, caption, pivots, free)


def _influence(cartesian: Cartesian, jacobian: Array, sizes: Array, unit: Unit) -> Influence | None:
    """Without its columns of zeros. With the Jacobian as it is printed, Φ_u H = −Φ_v."""
    page, start, kinematics = cartesian.page, cartesian.start, cartesian.start.kinematics
    dependent, independent = kinematics.dependent, kinematics.independent
    scaled = kinematics.influence(start.pose)
    entries = start.pose.tangent[dependent, :-2] * sizes[independent] / sizes[dependent, None]
    values, own = _cleaned(entries, scaled), jacobian[kinematics.rows]
    H = Name("H", means=values)
    by_u, by_v = (Name("Phi", means=own[:, part]) for part in (dependent, independent))
    page.step(by_u * H, -by_v, on=_CLOSELY)
    acts = values.any(axis=0)
    if not acts.any():
        return None
    rows = [cartesian.columns[index] for index in dependent]
    columns = [cartesian.columns[index] for index in independent[acts]]
    pure = kinematics.system.scaled_jacobian(start.time, start.pose.q)[kinematics.rows]
    solved = np.linalg.lstsq(pure[:, dependent], pure[:, independent])[0]
    # Where two assemblies meet, Φ_u is singular, and H is that of the one that is followed.
    largest = np.max(abs(scaled if start.pose.nodes else solved))
    return Influence(
        page.alone(numbers.number(abs(scaled).max()), largest, _CLOSELY),
        [cartesian.columns[index] for index in independent[~acts]],
        *_influence_matrix(cartesian, values[:, acts], rows, columns, unit),
    )


def _influence_matrix(
    cartesian: Cartesian, values: Array, rows: Sequence[Name], columns: Sequence[Name], unit: Unit
) -> tuple[MatrixTable | Pattern, bool]:
    """And whether it is so long and narrow that its parts should stand abreast."""
    page, narrow = cartesian.page, len(columns) <= NARROW
    if narrow:
        caption = Phrase("partitioned.influence", transposed=True, unit=unit)
        table = matrices.table(
            page, values.T, np.transpose(values), columns, rows, caption, fewest=3
        )
        if table:
            return table, False
    caption = Phrase("partitioned.influence", transposed=False, unit=unit)
    most = LONGEST if narrow else matrices.MOST_ROWS
    if table := matrices.table(page, values, values, rows, columns, caption, most_rows=most):
        return table, narrow
    return matrices.pattern(values.T, columns, rows, Phrase("partitioned.influence_pattern")), False
