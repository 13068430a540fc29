"""What the sections of any solution share: notation, equation labels, numbers and plots."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

from sympy import Expr, Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.page import Page
from mechsolve.model.dimensions import Dimension
from mechsolve.model.quantities import Unit
from mechsolve.model.system import System
from mechsolve.render.latex.writer import Writer
from mechsolve.render.tex import numbers
from mechsolve.render.tex.display import Line
from mechsolve.render.tex.notation import Notation, symbol_tex
from mechsolve.render.tex.printer import Printer, unmarked
from mechsolve.verify.checks import Check


class Sheet:
    def __init__(
        self, system: System, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        self.system, self.checks, self.number, self.sections = system, checks, number, sections
        self.namer = system.namer.copy()
        self.brief = False  # only the statement and the key are wanted, so the rest needs no figure
        self.write = Writer()
        self.plots = self.write.plots
        self._labels: dict[Hashable, str] = {}
        self.use_notation(Notation(system))

    def new_page(self) -> Any:
        return Page(self.system, self.checks, self.number, self.sections)

    @cached_property
    def new(self) -> Any:
        """For the views that make a document."""
        page = self.new_page()
        page._labels = self._labels
        return page

    def use_notation(self, notation: Notation) -> None:
        self.notation = notation
        self.math, self.inline = Printer(notation), Printer(notation, inline=True)

    def fresh(self, *wishes: str) -> str:
        """A symbol that the author has not used."""
        return symbol_tex(self.namer.fresh(*wishes).name)

    # Equations and references. A key's first entry is the section that prints the equation.

    def label(self, *key: Hashable) -> str:
        return self._labels.setdefault(key, f"p{self.number}.{len(self._labels) + 1}")

    def ref(self, *key: Hashable, otherwise: str = "") -> str:
        return rf"\eqref{{{self.label(*key)}}}" if key[0] in self.sections else otherwise

    def line(self, equation: Equation, *key: Hashable) -> Line:
        label = self.label(*key) if key else None
        return Line(self.math.whole(equation.lhs), self.math.whole(equation.rhs), label)

    def has_shown(self, line: Line) -> bool:
        return ("statement", line) in self._labels

    def once(self, *lines: Line) -> tuple[list[Line], str]:
        """The lines to display, or none if they stand on an earlier page; and their numbers."""
        keys = [("statement", line) for line in lines]
        shown = all(map(self.has_shown, lines))
        numbered = [
            line._replace(label=None if key in self._labels else self.label(*key))
            for line, key in zip(lines, keys, strict=True)
        ]
        refs = [self.ref(*key) for key in keys]
        return [] if shown else numbered, " and ".join(refs) if len(
            refs
        ) < 3 else f"{refs[0]}--{refs[-1]}"

    def tex(self, value: Sum | Expr) -> str:
        """For running text, without its dollars."""
        return unmarked(self.inline(value))

    # Numbers.

    def unit(self, dimension: Dimension | None) -> Unit:
        return Unit("", 1) if dimension is None else self.system.units.preferred(dimension)

    def quantity(self, value: float, dimension: Dimension | None, trim: bool = False) -> str:
        return numbers.quantity(value, self.unit(dimension), trim)

    def seconds(self, time: float) -> str:
        return numbers.with_unit(numbers.number(time, trim=True), "s")

    def substituted(
        self, value: Sum, values: dict[Symbol, float], dimensions: dict[Symbol, Dimension]
    ) -> str:
        """The formula with numbers in place of its symbols, in coherent units."""

        def number(atom: Expr) -> str | None:
            if not atom.is_Symbol and atom not in dimensions:
                return None
            dimension = dimensions.get(atom) or self.system.dimension_of(atom)
            size = self.system.units.coherent(dimension).in_si if dimension else 1
            return numbers.given(evaluate(Sum.of(atom), values) / size)

        return Printer(Notation(self.system), numbers=number, degrees=values).whole(value)

    def symbols(self, names: Sequence[Symbol | Sum]) -> list[str]:
        return [f"${self.tex(name)}$" for name in names]
