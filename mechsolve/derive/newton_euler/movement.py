"""Velocities and accelerations by the relative-motion equations, with no differentiation."""

from typing import NamedTuple

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.trig import PI
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.geometry import Plane
from mechsolve.model.interfaces import Travel, Turn
from mechsolve.model.mechanism import Mechanism


class Term(NamedTuple):
    """One arrow of a diagram, and one term of the equation beside it."""

    magnitude: Sum
    angle: Sum
    kind: str  # position, relative, tangential, centripetal or Coriolis
    body: str  # whose joint or turning it comes from

    @property
    def vector(self) -> Vec:
        return Vec([(self.magnitude, self.angle)])


class Leg(NamedTuple):
    """A stretch of the way from the ground's origin to a point, in one turning frame."""

    body: str
    frame: Turn
    offset: Vec
    velocity: Vec = Vec()
    acceleration: Vec = Vec()

    @staticmethod
    def of(body: str, travel: Travel) -> "Leg":
        return Leg(body, travel.frame, travel.offset, travel.velocity, travel.acceleration)

    def after(self, last: "Leg") -> "Leg":
        """Both as one leg. Their frames must turn alike."""
        return self._replace(
            offset=last.offset + self.offset,
            velocity=last.velocity + self.velocity,
            acceleration=last.acceleration + self.acceleration,
        )

    def velocity_terms(self) -> list[Term]:
        """v = v_rel + ω × r"""
        swing = self.offset.held().left() * hold(self.frame.omega)
        return self._terms(relative=self.velocity, tangential=swing)

    def acceleration_terms(self) -> list[Term]:
        """a = a_rel + α × r − ω² r + 2 ω × v_rel"""
        arm, omega = self.offset.held(), hold(self.frame.omega)
        return self._terms(
            relative=self.acceleration,
            tangential=arm.left() * hold(self.frame.alpha),
            centripetal=-arm * omega**2,
            Coriolis=self.velocity.held().left() * omega * 2,
        )

    def position_terms(self) -> list[Term]:
        return self._terms(position=self.offset)

    def _terms(self, **vectors: Vec) -> list[Term]:
        return [
            Term(-size, angle + PI, kind, self.body)
            if size.negative
            else Term(size, angle, kind, self.body)
            for kind, vector in vectors.items()
            for size, angle in vector.held()
        ]


class RelativeKinematics(Plane):
    def __init__(self, mechanism: Mechanism) -> None:
        super().__init__(mechanism)
        self.turns = {GROUND: Turn()}
        self.travels: dict[str, Travel] = {}
        self._to_anchor: dict[str, list[Leg]] = {GROUND: []}
        for name, body in mechanism.bodies.items():
            travel = self.travels[name] = body.joint.travel(self.turns[body.parent], body.shape)
            self.turns[name] = travel.body
            legs = self.legs(body.joint.to)
            self._to_anchor[name] = _extended(legs, Leg.of(name, travel)) if travel.offset else legs

    def legs(self, place: Place) -> list[Leg]:
        shape, turn = self.mechanism.shape(place.body), self.turns[place.body]
        anchor = "" if place.body == GROUND else self.mechanism.bodies[place.body].joint.at
        (x, y), (x0, y0) = shape.point(place.point), shape.point(anchor)
        arm = Vec.in_frame((x - x0, y - y0), turn.angle)
        return _extended(self._to_anchor[place.body], Leg(place.body, turn, arm))

    def position_terms(self, place: Place) -> list[Term]:
        return [term for leg in self.legs(place) for term in leg.position_terms()]

    def velocity_terms(self, place: Place) -> list[Term]:
        return [term for leg in self.legs(place) for term in leg.velocity_terms()]

    def acceleration_terms(self, place: Place) -> list[Term]:
        return [term for leg in self.legs(place) for term in leg.acceleration_terms()]

    def position(self, place: Place) -> Vec:
        return vector_sum(leg.offset for leg in self.legs(place))

    def velocity(self, place: Place) -> Vec:
        return self._summed(self.velocity_terms(place))

    def acceleration(self, place: Place) -> Vec:
        return self._summed(self.acceleration_terms(place))

    def _summed(self, terms: list[Term]) -> Vec:
        rates = self.mechanism.rates | self.mechanism.accelerations
        return vector_sum(term.vector for term in terms).map(lambda size: size.opened(rates))

    def angle(self, body: str) -> Sum:
        return self.turns[body].angle

    def omega(self, body: str) -> Sum:
        return self.turns[body].omega

    def point_of(self, end: Place | Rim, along: Sum) -> Vec:
        if isinstance(end, Place):
            return self.position(end)
        return self.position(Place(end.body)) + self.rim_offset(end, along)

    def speed_along(self, end: Place | Rim, along: Sum) -> Sum:
        if isinstance(end, Place):
            return self.velocity(end).dot(Vec.unit(along))
        spin = self._leverage(end, along) * self.omega(end.body)
        return self.speed_along(Place(end.body), along) + spin

    def moved_along(self, end: Place | Rim, along: Sum) -> Sum:
        if isinstance(end, Place):
            reach = self.position(end).dot(Vec.unit(along))
            return reach - self.at_datum(reach)
        wound = self._leverage(end, along) * self.turned(end.body)
        return self.moved_along(Place(end.body), along) + wound

    def _leverage(self, rim: Rim, along: Sum) -> Sum:
        return self.rim_offset(rim, along).left().dot(Vec.unit(along))


def _extended(legs: list[Leg], leg: Leg) -> list[Leg]:
    """Legs in frames that turn alike are one, so that (a + s)θ' is a single term."""
    if legs and leg.frame.omega != ZERO and legs[-1].frame.omega == leg.frame.omega:
        return [*legs[:-1], leg.after(legs[-1])]
    return [*legs, leg] if leg.offset else legs
