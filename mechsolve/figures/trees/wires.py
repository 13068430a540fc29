"""The coordinate and the shape of a bead's wire."""

import cmath

import numpy as np

from mechsolve.algebra.sums import Sum
from mechsolve.document.metrics import measure
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import along
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Style
from mechsolve.figures import marks
from mechsolve.figures.trees.bodies import wire_points
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.measures import (
    distance_label,
    length_label,
)
from mechsolve.figures.trees.placed import Placed
from mechsolve.model.joints import Path
from mechsolve.model.shapes import Round

WIDEST_FORMULA = 85.0  # points


def draw_wire_marks(scene: Scene, drawing: FigureContext, placed: Placed, joint: Path) -> None:
    """On a circle, the angle at its centre. On any other curve, the bead's two offsets."""
    # A trochoid has a radial angle too, but its centre moves, and so its speed varies.
    angle = joint.radial_angle()
    if angle is None or joint.arc_rate().has([joint.coordinate]):
        _offsets(scene, drawing, placed, joint)
    else:
        _on_circle(scene, drawing, placed, joint, angle)
    if joint.friction:
        points = wire_points(drawing.placement, placed)
        beside = min(points, key=lambda point: abs(abs(point - placed.anchor) - 1.3))
        scene.label(
            drawing.labels.given(joint.friction), marks.around(beside, beside - placed.base)
        )


def _on_circle(
    scene: Scene, drawing: FigureContext, placed: Placed, joint: Path, angle: Sum
) -> None:
    placement, q = drawing.placement, joint.coordinate
    centre = complex(np.mean(wire_points(placement, placed)[:-1]))
    sense, arm = placement.number(angle.diff(q)), placed.anchor - centre
    turn = sense * placement.values[q]
    start = cmath.phase(arm) - turn
    scene.circle(centre, 0.03, Style.BOB, Layer.JOINT)
    scene.guide(centre, centre + plane.unit(start) * abs(arm))
    scene.guide(centre, plane.nearest(placed.outline, centre), style=Style.THIN)
    radius = min(1.0, 0.45 * abs(arm) / scene.cm)
    label = drawing.labels.angle(Sum.of(q), sense)
    marks.angle_mark(scene, centre, start, turn, radius, label, Style.COORDINATE)
    if not isinstance(drawing.mechanism.shape(placed.body.parent), Round):
        text = length_label(drawing, joint.arc_rate().opened(), joint.derivative(2, Sum()))
        marks.radius_mark(scene, centre, abs(arm), text)


def _offsets(scene: Scene, drawing: FigureContext, placed: Placed, joint: Path) -> None:
    parent = drawing.placement.placed.get(placed.body.parent)
    frame, offset = parent.turn if parent else 1, placed.anchor - placed.base
    scene.circle(placed.base, 0.03, Style.BOB, Layer.JOINT)
    for axis, part in zip((frame, frame * 1j), joint.curve, strict=True):
        size = along(offset, axis)
        text = distance_label(drawing, part, joint.to, placed.body.anchor, axis)
        if part == Sum.of(joint.coordinate):
            scene.guide(placed.base, placed.anchor - axis * size)
            marks.travel_mark(scene, [placed.anchor], size, axis, text, placed.outline)
        elif measure(text, display=False).width < WIDEST_FORMULA:
            marks.dimension(scene, placed.base, placed.anchor, text, 0.55, axis)
