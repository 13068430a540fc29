"""Velocity, acceleration and free-body diagrams of single links.

Each arrow is a component of the vector that the recursion prints, along an axis of its frame.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from mechsolve.document.figures import Panel
from mechsolve.document.mathematics import Math, Name
from mechsolve.document.metrics import width
from mechsolve.document.scenes import plane
from mechsolve.document.scenes.plane import Geometry
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.styles import EndOn, Style, Trait
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase
from mechsolve.figures import marks
from mechsolve.figures.arms import Steps, space
from mechsolve.figures.arms.context import ArmContext
from mechsolve.figures.arms.parts import Painter
from mechsolve.figures.arms.space import Camera
from mechsolve.figures.arrows import Wish, draw_together
from mechsolve.figures.labels import cosine, named
from mechsolve.model.arm_vectors import LinkVector
from mechsolve.numerics.trees.tree import Array
from mechsolve.verify.reading import Point, Reading, meant

WIDEST_LABEL = 78.0  # points; a longer component is labelled by its name
LINK_LENGTH, TALLEST = 2.7, 5.5  # centimetres
_ANGULAR = (
    LinkVector.ANGULAR_VELOCITY,
    LinkVector.ANGULAR_ACCELERATION,
    LinkVector.INERTIAL_MOMENT,
)


class Arrow(NamedTuple):
    point: Array
    heading: Array
    label: Callable[[Array], Name | Step]  # given the direction in which it is drawn
    turns: bool = False  # a moment or a spin: an arc, or an arrow with two heads
    starts: bool = True  # its tail belongs at the point

    def straight_label(self, camera: Camera, drawn: complex) -> Name | Step:
        return self.label(self.heading * cosine(drawn, camera(self.heading)))

    def curved_label(self, camera: Camera, turn: float) -> Name | Step:
        """A counter-clockwise turn is a vector toward the reader."""
        return self.label(self.heading * np.sign(turn * camera.depth(self.heading)))


Group = tuple[int, Phrase, list[Arrow]]  # a link, its panel's title, and what is drawn on it


def draw_arrows(
    scene: Scene, camera: Camera, arrows: Sequence[Arrow], outline: Geometry, style: Style
) -> None:
    straight = [arrow for arrow in arrows if abs(camera(arrow.heading)) > space.END_ON]
    wishes = [
        Wish(
            camera(a.point),
            plane.direction(camera(a.heading)),
            partial(a.straight_label, camera),
            starts=a.starts,
        )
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
            marks.couple_at(
                scene, point, 1 if toward else -1, partial(arrow.curved_label, camera), style
            )
        else:
            text, sign = arrow.label(arrow.heading), EndOn.TOWARD if toward else EndOn.AWAY
            scene.label(text, marks.around(point), style.colour, priority=0, end_on=sign)


def components(
    drawing: ArmContext, steps: Steps, what: LinkVector, link: int, point: Array, tip: bool = False
) -> Iterator[Arrow]:
    """Labelled unsigned, by their formulae where those are short."""
    page, rotation = drawing.page, drawing.pose.skeleton.frames[link][0]
    vector = steps["tip", -1] if tip else steps[what, link]
    for axis, part in enumerate(vector):
        if not part:
            continue
        name = page.link_vector(what, "tool" if tip else link, axis)
        sign, formula = (-1, page.formula(-part)) if part.negative else (1, page.formula(part))
        if width(formula) > WIDEST_LABEL:
            sign, formula = 1, name
        own = drawing.pose.skeleton.tool[0] if tip else rotation
        label = partial(_component_label, drawing, formula, name, own[:, axis])
        yield Arrow(point, own[:, axis] * sign, label, what in _ANGULAR)


def _component_label(
    drawing: ArmContext, formula: Math, component: Name, axis: Array, drawn: Array
) -> Step:
    """The formula, along the drawn arrow, must be the component that the second method finds."""
    share = round(float(drawn @ axis), 6)

    def along_arrow(point: Point) -> Reading:
        value, size = meant(component.means, point)
        return Reading(share * value, size)

    return drawing.page.alone(formula, along_arrow)


def _link(
    drawing: ArmContext, link: int, arrows: Sequence[Arrow], style: Style, masses: bool, zoom: float
) -> Scene:
    pose = drawing.pose
    points = [pose.camera(p) for path in pose.skeleton.paths(link, masses) for p in path]
    extent = max(abs(a - b) for a in points for b in points)
    scene = Scene(zoom * min(LINK_LENGTH / (extent or 1), 1.5))
    tone = Trait.NONE if style == Style.FORCE else Trait.PALE
    painter = Painter(scene, pose.skeleton, pose.camera, tone, masses)
    outline = painter.links([link], [link, *drawing.arm.children(link)])
    # A sliding joint's load is referred to a frame's origin, which may lie off the link.
    for point in dict.fromkeys(pose.camera(arrow.point) for arrow in arrows):
        if abs((foot := plane.nearest(outline, point)) - point) > 0.3:
            scene.guide(foot, point)
            space.point(scene, point)
    draw_arrows(scene, pose.camera, arrows, outline, style)
    return scene


def _centred(draw: Callable[[float], Scene], zoom: float) -> Scene:
    """So that links at different heights share a row."""
    drawn, scene = draw(zoom).finished(), Scene()
    scene.adopt(drawn, -sum(drawn.bounds()) / 2 + 1e-6)
    return scene


def _panels(
    drawing: ArmContext, groups: Sequence[Group], style: Style, masses: bool
) -> list[Panel]:
    return [
        Panel(
            partial(_centred, partial(_link, drawing, link, arrows, style, masses)),
            title,
            tallest=TALLEST,
        )
        for link, title, arrows in groups
        if arrows
    ]


def _motions(
    drawing: ArmContext, steps: Steps, turning: LinkVector, moving: dict[int, list[Arrow]]
) -> list[Group]:
    """In space, one panel could not hold both the linear and the angular arrows."""
    skeleton, linear, angular = drawing.pose.skeleton, [], []
    for i, arrows in moving.items():
        path = skeleton.paths(i)[0]
        busy = any(np.linalg.norm(a.point - skeleton.seats[i]) < 0.5 for a in arrows)
        point = (path[0] + path[-1]) / 2 if busy and drawing.pose.camera.flat else skeleton.seats[i]
        turns = list(components(drawing, steps, turning, i, point))
        if drawing.pose.camera.flat or not arrows:
            linear.append((i, Phrase("figures.link", number=i + 1), arrows + turns))
        else:
            linear.append((i, Phrase("figures.link", number=i + 1), arrows))
            angular.append((i, Phrase("figures.link", number=i + 1, angular=True), turns))
    return linear + angular


def velocities(drawing: ArmContext, steps: Steps) -> list[Panel]:
    skeleton, arrows = drawing.pose.skeleton, {}
    for i in drawing.arm.outward:
        arrows[i] = list(components(drawing, steps, LinkVector.VELOCITY, i, skeleton.frames[i][1]))
        if i == drawing.arm.tool.link and ("tip", -1) in steps:
            arrows[i] += components(
                drawing, steps, LinkVector.VELOCITY, i, skeleton.tool[1], tip=True
            )
    return _panels(
        drawing,
        _motions(drawing, steps, LinkVector.ANGULAR_VELOCITY, arrows),
        Style.VELOCITY,
        False,
    )


def accelerations(drawing: ArmContext, steps: Steps) -> list[Panel]:
    centre, links = drawing.pose.skeleton.centre, drawing.arm.outward
    arrows = {
        i: list(components(drawing, steps, LinkVector.CENTRE_ACCELERATION, i, centre(i)))
        for i in links
    }
    return _panels(
        drawing,
        _motions(drawing, steps, LinkVector.ANGULAR_ACCELERATION, arrows),
        Style.ACCELERATION,
        True,
    )


def _joint_load(drawing: ArmContext, steps: Steps, joint: int, sign: int) -> Iterator[Arrow]:
    """On a link from its parent, or reversed on the parent. The joint -1 is the tool."""
    skeleton, camera = drawing.pose.skeleton, drawing.pose.camera
    rotation, point = skeleton.tool if joint < 0 else skeleton.frames[joint]
    if joint >= 0 and drawing.arm.convention == "standard":
        point = skeleton.entries[joint]
    for what, slant in ((LinkVector.FORCE, 2.2), (LinkVector.MOMENT, 3.3)):
        name = partial(_load_name, drawing, what, joint)
        vector, turns = steps[what, joint], what == LinkVector.MOMENT
        if camera.flat:
            for axis in (axis for axis in range(3) if vector[axis]):
                seen = abs(camera(rotation[:, axis])) > space.END_ON
                if seen != turns:
                    yield Arrow(point, rotation[:, axis] * sign, named(name(axis)), turns, False)
        elif vector:
            # In space six components would crowd the joint, so each vector is drawn whole.
            yield Arrow(
                point, _on_paper(drawing, joint, slant) * sign, named(name(None)), turns, False
            )


def _load_name(drawing: ArmContext, what: LinkVector, joint: int, axis: int | None) -> Name:
    """The tool's load is numbered as that of one more joint."""
    if joint >= 0:
        return drawing.page.link_vector(what, joint, axis)
    number = str(len(drawing.arm.links) + 1)
    name = drawing.page.link_vector(what, "tool", axis)
    return replace(name, sub=number if axis is None else (number, "xyz"[axis]))


def _on_paper(drawing: ArmContext, joint: int, slant: float) -> Array:
    """A direction at an angle to the joint's link, as the reader sees it."""
    skeleton, camera = drawing.pose.skeleton, drawing.pose.camera
    path = skeleton.paths(drawing.arm.tool.link if joint < 0 else joint, True)[-1]
    run = path[-1] - path[0]
    run = run - camera.toward * (run @ camera.toward)
    along = (
        space.unit(run) if np.linalg.norm(run) > 0.1 else np.cross(camera.toward, camera.vertical)
    )
    return space.turn(camera.toward, slant - 1.2) @ space.unit(along)


def _loads(drawing: ArmContext, steps: Steps, link: int) -> list[Arrow]:
    outboard = drawing.arm.children(link)
    if link == drawing.arm.tool.link and (LinkVector.FORCE, -1) in steps:
        outboard.append(-1)
    passed = [arrow for j in outboard for arrow in _joint_load(drawing, steps, j, -1)]
    return [*_joint_load(drawing, steps, link, 1), *passed]


def static_links(drawing: ArmContext, steps: Steps) -> list[Panel]:
    return _panels(
        drawing,
        [
            (i, Phrase("figures.link", number=i + 1), _loads(drawing, steps, i))
            for i in drawing.arm.outward
        ],
        Style.FORCE,
        False,
    )


def free_body(drawing: ArmContext, steps: Steps, link: int) -> list[Panel]:
    centre, loads = drawing.pose.skeleton.centre(link), _loads(drawing, steps, link)
    inertial = ((LinkVector.INERTIAL_FORCE, 2.4), (LinkVector.INERTIAL_MOMENT, 0.0))
    demanded = [a for what, _ in inertial for a in components(drawing, steps, what, link, centre)]
    if len(demanded) > 3:
        demanded = [
            Arrow(
                centre,
                _on_paper(drawing, link, slant),
                named(drawing.page.link_vector(what, link)),
                what in _ANGULAR,
            )
            for what, slant in inertial
            if steps[what, link]
        ]
    sides = ((loads, Style.FORCE, "free_body"), (demanded, Style.ACCELERATION, "kinetic"))
    return [
        Panel(
            partial(_link, drawing, link, arrows, style, True),
            Phrase(f"figures.{title}"),
            tallest=TALLEST,
        )
        for arrows, style, title in sides
        if loads and arrows
    ]
