"""The plane of the mechanism turns steadily about a vertical axis, so its bodies go round."""

from typing import Annotated, Any

import sympy

from mechsolve.algebra.sums import HALF, ZERO, Sum, hold, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import PI
from mechsolve.algebra.vectors import RIGHT
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Place, value, worked_out
from mechsolve.model.forces.base import Force, one_of
from mechsolve.model.interfaces import Configuration, Geometry, Load, RelativeKinematics

CIRCLING = "circling"  # the role of a load that is m aₙ, taken to the other side of the balance


class TurningPlane(Force):
    """It adds a term to each body's inertia. The derivations carry that as they carry a load."""

    kind = "turning"
    rate: Annotated[Sum, value(dim.RATE, "rate of turning", "Omega")] | None = None
    period: Annotated[Sum, value(dim.DURATION, "period", "tau", positive=True)] | None = None
    speed: Annotated[Sum, value(dim.SPEED, "speed", "v")] | None = None
    # From the axis to the ground's origin, which lies on its right.
    radius: Annotated[Sum, value(dim.LENGTH, "radius", "rho", non_negative=True)] = ZERO
    masses: tuple[tuple[Place, Sum], ...] = worked_out(())

    def model_post_init(self, context: Any) -> None:
        one_of(rate=self.rate, period=self.period, speed=self.speed)

    def reach(self, system: Geometry, place: Place) -> Sum:
        """From the axis, positive to the right."""
        return hold(tidy(self.radius + system.position(place).x))

    @property
    def omega(self) -> Sum:
        """Unless a speed is given."""
        return PI * 2 / hold(self.period) if self.period else hold(self.rate or ZERO)

    # Lagrange's side

    def potential(self, system: Configuration) -> Sum:
        """Minus what the turning adds to the Lagrangian: ½mr²Ω², or at a kept speed mv² ln r."""

        def added(radius: Sum) -> Sum:
            if self.speed is None:
                return HALF * self.omega**2 * radius**2
            return HALF * hold(self.speed) ** 2 * Sum.of(sympy.log((radius**2).expr))

        return -total(hold(mass) * added(self.reach(system, at)) for at, mass in self.masses)

    # Newton and Euler's side

    def inward(self, system: Geometry, place: Place) -> Sum:
        """The acceleration to the left, toward the axis."""
        radius = self.reach(system, place)
        return radius * self.omega**2 if self.speed is None else hold(self.speed) ** 2 / radius

    def loads(self, system: RelativeKinematics) -> list[Load]:
        return [
            Load(at.body, size, RIGHT, system.position(at), at, role=CIRCLING)
            for at, mass in self.masses
            for size in [hold(mass) * self.inward(system, at)]
        ]
