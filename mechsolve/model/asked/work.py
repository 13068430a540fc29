"""The work of a force, and the mechanical energy that is lost."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mechsolve.algebra.sums import Sum, hold, total
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Quantity
from mechsolve.model.asked.energy import Energy, MechanicalEnergy, has_potential
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.asked.over_time import Accrual, OverTime
from mechsolve.model.asked.power import Agent, OfForce, Power
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND
from mechsolve.model.forces import AppliedForce, AppliedTorque, Force
from mechsolve.model.quantities import Unit

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Work(OfForce, OverTime):
    kind = "work"
    accrual = Accrual.INTEGRAL

    def accruing(self) -> Quantity:
        return Power.model_construct(subject=self.subject, on=self.on)

    def changing(self) -> Quantity:
        return WorkFunction.model_construct(subject=self.subject, on=self.on)

    def letter(self, marks: Marks) -> Letter:
        marked = {Agent.WEIGHT: "W", Agent.FRICTION: "f", Agent.NORMAL: "N", Agent.ALL: ""}
        return Letter("U", marked.get(self.subject, self.subject.replace("_", " ")))

    def unit(self, mechanism: Mechanism) -> Unit:
        return mechanism.units.energy


class WorkFunction(OfForce):
    """Its change is the work of a force that does the same along every way between two poses."""

    kind = "work"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.ENERGY

    def _force(self, mechanism: Mechanism) -> Force:
        agent = self.agent(mechanism)
        if isinstance(agent, AppliedForce | AppliedTorque):
            steady = not agent.value.has(mechanism.variables)
            settled = steady and not getattr(agent, "follows", False)
        else:
            settled = isinstance(agent, Force) and has_potential(agent)
        if not settled or not isinstance(agent, Force):
            hint = "ask `when` the motion gets there, in place of `at`"
            raise Fault(f'the work of "{self.subject}" depends on the way that is taken', hint)
        return agent

    def formula(self, system: Mechanics) -> Sum:
        mechanism, kinematics = system.mechanism, system.kinematics
        if self.agent(mechanism) is Agent.WEIGHT:
            return -total(own.magnitude * own.point.y for own in self.loads(system) if own.point)
        force = self._force(mechanism)
        if len(self.loads(system)) < sum(own.body != GROUND for own in system.loads(force)):
            hint = "remove `on`, or ask `when` the motion gets there"
            raise Fault("its work on one of two moving bodies depends on the way", hint)
        if isinstance(force, AppliedForce):
            return hold(force.value) * kinematics.moved_along(force.at, force.direction)
        if isinstance(force, AppliedTorque):
            turn = kinematics.turned(force.on) - kinematics.turned(force.against)
            return hold(force.value) * turn * force.sense
        return -system.potential(force)

    def second_opinion(self, seen: Observed) -> float:
        mechanism = seen.mechanism
        if self.agent(mechanism) is Agent.WEIGHT:
            bodies = self.bodies(mechanism)
            moment = sum(seen.number(own.shape.mass) * seen.position(own.com) for own in bodies)
            return -seen.number(mechanism.gravity) * moment.imag
        force = self._force(mechanism)
        if isinstance(force, AppliedForce):
            return seen.number(force.value) * seen.displacement(force.at, force.direction)
        if isinstance(force, AppliedTorque):
            turn = seen.angle(force.on) - seen.angle(force.against)
            return seen.number(force.value) * turn * force.sense
        return -seen.potential(force)

    def letter(self, marks: Marks) -> Letter:
        return Letter("U")


class EnergyLoss(Energy, OverTime):
    kind = "energy_loss"
    accrual = Accrual.CHANGE

    def accruing(self) -> Quantity:
        return MechanicalEnergy.model_construct(subject=self.subject)

    def formula(self, system: Mechanics) -> Sum | Vec:
        return -super().formula(system)

    def second_opinion(self, seen: Observed) -> float | complex:
        return -seen.total

    def letter(self, marks: Marks) -> Letter:
        return Letter("E", "lost")
