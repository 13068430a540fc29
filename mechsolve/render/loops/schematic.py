"""For the views that do not make a document yet."""

from typing import Any

from mechsolve.figures import linkages


def schematic(drawing: Any) -> Any:
    return drawing.written(linkages.schematic_figure(drawing.new))


def loop_figure(drawing: Any, _: Any) -> Any:
    return drawing.written(linkages.loop_figure(drawing.new))
