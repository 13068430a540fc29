"""What every figure of one problem shares."""

import math
from collections.abc import Callable
from functools import cache, cached_property

import shapely

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.newton_euler.movement import Term
from mechsolve.model.fields import Place
from mechsolve.model.shapes import Particle, Pendulum
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.placed import BOB
from mechsolve.render.figures.routes import route_ties
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.sizes import Values
from mechsolve.render.figures.sketch import Sketch
from mechsolve.render.tex.notation import symbol_tex
from mechsolve.render.tex.printer import Printer, unmarked


class Drawing:
    def __init__(
        self, derivation: Derivation, printer: Printer, pose: Values | None = None
    ) -> None:
        self.derivation, self.mechanism = derivation, derivation.mechanism
        self.sketch = Sketch(derivation, pose)
        self.routes = route_ties(self.sketch)
        self.printer = printer

    def tex(self, value: Sum) -> str:
        return unmarked(self.printer(value))

    @cached_property
    def terms(self) -> Callable[[Place, str], list[Term]]:
        """The terms of a point's position, velocity or acceleration, worked out once."""
        return cache(lambda place, order: getattr(self.sketch.movement, f"{order}_terms")(place))

    def scene(self, zoom: float) -> Scene:
        hints = self.mechanism.figure.labels
        sides = {
            symbol_tex(name) + ending: side
            for name, side in hints.items()
            for ending in ("", "(t)")
        }
        return Scene(zoom, sides)

    def letter(self, place: Place) -> str | None:
        letter = self.derivation.names.letter(place)
        return None if letter is None else symbol_tex(letter.name)

    def name_point(
        self, scene: Scene, place: Place, point: complex, first: complex = -1 + 0.6j
    ) -> None:
        tex = self.letter(place)
        if tex and all(label.tex != tex for label in scene.labels):
            clear = (BOB if self._on_bob(point) else 0.09) * scene.cm
            anchors = [(point + out * clear, out) for _, out in marks.around(point, first)]
            scene.label(tex, anchors, priority=2)

    def _on_bob(self, point: complex) -> bool:
        return any(
            isinstance(p.body.shape, Particle | Pendulum) and abs(point - p.com) < 1e-6
            for p in self.sketch.placed.values()
            if p.body.shape.mass and not p.half
        )

    def slant(self, scene: Scene, vertex: complex, angle: Sum, frame: Sum, done: set[Sum]) -> None:
        """Mark the angle that resolves a line leaving `vertex` along the axes of `frame`."""
        rest, _ = quarter_turns(angle - frame)
        turn = self.sketch.number(rest)
        size = rest if turn > 0 else -rest
        if not 0.15 < abs(turn) < 1.4 or size in done:
            return
        start, cm = self.sketch.number(angle) - turn, scene.cm
        # An arc that spans another arrow or mark could be read as ending on it.
        radii = (0.72, 0.98, 0.55) if abs(turn) > 0.4 else (0.98, 0.72)
        margin = math.copysign(0.1, turn)
        arcs = [
            plane.arc_points(vertex, r * cm, start + margin, start + turn - margin) for r in radii
        ]
        if scene.touches(plane.paths(arcs), 0.01, Layer.ARROW).all():
            return
        middle = plane.unit(start + turn / 2) * cm
        spots = plane.paths([(vertex + middle * r, vertex + middle * (r + 0.42)) for r in radii])
        crowding = scene.touches(plane.paths(arcs), 0.05 * cm) + scene.touches(spots, 0.08 * cm)
        radius = radii[crowding.argmin()]
        done.add(size)
        datum = plane.unit(start) * cm
        samples = shapely.points(plane.xy([vertex + datum * 0.5, vertex + datum * radius]))
        if not scene.touches(samples, 0.01, Layer.ARROW, Layer.CONSTRUCTION).all():
            scene.guide(vertex, vertex + datum * (radius + 0.3))
        marks.angle_mark(scene, vertex, start, turn, radius, self.tex(size), "thin line")
