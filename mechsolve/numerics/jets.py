"""Numbers that carry their first two derivatives along many directions at once.

The module has the functions of `math`, so it can stand in for it when a formula is evaluated.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Jet:
    """f, df/ds and d²f/ds² along lines b + s u. The derivatives' first axis counts the lines."""

    value: Any
    first: Any = 0.0
    second: Any = 0.0

    def __add__(self, other: Jet | float) -> Jet:
        that = lift(other)
        return Jet(self.value + that.value, self.first + that.first, self.second + that.second)

    def __mul__(self, other: Jet | float) -> Jet:
        that = lift(other)
        return Jet(
            self.value * that.value,
            self.first * that.value + self.value * that.first,
            self.second * that.value + 2 * self.first * that.first + self.value * that.second,
        )

    def __pow__(self, power: float) -> Jet:
        if power == 1:
            return self
        x = self.value
        return self.chained(
            x**power, power * x ** (power - 1), power * (power - 1) * x ** (power - 2)
        )

    def __neg__(self) -> Jet:
        return self * -1.0

    def __sub__(self, other: Jet | float) -> Jet:
        return self + -other

    def __truediv__(self, other: Jet | float) -> Jet:
        return self * other**-1

    def __abs__(self) -> Jet:
        return self * np.sign(self.value)

    def __lt__(self, other: Jet | float) -> bool:
        return bool(self.value < lift(other).value)

    def __gt__(self, other: Jet | float) -> bool:
        return bool(self.value > lift(other).value)

    def __ge__(self, other: Jet | float) -> bool:
        return not self < other

    __radd__ = __add__
    __rmul__ = __mul__

    def chained(self, value: Any, slope: Any, curvature: Any) -> Jet:
        """A function of this number, given its value and its two derivatives here."""
        return Jet(value, slope * self.first, slope * self.second + curvature * self.first**2)

    def mapped(self, linear: Callable[[np.ndarray], np.ndarray]) -> Jet:
        return Jet(linear(self.value), linear(self.first), linear(self.second))


def lift(number: Jet | float) -> Jet:
    return number if isinstance(number, Jet) else Jet(number)


def _function(
    plain: Callable[[float], float], derivatives: Callable[[float, float], tuple[float, float]]
) -> Callable[[Any], Any]:
    def apply(x: Any) -> Any:
        if not isinstance(x, Jet):
            return plain(x)
        y = plain(x.value)
        return x.chained(y, *derivatives(x.value, y))

    return apply


pi, e, mpf = math.pi, math.e, float
sin = _function(math.sin, lambda x, y: (math.cos(x), -y))
cos = _function(math.cos, lambda x, y: (-math.sin(x), -y))
tan = _function(math.tan, lambda x, y: (1 + y * y, 2 * y * (1 + y * y)))
sinh = _function(math.sinh, lambda x, y: (math.cosh(x), y))
cosh = _function(math.cosh, lambda x, y: (math.sinh(x), y))
tanh = _function(math.tanh, lambda x, y: (1 - y * y, -2 * y * (1 - y * y)))
exp = _function(math.exp, lambda x, y: (y, y))
log = _function(math.log, lambda x, y: (1 / x, -1 / x**2))
sqrt = _function(math.sqrt, lambda x, y: (0.5 / y, -0.25 / y**3))
asin = _function(math.asin, lambda x, y: (1 / math.cos(y), x / math.cos(y) ** 3))
acos = _function(math.acos, lambda x, y: (-1 / math.sin(y), -x / math.sin(y) ** 3))
atan = _function(math.atan, lambda x, y: (1 / (1 + x * x), -2 * x / (1 + x * x) ** 2))


def atan2(y: Any, x: Any) -> Jet:
    """The angle here, plus the small turn away from it."""
    x0, y0 = lift(x).value, lift(y).value
    return lift(atan((y * x0 + x * -y0) * (x * x0 + y * y0) ** -1)) + math.atan2(y0, x0)


def power(base: Any, exponent: Any) -> Any:
    return exp(log(base) * exponent) if isinstance(exponent, Jet) else base**exponent
