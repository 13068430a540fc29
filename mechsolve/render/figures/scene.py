"""A scene: strokes in layers, and labels that are placed once all the strokes are known."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import shapely

from mechsolve.render.figures import plane
from mechsolve.render.figures.plane import Geometry
from mechsolve.render.tex.metrics import measure
from mechsolve.render.tex.printer import unmarked

CM_PER_POINT = 2.54 / 72.27
CLEARANCE = 0.1
NEEDS_LEADER = 0.6
# Half the width of each style's line or arrowhead, in centimetres.
_HEADS = {
    "force": 0.11,
    "velocity": 0.1,
    "acceleration": 0.1,
    "coordinate": 0.06,
    "dimension": 0.06,
}

Anchor = tuple[complex, complex]  # a point, and the direction in which a label lies from it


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
    style: str
    layer: Layer
    closed: bool = False
    radius: float = 0.0
    arc: tuple[float, float] | None = None
    solid: bool = False  # no label may stand inside it
    meaning: object = None  # what an arrow stands for

    @property
    def trace(self) -> list[complex]:
        if self.radius:
            return plane.arc_points(self.points[0], self.radius, *(self.arc or (0, math.tau)))
        return [*self.points, *self.points[: self.closed]]

    @property
    def ink(self) -> Geometry:
        trace = self.trace
        if self.solid:
            return plane.polygon(trace)
        line = plane.path(*trace)
        head = _HEADS.get(self.style.split(",")[0], 0)
        if not head:
            return line
        tips = [(trace[-1], trace[-2])] + [(trace[0], trace[1])] * ("dimension" in self.style)
        heads = [
            plane.disc(tip + plane.direction(back - tip) * 1.6 * head, head) for tip, back in tips
        ]
        return shapely.union_all([line, *heads])


@dataclass
class Label:
    tex: str
    anchors: Sequence[Anchor]
    colour: str
    priority: int
    optional: bool = False  # left out where it would need a leader
    centre: complex = 0

    @property
    def half(self) -> complex:
        box = measure(self.tex, display=False)
        return complex(box.width, box.height + box.depth) * CM_PER_POINT / 2

    @property
    def box(self) -> Geometry:
        return plane.polygon(plane.rectangle(self.centre, self.half))


@dataclass
class Scene:
    """`zoom` scales the geometry, never the text or the strokes."""

    zoom: float = 1.0
    sides: dict[str, float] = field(default_factory=dict)  # where the author wants a label
    strokes: list[Stroke] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    _inks: list[Geometry] = field(default_factory=list)

    def add(self, points: Iterable[complex], style: str, layer: Layer, **options: object) -> Stroke:
        stroke = Stroke(tuple(map(complex, points)), style, layer, **options)  # type: ignore[arg-type]
        self.strokes.append(stroke)
        self._inks.append(stroke.ink)
        return stroke

    def line(self, *points: complex, style: str = "part", layer: Layer = Layer.PART) -> None:
        if any(abs(point - points[0]) > 1e-6 for point in points):
            self.add(points, style, layer)

    def guide(self, *points: complex, style: str = "datum") -> None:
        self.line(*points, style=style, layer=Layer.CONSTRUCTION)

    def circle(self, centre: complex, radius: float, style: str, layer: Layer) -> None:
        self.add([centre], style, layer, radius=radius, solid=radius < 0.3)

    def arrow(self, tail: complex, head: complex, style: str, meaning: object = None) -> None:
        self.add([tail, head], style, Layer.ARROW, meaning=meaning)

    def label(
        self,
        tex: str,
        anchors: Sequence[Anchor],
        colour: str = "black",
        priority: int = 2,
        optional: bool = False,
    ) -> None:
        if tex in self.sides:
            anchors = [(anchors[0][0], plane.unit(self.sides[tex]))]
        self.labels.append(Label(unmarked(tex), anchors, colour, priority, optional))

    def label_arrow(
        self, tex: str, tail: complex, head: complex, colour: str, at_tail: bool = False
    ) -> None:
        """Beyond the arrow's free end, or else beside it."""
        free, held = (tail, head) if at_tail else (head, tail)
        out = plane.direction(free - held)
        beside = [
            (free + (held - free) * share, out * side)
            for share in (0.2, 0.45, 0.7)
            for side in _sides(out)
        ]
        self.label(tex, [(free, out), *beside], colour, priority=0)

    def crossings(self, geometry: Geometry, *layers: Layer) -> float:
        """How much a shape runs into what is drawn: the crossings plus the shared length."""
        hits = shapely.intersects(self._inks, geometry)
        return sum(
            1 + 2 * ink.intersection(geometry).length
            for ink, stroke, hit in zip(self._inks, self.strokes, hits, strict=True)
            if hit and (not layers or stroke.layer in layers)
        )

    def bounds(self) -> tuple[complex, complex]:
        boxes = [label.box for label in self.labels if label.centre]
        left, bottom, right, top = shapely.total_bounds([*self._inks, *boxes])
        return complex(left, bottom), complex(right, top)

    def finished(self) -> "Scene":
        """Zoomed, and with every label placed."""
        done = Scene()
        for s in self.strokes:
            points = [point * self.zoom for point in s.points]
            radius = s.radius * (self.zoom if s.radius > 0.1 else 1)
            done.add(
                points,
                s.style,
                s.layer,
                closed=s.closed,
                radius=radius,
                arc=s.arc,
                solid=s.solid,
                meaning=s.meaning,
            )
        for wish in sorted(self.labels, key=lambda label: label.priority):
            anchors = [(point * self.zoom, out) for point, out in wish.anchors]
            done._place(Label(wish.tex, anchors, wish.colour, wish.priority, wish.optional))
        return done

    def _place(self, label: Label) -> None:
        boxes = [other.box for other in self.labels]
        taken = shapely.STRtree([*self._inks, *boxes])
        half, fallback = label.half, None
        # Inside a body, a label would seem to belong to it.
        bodies = (
            plane.polygon(s.trace)
            for s in self.strokes
            if s.layer == Layer.BODY and (s.closed or s.radius) and not s.arc
        )
        foreign = [
            b for b in bodies if not b.buffer(-0.03).contains(plane.dot_at(label.anchors[0][0]))
        ]
        for point, out, gap in _candidates(label.anchors):
            if gap >= NEEDS_LEADER and label.optional:
                return
            label.centre = point + out * (gap + _extent(half, out)) + 1e-9
            if taken.query(label.box, "dwithin", CLEARANCE).size:
                continue
            if any(body.contains(label.box) for body in foreign):
                continue
            leader = (point + out * 0.05, point + out * (gap - CLEARANCE - 0.01))
            if gap < NEEDS_LEADER:
                break
            # A leader may cross a line if it must, but never a label.
            line = plane.path(point + out * 0.2, leader[1])
            if not boxes or shapely.distance(boxes, line).min() > CLEARANCE:
                if not taken.query(line, "intersects").size:
                    self.guide(*leader, style="leader")
                    break
                fallback = fallback or (label.centre, leader)
            if fallback and gap > 1.5:
                label.centre = fallback[0]
                self.guide(*fallback[1], style="leader")
                break
        self.labels.append(label)


def _sides(out: complex) -> tuple[complex, complex]:
    """The upper or right side of a line first."""
    left = out * 1j
    return (1j, -1j) if left.imag > 0.1 or (abs(left.imag) <= 0.1 and left.real > 0) else (-1j, 1j)


def _extent(half: complex, out: complex) -> float:
    """From a box's centre to its edge, along a direction."""
    across = (
        size / abs(part)
        for size, part in ((half.real, out.real), (half.imag, out.imag))
        if abs(part) > 1e-9
    )
    return min(across, default=0.0)


def _candidates(anchors: Sequence[Anchor]) -> Iterator[tuple[complex, complex, float]]:
    for gaps in ((0.12, 0.18, 0.25), (0.33, 0.42)):
        yield from ((point, out, gap) for point, out in anchors for gap in gaps)
    points = list(dict.fromkeys(point for point, _ in anchors))[:3]
    first = anchors[0][1] or 1j
    fan = [first * plane.unit(math.tau * k / 16) for k in sorted(range(-7, 9), key=abs)]
    for gap in (0.15, 0.25, 0.38, 0.5, *(0.65 + 0.25 * k for k in range(60))):
        yield from ((point, out, gap) for point in points for out in fan)
