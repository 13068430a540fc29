"""What an event has done: its impulses, and the kinetic energy that it has taken."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from mechsolve.algebra.sums import Sum, hold
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Quantity, Words
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.asked.momentum import impulse_unit
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.fields import value
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.events import Outcome
    from mechsolve.model.mechanism import Mechanism


class OfEvent(Quantity):
    """It is read from the stage that the event begins."""

    def outcome(self, mechanism: Mechanism) -> Outcome:
        if mechanism.outcome is None:
            raise Fault("this belongs to an event", "name one of [[events]] in `during`")
        return mechanism.outcome


class EventImpulse(OfEvent):
    """Of the event itself, on the body that it names first; or of a body's joint, or of a cord."""

    kind = "impulse"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.IMPULSE

    def _found(self, mechanism: Mechanism) -> Sum | Vec:
        impulses = self.outcome(mechanism).impulses
        if self.subject not in impulses:
            hint = suggestion(self.subject, impulses) + "; a finite force has none in an instant"
            raise Fault(f'"{self.subject}" gives no impulse in this event', hint)
        if (found := impulses[self.subject]) is None:
            hint = "rigid bodies can share it in many ways; remove the redundant constraint"
            raise Fault("this impulse is indeterminate", hint)
        return found

    def formula(self, system: Mechanics) -> Sum | Vec:
        return self._found(system.mechanism)

    def second_opinion(self, seen: Observed) -> float | complex:
        found = self._found(seen.mechanism)
        return found.at({}) if isinstance(found, Vec) else seen.number(found)

    def letter(self, marks: Marks) -> Letter:
        return Letter("J")

    def words(self, page: Wording, at_extreme: bool) -> Words:
        body = page.noun(self.subject) if self.subject in page.mechanism.bodies else None
        is_own = any(own.name == self.subject for own in page.mechanism.events)
        name = None if is_own else self.subject.replace("_", " ")
        return Words("events.impulse", {"body": body, "name": name})

    def unit(self, mechanism: Mechanism) -> Unit:
        return impulse_unit(mechanism)


class EventForce(EventImpulse):
    """The mean of an impulsive force, over the short time that the event takes."""

    kind = "force"
    lasting: Annotated[Sum, value(dim.DURATION, "duration", "t_c", positive=True)]

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.FORCE

    def formula(self, system: Mechanics) -> Sum | Vec:
        return super().formula(system) * hold(self.lasting) ** -1

    def second_opinion(self, seen: Observed) -> float | complex:
        return super().second_opinion(seen) / seen.number(self.lasting)

    def letter(self, marks: Marks) -> Letter:
        return Letter("F", "avg")

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return Words("momentum.mean_force", super().words(page, at_extreme).arguments)

    def unit(self, mechanism: Mechanism) -> Unit:
        return mechanism.units.preferred(dim.FORCE)


class EventLoss(OfEvent):
    kind = "energy_loss"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.ENERGY

    def formula(self, system: Mechanics) -> Sum:
        return self.outcome(system.mechanism).energy_lost

    def second_opinion(self, seen: Observed) -> float:
        return seen.number(self.outcome(seen.mechanism).energy_lost)

    def letter(self, marks: Marks) -> Letter:
        return Letter("E", "lost")

    def words(self, page: Wording, at_extreme: bool) -> Words:
        return Words("events.energy_lost")

    def unit(self, mechanism: Mechanism) -> Unit:
        return mechanism.units.energy
