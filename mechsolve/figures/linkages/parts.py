"""Draws what closes a linkage's loops: pins, slots and light links, and the guides of sliders."""

from copy import copy

from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Style, Trait, tone_of
from mechsolve.figures import symbols
from mechsolve.figures.linkages.body_placement import LinkagePlacement
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.figures.trees.bodies import draw_body
from mechsolve.figures.trees.connectors import draw_connectors
from mechsolve.figures.trees.context import Guide
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.points import name_point
from mechsolve.figures.trees.supports import draw_pivots, draw_supports
from mechsolve.model.constraints import LinkConstraint, SlotConstraint
from mechsolve.model.contacts import Hold
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Guided, Pin, Polar, Slider
from mechsolve.model.shapes import Block, Link, Particle

GROOVE = 0.085  # half the width of a slot


class Parts:
    def __init__(self, drawing: LinkageContext) -> None:
        self.drawing, self.mechanism = drawing, drawing.mechanism
        assert isinstance(drawing.placement, LinkagePlacement)
        self.placement: LinkagePlacement = drawing.placement

    def draw_closures(self, scene: Scene, body: str) -> None:
        """A free body's slots, and the pins that close loops on it."""
        for slot in self.placement.slots_in(body):
            self._slot(scene, slot, Trait.NONE)
        for place in self._pins():
            if place.body == body:
                symbols.pin(scene, self.placement.at(place))
                name_point(scene, self.drawing, place, self.placement.at(place), 1 - 0.4j)

    def _pins(self) -> list[Place]:
        closures = self.mechanism.closures.values()
        return [p for c in closures for p in c.ends[isinstance(c, SlotConstraint) :]]

    def draw(self, scene: Scene, pale: bool = False) -> None:
        """The whole linkage, without its loads and its lettering."""
        tone, placement = tone_of(pale), self.placement
        for closure in self.mechanism.closures.values():
            if isinstance(closure, LinkConstraint):
                bar = plane.path(*map(placement.at, closure.ends)).buffer(0.075, quad_segs=5)
                style = Style.BLOCK | tone
                scene.add(plane.corners(bar)[:-1], style, Layer.BODY, closed=True, solid=True)
        for placed in sorted(placement.placed.values(), key=self._depth):
            self._ram(scene, placed, tone)
            draw_body(scene, placement, placed, pale)
            for slot in placement.slots_in(placed.body.name):
                self._slot(scene, slot, tone)
        for slot in placement.slots_in(GROUND):
            self._fixed_slot(scene, slot)
        for placed in placement.placed.values():
            if isinstance(placed.body.joint, Guided) and not placed.guide:
                self._bearing(scene, placed, tone)
        shown = copy(self.drawing)
        shown.routes = [] if pale else self.drawing.routes
        draw_supports(scene, shown)
        if not pale:
            draw_connectors(scene, shown)
        draw_pivots(scene, shown)
        pivots = [p.base for p in placement.placed.values() if isinstance(p.body.joint, Pin)]
        rams = [p.body.joint.to for p in placement.placed.values() if self._is_ram(p)]
        for place in (*self._pins(), *rams):
            point = placement.at(place)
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

    def _ram(self, scene: Scene, placed: Placed, tone: Trait) -> None:
        """A cylinder and its rod; or the rod alone, of a piston that has left its cylinder."""
        body, holder = placed.body, self.placement.placed.get(placed.body.parent)
        if self._is_ram(placed):
            mouth = placed.base + (placed.anchor - placed.base) * 0.6
            symbols.bar(scene, mouth, placed.anchor, 0.055, Style.BLOCK | tone, Layer.BODY)
            barrel = plane.path(placed.base, mouth).buffer(0.15, cap_style="square")
            scene.add(
                plane.corners(barrel)[:-1], Style.LINK | tone, Layer.BODY, closed=True, solid=True
            )
        elif isinstance(body.joint, Slider) and holder and isinstance(holder.body.shape, Link):
            mouth = min(map(holder.at, ("start", "end")), key=lambda end: abs(end - placed.anchor))
            if holder.outline.distance(plane.dot_at(placed.anchor)) > 0.1:
                symbols.bar(scene, mouth, placed.anchor, 0.055, Style.BLOCK | tone, Layer.GROUND)

    def _fixed_slot(self, scene: Scene, slot: SlotConstraint) -> None:
        """One that holds one way only is drawn as one surface."""
        first, last = self._span(slot, 0.7)
        along, point = plane.direction(last - first), self.placement.at(slot.point)
        if slot.hold is Hold.BOTH_WAYS:
            _channel(scene, first, last, GROOVE + 0.06)
            return
        side = (
            -slot.side
            if plane.along(along, plane.unit(self.placement.number(slot.axis))) > 0
            else slot.side
        )
        reach = [plane.along(p.anchor - point, along) for p in self.placement.placed.values()]
        low, high = min(0, *reach), max(0, *reach)
        ends = (low - (0.7 if low > -0.7 else 0.2), high + (0.7 if high < 0.7 else 0.2))
        symbols.ground(scene, [point + along * (x + 0.13j * side) for x in ends], side)

    def _depth(self, placed: Placed) -> tuple[int, float]:
        """Plates and wheels lie behind, then blocks, then rods; a block on a rod hides it."""
        shape = placed.body.shape
        if placed.guide == Guide.WIRE or (isinstance(shape, Particle) and not placed.half):
            return 2, 0
        carries = self.placement.slots_in(placed.body.name) or any(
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
                place, at = Place(name, point), self.placement.at(Place(name, point))
                text = self.drawing.letter(place)
                if shape.point(point)[0].has(self.mechanism.unplaced):
                    continue  # a pin there is lettered on its other side
                if text and text.letter != "G" and not scene.has_label(text):
                    if not scene.crossings(plane.dot_at(at).buffer(0.01), Layer.JOINT):
                        scene.circle(at, 0.035, Style.BOB, Layer.JOINT)
                    name_point(scene, self.drawing, place, at)

    def _span(self, slot: SlotConstraint, margin: float) -> tuple[complex, complex]:
        """A slot is as long as its pin travels, and reaches the body in which it is cut."""
        placement, now = self.placement, self.placement.values[slot.extra]
        reach = [now, *self.drawing.travels.get(slot.extra, ())]
        along = plane.unit(
            placement.number(placement.movement.angle(slot.through.body) + slot.axis)
        )
        start, holder = placement.at(slot.through), placement.placed.get(slot.through.body)
        if holder is None:
            reach = [now]
        elif not (isinstance(holder.body.shape, Link) and plane.parallel(along, holder.turn)):
            reach.append(0)
        margin += 0.35 * (len(reach) == 1 and holder is not None)
        low, high = min(reach) * placement.scale - margin, max(reach) * placement.scale + margin
        return start + along * low, start + along * high

    def _slot(self, scene: Scene, slot: SlotConstraint, tone: Trait) -> None:
        line, holder = plane.path(*self._span(slot, 0.15)), self.placement.placed[slot.through.body]
        ends = plane.path(*map(self.placement.at, slot.ends))
        if getattr(holder.body.shape, "outline", None) and holder.outline.boundary.buffer(
            0.02
        ).covers(ends):
            return  # the edge of a wedge
        fill = Style.LINK if isinstance(holder.body.shape, Link) else Style.BLOCK
        # A free body is drawn after its slot, which must not be hidden by it.
        layer = Layer.PART if self.drawing.focus else Layer.BODY
        for half, style in (
            (GROOVE + 0.11, fill | tone),
            (GROOVE, fill | tone | Trait.HOLLOW),
        ):
            outline = plane.corners(line.buffer(half, quad_segs=5))[:-1]
            scene.add(outline, style, layer, closed=True, solid=True)

    def _bearing(self, scene: Scene, placed: Placed, tone: Trait) -> None:
        """A pin runs in a fixed channel; anything else slides in a sleeve, on a stem if need be."""
        axis = self.placement.axis(placed.body)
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
                scene, placed.anchor, middle + way * 0.7, 0.1, Style.BLOCK | tone, Layer.GROUND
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
    symbols.lug(scene, point, point + way * 0.42, Style.BLOCK)
    symbols.wall(scene, point + way * 0.42, -way, 0.55)
