"""The power of a force: of one that has a name, of a weight, of friction, of a drive, or of all."""

from __future__ import annotations

import cmath
from collections.abc import Iterator
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Annotated

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold, symbol, total
from mechsolve.algebra.vectors import UP, Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Quantity, Words
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.constraints import BodyContact, Constraint
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.fields import GROUND, BodyName, Place, value
from mechsolve.model.forces import Force, NumericForce
from mechsolve.model.interfaces import Load, Reaction, Turn
from mechsolve.model.joints import Rough
from mechsolve.model.quantities import Unit
from mechsolve.model.rubbing import Rubbing, rubbing_in

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Body, Mechanism


class Agent(StrEnum):
    """The forces that have no `name` in the file."""

    WEIGHT = auto()
    FRICTION = auto()
    NORMAL = auto()
    DRIVE = auto()
    ALL = auto()


_STEMS = {Agent.FRICTION: "f", Agent.NORMAL: "N"}


class OfForce(Quantity):
    """Its subject is a force's name or an `Agent`. Without `on`, all its ends count."""

    on: BodyName | None = None

    def agent(self, mechanism: Mechanism) -> Force | Constraint | Agent:
        known: dict[str, Force | Constraint | Agent] = {own.value: own for own in Agent}
        elements: list[Force | Constraint] = [*mechanism.forces, *mechanism.constraints]
        known |= {own.name: own for own in elements if own.name}
        if self.subject not in known:
            hint = suggestion(self.subject, known)
            if self.subject in mechanism.bodies:
                hint = f'name the force, such as "weight", and add on = "{self.subject}"'
            raise Fault(f'no force is named "{self.subject}"', hint)
        if isinstance(agent := known[self.subject], NumericForce):
            hint = f'ask for that of "{Agent.ALL}" the forces on a body'
            raise Fault(f"this cannot be asked of a {agent.kind}", hint)
        return agent

    def bodies(self, mechanism: Mechanism) -> list[Body]:
        return [body for name, body in mechanism.bodies.items() if self.on in (None, name)]

    def drives(self, mechanism: Mechanism) -> list[Symbol]:
        """The prescribed coordinates that count."""
        bodies = self.bodies(mechanism)
        return [q for q in mechanism.motion if mechanism.owners[q] in bodies]

    def rubbing(self, mechanism: Mechanism) -> list[Rubbing]:
        """The contacts, bands and pins whose friction counts."""
        agent = self.agent(mechanism)
        rough = (own for own in rubbing_in(mechanism) if own.is_rough)
        return [own for own in rough if agent is Agent.FRICTION or agent is own]

    def pressing(self, mechanism: Mechanism) -> list[Constraint]:
        """The constraints whose own force counts."""
        agent = self.agent(mechanism)
        if agent is Agent.NORMAL:
            return [own for own in mechanism.constraints if isinstance(own, BodyContact)]
        return [agent] if isinstance(agent, Constraint) else []

    def loads(self, system: Mechanics) -> list[Load]:
        """Those of a named force, of the weights, of friction or of the normal forces."""
        mechanism, agent = system.mechanism, self.agent(system.mechanism)
        found: list[Load] = []
        if isinstance(agent, Force):
            found += system.loads(agent)
        elif agent is Agent.WEIGHT:
            found += [_weight(system, body) for body in mechanism.bodies.values()]
        elif isinstance(agent, Agent):
            found += _contact_loads(system, _STEMS[agent])
        for constraint in self.pressing(mechanism):
            forces = system.constraint_force(mechanism.constraints.index(constraint))
            for equation, force in zip(constraint.equations, forces, strict=True):
                found += equation.loads(system.kinematics, force)
        for own in self.rubbing(mechanism):
            found += own.friction_loads(
                system.kinematics, system.contact_force(own.key, "f") or ZERO
            )
        found = [load for load in found if load.magnitude and self.on in (None, load.body)]
        if not found:
            raise self._absent()
        return found

    def _absent(self) -> Fault:
        where = f'"{self.on}"' if self.on else "any body"
        return Fault(f'"{self.subject}" does not act on {where}', "name a force that does")

    def power(self, system: Mechanics) -> Sum:
        mechanism, agent = system.mechanism, self.agent(system.mechanism)
        if agent is Agent.ALL:
            return total(_net_power(system, body) for body in self.bodies(mechanism))
        if agent is Agent.DRIVE:
            if not (driven := self.drives(mechanism)):
                raise self._absent()
            return total(system.drive(q) * dot(q) for q in driven)
        return total(_power_of(system, load) for load in self.loads(system))

    def power_seen(self, seen: Observed) -> float:
        mechanism, agent = seen.mechanism, self.agent(seen.mechanism)
        bodies = self.bodies(mechanism)
        of_elements = sum(seen.power(own, self.on) for own in self.pressing(mechanism))
        of_elements += sum(seen.friction_power(own, self.on) for own in self.rubbing(mechanism))
        if not isinstance(agent, Agent):
            return of_elements + (seen.power(agent, self.on) if isinstance(agent, Force) else 0)
        if agent is Agent.WEIGHT:
            weights = ((seen.number(own.shape.mass * mechanism.gravity), own) for own in bodies)
            return -sum(weight * seen.velocity(own.com).imag for weight, own in weights)
        if agent is Agent.DRIVE:
            driven = self.drives(mechanism)
            return sum(seen.drive(q) * seen.number(Sum.of(dot(q))) for q in driven)
        if agent is Agent.ALL:
            return sum(_net_power_seen(seen, body) for body in bodies)
        found = _contact_powers_seen(seen, _STEMS[agent])
        return of_elements + sum(power for body, power in found if self.on in (None, body))

    def words(self, page: Wording, at_extreme: bool) -> Words:
        agent = self.agent(page.mechanism)
        facts = {
            "name": self.subject.replace("_", " "),
            "is_named": not isinstance(agent, Agent),
            "letter": page.name(symbol(self.subject)) if self.subject[0].isupper() else None,
            "on": page.noun(self.on) if self.on else None,
        }
        return Words(f"asked.{self.kind}", facts)


Efficiency = Annotated[Sum, value(dim.NUMBER, "efficiency", "epsilon", positive=True)]


class Power(OfForce):
    """With an `efficiency`, the power that a machine must take in to supply it."""

    kind = "power"
    efficiency: Efficiency = ONE

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.POWER

    def formula(self, system: Mechanics) -> Sum:
        if system.mechanism.signs.of(self.efficiency - 1) == 1:
            raise Fault("the efficiency is more than 1", 'write a share, as 0.8 or "80 %"')
        return self.power(system) / hold(self.efficiency)

    def second_opinion(self, seen: Observed) -> float:
        return self.power_seen(seen) / seen.number(self.efficiency)

    def letter(self, marks: Marks) -> Letter:
        return Letter("P", "" if self.efficiency == ONE else "in")

    def words(self, page: Wording, at_extreme: bool) -> Words:
        facts = super().words(page, at_extreme).arguments
        return Words("asked.power", facts | {"taken_in": self.efficiency != ONE})

    def unit(self, mechanism: Mechanism) -> Unit:
        return mechanism.units.power


def _weight(system: Mechanics, body: Body) -> Load:
    weight = hold(body.shape.mass) * hold(system.mechanism.gravity)
    return Load(body.name, weight, -UP, system.position(body.com), body.com, role="weight")


def _contact(body: Body, parent_angle: Sum, stem: str) -> Reaction | None:
    joint, parent = body.joint, Turn(parent_angle)
    if stem == "f" and isinstance(joint, Rough):
        return joint.unit_friction(parent, body.shape) if joint.friction else None
    reactions = joint.support(parent, body.shape).reactions
    return next((own for own in reactions if own.stem == stem), None)


def _contact_loads(system: Mechanics, stem: str) -> Iterator[Load]:
    for body in system.mechanism.bodies.values():
        reaction = _contact(body, system.angle(body.parent), stem)
        if reaction and (force := system.contact_force(body.name, stem)) is not None:
            point = system.position(body.anchor) + reaction.offset
            yield Load(body.name, force, reaction.direction, point)
            yield Load(body.parent, force, reaction.direction, point).reversed()


def _power_of(system: Mechanics, load: Load) -> Sum:
    """Through the velocity of the particle on which it acts."""
    if load.body == GROUND:
        return ZERO
    if load.direction is None or load.point is None:
        return load.magnitude * load.sense * system.omega(load.body)
    if isinstance(load.site, Place):
        return load.magnitude * load.direction.dot(system.velocity(load.site))
    arm = load.point - system.position(Place(load.body))
    velocity = system.velocity(Place(load.body)) + arm.left() * system.omega(load.body)
    return load.magnitude * load.direction.dot(velocity)


def _net_power(system: Mechanics, body: Body) -> Sum:
    pull = hold(body.shape.mass) * system.acceleration(body.com).dot(system.velocity(body.com))
    return pull + hold(body.shape.inertia) * system.alpha(body.name) * system.omega(body.name)


def _net_power_seen(seen: Observed, body: Body) -> float:
    force = seen.number(body.shape.mass) * seen.acceleration(body.com)
    couple = seen.number(body.shape.inertia) * seen.alpha(body.name)
    return (force * seen.velocity(body.com).conjugate()).real + couple * seen.omega(body.name)


def _contact_powers_seen(seen: Observed, stem: str) -> Iterator[tuple[str, float]]:
    """From the whole force of each joint, on the body and on its parent."""

    def turned(vector: Vec, body: Body) -> complex:
        own = complex(seen.number(vector.x), seen.number(vector.y))
        return own * cmath.rect(1, seen.angle(body.parent))

    for body in seen.mechanism.bodies.values():
        if (reaction := _contact(body, ZERO, stem)) and reaction.direction:
            line = turned(reaction.direction, body)
            force = (seen.joint_force(body.name) / line).real * line
            point = seen.position(body.anchor) + turned(reaction.offset, body)
            for name, sign in ((body.name, 1), (body.parent, -1)):
                arm = point - seen.position(Place(name))
                velocity = seen.velocity(Place(name)) + 1j * seen.omega(name) * arm
                yield name, sign * (force * velocity.conjugate()).real
