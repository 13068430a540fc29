"""The moments on a block that stands on a surface, which say where its normal force acts."""

from collections.abc import Iterator
from dataclasses import replace

from mechsolve.algebra.sums import HALF, Sum
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.short.laws import Law, Position, Trial, Turning
from mechsolve.analyses.short.methods import friction
from mechsolve.analyses.short.pen import Pen
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.derive.measures import ByFreeBodies, contact_force
from mechsolve.derive.newton_euler.free_bodies import FreeBody
from mechsolve.derive.sidedness import base
from mechsolve.derive.tipping import moments
from mechsolve.document import mathematics as m
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked import NormalPosition
from mechsolve.model.mechanism import Body, Mechanism
from mechsolve.model.methods import Method
from mechsolve.model.unknowns import Giving, Impending

AT_THE_LIMIT = 1e-6


def awaited(mechanism: Mechanism) -> set[Giving]:
    """The ways of giving that the conditions speak of."""
    return {way for own in mechanism.conditions if isinstance(own, Impending) for way in own.ways}


def may_tip(position: Position, body: Body) -> bool:
    """Whether the problem cares where its normal force acts."""
    mechanism = position.basis.mechanism
    if not position.derivation or base(mechanism, body) is None:
        return False
    if any(q in mechanism.motion for q, _ in body.joint.freedoms()):
        return False
    asked = ((own.kind, own.subject) for own in mechanism.questions)
    return Giving.TIP in awaited(mechanism) or (NormalPosition.kind, body.name) in asked


class Footing:
    """Of one block, at one position."""

    def __init__(self, sheet: Worksheet, position: Position, body: Body) -> None:
        assert position.derivation
        self.sheet, self.position, self.body = sheet, position, body
        self.derivation, self.noun = position.derivation, sheet.page_at(position).noun(body)
        system, quantity = ByFreeBodies(self.derivation), NormalPosition(subject=body.name)
        self.half_width = sheet.at(position, system.footing(body.name).half_width)
        self.normal = Sum.of(contact_force(self.derivation, body.name, "N") or 0)
        letter, formula = quantity.letter(sheet.marks(position)), quantity.formula(system)
        self.distance = sheet.quantity(position, formula, letter, dim.LENGTH)
        self.share = sheet.value(self.distance) / sheet.value(self.half_width)

    def drawn(self, free: FreeBody) -> FreeBody:
        """With its normal force where it acts."""
        loads = (
            replace(own, along_base=self.share) if own.magnitude == self.normal else own
            for own in free.loads
        )
        return replace(free, loads=tuple(loads))

    def laws(self) -> Iterator[Law]:
        mechanism, joint = self.derivation.mechanism, self.body.joint
        edge = base(mechanism, self.body)
        assert edge is not None
        axis = Vec.unit(joint.axis - joint.tilt())  # type: ignore[attr-defined]
        ahead = 1 if self._is_ahead(edge[1] - edge[0], axis) else -1
        ways = awaited(mechanism)
        if Giving.TIP in ways and abs(abs(self.share) - 1) < AT_THE_LIMIT:
            trial = self._grips() if Giving.SLIP in ways else None
            reason = Phrase("rubbing.about_to_tip", body=self.noun, supposed=bool(trial))
            law = self._about(edge[self.share * ahead > 0], Sum())
            yield replace(law, reason=reason, trial=trial, cost=0.1)
        else:
            own = self.sheet.at(self.position, self.normal) * self.distance * ahead
            law = self._about((edge[0] + edge[1]) * HALF, own)
            yield replace(law, reason=Phrase("rubbing.about_middle"), cost=0.1)

    def _is_ahead(self, span: Vec, axis: Vec) -> bool:
        values = self.sheet.values_at(self.position)
        return (span.at(values) / axis.at(values)).real > 0

    def _about(self, spot: Vec, of_normal: Sum) -> Law:
        sides = moments(self.derivation, self.body, spot)
        loads, inertia = (self.sheet.at(self.position, tidy(own)) for own in sides)
        loads, sense = loads + of_normal, Turning.CCW
        if inertia and all(term.negative for term in inertia):
            loads, inertia, sense = -loads, -inertia, Turning.CW
        quoted = Phrase("rubbing.moments", moves=bool(inertia))
        return Law(loads, inertia, Method.FORCE_ACCELERATION, quoted, sense)

    def _grips(self) -> Trial | None:
        """That it tips first, since friction can supply what that takes."""
        for own in self.derivation.friction_contacts:
            if own.body == self.body.name and not own.element and self.sheet.has_numbers:
                return friction.trial(self.sheet, self.position, own, self.noun, rolls=False)
        return None

    def stands(self) -> Trial:
        """That it slips first, since its normal force still acts within its base."""
        return Trial(tuple(self.distance.symbols), self._verdict)

    def _verdict(self, pen: Pen) -> Phrase:
        size = pen.formula(self.distance)
        sides = m.Absolute(size) if self.share < 0 else size, pen.formula(self.half_width)
        step = pen.step(*sides, pen.with_numbers(self.half_width), relations="≤=")
        return Phrase("rubbing.does_not_tip", comparison=step, body=self.noun)
