"""Impulse and momentum of each free body, across an instant in which velocities jump."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ONE, ZERO, Sum, hold, symbol, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.newton_euler.cords import cord_support
from mechsolve.derive.newton_euler.movement import RelativeKinematics
from mechsolve.model.blows import Blow
from mechsolve.model.constraints import ConstraintEquation
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.interfaces import Load, Reaction
from mechsolve.model.joints import Pin, Rough
from mechsolve.model.mechanism import Body, Mechanism


class Giver(StrEnum):
    BLOW = auto()
    JOINT = auto()
    FRICTION = auto()
    DRIVE = auto()
    CONSTRAINT = auto()


@dataclass(frozen=True, eq=False)
class Impulse:
    name: Symbol
    stem: str  # the letter of the force whose impulse it is
    giver: Giver
    source: Blow | Body | ConstraintEquation
    loads: tuple[Load, ...]  # of size `name`; the first is on the body of a joint


class Balance(NamedTuple):
    """before + impulse = after: along `axis`, or else counter-clockwise about `pivot`.

    `before` is in the symbols of the stage that ends, and the rest in those of the next.
    """

    body: str
    before: Sum
    impulse: Sum
    after: Sum
    axis: Vec | None = None
    pivot: Place | None = None


class Condition(NamedTuple):
    """after = before, with symbols as in a Balance: a blow's law, or a constraint on velocities."""

    source: Blow | ConstraintEquation
    after: Sum
    before: Sum


class FreeBodies:
    """Weights, springs and other finite forces have no impulse in an instant."""

    def __init__(
        self, before: Mechanism, after: Mechanism, blows: Sequence[Blow], axis: Place | None = None
    ) -> None:
        """If masses are shifted, all moments are taken about the fixed `axis`."""
        self.old, self.new, self.axis = RelativeKinematics(before), RelativeKinematics(after), axis
        self.rates = [dot(q) for q in after.coordinates if q not in after.motion]
        self.impulses: list[Impulse] = []
        self.conditions: list[Condition] = []
        for blow in blows:
            name = self._add("P", Giver.BLOW, blow, blow.loads(self.new, ONE))
            self.conditions.append(self._law(blow, name))
        for equation in after.constraint_equations:
            loads = equation.loads(self.new, ONE)
            self._add(equation.stem, Giver.CONSTRAINT, equation, loads)
            self.conditions.append(Condition(equation, power(self.new, loads), ZERO))
        axes = {body.name: self._cut(body) for body in reversed([*after.bodies.values()])}
        self.balances = [own for name in after.bodies for own in self._balances(name, axes[name])]

    def loads_on(self, body: str) -> list[Load]:
        return [load for own in self.impulses for load in own.loads if load.body == body]

    def of_joint(self, body: str) -> list[Impulse]:
        """With friction, and without the drive."""
        kinds = (Giver.JOINT, Giver.FRICTION)
        return [own for own in self.impulses if own.giver in kinds and own.loads[0].body == body]

    def _add(
        self, stem: str, giver: Giver, source: Blow | Body | ConstraintEquation, unit: list[Load]
    ) -> Symbol:
        name = symbol(f"_impulse{len(self.impulses)}")
        loads = tuple(replace(load, magnitude=load.magnitude * name) for load in unit)
        self.impulses.append(Impulse(name, stem, giver, source, loads))
        return name

    def _law(self, blow: Blow, name: Symbol) -> Condition:
        if blow.size is not None:
            return Condition(blow, Sum.of(name), blow.size)
        after = power(self.new, blow.measured.loads(self.new, ONE))
        if blow.restitution is None:
            return Condition(blow, after, blow.speed or ZERO)
        before = power(self.old, blow.loads(self.old, ONE))
        return Condition(blow, after, -hold(blow.restitution) * hold(before))

    def _cut(self, body: Body) -> tuple[Vec, Vec]:
        """Adds the impulses of its joint, and gives the directions in which it is resolved."""
        movement, joint = self.new, body.joint
        parent = movement.turns[body.parent]
        cord = cord_support(movement, body, self.loads_on(body.name))
        support = cord or joint.support(parent, body.shape)
        found = [(Giver.JOINT, reaction) for reaction in support.reactions]
        drives = zip(joint.freedoms(), joint.drives(parent, body.shape), strict=True)
        found += [
            (Giver.DRIVE, drive) for (q, _), drive in drives if q in movement.mechanism.motion
        ]
        if isinstance(joint, Rough) and joint.friction:
            found.append((Giver.FRICTION, joint.unit_friction(parent, body.shape)))
        for giver, reaction in found:
            load = self._unit_load(body, reaction)
            reacts = giver is Giver.JOINT or reaction.direction or joint.couples_parent()
            back = replace(load, body=body.parent if reacts else GROUND).reversed()
            self._add(reaction.stem, giver, body, [load, back])
        return support.axes

    def _unit_load(self, body: Body, reaction: Reaction) -> Load:
        if reaction.direction is None:
            return Load(body.name, reaction.couple, role="reaction", source=body)
        point = self.new.position(body.anchor) + reaction.offset
        return Load(body.name, ONE, reaction.direction, point, role="reaction", source=body)

    def _balances(self, name: str, axes: tuple[Vec, Vec]) -> Iterator[Balance]:
        old, new, loads = self.old, self.new, self.loads_on(name)
        was, body = old.mechanism.bodies[name], new.mechanism.bodies[name]
        is_kept = was.joint is body.joint and not self.axis
        for axis in axes if is_kept else (Vec.unit(ZERO), Vec.unit(ZERO).left()):
            before, after = (momentum(own, name).dot(axis) for own in (old, new))
            impulse = tidy(total(load.component(axis) for load in loads))
            yield Balance(name, before, impulse, after, axis)
        on_fixed_pin = is_kept and isinstance(body.joint, Pin) and not new.velocity(body.anchor)
        pivot = self.axis or (body.anchor if on_fixed_pin else body.com)
        before, after = (moment_of_momentum(own, name, pivot) for own in (old, new))
        impulse = tidy(total(load.moment(new.position(pivot)) for load in loads))
        yield Balance(name, before, impulse, after, pivot=pivot)


def momentum(movement: RelativeKinematics, name: str) -> Vec:
    body = movement.mechanism.bodies[name]
    return movement.velocity(body.com) * hold(body.shape.mass)


def moment_of_momentum(movement: RelativeKinematics, name: str, pivot: Place) -> Sum:
    body = movement.mechanism.bodies[name]
    arm = (movement.position(body.com) - movement.position(pivot)).held()
    return hold(body.shape.inertia) * movement.omega(name) + arm.cross(momentum(movement, name))


def kinetic_energy(movement: RelativeKinematics) -> Sum:
    twice = (
        momentum(movement, name).dot(movement.velocity(body.com))
        + hold(body.shape.inertia) * movement.omega(name) ** 2
        for name, body in movement.mechanism.bodies.items()
    )
    return total(twice) / 2


def power(movement: RelativeKinematics, loads: Sequence[Load]) -> Sum:
    """Of unit loads, this is the speed through which they work."""
    found = ZERO
    for load in loads:
        if load.body != GROUND:
            centre = Place(load.body, "com")
            found += load.component(movement.velocity(centre))
            found += load.moment(movement.position(centre)) * movement.omega(load.body)
    return tidy(found)
