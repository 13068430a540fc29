"""All that is known of one event: the states either side, its impulses and its balances."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import ZERO, Sum, exact, symbol
from mechsolve.algebra.tidy import simplest
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.events import solving
from mechsolve.derive.events.draft import Draft
from mechsolve.derive.events.state import State
from mechsolve.derive.freed_joints import upward
from mechsolve.derive.lagrange.jumps import Jumped, jumped
from mechsolve.derive.newton_euler.impulses import FreeBodies, Giver, Impulse, kinetic_energy
from mechsolve.model.constraints import Closure, Constraint
from mechsolve.model.contacts import Hold, OneSided
from mechsolve.model.events import Event, Outcome
from mechsolve.model.faults import Fault
from mechsolve.model.interfaces import resultant
from mechsolve.model.joints import Rolling


@dataclass(eq=False)
class Record:
    """`bodies` has the impulses and the balances, and `solution` their numbers."""

    event: Event
    draft: Draft
    old: State
    new: State  # its rates are the solution's
    bodies: FreeBodies
    solution: solving.Solution

    @staticmethod
    def of(event: Event, draft: Draft, new: State) -> "Record":
        """`new` has its coordinates, and the rates that are prescribed."""
        old, after = draft.old, new.mechanism
        old.values |= draft.values
        bridged: dict[int, Any] = {
            id(own): _bridged(own, k, old, new) for k, own in enumerate(draft.constraints)
        }
        blows = [replace(own, on=bridged.get(id(own.on), own.on)) for own in draft.blows]
        closed = replace(after, constraints=tuple(bridged[id(own)] for own in after.constraints))
        for blow in blows:
            if blow.restitution and draft.number(blow.restitution) > 1:
                raise Fault("the coefficient of restitution is more than 1", "it lies from 0 to 1")
        bodies = FreeBodies(old.mechanism, closed, blows, draft.axis)
        solution = solving.in_numbers(bodies, old, new)
        _require_smooth(bodies, solution)
        new.values |= {name: solution.values[name] for name in bodies.rates}
        return Record(event, draft, old, new, bodies, solution)

    @cached_property
    def values(self) -> dict[Symbol, float]:
        """Afterwards, with the impulses."""
        return self.new.values | self.solution.values

    @cached_property
    def formulae(self) -> dict[Symbol, Sum] | None:
        """Of the state afterwards and of the impulses, in the file's names."""
        found = solving.in_symbols(self.bodies, self.old, self.new, self.solution)
        return None if found is None else (self.new.formulae or {}) | found

    @cached_property
    def kinetic_energies(self) -> tuple[float, float]:
        before, after = map(kinetic_energy, (self.bodies.old, self.bodies.new))
        return self.old.number(before), evaluate(after, self.values)

    def given_by(self, giver: Giver) -> list[Impulse]:
        return [own for own in self.bodies.impulses if own.giver is giver]

    def through_joint(self, body: str) -> Vec:
        """With friction, and with the drive."""
        joint = (own for own in self.bodies.impulses if own.source is self._bodies[body])
        return resultant([own.loads[0] for own in joint])

    @property
    def _bodies(self) -> Mapping[str, object]:
        return self.bodies.new.mechanism.bodies

    def of_constraint(self, index: int) -> list[Impulse]:
        constraints = self.new.mechanism.constraints
        first = sum(len(own.equations) for own in constraints[:index])
        return self.given_by(Giver.CONSTRAINT)[first : first + len(constraints[index].equations)]

    def holding(self, contact: OneSided) -> float:
        """The impulse of a one-sided contact, which must not be negative."""
        if isinstance(contact.subject, int):
            return self.values[self.of_constraint(contact.subject)[0].name]
        body = self.new.mechanism.bodies[contact.subject]
        stems = {own.stem: self.values[own.name] for own in self.bodies.of_joint(body.name)}
        if contact.hold is Hold.SURFACE:
            return stems["N"]
        if isinstance(body.joint, Rolling):
            return -stems["f"] * upward(self.new.mechanism, body)
        cord = Vec.unit(self.bodies.new.angle(body.name))
        return -evaluate(self.through_joint(body.name).dot(cord), self.values)

    @cached_property
    def by_lagrange(self) -> Jumped:
        rough = self.given_by(Giver.FRICTION)
        return jumped(
            (self.old.mechanism, self.new.mechanism),
            (self.old.values, self.new.values),
            self.draft.blows,
            {own.loads[0].body: self.values[own.name] for own in rough},
            self.draft.axis is not None,
        )

    def lagrange_values(self) -> dict[Symbol, float]:
        """Of the rates, and of the impulses that are multipliers."""
        found = self.by_lagrange
        names = [own.name for own in (*self.given_by(Giver.BLOW), *self.given_by(Giver.CONSTRAINT))]
        return found.rates | dict(zip(names, found.blows + found.constraints, strict=True))

    def outcome(self, second: bool) -> Outcome:
        """By the free bodies; or for a `second` opinion, by the generalised momenta."""
        values = self.values | self.lagrange_values() if second else self.values
        formulae = None if second else self.formulae

        def known(value: Sum) -> Sum:
            if formulae is None:
                return exact(evaluate(value, values))
            return simplest(value.subs(formulae), values)

        def constant(value: Sum | Vec) -> Sum | Vec | None:
            parts = (value,) if isinstance(value, Sum) else (value.x, value.y)
            if any(part.has(self.solution.open) for part in parts):
                return None
            return known(value) if isinstance(value, Sum) else Vec.in_frame((*map(known, parts),))  # type: ignore[arg-type]

        found = {name: constant(value) for name, value in self.impulses(second).items()}
        lost = exact(self.by_lagrange.energy_lost) if second else None
        if lost is None:
            lost = known(
                self.old.of(kinetic_energy(self.bodies.old)) - kinetic_energy(self.bodies.new)
            )
        return Outcome(found, lost)

    def impulses(self, second: bool = False) -> dict[str, Sum | Vec]:
        """By the names under which they are asked for."""
        mechanism, found = self.new.mechanism, dict[str, Sum | Vec]()
        joints = {name: self.through_joint(name) for name in mechanism.bodies}
        for name, own in self.by_lagrange.joints.items() if second else ():
            joints[name] = Vec.in_frame((exact(own.real), exact(own.imag)))
        giver, sign = self.draft.giver or (None, 1)
        own_impulse = joints[giver] * sign if isinstance(giver, str) else Vec()
        found |= {own.name: ZERO for own in self.draft.constraints if own.name}
        for index, constraint in enumerate(mechanism.constraints):
            impulses = self.of_constraint(index)
            on_first = resultant([own.loads[0] for own in impulses])
            own_impulse = on_first if constraint is giver else own_impulse
            if constraint.name:
                found[constraint.name] = on_first if impulses[1:] else Sum.of(impulses[0].name)
        if blows := self.given_by(Giver.BLOW):
            own_impulse = resultant([own.loads[0] for own in blows])
        for blow, impulse in zip(self.draft.blows, blows, strict=True):
            if isinstance(blow.on, Constraint) and blow.on.name:
                found[blow.on.name] = Sum.of(impulse.name)
        return {**joints, **found, self.event.name: own_impulse}


def _require_smooth(bodies: FreeBodies, solution: solving.Solution) -> None:
    """Of the constraints; only a guide's friction is given an impulse."""
    for own in (own for own in bodies.impulses if own.giver is Giver.CONSTRAINT):
        if getattr(own.source, "slip_speed", None):
            raise Fault("events are not followed while a belt slips", "remove its `slip`")
        if getattr(own.source, "is_rough", False) and solution.values[own.name]:
            hint = "make it the body's joint, a `slider` or a `skidding` one; or make it smooth"
            raise Fault("a rough one of [[contacts]] would take an impulse in this event", hint)


def _bridged(constraint: Constraint, index: int, old: State, new: State) -> Constraint:
    """A link's or a slot's loads are written in a coordinate of its own."""
    if not isinstance(constraint, Closure) or constraint.extra_kind is None:
        return constraint
    start, end = constraint.ends
    gap = (new.system.position(end) - new.system.position(start)).at(new.values)
    name, frame = symbol(f"_bridge{index}"), new.number(new.system.angle(start.body))
    for state in (old, new):
        state.values |= {name: constraint.measured(gap, frame, new.values), dot(name): 0.0}
    new.formulae = None
    return constraint.model_copy(update={"extra": name})
