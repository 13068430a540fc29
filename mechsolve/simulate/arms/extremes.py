"""The greatest efforts of a run, and where it leaves a joint's limits."""

from typing import NamedTuple

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.simulate.arms.run import Run


class Event(NamedTuple):
    time: float
    value: float


def peak_effort(run: Run, joint: int) -> Event:
    """The effort of greatest size, with its sign; the first, if it recurs."""
    from scipy.optimize import minimize_scalar

    def size(time: float) -> float:
        return abs(run.at(time).efforts[joint])

    sizes, times = abs(run.history("efforts")[:, joint]), run.times
    around = np.pad(sizes, 1)
    crests = (sizes > around[:-2]) & (sizes >= around[2:]) & (sizes >= 0.98 * sizes.max())
    # An effort that jumps may be greatest on either side of the jump.
    gap = 1e-9 * times[-1]
    found = [0.0, *(t for s in run.stretches[:40] for t in (s.start + gap, max(s.end - gap, 0)))]
    for k in np.flatnonzero(crests)[:40]:
        bounds = times[max(k - 1, 0)], times[min(k + 1, len(times) - 1)]
        options = {"xatol": 1e-10 * times[-1]}
        best = minimize_scalar(lambda t: -size(t), bounds=bounds, method="bounded", options=options)
        found += [float(times[k]), float(best.x)]
    greatest = max(map(size, found))
    time = next(time for time in sorted(found) if size(time) >= greatest * (1 - 1e-7))
    return Event(time if time > 1e-6 * times[-1] else 0.0, run.at(time).efforts[joint])


def limits_passed(run: Run) -> dict[int, Event]:
    """For each joint that leaves its range: when it first does, and at which limit."""
    found = {}
    for joint, link in enumerate(run.dynamics.arm.links):
        if link.limits:
            low, high = (evaluate(limit, run.dynamics.values) for limit in link.limits)
            q = run.history("q")[:, joint]
            beyond = np.maximum(low - q, q - high)
            for k in np.flatnonzero(beyond > 1e-9 * (high - low))[:1]:
                span = slice(max(k - 1, 0), k + 1)
                time = float(np.interp(0, beyond[span], run.times[span]))
                found[joint] = Event(time, low if q[k] < low else high)
    return found
