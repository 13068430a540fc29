"""One component, or the size, of a vector of a particle in space."""

from __future__ import annotations

from enum import StrEnum, auto
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from mechsolve.algebra.sums import ZERO, Sum, hold, root, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, OfPoint, Words
from mechsolve.model.asked.gradient import by_differences, gradient
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.dimensions import Dimension
from mechsolve.model.fields import Place, worked_out

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Vector(StrEnum):
    POSITION = auto()
    VELOCITY = auto()
    ACCELERATION = auto()
    MOMENTUM = auto()
    NET_FORCE = auto()
    ANGULAR_MOMENTUM = auto()
    GRADIENT = auto()

    @property
    def noun(self) -> str:
        return self.value.replace("_", " ")


class Along(StrEnum):
    X = auto()
    Y = auto()
    Z = auto()
    RADIAL = auto()  # away from the z axis
    TRANSVERSE = auto()
    SIZE = auto()


AXES = (Along.X, Along.Y, Along.Z)
MARKS = {Along.RADIAL: "r", Along.TRANSVERSE: "theta", Along.SIZE: ""}
MOMENTUM = dim.MASS * dim.SPEED
_LETTERS = {
    Vector.POSITION: ("r", dim.LENGTH),
    Vector.VELOCITY: ("v", dim.SPEED),
    Vector.ACCELERATION: ("a", dim.ACCELERATION),
    Vector.MOMENTUM: ("L", MOMENTUM),
    Vector.NET_FORCE: ("F", dim.FORCE),
    Vector.ANGULAR_MOMENTUM: ("H", MOMENTUM * dim.LENGTH),
    Vector.GRADIENT: ("G", dim.FORCE),
}
PER_MASS = {Vector.MOMENTUM: Vector.VELOCITY, Vector.NET_FORCE: Vector.ACCELERATION}


class InSpace(OfPoint):
    kind = "in_space"
    vector: Vector = worked_out(None)
    along: Along = worked_out(None)
    pole: tuple[Sum, ...] = worked_out((ZERO, ZERO, ZERO))  # of an angular momentum
    of_three: bool = worked_out(False)  # the whole vector was asked for
    other: Place | None = worked_out(None)  # from which a motion is seen

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return _LETTERS[self.vector][1]

    def formula(self, system: Mechanics) -> Sum:
        x, y, z = parts = self._parts(system, self.vector)
        if self.along is Along.SIZE:
            plan = self._plan(system)
            level = plan.dot(plan) if plan is not None else x**2 + y**2
            return root(tidy(level + z**2))
        if self.along in AXES:
            return parts[AXES.index(self.along)]
        outward = Vec.unit(system.angle(self.subject.body))
        plan = self._plan(system) or Vec.in_frame((x, y))
        return tidy(plan.dot(outward if self.along is Along.RADIAL else outward.left()))

    def _plan(self, system: Mechanics) -> Vec | None:
        """Its level part in the joint's own directions, where that is simply a motion's."""
        motion = PER_MASS.get(self.vector, self.vector)
        if motion in (Vector.ANGULAR_MOMENTUM, Vector.GRADIENT) or self.other:
            return None
        mass = hold(system.mechanism.shape(self.subject.body).mass)
        plan: Vec = getattr(system, motion)(self.subject)
        return plan * mass if self.vector in PER_MASS else plan

    def _parts(self, system: Mechanics, vector: Vector) -> list[Sum]:
        mass = hold(system.mechanism.shape(self.subject.body).mass)
        if vector is Vector.GRADIENT:
            return gradient(system, self.subject)
        if vector in PER_MASS:
            return [mass * hold(own) for own in self._parts(system, PER_MASS[vector])]
        if vector is Vector.ANGULAR_MOMENTUM:
            position, v = self._parts(system, Vector.POSITION), self._parts(system, Vector.VELOCITY)
            r = [hold(own - pole) for own, pole in zip(position, self.pole, strict=True)]
            return [mass * hold(tidy(r[k - 2] * v[k - 1] - r[k - 1] * v[k - 2])) for k in range(3)]

        def of(place: Place) -> list[Sum]:
            read, height = getattr(system, vector), system.mechanism.heights[place.body]
            return [tidy(read(place).x), read(place).y, read(height.com).y]

        seen_from = of(self.other) if self.other else [ZERO] * 3
        return [total((a, -b)) for a, b in zip(of(self.subject), seen_from, strict=True)]

    def second_opinion(self, seen: Observed) -> float:
        def motion(order: Vector, place: Place = self.subject) -> NDArray[np.float64]:
            read, height = getattr(seen, order), seen.mechanism.heights[place.body]
            return np.array([read(place).real, read(place).imag, read(height.com).imag])

        mass = seen.number(seen.mechanism.shape(self.subject.body).mass)
        if self.vector is Vector.GRADIENT:
            whole = by_differences(seen, self.subject, motion(Vector.POSITION))
        elif self.vector is Vector.ANGULAR_MOMENTUM:
            arm = motion(Vector.POSITION) - list(map(seen.number, self.pole))
            whole = np.cross(arm, mass * motion(Vector.VELOCITY))
        elif self.vector in PER_MASS:
            whole = mass * motion(PER_MASS[self.vector])
        else:
            whole = motion(self.vector) - (motion(self.vector, self.other) if self.other else 0)
        if self.along is Along.SIZE:
            return float(np.linalg.norm(whole))
        if self.along in AXES:
            return float(whole[AXES.index(self.along)])
        turned = complex(*whole[:2]) * np.exp(-1j * seen.angle(self.subject.body))
        return float(turned.real if self.along is Along.RADIAL else turned.imag)

    def letter(self, marks: Marks) -> Letter:
        mark = "/".join(marks.of_point(own) for own in (self.subject, self.other) if own)
        if self.vector is Vector.POSITION and self.along in AXES:
            return Letter(self.along.value, mark)
        stem = "R" if self.vector is Vector.POSITION else _LETTERS[self.vector][0]
        return Letter(stem, mark).marked(MARKS.get(self.along, self.along.value))

    def words(self, page: Wording, at_extreme: bool) -> Words:
        facts = {"vector": self.vector.noun, "along": self.along.value}
        other = page.moving(self.other) if self.other else None
        return Words("space.asked", {**facts, "point": page.moving(self.subject), "other": other})
