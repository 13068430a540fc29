"""Momentum and angular momentum, and their rates: the net force and the net moment."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.sums import Sum, hold, total
from mechsolve.algebra.tidy import compact, tidy
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Quantity, Words
from mechsolve.model.asked.energy import OfMembers
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import Place, Point
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Body, Mechanism


class About(Quantity):
    """A moment about a point, where that is at the instant. It is positive counter-clockwise."""

    about: Point

    @property
    def places(self) -> tuple[Place, ...]:
        return (self.about,)

    def words(self, page: Wording, at_extreme: bool) -> Words:
        own = super().words(page, at_extreme)
        return Words("momentum.about", {"of": own, "point": page.point(self.about)})

    def meaning_of_sign(self, mechanism: Mechanism, sign: int, drawn: bool) -> Words | None:
        return Words("questions.sense", {"counter_clockwise": sign > 0})


class Momentum(OfMembers):
    kind = "momentum"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.IMPULSE

    def formula(self, system: Mechanics) -> Vec:
        bodies = self.bodies(system.mechanism)
        return vector_sum(system.velocity(own.com) * hold(own.shape.mass) for own in bodies)

    def second_opinion(self, seen: Observed) -> complex:
        bodies = self.bodies(seen.mechanism)
        return sum((seen.number(own.shape.mass) * seen.velocity(own.com) for own in bodies), 0j)

    def letter(self, marks: Marks) -> Letter:
        return Letter("p", _mark(self, marks))


class AngularMomentum(About, OfMembers):
    kind = "angular_momentum"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.ANGULAR_IMPULSE

    def formula(self, system: Mechanics) -> Sum:
        return total(
            _moment(system, own, self.about, system.velocity(own.com), system.omega(own.name))
            for own in self.bodies(system.mechanism)
        )

    def second_opinion(self, seen: Observed) -> float:
        return sum(
            _moment_seen(seen, own, self.about, seen.velocity(own.com), seen.omega(own.name))
            for own in self.bodies(seen.mechanism)
        )

    def letter(self, marks: Marks) -> Letter:
        return Letter("H", marks.of_point(self.about))


class NetForce(OfMembers):
    kind = "net_force"

    def is_impulsive(self, mechanism: Mechanism) -> bool:
        return True

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.FORCE

    def formula(self, system: Mechanics) -> Vec:
        bodies = self.bodies(system.mechanism)
        return vector_sum(system.acceleration(own.com) * hold(own.shape.mass) for own in bodies)

    def second_opinion(self, seen: Observed) -> complex:
        bodies = self.bodies(seen.mechanism)
        return sum((seen.number(b.shape.mass) * seen.acceleration(b.com) for b in bodies), 0j)

    def letter(self, marks: Marks) -> Letter:
        return Letter("F", _mark(self, marks))


class NetMoment(About, OfMembers):
    kind = "net_moment"

    def is_impulsive(self, mechanism: Mechanism) -> bool:
        return True

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.TORQUE

    def formula(self, system: Mechanics) -> Sum:
        return total(
            _moment(system, own, self.about, system.acceleration(own.com), system.alpha(own.name))
            for own in self.bodies(system.mechanism)
        )

    def second_opinion(self, seen: Observed) -> float:
        return sum(
            _moment_seen(seen, own, self.about, seen.acceleration(own.com), seen.alpha(own.name))
            for own in self.bodies(seen.mechanism)
        )

    def letter(self, marks: Marks) -> Letter:
        return Letter("M", marks.of_point(self.about))


def impulse_unit(mechanism: Mechanism, angular: bool = False) -> Unit:
    own = mechanism.units.coherent(dim.TORQUE if angular else dim.FORCE)
    return Unit(f"{own.text}*s", own.in_si)


def _mark(quantity: OfMembers, marks: Marks) -> str:
    first, *others = quantity.bodies(marks.mechanism)
    return "" if others or len(marks.mechanism.bodies) == 1 else marks.of_point(first.com)


def _moment(system: Mechanics, body: Body, about: Place, linear: Vec, angular: Sum) -> Sum:
    arm = (system.position(body.com) - system.position(about)).map(compact).held()
    return tidy(hold(body.shape.inertia) * angular + hold(body.shape.mass) * arm.cross(linear))


def _moment_seen(
    seen: Observed, body: Body, about: Place, linear: complex, angular: float
) -> float:
    arm = seen.position(body.com) - seen.position(about)
    swept = (arm.conjugate() * linear).imag
    return seen.number(body.shape.inertia) * angular + seen.number(body.shape.mass) * swept
