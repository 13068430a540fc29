"""What a template is given in place of a step or a name, and the ways to lay them out."""

from collections.abc import Iterable, Iterator
from typing import Any

from mechsolve.document.metrics import LINE
from mechsolve.render.latex import displays, figures, givens, plots, shelves, tables
from mechsolve.render.latex.displays import Line
from mechsolve.render.latex.mathematics import AT_RELATION, Piece


class Printed(str):
    """It prints as mathematics in running text, with its dollars."""

    line: Line
    width: float

    def __new__(cls, line: Line) -> "Printed":
        printed = super().__new__(cls, f"${''.join(piece.tex for piece in line.pieces)}$")
        printed.line, printed.width = line, sum(piece.width for piece in line.pieces)
        return printed

    @property
    def ref(self) -> "Cited":
        """Its number."""
        assert self.line.label
        return Cited(self.line.label)

    @property
    def sides(self) -> tuple["Printed", "Printed"]:
        """Its first member, and all that follows the first relation."""
        left, right = self.line.sides
        return Printed(Line(left, None, False)), Printed(Line(right[1:], None, False))

    @property
    def last(self) -> "Printed":
        """Its last member alone."""
        pieces = self.line.pieces
        signs = [index for index, piece in enumerate(pieces) if piece.level == AT_RELATION]
        return Printed(
            Line(pieces[signs[-1] + 1 :] if signs else pieces, None, self.line.has_matrix)
        )


class Cited(str):
    """It prints as an equation's number. A template gives the `label` to a law that it quotes."""

    label: str

    def __new__(cls, label: str) -> "Cited":
        cited = super().__new__(cls, rf"\eqref{{{label}}}")
        cited.label = label
        return cited


class Letter(Printed):
    """A name, which claims nothing."""


def bare(letter: Letter) -> str:
    """A name without its dollars, for a law that a template quotes.

    A step has no such form, so a template cannot build a claim of its own around a result.
    """
    if not isinstance(letter, Letter):
        raise TypeError("only a name can stand inside a template's own mathematics")
    return letter[1:-1] + " "


def _lines(steps: Any) -> Iterator[Line]:
    for step in steps:
        if isinstance(step, Printed):
            yield step.line
        elif isinstance(step, str):
            raise TypeError("only a step can be displayed")
        elif step:
            yield from _lines(step)


def display(*steps: Any, boxed: bool = False) -> str:
    """Each argument is a step, a list of them, or none."""
    return displays.display(list(_lines(steps)), boxed)


def side_by_side(*steps: Any, boxed: bool = False) -> str:
    return displays.side_by_side(list(_lines(steps)), boxed)


def in_two_columns(steps: list[Printed]) -> str:
    return displays.in_two_columns(list(_lines(steps)))


def in_pairs(pairs: list[list[Printed]]) -> str:
    return displays.in_pairs([list(_lines(pair)) for pair in pairs])


def in_columns(steps: list[Printed], boxed: bool = False) -> str:
    return displays.in_columns(list(_lines(steps)), boxed)


def headed(heads: Iterable[Letter], groups: Iterable[list[Printed]]) -> str:
    """One display, in which a name stands before the first step of each group."""
    lines = []
    for head, steps in zip(heads, groups, strict=True):
        lead = Piece(rf"{bare(head)}\colon\quad ", head.width + 17)
        own = list(_lines(steps))
        lines += [line._replace(pieces=[lead, *line.pieces]) for line in own[:1]] + own[1:]
    return displays.display(lines)


def led(words: str, step: Printed, boxed: bool = False) -> str:
    """A displayed step with a few words before it."""
    lead = Piece(rf"\text{{{words}}}", tables.cell_width(words))
    return displays.display([step.line._replace(pieces=[lead, *step.line.pieces])], boxed)


def balances(rows: list[Any]) -> str:
    """Each has a `law` and an `equation`, and the `heading` or the `sense` of its sign mark."""
    marks = [
        rf"\signturn{{{row.sense}}}" if row.heading is None else rf"\signmark{{{row.heading}}}"
        for row in rows
    ]
    laws, equations = _lines(row.law for row in rows), _lines(row.equation for row in rows)
    return displays.beside_laws(marks, list(laws), list(equations))


def grid(steps: list[list[Printed]], variable: str, values: list[str], heads: list[str]) -> str:
    """The same few steps for each value of a variable: in a table either way up, if one fits."""
    cells = [[step.last for step in own] for own in steps]
    by_head = list(zip(*cells, strict=True))
    if sum(max(cell.width for cell in own) + 22 for own in cells) < LINE:
        top = ["", *(f"{variable[:-1]}={value[1:]}" for value in values)]
        return tables.of_formulae(
            top, [[head, *row] for head, row in zip(heads, by_head, strict=True)]
        )
    if sum(max(30, *(cell.width for cell in own)) + 22 for own in by_head) < LINE + 20:
        rows = [[value, *row] for value, row in zip(values, cells, strict=True)]
        return tables.of_formulae([variable, *heads], rows)
    return display(steps)


LAYOUT = {
    "grid": grid,
    "balances": balances,
    "captioned": figures.captioned,
    "beside_figure": givens.beside_figure,
    "figure_number": figures.figure_number,
    "display": display,
    "side_by_side": side_by_side,
    "in_two_columns": in_two_columns,
    "in_pairs": in_pairs,
    "in_columns": in_columns,
    "headed": headed,
    "led": led,
    "row_by_row": figures.row_by_row,
    "turned": tables.turned,
    "loosened": tables.loosened,
    "table": tables.table,
    "tabular": tables.tabular,
    "shelved": shelves.shelved,
    "given_pairs": shelves.given_pairs,
    "matrix_table": tables.of_matrix,
    "figure_and_givens": givens.figure_and_givens,
    "compact_givens": givens.compact_givens,
    "long_givens": givens.long_givens,
    "two_plots": plots.two_plots,
    "waiting_plot": plots.waiting_plot,
}
