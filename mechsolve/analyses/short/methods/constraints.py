"""The kinematics that every method may use: inputs, cords and gears, and closed loops."""

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import Sum
from mechsolve.algebra.tidy import size, tidy
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.sheet import Worksheet, sentence
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.newton_euler.loops import ORDERS, vector_loop
from mechsolve.model.linkage import Linkage


def offer(sheet: Worksheet) -> None:
    for position in sheet.positions:
        mechanism = position.basis.mechanism
        given = with_rates(own.coordinate for own in mechanism.given)
        for name, law in mechanism.time_functions.items():
            if name in given:
                continue  # `straight_line` has its laws
            left, right = sheet.at(position, Sum.of(name)), sheet.at(position, law)
            sheet.offer(Law(left, right, cost=1 + size(right) / 10))
        offer_at(sheet, position)


def offer_at(sheet: Worksheet, position: Position) -> None:
    if derivation := position.derivation:
        _couplings(sheet, position, derivation)
        _loops(sheet, position, derivation)


def _couplings(sheet: Worksheet, position: Position, derivation: Derivation) -> None:
    kinds = sorted(
        {
            "belt" if getattr(own, "slip_speed", None) else own.kind
            for own in derivation.mechanism.constraints
        }
    )
    if kinds == ["cord"]:
        return  # its length is offered as it stands
    for name, value in derivation.newton_euler.relations.items():
        left, right = sheet.at(position, Sum.of(name)), sheet.at(position, value)
        sheet.offer(Law(left, right, quoted=sentence("coupled", kinds=tuple(kinds)), cost=0.8))


def _loops(sheet: Worksheet, position: Position, derivation: Derivation) -> None:
    """One point is reached by two ways, which must agree in x and in y."""
    linkage = derivation.mechanism
    for index, closure in linkage.closures.items() if isinstance(linkage, Linkage) else ():
        loop = vector_loop(derivation.newton_euler.movement, index, closure)
        point = sheet.page_at(position).point(closure.ends[1])
        for order in ORDERS:
            first, second = loop.sides(order)
            reason = sentence("loop", order=order, point=point)
            for axis, sides in (("x", (first.x, second.x)), ("y", (first.y, second.y))):
                left, right = (sheet.at(position, tidy(side)) for side in sides)
                quoted = sentence("along", axis=axis)
                sheet.offer(Law(left, right, quoted=quoted, reason=reason, cost=2.5))
