"""What a template is given in place of a step or a name, and the ways to lay them out."""

from collections.abc import Iterator
from typing import Any

from mechsolve.render.latex import displays, tables
from mechsolve.render.latex.displays import Line


class Printed(str):
    """It prints as mathematics in running text, with its dollars."""

    line: Line
    width: float

    def __new__(cls, line: Line) -> "Printed":
        printed = super().__new__(cls, f"${''.join(piece.tex for piece in line.pieces)}$")
        printed.line, printed.width = line, sum(piece.width for piece in line.pieces)
        return printed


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


LAYOUT = {
    "display": display,
    "side_by_side": side_by_side,
    "table": tables.table,
    "tabular": tables.tabular,
}
