"""Moments in a trajectory: where a quantity reaches zero, and where it is greatest."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mechsolve.algebra.sums import Sum
from mechsolve.numerics.roots import Array, dips, lowest, root
from mechsolve.simulate.trajectory import Trajectory

Signal = Callable[[Any], float]  # of an instant
_MOST_PEAKS = 40


def signal_of(trajectory: Trajectory, quantity: Sum | Signal) -> Signal:
    if not isinstance(quantity, Sum):
        return quantity
    observe = trajectory.observer([quantity])
    return lambda instant: observe(instant)[0]


def first_zero(
    trajectory: Trajectory, quantity: Sum | Signal, falling: bool = False, after: float = 0.0
) -> float | None:
    """The first time past `after` at which it passes zero, touches it or rests there.

    With `falling`, one that is negative from the start has done so at t = 0.
    """
    if after >= trajectory.duration - trajectory.spacing:
        return None
    search = _Search(trajectory, quantity, after)
    if not search.sign:
        return None
    return 0.0 if falling and search.sign < 0 else search.first(touching=True)


def first_negative(trajectory: Trajectory, quantity: Sum | Signal) -> float | None:
    """The first time from which it is below zero, which may be the start."""
    search = _Search(trajectory, quantity)
    if not search.sign:
        return None
    return 0.0 if search.sign < 0 else search.first(touching=False)


def greatest(trajectory: Trajectory, quantity: Sum | Signal) -> float:
    """The time at which it is greatest; the first, if it is as great again."""
    signal = signal_of(trajectory, quantity)
    times, history = trajectory.scan(signal)
    padded = np.pad(history, 1, constant_values=-np.inf)
    crests = (history >= padded[:-2]) & (history >= padded[2:])
    high = history >= history.max() - 0.01 * np.ptp(history)
    peaks = np.flatnonzero((crests & high) | dips(times, -history, -history.max()))
    highest = peaks[np.argsort(-history[peaks], kind="stable")[:_MOST_PEAKS]]
    # A level stretch begins at the start or at a change, though rounding puts its crests later.
    levels = np.searchsorted(times, [0.0, *trajectory.changes]).clip(max=len(times) - 1)
    found = [(float(history[index]), float(times[index])) for index in levels]
    rounding = 1e-12 * abs(history).max()
    for index in {*highest, *peaks[:3]}:
        near = slice(max(index - 1, 0), index + 2)
        best = float(history[index]), float(times[index])
        if np.ptp(history[near]) > rounding:
            time, least = lowest(lambda t: -signal(trajectory.at(t)), *times[near][[0, -1]])
            best = (-least, time) if -least > best[0] + rounding else best
        found.append(best)
    top = max(found)[0]
    return min(time for height, time in found if height >= top - 1e-8 * abs(history).max())


class _Search:
    """A quantity times its first sign, so that it starts above zero."""

    def __init__(self, trajectory: Trajectory, quantity: Sum | Signal, after: float = 0.0) -> None:
        self.trajectory, self.signal = trajectory, signal_of(trajectory, quantity)
        times, history = trajectory.scan(self.signal)
        # What grows without bound toward an early ending must not set the scale.
        sound = times <= trajectory.duration * (0.9 if trajectory.ending else 1)
        begun = np.flatnonzero(abs(history) > 1e-9 * abs(history[sound]).max())
        if after:
            begun = begun[times[begun] > after + trajectory.spacing / 100]
        first = int(begun[0]) if begun.size else 0
        self.sign = int(np.sign(history[first])) if begun.size else 0
        self.times, self.values = times[first:], self.sign * history[first:]
        # Nearer to zero than this, the error of the integration hides which side it is on.
        share = np.clip(100 * trajectory.tolerance, 1e-9, 1e-6)
        self.noise: Array = share * np.maximum.accumulate(abs(self.values))

    def at(self, time: float) -> float:
        return self.sign * self.signal(self.trajectory.at(time))

    def first(self, touching: bool) -> float | None:
        times, values, noise = self.times, self.values, self.noise
        clear, low = np.flatnonzero(abs(values) > noise), values <= noise
        entering = low & ~np.roll(low, 1)
        for index in np.flatnonzero(entering | (dips(times, values, noise) & ~low)).tolist():
            # The samples on either side that are clear of zero.
            later = clear[np.searchsorted(clear, index if low[index] else index + 1) :]
            start, end = times[index - 1], times[later[0]] if later.size else None
            brief = end is not None and end - start < 3.5 * self.trajectory.spacing
            if touching and not brief and (time := self._arrival(index)) is not None:
                return time
            if end is not None and values[later[0]] < 0:
                return root(self.at, start, end)
            if end is not None and brief:
                time, least = lowest(self.at, start, end)
                if least < -noise[index]:
                    return root(self.at, start, time)
                if touching and least <= noise[index]:
                    return self._touch(time, index, end)
        return None

    def _touch(self, near: float, index: int, end: float) -> float:
        """The root is double, so it is found as that of the slope."""
        for change in self.trajectory.changes:
            if self.times[index - 1] <= change <= end and self._is_bottom(change, near, index):
                return change
        step = min(end - self.times[index - 1], near, self.trajectory.duration - near) / 200
        return root(lambda t: self.at(t + step) - self.at(t - step), near - step, near + step)

    def _is_bottom(self, time: float, near: float, index: int) -> bool:
        return bool(self.at(time) <= self.at(near) + 1e-4 * self.noise[index])

    def _arrival(self, index: int) -> float | None:
        """When it comes to rest at zero; None if it only tends to zero.

        It is timed at three levels, each a hundredth of the last. A decay takes at least as long
        over the second fall as over the first.
        """
        passed = []
        for level in self.noise[index] * np.array([1e4, 1e2, 1.0]):
            above = np.flatnonzero(self.values[:index] > level)
            if not above.size:
                return None
            bounds = self.times[above[-1] : above[-1] + 2]
            passed.append(root(lambda time, level=level: self.at(time) - level, *bounds))  # type: ignore[misc]
        first, second = np.diff(passed)
        duration = self.trajectory.duration
        slack = 1e-11 * duration
        if second > 0.5 * first + slack:
            return None
        for change in self.trajectory.changes:
            if passed[-1] - slack <= change <= passed[-1] + 2 * second + slack:
                return change
        rest = second**2 / (first - second) if second > slack else 0.0  # of a geometric series
        return float(min(passed[-1] + rest, duration))
