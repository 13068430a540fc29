"""Bodies with their momenta, or with the impulses on them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import shapely

from mechsolve.document.scenes import plane
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.scenes.styles import Style
from mechsolve.document.steps import Step
from mechsolve.figures import symbols
from mechsolve.figures.arrows import Wish, draw_together
from mechsolve.figures.trees.bodies import draw_body
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.free_body import couple_centre, draw_couple, load_wish
from mechsolve.figures.trees.placed import Placed
from mechsolve.figures.trees.points import name_point
from mechsolve.model.blows import Touch
from mechsolve.model.interfaces import Load
from mechsolve.model.joints import Fixed, Free, Pin, Roller, Slider

STEP, MOST_STEPS = 0.1, 60  # centimetres, by which a hidden body is moved clear
GAP = 0.5  # between blocks


class Arrow(NamedTuple):
    """Straight along its heading, or else curved. Without a load, it is at the centre of mass."""

    body: str
    label: Callable[[Any], Step]
    heading: complex = 0
    sense: int = 1
    load: Load | None = None


def draw(
    drawing: FigureContext,
    bodies: Sequence[str],
    arrows: Sequence[Arrow],
    are_impulses: bool,
    touch: Touch | None,
    zoom: float,
) -> Scene:
    true = {name: drawing.placement.placed[name] for name in bodies}
    scene = drawing.scene(zoom * min(own.magnification for own in true.values()))
    placed = {name: own.on_paper(scene.cm) for name, own in true.items()}
    if touch and all(own.body in placed for own in touch.ends):
        _bring_together(placed, touch)
    for own in placed.values():
        _outline(scene, drawing, own, pale=not are_impulses)
    style, wishes = Style.FORCE if are_impulses else Style.VELOCITY, []
    for arrow in (own for own in arrows if own.heading):
        body, was = placed[arrow.body], true[arrow.body].on_paper(scene.cm)
        wish = Wish(body.com, plane.direction(arrow.heading), arrow.label)
        if arrow.load:
            wish = load_wish(drawing, was, arrow.load)
            wish = wish._replace(point=wish.point + body.origin - was.origin, label=arrow.label)
        wishes.append(wish)
    draw_together(scene, wishes, shapely.union_all([own.hull for own in placed.values()]), style)
    for arrow in (own for own in arrows if not own.heading):
        body = placed[arrow.body]
        centre = couple_centre(drawing, body, arrow.load) if arrow.load else body.com
        draw_couple(scene, body, centre, arrow.sense, arrow.label, style, arrow.load)
    return scene


def _outline(scene: Scene, drawing: FigureContext, placed: Placed, pale: bool) -> None:
    body = placed.body
    draw_body(scene, drawing.placement, placed, pale)
    if isinstance(body.joint, Pin):
        symbols.pin(scene, placed.anchor)
        name_point(scene, drawing, body.anchor, placed.anchor)
    if body.shape.inertia and placed.turns and not placed.half:
        symbols.centre_of_mass(scene, placed.com)


def _bring_together(placed: dict[str, Placed], touch: Touch) -> None:
    """A file need give no distances, so bodies that strike may lie far apart or on one another."""
    (own, other), back = touch.ends, -touch.line
    if placed[other.body].body.parent == own.body or not _is_movable(placed[own.body]):
        (other, own), back = touch.ends, touch.line
    moved, still = placed[own.body], placed[other.body]
    is_lodged = moved.body.parent == other.body and not moved.half
    if is_lodged or not _is_movable(moved):
        return
    apart = still.at(other.point) - moved.at(own.point)
    moved.shift(back * plane.along(apart, back) if moved.down and still.down else apart)
    for _ in range(MOST_STEPS):
        if moved.outline.distance(still.outline) > (GAP if moved.half else 0):
            break
        moved.shift(back * STEP)


def _is_movable(placed: Placed) -> bool:
    return isinstance(placed.body.joint, Free | Slider | Roller | Fixed)
