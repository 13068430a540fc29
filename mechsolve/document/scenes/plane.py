"""Points as complex numbers in centimetres, and their meeting with shapely."""

import cmath
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

Geometry = Any  # a shapely geometry
FAR = 100.0
_CIRCLE = np.exp(2j * np.pi * np.arange(48) / 48)


def unit(angle: float) -> complex:
    return cmath.rect(1, angle)


def direction(vector: complex, otherwise: complex = 1) -> complex:
    return vector / abs(vector) if abs(vector) > 1e-9 else otherwise


def along(point: complex, axis: complex) -> float:
    return (point * axis.conjugate()).real


def turn_from(first: complex, second: complex) -> float:
    """Counter-clockwise, from 0 up to a full turn."""
    return round(cmath.phase(second / first), 6) % cmath.tau


def parallel(first: complex, second: complex) -> bool:
    return abs(along(first, second * 1j)) < 1e-6


def xy(points: Iterable[complex]) -> list[tuple[float, float]]:
    return [(point.real, point.imag) for point in map(complex, points)]


def _array(points: Iterable[complex]) -> NDArray[np.float64]:
    """Shapely's functions take arrays far faster than its classes take lists."""
    return np.array(list(points), dtype=complex).view(float).reshape(-1, 2)


def dot_at(point: complex) -> Geometry:
    return shapely.points(point.real, point.imag)


def path(*points: complex) -> Geometry:
    return shapely.linestrings(_array(points))


def paths(rows: ArrayLike) -> Geometry:
    """An array of lines, from rows of equally many points."""
    points = np.asarray(rows, dtype=complex)
    return shapely.linestrings(np.stack([points.real, points.imag], axis=-1))


def polygon(points: Iterable[complex]) -> Geometry:
    shape = shapely.polygons(_array(points))
    return shape if shape.is_valid else shapely.make_valid(shape)


def boxes(centres: Any, half: complex) -> Geometry:
    """An upright box about one centre, or an array of them about many."""
    low, high = centres - half, centres + half
    return shapely.box(low.real, low.imag, high.real, high.imag)


def disc(centre: complex, radius: float) -> Geometry:
    return shapely.polygons(_array(centre + radius * _CIRCLE))


def corners(geometry: Geometry) -> list[complex]:
    return shapely.get_coordinates(geometry).view(complex).ravel().tolist()


def reach(geometry: Geometry, axis: complex) -> float:
    """How far the geometry extends along an axis."""
    return max(along(point, axis) for point in corners(geometry))


def leaving(geometry: Geometry, start: complex, heading: complex) -> complex:
    """Where a ray last leaves the geometry; its start, if it misses."""
    crossed = corners(geometry.intersection(path(start, start + heading * FAR)))
    return max(crossed, key=lambda point: along(point, heading), default=start)


def depths(geometry: Geometry, rays: Sequence[tuple[complex, complex]]) -> list[float]:
    """How far along each ray it last leaves the geometry; 0 where it misses."""
    starts, headings = np.array(rays, dtype=complex).T
    crossed = shapely.intersection(paths(np.stack([starts, starts + headings * FAR], 1)), geometry)
    points, owners = shapely.get_coordinates(crossed, return_index=True)
    found = np.zeros(len(starts))
    np.maximum.at(found, owners, abs(points.view(complex).ravel() - starts[owners]))
    return found.tolist()


def nearest(geometry: Geometry, point: complex) -> complex:
    return corners(shapely.shortest_line(geometry, dot_at(point)))[0]


def gap_between(first: tuple[complex, complex], second: tuple[complex, complex]) -> float:
    """The distance between two segments."""
    (a, b), (c, d) = first, second
    if _side(a, b, c) * _side(a, b, d) < 0 and _side(c, d, a) * _side(c, d, b) < 0:
        return 0.0
    return min(_gap(a, c, d), _gap(b, c, d), _gap(c, a, b), _gap(d, a, b))


def _side(start: complex, end: complex, point: complex) -> float:
    return round(((point - start) * (end - start).conjugate()).imag, 9)


def _gap(point: complex, start: complex, end: complex) -> float:
    run = end - start
    share = min(max(((point - start) / run).real, 0), 1) if run else 0
    return abs(point - start - run * share)


def arc_points(centre: complex, radius: float, start: float, end: float) -> list[complex]:
    steps = max(4, int(abs(end - start) * 10))
    return [centre + radius * unit(start + (end - start) * k / steps) for k in range(steps + 1)]


def rectangle(centre: complex, half: complex, turn: complex = 1) -> list[complex]:
    return [centre + turn * c for c in (half, -half.conjugate(), -half, half.conjugate())]
