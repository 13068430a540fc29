"""Mode shapes: the system at one extreme of each mode, over its equilibrium."""

from functools import partial

from mechsolve.render.figures.displaced import Displacement, Rest
from mechsolve.render.figures.drawing import Drawing
from mechsolve.render.figures.scene import Scene
from mechsolve.render.figures.tikz import Figure, side_by_side
from mechsolve.verify.solution import Equilibrium

MOST_SKETCHES = 6
ZOOM = 0.62


def modes_figure(drawing: Drawing, about: Equilibrium, titles: list[str]) -> Figure:
    mechanism = drawing.mechanism
    rest = Rest(drawing, dict.fromkeys(mechanism.motion, 0.0) | about.position)

    def draw(displacement: Displacement, zoom: float) -> Scene:
        return rest.scene(displacement, zoom * ZOOM)

    modes = [
        dict(zip(mechanism.independent, shape.tolist(), strict=True))
        for shape in about.vibration.shapes[:MOST_SKETCHES]
    ]
    draws = [partial(draw, rest.magnified([mode])[0]) for mode in modes]
    return side_by_side(list(zip(draws, titles, strict=False)), tallest=5.0)
