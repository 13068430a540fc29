"""The force in a cord, a link, a mesh, a spring, a damper or a pinned rod."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

from mechsolve.algebra.sums import ZERO, Sum, symbol
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, Quantity, Words
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed, Wording
from mechsolve.model.constraints import Band, Constraint
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault, suggestion
from mechsolve.model.fields import Place
from mechsolve.model.forces import Attraction, Connector, Force, Torsion, Track
from mechsolve.model.joints import Pin
from mechsolve.model.shapes import Link

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism

# The name of a cord that can be its tension's subscript: "A", "BC", "T_1".
LETTERED = re.compile(r"(?:[TF]_?)?(?P<mark>[A-Z]{1,2}|\d)")
_MESHES = ("gear", "rack")


def is_pinned_rod(mechanism: Mechanism, name: str) -> bool:
    """Whether it is a rod or a pendulum with a pin at its start."""
    body = mechanism.bodies[name]
    at_start = not any(body.shape.point(body.joint.at))
    return isinstance(body.shape, Link) and isinstance(body.joint, Pin) and at_start


class Tension(Quantity):
    kind = "tension"
    end: Literal[1, 2] = 1  # of a band

    def _gain(self, system: Mechanics) -> Sum:
        """What friction adds to a band's tension, on the way to its second end."""
        if self.end == 1:
            return ZERO
        if not isinstance(band := self.element(system.mechanism), Band):
            raise Fault("only a band has another tension at its second end", "remove `end`")
        return system.contact_force(band.key, "f") or ZERO

    def element(self, mechanism: Mechanism) -> Constraint | Force | None:
        """None where the subject is a rod."""
        known: dict[str | None, Constraint | Force | None] = {
            name: None for name in mechanism.bodies if is_pinned_rod(mechanism, name)
        }
        known |= {f.name: f for f in mechanism.forces if isinstance(f, Connector | Torsion | Track)}
        known |= {constraint.name: constraint for constraint in mechanism.constraints}
        if self.subject not in known:
            otherwise = "give the cable or spring a `name`, or name a pendulum"
            hint = suggestion(self.subject, filter(None, known), otherwise)
            raise Fault(f'nothing named "{self.subject}" has a tension', hint)
        return known[self.subject]

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.TORQUE if isinstance(self.element(mechanism), Torsion) else dim.FORCE

    def formula(self, system: Mechanics) -> Sum | Vec:
        element, gain = self.element(system.mechanism), self._gain(system)
        if isinstance(element, Force):
            return system.effort(element)
        if element:
            first, *second = system.constraint_force(system.mechanism.constraints.index(element))
            return Vec.in_frame((first, second[0])) if second else first + gain
        return -system.joint_force(self.subject).dot(Vec.unit(system.angle(self.subject)))

    def second_opinion(self, seen: Observed) -> float | complex:
        element = self.element(seen.mechanism)
        if isinstance(element, Force):
            return seen.effort(element)
        if element:
            forces = seen.constraint_force(seen.mechanism.constraints.index(element))
            if self.end == 2 and isinstance(element, Band):
                return forces[0] + seen.contact_force(element.key).friction
            return complex(*forces) if forces[1:] else forces[0]
        pin, tip = (seen.position(Place(self.subject, end)) for end in ("start", "end"))
        return (seen.joint_force(self.subject) / (pin - tip)).real * abs(pin - tip)

    def letter(self, marks: Marks) -> Letter:
        lettered = LETTERED.fullmatch(self.subject)
        if self.end == 2:
            return Letter("T", "2")
        named = (own for own in marks.mechanism.forces if own.name == self.subject)
        if any(isinstance(own, Attraction) for own in named):
            return Letter("F")
        return Letter("T", lettered["mark"] if lettered else "s")

    def words(self, page: Wording, at_extreme: bool) -> Words:
        element = self.element(page.mechanism)
        if element is None:
            only = len(page.mechanism.bodies) == 1
            return Words("asked.in_body", {"body": page.noun(self.subject), "only": only})
        lettered = LETTERED.fullmatch(self.subject)
        letter = page.name(symbol(lettered["mark"])) if lettered else None
        name = self.subject.replace("_", " ")
        return Words("asked.in_element", {"kind": element.kind, "name": name, "letter": letter})

    def meaning_of_sign(self, mechanism: Mechanism, sign: int, drawn: bool) -> Words | None:
        element = self.element(mechanism)
        if sign > 0 or isinstance(element, Torsion):
            return None
        if element and element.kind in (*_MESHES, "slot"):
            return Words("questions.against_arrow") if drawn else None
        return Words("questions.compression")
