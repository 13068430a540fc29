"""Frames by themselves: two that are fixed to each other, and the three turns of Euler angles."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.derive.arms.transfers import Carried
from mechsolve.model.arm_questions import EulerAngles, Transfer
from mechsolve.numerics.trees.tree import Array
from mechsolve.render.arms.figures import space
from mechsolve.render.arms.figures.space import Camera
from mechsolve.render.arms.notation import position, unit_vector
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.figures import marks
from mechsolve.render.figures.scene import Scene
from mechsolve.render.figures.tikz import Figure, side_by_side
from mechsolve.render.tex.text import capital, escape

TURN = 0.55  # radians, of each Euler angle in the drawing


def _clearest(vectors: list[Array]) -> Camera:
    """From where the shortest of them is longest, and no two lie along each other."""

    def merit(camera: Camera) -> float:
        runs = [camera(vector) for vector in vectors]
        gaps = [abs(np.angle(a / b)) for k, a in enumerate(runs) for b in runs[:k] if a and b]
        return round(min(0.6, *map(abs, runs)) + min([0.4, *(g for g in gaps if g > 1e-6)]), 2)

    return max((Camera.oblique(np.eye(3)[2], a) for a in (30, 20, 45, 60, -30, -60)), key=merit)


def transfers(page: ArmPage, found: Mapping[str, Carried]) -> Figure:
    return side_by_side(
        [
            (partial(_two_frames, page, own.asked), title(name) * (len(found) > 1))
            for name, own in found.items()
        ]
    )


def title(name: str) -> str:
    return capital(escape(name.replace("_", " ")[:30]))


def _two_frames(page: ArmPage, asked: Transfer, zoom: float) -> Scene:
    scene, rotation, values = Scene(zoom), np.eye(3), page.arm.typical
    for axis, angle in asked.turns:
        rotation = rotation @ space.turn(np.eye(3)[axis], evaluate(angle, values))
    heading = space.unit(np.array([evaluate(part, values) for part in asked.position]))
    camera = _clearest([*np.eye(3), *rotation.T, *[heading] * int(heading.any())])
    origin = heading * 4.2 / max(abs(camera(heading)), 0.4)
    named = [(np.zeros(3), np.eye(3)[k], unit_vector(k, "A")) for k in range(3)]
    named += [(origin, rotation[:, k], unit_vector(k, "B")) for k in range(3)]
    space.axes(scene, camera, named, 1.3)
    if heading.any():
        scene.guide(0, camera(origin), style="coordinate")
        marks.label_span(scene, 0, camera(origin), position("A", "B"))
    return scene


def euler(page: ArmPage, asked: EulerAngles) -> Figure:
    rotation, panels = np.eye(3), []
    for k, axis in enumerate(asked.axes):
        pivot = (np.eye(3) if asked.fixed else rotation)[:, axis]
        panels.append((partial(_one_turn, page, asked, k, rotation, pivot), f"Turn {k + 1}"))
        rotation = space.turn(pivot, TURN) @ rotation
    return side_by_side(panels)


def _one_turn(
    page: ArmPage, asked: EulerAngles, k: int, before: Array, pivot: Array, zoom: float
) -> Scene:
    scene, after, origin = Scene(zoom), space.turn(pivot, TURN) @ before, np.zeros(3)
    camera, name = Camera.oblique(np.eye(3)[2], 20), ("B'", "B''", "B")[k]
    for axis in before.T:
        scene.guide(0, camera(axis) * 1.7 * scene.cm)
    named = [(origin, after[:, j], unit_vector(j, name)) for j in range(3)]
    if asked.fixed:
        named.append((origin, pivot, unit_vector(asked.axes[k], "A")))
    space.axes(scene, camera, named, 1.7)
    square = [v for v in before.T if abs(v @ pivot) < 1e-6] or list(space.across(pivot))
    line = max(square, key=lambda v: round(abs(camera(np.cross(pivot, v))), 6))
    space.arc(scene, camera, origin, pivot, line * 1.2 * scene.cm, TURN, page.tex(asked.angles[k]))
    return scene
