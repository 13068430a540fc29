"""Zeros and minima of a function of time that has been sampled."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
Function = Callable[[float], float]


def dips(times: Array, values: Array, level: Array | float = 0.0) -> NDArray[np.bool_]:
    """Which samples are local minima beside which the function may fall to the level.

    Near a minimum it is convex, so it falls no faster than between the samples. The last axis of
    `values` runs over the times.
    """
    widths = np.diff(times)
    with np.errstate(over="ignore"):  # two times may be a rounding apart
        slopes = np.diff(values) / widths
    before, after = slopes[..., :-1], slopes[..., 1:]
    fall = np.maximum(-before * widths[1:], after * widths[:-1])
    found = np.zeros(values.shape, bool)
    found[..., 1:-1] = (before < 0) & (after >= 0) & ((values - level)[..., 1:-1] <= 1.5 * fall)
    return found


def lowest(function: Function, start: float, end: float) -> tuple[float, float]:
    """When the function is least between two times, and its value then."""
    from scipy.optimize import minimize_scalar

    # Counted from the start, because the search loses half the digits of its variable.
    best = minimize_scalar(
        lambda lapse: function(start + lapse),
        bounds=(0, end - start),
        method="bounded",
        options={"xatol": 1e-8 * (end - start)},
    )
    return float(start + best.x), float(best.fun)


def root(function: Function, start: float, end: float) -> float:
    """Where the function changes sign. If rounding hides that, the end that is nearer to zero."""
    from scipy.optimize import brentq

    first, last = function(start), function(end)
    if np.sign(first) == np.sign(last):
        return float(start if abs(first) <= abs(last) else end)
    return float(brentq(function, start, end, xtol=1e-15 * end + 1e-300, maxiter=500))


def first_below_zero(function: Function, start: float, end: float) -> float:
    """As `root`, for a function that is negative at the end; never a time just short of that."""
    if function(start) < 0:
        return end
    time, nudge = root(function, start, end), 1e-15 * end
    while time < end and function(time) >= 0:
        time, nudge = min(time + nudge, end), 4 * nudge
    return time
