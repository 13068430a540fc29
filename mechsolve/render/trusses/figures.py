"""For the views that do not make a document yet."""

from types import SimpleNamespace
from typing import Any

from mechsolve.algebra.numeric import evaluate
from mechsolve.algebra.sums import ZERO, Sum
from mechsolve.algebra.tidy import compact
from mechsolve.document.figures import CM_PER_POINT
from mechsolve.figures import trusses
from mechsolve.render.trusses.view import View

LABELLED = 1.0


def _written(page: Any, figure: Any) -> Any:
    drawn = page.write.converted(figure)
    return SimpleNamespace(tikz=str(drawn), width=drawn.width * CM_PER_POINT, rows=drawn.rows)


def schematic(page: Any, _: View) -> Any:
    drawing = page.new.drawing
    return _written(page, trusses.schematic_figure(drawing)), drawing.is_dimensioned


def free_bodies(page: Any, _: View, nodes: list[str]) -> Any:
    rows = _written(page, trusses.joints_figure(page.new.drawing, nodes)).rows
    return [SimpleNamespace(tikz=row) for row in rows]


def deformed(page: Any, _: View) -> Any:
    drawing = page.new.drawing
    return _written(page, trusses.deformed_figure(drawing)), drawing.magnification


def sized(page: Any, view: Any, areas: Any) -> Any:
    positions = None if isinstance(view, View) else view
    return _written(page, trusses.sized_figure(page.new.drawing, areas, positions))


def length_tex(page: Any, value: Sum) -> Any:
    if value.symbols or value == ZERO:
        return page.tex(compact(value))
    return page.amount(evaluate(value, {}), "length", 4, trim=True)
