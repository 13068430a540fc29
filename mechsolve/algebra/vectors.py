"""Plane vectors, kept as components in the frames that they were written in.

A dot product is then a sum of cosines of differences, such as cos(θ1 − θ2), as in a textbook.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache

from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import CACHE, ONE, ZERO, Operand, Sum, hold, total
from mechsolve.algebra.tidy import tidy
from mechsolve.algebra.trig import QUARTER, cos, quarter_turns, sin


@lru_cache(CACHE)
def _axis(angle: Sum) -> tuple[Sum, bool]:
    """Opposite directions share one axis."""
    frame, quarters = quarter_turns(angle)
    return frame + QUARTER if quarters % 2 else frame, quarters > 1


@lru_cache(CACHE)
def _cosine_between(first: Sum, second: Sum) -> Sum:
    return cos(first - second)


class Vec:
    """A sum of parts, each a magnitude along an angle counter-clockwise from the x axis."""

    def __init__(self, parts: Iterable[tuple[Sum, Sum]] = ()) -> None:
        merged: dict[Sum, Sum] = {}
        for magnitude, angle in parts:
            axis, reverse = _axis(angle)
            merged[axis] = merged.get(axis, ZERO) + (-magnitude if reverse else magnitude)
        self.parts = tuple((magnitude, axis) for axis, magnitude in merged.items() if magnitude)

    @staticmethod
    def unit(angle: Sum) -> Vec:
        return Vec([(ONE, angle)])

    @staticmethod
    def in_frame(components: tuple[Sum, Sum], angle: Sum = ZERO) -> Vec:
        return Vec([(components[0], angle), (components[1], angle + QUARTER)])

    def __add__(self, other: Vec) -> Vec:
        return Vec(self.parts + other.parts)

    def __sub__(self, other: Vec) -> Vec:
        return self + -other

    def __neg__(self) -> Vec:
        return self * -1

    def __mul__(self, factor: Operand) -> Vec:
        return self.map(lambda magnitude: magnitude * factor)

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __iter__(self) -> Iterator[tuple[Sum, Sum]]:
        return iter(self.parts)

    def __repr__(self) -> str:
        return f"Vec({list(self.parts)})"

    def map(self, change: Callable[[Sum], Sum]) -> Vec:
        return Vec((change(magnitude), angle) for magnitude, angle in self)

    def held(self) -> Vec:
        """With each magnitude as one product, so that (L/2 − a) stays together."""
        return self.map(hold)

    def left(self) -> Vec:
        """Turned a right angle counter-clockwise: k × self."""
        return Vec((magnitude, angle + QUARTER) for magnitude, angle in self)

    def dot(self, other: Vec) -> Sum:
        return tidy(total(a * b * _cosine_between(p, q) for a, p in self for b, q in other))

    def cross(self, other: Vec) -> Sum:
        return self.left().dot(other)

    @property
    def x(self) -> Sum:
        return total(magnitude * cos(angle) for magnitude, angle in self)

    @property
    def y(self) -> Sum:
        return total(magnitude * sin(angle) for magnitude, angle in self)

    def subs(self, values: Mapping[Symbol, Sum]) -> Vec:
        return Vec((magnitude.subs(values), angle.subs(values)) for magnitude, angle in self)

    def at(self, values: Mapping[Symbol, float]) -> complex:
        """The numeric vector, as x + iy."""
        return complex(evaluate(self.x, values), evaluate(self.y, values))


def vector_sum(vectors: Iterable[Vec]) -> Vec:
    return Vec(part for vector in vectors for part in vector)


RIGHT = Vec.unit(ZERO)
UP = Vec.unit(QUARTER)
