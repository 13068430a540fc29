"""A rope or a band that is wrapped on a rough drum or peg."""

from typing import Annotated, Any

import sympy

from mechsolve.algebra.sums import ONE, Sum, hold, total
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints.base import Coupling
from mechsolve.model.contacts import MayLetGo
from mechsolve.model.fields import TWO, Direction, Point, Points, value, worked_out
from mechsolve.model.forces.base import distinct_bodies
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics
from mechsolve.model.rubbing import Kinetic, Rubbing


class Band(Coupling, MayLetGo, Rubbing):
    """Its tension is T at the first end, and T + f at the second.

    The capstan law, T + f = T e^(±μβ), is then Coulomb's, with the mean tension as the pressure.
    """

    kind = "band"
    stem = "T"
    between: Points
    over: Point  # a drum's centre, or a peg of the ground
    along: Annotated[tuple[Direction, Direction], TWO]  # from each end toward the drum
    wrap: Annotated[Sum, value(dim.ANGLE, "angle of wrap", "beta", positive=True)]
    friction: Kinetic
    sense: int = worked_out(1)  # 1 if it runs counter-clockwise from the first end to the second

    def model_post_init(self, context: Any) -> None:
        for end in self.between:
            if self.over.body != "ground":
                distinct_bodies(end.body, self.over.body)

    @property
    def rubbed(self) -> str:
        return next(own.body for own in (self.over, *self.between) if own.body != "ground")

    def ratio(self, mu: Sum) -> Sum:
        """Of the tight side's tension to the slack side's, as it slips."""
        return Sum.of(sympy.exp((mu * self.wrap).expr))

    def coefficient(self, mu: Sum) -> Sum:
        return hold(self.ratio(mu) - ONE) * 2 / hold(self.ratio(mu) + ONE)

    # Lagrange's side

    def _span(self, system: Configuration, index: int) -> Sum:
        along = self.along[index]
        drum, end = (system.displacement(own, along) for own in (self.over, self.between[index]))
        return drum - end

    def violation(self, system: Configuration) -> Sum:
        return self._span(system, 0) + self._span(system, 1)

    def rubbing_speed(self, system: Configuration) -> Sum:
        arc = system.radius(self.over.body) * system.angle(self.over.body) * self.sense
        return system.rate(self._span(system, 1) - arc)

    # Newton and Euler's side

    def slip(self, system: RelativeKinematics) -> Sum:
        return total(
            system.moved_along(self.over, along) - system.moved_along(end, along)
            for end, along in zip(self.between, self.along, strict=True)
        )

    def loads(self, system: RelativeKinematics, force: Sum) -> list[Load]:
        return [*self._pulls(system, 0, force, "cable"), *self._pulls(system, 1, force, "cable")]

    def friction_loads(self, system: RelativeKinematics, friction: Sum) -> list[Load]:
        return self._pulls(system, 1, friction, "friction")

    def leaving(self, index: int) -> Vec:
        """From the drum's centre toward the point at which a span leaves it."""
        return Vec.unit(self.along[index]).left() * (self.sense if index else -self.sense)

    def _pulls(self, system: RelativeKinematics, index: int, size: Sum, role: str) -> list[Load]:
        end, line, drum = self.between[index], Vec.unit(self.along[index]), self.over.body
        rim = system.position(self.over) + self.leaving(index) * system.radius(drum)
        return [
            Load(end.body, size, line, system.position(end), end, role=role),
            Load(drum, size, -line, rim, role=role),
        ]
