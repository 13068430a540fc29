"""The values of one unknown that meet one equation, sought outward from the guess."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from mechsolve.numerics.root_scan import Function, Root, roots_between, roots_in_dip

_PER_DECADE, _PER_QUADRANT = 3, 8
_DECADES = 2.4, 7  # searched finely, and in all


class Axis(NamedTuple):
    """The values that an unknown may take, in its own unit."""

    guess: float | None
    turn: float | None  # a full one, if it is an angle
    size: float  # that is usual in the problem

    @property
    def start(self) -> float:
        if self.guess is not None:
            return self.guess
        return self.turn / 12 if self.turn else self.size

    @property
    def usual(self) -> float:
        return self.turn / 12 if self.turn else abs(self.start) or self.size

    def wrapped(self, x: float) -> float:
        """An angle, within half a turn of the guess."""
        return self.start + math.remainder(x - self.start, self.turn) if self.turn else x

    def distance(self, x: float) -> float:
        """From the guess: in quadrants, or in decades."""
        if self.turn:
            return abs(x - self.start) / self.turn * 4
        if not x * (self.start or 1) > 0:
            return 100 + (abs(math.log10(abs(x) / self.usual)) if x else 0)
        return abs(math.log10(abs(x) / self.usual))

    def regions(self) -> Iterator[list[float]]:
        """Ascending values. Each list is searched only if those before it hold no root."""
        start = self.start
        if self.turn and abs(start) <= self.turn:
            quarter, sign = self.turn / 4, -1 if start < 0 else 1
            own = sign * max(math.ceil(abs(start) / quarter) - 1, 0)
            fine = [(own + sign * k / _PER_QUADRANT) * quarter for k in range(_PER_QUADRANT + 1)]
            yield sorted({start, *fine})
            yield sorted({*fine, *(k * quarter / 4 for k in range(-8, 17))})
            yield [self.turn * 2**k for k in range(10)]
            return
        near, far = int(_DECADES[0] * _PER_DECADE), _DECADES[1]
        powers = {k / _PER_DECADE for k in range(-near, near + 1)}
        powers |= {sign * k for k in range(3, far + 1) for sign in (1, -1)}
        sign, sizes = (
            -1 if start < 0 else 1,
            [(abs(start) or self.size) * 10**own for own in powers],
        )
        yield sorted(sign * size for size in sizes)
        yield sorted([0.0, sign * min(sizes), *(-sign * size for size in sizes)])


def scan(
    functions: Sequence[Function], axis: Axis, accept: Callable[[Root], bool], beyond: float
) -> list[Root]:
    """Of any of the functions, the nearest first. It goes `beyond` that one by such a distance."""
    for values in axis.regions():
        found: list[Root] = []
        nearness = [min(map(axis.distance, values[k : k + 2])) for k in range(len(values) - 1)]
        seen: set[int] = set()
        for k in sorted(range(len(nearness)), key=nearness.__getitem__):
            if found and nearness[k] >= min(axis.distance(own.x) for own in found) + beyond - 1e-9:
                break
            inner = min(values[k : k + 2], key=axis.distance)
            if found and inner != axis.start and not _goes_on(functions, inner, values, k, seen):
                continue
            seen.add(k)
            for function in functions:
                roots = list(roots_between(function, *values[k : k + 2]))
                for first in (k - 1, k):
                    if {first, first + 1} <= seen and _dips(function, values[first : first + 3]):
                        roots += roots_in_dip(function, *values[first : first + 3])
                for root in roots:
                    if not any(_same(root.x, own.x, axis) for own in found) and accept(root):
                        found.append(root)
        if found:
            return sorted(found, key=lambda own: axis.distance(own.x))
    return []


def _goes_on(
    functions: Sequence[Function], inner: float, values: list[float], k: int, seen: set[int]
) -> bool:
    """Further roots are sought only as far as the problem has a solution at all."""
    follows = (k - 1 if inner == values[k] else k + 1) in seen
    return follows and not all(math.isnan(function(inner)) for function in functions)


def _dips(function: Function, places: Sequence[float]) -> bool:
    """Whether it comes so near to zero at the middle place that it may reach zero close by."""
    before, middle, after = values = list(map(function, places))
    if not all(math.isfinite(own) and own * middle > 0 for own in values):
        return False
    return abs(middle) < min(abs(before), abs(after)) and abs(middle) < 0.7 * max(map(abs, values))


def _same(x: float, y: float, axis: Axis) -> bool:
    gap = math.remainder(x - y, axis.turn) if axis.turn else x - y
    return abs(gap) <= 1e-5 * max(abs(x), abs(y), 1e-3 * axis.usual)
