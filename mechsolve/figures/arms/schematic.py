"""The arm with its dimensions and joint variables, and beside it with its link frames."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise

import numpy as np
from sympy import Symbol

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.spatial import Vector
from mechsolve.algebra.sums import Sum
from mechsolve.document.figures import Panel
from mechsolve.document.mathematics import Font, Name
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.styles import Colour, Style, Trait
from mechsolve.document.steps import Step
from mechsolve.figures import marks
from mechsolve.figures.arms import space
from mechsolve.figures.arms.context import MOST_DRAWN, ArmContext, axis_name
from mechsolve.figures.arms.diagrams import Arrow, draw_arrows
from mechsolve.figures.arms.parts import BAR, BARREL_HALF, BOB, Painter
from mechsolve.figures.labels import Labels, cosine
from mechsolve.numerics.trees.tree import Array

MOST_LABELLED = 14  # joints


def panels(drawing: ArmContext, with_masses: bool) -> list[Panel]:
    few = len(drawing.arm.links) <= MOST_DRAWN
    with_masses &= few and bool(drawing.arm.convention)
    draws = (_dimensioned, _frames) if drawing.has_frames else (_dimensioned,)
    return [Panel(partial(d, drawing, with_masses), tallest=8.0 if few else 10.0) for d in draws]


def _dimensioned(drawing: ArmContext, with_masses: bool, zoom: float) -> Scene:
    arm, pose, scene = drawing.arm, drawing.pose, Scene(zoom)
    skeleton, camera = pose.skeleton, pose.camera
    values = arm.typical | dict(zip(arm.coordinates, pose.q, strict=True))
    posed = Labels(drawing.page, values)
    outline = Painter(scene, skeleton, camera, Trait.NONE, with_masses).whole()
    space.point(scene, camera(skeleton.tool[1]))
    draw_arrows(scene, camera, list(_tool_load(drawing)), outline, Style.FORCE)
    for i, link in enumerate(arm.links if len(arm.links) <= MOST_LABELLED else ()):
        if not link.row:
            scene.label(Name(str(i + 1)), _about(camera(skeleton.seats[i]), 0.25), priority=1)
        elif link.revolute:
            _angle(drawing, posed, scene, i, with_masses)
        if with_masses and len(link.mass) == 1:
            clear = 0.1 if link.inertia else BOB
            scene.label(
                drawing.labels.given(link.mass),
                _about(camera(skeleton.centre(i)), clear * scene.cm),
            )
    for start, end, size in _spans(drawing, values, with_masses) if drawing.has_frames else ():
        first, second, metre = camera(start), camera(end), pose.build.scale
        text = posed.measured(size, float(np.linalg.norm(end - start)) / metre, 1 / metre)
        if abs(second - first) > 0.9 and len(arm.links) <= MOST_DRAWN:
            marks.dimension(scene, first, second, text)
        elif abs(second - first) > 0.3:
            marks.label_span(scene, first, second, text, BAR)
    _compass(drawing, scene, with_masses)
    return scene


def _about(point: complex, clear: float) -> list[tuple[complex, complex]]:
    return [(point + out * clear, out) for _, out in marks.around(point, 1 - 1j)]


def _tool_load(drawing: ArmContext) -> Iterator[Arrow]:
    tool, skeleton = drawing.arm.tool, drawing.pose.skeleton
    into = skeleton.tool[0] if tool.frame == "tool" else np.eye(3)
    for vector, letter in ((tool.force, "f"), (tool.moment, "n")):
        heading = into @ [evaluate(part, drawing.arm.typical) for part in vector]
        if heading.any():
            label = partial(_vector_label, drawing, vector, into, letter)
            yield Arrow(skeleton.tool[1], space.unit(heading), label, turns=letter == "n")


def _vector_label(
    drawing: ArmContext, vector: Vector, axes: Array, letter: str, drawn: Array
) -> Name | Step:
    """Its size along the drawn arrow, if it lies along one of its axes; or else a letter."""
    parts, values = [part for part in vector if part], drawing.arm.typical
    if parts[1:]:
        return Name(letter, font=Font.BOLD)
    true = axes @ [evaluate(part, values) for part in vector]
    return drawing.labels.measured(_size(parts[0], values), float(true @ drawn))


def _size(value: Sum, values: Mapping[Symbol, float]) -> Sum:
    return -value if evaluate(value, values) < 0 else value


def _angle(drawing: ArmContext, posed: Labels, scene: Scene, i: int, with_masses: bool) -> None:
    """From where a line of the link would lie at zero; or else a ring about the axis."""
    pose, cm = drawing.pose, scene.cm
    skeleton, camera, q = pose.skeleton, pose.camera, Sum.of(drawing.arm.links[i].coordinate)
    axis, seat = skeleton.axes[i], skeleton.seats[i]
    runs = [b - a for path in skeleton.paths(i, with_masses) for a, b in pairwise(path[:2])]
    square = [run for run in runs if abs(space.unit(run) @ axis) < 0.01]
    line = next((space.unit(run) for run in square if np.linalg.norm(run) > 0.7), None)
    if line is None and camera.flat:
        line = skeleton.frames[i][0][:, 0]
        scene.guide(camera(seat), camera(seat + line * 1.4 * cm))
    if line is not None:
        datum = space.turn(axis, -pose.q[i]) @ line
        radius = cm * 1.05 / max(0.6, abs(camera(datum))) ** 0.5
        scene.guide(camera(seat + datum * 0.2 * cm), camera(seat + datum * (radius + 0.35 * cm)))
        sweep = pose.q[i] - np.sign(pose.q[i]) * BAR * cm / radius
        if sweep > 0:
            flat = [v - axis * (v @ axis) for v in (datum, line)]
            marked = math.atan2(np.cross(*flat) @ axis, flat[0] @ flat[1]) % math.tau
            text = posed.measured(q, marked + math.tau * (pose.q[i] // math.tau))
            space.arc(scene, camera, seat, axis, datum * radius, sweep, text)
            return
    # The ring is open at the back, where the axis would hide it.
    back = -space.unit(camera.toward - axis * (camera.toward @ axis) + 1e-6 * space.across(axis)[0])
    start = space.turn(axis, 0.9) @ back * 0.4 * cm
    centre = seat + skeleton.onward(i) * (BARREL_HALF + 0.22) * cm * (not camera.flat)
    space.arc(scene, camera, centre, axis, start, 2 * np.pi - 1.8, posed.given(q))


def _spans(
    drawing: ArmContext, values: Mapping[Symbol, float], with_masses: bool
) -> Iterator[tuple[Array, Array, Sum]]:
    arm, skeleton = drawing.arm, drawing.pose.skeleton
    spans = []
    for i, link in enumerate(arm.links):
        assert link.row
        travel = link.row.d + (0 if link.revolute else link.coordinate)
        spans.append((skeleton.entries[i], skeleton.exits[i], travel))
        if arm.convention == "standard":
            spans.append((skeleton.exits[i], skeleton.frames[i][1], link.row.a))
        else:
            spans.append((skeleton.frames[link.parent][1], skeleton.entries[i], link.row.a))
    offsets = (arm.tool.placement.origin[k] for k in (2, 0, 1))
    spans += [
        (*ends, size) for ends, size in zip(pairwise(skeleton.tool_path), offsets, strict=True)
    ]
    sizes = {_size(size, values) for _, _, size in spans}
    for i, link in enumerate(arm.links if with_masses else ()):
        parts = [_size(part, values) for part in link.com if part]
        if len(parts) == 1 and parts[0].lone_symbol is not None and parts[0] not in sizes:
            spans.insert(0, (skeleton.frames[i][1], skeleton.centre(i), parts[0]))
    return ((start, end, _size(size, values)) for start, end, size in spans if size)


def _compass(drawing: ArmContext, scene: Scene, with_masses: bool) -> None:
    """Gravity's arrow; and the base's axes, where no second panel shows them."""
    camera, (low, high), cm = drawing.pose.camera, scene.bounds(), scene.cm
    down = camera(drawing.pose.build.gravity)

    if with_masses and abs(down) > space.END_ON:
        tail = complex(low.real - 0.5 * cm, high.imag)
        head = tail + plane.direction(down) * 0.9 * cm
        scene.arrow(tail, head, Style.ACCELERATION)
        drawn = drawing.pose.build.gravity * cosine(head - tail, down)
        name = _vector_label(drawing, drawing.arm.gravity, np.eye(3), "g", drawn)
        scene.label(name, [((tail + head) / 2, -1)], Colour.ACCELERATION)
    if not drawing.has_frames:
        corner = complex(low.real - 1.8 * cm, low.imag + 0.4 * cm)
        for k, axis in enumerate(np.eye(3)):
            if abs(camera(axis)) > space.END_ON:
                scene.guide(corner, corner + camera(axis) * cm, style=Style.COORDINATE)
                scene.label_arrow(axis_name(k, "0"), corner, corner + camera(axis) * cm, Colour.INK)


def _frames(drawing: ArmContext, with_masses: bool, zoom: float) -> Scene:
    pose, scene = drawing.pose, Scene(zoom)
    skeleton, camera = pose.skeleton, pose.camera
    Painter(scene, skeleton, camera, Trait.PALE, with_masses).whole()
    frames = {drawing.page.frame(i): own for i, own in skeleton.frames.items()} | {
        drawing.page.tool: skeleton.tool
    }
    crowded = sum(np.linalg.norm(origin) < 1.5 for _, origin in frames.values()) > 2
    named = [
        (origin, rotation[:, k], axis_name(k, name))
        for name, (rotation, origin) in frames.items()
        for k in range(3)
        if k != 1 or camera.flat or (name == "0" and not crowded)
    ]
    space.axes(scene, camera, named, 1.15)
    return scene
