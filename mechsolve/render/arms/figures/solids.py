"""Uniform solids, with their sizes and the axes through their centres."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.model.solids import Solid
from mechsolve.numerics.trees.tree import Array
from mechsolve.render.arms.figures import space
from mechsolve.render.arms.figures.frames import title
from mechsolve.render.arms.figures.space import Camera
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.tikz import Figure, side_by_side

LONGEST, SHORTEST = 3.0, 0.7  # centimetres
BOX, CYLINDER = (3.2, 1.6, 1.0), (2.4, 1.8, 1.8)  # the sizes drawn where none are given
MOST_PANELS = 6
CAMERA = Camera.oblique(np.eye(3)[2], -62)


def solids(page: ArmPage, found: Mapping[str, Solid]) -> Figure:
    panels = [(partial(_solid, page, s), title(n) * (len(found) > 1)) for n, s in found.items()]
    return side_by_side(panels[:MOST_PANELS], tallest=5.5)


def _solid(page: ArmPage, solid: Solid, zoom: float) -> Scene:
    scene, values = Scene(zoom), page.arm.typical
    radius = evaluate(solid.radius, values)
    true = np.abs([evaluate(edge, values) or 2 * radius for edge in solid.size])
    drawn = np.maximum(true * LONGEST / (true.max() or 1), SHORTEST)
    if not page.arm.has_numbers:
        drawn = np.array(BOX if solid.shape == "box" else np.roll(CYLINDER, solid.axis))
    true[solid.axis] *= solid.shape != "hoop"
    halves = np.diag(np.where(true > 0, drawn, 0.12) / 2)
    {"box": _box, "hoop": _hoop}.get(solid.shape, _round)(page, scene, solid, halves)
    for k, axis in enumerate(np.eye(3)):
        start = CAMERA(halves[k])
        head = start + plane.direction(CAMERA(axis)) * 1.1 * scene.cm
        scene.guide(0, start)
        scene.arrow(start, head, space.AXIS)
        scene.label_arrow("xyz"[k], start, head, "ink")
    scene.add([0], "centre of mass", Layer.JOINT, radius=0.085, solid=True)
    if solid.about:
        offset = np.array([evaluate(part, values) for part in solid.about])
        scales = [
            d / t if t else LONGEST / (true.max() or 1) for d, t in zip(drawn, true, strict=True)
        ]
        point = CAMERA(np.clip(offset * scales, -3, 3))
        space.point(scene, point)
        scene.label("A", marks.around(point, point or 1j))
    return scene


def _box(page: ArmPage, scene: Scene, solid: Solid, halves: Array) -> None:
    space.box(scene, CAMERA, np.zeros(3), halves, "pale link")
    x, y, z = halves * np.sign(CAMERA.toward)
    for middle, half, size in zip((y - z, x - z, y - x), (x, y, z), solid.size, strict=True):
        marks.dimension(scene, CAMERA(middle - half), CAMERA(middle + half), page.tex(size), 0.35)


def _hoop(page: ArmPage, scene: Scene, solid: Solid, halves: Array) -> None:
    radius = float(halves.max())
    rim = space.rim(CAMERA, np.zeros(3), np.eye(3)[solid.axis], radius)
    scene.add(rim, "solid wire", Layer.PART, closed=True)
    end = max(rim, key=lambda point: round(-point.real - point.imag, 6))
    scene.guide(0, end, style="coordinate")
    marks.label_span(scene, 0, end, page.tex(solid.radius))


def _round(page: ArmPage, scene: Scene, solid: Solid, halves: Array) -> None:
    half = halves[solid.axis] * np.sign(CAMERA.toward[solid.axis])
    wide, values = float(np.linalg.norm(halves[solid.axis - 1])), page.arm.typical
    space.cylinder(scene, CAMERA, np.zeros(3), half, wide, "pale link")
    side, length = space.unit(np.cross(half, CAMERA.toward)) * wide, solid.size[solid.axis]
    marks.dimension(scene, CAMERA(side - half), CAMERA(side + half), page.tex(length), 0.35)
    radii = [(solid.radius, -side, 1.0)] * bool(solid.radius)
    if solid.bore:
        share = evaluate(solid.bore / solid.radius, values) if page.arm.has_numbers else 0.6
        rim = space.rim(CAMERA, half, space.unit(half), wide * share)
        scene.add(rim, "pale block", Layer.BODY, closed=True)
        radii.append((solid.bore, side, share))
    for size, way, share in radii:
        scene.guide(CAMERA(half), CAMERA(half + way * share), style="coordinate")
        anchor = CAMERA(half + way), plane.direction(CAMERA(way))
        scene.label(page.tex(size), [anchor], "geometry ink", priority=1)
