"""Where a truss's nodes lie on the page, in centimetres."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mechsolve.model.structure import Structure
from mechsolve.simulate.trusses.sensitivity import Solved

WIDEST, TALLEST = 12.5, 9.0
USUAL = 5.0  # the larger side of a truss with few members
MOST_COMPARED = 150  # nodes and members that have a say in the choice of a view


@dataclass(frozen=True)
class Projection:
    truss: Structure
    axes: tuple[complex, ...]  # the image of each unit vector
    scale: float  # centimetres to the metre
    points: dict[str, complex]

    @cached_property
    def bars(self) -> list[tuple[complex, complex]]:
        ends = (member.between for member in self.truss.members.values())
        return [(self.points[first], self.points[second]) for first, second in ends]

    @cached_property
    def typical_length(self) -> float:
        return float(np.percentile([abs(end - start) for start, end in self.bars], 25))

    @cached_property
    def centre(self) -> complex:
        return sum(self.points.values()) / len(self.points)

    @cached_property
    def _headings(self) -> dict[str, list[complex]]:
        found: dict[str, list[complex]] = {node: [] for node in self.points}
        for member, (start, end) in zip(self.truss.members.values(), self.bars, strict=True):
            heading = (end - start) / abs(end - start) if abs(end - start) > 1e-9 else 1
            found[member.between[0]].append(heading)
            found[member.between[1]].append(-heading)
        return found

    def moved_to(self, positions: np.ndarray) -> "Projection":
        """Another shape of the truss, at this scale if it fits."""
        points = positions.reshape(len(self.points), -1) @ np.array(self.axes)
        room = (
            most / (np.ptp(part) or 1e-9)
            for most, part in ((WIDEST, points.real), (TALLEST, points.imag))
        )
        scale = min(self.scale, *room)
        return Projection(
            self.truss,
            self.axes,
            scale,
            dict(zip(self.points, (points * scale).tolist(), strict=True)),
        )

    def headings(self, node: str) -> list[complex]:
        """Of the members that leave it."""
        return list(self._headings[node])


def projection_of(solved: Solved) -> Projection:
    positions = solved.given("position").reshape(solved.layout.held.shape)
    axes = (1 + 0j, 1j) if solved.layout.axes == 2 else _clearest(solved, positions)
    points = positions @ np.array(axes)
    width, height = (
        max(np.ptp(part), 1e-9 * np.ptp(positions)) for part in (points.real, points.imag)
    )
    lengths = abs(np.diff(points[solved.layout.ends]))
    roomy = (2.2 if solved.layout.axes == 2 else 3.0) / np.percentile(lengths, 25)
    scale = min(max(USUAL / max(width, 1.3 * height), roomy), WIDEST / width, TALLEST / height)
    placed = dict(zip(solved.structure.nodes, (points * scale).tolist(), strict=True))
    return Projection(solved.structure, axes, scale, placed)


def _clearest(solved: Solved, positions: np.ndarray) -> tuple[complex, ...]:
    """The view from above in which nodes stay farthest from members that are not theirs."""
    ends = solved.layout.ends[:MOST_COMPARED]
    up = _upward_axis(solved, positions)
    foreign = (np.arange(len(positions))[:MOST_COMPARED, None, None] != ends).all(axis=2)

    def clearness(axes: tuple[complex, ...]) -> float:
        points = positions @ np.array(axes)
        start, span = points[ends[:, 0]], points[ends[:, 1]] - points[ends[:, 0]] + 1e-12
        offsets = (points[:MOST_COMPARED, None] - start) / span
        gaps = abs((offsets - offsets.real.clip(0, 1)) * span)[foreign]
        return -float(np.sum(1 / (np.r_[gaps, abs(span)] / np.ptp(positions) + 0.005) ** 2))

    views = [_axes(turn, tilt, up) for turn in range(16, 76, 3) for tilt in (14, 18, 22, 26, 30)]
    return max(views, key=clearness)


def _upward_axis(solved: Solved, positions: np.ndarray) -> int:
    """z, unless the loads point down y and the supports do not all lie on a level of z."""
    loads = solved.given("load").reshape(positions.shape).sum(axis=0)
    level = np.ptp(positions[solved.layout.held.any(axis=1)], axis=0) == 0
    if level[1] != level[2]:
        return 1 if level[1] and not loads[2] < min(loads[1], 0) else 2
    return 1 if loads[1] < 0 and abs(loads[1]) > abs(loads[2]) else 2


def _axes(turn: float, tilt: float, up: int) -> tuple[complex, ...]:
    turn, tilt = math.radians(turn), math.radians(tilt)
    toward = complex(-math.sin(turn), -math.cos(turn) * math.sin(tilt))
    right = complex(math.cos(turn), -math.sin(turn) * math.sin(tilt))
    upward = complex(0, math.cos(tilt))
    return (toward, right, upward) if up == 2 else (right, upward, toward)
