"""Torsion springs and dampers between two bodies."""

from typing import Annotated, Any

from mechsolve.algebra.sums import HALF, ZERO, Sum, hold
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Bodies, Law, Varies, law_of, value
from mechsolve.model.forces.base import Force, distinct_bodies, integral, one_of, preload, twisting
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics, Work


class Torsion(Force):
    between: Bodies

    def model_post_init(self, context: Any) -> None:
        distinct_bodies(*self.between)


class TorsionSpring(Torsion):
    kind = "torsion-spring"
    stiffness: (
        Annotated[Sum, value(dim.TORQUE, "stiffness", "k_t", varies=Varies.WITH_TIME)] | None
    ) = None
    law: Annotated[Law, law_of("s", dim.ANGLE, dim.TORQUE)] | None = None
    twist: Annotated[Sum, preload(dim.ANGLE, "twist", "beta")] = ZERO

    def model_post_init(self, context: Any) -> None:
        super().model_post_init(context)
        one_of(stiffness=self.stiffness, law=self.law)

    def potential(self, system: Configuration) -> Sum:
        first, second = map(system.turned, self.between)
        wound = hold(second - first + self.twist)
        if self.law:
            return integral(self.law)(wound)
        return HALF * hold(self.stiffness or ZERO) * wound**2

    def extension(self, system: RelativeKinematics) -> Sum:
        return system.turned(self.between[1]) - system.turned(self.between[0]) + self.twist

    def loads(self, system: RelativeKinematics) -> list[Load]:
        wound = hold(self.extension(system))
        torque = self.law(wound) if self.law else hold(self.stiffness or ZERO) * wound
        return twisting(self.between, torque, "spring")


class TorsionDamper(Torsion):
    kind = "torsion-damper"
    damping: Annotated[
        Sum, value(dim.TORQUE * dim.DURATION, "damping", "c_t", varies=Varies.WITH_TIME)
    ]

    def works(self, system: Configuration) -> list[Work]:
        first, second = map(system.angle, self.between)
        speed = system.rate(second - first)
        return [Work(-hold(self.damping) * hold(speed), speed)]

    def loads(self, system: RelativeKinematics) -> list[Load]:
        first, second = map(system.omega, self.between)
        return twisting(self.between, hold(self.damping) * hold(second - first), "damper")
