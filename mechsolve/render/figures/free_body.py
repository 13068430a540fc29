"""For the views that do not make a document yet."""

from typing import Any

from mechsolve.figures import trees
from mechsolve.figures.trees import terms


def free_body_figure(drawing: Any, free: Any) -> Any:
    return drawing.written(trees.free_body_figure(drawing.new, free))


def moment_arms(drawing: Any, free: Any) -> Any:
    return terms.moment_arms(drawing.new, free)
