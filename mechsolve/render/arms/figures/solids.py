"""Boxes, cylinders and rods, with their sizes and the axes through their centres."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.model.solids import Solid
from mechsolve.render.arms.figures import space
from mechsolve.render.arms.figures.frames import title
from mechsolve.render.arms.figures.space import Camera
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.figures import marks
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.tikz import Figure, side_by_side

LONGEST, SHORTEST = 3.0, 0.7  # centimetres
MOST_PANELS = 6


def solids(page: ArmPage, found: Mapping[str, Solid]) -> Figure:
    panels = [(partial(_solid, page, s), title(n) * (len(found) > 1)) for n, s in found.items()]
    return side_by_side(panels[:MOST_PANELS], tallest=5.5)


def _solid(page: ArmPage, solid: Solid, zoom: float) -> Scene:
    scene, camera, values = Scene(zoom), Camera.oblique(np.eye(3)[2], 35), page.arm.typical
    edges, radius = (
        np.array([evaluate(e, values) for e in solid.size]),
        evaluate(solid.radius, values),
    )
    true = np.where(edges != 0, abs(edges), 2 * abs(radius))
    drawn = np.where(true > 0, np.maximum(true * LONGEST / true.max(), SHORTEST), 0.12)
    halves, centre = np.diag(drawn / 2), np.zeros(3)
    if solid.shape == "box":
        space.box(scene, camera, centre, halves, "pale link")
        x, y, z = halves
        spans = [(y - z + x, y - z - x), (x - z - y, x - z + y), (x - y - z, x - y + z)]
        for (start, end), size in zip(spans, solid.size, strict=True):
            marks.dimension(scene, camera(start), camera(end), page.tex(size), 0.35)
    else:
        half, across = halves[solid.axis], halves[(solid.axis + 1) % 3]
        wide = float(np.linalg.norm(across))
        space.cylinder(scene, camera, centre, half, wide, "pale link")
        side = space.unit(np.cross(half, camera.toward)) * wide
        length = page.tex(solid.size[solid.axis])
        marks.dimension(scene, camera(side - half), camera(side + half), length, 0.35)
        if solid.bore:
            bore = wide * evaluate(solid.bore, values) / radius
            scene.add(
                space.rim(camera, half, space.unit(half), bore),
                "pale block",
                Layer.BODY,
                closed=True,
            )
        for size, way in ((solid.radius, -side), (solid.bore, side)):
            if size:
                end = camera(half + way * evaluate(size, values) / radius)
                scene.guide(camera(half), end, style="coordinate")
                out = camera(way) / abs(camera(way))
                scene.label(page.tex(size), [(camera(half + way), out)], "geometry ink", priority=1)
    for k, axis in enumerate(np.eye(3)):
        head = camera(halves[k] + axis * 0.9 * scene.cm / abs(camera(axis)))
        scene.guide(0, camera(halves[k]))
        scene.arrow(camera(halves[k]), head, "coordinate mark,ink,line width=.6pt")
        scene.label_arrow("xyz"[k], camera(halves[k]), head, "ink")
    scene.add([0], "centre of mass", Layer.JOINT, radius=0.085, solid=True)
    if solid.about:
        offset = np.array([evaluate(part, values) for part in solid.about])
        point = camera(
            np.clip(
                offset * np.where(true > 0, drawn / (true + 1e-30), LONGEST / true.max()), -3, 3
            )
        )
        scene.add([point], "pin joint,fill=ink", Layer.JOINT, radius=0.05, solid=True)
        scene.label("A", marks.around(point, point or 1j))
    return scene
