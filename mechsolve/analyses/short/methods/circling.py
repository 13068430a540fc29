"""The balances of a particle in a turning plane, whose inertia has a term toward the axis."""

import cmath
from collections.abc import Iterator

from mechsolve.algebra.steps import Equation
from mechsolve.algebra.sums import ZERO, hold, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.vectors import RIGHT, UP
from mechsolve.analyses.mechanism_page import Noun
from mechsolve.analyses.short.laws import Law, Position, Turning
from mechsolve.analyses.short.sheet import Worksheet, sentence
from mechsolve.derive.newton_euler.free_bodies import Balance, FreeBody
from mechsolve.document.words import Phrase
from mechsolve.model.methods import Method


def balances(
    sheet: Worksheet, position: Position, free: FreeBody, noun: Noun | None
) -> Iterator[Law]:
    """Toward the axis and upward; and along a slanting joint's own axes, which may be shorter."""
    assert position.derivation
    movement, body = position.derivation.newton_euler.movement, free.body
    plane, values = movement.mechanism.turning, sheet.values_at(position)
    assert plane
    gain = movement.acceleration(body.com) - RIGHT * plane.inward(movement, body.com)
    inertia = gain * hold(body.shape.mass)
    outward = -1 if sheet.value(sheet.at(position, plane.reach(movement, body.com))) < 0 else 1
    axes = [(-RIGHT * outward, "n", 1.0), (UP, "y", 1.0)]
    own = (balance.axis for balance in free.balances if balance.axis is not None)
    for axis, mark in zip(own, ("x'", "y'"), strict=False):
        if axis.x and axis.y:
            axes.append((axis, mark, 1.05))
    for axis, mark, cost in axes:
        balance = Balance(Equation(ZERO, ZERO), ZERO, axis)
        left = sheet.at(position, tidy(total(map(balance.share, free.loads))))
        right, heading = sheet.at(position, inertia.dot(axis)), axis.at(values)
        if right.negative and mark != "n":
            left, right, heading = -left, -right, -heading
        quoted = sentence("forces", body=noun, axis=mark, moves=bool(right))
        yield Law(left, right, Method.FORCE_ACCELERATION, quoted, cmath.phase(heading), cost=cost)
    for balance in (own for own in free.balances if own.pivot is not None):
        assert balance.pivot is not None and free.moment_point
        arm = (movement.position(body.com) - balance.pivot).held()
        left = sheet.at(position, tidy(total(map(balance.share, free.loads)))) * balance.sense
        right, sense = sheet.at(position, arm.cross(inertia)), Turning.CCW
        if right.negative:
            left, right, sense = -left, -right, Turning.CW
        letter = sheet.page_at(position).letter(free.moment_point)
        quoted = Phrase("space.moments", body=noun, point=letter)
        yield Law(left, right, Method.FORCE_ACCELERATION, quoted, sense, cost=1.05)
