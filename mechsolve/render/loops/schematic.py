"""For the views that do not make a document yet."""

from typing import Any

from mechsolve.figures import linkages


def loop_figure(drawing: Any, _: Any) -> Any:
    return drawing.written(linkages.loop_figure(drawing.new))
