"""Mode shapes: the system at one extreme of each mode, over its equilibrium."""

from collections.abc import Sequence
from functools import partial

from mechsolve.document.figures import Panel
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.words import Phrase
from mechsolve.figures.trees.context import FigureContext
from mechsolve.figures.trees.displaced import Displacement, Rest
from mechsolve.figures.trees.sizes import Values

ZOOM = 0.62


def panels(
    drawing: FigureContext, position: Values, shapes: Sequence[Values], titles: Sequence[Phrase]
) -> list[Panel]:
    rest = Rest(drawing, dict.fromkeys(drawing.mechanism.motion, 0.0) | position)

    def draw(displacement: Displacement, zoom: float) -> Scene:
        return rest.scene(displacement, zoom * ZOOM)

    return [
        Panel(partial(draw, rest.magnified([shape])[0]), title, tallest=5.0)
        for shape, title in zip(shapes, titles, strict=False)
    ]
