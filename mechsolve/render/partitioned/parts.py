"""Draws a mechanism in one pose: its bodies, and what holds and joins them."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from mechsolve.model.constraints import SlotConstraint
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.forces import Connector, Contact, Torsion, Track
from mechsolve.model.joints import Guided, Path, Rolling, TrackRolling
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Block, Hoop, Link, Particle, Pendulum, Plate, Round
from mechsolve.render.figures import plane, symbols
from mechsolve.render.figures.pose import curve_points
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.partitioned.picture import BAR, BOB, TIE, Picture, held_points
from mechsolve.render.partitioned.running_gear import terrain_line, track_line

_TIES = ("spring", "damper", "link", "cable")


class Parts:
    """Of the `bodies` alone. `marks` has, for each element drawn, where its label may point."""

    def __init__(self, scene: Scene, picture: Picture, bodies: Sequence[str]) -> None:
        self.scene, self.picture, self.mechanism = scene, picture, picture.mechanism
        self.names, self.fine = bodies, picture.fine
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
        self._ties()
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
            line = terrain_line(self.picture.snapshot, contact, low, high)
            under = 0.1j * self.fine * any(isinstance(f, Track) for f in self.mechanism.forces)
            symbols.ground(self.scene, [point * self.picture.scale - under for point in line], -1)

    def _depth(self, body: Body) -> tuple[int, float]:
        rank = {"plate": 0, "disk": 1, "hoop": 1, "sphere": 1, "rod": 2, "pendulum": 2}
        return rank.get(body.shape.kind, 3), -round(self.picture.outlines[body.name].area, 2)

    def _solid(self, points: list[complex], style: str, **options: Any) -> None:
        self.scene.add(points, self._style(style), Layer.BODY, **options)

    def _style(self, fill: str) -> str:
        return f"solid {fill}" + ",line width=.35pt" * (self.fine < 0.6)

    def _body(self, body: Body) -> None:
        picture, shape = self.picture, body.shape
        origin, outline = picture.at(Place(body.name)), picture.outlines[body.name]
        linked = isinstance(shape, Link) or (isinstance(shape, Plate) and not shape.outline)
        for point in (picture.at(place) for place in self.held if place.body == body.name):
            if abs((foot := plane.nearest(outline, point)) - point) > 0.02:
                bracket = plane.path(foot, point).buffer(0.9 * BAR * self.fine, quad_segs=3)
                outline = outline.union(bracket)
        if isinstance(shape, Round):
            radius = picture.radius(body.name)
            self._solid([origin], "block,fill=white", radius=radius)
            inner = radius * 0.88
            tint = "block,fill=white" if isinstance(shape, Hoop) else "bob,fill=bobcolour!55"
            self._solid([origin], tint, radius=inner)
        elif isinstance(shape, Pendulum | Particle):
            self.scene.line(origin, picture.at(body.com), style="solid wire", layer=Layer.BODY)
            self._solid([picture.at(body.com)], "bob", radius=BOB * self.fine, solid=True)
        else:
            corners = plane.corners(outline.exterior if outline.geom_type == "Polygon" else outline)
            self._solid(
                corners[:-1],
                "link" if linked else "block",
                closed=True,
                solid=isinstance(shape, Link),
            )

    def _track(self, track: Track) -> None:
        picture, width = self.picture, 0.1 * self.fine
        line = track_line(picture.snapshot, track, width / 2 / picture.scale)
        points = [point * picture.scale for point in line[:-1]]
        for style in (
            f"ink,line width={width:.3f}cm",
            f"white,line width={width * 0.45:.3f}cm,dash pattern=on {width / 2:.3f}cm "
            f"off {width * 1.5:.3f}cm",
        ):
            self.scene.add(points, style, Layer.PART, closed=True)
        first, second = max(
            ((picture.at(Place(a)), picture.at(Place(b))) for a, b in track.spans),
            key=lambda span: abs(span[1] - span[0]),
        )
        middle = plane.nearest(plane.path(*points, points[0]), 0.45 * first + 0.55 * second + 0.01j)
        self.marks.append((track, middle, plane.direction(second - first)))

    def _guide(self, body: Body) -> None:
        picture, joint = self.picture, body.joint
        anchor, outline = picture.at(body.anchor), picture.outlines[body.name]
        if isinstance(joint, Path):
            frame = picture.turn(body.parent) * picture.scale
            values = picture.start.snapshot.values
            reach = values[joint.coordinate] or 1 / picture.scale
            curve = curve_points(joint, values | {joint.coordinate: reach})
            self.scene.line(*(picture.at(joint.to) + frame * p for p in curve), style="pale wire")
        elif isinstance(joint, TrackRolling):
            radius = picture.length(joint.track.radius)
            self.scene.circle(picture.at(joint.to), radius, "ground", Layer.GROUND)
        elif isinstance(joint, Guided):
            axis = picture.axis(body)
            down = picture.turn(body.parent) * -plane.unit(picture.number(joint.normal()))
            rests = isinstance(body.shape, Block) or isinstance(joint, Rolling)
            depth = plane.reach(outline, down) - plane.along(anchor, down) if rests else 0
            half = plane.reach(outline, axis) - plane.along(anchor, axis) if rests else 0.3
            ends = [anchor + down * depth + axis * side * (half + 0.5) for side in (-1, 1)]
            if body.parent == GROUND and rests:
                symbols.ground(self.scene, ends, 1 if plane.along(down, axis * 1j) > 0 else -1)
            else:
                self.scene.line(*ends, style="pale wire", layer=Layer.GROUND)

    def _slot(self, slot: SlotConstraint) -> None:
        picture, body = self.picture, slot.through.body
        axis = picture.turn(body) * plane.unit(picture.number(slot.axis))
        point, style = picture.at(slot.point), self._style("block,fill=white")
        reach = axis * 0.7 * self.fine
        symbols.bar(self.scene, point - reach, point + reach, 0.07 * self.fine, style, Layer.PART)

    def _ties(self) -> None:
        elements: list[Any] = [*self.mechanism.forces, *self.mechanism.constraints]
        ties = [
            (tie, self._ends(tie))
            for tie in elements
            if tie.kind in _TIES and any(end.body in self.names for end in tie.between)
        ]
        shared, drawn = Counter(frozenset(tie.between) for tie, _ in ties), Counter[object]()
        for tie, (start, end) in ties:
            route, way = frozenset(tie.between), plane.direction(end - start)
            aside = way * 1j * (drawn[route] - (shared[route] - 1) / 2) * 0.42 * self.fine
            drawn[route] += 1
            if tie.kind == "link":
                rod = plane.path(start, end).buffer(0.05 * self.fine, quad_segs=2)
                self._solid(plane.corners(rod)[:-1], "block,fill=white", closed=True, solid=True)
            elif tie.kind == "cable" or abs(end - start) < 0.6 * self.fine:
                self.scene.line(start, end)
            else:
                self.scene.line(start, start + aside)
                self.scene.line(end, end + aside)
                self._symbol(tie.kind, start + aside, end + aside)
            self.marks.append((tie, (start + end) / 2 + aside, way * (-1 if aside else 1)))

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

    def _ends(self, tie: Any) -> list[complex]:
        picture, along = self.picture, getattr(tie, "along", None)
        points = [picture.end(end, along) for end in tie.between]
        for index, end in enumerate(tie.between):
            if along is not None and end.body == GROUND:
                other = tie.between[1 - index]
                way = plane.unit(picture.number(along)) * (1 if index else -1)
                reach = plane.reach(picture.start.outlines[other.body], way) + TIE * self.fine
                points[index] = points[1 - index] + way * (
                    reach - plane.along(points[1 - index], way)
                )
                symbols.wall(self.scene, points[index], -way, 0.45 * self.fine)
        for index, end in enumerate(tie.between):
            if along is not None and isinstance(end, Place) and end.body != GROUND:
                toward = plane.direction(points[1 - index] - points[index])
                if isinstance(self.mechanism.shape(end.body), Block | Particle):
                    points[index] = plane.leaving(picture.outlines[end.body], points[index], toward)
        return points

    def _torsion(self, element: Torsion) -> None:
        """At the joint of whichever body is farther from the ground."""
        name = max(element.between, key=lambda body: len([*self.mechanism.lineage(body)]))
        body, own = self.mechanism.bodies[name], Scene()
        centre = self.picture.at(body.anchor)
        way = plane.direction(self.picture.at(body.com) - centre, 1j)
        if element.kind == "torsion-spring":
            symbols.spiral(own, 0j, -way * 0.6)
        else:
            symbols.rotary_dashpot(own, 0j, 0.62, -way)
        if self.fine > 0.6:
            self._adopt(own, 0.62 * self.fine, centre)
            self.marks.append((element, centre - way * 0.25 * self.fine, way * 1j))

    def _pins(self) -> None:
        spots = {np.round(self.picture.at(place), 3): place for place in self.held}
        fixed = {np.round(self.picture.at(p), 3) for p in self.held if p.body == GROUND}
        for spot in spots:
            if spot in fixed:
                self._pedestal(complex(spot))
            size = 0.06 * math.sqrt(self.fine)
            self.scene.circle(spot, size, "pin" if self.fine >= 0.6 else "fill=ink", Layer.JOINT)

    def _pedestal(self, point: complex) -> None:
        """Below the pin, unless another side is clearer at the start."""
        start = self.picture.start
        first = min(
            (place for place in self.held if place.body == GROUND),
            key=lambda place: abs(self.picture.at(place) - point),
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
        symbols.lug(own, 0j, down * 0.42, self._style("block"))
        symbols.wall(own, down * 0.42, -down, 0.45)
        self._adopt(own, self.fine, point)
