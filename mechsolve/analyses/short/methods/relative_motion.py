"""Relative motion: each point of a body, or on a guide, from another whose motion is known."""

from mechsolve.analyses.short.laws import Position
from mechsolve.analyses.short.rigid import asked
from mechsolve.analyses.short.rigid.centres import offer_centres
from mechsolve.analyses.short.rigid.motions import ACCELERATION, VELOCITY, Motions
from mechsolve.analyses.short.rigid.relative import Relation
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.model.methods import Method
from mechsolve.model.shapes import Particle

_OF_RIGID_BODIES = {Method.RELATIVE_MOTION, Method.INSTANT_CENTRES}


def offer(sheet: Worksheet) -> None:
    for position in sheet.positions:
        offer_at(sheet, position)


def offer_at(sheet: Worksheet, position: Position) -> None:
    """A loop's rates come from here whatever the method, so its laws then belong to none."""
    methods = {answer.question.method for answer in sheet.asked}
    if not position.derivation or not _is_wanted(sheet, position, methods):
        return
    motions, has_rival = Motions(sheet, position), Method.INSTANT_CENTRES in methods
    for order in (VELOCITY, ACCELERATION):
        method = Method.RELATIVE_MOTION if has_rival and order == VELOCITY else None
        for reach in motions.others:
            sheet.offer(*Relation(motions, reach, order).laws(method))
    asked.tie(motions, lambda _, place, order: motions.of(place, order))
    if has_rival:
        offer_centres(motions)


def _is_wanted(sheet: Worksheet, position: Position, methods: set[Method | None]) -> bool:
    mechanism, page = position.basis.mechanism, sheet.page_at(position)
    if mechanism.has_loops or methods & _OF_RIGID_BODIES:
        return True
    bodies = mechanism.bodies.values()
    turns = any(page.turns(own.name) and not isinstance(own.shape, Particle) for own in bodies)
    return turns and None in methods and (mechanism.is_massless or mechanism.instant is not None)
