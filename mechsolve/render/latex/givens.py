"""Tables of given values. Each row is a `Given`, as the writer hands it to a template."""

from collections.abc import Sequence
from typing import Any

from mechsolve.document.metrics import TEXT_WIDTH
from mechsolve.render.latex import displays, tables
from mechsolve.render.latex.figures import Drawn, captioned
from mechsolve.render.latex.mathematics import Piece
from mechsolve.render.tex.text import capital

MOST_BESIDE = 22  # rows beside a figure
NARROWEST_FIGURE = 85.0  # points; beside a narrower one there is no room for its caption
NARROW_VALUE = 24.0  # points; a wider formula runs on under the units
FIGURE_COLUMN, WIDEST_COLUMN = 130.0, 250.0  # points, beside a short statement
LONGEST_BESIDE = 3000  # characters; text beside a figure cannot run over a page
MOST_UNDER_TEXT = 6  # rows
_STYLE = r"\small\renewcommand\arraystretch{1.2}\setlength\tabcolsep{4pt}"


def figure_and_givens(figure: Drawn, caption: str, values: Any, title: str) -> str:
    """The table stands beside the figure if it fits, and else under it, in halves if those fit."""
    rows = [*values.constants, *values.conditions]
    if not rows:
        return captioned(figure, caption)
    rule = values.conditions[0] if values.conditions else None
    wide, room = _width(rows), TEXT_WIDTH - figure.width - 12
    foot = rf"\captionof{{table}}{{{title}}}"
    if wide <= room and len(rows) <= MOST_BESIDE and figure.width > NARROWEST_FIGURE:
        share = round(min((wide + (room - wide) / 3) / TEXT_WIDTH, 0.55), 3)
        lines = [
            r"\begin{loosefig}",
            rf"\begin{{minipage}}[b]{{{round(0.995 - share, 3)}\linewidth}}\centering",
            figure,
            rf"\captionof{{figure}}{{{caption}}}",
            r"\end{minipage}\hfill",
            rf"\begin{{minipage}}[b]{{{share}\linewidth}}\centering{_STYLE}",
            _tabular(rows, rule, "b"),
            foot,
            r"\end{minipage}",
        ]
    else:
        half = (len(rows) + 1) // 2
        halves = 2 * wide + 30 < TEXT_WIDTH and len(rows) > 5
        parts = [rows[:half], rows[half:]] if halves else [rows]
        body = "\\qquad\n".join(_tabular(part, rule, "t") for part in parts)
        lines = [captioned(figure, caption), rf"\begin{{loosefig}}{_STYLE}", body, foot]
    return "\n".join([*lines, r"\end{loosefig}"])


def beside_figure(text: str, rows: Sequence[Any], figure: Drawn) -> str:
    """A short statement. Its table is under the text if it fits there, and else under both."""
    text, column = text.strip(), max(figure.width + 2, FIGURE_COLUMN)
    is_beside = figure and column <= WIDEST_COLUMN and len(text) <= LONGEST_BESIDE
    if not is_beside:
        below = rf"\begin{{fig}}{figure}\end{{fig}}" if figure else ""
        return "\n\n".join([text, below, _plain_table(rows, TEXT_WIDTH)])
    room = TEXT_WIDTH - column - 16
    halves = _halves(rows, room)
    if rows and _width(halves[0]) <= room and len(halves[0]) <= MOST_UNDER_TEXT:
        text, rows = f"{text}\n\n{_plain_table(rows, room)}", []
    return (
        f"\\besidefigure{{{column:.0f}pt}}{{{text}}}{{{figure}}}\n{_plain_table(rows, TEXT_WIDTH)}"
    )


def _plain_table(rows: Sequence[Any], room: float) -> str:
    """Without a caption, and in halves if those fit."""
    if not rows:
        return ""
    body = "\\qquad\n".join(_tabular(part, None, "t") for part in _halves(rows, room))
    return f"\\begin{{fig}}{_STYLE}\\renewcommand\\arraystretch{{1.05}}\n{body}\n\\end{{fig}}"


def _halves(rows: Sequence[Any], room: float) -> list[Sequence[Any]]:
    half = (len(rows) + 1) // 2
    halves = [rows[:half], rows[half:]]
    return halves if len(rows) > 3 and sum(map(_width, halves)) + 20 < room else [rows]


def compact_givens(values: Any, title: str) -> str:
    """Without their meanings, in several columns."""
    rows = [[r.symbol, r.value, r.unit or ""] for r in (*values.constants, *values.conditions)]
    table = tables.table([], rows, title).replace("lrr@{}", r"lr@{\ }l@{}")
    return tables.loosened(table)


def long_givens(rows: Sequence[Any]) -> str:
    """Displayed, since they are too wide for a table."""
    lines = []
    for row in rows:
        unit = [Piece(rf"\ {row.unit[1:-1]}", row.unit.width)] if row.in_si else []
        lines.append(row.step.line._replace(pieces=[*row.step.line.pieces, *unit]))
    return displays.display(lines)


def _width(rows: Sequence[Any]) -> float:
    cells = (
        (
            4.5 * len(row.meaning.replace("$", "")),
            (tables.cell_width(row.symbol) - tables.PADDING) / tables.SMALL,
            row.value.width,
            row.unit.width if row.unit else 0,
        )
        for row in rows
    )
    return sum(map(max, zip(*cells, strict=True))) * tables.SMALL + 22


def _tabular(rows: Sequence[Any], rule_before: Any, anchor: str) -> str:
    lines = [rf"\begin{{tabular}}[{anchor}]{{@{{}}llr@{{\ }}l@{{}}}}\toprule"]
    for index, row in enumerate(rows):
        rule = r"\midrule " if index and row is rule_before else ""
        is_number = row.value.strip("$-").replace(".", "").isdigit()
        if row.unit or is_number or row.value.width < NARROW_VALUE:
            value = f"{row.value}&{row.unit or ''}"
        else:
            value = rf"\multicolumn{{2}}{{r@{{}}}}{{{row.value}}}"
        lines.append(rf"{rule}{capital(row.meaning)}&{row.symbol}&{value}\\")
    return "\n".join([*lines, r"\bottomrule\end{tabular}"])
