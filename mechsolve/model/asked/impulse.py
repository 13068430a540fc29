"""The resultant and the moment of a force, and their integrals over time: its impulses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.sums import Sum, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Quantity, Words
from mechsolve.model.asked.energy import ALL
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.asked.momentum import About, NetForce, NetMoment, impulse_unit
from mechsolve.model.asked.over_time import Accrual, OverTime
from mechsolve.model.asked.power import Agent, OfForce
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import Force
from mechsolve.model.interfaces import Load, resultant
from mechsolve.model.joints import Pin
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class OfLoads(OfForce):
    """Its subject may also be a body, which stands for the force of its joint."""

    def is_of_joint(self, mechanism: Mechanism) -> bool:
        named = [own.name for own in mechanism.forces] + [c.name for c in mechanism.constraints]
        return self.subject in mechanism.bodies and self.subject not in named

    def is_net(self, mechanism: Mechanism) -> bool:
        return not self.is_of_joint(mechanism) and self.agent(mechanism) is Agent.ALL

    def is_impulsive(self, mechanism: Mechanism) -> bool:
        if self.is_of_joint(mechanism):
            return True
        agent = self.agent(mechanism)
        return not (isinstance(agent, Force) or agent is Agent.WEIGHT)

    def acting(self, system: Mechanics) -> list[Load]:
        """On one body, since the two ends of a force would cancel; or the weights of all."""
        mechanism = system.mechanism
        if self.is_of_joint(mechanism):
            if self.on not in (None, self.subject):
                raise Fault("this is the force on the body from its own joint", "remove `on`")
            point = system.position(mechanism.bodies[self.subject].anchor)
            parts = system.joint_force(self.subject)
            return [Load(self.subject, size, Vec.unit(angle), point) for size, angle in parts]
        if (agent := self.agent(mechanism)) is Agent.DRIVE:
            hint = 'ask for { drive = "x", mean = true }, or for that of "all" the forces'
            raise Fault("a drive is asked for by its coordinate", hint)
        loads = [own for own in self.loads(system) if own.body != GROUND]
        bodies = list(dict.fromkeys(own.body for own in loads))
        if bodies[1:] and agent is not Agent.WEIGHT:
            hint = f'say which is meant, as in on = "{bodies[0]}"'
            raise Fault(f'"{self.subject}" acts on several bodies', hint)
        return loads

    def through(self, seen: Observed, velocity: complex, omega: float) -> float:
        """Its virtual power, as the bodies move rigidly with this velocity at the origin."""
        if self.is_of_joint(seen.mechanism):
            point = seen.position(seen.mechanism.bodies[self.subject].anchor)
            moved = velocity + 1j * omega * point
            return (seen.joint_force(self.subject) * moved.conjugate()).real
        moving, still = seen.virtually(velocity, omega), seen.virtually(0, 0)
        return self.power_seen(moving) - self.power_seen(still)

    def words(self, page: Wording, at_extreme: bool) -> Words:
        if self.is_of_joint(page.mechanism):
            giver = Words("momentum.joint", {"body": page.noun(self.subject)})
        else:
            giver = Words("asked.agent", super().words(page, at_extreme).arguments)
        return Words("momentum.of", {"what": self.kind.replace("_", " "), "giver": giver})


class Resultant(OfLoads):
    kind = "force"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.FORCE

    def net(self) -> NetForce:
        return NetForce.model_construct(subject=(self.on or ALL,))

    def formula(self, system: Mechanics) -> Vec:
        if self.is_net(system.mechanism):
            return self.net().formula(system)
        if not any(own.direction for own in self.acting(system)) and self.acting(system):
            hint = "ask for its `moment` or its `angular_impulse`"
            raise Fault(f'"{self.subject}" is a couple', hint)
        return resultant(self.acting(system))

    def second_opinion(self, seen: Observed) -> complex:
        return complex(self.through(seen, 1, 0), self.through(seen, 1j, 0))

    def letter(self, marks: Marks) -> Letter:
        return Letter("F")


class Moment(About, OfLoads):
    kind = "moment"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.TORQUE

    def net(self) -> NetMoment:
        return NetMoment.model_construct(subject=(self.on or ALL,), about=self.about)

    def formula(self, system: Mechanics) -> Sum:
        mechanism = system.mechanism
        if self.is_net(mechanism):
            return self.net().formula(system)
        is_joint = self.is_of_joint(mechanism)
        if is_joint and not isinstance(mechanism.bodies[self.subject].joint, Pin):
            hint = 'ask for that of "friction", "normal" or "all", with `on`'
            raise Fault("only a pin's force has a known point of action", hint)
        return tidy(total(own.moment(system.position(self.about)) for own in self.acting(system)))

    def second_opinion(self, seen: Observed) -> float:
        return self.through(seen, -1j * seen.position(self.about), 1)

    def letter(self, marks: Marks) -> Letter:
        return Letter("M", marks.of_point(self.about))


class Impulse(OfLoads, OverTime):
    kind = "impulse"
    accrual = Accrual.INTEGRAL

    def accruing(self) -> Quantity:
        return Resultant.model_construct(subject=self.subject, on=self.on)

    def letter(self, marks: Marks) -> Letter:
        return Letter("J")

    def unit(self, mechanism: Mechanism) -> Unit:
        return impulse_unit(mechanism)


class AngularImpulse(About, OfLoads, OverTime):
    kind = "angular_impulse"
    accrual = Accrual.INTEGRAL

    def accruing(self) -> Quantity:
        return Moment.model_construct(subject=self.subject, on=self.on, about=self.about)

    def letter(self, marks: Marks) -> Letter:
        return Letter("K", marks.of_point(self.about))

    def unit(self, mechanism: Mechanism) -> Unit:
        return impulse_unit(mechanism, angular=True)
