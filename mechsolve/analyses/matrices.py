"""The one way to print a matrix or a column, in symbols or in numbers.

The left side of each equation must mean the checked matrix. A name that stands in for an entry or
a block takes its meaning from there, so every printed entry is compared with that matrix.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from mechsolve.analyses.page import Member, Page
from mechsolve.document import mathematics as m
from mechsolve.document import numbers
from mechsolve.document.mathematics import Font, Math, Meaning, Name, Number
from mechsolve.document.metrics import LINE, RELATION, TEXT_WIDTH, width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.subscripts import subscript
from mechsolve.document.words import Phrase
from mechsolve.model.quantities import Unit
from mechsolve.verify.reading import Misprint, Point, Reading, entry_of, meant, read
from mechsolve.verify.steps import Domain

WIDEST = LINE - 44  # points, of a matrix that has a line to itself
MOST_ABREAST = 10  # columns of one printed matrix
MOST_NUMBERS = 12  # rows or columns of a matrix of numbers that is printed as an equation
MOST_ROWS = 34  # of a table
SMALLEST_TYPE, LEAST_GAP, ROW_NAMES = 0.78, 3.2, 48.0  # a table at its tightest

NO_UNIT = Unit("", 1.0)
ZERO_COLUMN = Name("0", font=Font.BOLD, means=0)

Cell: TypeAlias = tuple[int, int]
EntryName: TypeAlias = Name | m.Derivative
Heading: TypeAlias = Name | Step | Phrase | str
Digits: TypeAlias = Callable[[float, float], Number]  # from a value and the largest beside it


def part_of(whole: Math, rows: int | slice, columns: int | slice = 0) -> Meaning:
    """What an entry or a block stands for. Its rounding is judged against the whole."""

    def meaning(point: Point) -> Reading:
        value, size = read(whole, point)
        try:
            part = np.atleast_2d(value)[rows, columns] if np.ndim(value) else value
        except IndexError:
            raise Misprint("a subscript points outside its matrix") from None
        if np.size(part) == 1:
            return Reading(np.asarray(part).item(), size)
        return Reading(part if part.ndim == 2 else part.reshape(-1, 1), size)

    return meaning


def subscripted(stem: Name, marks: str) -> Name:
    """M₁₂ from M; and from a stem that has a subscript, M with x,12."""
    own = stem.sub if isinstance(stem.sub, tuple) else (stem.sub,)
    return replace(stem, sub=(*own, ",", marks) if stem.sub else marks)


def fitting(*members: Math | None) -> list[Math]:
    """Those middle steps that are there, and not too wide for a line."""
    return [member for member in members if member is not None and width(member) <= WIDEST]


# In symbols.


def matrix(
    page: Page,
    name: Math,
    rows: Sequence[Sequence[Member]],
    entry: Name | Callable[[int, int], EntryName],
    *working: Math | None,
    on: Domain | None = None,
    label: str | None = None,
) -> list[Step]:
    """name = working = matrix. The longest entries give way to their names, and are listed below.

    `entry` is the stem of those names, or makes one from its row and column, counted from 0.
    """
    cells = [[page.laid_out(value) for value in row] for row in rows]
    square = len(cells) == len(cells[0])
    kept, named = [list(row) for row in cells], {}
    places = [(i, j) for i, row in enumerate(cells) for j in range(len(row))]
    room = min(WIDEST, LINE - width(name) - RELATION - 8)
    for i, j in sorted(places, key=lambda place: -width(cells[place[0]][place[1]])):
        if width(m.matrix(kept)) <= room:
            break
        row, place = (j, i) if square and i > j and cells[i][j] == cells[j][i] else (i, j)
        marks = subscript(row, place)
        own = subscripted(entry, marks) if isinstance(entry, Name) else entry(row, place)
        # It means the entry that its subscript points to, so a wrong subscript is a false step.
        kept[i][j] = named[row, place] = replace(own, means=part_of(name, *entry_of(marks)))
    return [
        page.step(name, *fitting(*working), m.matrix(kept), on=on, label=label),
        *(page.step(named[i, j], cells[i][j], on=on) for i, j in sorted(named)),
    ]


def column(
    page: Page,
    name: Math,
    values: Sequence[Member],
    entries: Name | Sequence[EntryName],
    *working: Math | None,
    on: Domain | None = None,
    label: str | None = None,
) -> list[Step]:
    """name = working = column; or entry by entry, if it has only one or is too wide.

    `entries` are the entries' names, or their stem.
    """
    cells, steps = [page.laid_out(value) for value in values], fitting(*working)
    zero = m.of(0)
    if all(cell == zero for cell in cells):
        return [page.step(name, *steps, ZERO_COLUMN, on=on, label=label)]
    if cells[1:] and width(m.column(cells)) <= WIDEST:
        return [page.step(name, *steps, m.column(cells), on=on, label=label)]
    if isinstance(entries, Name):
        entries = [subscripted(entries, subscript(k)) for k in range(len(cells))]
    names = [replace(own, means=part_of(name, k)) for k, own in enumerate(entries)]
    pairs = list(zip(names, cells, strict=True))
    lines = [page.step(own, cell, on=on) for own, cell in pairs if cell != zero]
    if zeros := [own for own, cell in pairs if cell == zero]:
        lines.append(page.step(*zeros, zero, on=on))
    head = [page.step(name, *steps, on=on)] if steps else []
    return [*head, *lines[:-1], lines[-1].numbered(label)]


# In numbers.


def three_figures(value: float, largest: float = 0.0) -> Number:
    """Among larger numbers, a small one is rounded so as to need no power of ten."""
    if 0.1 <= largest < 1e5 and abs(value) < 1e-3 and (rounded := round(value, 5)):
        figures = math.floor(math.log10(abs(rounded))) + 6
        return Number(f"{value:.5f}", value, figures=figures)
    # A value that three figures give exactly needs no zeros to fill them.
    return numbers.number(value, trim=float(f"{value:.3g}") == float(f"{value:.10g}"))


def four_figures(value: float, largest: float = 0.0) -> Number:
    """For a matrix that later arithmetic uses."""
    return numbers.number(value, 4, trim=True)


def in_unit(
    value: float, unit: Unit, largest: float = 0.0, digits: Digits = three_figures
) -> Number:
    """A number whose unit is printed elsewhere. `value` and `largest` are in SI."""
    printed = digits(value / unit.in_si, largest / unit.in_si)
    return replace(printed, value=value, scale=unit.in_si)


def common_power(values: np.ndarray, tabled: bool = False) -> int:
    """The power of ten to take out of an array, so that its entries are short.

    In a table, which has little room, few entries may need a power of their own.
    """
    sizes = abs(values[values != 0])
    if not sizes.size:
        return 0
    largest, small = sizes.max(), np.percentile(sizes, 10) < 0.001
    short = largest >= 0.01 and not small if tabled else largest >= 0.01 or sizes.min() >= 0.001
    if short and largest < 1e4:
        return 0
    spread = math.log10(sizes.max() / np.median(sizes))
    return math.floor(math.log10(sizes.max()) + 1e-9) - min(2, math.ceil(spread))


def block(page: Page, values: Any, units: Any = NO_UNIT, digits: Digits = three_figures) -> Math:
    """A column or a matrix of values in SI, with a common power of ten and its unit after it.

    `units` is one unit, or one for each entry. Unlike units in a matrix must be coherent ones.
    """
    array = _as_matrix(values)
    each = _units(units, array)
    used = {unit for unit, value in zip(each.flat, array.flat, strict=True) if value}
    if len(used) > 1 or array.size == 1:
        pairs = [list(zip(*row, strict=True)) for row in zip(array.tolist(), each, strict=True)]
        if array.shape[1] > 1:
            cells = ([in_unit(*pair, digits=digits) for pair in row] for row in pairs)
            system = "(slug, ft, s)" if page.system.units.customary else "(SI)"
            return m.InUnits(m.matrix(cells), unit=system)
        entries = [
            replace(in_unit(value, unit, digits=digits), unit=unit.text if value else "")
            for ((value, unit),) in pairs
        ]
        return m.column(entries) if entries[1:] else entries[0]
    unit = used.pop() if used else NO_UNIT
    power = common_power(array / unit.in_si)
    scaled = array / unit.in_si / 10.0**power
    largest = abs(scaled).max() if array.shape[1] > 3 else 0.0
    printed = m.matrix([digits(value, largest) for value in row] for row in scaled.tolist())
    return m.InUnits(printed, power, unit.text, unit.in_si)


def numeric(
    page: Page,
    name: Math,
    values: Any,
    units: Any = NO_UNIT,
    *working: Math | None,
    on: Domain | None = None,
    label: str | None = None,
    digits: Digits = three_figures,
    scale: float = 0.0,
) -> list[Step]:
    """name = working = numbers. A wide matrix is cut into blocks of columns.

    It is empty if the matrix is too large for that: see `table`.
    """
    array, on = _as_matrix(values), on or page.given
    if max(array.shape) > MOST_NUMBERS:
        return []
    whole, count, steps = block(page, array, units, digits), array.shape[1], fitting(*working)
    if width(whole) <= WIDEST and count <= MOST_ABREAST:
        return [page.step(name, *steps, whole, on=on, label=label, scale=scale)]
    if not isinstance(name, Name):
        return []
    each = math.ceil(count / max(2, width(whole) // (WIDEST - 70) + 1))
    cuts = [slice(k, min(k + each, count)) for k in range(0, count, each)]
    names = [
        subscripted(name, f"{subscript(cut.start)}:{cut.stop}").meaning(
            part_of(name, slice(None), cut)
        )
        for cut in cuts
    ]
    parts = (block(page, array[:, cut], _units(units, array)[:, cut], digits) for cut in cuts)
    return [
        page.step(name, *steps, m.matrix([names]), on=on, label=label),
        *(page.step(*sides, on=on, scale=scale) for sides in zip(names, parts, strict=True)),
    ]


def _as_matrix(values: Any) -> np.ndarray:
    array = np.array(values, dtype=float)
    return array if array.ndim == 2 else array.reshape(-1, 1)


def _units(units: Any, array: np.ndarray) -> np.ndarray:
    def leaves(nested: Any) -> list[Unit]:
        return [nested] if isinstance(nested, Unit) else [u for n in nested for u in leaves(n)]

    flat = [units] * array.size if isinstance(units, Unit) else leaves(units)
    return np.fromiter(flat, dtype=object).reshape(array.shape)


# Too large for an equation.


@dataclass(frozen=True)
class MatrixTable(View):
    """A matrix with named rows and columns. A zero is None, and prints as a dot."""

    template = "blocks/matrix-table"

    rows: Sequence[Heading]
    columns: Sequence[Heading]
    cells: list[list[Step | None]]
    caption: Phrase


@dataclass(frozen=True)
class Pattern(View):
    """Where a matrix is not zero."""

    template = "blocks/matrix-pattern"

    rows: Sequence[Heading | None]
    columns: Sequence[Heading | None]
    entries: list[Cell]
    marked: list[Cell]
    shaded: list[int]  # columns
    caption: Phrase


def table(
    page: Page,
    values: Any,
    equals: Meaning,
    rows: Sequence[Heading],
    columns: Sequence[Heading],
    caption: Phrase,
    *,
    marked: Collection[Cell] = (),
    scales: Any = 1.0,
    most_rows: int = MOST_ROWS,
    fewest: int = 2,
    on: Domain | None = None,
) -> MatrixTable | None:
    """Three figures where there is room for them; None if even the `fewest` do not fit.

    `equals` is the checked matrix, and `scales` the size in SI of each entry's unit.
    """
    array, on = _as_matrix(values), on or page.given
    if len(array) > most_rows:
        return None
    sizes = np.broadcast_to(scales, array.shape)
    heads = [width(head) if isinstance(head, Name | Step) else 20.0 for head in columns]
    gap = LEAST_GAP + (2 if marked else 0)
    for figures in range(3, fewest - 1, -1):
        cells: list[list[Math]] = [
            [numbers.quantity(x, Unit("", s), figures, trim=True) for x, s in zip(*r, strict=True)]
            for r in zip(array.tolist(), sizes.tolist(), strict=True)
        ]
        widths = [max(head, *(width(row[j]) for row in cells)) for j, head in enumerate(heads)]
        if sum(own * SMALLEST_TYPE + gap for own in widths) < TEXT_WIDTH - ROW_NAMES:
            break
    else:
        return None
    for i, j in marked:
        cells[i][j] = m.Marked(cells[i][j])
    checked = _held(equals, on)
    page.alone(m.matrix(cells), checked.means, on)  # its zeros too
    steps = [
        [
            page.alone(cell, part_of(checked, i, j), on)
            if array[i, j] or (i, j) in marked
            else None
            for j, cell in enumerate(row)
        ]
        for i, row in enumerate(cells)
    ]
    return MatrixTable(rows, columns, steps, caption)


def pattern(
    values: Any,
    rows: Sequence[Heading | None],
    columns: Sequence[Heading | None],
    caption: Phrase,
    marked: Collection[Cell] = (),
    shaded: Collection[int] = (),
) -> Pattern:
    entries = [(i, j) for i, j in np.argwhere(_as_matrix(values)).tolist() if (i, j) not in marked]
    picked = sorted((int(i), int(j)) for i, j in marked)
    return Pattern(rows, columns, entries, picked, sorted(map(int, shaded)), caption)


def _held(equals: Meaning, on: Domain) -> Name:
    """A table's numbers are those of one point, so the matrix is worked out once."""
    return Name("A", means=meant(equals, next(iter(on))))
