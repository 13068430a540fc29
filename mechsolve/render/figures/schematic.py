"""For the views that do not make a document yet."""

from typing import Any

from mechsolve.figures import trees


def schematic(drawing: Any) -> Any:
    return drawing.written(trees.schematic_figure(drawing.new))
