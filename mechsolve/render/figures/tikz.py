"""Writes finished scenes as TikZ, side by side where they fit. The styles are in the preamble."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mechsolve.render.figures.scene import CM_PER_POINT, Layer, Scene, Stroke
from mechsolve.render.tex.metrics import measure

TEXT_WIDTH = 16.8  # centimetres, a little inside the margins
TALLEST = 13.0
GAP = 0.6
EQUALS_GAP = 1.4
LEAST_ZOOM = 0.55  # below it, panels take another row
LAST_ZOOM = 0.3  # below it, nothing is gained: the labels set the width

Draw = Callable[[float], Scene]  # at a zoom


class Panel(NamedTuple):
    scene: Scene
    title: str = ""
    after_equals: bool = False

    @property
    def width(self) -> float:
        low, high = self.scene.bounds()
        return max((high - low).real, _title_width(self.title))


@dataclass(frozen=True)
class Figure:
    panels: Sequence[Panel]
    columns: int = 0  # the most panels in a row; 0 for as many as fit

    @cached_property
    def rows(self) -> list[list[Panel]]:
        rows: list[list[Panel]] = [[]]
        for panel in self.panels:
            row = rows[-1]
            if row and (len(row) == self.columns or _width([*row, panel]) > TEXT_WIDTH):
                rows.append([])
            rows[-1].append(panel)
        return rows

    @property
    def width(self) -> float:
        return max(map(_width, self.rows))

    @property
    def tikz(self) -> str:
        return "\\par\\medskip\n".join(map(_row, self.rows))


def fitted(draw: Draw, widest: float = TEXT_WIDTH - EQUALS_GAP, tallest: float = TALLEST) -> Scene:
    """The scene at the largest zoom at which it fits the page."""
    zoom = 1.0
    for attempt in range(10):
        scene = draw(zoom).finished()
        low, high = scene.bounds()
        excess = max((high - low).real / widest, (high - low).imag / tallest)
        if excess <= 1 or zoom <= LAST_ZOOM / 2:
            break
        zoom = max(zoom * (0.97 - 0.03 * attempt) / excess, LAST_ZOOM / 2)
    return scene


def side_by_side(
    panels: Sequence[tuple[Draw, str]], equals: bool = False, tallest: float = 7.5
) -> Figure:
    """Titled panels at one zoom, in as few rows as leaves them legible."""

    def drawn(zoom: float) -> list[Panel]:
        return [
            Panel(draw(zoom).finished(), title, equals and bool(index))
            for index, (draw, title) in enumerate(panels)
        ]

    full = drawn(1.0)
    for columns in dict.fromkeys(math.ceil(len(full) / rows) for rows in range(1, len(full) + 1)):
        zoom, trial = 1.0, full
        for attempt in range(8):
            rows = [trial[k : k + columns] for k in range(0, len(trial), columns)]
            wide = max(map(_width, rows)) / TEXT_WIDTH
            tall = max((high - low).imag for low, high in (p.scene.bounds() for p in trial))
            if wide <= 1 and (tall <= tallest or zoom <= LEAST_ZOOM):
                return Figure(trial, columns)
            # Labels and arrows do not shrink, so the geometry has to shrink by more.
            wanted = zoom * (0.98 - 0.03 * attempt) / max(wide**1.5, tall / tallest)
            if columns > 1 and (zoom <= LEAST_ZOOM or zoom / wide < LEAST_ZOOM):
                break
            if zoom <= LAST_ZOOM:
                break
            zoom = max(wanted, LAST_ZOOM if columns == 1 and wide > 1 else LEAST_ZOOM)
            trial = drawn(zoom)
    return Figure(trial, 1)


def _title_width(title: str) -> float:
    formulas = re.findall(r"\$([^$]*)\$", title)
    words = re.sub(r"\$[^$]*\$", "", title)
    return 0.15 * len(words) + 0.92 * CM_PER_POINT * sum(measure(f).width for f in formulas)


def _width(row: Sequence[Panel]) -> float:
    gaps = (EQUALS_GAP if panel.after_equals else GAP * bool(i) for i, panel in enumerate(row))
    return sum(panel.width for panel in row) + sum(gaps)


def _row(row: Sequence[Panel]) -> str:
    bounds = [panel.scene.bounds() for panel in row]
    bottom, top = min(low.imag for low, _ in bounds), max(high.imag for _, high in bounds)
    spare = min(1.2, max(0, TEXT_WIDTH - _width(row)) / len(row))
    lines, x = [], 0.0
    for index, (panel, (low, high)) in enumerate(zip(row, bounds, strict=True)):
        gap = (EQUALS_GAP if panel.after_equals else GAP * bool(index)) + spare * bool(index)
        if panel.after_equals:
            between = complex(x + gap / 2, _body_level(panel.scene))
            lines.append(rf"\node[equals] at {_point(between)} {{$=$}};")
        middle = x + gap + panel.width / 2
        shift = middle - (low + high).real / 2
        for stroke in sorted(panel.scene.strokes, key=lambda stroke: stroke.layer):
            lines += [_stroke(stroke, shift)] * (stroke.style != "unseen")
        lines += [
            rf"\node[label text,{label.colour}] at {_point(label.centre + shift)}"
            f" {{${label.tex}$}};"
            for label in panel.scene.labels
        ]
        if panel.title:
            lines.append(
                rf"\node[panel] at {_point(complex(middle, bottom - 0.45))} {{{panel.title}}};"
            )
        x += gap + panel.width
    foot = bottom - (0.62 if any(panel.title for panel in row) else 0.1)
    box = rf"\useasboundingbox {_point(foot * 1j)} rectangle {_point(complex(x, top + 0.1))};"
    # Text is shrunk only as the last resort, where a formula alone is too long for the page.
    shrunk = f"[scale={TEXT_WIDTH / x:.3f},transform shape]" * (x > TEXT_WIDTH + 0.1)
    return "\n".join([rf"\begin{{tikzpicture}}{shrunk}", box, *lines, r"\end{tikzpicture}"])


def _body_level(scene: Scene) -> float:
    bodies = [stroke for stroke in scene.strokes if stroke.layer == Layer.BODY]
    low, high = Scene(strokes=bodies or scene.strokes).bounds()
    return (low + high).imag / 2


def _point(point: complex) -> str:
    return f"({round(point.real, 3) + 0:g},{round(point.imag, 3) + 0:g})"


def _stroke(stroke: Stroke, shift: float) -> str:
    first = stroke.points[0] + shift
    if stroke.style == "centre of mass":
        return rf"\pic at {_point(first)} {{centre of mass}};"
    if stroke.arc and stroke.radius * abs(stroke.arc[1] - stroke.arc[0]) < 0.2:
        # TeX overflows when it bends an arrowhead round so short an arc.
        shape = "--".join(_point(stroke.trace[k] + shift) for k in (0, -1))
    elif stroke.arc:
        start, end = map(math.degrees, stroke.arc)
        shape = f"{_point(stroke.trace[0] + shift)} arc ({start:.1f}:{end:.1f}:{stroke.radius:.3f})"
    elif stroke.radius:
        shape = f"{_point(first)} circle ({stroke.radius:.3f})"
    elif stroke.broken:
        ends = [_point(point + shift) for point in stroke.points]
        shape = "\n  ".join(map("--".join, zip(ends[::2], ends[1::2], strict=True)))
    else:
        points = [_point(point + shift) for point in stroke.points] + ["cycle"] * stroke.closed
        shape = "\n  --".join("--".join(points[k : k + 6]) for k in range(0, len(points), 6))
    # TikZ has its own keys named `pin` and `coordinate`.
    style = {"pin": "pin joint", "coordinate": "coordinate mark"}.get(stroke.style, stroke.style)
    return rf"\draw[{style}] {shape};"
