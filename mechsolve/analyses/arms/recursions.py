"""A recursion over the links as it is printed: in symbols for a small arm, else in numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mechsolve.algebra.spatial import Vector
from mechsolve.analyses.arms import notation
from mechsolve.analyses.arms.page import ArmPage
from mechsolve.analyses.arms.rules import LinkRules, Load
from mechsolve.analyses.arms.shared import Column, LinkTable
from mechsolve.derive.arms.chain import Chain
from mechsolve.derive.arms.naming import Working
from mechsolve.document.steps import Step
from mechsolve.figures.arms.context import MOST_DRAWN
from mechsolve.model import dimensions as dim
from mechsolve.model.arm_vectors import LinkVector as V
from mechsolve.verify.arms.facts import fact

# The most symbols that a component may have and be written out again, by the number of links.
LONGEST = {1: 200, 2: 60, 3: 24}
LONGEST_OTHERWISE = 10
DIMENSIONS = {
    V.ANGULAR_VELOCITY: dim.RATE,
    V.ANGULAR_ACCELERATION: dim.RATE**2,
    V.VELOCITY: dim.SPEED,
    V.ACCELERATION: dim.ACCELERATION,
    V.CENTRE_ACCELERATION: dim.ACCELERATION,
    V.INERTIAL_FORCE: dim.FORCE,
    V.INERTIAL_MOMENT: dim.TORQUE,
    V.FORCE: dim.FORCE,
    V.MOMENT: dim.TORQUE,
}


@dataclass(frozen=True)
class LinkSteps:
    number: int
    parent: int  # 0 is the base
    children: list[int]
    revolute: bool
    has_mass: bool
    has_inertia: bool
    has_tool: bool
    steps: list[Step]


class Recursion:
    """Run one with `chain` and `keep`, `finish` it, and then take its steps."""

    def __init__(self, page: ArmPage, short: bool, load: Load | None = None) -> None:
        self.page, self.load = page, load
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
    def has_names(self) -> bool:
        return bool(self._working and self._working.names)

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
        self.page.rename({s: self._rules(i).components(V(w))[k] for s, (w, i, k) in names.items()})

    def _rules(self, link: int) -> LinkRules:
        return LinkRules(self.page, link, self.steps, self.load)

    def link(self, i: int, vectors: Sequence[V]) -> LinkSteps:
        arm, rules, steps = self.page.arm, self._rules(i), []
        for what in vectors:
            value = self.steps[what, i]
            rule = rules.rule(what) if self.drawn and value else None
            steps += self.page.column(rules.vector(what, i), value, rules.components(what), rule)
        link = arm.links[i]
        return LinkSteps(
            number=i + 1,
            parent=int(self.page.frame(link.parent)),
            children=[j + 1 for j in arm.children(i)],
            revolute=link.revolute,
            has_mass=bool(link.mass),
            has_inertia=bool(link.inertia),
            has_tool=i == arm.tool.link,
            steps=steps,
        )

    def table(self, *vectors: V) -> LinkTable:
        page, links, columns = self.page, range(len(self.page.arm.links)), []
        for what in vectors:
            rows = fact(None, None, [list(self.steps[what, i]) for i in links]).numbers
            for axis in range(3):
                meanings = [page.link_vector(what, i, axis).means for i in links]
                name, unit = notation.link_vector(what, "", axis), page.unit(DIMENSIONS[what])
                columns.append(Column(name, unit, [row[axis] for row in rows], meanings))
        return LinkTable.of(page, columns)
