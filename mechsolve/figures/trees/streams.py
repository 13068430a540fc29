"""A jet as it comes and leaves, and the exhaust of an engine or a rocket."""

from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.vectors import Vec
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.figures import marks
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.points import mark_slant
from mechsolve.model.fields import Rim
from mechsolve.model.forces.streams import Engine, Jet, Rocket

CLEAR = 0.12  # centimetres from the body


def draw_streams(scene: Scene, drawing: FigureContext) -> None:
    for force in drawing.mechanism.forces:
        if isinstance(force, Jet):
            _jet(scene, drawing, force)
        elif isinstance(force, Engine | Rocket):
            speed = force.speed or force.exhausts[0].speed  # type: ignore[union-attr]
            back = -force.forward(drawing.movement).at(drawing.pose)
            placed = drawing.placement.placed[force.at.body]
            tail = plane.leaving(placed.outline, drawing.placement.at(force.at), back)
            _arrow(scene, drawing, tail + back * CLEAR, back, speed, is_coming=False)


def _jet(scene: Scene, drawing: FigureContext, jet: Jet) -> None:
    placed, heading = (
        drawing.placement.placed[jet.at.body],
        Vec.unit(jet.direction).at(drawing.pose),
    )
    point = drawing.placement.at(jet.at, jet.direction)
    if not isinstance(jet.at, Rim):
        point = plane.leaving(placed.outline, point, -heading)
    _arrow(scene, drawing, point - heading * CLEAR, heading, jet.speed, is_coming=True)
    if jet.leaves is not None:
        onward = Vec.unit(jet.leaves).at(drawing.pose)
        tail = plane.leaving(placed.outline, point + heading * CLEAR, onward) + onward * CLEAR
        if abs(onward + heading) < 0.3:  # it would hide the jet that comes
            tail += heading * 0.25j
        _arrow(scene, drawing, tail, onward, None, is_coming=False)
        mark_slant(scene, drawing, tail, jet.leaves, ZERO, set())


def _arrow(
    scene: Scene,
    drawing: FigureContext,
    point: complex,
    heading: complex,
    speed: Sum | None,
    is_coming: bool,
) -> None:
    run = heading * marks.LENGTH * scene.cm
    tail, head = (point - run, point) if is_coming else (point, point + run)
    scene.arrow(tail, head, Style.VELOCITY)
    if speed:
        label = drawing.labels.given(speed)
        scene.label_arrow(label, tail, head, Colour.VELOCITY, at_tail=is_coming)
