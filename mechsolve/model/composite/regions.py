"""The real shapes of parts, in numbers. They are what is drawn, and what quadrature weighs.

Nothing here knows a tabled formula. A point of the plane is x + iy, and z is normal to it.
"""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
NODES = 24


class Cloud(NamedTuple):
    """Particles that stand for a shape. Their weights add up to its size, or to its mass."""

    points: NDArray[np.complex128]
    z: Array
    weights: Array

    @property
    def total(self) -> float:
        return float(self.weights.sum())

    @property
    def centre(self) -> complex:
        return complex(self.weights @ self.points / self.total)

    def inertia(self, about: complex) -> float:
        return float(self.weights @ abs(self.points - about) ** 2)

    def inertia_along(self, through: complex, angle: float) -> float:
        """About a line in the plane."""
        across = ((self.points - through) * cmath.rect(1, -angle)).imag
        return float(self.weights @ (across**2 + self.z**2))


def joined(clouds: list[Cloud]) -> Cloud:
    return Cloud(*(np.concatenate(column) for column in zip(*clouds, strict=True)))


class Region(Protocol):
    def cloud(self) -> Cloud: ...

    def outlines(self) -> list[list[complex]]:
        """Its edge, and then that of any bore. A wire's is its line, and a particle's its point."""


def _gauss(low: float, high: float, count: int = NODES) -> tuple[Array, Array]:
    """An interval of no length is one node, so that a ring can be a wire."""
    if low == high:
        return np.array([low]), np.ones(1)
    nodes, weights = np.polynomial.legendre.leggauss(count)
    return low + (high - low) * (nodes + 1) / 2, weights * (high - low) / 2


def _flat(points: NDArray[Any], weights: Array) -> Cloud:
    return Cloud(points.ravel(), np.zeros(points.size), weights.ravel())


def _arc(radius: float, start: float, end: float) -> list[complex]:
    return [cmath.rect(radius, angle) for angle in np.linspace(start, end, 73)]


@dataclass(frozen=True)
class Segment:
    length: float

    def cloud(self) -> Cloud:
        x, weights = _gauss(0, self.length, 2)
        return _flat(x + 0j, weights)

    def outlines(self) -> list[list[complex]]:
        return [[0j, complex(self.length)] if self.length else [0j]]


@dataclass(frozen=True)
class Sweep:
    """What a piece of a radius covers as it turns."""

    inner: float
    outer: float
    start: float = 0.0
    end: float = math.tau

    def cloud(self) -> Cloud:
        (r, dr), (angle, turn) = _gauss(self.inner, self.outer, 3), _gauss(self.start, self.end)
        return _flat(np.outer(r, np.exp(1j * angle)), np.outer(r * dr, turn))

    def outlines(self) -> list[list[complex]]:
        edge, bore = (_arc(radius, self.start, self.end) for radius in (self.outer, self.inner))
        if self.inner == self.outer:
            return [edge]
        if self.end - self.start < math.tau:
            return [edge + (bore[::-1] if self.inner else [0j])]
        return [edge, bore] if self.inner else [edge]


@dataclass(frozen=True)
class Polygon:
    corners: list[complex]

    def cloud(self) -> Cloud:
        """A fan of triangles, each a square with one side drawn together."""
        (u, du), apex, fan = _gauss(0, 1, 3), self.corners[0], []
        for first, second in zip(self.corners[1:], self.corners[2:], strict=False):
            doubled = ((first - apex).conjugate() * (second - apex)).imag
            points = apex + np.outer(u, first - apex + u * (second - first))
            fan.append(_flat(points, doubled * np.outer(u * du, du)))
        whole = joined(fan)
        return whole._replace(weights=whole.weights * np.sign(whole.total))

    def outlines(self) -> list[list[complex]]:
        return [self.corners]


@dataclass(frozen=True)
class Turned:
    """A solid of revolution about its x axis; or, `end_on`, about z."""

    radius: Callable[[float], float]
    start: float
    end: float
    bore: float = 0.0
    end_on: bool = False
    skin: float = 0.0  # for a spherical shell, its radius: all bands of one width weigh the same

    def cloud(self) -> Cloud:
        u, du = _gauss(0, 1, 4 * NODES if self.start != self.end else 3)
        # The slices crowd toward the ends, where a profile such as √x is steep.
        along = self.start + (self.end - self.start) * u**3 * (10 - 15 * u + 6 * u**2)
        widths = ((self.end - self.start) or 1) * 30 * u**2 * (1 - u) ** 2 * du
        slices, (share, step) = [], _gauss(0, 1, 3)
        for x, width in zip(along, widths, strict=True):
            outer = self.radius(x)
            r = np.full(3, outer) if self.skin else self.bore + (outer - self.bore) * share
            areas = self.skin * step if self.skin else r * (outer - self.bore) * step
            across = np.outer(r, [1, 1j, -1, -1j]).ravel()
            weights, axial = np.repeat(areas * width * math.pi / 2, 4), np.full(across.size, x)
            if self.end_on:
                slices.append(Cloud(across, axial, weights))
            else:
                slices.append(Cloud(axial + 1j * across.real, across.imag, weights))
        return joined(slices)

    def outlines(self) -> list[list[complex]]:
        shares = (1 - np.cos(np.linspace(0, math.pi, 41))) / 2
        along = np.clip(self.start + (self.end - self.start) * shares, self.start, self.end)
        top = [complex(x, self.radius(x)) for x in along]
        if self.end_on:
            return Sweep(self.bore, max(point.imag for point in top)).outlines()
        return [top + [point.conjugate() for point in reversed(top)]]
