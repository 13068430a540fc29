"""A rough, level surface under a mechanism that is seen from above. It may be a turntable."""

from typing import Annotated, Any

from pydantic import StrictBool

from mechsolve.algebra.functions import Sign
from mechsolve.algebra.sums import ZERO, Sum, hold, root
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import BodyName, Place, value, worked_out
from mechsolve.model.forces.base import Force
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics, Work
from mechsolve.model.rubbing import Kinetic


class LevelSurface(Force):
    """The weight presses the body on it, so the friction is μmg, against the slip."""

    kind = "level-surface"
    under: BodyName
    friction: Kinetic
    gravity: Annotated[Sum, value(dim.ACCELERATION, "gravity", "g", positive=True)]
    rate: Annotated[Sum, value(dim.RATE, "rate of turning", "Omega")] = ZERO  # about the origin
    overtakes: StrictBool = False  # it slips forward under the body, at whatever rate
    mass: Sum = worked_out(ZERO)

    def model_post_init(self, context: Any) -> None:
        if self.overtakes and self.rate:
            raise Fault("the `rate` settles which is the faster", "remove `overtakes`")

    @property
    def at(self) -> Place:
        return Place(self.under, "com")

    @property
    def limit(self) -> Sum:
        return hold(self.friction) * hold(self.mass) * hold(self.gravity)

    def slip(self, system: Configuration | RelativeKinematics) -> Vec:
        """The body's velocity over the surface, or any vector that points that way."""
        velocity = system.velocity(self.at)
        if self.overtakes:
            return -velocity
        return (velocity - system.position(self.at).left() * hold(self.rate)).map(tidy)

    def works(self, system: Configuration) -> list[Work]:
        velocity = system.velocity(self.at)
        return [
            Work(-self.limit * share, velocity.dot(Vec.unit(angle)))
            for share, angle in _shares(self.slip(system))
        ]

    def loads(self, system: RelativeKinematics) -> list[Load]:
        point = system.position(self.at)
        return [
            Load(self.under, self.limit * share, -Vec.unit(angle), point, self.at)
            for share, angle in _shares(self.slip(system))
        ]


def _shares(slip: Vec) -> list[tuple[Sum, Sum]]:
    """The parts of its unit vector. Along one line that is a sign, so the body can stick."""
    if len(slip.parts) == 1:
        return [(Sum.of(Sign(size.opened().expr)), angle) for size, angle in slip]
    return [(hold(size) / root(slip.dot(slip)), angle) for size, angle in slip]
