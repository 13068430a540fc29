"""Decides where each body is drawn.

The drawing keeps the true geometry where it can. It departs from it where a textbook would: a pin
at a cart's centre stands on a bracket, a rider sits on its parent's surface, and bodies that the
file puts at one spot are drawn apart.
"""

import math
from collections.abc import Iterator

import shapely

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.measures import contact_force
from mechsolve.model.constraints import Cable, Gear
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.forces import Connector, Torsion
from mechsolve.model.joints import (
    Free,
    Guided,
    Pin,
    PinSlider,
    Polar,
    Rolling,
    Slider,
    TrackRolling,
)
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Block, Link, Particle, Plate, Round
from mechsolve.render.figures import plane
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.plane import Geometry, along, parallel, reach, unit
from mechsolve.render.figures.pose import Values, drawing_scale, extent, general_pose, local_point

SPAN = 1.9  # the length of a spring, damper or cord that the drawing is free to choose
Tie = Connector | Cable


class Sketch:
    def __init__(self, derivation: Derivation, pose: Values | None = None) -> None:
        self.derivation, self.mechanism = derivation, derivation.mechanism
        self.movement = derivation.newton_euler.movement
        self.values = general_pose(self.mechanism, self.movement) | (pose or {})
        self.scale = drawing_scale(self.mechanism, self.values)
        elements = (*self.mechanism.forces, *self.mechanism.constraints)
        self.ties = [element for element in elements if isinstance(element, Connector | Cable)]
        self.placed: dict[str, Placed] = {}
        self.depths = self._depths()
        self._place_children(GROUND)
        self._separate_shafts()

    def number(self, value: Sum) -> float:
        return evaluate(value, self.values)

    def at(self, end: Place | Rim, heading: Sum | None = None) -> complex:
        if isinstance(end, Rim) and heading is not None:
            placed, offset = (
                self.placed[end.body],
                self.movement.rim_offset(end, heading).at(self.values),
            )
            return placed.origin + plane.direction(offset) * placed.inner_radius(abs(offset))
        point = end.point if isinstance(end, Place) else ""
        if end.body == GROUND:
            return local_point(self.mechanism.ground, point, self.values) * self.scale
        return self.placed[end.body].at(point)

    def axis(self, body: Body) -> complex:
        parent = self.number(self.movement.angle(body.parent))
        return unit(parent + self.number(getattr(body.joint, "axis", Sum())))

    def toward_second(self, tie: Tie) -> complex:
        """From the first end to the second, for a tie that keeps a direction."""
        assert tie.along is not None
        return unit(self.number(tie.along)) * self.movement.order(tie.between, tie.along)

    def family(self, name: str) -> list[Placed]:
        return [p for other, p in self.placed.items() if name in self.mechanism.lineage(other)]

    def has_normal(self, body: Body) -> bool:
        """Whether its guide ever has to press on it."""
        normal = contact_force(self.derivation, body.name, "N")
        return normal is not None and bool(self.derivation.newton_euler.unknowns[normal])

    def _ties_along(self, body: Body) -> Iterator[tuple[Tie, int]]:
        """The ties that pull the body or its descendants along its axis, and which end is theirs."""
        for tie in self.ties:
            own = [body.name in self.mechanism.lineage(end.body) for end in tie.between]
            if (
                tie.along is not None
                and sum(own) == 1
                and parallel(self.toward_second(tie), self.axis(body))
            ):
                yield tie, own.index(True)

    def _place_children(self, parent: str) -> None:
        """What cannot shift comes first; then whatever is tied to what is already there."""
        waiting = self.mechanism.children(parent)

        def urgency(body: Body) -> tuple[bool, bool, float]:
            tied = any(t.between[1 - own].body in self.placed for t, own in self._ties_along(body))
            family = [
                b
                for b in self.mechanism.bodies.values()
                if body.name in self.mechanism.lineage(b.name)
            ]
            size = max(extent(b.shape, self.values) for b in family)
            return isinstance(body.joint, Guided | Rolling), not tied, -size

        while waiting:
            body = min(waiting, key=urgency)
            waiting.remove(body)
            self._place(body)

    def _place(self, body: Body) -> None:
        placed = self.placed[body.name] = self._sized(body)
        placed.base = self._base(placed)
        placed.origin += placed.base + self._offset(placed) - placed.anchor
        loose = isinstance(body.joint, Guided | Rolling) and self._seat(placed)
        if isinstance(body.joint, TrackRolling):
            placed.down = plane.direction(placed.base - placed.origin) * body.joint.track.side
        self._place_children(body.name)
        if loose:
            self._line_up(placed)

    def _sized(self, body: Body) -> Placed:
        shape, size = body.shape, extent(body.shape, self.values)
        least = 1.7 if isinstance(shape, Link | Plate) else 1.0
        meshed = any(
            body.name in (getattr(e, "body", e) for e in c.between)
            for c in self.mechanism.constraints
            if isinstance(c, Gear)
        )
        scale = max(self.scale, least / size) if size and not meshed else self.scale
        turn = unit(self.number(self.movement.angle(body.name)))
        placed = Placed(
            body, self.values, scale, turn, bool(self.movement.omega(body.name)), tilt=turn
        )
        if isinstance(shape, Block):
            placed.half = self._block_half(placed, shape)
        return placed

    def _block_half(self, placed: Placed, shape: Block) -> complex:
        body = placed.body
        children = self.mechanism.children(body.name)
        ties = [t for t in self.ties if any(end.body == body.name for end in t.between)]
        upright = isinstance(body.joint, Guided) and parallel(self.axis(body), 1j)
        wide, high = 0.8, 0.5
        if any(
            isinstance(child.joint, Guided | Rolling) and self._rides(child) for child in children
        ):
            wide, high = 2.7, 0.32
        elif children:
            wide = 1.15
        elif isinstance(self.mechanism.shape(body.parent), Link | Round):
            wide, high = 0.4, 0.27
        elif (body.parent != GROUND and self._rides(body)) or (
            upright and all(isinstance(t, Cable) for t in ties)
        ):
            wide, high = 0.55, 0.4
        if not upright and high == 0.5 and {"spring", "damper"} <= {tie.kind for tie in ties}:
            high = 0.62
        if placed.turns:
            points = [placed.at(name) / placed.turn for name in shape.points]
            wide = max([wide, *(abs(point.real) + 0.25 for point in points)])
        sides = [
            max(self.number(side) * placed.scale / 2, 0.22) if side else default
            for side, default in ((shape.width, wide), (shape.height, high))
        ]
        return complex(*sides)

    def _base(self, placed: Placed) -> complex:
        """A pivot inside a cart moves out to the side on which its body lies."""
        body = placed.body
        point, parent = self.at(body.joint.to), self.placed.get(body.parent)
        hidden = (
            parent
            and parent.half
            and parent.body.shape.mass
            and not parent.turns
            and parent.outline.contains(plane.dot_at(point))
        )
        if not (parent and hidden and isinstance(body.joint, Pin | Polar)):
            return point
        lean = placed.turn if isinstance(body.joint, Polar) else placed.com - placed.anchor
        out = parent.tilt * 1j * (-1 if along(lean, parent.tilt * 1j) < -1e-9 else 1)
        hangs = along(out, parent.down) > 0.9 and parent.guide == "floor"
        if hangs:
            parent.guide = "rail"
        lift = placed.radius + 0.2 if isinstance(body.shape, Round) else 0.3 + 0.4 * hangs
        return plane.leaving(parent.outline, point, out) + out * lift

    def _offset(self, placed: Placed) -> complex:
        """From the joint's point `to` to its point `at`."""
        body, parent = placed.body, self.placed.get(placed.body.parent)
        true = self.movement.travels[body.name].offset.at(self.values)
        if isinstance(body.joint, Free):
            return (parent.turn if parent else 1) * (3.0 + 2.0j)
        if isinstance(body.joint, Polar):
            return placed.turn * max(abs(true) * self.scale, 2.4)
        if isinstance(body.joint, TrackRolling):
            track = self.number(body.joint.track.radius) * (parent.scale if parent else self.scale)
            rolling = placed.inner_radius(self.number(body.joint.rolling_radius(body.shape)))
            return plane.direction(true) * (track + rolling * body.joint.track.side)
        return true * (parent.scale if parent else self.scale)

    def _rides(self, body: Body) -> bool:
        """Whether a slider or roller sits on its parent, and does not run in line with it."""
        parent = self.mechanism.shape(body.parent)
        if body.parent == GROUND or isinstance(parent, Particle):
            return False
        if not isinstance(parent, Block) or isinstance(body.joint, Rolling):
            return True
        tied = any(t.between[1 - own].body == body.parent for t, own in self._ties_along(body))
        start = local_point(parent, body.joint.to.point, self.values)
        beyond = abs(start.real) > (
            self.number(parent.width) / 2 if parent.width else abs(start.imag) * 3
        )
        return not (tied and (beyond or parallel(self.axis(body), 1j) or not self.has_normal(body)))

    def _seat(self, placed: Placed) -> bool:
        """Put a slider or roller on its guide. Returns whether it is free to shift along it."""
        body, parent = placed.body, self.placed.get(placed.body.parent)
        joint, axis = body.joint, self.axis(body)
        assert isinstance(joint, Guided | Rolling)
        placed.down = -unit(self.number(self.movement.angle(body.parent) + joint.normal()))
        upright = parallel(axis, 1j)
        if (placed.half and not placed.turns) or (placed.half and isinstance(joint, Slider)):
            placed.tilt = 1 if upright and not placed.turns else placed.down * 1j
        threaded = isinstance(body.shape, Particle | Link) or isinstance(joint, PinSlider)
        if parent and self._rides(body):
            on_rod = isinstance(parent.body.shape, Link | Round) and not isinstance(joint, Rolling)
            placed.guide = "wire" if on_rod or isinstance(joint, PinSlider) else "parent"
            if placed.guide == "parent":
                self._rest_on(placed, parent, axis)
            return False
        held = any(True for _ in self._ties_along(body))
        if isinstance(joint, Rolling):
            placed.guide = "cord" if parent or (upright and self.mechanism.gravity) else "floor"
            if parent:
                placed.origin += axis * (
                    placed.radius + 1.6 - along(placed.origin - parent.origin, axis)
                )
                placed.origin += placed.down * along(parent.origin - placed.contact, placed.down)
            return not parent
        if body.table == "supports" or (
            not body.shape.mass
            and held
            and isinstance(body.shape, Particle)
            and not self.mechanism.children(body.name)
        ):
            placed.half, placed.tilt = 0.85 + 0.07j, axis * 1j
            placed.guide = ""
        elif not body.shape.mass and isinstance(body.shape, Particle) and not held:
            placed.half = 0.3 + 0.2j
        elif (isinstance(body.shape, Particle) and not self.has_normal(body) and upright) or (
            (upright or not body.shape.mass or isinstance(joint, PinSlider))
            and held
            and not (self.has_normal(body) and body.shape.mass)
        ):
            placed.guide = ""
        elif threaded:
            placed.guide = "wire"
        else:
            placed.guide = "shelf" if parent and (self.has_normal(body) or upright) else "floor"
            smooth = not getattr(joint, "friction", None)
            placed.wheels = (
                bool(placed.half) and smooth and parallel(axis, 1) and placed.half.real > 0.6
            )
        return True

    def _rest_on(self, placed: Placed, parent: Placed, axis: complex) -> None:
        if parent.half and not parent.turns:
            # Leave room behind it for whatever ties it to its parent.
            ties = [
                (t, own)
                for t, own in self._ties_along(placed.body)
                if t.between[1 - own].body == parent.body.name
            ]
            away = sum(self.toward_second(t) * (1 if own else -1) for t, own in ties)
            room = abs(along(parent.half * parent.tilt, axis))
            middle = parent.origin + plane.direction(away, 1) * min(0.9, room / 3)
            others = [
                p
                for p in self.placed.values()
                if p.guide == "parent" and p is not placed and p.body.parent == parent.body.name
            ]
            if not others:
                placed.origin += axis * along(middle - placed.origin, axis)
            else:
                placed.origin += axis * (
                    reach(others[-1].outline, axis) + reach(placed.outline, -axis) + 1.2
                )
        up = -placed.down
        lowest = (
            along(placed.contact, up)
            if isinstance(placed.body.shape, Round)
            else -reach(placed.outline, placed.down)
        )
        under = plane.path(placed.origin + up * plane.FAR, placed.origin - up * plane.FAR)
        surface = parent.outline.intersection(under)
        if not surface.is_empty:
            placed.origin += up * (reach(surface, up) - lowest)
        level = (
            isinstance(parent.body.shape, Plate | Block | Link)
            and abs(reach(parent.outline, up) - along(placed.contact, up)) < 0.05
        )
        if surface.is_empty or not level:
            placed.guide = "shelf"

    def _line_up(self, placed: Placed) -> None:
        """Slide a body and its descendants until their ties have room and nothing overlaps."""
        family, axis = self.family(placed.body.name), self.axis(placed.body)
        names = {member.body.name for member in family}
        heading, moves = axis, []
        for tie, own in self._ties_along(placed.body):
            mine, theirs = tie.between[own], tie.between[1 - own]
            if theirs.body not in self.placed:
                continue
            away = self.toward_second(tie) * (1 if own else -1)
            if moves and along(away, heading) < 0:
                continue
            heading, start, end = away, self.at(theirs, tie.along), self.at(mine, tie.along)
            exit_ = plane.leaving(self.placed[theirs.body].outline, start, heading)
            entry = plane.leaving(self.placed[mine.body].outline, end, -heading)
            sideways = heading * 1j * along(start - end, heading * 1j)
            moves.append((SPAN - along(entry - exit_, heading), sideways))
        if moves:
            self._move(family, heading * max(length for length, _ in moves) + moves[0][1])
        others = [p.hull for name, p in self.placed.items() if name not in names]
        for _ in range(80 if others else 0):
            if min(shapely.distance(others, member.hull).min() for member in family) > 0.25:
                break
            self._move(family, heading * 0.35)

    def _move(self, family: list[Placed], by: complex) -> None:
        for member in family:
            member.shift(by)

    def _depths(self) -> dict[str, int]:
        """Disks on one fixed axis lie at different depths; those in mesh or belted, at the same."""
        disks = [
            b
            for b in self.mechanism.children(GROUND)
            if isinstance(b.joint, Pin) and isinstance(b.shape, Round)
        ]
        level = [
            tuple(getattr(end, "body", end) for end in getattr(c, "between", ()))
            for c in self.mechanism.constraints
        ]
        shafts = [f.between for f in self.mechanism.forces if isinstance(f, Torsion)]
        depths: dict[str, int] = {}
        while waiting := [disk for disk in disks if disk.name not in depths]:
            linked = [
                d
                for d in waiting
                for pair in (*level, *shafts)
                if d.name in pair and depths.keys() & set(pair)
            ]
            disk = (linked or waiting)[0]
            meshed = [depths[n] for pair in level if disk.name in pair for n in pair if n in depths]
            coaxial = [
                depths[other.name]
                for other in disks
                if other.name in depths
                and abs(self.at(other.joint.to) - self.at(disk.joint.to)) < 1e-6
            ]
            depths[disk.name] = meshed[0] if meshed else max(coaxial, default=-1) + 1
        return depths

    def _separate_shafts(self) -> None:
        """An oblique view: each depth is drawn further along one line."""
        heading = unit(math.radians(58)) if self.mechanism.constraints else 1
        for depth in range(1, max(self.depths.values(), default=0) + 1):
            roots = [name for name, own in self.depths.items() if own >= depth]
            moving = [member for name in roots for member in self.family(name)]
            nearer: list[Geometry] = [p.hull for p in self.placed.values() if p not in moving]
            front = [p for name in roots if self.depths[name] == depth for p in self.family(name)]
            while min(shapely.distance(nearer, member.hull).min() for member in front) < 1.3:
                self._move(moving, heading * 0.2)
