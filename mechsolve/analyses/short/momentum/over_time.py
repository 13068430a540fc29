"""Impulse and momentum over a span of time, with the integrals of the forces."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from mechsolve.algebra.primitives import NoPrimitive, primitive
from mechsolve.algebra.rates import TIME, with_rates
from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.tidy import compact, tidy
from mechsolve.algebra.trig import QUARTER, quarter_turns
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.short.laws import Law, Position, Variable
from mechsolve.analyses.short.methods.friction import sides
from mechsolve.analyses.short.momentum.balances import Bodies, Interval, Pivot
from mechsolve.analyses.short.momentum.momenta import METHOD, Momenta, words
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.positions import with_implied
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.document import mathematics as m
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.asked.momentum import impulse_unit
from mechsolve.model.interfaces import Load

SAMPLES = 7  # in each segment of the motion, to see that a force is constant
UNTIMED = 6.0  # where no time is spoken of, work and energy is the better way


def add_breakaway(sheet: Worksheet) -> None:
    """A growing force moves a body only once it overcomes the static friction."""
    start, last = sheet.start, sheet.positions[-1]
    run, derivation = last.run, last.derivation
    if not (run and derivation and last.basis is start.basis and run.segments[1:]):
        return
    mechanism, resting = derivation.mechanism, run.segments[0]
    if len(derivation.friction_contacts) != 1 or len(mechanism.independent) != 1:
        return
    (contact,), (q, *rates) = derivation.friction_contacts, with_rates(mechanism.independent)
    changes = [new for old, new in pairwise(run.segments) if old.mode.slips != new.mode.slips]
    if any(resting.mode.slips) or not changes or changes[0].start >= last.time * (1 - 1e-6):
        return
    moving = changes[0]
    instant = run.arriving(moving.start)
    if any(abs(last.basis.values(instant)[own]) > 1e-9 for own in rates):
        return  # it has been rolling
    stated = {q: sheet.at(start, Sum.of(q))} | dict.fromkeys(rates, ZERO)
    said = words("breakaway", body=sheet.page_at(last).noun(contact.body))
    position = Position(last.basis, instant, moving.start, run, stated, words=said)
    force, limit = sides(sheet, sheet.add(with_implied(position)), contact, static=True)
    if math.isclose(abs(ratio := sheet.value(force) / sheet.value(limit)), 1, rel_tol=1e-4):
        sheet.offer(Law(force, limit * round(ratio), METHOD, reason=words("limiting"), cost=0.5))


class Lasting(Interval):
    def __init__(self, before: Momenta, after: Momenta, only_conserved: bool) -> None:
        super().__init__(before, after)
        self.first, self.last, self.only_conserved = before.position, after.position, only_conserved
        assert self.last.derivation
        self.derivation, self.mechanism = self.last.derivation, after.mechanism
        self.free_bodies = self.derivation.newton_euler.free_bodies
        self.loads = [load for free in self.free_bodies.values() for load in free.loads]
        self.times = [before.time, after.time]
        self.duration = hold(self.times[1] - self.times[0])
        self.letters: dict[Sum, Sum] = {}  # of the impulses that are integrals
        self._impulses: dict[Sum, Sum] = {}
        if any(self.first.time < own.time < self.last.time for own in self.sheet.positions):
            self.cost += 0.05
        is_timed = any(TIME in own.stated for own in self.sheet.positions if own.run)
        if not (is_timed or any(map(self._is_of_time, self.sheet.asked))):
            self.detour = UNTIMED

    def _is_of_time(self, answer: Answer) -> bool:
        question = answer.question
        moment = question.when.quantity if question.when else None
        return any(
            own.over_time or own.subject == Sum.of(TIME)
            for own in filter(None, (question.quantity, moment))
        )

    def steady(self, factor: Sum) -> Sum | None:
        if not factor.symbols <= self.mechanism.parameters.keys():
            return None
        return -hold(-factor) if factor.negative else hold(factor)

    def is_offered(self, bodies: Bodies, outside: dict[Sum, Sum]) -> bool:
        return not (self.only_conserved and (outside or not bodies[1:]))

    def admits(self, bodies: Bodies, pivot: Pivot) -> bool:
        """A fixed point, or one that moves with every centre of mass."""

        def is_fixed(vector: Vec) -> bool:
            return all(self.steady(tidy(own)) is not None for own in (vector.x, vector.y))

        centres = (self.after.system.position(self.mechanism.bodies[own].com) for own in bodies)
        return is_fixed(pivot.point) or all(is_fixed(own - pivot.point) for own in centres)

    def opening(self, bodies: Bodies, as_one: bool) -> Phrase:
        nouns = tuple(map(self.page.noun, bodies)) if len(self.mechanism.bodies) > 1 else ()
        return words("span", bodies=nouns, first=self.first, last=self.last)

    def shown(self, load: Load, used: set) -> Sum:
        """Of a force that keeps its direction."""
        turns = load.direction and any(self.steady(a) is None for _, a in load.direction)
        size = self._impulses.get(load.magnitude, ZERO)
        return ZERO if turns or self.only_conserved else size

    def at_rest(self, law: Law) -> Law:
        if law.left.has([name for own in self.letters.values() for name in own.symbols]):
            return law
        forces, ends = tidy(law.left / self.duration), (self.before, self.after)
        moves = any(own.of_body(n) or own.spin(n) for own in ends for n in self.everything)
        group = self if moves and not self.detour else None
        return replace(
            law, left=forces, reason=words("balanced"), group=group, cost=self.cost - 0.3
        )

    # The impulses.

    def impulse(self, load: Load) -> Sum:
        if (size := load.magnitude) not in self._impulses:
            self._impulses[size] = self.integral(size, is_couple=load.direction is None)
        return self._impulses[size]

    def integral(self, size: Sum, is_couple: bool) -> Sum:
        law = size.subs(self.mechanism.time_functions)
        if self.steady(law) is not None:
            return hold(law) * self.duration
        if law.symbols <= {TIME, *self.mechanism.parameters} and (found := _primitive(law)):
            ends = [self.sheet.at(self.last, found.subs({TIME: own})) for own in self.times]
            letter = self._letter(size, self.sheet.value(ends[1] - ends[0]), is_couple)
            working, reason = lambda pen: self._written(pen, law), words("varying")
            self.sheet.offer(
                Law(letter, ends[1] - ends[0], METHOD, None, None, reason, None, working, cost=0.4)
            )
            return letter
        if position := self._constant_at(size):
            return hold(self.sheet.at(position, size)) * self.duration
        return self._letter(size, self._by_quadrature(size), is_couple)

    def _written(self, pen: Pen, law: Sum) -> m.Math:
        integrand, limits = pen.formula(law), (pen.formula(own, True) for own in self.times)
        integrand = m.Fence(integrand) if len(m.terms_of(integrand)) > 1 else integrand
        return m.Integral(integrand, pen.name(TIME), *limits)

    def _letter(self, size: Sum, value: float, is_couple: bool) -> Sum:
        lone, unit = size.lone_symbol, impulse_unit(self.mechanism, is_couple)
        mark = lone.name.replace("_", " ") if lone is not None else ""
        dimension = dim.ANGULAR_IMPULSE if is_couple else dim.IMPULSE
        wish = Letter("K" if is_couple else "J", mark)
        variable = Variable(value, dimension, False, None, unit, wish, self.last)
        self.letters[size] = self.sheet.letter((self.first, self.last, size), variable)
        return self.letters[size]

    def _pieces(self) -> Iterator[tuple[float, float]]:
        assert self.last.run
        for own in self.last.run.segments:
            start, end = max(own.start, self.first.time), min(own.end, self.last.time)
            if end - start > 1e-7 * self.last.time:
                yield start, end

    def _constant_at(self, size: Sum) -> Position | None:
        """A position whose letter serves throughout; rather one at which a force is asked for."""
        run = self.last.run
        assert run
        signal = self.last.basis.signal(run, size)
        times = [t for piece in self._pieces() for t in np.linspace(*piece, SAMPLES)[1:-1]]
        values = [signal(run.at(own)) for own in times]
        allowed = 1e-8 * max(map(abs, values)) + 1e-12
        if max(values) - min(values) > allowed:
            return None
        asked = [
            position
            for answer, (position, _) in self.sheet.asked.items()
            if any(own.has(size.symbols) for own in answer.found.parts)
        ]
        for position in (*asked, self.last, self.first):
            is_near = position.basis is self.last.basis
            if is_near and abs(signal(position.instant) - values[0]) <= allowed:
                return position
        return None

    def _by_quadrature(self, size: Sum) -> float:
        from scipy.integrate import quad

        run = self.last.run
        assert run
        signal = self.last.basis.signal(run, size)
        limits = {"epsrel": 1e-8, "limit": 40, "full_output": True}
        return sum(quad(lambda t: signal(run.at(t)), *own, **limits)[0] for own in self._pieces())

    # The laws.

    def offer(self) -> None:
        for bodies in self.systems():
            if self.only_conserved and not bodies[1:]:
                continue
            axes = (own.axis for name in bodies for own in self.free_bodies[name].balances)
            angles = [own.parts[0][1] for own in axes if own and len(own.parts) == 1]
            angles = [own for own in angles if self.steady(own) is not None]
            moves = any(side.of_body(own) for side in (self.before, self.after) for own in bodies)
            if moves or self.derivation.friction_contacts or bodies[1:]:
                self.offer_linear(bodies, angles)
            self.offer_angular(bodies, self.pivots(bodies))
            if bodies[1:]:
                self._offer_centre(bodies, angles)
        if not self.only_conserved:
            self._offer_friction()

    def _offer_centre(self, bodies: Bodies, angles: list[Sum]) -> None:
        """With no outside force along an axis, the centre of mass keeps its velocity along it."""
        frames = dict.fromkeys(quarter_turns(own)[0] for own in (*angles, ZERO))
        for axis in (frame + turn for frame in frames for turn in (ZERO, QUARTER)):
            unit = Vec.unit(axis)
            if self.factors(self.on(bodies), lambda load, u=unit: load.component(u)) != {}:  # type: ignore[misc]
                continue
            moved = ZERO
            for name in bodies:
                place = self.after.system.position(self.mechanism.bodies[name].com).dot(unit)
                way = compact(self.after.at(place) - self.before.at(place))
                moved += self.after.mass(name) * hold(way)
            drift = hold(self.before.linear(bodies, axis)) * self.duration
            reason, heading = words("centre", drifts=bool(drift)), self.sheet.value(axis)
            self.sheet.offer(Law(moved, drift, METHOD, None, heading, reason, cost=0.8))

    def _offer_friction(self) -> None:
        """While it slides one way, the impulses are in the ratio of the forces."""
        for contact in (own for own in self.derivation.friction_contacts if not own.element):
            friction, normal = (
                self._impulses.get(Sum.of(own)) for own in (contact.force, contact.normal_name)
            )
            if friction and normal and Sum.of(contact.force) in self.letters:
                limit = hold(contact.mu_kinetic) * normal
                ratio = self.sheet.value(friction) / (self.sheet.value(limit) or math.inf)
                if math.isclose(abs(ratio), 1, rel_tol=1e-6):
                    reason = words("slides")
                    self.sheet.offer(Law(friction, limit * round(ratio), reason=reason, cost=0.5))


def _primitive(law: Sum) -> Sum | None:
    try:
        return primitive(law, TIME)
    except (NoPrimitive, ZeroDivisionError):
        return None
