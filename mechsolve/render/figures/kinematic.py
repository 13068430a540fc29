"""For the views that do not make a document yet."""

import re
from types import SimpleNamespace
from typing import Any

from mechsolve.document.mathematics import Font, Name
from mechsolve.figures import trees
from mechsolve.figures.trees import terms


def carried_apart(drawing: Any, place: Any, order: str) -> Any:
    return terms.carried_apart(drawing.new, place, order)


def vector_name(order: str, letter: str | None) -> str:
    name = rf"\mathbf{{{'r' if order == 'position' else order[0]}}}"
    return f"{name}_{{{letter}}}" if letter else name


def point_figure(drawing: Any, place: Any, units: list[tuple[str, complex]]) -> Any:
    names = []
    for tex, way in units:
        mark = re.sub(r"[\\{}]", "", tex.partition("_")[2])
        means = SimpleNamespace(at=lambda _, way=way: way)
        names.append(Name("e", Name.of(mark) if "_" in mark else mark, font=Font.BOLD, means=means))
    return drawing.written(trees.point_figure(drawing.new, place, names))
