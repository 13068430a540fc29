"""A parallel projection, and the solids and marks that are drawn through it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import shapely

from mechsolve.document.mathematics import Name
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.strokes import Text
from mechsolve.document.scenes.styles import Colour, Pen, Style
from mechsolve.numerics.trees.tree import Array

ELEVATION = math.radians(22)
END_ON = 0.25  # a unit vector that is shorter than this on paper points at the reader


def unit(vector: Array) -> Array:
    return vector / (np.linalg.norm(vector) or 1)


def across(axis: Array) -> tuple[Array, Array]:
    """Two unit vectors that make a right-handed frame with the axis."""
    first = np.eye(3)[np.abs(axis).round(6).argmin()]
    first = unit(first - axis * (axis @ first))
    return first, np.cross(axis, first)


def turn(axis: Array, angle: float) -> Array:
    cross = np.cross(np.eye(3), axis)
    return np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross


@dataclass(frozen=True, eq=False)
class Camera:
    toward: Array  # the reader
    vertical: Array  # what is drawn upright
    flat: bool = False

    @classmethod
    def oblique(cls, vertical: Array, azimuth: float) -> "Camera":
        level = turn(vertical, math.radians(azimuth)) @ across(vertical)[0]
        return cls(math.cos(ELEVATION) * level + math.sin(ELEVATION) * vertical, vertical)

    @cached_property
    def _paper(self) -> Array:
        right = unit(np.cross(self.vertical, self.toward))
        return right + 1j * np.cross(self.toward, right)

    def __call__(self, point: Array) -> complex:
        return complex(point @ self._paper)

    def depth(self, point: Array) -> float:
        """Greater is nearer."""
        return round(float(point @ self.toward), 6)


def rim(camera: Camera, centre: Array, axis: Array, radius: float) -> list[complex]:
    first, second = (camera(vector) * radius for vector in across(axis))
    turns = np.linspace(0, math.tau, 24 if radius < 0.5 else 60, endpoint=False)
    return (camera(centre) + first * np.cos(turns) + second * np.sin(turns)).tolist()


def filled(
    scene: Scene, points: Iterable[complex], style: Style | Pen, layer: Layer = Layer.BODY
) -> None:
    scene.add(points, style, layer, closed=True, solid=True)


def point(scene: Scene, at: complex) -> None:
    scene.add([at], Style.POINT, Layer.JOINT, radius=0.04, solid=True)


def cylinder(
    scene: Scene, camera: Camera, centre: Array, half: Array, radius: float, style: Style | Pen
) -> None:
    """`half` runs from its centre to one end."""
    half = half if camera.depth(half) >= 0 else -half
    far, near = (rim(camera, centre + end, unit(half), radius) for end in (-half, half))
    filled(scene, plane.corners(shapely.convex_hull(plane.path(*far, *near)))[:-1], style)
    filled(scene, near, style)


def box(scene: Scene, camera: Camera, centre: Array, halves: Array, style: Style | Pen) -> None:
    """The rows of `halves` run from its centre to three faces."""
    for k, side in product(range(3), (1, -1)):
        if camera.depth(halves[k] * side) > 1e-6:
            middle, a, b = centre + halves[k] * side, halves[k - 1], halves[k - 2]
            filled(scene, (camera(middle + c) for c in (a + b, a - b, -a - b, b - a)), style)


def arc(
    scene: Scene, camera: Camera, centre: Array, axis: Array, start: Array, angle: float, text: Text
) -> None:
    """An arrow that turns `start` about the axis, labelled on its outside."""
    shares = np.linspace(0, 1, 8 + int(6 * abs(angle)))
    points = [camera(centre + turn(axis, angle * share) @ start) for share in shares]
    scene.add(points, Style.COORDINATE, Layer.CONSTRUCTION)
    spots = [points[round(share * (len(points) - 1))] for share in (0.5, 0.35, 0.65, 0.9, 0.1)]
    anchors = [(spot, plane.direction(spot - camera(centre))) for spot in spots]
    scene.label(text, anchors, Colour.GEOMETRY, priority=1)


def axes(
    scene: Scene, camera: Camera, named: Iterable[tuple[Array, Array, Name]], size: float
) -> None:
    """Unit vectors, each from its origin. Those that coincide share an arrow."""
    merged: list[tuple[Array, Array, list[Name]]] = []
    for origin, axis, name in named:
        same = (n for o, a, n in merged if np.allclose(o, origin, atol=0.02) and a @ axis > 0.999)
        if (names := next(same, None)) is not None:
            names.append(name)
        elif abs(camera(axis)) > END_ON:
            merged.append((origin, axis, [name]))
    for origin, axis, names in merged:
        tail, run = camera(origin), camera(axis)
        head = tail + run / abs(run) ** 0.5 * size * scene.cm
        scene.arrow(tail, head, Style.AXIS)
        scene.label_arrow(names, tail, head, Colour.INK)
