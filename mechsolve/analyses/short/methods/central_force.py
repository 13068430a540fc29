"""A particle under a central force sweeps out equal areas: r v_θ keeps its value."""

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum, hold
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.document.words import Phrase
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Polar
from mechsolve.model.mechanism import Body
from mechsolve.model.shapes import Particle


def offer(sheet: Worksheet) -> None:
    start, mechanism = sheet.start, sheet.start.basis.mechanism
    later = [own for own in sheet.positions if own.run and own.basis is start.basis]
    for body in mechanism.bodies.values():
        if later and _feels_no_moment(start, body):
            reason, first = Phrase("central.conserved"), _moment_of_velocity(sheet, start, body)
            for position in later:
                second = _moment_of_velocity(sheet, position, body)
                sheet.offer(Law(first, second, reason=reason))


def _feels_no_moment(start: Position, body: Body) -> bool:
    mechanism, derivation = start.basis.mechanism, start.derivation
    is_free = isinstance(body.joint, Polar) and isinstance(body.shape, Particle)
    if not (derivation and is_free and body.parent == GROUND) or mechanism.children(body.name):
        return False
    row = derivation.rows.get(body.joint.freedoms()[1].coordinate)
    return row is not None and not (row.internal or row.applied or mechanism.constraints)


def _moment_of_velocity(sheet: Worksheet, position: Position, body: Body) -> Sum:
    radius, angle = (own.coordinate for own in body.joint.freedoms())
    mark = "theta" if sheet.at(position, Sum.of(dot(radius))) else ""
    across = sheet.quantity(position, Sum.of(radius) * dot(angle), Letter("v", mark), dim.SPEED)
    sheet.offer(Law(across, sheet.at(position, Sum.of(radius) * dot(angle)), cost=0.5))
    return hold(sheet.at(position, Sum.of(radius))) * across
