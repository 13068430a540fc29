"""Force and acceleration: each free body's balances at a position, and the laws of its forces."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mechsolve.algebra.sums import Sum, hold, total
from mechsolve.algebra.tidy import compact, tidy
from mechsolve.algebra.trig import quarter_turns
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.short.asked import scalar
from mechsolve.analyses.short.drawing import Lettering, free_body_figure
from mechsolve.analyses.short.laws import Group, Law, Position, Turning, Variable
from mechsolve.analyses.short.marks import shared_tensions
from mechsolve.analyses.short.methods import circling, constraints, friction
from mechsolve.analyses.short.methods.loads import named_loads
from mechsolve.analyses.short.methods.on_wire import OnWire, is_on_wire
from mechsolve.analyses.short.methods.tipping import Footing, may_tip
from mechsolve.analyses.short.methods.two_force import TwoForceLink, two_force_links
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.sheet import Worksheet, sentence
from mechsolve.derive.newton_euler.free_bodies import Balance, FreeBody
from mechsolve.document.figures import Figure
from mechsolve.document.pages import View
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import Speed
from mechsolve.model.asked.base import Letter
from mechsolve.model.fields import Place
from mechsolve.model.forces.turning_plane import CIRCLING
from mechsolve.model.joints import Roller
from mechsolve.model.methods import Method
from mechsolve.model.shapes import Particle

METHOD = Method.FORCE_ACCELERATION


def offer(sheet: Worksheet) -> None:
    mechanism = sheet.start.basis.mechanism
    has_mass = any(own.shape.mass or own.shape.inertia for own in mechanism.bodies.values())
    if not (has_mass or mechanism.forces):
        sheet.decline(METHOD, "nothing here has a mass, and no force acts")
        return
    for position in (own for own in sheet.positions if own.derivation):
        if position is sheet.start and getattr(position.basis.dynamics, "starts_unbounded", False):
            continue
        diagrams = Diagrams(sheet, position)
        diagrams.offer(position)
        for supposed, reason in friction.offer_at(sheet, position):
            diagrams.offer(supposed, reason)
            constraints.offer_at(sheet, supposed)


@dataclass(frozen=True)
class Diagram:
    body: Noun | None  # None if there is only one
    figure: Figure


@dataclass(frozen=True)
class DiagramsView(View):
    template = "short/free-bodies"

    sentences: list[Phrase]
    diagrams: list[Diagram]


class Diagrams(Group):
    """Of the bodies whose laws are used at one position."""

    def __init__(self, sheet: Worksheet, position: Position) -> None:
        self.sheet, self.position = sheet, position
        self.bodies: list[FreeBodyLaws] = []
        self.links: list[TwoForceLink] = []

    def offer(self, position: Position, reason: Phrase | None = None) -> None:
        """At its own position; or, with a reason, at what is only supposed there."""
        assert position.derivation
        links = two_force_links(self.sheet, position)
        self.links = self.links or links
        for free in position.derivation.newton_euler.free_bodies.values():
            if any(link.link is free.body for link in links):
                continue
            for link in links:
                free = replace(free, loads=link.in_place_of_pins(free.loads))
            own = FreeBodyLaws(self.sheet, position, free)
            known = {law.residual for body in self.bodies for law in body.laws}
            own.laws = [
                replace(law, group=self, reason=reason or law.reason)
                for law in own.laws
                if law.residual not in known
            ]
            self.bodies.append(own)
            self.sheet.offer(*own.laws)

    def introduction(self, used: Sequence[Law], pen: Pen) -> View | None:
        names = {own.body.name for own in self.bodies if any(law in used for law in own.balances)}
        shown = [b for b in self.bodies if b.position is self.position and b.body.name in names]
        page = self.sheet.page_at(self.position)
        said = [sentence("two_force", link=page.noun(own.link)) for own in self.links]
        sentences = [pen.worded(w) for w in (*said, *(own.motion(used, pen) for own in shown)) if w]
        diagrams = [
            Diagram(own.noun, own.figure(used, pen))
            for own in shown
            if own.body.shape.mass or not isinstance(own.body.shape, Particle)
        ]
        if self.position.derivation and shared_tensions(self.position.derivation):
            sentences.insert(0, sentence("light_pulley"))
        return DiagramsView(sentences, diagrams)


class FreeBodyLaws:
    def __init__(self, sheet: Worksheet, position: Position, free: FreeBody) -> None:
        assert position.derivation
        self.sheet, self.position, self.body = sheet, position, free.body
        self.page, self.values = sheet.page_at(position), sheet.values_at(position)
        self.movement = position.derivation.newton_euler.movement
        others = (own for own in self.page.mechanism.bodies.values() if own is not self.body)
        is_alone = self.body.shape.mass and not any(own.shape.mass for own in others)
        is_alone = is_alone and not self.page.mechanism.has_loops
        self.noun = None if is_alone else self.page.noun(self.body)
        self.plane = self.page.mechanism.turning if self.body.shape.mass else None
        free = replace(free, loads=tuple(own for own in free.loads if own.role != CIRCLING))
        is_bead = is_on_wire(free) and len(free.balances) == 2 and not self.plane
        self.wire = OnWire(sheet, position, free) if is_bead else None
        if self.wire:
            free, self.values = self.wire.free, self.wire.values
        loads, self.laws = named_loads(sheet, position, free.loads)
        self.free = replace(free, loads=loads)
        # Terms of the kinetic diagram, in general and as one of the laws has them: I_G α or mv²/r.
        self.terms: dict[Sum, Sum] = {}
        self.turning: tuple[Sum, Sum] | None = None  # its angular acceleration, and the letter
        if self.plane:
            self.laws += circling.balances(sheet, position, self.free, self.noun)
        for balance in () if self.plane else free.balances:
            self.laws += self._moments(balance) if balance.axis is None else self._forces(balance)
        if not position.actual and may_tip(position, self.body):
            footing = Footing(sheet, position, self.body)
            self.free = footing.drawn(self.free)
            self.laws += footing.laws()

    @property
    def balances(self) -> list[Law]:
        return [law for law in self.laws if law.method]

    def at(self, formula: Sum) -> Sum:
        return self.sheet.at(self.position, formula)

    def named(self, used: Sequence[Law]) -> dict[Sum, Sum]:
        terms = [pair for pair in self.terms.items() if any(pair[1] == law.right for law in used)]
        return {general * sign: own * sign for general, own in terms for sign in (1, -1)}

    def figure(self, used: Sequence[Law], pen: Pen) -> Figure:
        lettering = Lettering(self._central() | self.named(used))
        if self.wire:
            lettering = Lettering({}, self.wire.angles, {self.body.com: self.wire.terms})
        return free_body_figure(pen, self.position, self.free, lettering)

    def _central(self) -> dict[Sum, Sum]:
        """The couple is I_G α, even where moments are taken about a pin."""
        if self.turning is None or not self.body.shape.inertia:
            return {}
        turning, alpha = self.turning
        letter = self.page.letter(self.body.com)
        inertia, _ = self._inertia(self.body.com, f"{letter.letter}{letter.sub}" if letter else "G")
        couple = hold(self.body.shape.inertia) * turning
        return {couple * sign: inertia * alpha * sign for sign in (1, -1)}

    def motion(self, used: Sequence[Law], pen: Pen) -> Phrase | None:
        """Where its centre goes round a fixed pin, the two parts of its acceleration."""
        if self.plane:
            inward = self.at(self.plane.inward(self.movement, self.body.com))
            return Phrase("space.circles", point=self.page.moving(self.body.com), normal=inward)
        terms = {own.kind: own for own in self.movement.acceleration_terms(self.body.com)}
        is_round = set(terms) == {"tangential", "centripetal"}
        if not is_round or self.movement.velocity(self.body.anchor) or not self.body.shape.mass:
            return None
        inward, along = (self.at(terms[kind].magnitude) for kind in ("centripetal", "tangential"))
        mass = hold(self.body.shape.mass)
        normal = self.named(used).get(mass * terms["centripetal"].magnitude, mass * inward) / mass
        if not (normal or along) or len(self.movement.acceleration_terms(self.body.com)) > 2:
            return None
        if normal != inward:  # as a law has it, such as v²/r
            pen.alone(pen.formula(normal), self.sheet.value(inward), scale=1e-3)
        return sentence(
            "circles",
            point=self.page.point(self.body.com)
            if self.body.shape.inertia
            else self.page.moving(self.body.com),
            centre=self.page.point(self.body.anchor),
            normal=normal or None,
            tangential=along or None,
        )

    def _applied(self, balance: Balance) -> Sum:
        return self.at(tidy(total(map(balance.share, self.free.loads))))

    def _forces(self, balance: Balance) -> list[Law]:
        assert balance.axis is not None
        left, right = self._applied(balance), self.at(balance.equation.rhs)
        heading, mark = balance.axis.at(self.values), self._axis_mark(balance.axis)
        is_backward = mark in "xy" and heading.real + heading.imag < 0
        is_backward = balance.equation.rhs.negative if mark == "n" else is_backward
        if (right.negative and mark not in ("r", "theta")) or (not right and is_backward):
            left, right, heading = -left, -right, -heading
        quoted = sentence("forces", body=self.noun, axis=mark, moves=bool(right))
        law = Law(left, right, METHOD, quoted, cmath.phase(heading))
        return [law, *self._by_speed(law)] if mark == "n" and right else [law]

    def _by_speed(self, law: Law) -> list[Law]:
        """On a circle, mrω² is also mv²/r."""
        centre, mass = self.body.com, hold(self.body.shape.mass)
        velocity, terms = self.movement.velocity(centre), self.movement.acceleration_terms(centre)
        inward = [own.magnitude for own in terms if self.at(mass * own.magnitude) == law.right]
        if self.wire or len(velocity.parts) != 1 or not inward:
            return []
        radius = tidy(hold(velocity.parts[0][0]) ** 2 / inward[0])
        if radius.has(self.page.mechanism.variables):
            return []
        launch = self.page.mechanism.launches.get(self.body.name)
        if (
            launch
            and self.position is self.sheet.start
            and self.position.basis is self.position.basis.whole
        ):
            own = Speed(subject=centre).formula(self.position.basis.system)
            self.sheet.call(self.position, own, launch.speed)
        speed = scalar(self.sheet, self.position, Speed(subject=centre))
        self.terms[mass * inward[0]] = right = mass * speed**2 / radius
        return [replace(law, right=right, cost=1.01)] if right != law.right else []

    def _axis_mark(self, axis: Vec) -> str:
        """n and t on a curve; x and y where the axis is level or upright; else x′ and y′."""
        angles = [angle for _, angle in axis]
        if self.wire:
            return "t" if axis is self.free.balances[0].axis else "n"
        turns = len(angles) > 1 or angles[0].has(self.page.mechanism.variables)
        if turns and self.body.joint.kind in ("polar", "slider"):
            along = quarter_turns(angles[0] - self.movement.angle(self.body.name))
            return "theta" if along[1] % 2 else "r"
        if turns and self.body.joint.kind == "path":
            return "t" if axis is self.free.balances[0].axis else "n"
        if turns:
            travel = self.movement.travels[self.body.name]
            own = travel.velocity + travel.offset.left() or self.movement.velocity(self.body.com)
            return "t" if compact(own.dot(axis)) else "n"
        rest, quarters = quarter_turns(angles[0])
        return ("y" if quarters % 2 else "x") + ("'" if rest else "")

    def _moments(self, balance: Balance) -> list[Law]:
        body, point = self.body, self.free.moment_point
        assert point is not None
        sense = Turning.CCW if balance.sense > 0 else Turning.CW
        letter, laws = self.page.letter(point), list[Law]()
        right = self.at(balance.equation.rhs)
        if right:
            turning = hold(self.movement.turns[body.name].alpha * balance.sense)
            inertia, laws = self._inertia(point, f"{letter.letter}{letter.sub}" if letter else "")
            wish = Letter("alpha", self.sheet.marks(self.position).of_body(body.name))
            alpha = self.sheet.quantity(self.position, turning, wish, dim.RATE**2, sense)
            rolls = sentence("rolling") if isinstance(body.joint, Roller) else None
            laws.append(Law(alpha, self.at(turning), quoted=rolls, cost=0.3))
            right, self.turning = inertia * alpha, (turning, alpha)
            if not self.movement.position(body.com) - self.movement.position(point):
                self.terms[hold(body.shape.inertia) * turning] = right
        quoted = sentence("moments", body=self.noun, point=letter, turns=bool(right))
        return [Law(self._applied(balance), right, METHOD, quoted, sense, cost=0.95), *laws]

    def _inertia(self, point: Place, mark: str) -> tuple[Sum, list[Law]]:
        """About its centre of mass, or by the parallel-axis theorem about a fixed pin."""
        shape = self.body.shape
        arm = (self.movement.position(self.body.com) - self.movement.position(point)).held()
        formula = self.at(tidy(shape.inertia + hold(shape.mass) * arm.dot(arm)))
        if not shape.inertia or formula.lone_symbol is not None:
            return hold(formula), []
        variable = Variable(self.sheet.value(formula), dim.INERTIA, letter=Letter("I", mark))
        letter = self.sheet.letter(("inertia", self.body.name, formula), variable)
        # Where energy is the method, its own definition serves, under its own introduction.
        by_energy = any(own.method is Method.WORK_ENERGY for own in self.page.mechanism.questions)
        return letter, [Law(letter, formula, cost=0.3 if by_energy else 0.2)]
