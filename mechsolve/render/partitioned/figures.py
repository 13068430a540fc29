"""For the views that do not make a document yet."""

from types import SimpleNamespace
from typing import Any

from mechsolve.figures import partitioned


def _written(page: Any, figure: Any) -> Any:
    return SimpleNamespace(tikz=str(page.write.converted(figure)))


def film(page: Any, run: Any) -> Any:
    return _written(page, partitioned.frames_figure(page.new.drawing, run))
