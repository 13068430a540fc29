"""What a linkage's printed distances and rates of turning stand for.

The sections work with the vector loops. These come from Lagrange's side, by differentiation.
"""

import cmath
import math

import numpy as np

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.analyses.linkages.page import LinkagePage
from mechsolve.derive.loops.pairs import Link
from mechsolve.document.mathematics import Meaning
from mechsolve.figures.trees.terms import Order
from mechsolve.model.fields import Place
from mechsolve.verify.reading import Point, meant


def motion_of(page: LinkagePage, place: Place, order: str) -> Vec:
    return getattr(page.derivation.lagrange.configuration, order)(place)


def between(page: LinkagePage, start: Place, end: Place, order: str = Order.POSITION) -> Vec:
    return motion_of(page, end, order) - motion_of(page, start, order)


def turning_of(page: LinkagePage, link: Link, order: str) -> Sum:
    """A link's counter-clockwise ω or α. That of a light link follows from its two ends."""
    if isinstance(link, int):
        ends = page.linkage.closures[link].ends
        span, relative = between(page, *ends), between(page, *ends, order)
        length = page.linkage.closures[link].length  # type: ignore[attr-defined]
        return (span.x * relative.y - span.y * relative.x) / length**2
    configuration = page.derivation.lagrange.configuration
    omega = configuration.rate(configuration.angle(link))
    return omega if order == Order.VELOCITY else configuration.rate(omega)


def size_of(means: Meaning) -> Meaning:
    """Of a number or a vector."""
    return lambda point: float(np.linalg.norm(meant(means, point).value))


def angle_near(printed: float, vector: Vec) -> Meaning:
    """The vector's direction, in the same turn as the angle that is printed."""

    def meaning(point: Point) -> float:
        return printed + math.remainder(cmath.phase(vector.at(point)) - printed, math.tau)

    return meaning
