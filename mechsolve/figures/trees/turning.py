"""The vertical axis about which a mechanism's plane turns."""

import numpy as np

from mechsolve.document.scenes.scene import Layer, Scene
from mechsolve.document.scenes.styles import Colour, Style
from mechsolve.figures import marks
from mechsolve.figures.trees.context import FigureContext
from mechsolve.model.fields import GROUND, Place


def draw_axis(scene: Scene, drawing: FigureContext) -> None:
    """With the sense of the turning, and the radius if one is given. That is not to scale."""
    if (plane := drawing.mechanism.turning) is None:
        return
    (low, high), cm = scene.bounds(), scene.cm
    origin = drawing.placement.at(Place(GROUND))
    centre, _ = plane.masses[0]
    reach = plane.reach(drawing.movement, centre)
    start = {q: drawing.mechanism.initial_value(q) for q in drawing.mechanism.coordinates}
    if plane.radius and not reach.subs(start) - plane.radius:
        origin = drawing.placement.at(centre)
    x = min(low.real, origin.real - 1.2 * cm) - 0.6 * cm if plane.radius else origin.real
    top = complex(x, high.imag + 0.7 * cm)
    scene.guide(complex(x, low.imag - 0.2 * cm), top + 0.3j * cm)
    turns = np.linspace(0.65 * np.pi, 2.35 * np.pi, 30)
    loop = top + (0.42 * np.cos(turns) + 0.14j * np.sin(turns)) * cm
    scene.add(loop.tolist(), Style.VELOCITY, Layer.ARROW)
    if plane.rate:
        scene.label(drawing.labels.given(plane.rate), [(top + 0.45 * cm, 1)], Colour.VELOCITY)
    if plane.radius:
        level = high.imag + 0.2 * cm
        first, end = complex(x, level), complex(origin.real, level)
        scene.guide(origin, end + 0.1j * cm, style=Style.THIN)
        scene.guide(first, end, style=Style.COORDINATE)
        marks.label_span(scene, first, end, drawing.labels.given(plane.radius))
