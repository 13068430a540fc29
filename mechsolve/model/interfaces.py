"""What elements tell the two derivations.

Every element has two sides, written separately. Lagrange's method reads only poses, potentials
and virtual work, through a `Configuration`. The Newton-Euler method reads only relative motions
and loads, through a `RelativeKinematics`. A slip in either side makes the two disagree.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from mechsolve.algebra.sums import ZERO, Sum, hold, is_root
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.model.fields import Place, Rim


class Geometry(Protocol):
    """Where things are. Each derivation works this out for itself."""

    def position(self, place: Place) -> Vec: ...
    def turned(self, body: str) -> Sum:
        """The counter-clockwise turn from where every coordinate is 0."""

    def angle(self, body: str) -> Sum: ...
    def radius(self, body: str) -> Sum: ...
    def at_datum(self, value: Sum) -> Sum:
        """The value where every coordinate is 0."""

    def distance(self, gap: Vec) -> Sum: ...
    def rim_offset(self, rim: Rim, along: Sum) -> Vec:
        """From the centre to the point where the cord leaves."""


# Lagrange's side


class Pose(NamedTuple):
    offset: Vec  # from the parent's point `to` to the body's point `at`
    angle: Sum  # of the body's x axis, from the ground's


class Work(NamedTuple):
    """A force or torque, and the rate of the displacement through which it works."""

    effort: Sum
    speed: Sum


class Configuration(Geometry, Protocol):
    def rate(self, value: Sum) -> Sum: ...
    def velocity(self, place: Place) -> Vec: ...
    def displacement(self, end: Place | Rim, along: Sum) -> Sum: ...


# Newton and Euler's side


class Turn(NamedTuple):
    """A frame's angle and its two rates, counter-clockwise."""

    angle: Sum = ZERO
    omega: Sum = ZERO
    alpha: Sum = ZERO

    def plus(self, angle: Sum, omega: Sum = ZERO, alpha: Sum = ZERO) -> Turn:
        return Turn(self.angle + angle, self.omega + omega, self.alpha + alpha)


class Travel(NamedTuple):
    """How a joint's point `at` moves away from `to`, as seen from the turning `frame`."""

    body: Turn
    frame: Turn
    offset: Vec = Vec()
    velocity: Vec = Vec()
    acceleration: Vec = Vec()


class Reaction(NamedTuple):
    """A force of unit size on the child, at `offset` from its point `at`; or else a couple."""

    stem: str
    direction: Vec | None = None
    offset: Vec = Vec()
    couple: Sum = ZERO


class Support(NamedTuple):
    """The directions in which a joint is best resolved, and the reactions that it supplies."""

    axes: tuple[Vec, Vec]
    reactions: tuple[Reaction, ...]


@dataclass(frozen=True, eq=False)
class Load:
    """A force along the unit vector `direction`, or else a couple in the given `sense`."""

    body: str
    magnitude: Sum
    direction: Vec | None = None
    point: Vec | None = None
    site: Place | Rim | None = None  # where a figure draws it
    sense: int = 1
    role: str = "applied"
    source: object = None  # the element, or the body whose joint it comes from
    along_base: float = 0.0  # where a figure draws a floor's push: from -1 to 1, along the axis
    span: int = 0  # of a cord, that which pulls

    def reversed(self) -> Load:
        if self.direction is None:
            return replace(self, sense=-self.sense)
        return replace(self, direction=-self.direction)

    def unsigned(self) -> Load:
        """The same load with its sign in its direction."""
        if self.magnitude.negative:
            return replace(self, magnitude=-self.magnitude).reversed()
        return self

    def component(self, axis: Vec) -> Sum:
        return ZERO if self.direction is None else self._times(self.direction.dot(axis))

    def moment(self, about: Vec) -> Sum:
        if self.direction is None or self.point is None:
            return self.magnitude * self.sense
        return self._times((self.point - about).held().cross(self.direction))

    def _times(self, factor: Sum) -> Sum:
        """The geometry of a slanting spring stays in one bracket, as k(ℓ − l)(…)/ℓ."""
        slanting = self.role in ("spring", "damper", "cable") and any(map(is_root, factor.atoms))
        return self.magnitude * (hold(factor) if slanting else factor)


def resultant(loads: list[Load]) -> Vec:
    return vector_sum(load.direction * load.magnitude for load in loads if load.direction)


class RelativeKinematics(Geometry, Protocol):
    def omega(self, body: str) -> Sum: ...
    def velocity(self, place: Place) -> Vec: ...
    def point_of(self, end: Place | Rim, along: Sum) -> Vec: ...
    def speed_along(self, end: Place | Rim, along: Sum) -> Sum: ...
    def moved_along(self, end: Place | Rim, along: Sum) -> Sum: ...
