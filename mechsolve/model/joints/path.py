"""A bead on a wire."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Annotated, Self

from sympy import Expr, Symbol, cosh, exp, sinh

from mechsolve.algebra.functions import plain_sympy
from mechsolve.algebra.rates import ddot, dot
from mechsolve.algebra.sums import (
    ONE,
    Sum,
    common_factor,
    hold,
    is_root,
    power_of,
    root,
    symbols_in,
)
from mechsolve.algebra.tidy import shortest, simplest, tidy
from mechsolve.algebra.trig import QUARTER
from mechsolve.algebra.vectors import Vec
from mechsolve.model.contacts import MayLetGo
from mechsolve.model.dimensions import ANGLE, LENGTH
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Coordinate, read, worked_out
from mechsolve.model.interfaces import Pose, Reaction, Support, Travel, Turn
from mechsolve.model.joints.base import COUPLE, Freedom
from mechsolve.model.joints.rough import Rough
from mechsolve.model.shapes import Shape


class Path(Rough, MayLetGo):
    kind = "path"
    coordinate: Coordinate
    curve: Annotated[tuple[Sum, Sum], read(lambda reader, raw: reader.curve(raw))]
    by_angle: bool = worked_out(False)  # follows from the curve's dimensions
    forward: int = worked_out(1)  # -1 if the slip counts as positive where the coordinate falls

    def freedoms(self) -> tuple[Freedom, ...]:
        return (Freedom(self.coordinate, ANGLE if self.by_angle else LENGTH),)

    def settled(self, body: Shape, number: Callable[[Sum], float]) -> Self:
        if not any(self._derivative(1)):
            hint = f"write the curve's x and y as functions of {self.coordinate}"
            raise Fault(f"the curve does not depend on {self.coordinate}", hint, ("curve",))
        return super().settled(body, number)

    def pose(self, parent_angle: Sum, body: Shape) -> Pose:
        return Pose(Vec.in_frame(self.curve, parent_angle), parent_angle)

    def slip(self, body: Shape) -> Sum:
        return self.arc_rate() * dot(self.coordinate) * self.forward

    def travel(self, parent: Turn, body: Shape) -> Travel:
        place, slope, bend = (self.derivative(order, parent.angle) for order in range(3))
        speed, gain = Sum.of(dot(self.coordinate)), Sum.of(ddot(self.coordinate))
        return Travel(parent, parent, place, slope * speed, slope * gain + bend * speed**2)

    def support(self, parent: Turn, body: Shape) -> Support:
        tangent = self.derivative(1, parent.angle) * self.arc_rate() ** -1
        normal = tangent.left() * self.facing
        return Support((tangent, normal), (Reaction("N", normal), COUPLE))

    def unit_friction(self, parent: Turn, body: Shape) -> Reaction:
        return Reaction("f", -self.support(parent, body).axes[0] * self.forward)

    def drives(self, parent: Turn, body: Shape) -> tuple[Reaction, ...]:
        return (Reaction("P", self.support(parent, body).axes[0] * self.arc_rate() ** -1),)

    def arc_rate(self) -> Sum:
        """The length of wire for each unit of the coordinate."""
        return _length(*self._derivative(1), self.coordinate)

    def intrinsic(self) -> tuple[Sum, Sum, Sum]:
        """Relative to the wire: the speed, and the acceleration along it and along the normal."""
        (dx, dy), (ddx, ddy) = self._derivative(1), self._derivative(2)
        speed, arc = Sum.of(dot(self.coordinate)), self.arc_rate()
        along, across = (
            shortest(tidy(part), simplest(part, {})) / arc * speed**2
            for part in (dx * ddx + dy * ddy, dx * ddy - dy * ddx)
        )
        along = min(tidy(along), tidy(arc.diff(self.coordinate) * speed**2), key=len)
        # Written as s'²/s', so that its product with s' holds no root.
        stretch = Sum.of((arc**2).expr) / arc if any(map(is_root, arc.atoms)) else arc
        return arc * speed, stretch * ddot(self.coordinate) + along, across * self.facing

    def radial_angle(self) -> Sum | None:
        """Of the radius to the bead, if the wire is a circle and the coordinate is its angle."""
        outward = -Vec.in_frame(self._derivative(2))
        for sense, quarters in product((1, -1), range(4)):
            angle = Sum.of(self.coordinate) * sense + QUARTER * quarters
            radius = outward.dot(Vec.unit(angle))
            steady = radius and not radius.negative and not radius.has([self.coordinate])
            if steady and not outward.cross(Vec.unit(angle)):
                return angle
        return None

    def derivative(self, order: int, frame: Sum) -> Vec:
        """A derivative of the curve. On a circle, what turns is written along and across it."""
        x, y = self._derivative(order)
        if (angle := self.radial_angle()) is None:
            return Vec.in_frame((x, y), frame)
        turning = Vec.in_frame((x.part_with([self.coordinate]), y.part_with([self.coordinate])))
        radial = turning.dot(Vec.unit(angle)), turning.dot(Vec.unit(angle + QUARTER))
        centre = Vec.in_frame((tidy(x - turning.x), tidy(y - turning.y)), frame)
        return centre + Vec.in_frame(radial, frame + angle)

    def _derivative(self, order: int) -> tuple[Sum, Sum]:
        x, y = (part.opened([self.coordinate]) for part in self.curve)
        for _ in range(order):
            x, y = x.diff(self.coordinate), y.diff(self.coordinate)
        return x, y


@cache
def _length(dx: Sum, dy: Sum, coordinate: Symbol) -> Sum:
    """sqrt(dx² + dy²), with the factors that cannot change sign taken out of the root."""
    monomials = [dict(monomial) for part in (dx, dy) for monomial in part.terms]
    outside = ONE
    for atom in dx.atoms | dy.atoms:
        if is_root(atom) or _is_positive(atom):
            outside *= power_of(atom, min(monomial.get(atom, 0) for monomial in monomials))
    # SymPy's product turns the square of a root into its radicand.
    squared = tidy(Sum.of(((dx**2 + dy**2) / outside**2).expr).opened())
    in_cosh = squared.rewrite(
        lambda a, p: Sum.of(cosh(*a.args)) ** 2 - 1 if isinstance(a, sinh) and p == 2 else None
    )
    squared = shortest(squared, in_cosh)
    # The catenary's is the square of a sum of exponentials.
    if len(dy) == 2 and all(isinstance(atom, exp) for atom in dy.atoms):
        mirrored = Sum((monomial, max(c, -c)) for monomial, c in dy.terms.items())
        if not tidy(mirrored**2 - squared * outside**2):
            return hold(mirrored)
    ((shared, _),) = common_factor(squared).terms.items()
    steady = [(a, p) for a, p in shared if p > 1 and coordinate not in symbols_in(a)]
    positive = [(a, p) for a, p in shared if abs(p) > 1 and _is_positive(a)]
    halved = Sum([(frozenset((a, int(p / 2)) for a, p in steady + positive), 1)])
    return outside * halved * root(squared / halved**2)


def _is_positive(atom: Expr) -> bool:
    """Such as an exponential, for any real values of its symbols."""
    return isinstance(atom, exp | cosh) or bool(symbols_in(atom) and plain_sympy(atom).is_positive)
