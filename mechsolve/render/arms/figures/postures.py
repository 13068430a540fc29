"""For the views that do not make a document yet."""

from types import SimpleNamespace
from typing import Any

from mechsolve.figures import arms


def singular(page: Any, found: Any) -> Any:
    figure = arms.singular_figure(page.new.drawing, found)
    return SimpleNamespace(tikz=str(page.write.converted(figure)))


def ellipse(page: Any, found: Any) -> Any:
    figure = arms.ellipse_figure(page.new.drawing, found)
    return SimpleNamespace(tikz=str(page.write.converted(figure)))
