"""A point on a curve: normal and tangential components, and polar ones."""

import cmath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from mechsolve.algebra.functions import Magnitude
from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import ONE, Sum, hold, root
from mechsolve.analyses.short.laws import Group, Law, Position, Variable
from mechsolve.analyses.short.methods.lines import as_typed, letter_of
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.sheet import Worksheet, signed_letter
from mechsolve.document.figures import Figure
from mechsolve.document.mathematics import Name
from mechsolve.document.pages import View
from mechsolve.document.words import Phrase
from mechsolve.figures import particles
from mechsolve.figures.courses import Polarity
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import Acceleration, RadiusOfCurvature, Speed, Velocity
from mechsolve.model.asked.base import Letter, Quantity
from mechsolve.model.asked.component import Component, Measure
from mechsolve.model.asked.momentum import NetForce
from mechsolve.model.faults import Fault
from mechsolve.model.fields import GROUND
from mechsolve.model.following import path_of, shapes
from mechsolve.model.joints import Free, Path, Polar
from mechsolve.model.mechanism import Body, FigureKind


@dataclass(frozen=True)
class Sketch(View):
    template = "short/sketch"

    words: Phrase | None
    figure: Figure


def offer(sheet: Worksheet) -> None:
    for position in sheet.positions:
        for body in position.basis.mechanism.bodies.values():
            is_point = body.shape.point("com") == body.shape.point(body.joint.at)
            if body.parent != GROUND or not is_point or not position.derivation:
                continue
            kinds = [Intrinsic] if isinstance(body.joint, Path | Free | Polar) else []
            for kind in [InPolar, *kinds] if isinstance(body.joint, Polar) else kinds:
                # What is at rest, or goes straight, has only some of these.
                with suppress(Fault, *UNDEFINED):
                    for law in kind(sheet, position, body).laws():
                        sheet.offer(law)
    sheet.offer(*_net_forces(sheet))


def _net_forces(sheet: Worksheet) -> Iterator[Law]:
    """The size of one body's net force follows from that of its acceleration."""
    for answer, (position, target) in sheet.asked.items():
        asked = answer.question.quantity
        if isinstance(asked, Component) and asked.part is Measure.SIZE:
            bodies = asked.of.bodies(position.basis.mechanism) if type(asked.of) is NetForce else []
            if len(bodies) == 1:
                gain = Component.around(Acceleration(subject=bodies[0].com), part=Measure.SIZE)
                force = hold(bodies[0].shape.mass) * letter_of(sheet, position, gain)
                yield Law(target.parts[0].shown, sheet.at(position, force), cost=0.7)


class OnCurve(Group):
    def __init__(self, sheet: Worksheet, position: Position, body: Body) -> None:
        self.sheet, self.position, self.body = sheet, position, body
        self.mechanism, self.system = position.basis.mechanism, position.basis.system
        self.values = sheet.values_at(position)
        self.velocity = self.system.velocity(body.com).at(self.values)
        self.acceleration = self.system.acceleration(body.com).at(self.values)

    def laws(self) -> Iterator[Law]:
        raise NotImplementedError

    def at(self, formula: Sum) -> Sum:
        return self.sheet.at(self.position, formula)

    def letter(self, quantity: Quantity) -> Sum:
        return letter_of(self.sheet, self.position, quantity)

    def part(self, kind: type[Quantity], part: Measure) -> Sum:
        return self.letter(Component.around(kind(subject=self.body.com), part=part))

    def law(self, left: Sum, right: Sum, key: str = "", cost: float = 0.9) -> Law:
        if left.negative:
            left, right = -left, -right
        return Law(
            left, right, quoted=Phrase(f"motion.{key}") if key else None, group=self, cost=cost
        )

    def sketch(self, key: str, figure: Figure, pen: Pen) -> View | None:
        """One for each body is enough."""
        if not pen.is_new((key, self.body.name)):
            return None
        is_shown = self.mechanism.figure.shows(FigureKind.KINEMATIC) and self.sheet.has_numbers
        return Sketch(Phrase(f"motion.{key}"), figure if is_shown else Figure(list))

    def arrows(
        self, pen: Pen, letters: Sequence[tuple[Sum, complex]]
    ) -> list[tuple[Name, complex]]:
        """Those that the working names."""
        named = ((signed_letter(own), own, axis) for own, axis in letters)
        return [
            (pen.name(name), self.sheet.value(own) * axis)
            for name, own, axis in named
            if name is not None and abs(self.sheet.value(own)) > 1e-9
        ]


class Intrinsic(OnCurve):
    def laws(self) -> Iterator[Law]:
        centre = self.body.com
        speed = self.letter(Speed(subject=centre))
        if isinstance(self.body.joint, Free):
            velocity = self.system.velocity(centre)
            x, y = (hold(self.at(part)) for part in (velocity.x, velocity.y))
            if x and y:
                yield Law(speed, root(x**2 + y**2), cost=0.7)
        if abs((self.acceleration / self.velocity).imag) <= 1e-9 * abs(
            self.acceleration / self.velocity
        ):
            return
        along, across = (
            self.part(Acceleration, own) for own in (Measure.TANGENTIAL, Measure.NORMAL)
        )
        radius = self.letter(RadiusOfCurvature(subject=centre))
        yield from self._radius(radius)
        yield self.law(across, hold(speed) ** 2 / radius, "normal")
        whole = self.part(Acceleration, Measure.SIZE)
        yield self.law(whole, root(hold(along) ** 2 + hold(across) ** 2), cost=0.7)
        if isinstance(self.body.joint, Free):
            velocity, gain = self.system.velocity(centre), self.system.acceleration(centre)
            yield self.law(along, hold(self.at(velocity.dot(gain))) / speed, "along_velocity")
            bend = self.at(Sum.of(Magnitude(velocity.cross(gain).expr)))
            yield self.law(across, bend / speed, "across_velocity")

    def _radius(self, radius: Sum) -> Iterator[Law]:
        """Of a circle, or of a curve y = f(x)."""
        mechanism, joint, fixed = self.mechanism, self.body.joint, shapes(self.mechanism)
        free = [q for q, _ in joint.freedoms()[:2] if q not in fixed]
        if len(free) != 1:
            return
        (q,), path = free, path_of(mechanism, self.body.name)
        if isinstance(joint, Path) and joint.radial_angle() is not None:
            if not joint.arc_rate().has([q]):
                yield Law(radius, self.at(joint.arc_rate()), cost=0.2)
        elif isinstance(joint, Polar):
            if not fixed.get(joint.coordinates[0], Sum.of(q)).has([q]):
                yield Law(radius, self.at(Sum.of(joint.coordinates[0])), cost=0.2)
        elif path.x == Sum.of(q):
            typed = (as_typed(self.sheet, own) for own in mechanism.given if own.law == path.y)
            yield from self._curvature(radius, next(typed, path.y), Sum.of(q))

    def _curvature(self, radius: Sum, height: Sum, run: Sum) -> Iterator[Law]:
        letters = []
        for order in (1, 2):
            height = height.diff(run.expr)
            there, name = self.at(height), Letter("y" + "'" * order)
            own = Variable(
                self.sheet.value(there),
                dim.LENGTH ** (1 - order),
                letter=name,
                position=self.position,
            )
            letters.append(self.sheet.letter((self.position, self.body.name, name), own))
            yield self.law(letters[-1], there, cost=0.3)
        slope, bend = letters
        size = root(ONE + slope**2) ** 3 / Sum.of(Magnitude(bend.expr))
        yield self.law(radius, size)

    def introduction(self, used: Sequence[Law], pen: Pen) -> View | None:
        ahead = self.velocity / abs(self.velocity)
        inward = ahead * (1j if (self.acceleration / ahead).imag > 0 else -1j)
        parts = [
            (self.part(Acceleration, Measure.TANGENTIAL), ahead),
            (self.part(Acceleration, Measure.NORMAL), inward),
        ]
        rho = signed_letter(self.letter(RadiusOfCurvature(subject=self.body.com)))
        radius = Name("rho") if rho is None else pen.name(rho)
        figure = particles.on_curve(ahead, inward, self.arrows(pen, parts), radius)
        return self.sketch("intrinsic", figure, pen)


class InPolar(OnCurve):
    def _parts(self, kind: type[Quantity]) -> list[Sum]:
        return [self.part(kind, own) for own in (Measure.RADIAL, Measure.TRANSVERSE)]

    def laws(self) -> Iterator[Law]:
        assert isinstance(self.body.joint, Polar)
        orders = [self.at(Sum.of(name)) for name in with_rates(self.body.joint.coordinates)]
        r, r_dot, r_ddot, _, omega, alpha = map(hold, orders)
        if self.sheet.value(r) <= 0:
            return
        outward, across = self._parts(Velocity)
        yield self.law(across, r * omega, cost=0.8)
        speed = self.letter(Speed(subject=self.body.com))
        yield self.law(speed, root(hold(outward) ** 2 + hold(across) ** 2), cost=0.7)
        outward, across = self._parts(Acceleration)
        yield self.law(outward, r_ddot - r * omega**2)
        yield self.law(across, r * alpha + r_dot * omega * 2)
        whole = self.part(Acceleration, Measure.SIZE)
        yield self.law(whole, root(hold(outward) ** 2 + hold(across) ** 2), cost=0.7)

    def introduction(self, used: Sequence[Law], pen: Pen) -> View | None:
        joint = self.body.joint
        assert isinstance(joint, Polar)
        arm = (self.system.position(self.body.com) - self.system.position(joint.to)).at(self.values)
        outward = arm / abs(arm)
        axes = outward, outward * 1j * joint.sense
        lefts = {signed_letter(law.left) for law in used}
        gains = self._parts(Acceleration)
        is_gain = any(signed_letter(own) in lefts for own in gains)
        parts = list(zip(gains if is_gain else self._parts(Velocity), axes, strict=True))
        r, angle = pen.page.name(joint.coordinates[0]), pen.page.mention(joint.coordinates[1])
        turn = joint.sense * self.values[joint.coordinates[1]]
        polar = Polarity(0j, cmath.phase(outward) - turn, turn, r, angle, None)
        figure = particles.in_polar(polar, self.arrows(pen, parts), is_gain, axes[1])
        return self.sketch("polar", figure, pen)
