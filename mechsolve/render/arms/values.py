"""An arm's results as numbers with their units: alone, in matrices, and link by link."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.spatial import Vector
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit
from mechsolve.render import tables
from mechsolve.render.arms import arrays
from mechsolve.render.arms.arrays import Item
from mechsolve.render.arms.notation import link_vector
from mechsolve.render.arms.page import ArmPage, leaves
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Block
from mechsolve.verify.arms.facts import Fact, fact

MOST_COLUMNS = 12  # of a printed matrix; a larger one is left to results.json
MOST_ABREAST = 10  # amsmath allows no more
DIMENSIONS = {
    "spin": dim.RATE,
    "spin_rate": dim.RATE**2,
    "velocity": dim.SPEED,
    "acceleration": dim.ACCELERATION,
    "centre": dim.ACCELERATION,
    "resultant": dim.FORCE,
    "couple": dim.TORQUE,
    "force": dim.FORCE,
    "moment": dim.TORQUE,
}


def unit_of(page: ArmPage, dimension: Dimension | None) -> Unit:
    """A result with no dimension is a ratio here, never an angle."""
    return page.unit(None if dimension == dim.NUMBER else dimension)


def quantity(page: ArmPage, value: float, dimension: Dimension | None) -> str:
    unit = unit_of(page, dimension)
    return numbers.with_unit(digits(value / unit.in_si), unit.text)


def stated(page: ArmPage, value: Sum, dimension: Dimension) -> str:
    """A given value: its formula, or its number with a unit."""
    if value.symbols:
        return page.tex(value)
    return page.quantity(evaluate(value, {}), dimension, trim=True)


def digits(value: float, largest: float = 0.0) -> str:
    """Among larger numbers, a small one is rounded so as to need no power of ten."""
    if 0.1 <= largest < 1e5 and abs(value) < 1e-3 and round(value, 5):
        return f"{value:.5f}"
    # A value that three figures give exactly needs no zeros to fill them.
    return numbers.number(value, trim=float(f"{value:.3g}") == float(f"{value:.10g}"))


def block(page: ArmPage, known: Fact) -> Block:
    """A column or a matrix."""
    is_column = not isinstance(known.numbers[0], list)
    rows, kinds = ([[e] for e in p] if is_column else p for p in (known.numbers, known.dimensions))
    pairs = [list(zip(*pair, strict=True)) for pair in zip(rows, kinds, strict=True)]
    used = {dimension for row in pairs for value, dimension in row if value}
    if is_column and len(used) > 1:
        return arrays.column(quantity(page, *row[0]) for row in pairs)
    if len(used) > 1:
        coherent = page.arm.units.coherent
        cells = [[digits(value / coherent(own).in_si) for value, own in row] for row in pairs]
        system = "slug, ft, s" if page.arm.units.customary else "SI"
        return arrays.product(arrays.matrix(cells, True), rf"\ \text{{({system})}}")
    unit = unit_of(page, used.pop() if used else None)
    scaled, scale = np.array(rows) / unit.in_si, ""
    largest = abs(scaled).max() * (len(rows[0]) > 3)
    if 0 < largest < 0.1:
        power = 3 * int(np.log10(largest) // 3)
        scaled, largest, scale = scaled / 10**power, largest / 10**power, rf"\times10^{{{power}}}\ "
    cells = [[digits(value, largest) for value in row] for row in scaled.tolist()]
    return arrays.product(arrays.matrix(cells, True), scale + numbers.unit(unit.text))


def valued(page: ArmPage, name: str, known: Fact, always: bool = False) -> list[Item]:
    """Nothing if the file gives no state to work at, unless the result needs none."""
    if known.numbers is None or not (page.at_state or always):
        return []
    flat = list(leaves(known.numbers))
    if len(flat) == 1:
        return [arrays.equal(name, quantity(page, flat[0], next(leaves(known.dimensions))))]
    if max(np.shape(known.numbers)) > MOST_COLUMNS:
        return []
    whole, count = block(page, known), np.size(known.numbers[0])
    if whole.width <= arrays.WIDEST and count <= MOST_ABREAST:
        return [arrays.equal(name, whole)]
    each = -(-count // max(2, int(whole.width // (arrays.WIDEST - 130) + 1)))
    return [
        arrays.equal(
            rf"\text{{columns {k + 1}--{min(k + each, count)} of }}{name}",
            block(page, _columns(known, slice(k, k + each))),
        )
        for k in range(0, count, each)
    ]


def _columns(known: Fact, kept: slice) -> Fact:
    dimensions, values = ([row[kept] for row in p] for p in (known.dimensions, known.numbers))
    return Fact(dimensions, None, values)


def by_joint(page: ArmPage, values: Sequence[float]) -> list[Item]:
    """The independent joints' efforts, side by side."""
    efforts = [page.tex(page.arm.efforts[j]) for j in page.arm.independent]
    rows = zip(efforts, values, page.arm.freedoms.values(), strict=True)
    return [arrays.equal(n, quantity(page, value, dim.ENERGY / own)) for n, value, own in rows]


def effort_ranges(page: ArmPage, ranges: Mapping[int, Fact]) -> list[str]:
    found = []
    for joint, own in ranges.items():
        low, high = (quantity(page, *end) for end in zip(own.numbers, own.dimensions, strict=True))
        found.append(rf"{low}\le {page.tex(page.arm.efforts[joint])}\le {high}")
    return found


def unit_cell(unit: Unit) -> str:
    return f"${numbers.unit(unit.text)}$" if unit.text else ""


def link_table(
    page: ArmPage, columns: Sequence[tuple[str, Unit, Sequence[float]]], caption: str
) -> str:
    """Each column is its name, its unit and a value for every link."""
    head = [["Link", *(f"${name}$" for name, _, _ in columns)]]
    head += [["", *(unit_cell(unit) for _, unit, _ in columns)]]
    scaled = np.array([np.array(values) / unit.in_si for _, unit, values in columns])
    rows = [
        [str(n), *(f"${digits(value, abs(scaled).max())}$" for value in row)]
        for n, row in enumerate(scaled.T, 1)
    ]
    return tables.table(head, rows, caption)


def vector_table(
    page: ArmPage, steps: Mapping[tuple[str, int], Vector], names: Sequence[str], caption: str
) -> str:
    columns: list[Any] = []
    for what in names:
        cleaned = fact(None, None, [list(steps[what, i]) for i in range(len(page.arm.links))])
        unit = page.unit(DIMENSIONS[what])
        for axis, values in enumerate(zip(*cleaned.numbers, strict=True)):
            columns.append((link_vector(what, "", axis), unit, values))
    return link_table(page, columns, caption)
