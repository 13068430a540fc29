"""For the views that do not make a document yet."""

import re
from types import SimpleNamespace
from typing import Any

from mechsolve.document.mathematics import Name
from mechsolve.figures import partitioned


def _written(page: Any, figure: Any) -> Any:
    return SimpleNamespace(tikz=str(page.write.converted(figure)))


def schematic(page: Any) -> Any:
    drawing, loads = page.new.drawing, {}
    for value in drawing.labelled:
        page.formula(value)
    for index in page.loads:
        force = page.mechanism.forces[index]
        word = re.sub(r"[\\{}]|\(t\)", "", page.loads[index])
        named = force.value.lone_symbol is not None
        loads[index] = page.new.name(force.value.expr) if named else Name.of(word, force.value)
    figure = partitioned.schematic_figure(drawing, page.cartesian.numbers, loads)
    to_scale = partitioned.is_to_scale(drawing).fact()
    return SimpleNamespace(
        figure=_written(page, figure), to_scale=to_scale, on_terrain=drawing.on_terrain
    )


def film(page: Any, run: Any) -> Any:
    return _written(page, partitioned.frames_figure(page.new.drawing, run))
