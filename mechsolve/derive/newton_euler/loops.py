"""Vector loops: two ways from the ground to one point, and the motion along each."""

from dataclasses import dataclass
from typing import NamedTuple

from mechsolve.algebra.sums import ZERO
from mechsolve.algebra.vectors import Vec, vector_sum
from mechsolve.derive.newton_euler.movement import Leg, RelativeKinematics, Term
from mechsolve.model.constraints import Closure
from mechsolve.model.fields import GROUND, Place

ORDERS = ("position", "velocity", "acceleration")


class Stretch(NamedTuple):
    """A leg, with the points that it joins."""

    leg: Leg
    start: Place
    end: Place

    def terms(self, order: str) -> list[Term]:
        return list(getattr(self.leg, f"{order}_terms")())


Way = tuple[Stretch, ...]


@dataclass(frozen=True, eq=False)
class Loop:
    index: int  # among the constraints
    closure: Closure
    shared: Way  # from the ground to where the two ways part
    ways: tuple[Way, Way]  # from there; the first holds the input if either does

    def sides(self, order: str) -> tuple[Vec, Vec]:
        first, second = (
            vector_sum(term.vector for stretch in way for term in stretch.terms(order))
            for way in self.ways
        )
        return first, second

    def residual(self, order: str) -> Vec:
        first, second = self.sides(order)
        return first - second


def vector_loop(movement: RelativeKinematics, index: int, closure: Closure) -> Loop:
    start, end = closure.ends
    bridge = Leg.of(start.body, closure.bridge(movement.turns[start.body]))
    first = _joined(way_to(movement, start), Stretch(bridge, start, end))
    second = way_to(movement, end)
    if _input_rank(movement, second) < _input_rank(movement, first):
        first, second = second, first
    count = 0
    while count < min(len(first), len(second)) and _same(first[count], second[count]):
        count += 1
    return Loop(index, closure, first[:count], _from_one_pivot(first[count:], second[count:]))


def way_to(movement: RelativeKinematics, place: Place) -> Way:
    mechanism, turn = movement.mechanism, movement.turns[place.body]
    way: Way = ()
    anchor = Place(GROUND)
    if place.body != GROUND:
        body = mechanism.bodies[place.body]
        anchor = body.anchor
        slide = Stretch(Leg.of(body.name, movement.travels[body.name]), body.joint.to, anchor)
        way = _joined(way_to(movement, body.joint.to), slide)
    (x, y), (x0, y0) = (mechanism.shape(place.body).point(p.point) for p in (place, anchor))
    arm = Vec.in_frame((x - x0, y - y0), turn.angle)
    return _joined(way, Stretch(Leg(place.body, turn, arm), anchor, place))


def _joined(way: Way, new: Stretch) -> Way:
    """Stretches in frames that turn alike are one, as are two fixed ones."""
    if not new.leg.offset:
        return way
    if way:
        last, leg = way[-1].leg, new.leg
        turning = leg.frame.omega != ZERO and last.frame.omega == leg.frame.omega
        if turning or (_is_rigid(last) and _is_rigid(leg)):
            return (
                *way[:-1],
                Stretch(leg.after(last)._replace(body=last.body), way[-1].start, new.end),
            )
    return (*way, new)


def _is_rigid(leg: Leg) -> bool:
    return not leg.frame.omega and not leg.velocity


def _same(first: Stretch, second: Stretch) -> bool:
    return first.leg.body == second.leg.body and not first.leg.offset - second.leg.offset


def _input_rank(movement: RelativeKinematics, way: Way) -> int:
    """The place, in the order of the coordinates, of the first one that moves the way."""
    order = movement.mechanism.print_order
    offset = vector_sum(stretch.leg.offset for stretch in way)
    moving = [k for k, q in enumerate(order) if offset.x.has([q]) or offset.y.has([q])]
    return min(moving, default=len(order))


def _from_one_pivot(first: Way, second: Way) -> tuple[Way, Way]:
    """Start both ways at the first one's fixed pivot, so that the frame is a single vector."""
    if not first or first[0].leg.body != GROUND or not _is_rigid(first[0].leg):
        return first, second
    pivot = first[0]
    back = Stretch(pivot.leg._replace(offset=-pivot.leg.offset), pivot.end, pivot.start)
    rejoined: Way = (back,)
    for stretch in second:
        rejoined = _joined(rejoined, stretch)
    return first[1:], tuple(stretch for stretch in rejoined if stretch.leg.offset)
