"""Torsion springs and dampers between two bodies."""

from typing import Annotated, Any

from pydantic import Field

from mechsolve.algebra.sums import HALF, ZERO, Sum, hold
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import Bodies, Law, Slot, Varies, law_of, value, worked_out
from mechsolve.model.forces.base import Force, distinct_bodies, integral, one_of, preload, twisting
from mechsolve.model.forces.combinations import Combined, stiffness_of
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics, Work
from mechsolve.model.poses import AtPose

_STIFFNESS = Slot(dim.TORQUE, "stiffness", "k_t", Varies.WITH_TIME)


class Torsion(Force):
    between: Bodies

    def model_post_init(self, context: Any) -> None:
        distinct_bodies(*self.between)


class TorsionSpring(Torsion, Combined):
    kind = "torsion-spring"
    slot = _STIFFNESS
    stiffness: Annotated[Sum, stiffness_of(_STIFFNESS)] | None = None
    law: Annotated[Law, law_of("s", dim.ANGLE, dim.TORQUE)] | None = None
    twist: Annotated[Sum, preload(dim.ANGLE, "twist", "beta")] = ZERO
    pose: AtPose | None = Field(None, alias="at")  # in which the file's `twist` holds
    fitted: Sum | None = worked_out(None)  # the twist in that pose

    def model_post_init(self, context: Any) -> None:
        super().model_post_init(context)
        one_of(stiffness=self.stiffness, law=self.law)

    def as_stated(self) -> dict[str, Any]:
        return dict(self) | ({} if self.pose is None else {"twist": ZERO})

    @property
    def stated_extension(self) -> Sum:
        return self.twist if self.fitted is None else self.fitted

    def spread(self, system: Configuration) -> Sum:
        first, second = map(system.turned, self.between)
        return second - first

    def stretched(self, system: Configuration) -> Sum:
        return self.spread(system) + self.twist

    def potential(self, system: Configuration) -> Sum:
        wound = hold(self.stretched(system))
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
