"""For the views that do not make a document yet."""

from typing import Any

from mechsolve.figures import linkages


def path_figure(drawing: Any, _: Any, passage: Any, places: Any) -> Any:
    return drawing.written(linkages.path_figure(drawing.new, passage, places))
