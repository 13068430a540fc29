"""A sparse matrix with named rows and columns: in numbers if they fit, and else as a pattern."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from mechsolve.numerics.partitioning.system import Array
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import TEXT_WIDTH
from mechsolve.render.tex.metrics import width

_FONTS = (("small", 0.93, 4.0), ("footnotesize", 0.86, 2.5), ("scriptsize", 0.78, 1.6))
_MOST_ROWS = 34
_ROW_NAMES = 48.0  # points
_PATTERN = 13.5 + 9j  # centimetres

Cell = tuple[int, int]


def cleaned(matrix: Array, scaled: Array) -> Array:
    """Without the rounding that stands for zeros. `scaled` is the same in pure numbers."""
    return np.where(abs(scaled) > 1e-9, matrix, 0.0)


def in_numbers(
    matrix: Array, rows: Sequence[str], columns: Sequence[str], boxed: Collection[Cell] = ()
) -> dict[str, Any] | None:
    """Three figures where there is room for them, and else two."""
    if len(rows) > _MOST_ROWS:
        return None
    for digits, (font, factor, gap) in [(3, font) for font in _FONTS] + [(2, _FONTS[-1])]:
        cells = [[_entry(value, digits) for value in row] for row in matrix.tolist()]
        widths = (max(map(width, column)) for column in zip(columns, *cells, strict=True))
        if (
            sum(own * factor + 2 * gap + 2 * bool(boxed) for own in widths)
            < TEXT_WIDTH - _ROW_NAMES
        ):
            for row, column in boxed:
                cells[row][column] = rf"\pivot{{{cells[row][column]}}}"
            named = list(zip(rows, cells, strict=True))
            return {"font": font, "gap": gap, "columns": columns, "rows": named}
    return None


def _entry(value: float, digits: int) -> str:
    return numbers.number(value, digits, trim=True) if value else r"\cdot"


def as_pattern(
    matrix: Array,
    rows: Sequence[str],
    columns: Sequence[str],
    boxed: Collection[Cell] = (),
    shaded: Collection[int] = (),
) -> dict[str, Any]:
    """Names that would run into the one before are left out."""
    height, breadth = matrix.shape
    cell = min(_PATTERN.real / breadth, _PATTERN.imag / height, 0.4 if height < 16 else 0.26)

    def spaced(names: Sequence[str], room: float) -> list[tuple[int, str]]:
        kept: list[tuple[int, str]] = []
        for index, name in enumerate(names):
            if name and (not kept or (index - kept[-1][0]) * cell >= room):
                kept.append((index, name))
        return kept

    return {
        "cell": round(cell, 4),
        "height": height,
        "breadth": breadth,
        "entries": [(r, c) for r, c in np.argwhere(matrix).tolist() if (r, c) not in boxed],
        "boxed": sorted(boxed),
        "shaded": sorted(shaded),
        "rows": spaced(rows, 0.25),
        "columns": spaced(columns, 0.39),
    }
