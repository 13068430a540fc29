"""Positions as functions of the coordinates. Everything else follows by differentiation."""

from sympy import Symbol

from mechsolve.algebra.rates import rate, vector_rate, with_rates
from mechsolve.algebra.sums import ZERO, Sum, symbol
from mechsolve.algebra.vectors import Vec
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.geometry import Plane
from mechsolve.model.mechanism import Body, Mechanism


class Configuration(Plane):
    def __init__(self, mechanism: Mechanism) -> None:
        super().__init__(mechanism)
        self.coordinates = self._coordinates()
        self._angles = {GROUND: ZERO}
        self._origins = {GROUND: Vec()}
        for name, body in mechanism.bodies.items():
            offset, angle = body.joint.pose(self._angles[body.parent], body.shape)
            anchor = self.position(body.joint.to) + offset + self._play(body)
            self._angles[name] = angle
            self._origins[name] = anchor - Vec.in_frame(body.shape.point(body.joint.at), angle)

    def _coordinates(self) -> list[Symbol]:
        return list(self.mechanism.coordinates)

    def _play(self, body: Body) -> Vec:
        return Vec()

    def position(self, place: Place) -> Vec:
        local = self.mechanism.shape(place.body).point(place.point)
        return self._origins[place.body] + Vec.in_frame(local, self._angles[place.body])

    def angle(self, body: str) -> Sum:
        return self._angles[body]

    def at_datum(self, value: Sum) -> Sum:
        return value.at_zero(self.coordinates)

    def rate(self, value: Sum) -> Sum:
        return rate(value, self.coordinates)

    def velocity(self, place: Place) -> Vec:
        return vector_rate(self.position(place).held(), self.coordinates)

    def acceleration(self, place: Place) -> Vec:
        return vector_rate(self.velocity(place), self.coordinates)

    def displacement(self, end: Place | Rim, along: Sum) -> Sum:
        """Of a point; or of the cord on a rim, which also winds on or off as the body turns."""
        direction = Vec.unit(along)
        reach = self.position(end if isinstance(end, Place) else Place(end.body)).dot(direction)
        if isinstance(end, Rim):
            reach += self.rim_offset(end, along).cross(direction) * self.angle(end.body)
        return reach - self.at_datum(reach)


class Released(Configuration):
    """With every joint free to open by a small (u, v), whose multipliers are the joint's force."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.play = {
            name: (symbol(f"_u{index}"), symbol(f"_v{index}"))
            for index, name in enumerate(mechanism.bodies)
        }
        self.closing = dict.fromkeys(with_rates(u for uv in self.play.values() for u in uv), ZERO)
        super().__init__(mechanism)

    def _coordinates(self) -> list[Symbol]:
        return [*self.mechanism.coordinates, *(u for uv in self.play.values() for u in uv)]

    def _play(self, body: Body) -> Vec:
        u, v = self.play[body.name]
        return Vec.in_frame((Sum.of(u), Sum.of(v)))

    def distance(self, gap: Vec) -> Sum:
        """To first order in the play, which is all that a multiplier needs."""
        closed = gap.subs(self.closing)
        length = super().distance(closed)
        return length + (gap - closed).dot(closed) / length
