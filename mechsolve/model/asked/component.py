"""What the key `component` makes of any vector: a part of it, its size or its direction."""

from __future__ import annotations

import cmath
from collections.abc import Callable
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Self

import sympy

from mechsolve.algebra.functions import Magnitude, Step
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import RIGHT, UP, Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Words, Wrapper, components, size, unit_vector
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND, Place, worked_out
from mechsolve.model.joints import Pin, Polar, TrackRolling
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.asked.over_time import OverTime
    from mechsolve.model.mechanism import Mechanism


class Measure(StrEnum):
    X = auto()
    Y = auto()
    TANGENTIAL = auto()  # along the motion
    NORMAL = auto()  # toward the centre of curvature
    RADIAL = auto()
    TRANSVERSE = auto()
    SIZE = auto()
    DIRECTION = auto()  # counter-clockwise from the x axis


MARKS = {Measure.X: "x", Measure.Y: "y", Measure.TANGENTIAL: "t", Measure.NORMAL: "n"}
MARKS |= {Measure.RADIAL: "r", Measure.TRANSVERSE: "theta"}


class Component(Wrapper):
    kind = "component"
    part: Measure | Sum = worked_out(None)  # or the angle of a fixed direction
    about: Place | None = worked_out(None)  # the pole
    at_rest: bool = worked_out(False)  # the path then sets out along the acceleration
    straight: bool = worked_out(False)  # the normal is then on the left of the motion

    @property
    def over_time(self) -> OverTime | None:
        return self.of.over_time

    @property
    def places(self) -> tuple[Place, ...]:
        return (*self.of.places, self.about) if self.about else self.of.places

    def dimension(self, mechanism: Mechanism) -> Dimension | None:
        return dim.ANGLE if self.part is Measure.DIRECTION else self.of.dimension(mechanism)

    def unit(self, mechanism: Mechanism) -> Unit | None:
        return None if self.part is Measure.DIRECTION else self.of.unit(mechanism)

    def moving_point(self, mechanism: Mechanism) -> Place:
        """Whose path gives the directions."""
        if isinstance(self.subject, Place):
            return self.subject
        if isinstance(self.subject, str) and self.subject in mechanism.bodies:
            return mechanism.bodies[self.subject].com
        hint = 'ask for "x", "y" or a direction'
        raise Fault(f"this has no path, and so no {self.part} component", hint)

    def pole(self, mechanism: Mechanism) -> tuple[Place, int]:
        """With the sense in which its angle grows. Unless it is given, the joint's own."""
        body = mechanism.bodies.get(self.moving_point(mechanism).body)
        if not self.about and body and isinstance(body.joint, Pin | Polar | TrackRolling):
            return body.joint.to, body.joint.sense
        return self.about or Place(GROUND), 1

    def fitted(self, system: Mechanics, vanishes: Callable[[Sum], bool]) -> Self:
        if self.part not in (Measure.TANGENTIAL, Measure.NORMAL):
            return self
        point = self.moving_point(system.mechanism)
        velocity, acceleration = system.velocity(point), system.acceleration(point)
        at_rest = all(map(vanishes, components(velocity)))
        straight = at_rest or vanishes(velocity.cross(acceleration))
        return self.model_copy(update={"at_rest": at_rest, "straight": straight})

    def formula(self, system: Mechanics) -> Sum:
        whole = self.of.formula(system)
        if self.part is Measure.SIZE:
            return size(whole) if isinstance(whole, Vec) else Sum.of(Magnitude(whole.expr))
        if not isinstance(whole, Vec):
            raise Fault("this is no vector, so it has no components", "remove `component`")
        if self.part is not Measure.DIRECTION:
            return whole.dot(self.axis(system))
        if not whole:
            raise Fault("this vector is zero, so it has no direction", "remove `component`")
        return Sum.of(sympy.atan2(whole.y.expr, whole.x.expr, evaluate=False))

    def axis(self, system: Mechanics) -> Vec:
        if isinstance(self.part, Sum):
            return Vec.unit(self.part)
        if self.part in (Measure.X, Measure.Y):
            return RIGHT if self.part is Measure.X else UP
        point, (pole, sense) = self.moving_point(system.mechanism), self.pole(system.mechanism)
        radius = system.position(point) - system.position(pole)
        if self.part in (Measure.RADIAL, Measure.TRANSVERSE):
            outward = unit_vector(radius)
            return outward if self.part is Measure.RADIAL else outward.left() * sense
        velocity, acceleration = system.velocity(point), system.acceleration(point)
        tangent = unit_vector(acceleration if self.at_rest else velocity)
        if self.part is Measure.TANGENTIAL:
            return tangent
        if self.straight and not self._circles(system.mechanism):
            return tangent.left()
        bend = radius.cross(acceleration) if self.at_rest else velocity.cross(acceleration)
        return tangent.left() * (Sum.of(Step(bend.expr)) * 2 - 1)

    def _circles(self, mechanism: Mechanism) -> bool:
        """Whether it is at rest, and about to go round its joint."""
        body = mechanism.bodies.get(self.moving_point(mechanism).body)
        return bool(self.at_rest and body and isinstance(body.joint, Pin | TrackRolling))

    def second_opinion(self, seen: Observed) -> float:
        whole = self.of.second_opinion(seen)
        if self.part is Measure.SIZE:
            return abs(whole)
        if self.part is Measure.DIRECTION:
            return cmath.phase(whole + 0j)
        if isinstance(self.part, Sum):
            return (whole * cmath.rect(1, -seen.number(self.part))).real
        if self.part in (Measure.X, Measure.Y):
            return whole.real if self.part is Measure.X else whole.imag
        point, (pole, sense) = self.moving_point(seen.mechanism), self.pole(seen.mechanism)
        radius, gain = seen.position(point) - seen.position(pole), seen.acceleration(point)
        if self.part in (Measure.RADIAL, Measure.TRANSVERSE):
            turned = whole / radius * abs(radius)
            return turned.real if self.part is Measure.RADIAL else turned.imag * sense
        ahead = gain if self.at_rest else seen.velocity(point)
        turned, inward = whole / ahead * abs(ahead), -radius if self.at_rest else gain
        if self.part is Measure.TANGENTIAL:
            return turned.real
        on_left = (self.straight and not self._circles(seen.mechanism)) or (inward / ahead).imag > 0
        return turned.imag if on_left else -turned.imag

    def letter(self, marks: Marks) -> Letter:
        own = self.letter_of_whole(marks)
        if self.part is Measure.DIRECTION:
            return Letter("theta", own.stem)
        return own.marked("d" if isinstance(self.part, Sum) else MARKS.get(self.part, ""))

    def words(self, page: Wording, at_extreme: bool) -> Words:
        part = None if isinstance(self.part, Sum) else self.part.value
        return Words("asked.component", {"part": part, "of": self.of.words(page, False)})
