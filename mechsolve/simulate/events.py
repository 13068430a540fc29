"""Moments in a trajectory: where a quantity crosses zero, and where it is greatest."""

import numpy as np

from mechsolve.algebra.sums import Sum
from mechsolve.simulate.trajectory import Trajectory


def first_zero(trajectory: Trajectory, value: Sum, falling: bool = False) -> float | None:
    """The first time after the start at which the value changes sign.

    With `falling`, the first time at which it is negative, which may be the start itself.
    """
    from scipy.optimize import brentq

    (history,) = trajectory.history([value])
    signs = np.sign(np.where(abs(history) > 1e-9 * abs(history).max(), history, 0))
    if not signs.any():
        return None
    start = np.flatnonzero(signs)[0]
    if falling and signs[start] < 0:
        return 0.0
    changed = np.flatnonzero(signs == -signs[start])
    if not changed.size:
        # A body that friction stops reaches zero speed and stays there.
        rests = np.flatnonzero(signs)[-1] + 1
        later = [s.start for s in trajectory.segments if s.start > trajectory.times[rests - 1]]
        return later[0] if later and rests < len(signs) and not falling else None
    before = np.flatnonzero(signs[: changed[0]])[-1]
    observe = trajectory.dynamics.observer([value])
    bracket = trajectory.times[before], trajectory.times[changed[0]]
    return float(brentq(lambda time: observe(trajectory.at(time))[0], *bracket, xtol=1e-14))


def greatest(trajectory: Trajectory, value: Sum) -> float:
    """The time at which the value is greatest; the first, if it is as great again."""
    from scipy.optimize import minimize_scalar

    (history,) = trajectory.history([value])
    times, observe = trajectory.times, trajectory.dynamics.observer([value])
    padded = np.pad(history, 1, constant_values=-np.inf)
    high = history >= history.max() - 0.01 * np.ptp(history)
    peaks = np.flatnonzero((history >= padded[:-2]) & (history >= padded[2:]) & high)
    found = []
    for index in peaks[np.argsort(-history[peaks], kind="stable")[:40]]:
        bounds = times[max(index - 1, 0)], times[min(index + 1, len(times) - 1)]
        best = minimize_scalar(
            lambda time: -observe(trajectory.at(time))[0],
            bounds=bounds,
            method="bounded",
            options={"xatol": 1e-11 * trajectory.duration},
        )
        sampled = (float(history[index]), float(times[index]))
        better = -best.fun > sampled[0] + 1e-12 * abs(sampled[0])
        found.append((float(-best.fun), float(best.x)) if better else sampled)
    top = max(found)[0]
    return min(time for height, time in found if height >= top - 1e-8 * abs(history).max())
