"""A linkage at the instant that its problem states, with its later positions pale."""

from sympy import Symbol

from mechsolve.document.figures import Panel
from mechsolve.document.scenes.scene import Scene
from mechsolve.figures.linkages import pose as poses
from mechsolve.figures.linkages import schematic
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.figures.stated import Stated
from mechsolve.figures.trees.given_rates import draw_rates
from mechsolve.figures.trees.instant import Ghost, compact, draw_pale, number_positions
from mechsolve.model.fields import GROUND

ROOM = 5.0 + 3.2j  # centimetres, without the labels


def _idle(drawing: LinkageContext) -> frozenset[Symbol]:
    """The coordinates of a given instant that are 0, or only run along a fixed slot."""
    linkage = drawing.mechanism
    if not linkage.instant:
        return frozenset()
    idle = {q for q in linkage.owners if abs(drawing.pose[q]) < 1e-9}
    for q, closure in linkage.loop_coordinates.items():
        start = closure.ends[0]
        if closure.kind == "slot" and start.body == GROUND:
            idle.add(q)
    return frozenset(idle)


def panels(general: LinkageContext, stated: Stated) -> list[Panel]:
    linkage = general.mechanism
    first = general.pose | poses.wrapped(linkage, general.pose | stated.start)
    others = [poses.wrapped(linkage, first | own.values) for own in stated.later]
    points = [p for pose in (first, *others) for p in poses.all_points(general.derivation, pose)]
    scale = poses.fitting_scale(points, ROOM * (1.25 if general.loops[1:] else 1))
    drawing = general.scaled(first, scale).at_instant({})
    drawing.unmarked = _idle(drawing)
    ghosts = []
    for later, pose in zip(stated.later, others, strict=True):
        moved = general.scaled(pose, scale)
        if later.coordinate in linkage.owners:
            ghosts.append(Ghost(later, moved, list(moved.placement.placed.values())))

    def extras(scene: Scene) -> None:
        for ghost in ghosts:
            draw_pale(scene, ghost)
        draw_rates(scene, drawing, stated)
        number_positions(scene, drawing, ghosts)

    return [compact(lambda zoom: schematic.draw(drawing, zoom, extras))]
