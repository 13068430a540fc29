"""Where an axis has its ticks, and what is written at them."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from matplotlib.ticker import MaxNLocator

Ticks = list[tuple[float, str]]


def round_values(low: float, high: float, bins: int) -> list[float]:
    """At least three round values between the limits."""
    slack = 1e-9 * (high - low)
    for count in range(bins, bins + 8):
        ticks = _locator(count).tick_values(low, high)
        inside = [float(tick) for tick in ticks if low - slack <= tick <= high + slack]
        if len(inside) >= 3:
            break
    return inside


@cache
def _locator(bins: int) -> MaxNLocator:
    return MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10])


def numbered(values: Sequence[float]) -> Ticks:
    """In plain text, with one number of decimals."""
    least = min((abs(b - a) for a, b in pairwise(values)), default=1.0) or 1.0
    exact = (d for d in range(12) if all(abs(round(v, d) - v) < 1e-6 * least for v in values))
    decimals = next(exact, 12)
    return [(value, _plain(value, decimals)) for value in values]


def decades(low: float, high: float, most: int) -> Ticks:
    """For an axis of logarithms: at 1, 2 and 5 if they fit, and else at powers of ten."""
    for digits, step in (((1, 2, 5), 1), ((1, 3), 1), ((1,), 1), ((1,), 2), ((1,), 4)):
        powers = range(math.floor(low / step) * step, math.ceil(high) + 1, step)
        found = [(d, p) for p in powers for d in digits if low <= p + math.log10(d) <= high]
        if len(found) <= most:
            break
    return logarithmic(found)


def logarithmic(values: Sequence[tuple[int, int]]) -> Ticks:
    """Each value is a digit and a power of ten."""
    plain = all(-3 <= power <= 4 for _, power in values)

    def text(digit: int, power: int) -> str:
        if plain:
            return _plain(digit * 10.0**power, max(0, -power))
        return rf"${digit}{{\cdot}}10^{{{power}}}$" if digit > 1 else f"$10^{{{power}}}$"

    return [(power + math.log10(digit), text(digit, power)) for digit, power in values]


def _plain(value: float, decimals: int) -> str:
    return f"{value:.{decimals}f}".replace("-", "−") if round(value, decimals) else "0"
