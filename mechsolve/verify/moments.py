"""Checks of what both methods share along a motion: the searches, and Coulomb's law.

Each reads the trajectory itself, and calls none of the code that it checks.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from mechsolve.simulate.trajectory import Trajectory
from mechsolve.verify.checks import Check, close, worst

Signal = Callable[[Any], float]
_BESIDE = 1e-8  # of the duration: a quantity that jumps is read this far to either side
_FRICTION_SAMPLES = 40
CREEP = 1e-6  # m/s, in a motion of the usual size


def check_moment(
    name: str, run: Trajectory, signal: Signal, time: float, falling: bool, after: float = 0.0
) -> Check:
    """The quantity is zero at the time, or jumps past zero there; and has not passed it before.

    With `falling`, the start is also such a moment if the quantity is negative from then on.
    `after` is the time of the occurrence before this one.
    """
    history = np.array([signal(instant) for instant in run.instants])
    around = _around(run, signal, time, _BESIDE)
    if falling and not time:
        sized = history[abs(history) > 1e-6 * abs(history).max()]
        return close(name, sized[0] if sized.size else math.nan, 0, "the force starts above zero")
    between = (run.times >= after) & (run.times < time - _BESIDE * run.duration)
    before = np.append(history[between], around[0])
    scale = max(abs(before).max(), 1e-3 * abs(history).max())
    missed = 0.0 if around.min() <= 0 <= around.max() else abs(around).min()
    if not (check := close(name, missed, 2e-6 * scale, "the moment misses its condition")).passed:
        return check
    earlier = min(before[:-1].max(initial=0), -before[:-1].min(initial=0))
    return close(name, earlier, 2e-6 * scale, "before that moment the condition was passed")


def check_extreme(name: str, run: Trajectory, signal: Signal, time: float) -> Check:
    """No sample of the motion is greater, nor any time close by."""
    history = np.array([signal(instant) for instant in run.instants])
    highest = worst([*history, *_around(run, signal, time, 1e-4)])
    # A quantity that is zero in theory is all rounding, which shows in its differences.
    allowed = 1e-6 * abs(history).max() + min(1e-9, 10 * abs(np.diff(history, 4)).mean())
    return close(name, highest - signal(run.at(time)), allowed, "the extreme is exceeded")


def check_never_negative(name: str, run: Trajectory, signal: Signal) -> Check:
    history = np.array([signal(instant) for instant in run.instants])
    return close(name, -history.min(), 2e-6 * abs(history).max(), "a moment was missed")


def _around(run: Trajectory, signal: Signal, time: float, share: float) -> np.ndarray:
    times = np.clip(time + share * run.duration * np.array([-1, 0, 1]), run.since, run.duration)
    return np.array([signal(run.at(own)) for own in times.tolist()])


class RoughContact(NamedTuple):
    """A rough contact at one instant. Friction is positive where it resists a positive slip."""

    friction: float
    kinetic_limit: float  # μ_k |N|
    static_limit: float
    speed: float
    acceleration: float


def check_coulomb(contacts: Iterable[RoughContact], creep: float = CREEP) -> Check:
    """A contact that is slower than `creep` may be stuck, about to slide, or about to stop."""
    contacts, creep = list(contacts), max(creep, 1e-12)
    floor = 1e-3 * max((own.static_limit for own in contacts), default=0) + min(creep, CREEP)
    errors = []
    for friction, kinetic, static, speed, acceleration in contacts:
        if abs(speed) > creep:
            error = abs(friction - math.copysign(kinetic, speed))
        elif abs(acceleration) > max(creep, 1e-10):
            error = abs(abs(friction) - kinetic)
        else:
            error = abs(friction) - static
        errors.append(error / (static + abs(friction) + floor))
    return close("friction", worst(errors), 1e-6, "a friction force breaks Coulomb's law")


def creep_in(run: Trajectory | None) -> float:
    return CREEP * run.dynamics.scale.state if run else CREEP


def friction_instants(run: Trajectory) -> list[Any]:
    """Spread over the motion, and in the middle of its segments, however short."""
    segments = run.segments[:: 1 + len(run.segments) // _FRICTION_SAMPLES]
    middles = [run.at((own.start + min(own.end, run.duration)) / 2) for own in segments]
    return [*middles, *run.instants[1 :: len(run.instants) // _FRICTION_SAMPLES]]
