"""Draws a figure's panels at zooms that fit the page, side by side where there is room."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from mechsolve.document.figures import CM_PER_POINT, GAP, WIDEST, Figure, Panel, Zoom
from mechsolve.document.mathematics import Name
from mechsolve.document.metrics import width
from mechsolve.document.scenes.scene import Scene
from mechsolve.document.steps import Step
from mechsolve.document.words import Phrase

EQUALS_GAP = 1.4  # centimetres
TITLE_LETTER = 0.15
LEAST_ZOOM = 0.55  # below it, panels take another row
LAST_ZOOM = 0.3  # below it, nothing is gained: the labels set the width


class FittedPanel(NamedTuple):
    scene: Scene
    title: str = ""
    title_width: float = 0.0
    after_equals: bool = False
    starts_row: bool = False
    sign: str = "="  # what it then follows

    @property
    def width(self) -> float:
        low, high = self.scene.bounds()
        return max((high - low).real, self.title_width)


@dataclass(frozen=True)
class FittedFigure:
    panels: Sequence[FittedPanel]
    columns: int = 0  # the most panels in a row; 0 for as many as fit

    @cached_property
    def rows(self) -> list[list[FittedPanel]]:
        rows: list[list[FittedPanel]] = []
        for panel in self.panels:
            full = not rows or len(rows[-1]) == self.columns
            if full or panel.starts_row or row_width([*rows[-1], panel]) > WIDEST:
                rows.append([])
            rows[-1].append(panel)
        return rows

    @property
    def width(self) -> float:
        return max(map(row_width, self.rows), default=0.0)


def fitted(figure: Figure, words: Callable[[Phrase], str]) -> FittedFigure:
    """Panels that share a zoom come first."""

    def titled(panel: Panel, scene: Scene, after_equals: bool = False) -> FittedPanel:
        title = words(panel.title) if panel.title else ""
        letters = len(re.sub(r"\$[^$]*\$", "", title))
        wide = TITLE_LETTER * letters + 0.92 * CM_PER_POINT * _mathematics_width(panel.title)
        sign = "+" if panel.is_added else "="
        return FittedPanel(scene, title, wide, after_equals, panel.starts_row, sign)

    def together(zoom: float) -> list[FittedPanel]:
        return [
            titled(panel, panel.draw(zoom).worded(words).finished(), figure.equated and index > 0)
            for index, panel in enumerate(shared)
        ]

    panels = figure.panels()
    shared = [panel for panel in panels if panel.zoom == Zoom.SHARED]
    first, columns = _side_by_side(together, shared[0].tallest) if shared else ([], 0)
    others = [titled(panel, _alone(panel, words)) for panel in panels if panel.zoom != Zoom.SHARED]
    return FittedFigure([*first, *others], columns)


def row_width(row: Sequence[FittedPanel]) -> float:
    gaps = (EQUALS_GAP if panel.after_equals else GAP * bool(i) for i, panel in enumerate(row))
    return sum(panel.width for panel in row) + sum(gaps)


def _alone(panel: Panel, words: Callable[[Phrase], str]) -> Scene:
    """At the largest zoom at which it fits."""
    zoom = 1.0
    for attempt in range(10):
        scene = panel.draw(zoom).worded(words).finished()
        low, high = scene.bounds()
        wide, tall = (high - low).real, (high - low).imag / panel.tallest
        is_least = zoom <= panel.least_zoom
        excess = wide / WIDEST if is_least else max(wide / panel.widest, tall)
        if excess <= 1 or zoom <= LAST_ZOOM / 2 or panel.zoom == Zoom.NONE:
            break
        least = 0.0 if is_least else panel.least_zoom
        zoom = max(zoom * (0.97 - 0.03 * attempt) / excess, LAST_ZOOM / 2, least)
    return scene


def _side_by_side(
    drawn: Callable[[float], list[FittedPanel]], tallest: float
) -> tuple[list[FittedPanel], int]:
    """At one zoom, in as few rows as leaves them legible; and the number of columns."""
    full = drawn(1.0)
    for columns in dict.fromkeys(math.ceil(len(full) / rows) for rows in range(1, len(full) + 1)):
        zoom, trial = 1.0, full
        for attempt in range(8):
            rows = [trial[k : k + columns] for k in range(0, len(trial), columns)]
            wide = max(map(row_width, rows)) / WIDEST
            tall = max((high - low).imag for low, high in (p.scene.bounds() for p in trial))
            if wide <= 1 and (tall <= tallest or zoom <= LEAST_ZOOM):
                return trial, columns
            # Labels and arrows do not shrink, so the geometry has to shrink by more.
            wanted = zoom * (0.98 - 0.03 * attempt) / max(wide**1.5, tall / tallest)
            if columns > 1 and (zoom <= LEAST_ZOOM or zoom / wide < LEAST_ZOOM):
                break
            if zoom <= LAST_ZOOM:
                break
            zoom = max(wanted, LAST_ZOOM if columns == 1 and wide > 1 else LEAST_ZOOM)
            trial = drawn(zoom)
    return trial, 1


def _mathematics_width(value: Any) -> float:
    """In points, of the formulae that a phrase holds."""
    if isinstance(value, Phrase):
        value = [argument for _, argument in value.arguments]
    if isinstance(value, list | tuple):
        return sum(map(_mathematics_width, value))
    return width(value) if isinstance(value, Name | Step) else 0.0
