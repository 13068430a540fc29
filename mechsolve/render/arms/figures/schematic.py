"""For the views that do not make a document yet."""

from types import SimpleNamespace
from typing import Any

from mechsolve.figures import arms


def schematic(page: Any, with_masses: Any) -> Any:
    figure = arms.schematic_figure(page.new.drawing, with_masses)
    return SimpleNamespace(tikz=str(page.write.converted(figure)))
