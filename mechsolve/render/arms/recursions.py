"""A recursion over the links as it is printed: in symbols for a small arm, else in numbers."""

from collections.abc import Sequence
from typing import Any

from mechsolve.algebra.spatial import Vector
from mechsolve.derive.arms.chain import Chain
from mechsolve.derive.arms.naming import Working
from mechsolve.render.arms.arrays import Item
from mechsolve.render.arms.notation import link_vector
from mechsolve.render.arms.page import MOST_DRAWN, ArmPage
from mechsolve.render.arms.rules import Rules
from mechsolve.render.arms.values import vector_table
from mechsolve.render.tex.display import Line

# The most symbols that a component may have and be written out again, by the number of links.
LONGEST = {1: 200, 2: 60, 3: 24}
LONGEST_OTHERWISE = 10


class Recursion:
    """Run one with `chain` and `keep`, then print its steps."""

    def __init__(self, page: ArmPage, short: bool, static: bool = False) -> None:
        self.page, self.static = page, static
        self.in_symbols = page.symbolic is not None and (short or not page.at_state)
        self.in_numbers = page.at_state and not self.in_symbols
        self.steps: dict[Any, Vector] = {}
        self._working = None
        if page.symbolic and self.in_symbols:
            longest = LONGEST.get(len(page.arm.links), LONGEST_OTHERWISE)
            self._working = Working(page.symbolic, longest, self.steps)

    @property
    def runs(self) -> bool:
        return self.in_symbols or self.in_numbers

    @property
    def drawn(self) -> bool:
        return self.in_symbols and len(self.page.arm.links) <= MOST_DRAWN

    @property
    def chain(self) -> Chain:
        return self._working.symbolic.chain if self._working else self.page.solution.now

    def keep(self, what: str, link: int, value: Vector) -> Vector:
        if self._working:
            return self._working.keep(what, link, value)
        self.steps[what, link] = value
        return value

    def finish(self) -> None:
        """Teach the page the names that long components were given."""
        names = self._working.names if self._working else {}
        self.page.rename({s: link_vector(w, str(i + 1), k) for s, (w, i, k) in names.items()})
        new = self.page.new
        new.rename({s: new.link_vector(w, i, k) for s, (w, i, k) in names.items()})

    @property
    def has_names(self) -> bool:
        return bool(self._working and self._working.names)

    def rules(self, *names: str) -> list[Line]:
        general = Rules(self.page, static=self.static)
        return [Line(link_vector(what, "i"), general[what]) for what in names]

    def link(self, link: int, *names: str) -> list[Item]:
        rules, own = Rules(self.page, link, self.steps, self.static), str(link + 1)
        return [
            item
            for what in names
            for item in self.page.column(
                link_vector(what, own),
                self.steps[what, link],
                [link_vector(what, own, axis) for axis in range(3)],
                rules[what] if self.drawn and self.steps[what, link] else None,
            )
        ]

    def table(self, names: Sequence[str], caption: str) -> str:
        return vector_table(self.page, self.steps, names, caption)
