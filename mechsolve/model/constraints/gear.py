"""Two round bodies in mesh."""

from typing import Any

import sympy
from pydantic import StrictBool

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model.constraints.base import Coupling
from mechsolve.model.fields import Bodies, Place
from mechsolve.model.forces.base import distinct_bodies
from mechsolve.model.interfaces import Configuration, Geometry, Load, RelativeKinematics


class Gear(Coupling):
    """r1 (φ1 − ψ) ± r2 (φ2 − ψ) = 0, where ψ is the turn of the line of centres."""

    kind = "gear"
    stem = "F"
    between: Bodies  # a ring is put second
    internal: StrictBool = False

    def model_post_init(self, context: Any) -> None:
        distinct_bodies(*self.between)

    def centres(self, system: Geometry) -> Vec:
        first, second = (system.position(Place(body)) for body in self.between)
        return second - first

    def misfit(self, system: RelativeKinematics) -> Sum:
        """Zero if the pitch circles touch: the difference of two squared distances of centres."""
        centres, (first, second) = self.centres(system), self._arms(system)
        return centres.dot(centres) - (first - second) ** 2

    def pitch_side(self) -> int:
        """1 if the first gear's teeth meet on the side that faces the second centre."""
        return -1 if self.internal else 1

    def violation(self, system: Configuration) -> Sum:
        line = _swing(self.centres(system), system)
        first, second = (system.radius(b) * (system.turned(b) - line) for b in self.between)
        return (first - second if self.internal else first + second) - self.phase

    def slip(self, system: RelativeKinematics) -> Sum:
        line = _swing(self.centres(system), system)
        arcs = [
            arm * (system.turned(body) - line)
            for body, arm in zip(self.between, self._arms(system), strict=True)
        ]
        return arcs[1] - arcs[0] + self.phase * self.pitch_side()

    def loads(self, system: RelativeKinematics, force: Sum) -> list[Load]:
        centres = self.centres(system)
        line = centres.held() * system.distance(centres) ** -1
        tangent = line.left() * self.pitch_side()
        return [
            Load(
                body, force, tangent * sign, system.position(Place(body)) + line * arm, role="gear"
            )
            for body, arm, sign in zip(self.between, self._arms(system), (-1, 1), strict=True)
        ]

    def _arms(self, system: RelativeKinematics) -> tuple[Sum, Sum]:
        """From each centre to the pitch point, along the line from the first to the second."""
        first, second = (system.radius(body) * self.pitch_side() for body in self.between)
        return first, second if self.internal else -second


def _swing(line: Vec, system: Geometry) -> Sum:
    """How far a vector has turned from where every coordinate is 0."""
    frames = {angle - system.at_datum(angle) for _, angle in line}
    if len(frames) == 1 and all(size == system.at_datum(size) for size, _ in line):
        return frames.pop()
    bearing = Sum.of(sympy.atan2(line.y.opened().expr, line.x.opened().expr))
    return bearing - system.at_datum(bearing)
