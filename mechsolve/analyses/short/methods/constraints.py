"""The kinematics that every method may use: inputs, cords and gears, and closed loops."""

from mechsolve.algebra.rates import with_rates
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.tidy import size
from mechsolve.algebra.trig import QUARTER, quarter_turns
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.short.laws import Law, Position
from mechsolve.analyses.short.methods import relative_motion
from mechsolve.analyses.short.rigid.motions import words
from mechsolve.analyses.short.sheet import Worksheet, sentence
from mechsolve.derive.derivation import Derivation
from mechsolve.derive.newton_euler.loops import vector_loop
from mechsolve.model.linkage import Linkage


def offer(sheet: Worksheet) -> None:
    for position in sheet.positions:
        mechanism = position.basis.mechanism
        given = with_rates(own.coordinate for own in mechanism.given)
        if instant := mechanism.instant:
            given += with_rates(instant.held)
            for name in instant.unplaced:
                sheet.change(Sum.of(name), stated=False)
        for name, law in mechanism.time_functions.items():
            if name in given:
                continue  # `straight_line` has its laws, or the instant its values
            left, right = sheet.at(position, Sum.of(name)), sheet.at(position, law)
            sheet.offer(Law(left, right, cost=1 + size(right) / 10))
        offer_at(sheet, position)


def offer_at(sheet: Worksheet, position: Position) -> None:
    if derivation := position.derivation:
        _couplings(sheet, position, derivation)
        _loops(sheet, position, derivation)
    if position.actual:
        relative_motion.offer_at(sheet, position)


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
    """One point is reached by two ways. Across a guide, its travel drops out."""
    linkage = derivation.mechanism
    for index, closure in linkage.closures.items() if isinstance(linkage, Linkage) else ():
        loop = vector_loop(derivation.newton_euler.movement, index, closure)
        reason = sentence("loop", point=sheet.page_at(position).point(closure.ends[1]))
        axes = {ZERO: sentence("along", axis="x"), QUARTER: sentence("along", axis="y")}
        for _, angle in (own for way in loop.ways for s in way for own in s.leg.velocity):
            if quarter_turns(angle)[0]:
                axes |= {angle: words("along_guide"), angle + QUARTER: words("across_guide")}
        for angle, quoted in axes.items():
            sides = (own.dot(Vec.unit(angle)) for own in loop.sides("position"))
            left, right = (sheet.at(position, side) for side in sides)
            sheet.offer(Law(left, right, quoted=quoted, reason=reason, cost=1.5))
