"""The work between two positions of the forces that have no potential."""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple

from sympy import Symbol

from mechsolve.algebra.primitives import NoPrimitive, primitive
from mechsolve.algebra.rates import TIME, dot
from mechsolve.algebra.sums import ZERO, Sum, hold, total
from mechsolve.algebra.tidy import compact, tidy
from mechsolve.analyses.short.energy.ledger import METHOD, Ledger, words
from mechsolve.analyses.short.laws import Law, Position, Variable
from mechsolve.analyses.short.methods.phases import integral
from mechsolve.analyses.short.pen import Pen
from mechsolve.derive.derivation import Derivation, FrictionContact
from mechsolve.derive.lagrange.equations import Effort
from mechsolve.document import mathematics as m
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.forces import Applied, AppliedForce, AppliedTorque, Force
from mechsolve.model.mechanism import Body
from mechsolve.model.rubbing import Rubbing


class Done(NamedTuple):
    source: Body | Force  # a body stands for the friction or the drive of its joint
    kind: str
    value: Sum | None  # None where it takes the whole motion to find
    words: Phrase
    working: Callable[[Pen], m.Math] | None = None  # the integral that gives the value
    element: Rubbing | None = None  # that rubs on that body


class Works:
    def __init__(self, ledger: Ledger, first: Position, last: Position, derivation: Derivation):
        self.ledger, self.sheet, self.first, self.last = ledger, ledger.sheet, first, last
        self.derivation, self.mechanism = derivation, derivation.mechanism
        laws = self.mechanism.time_functions.items()
        self.steady = {name: law for name, law in laws if TIME not in law.symbols}
        efforts: dict[Hashable, list[Effort]] = {}
        for effort in derivation.lagrange.efforts:
            key = id(effort.source) if isinstance(effort.source, Force) else effort.work.effort
            efforts.setdefault(key, []).append(effort)
        self.done = [done for own in efforts.values() if (done := self._done(own)).value != ZERO]

    def term(self, done: Done, asked: Sum | None) -> Sum | None:
        """An integral is worked out on a line of its own. `asked` is its letter, if it has one."""
        if done.value is None or done.working is None:
            return asked if done.value is None else done.value
        mark = done.source.name or "F" if isinstance(done.source, Force) else "f"
        wish = Letter("U", mark.replace("_", " ") if self.done[1:] else "")
        key = (self.first, self.last, done.value)
        variable = replace(self.ledger.energy(self.last, wish), numbered=False)
        letter = asked or self.ledger.named(key, done.value, variable)
        reason = words("varying", force=done.words)
        group = self.ledger.group
        self.sheet.offer(
            Law(letter, done.value, METHOD, None, None, reason, group, done.working, cost=0.5)
        )
        return letter

    def _done(self, efforts: list[Effort]) -> Done:
        (effort, speed), kind, source = efforts[0]
        page = self.sheet.page_at(self.last)
        if isinstance(source, Force):
            unknown = Done(source, kind, None, words("force", force=page.element(source)))
        else:
            body = page.noun(source.name) if len(self.mechanism.bodies) > 1 else None
            unknown = Done(source, kind, None, words("of_joint", kind=kind, body=body))
        if efforts[1:] or kind == "drive":
            return unknown
        if isinstance(source, Applied) and source.power is not None:
            lasts = None if TIME in source.power.symbols else self._change(Sum.of(TIME))
            return unknown._replace(value=lasts and hold(source.power) * lasts)
        contacts = self.derivation.friction_contacts
        if contact := next((own for own in contacts if own.force in effort.symbols), None):
            return self._friction(unknown._replace(element=contact.element), contact, speed)
        effort = effort.subs(self.steady)
        way = None if effort.has(self.mechanism.variables) else self._way(source, speed)
        if way is not None:
            return unknown._replace(value=effort * self._change(way))
        return self._integrated(unknown, effort, speed)

    def _change(self, formula: Sum) -> Sum:
        last, first = (self.ledger.at(own, formula) for own in (self.last, self.first))
        return hold(compact(last - first))

    def _way(self, source: Body | Force, speed: Sum) -> Sum | None:
        """What has this speed as its rate."""
        kinematics = self.derivation.newton_euler.movement
        if isinstance(source, AppliedForce) and not source.follows:
            return kinematics.moved_along(source.at, source.direction)
        if isinstance(source, AppliedTorque):
            return (kinematics.turned(source.on) - kinematics.turned(source.against)) * source.sense
        slopes = {q: speed.diff(dot(q)) for q in self.mechanism.coordinates}
        if any(own.has(self.mechanism.variables) for own in slopes.values()):
            return None
        return total(own * Sum.of(q) for q, own in slopes.items())

    def _friction(self, unknown: Done, contact: FrictionContact, speed: Sum) -> Done:
        """It must slide one way throughout, or not at all."""
        run, index = self.last.run, self.derivation.friction_contacts.index(contact)
        if run is None or self.mechanism.has_loops:
            return unknown
        margin = 1e-7 * self.last.time
        span = self.first.time + margin, self.last.time - margin
        crossed = [own for own in run.segments if own.end > span[0] and own.start < span[1]]
        ways = {own.mode.slips[index] for own in crossed} - {0}
        if len(ways) != 1:
            return unknown if ways else unknown._replace(value=ZERO)
        pressed = -1 if self.sheet.values_at(self.last)[contact.normal_name] < 0 else 1
        factor = hold(contact.mu_kinetic) * -ways.pop() * pressed
        normal, way = contact.normal.subs(self.steady), self._way(unknown.source, speed)
        if way is None or normal.has(self.mechanism.variables):
            return self._integrated(unknown, factor * hold(normal), speed)
        # It is the same throughout, so one position's letter serves every balance.
        *_, there = (own for own in self.sheet.positions if own.basis is self.last.basis)
        pressure = contact.pressure if contact.element else Sum.of(contact.normal_name)
        letter = hold(self.sheet.at(there, pressure))
        return unknown._replace(value=factor * letter * self._change(way))

    def _integrated(self, unknown: Done, effort: Sum, speed: Sum) -> Done:
        """Where the force and its way are functions of one coordinate."""
        mechanism = self.mechanism
        if not (moving := [q for q in mechanism.coordinates if dot(q) in speed.symbols]):
            return unknown._replace(value=ZERO)
        if moving[1:] or effort.has(mechanism.variables - {moving[0]}):
            relations = self.derivation.newton_euler.relations
            effort, speed = effort.subs(relations), speed.subs(relations)
            moving = [q for q in mechanism.coordinates if dot(q) in speed.symbols] or moving
        q = moving[0]
        force = tidy(effort * speed.diff(dot(q)))
        if moving[1:] or not force.symbols <= {q, *mechanism.parameters}:
            return unknown
        try:
            found = primitive(force, q)
        except (NoPrimitive, ZeroDivisionError):
            return unknown
        limits = [self._limit(own, q) for own in (self.first, self.last)]
        first, last = (self.sheet.at(self.last, found.subs({q: own})) for own in limits)
        return unknown._replace(value=last - first, working=integral(ZERO, force, q, *limits))

    def _limit(self, position: Position, q: Symbol) -> Sum:
        """A number of turns keeps a letter, or its powers of π would swallow the formula."""
        limit = self.sheet.at(position, Sum.of(q))
        if limit.symbols or self.sheet.value(limit) < math.tau:
            return limit
        written = position.written.get(q)
        own = Variable(0.0, dim.ANGLE, True, position=position, original=q, written=written)
        return self.ledger.named((position, q, "limit"), limit, replace(own, numbered=True))
