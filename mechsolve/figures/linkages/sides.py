"""The terms of the relative-motion equations by name. Each is one side of a polygon."""

from dataclasses import replace
from typing import NamedTuple

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.derive.newton_euler.loops import Loop, Stretch, Way, way_to
from mechsolve.document.mathematics import Font, Name, Script
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.figures.trees.terms import Order
from mechsolve.model.fields import GROUND, Place

_KINDS: dict[str, tuple[str, ...]] = {
    Order.VELOCITY: ("tangential", "relative"),
    Order.ACCELERATION: ("centripetal", "tangential", "Coriolis", "relative"),
}
_MARKS = {"centripetal": "n", "tangential": "t", "Coriolis": "c"}


class Side(NamedTuple):
    name: Name  # it means the vector
    kind: str
    vector: Vec
    stretch: Stretch
    arrives: Name | None  # the letter of the point whose motion is complete at its head

    @property
    def size(self) -> Sum | None:
        """Up to its sign, if it is one term."""
        (size, _), *others = self.vector.held().parts
        return None if others else -size if size.negative else size


def position_name(drawing: LinkageContext, stretch: Stretch) -> Name:
    start, end = (drawing.letter(place) or "0" for place in (stretch.start, stretch.end))
    return Name("r", (end, "/", start), font=Font.BOLD, means=stretch.leg.offset)


def loop_sides(drawing: LinkageContext, loop: Loop, order: str) -> list[list[Side]]:
    """Where both ways are one swing about a fixed pivot, only the pivots tell their terms apart."""
    alike = all(len([s for s in way if s.terms(Order.VELOCITY)]) == 1 for way in loop.ways)
    swings = all(
        not stretch.leg.velocity or not stretch.leg.frame.omega
        for way in loop.ways
        for stretch in way
    )
    return [sides_of(drawing, way, order, alike and swings) for way in loop.ways]


def sides_to(drawing: LinkageContext, place: Place, order: str) -> list[Side]:
    return sides_of(drawing, way_to(drawing.movement, place), order)


def sides_of(
    drawing: LinkageContext, way: Way, order: str, with_pivots: bool = False
) -> list[Side]:
    """A point that slides in a turning frame passes a point of that frame, named with a prime."""
    sides, zeros = [], drawing.worked.analysis.unaccelerated
    for stretch in way:
        end = drawing.letter(stretch.end)
        fixed = stretch.start.body == GROUND or not drawing.movement.velocity(stretch.start)
        fixed &= not (with_pivots and bool(stretch.leg.frame.omega))
        start = () if fixed else ("/", drawing.letter(stretch.start) or "guide")
        passes = bool(stretch.leg.velocity and stretch.leg.frame.omega)
        passed = end and replace(end, sup="'")
        own = []
        for kind in _KINDS[order]:
            terms = (term.vector for term in stretch.terms(order) if term.kind == kind)
            if vector := vector_sum(terms).subs(zeros):
                marks: Script = ((passed or "'") if passes else end or "", *start)
                if passes and kind in ("relative", "Coriolis"):
                    marks = (end or "", "/", passed or "'")
                raised = _MARKS.get(kind, "") if order == Order.ACCELERATION else ""
                name = Name(order[0], marks, raised, Font.BOLD, means=vector)
                own.append(Side(name, kind, vector, stretch, None))
        carried = [k for k, side in enumerate(own) if side.kind in ("centripetal", "tangential")]
        if passes and carried:
            own[carried[-1]] = own[carried[-1]]._replace(arrives=passed)
        sides += [*own[:-1], *(side._replace(arrives=end) for side in own[-1:])]
    return sides
