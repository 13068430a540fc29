"""The paths of named points."""

import numpy as np

from mechsolve.model.fields import Place
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.figures.tikz import Figure, Panel
from mechsolve.render.loops.drawing import LinkageDrawing
from mechsolve.render.loops.sketch import all_points, fitting_scale
from mechsolve.simulate.loops.passage import Passage
from mechsolve.simulate.loops.rows import Values

DOTS = 24


def path_figure(
    drawing: LinkageDrawing, start: Values, passage: Passage, places: list[Place]
) -> Figure:
    """The linkage at t = 0, and each path with dots at equal times."""
    snapshots = passage.run.snapshots
    paths = [[snapshot.position(place) for snapshot in snapshots] for place in places]
    points = [*all_points(drawing.derivation, start), *(p for path in paths for p in path[::4])]
    scale = fitting_scale(points, 9 + 5.5j)
    posed, scene = drawing.posed(start, scale), Scene()
    posed.draw(scene, pale=True)
    for place, path in zip(places, paths, strict=True):
        step = max(1, len(path) // 300)
        scene.line(*(p * scale for p in (*path[::step], path[-1])), style="path", layer=Layer.ARROW)
        for time in np.linspace(0, passage.duration, DOTS + 1).tolist():
            scene.circle(passage.run.at(time).position(place) * scale, 0.03, "centre", Layer.JOINT)
        posed.name_point(scene, place, path[0] * scale)
    posed.letter_points(scene)
    return Figure([Panel(scene.finished())])
