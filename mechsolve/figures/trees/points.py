"""What is written at a point: its letter, and the angle of a line that leaves it."""

import math

import shapely

from mechsolve.algebra.sums import Sum
from mechsolve.algebra.trig import quarter_turns
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Style
from mechsolve.figures import marks
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.placed import BOB
from mechsolve.model.fields import Place
from mechsolve.model.shapes import Particle, Pendulum


def name_point(
    scene: Scene, drawing: FigureContext, place: Place, point: complex, first: complex = -1 + 0.6j
) -> None:
    text = drawing.letter(place)
    if text and not scene.has_label(text):
        clear = (BOB if _on_bob(drawing, point) else 0.09) * scene.cm
        anchors = [(point + out * clear, out) for _, out in marks.around(point, first)]
        scene.label(text, anchors, priority=2)


def _on_bob(drawing: FigureContext, point: complex) -> bool:
    return any(
        isinstance(p.body.shape, Particle | Pendulum) and abs(point - p.com) < 1e-6
        for p in drawing.placement.placed.values()
        if p.body.shape.mass and not p.half
    )


def mark_slant(
    scene: Scene,
    drawing: FigureContext,
    vertex: complex,
    angle: Sum,
    frame: Sum,
    done: set[Sum],
    widest: float = 1.4,
) -> None:
    """Mark the angle that resolves a line leaving `vertex` along the axes of `frame`."""
    rest, _ = quarter_turns(angle - frame)
    turn = drawing.placement.number(rest)
    size = rest if turn > 0 else -rest
    if not 0.15 < abs(turn) < widest or size in done:
        return
    start, cm = drawing.placement.number(angle) - turn, scene.cm
    # An arc that spans another arrow or mark could be read as ending on it.
    radii = (0.72, 0.98, 0.55) if abs(turn) > 0.4 else (0.98, 0.72)
    margin = math.copysign(0.1, turn)
    arcs = [plane.arc_points(vertex, r * cm, start + margin, start + turn - margin) for r in radii]
    if scene.touches(plane.paths(arcs), 0.01, Layer.ARROW).all():
        return
    middle = plane.unit(start + turn / 2) * cm
    spots = plane.paths([(vertex + middle * r, vertex + middle * (r + 0.42)) for r in radii])
    crowding = scene.touches(plane.paths(arcs), 0.05 * cm) + scene.touches(spots, 0.08 * cm)
    radius = radii[crowding.argmin()]
    done.add(size)
    datum = plane.unit(start) * cm
    samples = shapely.points(plane.xy([vertex + datum * 0.5, vertex + datum * radius]))
    if not scene.touches(samples, 0.01, Layer.ARROW, Layer.CONSTRUCTION).all():
        scene.guide(vertex, vertex + datum * (radius + 0.3))
    marks.angle_mark(scene, vertex, start, turn, radius, drawing.labels.angle(size), Style.THIN)
