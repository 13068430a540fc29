"""Ties a question about a point's motion to the letters that the working has for it."""

import cmath
from collections.abc import Callable, Sequence

from mechsolve.algebra.sums import Sum, root, total
from mechsolve.analyses.questions.solver import Answer
from mechsolve.analyses.short.asked import Part, Target
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.marks import LINEAR
from mechsolve.analyses.short.rigid.motions import ACCELERATION, VELOCITY, Motions, Piece, along
from mechsolve.analyses.short.sheet import Worksheet, signed_letter
from mechsolve.model.asked import Acceleration, Speed, Velocity, base
from mechsolve.model.asked.component import Component, Measure
from mechsolve.model.fields import Place

Pieces = Callable[[Answer, Place, int], Sequence[Piece]]


def tie(motions: Motions, pieces_of: Pieces) -> None:
    """A piston's velocity is then its one letter, and not two components of which one is 0."""
    sheet = motions.sheet
    for answer, (position, target) in sheet.asked.items():
        asked = answer.found.quantity
        inner = asked.of if isinstance(asked, Component) else asked
        if position is not motions.position or not isinstance(
            inner, Velocity | Speed | Acceleration
        ):
            continue
        order = ACCELERATION if isinstance(inner, Acceleration) else VELOCITY
        pieces = () if inner.relative_to else pieces_of(answer, inner.subject, order)
        if not pieces:
            continue
        if isinstance(asked, Component) or (isinstance(asked, Speed) and pieces[1:]):
            _offer_measure(motions, asked, target.parts[0], pieces)
        elif sheet.has_numbers and all(_is_found(sheet, position, own.size) for own in pieces):
            sheet.asked[answer] = position, _target(motions, inner, order, pieces)
        elif not target.parts[1:]:
            _offer_measure(motions, asked, target.parts[0], pieces)


def _is_found(sheet: Worksheet, position: Position, size: Sum) -> bool:
    name = signed_letter(size)
    return name is not None and sheet.variables[name].position is position


def _target(motions: Motions, asked: base.Relative, order: int, pieces: Sequence[Piece]) -> Target:
    sheet = motions.sheet
    if isinstance(asked, Speed):
        size = pieces[0].size
        return Target((Part(-size if sheet.value(size) < 0 else size),))
    parts = tuple(
        Part(own.size * sign, cmath.phase(cmath.rect(sign, sheet.value(own.angle))))
        for own in pieces
        for sign in [-1 if own.size.negative else 1]
    )
    if not parts[1:]:
        return Target(parts)
    letter = base.Letter(LINEAR[order], motions.mark(asked.subject))
    length = base.size(motions.true(asked.subject, order))
    size = motions.letter(length, order, letter, None)
    return Target(parts, size if size.lone_symbol is not None else None)


def _offer_measure(
    motions: Motions, asked: base.Quantity, part: Part, pieces: Sequence[Piece]
) -> None:
    """A size or a component, from the pieces."""
    sheet, measure = motions.sheet, asked.part if isinstance(asked, Component) else None
    if isinstance(asked, Speed) or measure is Measure.SIZE:
        value = motions.at(root(total(own.size**2 for own in pieces)))
    elif isinstance(part.positive, float):
        shares = [cmath.rect(1, sheet.value(own.angle) - part.positive).real for own in pieces]
        if all(abs(share - round(share)) < 1e-9 for share in shares):
            value = total(own.size * round(k) for own, k in zip(pieces, shares, strict=True))
        elif isinstance(asked, Component) and (
            measure in (Measure.X, Measure.Y) or isinstance(measure, Sum)
        ):
            ((sign, angle),) = motions.lettered(asked.axis(motions.position.basis.system))
            way = cmath.rect(sheet.value(sign), sheet.value(angle) - part.positive).real
            value = along(pieces, angle) * sign * round(way)
        else:
            return
    else:
        return
    sheet.offer(Law(part.shown, value, cost=0.4))
