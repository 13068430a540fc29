"""Velocity and acceleration polygons, drawn to scale."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import shapely

from mechsolve.model.quantities import Unit
from mechsolve.render.figures import marks, plane
from mechsolve.render.figures.pose import Values
from mechsolve.render.figures.scene import Layer, Scene
from mechsolve.render.loops.sketch import fitting_scale
from mechsolve.render.loops.terms import Side
from mechsolve.render.tex import numbers

SHORTEST_ARROW = 0.28  # centimetres
ONE_SPOT = 0.03
MOST_WITH_RESULTANTS = 8  # sides; among more, further arrows only crowd the figure
_ROUND = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)


class Drawn(NamedTuple):
    side: Side
    tail: complex
    head: complex


class Polygon(NamedTuple):
    per_centimetre: float  # in SI units
    scene: Scene
    shaded: list[str]  # the links whose images it shows
    title: str = ""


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


def polygon(
    sides: list[Drawn], order: str, unit: Unit, room: complex, links: dict[str, list[str]]
) -> Polygon:
    """`links` has the letters of each link whose image is wanted; "" stands for a fixed point."""
    corners = [0j, *(drawn.head for drawn in sides)]
    least = 1 / fitting_scale(corners, room) / unit.in_si
    power = 10.0 ** math.floor(math.log10(least))
    step = next(k * power for k in _ROUND if k * power >= least * (1 - 1e-9))
    scale, scene = 1 / (step * unit.in_si), Scene()
    middle = sum(corners) * scale / len(corners)
    sides = [Drawn(side, tail * scale, head * scale) for side, tail, head in sides]
    images = {"": 0j} | {d.side.arrives: d.head for d in sides if d.side.arrives}
    shaded = [link for link, letters in links.items() if _shade(scene, images, letters, order)]
    for drawn in sides:
        same = [d for d in sides if abs(d.tail - drawn.tail) + abs(d.head - drawn.head) < 1e-6]
        if drawn is same[0]:
            names = "=".join(dict.fromkeys(d.side.name for d in same))
            _arrow(scene, drawn.tail, drawn.head, order, names, middle)
    for letter, point in images.items():
        wanted = len(sides) <= MOST_WITH_RESULTANTS or any(letter in x for x in links.values())
        if wanted and "'" not in letter and not _is_shown(scene, point):
            name = rf"\mathbf{{{order[0]}}}_{{{letter}}}"
            _arrow(scene, 0j, point, f"{order},resultant", name, middle)
    _letter(scene, {letter or f"O_{order[0]}": at for letter, at in images.items()}, middle)
    _scale_bar(scene, numbers.with_unit(numbers.number(step, trim=True), unit.text))
    return Polygon(1 / scale, scene.finished(), shaded)


def _is_shown(scene: Scene, point: complex) -> bool:
    """Whether an arrow joins the pole to the point already, either way."""
    arrows = (s.points for s in scene.strokes if s.layer == Layer.ARROW)
    ends = [(a, b) for tail, head in arrows for a, b in ((tail, head), (head, tail))]
    return any(abs(a) + abs(b - point) < 2 * SHORTEST_ARROW for a, b in [(0j, 0j), *ends])


def _arrow(
    scene: Scene, tail: complex, head: complex, style: str, tex: str, middle: complex
) -> None:
    if (length := abs(head - tail)) > ONE_SPOT:
        scene.arrow(tail, head, style + ",-" * (length < SHORTEST_ARROW), tex)
        side_label(scene, tail, head, middle, tex, f"{style.split(',')[0]} ink")


def side_label(
    scene: Scene,
    tail: complex,
    head: complex,
    middle: complex,
    tex: str,
    colour: str,
    gap: float = 0,
) -> None:
    """Beside a side of a polygon, on its outside if there is room."""
    out = plane.direction(head - tail) * 1j
    out = out if plane.along((tail + head) / 2 - middle, out) >= 0 else -out
    spots = [tail + (head - tail) * share for share in (0.5, 0.65, 0.35, 0.8, 0.2)]
    anchors = [(spot + out * side * gap, out * side) for side in (1, -1) for spot in spots]
    scene.label(tex, anchors, colour, priority=0)


def _shade(scene: Scene, images: dict[str, complex], letters: Sequence[str], order: str) -> bool:
    hull = shapely.MultiPoint(plane.xy([images[x] for x in letters if x in images])).convex_hull
    if hull.area > 0.1:
        scene.add(plane.corners(hull)[:-1], f"{order} image", Layer.GROUND, closed=True)
    return hull.area > 0.1


def _letter(scene: Scene, images: dict[str, complex], middle: complex) -> None:
    spots: dict[complex, list[str]] = {}
    for letter, point in images.items():
        spot = next((p for p in spots if abs(p - point) < ONE_SPOT), point)
        spots.setdefault(spot, []).append(letter)
    for point, letters in spots.items():
        scene.circle(point, 0.03, "solid bob", Layer.JOINT)
        around = marks.around(point, plane.direction(point - middle, -1))
        scene.label(",".join(letters), around, priority=-1)


def _scale_bar(scene: Scene, tex: str) -> None:
    low, high = scene.finished().bounds()
    start = complex((low + high).real / 2 - 1.1, low.imag - 0.4)
    scene.line(start + 0.09j, start, start + 1, start + 1 + 0.09j)
    scene.label(tex, [(start + 1 + 0.03j, 1)], priority=3)


def centred(scene: Scene) -> Scene:
    """A finished scene with its middle at the origin, so that panels side by side are level."""
    moved = Scene()
    moved.adopt(scene, -sum(scene.bounds()) / 2)
    return moved
