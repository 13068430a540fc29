"""Settles from the geometry which way each two-ended element lies, and which side of a guide is up.

Afterwards `along` points from the first end to the second, however the file had it.
"""

import math
import re
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from mechsolve.algebra.numeric import UNDEFINED, evaluate
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.tidy import compact
from mechsolve.algebra.trig import PI, QUARTER, quarter_turns
from mechsolve.algebra.vectors import Vec
from mechsolve.derive.lagrange.configuration import Configuration
from mechsolve.model.constraints import Cable, Constraint, Rack, SlotConstraint
from mechsolve.model.faults import Fault, KeyPath
from mechsolve.model.fields import GROUND, Place, Rim
from mechsolve.model.forces import Connector, Damper, Spring
from mechsolve.model.joints import Guided, Path, Slider
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.shapes import Block, Plate

T = TypeVar("T", bound=Connector | Cable)
ROUNDING = 1e-9


def turned_round(element: T) -> T:
    assert element.along is not None
    return element.model_copy(update={"along": element.along + PI})  # type: ignore[return-value]


def with_joint(mechanism: Mechanism, name: str, **changes: Any) -> Mechanism:
    body = mechanism.bodies[name]
    changed = replace(body, joint=body.joint.model_copy(update=changes))
    return replace(mechanism, bodies={**mechanism.bodies, name: changed})


def is_asked(mechanism: Mechanism, quantity: str, subject: str | None) -> bool:
    return any((q.kind, q.subject) == (quantity, subject) for q in mechanism.posed)


def is_awaited(mechanism: Mechanism, quantity: str, subject: str | None) -> bool:
    """Whether a question waits for this force to fall to zero."""
    awaited = (q.when.quantity for q in mechanism.posed if q.when and q.when.falling)
    return any((own.kind, own.subject) == (quantity, subject) for own in awaited)


def is_left(mechanism: Mechanism, body: Body) -> bool:
    """Whether the file says that the body may leave its guide, by a key or by a question."""
    stated = getattr(body.joint, "two_sided", None) is False
    return stated or is_awaited(mechanism, "normal", body.name)


class Survey:
    """The geometry of a mechanism as it was read."""

    def __init__(self, mechanism: Mechanism) -> None:
        self.mechanism = mechanism

    @cached_property
    def system(self) -> Configuration:
        return Configuration(self.mechanism)

    def oriented(self) -> Mechanism:
        """With all that the geometry decides."""
        mechanism = self.mechanism
        forces = tuple(
            self._connector(force, ("forces", index)) if isinstance(force, Connector) else force
            for index, force in enumerate(mechanism.forces)
        )
        constraints = tuple(map(self._constraint, mechanism.constraints))
        mechanism = replace(mechanism, forces=forces, constraints=constraints)
        for name, body in self.mechanism.bodies.items():
            if self._is_upside_down(body):
                mechanism = with_joint(mechanism, name, facing=-1)
        return mechanism

    def lie(self, element: Connector | Cable) -> int:
        """1 if the second end lies ahead of the first, -1 if behind, and 0 if that is open."""
        assert element.along is not None
        first, second = (
            self.system.position(end if isinstance(end, Place) else Place(end.body))
            for end in element.between
        )
        span = (second - first).dot(Vec.unit(element.along))
        lie = self._sign(self.system.at_datum(span))
        rims = [end for end in element.between if isinstance(end, Rim)]
        # The coordinates may count from a place that the bodies never reach.
        if lie * self._sign_at_start(span) < 0:
            if isinstance(element, Damper):
                return -lie
            if self._is_preset(element) if isinstance(element, Spring) else rims:
                lie = 0
        if not lie and isinstance(element, Rack) and len(rims) == 1:
            # Teeth push either way; a positive force turns the pinion counter-clockwise.
            turns = 1 if math.sin(self._number(element.along - rims[0].side)) > 0 else -1
            return turns if rims[0] is element.between[0] else -turns
        return lie

    def turns(self, body: str) -> bool:
        return self.system.angle(body).has(self.mechanism.coordinates)

    def is_vertical(self, body: str, axis: Sum) -> bool:
        """At the start, of a direction in that body's frame."""
        return abs(math.cos(self._number(self.system.angle(body) + axis))) < ROUNDING

    def direction(self, body: str, angle: Sum) -> complex:
        """At the start, of a direction in that body's frame."""
        return Vec.unit(self.system.angle(body) + angle).at(self.mechanism.reference)

    def bearing(self, slot: SlotConstraint) -> int:
        """The side of a wall on which the body is that bears on it: 1 for the left; 0 if open."""
        body = self.mechanism.bodies.get(slot.point.body)
        if body is None or not slot.surface:
            return 0
        arm = self.system.position(body.com) - self.system.position(slot.point)
        height = self._number(arm.dot(Vec.unit(slot.axis + QUARTER)))
        return int(height > ROUNDING) - int(height < -ROUNDING)

    def _constraint(self, constraint: Constraint) -> Constraint:
        if isinstance(constraint, Cable) and self.lie(constraint) < 0:
            return turned_round(constraint)
        if isinstance(constraint, SlotConstraint):
            constraint = constraint.model_copy(update={"surface": self._surface(constraint)})
            return constraint.model_copy(
                update={"side": self.bearing(constraint) or constraint.side}
            )
        return constraint

    def _surface(self, slot: SlotConstraint) -> str | None:
        """The author's word for a fixed slot that stands for a surface, as a ladder's wall."""
        rest, quarters = quarter_turns(slot.axis)
        words = ("incline", "slope") if rest else ("wall",) if quarters % 2 else ("floor",)
        text = f"{slot.name or ''} {self.mechanism.title} {self.mechanism.statement}"
        said = set(re.findall("[a-z]+", text.lower()))
        is_cut = said & {"slot", "slots", "groove", "grooves"}
        if slot.through.body != GROUND or slot.two_sided or is_cut:
            return None
        return next((word for word in words if word in said), None)

    def _connector(self, force: Connector, path: KeyPath) -> Connector:
        if force.along is None:
            return self._guided(force, path)
        if self.lie(force) >= 0:
            return force
        if isinstance(force, Spring) and self._is_preset(force):
            first, second = (f'"{end.body}"' for end in force.between)
            raise Fault(
                f"`along` points from {first} away from {second}, "
                "so `stretch` could mean a stretch or a compression",
                "swap the two ends in `between`, so that `along` points from the first to the "
                "second; then a positive `stretch` is a stretch, and a negative one a compression",
                (*path, "stretch"),
            )
        return turned_round(force)

    def _is_preset(self, spring: Spring) -> bool:
        """Whether it is given a stretch where every coordinate is 0."""
        return spring.pose is None and self._is_given(spring.stretch)

    def _is_given(self, length: Sum) -> bool:
        """Whether it is neither zero nor "static"."""
        mechanism = self.mechanism
        if length.symbols <= mechanism.values.keys():
            return evaluate(length, mechanism.values) != 0
        return not length.has(mechanism.static)

    def _guided(self, force: Connector, path: KeyPath) -> Connector:
        """What has no length of its own, and whose ends keep to a line, acts along that line."""
        parts = [(size, angle) for size, angle in force.gap(self.system) if compact(size)]
        if not parts:
            hint = "move one of the points, or give a direction with `along`"
            raise Fault("two points that a force joins always coincide", hint, (*path, "between"))
        if len(parts) > 1 or not (isinstance(force, Damper) or self._is_lengthless(force)):
            return force
        ((size, angle),) = parts
        is_open = not self.mechanism.has_numbers and self.mechanism.sign_at_start(size) is None
        now = 0 if is_open else self._number(size)
        if now < -ROUNDING or (now < ROUNDING and compact(size).negative):
            angle += PI
        for frame in (GROUND, *self.mechanism.bodies):
            if not (own := angle - self.system.angle(frame)).has(self.mechanism.coordinates):
                return force.model_copy(update={"guide": (frame, own)})
        return force

    def _is_lengthless(self, force: Connector) -> bool:
        """A linear spring of no length pulls alike from either side of its anchor."""
        linear = isinstance(force, Spring) and not force.law and force.pose is None
        return linear and not self._is_given(getattr(force, "length", ZERO))

    def _is_upside_down(self, body: Body) -> bool:
        """Whether the normal force of a surface that the body may rest on would point down."""
        joint, mechanism = body.joint, self.mechanism
        if isinstance(joint, Path):
            return self._points_down(body, joint)
        if not isinstance(joint, Guided) or body.parent == GROUND or not mechanism.gravity:
            return False
        rests = isinstance(joint, Slider) and isinstance(body.shape, Block | Plate)
        if is_left(mechanism, body) or (rests and not self.turns(body.parent)):
            angle = self._number(self.system.angle(body.parent) + joint.normal())
            return math.sin(angle) < -ROUNDING
        return False

    def _points_down(self, body: Body, wire: Path) -> bool:
        """Of the normal at the start. Where that is level, the hollow side counts as up."""
        frame = self.system.angle(body.parent)
        try:
            tangent, bend = (
                wire.derivative(order, frame).at(self.mechanism.reference) for order in (1, 2)
            )
        except (*UNDEFINED, KeyError):
            return False
        normal = 1j * tangent
        hollow = (bend * normal.conjugate()).real
        for measure, size in ((normal.imag, 1), (hollow, abs(bend)), (normal.real, 1)):
            if abs(measure) > ROUNDING * abs(normal) * size:
                return measure < 0
        return False

    def _sign_at_start(self, length: Sum) -> int:
        """0 also where it needs a dependent coordinate for which the file has no guess."""
        mechanism = self.mechanism
        about = mechanism.linearization.about if mechanism.linearization else {}
        given = {q: setting.value for q, setting in (about | dict(mechanism.initial)).items()}
        length = length.subs(given | mechanism.time_functions)
        if length.has(mechanism.dependent):
            return 0
        return self._sign(length.at_zero(mechanism.variables))

    def _sign(self, length: Sum) -> int:
        """0 also where it depends on the sizes of mere symbols."""
        known = self.mechanism.values
        terms = list(self.mechanism.expanded(length).opened())
        given = [evaluate(term, known) for term in terms if term.symbols <= known.keys()]
        parts = [self._number(term) for term in terms if not term.symbols <= known.keys()]
        if abs(sum(given)) > ROUNDING * sum(map(abs, given)) + 1e-12:
            parts.append(sum(given))
        signs = {1 if part > 0 else -1 for part in parts if abs(part) > 1e-12}
        return signs.pop() if len(signs) == 1 else 0

    def _number(self, value: Sum) -> float:
        return evaluate(value, self.mechanism.reference)
