"""The arm with its dimensions and joint variables, and beside it with its link frames."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import Sum
from mechsolve.numerics.trees.tree import Array
from mechsolve.render.arms.figures import space
from mechsolve.render.arms.figures.diagrams import Arrow, draw_arrows
from mechsolve.render.arms.figures.parts import BAR, BARREL_HALF, BOB, Painter
from mechsolve.render.arms.figures.sketch import MOST_SEARCHED
from mechsolve.render.arms.notation import bold, unit_vector
from mechsolve.render.arms.page import MOST_DRAWN, ArmPage
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.scene import Scene
from mechsolve.render.figures.tikz import Figure, side_by_side

MOST_LABELLED = 14  # joints


def schematic(page: ArmPage, with_masses: bool) -> Figure:
    arm = page.arm
    with_masses &= len(arm.links) <= MOST_DRAWN and bool(arm.convention)
    panels = [(partial(_dimensioned, page, with_masses), "")]
    if has_frames(page):
        panels.append((partial(_frames, page, with_masses), ""))
    return side_by_side(panels, tallest=8.0 if len(arm.links) <= MOST_DRAWN else 10.0)


def has_frames(page: ArmPage) -> bool:
    return bool(page.arm.convention) and len(page.arm.links) <= MOST_SEARCHED


def _dimensioned(page: ArmPage, with_masses: bool, zoom: float) -> Scene:
    arm, sketch, scene = page.arm, page.sketch, Scene(zoom)
    skeleton, camera = sketch.skeleton, sketch.camera
    outline = Painter(scene, skeleton, camera, "solid", with_masses).whole()
    space.point(scene, camera(skeleton.tool[1]))
    draw_arrows(scene, camera, list(_tool_load(page)), outline, "force")
    for i, link in enumerate(arm.links if len(arm.links) <= MOST_LABELLED else ()):
        if not link.row:
            scene.label(str(i + 1), _about(camera(skeleton.seats[i]), 0.25), priority=1)
        elif link.revolute:
            _angle(page, scene, i, with_masses)
        if with_masses and len(link.mass) == 1:
            clear = 0.1 if link.inertia else BOB
            scene.label(page.tex(link.mass), _about(camera(skeleton.centre(i)), clear * scene.cm))
    for start, end, size in _spans(page, with_masses) if has_frames(page) else ():
        first, second = camera(start), camera(end)
        if abs(second - first) > 0.9 and len(arm.links) <= MOST_DRAWN:
            marks.dimension(scene, first, second, page.tex(size))
        elif abs(second - first) > 0.3:
            marks.label_span(scene, first, second, page.tex(size), BAR)
    _compass(page, scene, with_masses)
    return scene


def _about(point: complex, clear: float) -> list[tuple[complex, complex]]:
    return [(point + out * clear, out) for _, out in marks.around(point, 1 - 1j)]


def _tool_load(page: ArmPage) -> Iterator[Arrow]:
    tool, skeleton = page.arm.tool, page.sketch.skeleton
    into = skeleton.tool[0] if tool.frame == "tool" else np.eye(3)
    for vector, letter in ((tool.force, "f"), (tool.moment, "n")):
        parts = [part for part in vector if part]
        heading = into @ [evaluate(part, page.arm.typical) for part in vector]
        if heading.any():
            name = bold(letter) if parts[1:] else page.tex(_size(page, parts[0]))
            yield Arrow(skeleton.tool[1], space.unit(heading), name, turns=letter == "n")


def _size(page: ArmPage, value: Sum) -> Sum:
    varies = value.has(page.arm.coordinates)
    return -value if not varies and evaluate(value, page.arm.typical) < 0 else value


def _angle(page: ArmPage, scene: Scene, i: int, with_masses: bool) -> None:
    """From where a line of the link would lie at zero; or else a ring about the axis."""
    sketch, cm = page.sketch, scene.cm
    skeleton, camera, name = sketch.skeleton, sketch.camera, page.tex(page.arm.links[i].coordinate)
    axis, seat = skeleton.axes[i], skeleton.seats[i]
    runs = [b - a for path in skeleton.paths(i, with_masses) for a, b in pairwise(path[:2])]
    square = [run for run in runs if abs(space.unit(run) @ axis) < 0.01]
    line = next((space.unit(run) for run in square if np.linalg.norm(run) > 0.7), None)
    if line is None and camera.flat:
        line = skeleton.frames[i][0][:, 0]
        scene.guide(camera(seat), camera(seat + line * 1.4 * cm))
    if line is not None:
        datum = space.turn(axis, -sketch.q[i]) @ line
        radius = cm * 1.05 / max(0.6, abs(camera(datum))) ** 0.5
        scene.guide(camera(seat + datum * 0.2 * cm), camera(seat + datum * (radius + 0.35 * cm)))
        sweep = sketch.q[i] - np.sign(sketch.q[i]) * BAR * cm / radius
        if sweep > 0:
            space.arc(scene, camera, seat, axis, datum * radius, sweep, name)
            return
    # The ring is open at the back, where the axis would hide it.
    back = -space.unit(camera.toward - axis * (camera.toward @ axis) + 1e-6 * space.across(axis)[0])
    start = space.turn(axis, 0.9) @ back * 0.4 * cm
    centre = seat + skeleton.onward(i) * (BARREL_HALF + 0.22) * cm * (not camera.flat)
    space.arc(scene, camera, centre, axis, start, 2 * np.pi - 1.8, name)


def _spans(page: ArmPage, with_masses: bool) -> Iterator[tuple[Array, Array, Sum]]:
    arm, skeleton = page.arm, page.sketch.skeleton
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
    sizes = {_size(page, size) for _, _, size in spans}
    for i, link in enumerate(arm.links if with_masses else ()):
        parts = [_size(page, part) for part in link.com if part]
        if len(parts) == 1 and parts[0].lone_symbol is not None and parts[0] not in sizes:
            spans.insert(0, (skeleton.frames[i][1], skeleton.centre(i), parts[0]))
    return ((start, end, _size(page, size)) for start, end, size in spans if size)


def _compass(page: ArmPage, scene: Scene, with_masses: bool) -> None:
    """Gravity's arrow; and the base's axes, where no second panel shows them."""
    camera, (low, high), cm = page.sketch.camera, scene.bounds(), scene.cm
    down = camera(page.sketch.build.gravity)
    parts = [part for part in page.arm.gravity if part]
    if with_masses and abs(down) > space.END_ON:
        tail = complex(low.real - 0.5 * cm, high.imag)
        head = tail + plane.direction(down) * 0.9 * cm
        scene.arrow(tail, head, "acceleration")
        name = bold("g") if parts[1:] else page.tex(_size(page, parts[0]))
        scene.label(name, [((tail + head) / 2, -1)], "acceleration ink")
    if not has_frames(page):
        corner = complex(low.real - 1.8 * cm, low.imag + 0.4 * cm)
        for k, axis in enumerate(np.eye(3)):
            if abs(camera(axis)) > space.END_ON:
                scene.guide(corner, corner + camera(axis) * cm, style="coordinate")
                scene.label_arrow(unit_vector(k, "0"), corner, corner + camera(axis) * cm, "ink")


def _frames(page: ArmPage, with_masses: bool, zoom: float) -> Scene:
    sketch, scene = page.sketch, Scene(zoom)
    skeleton, camera = sketch.skeleton, sketch.camera
    Painter(scene, skeleton, camera, "pale", with_masses).whole()
    frames = {page.frame(i): own for i, own in skeleton.frames.items()} | {page.tool: skeleton.tool}
    crowded = sum(np.linalg.norm(origin) < 1.5 for _, origin in frames.values()) > 2
    named = [
        (origin, rotation[:, k], unit_vector(k, name))
        for name, (rotation, origin) in frames.items()
        for k in range(3)
        if k != 1 or camera.flat or (name == "0" and not crowded)
    ]
    space.axes(scene, camera, named, 1.15)
    return scene
