"""What happens in an instant: an impact, a release, a capture, a jump or a change of shape."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import Field, StrictBool
from sympy import Symbol

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.constraints import Constraint
from mechsolve.model.contacts import Restitution
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import (
    GROUND,
    BodyName,
    Direction,
    Element,
    Name,
    Point,
    Points,
    Sense,
    value,
)
from mechsolve.model.forces import Force
from mechsolve.model.joints import Joint
from mechsolve.model.questions import Reaches

Speed = Annotated[Sum, value(dim.SPEED, "speed", "v", non_negative=True)]


class Action(Element):
    """`kind` is the key by which an event has it."""

    kind: ClassVar[str]


class Impact(Action):
    kind = "impact"
    between: Points = Field(alias="impact")
    restitution: Restitution | None = None
    stick: StrictBool = False
    exit_speed: Annotated[Sum, value(dim.SPEED, "exit speed", "v_e", positive=True)] | None = None
    line: Direction | None = None
    step: Annotated[Sum, value(dim.LENGTH, "step height", "h", positive=True)] | None = None
    repeats: StrictBool = False

    def model_post_init(self, context: Any) -> None:
        first, second = self.between
        if first.body in (second.body, GROUND):
            hint = 'name the body that strikes first, as in impact = ["ball", "ground"]'
            raise Fault("an impact is of a body with another, or with the ground", hint)
        if (self.restitution is not None) + self.stick + (self.exit_speed is not None) != 1:
            hint = "give one of `restitution`, stick = true and `exit_speed`"
            raise Fault("an impact needs one law", hint)
        if self.step is not None and not (self.stick and second.body == GROUND):
            hint = 'write impact = ["wheel", "ground"] and stick = true'
            raise Fault("a wheel turns about the edge of a `step`, with no slip or rebound", hint)
        if self.repeats and (self.restitution is None or second.body != GROUND):
            hint = 'write impact = ["ball", "ground"], with a `restitution`'
            raise Fault("only a bounce on the ground `repeats`", hint)


class Kick(Action):
    kind = "impulse"
    size: Annotated[Sum, value(dim.IMPULSE, "impulse", "J")] = Field(alias="impulse")
    at: Point
    direction: Direction


class Twist(Action):
    kind = "angular_impulse"
    size: Annotated[Sum, value(dim.ANGULAR_IMPULSE, "angular impulse", "K")] = Field(
        alias="angular_impulse"
    )
    on: BodyName
    sense: Sense = 1


class Jump(Action):
    """A body pushes itself off the one that carries it, or is thrown from it."""

    kind = "jump"
    body: BodyName = Field(alias="jump")
    speed: Speed
    direction: Direction
    relative_to: BodyName  # its carrier, as that moves afterwards; or the ground


class Peg(Action):
    """A pendulum's cord catches on a fixed point."""

    kind = "peg"
    between: Points = Field(alias="peg")


class Taut(Action):
    """A cord that has been slack from the start."""

    kind = "taut"
    cord: Name = Field(alias="taut")
    restitution: Restitution | None = None


class Onward(Action):
    """A body passes round a short, smooth bend."""

    kind = "keeps_speed"
    body: BodyName = Field(alias="keeps_speed")
    direction: Direction | None = None


class Arrival(Element):
    """How a body with no joint comes to the event that first names it."""

    speed: Speed | None = None
    direction: Direction | None = None

    def model_post_init(self, context: Any) -> None:
        if (self.speed is None) != (self.direction is None):
            raise Fault("`speed` and `direction` go together", "give both; or neither, for rest")

    @property
    def velocity(self) -> Vec:
        if self.speed is None or self.direction is None:
            return Vec()
        return Vec.unit(self.direction) * self.speed


ACTIONS: dict[str, type[Action]] = {
    action.kind: action for action in (Impact, Kick, Twist, Jump, Peg, Taut, Onward)
}


@dataclass(frozen=True, eq=False)
class Event:
    name: str  # empty for one that the file only implies: a landing, or a body's arrival
    path: KeyPath
    when: Reaches | None = None
    delay: Sum | None = None  # since the event before it
    action: Action | None = None
    release: tuple[str, ...] = ()  # bodies, constraints and prescribed coordinates
    joints: Mapping[str, Joint] = field(default_factory=dict)
    shapes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # the changed fields
    motion: Mapping[Symbol, Sum] = field(default_factory=dict)
    start: tuple[Force | Constraint, ...] = ()
    stop: tuple[str, ...] = ()
    arrivals: Mapping[str, Arrival] = field(default_factory=dict)


class Outcome(NamedTuple):
    """What can be asked of the event that began a stage. Impulses go by their givers' names."""

    impulses: Mapping[str, Sum | Vec | None]  # None where rigid bodies leave one open
    energy_lost: Sum
