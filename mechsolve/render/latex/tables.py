"""Tables of numbers that fit the page: wide ones in parts, long ones over several pages."""

import math
import re
from collections.abc import Sequence

from mechsolve.document.metrics import TEXT_WIDTH

LONGEST_UNBROKEN = 18  # rows
SMALL = 0.93  # the width of \small text, against that of normal text
PADDING = 10.0
_STYLE = r"\small\renewcommand\arraystretch{1.15}\setlength\tabcolsep{5pt}"
# Each with the width of its letters, and the space in points on either side of a column.
_TYPE_SIZES = (("small", SMALL, 4.0), ("footnotesize", 0.86, 2.5), ("scriptsize", 0.78, 1.6))

Row = Sequence[str]


def loosened(tex: str) -> str:
    """A table that no sentence leads into, so that a page may break before it."""
    return tex.replace("{fig}", "{loosefig}")


def turned(rows: Sequence[Row]) -> list[Row]:
    """With its rows as columns."""
    return list(zip(*rows, strict=True))


def cell_width(cell: str) -> float:
    """A formula knows its width; that of words is estimated."""
    letters = len(re.sub(r"\\[a-zA-Z]{4,}|[\\{}$^_]", "", str(cell)))
    return SMALL * getattr(cell, "width", 4.9 * letters) + PADDING


def tabular(head: Sequence[Row], rows: Sequence[Row], columns: str, anchor: str = "t") -> str:
    body = rf"\toprule{_lines(head)}{_rule(head)}{_lines(rows)}\bottomrule"
    return rf"{{{_STYLE}\begin{{tabular}}[{anchor}]{{@{{}}{columns}@{{}}}}{body}\end{{tabular}}}}"


def of_formulae(head: Row, rows: Sequence[Row]) -> str:
    """With room for full-size fractions."""

    def line(cells: Row) -> str:
        return "&".join(cell.replace("$", r"$\displaystyle ", 1) for cell in cells) + r"\\"

    body = "\n".join(rf"\addlinespace[4pt]{line(row)}" for row in rows)
    gap = "[7pt]" if any("partialof" in cell or r"\frac" in cell for cell in head) else ""
    columns = r"@{\ }" + "l" * len(head) + r"@{\ }"
    lines = (
        rf"\setlength\tabcolsep{{11pt}}\begin{{tabular}}{{{columns}}}\toprule",
        rf"{line(head)}{gap}\midrule",
        body,
        r"\addlinespace[3pt]\bottomrule\end{tabular}",
    )
    return "\n".join([r"\begin{fig}", *lines, r"\end{fig}"])


def of_matrix(rows: Row, columns: Row, cells: Sequence[Sequence[str | None]], caption: str) -> str:
    """In the largest type that fits. A zero prints as a dot."""
    body = [[cell or r"$\cdot$" for cell in row] for row in cells]
    framed = 2 if any(r"\pivot" in cell for row in body for cell in row) else 0
    widths = [
        max(getattr(cell, "width", 5.0) for cell in column)
        for column in zip(columns, *body, strict=True)
    ]
    room = TEXT_WIDTH - max(map(cell_width, rows))
    fits = (t for t in _TYPE_SIZES if sum(w * t[1] + 2 * t[2] + framed for w in widths) < room)
    size, _, gap = next(fits, _TYPE_SIZES[-1])
    lines = _lines([[name, *row] for name, row in zip(rows, body, strict=True)])
    return (
        rf"\begin{{loosefig}}{{\{size}\setlength\tabcolsep{{{gap}pt}}"
        rf"\begin{{tabular}}{{@{{}}l*{{{len(columns)}}}{{r}}@{{}}}}\toprule"
        rf"{_lines([['', *columns]])}\midrule{lines}\bottomrule\end{{tabular}}}}"
        f"\n\\captionof{{table}}{{{caption}}}\n\\end{{loosefig}}"
    )


def table_width(rows: Sequence[Row]) -> float:
    return sum(max(map(cell_width, column)) for column in zip(*rows, strict=True)) - PADDING


def table(head: Sequence[Row], rows: Sequence[Row], caption: str = "", words: int = 1) -> str:
    """The first `words` columns are flush left. The very first is repeated in every part."""
    everything = [*head, *rows]
    widths = [max(map(cell_width, column)) for column in zip(*everything, strict=True)]
    spare = TEXT_WIDTH - widths[0]
    count = math.ceil(sum(widths[1:]) / spare)
    room = min(TEXT_WIDTH, widths[0] + sum(widths[1:]) / count + max(widths[1:]))
    groups = [[0]]
    for index in range(1, len(widths)):
        if groups[-1][1:] and sum(widths[i] for i in (*groups[-1], index)) > room:
            groups.append([0])
        groups[-1].append(index)
    parts = []
    for group in groups:
        own = [[row[index] for index in group] for row in everything]
        columns = "".join("l" if index < words else "r" for index in group)
        parts.append(
            _whole(
                own[: len(head)], own[len(head) :], columns, caption if group is groups[-1] else ""
            )
        )
    return "\n".join(parts)


def _whole(head: Sequence[Row], rows: Sequence[Row], columns: str, caption: str) -> str:
    abreast = min(int(TEXT_WIDTH // (table_width([*head, *rows]) + 22)), -(-len(rows) // 7), 4)
    if abreast > 1 and len(rows) > 8 and (each := -(-len(rows) // abreast)) <= LONGEST_UNBROKEN:
        sides = (tabular(head, rows[i : i + each], columns) for i in range(0, len(rows), each))
        return _kept_together(r"\qquad".join(sides), caption)
    if len(rows) <= LONGEST_UNBROKEN:
        return _kept_together(tabular(head, rows, columns), caption)
    foot = rf"\bottomrule\noalign{{\smallskip}}\caption{{{caption}}}" if caption else r"\bottomrule"
    return (
        rf"\par{{{_STYLE}\begin{{longtable}}{{@{{}}{columns}@{{}}}}"
        rf"\toprule{_lines(head)}{_rule(head)}\endhead{_lines(rows)}{foot}\end{{longtable}}}}"
        + ("" if caption else r"\addtocounter{table}{-1}")
    )


def _kept_together(body: str, caption: str) -> str:
    words = rf"\captionof{{table}}{{{caption}}}" if caption else ""
    return f"\\begin{{fig}}\n{body}\n{words}\n\\end{{fig}}\\penalty0"


def _rule(head: Sequence[Row]) -> str:
    return r"\midrule" if head else ""


def _lines(rows: Sequence[Row]) -> str:
    # The braces keep a leading bracket or star from being read as an option of \\.
    return "".join("\n{}" + "&".join(map(str, row)) + r"\\" for row in rows) + "\n"
