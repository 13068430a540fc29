"""Places a plot's labels clear of its ink and of each other."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes

from mechsolve.render.plots import canvas

# In points.
SIZE = 8.0
CLEARANCE = 1.6
GAPS = (3, 5, 9, 14, 20, 28, 38, 50, 65)
LEADER_FROM = 6
_WAYS = np.exp(1j * np.pi / 12 * np.arange(24))


class Labeller:
    """Takes and gives places in the data's units. `per_point` of those make one point."""

    def __init__(self, axes: Axes, per_point: float, ink: Sequence[Any]) -> None:
        self.axes, self.per_point = axes, per_point
        self.ink = shapely.STRtree([shape.simplify(per_point / 5) for shape in ink])
        self.boxes: list[Any] = []
        self.leaders: list[Any] = []
        (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
        self.frame = shapely.box(left, bottom, right, top).buffer(-2 * per_point)

    def put(self, text: str, anchors: np.ndarray, colour: str, size: float = SIZE) -> None:
        """Beside one of the anchors, of which the first are preferred."""
        half = self.per_point * np.array([0.3 * size * len(text) + 0.4, 0.37 * size])
        ways = np.c_[_WAYS.real, _WAYS.imag]
        edges = ways / (abs(ways) / half).max(axis=1, keepdims=True)
        choices = []
        for gap in GAPS:
            starts = np.repeat(anchors, len(ways), axis=0)
            ends = starts + np.tile(ways * gap * self.per_point, (len(anchors), 1))
            middles = ends + np.tile(edges, (len(anchors), 1))
            boxes = shapely.box(*(middles - half).T, *(middles + half).T)
            leaders = shapely.linestrings(np.stack([starts, ends], axis=1))
            costs = gap + self._costs(boxes, leaders) + np.arange(len(boxes)) // len(ways) * 0.3
            best = costs.argmin()
            choices.append((costs[best], gap, middles[best], boxes[best], leaders[best]))
            if costs[best] < gap + 6:
                break
        _, gap, middle, box, leader = min(choices, key=lambda choice: choice[0])
        self.boxes.append(box)
        self.axes.text(
            middle[0],
            middle[1],
            text,
            color=colour,
            fontsize=size,
            ha="center",
            va="center_baseline",
        )
        if gap > LEADER_FROM:
            self.leaders.append(leader)
            self.axes.plot(*shapely.get_coordinates(leader).T, color=canvas.GREY, linewidth=0.3)

    def _costs(self, boxes: np.ndarray, leaders: np.ndarray) -> np.ndarray:
        def count(tree: Any, shapes: np.ndarray, within: float) -> np.ndarray:
            hits = tree.query(shapes, "dwithin", within * self.per_point)[0]
            return np.bincount(hits, minlength=len(shapes))

        others = shapely.STRtree(self.boxes + self.leaders)
        covered = count(self.ink, boxes, CLEARANCE) + 3 * count(others, boxes, 2 * CLEARANCE)
        crossed = count(self.ink, leaders, 0.1)
        outside = ~shapely.contains(self.frame, boxes)
        crowded = 1.5 * (count(self.ink, boxes, 5) - 1).clip(0, 3)
        return (
            1000 * (covered + outside)
            + 40 * count(others, leaders, 0.5)
            + 4 * (crossed - crossed.min())
            + crowded
        )
