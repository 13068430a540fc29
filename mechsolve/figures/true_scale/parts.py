"""Draws a mechanism in one pose: its bodies, and what holds and joins them."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Pen, Style, Trait
from mechsolve.figures import symbols
from mechsolve.figures.composites import draw_parts
from mechsolve.figures.true_scale.body_placement import (
    BAR,
    BOB,
    CONNECTOR,
    ScalePlacement,
    connectors_of,
    held_points,
)
from mechsolve.figures.true_scale.guides import guide_of
from mechsolve.figures.true_scale.poses import Pose
from mechsolve.figures.true_scale.running_gear import terrain_line, track_line
from mechsolve.model.composite import Composite
from mechsolve.model.constraints import Cord, SlotConstraint
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Connector, Contact, Torsion, Track
from mechsolve.model.joints import TrackRolling
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Block, Hoop, Link, Particle, Pendulum, Plate, Round


class Parts:
    """Of the `bodies` alone. `marks` has, for each element drawn, where its label may point."""

    def __init__(self, scene: Scene, placement: ScalePlacement, bodies: Sequence[str]) -> None:
        self.scene, self.placement, self.mechanism = scene, placement, placement.mechanism
        self.names, self.fine = bodies, placement.fine
        self.bodies = [self.mechanism.bodies[name] for name in bodies]
        self.held = list(dict.fromkeys(held_points(self.mechanism, bodies)))
        self.marks: list[tuple[Any, complex, complex]] = []  # the element, its middle, its way

    def draw(self) -> None:
        for force in self.mechanism.forces:
            if isinstance(force, Track) and force.wheels[0] in self.names:
                self._track(force)
        for body in sorted(self.bodies, key=self._depth):
            self._body(body)
        for body in self.bodies:
            self._guide(body)
        self._connectors()
        for element in (*self.mechanism.forces, *self.mechanism.constraints):
            if isinstance(element, Torsion) and set(element.between) <= {GROUND, *self.names}:
                self._torsion(element)
            elif isinstance(element, SlotConstraint) and element.point.body in self.names:
                self._slot(element)
        self._pins()

    def draw_terrain(self, low: float, high: float) -> None:
        """Between two abscissae, in metres."""
        contacts = (force for force in self.mechanism.forces if isinstance(force, Contact))
        for contact in {contact.profile.value: contact for contact in contacts}.values():
            line = terrain_line(self.mechanism, contact, low, high)
            under = 0.1j * self.fine * any(isinstance(f, Track) for f in self.mechanism.forces)
            symbols.ground(self.scene, [point * self.placement.scale - under for point in line], -1)

    def draw_spokes(self) -> None:
        """They show a wheel's turning."""
        for body in self.bodies:
            if isinstance(body.shape, Round):
                centre, radius = (
                    self.placement.at(Place(body.name)),
                    self.placement.radius(body.name),
                )
                rim = centre + self.placement.turn(body.name) * radius
                self.scene.line(centre, rim, layer=Layer.PART)

    def _depth(self, body: Body) -> tuple[int, float]:
        rank = {"plate": 0, "disk": 1, "hoop": 1, "sphere": 1, "rod": 2, "pendulum": 2}
        return rank.get(body.shape.kind, 3), -round(self.placement.outlines[body.name].area, 2)

    def _solid(self, points: list[complex], style: Style | Pen, **options: Any) -> None:
        self.scene.add(points, self._pen(style), Layer.BODY, **options)

    def _pen(self, style: Style | Pen) -> Pen:
        return style | (Trait.FINE if self.fine < 0.6 else Trait.NONE)

    def _body(self, body: Body) -> None:
        placement, shape = self.placement, body.shape
        origin, outline = placement.at(Place(body.name)), placement.outlines[body.name]
        linked = isinstance(shape, Link) or (isinstance(shape, Plate) and not shape.outline)
        for point in (placement.at(place) for place in self.held if place.body == body.name):
            if abs((foot := plane.nearest(outline, point)) - point) > 0.02:
                bracket = plane.path(foot, point).buffer(0.9 * BAR * self.fine, quad_segs=3)
                outline = outline.union(bracket)
        if isinstance(shape, Composite):
            turn, pen = placement.turn(body.name) * placement.scale, self._pen(Style.LINK)
            draw_parts(self.scene, shape, placement.pose.values, origin, turn, pen, self.fine)
        elif isinstance(shape, Round):
            radius = placement.radius(body.name)
            self._solid([origin], Style.BLOCK | Trait.HOLLOW, radius=radius)
            inner = radius * 0.88
            tint = (
                Style.BLOCK | Trait.HOLLOW if isinstance(shape, Hoop) else Style.BOB | Trait.TINTED
            )
            self._solid([origin], tint, radius=inner)
        elif isinstance(shape, Pendulum | Particle):
            self.scene.line(origin, placement.at(body.com), style=Style.WIRE, layer=Layer.BODY)
            self._solid([placement.at(body.com)], Style.BOB, radius=BOB * self.fine, solid=True)
        else:
            corners = plane.corners(outline.exterior if outline.geom_type == "Polygon" else outline)
            self._solid(
                corners[:-1],
                Style.LINK if linked else Style.BLOCK,
                closed=True,
                solid=isinstance(shape, Link),
            )

    def _track(self, track: Track) -> None:
        placement, width = self.placement, 0.1 * self.fine
        points = track_line(placement, track, width / 2)[:-1]
        for style in (Style.TRACK, Style.TRACK_LINKS):
            self.scene.add(points, style, Layer.PART, closed=True, width=width)
        first, second = max(
            ((placement.at(Place(a)), placement.at(Place(b))) for a, b in track.spans),
            key=lambda span: abs(span[1] - span[0]),
        )
        middle = plane.nearest(plane.path(*points, points[0]), 0.45 * first + 0.55 * second + 0.01j)
        self.marks.append((track, middle, plane.direction(second - first)))

    def _guide(self, body: Body) -> None:
        if (guide := guide_of(self.placement, body)) is None:
            return
        if guide.other_side:
            self.scene.line(*guide.other_side, style=Style.GROUND, layer=Layer.GROUND)
        if guide.ground:
            symbols.ground(self.scene, guide.line, guide.ground)
        elif isinstance(body.joint, TrackRolling):
            self.scene.line(*guide.line, style=Style.GROUND, layer=Layer.GROUND)
        else:
            self.scene.line(*guide.line, style=Style.WIRE | Trait.PALE, layer=Layer.GROUND)

    def _slot(self, slot: SlotConstraint) -> None:
        placement, body = self.placement, slot.through.body
        axis = placement.turn(body) * plane.unit(placement.number(slot.axis))
        point, style = placement.at(slot.point), self._pen(Style.BLOCK | Trait.HOLLOW)
        pose, ends = placement.pose, [0.0]
        for other in placement.motion:  # it is long enough for all that the pin travels
            ends.append(_in_slot(placement, other, slot) - _in_slot(placement, pose, slot))
        spare = 0.7 * self.fine
        first, last = point + axis * (min(ends) - spare), point + axis * (max(ends) + spare)
        symbols.bar(self.scene, first, last, 0.07 * self.fine, style, Layer.PART)

    def _cord(self, cord: Cord) -> None:
        """Each span that can change. One with no given end is drawn a short way."""
        placement = self.placement
        for span in cord.spans:
            if {span.first.body, span.second.body}.isdisjoint(self.names):
                continue
            start, end = (placement.end(own, span.along) for own in (span.first, span.second))
            if span.along is not None and GROUND in (span.first.body, span.second.body):
                reach = plane.unit(placement.number(span.along)) * 1.5 * self.fine
                start, end = (
                    (end - reach, end) if span.first.body == GROUND else (start, start + reach)
                )
            self.scene.line(start, end)
            for stop, point in zip(cord.path[span.stop :], (start, end), strict=False):
                if stop.wrap:
                    symbols.pulley(self.scene, point, 0.15 * self.fine, point)

    def _connectors(self) -> None:
        for cord in self.mechanism.constraints:
            if isinstance(cord, Cord):
                self._cord(cord)
        connectors = [
            (connector, self._ends(connector))
            for connector in connectors_of(self.mechanism)
            if any(end.body in self.names for end in connector.between)
        ]
        shared, drawn = (
            Counter(frozenset(connector.between) for connector, _ in connectors),
            Counter[object](),
        )
        for connector, (start, end) in connectors:
            route, way = frozenset(connector.between), plane.direction(end - start)
            aside = way * 1j * (drawn[route] - (shared[route] - 1) / 2) * 0.42 * self.fine
            drawn[route] += 1
            if connector.kind == "link":
                rod = plane.path(start, end).buffer(0.05 * self.fine, quad_segs=2)
                self._solid(
                    plane.corners(rod)[:-1], Style.BLOCK | Trait.HOLLOW, closed=True, solid=True
                )
            elif connector.kind == "cable" or abs(end - start) < 0.6 * self.fine:
                self.scene.line(start, end)
            else:
                self.scene.line(start, start + aside)
                self.scene.line(end, end + aside)
                self._symbol(connector.kind, start + aside, end + aside)
            self.marks.append((connector, (start + end) / 2 + aside, way * (-1 if aside else 1)))

    def _symbol(self, kind: str, start: complex, end: complex) -> None:
        """Drawn at full size, and then shrunk with the other details."""
        own = Scene()
        (symbols.spring if kind == "spring" else symbols.dashpot)(
            own, start / self.fine, end / self.fine
        )
        self._adopt(own, self.fine)

    def _adopt(self, own: Scene, factor: float, shift: complex = 0j) -> None:
        own.zoom = factor
        own.settle()
        self.scene.adopt(own, shift)

    def _ends(self, connector: Any) -> list[complex]:
        placement, along = self.placement, getattr(connector, "along", None)
        points = [placement.end(end, along) for end in connector.between]
        for index, end in enumerate(connector.between):
            if along is not None and end.body == GROUND:
                other = connector.between[1 - index]
                way = plane.unit(placement.number(along)) * (1 if index else -1)
                reach = plane.reach(placement.swept(other.body), way) + CONNECTOR * self.fine
                points[index] = points[1 - index] + way * (
                    reach - plane.along(points[1 - index], way)
                )
                symbols.wall(self.scene, points[index], -way, 0.45 * self.fine)
        for index, end in enumerate(connector.between):
            if along is not None and isinstance(end, Place) and end.body != GROUND:
                toward = plane.direction(points[1 - index] - points[index])
                if isinstance(self.mechanism.shape(end.body), Block | Particle):
                    points[index] = plane.leaving(
                        placement.outlines[end.body], points[index], toward
                    )
        return points

    def _torsion(self, element: Torsion) -> None:
        """At the joint of whichever body is farther from the ground."""
        name = max(element.between, key=lambda body: len([*self.mechanism.lineage(body)]))
        body, own = self.mechanism.bodies[name], Scene()
        centre = self.placement.at(body.anchor)
        way = plane.direction(self.placement.at(body.com) - centre, 1j)
        if element.kind == "torsion-spring":
            symbols.spiral(own, 0j, -way * 0.6)
        else:
            symbols.rotary_dashpot(own, 0j, 0.62, -way)
        if self.fine > 0.6:
            self._adopt(own, 0.62 * self.fine, centre)
            self.marks.append((element, centre - way * 0.25 * self.fine, way * 1j))

    def _pins(self) -> None:
        spots = {np.round(self.placement.at(place), 3): place for place in self.held}
        fixed = {np.round(self.placement.at(p), 3) for p in self.held if p.body == GROUND}
        for spot in spots:
            if spot in fixed:
                self._pedestal(complex(spot))
            size = 0.06 * math.sqrt(self.fine)
            self.scene.circle(spot, size, Style.PIN if self.fine >= 0.6 else Style.DOT, Layer.JOINT)

    def _pedestal(self, point: complex) -> None:
        """Below the pin, unless another side is clearer at the start."""
        start = self.placement.start
        first = min(
            (place for place in self.held if place.body == GROUND),
            key=lambda place: abs(self.placement.at(place) - point),
        )
        others = [start.outlines[name] for name in self.names]
        others += [
            plane.path(*(start.end(end, None) for end in force.between)).buffer(0.15)
            for force in self.mechanism.forces
            if isinstance(force, Connector) and first in force.between and force.along is None
        ]

        def crowding(down: complex) -> float:
            room = plane.disc(point + down * 0.5 * self.fine, 0.4 * self.fine)
            return round(sum(room.intersection(other).area for other in others) / room.area, 1)

        down, own = min((-1j, 1j, -1, 1), key=crowding), Scene()
        symbols.lug(own, 0j, down * 0.42, self._pen(Style.BLOCK))
        symbols.wall(own, down * 0.42, -down, 0.45)
        self._adopt(own, self.fine, point)


def _in_slot(placement: ScalePlacement, pose: Pose, slot: SlotConstraint) -> float:
    """How far along it the pin is."""
    axis = plane.unit(pose.angle(slot.through.body) + placement.number(slot.axis))
    gap = pose.position(slot.point) - pose.position(slot.through)
    return plane.along(gap, axis) * placement.scale
