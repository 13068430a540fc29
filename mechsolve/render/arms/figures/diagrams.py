"""Velocity, acceleration and free-body diagrams of single links.

Each arrow is a component of the vector that the recursion prints, along an axis of its frame.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mechsolve.algebra.spatial import Vector
from mechsolve.numerics.trees.tree import Array
from mechsolve.render.arms.figures import space
from mechsolve.render.arms.figures.parts import Painter
from mechsolve.render.arms.figures.space import Camera
from mechsolve.render.arms.notation import link_vector
from mechsolve.render.arms.page import ArmPage
from mechsolve.render.arms.rules import tool_load_name
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.arrows import Wish, draw_together
from mechsolve.render.figures.plane import Geometry
from mechsolve.render.figures.scene import Scene
from mechsolve.render.figures.tikz import Draw, Figure, side_by_side
from mechsolve.render.tex.metrics import width

Steps = Mapping[Any, Vector]
WIDEST_LABEL = 78.0  # points; a longer component is labelled by its name
LINK_LENGTH = 2.7  # centimetres


class Arrow(NamedTuple):
    point: Array
    heading: Array
    tex: str
    turns: bool = False  # a moment or a spin: an arc, or an arrow with two heads
    starts: bool = True  # its tail belongs at the point


Group = tuple[int, str, list[Arrow]]  # a link, its panel's title, and what is drawn on it


def draw_arrows(
    scene: Scene, camera: Camera, arrows: Sequence[Arrow], outline: Geometry, style: str
) -> None:
    straight = [arrow for arrow in arrows if abs(camera(arrow.heading)) > space.END_ON]
    wishes = [
        Wish(camera(a.point), plane.direction(camera(a.heading)), a.tex, starts=a.starts)
        for a in straight
    ]
    shafts = draw_together(scene, wishes, outline, style) if wishes else []
    for arrow, shaft in zip(straight, shafts, strict=True):
        if arrow.turns:
            back = plane.direction(shaft.tail - shaft.head) * scene.cm
            scene.arrow(shaft.head + back * 0.6, shaft.head + back * 0.21, style)
    for arrow in (a for a in arrows if abs(camera(a.heading)) <= space.END_ON):
        point, toward = camera(arrow.point), camera.depth(arrow.heading) > 0
        if arrow.turns:
            marks.couple_at(scene, point, 1 if toward else -1, arrow.tex, style)
        else:
            sign = r"\odot" if toward else r"\otimes"
            scene.label(rf"{sign}\,{arrow.tex}", marks.around(point), f"{style} ink", priority=0)


def _components(
    page: ArmPage, steps: Steps, what: str, link: int, point: Array, name: str = ""
) -> Iterator[Arrow]:
    """Labelled unsigned, by their formulae where those are short."""
    turns = what in ("spin", "spin_rate", "couple")
    rotation = page.sketch.skeleton.frames[link][0]
    vector = steps["tip", -1] if name else steps[what, link]
    for axis, part in enumerate(vector):
        sign, text = (-1, page.formula(-part)) if part.negative else (1, page.formula(part))
        if width(text) > WIDEST_LABEL:
            sign, text = 1, link_vector(what, name or page.frame(link), axis)
        if part:
            yield Arrow(point, rotation[:, axis] * sign, text, turns)


def _link(
    page: ArmPage, link: int, arrows: Sequence[Arrow], style: str, masses: bool, zoom: float
) -> Scene:
    sketch = page.sketch
    points = [sketch.camera(p) for path in sketch.skeleton.paths(link, masses) for p in path]
    extent = max(abs(a - b) for a in points for b in points)
    scene = Scene(zoom * min(LINK_LENGTH / (extent or 1), 1.5))
    tone = "solid" if style == "force" else "pale"
    painter = Painter(scene, sketch.skeleton, sketch.camera, tone, masses)
    outline = painter.links([link], [link, *page.arm.children(link)])
    # A sliding joint's load is referred to a frame's origin, which may lie off the link.
    for point in dict.fromkeys(sketch.camera(arrow.point) for arrow in arrows):
        if abs((foot := plane.nearest(outline, point)) - point) > 0.3:
            scene.guide(foot, point)
            space.point(scene, point)
    draw_arrows(scene, sketch.camera, arrows, outline, style)
    return scene


def _centred(draw: Draw, zoom: float) -> Scene:
    """So that links at different heights share a row."""
    drawn, scene = draw(zoom).finished(), Scene()
    scene.adopt(drawn, -sum(drawn.bounds()) / 2 + 1e-6)
    return scene


def _panels(page: ArmPage, groups: Sequence[Group], style: str, masses: bool) -> Figure | None:
    panels = [
        (partial(_centred, partial(_link, page, link, arrows, style, masses)), title)
        for link, title, arrows in groups
        if arrows
    ]
    return side_by_side(panels, tallest=5.5) if panels else None


def _motions(
    page: ArmPage, steps: Steps, turning: str, moving: dict[int, list[Arrow]]
) -> list[Group]:
    """In space, one panel could not hold both the linear and the angular arrows."""
    skeleton, linear, angular = page.sketch.skeleton, [], []
    for i, arrows in moving.items():
        path = skeleton.paths(i)[0]
        busy = any(np.linalg.norm(a.point - skeleton.seats[i]) < 0.5 for a in arrows)
        point = (path[0] + path[-1]) / 2 if busy and page.sketch.camera.flat else skeleton.seats[i]
        turns = list(_components(page, steps, turning, i, point))
        if page.sketch.camera.flat or not arrows:
            linear.append((i, f"Link {i + 1}", arrows + turns))
        else:
            linear.append((i, f"Link {i + 1}", arrows))
            angular.append((i, f"Link {i + 1}, angular", turns))
    return linear + angular


def velocities(page: ArmPage, steps: Steps) -> Figure | None:
    skeleton, arrows = page.sketch.skeleton, {}
    for i in page.arm.outward:
        arrows[i] = list(_components(page, steps, "velocity", i, skeleton.frames[i][1]))
        if i == page.arm.tool.link and ("tip", -1) in steps:
            arrows[i] += _components(page, steps, "velocity", i, skeleton.tool[1], page.tool)
    return _panels(page, _motions(page, steps, "spin", arrows), "velocity", False)


def accelerations(page: ArmPage, steps: Steps) -> Figure | None:
    centre, links = page.sketch.skeleton.centre, page.arm.outward
    arrows = {i: list(_components(page, steps, "centre", i, centre(i))) for i in links}
    return _panels(page, _motions(page, steps, "spin_rate", arrows), "acceleration", True)


def _joint_load(page: ArmPage, steps: Steps, joint: int, sign: int) -> Iterator[Arrow]:
    """On a link from its parent, or reversed on the parent. The joint -1 is the tool."""
    skeleton, camera = page.sketch.skeleton, page.sketch.camera
    rotation, point = skeleton.tool if joint < 0 else skeleton.frames[joint]
    if joint >= 0 and page.arm.convention == "standard":
        point = skeleton.entries[joint]
    for what, slant in (("force", 2.2), ("moment", 3.3)):

        def name(axis: int | None, what: str = what) -> str:
            if joint < 0:
                return tool_load_name(page, what, axis)
            return link_vector(what, str(joint + 1), axis)

        vector, turns = steps[what, joint], what == "moment"
        if camera.flat:
            for axis in (axis for axis in range(3) if vector[axis]):
                seen = abs(camera(rotation[:, axis])) > space.END_ON
                if seen != turns:
                    yield Arrow(point, rotation[:, axis] * sign, name(axis), turns, False)
        elif vector:
            # In space six components would crowd the joint, so each vector is drawn whole.
            yield Arrow(point, _on_paper(page, joint, slant) * sign, name(None), turns, False)


def _on_paper(page: ArmPage, joint: int, slant: float) -> Array:
    """A direction at an angle to the joint's link, as the reader sees it."""
    skeleton, camera = page.sketch.skeleton, page.sketch.camera
    path = skeleton.paths(page.arm.tool.link if joint < 0 else joint, True)[-1]
    run = path[-1] - path[0]
    run = run - camera.toward * (run @ camera.toward)
    along = (
        space.unit(run) if np.linalg.norm(run) > 0.1 else np.cross(camera.toward, camera.vertical)
    )
    return space.turn(camera.toward, slant - 1.2) @ space.unit(along)


def _loads(page: ArmPage, steps: Steps, link: int) -> list[Arrow]:
    outboard = page.arm.children(link)
    outboard += [-1] * (link == page.arm.tool.link and ("force", -1) in steps)
    passed = [arrow for j in outboard for arrow in _joint_load(page, steps, j, -1)]
    return [*_joint_load(page, steps, link, 1), *passed]


def static_links(page: ArmPage, steps: Steps) -> Figure | None:
    return _panels(
        page,
        [(i, f"Link {i + 1}", _loads(page, steps, i)) for i in page.arm.outward],
        "force",
        False,
    )


def free_body(page: ArmPage, steps: Steps, link: int) -> Figure | None:
    centre, loads = page.sketch.skeleton.centre(link), _loads(page, steps, link)
    demanded = [
        a for what in ("resultant", "couple") for a in _components(page, steps, what, link, centre)
    ]
    if len(demanded) > 3:
        demanded = [
            Arrow(centre, _on_paper(page, link, slant), link_vector(what, str(link + 1)), turns)
            for what, slant, turns in (("resultant", 2.4, False), ("couple", 0.0, True))
            if steps[what, link]
        ]
    if not loads:
        return None
    panels = [(partial(_link, page, link, loads, "force", True), "Free-body diagram")]
    if demanded:
        panels.append(
            (partial(_link, page, link, demanded, "acceleration", True), "Kinetic diagram")
        )
    return side_by_side(panels, equals=True, tallest=5.5)
