"""Velocity and acceleration polygons, drawn to scale."""

import math
from dataclasses import replace
from typing import NamedTuple

from mechsolve.model.quantities import Unit
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.pose import Values
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.loops.schematic import side_label
from mechsolve.render.loops.sketch import fitting_scale
from mechsolve.render.loops.terms import Side
from mechsolve.render.tex import numbers

ROOM = 7.5 + 6.5j  # centimetres
SHORTEST_ARROW = 0.28
_ROUND = (1, 2, 2.5, 4, 5, 10)


class Drawn(NamedTuple):
    side: Side
    tail: complex
    head: complex


class Polygon(NamedTuple):
    sides: list[Drawn]  # in SI units, from the pole at 0
    per_centimetre: float  # in SI units
    scene: Scene


def laid_out(chains: list[list[Side]], values: Values) -> list[Drawn]:
    """Each chain runs head to tail from the pole. What several share is drawn once."""
    drawn: dict[str, Drawn] = {}
    for chain in chains:
        tail = 0j
        for side in chain:
            head = tail + side.vector.at(values)
            drawn.setdefault(f"{side.name} {side.stretch.leg.body}", Drawn(side, tail, head))
            tail = head
    return list(drawn.values())


def polygon(chains: list[list[Side]], values: Values, order: str, unit: Unit) -> Polygon | None:
    """None if every side is zero."""
    sides = laid_out(chains, values)
    corners = [0j, *(drawn.head for drawn in sides)]
    if max(map(abs, corners)) < 1e-12:
        return None
    least = 1 / fitting_scale(corners, ROOM) / unit.in_si
    power = 10.0 ** math.floor(math.log10(least))
    step = next(k * power for k in _ROUND if k * power >= least * (1 - 1e-9))
    scale, scene = 1 / (step * unit.in_si), Scene()
    middle = sum(corners) * scale / len(corners)
    for side, tail, head in sides:
        _arrow(scene, tail * scale, head * scale, order, side.name, middle, side)
    _points(scene, sides, scale, order, middle)
    _scale_bar(scene, numbers.with_unit(numbers.number(step, trim=True), unit.text))
    return Polygon(sides, 1 / scale, scene.finished())


def _arrow(
    scene: Scene,
    tail: complex,
    head: complex,
    style: str,
    tex: str,
    middle: complex,
    meaning: object,
) -> None:
    length = abs(head - tail)
    if length > 0.02:
        scene.arrow(tail, head, style + ",-" * (length < SHORTEST_ARROW), meaning)
        side_label(scene, tail, head, middle, tex, f"{style.split(',')[0]} ink")


def _points(scene: Scene, sides: list[Drawn], scale: float, order: str, middle: complex) -> None:
    """Each point's image, and its absolute vector where no single side is that already."""
    images = [(f"O_{order[0]}", 0j)]
    images += {d.side.arrives: d.head * scale for d in sides if d.side.arrives}.items()
    names: dict[complex, list[str]] = {}
    for letter, point in images:
        names.setdefault(next((p for p in names if abs(p - point) < 0.03), point), []).append(
            letter
        )
    direct = [d.head * scale for d in sides if abs(d.tail) * scale < 0.03]
    for point, letters in names.items():
        if point and "'" not in letters[0] and all(abs(point - head) > 0.03 for head in direct):
            name = rf"\mathbf{{{order[0]}}}_{{{letters[0]}}}"
            _arrow(scene, 0j, point, f"{order},resultant", name, middle, None)
        scene.circle(point, 0.03, "solid bob", Layer.JOINT)
        scene.label(
            ",".join(letters), marks.around(point, plane.direction(point - middle, -1)), priority=1
        )


def _scale_bar(scene: Scene, tex: str) -> None:
    low, high = scene.finished().bounds()
    start = complex((low + high).real / 2 - 1.1, low.imag - 0.4)
    scene.line(start + 0.09j, start, start + 1, start + 1 + 0.09j)
    scene.label(tex, [(start + 1 + 0.03j, 1)], priority=3)


def centred(scene: Scene) -> Scene:
    """A finished scene with its middle at the origin, so that panels side by side are level."""
    low, high = scene.bounds()
    shift, moved = -(low + high) / 2, Scene()
    for stroke in scene.strokes:
        keys = ("closed", "radius", "arc", "solid", "meaning")
        options = {key: getattr(stroke, key) for key in keys}
        moved.add([point + shift for point in stroke.points], stroke.style, stroke.layer, **options)
    moved.labels = [replace(label, centre=label.centre + shift) for label in scene.labels]
    return moved
