"""A pin that closes a loop: two points coincide."""

from typing import Any, ClassVar

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import RIGHT, UP, Vec
from mechsolve.model.constraints.base import Closure, ConstraintEquation
from mechsolve.model.fields import Place, Points
from mechsolve.model.forces.base import distinct_bodies
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics


class PinConstraint(Closure):
    kind = "pin"
    between: Points

    def model_post_init(self, context: Any) -> None:
        distinct_bodies(self.between[0].body, self.between[1].body)

    @property
    def ends(self) -> tuple[Place, Place]:
        return self.between

    @property
    def equations(self) -> tuple[ConstraintEquation, ...]:
        return tuple(
            half.model_construct(between=self.between, name=self.name)
            for half in (_Horizontal, _Vertical)
        )


class PinAlong(ConstraintEquation):
    """A pin's hold in one direction. Its force is positive on the first point."""

    kind = "pin"
    direction: ClassVar[Vec]
    between: Points

    def violation(self, system: Configuration) -> Sum:
        first, second = map(system.position, self.between)
        return (second - first).dot(self.direction)

    def loads(self, system: RelativeKinematics, force: Sum) -> list[Load]:
        return [
            Load(end.body, force, self.direction * sign, system.position(end), end, role="reaction")
            for end, sign in zip(self.between, (1, -1), strict=True)
        ]


class _Horizontal(PinAlong):
    stem = "H"
    direction = RIGHT


class _Vertical(PinAlong):
    stem = "V"
    direction = UP
