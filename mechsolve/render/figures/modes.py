"""For the views that do not make a document yet."""

from typing import Any

from mechsolve.document.words import RawTeX
from mechsolve.figures import trees


def modes_figure(drawing: Any, about: Any, titles: list[str]) -> Any:
    free = drawing.mechanism.independent
    shapes = [dict(zip(free, shape.tolist(), strict=True)) for shape in about.vibration.shapes]
    raw: Any = list(map(RawTeX, titles))
    return drawing.written(trees.modes_figure(drawing.new, about.position, shapes, raw))
