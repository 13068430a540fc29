"""What a textbook calls a mechanism's own rates and forces, and the subscripts that it uses."""

import cmath
import math
import re
from collections.abc import Mapping
from dataclasses import replace

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.rates import dot, with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import QUARTER
from mechsolve.analyses.mechanism_page import Body, MechanismPage
from mechsolve.analyses.partitioned.page import NumericPage
from mechsolve.analyses.short.laws import Position, Sense, Turning, Variable
from mechsolve.analyses.statement.asked import stopping
from mechsolve.analyses.trees.page import TreePage
from mechsolve.derive.derivation import Derivation
from mechsolve.document.numbers import DEGREE
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.fields import GROUND, Place
from mechsolve.model.joints import Free
from mechsolve.model.mechanism import Mechanism
from mechsolve.model.naming import authors_letters, body_number, spot

LONGEST_WORD = 8  # letters of a body's name that can be a subscript
LINEAR, ANGULAR = {1: "v", 2: "a"}, {1: "omega", 2: "alpha"}  # letters, by the order of the rate


class Marks:
    """Subscripts, which are left out where there is nothing to tell apart."""

    def __init__(self, page: MechanismPage) -> None:
        self.page, self.mechanism = page, page.mechanism

    def of_point(self, place: Place) -> str:
        mechanism = self.mechanism
        if mechanism.heights and place.body != GROUND:
            name = mechanism.bodies[place.body].height_of or place.body
            return self._name(name) if len(mechanism.heights) > 1 else ""
        if place.body != GROUND and spot(mechanism, place) not in authors_letters(mechanism):
            body = mechanism.bodies[place.body]
            is_centre = spot(mechanism, place) == spot(mechanism, body.com)
            whole = not self.page.turns(body.name) or (is_centre and not body.shape.inertia)
            if whole and not mechanism.has_loops:
                return self._name(body.name) if len(mechanism.bodies) > 1 else ""
        letter = self.page.letter(place)
        return f"{letter.letter}{letter.sub}" if letter else ""

    def of_body(self, body: str) -> str:
        """For what turns."""
        bodies = self.mechanism.bodies.values()
        turning = [own for own in bodies if self.page.turns(own.name)]
        # What slides on a turning body, or is fixed to it, has no turn of its own.
        riders = [own for own in turning if own.joint.kind in ("slider", "fixed", "path")]
        return self._name(body) if len(turning) - len(riders) > 1 else ""

    def of_joint(self, body: str) -> str:
        page = self.page
        if body not in page.mechanism.bodies:  # it is a contact
            return body if len(body) < 3 and body.isascii() and body.isalnum() else "c"
        if isinstance(page, TreePage):
            return page.derivation.names.subscript(page.mechanism.bodies[body])
        if isinstance(page, NumericPage) and body in page.wheels:
            return str(page.wheel_load(body).sub)
        return self._name(body)

    def _name(self, body: str) -> str:
        own = self.mechanism.bodies[body]
        if body.isascii() and body.isalnum() and len(body) <= 2:
            return body
        marks = {name: _mass_mark(other) for name, other in self.mechanism.bodies.items()}
        if marks[body] and list(marks.values()).count(marks[body]) == 1:
            return marks[body]
        if body.isascii() and body.isalnum() and len(body) <= LONGEST_WORD:
            return body
        initials = [name[0] for name in self.mechanism.bodies]
        is_telling = body[0].isascii() and body[0].isalpha() and initials.count(body[0]) == 1
        return body[0] if is_telling else body_number(self.mechanism, own)


def _mass_mark(body: Body) -> str:
    """The A of m_A, or of W_A/g."""
    marks = {name.name.partition("_")[2] for name in body.shape.mass.symbols} - {""}
    return marks.pop() if len(marks) == 1 and re.fullmatch("[A-Z0-9]", min(marks)) else ""


def marked(letter: Letter, mark: str) -> Letter:
    """With a further subscript: v_B becomes v_Bx."""
    if not letter.mark or not mark:
        return letter._replace(mark=letter.mark or mark)
    last = letter.mark.replace(",", " ").split()[-1]
    runs_on = len(last) <= 2 and last.isupper() and last[-1].isalpha() and len(mark) == 1
    return letter._replace(mark=f"{letter.mark}{' ' if runs_on else ','}{mark}")


def opposite(sense: Sense | None) -> Sense | None:
    if isinstance(sense, Turning):
        return Turning.CW if sense is Turning.CCW else Turning.CCW
    return None if sense is None else math.remainder(sense + math.pi, math.tau)


def described(
    page: MechanismPage, position: Position, name: Symbol, values: Mapping[Symbol, float]
) -> Variable:
    """One of the mechanism's own symbols, but for its value."""
    mechanism, derivation = position.basis.mechanism, position.derivation
    plain = Variable(0.0, mechanism.dimension_of(name), position=position, original=name)
    if mechanism.coordinates.get(name) == dim.ANGLE:
        return replace(plain, unit=DEGREE)
    if derivation is None:
        return plain
    if name in derivation.force_dimensions:
        dimension = derivation.force_dimensions[name]
        shared = shared_tensions(derivation)
        cords = [s for s in derivation.force_dimensions if s.name[:2] == "T_" and s not in shared]
        is_lettered = name.name[2:].isupper()  # as the author has named its cord
        letter = Letter("T") if cords == [name] and not is_lettered else None
        positive = _of_force(derivation, name, values)
        return replace(plain, dimension=dimension, positive=positive, letter=letter)
    for q in mechanism.owners:
        if name in (orders := with_rates([q]))[1:]:
            letter, positive = _of_rate(Marks(page), derivation, orders, orders.index(name), values)
            if letter and _is_along_x(position, q, values):
                letter = letter._replace(mark=letter.mark.removesuffix("x").rstrip(", "))
            keeps = _is_spoken_of(position.basis.whole.mechanism)
            return replace(plain, letter=None if keeps else letter, positive=positive)
    return plain


def _is_along_x(position: Position, q: Symbol, values: Mapping[Symbol, float]) -> bool:
    """Whether it is the x of a free body that only moves along x, as in a direct impact."""
    mechanism = position.basis.mechanism
    joint = mechanism.owners[q].joint
    if mechanism.gravity or mechanism.forces or not isinstance(joint, Free):
        return False
    x, y, *_ = joint.coordinates
    return bool(position.basis.whole.mechanism.events) and q == x and not values[dot(y)]


def shared_tensions(derivation: Derivation) -> dict[Symbol, Sum]:
    """A light pulley passes a cord's tension on, so the span beyond it needs no letter."""
    shared: dict[Symbol, Sum] = {}
    for free in derivation.newton_euler.free_bodies.values():
        for balance in (own for own in free.balances if own.axis is None):
            residual = balance.equation.residual.subs(shared)
            names = [name for name in derivation.names.tensions if name in residual.symbols]
            if len(names) == 2 and not residual.subs(same := {names[1]: Sum.of(names[0])}):
                shared = {name: own.subs(same) for name, own in shared.items()} | same
    return shared


def _of_force(derivation: Derivation, name: Symbol, values: Mapping[Symbol, float]) -> Sense | None:
    """As it acts on the body whose joint it comes through."""
    for free in derivation.newton_euler.free_bodies.values():
        for load in free.joint_loads("reaction", "friction", "drive"):
            if load.magnitude.lone_symbol != name or (free.on_cord and load.role == "reaction"):
                continue
            if load.direction is None:
                return Turning.CCW if load.sense > 0 else Turning.CW
            return cmath.phase(load.direction.at(values))
    return None


def _of_rate(
    marks: Marks,
    derivation: Derivation,
    orders: list[Symbol],
    order: int,
    values: Mapping[Symbol, float],
) -> tuple[Letter | None, Sense | None]:
    """θ′ is ω if it is its body's angular velocity, and x′ is v if it is a velocity's component."""
    q, rate = orders[0], Sum.of(orders[1])
    body, movement = derivation.mechanism.owners[q], derivation.newton_euler.movement
    if derivation.mechanism.heights:
        return _in_space(marks, body, q, order), None
    omega = movement.omega(body.name)
    if omega in (rate, -rate):
        sense = Turning.CCW if omega == rate else Turning.CW
        if body.joint.kind == "polar":
            return None, sense
        return Letter(ANGULAR[order], marks.of_body(body.name)), sense
    parts = movement.velocity(body.anchor).parts
    is_straight = not any(angle.has(derivation.mechanism.variables) for _, angle in parts)
    for size, angle in parts if is_straight else ():
        if size in (rate, -rate) and (
            len(parts) == 1 or all(a in (Sum(), QUARTER) for _, a in parts)
        ):
            letter = Letter(LINEAR[order], marks.of_point(body.anchor))
            heading = evaluate(angle, values)
            return (
                marked(letter, "y" if angle else "x") if parts[1:] else letter,
                heading if size == rate else opposite(heading),
            )
    return None, None


def _in_space(marks: Marks, body: Body, q: Symbol, order: int) -> Letter | None:
    """Cylindrical coordinates keep their dots."""
    joint = marks.mechanism.bodies[body.height_of or body.name].joint
    if not isinstance(joint, Free):
        return None
    axis = "xyz"[(*joint.coordinates, joint.height).index(q)]
    return marked(Letter(LINEAR[order], marks.of_point(body.anchor)), axis)


def _is_spoken_of(mechanism: Mechanism) -> bool:
    """Whether the statement or a question's head has rates with their dots."""
    texts = [mechanism.statement or "", *(own.text for own in mechanism.parts)]
    if any(re.search(r"\\d?dot|_d?dot}", text) for text in texts):
        return True
    headed = [own for own in mechanism.questions if not (own.part and own.part.text)]
    moments = [own.when for own in headed if own.when and not stopping(mechanism, own.when)]
    subjects = [own.subject for own in headed] + [own.quantity.subject for own in moments]
    return any(
        isinstance(own, Sum) and own.has(mechanism.rates | mechanism.accelerations)
        for own in subjects
    )
