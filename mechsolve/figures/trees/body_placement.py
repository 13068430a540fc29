"""Decides where each body is drawn.

The drawing keeps the true geometry where it can. It departs from it where a textbook would: a pin
at a cart's centre stands on a bracket, a rider sits on its parent's surface, and bodies that the
file puts at one spot are drawn apart.
"""

from mechsolve.derive.derivation import Derivation
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import along
from mechsolve.figures.trees.context import Guide
from mechsolve.figures.trees.depths import disk_depths, separate_depths
from mechsolve.figures.trees.partial_placement import PartialPlacement
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.pose import curve_points
from mechsolve.figures.trees.sizes import Values, extent
from mechsolve.figures.trees.sizing import sized
from mechsolve.figures.trees.slider_placement import level_pairs, line_up, place_slider
from mechsolve.model.constraints.contact import contacts_in
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Free, Guided, Path, Pin, Polar, Rolling, Slider, TrackRolling
from mechsolve.model.mechanism import Body
from mechsolve.model.rubbing import rubbing_in
from mechsolve.model.shapes import Pendulum, Plate, Round


class BodyPlacement(PartialPlacement):
    def __init__(self, derivation: Derivation, pose: Values) -> None:
        super().__init__(derivation, pose)
        self.depths = disk_depths(self)
        self._place_children(GROUND)
        level_pairs(self)
        separate_depths(self)
        for placed in self.placed.values():
            self._draw_out_as_bar(placed)
        if rubbing_in(self.mechanism):
            from mechsolve.figures.trees import contacts  # which draws on the supports

            contacts.hang_from_pegs(self)
            contacts.close_up(self)

    def _draw_out_as_bar(self, placed: Placed) -> None:
        """A light plate with no shape of its own, along which a collar slides, is a rod."""
        shape, children = placed.body.shape, self.mechanism.children(placed.body.name)
        is_bare = isinstance(shape, Plate) and not (shape.outline or shape.points or shape.mass)
        if is_bare and len(children) == 1 and isinstance(children[0].joint, Slider):
            reach = self.placed[children[0].name].anchor - placed.origin
            placed.tip = placed.origin + reach + plane.direction(reach, placed.turn) * 0.8

    def _place_children(self, parent: str) -> None:
        """What cannot shift comes first; then whatever is tied to what is already there."""
        waiting = self.mechanism.children(parent)

        def urgency(body: Body) -> tuple[bool, bool, float]:
            tied = any(
                t.between[1 - own].body in self.placed for t, own in self.connectors_along(body)
            )
            size = max(
                extent(other.shape, self.values)
                for other in self.mechanism.bodies.values()
                if body.name in self.mechanism.lineage(other.name)
            )
            return isinstance(body.joint, Guided | Rolling), not tied, -size

        while waiting:
            body = min(waiting, key=urgency)
            waiting.remove(body)
            self._place(body)

    def _place(self, body: Body) -> None:
        placed = self.placed[body.name] = sized(self, body)
        placed.base = self._base(placed)
        placed.origin += placed.base + self._offset(placed) - placed.anchor
        loose = isinstance(body.joint, Guided | Rolling) and place_slider(self, placed)
        if placed.half and isinstance(body.joint, Path) and not placed.turns:
            tangent = body.joint.derivative(1, self.movement.angle(body.parent))
            placed.tilt = plane.direction(tangent.at(self.values))
            placed.tilt *= -1 if placed.tilt.real < 0 else 1
        if isinstance(body.joint, TrackRolling):
            placed.down = plane.direction(placed.base - placed.origin) * body.joint.track.side
        self._place_children(body.name)
        wheels = [c.name for c in self.mechanism.children(body.name) if self.is_road_wheel(c)]
        if wheels and placed.guide == Guide.FLOOR:
            placed.wheels = False
            lowest = max(plane.reach(self.placed[name].outline, placed.down) for name in wheels)
            placed.clearance = max(0.0, lowest - placed.floor_level)
        if loose:
            line_up(self, placed)

    def _base(self, placed: Placed) -> complex:
        """A pivot inside a cart moves out to the side on which its body lies."""
        body = placed.body
        point, parent = self.at(body.joint.to), self.placed.get(body.parent)
        if parent and parent.track and isinstance(body.joint, TrackRolling):
            return parent.track_centre
        if parent and parent.half and not parent.turns and isinstance(body.joint, Path):
            # The wire stands on the block, and does not run through it.
            wire = [point + p * parent.scale for p in curve_points(body.joint, self.values)]
            if parent.outline.intersects(plane.path(*wire)):
                lowest = min(p.imag for p in wire)
                return point + 1j * (plane.reach(parent.outline, 1j) + 0.3 - lowest)
        hidden = (
            parent
            and parent.half
            and (parent.body.shape.mass or parent.guide == Guide.FLOOR)
            and not parent.turns
            and parent.outline.contains(plane.dot_at(point))
        )
        if not (parent and hidden and isinstance(body.joint, Pin | Polar)) or self.is_road_wheel(
            body
        ):
            return point
        lean = placed.turn if isinstance(body.joint, Polar) else placed.com - placed.anchor
        rise = along(lean, parent.tilt * 1j)
        will_swing_down = isinstance(body.shape, Pendulum) and rise < 1e-9
        out = parent.tilt * 1j * (-1 if rise < -1e-9 or will_swing_down else 1)
        hangs = along(out, parent.down) > 0.9 and parent.guide == Guide.FLOOR
        if hangs:
            parent.guide = Guide.RAIL
        lift = placed.radius + 0.2 if isinstance(body.shape, Round) else 0.3 + 0.4 * hangs
        return plane.leaving(parent.outline, point, out) + out * lift

    def _offset(self, placed: Placed) -> complex:
        """From the joint's point `to` to its point `at`."""
        body, parent = placed.body, self.placed.get(placed.body.parent)
        true = self.movement.travels[body.name].offset.at(self.values)
        if isinstance(body.joint, Free) and not contacts_in(self.mechanism):
            return (parent.turn if parent else 1) * (3.4 + 2.2j)
        if isinstance(body.joint, Polar):
            return placed.turn * max(abs(true) * self.scale, 2.4)
        if isinstance(body.joint, TrackRolling):
            track = self.number(body.joint.track.radius) * (parent.scale if parent else self.scale)
            rolling = placed.inner_radius(self.number(body.joint.rolling_radius(body.shape)))
            return plane.direction(true) * (track + rolling * body.joint.track.side)
        return true * (parent.scale if parent else self.scale)
