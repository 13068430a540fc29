"""What every force element has, and the pieces that two-ended ones share."""

from abc import abstractmethod
from typing import Any, ClassVar

from pydantic import PlainValidator

from mechsolve.algebra.primitives import NoPrimitive, from_zero, primitive
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.tidy import compact
from mechsolve.algebra.vectors import Vec
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import (
    Direction,
    Element,
    Ends,
    Law,
    Name,
    Place,
    Reader,
    Rim,
    Slot,
    Varies,
    read,
    worked_out,
)
from mechsolve.model.interfaces import Configuration, Load, RelativeKinematics, Work


class Force(Element):
    kind: ClassVar[str]
    name: Name | None = None

    def as_stated(self) -> dict[str, Any]:
        """Its keys, without what is worked out from them and so may be an answer."""
        return dict(self)

    # Lagrange's side

    def potential(self, system: Configuration) -> Sum:
        return ZERO

    def works(self, system: Configuration) -> list[Work]:
        """Whatever the potential leaves out."""
        return []

    # Newton and Euler's side

    @abstractmethod
    def loads(self, system: RelativeKinematics) -> list[Load]: ...


class Connector(Force):
    """Acts between two ends: along the line that joins them, or along a fixed direction."""

    between: Ends
    along: Direction | None = None  # from the first end to the second, once oriented
    # A body, and an angle in its frame: a line that the ends keep to, and may pass each other on.
    guide: tuple[str, Sum] | None = worked_out(None)

    def model_post_init(self, context: Any) -> None:
        if self.along is None and any(isinstance(end, Rim) for end in self.between):
            raise Fault("a cord on a rim needs a direction", 'add `along`, such as along = "up"')
        distinct_bodies(self.between[0].body, self.between[1].body)

    def gap(self, system: Configuration | RelativeKinematics) -> Vec:
        first, second = (system.position(Place(*end)) for end in self.between)
        return second - first

    def span(self, system: Configuration | RelativeKinematics) -> Sum:
        """The distance between the ends. On a guide it turns negative where they have passed."""
        if self.guide:
            frame, angle = self.guide
            return compact(self.gap(system).dot(Vec.unit(system.angle(frame) + angle)))
        return system.distance(self.gap(system))

    def line(self, system: RelativeKinematics) -> Vec:
        """The unit vector along which a tension pulls the first end."""
        if self.along is not None:
            return Vec.unit(self.along)
        if self.guide:
            frame, angle = self.guide
            return Vec.unit(system.angle(frame) + angle)
        gap = self.gap(system)
        return gap.held() * system.distance(gap) ** -1

    def pulls(self, system: RelativeKinematics, tension: Sum, role: str) -> list[Load]:
        return pulling(system, self.between, self.line(system), self.along or ZERO, tension, role)


def pulling(
    system: RelativeKinematics,
    ends: tuple[Place | Rim, Place | Rim],
    line: Vec,
    along: Sum,
    tension: Sum,
    role: str,
) -> list[Load]:
    """A tension pulls the first end along the line, and the second against it."""
    return [
        Load(end.body, tension, line * sign, system.point_of(end, along), end, role=role)
        for end, sign in zip(ends, (1, -1), strict=True)
    ]


def twisting(bodies: tuple[str, str], torque: Sum, role: str) -> list[Load]:
    """A torque that turns the first body forward and the second back."""
    first, second = bodies
    return [Load(first, torque, role=role), Load(second, torque, sense=-1, role=role)]


def distinct_bodies(first: str, second: str) -> None:
    if first == second:
        hint = "join two different bodies, or a body and the ground"
        raise Fault(f'both ends are on "{first}"', hint, ("between",))


def one_of(**keys: object) -> None:
    given = [key for key, value in keys.items() if value is not None]
    if len(given) != 1:
        names = " or ".join(f"`{key}`" for key in keys)
        wanted = f"only one of {names}" if given else names
        raise Fault(f"{wanted} is needed", "give exactly one of them")


def integral(law: Law) -> Law:
    """The work of a force law from 0, or from infinity where it is unbounded at 0."""
    try:
        return Law(law.variable, from_zero(primitive(law.value, law.variable), law.variable))
    except (NoPrimitive, ZeroDivisionError):
        hint = "apply it as a `force` with a `value`, which needs no potential"
        raise Fault("the law has no potential in closed form", hint, ("law",)) from None


def preload(dimension: Dimension, meaning: str, stem: str) -> PlainValidator:
    """A spring's extension where every coordinate is 0: a value, or "static" to have it found."""

    def read_preload(reader: Reader, raw: object) -> Sum:
        if str(raw).strip().lower() == "static":
            return reader.unknown(Slot(dimension, f"static {meaning}", stem))
        return reader.value(raw, Slot(dimension, meaning, stem, Varies.WITH_TIME))

    return read(read_preload)
