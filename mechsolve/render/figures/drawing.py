"""What every figure of one problem shares."""

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.derive.derivation import Derivation
from mechsolve.model.fields import Place
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.pose import Values
from mechsolve.render.figures.routes import route_ties
from mechsolve.render.figures.scene import Layer, Scene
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
            placed = self.sketch.placed.get(place.body)
            bob = placed and abs(point - placed.com) < 1e-6 and placed.outline.area < 0.6
            clear = placed.radius if placed and bob else 0.09
            anchors = [(at + out * clear, out) for at, out in marks.around(point, first)]
            scene.label(tex, anchors, priority=2)

    def slant(self, scene: Scene, vertex: complex, angle: Sum, frame: Sum, done: set[Sum]) -> None:
        """Mark the angle that resolves a line leaving `vertex` along the axes of `frame`."""
        rest, _ = quarter_turns(angle - frame)
        turn = self.sketch.number(rest)
        size = rest if turn > 0 else -rest
        if 0.15 < abs(turn) < 1.4 and size not in done:
            done.add(size)
            start = self.sketch.number(angle) - turn
            datum = vertex + plane.unit(start) * 1.05 / max(scene.zoom, 1)
            side = plane.path(vertex + (datum - vertex) * 0.4, vertex + (datum - vertex) * 0.6)
            if scene.crossings(side.buffer(0.01), Layer.ARROW, Layer.CONSTRUCTION) < 1.3:
                scene.guide(vertex, datum)
            marks.angle_mark(scene, vertex, start, turn, 0.72, self.tex(size), "thin line")
