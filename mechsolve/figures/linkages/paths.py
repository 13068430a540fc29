"""The paths of a linkage's points."""

from collections.abc import Sequence

import numpy as np

from mechsolve.document.figures import Panel
from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Style
from mechsolve.figures.linkages.context import LinkageContext
from mechsolve.figures.linkages.parts import Parts
from mechsolve.figures.linkages.pose import all_points, fitting_scale
from mechsolve.figures.trees.points import name_point
from mechsolve.model.fields import Place
from mechsolve.simulate.loops.formulation import LinkageTrajectory

ROOM = 9 + 5.5j  # centimetres
DOTS = 24


def panel(drawing: LinkageContext, run: LinkageTrajectory, places: Sequence[Place]) -> Panel:
    start, snapshots = drawing.worked.start.values, run.instants
    paths = [[snapshot.position(place) for snapshot in snapshots] for place in places]
    points = [*all_points(drawing.derivation, start), *(p for path in paths for p in path[::4])]
    scale = fitting_scale(points, ROOM)
    parts, scene = Parts(drawing.scaled(start, scale)), Scene()
    parts.draw(scene, pale=True)
    for place, path in zip(places, paths, strict=True):
        shown = (*path[:: max(1, len(path) // 300)], path[-1])
        scene.line(*(point * scale for point in shown), style=Style.PATH, layer=Layer.ARROW)
        for time in np.linspace(0, run.duration, DOTS + 1).tolist():
            point = run.at(time).position(place) * scale
            scene.circle(point, 0.03, Style.PATH_POINT, Layer.JOINT)
        name_point(scene, parts.drawing, place, path[0] * scale)
    parts.letter_points(scene)
    return Panel.fixed(scene)
