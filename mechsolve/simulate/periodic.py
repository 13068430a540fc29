"""The steady motion of the full equations under a periodic forcing, found by shooting."""

import numpy as np

from mechsolve.algebra.numeric import UNDEFINED
from mechsolve.model.faults import Fault
from mechsolve.numerics.eigen import Array
from mechsolve.simulate.equilibrium import Driven

SETTLING = 8  # periods from rest, which bring the state near enough for Newton's method
SAMPLES = 2048


def followed(
    equations: Driven,
    state: Array,
    times: Array,
    size: Array,
    method: str = "DOP853",
    tolerance: float = 1e-8,
) -> Array:
    """The departures and their rates, in rows. `size` is that of each, for the tolerance."""
    from scipy.integrate import solve_ivp

    def rates(time: float, now: Array) -> Array:
        shift, speeds = np.split(now, 2)
        mass, force = equations(time, shift, speeds)
        return np.append(speeds, -np.linalg.solve(mass, force))

    span = times[0], times[-1]
    run = solve_ivp(rates, span, state, method, times, rtol=tolerance, atol=tolerance / 10 * size)
    if not run.success:
        raise ValueError(run.message)
    return run.y


def periodic_motion(equations: Driven, period: float, scales: Array) -> Array | None:
    """At even steps through one period, with both ends; None if no such motion attracts others."""
    size = np.append(scales, scales * 2 * np.pi / period)
    ends = np.array([0, period])
    try:
        times = np.linspace(0, SETTLING * period, 8 * SETTLING + 1)
        settling = followed(equations, 0 * size, times, 1e-3 * size)
        state, size = settling[:, -1], size * abs(settling / size[:, None]).max()
        for _ in range(12):
            end = followed(equations, state, ends, size)[:, -1]
            nudged = [followed(equations, state + h, ends, size) for h in np.diag(1e-4 * size)]
            slopes = np.transpose([(run[:, -1] - end) / size / 1e-4 for run in nudged])
            step = np.linalg.solve(np.eye(len(size)) - slopes, (end - state) / size)
            state = state + size * step / max(1, abs(step).max())
            if abs(step).max() < 1e-6:
                attracts = abs(np.linalg.eigvals(slopes)).max() < 1
                times = np.linspace(0, period, SAMPLES + 1)
                return followed(equations, state, times, size) if attracts else None
    except (*UNDEFINED, Fault, np.linalg.LinAlgError):
        pass
    return None
