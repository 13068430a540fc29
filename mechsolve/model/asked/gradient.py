"""The gradient of the potentials that act at a point, which is minus their force."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from mechsolve.algebra.sums import Sum, exact, total
from mechsolve.algebra.vectors import Vec
from mechsolve.model import dimensions as dim
from mechsolve.model.asked.base import Letter, OfPoint
from mechsolve.model.asked.interfaces import Marks, Mechanics, Observed
from mechsolve.model.dimensions import Dimension
from mechsolve.model.faults import Fault
from mechsolve.model.fields import Place
from mechsolve.model.forces import Potential
from mechsolve.model.forces.cartesian import PLACE

if TYPE_CHECKING:
    from mechsolve.model.mechanism import Mechanism


class Gradient(OfPoint):
    kind = "gradient"

    def dimension(self, mechanism: Mechanism) -> Dimension:
        return dim.FORCE

    def formula(self, system: Mechanics) -> Vec:
        x, y, _ = gradient(system, self.subject)
        return Vec.in_frame((x, y))

    def second_opinion(self, seen: Observed) -> complex:
        at = seen.position(self.subject)
        return complex(*by_differences(seen, self.subject, np.array([at.real, at.imag, 0]))[:2])

    def letter(self, marks: Marks) -> Letter:
        return Letter("G", marks.of_point(self.subject))


def potentials(mechanism: Mechanism, place: Place) -> list[Potential]:
    point = mechanism.shape(place.body).point
    found = [own for own in mechanism.forces if isinstance(own, Potential)]
    found = [own for own in found if own.at.body == place.body]
    if not (found := [own for own in found if point(own.at.point) == point(place.point)]):
        raise Fault("no potential acts at this point", 'add a force of type = "potential" there')
    return found


def gradient(system: Mechanics, place: Place) -> list[Sum]:
    each = (own.gradient(system.kinematics) for own in potentials(system.mechanism, place))
    return list(map(total, zip(*each, strict=True)))


def by_differences(seen: Observed, place: Place, at: NDArray[np.float64]) -> NDArray[np.float64]:
    """By the five-point rule."""
    field = total(own.value for own in potentials(seen.mechanism, place))
    step = 1e-4 * (float(np.linalg.norm(at)) or 1.0)

    def rise(shift: NDArray[np.float64]) -> float:
        ends = (
            dict(zip(PLACE, map(exact, (at + own).tolist()), strict=True))
            for own in (shift, -shift)
        )
        ahead, behind = (seen.number(field.subs(own)) for own in ends)
        return ahead - behind

    return np.array([(8 * rise(own) - rise(2 * own)) / (12 * step) for own in np.eye(3) * step])
