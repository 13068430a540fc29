"""Lagrange's side of the elements, with a symbol for each body's place so that nothing swells."""

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import TIME, ddot, dot, rate
from mechsolve.algebra.sums import ZERO, Sum, bracket, root, symbol
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.geometry import Plane
from mechsolve.model.mechanism import Mechanism


class Stations(Configuration):
    """Each body's origin and angle are defined by its joint's pose and by those of its parent.

    Every joint has a play (u, v) of size 0, whose virtual velocity draws out the joint's force.
    """

    def __init__(self, mechanism: Mechanism, values: dict[Symbol, float]) -> None:
        Plane.__init__(self, mechanism)
        self.constants = dict(values)
        self.play = {
            name: (symbol(f"_u{index}"), symbol(f"_v{index}"))
            for index, name in enumerate(mechanism.bodies)
        }
        self.coordinates = [*mechanism.coordinates, *(u for uv in self.play.values() for u in uv)]
        self.definitions = {name: given.definition for name, given in mechanism.inputs.items()}
        self._datum = dict.fromkeys(self.coordinates, ZERO)
        self._angles, self._origins = {GROUND: ZERO}, {GROUND: Vec()}
        for name, body in mechanism.bodies.items():
            offset, angle = body.joint.pose(self._angles[body.parent], body.shape)
            self._angles[name] = self._define(angle)
            u, v = map(Sum.of, self.play[name])
            arm = Vec.in_frame(body.shape.point(body.joint.at), self._angles[name])
            origin = self.position(body.joint.to) + offset + Vec.in_frame((u, v)) - arm
            self._origins[name] = Vec.in_frame((self._define(origin.x), self._define(origin.y)))

    def _define(self, value: Sum) -> Sum:
        name, at_datum = (symbol(f"_{stem}{len(self._datum)}") for stem in "sd")
        speed = self.rate(value)
        self.definitions |= {name: value, dot(name): speed, ddot(name): self.rate(speed)}
        self.constants[at_datum] = self._number(self.at_datum(value))
        self._datum[name] = Sum.of(at_datum)
        return Sum.of(name)

    def rates_of(self, body: str) -> set[Symbol]:
        """Those of its origin and its angle."""
        origin = self._origins[body]
        return set(map(dot, origin.x.symbols | origin.y.symbols | self._angles[body].symbols))

    def as_one(self, values: dict[Symbol, float], velocity: complex, omega: float) -> dict:
        """The rates of every origin and angle, if all turn together about a moving origin."""
        rates: dict[Symbol, float] = {}
        for name in self.mechanism.bodies:
            origin = self._origins[name]
            own = velocity + 1j * omega * origin.at(values)
            parts = (origin.x, own.real), (origin.y, own.imag), (self._angles[name], omega)
            rates |= {dot(part.expr): value for part, value in parts}
        return rates

    def _moving(self, value: Sum) -> list[Symbol]:
        return sorted({symbol(s.name.removesuffix("_dot")) for s in value.symbols}, key=str)

    def rate(self, value: Sum) -> Sum:
        return rate(value, [name for name in self._moving(value) if name in self._datum])

    def velocity(self, place: Place) -> Vec:
        position = self.position(place)
        return Vec.in_frame((self.rate(position.x), self.rate(position.y)))

    def at_datum(self, value: Sum) -> Sum:
        return value.subs(
            {name: self._datum[name] for name in value.symbols if name in self._datum}
        )

    def distance(self, gap: Vec) -> Sum:
        return root(bracket(gap.x) ** 2 + bracket(gap.y) ** 2)

    def _number(self, value: Sum) -> float:
        return evaluate(value, self.constants | {TIME: 0.0})
