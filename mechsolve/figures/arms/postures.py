"""The whole arm in particular configurations: singular ones, and with its velocity ellipse."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.derive.arms.singularities import Singularity, zeros_along
from mechsolve.derive.arms.task import LINEAR
from mechsolve.document.figures import Panel
from mechsolve.document.mathematics import Name
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Colour, Style, Trait
from mechsolve.document.words import Phrase
from mechsolve.figures.arms import space
from mechsolve.figures.arms.context import ArmContext
from mechsolve.figures.arms.parts import Painter
from mechsolve.verify.arms.task import Ellipse

MOST_PANELS = 3
SEMI_AXIS = 2.0  # centimetres, of the longest


def singular(drawing: ArmContext, found: Sequence[Singularity]) -> list[Panel]:
    panels = [
        Panel(
            partial(_singular, drawing, own, q),
            Phrase("figures.lettered", index=index) if len(found) > 1 else None,
            tallest=5.0,
        )
        for index, own in enumerate(found[:16])
        if (q := _meeting(drawing, own))
    ]
    return panels[:MOST_PANELS]


def _meeting(drawing: ArmContext, found: Singularity) -> list[float] | None:
    """The usual pose, changed as little as will make it singular."""
    arm = drawing.arm
    values = arm.typical | dict(zip(arm.coordinates, drawing.pose.q, strict=True))
    for condition in found.conditions if found.samples else ():
        moving = [q for q in arm.coordinates if condition.has([q])]
        zeros = [(q, x) for q in moving for x in zeros_along(arm, condition, values, q)]
        if zeros:
            q, x = min(zeros, key=lambda zero: round(abs(zero[1] - values[zero[0]]), 6))
            values[q] = x
        elif abs(evaluate(condition, values)) > 1e-9:
            values = dict(found.samples[0])
            break
    return [values[q] for q in arm.coordinates] if found.samples else None


def _singular(drawing: ArmContext, found: Singularity, q: list[float], zoom: float) -> Scene:
    scene, skeleton, camera = Scene(0.7 * zoom), drawing.pose.at(q), drawing.pose.camera_for(q)
    Painter(scene, skeleton, camera).whole()
    tip = camera(skeleton.tool[1])
    space.point(scene, tip)
    for meaning in found.meanings:
        for joint in meaning.joints if meaning.kind in ("on axis", "aligned") else ():
            seat, axis = skeleton.seats[joint], skeleton.axes[joint]
            reach = (skeleton.tool[1] - seat) @ axis * (meaning.kind == "on axis")
            ends = (seat + axis * t for t in (min(reach, 0) - 1.2, max(reach, 0) + 1.2))
            scene.guide(*map(camera, ends))
    if (lost := found.lost) and not lost.turning:
        run = camera(skeleton.frames[lost.link][0][:, lost.axis])
        if abs(run) > space.END_ON:
            head = tip + plane.direction(run) * scene.cm
            scene.arrow(tip, head, Style.VELOCITY | Trait.DASHED)
            scene.label_arrow(Phrase("figures.lost"), tip, head, Colour.VELOCITY)
    return scene


def ellipse(drawing: ArmContext, found: Ellipse) -> list[Panel]:
    if found.task.rows[0] not in LINEAR or not found.sizes[0] or len(drawing.arm.links) > 28:
        return []
    return [Panel(partial(_ellipse, drawing, found), tallest=6.5)]


def _ellipse(drawing: ArmContext, found: Ellipse, zoom: float) -> Scene:
    assert drawing.arm.instant
    q = [drawing.arm.instant[name] for name in drawing.arm.coordinates]
    scene, skeleton, camera = Scene(0.85 * zoom), drawing.pose.at(q), drawing.pose.camera_for(q)
    Painter(scene, skeleton, camera, Trait.PALE).whole()
    semi_axes = np.zeros((3, len(found.sizes)))
    semi_axes[list(found.task.rows)] = found.directions * found.sizes / found.sizes[0]
    semi_axes = skeleton.tool[0] @ semi_axes if found.task.frame == "tool" else semi_axes
    tip, runs = camera(skeleton.tool[1]), [camera(a) * SEMI_AXIS * scene.cm for a in semi_axes.T]
    # The outline of an ellipsoid is the ellipse whose semi-axes are those of its projection.
    directions, sizes, _ = np.linalg.svd(np.array([*plane.xy(runs), (0, 0)]).T)
    outline = [complex(*directions[:, k]) * sizes[k] for k in range(2)]
    turns = np.linspace(0, math.tau, 60, endpoint=False)
    rings = [(outline, Style.ELLIPSE)]
    rings += [([runs[k], runs[k - 1]], Style.REST) for k in range(3) if len(runs) == 3]
    for (a, b), style in rings:
        scene.add(tip + a * np.cos(turns) + b * np.sin(turns), style, Layer.PART, closed=True)
    for k, run in enumerate(runs, 1):
        if abs(run) > 0.25:
            scene.arrow(tip, tip + run, Style.VELOCITY)
            scene.label_arrow(Name("sigma", str(k)), tip, tip + run, Colour.VELOCITY)
    return scene
