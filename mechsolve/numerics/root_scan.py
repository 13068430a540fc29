"""The roots of a function that is dear to evaluate, and has no value in some places.

It gives NaN where it has no value, and -inf where it is only known to be past its root.
"""

import math
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

Function = Callable[[float], float]

NONE = 1e-9  # of the values nearby: less than this is zero
_INSIDE = (
    3e-7  # by which a limit stays short of its edge, since right there nothing is reproducible
)
_MOST_STEPS = 45


class Place(Enum):
    PLAIN = auto()
    LIMIT = auto()  # the function tends to zero, and has no value beyond
    RANGE = auto()  # it stays zero beyond


class Root(NamedTuple):
    x: float
    place: Place = Place.PLAIN


class _Gap(Exception):
    """A point with no value, between two that have one."""

    def __init__(self, x: float) -> None:
        self.x = x


def roots_between(function: Function, a: float, b: float) -> Iterator[Root]:
    """Between neighbours of a scan, and at either."""
    if not math.isfinite(function(a)) or abs(function(a)) < abs(function(b)) < math.inf:
        a, b = b, a
    far, near = function(a), function(b)
    if not math.isfinite(far) or not far:
        if far == 0 and not math.isfinite(near):
            yield Root(a)
    elif not math.isfinite(near):
        yield from _toward_edge(function, a, b)
    elif abs(near) <= NONE * abs(far):
        if _stays_zero(function, b, a - b, abs(far)):
            yield from _start_of_range(function, a, b)
        else:
            yield Root(b)
    elif far * near < 0:
        yield from _bracketed(function, a, b)


def roots_in_dip(function: Function, a: float, middle: float, b: float) -> Iterator[Root]:
    """Where the middle one of three values of one sign is the nearest to zero."""
    from scipy.optimize import minimize_scalar

    sign, size = math.copysign(1, function(middle)), min(abs(function(a)), abs(function(b)))
    crossings = []

    def height(x: float) -> float:
        value = function(x) * sign / size
        if -math.inf < value < 0:
            crossings.append(x)
            raise StopIteration
        return value**2 if math.isfinite(value) else 1.0

    try:
        best = minimize_scalar(height, (a, middle, b), options={"xtol": 1e-9, "maxiter": 30})
    except StopIteration:
        for end in (a, b):
            yield from roots_between(function, end, crossings[0])
        return
    if best.fun < 1e-12:
        yield from _at_zero(function, a, float(best.x), b)


def _bracketed(function: Function, a: float, b: float) -> Iterator[Root]:
    from scipy.optimize import brentq

    def defined(x: float) -> float:
        if not math.isfinite(value := function(x)):
            raise _Gap(x)
        return value

    try:
        x = float(
            brentq(defined, a, b, xtol=1e-14 * abs(b - a), rtol=1e-12, maxiter=60, disp=False)
        )
    except _Gap as gap:
        for end in (a, b):
            yield from _toward_edge(function, end, gap.x)
        return
    # A jump and a pole change the sign too.
    if abs(function(x)) <= 1e-6 * max(abs(function(a)), abs(function(b))):
        yield from _at_zero(function, a, x, b)


def _at_zero(function: Function, a: float, x: float, b: float) -> Iterator[Root]:
    if _stays_zero(function, x, b - a, min(abs(function(a)), abs(function(b)))):
        for end in (a, b):
            yield from _start_of_range(function, end, x)
    else:
        yield Root(x)


def _stays_zero(function: Function, x: float, width: float, size: float) -> bool:
    return any(abs(function(x + width * share)) <= 1e-11 * size for share in (1e-4, -1e-4))


def _start_of_range(function: Function, outside: float, inside: float) -> Iterator[Root]:
    least = 1e-11 * abs(function(outside))

    def before(x: float) -> float:
        return -math.inf if abs(function(x)) <= least else function(x)

    for root in _toward_edge(before, outside, inside):
        yield Root(root.x, Place.RANGE)


def _toward_edge(function: Function, good: float, bad: float) -> Iterator[Root]:
    """The root may lie before the place where the values end, or at that very place."""
    points = [(good, function(good))]
    size, width = abs(points[0][1]), abs(bad - good)
    certain = function(bad) == -math.inf
    share, vain = 1.0, 0  # of the way to the estimate; and the steps that have promised nothing
    for _ in range(_MOST_STEPS):
        value, estimate = points[-1][1], _extrapolated(points[-3:])
        rounding = max(abs(good), 1e-3 * width)
        if len(points) > 1 and (
            abs(value) <= NONE * size or abs(estimate - good) <= 1e-9 * rounding
        ):
            inward = math.copysign(_INSIDE * rounding, points[0][0] - good)
            yield from _at_edge(function, good, inward, size)
            return
        if abs(bad - good) <= 1e-10 * rounding:
            return
        ahead = (estimate - good) / (bad - good)
        vain = 0 if 0 < ahead < 1.5 else vain + 1
        if not certain and vain > (6 if len(points) < 2 or abs(value) < abs(points[-2][1]) else 2):
            return
        x = good + (bad - good) * (min(ahead, 1) * share if 0 < ahead < 1.05 else 0.5)
        x = (good + bad) / 2 if x == bad else x
        found = function(x)
        if not math.isfinite(found):
            bad, share = x, 0.999 if share == 1 else share**30
            certain |= found == -math.inf
            share = max(share, 0.5)
        elif found * value < 0 and abs(found) > NONE * size:
            yield from _bracketed(function, good, x)
            return
        else:
            good, share = x, 0.999 if share < 1 else share
            points.append((x, found))


def _extrapolated(points: list[tuple[float, float]]) -> float:
    """To zero, with x as a polynomial in the value. So a square root is met as well as a line."""
    values = [value for _, value in points]
    if len(points) < 2 or len(set(values)) < len(values):
        return math.nan
    last = points[-1][0]
    return last + sum(
        (x - last) * math.prod(other / (other - value) for other in values if other != value)
        for x, value in points
    )


def _at_edge(function: Function, good: float, inward: float, size: float) -> Iterator[Root]:
    if abs(function(good + inward)) <= 1e-4 * size:  # it falls as a line does, and not as a root
        yield Root(good)
    elif abs(function(good + inward)) <= 1e-2 * size:
        yield Root(good + inward, Place.LIMIT)
