"""Frames by themselves: two that are fixed to each other, and the three turns of Euler angles."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.document.figures import Panel
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.styles import Style
from mechsolve.document.words import Phrase
from mechsolve.figures import marks
from mechsolve.figures.arms import space
from mechsolve.figures.arms.context import ArmContext, axis_name
from mechsolve.figures.arms.space import Camera
from mechsolve.model.arm_questions import EulerAngles, Transfer
from mechsolve.numerics.trees.tree import Array

TURN = 0.55  # radians, of each Euler angle in the drawing


def _clearest(vectors: list[Array]) -> Camera:
    """From where the shortest of them is longest, and no two lie along each other."""

    def merit(camera: Camera) -> float:
        runs = [camera(vector) for vector in vectors]
        gaps = [abs(np.angle(a / b)) for k, a in enumerate(runs) for b in runs[:k] if a and b]
        return round(min(0.6, *map(abs, runs)) + min([0.4, *(g for g in gaps if g > 1e-6)]), 2)

    return max((Camera.oblique(np.eye(3)[2], a) for a in (30, 20, 45, 60, -30, -60)), key=merit)


def transfers(drawing: ArmContext, asked: Mapping[str, Transfer]) -> list[Panel]:
    return [
        Panel(partial(_two_frames, drawing, own), title(name) if len(asked) > 1 else None)
        for name, own in asked.items()
    ]


def title(name: str) -> Phrase:
    return Phrase("figures.named", name=name.replace("_", " ")[:30])


def _two_frames(drawing: ArmContext, asked: Transfer, zoom: float) -> Scene:
    scene, rotation, values = Scene(zoom), np.eye(3), drawing.arm.typical
    for axis, angle in asked.turns:
        rotation = rotation @ space.turn(np.eye(3)[axis], evaluate(angle, values))
    heading = space.unit(np.array([evaluate(part, values) for part in asked.position]))
    camera = _clearest([*np.eye(3), *rotation.T, *([heading] if heading.any() else [])])
    origin = heading * 4.2 / max(abs(camera(heading)), 0.4)
    named = [(np.zeros(3), np.eye(3)[k], axis_name(k, "A")) for k in range(3)]
    named += [(origin, rotation[:, k], axis_name(k, "B")) for k in range(3)]
    space.axes(scene, camera, named, 1.3)
    if heading.any():
        scene.guide(0, camera(origin), style=Style.COORDINATE)
        marks.label_span(scene, 0, camera(origin), Name("P", "B", font=Font.BOLD, frame="A"))
    return scene


def euler(drawing: ArmContext, asked: EulerAngles) -> list[Panel]:
    rotation, panels = np.eye(3), []
    for k, axis in enumerate(asked.axes):
        pivot = (np.eye(3) if asked.fixed else rotation)[:, axis]
        draw = partial(_one_turn, drawing, asked, k, rotation, pivot)
        panels.append(Panel(draw, Phrase("figures.turn", number=k + 1)))
        rotation = space.turn(pivot, TURN) @ rotation
    return panels


def _one_turn(
    drawing: ArmContext, asked: EulerAngles, k: int, before: Array, pivot: Array, zoom: float
) -> Scene:
    scene, after, origin = Scene(zoom), space.turn(pivot, TURN) @ before, np.zeros(3)
    camera, name = Camera.oblique(np.eye(3)[2], 20), Name("B", sup=("'", "''", "")[k])
    for axis in before.T:
        scene.guide(0, camera(axis) * 1.7 * scene.cm)
    named = [(origin, after[:, j], axis_name(j, name)) for j in range(3)]
    if asked.fixed:
        named.append((origin, pivot, axis_name(asked.axes[k], "A")))
    space.axes(scene, camera, named, 1.7)
    square = [v for v in before.T if abs(v @ pivot) < 1e-6] or list(space.across(pivot))
    line = max(square, key=lambda v: round(abs(camera(np.cross(pivot, v))), 6))
    space.arc(
        scene,
        camera,
        origin,
        pivot,
        line * 1.2 * scene.cm,
        TURN,
        drawing.page.name(asked.angles[k]),
    )
    return scene
