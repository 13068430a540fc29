"""Momenta before + impulses = momenta after, for a set of bodies: the laws and their diagrams."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from mechsolve.algebra.sums import ONE, ZERO, Sum
from mechsolve.algebra.tidy import compact, tidy
from mechsolve.algebra.trig import PI, QUARTER, quarter_turns
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.short.laws import Group, Law, Turning
from mechsolve.analyses.short.methods.force_acceleration import Diagram, DiagramsView
from mechsolve.analyses.short.momentum.diagrams import three_diagrams
from mechsolve.analyses.short.momentum.momenta import METHOD, Momenta, words
from mechsolve.analyses.short.pen import WAVES, Pen
from mechsolve.document.pages import View
from mechsolve.document.words import Phrase
from mechsolve.model.blows import Touch
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.interfaces import Load
from mechsolve.model.joints import Pin, Polar, Roller
from mechsolve.model.mechanism import Body

Bodies = tuple[str, ...]
MOST_PAIRED = 3  # bodies, of which every two are taken together as well


class Pivot(NamedTuple):
    point: Vec  # in the symbols of the later position's mechanism
    words: Phrase


class Interval(Group, ABC):
    """From one position to another: an instant, or a span of time."""

    cost = 0.8  # of a balance
    detour = 0.0  # more, for one that has an impulse
    loads: list[Load]  # whose impulses count; in the symbols of the later position's mechanism

    def __init__(self, before: Momenta, after: Momenta) -> None:
        self.before, self.after, self.sheet = before, after, after.sheet
        self.page = self.sheet.page_at(after.position)
        self.everything: Bodies = tuple(after.mechanism.bodies)
        self._bodies: dict[Sum, Bodies] = {}

    @abstractmethod
    def impulse(self, load: Load) -> Sum:
        """Of its magnitude, in the sheet's letters."""

    @abstractmethod
    def steady(self, factor: Sum) -> Sum | None:
        """A direction cosine or a moment arm, if it stays the same throughout."""

    @abstractmethod
    def opening(self, bodies: Bodies, as_one: bool) -> Phrase: ...

    def drawn_in(self, side: Momenta) -> Momenta:
        """That whose pose shows this side's momenta, and gives their arms."""
        return side

    def admits(self, bodies: Bodies, pivot: Pivot) -> bool:
        return True

    def is_offered(self, bodies: Bodies, outside: dict[Sum, Sum]) -> bool:
        return True

    def factors(self, loads: Iterable[Load], share: Callable[[Load], Sum]) -> dict[Sum, Sum] | None:
        """Of each magnitude. Inner forces cancel; None if another's factor varies."""
        found: dict[Sum, Sum] = {}
        for load in (own.unsigned() for own in loads):
            unit = share(replace(load, magnitude=ONE))
            found[load.magnitude] = found.get(load.magnitude, ZERO) + unit
        factors = {}
        for magnitude, unit in found.items():
            if (factor := self.steady(compact(tidy(unit)))) is None:
                return None
            if factor:
                factors[magnitude] = factor
        return factors

    def summed(self, factors: dict[Sum, Sum]) -> Sum:
        loads = {own.unsigned().magnitude: own.unsigned() for own in self.loads}
        found = ZERO
        for magnitude, factor in factors.items():
            found += self.impulse(loads.get(magnitude) or Load(GROUND, magnitude)) * factor
        return found

    def on(self, bodies: Bodies) -> list[Load]:
        return [own for own in self.loads if own.body in bodies]

    def angular(self, side: Momenta, bodies: Bodies, point: Vec) -> Sum:
        posed = self.drawn_in(side)

        def arm(place: Place) -> Vec:
            lying = posed if place.point in ("", "com") or posed is side else side
            return lying.vector(lying.system.position(place)) - posed.vector(point)

        return side.angular(bodies, arm)

    # The laws.

    def systems(self) -> Iterator[Bodies]:
        yield self.everything
        if len(self.everything) == MOST_PAIRED:
            yield from combinations(self.everything, 2)
        if self.everything[1:]:
            yield from ((own,) for own in self.everything)

    def offer_linear(self, bodies: Bodies, angles: Iterable[Sum]) -> None:
        frames = dict.fromkeys(quarter_turns(own)[0] for own in (*angles, ZERO))
        for axis in (frame + turn for frame in frames for turn in (ZERO, QUARTER)):
            unit = Vec.unit(axis)
            outside = self.factors(self.on(bodies), lambda load, u=unit: load.component(u))  # type: ignore[misc]
            if outside is None or not self.is_offered(bodies, outside):
                continue
            first, last = (own.linear(bodies, axis) for own in (self.before, self.after))
            way = -1 if self._is_backward(first, last) else 1
            heading = self.sheet.value(axis if way > 0 else axis + PI)
            said = words("linear", **self._subject(bodies, outside), axis=_axis_word(axis))
            sides = (first * way, self.summed(outside) * way, last * way)
            waves = sum(term.expr.has(*WAVES) for side in sides for term in side)
            self._offer(bodies, sides, heading, said, 0.02 * waves)

    def offer_angular(self, bodies: Bodies, pivots: Iterable[Pivot]) -> None:
        for pivot in (own for own in pivots if self.admits(bodies, own)):
            outside = self.factors(self.on(bodies), lambda load, p=pivot: load.moment(p.point))  # type: ignore[misc]
            if outside is None or not self.is_offered(bodies, outside):
                continue
            first, last = (
                self.angular(own, bodies, pivot.point) for own in (self.before, self.after)
            )
            way = -1 if self._is_backward(first, last) else 1
            said = words("angular", **self._subject(bodies, outside), point=pivot.words)
            sides = (first * way, self.summed(outside) * way, last * way)
            self._offer(bodies, sides, Turning.CCW if way > 0 else Turning.CW, said, 0.02)

    def pivots(self, bodies: Bodies) -> Iterator[Pivot]:
        """Pins, rolling contacts and centres of mass, of those that turn."""
        system, page = self.after.system, self.page
        for body in (self.after.mechanism.bodies[name] for name in bodies):
            if not (system.omega(body.name) or self.before.system.omega(body.name)):
                continue
            if isinstance(body.joint, Pin):
                yield Pivot(system.position(body.anchor), page.point(body.anchor))
            if isinstance(body.joint, Polar):
                yield Pivot(system.position(body.joint.to), page.point(body.joint.to))
            if isinstance(body.joint, Roller):
                loads = (own for own in self.on((body.name,)) if _is_of_joint(own))
                points = [own.point for own in loads if own.point is not None]
                for point in points[:1]:
                    yield Pivot(point, words("contact"))
            if body.shape.inertia:
                yield Pivot(system.position(body.com), page.point(body.com))

    def _is_backward(self, first: Sum, last: Sum) -> bool:
        return all(term.negative for term in first or last) and bool(first or last)

    def _subject(self, bodies: Bodies, outside: dict[Sum, Sum]) -> dict[str, object]:
        is_whole = bodies == self.everything
        nouns = () if is_whole else tuple(map(self.page.noun, bodies))
        return {"bodies": nouns, "several": len(bodies) > 1, "kept": not outside}

    def _offer(
        self,
        bodies: Bodies,
        sides: tuple[Sum, Sum, Sum],
        positive: float | Turning,
        reason: Phrase,
        dearer: float,
    ) -> None:
        first, impulse, last = sides
        cost = self.cost + dearer + 0.03 * len(impulse) + (self.detour if impulse else 0)
        law = Law(first + impulse, last, METHOD, None, positive, reason, self, cost=cost)
        if not (first or last):
            law = self.at_rest(law)
        if law.residual not in self._bodies and -law.residual not in self._bodies:
            self._bodies[law.residual] = bodies
            self.sheet.offer(law)

    def at_rest(self, law: Law) -> Law:
        """Where there is no momentum on either side."""
        return law

    # The page.

    def introduction(self, used: Sequence[Law], pen: Pen) -> View | None:
        named = {name for law in used for name in self._bodies.get(law.residual, ())}
        bodies = tuple(own for own in self.everything if own in named) or self.everything
        letters = {name for law in used for name in law.residual.symbols}
        inside = {own.magnitude for own in self.on(bodies) if self._is_inner(own, bodies)}
        if all(len(self._bodies.get(law.residual, ())) < 2 for law in used):
            inside = set()  # each body is taken by itself
        impulses = [
            (load, size)
            for load in (own.unsigned() for own in self.on(bodies))
            if load.magnitude not in inside and (size := self.shown(load, letters))
        ]
        sides = [(own, self.drawn_in(own).position) for own in (self.before, self.after)]
        figure = three_diagrams(pen, bodies, sides, impulses, self.touch())
        return DiagramsView(
            [pen.worded(self.opening(bodies, bool(inside)))], [Diagram(None, figure)]
        )

    def _is_inner(self, load: Load, bodies: Bodies) -> bool:
        ends = [own for own in self.on(bodies) if own.magnitude == load.magnitude]
        if len(ends) != 2 or ends[0].body == ends[1].body or load.role == "weight":
            return False
        first, second = ends
        if first.direction is None or second.direction is None:
            return first.sense != second.sense
        return not self.after.vector(first.direction + second.direction)

    def shown(self, load: Load, used: set) -> Sum:
        """Its label in the diagram, or zero."""
        return self.impulse(load)

    def touch(self) -> Touch | None:
        return None


def _is_of_joint(load: Load) -> bool:
    return isinstance(load.source, Body) and load.source.name == load.body


def _axis_word(axis: Sum) -> str:
    rest, quarters = quarter_turns(axis)
    return "" if rest else "xy"[quarters % 2]
