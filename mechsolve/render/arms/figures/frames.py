"""For the views that do not make a document yet."""

from types import SimpleNamespace
from typing import Any

from mechsolve.figures import arms


def transfers(page: Any, found: Any) -> Any:
    figure = arms.transfers_figure(
        page.new.drawing, {name: own.asked for name, own in found.items()}
    )
    return SimpleNamespace(tikz=str(page.write.converted(figure)))


def euler(page: Any, asked: Any) -> Any:
    figure = arms.euler_figure(page.new.drawing, asked)
    return SimpleNamespace(tikz=str(page.write.converted(figure)))
