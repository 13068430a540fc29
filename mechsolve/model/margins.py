"""How far each contact is from giving. A new kind of contact adds a function to `MARGINS`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.rates import rate
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import Normal, Tension, Value
from mechsolve.model.asked.base import Letter, OfBody, Quantity, contact_force
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.asked.slipping import Grip, Symptom
from mechsolve.model.asked.tipping import SpareMoment
from mechsolve.model.contacts import Hold
from mechsolve.model.dimensions import Dimension
from mechsolve.model.joints import Pin, Rough, Slider
from mechsolve.model.rubbing import rubbing_in
from mechsolve.model.shapes import Block
from mechsolve.model.unknowns import Giving

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Margin(NamedTuple):
    way: Giving
    contact: str  # as a condition names it
    reserve: Quantity  # positive while it holds, and zero as it is about to give
    # The speed and the acceleration of its giving, where the reserve does not show that it has.
    motion: tuple[Quantity, ...] = ()
    sense: int = 1  # of a slip, along its joint


class SpareFriction(OfBody):
    """How much more friction a joint could supply against a slip in one sense."""

    kind = "spare_friction"
    coefficient: Sum
    sense: int

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.FORCE

    def formula(self, system: Mechanics) -> Sum:
        normal, friction = (contact_force(system, self.subject, stem) for stem in "Nf")
        return self.coefficient * Sum.of(Magnitude(normal.expr)) - friction * self.sense

    def second_opinion(self, seen: Observed) -> float:
        force = seen.contact_force(self.subject)
        return seen.number(self.coefficient) * abs(force.normal) - force.friction * self.sense

    def letter(self, marks: Marks) -> Letter | None:
        return None


def _of_rough_joints(mechanism: Mechanism) -> Iterator[Margin]:
    for name, body in mechanism.bodies.items():
        if isinstance(body.joint, Rough) and body.joint.friction:
            for sense in (1, -1):
                speed = body.joint.slip(body.shape) * sense
                motion = Value(subject=speed), Value(subject=rate(speed, mechanism.coordinates))
                spare = SpareFriction(subject=name, coefficient=body.joint.holding, sense=sense)
                yield Margin(Giving.SLIP, name, spare, motion, sense)


def _of_one_sided(mechanism: Mechanism) -> Iterator[Margin]:
    for own in mechanism.one_sided:
        if own.name is None:
            continue
        way = Giving.LIFT_OFF if own.hold is Hold.SURFACE else Giving.SLACK
        if isinstance(own.subject, int) or isinstance(mechanism.bodies[own.subject].joint, Pin):
            yield Margin(way, own.name, Tension(subject=own.name))
        elif own.hold is Hold.SURFACE:
            yield Margin(way, own.name, Normal(subject=own.name))


def _of_rubbing(mechanism: Mechanism) -> Iterator[Margin]:
    for own in rubbing_in(mechanism):
        for sense in (1, -1) if own.is_rough else ():
            spare, *motion = (Grip(subject=own.key, symptom=it, sense=sense) for it in Symptom)
            name = getattr(own, "name", None) or own.rubbed
            yield Margin(Giving.SLIP, name, spare, tuple(motion), sense)


def _of_bases(mechanism: Mechanism) -> Iterator[Margin]:
    for name, body in mechanism.bodies.items():
        shape, joint = body.shape, body.joint
        sized = getattr(shape, "outline", None) or (
            isinstance(shape, Block) and shape.width and shape.height
        )
        if sized and isinstance(joint, Slider) and joint.hold is Hold.SURFACE:
            for sense in (1, -1):
                yield Margin(Giving.TIP, name, SpareMoment(subject=name, sense=sense), sense=sense)


MARGINS: list[Callable[[Mechanism], Iterator[Margin]]] = [
    _of_rubbing,
    _of_bases,
    _of_rough_joints,
    _of_one_sided,
]


def margins(mechanism: Mechanism) -> list[Margin]:
    return [own for listed in MARGINS for own in listed(mechanism)]
