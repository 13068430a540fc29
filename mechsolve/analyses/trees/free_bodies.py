"""Each free body of a tree or a linkage, with its diagram and its numbered balances.

In the law beside a balance, the acceleration means what Lagrange's method finds by differentiating.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

from sympy import Symbol

from mechsolve.algebra.sums import ZERO, Sum, hold
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import PI
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.trees.cuts import SECTION, cut_bodies
from mechsolve.analyses.trees.frames import Frames
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.loops.settled import settled
from mechsolve.derive.newton_euler.free_bodies import Balance, FreeBody
from mechsolve.document import mathematics as m
from mechsolve.document.figures import AsDrawn, Figure
from mechsolve.document.mathematics import Math, Meaning, Name, Script
from mechsolve.document.metrics import width
from mechsolve.document.pages import View
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase, Reference
from mechsolve.figures.trees import free_body_figure
from mechsolve.figures.trees.terms import moment_arms
from mechsolve.model.forces import Spring
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Particle
from mechsolve.verify.reading import read

if TYPE_CHECKING:
    from mechsolve.figures.linkages.context import LinkageContext

SHORT_INERTIA = 35.0  # points; so short a term is no longer than its general form


@dataclass(frozen=True)
class PrintedBalance:
    heading: AsDrawn[int] | None  # of the forces that count as positive, in degrees
    sense: int  # of the moments that do: 1 is counter-clockwise
    law: Step
    equation: Step


@dataclass(frozen=True)
class Extension:
    stretched: bool
    amount: Step


@dataclass(frozen=True)
class SpringState:
    element: Phrase
    to: Noun | None  # the body at its other end, if that tells it from the other springs
    extension: AsDrawn[Extension]


@dataclass(frozen=True)
class BodyBalances:
    body: Noun
    centre: Phrase
    has_mass: bool
    accelerates: bool
    turns: bool
    kinematics: Reference | Phrase | None  # what gives its acceleration, if that is not plain
    pivot: Phrase | None  # the pin about which moments are taken
    clockwise: bool | None  # None without a moment equation
    parallel_axes: bool
    figure: Figure | None
    springs: list[SpringState]
    balances: list[PrintedBalance]


@dataclass(frozen=True)
class FreeBodiesView(View):
    template = "blocks/free-bodies"

    bodies: list[BodyBalances]
    level: list[Noun]  # those that need no moment equation, since they do not turn


class FreeBodies:
    """A linkage gives what is `constant` on its assembly, and the terms that vanish are dropped."""

    def __init__(self, page: TreePage, constant: Mapping[Symbol, Sum] | None = None) -> None:
        self.page, self.frames = page, Frames(page)
        self.configuration = page.derivation.lagrange.configuration
        self.drawing, self.on = page.drawing, page.anywhere
        if constant is not None:
            linkage = cast("LinkageContext", page.drawing)
            self.drawing = linkage.with_derivation(settled(page.derivation, constant))
            self.on = page.states(constant, page.drawing.movement.assumed_positive)
        self.movement = self.drawing.movement

    def view(self) -> FreeBodiesView:
        free_bodies = self.drawing.derivation.newton_euler.free_bodies
        shown = (free_bodies[free.body.name] for free in cut_bodies(self.page))
        bodies = [self.body(free) for free in shown if free.balances]
        level = [own.body for own in bodies if not own.turns and own.clockwise is None]
        return FreeBodiesView(bodies, [noun for noun in level if noun.shape != "particle"])

    def body(self, free: FreeBody) -> BodyBalances:
        page, body, shape = self.page, free.body, free.body.shape
        moment = next((balance for balance in free.balances if balance.axis is None), None)
        accelerates = bool(self.movement.acceleration(body.com))
        about_pin = free.moment_point != body.com and moment_arms(self.drawing, free)
        swings = moment is not None and bool(moment.equation.rhs)
        light_guide = not shape.mass and isinstance(shape, Particle)
        springs = [load.source for load in free.loads if isinstance(load.source, Spring)]
        return BodyBalances(
            body=page.noun(body),
            centre=page.point(body.com),
            has_mass=bool(shape.mass),
            accelerates=accelerates,
            turns=bool(self.movement.omega(body.name)),
            kinematics=self._kinematics(body),
            pivot=page.point(body.anchor) if about_pin else None,
            clockwise=moment.sense < 0 if moment else None,
            parallel_axes=swings and accelerates and bool(shape.inertia and shape.mass),
            figure=None if light_guide else free_body_figure(self.drawing, free),
            springs=[self._spring(body, spring) for spring in springs],
            balances=[self.balance(free, balance) for balance in free.balances],
        )

    def balance(self, free: FreeBody, balance: Balance) -> PrintedBalance:
        """Its equation is labelled with the section and `balance.equation`."""
        page, axis, checked = self.page, balance.axis, balance.equation
        label = page.label(SECTION, checked)
        equation = page.equation(
            checked.lhs, checked.rhs, checked.residual, on=self.on, label=label
        )
        if axis is None:
            return PrintedBalance(None, balance.sense, self._moment_law(free, balance), equation)
        heading = AsDrawn(lambda: round(math.degrees(cmath.phase(axis.at(self.drawing.pose)))))
        return PrintedBalance(heading, balance.sense, self._force_law(free, balance), equation)

    def _law(self, balance: Balance, name: Name, inertia: Math) -> Step:
        """ΣF = ma or ΣM = Iα; with the inertia term itself, where that is as short."""
        page, checked = self.page, balance.equation
        total, own = m.Summation(name, checked.lhs), page.math(checked.rhs)
        if len(checked.rhs) < 2 and width(own) < SHORT_INERTIA:
            inertia = own
        return page.equation(total, inertia, checked.residual, on=self.on)

    def _force_law(self, free: FreeBody, balance: Balance) -> Step:
        mark, direction = self._axis(free, balance)
        acceleration = Name("a", mark, means=self._acceleration_along(free.body, direction))
        mass = self.page.inline.factor(free.body.shape.mass)
        return self._law(balance, Name("F", mark), m.times(mass, acceleration, join=m.Join.SPACE))

    def _axis(self, free: FreeBody, balance: Balance) -> tuple[Script, Vec]:
        """The subscript of a force balance, and the direction that it stands for."""
        assert balance.axis is not None
        (size, angle), *others = balance.axis.parts
        named = None if others else self.frames.unit(angle + PI if size.negative else angle)
        if named and free.body.joint.kind not in ("track", "path"):
            return named.subscript, -named.name.means if named.opposite else named.name.means
        along = balance is free.balances[0] and any(other.axis for other in free.balances[1:])
        return "t" if along else "n", balance.axis

    def _acceleration_along(self, body: Body, direction: Vec) -> Meaning:
        def meaning(point: Mapping[Symbol, float]) -> Meaning:
            return read(m.times(vector, Name("e", means=direction), join=m.Join.DOT), point)

        vector = Name("a", means=self.configuration.acceleration(body.com))
        return meaning

    def _moment_law(self, free: FreeBody, balance: Balance) -> Step:
        page, body, configuration = self.page, free.body, self.configuration
        assert free.moment_point is not None
        about: Script = page.letter(free.moment_point) or ""
        arm = configuration.position(body.com) - configuration.position(free.moment_point)
        inertia = Name("I", about, means=body.shape.inertia + body.shape.mass * arm.dot(arm))
        spin = hold(self.movement.turns[body.name].alpha * balance.sense)
        if spin.lone_symbol is not None:
            alpha = page.name(spin.lone_symbol)
        else:
            alpha = Name.of("alpha" if page.derivation.namer.is_free("alpha") else "omega_b_dot")
        turning = configuration.rate(configuration.rate(configuration.angle(body.name)))
        alpha = replace(alpha, means=turning * balance.sense)
        return self._law(balance, Name("M", about), inertia * alpha)

    def _kinematics(self, body: Body) -> Reference | Phrase | None:
        page, terms = self.page, self.movement.acceleration_terms(body.com)
        if not page.mechanism.has_loops:
            return page.ref("kinematics", "acceleration", body.com) if terms[1:] else None
        if not terms[1:] and all(term.kind == "relative" for term in terms):
            return None
        return Phrase(
            "balances.carried",
            body=page.noun(body),
            centre=page.letter(body.com),
            joint=page.letter(body.anchor),
            fixed=not self.movement.velocity(body.anchor),
            turns=bool(self.movement.omega(body.name)),
        )

    def _spring(self, body: Body, spring: Spring) -> SpringState:
        page, ends = self.page, {end.body for end in spring.between}
        extension = hold(tidy(spring.extension(self.movement)))
        sign = -1 if extension.negative else 1
        size = page.inline.whole(extension * sign)
        amount = page.alone(size, self._extension(spring) * sign, self.on)
        twins = [
            force
            for force in page.mechanism.forces
            if isinstance(force, Spring) and {end.body for end in force.between} == ends
        ]
        (other,) = ends - {body.name}
        return SpringState(
            element=page.element(spring),
            to=None if twins[1:] or spring.name else page.noun(other),
            # The file leaves open which side of a block a spring is on, so the figure decides.
            extension=page.drawing.is_reversed(spring).then(
                lambda reversed_: Extension((sign > 0) != reversed_, amount)
            ),
        )

    def _extension(self, spring: Spring) -> Sum:
        """By Lagrange's positions."""
        if spring.along is None:
            return spring.span(self.configuration) - (spring.length or ZERO)
        first, second = (self.configuration.displacement(e, spring.along) for e in spring.between)
        return second - first + spring.stretch
