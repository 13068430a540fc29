"""Draws what closes a linkage's loops: pins, slots and light links, and the guides of sliders."""

import re
from copy import copy

from mechsolve.algebra.trig import quarter_turns
from mechsolve.derive.derivation import Derivation
from mechsolve.model.constraints import LinkConstraint, SlotConstraint
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Guided, Pin, Polar, Slider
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
from mechsolve.render.loops.sketch import TrueSketch, body_scale, is_called
from mechsolve.render.tex.printer import Printer

GROOVE = 0.085  # half the width of a slot


def surface_of(linkage: Linkage, slot: SlotConstraint) -> str | None:
    """The author's word for a fixed slot that stands for a plain surface, as a ladder's wall."""
    rest, quarters = quarter_turns(slot.axis)
    words = ("incline", "slope") if rest else ("wall",) if quarters % 2 else ("floor",)
    said = set(
        re.findall("[a-z]+", f"{slot.name or ''} {linkage.title} {linkage.statement}".lower())
    )
    if slot.through.body != GROUND or said & {"slot", "slots", "groove", "grooves"}:
        return None
    return next((word for word in words if word in said), None)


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
        self.__dict__.pop("terms", None)  # those of the derivation that was copied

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
            self._ram(scene, placed, tone)
            draw_body(scene, sketch, placed, pale)
            for slot in sketch.slots_in(placed.body.name):
                self._slot(scene, slot, tone)
        for slot in sketch.slots_in(GROUND):
            self._fixed_slot(scene, slot)
        for placed in sketch.placed.values():
            if isinstance(placed.body.joint, Guided) and not placed.guide:
                self._bearing(scene, placed, tone)
            elif placed.guide == "floor" and placed.half and is_called(placed.body, "piston"):
                _cylinder_wall(scene, placed)
        shown = copy(self)
        shown.routes = [] if pale else self.routes
        draw_supports(scene, shown)
        if not pale:
            draw_ties(scene, shown)
        draw_pivots(scene, shown)
        pivots = [p.base for p in sketch.placed.values() if isinstance(p.body.joint, Pin)]
        rams = [p.body.joint.to for p in sketch.placed.values() if self._is_ram(p)]
        for place in (*self._pins(), *rams):
            point = sketch.at(place)
            symbols.pin(scene, point)
            if place.body == GROUND and all(abs(point - other) > 1e-6 for other in pivots):
                _stand(scene, point)
                pivots.append(point)

    def _is_ram(self, placed: Placed) -> bool:
        """A light point in polar coordinates that is pinned to a link is the end of a ram."""
        body = placed.body
        pinned = any(place.body == body.name for place in self._pins())
        light = isinstance(body.shape, Particle) and not body.shape.mass
        return isinstance(body.joint, Polar) and light and pinned

    def _ram(self, scene: Scene, placed: Placed, tone: str) -> None:
        """A cylinder and its rod; or the rod alone, of a piston that has left its cylinder."""
        body, holder = placed.body, self.sketch.placed.get(placed.body.parent)
        if self._is_ram(placed):
            mouth = placed.base + (placed.anchor - placed.base) * 0.6
            symbols.bar(scene, mouth, placed.anchor, 0.055, f"{tone} block", Layer.BODY)
            barrel = plane.path(placed.base, mouth).buffer(0.15, cap_style="square")
            scene.add(
                plane.corners(barrel)[:-1], f"{tone} link", Layer.BODY, closed=True, solid=True
            )
        elif isinstance(body.joint, Slider) and holder and isinstance(holder.body.shape, Link):
            mouth = min(map(holder.at, ("start", "end")), key=lambda end: abs(end - placed.anchor))
            if holder.outline.distance(plane.dot_at(placed.anchor)) > 0.1:
                symbols.bar(scene, mouth, placed.anchor, 0.055, f"{tone} block", Layer.GROUND)

    def _fixed_slot(self, scene: Scene, slot: SlotConstraint) -> None:
        """A wall or a floor is drawn as one surface, if the linkage keeps to one side of it."""
        first, last = self._span(slot, 0.7)
        along, point = plane.direction(last - first), self.sketch.at(slot.point)
        across = [plane.along(p.com - point, along * 1j) for p in self.sketch.placed.values()]
        if not surface_of(self.mechanism, slot) or min(across) < -0.05 < 0.05 < max(across):
            _channel(scene, first, last, GROOVE + 0.06)
            return
        side = -1 if sum(across) > 0 else 1
        reach = [plane.along(p.anchor - point, along) for p in self.sketch.placed.values()]
        low, high = min(0, *reach), max(0, *reach)
        ends = (low - (0.7 if low > -0.7 else 0.2), high + (0.7 if high < 0.7 else 0.2))
        symbols.ground(scene, [point + along * (x + 0.13j * side) for x in ends], side)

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
        line, holder = plane.path(*self._span(slot, 0.15)), self.sketch.placed[slot.through.body]
        ends = plane.path(*map(self.sketch.at, slot.ends))
        if getattr(holder.body.shape, "outline", None) and holder.outline.boundary.buffer(
            0.02
        ).covers(ends):
            return  # the edge of a wedge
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


def _cylinder_wall(scene: Scene, placed: Placed) -> None:
    """Opposite the floor on which a piston slides."""
    along, top = placed.down * 1j, plane.leaving(placed.outline, placed.origin, -placed.down)
    reach = plane.along(plane.leaving(placed.outline, placed.origin, along) - placed.origin, along)
    symbols.ground(scene, [top - along * (reach + 0.15), top + along * (reach + 0.15)], 1)


def _stand(scene: Scene, point: complex) -> None:
    def clutter(way: complex) -> float:
        area = plane.polygon(plane.rectangle(point + way * 0.5, 0.2 + 0.5j, way))
        return scene.crossings(area) + 0.3 * abs(way.real)

    way = min((-1j, 1j, -1, 1), key=clutter)
    symbols.lug(scene, point, point + way * 0.42, "solid block")
    symbols.wall(scene, point + way * 0.42, -way, 0.55)
