"""What the figures of a truss share, and what the text needs to know of them."""

from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise, product
from typing import Protocol

import numpy as np

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import compact
from mechsolve.document import numbers
from mechsolve.document.mathematics import Name
from mechsolve.document.steps import Step
from mechsolve.figures.labels import Page
from mechsolve.figures.trusses.projection import Projection, projection_of
from mechsolve.simulate.trusses.sensitivity import Solved
from mechsolve.verify.steps import Domain

# Shorter members than this, in centimetres, leave no room for their numbers and joints' names.
LABELLED = 1.0
MOST_LEVELS = 13
CLOSEST_LEVELS = 0.55  # centimetres
LARGEST_SHIFT = 0.55


class TrussPage(Page, Protocol):
    @property
    def by_joints(self) -> bool: ...
    @property
    def numbers(self) -> Mapping[str, str]: ...
    def node(self, name: str) -> Name: ...
    def force(self, member: str) -> Name: ...
    def reaction(self, node: str, axis: int) -> Name: ...
    def datum(self, value: Sum, kind: str) -> Step: ...
    def load(self, node: str, axis: int) -> tuple[int, Step]: ...


class TrussContext:
    def __init__(self, solved: Solved, page: TrussPage) -> None:
        self.solved, self.truss, self.page = solved, solved.structure, page
        # Levels are rounded to a millionth of a centimetre.
        self.as_drawn = Domain.at(solved.values, tolerance=1e-5)

    @cached_property
    def projection(self) -> Projection:
        return projection_of(self.solved)

    @property
    def is_numbered(self) -> bool:
        """Whether the schematic shows the members' numbers."""
        return self.projection.typical_length >= LABELLED and not self.page.by_joints

    @property
    def is_dimensioned(self) -> bool:
        """Whether the schematic's dimensions place every node."""
        return bool(self.levels)

    @cached_property
    def levels(self) -> list[dict[float, Sum]]:
        """Along each axis, the nodes' coordinates by their places on paper; none if they crowd."""
        found = []
        for axis in range(2) if self.truss.axes == 2 else ():
            levels: dict[float, Sum] = {}
            for node, position in self.truss.nodes.items():
                point = self.projection.points[node]
                level = round((point.real, point.imag)[axis], 6)
                if compact(levels.setdefault(level, position[axis]) - position[axis]):
                    return []
            gaps = [high - low for low, high in pairwise(sorted(levels))]
            if len(levels) > MOST_LEVELS or any(gap < CLOSEST_LEVELS for gap in gaps):
                return []
            found.append(levels)
        return found

    @cached_property
    def magnification(self) -> float:
        """A round number, by which the deformed truss multiplies the displacements."""
        wanted = LARGEST_SHIFT / (abs(self._true_shifts).max() or 1)
        steps = (m * 10.0**p for m, p in product((1, 2, 5), range(-12, 16)))
        return max((step for step in steps if step <= wanted), default=wanted)

    @cached_property
    def shifts(self) -> np.ndarray:
        """Of the deformed truss's nodes, in centimetres."""
        return self._true_shifts * self.magnification

    def printed_magnification(self) -> Step:
        true = abs(self._true_shifts).max()
        drawn = abs(self.shifts).max() / true if true else self.magnification
        return self.page.alone(numbers.number(self.magnification, trim=True), drawn, self.as_drawn)

    @cached_property
    def _true_shifts(self) -> np.ndarray:
        moves = self.solved.response("displacement").reshape(self.solved.layout.held.shape)
        return moves @ np.array(self.projection.axes) * self.projection.scale
