"""One instant in numbers, for the second opinion on what a question means.

Motion comes from differentiating poses, and an element's force from its virtual power. A joint's
force is the second method's, resolved along and across the way that the joint lets its body move.
"""

import math
import random
from collections.abc import Callable, Mapping
from copy import copy
from functools import cached_property

from sympy import Symbol

from mechsolve.algebra.functions import Sign, Step
from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import ZERO, Sum, total
from mechsolve.algebra.vectors import Vec
from mechsolve.model.asked.interfaces import ContactForce, Mechanics
from mechsolve.model.constraints import Constraint
from mechsolve.model.fields import Place, Rim
from mechsolve.model.forces import Connector, Contact, Force, Spring, Torsion, TorsionSpring
from mechsolve.model.rubbing import Rubbing
from mechsolve.verify.partitioned.stations import Stations

Values = dict[Symbol, float]


class Observation:
    """An `Observed`. `read` gives the number of a formula of `forces` at this instant."""

    total: float | complex = math.nan

    def __init__(
        self,
        poses: Stations,
        state: Mapping[Symbol, float],
        forces: Mechanics,
        read: Callable[[Sum], float],
    ) -> None:
        self.mechanism, self._poses, self._forces, self._read = poses.mechanism, poses, forces, read
        at_rest = {order(q): 0.0 for q in poses.coordinates for order in (dot, ddot)}
        self._state = dict.fromkeys(poses.coordinates, 0.0) | at_rest | dict(state)

    @property
    def forces(self) -> Mechanics:
        return self._forces

    def number(self, value: Sum) -> float:
        return self._read(value)

    def _completed(self, state: Values) -> Values:
        values = state | self._poses.constants
        for name, definition in self._poses.definitions.items():
            try:
                values[name] = evaluate(definition, values)
            except UNDEFINED:
                values[name] = math.nan  # which fails a check only if it is used
        return values

    @cached_property
    def _values(self) -> Values:
        return self._completed(self._state)

    def _moving(self, rates: Mapping[Symbol, float]) -> Values:
        """The same pose, with these coordinates alone on the move."""
        virtual = {dot(q): rates.get(q, 0.0) for q in self._poses.coordinates}
        return self._completed(self._state | virtual)

    @cached_property
    def _motion(self) -> Values:
        """For velocities and powers."""
        return self._values

    def virtually(self, velocity: complex, omega: float) -> "Observation":
        motion = self._values | self._poses.as_one(self._values, velocity, omega)
        other = copy(self)
        other._motion = motion
        return other

    def moved_to(self, coordinates: Mapping[Symbol, Sum]) -> "Observation":
        state = self._state | {q: evaluate(own, self._values) for q, own in coordinates.items()}
        values = self._completed(state)
        return Observation(self._poses, state, self._forces, lambda own: evaluate(own, values))

    # Motion.

    def displacement(self, end: Place | Rim, along: Sum) -> float:
        return evaluate(self._poses.displacement(end, along), self._values)

    def extension(self, spring: Spring | TorsionSpring) -> float:
        return evaluate(spring.stretched(self._poses), self._values)

    def position(self, place: Place) -> complex:
        return self._poses.position(place).at(self._values)

    def velocity(self, place: Place) -> complex:
        return self._poses.velocity(place).at(self._motion)

    def acceleration(self, place: Place) -> complex:
        velocity, rate = self._poses.velocity(place), self._poses.rate
        return Vec.in_frame((rate(velocity.x), rate(velocity.y))).at(self._values)

    def angle(self, body: str) -> float:
        return evaluate(self._poses.angle(body), self._values)

    def omega(self, body: str) -> float:
        return evaluate(self._poses.rate(self._poses.angle(body)), self._motion)

    def alpha(self, body: str) -> float:
        poses = self._poses
        return evaluate(poses.rate(poses.rate(poses.angle(body))), self._values)

    # Forces.

    def joint_force(self, body: str) -> complex:
        force = self._forces.joint_force(body)
        return complex(self._read(force.x), self._read(force.y))

    def contact_force(self, body: str) -> ContactForce:
        """Which sense is positive is a convention, so the signs are those of the arrows."""
        arrows = (self._forces.contact_force(body, stem) for stem in "Nf")
        normal, friction = (0.0 if arrow is None else self._read(arrow) for arrow in arrows)
        if body not in self.mechanism.bodies:
            return ContactForce(normal, friction)
        own = self.mechanism.bodies[body]
        velocity = self._poses.velocity(own.anchor)
        still = velocity.at(self._moving({}))
        ways = (velocity.at(self._moving({q: 1.0})) - still for q, _ in own.joint.freedoms())
        tangent = max(ways, key=abs, default=0)
        on_terrain = any(isinstance(f, Contact) and body in f.wheels for f in self.mechanism.forces)
        if on_terrain or not tangent:
            return ContactForce(normal, friction)
        force = self.joint_force(body) / tangent * abs(tangent)
        along, across = (x if abs(x) > 1e-12 * abs(force) else 0 for x in (force.real, force.imag))
        return ContactForce(math.copysign(across, normal), math.copysign(along, friction))

    def constraint_force(self, index: int) -> list[float]:
        return list(map(self._read, self._forces.constraint_force(index)))

    def drive(self, q: Symbol) -> float:
        return self._read(self._forces.drive(q))

    def effort(self, force: Force) -> float:
        """The power that it takes in a virtual motion, over the rate at which it is stretched."""
        poses, stretch = self._poses, self._stretch(force)
        if stretch is None:
            return self._read(self._forces.effort(force))
        works = force.works(poses)
        chance = random.Random(0)
        states = [
            self._moving({q: chance.uniform(1, 2) for q in poses.coordinates}),
            self._moving({}),
        ]

        def gain(rate: Sum) -> float:
            return evaluate(rate, states[0]) - evaluate(rate, states[1])

        # A law that jumps is told by the motion alone while it sticks.
        jumps = total(work.effort for work in works).expr.has(Sign, Step)
        if jumps or not (stretching := gain(poses.rate(stretch))):
            return self._read(self._forces.effort(force))
        done = sum(evaluate(work.effort, self._values) * gain(work.speed) for work in works)
        return (gain(poses.rate(force.potential(poses))) - done) / stretching

    def potential(self, force: Force) -> float:
        if isinstance(force, Spring | TorsionSpring) and not force.law:
            return self.effort(force) * self.extension(force) / 2
        return evaluate(force.potential(self._poses), self._values)

    def power(self, element: Force | Constraint, on: str | None) -> float:
        """By its virtual work in the actual motion, with the other bodies held still."""
        poses = self._poses
        if isinstance(element, Force):
            works = [(evaluate(own, self._values), speed) for own, speed in element.works(poses)]
            if isinstance(element, Connector | Torsion) and element.potential(poses):
                works = [(-self.effort(element), poses.rate(self._stretch(element) or ZERO))]
            else:
                works.append((-1, poses.rate(element.potential(poses))))
        else:
            forces = self.constraint_force(self.mechanism.constraints.index(element))
            speeds = (poses.rate(own.violation(poses)) for own in element.equations)
            works = [(-force, speed) for force, speed in zip(forces, speeds, strict=True)]
        return self._power(works, on)

    def friction_power(self, element: Rubbing, on: str | None) -> float:
        friction = self.contact_force(element.key).friction
        return self._power([(-friction, element.rubbing_speed(self._poses))], on)

    def _power(self, works: list[tuple[float, Sum]], on: str | None) -> float:
        poses = self._poses
        others = (name for name in self.mechanism.bodies if on not in (None, name))
        values = self._motion | {rate: 0.0 for name in others for rate in poses.rates_of(name)}
        return sum(effort * evaluate(speed, values) for effort, speed in works)

    def _stretch(self, force: Force) -> Sum | None:
        if isinstance(force, Torsion):
            return self._poses.angle(force.between[1]) - self._poses.angle(force.between[0])
        if not isinstance(force, Connector):
            return None
        if force.along is None:
            return force.span(self._poses)
        first, second = (self._poses.displacement(end, force.along) for end in force.between)
        return second - first
