"""Uniform solids, with their sizes and the axes through their centres."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.document.figures import Panel
from mechsolve.document.mathematics import Name
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Colour, Style, Trait
from mechsolve.figures import marks
from mechsolve.figures.arms import space
from mechsolve.figures.arms.context import ArmContext
from mechsolve.figures.arms.frames import title
from mechsolve.figures.arms.space import Camera
from mechsolve.model.solids import Solid
from mechsolve.numerics.trees.tree import Array

LONGEST, SHORTEST = 3.0, 0.7  # centimetres
BOX, CYLINDER = (3.2, 1.6, 1.0), (2.4, 1.8, 1.8)  # the sizes drawn where none are given
MOST_PANELS = 6
CAMERA = Camera.oblique(np.eye(3)[2], -62)


def panels(drawing: ArmContext, found: Mapping[str, Solid]) -> list[Panel]:
    return [
        Panel(partial(_solid, drawing, solid), title(name) if len(found) > 1 else None, tallest=5.5)
        for name, solid in list(found.items())[:MOST_PANELS]
    ]


def _solid(drawing: ArmContext, solid: Solid, zoom: float) -> Scene:
    scene, values = Scene(zoom), drawing.arm.typical
    radius = evaluate(solid.radius, values)
    true = np.abs([evaluate(edge, values) or 2 * radius for edge in solid.size])
    drawn = np.maximum(true * LONGEST / (true.max() or 1), SHORTEST)
    if not drawing.arm.has_numbers:
        drawn = np.array(BOX if solid.shape == "box" else np.roll(CYLINDER, solid.axis))
    true[solid.axis] *= solid.shape != "hoop"
    halves = np.diag(np.where(true > 0, drawn, 0.12) / 2)
    {"box": _box, "hoop": _hoop}.get(solid.shape, _round)(drawing, scene, solid, halves)
    for k, axis in enumerate(np.eye(3)):
        start = CAMERA(halves[k])
        head = start + plane.direction(CAMERA(axis)) * 1.1 * scene.cm
        scene.guide(0, start)
        scene.arrow(start, head, Style.AXIS)
        scene.label_arrow(Name("xyz"[k]), start, head, Colour.INK)
    scene.add([0], Style.CENTRE_OF_MASS, Layer.JOINT, radius=0.085, solid=True)
    if solid.about:
        offset = np.array([evaluate(part, values) for part in solid.about])
        scales = [
            d / t if t else LONGEST / (true.max() or 1) for d, t in zip(drawn, true, strict=True)
        ]
        point = CAMERA(np.clip(offset * scales, -3, 3))
        space.point(scene, point)
        scene.label(Name("A"), marks.around(point, point or 1j))
    return scene


def _box(drawing: ArmContext, scene: Scene, solid: Solid, halves: Array) -> None:
    space.box(scene, CAMERA, np.zeros(3), halves, Style.LINK | Trait.PALE)
    x, y, z = halves * np.sign(CAMERA.toward)
    for middle, half, size in zip((y - z, x - z, y - x), (x, y, z), solid.size, strict=True):
        marks.dimension(
            scene, CAMERA(middle - half), CAMERA(middle + half), drawing.labels.given(size), 0.35
        )


def _hoop(drawing: ArmContext, scene: Scene, solid: Solid, halves: Array) -> None:
    radius = float(halves.max())
    rim = space.rim(CAMERA, np.zeros(3), np.eye(3)[solid.axis], radius)
    scene.add(rim, Style.WIRE, Layer.PART, closed=True)
    end = max(rim, key=lambda point: round(-point.real - point.imag, 6))
    scene.guide(0, end, style=Style.COORDINATE)
    marks.label_span(scene, 0, end, drawing.labels.given(solid.radius))


def _round(drawing: ArmContext, scene: Scene, solid: Solid, halves: Array) -> None:
    half = halves[solid.axis] * np.sign(CAMERA.toward[solid.axis])
    wide, values = float(np.linalg.norm(halves[solid.axis - 1])), drawing.arm.typical
    space.cylinder(scene, CAMERA, np.zeros(3), half, wide, Style.LINK | Trait.PALE)
    side, length = space.unit(np.cross(half, CAMERA.toward)) * wide, solid.size[solid.axis]
    marks.dimension(
        scene, CAMERA(side - half), CAMERA(side + half), drawing.labels.given(length), 0.35
    )
    radii = [(solid.radius, -side, 1.0)] if solid.radius else []
    if solid.bore:
        share = evaluate(solid.bore / solid.radius, values) if drawing.arm.has_numbers else 0.6
        rim = space.rim(CAMERA, half, space.unit(half), wide * share)
        scene.add(rim, Style.BLOCK | Trait.PALE, Layer.BODY, closed=True)
        radii.append((solid.bore, side, share))
    for size, way, share in radii:
        scene.guide(CAMERA(half), CAMERA(half + way * share), style=Style.COORDINATE)
        anchor = CAMERA(half + way), plane.direction(CAMERA(way))
        scene.label(drawing.labels.given(size), [anchor], Colour.GEOMETRY, priority=1)
