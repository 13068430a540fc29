"""The coordinate and the shape of a bead's wire."""

import cmath

import numpy as np

from mechsolve.algebra.sums import Sum
from mechsolve.model.joints import Path
from mechsolve.model.shapes import Round
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.bodies import wire_points
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.placed import Placed
from mechsolve.render.figures.plane import along
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.tex.metrics import measure

WIDEST_FORMULA = 85.0  # points


def draw_wire_marks(scene: Scene, drawing: Drawing, placed: Placed, joint: Path) -> None:
    """On a circle, the angle at its centre. On any other curve, the bead's two offsets."""
    if (angle := joint.radial_angle()) is None:
        _offsets(scene, drawing, placed, joint)
    else:
        _on_circle(scene, drawing, placed, joint, angle)
    if joint.friction:
        points = wire_points(drawing.sketch, placed)
        beside = min(points, key=lambda point: abs(abs(point - placed.anchor) - 1.3))
        scene.label(drawing.tex(joint.friction), marks.around(beside, beside - placed.base))


def _on_circle(scene: Scene, drawing: Drawing, placed: Placed, joint: Path, angle: Sum) -> None:
    sketch, q = drawing.sketch, joint.coordinate
    centre = complex(np.mean(wire_points(sketch, placed)[:-1]))
    turn, arm = sketch.number(angle.diff(q)) * sketch.values[q], placed.anchor - centre
    start = cmath.phase(arm) - turn
    scene.circle(centre, 0.03, "solid bob", Layer.JOINT)
    scene.guide(centre, centre + plane.unit(start) * abs(arm))
    scene.guide(centre, plane.nearest(placed.outline, centre), style="thin line")
    radius = min(1.0, 0.45 * abs(arm) / scene.cm)
    tex = drawing.tex(Sum.of(q))
    marks.angle_mark(scene, centre, start, turn, radius, tex, "coordinate")
    if not isinstance(drawing.mechanism.shape(placed.body.parent), Round):
        marks.radius_mark(scene, centre, abs(arm), drawing.tex(joint.arc_rate().opened()))


def _offsets(scene: Scene, drawing: Drawing, placed: Placed, joint: Path) -> None:
    parent = drawing.sketch.placed.get(placed.body.parent)
    frame, offset = parent.turn if parent else 1, placed.anchor - placed.base
    scene.circle(placed.base, 0.03, "solid bob", Layer.JOINT)
    for axis, part in zip((frame, frame * 1j), joint.curve, strict=True):
        size = along(offset, axis)
        tex = drawing.tex(part if size > 0 else -part)
        if part == Sum.of(joint.coordinate):
            scene.guide(placed.base, placed.anchor - axis * size)
            marks.travel_mark(scene, [placed.anchor], size, axis, tex, placed.outline)
        elif measure(tex, display=False).width < WIDEST_FORMULA:
            marks.dimension(scene, placed.base, placed.anchor, tex, 0.55, axis)
