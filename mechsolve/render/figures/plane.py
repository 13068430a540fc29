"""Points as complex numbers in centimetres, and their meeting with shapely."""

import cmath
from collections.abc import Iterable
from typing import Any

import shapely

Geometry = Any  # a shapely geometry
FAR = 100.0


def unit(angle: float) -> complex:
    return cmath.rect(1, angle)


def direction(vector: complex, otherwise: complex = 1) -> complex:
    return vector / abs(vector) if abs(vector) > 1e-9 else otherwise


def along(point: complex, axis: complex) -> float:
    return (point * axis.conjugate()).real


def parallel(first: complex, second: complex) -> bool:
    return abs(along(first, second * 1j)) < 1e-6


def xy(points: Iterable[complex]) -> list[tuple[float, float]]:
    return [(point.real, point.imag) for point in map(complex, points)]


def dot_at(point: complex) -> Geometry:
    return shapely.Point(point.real, point.imag)


def path(*points: complex) -> Geometry:
    return shapely.LineString(xy(points))


def polygon(points: Iterable[complex]) -> Geometry:
    return shapely.make_valid(shapely.Polygon(xy(points)))


def disc(centre: complex, radius: float) -> Geometry:
    return dot_at(centre).buffer(radius, quad_segs=12)


def corners(geometry: Geometry) -> list[complex]:
    return [complex(x, y) for x, y in shapely.get_coordinates(geometry)]


def reach(geometry: Geometry, axis: complex) -> float:
    """How far the geometry extends along an axis."""
    return max(along(point, axis) for point in corners(geometry))


def leaving(geometry: Geometry, start: complex, heading: complex) -> complex:
    """Where a ray last leaves the geometry; its start, if it misses."""
    crossed = corners(geometry.intersection(path(start, start + heading * FAR)))
    return max(crossed, key=lambda point: along(point, heading), default=start)


def nearest(geometry: Geometry, point: complex) -> complex:
    return corners(shapely.shortest_line(geometry, dot_at(point)))[0]


def arc_points(centre: complex, radius: float, start: float, end: float) -> list[complex]:
    steps = max(4, int(abs(end - start) * 10))
    return [centre + radius * unit(start + (end - start) * k / steps) for k in range(steps + 1)]


def rectangle(centre: complex, half: complex, turn: complex = 1) -> list[complex]:
    return [centre + turn * c for c in (half, -half.conjugate(), -half, half.conjugate())]
