"""A scene: strokes in layers, and labels that are placed once all the strokes are known."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from mechsolve.document.mathematics import Name
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.label_placement import LabelPlacement
from mechsolve.document.scenes.plane import Geometry
from mechsolve.document.scenes.strokes import Anchor, Label, Layer, Stroke, Text
from mechsolve.document.scenes.styles import Colour, EndOn, Pen, Style, Trait
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase


@dataclass
class Scene:
    """`zoom` scales the geometry, never the text or the strokes."""

    zoom: float = 1.0
    sides: dict[Name, float] = field(default_factory=dict)  # where the author wants a label
    strokes: list[Stroke] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    @property
    def cm(self) -> float:
        """A centimetre of paper, for marks that keep their size until the zoom is very small."""
        return 1 / max(self.zoom, 0.7)

    def add(
        self, points: Iterable[complex], style: Style | Pen, layer: Layer, **options: Any
    ) -> Stroke:
        plain, traits = style | Trait.NONE
        stroke = Stroke(tuple(map(complex, points)), plain, layer, traits=traits, **options)
        self.strokes.append(stroke)
        return stroke

    def line(
        self, *points: complex, style: Style | Pen = Style.PART, layer: Layer = Layer.PART
    ) -> None:
        if any(abs(point - points[0]) > 1e-6 for point in points):
            self.add(points, style, layer)

    def guide(self, *points: complex, style: Style | Pen = Style.DATUM) -> None:
        self.line(*points, style=style, layer=Layer.CONSTRUCTION)

    def circle(self, centre: complex, radius: float, style: Style | Pen, layer: Layer) -> None:
        self.add([centre], style, layer, radius=radius, solid=radius * self.zoom < 0.3)

    def arrow(
        self, tail: complex, head: complex, style: Style | Pen, meaning: object = None
    ) -> None:
        self.add([tail, head], style, Layer.ARROW, meaning=meaning)

    def lift(self, first: int, layer: Layer) -> None:
        """Move the strokes from the `first` on to another layer."""
        self.strokes[first:] = [replace(stroke, layer=layer) for stroke in self.strokes[first:]]

    def label(
        self,
        text: Text,
        anchors: Sequence[Anchor],
        colour: Colour = Colour.BLACK,
        priority: int = 2,
        optional: bool = False,
        end_on: EndOn | None = None,
    ) -> None:
        """Labels of lower `priority` choose their places first."""
        parts = (text,) if isinstance(text, Name | Step | Phrase) else tuple(text)
        if not parts:
            return
        side = next((self.sides[name] for name in _names(parts) if name in self.sides), None)
        if side is not None:
            out = plane.unit(side)
            best = max(anchors, key=lambda anchor: round(plane.along(anchor[1], out), 1))
            anchors, priority = [(best[0], out)], -1
        hinted = side is not None
        self.labels.append(
            Label(parts, anchors, colour, priority, optional, hinted=hinted, end_on=end_on)
        )

    def has_label(self, name: Name) -> bool:
        return any(label.parts == (name,) for label in self.labels)

    def label_arrow(
        self, text: Text, tail: complex, head: complex, colour: Colour, at_tail: bool = False
    ) -> None:
        """Beyond the arrow's free end, or else beside it."""
        free, held = (tail, head) if at_tail else (head, tail)
        out = plane.direction(free - held)
        beside = [
            (free + (held - free) * share, out * side)
            for share in (0.1, 0.3, 0.5, 0.7)
            for side in _sides(out)
        ]
        self.label(text, [(free, out), *beside], colour, priority=0)

    def _inks(self, layers: Sequence[Layer] = ()) -> NDArray[np.object_]:
        inks = [s.ink for s in self.strokes if not layers or s.layer in layers]
        return np.fromiter(inks, object, len(inks))

    def crossings(self, geometry: Geometry, *layers: Layer) -> float:
        """How much a shape runs into what is drawn: the crossings plus the shared length."""
        inks = self._inks(layers)
        hit = inks[shapely.intersects(inks, geometry)]
        return float(len(hit) + 2 * shapely.length(shapely.intersection(hit, geometry)).sum())

    def touches(self, shapes: Geometry, within: float, *layers: Layer) -> NDArray[np.intp]:
        """For each of an array of shapes, how many strokes come within a distance of it."""
        tree = shapely.STRtree(self._inks(layers))
        return np.bincount(tree.query(shapes, "dwithin", within)[0], minlength=len(shapes))

    def wanted_by_labels(self) -> Geometry:
        """Where the labels of the arrows drawn so far would like to stand."""
        spots = []
        for label in self.labels:
            (point, out), half = label.anchors[0], label.half / self.zoom
            centre = (
                point + out * 0.12 * self.cm + complex(out.real * half.real, out.imag * half.imag)
            )
            if label.priority == 0:
                spots.append(plane.boxes(centre, half + (0.1 + 0.1j) * self.cm))
        return shapely.union_all(spots)

    def bounds(self) -> tuple[complex, complex]:
        points = [point for stroke in self.strokes for point in stroke.trace]
        for label in self.labels:
            if label.centre:
                points += [label.centre - label.half, label.centre + label.half]
        everything = np.array(points or [0j])
        low = complex(everything.real.min(), everything.imag.min())
        return low, complex(everything.real.max(), everything.imag.max())

    def settle(self) -> None:
        """Apply the zoom and place the labels. What is drawn afterwards is in centimetres."""
        zoom, self.zoom = self.zoom, 1.0
        if zoom != 1:
            self.strokes = [stroke.zoomed(zoom) for stroke in self.strokes]
        waiting = [label for label in self.labels if not label.centre]
        self.labels = [label for label in self.labels if label.centre]
        if not waiting:
            return
        placement = LabelPlacement(self.strokes, self.labels)
        for label in sorted(waiting, key=lambda label: label.priority):
            placement.place(replace(label, anchors=[(at * zoom, out) for at, out in label.anchors]))

    def adopt(self, other: "Scene", shift: complex) -> None:
        """Take in a settled scene, moved."""
        for stroke in other.strokes:
            self.strokes.append(replace(stroke, points=tuple(p + shift for p in stroke.points)))
        for label in other.labels:
            anchors = [(point + shift, out) for point, out in label.anchors]
            self.labels.append(replace(label, anchors=anchors, centre=label.centre + shift))

    def centred(self) -> "Scene":
        """Of a settled scene: with its middle at the origin, so that panels in a row are level."""
        moved = Scene()
        moved.adopt(self, -sum(self.bounds()) / 2)
        return moved

    def worded(self, words: Callable[[Phrase], str]) -> "Scene":
        """With the wording of its phrases, which decides how much room they take."""
        labels = [
            replace(label, wording=words(first))
            if isinstance(first := label.parts[0], Phrase)
            else label
            for label in self.labels
        ]
        return replace(self, labels=labels)

    def finished(self) -> "Scene":
        """A settled copy."""
        done = Scene(self.zoom, self.sides, list(self.strokes), list(self.labels))
        done.settle()
        return done


def _names(parts: Sequence[Name | Step | Phrase]) -> list[Name]:
    """As the author's hints spell them: F for F(t)."""
    formulae = (part.members[0] if isinstance(part, Step) else part for part in parts)
    return [replace(name, argument="") for name in formulae if isinstance(name, Name)]


def _sides(out: complex) -> tuple[complex, complex]:
    """The upper or right side of a line first."""
    left = out * 1j
    return (1j, -1j) if left.imag > 0.1 or (abs(left.imag) <= 0.1 and left.real > 0) else (-1j, 1j)
