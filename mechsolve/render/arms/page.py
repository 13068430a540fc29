"""What the sections of an arm's solution share."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from sympy import Expr

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.polynomials import Poly
from mechsolve.algebra.rates import dot
from mechsolve.algebra.spatial import Placement
from mechsolve.algebra.sums import ONE, Sum
from mechsolve.analyses.arms import page as new
from mechsolve.derive.arms.collecting import Collector, denominator
from mechsolve.render.arms import arrays
from mechsolve.render.arms.arrays import Item, Shown
from mechsolve.render.arms.notation import ArmNotation, is_free, numbered_coordinates, shorthand
from mechsolve.render.sheet import Sheet
from mechsolve.render.tex import numbers
from mechsolve.render.tex.metrics import width
from mechsolve.render.tex.printer import WIDEST_FRACTION, signed_sum, unmarked, unwrapped
from mechsolve.verify.arms.solution import ArmSolution
from mechsolve.verify.checks import Check

MOST_TERMS = 70  # of one printed matrix, where numbers could stand in its place
MOST_DRAWN = 4  # links that get diagrams of their own


class Part(NamedTuple):
    """One section."""

    tex: str
    key: str = ""  # its final answers alone, citing no equation


def leaves(nested: Any) -> Iterator[Any]:
    if isinstance(nested, list | tuple):
        for entry in nested:
            yield from leaves(entry)
    else:
        yield nested


class ArmPage(Sheet):
    def __init__(
        self, solution: ArmSolution, checks: list[Check], number: int, sections: Sequence[str]
    ) -> None:
        self.solution, self.arm, self.symbolic = solution, solution.arm, solution.symbolic
        super().__init__(solution.arm, checks, number, sections)
        self.use_notation(ArmNotation(self.arm, numbered_coordinates(self.arm)))
        self.solved: dict[str, Any] = {}  # by topic
        self.section = ""  # the one that is being written
        self.answers: list[str] = []  # its lines of the answer key
        self.short_names: dict[Expr, str] = {}
        self._collector = Collector(self.symbolic) if self.symbolic else None

    def new_page(self) -> object:
        return new.ArmPage(self.solution, self.checks, self.number, self.sections, self.solved)

    def abbreviate(self) -> None:
        """From here on, write s₁ and c₂₃. The section on kinematics explains them."""
        self.new.abbreviate()
        if self.symbolic and "kinematics" in self.sections:
            self.short_names = shorthand(self.symbolic)
            self.rename(self.short_names)

    def rename(self, names: Mapping[Expr, str]) -> None:
        self.use_notation(self.notation.renamed(names))

    def ref(self, *key: Any, otherwise: str = "") -> str:
        """Each coordinate has its equation only where a method derives it in closed form."""
        printed = self.closed and {"newton-euler", "lagrange"}.intersection(self.sections)
        absent = key[0] == "equations" and key[1] in self.arm.coordinates and not printed
        return otherwise if absent else super().ref(*key, otherwise=otherwise)

    def is_asked(self, word: str) -> bool:
        """False for working that is printed only because a question rests on it."""
        find = self.arm.find
        if find is None or word not in ("kinematics", "differentiation"):
            return True
        return word in find or (word == "differentiation" and "jacobian" in find)

    def level(self, check: str) -> str:
        return next((c.level for c in self.checks if c.name == check), "numeric")

    # How much is written in symbols.

    @cached_property
    def at_state(self) -> bool:
        """Whether there are numbers to give."""
        return self.arm.instant is not None and (self.arm.state is not None or not self.symbolic)

    @property
    def closed(self) -> bool:
        """Whether the equations of motion are printed in closed form."""
        return self.solution.equations is not None

    @cached_property
    def small(self) -> bool:
        """Whether the Jacobians are short enough to be read in closed form."""
        facts = self.solved["geometry"]
        return all(self.is_short(facts[f"jacobian_{frame}"].formula) for frame in ("base", "tool"))

    def is_short(self, formula: Any, most: int = MOST_TERMS) -> bool:
        return formula is not None and sum(len(e.opened()) for e in leaves(formula)) <= most

    def prints(self, formula: Any) -> bool:
        """Whether a result is given as a formula: a longer one is, if there are no numbers."""
        return self.is_short(formula, MOST_TERMS * (1 if self.at_state else 6))

    # Names.

    @cached_property
    def tool(self) -> str:
        """The number of the tool's frame."""
        link, own = self.arm.tool.link, self.arm.tool.placement != Placement()
        return str(len(self.arm.links) + 1 if own or link is None else link + 1)

    def frame(self, which: int | str | None) -> str:
        """The number of a link's frame, the base's or the tool's."""
        if isinstance(which, int):
            return str(which + 1)
        return self.tool if which == "tool" else "0"

    @cached_property
    def tool_coordinates(self) -> list[str]:
        free = all(map(self.namer.is_free, "xyz"))
        return [c if free else f"P_{c}" for c in "xyz"]

    def rate(self, link: int) -> str:
        return self.tex(dot(self.arm.links[link].coordinate))

    def letter(self, wish: str) -> str:
        """A capital, numbered if there are several joints, that is not one of the author's."""
        free = is_free(self.arm, wish) if self.arm.links[1:] else self.namer.is_free(wish)
        free &= not any(name.startswith(wish) for name in self.short_names.values())
        return wish if free else rf"\mathcal{{{wish}}}"

    @cached_property
    def energy_names(self) -> dict[str, str]:
        plain = (c for c in "TUW" if self.namer.is_free(c) and is_free(self.arm, c))
        return {c: rf"\mathcal{{{c}}}" for c in "TUWL"} | {c: c for c in plain}

    # Formulae.

    def formula(self, value: Sum | Poly) -> str:
        if isinstance(value, Poly):
            assert self.symbolic
            value = self.symbolic.written(value)
        if not self._collector:
            return self.math.whole(value)
        if denominator(value) == ONE:
            return self.math.as_it_is(unwrapped(self._collector.collected(value)))
        parts = self._collector.fractions(value)
        terms = [(top.negative, self._fraction(top, below)) for top, below in parts]
        if any(width(text) > WIDEST_FRACTION for _, text in terms):
            return self.math.whole(value)
        return signed_sum(sorted(terms, key=lambda term: term[0]))

    def _fraction(self, top: Sum, below: Sum) -> str:
        top = -top if top.negative else top
        if below == ONE:
            return self.math.as_it_is(top)
        above, under = (unmarked(self.inline.as_it_is(unwrapped(side))) for side in (top, below))
        return rf"\frac{{{above}}}{{{under}}}"

    def cells(self, rows: Any) -> list[list[str]]:
        return [[self.formula(entry) for entry in row] for row in rows]

    def matrix(
        self, name: str, rows: Any, stem: str, *steps: Any, label: str | None = None
    ) -> list[Item]:
        """`stem` names the entries that are too long to stand in it."""
        cells = self.cells(rows)

        def entry(i: int, j: int) -> str:
            mirrored = i > j and len(cells) == len(cells[0]) and cells[i][j] == cells[j][i]
            return f"{stem}_{{{j + 1}{i + 1}}}" if mirrored else f"{stem}_{{{i + 1}{j + 1}}}"

        return arrays.named_matrix(name, cells, entry, *steps, label=label)

    def column(
        self, name: str, values: Any, entries: Sequence[str], *steps: Any, label: str | None = None
    ) -> list[Item]:
        cells = [self.formula(value) for value in values]
        return arrays.named_column(name, cells, entries.__getitem__, *steps, label=label)

    def angle(self, value: Sum) -> str:
        """With its constant part in degrees."""
        rest = value.part_with(value.symbols)
        degrees = math.degrees(evaluate(value - rest, {}))
        fixed = numbers.with_unit(numbers.number(degrees, 4, trim=True), "deg")
        if not rest:
            return fixed if degrees else "0"
        return self.tex(rest) + ("+" * (degrees > 0) + fixed) * bool(degrees)

    # What templates call.

    def show(self, *groups: Item | Sequence[Item] | None, boxed: bool = False) -> str:
        return arrays.displayed(_items(groups), boxed)

    def answer(self, words: str, *groups: Item | Sequence[Item] | None, boxed: bool = True) -> str:
        """Displays a result, and notes it for the answer key under these words."""
        items = _items(groups)
        plain = arrays.displayed([item._replace(label=None) for item in items])
        self.note(f"{words}:\n{plain}" if items and self.is_asked(self.section) else "")
        return arrays.displayed(items, boxed)

    def note(self, words: str) -> str:
        """Words that go into the answer key as well."""
        self.answers.append(words)
        return words

    # Figures.

    @property
    def sketch(self) -> Any:
        return self.new.drawing.pose

    def figure(self, draw: Callable[..., Any], *arguments: Any) -> str:
        found = None if self.brief else draw(self, *arguments)
        return found.tikz if found else ""


def _items(groups: Sequence[Any]) -> list[Item]:
    single = (Shown, arrays.Line)
    return [i for g in groups if g for i in ([g] if isinstance(g, single) else g)]
