"""Writes finished scenes as TikZ, side by side where they fit. The styles are in the preamble."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mechsolve.render.figures.scene import Scene, Stroke

TEXT_WIDTH = 16.8  # centimetres, a little inside the margins
TALLEST = 15.0
GAP = 0.7
EQUALS_GAP = 2.0


class Panel(NamedTuple):
    scene: Scene
    title: str = ""
    after_equals: bool = False

    @property
    def width(self) -> float:
        low, high = self.scene.bounds()
        return max((high - low).real, 0.15 * len(self.title))


@dataclass(frozen=True)
class Figure:
    panels: Sequence[Panel]

    @property
    def rows(self) -> list[list[Panel]]:
        rows: list[list[Panel]] = [[]]
        for panel in self.panels:
            if rows[-1] and _width([*rows[-1], panel]) > TEXT_WIDTH:
                rows.append([])
            rows[-1].append(panel)
        return rows

    @property
    def width(self) -> float:
        return max(map(_width, self.rows))

    @property
    def tikz(self) -> str:
        return "\\par\\medskip\n".join(map(_row, self.rows))


def fitted(draw: Callable[[float], Scene], widest: float = TEXT_WIDTH - EQUALS_GAP) -> Scene:
    """The scene at the largest zoom at which it fits the page."""
    zoom = 1.0
    for _ in range(8):
        scene = draw(zoom).finished()
        low, high = scene.bounds()
        excess = max((high - low).real / widest, (high - low).imag / TALLEST)
        if excess <= 1:
            break
        zoom *= 0.97 / excess
    return scene


def _width(row: Sequence[Panel]) -> float:
    gaps = (EQUALS_GAP if panel.after_equals else GAP * bool(i) for i, panel in enumerate(row))
    return sum(panel.width for panel in row) + sum(gaps)


def _row(row: Sequence[Panel]) -> str:
    bounds = [panel.scene.bounds() for panel in row]
    bottom, top = min(low.imag for low, _ in bounds), max(high.imag for _, high in bounds)
    spare = min(1.6, (TEXT_WIDTH - _width(row)) / len(row))
    lines, x = [], 0.0
    for index, (panel, (low, high)) in enumerate(zip(row, bounds, strict=True)):
        gap = (EQUALS_GAP if panel.after_equals else GAP * bool(index)) + spare * bool(index)
        if panel.after_equals:
            lines.append(
                rf"\node[equals] at {_point(complex(x + gap / 2, (top + bottom) / 2))} {{$=$}};"
            )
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
                rf"\node[panel] at {_point(complex(middle, bottom - 0.5))} {{{panel.title}}};"
            )
        x += gap + panel.width
    foot = bottom - (0.7 if any(panel.title for panel in row) else 0.05)
    box = rf"\useasboundingbox {_point(foot * 1j)} rectangle {_point(complex(x, top + 0.05))};"
    return "\n".join([r"\begin{tikzpicture}", box, *lines, r"\end{tikzpicture}"])


def _point(point: complex) -> str:
    return f"({round(point.real, 3) + 0:g},{round(point.imag, 3) + 0:g})"


def _stroke(stroke: Stroke, shift: float) -> str:
    first = stroke.points[0] + shift
    if stroke.style == "centre of mass":
        return rf"\pic at {_point(first)} {{centre of mass}};"
    if stroke.arc:
        start, end = map(math.degrees, stroke.arc)
        shape = f"{_point(stroke.trace[0] + shift)} arc ({start:.1f}:{end:.1f}:{stroke.radius:.3f})"
    elif stroke.radius:
        shape = f"{_point(first)} circle ({stroke.radius:.3f})"
    else:
        points = [_point(point + shift) for point in stroke.points] + ["cycle"] * stroke.closed
        shape = "\n  --".join("--".join(points[k : k + 6]) for k in range(0, len(points), 6))
    # TikZ has its own keys named `pin` and `coordinate`.
    style = {"pin": "pin joint", "coordinate": "coordinate mark"}.get(stroke.style, stroke.style)
    return rf"\draw[{style}] {shape};"
