"""A contact of its own: a point or a rim that bears on a straight surface, or on a rim."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.trig import PI, QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints.base import Coupling
from mechsolve.model.contacts import MayLetGo
from mechsolve.model.faults import Fault
from mechsolve.model.fields import (
    GROUND,
    SIDES,
    TWO,
    BodyName,
    Direction,
    Element,
    HubRadius,
    Place,
    Point,
    Reader,
    read,
    read_direction,
    value,
    worked_out,
)
from mechsolve.model.forces.base import distinct_bodies
from mechsolve.model.interfaces import Configuration, Geometry, Load, RelativeKinematics
from mechsolve.model.rubbing import Rubbing

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


def _side(reader: Reader, raw: object) -> Sum:
    word = str(raw).strip().lower()
    return SIDES[word] if word in SIDES else read_direction(reader, raw)


class Arc(Element):
    """A round body's rim. `side` is the direction from its centre in which it is touched."""

    body: BodyName = Field(alias="rim")
    side: Annotated[Sum, read(_side)] | None = None
    radius: HubRadius | None = None


class Surface(Element):
    """A straight surface or edge. `facing` points out of it, in its body's frame."""

    through: Point = Field(alias="surface")
    facing: Direction = QUARTER
    height: Sum = worked_out(ZERO)  # from `through` out to the surface

    @property
    def body(self) -> str:
        return self.through.body


Part = Place | Arc | Surface


def _part(reader: Reader, raw: object) -> Part:
    if not isinstance(raw, dict):
        return reader.place(raw)
    if "rim" not in raw and "surface" not in raw:
        hint = 'write "body.point", { rim = "wheel" } or { surface = "ground", facing = "up" }'
        raise Fault("this is no point, rim or surface", hint)
    return (Arc if "rim" in raw else Surface).model_validate(raw, context=reader)


def centre(part: Part) -> Place:
    if isinstance(part, Surface):
        return part.through
    return Place(part.body) if isinstance(part, Arc) else part


def reach(part: Part, system: Geometry) -> Sum:
    """From its centre, along the normal, to where it touches."""
    if isinstance(part, Arc):
        return hold(part.radius) if part.radius else system.radius(part.body)
    return hold(part.height) if isinstance(part, Surface) else ZERO


class BodyContact(Coupling, MayLetGo, Rubbing):
    """The normal force pushes the first part away from the second."""

    kind = "contact"
    stem = "N"
    between: Annotated[tuple[Annotated[Part, read(_part)], Annotated[Part, read(_part)]], TWO]
    friction_force: (
        Annotated[Sum, value(dim.FORCE, "friction force", "F", non_negative=True)] | None
    ) = None
    forward: int = worked_out(1)  # -1 turns round the slip, and so the friction

    def model_post_init(self, context: Any) -> None:
        Rubbing.model_post_init(self, context)
        distinct_bodies(self.between[0].body, self.between[1].body)
        if self.friction and self.friction_force:
            raise Fault("only one of `friction` or `friction_force` is needed", "remove one")

    def in_order(self) -> BodyContact:
        """With a surface second, or else a rim. The bare ground is a surface."""
        first, second = sorted(self.between, key=_rank)
        if second == Place(GROUND):
            side = first.side if isinstance(first, Arc) else None
            facing = QUARTER if side is None else side + PI
            second = Surface.model_construct(through=second, facing=facing)
        elif isinstance(first, Arc) and first.side is not None and isinstance(second, Surface):
            hint = "remove `side`; the surface's `facing` says where the rim touches"
            raise Fault("a rim on a surface takes no `side`", hint)
        if isinstance(first, Surface) or first == Place(GROUND) or isinstance(second, Place):
            hint = "put a point or a rim against a surface or a rim; an edge rests on two points"
            raise Fault("these two parts have no one point and line of contact", hint)
        return self.model_copy(update={"between": (first, second)})

    @property
    def is_rough(self) -> bool:
        return bool(self.friction or self.friction_force)

    @property
    def rubbed(self) -> str:
        first, second = self.between
        return second.body if first.body == GROUND or _is_rim_only(second, first) else first.body

    def span(self, system: Geometry) -> Vec:
        first, second = (system.position(centre(part)) for part in self.between)
        return first - second

    def bearing(self, system: Geometry) -> Sum | None:
        """Of the normal. None where it follows the line of centres."""
        first, second = self.between
        if isinstance(second, Surface):
            return system.angle(second.body) + second.facing
        if isinstance(second, Arc) and second.side is not None:
            return second.side
        return first.side + PI if isinstance(first, Arc) and first.side is not None else None

    def normal(self, system: Geometry) -> Vec:
        if (bearing := self.bearing(system)) is not None:
            return Vec.unit(bearing)
        span = self.span(system)
        return span.held() * system.distance(span) ** -1

    # Lagrange's side

    def violation(self, system: Configuration) -> Sum:
        span, bearing = self.span(system), self.bearing(system)
        apart = system.distance(span) if bearing is None else span.dot(Vec.unit(bearing))
        return reach(self.between[0], system) + reach(self.between[1], system) - apart

    def rubbing_speed(self, system: Configuration) -> Sum:
        first, second = self.between
        spins = [system.rate(system.angle(part.body)) for part in self.between]
        tangent, arms = -self.normal(system).left(), [reach(own, system) for own in self.between]
        if isinstance(second, Surface):
            travel = system.rate(self.span(system).dot(tangent))
            return (travel + arms[0] * (spins[0] - spins[1])) * self.forward
        passing = system.velocity(centre(first)) - system.velocity(centre(second))
        return (passing.dot(tangent) + arms[0] * spins[0] + arms[1] * spins[1]) * self.forward

    # Newton and Euler's side

    def points(self, system: RelativeKinematics) -> tuple[Vec, Vec]:
        """Where each part is touched. They are one point while the contact is closed."""
        (first, second), normal = self.between, self.normal(system)
        own = system.position(centre(first)) - normal * reach(first, system)
        if isinstance(second, Surface):
            return own, own
        return own, system.position(centre(second)) + normal * reach(second, system)

    def slip(self, system: RelativeKinematics) -> Sum:
        second, normal = self.between[1], self.normal(system)
        if self.bearing(system) is None:
            radii = reach(self.between[0], system) + reach(second, system)
            return radii - system.distance(self.span(system))
        depth = system.position(centre(second)) - self.points(system)[0]
        return depth.dot(normal) + reach(second, system)

    def loads(self, system: RelativeKinematics, force: Sum) -> list[Load]:
        return self._pair(system, force, self.normal(system), "reaction")

    def friction_loads(self, system: RelativeKinematics, friction: Sum) -> list[Load]:
        return self._pair(system, friction, self.normal(system).left() * self.forward, "friction")

    def _pair(self, system: RelativeKinematics, size: Sum, line: Vec, role: str) -> list[Load]:
        return [
            Load(part.body, size, line * sign, point, role=role)
            for part, point, sign in zip(self.between, self.points(system), (1, -1), strict=True)
        ]


def _rank(part: Part) -> int:
    if isinstance(part, Surface) or part == Place(GROUND):
        return 2
    return 1 if isinstance(part, Arc) else 0


def _is_rim_only(part: Part, other: Part) -> bool:
    return isinstance(part, Arc) and not isinstance(other, Arc)


def contacts_in(mechanism: Mechanism) -> list[BodyContact]:
    return [own for own in mechanism.constraints if isinstance(own, BodyContact)]
