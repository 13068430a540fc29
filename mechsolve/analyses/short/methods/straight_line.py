"""Motion along a line or about an axis: differentiating, and integrating once and twice."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.algebra.primitives import NoPrimitive, primitive
from mechsolve.algebra.rates import TIME, ddot, dot, rate
from mechsolve.algebra.sums import HALF, ZERO, Sum, hold, is_root
from mechsolve.algebra.switches import nearby
from mechsolve.algebra.tidy import size, tidy
from mechsolve.analyses.questions.on_trees import TreeBasis
from mechsolve.analyses.short.laws import Group, Law, Position, Trial
from mechsolve.analyses.short.methods.lines import Line, as_typed, lines_of
from mechsolve.analyses.short.methods.phases import Working, corners, integral, piece
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.analyses.short.working import Row
from mechsolve.document import mathematics as m
from mechsolve.document.mathematics import Math
from mechsolve.document.numbers import RADIAN
from mechsolve.document.pages import View
from mechsolve.document.words import Phrase
from mechsolve.model.following import arc_rate, integral_from_start
from mechsolve.model.methods import Method
from mechsolve.verify.steps import Domain

LONGEST = 30  # of an acceleration that is worth integrating by hand


def offer(sheet: Worksheet) -> None:
    for line in lines_of(sheet):
        sheet.offer(*Motion(line).laws())


@dataclass(eq=False)
class FirstStep(Group):
    """The speed at any time, for a law that goes on from there."""

    motion: "Motion"
    quoted: Phrase | None
    working: Working
    speed: Sum
    gain: Sum | None = None  # whose integral it is
    needing: list[Law] = field(default_factory=list)

    def introduction(self, used: Sequence[Law], pen: Pen) -> View | None:
        line, sheet = self.motion.line, pen.sheet
        span = max(own.time for own in line.positions) or 1.0
        inner = corners(sheet, self.speed, TIME, 0.0, span) if self.gain is not None else []
        if not ((inner or used[0] in self.needing) and pen.is_new((line, self.speed))):
            return None
        steps, ends = [], [*map(sheet.value, inner), span]
        for since, end in zip((ZERO, *inner), ends, strict=True):
            times = np.linspace(sheet.value(since), end, 5)[1:-1]
            speed, working = self.speed, self.working
            if inner and self.gain is not None:
                speed, gain = (piece(sheet, own, TIME, times[1]) for own in (speed, self.gain))
                working = integral(speed.subs({TIME: since}), gain, TIME, since, Sum.of(TIME))
            name = pen.name(line.names[1]).meaning(speed)
            there = Domain.at(*(pen.values | {TIME: own} for own in times))
            steps.append(pen.page.step(name, working(pen), pen.formula(speed), on=there))
        return Row(quoted=self.quoted, forms=steps)


class Motion:
    def __init__(self, line: Line) -> None:
        self.line, self.sheet, self.origin = line, line.sheet, line.origin
        self.x, self.v, self.a = line.names
        self._trials: dict[Sum, Trial] = {}
        self.later = [own for own in line.positions if own.time > self.origin.time and own.run]

    def quoted(self, key: str) -> Phrase | None:
        """The rates of a polar radius are no speed and no acceleration, so it quotes nothing."""
        if self.line.is_radius:
            return None
        return Phrase(f"motion.{key}", turning=self.line.is_angle)

    def laws(self) -> Iterator[Law]:
        line, given = self.line, self.line.given
        for position in self.later if line.is_angle and given else ():
            name = line.letters(position)[self.x].lone_symbol
            if name is not None and not self.sheet.variables[name].stated:
                self.sheet.change(Sum.of(name), unit=RADIAN)
        if given is None:
            for position in self.later:
                yield from self._under_forces(position)
            return
        law = line.named(as_typed(self.sheet, given))
        for position in line.positions:
            letters = line.letters(position)
            if line.names[given.order] in letters:
                left, right = letters[line.names[given.order]], self._at(position, law)
                # The root of a speed that has fallen to 0 keeps too much rounding to be audited.
                if right or abs(self.sheet.value(left)) < 1e-9:
                    yield Law(left, right, cost=0.6)
            if line.body:
                yield from self._along_path(position, letters)
        if given.order < 2:
            yield from self._derivatives(law, given.order)
        if given.order:
            for position in self.later:
                yield from self._integrals(position, law, given.order)

    def _at(self, position: Position, formula: Sum) -> Sum:
        """On the piece of a graph that holds there."""
        there = self.line.at(position, formula)
        values = {name: self.sheet.variables[name].value for name in there.symbols}
        return nearby(there, values, values)

    def _then(self, position: Position, formula: Sum) -> Sum:
        """A formula in time, as the phase that leads there has it."""
        return self._at(position, piece(self.sheet, formula, TIME, position.time * (1 - 1e-9)))

    def _changing(self, law: Sum) -> frozenset[Symbol]:
        return law.symbols - self.sheet.variables.keys()

    def _along_path(self, position: Position, letters: dict[Symbol, Sum]) -> Iterator[Law]:
        line, q, at = self.line, self.line.coordinate, self.sheet.at
        assert line.body
        arc = arc_rate(line.mechanism, line.body, q)
        yield Law(letters[self.v], at(position, arc * dot(q)))
        if self.a in letters:
            yield Law(letters[self.a], at(position, rate(arc * dot(q), [q])), cost=1.5)
        if (length := line.length) is not None:
            yield Law(letters[self.x], at(position, length), cost=0.8)

    # Differentiating.

    def _derivatives(self, law: Sum, order: int) -> Iterator[Law]:
        line, changing = self.line, self._changing(law)
        if changing <= {TIME}:
            yield from self._derivatives_in_time(law, order)
            return
        coordinates = list(line.mechanism.coordinates)
        by_chain = Phrase("motion.chain_rule")
        for position in line.positions:
            letters = line.letters(position)
            if order and changing == {self.x} and self.a in letters:
                with suppress(*UNDEFINED):  # as the slope of a root is at 0
                    right = hold(letters[self.v]) * self._at(position, law.diff(self.x))
                    working = self._slope(law, self.x, position, letters[self.v])
                    yield Law(letters[self.a], right, quoted=self.quoted("v_dv"), working=working)
                continue
            gain = law
            for name in line.names[order + 1 :] if not line.body else ():
                gain = tidy(rate(gain, coordinates))
                yield Law(letters[name], self._at(position, gain), reason=by_chain)

    def _slope(
        self, law: Sum, by: Symbol, position: Position, factor: Sum | None = None
    ) -> Working:
        slope = self._at(position, law.diff(by))
        law = piece(self.sheet, law, by, self.sheet.value(self.line.letters(position)[by]))

        def working(pen: Pen) -> Math:
            own = m.Derivative(m.Fence(pen.formula(law)), (pen.name(by),), slope, False, True)
            return own if factor is None else pen.formula(factor) * own

        return working

    def _derivatives_in_time(self, law: Sum, order: int) -> Iterator[Law]:
        line, speed, group = self.line, law if order else law.diff(TIME), None
        if not order and speed.has([TIME]):

            def general(pen: Pen) -> Math:
                return m.Derivative(
                    m.Fence(pen.formula(law)), (pen.name(TIME),), speed, False, True
                )

            group = FirstStep(self, self.quoted("speed"), general, speed)
        steps = [(self.v, law, "speed"), (self.a, speed, "acceleration")][order:]
        for position in line.positions:
            letters = line.letters(position)
            for name, before, key in (step for step in steps if step[0] in letters):
                right = self._at(position, before.diff(TIME))
                if not before.has([TIME]):
                    yield Law(letters[name], right, cost=0.3)
                    continue
                working = self._slope(before, TIME, position)
                own = Law(
                    letters[name], right, None, self.quoted(key), group=group, working=working
                )
                if group and name == self.a:
                    group.needing.append(own)
                yield own

    # Integrating.

    def _under_forces(self, position: Position) -> Iterator[Law]:
        basis, q = position.basis, self.line.coordinate
        for since in (own for own in self.line.positions if own.time < position.time * (1 - 1e-7)):
            if (gain := self._constant(since, position)) is None:
                continue
            # At either end it may just be jumping.
            ends = (self.line.letters(own)[self.a] for own in (since, position))
            alike = [own for own in ends if np.isclose(self.sheet.value(own), gain, 1e-7, 1e-10)]
            if alike:
                yield Law(alike[-1], alike[0], cost=0.3)
                yield from self._uniform(since, position, alike[0])
            if since is self.origin:
                return
            break
        if isinstance(basis, TreeBasis) and position.run and self.origin is self.sheet.start:
            law = basis.by_hand.on_the_way(position.run, position.instant).get(ddot(q))
            if law is None or size(law) > LONGEST:
                return
            law = self.line.named(law.opened())
            with suppress(*UNDEFINED):
                yield from self._integrals(position, law, 2, from_forces=True)

    def _by_forces(self, law: Sum) -> Trial:
        """It states the law. The free bodies are worked at the start, if every force acts there."""
        letters = self.line.letters(self.origin)
        is_whole = all(self.line.at(self.origin, term) for term in law)

        def verdict(pen: Pen) -> Phrase:
            states = (self.line.letters(own).items() for own in self.line.positions)
            values = ({name: self.sheet.value(own) for name, own in state} for state in states)
            there = Domain.at(*(pen.values | own for own in values), tolerance=2 * pen.tolerance)
            step = pen.page.step(pen.name(self.a), pen.formula(law, inline=True), on=there)
            return Phrase("motion.at_any_instant", law=step)

        trial = Trial(tuple(letters[self.a].symbols) if is_whole else (), verdict)
        return self._trials.setdefault(law, trial)

    def _constant(self, since: Position, position: Position) -> float | None:
        """The acceleration between them, if it does not change."""
        run, start, end = position.run, since.time, position.time
        assert run
        signal = position.basis.signal(run, Sum.of(ddot(self.line.coordinate)))
        gap = 1e-6 * (end - start)
        middles = [(max(own.start, start) + min(own.end, end)) / 2 for own in run.segments]
        times = [
            *np.linspace(start, end, 9)[1:-1],
            *(t for t in middles[:20] if start + gap < t < end - gap),
        ]
        gains = [signal(run.at(time)) for time in times]
        return gains[0] if np.ptp(gains) <= 1e-9 * max(map(abs, gains)) + 1e-12 else None

    def _uniform(self, since: Position, position: Position, gain: Sum) -> Iterator[Law]:
        first, last, way = self.line.letters(since), self.line.letters(position), self.line
        time, start, end = hold(last[TIME] - first[TIME]), hold(first[self.v]), hold(last[self.v])
        gain = hold(gain) if abs(self.sheet.value(gain)) > 1e-12 else ZERO

        def law(left: Sum, right: Sum, key: str, cost: float = 1.0) -> Law:
            return Law(left, right, None, self.quoted(key), way.positive, cost=cost)

        yield law(end, start + gain * time, "v_of_t") if gain else Law(end, start, cost=0.3)
        if self.x not in last:
            return
        reached = first[self.x] + start * time + HALF * gain * time**2
        if gain and not end:
            # Where it stops, the time is a double root of the usual law, which so cannot give it.
            yield law(last[self.x], first[self.x] + HALF * start * time, "s_by_mean", 1.05)
        else:
            yield law(last[self.x], reached, "s_of_t" if gain else "steady", 1.05)
        if gain:
            gone = hold(last[self.x] - first[self.x])
            yield law(end**2, start**2 + gain * gone * 2, "v_of_s", 1.1)

    def _integrals(
        self, position: Position, law: Sum, order: int, from_forces: bool = False
    ) -> Iterator[Law]:
        changing = self._changing(law)
        slanting = any(is_root(atom) and self.x in atom.free_symbols for atom in law.opened().atoms)
        if from_forces and (slanting or not self.line.mechanism.lengths_keep_sign):
            return  # work and energy is the way past a spring that slants, or is crushed flat
        if not changing:
            gain = self.line.letters(self.origin).get(self.a, law) if order == 2 else ZERO
            yield from self._uniform(self.origin, position, gain)
            return
        trial = self._by_forces(law) if from_forces else None
        for left, right, key, working, group in self._integrated(position, law, order):
            # Forces integrated over a distance are work and energy in a longer form.
            is_work = from_forces and key == "v_by_position"
            cost, method = (
                (4 + size(right) / 5, Method.FORCE_ACCELERATION) if is_work else (1.5, None)
            )
            own = Law(
                left, right, method, self.quoted(key), None, None, group, working, cost, trial
            )
            if group and key == "s_by_time":
                group.needing.append(own)
            yield own

    def _integrated(
        self, position: Position, law: Sum, order: int
    ) -> Iterator[tuple[Sum, Sum, str, Working | None, FirstStep | None]]:
        x, v, changing = self.x, self.v, self._changing(law)
        first, last = self.line.letters(self.origin), self.line.letters(position)
        time, speed = last[TIME] - first[TIME], Sum.of(v)
        gone = last[x] - first[x] if x in last else None
        if changing == {TIME} and self.origin is self.sheet.start:
            with suppress(NoPrimitive):
                yield from self._in_time(position, law, order)
            return
        energy = HALF * (hold(last[v]) ** 2 - hold(first[v]) ** 2)
        integrals: dict[tuple[int, Symbol], list[tuple[Sum | None, Sum, str]]] = {
            (1, x): [(time, law**-1, "t_by_position")],
            (2, x): [(energy, law, "v_by_position")],
            (2, v): [(time, law**-1, "t_by_speed"), (gone, speed / law, "s_by_speed")],
        }
        by, *others = changing
        for left, integrand, key in () if others else integrals.get((order, by), ()):
            with suppress(NoPrimitive, *UNDEFINED):
                if left is not None and by in last:
                    area = self._primitive(integrand, by)
                    right = self._at(position, area) - self._at(self.origin, area)
                    working = integral(ZERO, integrand, by, first[by], last[by])
                    yield left, right, key, working, None

    def _primitive(self, integrand: Sum, by: Symbol) -> Sum:
        """SymPy must know the signs, or it makes 0 of dv/(g − kv²)."""
        known = (name for name in integrand.symbols - {by} if self.sheet.value(Sum.of(name)) > 0)
        twins = {name: Symbol(name.name, positive=True) for name in known}
        area = primitive(integrand.subs({name: Sum.of(own) for name, own in twins.items()}), by)
        if not area.has([by]):
            raise NoPrimitive
        return area.subs({own: Sum.of(name) for name, own in twins.items()})

    def _in_time(
        self, position: Position, law: Sum, order: int
    ) -> Iterator[tuple[Sum, Sum, str, Working | None, FirstStep | None]]:
        first, last = self.line.letters(self.origin), self.line.letters(position)
        values, speed, group = self.line.mechanism.values, law, None
        working: Working | None
        if order == 2:
            speed = first[self.v] + integral_from_start(law, values)
            general = integral(first[self.v], law, TIME, ZERO, Sum.of(TIME))
            group = FirstStep(self, self.quoted("v_by_time"), general, speed, law)
            working = integral(first[self.v], law, TIME, ZERO, last[TIME])
            if corners(self.sheet, speed, TIME, 0.0, position.time):
                working = None  # the first step has each phase's
            yield last[self.v], self._then(position, speed), "v_by_time", working, group
        if self.x in last:
            way = self._then(position, first[self.x] + integral_from_start(speed, values))
            working = integral(first[self.x], speed, TIME, ZERO, last[TIME])
            yield last[self.x], way, "s_by_time", working, group
