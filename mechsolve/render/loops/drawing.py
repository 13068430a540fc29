"""Draws what closes a linkage's loops: pins, slots and light links, and the guides of sliders."""

from copy import copy

from mechsolve.derive.derivation import Derivation
from mechsolve.model.constraints import LinkConstraint, SlotConstraint
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Guided, Pin, Slider
from mechsolve.model.linkage import Linkage
from mechsolve.model.shapes import Block, Link, Particle
from mechsolve.render.figures import plane, symbols
from mechsolve.render.figures.bodies import draw_body
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.pose import Values
from mechsolve.render.figures.routes import route_ties
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.supports import draw_pivots, draw_supports
from mechsolve.render.figures.ties import draw_ties
from mechsolve.render.loops.sketch import TrueSketch, body_scale
from mechsolve.render.tex.printer import Printer

GROOVE = 0.085  # half the width of a slot


class LinkageDrawing(Drawing):
    mechanism: Linkage
    sketch: TrueSketch
    focus: str | None = None  # the body that is cut free

    def __init__(
        self, derivation: Derivation, printer: Printer, pose: Values, scale: float
    ) -> None:
        assert isinstance(derivation.mechanism, Linkage)
        self.derivation, self.mechanism, self.printer = derivation, derivation.mechanism, printer
        self.travels: dict[object, tuple[float, float]] = {}  # of each slot's pin, in metres
        self._pose(pose, scale)

    def _pose(self, pose: Values, scale: float) -> None:
        self.sketch = TrueSketch(self.derivation, pose, scale)
        self.routes = route_ties(self.sketch)

    def posed(self, pose: Values, scale: float) -> "LinkageDrawing":
        other = copy(self)
        other._pose(pose, scale)
        return other

    def of_body(self, name: str) -> "LinkageDrawing":
        pose = self.sketch.values
        other = self.posed(pose, body_scale(self.derivation, pose, name, self.sketch.scale))
        other.focus, other.travels = name, {}
        return other

    def scene(self, zoom: float) -> Scene:
        """That of a free body already holds its slots, and the pins that close loops on it."""
        scene = super().scene(zoom)
        if self.focus:
            for slot in self.sketch.slots_in(self.focus):
                self._slot(scene, slot, "solid")
            for place in self._pins():
                if place.body == self.focus:
                    symbols.pin(scene, self.sketch.at(place))
                    self.name_point(scene, place, self.sketch.at(place), 1 - 0.4j)
        return scene

    def _pins(self) -> list[Place]:
        closures = self.mechanism.closures.values()
        return [p for c in closures for p in c.ends[isinstance(c, SlotConstraint) :]]

    def draw(self, scene: Scene, pale: bool = False) -> None:
        """The whole linkage, without its loads and its lettering."""
        tone, sketch = "pale" if pale else "solid", self.sketch
        for closure in self.mechanism.closures.values():
            if isinstance(closure, LinkConstraint):
                bar = plane.path(*map(sketch.at, closure.ends)).buffer(0.075, quad_segs=5)
                style = f"{tone} block"
                scene.add(plane.corners(bar)[:-1], style, Layer.BODY, closed=True, solid=True)
        for placed in sorted(sketch.placed.values(), key=self._depth):
            draw_body(scene, sketch, placed, pale)
            for slot in sketch.slots_in(placed.body.name):
                self._slot(scene, slot, tone)
        for slot in sketch.slots_in(GROUND):
            first, last = self._span(slot, 0.7)
            _channel(scene, first, last, GROOVE + 0.06)
        for placed in sketch.placed.values():
            if isinstance(placed.body.joint, Guided) and not placed.guide:
                self._bearing(scene, placed, tone)
        draw_supports(scene, self)
        if not pale:
            draw_ties(scene, self)
        draw_pivots(scene, self)
        pivots = [p.base for p in sketch.placed.values() if isinstance(p.body.joint, Pin)]
        for place in self._pins():
            point = sketch.at(place)
            symbols.pin(scene, point)
            if place.body == GROUND and all(abs(point - other) > 1e-6 for other in pivots):
                _stand(scene, point)
                pivots.append(point)

    def _depth(self, placed: Placed) -> tuple[int, float]:
        """Plates and wheels lie behind, then blocks, then rods; a block on a rod hides it."""
        shape = placed.body.shape
        if placed.guide == "wire" or (isinstance(shape, Particle) and not placed.half):
            return 2, 0
        carries = self.sketch.slots_in(placed.body.name) or any(
            isinstance(child.joint, Slider) for child in self.mechanism.children(placed.body.name)
        )
        if isinstance(shape, Link):
            return (1 if carries else 3), 0
        return int(isinstance(shape, Block | Particle)), -placed.outline.area

    def letter_points(self, scene: Scene) -> None:
        """Every lettered point but the centres of mass."""
        for name in (*self.mechanism.bodies, GROUND):
            shape = self.mechanism.shape(name)
            for point in ("", *shape.own_points, *shape.points):
                place, at = Place(name, point), self.sketch.at(Place(name, point))
                tex = self.letter(place)
                if (
                    tex
                    and not tex.startswith("G")
                    and all(label.tex != tex for label in scene.labels)
                ):
                    if not scene.crossings(plane.dot_at(at).buffer(0.01), Layer.JOINT):
                        scene.circle(at, 0.035, "solid bob", Layer.JOINT)
                    self.name_point(scene, place, at)

    def _span(self, slot: SlotConstraint, margin: float) -> tuple[complex, complex]:
        """A slot is as long as its pin travels, and reaches the body in which it is cut."""
        sketch, now = self.sketch, self.sketch.values[slot.extra]
        reach = [now, *self.travels.get(slot.extra, ())]
        along = plane.unit(sketch.number(sketch.movement.angle(slot.through.body) + slot.axis))
        start, holder = sketch.at(slot.through), sketch.placed.get(slot.through.body)
        if holder is None:
            reach = [now]
        elif not (isinstance(holder.body.shape, Link) and plane.parallel(along, holder.turn)):
            reach.append(0)
        margin += 0.35 * (len(reach) == 1 and holder is not None)
        low, high = min(reach) * sketch.scale - margin, max(reach) * sketch.scale + margin
        return start + along * low, start + along * high

    def _slot(self, scene: Scene, slot: SlotConstraint, tone: str) -> None:
        line = plane.path(*self._span(slot, 0.15))
        fill = "link" if isinstance(self.mechanism.shape(slot.through.body), Link) else "block"
        # A free body is drawn after its slot, which must not be hidden by it.
        layer = Layer.PART if self.focus else Layer.BODY
        for half, style in (
            (GROOVE + 0.11, f"{tone} {fill}"),
            (GROOVE, f"{tone} {fill},fill=white"),
        ):
            outline = plane.corners(line.buffer(half, quad_segs=5))[:-1]
            scene.add(outline, style, layer, closed=True, solid=True)

    def _bearing(self, scene: Scene, placed: Placed, tone: str) -> None:
        """A pin runs in a fixed channel; anything else slides in a sleeve, on a stem if need be."""
        axis = self.sketch.axis(placed.body)
        if not isinstance(placed.body.joint, Slider):
            symbols.pin(scene, placed.anchor)
            _channel(scene, placed.anchor - axis * 0.8, placed.anchor + axis * 0.8, GROOVE + 0.06)
            return

        def sleeve(way: complex) -> complex:
            return plane.leaving(placed.outline, placed.anchor, way) + way * 1.1

        def clutter(way: complex) -> float:
            return scene.crossings(plane.disc(sleeve(way), 0.5)) - 0.1 * plane.along(way, axis)

        if isinstance(placed.body.shape, Link) and plane.parallel(axis, placed.turn):
            way, middle = axis, placed.origin + (placed.at("end") - placed.origin) * 0.7
        else:
            way = min((axis, -axis), key=clutter)
            middle = sleeve(way)
            symbols.bar(
                scene, placed.anchor, middle + way * 0.7, 0.1, f"{tone} block", Layer.GROUND
            )
        _channel(scene, middle - way * 0.4, middle + way * 0.4, 0.14)


def _channel(scene: Scene, first: complex, last: complex, half: float) -> None:
    left = plane.direction(last - first) * 1j * half
    symbols.ground(scene, [first + left, last + left], 1)
    symbols.ground(scene, [first - left, last - left], -1)


def _stand(scene: Scene, point: complex) -> None:
    def clutter(way: complex) -> float:
        area = plane.polygon(plane.rectangle(point + way * 0.5, 0.2 + 0.5j, way))
        return scene.crossings(area) + 0.3 * abs(way.real)

    way = min((-1j, 1j, -1, 1), key=clutter)
    symbols.lug(scene, point, point + way * 0.42, "solid block")
    symbols.wall(scene, point + way * 0.42, -way, 0.55)
