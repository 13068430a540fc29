"""Short tables side by side, as many to a line as fit."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mechsolve.document.metrics import TEXT_WIDTH
from mechsolve.render.latex import tables
from mechsolve.render.latex.tables import Row

MOST_ROWS_BESIDE = 9


class _Table(NamedTuple):
    head: Sequence[Row]
    rows: Sequence[Row]
    caption: str
    width: float


def shelved(captioned: Sequence[tuple[Sequence[Row], Sequence[Row], str]]) -> str:
    """Each is its heads, its rows and its caption. One with no heads holds names and values."""
    shelves: list[list[_Table]] = []
    for head, rows, caption in captioned:
        wide = tables.table_width([*head, *rows])
        if not head:
            rows = _folded(rows)
            wide = (wide + 22) * (len(rows[0]) // 2) - 18
        wide = min(max(wide, min(2.3 * len(caption) + 45, 160)) + 14, TEXT_WIDTH)
        wide = wide if len(rows) <= MOST_ROWS_BESIDE else TEXT_WIDTH
        if not shelves or sum(own.width for own in shelves[-1]) + wide > TEXT_WIDTH:
            shelves.append([])
        shelves[-1].append(_Table(head, rows, caption, wide))
    return "\n\n".join(map(_shelf, shelves))


def given_pairs(values: Any) -> list[Row]:
    """The names and values of `GivenValues`, for a table with no heads."""
    pairs: list[Row] = []
    for row in (*values.constants, *values.conditions):
        name, value = row.step.sides
        pairs.append([name, rf"{value}~{row.unit}" if row.in_si else value])
    return pairs


def _folded(rows: Sequence[Row]) -> Sequence[Row]:
    """Pairs of a name and a value, in as many columns as keeps the table low and on the page."""
    for columns in range(min(-(-len(rows) // 4), 4), 1, -1):
        each = -(-len(rows) // columns)
        padded = [*rows, *[[r"\multicolumn{2}{c}{}"]] * (each * columns - len(rows))]
        if columns * (tables.table_width(rows) + 25) < TEXT_WIDTH:
            return [[cell for row in padded[k::each] for cell in row] for k in range(each)]
    return rows


def _shelf(shelf: list[_Table]) -> str:
    first = shelf[0]
    if (first.width >= TEXT_WIDTH and first.head) or len(first.rows) > tables.LONGEST_UNBROKEN:
        return tables.table(first.head, first.rows, first.caption)
    spare = (TEXT_WIDTH - sum(own.width for own in shelf)) / len(shelf)
    boxes = [
        rf"\begin{{minipage}}[t]{{{wide + spare - 6:.0f}pt}}\centering"
        + r"\captionsetup{justification=centering}"
        + tables.tabular(head, rows, _alignment(len(rows[0]), bool(head)))
        + rf"\captionof{{table}}{{{caption}}}\end{{minipage}}"
        for head, rows, caption, wide in shelf
    ]
    return "\\begin{loosefig}\n" + "\\hfill\n".join(boxes) + "\n\\end{loosefig}"


def _alignment(columns: int, headed: bool) -> str:
    return "c" * columns if headed else r"@{\qquad}".join(["r@{${}={}$}l"] * (columns // 2))
