"""Mode shapes: the system at one extreme of each mode, over its equilibrium."""

from dataclasses import replace
from functools import partial

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.model import dimensions as dim
from mechsolve.model.fields import GROUND
from mechsolve.model.joints import Path, Polar
from mechsolve.model.shapes import Round
from mechsolve.render.figures import plane
from mechsolve.render.figures.bodies import draw_body
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.pose import Values, extent
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.schematic import back_to_front
from mechsolve.render.figures.supports import draw_pivots, draw_supports
from mechsolve.render.figures.ties import draw_ties, draw_torsion
from mechsolve.render.figures.tikz import Figure, side_by_side
from mechsolve.verify.solution import Equilibrium

MOST_SKETCHES = 6
LARGEST_TURN, LARGEST_SHIFT = 0.42, 0.6  # radians; centimetres


def modes_figure(drawing: Drawing, about: Equilibrium, titles: list[str]) -> Figure:
    mechanism = drawing.mechanism
    pose = {
        q: value
        for q, value in (dict.fromkeys(mechanism.motion, 0.0) | about.position).items()
        if mechanism.coordinates[q] == dim.ANGLE or isinstance(mechanism.owners[q].joint, Polar)
    }
    modes = [
        dict(zip(mechanism.independent, shape.tolist(), strict=True))
        for shape in about.vibration.shapes[:MOST_SKETCHES]
    ]
    draws = [partial(_mode, drawing, pose, mode) for mode in modes]
    return side_by_side(list(zip(draws, titles, strict=False)), tallest=5.0)


def _mode(general: Drawing, pose: Values, mode: Values, zoom: float) -> Scene:
    drawing = Drawing(general.derivation, general.printer, pose)
    scene, sketch = drawing.scene(zoom * 0.62), drawing.sketch
    for placed in sketch.placed.values():
        outline = plane.corners(placed.outline)
        scene.add(outline, "rest", Layer.GROUND, closed=True)
    draw_supports(scene, drawing)
    _displace(drawing, mode)
    for placed in back_to_front(drawing):
        draw_body(scene, sketch, placed)
        if isinstance(placed.body.shape, Round):
            before = plane.unit(sketch.number(sketch.movement.angle(placed.body.name)))
            scene.guide(placed.origin, placed.origin + before * 1j * placed.radius)
            scene.line(placed.origin, placed.origin + placed.turn * 1j * placed.radius)
    draw_ties(scene, drawing)
    draw_pivots(scene, drawing)
    draw_torsion(scene, drawing)
    scene.labels.clear()
    return scene


def _displace(drawing: Drawing, mode: Values) -> None:
    """Move each drawn body, and the ends of its ties, by an exaggerated amount of the mode."""
    sketch, relations = drawing.sketch, drawing.derivation.newton_euler.relations

    def change(value: Sum) -> float:
        closed = value.subs(relations)
        return sum(evaluate(closed.diff(q), sketch.values) * part for q, part in mode.items())

    turns = {name: change(sketch.movement.angle(name)) for name in sketch.placed}
    offsets = {name: sketch.movement.travels[name].offset for name in sketch.placed}
    # The joint's own travel: what the turning of its parent adds is carried along below.
    shifts = {}
    for name, offset in offsets.items():
        carried = 1j * offset.at(sketch.values) * turns.get(sketch.placed[name].body.parent, 0)
        shifts[name] = complex(change(offset.x), change(offset.y)) - carried
    sized = any(
        p.turns and (extent(p.body.shape, p.values) or isinstance(p.body.joint, Polar | Path))
        for p in sketch.placed.values()
    )
    farthest = max(map(abs, shifts.values()))
    scale = sketch.scale if sized or not farthest else 1 / farthest
    sprung = (
        0.45
        if any(tie.along is not None for tie in sketch.ties)
        and not any(isinstance(p.body.shape, Round) for p in sketch.placed.values())
        and len(sketch.ties) > 1
        else 1
    )
    gain = 1 / max(
        max(map(abs, turns.values())) / (LARGEST_TURN * sprung), farthest * scale / LARGEST_SHIFT
    )
    rest = {name: replace(placed) for name, placed in sketch.placed.items()}

    def moved(body: str, point: complex) -> complex:
        if body == GROUND:
            return point
        before, after = rest[body], sketch.placed[body]
        return after.origin + (point - before.origin) * after.turn / before.turn

    for name in sketch.mechanism.bodies:
        placed, spin = sketch.placed[name], plane.unit(turns[name] * gain)
        anchor = moved(placed.body.parent, placed.anchor) + shifts[name] * scale * gain
        placed.base = moved(placed.body.parent, placed.base)
        placed.turn, placed.tilt = placed.turn * spin, placed.tilt * spin
        placed.origin += anchor - placed.anchor
        placed.posts = [(moved(name, foot), moved(name, tip)) for foot, tip in placed.posts]
    for route in drawing.routes:
        for end in route.ends:
            # A cord leaves a wheel at the same place, however the wheel turns.
            wheel = end.body != GROUND and isinstance(rest[end.body].body.shape, Round)
            step = (
                sketch.placed[end.body].origin - rest[end.body].origin
                if wheel
                else moved(end.body, end.point) - end.point
            )
            end.point, end.clear = end.point + step, end.clear + step
