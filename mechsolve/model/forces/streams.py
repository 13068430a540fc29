"""Streams of mass: a jet that a vane turns, an engine that breathes air, and a rocket.

Newton's side has the momentum that is carried relative to the body. Lagrange's has that which is
carried over the ground, and differentiates a rocket's falling mass itself.
"""

from typing import Annotated, Any

from pydantic import StrictBool

from mechsolve.algebra.functions import Larger, Step
from mechsolve.algebra.rates import TIME
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold, root, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import PI
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Direction, Element, End, Place, Point, Rim, value
from mechsolve.model.forces.base import Force, one_of
from mechsolve.model.interfaces import Configuration, Geometry, Load, RelativeKinematics, Work

_POSITIVE = {"positive": True}
MassRate = Annotated[Sum, value(dim.MASS / dim.DURATION, "mass flow rate", "q", **_POSITIVE)]
Speed = Annotated[Sum, value(dim.SPEED, "stream speed", "u", **_POSITIVE)]
Density = Annotated[Sum, value(dim.MASS / dim.LENGTH**3, "density", "rho", **_POSITIVE)]
Flow = Annotated[Sum, value(dim.LENGTH**3 / dim.DURATION, "volume flow rate", "Q", **_POSITIVE)]


class Stream(Force):
    at: End
    direction: Direction


class Jet(Stream):
    """It meets a smooth vane. Unless it `leaves` in some direction, it is stopped there."""

    kind = "jet"
    speed: Speed | None = None
    mass_rate: MassRate | None = None
    flow: Flow | None = None
    density: Density | None = None
    area: Annotated[Sum, value(dim.LENGTH**2, "area", "A", **_POSITIVE)] | None = None
    diameter: Annotated[Sum, value(dim.LENGTH, "diameter", "d", **_POSITIVE)] | None = None
    leaves: Direction | None = None  # as seen from the vane
    keeps: Annotated[Sum, value(dim.NUMBER, "speed ratio", "k", **_POSITIVE)] = ONE
    series: StrictBool = False  # of vanes, as on a wheel, which catch all that the nozzle gives

    def model_post_init(self, context: Any) -> None:
        amounts = (self.speed, self.mass_rate or self.flow, self.area or self.diameter)
        is_double = (self.mass_rate and self.flow) or (self.area and self.diameter)
        if is_double or sum(own is not None for own in amounts) != 2:
            hint = "give two of `speed`, `mass_rate` or `flow`, and `area` or `diameter`"
            raise Fault("these keys do not fix the jet, or fix it twice", hint)
        if (self.density is None) != bool(self.speed and self.mass_rate):
            hint = "give it, unless `speed` and `mass_rate` are given"
            raise Fault(f"the jet's `density` is {'idle' if self.density else 'missing'}", hint)
        if self.keeps != ONE and self.leaves is None:
            raise Fault("a jet that is stopped keeps no speed", "say where it `leaves`")

    @property
    def carried(self) -> Place:
        """The point that takes the vane across the jet."""
        return Place(self.at.body) if isinstance(self.at, Rim) else self.at

    @property
    def section(self) -> Sum:
        return hold(self.area) if self.area else PI * hold(self.diameter or ZERO) ** 2 / 4

    @property
    def supply(self) -> Sum:
        """The mass that leaves the nozzle in unit time."""
        if self.mass_rate:
            return hold(self.mass_rate)
        volume = hold(self.flow) if self.flow else self.section * self.nozzle_speed
        return hold(self.density or ZERO) * volume

    @property
    def nozzle_speed(self) -> Sum:
        if self.speed:
            return hold(self.speed)
        return self.supply / (hold(self.density or ZERO) * self.section)

    def _caught(self, along: Sum) -> Sum:
        """A vane that draws away meets less, and one that outruns the jet meets none."""
        if not along:
            return self.supply
        gaining = self.nozzle_speed - along
        if self.series:
            return self.supply * Sum.of(Step(gaining.expr))
        return self.supply * Sum.of(Larger(gaining.expr, 0)) / self.nozzle_speed

    def _onward(self, along: Sum, across: Sum) -> Sum:
        """The speed at which it leaves the vane."""
        gaining = hold(self.nozzle_speed - along)
        return hold(self.keeps) * (root(gaining**2 + hold(across) ** 2) if across else gaining)

    def works(self, system: Configuration) -> list[Work]:
        line = Vec.unit(self.direction)
        along = tidy(system.rate(system.displacement(self.at, self.direction)))
        across = tidy(system.velocity(self.carried).dot(line.left()))
        inflow = Vec.in_frame((self.nozzle_speed, ZERO))
        outflow = Vec.in_frame((along, across))
        if self.leaves is not None:
            outflow += Vec.unit(self.leaves - self.direction) * self._onward(along, across)
        force = (inflow - outflow) * self._caught(along)
        return [Work(force.x, along), Work(force.y, across)]

    def loads(self, system: RelativeKinematics) -> list[Load]:
        line, point = Vec.unit(self.direction), system.point_of(self.at, self.direction)
        along = tidy(system.speed_along(self.at, self.direction))
        across = tidy(system.velocity(self.carried).dot(line.left()))
        is_even = self.leaves is not None and self.keeps == ONE and not across
        pushes = [(hold(self.nozzle_speed - along), line, "jet" if is_even else "inflow")]
        pushes.append((hold(across), -line.left(), "inflow"))
        if self.leaves is not None:
            role = "jet" if is_even else "outflow"
            pushes.append((self._onward(along, across), -Vec.unit(self.leaves), role))
        if isinstance(self.at, Rim):
            # What is turned aside presses on the axle, wherever on the rim the vane may be.
            total_along = total(speed * way.dot(line) for speed, way, _ in pushes)
            aside = total(speed * way.dot(line.left()) for speed, way, _ in pushes)
            centre, caught = Place(self.at.body), self._caught(along)
            return [
                Load(centre.body, caught * hold(total_along), line, point, self.at, role="vanes"),
                Load(centre.body, caught * hold(aside), line.left(), system.position(centre)),
            ]
        return [
            Load(self.at.body, self._caught(along) * speed, way, point, self.at, role=role)
            for speed, way, role in pushes
            if speed
        ]


class Motor(Stream):
    """`direction` is that of its thrust."""

    at: Point
    follows: StrictBool = False

    def forward(self, system: Geometry) -> Vec:
        return Vec.unit(self.direction + (system.angle(self.at.body) if self.follows else ZERO))


def _works(force: Vec, velocity: Vec) -> list[Work]:
    return [Work(force.x, tidy(velocity.x)), Work(force.y, tidy(velocity.y))]


class Engine(Motor):
    """It takes in still air or water, and throws it back. Its fuel's mass is not missed."""

    kind = "engine"
    mass_rate: MassRate
    fuel_rate: MassRate = ZERO
    speed: Speed  # of the exhaust, relative to the engine

    def works(self, system: Configuration) -> list[Work]:
        velocity = system.velocity(self.at)
        exhaust = velocity - self.forward(system) * self.speed
        force = velocity * self.fuel_rate - exhaust * (self.mass_rate + self.fuel_rate)
        return _works(force, velocity)

    def loads(self, system: RelativeKinematics) -> list[Load]:
        body, point = self.at.body, system.position(self.at)
        thrust = hold(self.mass_rate + self.fuel_rate) * hold(self.speed)
        found = [Load(body, thrust, self.forward(system), point, self.at, role="outflow")]
        for size, angle in system.velocity(self.at):
            drag = hold(self.mass_rate) * hold(size)
            found.append(Load(body, drag, -Vec.unit(angle), point, self.at, role="inflow"))
        return found


class Exhaust(Element):
    mass_rate: MassRate
    speed: Speed  # relative to the rocket


class Rocket(Motor):
    """It burns from the start, until the propellant is gone."""

    kind = "rocket"
    propellant: Annotated[Sum, value(dim.MASS, "propellant mass", "m_p", **_POSITIVE)]
    mass_rate: MassRate | None = None
    speed: Speed | None = None
    exhausts: tuple[Exhaust, ...] = ()

    def model_post_init(self, context: Any) -> None:
        one_of(mass_rate=self.mass_rate, exhausts=self.exhausts or None)
        one_of(speed=self.speed, exhausts=self.exhausts or None)

    @property
    def streams(self) -> list[tuple[Sum, Sum]]:
        """Each one's mass rate and speed."""
        if self.mass_rate and self.speed:
            return [(hold(self.mass_rate), hold(self.speed))]
        return [(hold(own.mass_rate), hold(own.speed)) for own in self.exhausts]

    @property
    def consumption(self) -> Sum:
        return hold(total(rate for rate, _ in self.streams))

    @property
    def thrust(self) -> Sum:
        return total(rate * speed for rate, speed in self.streams)

    @property
    def _spent(self) -> Sum:
        """0 while it burns, and 1 afterwards."""
        return Sum.of(Step((self.consumption * TIME - self.propellant).opened().expr))

    @property
    def burnt(self) -> Sum:
        return self.consumption * TIME * (ONE - self._spent) + self.propellant * self._spent

    def works(self, system: Configuration) -> list[Work]:
        velocity, force = system.velocity(self.at), Vec()
        for rate, speed in self.streams:
            force -= (velocity - self.forward(system) * speed) * rate
        return _works(force * (ONE - self._spent), velocity)

    def loads(self, system: RelativeKinematics) -> list[Load]:
        thrust, point = hold(self.thrust) * hold(ONE - self._spent), system.position(self.at)
        return [Load(self.at.body, thrust, self.forward(system), point, self.at, role="outflow")]
