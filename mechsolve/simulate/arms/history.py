"""What is read from an arm's motion: its joints' histories, its greatest efforts, its limits."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.numerics.trees.tree import Array
from mechsolve.simulate.arms.dynamics import Instant
from mechsolve.simulate.arms.formulation import ArmTrajectory
from mechsolve.simulate.events import first_negative, greatest


class Event(NamedTuple):
    time: float
    value: float


def joint_history(run: ArmTrajectory, field: str) -> Array:
    """A field of `Instant`, with a row for each of `times`."""
    return np.array([getattr(instant, field) for instant in run.instants])


def effort_size(joint: int) -> Callable[[Instant], float]:
    return lambda now: abs(now.efforts[joint])


@lru_cache(maxsize=32)
def peak_time(run: ArmTrajectory, joint: int) -> float:
    return greatest(run, effort_size(joint))


def peak_effort(run: ArmTrajectory, joint: int) -> Event:
    """The effort of greatest size, with its sign; the first, if it recurs."""
    time = peak_time(run, joint)
    return Event(time if time > 1e-6 * run.duration else 0.0, run.at(time).efforts[joint])


@lru_cache(maxsize=1)
def limits_passed(run: ArmTrajectory) -> dict[int, Event]:
    """For each joint that leaves its range: when it first does, and at which limit."""
    found = {}
    for joint, (low, high) in joint_ranges(run).items():
        if (time := first_negative(run, room(joint, low, high))) is not None:
            q = run.at(time).q[joint]
            found[joint] = Event(time, low if q < (low + high) / 2 else high)
    return found


def joint_ranges(run: ArmTrajectory) -> dict[int, list[float]]:
    return {
        joint: [evaluate(limit, run.dynamics.values) for limit in link.limits]
        for joint, link in enumerate(run.dynamics.arm.links)
        if link.limits
    }


def room(joint: int, low: float, high: float) -> Callable[[Instant], float]:
    return lambda now: min(now.q[joint] - low, high - now.q[joint]) + 1e-9 * (high - low)
