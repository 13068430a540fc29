"""Impulse and momentum across an event, with the law of the blow."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.sums import ZERO, Sum, hold, total
from mechsolve.algebra.tidy import compact, tidy
from mechsolve.algebra.trig import PI, QUARTER, quarter_turns
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.short.energy.ledger import Ledger
from mechsolve.analyses.short.events import Crossing
from mechsolve.analyses.short.laws import Law, Sense, Turning, Variable
from mechsolve.analyses.short.marks import marked
from mechsolve.analyses.short.momentum.balances import Bodies, Interval, Pivot
from mechsolve.analyses.short.momentum.momenta import METHOD, Momenta, words
from mechsolve.derive.newton_euler.impulses import Condition, Giver, Impulse
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.asked.momentum import impulse_unit
from mechsolve.model.blows import Blow, Touch
from mechsolve.model.events import Impact, Jump, Onward
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.interfaces import Load
from mechsolve.model.joints import Rough
from mechsolve.model.mechanism import Body


class Impulsive(Interval):
    def __init__(self, ledger: Ledger, crossing: Crossing) -> None:
        self.record = record = crossing.record
        blows, action = record.draft.blows, record.event.action
        line = blows[0].direction if blows and isinstance(action, Impact) else None
        self.frame = ZERO if line is None else quarter_turns(ledger.at(crossing.after, line))[0]
        before, after = (
            Momenta(ledger, own, self.frame) for own in (crossing.before, crossing.after)
        )
        super().__init__(before, after)
        self.impulses = list(filter(self._counts, record.bodies.impulses))
        self.loads = [
            replace(self._bridged(load), source=load.source or own.source)
            for own in self.impulses
            for load in own.loads
        ]
        struck = {
            load.body for own in self.impulses if record.values[own.name] for load in own.loads
        }
        struck |= record.event.shapes.keys()
        if not record.draft.axis:
            self.everything = tuple(own for own in self.everything if own in struck)
        self.letters = {own.name: ZERO for own in record.bodies.impulses}
        self.letters |= {own.name: self._letter(own) for own in self.impulses}

    def _counts(self, impulse: Impulse) -> bool:
        """Friction is finite unless an impulse presses on its guide; a particle takes no couple."""
        load = impulse.loads[0]
        if self.record.values[impulse.name]:
            return True
        is_idle = load.direction is None and not self.after.mechanism.shape(load.body).inertia
        return not (is_idle or impulse.giver is Giver.FRICTION)

    def _bridged(self, load: Load) -> Load:
        """A link's or a slot's own coordinate, which the pose settles, becomes a given letter."""
        if load.direction is None or load.point is None:
            return load
        known = {*self.sheet.variables, *self.after.mechanism.variables}
        parts = (own for vector in (load.direction, load.point) for part in vector for own in part)
        letters = {
            name: self.sheet.letter(
                (self.after.position, name),
                Variable(self.record.values[name], None, True, letter=Letter("phi")),
            )
            for part in parts
            for name in part.symbols - known
        }
        return replace(load, direction=load.direction.subs(letters), point=load.point.subs(letters))

    def _letter(self, impulse: Impulse) -> Sum:
        source, load = impulse.source, impulse.loads[0]
        if isinstance(source, Blow) and source.size is not None:
            return hold(source.size)
        positive: Sense = Turning.CCW
        if load.direction:
            positive = cmath.phase(load.direction.at(self.record.values))
        letter = Letter("J" if load.direction else "K")
        if isinstance(source, Body) and impulse.stem in ("H", "V") and source.parent == GROUND:
            point = self.page.letter(source.anchor)
            letter = letter._replace(mark=f"{point.letter}{point.sub}" if point else "")
        if not isinstance(source, Blow):
            letter = marked(letter, {"H": "x", "V": "y"}.get(impulse.stem, impulse.stem[0]))
        if impulse.stem == "N" and sum(own.stem == "N" for own in self.impulses) > 1:
            letter = marked(letter, self.sheet.marks(self.after.position).of_joint(load.body))
        variable = Variable(
            self.record.values[impulse.name],
            dim.IMPULSE if load.direction else dim.ANGULAR_IMPULSE,
            positive=positive if isinstance(source, Body | Blow) else None,
            unit=impulse_unit(self.after.mechanism, load.direction is None),
            letter=letter,
            position=self.after.position,
        )
        return self.sheet.letter((self.after.position, impulse.name), variable)

    def impulse(self, load: Load) -> Sum:
        return self.after.at(load.magnitude.subs(self.letters))

    def steady(self, factor: Sum) -> Sum:
        factor = compact(tidy(self.after.at(factor)))
        return -hold(-factor) if factor.negative else hold(factor)

    def drawn_in(self, side: Momenta) -> Momenta:
        return side if self.record.draft.axis else self.after

    def shown(self, load: Load, used: set[Symbol]) -> Sum:
        size = self.impulse(load)
        is_there = self.sheet.value(size) and load.direction is not None
        return size if is_there or size.symbols <= used else ZERO

    def touch(self) -> Touch | None:
        action, blows, old = self.record.event.action, self.record.draft.blows, self.record.old
        if isinstance(action, Jump):
            ends = Place(action.body, "com"), old.mechanism.bodies[action.body].joint.to
            return Touch(ends, -Vec.unit(action.direction).at(self.record.values))
        if not isinstance(action, Impact):
            return None
        first, second = map(old.system.velocity, action.between)
        way = (first - second).at(old.values)
        if blows and blows[0].direction is not None:
            way = -Vec.unit(blows[0].direction).at(self.record.values)
        return Touch(action.between, way / abs(way)) if way else None

    def opening(self, bodies: Bodies, as_one: bool) -> Phrase:
        mechanism, name = self.after.mechanism, self.record.event.name.replace("_", " ")
        if self.record.draft.axis or self.record.event.shapes:
            return words("reshaped")
        return words(
            "instant",
            name=name,
            weights=bool(mechanism.gravity),
            forces=bool(mechanism.forces),
            pair=tuple(map(self.page.noun, bodies)) if as_one and len(bodies) == 2 else (),
        )

    # The laws.

    def offer(self) -> None:
        record, system = self.record, self.after.system
        if isinstance(record.event.action, Onward) or not self.everything:
            return
        if axis := record.draft.axis:
            pivot = Pivot(system.position(axis), self.page.point(axis))
            self.offer_angular(self.everything, [pivot])
            return
        for bodies in self.systems():
            axes = (own.axis for own in record.bodies.balances if own.body in bodies and own.axis)
            angles = [self.after.at(own.parts[0][1]) for own in axes if len(own.parts) == 1]
            self.offer_linear(bodies, [self.frame, *angles])
            self.offer_angular(bodies, self.pivots(bodies))
        self.sheet.offer(*self._of_blows(), *self._of_friction())

    def _of_blows(self) -> Iterator[Law]:
        conditions = [own for own in self.record.bodies.conditions if isinstance(own.source, Blow)]
        if isinstance(self.record.event.action, Jump) and len(conditions) == 2:
            yield from self._of_jump(conditions)
            return
        for blow, after, before in conditions:
            assert isinstance(blow, Blow)
            if blow.size is not None:
                continue
            if blow.restitution is not None and blow.direction is not None:
                yield self._restitution(blow, blow.direction, blow.restitution)
                continue
            left, right = self.after.at(after), self.before.at(before)
            if left.negative:
                left, right = -left, -right
            reason = words("given_speed" if blow.restitution is None else "cord")
            yield Law(left, right, reason=reason, cost=0.6)

    def _restitution(self, blow: Blow, direction: Sum, restitution: Sum) -> Law:
        assert isinstance(blow.on, Place)
        angle, ends = self.after.at(direction) + PI, (blow.on, blow.against)
        if blow.against.body != GROUND and math.cos(self.sheet.value(angle) - 0.01) < 0:
            angle, ends = angle - PI, (blow.against, blow.on)

        def closing(side: Momenta) -> Sum:
            behind, ahead = (side.velocity(own).dot(Vec.unit(angle)) for own in ends)
            return compact(behind) - compact(ahead)

        left, right = -closing(self.after), hold(restitution) * hold(closing(self.before))
        reason = words("restitution")
        return Law(left, right, METHOD, None, self.sheet.value(angle), reason, cost=0.7)

    def _of_jump(self, conditions: list[Condition]) -> Iterator[Law]:
        lines = [Vec.unit(getattr(own.source, "direction", ZERO)) for own in conditions]
        for axis in (ZERO, QUARTER):
            shares = list(zip(conditions, (own.dot(Vec.unit(axis)) for own in lines), strict=True))
            left = self.after.at(tidy(total(own.after * share for own, share in shares)))
            right = self.after.at(tidy(total(own.before * share for own, share in shares)))
            yield Law(left, right, None, None, self.sheet.value(axis), words("leaves"), cost=0.6)

    def _of_friction(self) -> Iterator[Law]:
        for own in (own for own in self.impulses if own.giver is Giver.FRICTION):
            body = own.source
            assert isinstance(body, Body) and isinstance(body.joint, Rough) and body.joint.friction
            (normal,) = (n for n in self.record.bodies.of_joint(body.name) if n.stem == "N")
            friction = self.letters[own.name]
            limit = hold(body.joint.friction) * self.letters[normal.name]
            ratio = self.sheet.value(friction) / (self.sheet.value(limit) or math.inf)
            if math.isclose(abs(ratio), 1, rel_tol=1e-7):
                yield Law(friction, limit * round(ratio), reason=words("slides"), cost=0.6)
                continue
            centre, load = Place(body.name, "com"), own.loads[0]
            assert load.direction and load.point is not None
            system = self.after.system
            arm = load.point - system.position(centre)
            velocity = system.velocity(centre) + arm.left() * system.omega(body.name)
            if body.parent == GROUND:
                slip = self.after.at(tidy(velocity.dot(load.direction)))
                yield Law(slip, ZERO, reason=words("grips"), cost=0.6)
