"""A mechanism's points at a position, and the legs by which one is reached from another."""

from collections.abc import Iterator
from typing import NamedTuple

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.short.laws import Position
from mechsolve.derive.newton_euler.movement import Leg
from mechsolve.model.constraints import Closure, LinkConstraint, PinConstraint
from mechsolve.model.fields import GROUND, SIDES, Place
from mechsolve.model.naming import spot
from mechsolve.model.shapes import Round

FIXED = Place(GROUND)


class Reach(NamedTuple):
    """`end` moves as `start` does, and by the leg besides."""

    start: Place
    end: Place
    leg: Leg
    body: str | None  # in which the leg is fixed, or on which it slides; None for a light link

    @property
    def slides(self) -> bool:
        return bool(self.leg.velocity)

    @property
    def is_plain(self) -> bool:
        """Whether it only goes round a circle, or only along a straight line."""
        leg = self.leg
        if leg.frame.omega:
            return not leg.velocity and len(leg.offset.parts) == 1
        lines = {angle for _, angle in (*leg.velocity, *leg.acceleration)}
        return len(lines) == 1


class Points:
    """Points that always move alike, as the two sides of a pin do, are one `node`."""

    def __init__(self, position: Position) -> None:
        assert position.derivation
        self.position, self.mechanism = position, position.derivation.mechanism
        self.movement = position.derivation.newton_euler.movement
        self.closures = [own for own in self.mechanism.constraints if isinstance(own, Closure)]
        self.on: dict[str, list[Place]] = {name: [] for name in (GROUND, *self.mechanism.bodies)}
        self._nodes: dict[Place, Place] = {}
        for place in (FIXED, *self._spoken_of()):
            if place.body in self.on and self._own(place) not in self.on[place.body]:
                self.on[place.body].append(place)
        for name, places in self.on.items():
            for place in places if not self.movement.omega(name) else ():
                self._join(places[0], place)
        for name, body in self.mechanism.bodies.items():
            if not self.movement.travels[name].offset:
                self._join(body.joint.to, body.anchor)
        for closure in self.closures:
            if isinstance(closure, PinConstraint):
                self._join(*closure.ends)

    def _spoken_of(self) -> Iterator[Place]:
        bodies = self.mechanism.bodies.values()
        yield from (body.anchor for body in bodies)
        yield from (body.joint.to for body in bodies)
        yield from (end for closure in self.closures for end in closure.ends)
        yield from (place for own in self.mechanism.posed for place in own.quantity.places)

    def _own(self, place: Place) -> Place:
        """The first of the names of one point."""
        here = spot(self.mechanism, place)
        return next((p for p in self.on[place.body] if spot(self.mechanism, p) == here), place)

    def _join(self, first: Place, second: Place) -> None:
        first, second = sorted(map(self.node, (first, second)), key=lambda own: own != FIXED)
        if first != second:
            self._nodes[second] = first

    def node(self, place: Place) -> Place:
        place = self._own(place)
        while place in self._nodes:
            place = self._nodes[place]
        return place

    def is_fixed(self, place: Place) -> bool:
        return self.node(place) == FIXED

    def arm(self, start: Place, end: Place) -> Vec:
        """Between two points of one body."""
        return self._from_origin(end) - self._from_origin(start)

    def _from_origin(self, place: Place) -> Vec:
        shape = self.mechanism.shape(place.body)
        is_side = place.point in SIDES and place.point not in shape.points
        if is_side and isinstance(shape, Round) and self.position.run is None:
            return Vec.unit(SIDES[place.point]) * shape.radius  # whatever the wheel's angle
        return Vec.in_frame(shape.point(place.point), self.movement.angle(place.body))

    def base(self, body: str) -> Place:
        """Its fixed point; or else one whose velocity is given; or else its joint."""

        def rank(place: Place) -> tuple[bool, bool]:
            velocity = self.movement.velocity(place)
            rates = {s for size, _ in velocity for s in size.symbols} & self.mechanism.rates
            is_given = len(velocity.parts) == 1 and rates <= self.position.stated.keys()
            return not self.is_fixed(place), not is_given

        return min(self.on[body], key=rank)

    def reaches(self) -> Iterator[Reach]:
        for name, body in self.mechanism.bodies.items():
            if (travel := self.movement.travels[name]).offset:
                yield self._along(body.joint.to, body.anchor, Leg.of(name, travel))
            base, turn = self.base(name), self.movement.turns[name]
            for place in self.on[name]:
                if self.node(place) != self.node(base) and self._is_needed(place):
                    yield Reach(base, place, Leg(name, turn, self.arm(base, place)), name)
        for closure in self.closures:
            start, end = closure.ends
            leg = Leg.of(start.body, closure.bridge(self.movement.turns[start.body]))
            if isinstance(closure, LinkConstraint):
                yield Reach(start, end, leg, None)
            elif leg.offset:
                yield self._along(start, end, leg)

    def _is_needed(self, place: Place) -> bool:
        """Not where it is only the start of a guide, which is reached from the base instead."""
        here = self._own(place)
        others = [self._own(own) for own in self._spoken_of() if own.body in self.on]
        guides = [b.joint.to for n, b in self.mechanism.bodies.items() if self._rides(n)]
        guides += [own.ends[0] for own in self.closures if own.kind == "slot"]
        return others.count(here) > list(map(self._own, guides)).count(here)

    def _rides(self, body: str) -> bool:
        travel, parent = self.movement.travels[body], self.mechanism.bodies[body].parent
        return bool(travel.offset) and travel.frame.omega == self.movement.omega(parent)

    def _along(self, start: Place, end: Place, leg: Leg) -> Reach:
        """A guide that turns with its body counts from that body's base."""
        omega: Sum = self.movement.omega(start.body)
        if leg.frame.omega != omega:
            return Reach(start, end, leg, None)
        if omega:
            base = self.base(start.body)
            start, leg = base, leg._replace(offset=leg.offset + self.arm(base, start))
        return Reach(start, end, leg, start.body)
