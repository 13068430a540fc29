"""Forces that are given in Cartesian axes: by a potential, or by three components."""

from typing import Annotated

from pydantic import Field

from mechsolve.algebra.sums import ZERO, Sum, hold, symbol
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import RIGHT, UP
from mechsolve.model import dimensions as dim
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Place, Point, read, worked_out
from mechsolve.model.forces.applied import ForceSize
from mechsolve.model.forces.base import Force
from mechsolve.model.interfaces import Configuration, Geometry, Load, RelativeKinematics, Work

# A field's own letters, which cannot be taken for coordinates of the same names.
PLACE = (symbol("x_"), symbol("y_"), symbol("z_"))
Triple = tuple[Sum, Sum, Sum]


class Cartesian(Force):
    at: Point
    height: Place | None = worked_out(None)  # in space, what carries the point's z

    def place(self, system: Geometry) -> Triple:
        plan = system.position(self.at)
        return plan.x, plan.y, system.position(self.height).y if self.height else ZERO

    def along_axes(self, system: RelativeKinematics, parts: Triple) -> list[Load]:
        sites = zip((self.at, self.at, self.height), (RIGHT, UP, UP), parts, strict=True)
        return [
            Load(at.body, hold(part), axis, system.position(at), at)
            for at, axis, part in sites
            if at and part
        ]


class Potential(Cartesian):
    """The force is minus the gradient of its `value`, a function of the point's x, y and z."""

    kind = "potential"
    value: Annotated[Sum, read(lambda reader, raw: reader.field(raw, dim.ENERGY))]

    def there(self, formula: Sum, system: Geometry) -> Sum:
        place = zip(PLACE, self.place(system), strict=True)
        return formula.subs({name: hold(tidy(own)) for name, own in place})

    def gradient(self, system: Geometry) -> Triple:
        x, y, z = (self.there(self.value.diff(name), system) for name in PLACE)
        return x, y, z

    def potential(self, system: Configuration) -> Sum:
        return self.there(self.value, system)

    def loads(self, system: RelativeKinematics) -> list[Load]:
        self._require_plain_letters(system)
        x, y, z = self.gradient(system)
        return self.along_axes(system, (-x, -y, -z))

    def _require_plain_letters(self, system: RelativeKinematics) -> None:
        coordinates = system.mechanism.coordinates  # type: ignore[attr-defined]
        for own, letter, place in zip(PLACE, "xyz", self.place(system), strict=True):
            if not self.value.has([own]):
                continue
            if letter == "z" and not self.height:
                message = "this potential holds z, but its point keeps to the plane"
                raise Fault(message, 'give the joint height = "z"', ("forces",))
            if symbol(letter) in coordinates and tidy(place - symbol(letter)):
                message = f"in a potential, {letter} is measured along the ground's {letter} axis"
                raise Fault(message, f"give the coordinate {letter} another name", ("forces",))


class ForceInSpace(Cartesian):
    kind = "force-in-space"
    components: Annotated[tuple[ForceSize, ...], Field(min_length=3, max_length=3)]

    def works(self, system: Configuration) -> list[Work]:
        pairs = zip(self.components, self.place(system), strict=True)
        return [Work(hold(part), system.rate(place)) for part, place in pairs]

    def loads(self, system: RelativeKinematics) -> list[Load]:
        x, y, z = self.components
        return self.along_axes(system, (x, y, z))


class WeightInSpace(ForceInSpace):
    kind = "weight"
