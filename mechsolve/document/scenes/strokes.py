"""What a scene is made of: strokes in layers, and labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import TypeAlias

import shapely

from mechsolve.document.figures import CM_PER_POINT
from mechsolve.document.mathematics import Name
from mechsolve.document.metrics import measure
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import Geometry
from mechsolve.document.scenes.styles import Colour, EndOn, Size, Style, Trait
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase

COMMA, SPACE, END_ON = 4.5, 3.4, 9.5  # points
# Half the width of each style's arrowhead, in centimetres.
_HEADS = {
    Style.FORCE: 0.11,
    Style.VELOCITY: 0.1,
    Style.ACCELERATION: 0.1,
    Style.COORDINATE: 0.06,
    Style.DIMENSION: 0.06,
}

Anchor = tuple[complex, complex]  # a point, and the direction in which a label lies from it
Text: TypeAlias = Name | Step | Phrase | Sequence[Name | Step]  # several have commas between


class Layer(IntEnum):
    GROUND = 0
    BODY = 1
    PART = 2
    CONSTRUCTION = 3
    ARROW = 4
    JOINT = 5


@dataclass(frozen=True)
class Stroke:
    """A line through `points`; or with a `radius`, a circle or the `arc` of one about the first."""

    points: tuple[complex, ...]
    style: Style
    layer: Layer
    closed: bool = False
    radius: float = 0.0
    arc: tuple[float, float] | None = None
    solid: bool = False  # no label may stand inside it
    meaning: object = None  # what an arrow stands for
    broken: bool = False  # each pair of points is a line of its own
    traits: Trait = Trait.NONE
    width: float = 0.0  # in centimetres, where the style has none of its own

    @cached_property
    def trace(self) -> list[complex]:
        if self.radius:
            return plane.arc_points(self.points[0], self.radius, *(self.arc or (0, math.tau)))
        return [*self.points, *self.points[: self.closed]]

    @cached_property
    def ink(self) -> Geometry:
        trace = self.trace
        if self.solid:
            return self.region
        if self.broken:
            return shapely.multilinestrings(
                plane.paths([*zip(trace[::2], trace[1::2], strict=True)])
            )
        head = _HEADS.get(self.style, 0)
        if head:
            trace = _with_head(trace, head)
        if self.style == Style.DIMENSION:
            trace = _with_head(trace[::-1], head)
        return plane.path(*trace)

    @cached_property
    def region(self) -> Geometry:
        """What it encloses."""
        return plane.polygon(self.trace[:-1] if self.radius and not self.arc else self.trace)

    def zoomed(self, zoom: float) -> "Stroke":
        """Pins and the like keep their size."""
        points = tuple(point * zoom for point in self.points)
        return replace(self, points=points, radius=self.radius * (zoom if self.radius > 0.1 else 1))


def _with_head(trace: list[complex], half_width: float) -> list[complex]:
    """The line goes on round the outline of its arrowhead."""
    tip, back = trace[-1], plane.direction(trace[-2] - trace[-1]) * half_width
    return [*trace, tip + back * (2.3 + 1j), tip + back * (2.3 - 1j), tip]


@dataclass
class Label:
    parts: tuple[Name | Step | Phrase, ...]
    anchors: Sequence[Anchor]  # in order of preference
    colour: Colour
    priority: int
    optional: bool = False  # left out where it would need a leader
    centre: complex = 0  # until it is placed
    hinted: bool = False  # it keeps to the side that its author chose
    end_on: EndOn | None = None
    size: Size = Size.NORMAL
    wording: str = ""  # of its phrase, once a writer has supplied it

    @property
    def spaced(self) -> bool:
        """Quantities have a space after each comma, and the names of one point have none."""
        return any(isinstance(part, Step) for part in self.parts)

    @cached_property
    def half(self) -> complex:
        parts = (Name(self.wording) if isinstance(part, Phrase) else part for part in self.parts)
        boxes = (measure(part, display=False) for part in parts)
        widths, heights, depths = zip(*boxes, strict=True)
        commas = len(self.parts) - 1
        wide = sum(widths) + commas * (COMMA + SPACE if self.spaced else COMMA)
        if self.end_on:
            wide += END_ON
        return complex(wide, max(heights) + max(*depths, 2.5 if commas else 0)) * CM_PER_POINT / 2

    @property
    def box(self) -> Geometry:
        return plane.boxes(self.centre, self.half)
