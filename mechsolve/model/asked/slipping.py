"""The slip at a contact, a band, a rough pin or a belt, and the power that it wastes."""

from __future__ import annotations

from enum import StrEnum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Quantity, Words
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.asked.of_contact import OfContact
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.quantities import Unit
from mechsolve.model.rubbing import rubbing_in

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Slip(NamedTuple):
    force: Sum  # that resists it
    limit: Sum  # of that force, at rest
    speed: Sum
    acceleration: Sum


def slip_of(system: Any, element: Any) -> Slip:
    """Whatever slips is solved by free bodies, whose `Mechanics` has this."""
    return system.slip(element)


class PowerLost(Quantity):
    kind = "power_lost"

    def element(self, mechanism: Mechanism) -> Any:
        belts = [own for own in mechanism.constraints if getattr(own, "slip_speed", None)]
        rough: list[Any] = [own for own in rubbing_in(mechanism) if own.is_rough]
        known = {own.name: own for own in (*belts, *rough) if own.name}
        if self.subject not in known:
            otherwise = "give a `name` to the rough contact, band or pin, or the belt with `slip`"
            hint = suggestion(self.subject, known, otherwise)
            raise Fault(f'nothing named "{self.subject}" slips', hint)
        return known[self.subject]

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.ENERGY / dim.DURATION

    def formula(self, system: Mechanics) -> Sum:
        slip = slip_of(system, self.element(system.mechanism))
        return slip.force * slip.speed

    def second_opinion(self, seen: Observed) -> float:
        """Minus the power of all that it does to the bodies, at the points where that acts."""
        power = 0.0
        for load in seen.forces.loads_of(self.element(seen.mechanism)):  # type: ignore[attr-defined]
            if load.body in seen.mechanism.bodies:
                centre = seen.mechanism.bodies[load.body].com
                moment = seen.number(load.moment(seen.forces.position(centre)))
                power += moment * seen.omega(load.body)
                if load.direction:
                    way = complex(seen.number(load.direction.x), seen.number(load.direction.y))
                    power += seen.number(load.magnitude) * (seen.velocity(centre) / way).real
        return -power

    def letter(self, marks: Marks) -> Letter:
        return Letter("P", "f")

    def unit(self, mechanism: Mechanism) -> Unit:
        return mechanism.units.power

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return Words("rubbing.power_lost", {"name": self.subject.replace("_", " ")})


class Symptom(StrEnum):
    """Of a slip that is about to begin."""

    RESERVE = auto()
    SPEED = auto()
    ACCELERATION = auto()


class Grip(OfContact):
    """How much more friction there could be against a slip in one sense; or that slip's rates."""

    kind = "grip"
    symptom: Symptom
    sense: int

    def dimension(self, mechanism: Mechanism) -> Dimension | None:
        element = self.element(mechanism)
        return element.friction_dimension if element and self.symptom is Symptom.RESERVE else None

    def formula(self, system: Mechanics) -> Sum:
        if (element := self.element(system.mechanism)) is None:
            return Sum()  # it has let go
        slip = slip_of(system, element)
        if self.symptom is Symptom.RESERVE:
            return slip.limit - slip.force * self.sense
        return (slip.speed if self.symptom is Symptom.SPEED else slip.acceleration) * self.sense

    def second_opinion(self, seen: Observed) -> float:
        return seen.number(self.formula(seen.forces))

    def letter(self, marks: Marks) -> Letter | None:
        return None
